package slurm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Options are arguments for sbatch. Of two that set the same thing, the later wins.
type Options []string

// values returns what is given to an option, in any of the ways that sbatch takes.
func (o Options) values(long, short string) []string {
	var values []string
	for i, word := range o {
		switch {
		case word == long || word == short && short != "":
			values = append(values, strings.Join(o[i+1:min(i+2, len(o))], ""))
		case strings.HasPrefix(word, long+"="):
			values = append(values, word[len(long)+1:])
		case short != "" && strings.HasPrefix(word, short):
			values = append(values, word[len(short):])
		}
	}
	return values
}

// CPUs returns how many CPUs each task is asked to have.
func (o Options) CPUs() int {
	cpus := 1
	for _, value := range o.values("--cpus-per-task", "-c") {
		if n, err := strconv.Atoi(value); err == nil {
			cpus = max(n, 1)
		}
	}
	return cpus
}

// Memory returns how many bytes each task is asked to have, or 0 if that is left open.
func (o Options) Memory() (bytes float64) {
	for _, size := range o.values("--mem", "") {
		bytes = parseSize(size)
	}
	for _, size := range o.values("--mem-per-cpu", "") {
		bytes = parseSize(size) * float64(o.CPUs())
	}
	return bytes
}

var sizeText = regexp.MustCompile(`^(\d+)([KMGT]?)B?$`)

// parseSize gives 0 for what it cannot read, which sbatch then judges.
func parseSize(text string) float64 {
	match := sizeText.FindStringSubmatch(strings.ToUpper(text))
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(match[1], 64)
	return n * map[string]float64{"K": 1 << 10, "": 1 << 20, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}[match[2]]
}

// Check refuses the options that would leave tasks out of step with their plan.
func (o Options) Check() error {
	for _, option := range []struct{ long, short, remedy string }{
		{"--array", "-a", "use --tasks and --throttle"},
		{"--wait", "-W", "put --wait before the --"},
		{"--test-only", "", "use --dry-run"},
		{"--wrap", "", "the tasks' script is written for you"},
		{"--clusters", "-M", "set SLURM_CLUSTERS, so that status finds the array too"},
	} {
		if o.values(option.long, option.short) != nil {
			return fmt.Errorf("%s cannot be passed to sbatch; %s", option.long, option.remedy)
		}
	}
	return nil
}

// Then returns o followed by later. Since sbatch refuses memory per node and per
// CPU together, memory in later removes memory from o.
func (o Options) Then(later Options) Options {
	if !slices.ContainsFunc(later, setsMemory) {
		return slices.Concat(o, later)
	}
	var kept Options
	for i := 0; i < len(o); i++ {
		if !setsMemory(o[i]) {
			kept = append(kept, o[i])
		} else if !strings.Contains(o[i], "=") {
			i++ // its value is the next word
		}
	}
	return append(kept, later...)
}

func setsMemory(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	return name == "--mem" || name == "--mem-per-cpu" || name == "--mem-per-gpu"
}
