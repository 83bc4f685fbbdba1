package remote

import (
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/sweep/internal/machine"
)

// BenchmarkBridge steps lanes at random in one process. It reports the CPU time of a step, in
// this process and Python together, without the start. It needs SWEEP_PYTHON, and Linux.
func BenchmarkBridge(b *testing.B) {
	for _, name := range []string{"CartPole-v1", "Hopper-v5"} {
		b.Run(name+"/8", func(b *testing.B) { benchmarkLanes(b, name, 8) })
		b.Run(name+"/1", func(b *testing.B) { benchmarkLanes(b, name, 1) })
	}
}

func benchmarkLanes(b *testing.B, name string, lanes int) {
	var pool Pool
	defer pool.Close()
	settings := Define(gymPrefix + name).Settings()
	param.Resolve(nil, settings.Declare)
	settings = pool.Settings(settings, Spread{Processes: 1})

	random := rand.New(rand.NewPCG(1, 1))
	envs, actions, over := make([]physics.Env, lanes), make([][]float64, lanes), make([]bool, lanes)
	for i := range envs {
		env, err := settings.Open(b.Context(), 0)
		if err != nil {
			b.Skip(err)
		}
		defer func() { must(b, env.Close()) }()
		envs[i], actions[i], over[i] = env, make([]float64, env.Spec().ActionSize()), true
	}
	python := envs[0].(*lane).ProcessID()
	ownBefore, pythonBefore := ownTime(), machine.TreeTime(python)
	for b.Loop() {
		for i, env := range envs {
			if over[i] {
				_, err := env.Reset(int64(random.Int32()))
				must(b, err)
			}
			drawAction(actions[i], env.Spec(), random)
		}
		physics.BeginSteps(envs, actions)
		for i, env := range envs {
			outcome, err := env.Step(actions[i])
			if over[i] = outcome.Terminated || outcome.Truncated; err != nil {
				b.Fatal(err)
			}
		}
	}
	own, pythons, steps := ownTime()-ownBefore, machine.TreeTime(python)-pythonBefore, float64(b.N*lanes)
	b.ReportMetric(float64(own.Microseconds())/steps, "own-us/step")
	b.ReportMetric(float64((own+pythons).Microseconds())/steps, "us/step")
}

func drawAction(action []float64, spec physics.Spec, random *rand.Rand) {
	if spec.Actions > 0 {
		action[0] = float64(random.IntN(spec.Actions))
	}
	for i, low := range spec.Low {
		action[i] = low + (spec.High[i]-low)*random.Float64()
	}
}

func ownTime() time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // it cannot fail for this process
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
