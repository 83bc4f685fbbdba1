// Package offpolicy holds what DQN and SAC share: a replay, and the timing of
// their training and of their target networks.
package offpolicy

import (
	"rlsweep/param"
	"rlsweep/rl"
)

// Settings count steps over all of a job's environments.
type Settings struct {
	Capacity, BatchSize                       int
	LearningStarts, TrainEvery, GradientSteps int
	TargetEvery                               int
	TargetRate                                float64
}

// Defaults are those that differ between agents.
type Defaults struct {
	Capacity, BatchSize, LearningStarts int
	TargetRate                          float64
}

// Declare declares the keys.
func Declare(p *param.Set, def Defaults) Settings {
	count := param.AtLeast(1)
	return Settings{
		Capacity:       p.Int("capacity", def.Capacity, count, "most steps kept for replay"),
		BatchSize:      p.Int("batch_size", def.BatchSize, param.Between(1, 1e6), "steps in a minibatch"),
		LearningStarts: p.Int("learning_starts", def.LearningStarts, param.AtLeast(0), "steps played before any training"),
		TrainEvery:     p.Int("train_every", 1, count, "steps between rounds of training"),
		GradientSteps:  p.Int("gradient_steps", 1, count, "minibatches in a round"),
		TargetEvery:    p.Int("target_every", 1, count, "steps between moves of the target network"),
		TargetRate:     p.Float("target_rate", def.TargetRate, param.Between(0, 1), "share of the way that it moves; 1 copies"),
	}
}

// TrainsAfter reports whether a round of training follows so many steps.
func (s Settings) TrainsAfter(steps int) bool {
	return steps >= s.LearningStarts && steps%s.TrainEvery == 0
}

// MovesTargetAfter reports whether the target network moves after so many steps.
func (s Settings) MovesTargetAfter(steps int) bool { return steps%s.TargetEvery == 0 }

// Estimate gives the cost of the replay and its minibatches, from that of one of each.
func (s Settings) Estimate(job rl.Job, stepBytes, minibatchSeconds float64) rl.Estimate {
	_, steps := job.ExpectedSize()
	trained := steps
	if job.TotalSteps > 0 { // otherwise steps is a guess, and may be far too few
		trained = max(0, steps-float64(s.LearningStarts))
	}
	return rl.Estimate{
		Bytes:   min(float64(s.Capacity), steps)*stepBytes + 8*float64(s.BatchSize),
		Seconds: trained * float64(s.GradientSteps) / float64(s.TrainEvery) * minibatchSeconds,
	}
}
