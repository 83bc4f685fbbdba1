package dyna

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rlsweep/rl"
	"rlsweep/rl/internal/dyna/internal/machine"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// walk returns decisions that move one observation from 0 by the step.
func walk(count int, step float32) (path decisions) {
	for j := range count {
		path = append(path, decision{input: []float32{float32(j) * step, 1}, next: []float32{float32(j+1) * step}})
	}
	return path
}

func TestThinningKeepsTheOrderAndTheTerminations(t *testing.T) {
	rng := newRand()
	for range 200 {
		all, most := walk(1+rng.IntN(60), 1), 1+rng.IntN(40)
		ended := func(d decision) bool { return d.terminated }
		for j := range all {
			all[j].terminated = rng.IntN(8) == 0
		}
		kept := all.sample(most, rng)
		if len(kept) != min(most, len(all)) || !slices.IsSorted(kept.states().Data) {
			t.Fatalf("%d of %d gives %v", most, len(all), kept)
		}
		if got, want := len(kept.where(ended)), min(len(all.where(ended)), most/2); got < want {
			t.Fatalf("%d of %d keeps %d terminations, want %d", most, len(all), got, want)
		}
	}
}

func TestSlowerTasksHoldLonger(t *testing.T) {
	for steps, want := range map[int]int{1: 1, 10: 1, 32: 2, 200: longestHold} {
		if got := suitableHold(walk(steps, 0.01)); got != want {
			t.Errorf("a path of %d steps gives a hold of %d, want %d", steps, got, want)
		}
	}
}

func TestBlameFadesBackAlongOnePath(t *testing.T) {
	x := &experience{all: slices.Concat(walk(2, 1), walk(3, 1)), bad: []float32{0, 0, 0, 0, 1}}
	x.all[4].terminated = true
	if got, want := blamed(x), []float32{0, 0, 0.25, 0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlySteadyPayAndBadEndingsMakeABalancingTask(t *testing.T) {
	for _, c := range []struct {
		rewards   []float32
		bad, good float32
		want      bool
	}{
		{[]float32{1, 1, 1}, 3, 0, true},
		{[]float32{9.3, 9.1, 8.6}, 3, 0, true},
		{[]float32{1, 1, 1}, 2, 0, false},
		{[]float32{1, 1, 1}, 3, 1, false},
		{[]float32{1, 2, 3}, 3, 0, false},
		{[]float32{0, 0, 0}, 3, 0, false},
		{[]float32{-1, -1, -1}, 3, 0, false},
	} {
		x := &experience{going: walk(3, 1), bad: []float32{c.bad}, good: []float32{c.good}}
		for j, reward := range c.rewards {
			x.going[j].reward = reward
		}
		if isBalancing(x) != c.want {
			t.Errorf("%+v gives %v", c, !c.want)
		}
	}
}

func TestTheRiskOfStrayingGrowsWithTheSquareUpToALimit(t *testing.T) {
	a := &agent{dims: 3, progress: progress{origin: make([]float32, 3)}}
	for _, first := range []float64{9, 11} {
		a.noteStart([]float64{first, 0, 7})
		a.record.endEpisode()
	}
	// Two observations have a deviation of 2, and the third is constant.
	seen := decisions{{input: []float32{0, 0, 7}, next: a.origin}, {input: []float32{4, 4, 7}, next: a.origin}}
	r := a.newRollouts(&model{strayScales: a.strayScales(&experience{all: seen, going: seen})})
	copy(r.state.Row(0), []float32{10, 12, 6, 1000})
	machine.Fill(r.chances.Row(badOutput), 0.5)
	r.stray()
	for lane, squared := range []float64{0, 1, 4, farthestStray * farthestStray} {
		got, want := float64(r.chances.Row(badOutput)[lane]), 0.5+0.5*strayRisk*squared/2
		if !(math.Abs(got-want) < 1e-6) {
			t.Errorf("at %g the chance is %g, want %g", r.state.Row(0)[lane], got, want)
		}
	}
}

func TestOnlyASteadyBestIsFlawless(t *testing.T) {
	for _, c := range []struct {
		before, since []float64 // the last round
		want          bool
	}{
		{[]float64{10, 500}, []float64{500}, true},
		{[]float64{10}, []float64{500}, false},
		{[]float64{10, 500}, []float64{400, 500}, false},
		{[]float64{-200, -200}, []float64{-200}, false},
	} {
		var r record
		for i, total := range slices.Concat(c.before, c.since) {
			if i == len(c.before) {
				r.tried = 0
			}
			r.running = total
			r.endEpisode()
		}
		if r.flawless() != c.want {
			t.Errorf("%v and then %v: want %v", c.before, c.since, c.want)
		}
	}
}

// keeping remembers the agent that it makes.
type keeping struct {
	rl.Settings
	agent *agent
}

func (k *keeping) New(job rl.Job) rl.Agent {
	k.agent = k.Settings.New(job).(*agent)
	return k.agent
}

// trained returns the session's agent, and a model that it fits at the end.
func trained(t testing.TB, s rl.Session) (*agent, *model) {
	k := &keeping{Settings: s.Agent}
	s.Agent, s.EvalEpisodes = k, 0
	if _, err := s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	m, err := k.agent.fitModel(t.Context(), newRand())
	if err != nil {
		t.Fatal(err)
	}
	return k.agent, m
}

func TestThePolicyIsTheActor(t *testing.T) {
	a, _ := trained(t, session(t, builtin("LunarLander-v3"), 4, "starts", "80"))
	outputs, got := a.actor.At(a.replay.states()), make([]float64, a.space.size)
	for j, d := range a.replay {
		a.policy.predict(got, widen(machine.Columns(a.replay.states(), []int{j})).Data)
		for i := range got {
			if want := float64(outputs.Row(1 + i)[j]); !(math.Abs(got[i]-want) < 1e-3) {
				t.Fatalf("at %v output %d is %g, want %g", d.input, i, got[i], want)
			}
		}
	}
}

func TestAnImaginedDecisionIsLikeTheRealOne(t *testing.T) {
	a, m := trained(t, session(t, builtin("Pendulum-v1"), 4, "horizon", "1", "starts", "80", "gamma", "0", "action_repeat", "1"))
	some, r := a.replay[:lanes], a.newRollouts(m)
	r.actor = a.actor
	r.run(some.states(), some.controls())
	potentials, nexts := m.reward.At(some.states()).Row(potentialOutput), some.nexts()
	for j, d := range some {
		if got := r.value[j] - potentials[j]; !(math.Abs(float64(got-d.reward)) < 0.5) {
			t.Errorf("decision %d pays %g, and in the model %g", j, d.reward, got)
		}
		for i := range a.dims {
			if got, want := r.state.Row(i)[j], nexts.Row(i)[j]; !(math.Abs(float64(got-want)) < 0.02) {
				t.Errorf("decision %d leads to %g, and in the model to %g", j, want, got)
			}
		}
	}
}

// BenchmarkRollouts counts only the flops of the machines' matrix products.
func BenchmarkRollouts(b *testing.B) {
	a, m := trained(b, session(b, builtin("LunarLander-v3"), 12, "max_nystrom", "160", "starts", "80"))
	some, r := a.replay[:lanes], a.newRollouts(m)
	r.actor = a.actor
	r.drawLuck(newRand())
	flops := 0
	for _, f := range []*machine.Machine{m.dynamics.Machine, m.reward.Machine, m.events.Machine, a.actor} {
		dims := len(f.Inputs)
		flops += 2 * (dims*dims + f.Landmarks.Rows*(dims+2) + f.Weights.Rows*f.Weights.Cols)
	}
	states, controls := some.states(), some.controls()
	for b.Loop() {
		r.run(states, controls)
	}
	perSecond := float64(b.N*lanes*a.horizon) / b.Elapsed().Seconds()
	b.ReportMetric(perSecond, "decisions/s")
	b.ReportMetric(perSecond*float64(flops)/1e9, "GFLOP/s")
}
