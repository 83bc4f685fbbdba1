package compare

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"rlsweep/results/rank"
	"rlsweep/results/words"
)

// Table is one part of the outcome, in words. Its first row is the header.
type Table struct {
	Title string
	Rows  [][]string
}

// Tables lays out the comparison for a terminal or a page.
func (c *Comparison) Tables() []Table {
	tables := []Table{c.aggregateTable(), c.improvementTable(), c.profileTable(), c.cellTable(), c.differenceTable(), c.rangeTable()}
	for _, t := range tables {
		for _, row := range t.Rows {
			for i, cell := range row {
				row[i] = rank.Printable(cell)
			}
		}
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 1 })
}

// WriteText writes the tables, the method and the warnings.
func (c *Comparison) WriteText(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range c.Tables() {
		fmt.Fprintln(out, t.Title)
		for _, row := range t.Rows {
			fmt.Fprintln(out, strings.Join(row, "\t"))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, strings.Join(c.Method(), "\n"))
	for _, warning := range c.Warnings {
		fmt.Fprintln(out, "Warning:", warning)
	}
	return out.Flush()
}

func normalisedFormat(v float64) string {
	if math.Abs(v) >= 1e6 {
		return fmt.Sprintf("%.3g", v)
	}
	return fmt.Sprintf("%.3f", v)
}

func (e Estimate) text(format func(float64) string) string {
	return format(e.Value) + when(e.HasInterval(), " [%s, %s]", format(e.Low), format(e.High))
}

func (c *Comparison) aggregateTable() Table {
	t := Table{"Normalised score over " + words.Counted(len(c.Shared), "environment") + ", with 95% intervals", [][]string{append([]string{"label"}, Statistics...)}}
	for _, a := range c.Aggregates {
		row := []string{a.Label}
		for _, e := range a.Estimates() {
			row = append(row, e.text(normalisedFormat))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (c *Comparison) improvementTable() Table {
	t := Table{"Probability of improvement: that a job beats another label's on the same environment", [][]string{{"label", "over", "probability"}}}
	for _, i := range c.Improvements {
		if i.Ahead {
			t.Rows = append(t.Rows, []string{i.Label, i.Over, i.text(normalisedFormat)})
		}
	}
	return t
}

func (c *Comparison) profileTable() Table {
	thresholds := []float64{0, 0.25, 0.5, 0.75, 1}
	t := Table{"Performance profile: the share of jobs above a normalised score", [][]string{{"label"}}}
	for _, threshold := range thresholds {
		t.Rows[0] = append(t.Rows[0], fmt.Sprint("> ", threshold))
	}
	for _, a := range c.Aggregates {
		row := []string{a.Label}
		for _, p := range a.Profile {
			if slices.Contains(thresholds, p.X) {
				row = append(row, fmt.Sprintf("%.0f%%", 100*p.Value))
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (c *Cell) estimate() Estimate { return Estimate{c.Score, c.Score - c.Margin, c.Score + c.Margin} }

// format gives all of a task's scores the same decimals.
func (t *Task) format() func(float64) string {
	const digits = 4
	var scores []float64
	for _, cell := range t.Cells {
		scores = append(scores, cell.Score)
	}
	return rank.Format(scores, digits)
}

func (c *Comparison) cellTable() Table {
	t := Table{"Each environment: the interquartile mean over seeds, with a 95% t interval",
		[][]string{{"environment", "label", "score", "normalised", "seeds", "steps", "config"}}}
	for _, task := range c.Tasks {
		for _, label := range c.Labels {
			cell := task.Cells[label]
			if cell == nil {
				t.Rows = append(t.Rows, []string{task.Name, label, "missing", "-", "0", "-", "-"})
				continue
			}
			seeds := strconv.Itoa(len(cell.Runs)) + when(cell.Choice == Confirmed, " fresh") + rank.Flaws(cell.Runs)
			config := cell.Config.ID + when(cell.Choice == Picked, ", best of %d", cell.Among) + when(len(cell.Config.SupersededBy) > 0, ", superseded")
			t.Rows = append(t.Rows, []string{
				task.Name, label, cell.estimate().text(task.format()), orNone(task.Range.Normalised(cell.Score), "%.3f"), seeds, orNone(cell.Steps, "%.0f"), config,
			})
		}
	}
	return t
}

func orNone(v float64, format string) string {
	if math.IsNaN(v) {
		return "-"
	}
	return fmt.Sprintf(format, v)
}

func (c *Comparison) rangeTable() Table {
	meanings := map[string]string{given: "given by --range", builtIn: "built in: random play to solved", observed: "observed: the worst job to the best"}
	t := Table{"Ranges", [][]string{{"environment", "0 to 1", "source"}}}
	for _, task := range c.Tasks {
		t.Rows = append(t.Rows, []string{task.Name, task.Range.String(), meanings[task.Range.Source]})
	}
	return t
}
