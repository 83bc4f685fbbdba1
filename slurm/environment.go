package slurm

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// UnderEnvironment returns the options that keep the shell's variables from
// taking anything from the tasks, and a note on each that still has a say.
func (o Options) UnderEnvironment(environment []string) (options Options, notes []string, err error) {
	shell := map[string]string{}
	heeded := Followed(environment)
	for _, setting := range sbatchEnvironment(environment) {
		name, value, _ := strings.Cut(setting, "=")
		shell[name] = value
	}
	if cluster := shell["SBATCH_CLUSTERS"]; cluster != "" && cluster != shell["SLURM_CLUSTERS"] {
		return nil, nil, errors.New("SBATCH_CLUSTERS is set, which only sbatch reads; unset it and " + otherCluster)
	}
	switch export := shell["SBATCH_EXPORT"]; {
	case o.value("--export") != "":
		if !exportsAll(o.value("--export")) {
			notes = append(notes, exportNote(o.value("--export")))
		}
	case export == "" || strings.EqualFold(export, "ALL"):
	case exportsAll(export):
		heeded = append(heeded, "SBATCH_EXPORT="+export)
	default:
		all := "--export=ALL"
		if !strings.EqualFold(export, "NONE") && !strings.EqualFold(export, "NIL") {
			all += "," + export
		}
		o = Options{all}.Then(o)
		notes = append(notes, fmt.Sprintf("tasks get your variables in spite of SBATCH_EXPORT=%s; to withhold them, pass --export=%[1]s to sbatch", export))
	}
	if len(heeded) > 0 {
		slices.Sort(heeded)
		notes = append(notes, "sbatch also follows these variables, where no option beats them: "+ShellLine(heeded...))
	}
	return o, notes, nil
}

// Followed returns the variables that sbatch takes for options. A task that submits an array may no longer have them.
func Followed(environment []string) []string {
	return slices.DeleteFunc(sbatchEnvironment(environment), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == "SBATCH_EXPORT" || !strings.HasPrefix(name, "SBATCH_") && name != "SLURM_HINT" && name != "SLURM_CLUSTERS"
	})
}

func exportsAll(export string) bool {
	return slices.Contains(strings.Split(strings.ToUpper(export), ","), "ALL")
}

func exportNote(export string) string {
	return "with --export=" + export + ", tasks lack your shell's other variables, such as SWEEP_PYTHON and its PATH; to keep them, pass --export=ALL to sbatch"
}

// ExportNote says so if this job was submitted without its shell's variables.
func ExportNote() string {
	if export := os.Getenv("SLURM_EXPORT_ENV"); export != "" && !exportsAll(export) {
		return exportNote(export) + " (SBATCH_EXPORT sets it too)"
	}
	return ""
}

var (
	// These are the user's own, and describe no job.
	userChosen = []string{"SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_CLUSTERS", "SLURM_JWT", "SLURM_HINT"}
	// Tasks would believe the first four, and the last would keep sbatch from returning.
	neverPassed = []string{"SLURM_CPUS_PER_TASK", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_RESTART_COUNT", "SBATCH_WAIT"}
)

// sbatchEnvironment drops the variables that describe an enclosing job. A new job
// would inherit those that it does not set, such as memory that it was never given.
func sbatchEnvironment(environment []string) []string {
	inJob := slices.ContainsFunc(environment, func(setting string) bool { return strings.HasPrefix(setting, "SLURM_JOB_ID=") })
	return slices.DeleteFunc(slices.Clone(environment), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(neverPassed, name) || inJob && strings.HasPrefix(name, "SLURM_") && !slices.Contains(userChosen, name)
	})
}

// CorrectEnvironment makes the variables that tell this process its CPUs and
// memory agree with the job. Slurm leaves the submitting shell's where it sets
// none, and gives the CPUs of only one of the processes of "sbatch -n 2 -c 2".
func (j Job) CorrectEnvironment() error {
	var errs []error
	for name, field := range map[string]string{"SLURM_MEM_PER_NODE": "MinMemoryNode", "SLURM_MEM_PER_CPU": "MinMemoryCPU"} {
		if parseSize(j.fields[field]) == 0 {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	said, given := number(os.Getenv("SLURM_CPUS_PER_TASK")), number(os.Getenv("SLURM_CPUS_ON_NODE"))
	if said == number(j.fields["CPUs/Task"]) {
		given = min(given, max(said*j.fields.processes(), number(j.fields["MinCPUsNode"])))
	}
	if said > 0 && given > 0 {
		errs = append(errs, os.Setenv("SLURM_CPUS_PER_TASK", fmt.Sprint(given)))
	}
	return errors.Join(errs...)
}
