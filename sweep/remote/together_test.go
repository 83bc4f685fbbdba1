package remote

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"rlsweep/physics"
)

// logged is a canned program that notes when it is written to and read from.
type logged struct {
	canned
	log  *strings.Builder
	deaf error
}

func (l *logged) Send(any) error {
	l.log.WriteString("send ")
	return l.deaf
}

func (l *logged) ReadLine() ([]byte, error) {
	l.log.WriteString("read ")
	return l.canned.ReadLine()
}

func TestAllProgramsAreAskedBeforeAnyIsWaitedFor(t *testing.T) {
	const reply = `{"observation": [1], "reward": 2, "terminated": false, "truncated": false}` + "\n"
	var log strings.Builder
	var envs []physics.Env
	broken, action := errors.New("broken"), []float64{0}
	for _, deaf := range []error{nil, broken, nil} {
		peer := &logged{canned{*bytes.NewBufferString(reply + reply)}, &log, deaf}
		envs = append(envs, physics.Limit(&client{peer: peer, spec: physics.Spec{ObservationSize: 1}}, 0))
	}
	physics.BeginSteps(envs, [][]float64{action, action, action})
	for i, env := range append(envs, envs[0]) {
		if outcome, err := env.Step(action); errors.Is(err, broken) != (i == 1) || i != 1 && outcome.Reward != 2 {
			t.Errorf("step %d gave %v, %v", i, outcome, err)
		}
	}
	if want := "send send send read read send read "; log.String() != want {
		t.Errorf("got %q, want %q", log.String(), want)
	}
}
