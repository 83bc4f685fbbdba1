package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/results/npz"
	"rlsweep/rl"
	"rlsweep/scripts"
)

// Checkpoint is a job's trained arrays, and what a player must know of its environment.
type Checkpoint struct {
	Job    results.Job
	Arrays []rl.Array
	Env    string // see [results.DescribeEnv]
}

// HasPlayer reports whether the Python player knows an agent.
func HasPlayer(agent string) bool {
	return strings.Contains(policySource("player"), "\n    "+strconv.Quote(agent)+": ")
}

// Policy writes policy.py and params.npz into a folder, which it makes if need be.
func Policy(f *results.Folder, c Checkpoint, to string) error {
	player, program := joinPlayer(), filepath.Join(to, "policy.py")
	opening, _, _ := strings.Cut(player, "\n")
	switch old, err := os.ReadFile(program); {
	case err == nil && !strings.HasPrefix(string(old), opening):
		return results.BadRequest("%s is a file of your own; give another folder", program)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return results.BadRequest("%s cannot hold the policy (%v); give another folder", to, errors.Unwrap(err))
	}
	err := f.WriteFile(filepath.Join(to, "params.npz"), func(w io.Writer) error {
		archive := npz.NewWriter(w)
		f.Checkpoints().Describe(archive, c.Job)
		archive.Text(results.EnvEntry, c.Env)
		for _, a := range c.Arrays {
			archive.Array(a)
		}
		return archive.Close()
	})
	if err != nil {
		return err
	}
	return f.WriteFile(program, disk.Bytes([]byte(player)))
}

func policySource(module string) string {
	text, _ := scripts.Policy.ReadFile("policy/" + module + ".py") // a test joins them all
	return string(text)
}

var importLine = regexp.MustCompile(`(?m)^(?:from (\S+) )?import .*\n`)

// joiner makes one file of the player's modules.
type joiner struct {
	seen, imports, bodies []string
}

// joinPlayer puts the player's own opening first, then all imports, then each module after those that it uses.
func joinPlayer() string {
	var j joiner
	opening := j.add("player")
	slices.Sort(j.imports) // which puts that of __future__ first, where it must be
	return fmt.Sprintf("\"\"\"%s\"\"\"\n\n%s\n\n%s\n", opening, strings.Join(slices.Compact(j.imports), ""), strings.Join(j.bodies, "\n\n\n"))
}

// add returns the module's docstring.
func (j *joiner) add(module string) (docstring string) {
	j.seen = append(j.seen, module)
	docstring, body, _ := strings.Cut(strings.TrimPrefix(policySource(module), `"""`), `"""`)
	for _, match := range importLine.FindAllStringSubmatch(body, -1) {
		if own, ok := strings.CutPrefix(match[1], "."); !ok {
			j.imports = append(j.imports, match[0])
		} else if !slices.Contains(j.seen, own) {
			j.add(own)
		}
	}
	heading, _, _ := strings.Cut(docstring, "\n")
	j.bodies = append(j.bodies, "# "+heading+"\n\n"+strings.TrimSpace(importLine.ReplaceAllString(body, "")))
	return docstring
}
