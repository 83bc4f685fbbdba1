//go:build slurm

package slurm_test

import (
	"strings"
	"testing"
)

// searchGrid has four batches, and then two fresh seeds.
const searchGrid = `name: searched
seeds: 3
params:
  agent: command
  command: [./train.sh, "{seed}", "{episodes}", "{score}"]
  args.score: {linear: [0, 50], whole: true}
  episodes: 2
search: {method: bayes, runs: 16, batch: 4, confirm: 2}
`

func (c checkout) pick(dir string) string {
	return c.find(`(?m)^ +1 +command +pick .* (\w+)$`, c.run("bin/sweep best "+dir))
}

func TestSlurmSearchRunsAsAChainOfArrays(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", searchGrid)
		c.run("sbatch slurm/array.sh grid.yaml --out bare --tasks 2")
		c.run("sbatch --array=1,4 slurm/array.sh grid.yaml --out own --tasks 2")
		said := c.run("bin/sweep submit grid.yaml --tasks 2 --wait")
		if c.expect(said, "18 of 18 are done"); strings.Count(said, "Submitted array") != 2 {
			t.Errorf("want two arrays from the login node:\n%s", said)
		}
		c.drain()
		if got := len(c.starts()); got != 3*18 {
			t.Errorf("the trainer was started %d times, want 18 for each search", got)
		}
		c.expectLocalRows("runs/searched", "bare", "own")
		for _, dir := range []string{"runs/searched", "bare", "own"} {
			if got, want := c.pick(dir), c.pick("local"); got != want {
				t.Errorf("%s picked %s, and a local run %s", dir, got, want)
			}
		}
	})
}

func TestSlurmSearchStopsWhenCancelledAndGoesOnWhenAsked(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", strings.Replace(searchGrid, "confirm: 2", "confirm: 0", 1))
		c.hold(1)
		id := c.submit("grid.yaml --tasks 1")
		c.awaitStatus("grid.yaml", "1 running")
		c.expect(c.run("bin/sweep submit grid.yaml"), "Nothing to submit")
		c.expect(c.run("bin/sweep status grid.yaml"), " 0 pending")
		c.run("scancel " + id)
		c.drain()
		c.expect(c.logs(), "batch 1 is unfinished, so the search waits")

		c.release()
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 1 --wait"), "16 of 16 are done")
		c.expectLocalRows("runs/searched")
		if got, want := c.pick("runs/searched"), c.pick("local"); got != want {
			t.Errorf("picked %s, and a local run %s", got, want)
		}
	})
}

func TestSlurmSearchTriesFailedJobsOnceMore(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", searchGrid)
		c.write("train.sh", c.read("train.sh")+"[ ! -e broken ] && [ \"$3\" -lt 38 ] || exit 1\n")
		c.write("broken", "")
		c.expect(c.exits(1, "bin/sweep submit grid.yaml --tasks 1 --wait"), "every config so far has failed")
		if got := len(c.starts()); got != 2*4 {
			t.Errorf("the trainer was started %d times, want twice for each job of a batch", got)
		}

		c.run("rm broken")
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 1 --wait"), "took each for the worst score")
		c.expectLocalRows("runs/searched")
	})
}
