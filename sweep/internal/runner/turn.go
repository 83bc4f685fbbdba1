package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"rlsweep/sweep/internal/plan"
)

// turnPeriod is the least time between two looks at whether another run still has a job.
const turnPeriod = time.Second

// awaitTurn holds a job back while another job has its training, in this run or in another.
func (r *run) awaitTurn(ctx context.Context, job plan.Job, training string) (release func(), err error) {
	entry, _ := r.turns.LoadOrStore(training, make(chan struct{}, 1))
	turn := entry.(chan struct{})
	select {
	case turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for {
		rival, claimed := r.tracker.activity.Claim(training)
		if claimed {
			return func() {
				r.tracker.activity.End(training)
				<-turn
			}, nil
		}
		r.say("turn of "+job.ID, fmt.Sprintf("%s waits, as process %d on %s has it", name(job), rival.PID, rival.Host))
		// The chance parts two runs that have each withdrawn for the other.
		if endsWithin(ctx, turnPeriod+rand.N(turnPeriod)) {
			<-turn
			return nil, ctx.Err()
		}
	}
}
