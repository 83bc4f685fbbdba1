// Package wandb turns a Weights & Biases sweep file into a grid.
//
// Its aim is that the program gets the very words that W&B's agent would send. The agent writes
// each value with Python's str, after a trip through JSON that makes 1e6 a whole number. So a list
// or a nested parameter is one word, in Python's spelling. What a grid cannot say goes into notes.
package wandb

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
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
	RunCap                any `yaml:"run_cap"`
	Metric                struct{ Name, Goal string }
	Parameters            yaml.Node
	Others                map[string]any `yaml:",inline"`
}

// conversion is a grid under way.
type conversion struct {
	file
	style        string
	switchesText bool    // the program gets True and False as values
	worded       bool    // it gets each value as a word, and not as JSON
	namePrefix   *string // of each word like name=value, where those take the place of flags
	names        []string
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
	c.Method = strings.ToLower(strings.TrimSpace(c.Method))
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

// search returns the section that says how configs are chosen and scored.
func (c *conversion) search() (string, error) {
	const usualRuns = 32
	budgetKey, searches := map[string]string{"random": "configs", "bayes": "runs"}[c.Method]
	runCap := number(c.RunCap, 0)
	if runCap != math.Trunc(runCap) || runCap > 1e9 {
		return "", fmt.Errorf("has %v for run_cap, which is no whole number", c.RunCap)
	}
	runs := int(runCap)
	switch {
	case !searches && c.Method != "grid":
		return "", fmt.Errorf("has the method %q; W&B's are grid, random and bayes", c.Method)
	case !searches && runs > 0:
		c.note("run_cap: the whole grid is run; to draw some of it, add search: {configs: %d}", runs)
	case searches && runs <= 0:
		runs = usualRuns
		c.note("run_cap: there is none, and a search needs an end, so search.%s is %d", budgetKey, runs)
	}
	if !searches && c.minimizes() {
		return "score: {goal: minimize}\n", nil
	} else if !searches {
		return "", nil
	}
	minimize := ""
	if c.minimizes() {
		minimize = ", goal: minimize"
	}
	return fmt.Sprintf("search: {method: %s, %s: %d%s}\n", c.Method, budgetKey, runs, minimize), nil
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
		command = append(command, *cmp.Or(c.namePrefix, new("--"))+"seed={seed}")
	}
	if i := slices.Index(command, "{flags}"); c.namePrefix != nil {
		var words []string
		for _, name := range c.names {
			words = append(words, *c.namePrefix+name+"={args."+name+"}")
		}
		command, c.style = slices.Replace(command, i, i+1, words...), ""
	}
	for i, word := range command {
		command[i] = strconv.Quote(word)
	}
	fmt.Fprintf(&grid, "params:\n  agent: command\n  command: [%s]\n", strings.Join(command, ", "))
	if c.style != "" {
		fmt.Fprintf(&grid, "  flag_style: %s\n", c.style)
	}
	if c.Metric.Name != "" {
		fmt.Fprintf(&grid, "  read: {format: wandb, return: %q}\n", c.Metric.Name)
	} else {
		grid.WriteString("  # read: {format: wandb, return: NAME} # the name under which wandb.log gets the return\n")
	}
	if len(c.args) > 0 {
		fmt.Fprintf(&grid, "  args:\n    %s\n", strings.Join(c.args, "\n    "))
	}
	return grid.String() + search
}

// minimizes is W&B's default for a metric.
func (c *conversion) minimizes() bool {
	return c.Metric.Name != "" && !strings.EqualFold(c.Metric.Goal, "maximize")
}
