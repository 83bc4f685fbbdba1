package grid

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/remote"
)

func TestAPointReachesProgramsButNotIds(t *testing.T) {
	const grid = `params: {episodes: 9, env: "gym:X-v0", env.a.b: 2.0, env.n: 2, env.w: [[1.0, 2]]}`
	const trainer = `variants: [{agent: command, command: [x], args.q.r: -1.0, args.n: 1, args.text: "1.0"}]`
	for variants, want := range map[string]string{
		trainer:                     `{"n":1,"q":{"r":-1.0},"text":"1.0"},{"a.b":2.0,"n":2,"timeout":300.0,"version":"","w":[1.0,2]},`,
		"variants: [{agent: echo}]": `null,null,{"a":{"b":2.0},"n":2,"w":[1.0,2]}`,
	} {
		text := grid + "\n" + variants
		p, whole := expand(t, text), expand(t, strings.ReplaceAll(text, ".0,", ","))
		if !slices.Equal(ids(p), ids(whole)) {
			t.Errorf("%s: a point changes the id", variants)
		}
		rung, err := plan.NewResolver(catalog).Shorten(p.Configs[0], 3)
		if err != nil {
			t.Fatal(err)
		}
		for _, config := range []plan.Config{p.Configs[0], rung} {
			setup, err := catalog.Restore(config.Params)
			sent, _ := json.Marshal([]any{setup.Request.Args, setup.Request.EnvOptions, remote.Options(setup.Session.Env)})
			if err != nil || !strings.HasPrefix(string(sent), "["+want) {
				t.Errorf("%s sends %s, %v; want %s", config.Params, sent, err, want)
			}
		}
	}
}

func TestAVersionHeaderIsReadInAnyEncoding(t *testing.T) {
	const text = "%YAML 1.2\r\n---\r\n" + plain
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + text, utf16} {
		if !slices.Equal(ids(expand(t, saved)), ids(expand(t, plain))) {
			t.Errorf("%q is another grid", saved)
		}
	}
}
