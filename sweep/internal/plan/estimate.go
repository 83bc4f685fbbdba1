package plan

import (
	"cmp"

	"rlsweep/physics"
	"rlsweep/rl"
)

const (
	bytesPerRow    = 1 << 10 // an episode's record, and its row while the file is encoded
	secondsPerStep = 2e-5    // of an evaluation
	trainerSeconds = 600     // nothing is known of the user's program
)

// Cost guesses what one job of a faultless resolution needs.
func (r *Resolution) Cost() rl.Estimate { return r.config.Cost }

func (r *Resolution) estimate(spec physics.Spec) rl.Estimate {
	if r.Trainer != nil {
		return rl.Estimate{Seconds: trainerSeconds}
	}
	s, outputs := r.Session, r.config.Outputs
	spec.MaxSteps = cmp.Or(s.MaxSteps, spec.MaxSteps)
	job := rl.Job{Env: spec, Episodes: s.Episodes, TotalSteps: s.TotalSteps}
	episodes, steps := job.ExpectedSize()

	evaluated := float64(outputs.EvalEpisodes)
	if outputs.EvalEvery > 0 {
		evaluated *= max(1, episodes/float64(outputs.EvalEvery))
	}
	cost := s.Agent.Estimate(job)
	cost.Bytes += (episodes + evaluated) * bytesPerRow
	cost.Seconds += evaluated * steps / episodes * secondsPerStep
	return cost
}
