package cli

import (
	"encoding/json"
	"fmt"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rlsweep/sweep"
)

// sweep runs a command that must succeed, and returns its stdout.
func (b bench) sweep(args ...string) string {
	b.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(b.Context(), "sweep", args...)
	command.Dir, command.Stderr = b.dir, &stderr
	stdout, err := command.Output()
	if err != nil {
		b.Fatalf("sweep %q: %v\n%s", args, err, stderr.String())
	}
	return string(stdout)
}

type rankedConfig struct {
	ID    string `json:"config_id"`
	Label string
	Jobs  []struct {
		ID    string `json:"job_id"`
		Seed  int64
		Score float64
	}
}

// leaders returns the first config of each table.
func (b bench) leaders(dir string, flags ...string) (leaders []rankedConfig) {
	var best struct {
		Rankings []struct{ Configs []rankedConfig }
	}
	b.must(json.Unmarshal([]byte(b.sweep(append([]string{"best", dir, "--json"}, flags...)...)), &best))
	for _, ranking := range best.Rankings {
		leaders = append(leaders, ranking.Configs[0])
	}
	return leaders
}

// requireReplayed checks that replays give the returns of the jobs' two evaluation episodes.
func (b bench) requireReplayed(dir string) {
	b.Helper()
	for _, config := range b.leaders(dir, "--evals") {
		job := config.Jobs[0]
		output := b.sweep("replay", dir, job.ID, "--episodes", "2", "--to", "replay.gif")
		if !regexp.MustCompile(fmt.Sprintf(`mean +%.2f\n`, job.Score)).MatchString(output) {
			b.Errorf("%s was evaluated at %v, but replays as\n%s", config.Label, job.Score, output)
		}
		movie, err := os.ReadFile(filepath.Join(b.dir, "replay.gif"))
		b.must(err)
		if frames, err := gif.DecodeAll(strings.NewReader(string(movie))); err != nil || len(frames.Image) < 4 {
			b.Errorf("the GIF of %s is not animated: %v", config.Label, err)
		}
	}
}

func TestEveryAgentReplaysAndRunsAgainFromTheWinnersGrid(t *testing.T) {
	// Each has a task of its own, and so wins it.
	grid := `
params: {env: LunarLander-v3, episodes: 3, eval_episodes: 2}
variants:
  - {agent: command, label: "no: 1", episodes: 1, args.sizes: [[1, 2]], args.mode: "010", command: [sh, -c, 'echo "{\"return\": 1, \"steps\": 1}"']}
`
	agents := sweep.Builtin().Agents
	for i, agent := range agents {
		env := "LunarLander-v3"
		if agent.Name == "sac" {
			env = "LunarLanderContinuous-v3"
		}
		grid += fmt.Sprintf("  - {agent: %s, env: %s, max_steps: %d}\n", agent.Name, env, 10+i)
	}
	b := newBench(t, "seeds: 1"+grid)
	b.sweep("run", "grid.yaml")
	b.requireReplayed("runs/grid")

	b.write("best.yaml", b.sweep("best", "runs/grid", "--grid"))
	b.sweep("run", "best.yaml", "--set", "checkpoint=false")
	before, after := b.leaders("runs/grid"), b.leaders("runs/grid-best")
	same := func(old, fresh rankedConfig) bool {
		return old.ID == fresh.ID && old.Label == fresh.Label && len(fresh.Jobs) == 10 && fresh.Jobs[0].Seed == 1000
	}
	if len(before) != 1+len(agents) || !slices.EqualFunc(before, after, same) {
		t.Errorf("the winners were\n%+v\nand their grid gave\n%+v", before, after)
	}
}

// Users' folders must stay finished and readable. testdata/release/grid.yaml says how this one was made.
func TestAFolderOfFormat1OpensAndCountsAsDone(t *testing.T) {
	b := bench{t, t.TempDir()}
	b.must(os.CopyFS(b.dir, os.DirFS("testdata/release")))
	states := b.sweep("plan", "grid.yaml", "--out", "run", "--json")
	jobs := strings.Count(states, "\n")
	if done := strings.Count(states, `"state":"done"`); done != jobs || jobs == 0 {
		t.Fatalf("%d of %d jobs count as done", done, jobs)
	}
	b.sweep("status", "run", "--verify")
	b.sweep("report", "run")
	if got, want := b.sweep("export", "run", "--to", "all.csv"), "(rows: 12)"; !strings.Contains(got, want) { // kernel-q's too, at revision 1
		t.Errorf("export says %q, want %s", got, want)
	}
	b.requireReplayed("run")
}

func TestKeptCheckpointsWithTheLaterArraysReplay(t *testing.T) {
	b := bench{t, t.TempDir()}
	b.must(os.CopyFS(b.dir, os.DirFS("testdata/policies")))
	if got := b.sweep("status", "run", "--verify"); !strings.Contains(got, "4 done") {
		t.Errorf("status says %q", got)
	}
	b.requireReplayed("run")
}
