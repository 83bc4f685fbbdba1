package bayes

import (
	"slices"

	"rlsweep/results/score"
)

// Unbeaten returns the id of a pick, unless the trials show another config to be better by more than noise: then that one's.
func Unbeaten(trials []Trial, pick string) string { return newHistory(trials).unbeaten(pick).ID }

func (h *history) unbeaten(pick string) Config {
	tasks := make([][]score.Rival, len(h.trials[0].Scores))
	for task := range tasks {
		scores, seeds := make([][]float64, len(h.configs)), make([][]int64, len(h.configs))
		for i, trial := range h.trials {
			c := h.configOf[i]
			scores[c], seeds[c] = append(scores[c], trial.Scores[task]), append(seeds[c], int64(trial.Seed))
		}
		for c, standing := range (score.Rule{}).Standings(scores) {
			tasks[task] = append(tasks[task], score.Rival{Standing: standing, Seeds: seeds[c]})
		}
	}
	return h.configs[score.Unbeaten(h.index[pick], tasks...)]
}

// eligible tells the configs that may be picked: those that mostly gave scores, or if there are none, any that gave one.
func (h *history) eligible() map[string]bool {
	standings := make([]score.Standing, len(h.configs))
	for i, trial := range h.trials {
		s := &standings[h.configOf[i]]
		if s.Scores = append(s.Scores, 0); slices.ContainsFunc(trial.Scores, failed) {
			s.Lost++
		}
	}
	anySound := slices.ContainsFunc(standings, func(s score.Standing) bool { return !s.MostlyLost() })
	eligible := map[string]bool{}
	for c, s := range standings {
		eligible[h.configs[c].ID] = !s.MostlyLost() || !anySound && s.Lost < len(s.Scores)
	}
	return eligible
}
