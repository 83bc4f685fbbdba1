//go:build slurm

package slurm_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

func TestSlurmTrainerResumesUntilItIsDone(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", "name: long\nseeds: 1\nparams: {agent: command, command: [./resume.sh, '{job_dir}', '{episodes}'], resume: true, episodes: 20}\n")
		c.write("resume.sh", resumingTrainer)
		c.hold(0)
		id := c.submit("grid.yaml -- --time=2")
		for attempt, cut := range []string{"scancel --batch --signal=USR1 ", "scancel --batch --signal=USR1 ", "scontrol requeue ", "scancel --batch --signal=USR1 "} {
			c.await("the trainer waits", func() bool { return strings.Count(c.read("waits"), "\n") > attempt })
			c.run(cut + id + "_0")
		}
		c.await("the trainer waits", func() bool { return strings.Count(c.read("waits"), "\n") > 4 })
		c.release()
		c.drain()
		if waits, signals := strings.Fields(c.read("waits")), strings.Count(c.read("signals"), "\n"); strings.Join(waits, " ") != "2 5 8 11 14" || signals != 4 {
			t.Errorf("the trainer waited after episodes %v, and got %d signals", waits, signals)
		}
		c.expectLocalRows("runs/long")
	})
}

// resumingTrainer waits after two episodes while it is held. It takes two seconds over the last one before it saves.
const resumingTrainer = `#!/bin/bash
trap 'stop=1; echo >>signals' TERM
n=$(cat "$1/n" 2>/dev/null || echo 0)
play() { n=$((n + 1)); echo "{\"return\": $((n * n)), \"steps\": 1}"; }
echo "{\"resume_from\": $n}"
play; play
echo $n >>waits
while [ -e hold/0 ] && [ -z "$stop" ]; do sleep 0.2; done
if [ "$stop" ]; then sleep 1; sleep 1; play; echo $n >"$1/n"; exit 0; fi
while [ $n -lt "$2" ]; do play; done
`

func TestSlurmTaskSharesItsDevices(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", "name: shared\nseeds: 5\nparams: {agent: command, command: [./gpu.sh, '{seed}'], gpus_per_job: 0.5, job_memory: 100M}\n")
		c.write("gpu.sh", "#!/bin/sh\necho $SWEEP_SLOT $CUDA_VISIBLE_DEVICES >>places\nexec ./train.sh $1 1 1\n")
		c.hold(0, 1, 2, 3, 4)
		c.run("CUDA_VISIBLE_DEVICES=GPU-5e1f bin/sweep submit grid.yaml --tasks 1 -- -c 4")
		c.awaitStatus("grid.yaml", "2 running, 3 queued")
		c.release()
		c.drain()
		if places := c.run("sort -u places"); places != "0 GPU-5e1f\n1 GPU-5e1f" || len(c.starts()) != 5 {
			t.Errorf("the jobs ran in:\n%s", c.read("places"))
		}
	})
}

func TestSlurmSearchIsQueuedAgainAfterAnEdit(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", strings.NewReplacer("runs: 16", "runs: 8", "confirm: 2", "confirm: 0").Replace(searchGrid))
		c.submit("grid.yaml --tasks 1 -- --begin=now+5")
		c.write("train.sh", c.read("train.sh")+"echo >>edited\n")
		c.expect(c.run("bin/sweep submit grid.yaml --tasks 1"), "train.sh has changed", "Submitted array")
		c.drain()
		if all, edited := len(c.starts()), strings.Count(c.read("edited"), "\n"); all != 16 || edited != 8 {
			t.Errorf("%d jobs started, and %d of them ran the new code; want 16 and 8", all, edited)
		}
		c.expect(c.run("bin/sweep status grid.yaml"), "8 done")
	})
}

func TestSlurmTasksKeepTheCodeOfTheirStart(t *testing.T) {
	onCluster(t, func() {
		c := newCheckout(t, "repo", "name: held\nseeds: 3\nparams: {agent: command, command: [./first.sh, '{seed}']}\n")
		for i, submit := range []string{"bin/sweep submit grid.yaml --tasks 3 --throttle 1", "sbatch --array=0-2%1 slurm/array.sh"} {
			c.write("first.sh", fmt.Sprintf("#!/bin/sh\necho %d >>versions\nexec ./train.sh $1 1 1\n", i))
			c.hold(0, 1, 2)
			c.run(submit)
			c.await("a job has started", func() bool { return strings.Contains(c.read("versions"), strconv.Itoa(i)) })
			c.run("cp first.sh new.sh && echo 'exit 3' >new.sh && mv new.sh first.sh")
			c.release()
			c.drain()
		}
		if versions := strings.Join(strings.Fields(c.read("versions")), ""); versions != "000111" {
			t.Errorf("the jobs ran the versions %s", versions)
		}
		c.expect(c.run("bin/sweep best runs/held"), "1 superseded config, the first by an edit of first.sh")
	})
}
