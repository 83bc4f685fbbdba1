package rl

import (
	"context"
	"fmt"
	"slices"
	"time"

	"rlsweep/physics"
)

// training is the state of the episode loop.
type training struct {
	Session
	progress
	job     Job
	agent   Agent
	batcher Batcher // the agent, if it is one and has several lanes
	batch   batch
	lanes   []*lane
	evalEnv physics.Env
	opened  []physics.Env
	result  Result

	began time.Time // when the clock last started; zero while it is paused
	torn  bool      // a step's learning and records are half done, so no snapshot can be taken
}

// progress is what a snapshot holds beside the agent, the lanes and the result.
type progress struct {
	started, taken, updates int
	takenAtLastStart        int
	turn                    int  // the lane that steps next
	parted                  bool // a longer job would have started another episode by now
	trainSeconds            float64

	evaluationOwed bool
	evaluating     []Episode // those played of it so far

	recent Episode // the times and training since the last episode ended

	moments []physics.Moments `state:"added"` // the job's statistics, if its environment normalises
}

// play steps the lanes in turn until none has an episode left.
func (t *training) play(ctx context.Context) error {
	t.began = time.Now()
	act := t.agent.Act
	for {
		if t.evaluationOwed {
			if err := t.evaluate(ctx); err != nil {
				return err
			}
		}
		l := t.nextLane()
		if l == nil {
			return nil
		}
		if err := t.heed(ctx); err != nil {
			return err
		}
		if err := t.step(l, act); err != nil {
			return err
		}
		t.torn = true
		if err := t.follow(ctx, l); err != nil {
			return err
		}
		t.torn = false
	}
}

// nextLane passes over the lanes that have no episode left, and returns nil if all are such.
func (t *training) nextLane() *lane {
	for range t.lanes {
		if l := t.lanes[t.turn]; l.playing || !t.spentAt(t.started, t.taken) {
			return l
		}
		if !t.parted {
			t.offer(Parting)
			t.parted = true
		}
		t.passTurn()
	}
	return nil
}

func (t *training) passTurn() {
	if t.turn++; t.turn == len(t.lanes) {
		t.turn = 0
	}
}

// spentAt reports whether no episode starts once so many have, and so many steps are taken.
func (s *Session) spentAt(started, taken int) bool {
	if s.TotalSteps > 0 {
		return taken >= s.TotalSteps
	}
	return started >= s.Episodes
}

// heed lets the keeper and the context have their say, between two steps.
func (t *training) heed(ctx context.Context) error {
	if t.Keeper != nil && t.Keeper.Due(t.taken) {
		t.offer(Due)
	}
	return ctx.Err()
}

// step takes one step in a lane. If the environment fails, the step can be taken again.
func (t *training) step(l *lane, act func(*Step)) error {
	if t.batcher != nil && !l.decided {
		t.decideAhead()
	}
	if err := t.ready(l, t.taken); err != nil {
		return err
	}
	return l.advance(act)
}

// ready prepares a lane for the step that follows so many, in a new episode if need be.
func (t *training) ready(l *lane, taken int) error {
	if !l.playing && l.failure == nil {
		if l.failure = l.start(t.job, "train", t.started); l.failure == nil {
			t.started, t.takenAtLastStart = t.started+1, taken
		}
	}
	l.step.Taken = taken
	return l.failure
}

func (t *training) learning() bool {
	return t.MaxTrainSeconds == 0 || t.trainSeconds < t.MaxTrainSeconds
}

// follow does the learning and keeps the records that a lane's step brings.
func (t *training) follow(ctx context.Context, l *lane) error {
	t.taken++
	t.passTurn()
	t.pool(l)
	l.episode.Updates = t.updates
	if t.learning() && t.agent.Observe(&l.step) {
		if err := t.train(ctx); err != nil {
			return fmt.Errorf("training in episode %d: %w", l.episode.Index, err)
		}
	}
	t.evaluationOwed = t.EvalEpisodes > 0 && (multiple(t.taken, t.EvalEverySteps) || !l.playing && multiple(len(t.result.Episodes)+1, t.EvalEvery))
	if l.playing {
		return nil
	}
	l.hearEnding()
	return t.endEpisode(l.episode)
}

func multiple(count, period int) bool { return period > 0 && count%period == 0 }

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
	t.recent.PlaySeconds -= seconds
	t.recent.Trained, t.recent.Stats = true, stats
	return nil
}

// pauseClock adds the time so far to the episode's, and returns what starts the clock again.
func (t *training) pauseClock() (restart func()) {
	if t.began.IsZero() {
		return func() {}
	}
	t.recent.PlaySeconds += time.Since(t.began).Seconds()
	t.began = time.Time{}
	return func() { t.began = time.Now() }
}

func (t *training) endEpisode(e Episode) error {
	defer t.pauseClock()()
	e.Trained, e.Stats = t.recent.Trained, joinStats(t.recent.Stats, e.Stats)
	e.PlaySeconds, e.TrainSeconds, t.recent = max(0, t.recent.PlaySeconds), t.recent.TrainSeconds, Episode{}
	t.result.Episodes = append(t.result.Episodes, e)
	t.tell(e)
	ended := len(t.result.Episodes)
	if t.Checkpoint == nil || !multiple(ended, t.CheckpointEvery) {
		return nil
	}
	arrays, err := t.save()
	if err != nil {
		return err
	}
	return t.Checkpoint(ended, arrays)
}

func (t *training) tell(e Episode) {
	if t.Keeper != nil {
		t.Keeper.Ended(e)
	}
}

func (t *training) finish(ctx context.Context) (err error) {
	if t.result.Parameters, err = t.save(); err != nil {
		return err
	}
	past := t.result.Evaluations
	if t.evaluationOwed = t.EvalEpisodes > 0 && (len(past) == 0 || past[len(past)-1].AfterSteps < t.taken); t.evaluationOwed {
		return t.evaluate(ctx)
	}
	return nil
}

func (t *training) save() ([]Array, error) {
	arrays := t.agent.Save()
	for _, a := range arrays {
		if !finite(a.Values...) {
			return nil, fmt.Errorf("%w: the agent's array %s is not finite", ErrDiverged, a.Name)
		}
	}
	return append(arrays, momentArrays(t.moments)...), nil
}

func (t *training) sortedResult() Result {
	slices.SortFunc(t.result.Episodes, func(a, b Episode) int { return a.Index - b.Index })
	return t.result
}
