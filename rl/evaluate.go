package rl

import (
	"context"
	"fmt"
	"time"

	"rlsweep/physics"
)

// Evaluate plays the job's first n evaluation episodes greedily in env, whose
// episodes must end (see [physics.Limit]). They are the same episodes each time,
// so evaluations are paired.
func Evaluate(ctx context.Context, job Job, env physics.Env, agent Agent, n int) ([]Episode, error) {
	var episodes []Episode
	l := newLane(0, env, agent)
	for index := range n {
		if err := l.playGreedily(job, agent, index, ctx.Err); err != nil {
			return nil, err
		}
		episodes = append(episodes, l.episode)
	}
	return episodes, nil
}

// playGreedily plays an evaluation episode, and calls beforeStep as it goes.
func (l *lane) playGreedily(job Job, agent Agent, index int, beforeStep func() error) error {
	began, greedy := time.Now(), agent.Greedy
	err := l.start(job, "eval", index)
	for err == nil && l.playing {
		if err = beforeStep(); err == nil {
			err = l.advance(greedy)
		}
	}
	l.hearEnding()
	l.episode.PlaySeconds = time.Since(began).Seconds()
	return err
}

// evaluationPlan is how much a session evaluates, and when on the way.
type evaluationPlan struct{ episodes, every, everySteps int }

func (s *Session) evaluationPlan() evaluationPlan {
	if s.EvalEpisodes == 0 {
		return evaluationPlan{}
	}
	return evaluationPlan{s.EvalEpisodes, s.EvalEvery, s.EvalEverySteps}
}

// evaluate plays what is left of the evaluation that is owed.
func (t *training) evaluate(ctx context.Context) error {
	defer t.pauseClock()()
	l := newLane(0, t.evalEnv, t.agent)
	if l.normaliser != nil {
		l.normaliser.SetMoments(physics.CloneMoments(t.moments), true)
	}
	for len(t.evaluating) < t.EvalEpisodes {
		if err := l.playGreedily(t.job, t.agent, len(t.evaluating), func() error { return t.heed(ctx) }); err != nil {
			return fmt.Errorf("evaluating: %w", err)
		}
		l.episode.Updates = t.updates
		t.evaluating = append(t.evaluating, l.episode)
	}
	t.result.Evaluations = append(t.result.Evaluations, Evaluation{len(t.result.Episodes), t.taken, t.evaluating})
	t.evaluating, t.evaluationOwed = nil, false
	return nil
}
