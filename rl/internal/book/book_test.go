package book

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

// newAgent makes an agent for one-dimensional states and two actions.
func newAgent(t *testing.T, settings rl.Settings, given map[string][]string) rl.Agent {
	t.Helper()
	env := physics.Spec{ObservationSize: 1, Actions: 2}
	given["gamma"] = []string{"0.9"}
	if r := param.Resolve(given, func(p *param.Set) { settings.Declare(p, env) }); len(r.Faults) > 0 {
		t.Fatal(r.Faults)
	}
	return settings.New(rl.Job{Env: env, Episodes: 1})
}

func move(state float64, action int, reward, next float64, terminated bool) transition {
	return transition{state: []float64{state}, next: []float64{next}, action: action, reward: reward, terminated: terminated}
}

// corridor is every move of an MDP with two states. In state 0, action 0 ends the
// episode with 2 and action 1 leads on for nothing. In state 1, action 0 leads
// back at a cost of 1 and action 1 ends the episode with 10.
var corridor = []transition{
	move(0, 1, 0, 1, false), move(1, 0, -1, 0, false), move(0, 0, 2, 0, true), move(1, 1, 10, 1, true),
}

func valuesOf(q func([]float64) float64, p pairs, steps []transition) []float64 {
	var values []float64
	for _, step := range steps {
		values = append(values, q(p.of(step.state, step.action)))
	}
	return values
}

func near(got, want []float64, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
}

func TestPerEpisodeSolverFindsTheOptimalValues(t *testing.T) {
	// Each move is there twice, so that the model meets no surprise on held-out steps.
	var steps []transition
	for _, step := range corridor {
		steps = append(steps, step, step)
	}
	for _, modelBased := range []bool{false, true} {
		a := newAgent(t, PerEpisode(modelBased), map[string][]string{"tol": {"1e-6"}, "reach": {"0"}}).(*perEpisodeAgent)
		b, err := a.solve(t.Context(), steps)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := valuesOf(b.q.Value, a.pairs, corridor), []float64{9, 7.1, 2, 10}; !near(got, want, 1e-4) {
			t.Errorf("model-based %v: Q is %v, want %v", modelBased, got, want)
		}
		levelled := valuesOf(b.levelled().Value, a.pairs, steps)
		if got, want := floats.Sum(levelled), floats.Sum(b.returns()); math.Abs(got-want) > 1e-6 {
			t.Errorf("model-based %v: levelled values sum to %v, and the returns to %v", modelBased, got, want)
		}
	}
}

func TestLSTDFindsTheValuesOfItsPolicy(t *testing.T) {
	a := newAgent(t, LSTD(false), map[string][]string{}).(*lstdAgent)
	a.replay = corridor
	q, err := a.evaluate(t.Context(), rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatal(err)
	}
	// Under the uniform policy V0 = (2 + 0.9·V1)/2 and V1 = (10 − 1 + 0.9·V0)/2.
	v0 := (1 + 0.45*4.5) / (1 - 0.45*0.45)
	v1 := 4.5 + 0.45*v0
	if got, want := valuesOf(q.Value, a.pairs, corridor), []float64{0.9 * v1, 0.9*v0 - 1, 2, 10}; !near(got, want, 1e-5) {
		t.Errorf("Q is %v, want %v", got, want)
	}
}

// State 1 is worth 10 whatever is done there. The last step pays 1 and leads to it.
func TestTruncationKeepsTheNextValueAndTerminationDropsIt(t *testing.T) {
	for _, c := range []struct {
		terminated, truncated bool
		want                  float64
	}{{false, true, 10}, {true, false, 1}, {true, true, 1}} {
		r := recorder{limit: 9}
		for _, action := range []float64{0, 0, 1, 1} {
			r.record(&rl.Step{Observation: []float64{1}, Action: []float64{action}, Reward: 10, Next: []float64{1}, Terminated: true})
		}
		last := &rl.Step{Observation: []float64{0}, Action: []float64{0}, Reward: 1, Next: []float64{1}, Terminated: c.terminated, Truncated: c.truncated}
		r.record(last)
		r.record(last)
		check := func(name string, q func([]float64) float64) {
			if got := q([]float64{0, 1, 0}); math.Abs(got-c.want) > 1e-4 {
				t.Errorf("%s, %+v: Q is %v", name, c, got)
			}
		}
		for name, modelBased := range map[string]bool{"kernel-q": false, "kernel-hjb": true} {
			b, err := newAgent(t, PerEpisode(modelBased), map[string][]string{}).(*perEpisodeAgent).solve(t.Context(), r.steps)
			if err != nil {
				t.Fatal(err)
			}
			check(name, b.q.Value)
		}
		a := newAgent(t, LSTD(false), map[string][]string{}).(*lstdAgent)
		a.replay = r.steps
		q, err := a.evaluate(t.Context(), rand.New(rand.NewPCG(1, 2)))
		if err != nil {
			t.Fatal(err)
		}
		check("lstd", q.Value)
	}
}

func TestPolicyShiftsByMaxStepAlongItsGradient(t *testing.T) {
	// With π·Q = 1, the plain gradient is (−0.5, 0, 0.5); centred, Q is (−4, −1, 5)/3.
	for plain, direction := range map[bool][]float64{true: {-1, 0, 1}, false: {-0.8, -0.2, 1}} {
		before := []float64{0.5, 0.25, 0.25}
		after, s := slices.Clone(before), lstdSettings{plainGradient: plain, maxStep: 0.1}
		s.shift(after, []float64{0, 1, 3})
		for i := range after {
			got := after[i] - after[0] - math.Log(before[i]/before[0])
			if want := 0.1 * (direction[i] - direction[0]); math.Abs(got-want) > 1e-12 {
				t.Errorf("plain %v: the log-odds of action %d moved by %v, want %v", plain, i, got, want)
			}
		}
	}
}

// playEpisodes shows the agent episodes of that many steps, and counts its rounds of training.
func playEpisodes(t *testing.T, agent rl.Agent, lengths ...int) (rounds int) {
	t.Helper()
	for episode, length := range lengths {
		for i := range length {
			x := float64(100*episode + i)
			if agent.Observe(&rl.Step{Observation: []float64{x}, Action: []float64{0}, Next: []float64{x + 1}, Truncated: i == length-1}) {
				if _, err := agent.Train(t.Context()); err != nil {
					t.Fatal(err)
				}
				rounds++
			}
		}
	}
	return rounds
}

func TestCapacityDropsWholeEpisodesOldestFirst(t *testing.T) {
	a := newAgent(t, PerEpisode(false), map[string][]string{"capacity": {"10"}, "max_training_game_size": {"5"}}).(*perEpisodeAgent)
	playEpisodes(t, a, 4, 3, 9, 2)
	var lengths []int
	for _, e := range a.episodes {
		lengths = append(lengths, len(e.steps))
	}
	if want := []int{3, 5, 2}; !slices.Equal(lengths, want) {
		t.Errorf("kept episodes of %v steps, want %v", lengths, want)
	}
}

func TestLSTDStopsTrainingOnceItsReplayIsFull(t *testing.T) {
	a := newAgent(t, LSTD(false), map[string][]string{"capacity": {"10"}}).(*lstdAgent)
	if rounds := playEpisodes(t, a, 4, 4, 4, 4); rounds != 3 || len(a.replay) != 10 || a.replay[0].state[0] != 2 {
		t.Errorf("%d rounds and %d steps from state %v, want 3 and 10 from 2", rounds, len(a.replay), a.replay[0].state)
	}
}

func TestAForbiddenActionGivesNoValueToTheStepBefore(t *testing.T) {
	steps := slices.Clone(corridor)
	steps[0].nextMask = []bool{true, false} // state 1 then only leads back
	a := newAgent(t, PerEpisode(false), map[string][]string{"tol": {"1e-6"}, "reach": {"0"}}).(*perEpisodeAgent)
	b, err := a.solve(t.Context(), steps)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := valuesOf(b.q.Value, a.pairs, steps), []float64{0.72, 0.8, 2, 10}; !near(got, want, 1e-3) {
		t.Errorf("Q is %v, want %v", got, want)
	}
}
