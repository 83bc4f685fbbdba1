package main_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"rlsweep/results"
	. "rlsweep/results/resultstest"
	"syscall"
	"testing"
)

// madeUpFolder holds jobs of ten seeds to a config, with a kernel agent's
// number of parameters, and two metrics in every row.
func madeUpFolder(b testing.TB, jobs, episodes int) *results.Folder {
	f, rng := NewFolder(b), rand.New(rand.NewPCG(1, 2))
	result := ResultOf(make([]float64, episodes)...)
	for job := range jobs {
		config := job / 10
		reg, gamma, size := config%10, config/10%10, config/100
		params := fmt.Sprintf(`"reg":1e-%d,"gamma":0.9%d,"max_nystrom":%d,"capacity":10000,"kernel":"matern32"`, reg, gamma, 100*(1+size))
		for i := range 20 {
			params += fmt.Sprintf(`,"setting%d":0.5`, i)
		}
		for i := range result.Episodes {
			e := &result.Episodes[i]
			learned := 1 - math.Exp(-4*float64(i)/float64(episodes))
			e.Return = -200 + learned*float64(300+10*gamma+5*size-8*(reg-4)*(reg-4)) + 80*rng.NormFloat64()
			e.EnvSeed, e.Steps = rng.Int64N(1<<31), 60+rng.IntN(900)
			e.PlaySeconds, e.TrainSeconds = rng.Float64()/100, float64(1+size)*rng.Float64()/10
			e.Stats = map[string]float64{"bellman_error": rng.Float64(), "model_size": 300, "kl": rng.Float64(), "epsilon": rng.Float64()}
		}
		Must(b, f.Save(LanderJob(fmt.Sprintf("%016x", config), int64(job%10), params), results.Outputs{}, result))
	}
	return f
}

// BenchmarkCommands runs the real program, so that its peak memory is its own.
func BenchmarkCommands(b *testing.B) {
	program := filepath.Join(b.TempDir(), "sweep")
	Must(b, exec.Command("go", "build", "-o", program, "rlsweep/cmd/sweep").Run())
	for _, jobs := range []int{1000, 10_000} {
		b.Run(fmt.Sprintf("jobs=%d", jobs), func(b *testing.B) {
			f := madeUpFolder(b, jobs, 1000)
			for _, args := range [][]string{{"best"}, {"report"}, {"export", "--to=all.parquet"}, {"export", "--to=all.csv"}} {
				b.Run(args[len(args)-1], func(b *testing.B) {
					for b.Loop() {
						command := exec.Command(program, append(args, ".")...)
						command.Dir = f.Dir()
						Must(b, command.Run())
						used := command.ProcessState
						b.ReportMetric((used.UserTime() + used.SystemTime()).Seconds(), "cpu-s")
						b.ReportMetric(float64(used.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MB")
					}
				})
			}
		})
	}
}
