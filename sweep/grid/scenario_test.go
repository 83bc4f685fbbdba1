package grid

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rlsweep/physics"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/internal/plan"
)

var update = flag.Bool("update", false, "rewrite the outcomes in testdata")

var catalog = plan.Catalog{
	Agents: rltest.Agents(),
	Envs:   append(rltest.Envs(), slices.DeleteFunc(physics.Builtin(), func(d physics.Definition) bool { return d.Name != "CartPole-v1" })...),
}

// A scenario is a grid, any lines of "--set KEY=VALUE", and after a line "=>"
// its configs or its faults.
type scenario struct {
	grid, outcome string
	set           []string
}

func parseScenario(text string) (s scenario) {
	input, outcome, _ := strings.Cut(text, "=>\n")
	for line := range strings.Lines(input) {
		if override, ok := strings.CutPrefix(line, "--set "); ok {
			s.set = append(s.set, strings.TrimSpace(override))
		} else {
			s.grid += line
		}
	}
	s.outcome = outcome
	return s
}

func eachArchive(t testing.TB, visit func(path string, archive *txtar.Archive)) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no scenarios")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		visit(path, archive)
	}
}

func TestScenarios(t *testing.T) {
	eachArchive(t, func(path string, archive *txtar.Archive) {
		for i, file := range archive.Files {
			s := parseScenario(string(file.Data))
			got := describe(parse("grid.yaml", []byte(s.grid), catalog, s.set, maxJobs)) + "\n"
			if *update {
				input, _, _ := strings.Cut(string(file.Data), "=>\n")
				archive.Files[i].Data = []byte(input + "=>\n" + got)
			} else if strings.TrimSpace(got) != strings.TrimSpace(s.outcome) {
				t.Errorf("%s: %s: got\n%swant\n%s", path, file.Name, got, s.outcome)
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func describe(p *plan.Plan, warnings []string, err error) string {
	if err != nil {
		return err.Error() + "\n"
	}
	var text strings.Builder
	for _, warning := range warnings {
		fmt.Fprintln(&text, "warning:", warning)
	}
	fmt.Fprintln(&text, p.Name, "on seeds", p.Seeds)
	for _, config := range p.Configs {
		text.WriteString(config.Label)
		for _, key := range p.Varying {
			if value, ok := paramsOf(config)[key]; ok && key != plan.Agent {
				fmt.Fprintf(&text, " %s=%s", key, value)
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

func paramsOf(config plan.Config) (params map[string]json.RawMessage) {
	if err := json.Unmarshal([]byte(config.Params), &params); err != nil {
		panic(err)
	}
	return params
}

func FuzzGrid(f *testing.F) {
	eachArchive(f, func(_ string, archive *txtar.Archive) {
		for _, file := range archive.Files {
			s := parseScenario(string(file.Data))
			f.Add(s.grid, strings.Join(s.set, "\n"))
		}
	})
	f.Fuzz(func(t *testing.T, text, set string) {
		const jobLimit = 300
		overrides := strings.FieldsFunc(set, func(c rune) bool { return c == '\n' })
		p, _, err := parse("grid.yaml", []byte(text), catalog, overrides, jobLimit)
		if err != nil {
			if message := err.Error(); !strings.Contains(message, "grid.yaml") && !strings.Contains(message, "--set") {
				t.Fatalf("a fault with no place: %v", err)
			}
			return
		}
		if p.Len() == 0 || p.Len() > jobLimit {
			t.Fatalf("accepted %d jobs", p.Len())
		}
		for _, config := range p.Configs {
			if _, err := catalog.Restore(config.Params); err != nil {
				t.Fatalf("%s does not read back: %v", config.Params, err)
			}
		}
	})
}
