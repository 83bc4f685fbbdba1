package cli

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"rlsweep/results"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 12, "how many runs TestKillsAtRandomMomentsLoseNothing kills")

// These jobs do little but write, so that most kills fall in the middle of saving.
const mostlySaving = `seeds: 12
params: {env: Count, agent: echo, episodes: 4, noise: 1, eval_episodes: 2, checkpoint_every: 2}`

func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	b := newBench(t, mostlySaving)
	start := time.Now()
	b.run("unbroken", "-j", "2")
	meanDelay := float64(time.Since(start)) / 6 // so that kills fall all through a sweep, on any disk
	random := rand.New(rand.NewPCG(1000, 0))
	killed, cutWrites, sweeps := 0, 0, 0
	for ; killed < *kills; sweeps++ {
		out := fmt.Sprint("killed", sweeps)
		folder := results.Open(filepath.Join(b.dir, out), "")
		b.must(os.MkdirAll(filepath.Join(folder.Dir(), "episodes"), 0o777))
		finished := b.files(out)
		for killed < *kills && b.runAndSignal(out, time.Duration(meanDelay*random.ExpFloat64()), syscall.SIGKILL) {
			killed++
			if faults, err := folder.Verify(t.Context()); err != nil || len(faults) > 0 {
				t.Fatalf("after kill %d: %v, %v", killed, faults, err)
			}
			finished = b.stillHas(out, finished)
		}
		b.run(out)
		b.stillHas(out, finished)
		if !reflect.DeepEqual(b.returns(out), b.returns("unbroken")) {
			t.Fatalf("the data in %s differs from an unbroken run's", out)
		}
		leftovers, _ := os.ReadDir(filepath.Join(folder.Path("state"), "tmp"))
		cutWrites += len(leftovers)
	}
	t.Logf("%d kills over %d sweeps cut %d writes short", killed, sweeps, cutWrites)
}

// runAndSignal reports whether the run was still going so long after its first word.
func (b bench) runAndSignal(out string, delay time.Duration, signal syscall.Signal) (cut bool) {
	command := b.command("run", out, "-j", "2")
	stderr, err := command.StderrPipe()
	b.must(err)
	b.must(command.Start())
	bufio.NewScanner(stderr).Scan()
	time.Sleep(delay)
	_ = command.Process.Signal(signal) // it may have ended
	if err := command.Wait(); command.ProcessState.Exited() && command.ProcessState.ExitCode() != exitSignal+int(signal) {
		b.must(err)
		return false
	}
	return true
}

// stillHas checks that finished jobs' files are untouched, and returns all that there are now.
func (b bench) stillHas(out string, finished map[string]os.FileInfo) map[string]os.FileInfo {
	now := b.files(out)
	for name, info := range finished {
		if !os.SameFile(info, now[name]) || !info.ModTime().Equal(now[name].ModTime()) {
			b.Fatalf("%s of %s was lost or written again", name, out)
		}
	}
	return now
}
