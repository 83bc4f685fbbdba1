package physics

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
)

// track is a lane that plays one recording after another.
type track struct {
	env   Env
	queue []recording // the one under way, and those that continue its stream
	step  int
}

func (k *track) reset(t *testing.T) {
	r, seed := &k.queue[0], Continue
	if r.Seed != nil {
		seed, k.env = *r.Seed, Limit(open(t, "LunarLander-v3", r.Options), 0)
	}
	observation, err := k.env.Reset(seed)
	if must(t, err); !slices.Equal(observation, r.Observations[0]) {
		t.Fatalf("reset gave %v, want %v", observation, r.Observations[0])
	}
}

func (k *track) advance(t *testing.T) {
	r, i := &k.queue[0], k.step
	last := i == len(r.Actions)-1
	want := Outcome{r.Observations[i+1], r.Rewards[i], last && r.Terminated, last && r.Truncated}
	got, err := k.env.Step(r.Actions[i])
	if must(t, err); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s, %v: step %d gave\n%v, want\n%v", r.Policy, r.Options, i+1, got, want)
	}
	if k.step++; last {
		k.queue, k.step = k.queue[1:], 0
	}
}

// Each lane takes the next recording as soon as its own ends, so that worlds of all options
// start, fly, land and crash beside each other. `make test-bits` repeats this with AVX2 alone.
func TestLanderReplaysGymnasiumExactlySideBySide(t *testing.T) {
	recordings := readRecordings(t, "LunarLander-v3")
	for _, lanes := range []int{5, 16, 21} {
		t.Run(fmt.Sprint(lanes), func(t *testing.T) {
			left, tracks := recordings, make([]*track, lanes)
			for i := range tracks {
				tracks[i] = &track{}
			}
			for len(tracks) > 0 {
				var envs []Env
				var actions [][]float64
				for _, k := range tracks {
					for len(left) > 0 && (len(k.queue) == 0 || left[0].Seed == nil) {
						k.queue, left = append(k.queue, left[0]), left[1:]
					}
				}
				tracks = slices.DeleteFunc(tracks, func(k *track) bool { return len(k.queue) == 0 })
				for _, k := range tracks {
					if k.step == 0 {
						k.reset(t)
					}
					envs, actions = append(envs, k.env), append(actions, k.queue[0].Actions[k.step])
				}
				BeginSteps(envs, actions)
				for _, k := range tracks {
					if !innermost(k.env).(*simulator).simulation.(*lander).flown {
						t.Fatal("the step was not begun")
					}
					k.advance(t)
				}
			}
		})
	}
}

func TestAStepThatCannotBeginFailsAsItWouldAlone(t *testing.T) {
	envs, actions := make([]Env, 4), [][]float64{{2}, {7}, {math.NaN()}, {2}}
	for i := range envs {
		envs[i] = open(t, "LunarLander-v3", nil)
	}
	for _, env := range envs[:3] {
		_, err := env.Reset(1)
		must(t, err)
	}
	BeginSteps(envs, actions)
	for i, env := range envs {
		if _, err := env.Step(actions[i]); (err == nil) != (i == 0) {
			t.Errorf("lane %d gave the error %v", i, err)
		}
	}
}

// playTogether plays the episodes of seeds 0 to n − 1 in so many worlds.
func (p pilot) playTogether(t testing.TB, worlds, n int) (totals []float64, lengths []int) {
	type flight struct {
		env    Env
		seed   int
		random numpyGenerator
		action [1]float64
	}
	totals, lengths = make([]float64, n), make([]int, n)
	started := 0
	start := func(f *flight) {
		f.seed, f.random = started, newNumpyGenerator(uint64(started)+1_000_000)
		observation, err := f.env.Reset(int64(started))
		must(t, err)
		f.action[0], started = p(observation, &f.random), started+1
	}
	var flights []*flight
	var envs []Env
	var actions [][]float64
	for range min(worlds, n) {
		f := &flight{env: Limit(open(t, "LunarLander-v3", nil), 0)}
		start(f)
		flights, envs, actions = append(flights, f), append(envs, f.env), append(actions, f.action[:])
	}
	for len(flights) > 0 {
		BeginSteps(envs, actions)
		for i, f := range slices.Backward(flights) {
			outcome, err := f.env.Step(f.action[:])
			if err != nil {
				t.Fatal(err)
			}
			totals[f.seed] += outcome.Reward
			lengths[f.seed]++
			switch {
			case !outcome.Terminated && !outcome.Truncated:
				f.action[0] = p(outcome.Observation, &f.random)
			case started < n:
				start(f)
			default:
				flights, envs, actions = slices.Delete(flights, i, i+1), slices.Delete(envs, i, i+1), slices.Delete(actions, i, i+1)
			}
		}
	}
	return totals, lengths
}

func TestLandersSideBySideGivePilotsTheReturnsOfOneAlone(t *testing.T) {
	env := Limit(open(t, "LunarLander-v3", nil), 0)
	for name, pilot := range pilots() {
		totals, lengths := pilot.playTogether(t, 16, 60)
		for seed := range totals {
			if total, steps := pilot.play(t, env, int64(seed)); total != totals[seed] || steps != lengths[seed] {
				t.Errorf("%s, seed %d: %v in %d steps, and alone %v in %d", name, seed, totals[seed], lengths[seed], total, steps)
			}
		}
	}
}

// BenchmarkSixteenWorlds plays the episodes of BenchmarkLander.
func BenchmarkSixteenWorlds(b *testing.B) {
	for _, name := range []string{"random", "heuristic"} {
		b.Run(name, func(b *testing.B) {
			_, lengths := pilots()[name].playTogether(b, 16, b.N)
			steps := 0
			for _, length := range lengths {
				steps += length
			}
			b.ReportMetric(float64(steps), "steps")
			b.ReportMetric(float64(steps)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}
