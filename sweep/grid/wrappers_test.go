package grid

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlsweep/physics"
	"rlsweep/rl/agents"
	"rlsweep/sweep/internal/plan"
)

func TestAListOfWrappersIsOneValue(t *testing.T) {
	for env, want := range map[string][]string{
		`{name: "gym:A", wrappers: [a.B, {a.C: {n: 1.0}}]}`: {`["a.B",{"a.C":{"n":1.0}}]`},
		`{name: "gym:A", wrappers: [[], ["a:B"]]}`:          {`[]`, `["a:B"]`},
		`{name: "gym:A", wrappers: [0.5, 1.5]}`:             {`0.5`, `1.5`},
		`{name: "gym:A", wrappers: [few, many]}`:            {`"few"`, `"many"`},
		`{name: own, command: [x], wrappers: [a.B, a.C]}`:   {`"a.B"`, `"a.C"`},
	} {
		path := filepath.Join(t.TempDir(), "grid.yaml")
		if err := os.WriteFile(path, []byte("params: {agent: random, env: "+env+"}"), 0o666); err != nil {
			t.Fatal(err)
		}
		p, warnings, err := Load(path, plan.Catalog{Agents: agents.Builtin(), Envs: physics.Builtin()}, nil)
		if err != nil || len(warnings) > 0 || len(p.Configs) != len(want) {
			t.Fatalf("%s: got %v, %v and %v", env, p, warnings, err)
		}
		for i, c := range p.Configs {
			if !strings.Contains(c.Params, `"env.wrappers":`+want[i]+",") {
				t.Errorf("%s: got %s", env, c.Params)
			}
		}
	}
}
