package compare

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteLaTeX writes a tabular that needs only the package booktabs, with a column for each
// label. Its comments hold the method and the warnings, for whoever writes the caption.
func (c *Comparison) WriteLaTeX(w io.Writer) error {
	var out strings.Builder
	row := func(cells ...string) { fmt.Fprintln(&out, strings.Join(cells, " & "), `\\`) }
	fmt.Fprintln(&out, `% Needs \usepackage{booktabs}. An environment's row is the interquartile mean over seeds, with a 95% t interval.`)
	for _, line := range slices.Concat(c.Method(), c.Warnings) {
		fmt.Fprintln(&out, "%", line)
	}
	header := []string{""}
	for _, label := range c.Labels {
		header = append(header, latexText(label))
	}
	fmt.Fprintf(&out, "\\begin{tabular}{l%s}\n\\toprule\n", strings.Repeat("c", len(c.Labels)))
	row(header...)
	fmt.Fprintln(&out, `\midrule`)
	marked := map[string]bool{}
	for _, t := range c.Tasks {
		values, intervals := []string{latexText(t.Name)}, []string{""}
		for _, label := range c.Labels {
			value, interval := "--", ""
			if cell := t.Cells[label]; cell != nil {
				value, interval = cell.estimate().latex(t.format())
				value += cell.footnoteMarks(marked)
			}
			values, intervals = append(values, value), append(intervals, interval)
		}
		writePair(row, values, intervals)
	}
	fmt.Fprintln(&out, `\midrule`)
	for i, name := range []string{"Normalised IQM", "Mean", "Median", "Optimality gap"} {
		values, intervals := []string{name}, []string{""}
		for _, a := range c.Aggregates {
			value, interval := a.Estimates()[i].latex(normalisedFormat)
			values, intervals = append(values, value), append(intervals, interval)
		}
		writePair(row, values, intervals)
	}
	fmt.Fprintln(&out, `\bottomrule`)
	footnote := func(text string) { row(fmt.Sprintf(`\multicolumn{%d}{l}{\scriptsize %s}`, 1+len(c.Labels), text)) }
	for _, note := range footnotes {
		if marked[note.mark] {
			footnote("$^{" + note.mark + "}$" + note.text)
		}
	}
	if len(c.Shared) < len(c.Tasks) {
		footnote("Aggregates leave out environments with a missing cell.")
	}
	fmt.Fprintln(&out, `\end{tabular}`)
	_, err := io.WriteString(w, out.String())
	return err
}

// writePair sets the intervals under their values, which keeps the table narrow.
func writePair(row func(...string), values, intervals []string) {
	if row(values...); strings.Join(intervals, "") != "" {
		row(intervals...)
	}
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
	{`\ddagger`, "Diverged jobs count as the worst score seen.", func(c *Cell) bool { return c.diverged() > 0 }},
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
