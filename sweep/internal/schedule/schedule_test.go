package schedule

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rlsweep/param"
	"rlsweep/results"
	. "rlsweep/results/resultstest"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/runner"
)

// scoring stands in for training.
type scoring func(reg float64, seed int64) float64

func byReg(reg float64, _ int64) float64 { return reg }

// sweepOf binds a grid of the agent echo to a folder. sections are the rest of the grid.
func sweepOf(t *testing.T, dir, regs, sections string) Sweep {
	t.Helper()
	path, catalog := filepath.Join(dir, "grid.yaml"), plan.Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}
	Overwrite(t, path, "params: {env: Count, agent: echo, episodes: 18, checkpoint: false, reg: "+regs+"}\n"+sections)
	p, _, err := grid.Load(path, catalog, nil)
	Must(t, err)
	return Sweep{Plan: p, Catalog: catalog, Dir: filepath.Join(dir, "run"), Grid: path}.Bound("test")
}

func regOf(c *plan.Config) float64 {
	params, _ := param.ParseObject(c.Params)
	member, _ := params.Get("reg")
	reg, _ := member.Number()
	return reg
}

// play gives each job that a sweep lacks its score, and returns the regs of each stage's configs.
func play(t *testing.T, s Sweep, score scoring) (stages [][]float64, err error) {
	t.Helper()
	for stage, err := range s.Schedule().Stages() {
		if err != nil {
			return stages, err
		}
		for try := 0; try == 0 || try < Tries && s.Schedule().Steered; try++ {
			w, err := stage.Work(plan.Shard{}, false)
			Must(t, errors.Join(err, w.Begin("test")))
			for _, job := range w.Todo {
				finish(t, w.Dir, job, score(regOf(job.Config), job.Seed))
			}
		}
		var regs []float64
		for i := range stage.Plan.Configs {
			regs = append(regs, regOf(&stage.Plan.Configs[i]))
		}
		stages = append(stages, regs)
	}
	return stages, nil
}

func finish(t *testing.T, dir string, job plan.Job, score float64) {
	t.Helper()
	switch folder := Unsynced(dir); {
	case score == Fails:
		Must(t, folder.Failures().Save(runner.Stored(job), errors.New("crashed")))
	case math.IsNaN(score):
		Must(t, folder.Failures().SaveDiverged(runner.Stored(job), errors.New("diverged"), ResultOf()))
	default:
		Must(t, folder.Save(runner.Stored(job), results.Outputs{}, ResultOf(score)))
	}
}

func expectStages(t *testing.T, s Sweep, score scoring, want string) {
	t.Helper()
	if stages, err := play(t, s, score); fmt.Sprint(stages) != want || err != nil {
		t.Errorf("the stages are %v (%v), want %s", stages, err, want)
	}
}

const halved = "seeds: 2\nhalving: {min_episodes: 6, factor: 3}"

func TestAPlainGridIsOneStage(t *testing.T) {
	expectStages(t, sweepOf(t, t.TempDir(), "[1, 2]", ""), byReg, "[[1 2]]")
}

func TestHalvingKeepsTheBestAndWaitsForAFailedJob(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "[1, 6, 3, 4, 5, 2]", halved)
	expectStages(t, s, func(reg float64, _ int64) float64 { return map[bool]float64{true: Fails, false: reg}[reg == 6] }, "[[1 6 3 4 5 2]]")
	expectStages(t, s, byReg, "[[1 6 3 4 5 2] [6 5]]")
}

func TestTiesGoOnTogether(t *testing.T) {
	expectStages(t, sweepOf(t, t.TempDir(), "[1, 2, 3]", halved), func(reg float64, _ int64) float64 { return min(reg, 2) }, "[[1 2 3] [2 3]]")
}

func TestARungThatIsRedoneIsDecidedAgain(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "[1, 2, 3]", halved)
	expectStages(t, s, byReg, "[[1 2 3] [3]]")
	Must(t, os.RemoveAll(filepath.Join(results.Open(s.Dir, "").RungDir(6), "episodes")))
	expectStages(t, s, func(reg float64, _ int64) float64 { return -reg }, "[[1 2 3] [1]]")
}

func TestARungsDecisionInItsOlderFormStands(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "[1, 2, 3]", halved)
	first, err := s.Schedule().Current()
	Must(t, err)
	ids := slices.Sorted(slices.Values(idsOf(first.Plan.Configs)))
	Must(t, os.MkdirAll(filepath.Join(first.Dir, "state"), 0o777))
	Overwrite(t, filepath.Join(first.Dir, "state", "promoted-"+results.ID(fmt.Append(nil, ids, []int64{0, 1}, 1))+".txt"), first.Plan.Configs[0].ID+"\n")
	expectStages(t, s, byReg, "[[1 2 3] [1]]")
}

func TestOnlyABoundSweepStoresDecisions(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "{log: [0.1, 10]}", "search: {method: bayes, runs: 16}")
	s.Binding = false
	seen, err := s.Schedule().Current()
	if _, statErr := os.Stat(s.Dir); err != nil || statErr == nil {
		t.Fatalf("a look at the search gave %v, or wrote in its folder", err)
	}
	bound, err := s.Bound("test").Schedule().Current()
	if err != nil || !slices.Equal(idsOf(seen.Plan.Configs), idsOf(bound.Plan.Configs)) {
		t.Errorf("the first batch is not the one that was shown (%v)", err)
	}
}

func TestASearchThatHasNothingToGoOnStops(t *testing.T) {
	s := sweepOf(t, t.TempDir(), "{log: [0.1, 10]}", "search: {method: bayes, runs: 32}")
	stages, err := play(t, s, func(float64, int64) float64 { return Diverges })
	if !errors.Is(err, ErrStopped) || len(stages) != 2 {
		t.Errorf("after %d batches: %v", len(stages), err)
	}
}
