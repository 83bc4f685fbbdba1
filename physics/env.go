// Package physics holds the environment interface and the built-in environments, which start
// and play the same episodes as Gymnasium's.
//
// A [Definition] names an environment. Its [Settings] declare the options and open an [Env],
// which turns an action into an [Outcome]. Observations and actions are always vectors of float64,
// as the [Spec] describes them. An Env need not count its steps, since callers wrap it in [Limit].
//
// All else is optional, and found by [Find] through any wrappers: a [Masker] forbids actions, a
// [Normaliser] keeps running statistics, a [Drawer] can be filmed, and [BeginSteps] and [EndingOf]
// name further methods.
//
// Each built-in environment is a small simulation behind one shared simulator (simulation.go).
// They draw their starts from NumPy's own generator (numpy_generator.go), so a seed means the same
// here as in Gymnasium. The lander's rigid bodies are in internal/rigid.
package physics

import (
	"context"

	"rlsweep/param"
)

// Continue, given as a seed, starts an episode without reseeding.
const Continue int64 = -1

// Env is one instance of an environment. It is used by one goroutine, and the
// observations that it returns are valid until its next call.
type Env interface {
	Spec() Spec
	// Reset starts the episode that seed determines, whatever came before.
	Reset(seed int64) (observation []float64, err error)
	// Step takes a discrete action as a list of one whole number.
	Step(action []float64) (Outcome, error)
	Close() error
}

// Outcome is what one step gave.
type Outcome struct {
	Observation []float64
	Reward      float64
	Terminated  bool // the task is over, and nothing follows
	Truncated   bool // the episode was cut short
}

// Spec says what an environment observes and which actions it takes.
type Spec struct {
	Name            string
	ObservationSize int
	Actions         int       // how many discrete actions; 0 if continuous
	Low, High       []float64 // bounds of continuous actions
	MaxSteps        int       // the environment's own limit on an episode; 0 if none
	Threshold       *float64  // the return that counts as success; nil if none
	// Choices, if set, says that each number of an action is a choice among so many, from 0.
	// Low and High then span those, and the environment takes the nearest.
	Choices []int
	// Layout is set for another program's environment. It says, as JSON, how that program's own
	// observations and actions map to these vectors, so that an exported policy can do the same.
	Layout string
}

// ActionSize is the length of the slice that holds one action.
func (s Spec) ActionSize() int {
	if s.Actions > 0 {
		return 1
	}
	return len(s.Low)
}

// Settings are an environment's options.
type Settings interface {
	// Declare fills the settings. Keys come without the "env." prefix.
	Declare(p *param.Set)
	// Spec is what is known without opening the environment. For another
	// program's environment that is only the name.
	Spec() Spec
	// Open makes an instance. Its episodes need not end by themselves: callers
	// apply [Limit]. maxSteps, if not 0, is the limit that they will apply, for
	// an environment that would otherwise stop at its own.
	Open(ctx context.Context, maxSteps int) (Env, error)
}

// Definition makes an environment available to grids.
type Definition struct {
	Name, Summary string
	Revision      int // raised whenever behaviour changes, which gives its jobs new ids
	Settings      func() Settings
}
