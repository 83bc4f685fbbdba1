package grid

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"rlsweep/sweep/internal/bayes"
	"rlsweep/sweep/internal/plan"
)

const mixedSpace = `
params:
  env: Count
  env.length: [1, 2]
  gamma: {log_complement: [0.9, 0.99999]}
variants:
  - {agent: echo, reg: {log: [0.0123456, 777]}, noise: {linear: [3, 0], n: 3}, max_nystrom: [10, 20, 30], capacity: [7, 5, 9]}
  - {agent: echo, reg: {linear: [1, 1.001]}, capacity: 3, max_nystrom: {log: [1, 1000]}}
  - {agent: net, hidden: [8, 4x4], reg: {linear: [1, 9]}}
zip: [[capacity, noise]]
exclude: [{max_nystrom: 20, env.length: 2}]
search: {method: bayes, runs: 96, across: [env.length]}
`

func armOf(t *testing.T, text string, set ...string) plan.Arm {
	p, _, err := parse("grid.yaml", []byte(text), catalog, set, maxJobs)
	if err != nil {
		t.Fatal(err)
	}
	return p.Search.Arms[0]
}

// Stored decisions hold these points, and so depend on it.
func TestAConfigsOwnPointLocatesIt(t *testing.T) {
	arm := armOf(t, mixedSpace)
	space, random := arm.Space, rand.New(rand.NewPCG(0, 0))
	excluded := 0
	for range 2000 {
		point := make([]float64, len(arm.Dimensions))
		for d := range point {
			point[d] = min(1, max(0, 1.2*random.Float64()-0.1))
		}
		found, configs, ok := space.Locate(point)
		if !ok {
			excluded++
			continue
		}
		if again, _, _ := space.Locate(found.Point); !reflect.DeepEqual(again, found) {
			t.Fatalf("%v gives %v, which gives %v", point, found, again)
		}
		used := len(slices.DeleteFunc(found.Point, func(x float64) bool { return x == bayes.Idle }))
		if len(configs) != 2 || string(paramsOf(configs[0])["max_nystrom"]) == "20" || configs[0].Agent == "net" && used != 3 {
			t.Fatalf("%v gives %v, with %d dimensions in use", point, configs, used)
		}
	}
	if excluded == 0 {
		t.Error("no point was excluded")
	}
}

func TestAnArmsKeyCoversWhatItsDecisionsDependOn(t *testing.T) {
	const text = `
params: {env: Count, agent: [echo, net], reg: {log: [1, 10]}, gamma: [0.9, 0.99]}
search: {method: bayes, runs: 96, each: [agent]}`
	key := func(set ...string) string {
		return armOf(t, text, set...).Key
	}
	base := key()
	for _, set := range []string{"search.runs=200", "search.confirm=5", "label=x", "eval_episodes=3", "hidden=[4, 8]", "gamma=[9e-1, 0.990]", "agent=echo"} {
		if key(set) != base {
			t.Errorf("%s starts the search anew", set)
		}
	}
	for _, set := range []string{"search.seed=1", "search.batch=4", "search.last=5", "seeds=2", "noise=1", "reg={log: [1, 11]}"} {
		if key(set) == base {
			t.Errorf("%s takes over the search's decisions", set)
		}
	}
}
