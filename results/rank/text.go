package rank

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"rlsweep/results/words"
)

// Text lays out the first top configs of each group, or all if top is 0.
func (r *Ranking) Text(top int) string {
	var out strings.Builder
	for _, g := range r.Groups {
		shown := g.Configs
		if top > 0 && top < len(shown) {
			shown = shown[:top]
			fmt.Fprintf(&out, "%s: the best %d of %d configs\n", g.Title, top, len(g.Configs))
		} else {
			fmt.Fprintf(&out, "%s: %s\n", g.Title, words.Counted(len(shown), "config"))
		}
		writeTable(&out, g.Columns(), shown)
		for _, note := range g.Notes() {
			fmt.Fprintln(&out, note)
		}
		fmt.Fprintln(&out)
	}
	for _, note := range append([]string{r.Method()}, r.Notes()...) {
		fmt.Fprintln(&out, note)
	}
	return out.String()
}

func writeTable(out *strings.Builder, columns []Column, configs []*Config) {
	table := tabwriter.NewWriter(out, 0, 0, 0, ' ', tabwriter.AlignRight)
	writeRow := func(cell func(Column) string) {
		var cells []string
		for _, column := range columns {
			cells = append(cells, cell(column))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t  "))
	}
	writeRow(func(column Column) string { return column.Header })
	for _, c := range configs {
		writeRow(func(column Column) string { return column.Cell(c) })
	}
	_ = table.Flush() // into memory
}
