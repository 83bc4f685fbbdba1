package machine

import (
	"runtime"
	"strings"
	"testing"
)

func TestAllocationBeatsTheNode(t *testing.T) {
	for _, test := range []struct {
		variables string
		cpus      int
		memory    float64
	}{
		{"", runtime.GOMAXPROCS(0), systemMemory()},
		{"SLURM_CPUS_ON_NODE=64 SLURM_CPUS_PER_TASK=4 SLURM_MEM_PER_CPU=100", 4, 400 << 20},
		{"SLURM_CPUS_ON_NODE=3 SLURM_MEM_PER_NODE=2048", 3, 2 << 30},
		{"SLURM_CPUS_ON_NODE=1 SLURM_MEM_PER_NODE=0", 1, systemMemory()},
	} {
		for _, name := range []string{"SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK", "SLURM_MEM_PER_CPU", "SLURM_MEM_PER_NODE"} {
			t.Setenv(name, "")
		}
		for assignment := range strings.FieldsSeq(test.variables) {
			name, value, _ := strings.Cut(assignment, "=")
			t.Setenv(name, value)
		}
		if CPUs() != test.cpus || Memory() != test.memory {
			t.Errorf("%s: %d CPUs and %g bytes, want %d and %g", test.variables, CPUs(), Memory(), test.cpus, test.memory)
		}
	}
}
