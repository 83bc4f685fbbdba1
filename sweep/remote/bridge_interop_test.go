//go:build interop

package remote

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
)

func TestInteropNumPysTypesAndShapesPassInEveryField(t *testing.T) {
	t.Chdir("testdata")
	for _, test := range []struct {
		name, dtype, low, high string
		shape                  string
		action                 []float64
		want                   float64
		threshold              *float64
	}{
		{"Loose0", "int8", "0", "1", "1x3", []float64{0.6, 0.4, 256}, 2, new(1.5)},
		{"Loose1", "int64", "-3", "3", "2x1", []float64{-1.7, -0.6}, -3, new(1.5)},
		{"Loose2", "bool", "0", "1", "1x2", []float64{0.2, 0.7}, 1, nil},
		{"Loose2", "uint8", "0", "9", "x", []float64{-1}, 0, nil},
		{"Loose2", "float16", "0", "1", "1x2", []float64{0.25, 1e9}, 1.25, nil},
	} {
		env, err := open(t, Define("gym:loose:"+test.name), map[string][]string{"dtype": {test.dtype}, "shape": {test.shape}, "low": {test.low}, "high": {test.high}}, 0)
		must(t, err)
		_, err = env.Reset(1)
		must(t, err)
		got, err := env.Step(test.action)
		must(t, err)
		want := physics.Outcome{Observation: []float64{0, 1, 1, 0, 0, 1, 0.5}, Reward: test.want}
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(env.Spec().Threshold, test.threshold) {
			t.Errorf("%+v gave %+v and %+v", test, got, env.Spec())
		}
	}
}

func TestInteropASeedDeterminesDrawsFromGlobalGenerators(t *testing.T) {
	t.Chdir("testdata")
	play := func(seeds ...int64) (episodes []string) {
		env, err := open(t, Define("gym:loose:Careless"), nil, 0)
		must(t, err)
		for _, seed := range seeds {
			first, err := env.Reset(seed)
			must(t, err)
			outcome, err := env.Step([]float64{0})
			must(t, err)
			episodes = append(episodes, fmt.Sprint(first, outcome))
		}
		return episodes
	}
	forth, back := play(1, 1<<40), play(1<<40, 1)
	if slices.Reverse(back); !slices.Equal(forth, back) || forth[0] == forth[1] {
		t.Errorf("got %q and %q, want two episodes, alike in both", forth, back)
	}
}

// A wrapper that does nothing is enough to have the bridge leave out none of its work.
func TestInteropStockEnvironmentsPlayAsTheyDoBeneathAWrapper(t *testing.T) {
	play := func(name string, given map[string][]string) (seen []string) {
		env, err := open(t, Define(gymPrefix+name), given, 30)
		must(t, err)
		random, action := rand.New(rand.NewPCG(1, 1)), make([]float64, env.Spec().ActionSize())
		for seed := range int64(5) {
			seen = append(seen, fmt.Sprint(env.Reset(seed)))
			for over := false; !over; {
				drawAction(action, env.Spec(), random)
				outcome, err := env.Step(action)
				must(t, err)
				seen, over = append(seen, fmt.Sprint(outcome, env.(*lane).Ending())), outcome.Terminated || outcome.Truncated
			}
		}
		return seen
	}
	for _, name := range []string{"CartPole-v1", "Pendulum-v1", "Blackjack-v1", "FrozenLake-v1"} {
		if !slices.Equal(play(name, nil), play(name, map[string][]string{"wrappers": {"gymnasium.Wrapper"}})) {
			t.Errorf("%s plays otherwise beneath a wrapper", name)
		}
	}
}

func TestInteropAStockEnvironmentStillRefusesAnActionThatItLacks(t *testing.T) {
	env, err := open(t, Define("gym:CartPole-v1"), nil, 0)
	must(t, err)
	_, err = env.Reset(0)
	must(t, err)
	if _, err := env.Step([]float64{2}); err == nil || !strings.Contains(err.Error(), "invalid") {
		t.Errorf("a third action gave %v", err)
	}
}

func TestInteropAnEditedStockEnvironmentHasItsOwnGlobalGenerators(t *testing.T) {
	edited, err := filepath.Abs("testdata/edited")
	must(t, err)
	t.Setenv("PYTHONPATH", edited)
	settings := Define("gym:CartPole-v1").Settings()
	param.Resolve(nil, settings.Declare)
	var pool Pool
	defer pool.Close()
	settings = pool.Settings(settings, Spread{Processes: 1})

	var envs [2]physics.Env
	for i := range envs {
		envs[i], err = settings.Open(t.Context(), 0)
		must(t, err)
		defer func() { must(t, envs[i].Close()) }()
		_, err = envs[i].Reset(1)
		must(t, err)
	}
	var rewards [len(envs)]float64
	for i, env := range envs {
		outcome, err := env.Step([]float64{0})
		must(t, err)
		rewards[i] = outcome.Reward
	}
	if rewards[0] != rewards[1] || rewards[0] == 1 {
		t.Errorf("one seed gave the rewards %v, want the same noise in both", rewards)
	}
}
