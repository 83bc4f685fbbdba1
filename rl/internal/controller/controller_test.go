package controller

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
	"rlsweep/rl/internal/linalg"
)

func declared(env physics.Spec, given map[string][]string) (*settings, param.Resolved) {
	s := &settings{}
	return s, param.Resolve(given, func(p *param.Set) { s.Declare(p, env) })
}

func TestHandSetWeightsLandBothLanders(t *testing.T) {
	given := map[string][]string{"weights": strings.Fields("0.5 1 0.4 0.55 0.5 1 0.5 0.5 0 0.5 0.05 0.05")}
	for _, definition := range physics.Builtin() {
		if !strings.HasPrefix(definition.Name, "LunarLander") {
			continue
		}
		options := definition.Settings()
		param.Resolve(nil, options.Declare)
		env, err := options.Open(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		s, _ := declared(env.Spec(), given)
		job := rl.Job{Env: env.Spec(), Episodes: 1}
		episodes, err := rl.Evaluate(t.Context(), job, physics.Limit(env, 0), s.New(job), 20)
		if err != nil {
			t.Fatal(err)
		}
		if landed := slices.DeleteFunc(episodes, func(e rl.Episode) bool { return e.Return < 200 }); len(landed) < 15 {
			t.Errorf("%s: %d of 20 episodes reach 200", definition.Name, len(landed))
		}
	}
}

func TestAnotherProgramsEnvironmentGetsItsLawOnceOpen(t *testing.T) {
	for _, c := range []struct {
		env   physics.Spec
		name  string
		shape []int
	}{
		{physics.Spec{Name: "gym:LunarLander-v3", ObservationSize: 8, Actions: 4}, landerLaw, []int{12}},
		{physics.Spec{Name: "gym:LunarLander-v3", ObservationSize: 8, Low: []float64{-1, -1}, High: []float64{1, 1}}, landerLaw, []int{12}},
		{physics.Spec{Name: "gym:Acrobot-v1", ObservationSize: 6, Actions: 3}, linearLaw, []int{2, 6}},
		{physics.Spec{Name: "mine", ObservationSize: 3, Low: []float64{0}, High: []float64{1}}, linearLaw, []int{1, 3}},
	} {
		s, resolved := declared(physics.Spec{Name: c.env.Name}, nil)
		if err := s.Check(c.env); err != nil || len(resolved.Faults) > 0 {
			t.Fatalf("%s: %v %v", c.env.Name, err, resolved.Faults)
		}
		got := s.New(rl.Job{Env: c.env, Episodes: 1}).Save()[0]
		if got.Name != c.name || !slices.Equal(got.Shape, c.shape) || slices.Min(got.Values) != 0.5 || slices.Max(got.Values) != 0.5 {
			t.Errorf("%s starts with %+v, want %s of shape %v, all 0.5", c.env.Name, got, c.name, c.shape)
		}
	}
}

func TestTheWrongNumberOfWeightsIsRefused(t *testing.T) {
	given := map[string][]string{"weights": {"0.1", "0.2"}}
	if _, resolved := declared(physics.Spec{Name: "gym:LunarLander-v3"}, given); len(resolved.Faults) != 1 {
		t.Errorf("faults %v, want one", resolved.Faults)
	}
	s, _ := declared(physics.Spec{Name: "mine"}, given)
	if err := s.Check(physics.Spec{Name: "mine", ObservationSize: 3, Actions: 2}); err == nil || !strings.Contains(err.Error(), "3 weights") {
		t.Errorf("got %v, want the right number named", err)
	}
}

func TestLinearLawSpansBoundedActionsAndLeavesOthers(t *testing.T) {
	env := physics.Spec{ObservationSize: 1, Low: []float64{2, 2, math.Inf(-1)}, High: []float64{6, 6, math.Inf(1)}}
	action := make([]float64, 3)
	lawFor(env).act(action, []float64{0.25, -1, 1}, []float64{2}, nil)
	if want := []float64{5, 2, 2}; !slices.Equal(action, want) {
		t.Errorf("action %v, want %v", action, want)
	}
}

func TestLikelihoodGradientMatchesFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := linalg.Shape(randomPoint(45, rng), 15, 3), standardise(randomPoint(15, rng))
	p := process{behaviour: func(x []float64) []float64 { return []float64{x[0] * x[1], x[2]} }}
	if err := p.fit(x, y); err != nil {
		t.Fatal(err)
	}
	likelihood := func(i int, change float64) float64 {
		p.logs[i] += change
		if err := p.condition(y); err != nil {
			t.Fatal(err)
		}
		sum := -floats.Dot(y, p.alpha) / 2
		for j := range y {
			sum -= math.Log(p.factor.Row(j)[j])
		}
		p.logs[i] -= change
		return sum
	}
	for i, got := range p.likelihoodGradient() {
		if want := (likelihood(i, 1e-5) - likelihood(i, -1e-5)) / 2e-5; math.Abs(got-want) > 1e-5 {
			t.Errorf("slope %d is %v, want %v", i, got, want)
		}
	}
}

func TestAFailureScoresLowAmongManyEqualSuccesses(t *testing.T) {
	success := trial{reward: 500, steps: 500}
	if got := scores([]trial{{reward: 9, steps: 9}, success, success, success}); got[0] >= got[1] {
		t.Errorf("scores %v, want the first lowest", got)
	}
}

func TestRoundingInAConstantRewardDoesNotMoveTheScores(t *testing.T) {
	var trials []trial
	for _, steps := range []int{3, 10, 30, 70, 500} {
		next := trial{steps: float64(steps)}
		for range steps {
			next.reward += 0.1
		}
		trials = append(trials, next)
	}
	if got := scores(trials)[1:]; !slices.IsSorted(got) {
		t.Errorf("scores %v, want them to rise with the return", got)
	}
}

func TestBehaviourDistanceIsTheShareOfProbesWithAnotherAction(t *testing.T) {
	env := physics.Spec{ObservationSize: 2, Actions: 2}
	b := behaviour{env: env, law: lawFor(env), chart: chart{-1, 1}, probes: [][]float64{{1, 0}, {0, 1}, {1, 1}, {-1, -1}}}
	of := func(weights ...float64) []float64 { return slices.Clone(b.of(b.chart.point(weights))) }
	for want, other := range map[float64][]float64{0: of(0.1, 0.05), 0.25: of(1, -0.5), 1: of(-1, -0.5)} {
		if got := math.Pow(floats.Distance(of(1, 0.5), other, 2), 2); math.Abs(got-want) > 1e-12 {
			t.Errorf("squared distance %v, want %v", got, want)
		}
	}
}

func TestSightsAreSpreadOverTheWholeTrial(t *testing.T) {
	rng, mean := rand.New(rand.NewPCG(3, 4)), 0.0
	const repeats = 50
	for range repeats {
		var seen trial
		for ; seen.steps < 1000; seen.steps++ {
			seen.see([]float64{seen.steps}, rng)
		}
		mean += floats.Sum(slices.Concat(seen.sights...)) / sightsPerTrial / repeats
	}
	if math.Abs(mean-500) > 30 {
		t.Errorf("the mean step of the sights is %v, want about 500", mean)
	}
}

func TestTheLeaderHasTheHighestPosteriorMean(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 20 {
		x, y := linalg.Shape(randomPoint(60, rng), 30, 2), standardise(randomPoint(30, rng))
		p := process{behaviour: slices.Clone[[]float64]}
		if err := p.fit(x, y); err != nil {
			t.Fatal(err)
		}
		if got, want := p.leader(y), x.Row(floats.MaxIdx(p.bounds(x, 0))); !slices.Equal(got, want) {
			t.Errorf("leader %v, want %v", got, want)
		}
	}
}
