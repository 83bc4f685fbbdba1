package slurm

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestScriptPassesWordsIntact(t *testing.T) {
	words := []string{"", "a b", "it's", `"x"`, "$HOME", "`id`", "100%", `back\slash`, "*", "~", "#", "a\nb", "é", "-n", "a;b"}
	printed, err := exec.Command("sh", "-c", Script(append([]string{"printf", `%s\0`}, words...)...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(printed) != want {
		t.Errorf("got %q, %v", printed, err)
	}
}

func TestUserOptionsCannotChangeTheIndices(t *testing.T) {
	array := Array{Name: "x", Tasks: 10, Throttle: 2, After: []string{"4", "5"}, LogDir: "/50%j", Script: "/task.sh", Options: Options{"-J", "y"}}
	want := "sbatch --job-name=x --output=/50%%j/%A_%a.log --open-mode=append --requeue --signal=B:USR1@30 " +
		"-J y --dependency=afterany:4:5 --parsable --array=0-9%2 /task.sh"
	if got := ShellLine(array.Command()...); got != want {
		t.Errorf("got %s", got)
	}
	for _, options := range []Options{{"--array=1"}, {"--array", "1"}, {"-a1"}, {"-p", "x", "-a"}, {"--wait"}} {
		if options.Check() == nil {
			t.Errorf("%q passed", options)
		}
	}
	if err := (Options{"--wait-all-nodes=1", "-A", "lab", "--account=lab"}).Check(); err != nil {
		t.Error(err)
	}
}

func TestLaterOptionsWin(t *testing.T) {
	for _, later := range []Options{{"-c", "4"}, {"-c4"}, {"--cpus-per-task", "4"}, {"--cpus-per-task=4"}} {
		if got := (Options{"--cpus-per-task=2"}).Then(later).CPUs(); got != 4 {
			t.Errorf("%q gives %d CPUs", later, got)
		}
	}
	for _, earlier := range []Options{{"--mem=4G", "-t5"}, {"--mem", "4G", "-t5"}} {
		if got := earlier.Then(Options{"--mem-per-cpu", "1G"}); !slices.Equal(got, Options{"-t5", "--mem-per-cpu", "1G"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestMemoryIsReadAsSbatchReadsIt(t *testing.T) {
	for want, options := range map[float64]Options{
		0:       {"--mem=lots"},
		8 << 20: {"--mem", "8"},
		2 << 30: {"--mem=1G", "--mem=2gb"},
		4 << 30: {"--mem-per-cpu=1G", "-c4"},
	} {
		if got := options.Memory(); got != want {
			t.Errorf("%q gives %g bytes, want %g", options, got, want)
		}
	}
}

func TestEnclosingJobIsNotInherited(t *testing.T) {
	got := sbatchEnvironment([]string{"SLURM_JOB_ID=3", "SLURM_MEM_PER_NODE=9", "SLURM_CONF=/c", "SLURM_ARRAY_TASK_ID=1", "SBATCH_ACCOUNT=a", "HOME=/h"})
	if !slices.Equal(got, []string{"SLURM_CONF=/c", "SBATCH_ACCOUNT=a", "HOME=/h"}) {
		t.Errorf("got %q", got)
	}
}

func TestPackKeepsEveryJobAndBalances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		costs := rapid.SliceOfN(rapid.IntRange(0, 1000), 1, 60).Draw(t, "costs")
		tasks := rapid.IntRange(1, len(costs)).Draw(t, "tasks")
		shares := Pack(costs, func(cost int) float64 { return float64(cost) }, tasks)
		loads := make([]int, tasks)
		for i, share := range shares {
			if len(share) == 0 {
				t.Fatalf("task %d has no job", i)
			}
			for _, cost := range share {
				loads[i] += cost
			}
		}
		if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(shares...))), slices.Sorted(slices.Values(costs))) {
			t.Fatalf("shares %v do not add up to the jobs", shares)
		}
		if slices.Max(loads)-slices.Min(loads) > slices.Max(costs) {
			t.Fatalf("loads %v differ by more than a job", loads)
		}
	})
}

func TestTasksGrowWithTheWork(t *testing.T) {
	for _, c := range []struct {
		jobs       int
		seconds    float64
		cpus, want int
	}{{200, 0, 1, 1}, {200, 300, 1, 10}, {200, 300, 4, 3}, {6, 1e5, 1, 6}, {6, 1e5, 4, 2}, {1e6, 1e7, 1, 500}} {
		if got := Tasks(c.jobs, c.seconds, c.cpus); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
