package slurm

import (
	"cmp"
	"context"
	"os"
	"regexp"
	"strings"
)

// Request is what a job asked for, as sbatch options that ask for it again.
// Slurm does not record which values were typed and which it filled in.
type Request struct {
	Chosen  []string // these differ from the cluster's defaults, so the user chose them
	Assumed []string // these may be defaults, and so give way to a grid's settings
}

// Request works out the options for an array whose tasks each get what this job got.
func (j Job) Request(ctx context.Context) (Request, error) {
	settings, err := readConfig(ctx)
	if err != nil {
		return Request{}, err
	}
	name, _, _ := strings.Cut(j.fields["Partition"], ",")
	partition, err := ask(ctx, "scontrol", "--all", "show", "partition", name)
	if err != nil {
		return Request{}, err
	}
	return request(j.fields, parseRecord(partition), settings, os.Getenv), nil
}

func request(job, partition record, cluster config, getenv func(string) string) Request {
	var r Request
	add := func(option, value string, chosen bool) {
		switch {
		case value == "":
		case chosen:
			r.Chosen = append(r.Chosen, option+"="+value)
		default:
			r.Assumed = append(r.Assumed, option+"="+value)
		}
	}
	add("--account", job["Account"], false)
	add("--qos", job["QOS"], false)
	add("--partition", job["Partition"], partition["Default"] != "YES")
	add("--job-name", job["JobName"], false)

	defaultTime := partition["DefaultTime"]
	if defaultTime == "NONE" {
		defaultTime = partition["MaxTime"]
	}
	if job["TimeLimit"] != defaultTime {
		add("--time", job["TimeLimit"], true)
	}

	// A task is one process, so the CPUs of "sbatch -n 4" all go to it.
	if cmp.Or(job["NumTasks"], "1") != "1" {
		add("--cpus-per-task", getenv("SLURM_CPUS_ON_NODE"), true)
	} else if getenv("SLURM_CPUS_PER_TASK") != "" {
		add("--cpus-per-task", job["CPUs/Task"], true)
	}

	// scontrol rounds memory to sizes such as 1.50G, which sbatch refuses.
	for _, m := range []struct{ option, field, variable, standard string }{
		{"--mem", "MinMemoryNode", "SLURM_MEM_PER_NODE", "DefMemPerNode"},
		{"--mem-per-cpu", "MinMemoryCPU", "SLURM_MEM_PER_CPU", "DefMemPerCPU"},
	} {
		mebibytes := getenv(m.variable)
		if cmp.Or(job[m.field], "0") != "0" && mebibytes != partition[m.standard] && mebibytes != cluster[m.standard] {
			add(m.option, mebibytes, true)
		}
	}

	add("--gres", strings.Join(generic(job["TresPerNode"], job["TresPerJob"], job["TresPerTask"]), ","), true)
	for _, copied := range []struct{ option, field string }{
		{"--constraint", "Features"}, {"--reservation", "Reservation"}, {"--licenses", "Licenses"},
		{"--nodelist", "ReqNodeList"}, {"--exclude", "ExcNodeList"}, {"--nice", "Nice"}, {"--tmp", "MinTmpDiskNode"},
		{"--comment", "Comment"}, {"--mail-user", "MailUser"}, {"--mail-type", "MailType"},
	} {
		if value := job[copied.field]; value != "0" {
			add(copied.option, value, true)
		}
	}
	if job["OverSubscribe"] == "NO" {
		r.Chosen = append(r.Chosen, "--exclusive")
	}
	if job["Requeue"] == "0" {
		r.Chosen = append(r.Chosen, "--no-requeue")
	}
	return r
}

// Versions of Slurm show one GPU as gres:gpu:1, gres/gpu:1 or gres/gpu=1.
var genericResource = regexp.MustCompile(`\bgres[:/]([^,]+)`)

// generic lists the generic resources, such as GPUs, in the form that --gres takes.
// Per node, per job and per task are all one for a single process.
func generic(lists ...string) []string {
	var resources []string
	for _, match := range genericResource.FindAllStringSubmatch(strings.Join(lists, ","), -1) {
		resources = append(resources, strings.ReplaceAll(match[1], "=", ":"))
	}
	return resources
}
