package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Widths in points, of one and two columns of a two-column paper: 3.25 and 6.75 inches.
const (
	OneColumn  = 234
	TwoColumns = 486
)

// sheet is the room and the type that a figure is drawn with.
type sheet struct {
	width, panelHeight vg.Length
	margin, typeSize   vg.Length
	alone              bool // no page gives the title and the legend
}

func (f *Figure) onPage() sheet { return sheet{f.width, f.height, 8, 10, false} }

func (f *Figure) inPrint(width vg.Length) sheet {
	const shrink = 0.72
	return sheet{width, shrink * f.height, 3, 8, true}
}

// Panels sets figures side by side, in as many rows as a width needs. height is that of a row.
func Panels(panels []*Figure, width, height float64) *Figure {
	return &Figure{panels: panels, width: vg.Length(width), height: vg.Length(height)}
}

// Height is that on a page.
func (f *Figure) Height() float64 { return float64(f.height) }

func (f *Figure) parts() []*Figure {
	if f.panels != nil {
		return f.panels
	}
	return []*Figure{f}
}

// grid makes the rows about equally full.
func (f *Figure) grid(s sheet) (rows, across int) {
	const few = 3
	n, narrowest := len(f.parts()), 14*s.typeSize
	if n <= few {
		narrowest = 18 * s.typeSize
	}
	most := max(1, int(s.width/narrowest))
	rows = (n + most - 1) / most
	return rows, (n + rows - 1) / rows
}

func (f *Figure) drawPanels(c draw.Canvas, s sheet) {
	rows, across := f.grid(s)
	plots := make([][]*plot.Plot, rows)
	for row := range plots {
		plots[row] = make([]*plot.Plot, across)
	}
	for i, panel := range f.parts() {
		p := panel.typeset(s, s.width/vg.Length(across))
		if panel.Title != "" && (f.panels != nil || s.alone) {
			p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = " ", sans(s.typeSize), s.typeSize/2 // room for drawTitle
		}
		if i%across > 0 {
			p.Y.Label.Text = ""
			if panel.namedRows {
				p.Y.Tick.Marker = plot.ConstantTicks{}
			}
		}
		plots[i/across][i%across] = p
	}
	canvases := plot.Align(plots, draw.Tiles{Rows: rows, Cols: across, PadX: s.typeSize, PadY: s.typeSize / 2}, c)
	for i, panel := range f.parts() {
		p, tile := plots[i/across][i%across], canvases[i/across][i%across]
		if p.Draw(tile); p.Title.Text != "" {
			drawTitle(tile, p.DataCanvas(tile), panel.Title, s)
		}
	}
}

// drawTitle centres a title over the data, as far as it fits there. A plot would centre it over the axis labels too.
func drawTitle(tile, data draw.Canvas, title string, s sheet) {
	style := writing(s.typeSize+0.5, Ink, draw.XCenter)
	title = fit(title, style, tile.Size().X)
	tile.FillText(style, vg.Point{X: min(data.Center().X, tile.Max.X-style.Width(title)/2), Y: data.Max.Y + s.typeSize}, title)
}

// typeset returns a copy of the plot, with its lettering made to fit a width.
func (f *Figure) typeset(s sheet, width vg.Length) *plot.Plot {
	const axisAndMargins, gap = 6.5, 4
	p := *f.plot
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Label.Padding = sans(s.typeSize), sans(s.typeSize-1), s.typeSize/3
	}
	room, style := width-axisAndMargins*s.typeSize, &p.X.Tick.Label
	if names, ok := p.X.Tick.Marker.(plot.ConstantTicks); ok {
		if slices.ContainsFunc(names, func(t plot.Tick) bool { return style.Width(t.Label)+gap > room/vg.Length(len(names)) }) {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/5, draw.XRight, draw.YTop
		}
	} else if _, round := p.X.Tick.Marker.(roundTicks); round && room < 15*s.typeSize {
		p.X.Tick.Marker = roundTicks(4)
	}
	return &p
}

// fit cuts text short where it is too wide.
func fit(words string, style text.Style, width vg.Length) string {
	const longest = 200
	words = Shorten(words, longest)
	for n := len([]rune(words)); n > 1 && style.Width(words) > width; n-- {
		words = Shorten(words, n-1)
	}
	return words
}

const (
	legendSample = 20 // the length of a key's line
	legendLine   = 11
)

// placedKey is a key, and where its line starts, from the legend's top left corner.
type placedKey struct {
	Key
	at vg.Point
}

// flow sets a legend's keys in lines, as words are.
func flow(keys []Key, s sheet) (placed []placedKey, height vg.Length) {
	style, room, x := writing(s.typeSize, Ink, draw.XLeft), s.width-2*s.margin, vg.Length(0)
	for _, key := range keys {
		key.Text = fit(key.Text, style, room-legendSample-s.typeSize)
		width := legendSample + s.typeSize/2 + style.Width(key.Text)
		if height == 0 || x+width > room {
			x, height = 0, height+legendLine
		}
		placed, x = append(placed, placedKey{key, vg.Point{X: x, Y: legendLine/2 - height}}), x+width+s.typeSize
	}
	return placed, height
}

func drawLegend(c draw.Canvas, corner vg.Point, keys []placedKey, s sheet) {
	for _, key := range keys {
		at := corner.Add(key.at)
		if key.Marker {
			c.DrawGlyphNoClip(key.Style.marker(), at.Add(vg.Point{X: legendSample - 4}))
		} else {
			c.StrokeLine2(key.Style.line(), at.X, at.Y, at.X+legendSample, at.Y)
		}
		c.FillText(writing(s.typeSize, Ink, draw.XLeft), at.Add(vg.Point{X: legendSample + s.typeSize/2}), key.Text)
	}
}
