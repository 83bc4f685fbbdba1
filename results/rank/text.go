package rank

import (
	"fmt"
	"strings"
	"unicode/utf8"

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
	lines := make([][]string, 1+len(configs))
	for _, column := range columns {
		cells, width := []string{column.Header}, utf8.RuneCountInString(column.Header)
		for _, c := range configs {
			cell := column.Cell(c)
			cells, width = append(cells, cell), max(width, utf8.RuneCountInString(cell))
		}
		if column.Text {
			width = -width
		}
		for i, cell := range cells {
			lines[i] = append(lines[i], fmt.Sprintf("%*s", width, cell))
		}
	}
	for _, line := range lines {
		fmt.Fprintln(out, strings.TrimRight(strings.Join(line, "  "), " "))
	}
}
