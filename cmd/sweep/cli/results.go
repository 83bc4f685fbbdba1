package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/score"
)

type folderArg struct {
	Dir string `arg:"" help:"The run folder, such as runs/lander."`
}

func (f folderArg) open(a *app) *results.Folder {
	collectLess()
	return results.Open(f.Dir, a.version)
}

// collectLess suits reading a folder, which keeps little, while Arrow makes much garbage.
func collectLess() { debug.SetGCPercent(300) }

type scoringFlags struct {
	Last      *int     `placeholder:"N" xor:"scoring" help:"Score each job by its last N training episodes (default: 20)."`
	LastSteps *steps   `placeholder:"N" xor:"scoring" help:"Score it by the episodes that ended in its last N steps instead."`
	Evals     bool     `xor:"scoring" help:"Score it by its last evaluation (the default, if every job has one at its end)."`
	Training  bool     `help:"Score it by its training episodes, even if it has evaluations."`
	AtSteps   *steps   `placeholder:"N" help:"Score it as if its training had stopped after N steps."`
	Metric    string   `placeholder:"NAME" help:"Average this column, or key of metrics, in place of the return."`
	Minimize  bool     `help:"Lower scores are better."`
	Where     []string `placeholder:"KEY=VALUE" sep:"none" help:"Use only the jobs with this parameter, label or seed. Repeat it for more keys, or more values of one."`
	Baseline  []string `placeholder:"KEY=VALUE" sep:"none" help:"Give differences from this config, not from the leader. Repeat it for more keys."`
}

// steps is a count that may be written as in a grid: 50000, 50_000 or 5e4.
type steps int

func (s *steps) UnmarshalText(text []byte) error {
	n, err := strconv.ParseFloat(string(text), 64)
	if err != nil || n < 1 || n > 1<<53 || n != math.Trunc(n) {
		return fmt.Errorf("%q is not a whole number from 1 up, such as 50000 or 5e4", text)
	}
	*s = steps(n)
	return nil
}

func (f scoringFlags) Validate() error {
	if f.Last != nil && *f.Last < 1 {
		return errors.New("--last must be 1 or more")
	}
	if slices.Contains(f.Where, "") {
		return errors.New("--where takes one KEY=VALUE")
	}
	return nil
}

func (f scoringFlags) query(a *app) rank.Query {
	rule := score.Rule{Last: given(f.Last), LastSteps: given(f.LastSteps), AtSteps: given(f.AtSteps), Evals: f.Evals, Training: f.Training, Metric: f.Metric, Minimize: f.Minimize}
	return rank.Query{Rule: rule, Where: f.Where, Baseline: f.Baseline, EpisodeLimit: a.catalog.EpisodeLimit}
}

func given[N ~int](flag *N) int {
	if flag == nil {
		return 0
	}
	return int(*flag)
}

// blameRequest makes bad input of the errors that the user's arguments caused.
func blameRequest(err error) error {
	if errors.Is(err, results.ErrRequest) {
		return badInput{err}
	}
	return err
}

// findBest turns "best" into a job's id, and says what speaks against that job's config.
func findBest(ctx context.Context, a *app, folder *results.Folder, wanted string) string {
	if !strings.EqualFold(wanted, "best") {
		return wanted
	}
	ranking, err := rank.Read(ctx, scoringFlags{}.query(a), folder)
	if err != nil {
		return wanted // whoever looks for it gives the error
	}
	a.warn(ranking.Warnings())
	jobID, _ := ranking.BestJob()
	return cmp.Or(jobID, wanted)
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(a.stderr, "warning:", warning)
	}
}
