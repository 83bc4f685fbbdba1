package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "rlsweep/results/resultstest"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/grid"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// mocks stand in for Slurm. Each array has one task, which waits in the file queue until a test takes it out.
var mocks = map[string]string{
	"sbatch": `for script; do :; done; echo "$*" >>calls; id=$(($(wc -l <calls)))
echo "$id|0|PENDING|None|$(id -u)|$script" >>queue; echo $id`,
	"squeue":   `for last; do :; done; grep -E "^($(echo "${last#--jobs=}" | tr , '|'))[|]" queue; true`,
	"scontrol": `echo 'MaxArraySize = 1001'`,
}

// site is a folder to submit from.
type site struct{ *testing.T }

func newSite(t *testing.T) site {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	for name, text := range mocks {
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+text+"\n"), 0o777))
	}
	Overwrite(t, "queue", "")
	return site{t}
}

func (s site) sweep(text string) schedule.Sweep {
	Overwrite(s.T, "grid.yaml", text)
	catalog := plan.Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}
	p, _, err := grid.Load("grid.yaml", catalog, nil)
	Must(s, err)
	return schedule.Sweep{Plan: p, Catalog: catalog, Dir: "run", Grid: "grid.yaml"}
}

// submit returns all that was said.
func (s site) submit(text string, o Options) string {
	var said strings.Builder
	o.Out, o.Log, o.Tasks = &said, &said, 1
	if err := Submit(s.Context(), s.sweep(text), o); err != nil {
		fmt.Fprintln(&said, err)
	}
	return said.String()
}

const (
	nine     = "params: {env: Count, agent: echo, episodes: 18, reg: {linear: [1, 9], n: 9}}\n"
	searched = "params: {env: Count, agent: echo, episodes: 2, reg: {log: [0.1, 9]}}\nsearch: {method: bayes, runs: 32}\n"
)

func TestHalvingQueuesEveryRungAndASearchOneBatchAhead(t *testing.T) {
	s := newSite(t)
	RequireText(t, s.submit(nine+"halving: {min_episodes: 2}", Options{DryRun: true}), "afterany:RUNG1", "afterany:RUNG2", "rung 3 of 3: 1 job")
	if said := s.submit(searched, Options{DryRun: true}); strings.Count(said, "sbatch ") != 2 {
		t.Errorf("want two arrays:\n%s", said)
	}
	if _, err := os.Stat("run"); err == nil {
		t.Error("a dry run wrote the folder")
	}
}

func TestQueuedJobsAreLeftToTheirArray(t *testing.T) {
	s := newSite(t)
	RequireText(t, s.submit(nine, Options{}), "Submitted array 1 (grid): 9 jobs")
	RequireText(t, s.submit(nine+"seeds: 2", Options{}), "keeps its 9 jobs", "Submitted array 2 (grid): 9 jobs")
	RequireText(t, s.submit(nine, Options{}), "Nothing to submit")
	Overwrite(t, "queue", "")
	RequireText(t, s.submit(nine, Options{}), "Submitted array 3 (grid): 9 jobs")
}

func TestTasksAreGivenWhatTheirJobsNeed(t *testing.T) {
	s := newSite(t)
	const needy = "params: {env: Count, agent: echo, job_cpus: 2, job_memory: 1G}"
	RequireText(t, s.submit(needy, Options{DryRun: true}), "--cpus-per-task=2", "--mem=1024M")
	RequireText(t, s.submit(needy, Options{DryRun: true, Sbatch: []string{"--cpus-per-task=6"}}), "--mem=3072M")
	RequireText(t, s.submit(needy, Options{DryRun: true, Sbatch: []string{"--mem=500M"}}), "each task would get 500 MiB")
}

func TestEachSearchAndShardGetsAChainOfItsOwn(t *testing.T) {
	s := newSite(t)
	RequireText(t, s.submit(searched, Options{Shard: plan.Shard{Index: 0, Count: 2}}), "Submitted array 2 (grid, batch 2")
	RequireText(t, s.submit(searched, Options{Shard: plan.Shard{Index: 0, Count: 2}}), "Nothing to submit")
	RequireText(t, s.submit(searched, Options{Shard: plan.Shard{Index: 1, Count: 2}}), "Submitted array 3 (grid, batch 1 of 5): 4 jobs", "Submitted array 4")
	RequireText(t, s.submit(strings.Replace(searched, "episodes: 2", "episodes: 3", 1), Options{}), "Submitted array 5 (grid, batch 1 of 5): 8 jobs", "Submitted array 6")
	calls, err := os.ReadFile("calls")
	Must(t, err)
	RequireText(t, string(calls), "afterany:1:3 ", "afterany:5 ")
}
