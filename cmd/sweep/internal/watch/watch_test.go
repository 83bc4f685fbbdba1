package watch

import (
	"testing"
	"time"

	"rlsweep/sweep"
)

func TestAWatchOutlastsTheGapsBetweenStages(t *testing.T) {
	var e ending
	now := time.Now()
	for i, look := range []struct {
		status sweep.Status
		over   bool
	}{
		{sweep.Status{Jobs: 8, Queued: 8}, false},
		{sweep.Status{Jobs: 8, Done: 8, MoreStages: true}, false},
		{sweep.Status{Jobs: 16, Done: 16, MoreStages: true}, false}, // a whole batch came and went
		{sweep.Status{Jobs: 16, Done: 16, MoreStages: true, Attended: true}, false},
		{sweep.Status{Jobs: 16, Done: 16, MoreStages: true}, true},
		{sweep.Status{Jobs: 24, Done: 24}, true},
	} {
		if now = now.Add(2 * idlePatience); e.reached(&look.status, now) != look.over {
			t.Errorf("look %d: over is %v", i, !look.over)
		}
	}
}
