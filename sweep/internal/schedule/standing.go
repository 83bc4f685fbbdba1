package schedule

import (
	"math"
	"slices"

	"rlsweep/results"
	"rlsweep/results/score"
	"rlsweep/sweep/internal/bayes"
)

// worstScores gives the lowest on each task, which stands in for a score that is missing.
func worstScores(trials []bayes.Trial) []float64 {
	worst := slices.Repeat([]float64{math.Inf(1)}, len(trials[0].Scores))
	for _, trial := range trials {
		for task, s := range trial.Scores {
			if s < worst[task] {
				worst[task] = s
			}
		}
	}
	return worst
}

// summarise scores one config's trials on each task, as the ranking does.
func summarise(trials []bayes.Trial, worst []float64) []float64 {
	summary := make([]float64, len(worst))
	for task := range summary {
		scores := make([]float64, len(trials))
		for i, trial := range trials {
			if scores[i] = trial.Scores[task]; math.IsNaN(scores[i]) {
				scores[i] = worst[task]
			}
		}
		summary[task] = score.IQM(scores)
	}
	return summary
}

// standing is how the leader scores after the given trials.
func (a *arm) standing(trials []bayes.Trial, leader string) results.Standing {
	own := slices.DeleteFunc(slices.Clone(trials), func(t bayes.Trial) bool { return t.ID != leader })
	return a.standingAt(len(trials), summarise(own, worstScores(trials)))
}

func (a *arm) standingAt(trials int, summary []float64) results.Standing {
	s := results.Standing{Jobs: trials * len(a.Tasks)}
	for _, value := range summary {
		s.Scores = append(s.Scores, a.Scoring.Merit(value))
	}
	return s
}

// rankDraws picks among configs that all ran on every seed. Each task's scores count in
// units of their mean deviation over the configs. One that mostly failed comes last.
func (a *arm) rankDraws(d *decision, trials []bayes.Trial) {
	configs, worst := slices.Collect(slices.Chunk(trials, len(a.Plan.Seeds))), worstScores(trials)
	summaries, merits := make([][]float64, len(configs)), make([]float64, len(configs))
	for c, own := range configs {
		summaries[c] = summarise(own, worst)
	}
	for task := range worst {
		var mean, deviation float64
		for _, summary := range summaries {
			mean += summary[task] / float64(len(configs))
		}
		for _, summary := range summaries {
			deviation += math.Abs(summary[task] - mean)
		}
		for c := 0; c < len(configs) && deviation > 0; c++ {
			merits[c] += (summaries[c][task] - mean) / deviation
		}
	}
	failures := func(c int) int { return len(slices.DeleteFunc(slices.Clone(configs[c]), sound)) }
	shaky := func(c int) bool { return 2*failures(c) > len(a.Plan.Seeds) }
	best := -1
	for c, own := range configs {
		if failures(c) < len(own) && (best < 0 || shaky(best) && !shaky(c) || shaky(best) == shaky(c) && merits[c] > merits[best]) {
			best = c
			d.Leader, d.Progress = own[0].ID, append(d.Progress, a.standingAt((c+1)*len(own), summaries[c]))
		}
	}
}
