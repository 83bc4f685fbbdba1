package schedule

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

// draw opens a random or Sobol search. Nothing is stored, as the grid gives all its configs.
// The folder's plans tell whether it has begun, and then it keeps only the starts that it began with.
func (a *arm) draw() (*decision, error) {
	account, err := a.folder.Plans().Account()
	if err != nil {
		return nil, err
	}
	searches := func(configID string) []*results.Terms {
		if planned := account.Config(configID); planned != nil {
			return planned.Searches()
		}
		return nil
	}
	begun := searches(a.Plan.Configs[a.Drawn[0][0]].ID)
	d := &decision{Open: !slices.ContainsFunc(begun, a.beganOnTraining)}
	var ids []string
	var starts []plan.Start
	for _, start := range a.starts() {
		if placed := a.configs[start.Configs]; begun == nil || searches(placed.OnTasks[0].ID) != nil {
			d.Starts, ids, starts = append(d.Starts, start), append(ids, placed.ID), append(starts, placed.Start)
		}
	}
	for _, indices := range a.Drawn {
		var placed plan.Placed
		for _, i := range indices {
			placed.OnTasks = append(placed.OnTasks, a.Plan.Configs[i])
		}
		placed.ID = strings.Join(idsOf(placed.OnTasks), " ")
		if a.configs[placed.ID] = placed; !slices.Contains(ids[:len(starts)], placed.ID) {
			ids = append(ids, placed.ID)
		}
	}
	for _, id := range ids[:min(len(ids), max(len(starts)+1, a.draws(a.Arm, starts)))] {
		for seed := range a.Plan.Seeds {
			d.Next = append(d.Next, choice{Configs: id, Seed: seed})
		}
	}
	return d, nil
}

// beganOnTraining reports whether a plan is this search's, from when a scoring that named no evaluations meant training.
func (a *arm) beganOnTraining(terms *results.Terms) bool {
	var rule score.Rule
	return json.Unmarshal(terms.Search.Scoring, &rule) == nil && rule == a.rule && !terms.Search.Open
}

// summarise gives each config's standing on each task, as the ranking would.
func summarise(trials []bayes.Trial) (ids []string, tasks [][]score.Standing) {
	index := map[string]int{}
	for _, trial := range trials {
		if _, met := index[trial.ID]; !met {
			index[trial.ID], ids = len(ids), append(ids, trial.ID)
		}
	}
	for task := range trials[0].Scores {
		scores := make([][]float64, len(ids))
		for _, trial := range trials {
			scores[index[trial.ID]] = append(scores[index[trial.ID]], trial.Scores[task])
		}
		tasks = append(tasks, score.Rule{}.Standings(scores))
	}
	return ids, tasks
}

// standing is how the leader scores, once the search has spent so many trials.
func (a *arm) standing(known []bayes.Trial, leader string, spent int) results.Standing {
	ids, tasks := summarise(known)
	return a.standingAt(spent, tasks, slices.Index(ids, leader))
}

func (a *arm) standingAt(spent int, tasks [][]score.Standing, config int) results.Standing {
	s := results.Standing{Jobs: spent * len(a.Tasks)}
	for _, standings := range tasks {
		s.Scores = append(s.Scores, a.rule.Merit(score.IQM(standings[config].Scores)))
	}
	return s
}

// rankDraws picks among the arm's own configs, which all ran on every seed, and holds the pick against all that are known.
// Each task's scores count in units of their mean deviation over the configs. One that mostly failed comes last.
func (a *arm) rankDraws(d *decision, known []bayes.Trial) {
	drawn := map[string]bool{}
	for _, trial := range a.trials {
		drawn[trial.ID] = true
	}
	own := slices.DeleteFunc(slices.Clone(known), func(t bayes.Trial) bool { return !drawn[t.ID] || t.Seed >= len(a.Plan.Seeds) })
	if !slices.ContainsFunc(own, sound) {
		own = known
	}
	ids, tasks := summarise(own)
	merits, shaky, sounds := make([]float64, len(ids)), make([]bool, len(ids)), map[string]bool{}
	for _, standings := range tasks {
		scores := make([]float64, len(ids))
		for c, s := range standings {
			scores[c], shaky[c] = score.IQM(s.Scores), shaky[c] || s.MostlyLost()
		}
		mean, deviation := score.Mean(scores), 0.0
		for _, value := range scores {
			deviation += math.Abs(value - mean)
		}
		for c := 0; c < len(ids) && deviation > 0; c++ {
			merits[c] += (scores[c] - mean) / deviation
		}
	}
	for _, trial := range own {
		sounds[trial.ID] = sounds[trial.ID] || sound(trial)
	}
	best := -1
	for c, id := range ids {
		if sounds[id] && (best < 0 || shaky[best] && !shaky[c] || shaky[best] == shaky[c] && merits[c] > merits[best]) {
			best, d.Progress = c, append(d.Progress, a.standingAt((c+1)*len(a.Plan.Seeds), tasks, c))
		}
	}
	if d.Leader = bayes.Unbeaten(known, ids[best]); d.Leader != ids[best] {
		d.Progress = append(d.Progress, a.standing(known, d.Leader, len(a.trials)))
	}
}
