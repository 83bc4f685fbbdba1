package plan

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"rlsweep/param"
)

// Share is what the grid says that one job needs of its node. Zero says nothing.
type Share struct {
	GPUs   float64
	CPUs   int
	Memory string
}

// JobMemory is a key whose value has a unit.
const JobMemory = "job_memory"

const gpusKey, cpusKey = "gpus_per_job", "job_cpus"

// isShareKey reports whether a key is one of those, which are stored only where a grid sets them.
func isShareKey(key string) bool { return key == gpusKey || key == cpusKey || key == JobMemory }

func (s *Share) declare(p *param.Set) {
	s.GPUs = p.Float(gpusKey, 0, param.Between(0, 1024), "each running job sees its own share of the GPUs; 0.5 puts two on a device")
	if s.GPUs > 1 && s.GPUs != math.Trunc(s.GPUs) {
		p.Fault(gpusKey, "must be a whole number, or a part of one device, like 0.5")
	}
	s.CPUs = p.Int(cpusKey, 0, param.AtLeast(0), "the CPUs that one job needs, so that no more run than fit")
	s.Memory = p.Text(JobMemory, "", "the memory that one job needs, like 4G, so that no more run than fit")
	if s.Memory != "" && s.Bytes() < 1 {
		p.Fault(JobMemory, "must be a size with its unit, like 500M or 4G")
	}
	for _, key := range []string{gpusKey, cpusKey, JobMemory} {
		p.Incidental(key)
	}
}

var sizeText = regexp.MustCompile(`^(\d*\.?\d+) ?([KMGT])(?:I?B)?$`)

// Bytes reads Memory as Slurm would, in powers of 1024.
func (s Share) Bytes() float64 {
	match := sizeText.FindStringSubmatch(strings.ToUpper(s.Memory))
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(match[1], 64)
	return math.Ldexp(n, 10*(1+strings.Index("KMGT", match[2])))
}
