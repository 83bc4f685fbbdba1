package slurm

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryVersionGivesTheSameRequest(t *testing.T) {
	samples, _ := filepath.Glob("testdata/*.txt")
	if len(samples) == 0 {
		t.Fatal("no samples")
	}
	for _, sample := range samples {
		text, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		job, err := parseJob(string(text), "5")
		got := request(job.fields, record{"Default": "YES", "DefaultTime": "NONE", "MaxTime": "UNLIMITED"}, config{}, func(string) string { return "" })
		if err != nil || strings.Join(got.Chosen, " ") != "--cpus-per-gpu=2 --mem-per-gpu=1536 --gres=gpu:1" {
			t.Errorf("%s: got %q, %v", sample, got.Chosen, err)
		}
	}
}

// changed is plainJob with some fields set.
func changed(fields string) record {
	return parseRecord(plainJob + "   " + fields + "\n")
}

func TestRequestPassesOnOrNamesTheRest(t *testing.T) {
	partition := record{"Default": "YES", "DefaultTime": "01:00:00", "JobDefaults": "DefMemPerGPU=900"}
	for _, c := range []struct{ fields, env, chosen, lost string }{
		{"OverSubscribe=NO Exclusive=NO", "", "", "any partition but short"},
		{"OverSubscribe=NO Exclusive=NODE", "", "--exclusive", ""},
		{"OverSubscribe=NO Exclusive=USER", "", "--exclusive=user", ""},
		{"OverSubscribe=NO Exclusive=TOPO", "", "--exclusive=topo", ""},
		{"OverSubscribe=NO Exclusive=RACK", "", "", "Exclusive=RACK"},
		{"OverSubscribe=USER", "", "--exclusive=user", ""},
		{"OverSubscribe=MCS", "", "--exclusive=mcs", ""},
		{"OverSubscribe=YES", "", "--oversubscribe", ""},
		{"MinMemoryCPU=0 MinMemoryNode=0", "SLURM_MEM_PER_NODE=7", "--mem=0", ""},
		{"MinMemoryCPU=0 MemPerTres=gres/gpu:900", "", "", ""},
		{"MinTmpDiskNode=1.50G", "", "--tmp=1536", ""},
		{"MinCPUsNode=3", "", "--mincpus=3", ""},
		{"ReqB:S:C:T=0:0:*:1", "SLURM_HINT=nomultithread", "--hint=nomultithread", ""},
		{"ReqB:S:C:T=0:0:4:1", "", "--cores-per-socket=4 --threads-per-core=1", ""},
		{"NumTasks=2 CPUs/Task=2 MinCPUsNode=2 TresPerTask=cpu:2,gres:gpu:1", "SLURM_CPUS_ON_NODE=4", "--cpus-per-task=4 --gres=gpu:2", ""},
		{"NumTasks=2 NumNodes=2", "SLURM_CPUS_ON_NODE=1", "--cpus-per-task=1", "1 of the 2 nodes"},
		{"TresPerNode=gpu", "", "--gres=gpu:1", ""},
		{"TresPerNode=gres/gpu:1g.5gb:2,gres/scratch:10G", "", "--gres=gpu:1g.5gb:2,scratch:10G", ""},
		{"TresPerTask=cpu=1,license/matlab=1 TresBind=gres/gpu:closest", "", "", "TresBind=gres/gpu:closest"},
		{"SubmitLine=sbatch -p long,short --comment=a Nice=5 array.sh", "SBATCH_PARTITION=short,x", "--partition=long,short", ""},
		{"", "SBATCH_PARTITION=long,short", "--partition=long,short", ""},
		{"", "SBATCH_PARTITION=long,gpu", "", ""},
		{"MailUser=(null) MailType=NONE TimeMin=00:02:00", "", "--time-min=00:02:00", ""},
	} {
		got := request(changed(c.fields), partition, config{"DefMemPerCPU": "500"}, func(name string) string { return parseRecord(c.env)[name] })
		if strings.Join(got.Chosen, " ") != c.chosen || !strings.Contains(strings.Join(got.Lost, ";"), c.lost) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPreemptionIsToldFromTheLimit(t *testing.T) {
	began := Job{fields: changed(""), Restarts: 1}
	for fields, want := range map[string]Warning{
		"RunTime=00:59:10 PreemptTime=None":       TimeLimit,
		"RunTime=00:00:02 TimeLimit=00:01:00":     TimeLimit,
		"RunTime=1-23:59:00 TimeLimit=2-00:00:00": TimeLimit,
		"RunTime=00:00:04 PreemptTime=1798215700": Preempted,
		"RunTime=00:59:10 PreemptTime=1798215700": Preempted,
		"RunTime=00:59:10 JobState=COMPLETING":    Evicted,
		"JobState=PREEMPTED":                      Evicted,
		"RunTime=00:00:04 TimeLimit=10:00:00":     Unexplained,
		"RunTime=9-00:00:00 TimeLimit=UNLIMITED":  Unexplained,
	} {
		if got := whyWarned(began, Job{fields: changed("JobState=RUNNING " + fields), Restarts: 1}); got != want {
			t.Errorf("%s: got %d, want %d", fields, got, want)
		}
	}
}

func TestWithoutSlurmsAnswerOnlyTheLastMinutesAreTheLimit(t *testing.T) {
	t.Setenv("SLURM_JOB_ID", "")
	job := Job{fields: changed("TimeLimit=01:00:00")}
	for ran, want := range map[time.Duration]Warning{45 * time.Minute: Unexplained, 59 * time.Minute: TimeLimit} {
		if got := job.WhyWarned(t.Context(), ran); got != want {
			t.Errorf("after %s: got %d, want %d", ran, got, want)
		}
	}
}

func TestOptionsAreReadInEverySpelling(t *testing.T) {
	for _, word := range []string{"--cluster=b", "--cluster", "--clusters", "-Mb", "-vMb", "-HW", "--arr=1", "--test", "--wra=x"} {
		if (Options{word}).Check() == nil {
			t.Errorf("%s passed", word)
		}
	}
	if err := (Options{"--cluster-constraint=x", "-JMain", "-Q", "--", "-"}).Check(); err != nil {
		t.Error(err)
	}
	if got := (Options{"-n", "2", "--cpus-per-t=2"}).CPUs(); got != 4 {
		t.Errorf("got %d CPUs", got)
	}
	if got := (Options{"-c", "4", "-t5"}).Then(Options{"--cpus-per-gpu=2"}); !slices.Equal(got, Options{"-t5", "--cpus-per-gpu=2"}) {
		t.Errorf("got %q", got)
	}
}
