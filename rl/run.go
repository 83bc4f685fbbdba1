package rl

import (
	"context"
	"errors"
	"fmt"
	"io"

	"rlsweep/physics"
)

// Episode is the record of one finished episode. With several lanes, times and
// training cover what the whole job did since the last episode ended.
type Episode struct {
	Index                     int
	EnvSeed                   int64
	Return                    float64
	Steps                     int
	Terminated, Truncated     bool
	Updates                   int  // training rounds finished before it ended
	Trained                   bool // a round ran during it or at its end
	PlaySeconds, TrainSeconds float64
	Stats                     Stats // from the last such round, and the environment's [physics.Ending]
}

// Evaluation is a batch of greedy episodes, and the training done by then.
type Evaluation struct {
	AfterEpisodes, AfterSteps int
	Episodes                  []Episode
}

// Session is one job's training, ready to run. Zero turns an option off.
type Session struct {
	Env   physics.Settings
	Agent Settings

	Seed                 int64
	Episodes, TotalSteps int // set one
	MaxSteps             int // replaces the environment's limit on an episode
	MaxTrainSeconds      float64
	EvalEpisodes         int // played at the end, and after every EvalEvery episodes
	EvalEvery            int
	CheckpointEvery      int
	// Checkpoint, if set, gets the parameters after every CheckpointEvery episodes.
	Checkpoint func(afterEpisodes int, arrays []Array) error

	EvalEverySteps int       // also evaluate whenever exactly a multiple of so many steps is taken
	Keeper         Keeper    // follows the session, and is offered its snapshots
	Resume         io.Reader // a snapshot to go on from: this session's, or that of one which differs only in length or outputs
}

// Result is what a session gave. After an error it holds the episodes that had
// ended by then.
type Result struct {
	Env         physics.Spec
	Episodes    []Episode // by index
	Evaluations []Evaluation
	Parameters  []Array // the trained agent's, and the statistics of an environment that normalises
}

// Run trains a new agent. Apart from times, the result depends on the session
// alone. It returns ctx's error soon after ctx ends.
func (s Session) Run(ctx context.Context) (result Result, err error) {
	t := &training{Session: s}
	defer func() {
		for _, env := range t.opened {
			err = errors.Join(err, env.Close())
		}
	}()
	if err = t.prepare(ctx); err == nil && s.Resume != nil {
		err = t.resume(ctx)
	}
	if err != nil {
		return Result{Env: t.result.Env}, err
	}
	if err = t.play(ctx); err == nil {
		err = t.finish(ctx)
	}
	if err != nil && !t.torn && !errors.Is(err, ErrDiverged) {
		t.offer(Cut)
	}
	return t.sortedResult(), err
}

func (t *training) open(ctx context.Context) (physics.Env, error) {
	env, err := t.Env.Open(ctx, t.MaxSteps)
	if err != nil {
		return nil, fmt.Errorf("opening the environment: %w", err)
	}
	t.opened = append(t.opened, env)
	return physics.Limit(env, t.MaxSteps), nil
}

func (t *training) prepare(ctx context.Context) error {
	env, err := t.open(ctx)
	if err != nil {
		return err
	}
	t.job = Job{Env: env.Spec(), Seed: t.Seed, Episodes: t.Episodes, TotalSteps: t.TotalSteps}
	t.result.Env = t.job.Env
	if err := t.Agent.Check(t.job.Env); err != nil {
		return err
	}
	t.agent = t.Agent.New(t.job)
	t.lanes = []*lane{newLane(0, env, t.agent)}
	if normaliser := t.lanes[0].normaliser; normaliser != nil {
		t.moments = physics.CloneMoments(normaliser.Moments())
	}
	if several, ok := t.agent.(interface{ Lanes() int }); ok {
		for i := 1; i < several.Lanes(); i++ {
			if env, err = t.open(ctx); err != nil {
				return err
			}
			t.lanes = append(t.lanes, newLane(i, env, t.agent))
		}
	}
	if len(t.lanes) > 1 {
		t.batcher, _ = t.agent.(Batcher)
	}
	if t.EvalEpisodes > 0 {
		t.evalEnv, err = t.open(ctx)
	}
	return err
}
