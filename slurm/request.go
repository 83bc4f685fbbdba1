package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Request is what a job asked for, as sbatch options that ask for it again.
// Slurm does not record which values were typed and which it filled in.
type Request struct {
	Chosen  []string // these differ from the cluster's defaults, so the user chose them
	Assumed []string // these may be defaults, and so give way to a grid's settings
	Lost    []string // what cannot be asked for again, in words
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

// requester gathers a Request from all that tells of a job.
type requester struct {
	Request
	job, partition record
	cluster        config
	getenv         func(string) string
	typed          Options // shown from Slurm 25.11, without its quotes
}

func request(job, partition record, cluster config, getenv func(string) string) Request {
	r := requester{job: job, partition: partition, cluster: cluster, getenv: getenv, typed: strings.Fields(job["SubmitLine"])}
	r.add("--account", job["Account"], false)
	r.add("--qos", job["QOS"], false)
	r.addPartitions()
	r.add("--job-name", job["JobName"], false)
	r.addTimes()
	r.addCPUs()
	r.addThreads()
	r.addMemory()
	r.addGeneric()
	r.addSharing()
	r.addPlainFields()
	return r.Request
}

func (r *requester) add(option, value string, chosen bool) {
	switch {
	case value == "":
	case chosen:
		r.Chosen = append(r.Chosen, option+"="+value)
	default:
		r.Assumed = append(r.Assumed, option+"="+value)
	}
}

// addPartitions looks for a list such as a,b, of which a running job shows only the one that it got.
func (r *requester) addPartitions() {
	got := r.job["Partition"]
	asked := cmp.Or(r.typed.value("--partition"), r.getenv("SBATCH_PARTITION"))
	if !slices.Contains(strings.Split(asked, ","), got) {
		asked = got
	}
	r.add("--partition", asked, strings.Contains(asked, ",") || r.partition["Default"] != "YES")
	if !strings.Contains(asked, ",") && r.typed.value("--partition") == "" {
		r.Lost = append(r.Lost, "any partition but "+got+", if you listed several")
	}
}

func (r *requester) addTimes() {
	standard := r.partition["DefaultTime"]
	if standard == "NONE" {
		standard = r.partition["MaxTime"]
	}
	if r.job["TimeLimit"] != standard {
		r.add("--time", r.job["TimeLimit"], true)
	}
	if deadline := number(r.job["Deadline"]); deadline > 0 {
		r.add("--deadline", time.Unix(int64(deadline), 0).Format("2006-01-02T15:04:05"), true)
	}
}

// addSharing goes by Exclusive where Slurm shows it, from 26.05, since an
// ordinary job then has OverSubscribe=NO, which in older versions is --exclusive.
func (r *requester) addSharing() {
	shared := r.job["OverSubscribe"]
	exclusive, shown := r.job["Exclusive"]
	if !shown {
		exclusive = cmp.Or(map[string]string{"NO": "NODE", "EXCLUSIVE": "NODE"}[shared], shared)
	}
	switch {
	case exclusive == "NODE":
		r.Chosen = append(r.Chosen, "--exclusive")
	case exclusive == "USER" || exclusive == "MCS" || exclusive == "TOPO":
		r.add("--exclusive", strings.ToLower(exclusive), true)
	case shown && exclusive != "NO":
		r.Lost = append(r.Lost, "Exclusive="+exclusive)
	case shared == "YES":
		r.Chosen = append(r.Chosen, "--oversubscribe")
	}
}

func (r *requester) addPlainFields() {
	for _, copied := range []struct{ option, field string }{
		{"--constraint", "Features"}, {"--prefer", "Prefer"}, {"--reservation", "Reservation"}, {"--licenses", "Licenses"},
		{"--nodelist", "ReqNodeList"}, {"--exclude", "ExcNodeList"}, {"--nice", "Nice"}, {"--time-min", "TimeMin"},
		{"--core-spec", "CoreSpec"}, {"--thread-spec", "ThreadSpec"}, {"--network", "Network"}, {"--container", "Container"},
		{"--comment", "Comment"}, {"--extra", "Extra"}, {"--mail-user", "MailUser"}, {"--mail-type", "MailType"},
	} {
		if value := r.job[copied.field]; value != "0" && value != "*" && value != "NONE" {
			r.add(copied.option, value, true)
		}
	}
	if r.job["Requeue"] == "0" {
		r.Chosen = append(r.Chosen, "--no-requeue")
	}
	for _, field := range []string{"TresPerSocket", "TresBind", "TresFreq", "CPU_min_freq", "CPU_max_freq", "CPU_governor", "BurstBuffer", "ClusterFeatures", "MCS_label", "Switches"} {
		if value := r.job[field]; value != "" {
			r.Lost = append(r.Lost, fmt.Sprintf("%s=%s", field, value))
		}
	}
	r.Lost = append(r.Lost, "what scontrol does not show, such as --signal and --wckey")
}
