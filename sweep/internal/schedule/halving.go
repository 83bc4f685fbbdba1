package schedule

import (
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// halving is successive halving, of which a plain grid is the case with one rung. A short rung is an ordinary
// plan, with a run folder of its own under state/rungs, so nothing that reads the main folder can take it for a full run.
type halving struct {
	Sweep
	rungs   []plan.Rung
	left    []plan.Config // at their full length
	current Stage
}

func (s Sweep) halvingSchedule() Schedule {
	rungs := s.Plan.Rungs()
	var snapshotBytes float64 // of the mean config
	for i := range s.Plan.Configs {
		if c := &s.Plan.Configs[i]; c.Saving.Seconds > 0 {
			snapshotBytes += c.Saving.Bytes / float64(len(s.Plan.Configs))
		}
	}
	outlines, first := make([]Outline, len(rungs)), &s.Plan.Configs[0]
	for k, rung := range rungs {
		o := outline(s.Plan, rung.Configs*len(s.Plan.Seeds), rungSummary(rung.Configs, rung.Length, first))
		if k < len(rungs)-1 {
			o.Seconds *= float64(rung.Length) / float64(first.Length())
			o.Files, o.SnapshotBytes = float64(o.Jobs), float64(o.Jobs)*snapshotBytes
		}
		outlines[k] = o
	}
	start := func() course { return &halving{Sweep: s, rungs: rungs, left: s.Plan.Configs} }
	return Schedule{Sweep: s, Method: "Halving", Stage: "rung", Outlines: outlines, start: start}
}

func rungSummary(configs, length int, example *plan.Config) string {
	return words.Counted(configs, "config") + " for " + words.Counted(length, example.Unit())
}

func (h *halving) stage(int) Stage { return h.current }

func (h *halving) decide(k int) (follow func(), err error) {
	left, next := h.left, Stage{Sweep: h.Sweep, Index: k, Dir: h.Dir}
	if k > 0 {
		kept, err := h.promote(h.rungs[k].Configs)
		if kept == nil {
			return nil, err
		}
		left = nil
		for i, short := range h.current.Plan.Configs {
			if kept[short.ID] {
				left = append(left, h.left[i])
			} else {
				next.dropped = append(next.dropped, h.left[i])
			}
		}
	}
	next.Plan, next.Summary = h.Plan.With(left), rungSummary(len(left), h.rungs[k].Length, &left[0])
	if length := h.rungs[k].Length; k < len(h.rungs)-1 {
		next.Dir = results.Open(h.Dir, "").RungDir(length)
		if next.Plan, err = h.shorten(left, length); err != nil {
			return nil, err
		}
	}
	return func() { h.left, h.current = left, next }, nil
}

func (h *halving) shorten(configs []plan.Config, length int) (_ *plan.Plan, err error) {
	resolver, short := plan.NewResolver(h.Catalog), make([]plan.Config, len(configs))
	for i, config := range configs {
		if short[i], err = resolver.Shorten(config, length); err != nil {
			return nil, err
		}
		short[i].Given = config.Given
	}
	return h.Plan.With(short), nil
}

// promote returns the ids of the current rung's best configs, or nil if it is unfinished.
func (h *halving) promote(keep int) (map[string]bool, error) {
	field := h.current.Plan.With(byID(h.current.Plan.Configs))
	field.Seeds = slices.Sorted(slices.Values(field.Seeds)) // which fixes the order of summation
	ids := idsOf(field.Configs)
	b := h.newBench("halving", "rung", h.current.Dir, results.ID(fmt.Append(nil, ids, field.Seeds, keep)))
	if kept := b.decisions.Promoted(); len(kept) == keep && isSubset(kept, ids) {
		return setOf(kept), nil
	}
	if err := b.look(); err != nil {
		return nil, err
	}
	rule := score.Rule{SecondHalf: true, Metric: h.Plan.Scoring.Metric, Minimize: h.Plan.Scoring.Minimize}
	name := "promoted-" + results.ID(fmt.Append(nil, rule.Metric, rule.Minimize))
	d, err := b.sift(sieve{
		name: name, field: field, due: field.Jobs(), rule: rule,
		keep: func(standings []score.Standing) []int { return bestWithTies(standings, keep) },
	})
	if d == nil {
		return nil, err
	}
	return setOf(d.Kept), nil
}

// bestWithTies returns the indices of so many of the best, and of any that cannot be told from the last of those.
func bestWithTies(standings []score.Standing, keep int) []int {
	compare := func(a, b int) int { return score.Rule{}.Order(standings[a], standings[b], score.Mean) }
	order := make([]int, len(standings))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, compare)
	for keep < len(order) && compare(order[keep-1], order[keep]) == 0 && !standings[order[keep]].MostlyLost() {
		keep++
	}
	return order[:keep]
}
