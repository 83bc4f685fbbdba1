// Package rl holds the agent interface and the one episode loop that drives every agent.
// The agents themselves are listed in package agents.
//
// A [Session] is one job's training. It opens an environment for each of the agent's lanes
// (lane.go), and steps them in turn (loop.go): the agent acts, the environment steps, the agent
// observes, and it trains if it asks to. A [Batcher] decides for several lanes ahead, so that their
// environments can work at once (batch.go). Evaluation plays greedy episodes in an environment
// of its own (evaluate.go). The loop also enforces action masks (mask.go), pools the
// statistics of environments that normalise (moments.go), and tells an environment for how
// long a [Holder] will keep its action (hold.go).
//
// A session's result depends on nothing but the session. Every random number comes from a stream
// that the job's seed, a purpose and an index determine ([Job.Rand]). So a session can stop between
// any two steps and go on to the same bits: a snapshot (snapshot.go) holds the agent's state and,
// for each lane, a tape of the seed and actions that bring its environment back (tape.go).
package rl

import (
	"context"
	"errors"
	"math/rand/v2"

	"rlsweep/param"
	"rlsweep/physics"
)

// ErrDiverged marks a job whose numbers stopped being finite. Running it again
// would give the same, unlike other failures. Wrap it to name the cause.
var ErrDiverged = errors.New("diverged")

// Agent learns to act. For each step the loop calls Act, steps the environment,
// calls Observe, and calls Train at once if Observe asked for it. When
// max_train_seconds is spent it goes on with Act alone.
//
// An agent that wants several environments side by side also has a method
// Lanes() int; the loop then steps them in turn, or at once for a [Batcher]. One
// whose jobs can go on after they are cut is also [Resumable].
type Agent interface {
	// Act fills step.Action from step.Observation, exploring as it sees fit.
	Act(step *Step)
	// Observe sees the finished step, and copies what it wants to keep.
	Observe(step *Step) (train bool)
	// Train does one round of learning. A long round returns ctx's error soon
	// after ctx ends. The agent may reuse the Stats in its next round.
	Train(ctx context.Context) (Stats, error)
	// Greedy fills step.Action with the best known action. It must leave later
	// training as it would have been.
	Greedy(step *Step)
	// Save returns copies of the arrays that Load needs for Greedy to act alike.
	Save() []Array
	// Load restores what an agent of the same settings saved.
	Load(arrays []Array) error
}

// Step is one decision and what came of it. The loop reuses it and its slices.
type Step struct {
	Lane    int        // which of the job's environments
	Episode int        // counts from 0, as episodes start
	Taken   int        // steps that the job took before this one
	Elapsed int        // steps of this episode before this one
	Rand    *rand.Rand // this episode's stream for choosing actions

	Observation []float64
	Action      []float64 // a discrete action is one whole number
	Reward      float64
	Next        []float64 // the observation that followed, at an episode's end too
	Terminated  bool      // Next is worth nothing, even if Truncated is also set
	Truncated   bool      // the episode stops, but Next keeps its value

	// Mask and NextMask say which actions Observation and Next allow, or are nil if they allow
	// all; see [physics.Masker]. A mask that is not nil allows at least one action. If an agent
	// picks a forbidden one, the loop puts the nearest allowed one in its place.
	Mask     []bool `state:"added"`
	NextMask []bool `state:"added"`
}

// Last reports whether the episode ends with this step.
func (s *Step) Last() bool { return s.Terminated || s.Truncated }

// Stats are figures from a round of training. The keys "bellman_error", "loss",
// "entropy" and "model_size" have columns of their own; others go to "metrics".
type Stats map[string]float64

// Array is a named array of a checkpoint, in row-major order.
type Array struct {
	Name    string
	Shape   []int
	Values  []float64
	Float32 bool // the values came from float32, and are stored so
}

// Settings are an agent's parameters.
type Settings interface {
	// Declare fills the settings. For another program's environment, env holds
	// only the name.
	Declare(p *param.Set, env physics.Spec)
	// Check says why the agent cannot act in env, if so, and what to use instead.
	Check(env physics.Spec) error
	// Estimate guesses what the job needs, to refuse and to balance jobs.
	Estimate(job Job) Estimate
	// New makes an untrained agent for a job whose environment passed Check.
	New(job Job) Agent
}

// Estimate is a rough cost. It is in float64 since absurd settings overflow int.
type Estimate struct {
	Bytes   float64 // peak memory
	Seconds float64 // on one core
}

// Definition makes an agent available to grids.
type Definition struct {
	Name, Summary string
	Revision      int // raised whenever behaviour changes, which gives its jobs new ids
	Settings      func() Settings
}
