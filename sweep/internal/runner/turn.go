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

// awaitTurn holds a job back while another run has it.
func (r *run) awaitTurn(ctx context.Context, job plan.Job) error {
	for {
		rival, claimed := r.tracker.activity.Claim(job.ID)
		if claimed {
			return nil
		}
		r.say("turn of "+job.ID, fmt.Sprintf("%s waits, as process %d on %s has it", name(job), rival.PID, rival.Host))
		// The chance parts two runs that have each withdrawn for the other.
		if endsWithin(ctx, turnPeriod+rand.N(turnPeriod)) {
			return ctx.Err()
		}
	}
}
