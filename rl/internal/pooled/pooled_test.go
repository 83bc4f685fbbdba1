package pooled

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

func resolve(method Method, pairs string) (*settings, param.Resolved) {
	s, given := &settings{method: method}, map[string][]string{}
	for pair := range strings.FieldsSeq(pairs) {
		key, value, _ := strings.Cut(pair, "=")
		given[key] = []string{value}
	}
	return s, param.Resolve(given, func(p *param.Set) { s.Declare(p, physics.Spec{}) })
}

// world is a task for an agent: move gives the next state, the reward and whether it ends.
type world struct {
	start func(rng *rand.Rand) []float64
	move  func(state []float64, action int) ([]float64, float64, bool)
	limit int
}

// play runs one episode, and reports whether the agent asks for a round.
func play(a *agent, step *rl.Step, start []float64, limit int, move func(state, action []float64) ([]float64, float64, bool)) (train bool) {
	step.Next, step.Terminated, step.Truncated = start, false, false
	for step.Elapsed = 0; !step.Last(); step.Elapsed++ {
		step.Observation = step.Next
		a.Act(step)
		step.Next, step.Reward, step.Terminated = move(step.Observation, step.Action)
		step.Truncated = step.Elapsed+1 == limit
		train = a.Observe(step)
		step.Taken++
	}
	return train
}

// train plays episodes, and calls after when each has been learned from.
func (w world) train(t *testing.T, method Method, pairs string, episodes int, after func(*agent)) *agent {
	t.Helper()
	s, resolved := resolve(method, pairs)
	if len(resolved.Faults) > 0 {
		t.Fatal(resolved.Faults)
	}
	step := rl.Step{Rand: rand.New(rand.NewPCG(1, 2)), Action: []float64{0}}
	spec := physics.Spec{ObservationSize: len(w.start(step.Rand)), Actions: 2}
	a := s.New(rl.Job{Env: spec, Episodes: episodes}).(*agent)
	for step.Episode = range episodes {
		play(a, &step, w.start(step.Rand), w.limit, func(state, action []float64) ([]float64, float64, bool) {
			return w.move(state, int(action[0]))
		})
		if _, err := a.Train(t.Context()); err != nil {
			t.Fatal(err)
		}
		if after != nil {
			after(a)
		}
	}
	return a
}

// corridor has cells 0 to 3. Action 1 moves right, and pays 1 on leaving the last
// cell; action 0 stays. So the best value of cell i is γ^(3−i).
var corridor = world{
	start: func(rng *rand.Rand) []float64 { return []float64{float64(rng.IntN(4))} },
	move: func(state []float64, action int) ([]float64, float64, bool) {
		next := state[0] + float64(action)
		return []float64{next}, math.Floor(next / 4), next == 4
	},
	limit: 12,
}

// drift wanders over a plane, so that no two states are alike.
var drift = world{
	start: func(rng *rand.Rand) []float64 { return []float64{rng.NormFloat64(), rng.NormFloat64()} },
	move: func(s []float64, action int) ([]float64, float64, bool) {
		return []float64{s[0] + 0.1*s[1], s[1] + 0.2*float64(action) - 0.1}, -math.Abs(s[0]), math.Abs(s[0]) > 3
	},
	limit: 25,
}

func TestEveryMethodFindsTheBestValuesAndActionsOfACorridor(t *testing.T) {
	const exact = "gamma=0.8 action_repeat=1 reg=1e-4 bandwidth=0.2 greediness=1 residual_clip=1e9 eps_end=0.6 value_lambda=0.2 advantage_lambda=0 optimism=0 crowding_cost=0"
	for _, method := range []Method{Q, AC, PG, HJB} {
		a := corridor.train(t, method, exact, 80, nil)
		value := a.design.whitening.Model(a.critic.weights)
		for cell := range 4 {
			step := rl.Step{Observation: []float64{float64(cell)}, Action: []float64{0}}
			a.Greedy(&step)
			got, want := value.Value(step.Observation), math.Pow(0.8, float64(3-cell))
			if math.Abs(got-want) > 0.01 || step.Action[0] != 1 {
				t.Errorf("method %d, cell %d: value %.4f and action %v, want %.4f and 1", method, cell, got, step.Action[0], want)
			}
		}
	}
}

func TestOnlyATerminationEndsTheValue(t *testing.T) {
	for _, c := range []struct {
		terminated, truncated bool
		want                  float64
	}{{false, true, 0.9}, {true, false, 0}, {true, true, 0}} {
		r := replay{dims: 1, record: record{groups: 1}}
		step := &rl.Step{Observation: []float64{0}, Reward: 1, Terminated: c.terminated, Truncated: c.truncated}
		r.begin(step, []float64{0})
		if r.extend(step, 0.9); r.points[0].discount != c.want {
			t.Errorf("%+v: discount %v", c, r.points[0].discount)
		}
	}
}

func TestOptimismDiscountsOnlyLaterBadSurprises(t *testing.T) {
	for later, want := range map[float64]float64{8: 3, -8: 0.5} {
		if got := (trace{lambda: 0.5, optimism: 0.75}).extend(1, 0, 0.5, later); got != want {
			t.Errorf("with a later surprise of %v the residual is %v, want %v", later, got, want)
		}
	}
}

func TestTollsGrowWithCrowding(t *testing.T) {
	r := replay{record: record{points: []point{{cell: 0}, {cell: 1}, {cell: 1}, {cell: 1}}}}
	r.setTolls(4)
	if want := []float64{math.Ln2, 2 * math.Ln2}; !floats.EqualApprox(r.crowding, want, 1e-12) {
		t.Errorf("tolls %v, want %v", r.crowding, want)
	}
}

func TestScalingTheRewardsChangesNoAction(t *testing.T) {
	louder := drift
	louder.move = func(s []float64, action int) ([]float64, float64, bool) {
		next, reward, over := drift.move(s, action)
		return next, 1024 * reward, over
	}
	if plain, loud := drift.train(t, AC, "", 12, nil), louder.train(t, AC, "", 12, nil); !slices.Equal(plain.replay.states, loud.replay.states) {
		t.Error("the two agents went different ways")
	}
}

func TestAHeldActionIsOneDecisionWithDiscountedRewards(t *testing.T) {
	clock := world{
		start: func(*rand.Rand) []float64 { return []float64{0} },
		move: func(s []float64, _ int) ([]float64, float64, bool) {
			return []float64{s[0] + 1}, 8, false
		},
		limit: 9,
	}
	r := clock.train(t, Q, "gamma=0.5 action_repeat=3 max_training_game_size=5", 1, nil).replay
	var got [][3]float64
	for i, p := range r.points {
		got = append(got, [3]float64{r.state(i)[0], p.reward, p.discount})
	}
	if want := [][3]float64{{0, 14, 0.125}, {3, 12, 0.25}, {5, 0, 0}}; !slices.Equal(got, want) {
		t.Errorf("stored (state, reward, discount) %v, want %v", got, want)
	}
}

func TestUpdatedFeaturesAndGramMatricesEqualFreshOnes(t *testing.T) {
	updates := 0
	drift.train(t, AC, "action_repeat=1 capacity=200 max_nystrom=20", 40, func(a *agent) {
		d, r := &a.design, &a.replay
		if d.arrived > 0 && len(r.dropped.points) > 0 {
			updates++
		}
		var fresh linalg.Matrix[float32]
		d.whitening.Features(&fresh, r.allStates())
		stored, grams := make([]float32, fresh.Cols), [2]linalg.Matrix[float32]{}
		for action := range grams {
			grams[action] = linalg.New[float32](fresh.Cols, fresh.Cols)
		}
		for i, p := range r.points {
			if d.features.Load(stored, 1, d.rows[i]); !near(stored, fresh.Row(i), 1e-4) || p.row != d.rows[i] {
				t.Fatalf("round %d: point %d has another's features", a.rounds, i)
			}
			if p.isStep {
				linalg.AddGram(grams[int(r.choices[i])], 1, linalg.RowVector(stored))
			}
		}
		for action, gram := range grams {
			if !near(gram.Data, d.grams[action].Data, 1e-3) {
				t.Fatalf("round %d: action %d's Gram matrix has drifted", a.rounds, action)
			}
		}
	})
	if updates < 10 {
		t.Errorf("only %d rounds dropped rows on standing landmarks", updates)
	}
}

func near(a, b []float32, tolerance float64) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) <= tolerance })
}

// The reference is the plain fit, in float64 and without whitening.
func TestARoleWithASmallerBasisSolvesThatBasisAlone(t *testing.T) {
	a := drift.train(t, Q, "max_nystrom=12 order=2 critic.max_nystrom=5 critic.order=1", 10, nil)
	d, r, role := &a.design, &a.replay, a.roles.critic
	small := kernel.NewBasis(role.Kind, 1, d.basis.Scaling, d.basis.Landmarks.View(0, 0, 5, 2), nil)
	var steps []int
	var rewards []float64
	targets := linalg.New[float32](len(r.points), 1)
	for i, p := range r.points {
		if p.isStep {
			steps, rewards, targets.Data[i] = append(steps, i), append(rewards, p.reward), float32(p.reward)
		}
	}
	var weights linalg.Matrix[float32]
	d.refit(&weights, 1, d.width(role), &a.critic.ridge, r, targets)
	want, err := new(kernel.Fitter).Solve(t.Context(), small, role.Reg, linalg.RowVector(rewards), func(row []float64, k int) {
		small.Features(row, r.state(steps[k]))
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range steps {
		if got, want := d.whitening.Model(weights).Value(r.state(i)), want.Value(r.state(i)); math.Abs(got-want) > 2e-3 {
			t.Fatalf("at point %d the role predicts %v, and its basis alone %v", i, got, want)
		}
	}
}

func TestEvictionKeepsWithinCapacityAndEachStepWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		capacity, rng := rapid.IntRange(1, 120).Draw(t, "capacity"), rand.New(rand.NewPCG(3, 4))
		r, clock, played := replay{dims: 1, record: record{groups: 1}}, 0.0, 0
		for episode, length := range rapid.SliceOfN(rapid.IntRange(1, 60), 1, 12).Draw(t, "lengths") {
			step := &rl.Step{Episode: episode, Action: []float64{0}}
			for range length {
				step.Observation, step.Next = []float64{clock}, []float64{clock + 1}
				r.begin(step, step.Action)
				clock++
			}
			r.end(step)
			clock, played = clock+100, played+length
			r.evict(capacity, 0.05, rng)
			steps := 0
			for i, p := range r.points {
				switch {
				case p.isStep && r.state(i + 1)[0] != r.state(i)[0]+1:
					t.Fatalf("the step from %v is followed by %v", r.state(i), r.state(i+1))
				case p.isStep:
					steps++
				case i == 0 || !r.points[i-1].isStep:
					t.Fatalf("point %d neither starts nor ends a step", i)
				}
			}
			if steps != r.steps || steps > capacity || steps < max(1, min(played, capacity)-longestRun) {
				t.Fatalf("%d steps kept, counted as %d, of %d played", steps, r.steps, played)
			}
		}
	})
}

func TestEvictionSparesRarePlaces(t *testing.T) {
	r := replay{dims: 1, record: record{groups: 1}}
	step := &rl.Step{Observation: []float64{0}, Action: []float64{0}, Next: []float64{0}}
	const rare = 40
	for i := range 2000 {
		r.begin(step, step.Action)
		if r.points[i].discount = 1; i < rare {
			r.points[i].cell = 1
		}
	}
	r.end(step)
	r.evict(400, 0, rand.New(rand.NewPCG(5, 6)))
	if kept := len(slices.DeleteFunc(r.points, func(p point) bool { return p.cell == 0 })); kept != rare {
		t.Errorf("%d of the %d oldest but rarest steps were kept", kept, rare)
	}
}

func TestOnlyAnUnhelpfulRidgeIsWarnedOf(t *testing.T) {
	for reg, want := range map[float64]int{1e-9: 1, 0.1: 0, 1: 0, 100: 1} {
		if _, resolved := resolve(Q, fmt.Sprint("reg=", reg)); len(resolved.Warnings) != want {
			t.Errorf("reg %g: warnings %v", reg, resolved.Warnings)
		}
	}
}

func TestAMistakeCutsWhatIsPassedBack(t *testing.T) {
	for regret, want := range map[float64]float64{0: 8, 2: 6, 6: 5} {
		if got := (trace{cut: 0.5}).passBack(8, regret, 2); got != want {
			t.Errorf("after a regret of %v, %v is passed back, want %v", regret, got, want)
		}
	}
}

func TestLuckComesOnlyFromEarlierInTheSameRun(t *testing.T) {
	step, end := point{isStep: true}, point{}
	surprises := []surprise{{2, 2}, {100, 2}, {0, 2}, {}, {2, 2}, {}}
	earned := make([]float64, len(surprises))
	takeOutLuck(earned, surprises, []point{step, step, step, end, step, end}, 0.5, 4)
	for i, want := range []float64{2, 2 - 0.5*0.6, 2 - 0.5*(0.7*0.6+0.3*4), 0, 2} {
		if got := earned[i]; math.Abs(got-want) > 1e-12 {
			t.Errorf("decision %d earned %v, want %v", i, got, want)
		}
	}
}

func TestOnlyTheEffectsRidgeGrowsWithTheLandmarks(t *testing.T) {
	a := drift.train(t, AC, "reg=0.01 advantage.reg=0.5 taper=2 max_nystrom=50", 10, nil)
	if effect, value := a.judge.ridges[0].penalty[1+10], a.critic.ridge.penalty[1+10]; !near([]float32{effect, value}, []float32{0.02, 0.01}, 1e-7) {
		t.Errorf("landmark 10 has a ridge of %v for the advantages and %v for the value", effect, value)
	}
}

func TestEffectsTakeFewerLandmarksOnlyWhenThereAreMany(t *testing.T) {
	for landmarks, want := range map[string]int{"100": 100, "400": 250, "1000": 500} {
		a := drift.train(t, HJB, "max_nystrom="+landmarks, 1, nil)
		if got := a.roles.widestEffect().MaxNystrom; got != want {
			t.Errorf("of %s landmarks the effects take %d, want %d", landmarks, got, want)
		}
	}
}
