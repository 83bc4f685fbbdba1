package schedule

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// race gives further seeds only to the configs that could still be the best. Stage k holds
// round k of every heat that has not ended. The last stage has no jobs, and records the verdict.
type race struct {
	Sweep
	seeds []int64 // the grid's, and those that follow its highest
	looks []int
	heats []*heat
}

// heat is the race among the configs of one task.
type heat struct {
	results.Heat
	*bench
	key    string
	rule   score.Rule
	left   []plan.Config
	worst  []float64  // the lowest turned score of the rounds so far, once there is one
	played []plan.Job // all that it has asked for
	due    []plan.Job // those of the round under way
}

func (s Sweep) raceSchedule() Schedule {
	schedule := Schedule{Sweep: s, Method: "The race", Stage: "round", Steered: true}
	at, played := looks(len(s.Plan.Seeds), s.Plan.Race.MaxSeeds), 0
	for _, seeds := range at {
		schedule.Outlines = append(schedule.Outlines, outline(s.Plan, (seeds-played)*len(s.Plan.Configs), "up to "+words.Counted(seeds, "seed")))
		played = seeds
	}
	schedule.Outlines = append(schedule.Outlines, Outline{Summary: "the verdict"})
	schedule.start = func() course {
		r := &race{Sweep: s, seeds: slices.Clone(s.Plan.Seeds), looks: at, heats: s.heats()}
		for next := slices.Max(r.seeds) + 1; len(r.seeds) < played; next++ {
			r.seeds = append(r.seeds, next)
		}
		return r
	}
	return schedule
}

// heats parts the configs as the ranking's tables do.
func (s Sweep) heats() (heats []*heat) {
	byTask := map[string][]plan.Config{}
	for _, config := range byID(s.Plan.Configs) {
		task := s.Catalog.Task(&config)
		maps.DeleteFunc(task, func(key, _ string) bool { return s.Plan.Scoring.AtSteps > 0 && rank.IsLength(key) })
		name := fmt.Sprint(task)
		byTask[name] = append(byTask[name], config)
	}
	for _, name := range slices.Sorted(maps.Keys(byTask)) {
		configs := byTask[name]
		rule, _ := json.Marshal(s.Plan.Scoring) // cannot fail
		key := results.ID(fmt.Append(rule, "race", idsOf(configs), s.Plan.Seeds))
		heats = append(heats, &heat{
			Heat:  results.Heat{Entrants: len(configs), Contenders: idsOf(configs)},
			bench: s.newBench("the race", "round", s.Dir, key), key: key, rule: s.Plan.Scoring, left: configs,
		})
	}
	return heats
}

func (r *race) field(h *heat, seeds []int64) *plan.Plan {
	field := r.Plan.With(h.left)
	field.Seeds = seeds
	return field
}

func (r *race) decide(k int) (follow func(), err error) {
	var listing *results.Listing
	next := make([]heat, len(r.heats))
	for i, h := range r.heats {
		if next[i] = *h; k > 0 && h.Ending == "" {
			if listing == nil {
				if listing, err = h.folder.List(); err != nil {
					return nil, err
				}
			}
			h.listing = listing
			if judged, err := r.judge(&next[i], r.looks[k-1]); !judged {
				return nil, err
			}
		}
	}
	return func() {
		for i, h := range r.heats {
			if *h = next[i]; h.Ending == "" {
				h.due = r.field(h, r.seeds[h.Seeds:r.looks[k]]).Jobs()
			} else {
				h.due = nil
			}
			h.played = append(h.played, h.due...)
		}
	}, nil
}

// judge drops the configs that cannot be the best after so many seeds, if their jobs have all ended.
func (r *race) judge(h *heat, seeds int) (judged bool, err error) {
	d, err := h.sift(sieve{
		name:  fmt.Sprintf("seeds-%d-%s", seeds, results.ID(fmt.Append(nil, h.Contenders, h.worst))),
		field: r.field(h, r.seeds[:seeds]), due: h.due, rule: h.rule, seen: h.worst,
		keep: func(standings []score.Standing) []int { return newRound(standings, h.Entrants).contenders() },
	})
	if d == nil {
		return false, err
	}
	var kept []int
	var left []plan.Config
	goesOn := setOf(d.Kept)
	for i, config := range h.left {
		if goesOn[config.ID] {
			kept, left = append(kept, i), append(left, config)
		}
	}
	h.left, h.Contenders, h.Seeds = left, idsOf(left), seeds
	h.rule, h.Evals = h.rule.Settled(d.Evals), d.Evals
	if h.Ending = newRound(d.standings(h.rule, h.worst), h.Entrants).ending(kept, r.Plan.Race.Within); h.Ending == "" && seeds == len(r.seeds) {
		h.Ending = results.Exhausted
	}
	h.worst = []float64{score.Rule{}.Worst(append(d.merits(h.rule), h.worst)...)}
	return true, nil
}

func (r *race) stage(k int) Stage {
	var jobs []plan.Job
	left := 0
	for _, h := range r.heats {
		if jobs = append(jobs, h.due...); h.Ending == "" {
			left += len(h.left)
		}
	}
	stage := r.stageOf(k, jobs, r.record)
	if stage.entrants, stage.left = len(r.Plan.Configs), left; left > 0 {
		stage.Summary = fmt.Sprintf("%s, up to %s", words.Counted(left, "config"), words.Counted(r.looks[k], "seed"))
	}
	return stage
}

// record is every job that the race has asked for, and who is still in.
func (r *race) record() results.Plan {
	record := r.newRecord()
	record.Race = &results.Race{MaxSeeds: r.Plan.Race.MaxSeeds, Within: r.Plan.Race.Within}
	for _, h := range r.heats {
		record.add(h.played)
		record.Race.Heats, record.Arms = append(record.Race.Heats, h.Heat), append(record.Arms, h.key)
	}
	return record.Plan
}
