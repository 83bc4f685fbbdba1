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

// option is one that this package reads, under its full name.
type option struct {
	name, value string
	first, last int // the words that it takes up
}

// readOptions maps the options that this package reads to their letters.
var readOptions = map[string]string{
	"--array": "a", "--clusters": "M", "--cpus-per-gpu": "", "--cpus-per-task": "c", "--export": "",
	"--mem": "", "--mem-per-cpu": "", "--mem-per-gpu": "", "--mincpus": "", "--ntasks": "n", "--ntasks-per-node": "",
	"--partition": "p", "--test-only": "", "--wait": "W", "--wrap": "",
}

// plainLetters take no value, and so another option can follow in the same word, as in -HW.
const plainLetters = "HOQsv"

// spelledOut reads a word as getopt does, which takes any unambiguous start of a name.
func spelledOut(word string) (name, value string, attached bool) {
	if strings.HasPrefix(word, "--") {
		name, value, attached = strings.Cut(word, "=")
		if _, exact := readOptions[name]; exact {
			return name, value, attached
		}
	} else if letters, ok := strings.CutPrefix(word, "-"); ok {
		word = strings.TrimLeft(letters, plainLetters)
	} else {
		return "", "", false
	}
	var fits []string
	for full, letter := range readOptions {
		if name == "" && letter != "" && strings.HasPrefix(word, letter) {
			return full, word[1:], len(word) > 1
		} else if name != "" && strings.HasPrefix(full, name) {
			fits = append(fits, full)
		}
	}
	if len(fits) != 1 {
		return "", "", false
	}
	return fits[0], value, attached
}

// given returns the options with any of the names, in order.
func (o Options) given(names ...string) (found []option) {
	for i, word := range o {
		name, value, attached := spelledOut(word)
		if !slices.Contains(names, name) {
			continue
		}
		last := i
		if !attached && i+1 < len(o) {
			last, value = i+1, o[i+1]
		}
		found = append(found, option{name, value, i, last})
	}
	return found
}

// value returns what an option is given last, or nothing.
func (o Options) value(name string) (value string) {
	for _, given := range o.given(name) {
		value = given.value
	}
	return value
}

func (o Options) count(name string) int { return max(number(o.value(name)), 1) }

// processes is how many Slurm is asked to make room for in each task.
func (o Options) processes() int { return max(o.count("--ntasks"), o.count("--ntasks-per-node")) }

// CPUs returns how many CPUs each task is asked to have.
func (o Options) CPUs() int {
	return max(o.count("--cpus-per-task")*o.processes(), o.count("--mincpus"), o.count("--cpus-per-gpu"))
}

// Memory returns how many bytes each task is asked to have, or 0 if that is left open.
func (o Options) Memory() (bytes float64) {
	if size := o.value("--mem-per-cpu"); size != "" && o.value("--cpus-per-gpu") == "" {
		return parseSize(size) * float64(o.CPUs())
	}
	return parseSize(o.value("--mem"))
}

// SetsMemory reports whether any option says how much memory a task gets.
func (o Options) SetsMemory() bool { return o.given("--mem", "--mem-per-cpu", "--mem-per-gpu") != nil }

// number gives 0 for what is not one.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

var sizeText = regexp.MustCompile(`^(\d+(?:\.\d+)?)([KMGT]?)B?$`)

// parseSize gives 0 for what it cannot read, which sbatch then judges.
func parseSize(text string) float64 {
	match := sizeText.FindStringSubmatch(strings.ToUpper(text))
	if match == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(match[1], 64)
	return n * map[string]float64{"K": 1 << 10, "": 1 << 20, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}[match[2]]
}

const otherCluster = "set SLURM_CLUSTERS, so that status finds the array too"

// Check refuses the options that would leave tasks out of step with their plan.
func (o Options) Check() error {
	for _, option := range []struct{ name, remedy string }{
		{"--array", "use --tasks and --throttle"},
		{"--wait", "put --wait before the --"},
		{"--test-only", "use --dry-run"},
		{"--wrap", "the tasks' script is written for you"},
		{"--clusters", otherCluster},
	} {
		if o.given(option.name) != nil {
			return fmt.Errorf("%s cannot be passed to sbatch; %s", option.name, option.remedy)
		}
	}
	return nil
}

// rivals are the sets of options that sbatch refuses together.
var rivals = [][]string{{"--mem", "--mem-per-cpu", "--mem-per-gpu"}, {"--cpus-per-task", "--cpus-per-gpu"}}

// Then returns o followed by later, less what sbatch would refuse beside later.
func (o Options) Then(later Options) Options {
	kept := slices.Clone(o)
	for _, names := range rivals {
		if later.given(names...) == nil {
			continue
		}
		for _, beaten := range slices.Backward(kept.given(names...)) {
			kept = slices.Delete(kept, beaten.first, min(beaten.last+1, len(kept)))
		}
	}
	return append(kept, later...)
}
