package plan

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/rl/rltest"
)

// The ids are from sha256sum, over the texts that identity.go describes.
func TestIdentityIsPinned(t *testing.T) {
	c := Config{AgentRevision: 2, EnvRevision: 3}
	new(encoder).identify(&c, []param.Value{
		{Key: "reg", Value: 1e-9}, {Key: "gamma", Value: 1.0}, {Key: "capacity", Value: 10000}, {Key: "env.wind", Value: true},
		{Key: "command", Value: []string{"say", `"é"`}}, {Key: "weights", Value: []float64{0, 0.5}},
		{Key: "args.x", Value: []any{1.0, nil}}, {Key: "timeout", Value: 5.0, Unhashed: true},
	})
	const params = `{"args.x":[1,null],"capacity":10000,"command":["say","\"é\""],"env.wind":true,"gamma":1.0,"reg":1e-09,"timeout":5.0,"weights":[0.0,0.5]}`
	if c.Params != params || c.ID != "1fdf9b66b10810d7" || results.JobID(c.ID, 7) != "5112e49f4ca112d8" {
		t.Errorf("config %s and job %s, with %s", c.ID, results.JobID(c.ID, 7), c.Params)
	}
}

func TestStoredParamsGiveTheSameConfig(t *testing.T) {
	resolver := NewResolver(Catalog{rltest.Agents(), rltest.Envs()})
	for _, params := range []string{
		`{"agent": "echo", "env": "Count", "reg": 0.12345678901234567, "env.tipping": true, "total_steps": 5}`,
		`{"agent": "net", "env": "Count", "weights": [1], "hidden": "8"}`,
		`{"agent": "net", "env": "maze", "env.command": ["maze", "1"], "env.size": "5", "env.walls": [[1, 2]]}`,
		`{"agent": "command", "command": ["train"], "version": "1.0", "args.a": "true", "args.b": null, "args.c.d": [1]}`,
	} {
		var configs [2]Config
		for i := range configs {
			given, err := parseParams(params)
			res := resolver.Resolve(given)
			if err != nil || len(res.Faults) > 0 {
				t.Fatalf("%s: %v %v", params, err, res.Faults)
			}
			configs[i] = resolver.Config(&res)
			params = configs[i].Params
		}
		if !reflect.DeepEqual(configs[0], configs[1]) {
			t.Errorf("%+v came back as %+v", configs[0], configs[1])
		}
	}
}

func TestAPlanSurvivesJSON(t *testing.T) {
	p := Plan{Seeds: []int64{1, 2}, Configs: []Config{{ID: "a", Outputs: results.Outputs{EvalEvery: 2}}, {ID: "b"}}, Halving: Halving{2, 3}}
	text, err := json.Marshal(p)
	var thawed Plan
	if err != nil || json.Unmarshal(text, &thawed) != nil || !reflect.DeepEqual(thawed.Jobs(), p.Jobs()) || thawed.Halving != p.Halving {
		t.Errorf("%s gives %+v; %v", text, thawed, err)
	}
}

func TestRungs(t *testing.T) {
	for _, test := range []struct {
		configs int
		halving Halving
		want    []Rung
	}{
		{64, Halving{}, []Rung{{100, 64}}},
		{64, Halving{10, 3}, []Rung{{11, 64}, {33, 22}, {100, 8}}},
		{64, Halving{5, 4}, []Rung{{6, 64}, {25, 16}, {100, 4}}},
		{4, Halving{1, 3}, []Rung{{33, 4}, {100, 2}}},
		{2, Halving{1, 3}, []Rung{{100, 2}}},
	} {
		p := Plan{Configs: slices.Repeat([]Config{{Episodes: 100}}, test.configs), Halving: test.halving}
		if got := p.Rungs(); !slices.Equal(got, test.want) {
			t.Errorf("%d configs with %+v: got %v, want %v", test.configs, test.halving, got, test.want)
		}
	}
}
