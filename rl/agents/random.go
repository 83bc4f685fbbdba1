package agents

import (
	"context"
	"fmt"
	"io"
	"math"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
)

var randomDefinition = rl.Definition{
	Name:     "random",
	Summary:  "uniformly random actions: the floor that the others must beat",
	Revision: 1,
	Settings: func() rl.Settings { return randomSettings{} },
}

type randomSettings struct{}

func (randomSettings) Declare(*param.Set, physics.Spec) {}

func (randomSettings) Check(env physics.Spec) error {
	for i := range env.Low {
		if math.IsInf(env.High[i]-env.Low[i], 0) {
			return fmt.Errorf("random needs bounded actions, and those of %s are not; use ppo", env.Name)
		}
	}
	return nil
}

func (randomSettings) Estimate(job rl.Job) rl.Estimate {
	_, steps := job.ExpectedSize()
	return rl.Estimate{Seconds: steps * 1e-5}
}

func (randomSettings) New(job rl.Job) rl.Agent { return random{job.Env} }

type random struct{ env physics.Spec }

func (r random) Act(step *rl.Step) {
	if r.env.Actions > 0 {
		step.Action[0] = float64(discrete.Uniform(r.env.Actions, step.Mask, step.Rand))
	}
	masks := step.Mask
	for i, low := range r.env.Low {
		if r.env.Choices != nil {
			var mask []bool
			if masks != nil {
				mask, masks = masks[:r.env.Choices[i]], masks[r.env.Choices[i]:]
			}
			step.Action[i] = float64(discrete.Uniform(r.env.Choices[i], mask, step.Rand))
		} else {
			step.Action[i] = low + float64((r.env.High[i]-low)*step.Rand.Float64())
		}
	}
}

func (r random) Greedy(step *rl.Step)                  { r.Act(step) }
func (random) Observe(*rl.Step) bool                   { return false }
func (random) Train(context.Context) (rl.Stats, error) { return nil, nil }
func (random) Save() []rl.Array                        { return nil }
func (random) Load([]rl.Array) error                   { return nil }

func (random) WriteState(io.Writer) error { return nil }
func (random) ReadState(io.Reader) error  { return nil }
func (random) TiedToLength() bool         { return false }
