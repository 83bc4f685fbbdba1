//go:build slurm

package slurm_test

import (
	"strings"
	"testing"
)

// halvingGrid has rungs of 4, 2 and 1 configs, on two seeds.
const halvingGrid = `name: halved
seeds: 2
params:
  agent: command
  command: [./train.sh, "{seed}", "{episodes}", "{score}"]
  args.score: [2, 7, 1, 5]
  episodes: 8
halving: {min_episodes: 2, factor: 2}
`

func TestSlurmHalvingRunsAsDependentArrays(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", halvingGrid)
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 3 --wait"), "rung 3 of 3): 2 jobs in 2 tasks", "14 of 14 are done")
		c.run("sbatch slurm/array.sh grid.yaml --out bare --tasks 2")
		c.run("sbatch --array=1,4 slurm/array.sh grid.yaml --out own --tasks 2")
		c.drain()
		if got := len(c.starts()); got != 3*14 {
			t.Errorf("the trainer was started %d times, want 14 for each sweep", got)
		}
		c.expectLocalRows("runs/halved", "bare", "own")
	})
}

func TestSlurmHalvingStopsAtAnUnfinishedRung(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", halvingGrid)
		c.hold(1)
		id := c.submit("grid.yaml --tasks 2")
		c.awaitStatus("grid.yaml", "14 jobs: 4 done, 0 failed, 1 running, 9 queued")
		c.run("scancel " + id)
		c.drain()
		c.expect(c.logs(), "rung 2 cannot start", "rung 3 cannot start")
		c.expect(c.run("bin/sweep status grid.yaml"), "4 done, 0 failed, 0 running, 0 queued, 10 pending", "rung 1 of 3")

		c.release()
		c.run("bin/sweep submit grid.yaml --tasks 2 --wait")
		if got := strings.Count(c.read("starts"), "\n"); got != 14+1 {
			t.Errorf("the trainer was started %d times, want once for each job and once for the cut one", got)
		}
		c.expectLocalRows("runs/halved")
	})
}
