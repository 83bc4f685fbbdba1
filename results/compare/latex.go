package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rlsweep/results/rank"
)

// WriteLaTeX writes a tabular that needs only the package booktabs. Its comments hold
// the method and the warnings, for whoever writes the caption.
func (c *Comparison) WriteLaTeX(w io.Writer) error {
	t := &tabular{marked: map[string]bool{}}
	fmt.Fprintln(t, `% Needs \usepackage{booktabs}. A score on an environment is the interquartile mean over seeds, with a 95% t interval.`)
	if c.Baselined {
		fmt.Fprintln(t, "% A difference is the mean over the seeds shared with the baseline, with a 95% t interval.")
	}
	for _, line := range slices.Concat(c.Method(), c.Warnings) {
		fmt.Fprintln(t, "%", line)
	}
	if c.Ablated {
		c.writeAblation(t)
	} else {
		c.writeScores(t)
	}
	fmt.Fprintln(t, `\bottomrule`)
	for _, note := range footnotes {
		if t.marked[note.mark] {
			t.footnote("$^{" + note.mark + "}$" + note.text)
		}
	}
	if t.differences {
		t.footnote("Differences are from the baseline; bold ones are more than noise.")
	}
	if len(c.Shared) < len(c.Tasks) && !c.Ablated {
		t.footnote("Aggregates leave out environments with a missing cell.")
	}
	fmt.Fprintln(t, `\end{tabular}`)
	_, err := io.WriteString(w, t.String())
	return err
}

// writeScores gives each label a column.
func (c *Comparison) writeScores(t *tabular) {
	t.begin(c.Labels)
	for _, task := range c.Tasks {
		t.pair(latexText(task.Name), func(i int) (value, interval string) { return t.score(task, task.Cells[c.Labels[i]]) })
		if c.Baselined {
			t.pair(`\quad difference`, func(i int) (value, interval string) { return t.difference(task, task.Cells[c.Labels[i]]) })
		}
	}
	fmt.Fprintln(t, `\midrule`)
	for statistic, name := range []string{"Normalised IQM", "Mean", "Median", "Optimality gap"} {
		t.pair(name, func(i int) (value, interval string) {
			return c.Aggregates[i].Estimates()[statistic].latex(normalisedFormat)
		})
	}
}

// writeAblation gives each environment a column. The bases' scores come first, and then a row of differences for each other label.
func (c *Comparison) writeAblation(t *tabular) {
	var names []string
	for _, task := range c.Tasks {
		names = append(names, task.Name)
	}
	t.begin(names)
	var ablations []string
	for _, label := range slices.Sorted(slices.Values(c.Labels)) {
		if slices.ContainsFunc(c.Tasks, func(task *Task) bool { return task.Cells[label] != nil && task.Cells[label].SharedSeeds > 0 }) {
			ablations = append(ablations, label)
			continue
		}
		t.pair(latexText(label), func(i int) (value, interval string) { return t.score(c.Tasks[i], c.Tasks[i].Cells[label]) })
	}
	fmt.Fprintln(t, `\midrule`)
	for _, label := range ablations {
		t.pair(latexText(label), func(i int) (value, interval string) {
			cell := c.Tasks[i].Cells[label]
			if value, interval = t.difference(c.Tasks[i], cell); cell != nil {
				value += cell.footnoteMarks(t.marked)
			}
			return value, interval
		})
	}
}

// tabular is a LaTeX table being written.
type tabular struct {
	strings.Builder
	columns     int             // beside the rows' names
	differences bool            // it has some
	marked      map[string]bool // the footnotes that it needs
}

func (t *tabular) row(cells ...string) { fmt.Fprintln(t, strings.Join(cells, " & "), `\\`) }

func (t *tabular) begin(headers []string) {
	t.columns = len(headers)
	fmt.Fprintf(t, "\\begin{tabular}{l%s}\n\\toprule\n", strings.Repeat("c", t.columns))
	cells := []string{""}
	for _, header := range headers {
		cells = append(cells, latexText(header))
	}
	t.row(cells...)
	fmt.Fprintln(t, `\midrule`)
}

// pair sets the intervals under their values, which keeps the table narrow.
func (t *tabular) pair(name string, cell func(column int) (value, interval string)) {
	values, intervals := []string{name}, []string{""}
	for i := range t.columns {
		value, interval := cell(i)
		values, intervals = append(values, value), append(intervals, interval)
	}
	if t.row(values...); strings.Join(intervals, "") != "" {
		t.row(intervals...)
	}
}

func (t *tabular) footnote(text string) {
	t.row(fmt.Sprintf(`\multicolumn{%d}{l}{\scriptsize %s}`, 1+t.columns, text))
}

func (t *tabular) score(task *Task, cell *Cell) (value, interval string) {
	if cell == nil {
		return "--", ""
	}
	value, interval = cell.estimate().latex(task.format())
	return value + cell.footnoteMarks(t.marked), interval
}

// difference sets in bold what is more than noise.
func (t *tabular) difference(task *Task, cell *Cell) (value, interval string) {
	if cell == nil || cell.SharedSeeds == 0 {
		return "--", ""
	}
	t.differences = true
	if value, interval = cell.Change().latex(task.format()); cell.P < rank.Significance {
		value = `{\boldmath` + value + `}`
	}
	return value, interval
}

func (e Estimate) latex(format func(float64) string) (value, interval string) {
	return "$" + format(e.Value) + "$", when(e.HasInterval(), `\raisebox{0.4ex}{\scriptsize $[%s, %s]$}`, format(e.Low), format(e.High))
}

// footnotes are what a reader of the printed table must know of a cell.
var footnotes = []struct {
	mark, text string
	applies    func(*Cell) bool
}{
	{`\dagger`, "The best of several configs on these same seeds.", func(c *Cell) bool { return c.Choice == Picked }},
	{`\ddagger`, "Jobs that diverged or failed count as the worst score seen.", func(c *Cell) bool { return c.Lost > 0 }},
	{`\ast`, "Some jobs are scored short of the budget.", func(c *Cell) bool { return c.short() > 0 }},
	{`\circ`, "Run with an earlier version of the code.", func(c *Cell) bool { return len(c.Config.SupersededBy) > 0 }},
}

func (c *Cell) footnoteMarks(marked map[string]bool) string {
	var marks string
	for _, note := range footnotes {
		if note.applies(c) {
			marks, marked[note.mark] = marks+note.mark, true
		}
	}
	return when(marks != "", "$^{%s}$", marks)
}
