package trainer

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// logging is a trainer that starts in its folder, with a function that logs the returns from one number to another.
func logging(script string) Settings {
	s := shell(`log() { [ -e log.csv ] || echo return,steps >log.csv; for i in $(seq $1 $2); do echo $i,2 >>log.csv; done; }; ` + script)
	s.Read = scriptlog.Source{Format: scriptlog.CSV}
	return s
}

const idle = "; while :; do sleep 0.05; done"

func TestLogsOfAnEarlierAttemptAreNotRead(t *testing.T) {
	job := newJob(t, Request{Episodes: 6})
	if _, w, err := try(t, logging("log 11 13"+idle), job, 3); !errors.Is(err, context.Canceled) || w.further || w.steps != 6 {
		t.Fatalf("got %v, and %+v", err, w)
	}
	if result, _, err := try(t, logging("log 1 7"), job, 0); !slices.Equal(returns(result.Episodes), oneToSix) || result.Episodes[0].PlaySeconds == 0 {
		t.Errorf("got %v, and %v", result, err)
	}
}

func TestAProgramThatResumesGoesOnWithItsLogs(t *testing.T) {
	job := newJob(t, Request{Episodes: 6})
	for _, c := range []struct {
		script  string
		further bool
	}{{"log 1 3; exit 1", true}, {"exit 1", false}, {"log $((1 + {kept_episodes})) 6", true}} {
		s := logging(c.script)
		s.Resume = true
		if result, w, err := try(t, s, job, 0); w.further != c.further || !strings.Contains(c.script, "exit") && !slices.Equal(returns(result.Episodes), oneToSix) {
			t.Errorf("%s: got %v, %+v, and %v", c.script, result, w, err)
		}
	}
}

func TestTheTimeoutFollowsTheLogs(t *testing.T) {
	s := logging("exec >&-; for i in $(seq 15); do log $i $i; sleep 0.2; done")
	s.Timeout = 2.5
	if episodes, err := runOnce(t, s, Request{}); len(episodes) != 15 {
		t.Errorf("got %v, and %v", episodes, err)
	}
	s = logging("echo score,steps >log.csv; while :; do echo 1,1 | tee -a log.csv; sleep 0.05; done")
	s.Timeout = 1
	if _, err := runOnce(t, s, Request{}); err == nil || !strings.Contains(err.Error(), "reported no episode for 1s") {
		t.Errorf("got %v", err)
	}
}
