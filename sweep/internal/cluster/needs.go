package cluster

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"rlsweep/slurm"
	"rlsweep/sweep/internal/plan"
)

// needs are the most that the grid says any job needs.
type needs struct {
	gpus, bytes, grace float64
	cpus               int
}

func needsOf(p *plan.Plan) (most needs) {
	for i := range p.Configs {
		c := &p.Configs[i]
		most.gpus, most.bytes, most.cpus = max(most.gpus, c.Share.GPUs), max(most.bytes, c.Share.Bytes()), max(most.cpus, c.Share.CPUs)
		most.grace = max(most.grace, c.GraceSeconds)
	}
	return most
}

// jobsAtOnce is how many a task has the CPUs for.
func (s *submission) jobsAtOnce() int {
	fitting := max(1, s.sbatch.CPUs()/max(1, s.needs.cpus))
	if s.needs.cpus > 0 {
		return min(cmp.Or(s.Workers, fitting), fitting)
	}
	return cmp.Or(s.Workers, fitting)
}

var asksForGPUs = regexp.MustCompile(`(?m)^(--gpus|--gres|--tres|-G|SBATCH_(GPUS|GRES|TRES))`)

// provide asks for what the jobs need, where the user has not said what a task gets.
// Sites name their GPUs in too many ways for that.
func (s *submission) provide(chosen slurm.Options) error {
	const requeueing = 10 // seconds, after the grace
	n := s.needs
	if notice := math.Ceil(n.grace) + requeueing; notice > slurm.Notice {
		s.sbatch = slurm.Options{fmt.Sprintf("--signal=B:USR1@%.0f", notice)}.Then(s.sbatch)
	}
	if n.cpus > 1 && s.sbatch.CPUs() == 1 {
		s.sbatch = s.sbatch.Then(slurm.Options{fmt.Sprintf("--cpus-per-task=%d", n.cpus)})
	}
	switch asked := s.sbatch.Memory(); {
	case chosen.SetsMemory() && asked > 0 && asked < n.bytes:
		return fmt.Errorf("job_memory is %.0f MiB, and each task would get %.0f MiB; ask for more, with a unit, like 4G", n.bytes/(1<<20), asked/(1<<20))
	case n.bytes > 0 && !chosen.SetsMemory():
		s.sbatch = s.sbatch.Then(slurm.Options{fmt.Sprintf("--mem=%.0fM", math.Ceil(n.bytes*float64(s.jobsAtOnce())/(1<<20)))})
	}
	if n.gpus > 0 && !asksForGPUs.MatchString(strings.Join(slices.Concat(s.sbatch, os.Environ()), "\n")) {
		fmt.Fprintf(s.Log, "warning: gpus_per_job is set, and no option asks Slurm for GPUs; add the like of --gres=gpu:%.0f to slurm.options\n", math.Ceil(n.gpus))
	}
	return nil
}
