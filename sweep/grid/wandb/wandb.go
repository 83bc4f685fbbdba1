// Package wandb turns a Weights & Biases sweep file into a grid.
package wandb

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 1 << 20

// file is what W&B's keys hold.
type file struct {
	Program, Name, Method string
	Command               []string
	RunCap                int `yaml:"run_cap"`
	Metric                struct{ Name, Goal string }
	Parameters            yaml.Node
	Others                map[string]any `yaml:",inline"`
}

// conversion is a grid under way.
type conversion struct {
	file
	style        string
	switchesText bool // the program gets True and False as values
	seeds        string
	args, notes  []string
}

// Convert returns the grid, and what it could not carry over, which the grid's first lines say too.
func Convert(text []byte) (grid string, notes []string, err error) {
	if len(text) > MaxBytes {
		return "", nil, fmt.Errorf("has over %d bytes, the limit", MaxBytes)
	}
	var c conversion
	// Decoding the whole first refuses repeated keys, and aliases that loop or explode.
	if err = yaml.Unmarshal(text, new(any)); err == nil {
		err = yaml.Unmarshal(text, &c.file)
	}
	if err != nil {
		return "", nil, fmt.Errorf("is not a W&B sweep file: %w", err)
	} else if c.Parameters.IsZero() {
		return "", nil, errors.New("has no parameters, so it is not a W&B sweep file")
	}
	command := c.command()
	if err := c.readParameters("", &c.Parameters); err != nil {
		return "", nil, err
	}
	search, err := c.search()
	if err != nil {
		return "", nil, err
	}
	c.noteTheRest()
	return c.write(command, search), c.notes, nil
}

func (c *conversion) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

func (c *conversion) search() (string, error) {
	const usualRuns = 32
	budgetKey, searches := map[string]string{"random": "configs", "bayes": "runs"}[c.Method]
	switch {
	case !searches && c.Method != "grid":
		return "", fmt.Errorf("has the method %q; W&B's are grid, random and bayes", c.Method)
	case !searches && c.RunCap > 0:
		c.note("run_cap: the whole grid is run; to draw some of it, add search: {configs: %d}", c.RunCap)
	case searches && c.RunCap <= 0:
		c.RunCap = usualRuns
		c.note("run_cap: there is none, and a search needs an end, so search.%s is %d", budgetKey, c.RunCap)
	}
	if !searches {
		return "", nil
	}
	return fmt.Sprintf("search: {method: %s, %s: %d}\n", c.Method, budgetKey, c.RunCap), nil
}

var unfitForName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

func (c *conversion) write(command []string, search string) string {
	var grid strings.Builder
	grid.WriteString("# Made from a W&B sweep file. Not carried over:\n")
	for _, note := range c.notes {
		fmt.Fprintf(&grid, "# - %s\n", note)
	}
	if name := strings.Trim(unfitForName.ReplaceAllString(c.Name, "-"), "-"); name != "" {
		fmt.Fprintf(&grid, "name: %.60q\n", name)
	}
	if c.seeds != "" {
		fmt.Fprintf(&grid, "seeds: %s\n", c.seeds)
		command = append(command, map[bool]string{true: "seed={seed}", false: "--seed={seed}"}[c.style == "hydra"])
	}
	for i, word := range command {
		command[i] = strconv.Quote(word)
	}
	fmt.Fprintf(&grid, "params:\n  agent: command\n  command: [%s]\n", strings.Join(command, ", "))
	if c.style != "" {
		fmt.Fprintf(&grid, "  flag_style: %s\n", c.style)
	}
	grid.WriteString("  # read: tensorboard # or monitor, or csv\n")
	if len(c.args) > 0 {
		fmt.Fprintf(&grid, "  args:\n    %s\n", strings.Join(c.args, "\n    "))
	}
	return grid.String() + search
}
