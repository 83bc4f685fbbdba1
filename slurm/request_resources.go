package slurm

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (r *requester) addCPUs() {
	cpus, perGPU := number(r.job["CPUs/Task"]), amountPerGPU(r.job["CpusPerTres"])
	switch {
	case perGPU != "" && r.getenv("SLURM_CPUS_PER_TASK") == "":
		r.add("--cpus-per-gpu", perGPU, !r.byDefault("DefCpuPerGPU", perGPU))
	case r.job.processes() > 1: // a task is one process, so the CPUs of "sbatch -n 4" all go to it
		cpus = number(r.getenv("SLURM_CPUS_ON_NODE"))
		r.add("--cpus-per-task", r.getenv("SLURM_CPUS_ON_NODE"), true)
	case cpus > 1 || r.getenv("SLURM_CPUS_PER_TASK") == "1":
		r.add("--cpus-per-task", r.job["CPUs/Task"], true)
	}
	if number(r.job["MinCPUsNode"]) > max(cpus, 1) {
		r.add("--mincpus", r.job["MinCPUsNode"], true)
	}
	if nodes := number(r.job["NumNodes"]); nodes > 1 {
		r.Lost = append(r.Lost, fmt.Sprintf("%d of the %d nodes, as a task runs on one", nodes-1, nodes))
	}
}

// addThreads gives the hint or else the shape, as sbatch refuses both together.
func (r *requester) addThreads() {
	if hint := cmp.Or(r.getenv("SLURM_HINT"), r.getenv("SBATCH_HINT")); hint != "" {
		r.add("--hint", hint, true)
	} else if shape := strings.Split(r.job["ReqB:S:C:T"], ":"); len(shape) == 4 {
		for i, count := range []string{r.job["Socks/Node"], shape[2], shape[3]} {
			if number(count) > 0 {
				r.add([]string{"--sockets-per-node", "--cores-per-socket", "--threads-per-core"}[i], count, true)
			}
		}
	}
}

func (r *requester) addMemory() {
	perNode, perCPU := mebibytes(r.job["MinMemoryNode"]), mebibytes(r.job["MinMemoryCPU"])
	perGPU := amountPerGPU(r.job["MemPerTres"])
	// Where no memory is given by default, a job that asks for none shows as --mem=0 does.
	hasDefault := slices.ContainsFunc([]string{"DefMemPerNode", "DefMemPerCPU"}, func(name string) bool {
		return number(r.partition[name])+number(r.cluster[name]) > 0
	})
	switch {
	case r.typed.value("--mem") == "0":
		r.add("--mem", "0", true)
	case perGPU != "" && (perNode+perCPU == "" || r.getenv("SLURM_MEM_PER_GPU") != ""):
		r.add("--mem-per-gpu", perGPU, !r.byDefault("DefMemPerGPU", perGPU))
	case perNode != "" && !r.byDefault("DefMemPerNode", perNode):
		r.add("--mem", perNode, true)
	case perCPU != "" && !r.byDefault("DefMemPerCPU", perCPU):
		r.add("--mem-per-cpu", perCPU, true)
	case perNode+perCPU == "" && hasDefault:
		r.add("--mem", "0", true)
	}
	r.add("--tmp", mebibytes(r.job["MinTmpDiskNode"]), true)
}

// byDefault reports whether a job gets the value without asking.
func (r *requester) byDefault(setting, value string) bool {
	if number(r.partition[setting]) > 0 {
		return r.partition[setting] == value
	}
	jobDefaults := strings.Split(r.partition["JobDefaults"]+","+r.cluster["JobDefaults"], ",")
	return r.cluster[setting] == value || slices.Contains(jobDefaults, setting+"="+value)
}

// mebibytes rewrites a size such as 1.50G, which scontrol shows and sbatch refuses. It gives nothing for 0.
func mebibytes(size string) string {
	if n := math.Ceil(parseSize(size) / (1 << 20)); n > 0 {
		return strconv.Itoa(int(n))
	}
	return ""
}

// addGeneric asks for GPUs and the like. Per node and per job are all one on a single node.
func (r *requester) addGeneric() {
	var asked []string
	for _, field := range []string{"TresPerNode", "TresPerJob", "TresPerTask"} {
		for _, resource := range generic(r.job[field]) {
			if field == "TresPerTask" {
				resource.count *= max(r.job.processes()/max(number(r.job["NumNodes"]), 1), 1)
			}
			if !slices.ContainsFunc(asked, func(a string) bool { return strings.HasPrefix(a, resource.name+":") }) {
				asked = append(asked, resource.name+":"+resource.amount())
			}
		}
	}
	r.add("--gres", strings.Join(asked, ","), true)
	r.add("--gres-flags", map[string]string{"Yes": "enforce-binding", "No": "disable-binding"}[r.job["GresEnforceBind"]], true)
}

// resource is an amount of a generic resource, such as 2 of gpu:a100.
type resource struct {
	name, unit string
	count      int
}

func (r resource) amount() string { return strconv.Itoa(r.count) + r.unit }

// Versions of Slurm show one GPU as gpu:1, gres:gpu:1, gres/gpu:1 or gres/gpu=1.
var genericResource = regexp.MustCompile(`^(?:gres[:/])?([^/]+?)(?:[:=](\d+)([KMGT]?))?$`)

func generic(list string) (resources []resource) {
	for item := range strings.SplitSeq(list, ",") {
		if match := genericResource.FindStringSubmatch(item); match != nil && match[1] != "cpu" {
			resources = append(resources, resource{match[1], match[3], number(cmp.Or(match[2], "1"))})
		}
	}
	return resources
}

func amountPerGPU(list string) string {
	for _, resource := range generic(list) {
		if resource.name == "gpu" {
			return resource.amount()
		}
	}
	return ""
}
