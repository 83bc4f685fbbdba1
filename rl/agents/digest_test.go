package agents

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/rl"
)

var addDigests = flag.Bool("add-digests", false, "record the digests of new revisions, forms and environments")

const digestsFile = "testdata/digests.txt"

// pinned are the sizes behind the digests, and so must stay as they are. They fill
// the replays, and cross the edge of a block in the factorisations.
var pinned = values{
	"max_nystrom": "70", "capacity": "300",
	"starts": "80", "horizon": "3", "updates": "2",
	"hidden": "24x17", "rollout_steps": "100", "batch_size": "32", "epochs": "3", "learning_starts": "200",
}

// pinnedOptions are tried beside an environment's defaults.
var pinnedOptions = map[string]string{lander: "enable_wind"}

// A job's id names its revisions and not its code. So bits that change under one
// revision would mix unlike rows in users' folders. `make test-bits` repeats this
// on the other instruction sets.
func TestDigestsOfTrainingAreThoseOfTheirRevision(t *testing.T) {
	if !cpu.X86.HasFMA {
		t.Skip("equal bits are promised only among x86-64 processors with AVX2")
	}
	known := readDigests(t)
	forEachSubject(t, func(t *testing.T, s subject) {
		_, form, _ := strings.Cut(t.Name(), "/")
		for task, run := range s.pinnedRuns() {
			key, got := fmt.Sprintf("%s@%d %s", form, s.Revision, task), digest(run.result(t))
			switch want, ok := known[key]; {
			case !ok && *addDigests:
				known[key] = got
			case !ok:
				t.Errorf("%s has no digest; record it with: go test ./rl/agents -run Digests -add-digests", key)
			case got != want:
				t.Errorf("%s gives %s, not %s; restore its bits, or raise the revision", key, got, want)
			}
		}
	})
	if *addDigests {
		writeDigests(t, known)
	}
}

// pinnedRuns prepares a run in each built-in environment that the agent accepts.
func (s subject) pinnedRuns() map[string]setup {
	runs := map[string]setup{}
	for _, env := range physics.Builtin() {
		run, ok := s.with(pinned).in(env.Name)
		if !ok {
			continue
		}
		// Long enough for a lander to reach the ground.
		run.Episodes, run.MaxSteps, run.EvalEpisodes = 8, 110, 1
		if strings.Contains(env.Name, "Pendulum") || env.Name == cartPole {
			run.Episodes, run.MaxSteps = 30, 30
		}
		name := fmt.Sprintf("%s@%d", env.Name, env.Revision)
		runs[name] = run
		if long := run; env.Name == lander { // where a rare choice, such as which steps to drop, comes up often enough
			long.Episodes, long.MaxSteps = 40, 160
			runs[name+"+long"] = long
		}
		if option, ok := pinnedOptions[env.Name]; ok {
			run.Env = env.Settings()
			param.Resolve(map[string][]string{option: {"true"}}, run.Env.Declare)
			runs[name+"+"+option] = run
		}
	}
	return runs
}

// digest covers the parameters too, since a last bit may take long to change an action.
func digest(result rl.Result) string {
	hash := sha256.New()
	episodes := slices.Concat(result.Episodes, result.Evaluations[0].Episodes)
	for _, e := range episodes {
		fmt.Fprintln(hash, e.Index, e.EnvSeed, e.Return, e.Steps, e.Terminated, e.Truncated, e.Updates, e.Trained, e.Stats)
	}
	for _, a := range result.Parameters {
		fmt.Fprintln(hash, a.Name, a.Shape, a.Values)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func readDigests(t *testing.T) map[string]string {
	text, err := os.ReadFile(digestsFile)
	if err != nil {
		t.Fatal(err)
	}
	digests := map[string]string{}
	for line := range strings.Lines(string(text)) {
		sum, key, _ := strings.Cut(strings.TrimSpace(line), " ")
		digests[key] = sum
	}
	return digests
}

func writeDigests(t *testing.T, digests map[string]string) {
	var text []byte
	for _, key := range slices.Sorted(maps.Keys(digests)) {
		text = fmt.Appendln(text, digests[key], key)
	}
	if err := os.WriteFile(digestsFile, text, 0o666); err != nil {
		t.Fatal(err)
	}
}
