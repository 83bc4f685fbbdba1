//go:build interop

package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const ownEnvironmentExamples = "../../../examples/own-environment"

// runExample plays one job of an example grid, and gives its returns.
func runExample(t *testing.T, name string, flags ...string) []float64 {
	grid, err := os.ReadFile(filepath.Join(ownEnvironmentExamples, name))
	if err != nil {
		t.Fatal(err)
	}
	return runOneJob(t, string(grid), append(flags, "--set", "seeds=1")...)
}

func runOneJob(t *testing.T, grid string, flags ...string) []float64 {
	b := newBench(t, grid)
	b.run("out", flags...)
	jobs := slices.Collect(maps.Values(b.returns("out")))
	if len(jobs) != 1 {
		t.Fatalf("the grid has %d jobs", len(jobs))
	}
	return jobs[0]
}

func lateMean(returns []float64) float64 { return stat.Mean(returns[len(returns)-10:], nil) }

func TestInteropAnAgentLearnsGymnasiumsAcrobot(t *testing.T) {
	if mean := lateMean(runExample(t, "acrobot.yaml")); mean < -200 {
		t.Errorf("the last episodes average %v; random play gets -500", mean)
	}
}

func TestInteropAnAgentLearnsTheExampleEnvironment(t *testing.T) {
	script, err := filepath.Abs(filepath.Join(ownEnvironmentExamples, "ledge.py"))
	if err != nil {
		t.Fatal(err)
	}
	command := fmt.Sprintf("env.command=[%q, %q]", cmp.Or(os.Getenv("SWEEP_PYTHON"), "python3"), script)
	returns := runExample(t, "ledge.yaml", "--set", command, "--set", "env.gust=0.2", "--set", "agent=kernel-q")
	if mean := lateMean(returns); mean < 70 {
		t.Errorf("the last episodes average %v; random play gets about 15", mean)
	}
}

func TestInteropAControllerGetsTheSameReturnsFromBothLanders(t *testing.T) {
	const grid = "params: {agent: controller, episodes: 15, weights: [0.5, 1, 0.4, 0.55, 0.5, 1, 0.5, 0.5, 0, 0.5, 0.05, 0.05], env: %q}"
	builtIn, bridged := runOneJob(t, fmt.Sprintf(grid, "LunarLander-v3")), runOneJob(t, fmt.Sprintf(grid, "gym:LunarLander-v3"))
	if !slices.Equal(builtIn, bridged) || floats.Max(builtIn) < 200 {
		t.Errorf("the built-in lander gave\n%v\nand Gymnasium's\n%v\nwant the same, with a landing", builtIn, bridged)
	}
}
