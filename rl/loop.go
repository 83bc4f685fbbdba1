package rl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"rlsweep/physics"
)

// training is the state of the episode loop.
type training struct {
	Session
	job     Job
	agent   Agent
	lanes   []*lane
	evalEnv physics.Env
	opened  []physics.Env
	result  Result

	started, taken, updates int
	trainSeconds            float64

	// Since the last episode ended.
	began  time.Time
	recent Episode
}

// play steps the lanes in turn until none has an episode left.
func (t *training) play(ctx context.Context) error {
	t.began = time.Now()
	act := t.agent.Act
	for busy := true; busy; {
		busy = false
		for _, l := range t.lanes {
			if !l.playing && t.spent() {
				continue
			}
			busy = true
			if err := t.turn(ctx, l, act); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *training) spent() bool {
	if t.TotalSteps > 0 {
		return t.taken >= t.TotalSteps
	}
	return t.started >= t.Episodes
}

// turn takes one step in a lane, with the learning and records that it brings.
func (t *training) turn(ctx context.Context, l *lane, act func(*Step)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !l.playing {
		if err := l.start(t.job, "train", t.started); err != nil {
			return err
		}
		t.started++
	}
	l.step.Taken = t.taken
	if err := l.advance(act); err != nil {
		return err
	}
	t.taken++
	l.episode.Updates = t.updates
	if learning := t.MaxTrainSeconds == 0 || t.trainSeconds < t.MaxTrainSeconds; learning && t.agent.Observe(&l.step) {
		if err := t.train(ctx); err != nil {
			return fmt.Errorf("training in episode %d: %w", l.episode.Index, err)
		}
	}
	if l.playing {
		return nil
	}
	return t.endEpisode(ctx, l.episode)
}

func (t *training) train(ctx context.Context) error {
	began := time.Now()
	stats, err := t.agent.Train(ctx)
	if err != nil {
		return err
	}
	for _, value := range stats {
		if !finite(value) {
			return fmt.Errorf("%w: the agent reports %v", ErrDiverged, stats)
		}
	}
	seconds := time.Since(began).Seconds()
	t.updates++
	t.trainSeconds += seconds
	t.recent.TrainSeconds += seconds
	t.recent.Trained, t.recent.Stats = true, stats
	return nil
}

func (t *training) endEpisode(ctx context.Context, e Episode) error {
	e.Trained, e.TrainSeconds, e.Stats = t.recent.Trained, t.recent.TrainSeconds, maps.Clone(t.recent.Stats)
	e.PlaySeconds = max(0, time.Since(t.began).Seconds()-e.TrainSeconds)
	t.result.Episodes = append(t.result.Episodes, e)

	ended := len(t.result.Episodes)
	if t.Checkpoint != nil && t.CheckpointEvery > 0 && ended%t.CheckpointEvery == 0 {
		arrays, err := t.save()
		if err == nil {
			err = t.Checkpoint(ended, arrays)
		}
		if err != nil {
			return err
		}
	}
	if t.evalDue() {
		if err := t.evaluate(ctx); err != nil {
			return err
		}
	}
	t.began, t.recent = time.Now(), Episode{}
	return nil
}

func (t *training) finish(ctx context.Context) (err error) {
	if t.result.Parameters, err = t.save(); err != nil {
		return err
	}
	if t.EvalEpisodes > 0 && !t.evalDue() {
		return t.evaluate(ctx)
	}
	return nil
}

func (t *training) evalDue() bool {
	return t.EvalEpisodes > 0 && t.EvalEvery > 0 && len(t.result.Episodes)%t.EvalEvery == 0
}

func (t *training) evaluate(ctx context.Context) error {
	episodes, err := Evaluate(ctx, t.job, t.evalEnv, t.agent, t.EvalEpisodes)
	if err != nil {
		return fmt.Errorf("evaluating: %w", err)
	}
	for i := range episodes {
		episodes[i].Updates = t.updates
	}
	t.result.Evaluations = append(t.result.Evaluations, Evaluation{len(t.result.Episodes), t.taken, episodes})
	return nil
}

func (t *training) save() ([]Array, error) {
	arrays := t.agent.Save()
	for _, a := range arrays {
		if !finite(a.Values...) {
			return nil, fmt.Errorf("%w: the agent's array %s is not finite", ErrDiverged, a.Name)
		}
	}
	return arrays, nil
}

func (t *training) sortedResult() Result {
	slices.SortFunc(t.result.Episodes, func(a, b Episode) int { return a.Index - b.Index })
	return t.result
}
