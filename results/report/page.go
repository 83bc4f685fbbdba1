package report

import (
	"embed"
	"fmt"
	"html/template"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"

	"rlsweep/results/internal/figure"
	"rlsweep/results/rank"
	"rlsweep/results/words"
)

//go:embed page.html search.html page.css
var templates embed.FS

// WriteHTML writes a page that has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.ParseFS(templates, "page.html", "search.html", "page.css")
	if err != nil {
		return err
	}
	notes := r.ranking.Notes()
	if len(r.sections) > mostCharted {
		notes = append(notes, fmt.Sprintf("Only the first %d of these rankings have figures.", mostCharted))
	}
	if r.notCompared != nil {
		notes = append(notes, fmt.Sprintf("Labels are not compared over environments: %v.", r.notCompared))
	}
	return page.Execute(w, map[string]any{
		"Name": r.name, "Version": r.version, "Method": r.ranking.Method(), "Size": r.size(), "Notes": notes, "Sections": r.sections,
		"Comparison": r.comparison,
	})
}

func (r *Report) size() string {
	var configs, jobs, missing int
	for _, g := range r.ranking.Groups {
		for _, c := range g.Configs {
			configs, jobs, missing = configs+1, jobs+len(c.Runs), missing+len(c.Missing)
			if c.Confirmed != nil {
				jobs, missing = jobs+len(c.Confirmed.Runs), missing+len(c.Confirmed.Missing)
			}
		}
	}
	size := words.Counted(configs, "config") + ", " + words.Counted(jobs, "job")
	if missing+r.ranking.Unstarted > 0 {
		size += " so far"
	}
	return size
}

// SVG is safe to put in the page, since the figure has escaped all its text.
func (c chart) SVG() (template.HTML, error) {
	svg, err := c.figure.Inline()
	return template.HTML(svg), err
}

func (s *section) Group() *rank.Group { return s.group }

type legendKey struct{ Text, Color, Dashes string }

func (s *section) Legend() []legendKey { return pageLegend(s.legend(false)) }

func pageLegend(keys []figure.Key) (legend []legendKey) {
	for _, key := range keys {
		legend = append(legend, legendKey{key.Text, hex(key.Style.Color()), strings.Trim(fmt.Sprint(key.Style.Dashes()), "[]")})
	}
	return legend
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

type tableRow struct {
	Color string // if the config is featured
	Cells []tableCell
}

type tableCell struct {
	Value string
	Text  bool
	Bar   *bar
}

// bar draws a score and its interval, in percent of the cell's width.
type bar struct{ Left, Width, Score string }

func (s *section) Rows() []tableRow {
	columns, scale := s.group.Columns(), s.barScale()
	rows := make([]tableRow, len(s.group.Configs))
	for i, c := range s.group.Configs {
		if place := slices.Index(s.featured, c); place >= 0 {
			rows[i].Color = hex(s.styles[place].Color())
		}
		for _, column := range columns {
			cell := tableCell{Value: column.Cell(c), Text: column.Text}
			if column.Header == rank.IntervalHeader && !math.IsNaN(c.Score) {
				cell.Bar = newBar(c, scale)
			}
			rows[i].Cells = append(rows[i].Cells, cell)
		}
	}
	return rows
}

// barScale spans the scores and the leader's interval, and so may cut off other intervals.
func (s *section) barScale() func(float64) float64 {
	all := scores(s.group.Configs)
	low, high := slices.Min(all), slices.Max(all)
	room := (high - low) / 10
	if leader := s.group.Configs[0]; leader.Margin > room {
		room = leader.Margin
	}
	return func(value float64) float64 { return 100 * share(value, low-room, high+room) }
}

func newBar(c *rank.Config, scale func(float64) float64) *bar {
	left, right := scale(c.Score), scale(c.Score)
	if !math.IsNaN(c.Margin) {
		left, right = scale(c.Score-c.Margin), scale(c.Score+c.Margin)
	}
	percent := func(v float64) string { return fmt.Sprintf("%.1f%%", v) }
	return &bar{percent(left), percent(right - left), percent(scale(c.Score))}
}
