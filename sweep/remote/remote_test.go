package remote

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/sweep/internal/child"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func builtin(name string) physics.Definition {
	definitions := physics.Builtin()
	return definitions[slices.IndexFunc(definitions, func(d physics.Definition) bool { return d.Name == name })]
}

func open(t *testing.T, definition physics.Definition, given map[string][]string, maxSteps int) (physics.Env, error) {
	t.Helper()
	settings := definition.Settings()
	if faults := param.Resolve(given, settings.Declare).Faults; faults != nil {
		t.Fatal(faults)
	}
	env, err := settings.Open(t.Context(), maxSteps)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { must(t, env.Close()) })
	return env, nil
}

// requireSameEpisodes plays a seeded and an unseeded episode in both.
func requireSameEpisodes(t *testing.T, got, want physics.Env) {
	t.Helper()
	spec := got.Spec()
	if spec.Name, spec.Layout = want.Spec().Name, ""; !reflect.DeepEqual(spec, want.Spec()) {
		t.Fatalf("the spec is %+v, want %+v", spec, want.Spec())
	}
	for _, seed := range []int64{0, physics.Continue} {
		if a, b := fmt.Sprint(got.Reset(seed)), fmt.Sprint(want.Reset(seed)); a != b {
			t.Fatalf("reset gave %s, want %s", a, b)
		}
		for step, over := 0, false; !over; step++ {
			action := []float64{float64(step % 4)}
			if spec.Actions == 0 {
				action = []float64{float64(step%7) / 5, float64(step%9-4) / 3}
			}
			outcome, err := want.Step(action)
			must(t, err)
			if a, b := fmt.Sprint(got.Step(action)), fmt.Sprint(outcome, nil); a != b {
				t.Fatalf("step %d gave %s, want %s", step, a, b)
			}
			over = outcome.Terminated || outcome.Truncated
		}
	}
}

func TestAServedEnvironmentPlaysAsItDoesInProcess(t *testing.T) {
	if name := os.Getenv("SERVE_ENV"); name != "" {
		server, err := NewServer(t.Context(), builtin(name), nil)
		must(t, err)
		must(t, server.Serve(t.Context(), os.Stdin, os.Stdout))
		return
	}
	for name, maxSteps := range map[string]int{"LunarLander-v3": 0, "LunarLanderContinuous-v3": 20} {
		t.Setenv("SERVE_ENV", name)
		given := map[string][]string{"gravity": {"-6.5"}, "enable_wind": {"true"}}
		want, err := open(t, builtin(name), given, maxSteps)
		must(t, err)
		given["command"], given["version"] = []string{os.Args[0], "-test.run=^" + t.Name() + "$"}, []string{"2"}
		got, err := open(t, Define("mine"), given, maxSteps)
		must(t, err)
		requireSameEpisodes(t, got, physics.Limit(want, maxSteps))
	}
}

// canned is a program that has written all its replies in advance.
type canned struct{ bytes.Buffer }

func (*canned) Send(any) error         { return nil }
func (*canned) Fail(fault error) error { return fault }
func (*canned) ID() int                { return 0 }
func (*canned) Close()                 {}

func (c *canned) ReadLine() ([]byte, error) {
	for c.Len() > 0 {
		if line, _ := c.ReadBytes('\n'); len(bytes.TrimSpace(line)) > 0 {
			return bytes.TrimSpace(line), nil
		}
	}
	return nil, io.EOF
}

// playCanned resets and steps until the replies give an error, as they must at their end.
func playCanned(t *testing.T, replies string) error {
	env, err := connect(&canned{*bytes.NewBufferString(replies)}, "mine", nil, 0)
	if err != nil {
		return err
	}
	spec := env.Spec()
	observation, err := env.Reset(0)
	for err == nil {
		if len(observation) != spec.ObservationSize || spec.ActionSize() < 1 {
			t.Fatalf("%v was taken, under %+v", observation, spec)
		}
		var outcome physics.Outcome
		outcome, err = env.Step(make([]float64, spec.ActionSize()))
		observation = outcome.Observation
	}
	return err
}

// badReplies maps a program's output to part of the message that it earns.
func badReplies() map[string]string {
	const (
		spec  = `{"version":1,"observation_size":2,"actions":3,"max_steps":null,"threshold":null,"extra":1}` + "\n"
		reset = spec + `{"observation":[1,2]}` + "\r\n"
		flags = `,"terminated":false,"truncated":false}`
	)
	return map[string]string{
		"":                                   "exited without answering spec",
		"Loading...":                         "answered spec with `Loading...`: each line must be one JSON object, with no NaN or Infinity; print all else to stderr",
		`{"error":"no such level"}`:          "refused spec: no such level",
		`{"observation_size":2,"actions":3}`: `"version" must be 1`,
		`{"version":1,"observation_size":1000000000,"actions":3}`:             "from 1 to 16384",
		`{"version":1,"observation_size":2.5,"actions":3}`:                    `"observation_size" needs a whole number`,
		`{"version":1,"observation_size":2}`:                                  `either "actions", or "low"`,
		`{"version":1,"observation_size":2,"actions":2,"low":[0],"high":[1]}`: `either "actions", or "low"`,
		`{"version":1,"observation_size":2,"low":[0,0],"high":[1]}`:           "of equal length",
		`{"version":1,"observation_size":2,"low":[2],"high":[1]}`:             "must not exceed",
		`{"version":1,"observation_size":2,"actions":-1}`:                     "from 1 to 16384 actions",
		`{"version":1,"observation_size":2,"actions":2,"max_steps":-1}`:       "must not be negative",
		spec + `{"observation":[1]}`:                                          `has 1 numbers, but "observation_size" was 2`,
		spec + `{"observation":[1,null]}`:                                     `"observation" needs a finite number, not null`,
		spec + `{"observation":[1,1e999]}`:                                    "needs a finite number",
		spec + `{"observation":[[1,2]]}`:                                      "needs a finite number, not array",
		reset + `{"observation":[1,2],"reward":NaN` + flags:                   "no NaN",
		reset + `{"observation":[1,2],"reward":null` + flags:                  `needs "reward"`,
		reset + `{"observation":[1,2],"reward":1,"done":true}`:                `"terminated" and "truncated"`,
		reset + `{"observation":[1,2],"reward":1,"terminated":0}`:             `"terminated" needs true or false`,
		reset + `{"observation":[1,2],"reward":1` + flags:                     "exited without answering step",
	}
}

func TestBadRepliesAreExplained(t *testing.T) {
	for replies, want := range badReplies() {
		if err := playCanned(t, replies); !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %q, want %q in it", replies, err, want)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for replies := range badReplies() {
		f.Add(replies)
	}
	f.Fuzz(func(t *testing.T, replies string) {
		if message := playCanned(t, replies).Error(); len(message) > 8192 {
			t.Errorf("the message has %d bytes", len(message))
		}
	})
}

func serve(t *testing.T, requests string) (replies []string) {
	server, err := NewServer(t.Context(), builtin("LunarLander-v3"), nil)
	must(t, err)
	var out strings.Builder
	must(t, server.Serve(t.Context(), strings.NewReader(requests), &out))
	return slices.Collect(strings.Lines(out.String()))
}

// badRequests maps a request to part of the error that answers it.
func badRequests() map[string]string {
	return map[string]string{
		`reset`:                                   "one JSON object",
		`{"op":"jump"}`:                           "use spec, reset or step",
		`{"op":"reset","seed":-1}`:                "must not be negative",
		`{"op":"reset","seed":1.5}`:               "needs a whole number",
		`{"op":"step","action":2}`:                "needs a list of numbers",
		`{"op":"step","action":[4]}`:              "from 0 to 3",
		`{"op":"step"}`:                           "takes 1",
		`{"op":"spec","max_steps":-1}`:            "must not be negative",
		`{"op":"spec","options":{"gravty":-6}}`:   "use one of continuous, gravity",
		`{"op":"spec","options":{"gravity":-12}}`: "above -12 and below 0",
		`{"op":"spec","options":{"gravity":[]}}`:  "one value",
	}
}

const resetRequest, stepRequest = `{"op":"reset","seed":1}` + "\n", `{"op":"step","action":[2]}`

func TestABadRequestGetsAnErrorAndChangesNothing(t *testing.T) {
	good, cases := serve(t, resetRequest+stepRequest)[1], badRequests()
	cases[strings.Repeat("x", 2*child.MaxLine)] = "the limit"
	for request, want := range cases {
		replies := serve(t, resetRequest+request+"\r\n\n"+stepRequest)
		if len(replies) != 3 || !strings.HasPrefix(replies[1], `{"error":`) || !strings.Contains(replies[1], want) || replies[2] != good {
			t.Errorf("%.60s: got %q, want an error with %q and then the usual step", request, replies, want)
		}
	}
}

func FuzzRequests(f *testing.F) {
	for request := range badRequests() {
		f.Add(request + "\n" + resetRequest + stepRequest)
	}
	f.Add(`{"op":"spec","options":{"continuous":true},"max_steps":1}` + "\n" + resetRequest + `{"op":"step","action":[1e308,-0.7]}`)
	f.Fuzz(func(t *testing.T, requests string) {
		replies := serve(t, requests)
		lines := slices.DeleteFunc(strings.Split(requests, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
		if len(replies) != len(lines) || slices.ContainsFunc(replies, func(r string) bool { return !json.Valid([]byte(r)) }) {
			t.Errorf("%d requests got %q", len(lines), replies)
		}
	})
}
