package child

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Launch is what a grid says of how all a job's programs are started.
type Launch struct {
	Prefix    []string // goes before the program, like conda run -n rl
	Python    string   // in place of python and python3
	Variables []string // KEY=VALUE
}

var pythonName = regexp.MustCompile(`^python[\d.]*$`)

// IsPython reports whether a word of a command names an interpreter of Python.
func IsPython(word string) bool { return pythonName.MatchString(filepath.Base(word)) }

// GymPython is the interpreter that plays Gymnasium's environments.
func (l Launch) GymPython() string { return cmp.Or(l.Python, os.Getenv("SWEEP_PYTHON"), "python3") }

// Command returns the words that start a program, from any folder.
func (l Launch) Command(args []string) []string {
	args = slices.Clone(args)
	if l.Python != "" && (args[0] == "python" || args[0] == "python3" || args[0] == l.Python) {
		args[0] = fromAnywhere(l.Python, true)
	}
	var words []string
	for i, word := range l.Prefix {
		words = append(words, fromAnywhere(word, i == 0))
	}
	// Else conda holds back all that the program prints until it ends, and passes on no input.
	if len(words) > 1 && filepath.Base(words[0]) == "conda" && words[1] == "run" && !slices.Contains(words, "--no-capture-output") {
		words = slices.Insert(words, 2, "--no-capture-output")
	}
	return append(words, args...)
}

// fromAnywhere makes the path of a file absolute, but follows no link: a virtual environment's Python is one.
func fromAnywhere(word string, isProgram bool) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(word, "~/") {
		return home + word[1:]
	}
	if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && (!isProgram || strings.Contains(word, "/")) {
		word, _ = filepath.Abs(word) // the working folder is there, since the file is
	}
	return word
}

// Check refuses a launcher that is missing, or a Python that is. args is the program.
func (l Launch) Check(args []string) error {
	program := l.Command(args)[0]
	_, err := exec.LookPath(program)
	switch {
	case err == nil:
		return nil
	case len(l.Prefix) > 0:
		return fmt.Errorf("launch: there is no program %s; name one on the PATH, or give its path", program)
	case l.Python != "" && program == fromAnywhere(l.Python, true):
		return fmt.Errorf("python: there is no interpreter %s; give the path of one, like .venv/bin/python", program)
	case IsPython(program):
		return fmt.Errorf("there is no interpreter %s; activate its environment, or set python in the grid", program)
	}
	return nil
}

// LaunchOf returns that of the job which a context belongs to.
func LaunchOf(ctx context.Context) Launch { return familyOf(ctx).Launch }

// Variables are those that a program gets beside this process's own, as KEY=VALUE. A later one beats an earlier.
func Variables(ctx context.Context, command Command) []string {
	f := familyOf(ctx)
	isOwn := func(variable string) bool {
		_, isSet := os.LookupEnv(strings.Split(variable, "=")[0])
		return isSet
	}
	all := slices.Concat(slices.DeleteFunc(append(defaultEnv(), f.Defaults...), isOwn), command.Env, f.Launch.Variables, f.Env)
	if first := slices.Concat(f.PythonPath, command.PythonPath); len(first) > 0 {
		path := os.Getenv("PYTHONPATH")
		for _, variable := range all {
			if value, ok := strings.CutPrefix(variable, "PYTHONPATH="); ok {
				path = value
			}
		}
		for _, dir := range filepath.SplitList(path) {
			dir, _ = filepath.Abs(dir) // as the program may start elsewhere
			first = append(first, dir)
		}
		all = append(all, "PYTHONPATH="+strings.Join(first, string(filepath.ListSeparator)))
	}
	return all
}

// DebugVariable names a pipe from the terminal, which the hook in Python gives a debugger for its input.
const DebugVariable = "SWEEP_DEBUG_INPUT"

// Apply returns a context whose programs start so, for use outside a job.
func (l Launch) Apply(ctx context.Context) context.Context {
	return (&Family{Log: io.Discard, Launch: l}).Adopt(ctx)
}
