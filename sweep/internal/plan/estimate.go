package plan

import (
	"cmp"
	"context"
	"math"

	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/rl"
)

const (
	// ProgramBytes is what this program takes beside its jobs.
	ProgramBytes = 24 << 20
	// BytesPerRow covers an episode's record with a round's figures, which are two thirds of it, and its row in the file.
	BytesPerRow = 1 << 10

	secondsPerStep = 2e-5 // of an evaluation
	trainerSeconds = 600  // nothing is known of the user's program

	// manySteps is the total_steps from which short episodes' rows can outweigh the program.
	manySteps = 200_000
)

// Cost guesses what one job of a faultless resolution needs.
func (r *Resolution) Cost() rl.Estimate { return r.config.Cost }

// RowsUnknown reports whether the config may make many more rows than its cost allows for.
func (c *Config) RowsUnknown() bool {
	return c.Runs != UsersTrainer && c.TotalSteps >= manySteps
}

func (r *Resolution) estimate(spec physics.Spec) rl.Estimate {
	if r.Trainer != nil {
		return rl.Estimate{Seconds: trainerSeconds}
	}
	var length float64
	if r.config.Agent == "random" && r.Session.TotalSteps >= manySteps && spec.ObservationSize > 0 {
		length = firstEpisodesLength(r.Session)
	}
	return Estimate(r.Session, r.config.Outputs, spec, length)
}

// snapshotBytes takes a snapshot to hold all of the job's memory, unless its agent says that it holds less.
func (r *Resolution) snapshotBytes(spec physics.Spec) float64 {
	s, bytes := r.Session, r.config.Cost.Bytes
	if sized, ok := s.Agent.(interface{ StateBytes(rl.Job) float64 }); ok {
		spec.MaxSteps = cmp.Or(s.MaxSteps, spec.MaxSteps)
		job := rl.Job{Env: spec, Episodes: s.Episodes, TotalSteps: s.TotalSteps}
		bytes += sized.StateBytes(job) - s.Agent.Estimate(job).Bytes
	}
	return bytes
}

// Estimate guesses what a session needs in an environment of that spec. length
// is the mean steps of its episodes, or 0 if that is not known.
func Estimate(s rl.Session, outputs results.Outputs, spec physics.Spec, length float64) rl.Estimate {
	spec.MaxSteps = cmp.Or(s.MaxSteps, spec.MaxSteps)
	if length > 0 {
		spec.MaxSteps = int(math.Ceil(length)) // which is how agents learn of it
	}
	job := rl.Job{Env: spec, Episodes: s.Episodes, TotalSteps: s.TotalSteps}
	episodes, steps := job.ExpectedSize()

	evaluated := float64(outputs.EvalEpisodes)
	if outputs.EvalEvery > 0 {
		evaluated *= max(1, episodes/float64(outputs.EvalEvery))
	}
	if outputs.EvalEverySteps > 0 {
		evaluated += float64(outputs.EvalEpisodes) * math.Floor(steps/float64(outputs.EvalEverySteps))
	}
	cost := s.Agent.Estimate(job)
	cost.Bytes += (episodes + evaluated) * BytesPerRow
	cost.Seconds += evaluated * steps / episodes * secondsPerStep
	return cost
}

// firstEpisodesLength plays a moment of a session whose agent never learns, and so
// plays episodes of that length throughout. It gives 0 if the session fails.
func firstEpisodesLength(s rl.Session) float64 {
	const sample = 500
	s.TotalSteps, s.MaxSteps = sample, min(sample, cmp.Or(s.MaxSteps, sample))
	result, err := s.Run(context.Background())
	if err != nil {
		return 0
	}
	steps := 0
	for _, e := range result.Episodes {
		steps += e.Steps
	}
	return float64(steps) / float64(len(result.Episodes))
}
