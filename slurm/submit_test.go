//go:build slurm

package slurm_test

import (
	"os"
	"strings"
	"testing"
)

func TestSlurmMoreJobsThanMaxArraySize(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(100))
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 200 --throttle 3 --wait"), "200 jobs in 10 tasks", "200 of 200 are done")
		c.expect(c.run("scontrol show job 1"), "ArrayTaskId=9 ArrayTaskThrottle=3")
		c.expectShared(200)
		c.expect(c.run("bin/sweep submit grid.yaml"), "Nothing to submit")
		c.expectLocalRows("runs/quick")
	}, "WITH_SLURM_CONF=MaxArraySize=10")
}

func TestSlurmTasksOnTwoNodesKeepToTheirCPUs(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", heldGrid(12)+"slurm: {cpus: 4}\n")
		c.hold(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
		c.submit("grid.yaml --tasks 2")
		c.awaitStatus("grid.yaml", "8 running, 4 queued")
		c.awaitStarts(0, 1, 2, 3, 4, 5, 6, 7)
		for _, node := range []string{"n1", "n2"} {
			if n := strings.Count(c.read("starts"), node); n != 4 {
				t.Errorf("%d jobs run on %s, want 4", n, node)
			}
		}
		c.release()
		c.drain()
		c.expectLocalRows("runs/held")
	}, "WITH_SLURM_NODES=2", "WITH_SLURM_CPUS=6")
}

func TestSlurmTasksKeepToTheirMemory(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", "name: big\nseeds: 1\nparams: {env: CartPole-v1, agent: random, episodes: [3, 1000000]}\n")
		c.expect(c.exits(2, "bin/sweep submit grid.yaml -- --mem=200"), "each task would get 200 MiB")
		c.expect(c.exits(1, "bin/sweep submit grid.yaml --tasks 1 --wait"), "1 of 2 are done")
		c.expect(c.run("bin/sweep status runs/big"), "1 done, 1 failed", "may use 200 MiB")
	}, "WITH_SLURM_CONF=DefMemPerCPU=200")
}

func TestSlurmRefusalComesInSlurmsWords(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(2))
		c.expect(c.exits(2, "bin/sweep submit grid.yaml -- --partition nowhere"), "Invalid partition name specified")
		c.expect(c.run("bin/sweep status grid.yaml"), "0 queued, 4 pending")
		c.run("bin/sweep submit grid.yaml --wait")
		c.expectLocalRows("runs/quick")
	})
}

func TestSlurmAwkwardPaths(t *testing.T) {
	onCluster(t, func() {
		for _, name := range []string{`it's "my" $HOME 100%j`, `back\slash 50%a`} {
			c := newCheckout(t, name, heldGrid(2))
			c.run(`bin/sweep submit grid.yaml --out 'a "b" %x' --set "label=it's, 1%" --wait`)
			c.expect(c.logs(), "2 jobs: 2 done")
			c.run(c.find(`is finished by: (.*)`, c.logs()))
			c.expectStarts(0, 1)
			// Slurm itself cannot open its default log in such a folder.
			c.run(`sbatch -o /dev/null slurm/array.sh grid.yaml --out "bare's"`)
			c.run(`sbatch -o /dev/null --array=1-2 slurm/array.sh "$PWD/grid.yaml" --out 'own %A'`)
			c.drain()
			c.run(`bin/sweep run grid.yaml --out 'a "b" %x'`) // which gives the label back
			c.expectLocalRows(`'a "b" %x'`, `"bare's"`, `'own %A'`)
		}
	})
}

func TestSlurmWaitingTasksAreFrozen(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(3))
		id := c.submit("grid.yaml --tasks 2 -- --hold")
		c.expect(c.run("bin/sweep status runs/quick"), "6 queued", "2 waiting (JobHeldUser)")
		c.expect(c.run("bin/sweep submit grid.yaml"), "warning: array "+id+" is still queued", "Nothing to submit")

		c.run("mv bin/sweep kept")
		c.write("bin/sweep", "#!/bin/sh\nexit 1\n")
		c.write("grid.yaml", "not: [a grid")
		c.run("scontrol release " + id)
		c.drain()
		c.run("mv kept bin/sweep")
		c.write("grid.yaml", quickGrid(3))
		c.expectLocalRows("runs/quick")
	})
}

func TestSlurmWaitJudgesByWhatWasFinished(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(3))
		output := c.exits(1, "bin/sweep submit grid.yaml --wait -- --hold >said 2>&1 & until grep -qs JobHeldUser said; do sleep 0.2; done; scancel 1; wait $!; status=$?; cat said; exit $status")
		c.expect(output, "0 of 6 jobs done", "To finish: bin/sweep submit grid.yaml --wait -- --hold")
	})
}

func TestSlurmOwnProgramsResolveFromWhereTheyWereSubmitted(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", `name: own
seeds: 2
params: {episodes: 3}
variants:
  - {agent: random, env: {name: my-pole, command: [bin/sweep, serve-env, CartPole-v1]}}
  - {agent: command, command: [./train.sh, "{seed}", "{episodes}", "1"]}
`)
		c.run("bin/sweep submit grid.yaml --wait -- --export=NONE --chdir=" + os.TempDir())
		c.run("sbatch --array=0-1 slurm/array.sh grid.yaml --out array")
		c.drain()
		c.expectLocalRows("runs/own", "array")
	})
}
