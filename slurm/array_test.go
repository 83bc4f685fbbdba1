//go:build slurm

package slurm_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSlurmBareCommandKeepsItsResources(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(5)+"slurm: {partition: other, time: '20', memory: 1G}\n")
		c.run("sbatch slurm/array.sh")
		c.drain()
		c.expect(c.run("scontrol show job "+c.find(`Submitted array (\d+)`, c.read("slurm-1.out"))),
			"Partition=other", "TimeLimit=00:20:00", "MinMemoryNode=1G")

		id := c.run("sbatch --parsable -c 2 -t 10 --mem=1536 -J 'my sweep' --comment='a b' slurm/array.sh grid.yaml --out 'o 2' --tasks 2")
		c.drain()
		c.expect(c.run("scontrol show job "+c.find(`Submitted array (\d+)`, c.read("slurm-"+id+".out"))),
			"ArrayTaskId=1 ", "CPUs/Task=2", "TimeLimit=00:10:00", "MinMemoryNode=1.50G", "JobName=my sweep", "Comment=a b", "Partition=other")
		c.expectLocalRows("runs/quick", "'o 2'")
	}, "WITH_SLURM_CONF=DefMemPerCPU=500\nPartitionName=other Nodes=ALL")
}

func TestSlurmScriptFindsTheProgram(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(1))
		c.run("mv bin elsewhere")
		const path = `PATH=$(dirname "$(command -v sbatch)"):/usr/bin:/bin`
		c.run(path + ` sbatch -o slurm-none.out slurm/array.sh`)
		c.run(`SWEEP_BIN=bin/sweep sbatch -o slurm-wrong.out slurm/array.sh`)
		c.run(`SWEEP_BIN=elsewhere/sweep sbatch slurm/array.sh grid.yaml --out named`)
		c.run(path + `:$PWD/elsewhere sbatch slurm/array.sh grid.yaml --out found`)
		c.run(`SWEEP_BIN=elsewhere/sweep sbatch -o slurm-late.out slurm/array.sh --array=0-3`)
		c.drain()
		c.expect(c.read("slurm-none.out"), "run 'make build', or set SWEEP_BIN")
		c.expect(c.read("slurm-wrong.out"), "SWEEP_BIN is bin/sweep, which is not a program")
		c.expect(c.read("slurm-late.out"), "sbatch --array=0-3 slurm/array.sh")
		c.run("mv elsewhere bin")
		c.expectLocalRows("named", "found")
	})
}

func TestSlurmOwnArraysRunEveryJobOnce(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", quickGrid(3))
		var dirs []string
		for i, indices := range []string{"0-3", "1-4", "0-10:5", "2,5,7", "0-7%2", "5"} {
			dirs = append(dirs, fmt.Sprint("out", i))
			c.run(fmt.Sprintf("sbatch --array=%s slurm/array.sh grid.yaml --out %s", indices, dirs[i]))
		}
		c.drain()
		c.expectShared(6 * len(dirs))
		c.expectLocalRows(dirs...)
	})
}

// expectShared adds up the jobs that tasks say they were given.
func (c checkout) expectShared(want int) {
	c.Helper()
	total := 0
	for line := range strings.Lines(c.logs()) {
		var task string
		var jobs int
		if _, err := fmt.Sscanf(line, "Task %s has %d", &task, &jobs); err == nil {
			total += jobs
		}
	}
	if total != want {
		c.Errorf("tasks were given %d jobs in all, want %d", total, want)
	}
}

func TestSlurmFailedIndicesAgain(t *testing.T) {
	onCluster(t, func() {
		for _, again := range []string{"indices", "printed"} {
			c := newCheckout(t, again, heldGrid(8))
			c.hold(1, 3)
			id := c.run("sbatch --parsable --array=0-3 slurm/array.sh grid.yaml -j 1")
			c.awaitStatus("grid.yaml", "4 done, 0 failed, 2 running, 2 queued")
			c.run(fmt.Sprintf("scancel --full --signal=KILL %s_1 %[1]s_3", id))
			c.drain()
			c.expect(c.run("bin/sweep status runs/held"), "4 done, 0 failed, 0 running, 0 queued, 4 pending")
			c.release()
			if again == "indices" {
				c.run("sbatch --array=1,3 slurm/array.sh")
			} else {
				c.run("cd / && " + c.find(`is finished by: (.*)`, c.read("slurm-"+id+"_1.out")))
			}
			c.drain()
			c.expectStarts(0, 1, 1, 2, 3, 3, 4, 5, 6, 7)
			c.expect(c.logs(), "8 jobs: 8 done")
			c.expectLocalRows("runs/held")
		}
	})
}

func TestSlurmLastTaskSaysWhatRemains(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", heldGrid(4))
		c.hold(0)
		id := c.run("sbatch --parsable --array=0-1%1 slurm/array.sh")
		c.awaitStarts(0)
		c.run("scancel " + id + "_1")
		c.release()
		c.drain()
		c.expect(c.read("slurm-"+id+"_0.out"), "2 done, 0 failed, 0 running, 0 queued, 2 pending", "To finish: cd ")
	})
}
