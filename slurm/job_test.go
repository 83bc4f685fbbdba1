package slurm

import (
	"slices"
	"strings"
	"testing"
)

const plainJob = `JobId=6 JobName=sweep
   Priority=4294901754 Nice=0 Account=(null) QOS=(null)
   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0
   RunTime=00:00:00 TimeLimit=01:00:00 TimeMin=N/A
   SubmitTime=1798215602 EligibleTime=1798215603
   Partition=short AllocNode:Sid=localhost:0
   ReqNodeList=(null) ExcNodeList=(null)
   NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 ReqB:S:C:T=0:0:*:*
   MinCPUsNode=1 MinMemoryCPU=500M MinTmpDiskNode=0
   Features=(null) DelayBoot=00:00:00
   OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)
   WorkDir=/home/ada/Nice=9 runs
`

func TestJobIsPickedFromItsArray(t *testing.T) {
	answer := "JobId=7 ArrayJobId=5 ArrayTaskId=0 ArrayTaskThrottle=2 JobName=a\n   Restarts=0\n   \n\n" +
		"JobId=5 ArrayJobId=5 ArrayTaskId=3 ArrayTaskThrottle=2 JobName=my JobId=7\n   Restarts=1 SubmitTime=99\n\n"
	job, err := parseJob(answer, "5")
	if err != nil || job.Task.Name() != "5_3" || job.Throttle != 2 || job.Restarts != 1 || job.Submitted != 99 || job.fields["JobName"] != "my JobId=7" {
		t.Errorf("got %+v, %v", job, err)
	}
	if _, err := parseJob(answer, "8"); err == nil {
		t.Error("found a job that is not there")
	}
}

func TestRequestRepeatsWhatWasAskedFor(t *testing.T) {
	partition := record{"Default": "YES", "DefaultTime": "01:00:00", "MaxTime": "2-00:00:00"}
	cluster := config{"DefMemPerCPU": "500"}
	for _, c := range []struct {
		was, is string
		env     map[string]string
		want    []string
	}{
		{"", "", map[string]string{"SLURM_MEM_PER_CPU": "500", "SLURM_CPUS_ON_NODE": "2"}, nil},
		{"TimeLimit=01:00:00", "TimeLimit=1-12:00:00", nil, []string{"--time=1-12:00:00"}},
		{"CPUs/Task=1", "CPUs/Task=8", map[string]string{"SLURM_CPUS_PER_TASK": "8"}, []string{"--cpus-per-task=8"}},
		{"NumTasks=1", "NumTasks=4", map[string]string{"SLURM_CPUS_ON_NODE": "4"}, []string{"--cpus-per-task=4"}},
		{"MinMemoryCPU=500M", "MinMemoryNode=1.50G", map[string]string{"SLURM_MEM_PER_NODE": "1536"}, []string{"--mem=1536"}},
		{"MinMemoryCPU=500M", "MinMemoryCPU=2G", map[string]string{"SLURM_MEM_PER_CPU": "2048", "SLURM_MEM_PER_NODE": "7"}, []string{"--mem-per-cpu=2048"}},
		{"Network=(null)", "TresPerNode=gres:gpu:a100:2", nil, []string{"--gres=gpu:a100:2"}},
		{"Network=(null)", "TresPerTask=cpu=4,gres/gpu=1", nil, []string{"--gres=gpu:1"}},
		{"Features=(null)", "Features=zen3|zen4", nil, []string{"--constraint=zen3|zen4"}},
		{"Network=(null)", "\n   Comment=for the paper \n", nil, []string{"--comment=for the paper"}},
		{"OverSubscribe=OK", "OverSubscribe=NO", nil, []string{"--exclusive"}},
		{"Requeue=1", "Requeue=0", nil, []string{"--no-requeue"}},
	} {
		job := parseRecord(strings.Replace(plainJob, c.was, c.is, 1))
		got := request(job, partition, cluster, func(name string) string { return c.env[name] })
		if !slices.Equal(got.Chosen, c.want) || !slices.Equal(got.Assumed, []string{"--partition=short", "--job-name=sweep"}) {
			t.Errorf("with %q: got %q, want %q chosen", c.is, got, c.want)
		}
	}
}

func TestQueueListsOnlyArrayTasks(t *testing.T) {
	got := parseQueue("CLUSTER: big\n6|N/A|PENDING|Priority|7|/a\n5|1|PENDING|ReqNodeNotAvail, Reserved for maintenance|7|/a|b\n5|0|RUNNING|None|7|/a|b\n")
	want := []Task{{"5", 1, "PENDING", "ReqNodeNotAvail, Reserved for maintenance", "7", "/a|b"}, {"5", 0, "RUNNING", "None", "7", "/a|b"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestBothLimitsBoundAnArray(t *testing.T) {
	for text, want := range map[string]int{
		"MaxArraySize            = 1001\nSchedulerParameters     = (null)\n":                       1001,
		"MaxArraySize            = 1001\nSchedulerParameters     = bf_continue,max_array_tasks=50": 50,
		"MaxArraySize            = 10\nSchedulerParameters     = max_array_tasks=50":               10,
		"MaxArraySize            = 0\n":                                                            0,
	} {
		if got, err := parseConfig(text).maxTasks(); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}
