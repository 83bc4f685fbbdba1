package pooled

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl"
)

// walk lists the actions that choose takes along states that are a stride apart.
func walk(choose func(*rl.Step), stride float64) (actions []float64) {
	step := rl.Step{Rand: rand.New(rand.NewPCG(1, 2)), Action: []float64{0}}
	for step.Elapsed = range 40 {
		step.Observation = []float64{0, stride * float64(step.Elapsed%2*2-1)}
		choose(&step)
		actions = append(actions, step.Action[0])
	}
	return actions
}

func switches(actions []float64) int { return len(slices.Compact(slices.Clone(actions))) - 1 }

func TestEvaluationHoldsActionsAsTrainingDoes(t *testing.T) {
	brake := drift
	brake.move = func(s []float64, action int) ([]float64, float64, bool) {
		next, _, over := drift.move(s, action)
		return next, s[1] * (0.5 - float64(action)), over
	}
	a := brake.train(t, AC, "gamma=0 action_repeat=3 hold_distance=1", 30, nil)
	a.exploreSteps = 0
	loaded, old := a.New(a.job), a.New(a.job)
	saved := a.Save()
	if err := loaded.Load(saved); err != nil {
		t.Fatal(err)
	}
	if err := old.Load(slices.DeleteFunc(saved, func(a rl.Array) bool { return a.Name == holdArray })); err != nil {
		t.Fatal(err)
	}
	// The best action flips at every step. The long stride breaks each hold.
	scale := 1 / a.distance([]float64{0, 0}, []float64{0, 1})
	for stride, want := range map[float64]int{0.4 * scale: 13, 0.6 * scale: 39} {
		trained := walk(a.Act, stride)
		if switches(trained) != want || !slices.Equal(walk(a.Greedy, stride), trained) || !slices.Equal(walk(loaded.Greedy, stride), trained) {
			t.Errorf("stride %v: training plays %v, evaluation %v and the checkpoint %v", stride, trained, walk(a.Greedy, stride), walk(loaded.Greedy, stride))
		}
		if got := switches(walk(old.Greedy, stride)); got != 39 {
			t.Errorf("stride %v: a checkpoint of revision 1 switches %d times, not at every step", stride, got)
		}
	}
}

func TestBurstsKeepTheShareOfRandomDecisionsAtEpsilon(t *testing.T) {
	for _, persistence := range []float64{0, 2, 8} {
		const epsilon, decisions = 0.3, 200_000
		a, step, random := agent{settings: settings{persistence: persistence}}, rl.Step{Rand: rand.New(rand.NewPCG(1, 2)), Elapsed: 400}, 0.0
		for range decisions {
			if a.burst--; a.burst > 0 || a.startBurst(epsilon, &step) {
				random++
			}
		}
		if math.Abs(random/decisions-epsilon) > 0.02 {
			t.Errorf("persistence %v: a share of %v is random", persistence, random/decisions)
		}
	}
}

func TestRoundsGrowRarerInALongJob(t *testing.T) {
	s, _ := resolve(Q, "action_repeat=1 round_share=0.1")
	a := s.New(rl.Job{Env: physics.Spec{ObservationSize: 1, Actions: 2}}).(*agent)
	step, rounds := rl.Step{Rand: rand.New(rand.NewPCG(1, 2)), Action: []float64{0}}, []int{}
	for step.Episode = range 20 {
		if play(a, &step, []float64{0}, 5, func(s, _ []float64) ([]float64, float64, bool) { return s, 1, false }) {
			rounds = append(rounds, step.Episode+1)
			if _, err := a.Train(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
	}
	if want := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 18, 20}; !slices.Equal(rounds, want) {
		t.Errorf("rounds after episodes %v, want %v", rounds, want)
	}
}
