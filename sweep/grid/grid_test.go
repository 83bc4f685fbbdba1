package grid

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"rlsweep/sweep/internal/plan"
)

func expand(t rapid.TB, text string, set ...string) *plan.Plan {
	t.Helper()
	p, _, err := parse("grid.yaml", []byte(text), catalog, set, maxJobs)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return p
}

func ids(p *plan.Plan) (ids []string) {
	for _, job := range p.Jobs() {
		ids = append(ids, job.ID)
	}
	return ids
}

const plain = "params: {env: Count, agent: echo}"

func TestSpellingsOfOneValueAreOneJob(t *testing.T) {
	for key, spellings := range map[string][]string{
		"reg":         {"1e-9", "1.0e-9", "1E-09", "0.000000001", `"1e-9"`, "[1e-9]", "{log: [1e-9, 1e-9], n: 1}"},
		"capacity":    {"10000", "1e4", "10_000", "10000.0", "+10000"},
		"noise":       {"0", "-0.0", "0e5"},
		"env.tipping": {"true", "True", "yes", "ON"},
	} {
		want := ids(expand(t, plain, key+"="+spellings[0]))
		for _, spelling := range spellings[1:] {
			if got := ids(expand(t, plain, key+"="+spelling)); !slices.Equal(got, want) {
				t.Errorf("%s: %s is job %v, but %s is %v", key, spelling, got, spellings[0], want)
			}
		}
	}
}

func TestIdentityIgnoresWhatDoesNotChangeTraining(t *testing.T) {
	want := ids(expand(t, plain))
	for _, set := range []string{
		"reg=0.5", "episodes=100", "max_steps=100", "env.length=1", "env=COUNT", "agent=Echo", "name=other",
		"label=mine", "eval_episodes=5", "checkpoint=false", "checkpoint_every=2", "slurm.time=1:00",
	} {
		if got := ids(expand(t, plain, set)); !slices.Equal(got, want) {
			t.Errorf("%s changes the job's id", set)
		}
	}
	for _, set := range []string{"reg=0.51", "episodes=99", "max_steps=99", "max_train_seconds=1", "env.length=2", "agent=net", "seeds=[1]"} {
		if got := ids(expand(t, plain, set)); slices.Equal(got, want) {
			t.Errorf("%s leaves the job's id as it was", set)
		}
	}
}

func TestVersionChangesIdentityAndTimeoutDoesNot(t *testing.T) {
	for prefix, text := range map[string]string{
		"":     "params: {agent: command, command: [train]}",
		"env.": "params: {agent: echo, env: maze, env.command: [maze]}",
	} {
		before := ids(expand(t, text))
		if !slices.Equal(ids(expand(t, text, prefix+"timeout=7")), before) {
			t.Errorf("%stimeout changes the id", prefix)
		}
		if slices.Equal(ids(expand(t, text, prefix+"version=1.10")), ids(expand(t, text, prefix+"version=1.1"))) {
			t.Errorf("%sversion 1.10 and 1.1 share an id", prefix)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "seeds: 2\nparams:\n  env: Count\n  agent: echo\n  label: été\n  reg: [0.1, 1]\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	want := expand(t, clean)
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           string(wide),
		"comments":         "# a grid\n" + strings.ReplaceAll(clean, "\n", "  # note\n\n"),
		"document markers": "---\n" + clean + "...\n---\n",
		"no last newline":  strings.TrimSpace(clean),
		"JSON":             `{"seeds": 2, "params": {"env": "Count", "agent": "echo", "label": "été", "reg": [0.1, 1]}}`,
	} {
		got := expand(t, text)
		if got.Text = want.Text; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestUnreadableAndOversizedFiles(t *testing.T) {
	dir := t.TempDir()
	manyKeys := "params:\n"
	for i := range maxKeys + 1 {
		manyKeys += fmt.Sprintf("  args.a%d: 1\n", i)
	}
	for name, content := range map[string]string{
		"big": strings.Repeat("#", maxFileBytes+1), "latin": "name: \xe9t\xe9\n",
		"keys": manyKeys, "variants": "variants:\n" + strings.Repeat("- {}\n", maxVariants+1),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"big": "at most 1 MiB", "latin": "save it as UTF-8", "keys": "over 1000 keys", "variants": "over 20000 items",
		"absent": "no such file", ".": "give a grid file",
	} {
		if _, _, err := Load(filepath.Join(dir, name), catalog, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestLimitOnJobsIsExact(t *testing.T) {
	const text = "seeds: 2\nparams: {env: Count, agent: [echo, net], reg: [1, 2, 3, 4]}"
	for limit, accepted := range map[int]bool{10: true, 9: false} {
		if _, _, err := parse("grid.yaml", []byte(text), catalog, nil, limit); (err == nil) != accepted {
			t.Errorf("10 jobs under a limit of %d: %v", limit, err)
		}
	}
}

func TestSlurmBlockIsKeptAsTyped(t *testing.T) {
	got := expand(t, plain+"\nslurm: {partition: short, account: 0123, time: 1:30:00, cpus: 4, memory: 8G, options: [--qos=low]}").Slurm
	want := plan.Slurm{Partition: "short", Account: "0123", Time: "1:30:00", CPUs: 4, Memory: "8G", Options: []string{"--qos=low"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// However a grid orders its keys and values, its configs are those that its
// combinations give one at a time.
func TestExpansionEqualsTheFullProduct(t *testing.T) {
	choices := map[string][]string{
		"agent": {"echo", "net"}, "reg": {"1", "2"}, "hidden": {"8", "8x8"}, "gamma": {"0", "0.5", "1"},
		"env.tipping": {"true", "false"}, "env.tip": {"1", "2"},
	}
	keys := []string{"agent", "reg", "hidden", "gamma", "env.tipping", "env.tip"}
	resolver, want := plan.NewResolver(catalog), map[string]bool{}
	for n := range 2 * 2 * 2 * 3 * 2 * 2 {
		given := map[string]plan.Value{"env": {Texts: []string{"Count"}}}
		for _, key := range keys {
			given[key], n = plan.Value{Texts: []string{choices[key][n%len(choices[key])]}}, n/len(choices[key])
		}
		res := resolver.Resolve(given)
		want[resolver.Config(&res).ID] = true
	}
	rapid.Check(t, func(t *rapid.T) {
		text := "params:\n  env: Count\n"
		for _, key := range rapid.Permutation(keys).Draw(t, "keys") {
			text += fmt.Sprintf("  %s: [%s]\n", key, strings.Join(rapid.Permutation(choices[key]).Draw(t, key), ", "))
		}
		configs := expand(t, text).Configs
		if len(configs) != len(want) || slices.ContainsFunc(configs, func(c plan.Config) bool { return !want[c.ID] }) {
			t.Fatalf("%s gives %d configs, not the %d of the full product", text, len(configs), len(want))
		}
	})
}

const searched = `
params:
  env: Count
  agent: [echo, net]
  reg: {log: [1e-4, 1]}
  gamma: {linear: [0, 1]}
variants: [{}, {env.length: 2}]
exclude: [{agent: net, env.length: 2}]
`

func TestALargerSearchKeepsTheSmallerOne(t *testing.T) {
	for _, method := range []string{"search.method=random", "search.method=sobol"} {
		small, large := expand(t, searched, method, "search.configs=7"), expand(t, searched, method, "search.configs=20")
		if len(large.Configs) != 20 || !reflect.DeepEqual(small.Configs, large.Configs[:7]) {
			t.Errorf("%s: the first 7 of %d configs are not the 7", method, len(large.Configs))
		}
		if other := expand(t, searched, method, "search.configs=7", "search.seed=1"); slices.ContainsFunc(large.Configs, func(c plan.Config) bool { return c.ID == other.Configs[0].ID }) {
			t.Errorf("%s: another seed draws the same config", method)
		}
	}
}

func TestSobolSpreadsOverEachDecade(t *testing.T) {
	decades := map[string]int{}
	for _, config := range expand(t, plain, "reg={log: [1e-4, 1]}", "gamma={linear: [0, 1]}", "search={method: sobol, configs: 32}").Configs {
		reg, _ := number(string(paramsOf(config)["reg"]))
		_, exponent, _ := strings.Cut(fmt.Sprintf("%e", reg), "e")
		decades[exponent]++
	}
	if want := map[string]int{"-01": 8, "-02": 8, "-03": 8, "-04": 8}; !reflect.DeepEqual(decades, want) {
		t.Errorf("configs by decade: %v, want %v", decades, want)
	}
}
