package sweep_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/rl/rltest"
	"rlsweep/sweep"
)

// laterEnv has gained a key whose default is not the old behaviour, and one that changes no result.
type laterEnv struct{ physics.Settings }

func (e laterEnv) Declare(p *param.Set) {
	e.Settings.Declare(p)
	p.Float("friction", 1, param.AtLeast(0), "")
	p.Added("friction", 0)
	p.Bool("verbose", false, "")
	p.Incidental("verbose")
}

func TestAnEnvironmentsLaterKeysSplitNoRanking(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	before := sweep.Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}
	after := sweep.Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}
	after.Envs[0].Settings = func() physics.Settings { return laterEnv{before.Envs[0].Settings()} }
	dir := t.TempDir()
	grid, out := filepath.Join(dir, "grid.yaml"), filepath.Join(dir, "out")
	must(os.WriteFile(grid, []byte("seeds: 2\nparams: {env: Count, agent: echo, episodes: 1}"), 0o666))
	run := func(catalog sweep.Catalog, set ...string) (table, best string) {
		t.Helper()
		plan, err := sweep.Load(grid, catalog, sweep.LoadOptions{Dir: out, Set: set})
		must(err)
		must(plan.Run(t.Context(), sweep.RunOptions{}))
		ranking, err := rank.Read(t.Context(), rank.Query{}, results.Open(out, ""))
		must(err)
		var text, file strings.Builder
		text.WriteString(ranking.Text(0))
		must(sweep.WriteBestGrid(&file, &file, after, results.Open(out, ""), ranking))
		return text.String(), file.String()
	}

	run(before, "reg=[1, 9]")
	run(after, "reg=[1, 2]", "env.friction=0", "seeds=[0, 1]")
	table, best := run(after, "reg=3", "env.friction=0", "env.verbose=true")
	if !strings.HasPrefix(table, "Count, 1 episodes: 4 configs") || strings.Contains(table, "env.") {
		t.Errorf("not one table:\n%s", table)
	}
	if !strings.Contains(best, "reg: 9.0") || !strings.Contains(best, "env.friction: 0.0") {
		t.Errorf("the grid is not the old winner's:\n%s", best)
	}
	if table, _ = run(after, "reg=3"); !strings.Contains(table, "env.friction=1: 1 config") {
		t.Errorf("the new behaviour has no table of its own:\n%s", table)
	}
}
