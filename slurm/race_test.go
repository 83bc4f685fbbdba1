//go:build slurm

package slurm_test

import (
	"strings"
	"testing"
)

// raceGrid is won after five seeds.
const raceGrid = `name: raced
seeds: 3
params:
  agent: command
  command: [./train.sh, "{seed}", "{episodes}", "{score}"]
  args.score: [2, 7, 1]
  episodes: 2
race: {max_seeds: 40}
`

func TestSlurmRaceRunsAsAChainOfArrays(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", raceGrid)
		c.run("sbatch slurm/array.sh grid.yaml --out bare --tasks 2")
		c.run("sbatch --array=1,4 slurm/array.sh grid.yaml --out own --tasks 2")
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 2 --wait"), "The race is won", "14 of 14 are done")
		c.drain()
		if got := len(c.starts()); got != 3*14 {
			t.Errorf("the trainer was started %d times, want 14 for each race", got)
		}
		c.expectLocalRows("runs/raced", "bare", "own")
	})
}

func TestSlurmShardsAndASecondSearchShareAFolder(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", strings.Replace(searchGrid, "runs: 16", "runs: 8", 1))
		c.write("train.sh", strings.Replace(c.read("train.sh"), "\n", "\necho \"hint $SLURM_HINT\" >>hints\n", 1))
		c.hold(0, 1, 2)
		for _, flags := range []string{"--shard 0/2", "--shard 1/2", "--set episodes=3"} {
			c.expect(c.run("SLURM_HINT=nomultithread bin/sweep submit grid.yaml --tasks 1 "+flags), "Submitted array")
		}
		c.release()
		c.drain()
		c.expect(c.run("bin/sweep status grid.yaml"), "10 jobs: 10 done")
		c.expect(c.run("bin/sweep status grid.yaml --set episodes=3"), "10 jobs: 10 done")
		if hints := c.read("hints"); strings.Count(hints, "hint nomultithread") != 20 || len(c.starts()) != 20 {
			t.Errorf("want 20 starts, each with the hint:\n%s", hints)
		}
	})
}
