package rank

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results/score"
	"rlsweep/results/words"
)

// none stands in a cell that has no value.
const none = "-"

const tableDigits = 4

// Column is one column of a group's table.
type Column struct {
	Header string
	Text   bool // words, as against numbers
	Cell   func(*Config) string
}

// IntervalHeader heads the column of the scores' intervals.
const IntervalHeader = "95% interval"

// Columns lays out the group's table.
func (g *Group) Columns() []Column {
	format := g.ScoreFormat(tableDigits)
	columns := []Column{
		{"rank", false, func(c *Config) string { return strconv.Itoa(c.Rank) }},
		{"label", true, func(c *Config) string { return Printable(c.Label) }},
	}
	if g.count(func(c *Config) bool { return g.mark(c) != "" }) > 0 {
		columns = append(columns, Column{"note", true, g.mark})
	}
	for _, key := range g.shownKeys() {
		columns = append(columns, Column{Printable(key), false, func(c *Config) string {
			if p, ok := c.Setting(key); ok {
				return Display(p)
			}
			return none
		}})
	}
	if g.count(func(c *Config) bool { return c.Confirmed != nil }) > 0 {
		columns = append(columns, Column{"confirmed", false, func(c *Config) string { return format(c.confirmedScore()) }})
	}
	if g.count(func(c *Config) bool { return c.Favoured }) > 0 {
		columns = append(columns, Column{"mean", false, func(c *Config) string { return format(score.Mean(c.Scores)) }})
	}
	columns = append(columns, []Column{
		{"score", false, func(c *Config) string { return format(c.Score) }},
		{IntervalHeader, false, func(c *Config) string {
			return ifKnown(c.Margin, format(c.Score-c.Margin)+" to "+format(c.Score+c.Margin))
		}},
		{"seeds", true, (*Config).seedsCell},
	}...)
	if g.lengthWarning() != "" {
		columns = append(columns, Column{"steps", false, func(c *Config) string { return ifKnown(c.Steps, fmt.Sprintf("%.0f", c.Steps)) }})
	}
	versus := "vs leader"
	if g.Baselined {
		versus = "vs baseline"
	}
	return append(columns, []Column{
		{"success", false, func(c *Config) string { return ifKnown(c.Success, fmt.Sprintf("%.0f%%", 100*c.Success)) }},
		{"solved at", false, func(c *Config) string { return ifKnown(c.SolvedAt, fmt.Sprintf("%.0f", c.SolvedAt)) }},
		{"cpu", false, func(c *Config) string { return ifKnown(c.Seconds, words.Span(c.Seconds)) }},
		{versus, false, func(c *Config) string {
			if !known(c.DifferenceMargin) {
				return format(c.Difference)
			}
			return format(c.Difference) + " ± " + format(c.DifferenceMargin)
		}},
		{"p", false, func(c *Config) string { return c.PText() }},
		{"config", true, func(c *Config) string { return Printable(c.ID) }},
	}...)
}

// ScoreFormat is the [Format] of the group's scores.
func (g *Group) ScoreFormat(digits int) func(float64) string {
	var scores []float64
	for _, c := range g.Configs {
		scores = append(scores, c.Score)
	}
	return Format(scores, digits)
}

// Format gives the largest of scores so many digits, and the others as many decimals.
func Format(scores []float64, digits int) func(float64) string {
	var largest float64
	for _, value := range scores {
		if known(value) {
			largest = max(largest, math.Abs(value))
		}
	}
	style := byte('g')
	if largest >= 1e-4 && largest < 1e9 {
		style, digits = 'f', max(0, digits-1-int(math.Floor(math.Log10(largest))))
	}
	return func(v float64) string { return ifKnown(v, strconv.FormatFloat(v, style, digits, 64)) }
}

func (c *Config) seedsCell() string {
	cell := strconv.Itoa(len(c.Runs))
	if c.onFewerSeeds() {
		cell += fmt.Sprintf(" of %d", c.FullSeeds)
	}
	return cell + Flaws(c.Runs)
}

// Flaws counts the runs that have each, as in " (1 failed)".
func Flaws(runs []Run) (text string) {
	diverged, failed, short := Count(runs)
	add := func(n int, flaw string) {
		if n > 0 {
			text += fmt.Sprintf(" (%d %s)", n, flaw)
		}
	}
	add(diverged, "diverged")
	add(failed, "failed")
	add(short, "short")
	return text
}

func (g *Group) mark(c *Config) string {
	switch {
	case c.superseded():
		return "superseded"
	case c.picked():
		return c.Pick.mark()
	case g.isBaseline(c):
		return "baseline"
	case c.Contender:
		return "contender"
	case c.leftBehind():
		return "dropped"
	}
	return ""
}

func (g *Group) isBaseline(c *Config) bool {
	if g.Baselined {
		return c.Reference == c
	}
	return c.isBaseline
}

// Ablated reports whether the group is one base with its ablations, whose labels say how they differ.
func (g *Group) Ablated() bool {
	return len(g.Configs) > 1 && g.count(func(c *Config) bool { return c.Base == nil }) == 1
}

func (g *Group) shownKeys() []string {
	if g.Ablated() {
		return nil
	}
	return g.Varying
}

// PText is the p-value for a table.
func (c Contrast) PText() string {
	if c.P < 0.001 {
		return "<0.001"
	}
	return ifKnown(c.P, fmt.Sprintf("%.3f", c.P))
}

func known(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func ifKnown(v float64, text string) string {
	if !known(v) {
		return none
	}
	return text
}

// Describe names a config by its label and the parameters that vary.
func (g *Group) Describe(c *Config) string {
	parts := []string{Printable(c.Label)}
	for _, key := range g.shownKeys() {
		if p, ok := c.Setting(key); ok {
			parts = append(parts, Printable(key)+"="+Display(p))
		}
	}
	if mark := g.mark(c); mark != "" {
		parts = append(parts, "("+mark+")")
	}
	return strings.Join(parts, " ")
}

func (g *Group) count(matches func(*Config) bool) int {
	return len(slices.DeleteFunc(slices.Clone(g.Configs), func(c *Config) bool { return !matches(c) }))
}
