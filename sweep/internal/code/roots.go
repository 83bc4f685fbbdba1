package code

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rlsweep/scripts"
	"rlsweep/sweep/internal/child"
)

// Started is a program with the way in which it is started.
type Started struct {
	*Program
	child.Launch
}

// project is where a sweep's code lies.
type project struct {
	places
	roots []string
	named map[string]bool // the paths of the files that commands or patterns name
}

// findProject finds the roots of the programs' scripts and modules, and of Python's editable installs.
func findProject(ctx context.Context, programs []Started) (p project, err error) {
	if p.places, err = here(); err != nil {
		return p, err
	}
	p.named = map[string]bool{}
	fileAt, realOf := memo(isFile), memo(realPath)
	declaredBy := memo(func(patterns string) []string { return declared(strings.Split(patterns, "\x00")) })
	questions := map[string]*question{}
	for _, program := range programs {
		if script, ok := scriptOf(program.Words, fileAt); ok {
			p.addScript(script.path)
		}
		for _, m := range mentions(program.Words) {
			if fileAt(m.path) {
				p.named[p.absolute(m.path)], p.named[realOf(m.path)] = true, true
			}
		}
		if len(program.Patterns) > 0 {
			p.addRoot(rootOf(p.WorkDir))
			for _, path := range declaredBy(strings.Join(program.Patterns, "\x00")) {
				p.named[p.absolute(path)] = true
			}
		}
		if python := program.python(); python != nil {
			key := fmt.Sprint(python, program.Variables)
			questions[key] = cmp.Or(questions[key], &question{python, program.Variables, map[string]bool{}})
			for _, name := range program.modules() {
				questions[key].modules[name] = true
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(questions)) {
		packages := questions[key].ask(ctx)
		for _, name := range slices.Sorted(maps.Keys(packages)) {
			p.addPackage(name, realPath(packages[name]))
		}
	}
	return p, ctx.Err()
}

func memo[V any](find func(string) V) func(string) V {
	known := map[string]V{}
	return func(key string) V {
		if _, ok := known[key]; !ok {
			known[key] = find(key)
		}
		return known[key]
	}
}

func (p *project) addRoot(root string) {
	if !slices.Contains(p.roots, root) {
		p.roots = append(p.roots, root)
	}
}

func (p *project) addScript(path string) {
	root := rootOf(filepath.Dir(realPath(path)))
	if p.addRoot(root); filepath.IsAbs(path) && root != "/" {
		p.Anchored[root] = root
	}
}

// addPackage gives a package keys of its own unless it moves with the working folder.
func (p *project) addPackage(name, dir string) {
	root := rootOf(dir)
	near := within(root, p.WorkDir) || within(p.WorkDir, root) || slices.ContainsFunc(p.roots, func(other string) bool { return within(root, other) })
	if p.addRoot(root); !near {
		p.Anchored[packageKey(name)] = root
	}
}

// python is the command that starts the program's interpreter, or nil if it has none that we can tell.
func (s Started) python() []string {
	switch {
	case s.Gym:
		return s.Command([]string{s.GymPython()})
	case len(s.Words) > 0 && child.IsPython(s.Words[0]):
		return s.Command(s.Words[:1])
	}
	return nil
}

// question asks one Python where modules and editable installs lie.
type question struct {
	python, variables []string
	modules           map[string]bool
}

// ask returns their folders by name. A Python that cannot say may well run on the nodes,
// and then what its jobs import is read in place.
func (q *question) ask(ctx context.Context) (folders map[string]string) {
	const patience = time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	args := slices.Concat(q.python[1:], []string{"-c", scripts.Locate}, slices.Sorted(maps.Keys(q.modules)))
	command := exec.CommandContext(ctx, q.python[0], args...)
	command.Env, command.WaitDelay = append(os.Environ(), q.variables...), time.Second
	output, _ := command.Output()
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n")) // a launcher may print something first
	_ = json.Unmarshal(lines[len(lines)-1], &folders)
	return folders
}
