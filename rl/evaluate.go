package rl

import (
	"context"
	"time"

	"rlsweep/physics"
)

// Evaluate plays the job's first n evaluation episodes greedily in env, whose
// episodes must end (see [physics.Limit]). They are the same episodes each time,
// so evaluations are paired.
func Evaluate(ctx context.Context, job Job, env physics.Env, agent Agent, n int) ([]Episode, error) {
	var episodes []Episode
	l, greedy := newLane(0, env), agent.Greedy
	for index := range n {
		began := time.Now()
		err := l.start(job, "eval", index)
		for err == nil && l.playing {
			if err = ctx.Err(); err == nil {
				err = l.advance(greedy)
			}
		}
		if err != nil {
			return nil, err
		}
		l.episode.PlaySeconds = time.Since(began).Seconds()
		episodes = append(episodes, l.episode)
	}
	return episodes, nil
}
