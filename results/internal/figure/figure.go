// Package figure draws charts in one style, as SVG, PNG or PDF.
//
// A [Figure] collects marks in the data's units, as layers over a gonum plot. Nothing is placed until
// it is rendered (render.go), so one figure serves a page and a paper's column, each with its own
// size of type and legend (layout.go). A [Style] is a colour, a dash pattern and a marker (style.go).
package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours that are no config's.
var (
	Ink   = color.NRGBA{0x24, 0x2b, 0x36, 0xff}
	Muted = color.NRGBA{0x8a, 0x94, 0xa3, 0xff}
	faint = color.NRGBA{0xe8, 0xeb, 0xf0, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}
)

// Fade gives a colour an opacity from 0 to 1.
func Fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

// XY is a point in the data's units.
type XY struct{ X, Y float64 }

// Key is one entry of a legend.
type Key struct {
	Text   string
	Style  Style
	Marker bool // in place of a line
}

// Figure is one chart. Later marks are painted over earlier ones.
type Figure struct {
	Title  string // drawn in files, and over a panel
	Legend []Key  // drawn in files; a page has one of its own

	plot          *plot.Plot
	width, height vg.Length
	gridlines     bool
	namedRows     bool
	panels        []*Figure // in place of a plot
}

// New starts a figure, whose size on a page is in points.
func New(xLabel, yLabel string, width, height float64) *Figure {
	f := &Figure{plot: plot.New(), width: vg.Length(width), height: vg.Length(height), gridlines: true}
	f.plot.X.Label.Text, f.plot.Y.Label.Text = xLabel, yLabel
	for _, axis := range []*plot.Axis{&f.plot.X, &f.plot.Y} {
		axis.Label.TextStyle.Color, axis.Tick.Label.Color = Ink, Ink
		axis.Tick.Marker, axis.Tick.Length, axis.Padding = roundTicks(6), 3, 2
		axis.Color, axis.Tick.Color = Muted, Muted
	}
	f.plot.Add(layer(f.drawGridlines))
	return f
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func writing(size vg.Length, c color.Color, align draw.XAlignment) text.Style {
	return text.Style{Color: c, Font: sans(size), XAlign: align, YAlign: draw.YCenter, Handler: plot.DefaultTextHandler}
}

// layer paints marks, given the map from data to the canvas.
type layer func(c draw.Canvas, place func(XY) vg.Point)

func (l layer) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	l(c, func(point XY) vg.Point { return vg.Point{X: x(point.X), Y: y(point.Y)} })
}

// add widens the axes to hold points, and paints them. Points out of all reason are left out.
func (f *Figure) add(points []XY, paint func(draw.Canvas, []vg.Point)) {
	const limit = 1e150
	var kept []XY
	for _, p := range points {
		if math.Abs(p.X) < limit && math.Abs(p.Y) < limit {
			kept = append(kept, p)
			f.plot.X.Min, f.plot.X.Max = min(f.plot.X.Min, p.X), max(f.plot.X.Max, p.X)
			f.plot.Y.Min, f.plot.Y.Max = min(f.plot.Y.Min, p.Y), max(f.plot.Y.Max, p.Y)
		}
	}
	f.plot.Add(layer(func(c draw.Canvas, place func(XY) vg.Point) {
		placed := make([]vg.Point, len(kept))
		for i, p := range kept {
			placed[i] = place(p)
		}
		paint(c, placed)
	}))
}

// Line joins points. One point alone becomes a dot.
func (f *Figure) Line(points []XY, c color.NRGBA, width float64) {
	if len(points) == 1 {
		f.Dots(points, c, 2*width)
		return
	}
	f.add(points, func(canvas draw.Canvas, placed []vg.Point) {
		canvas.StrokeLines(draw.LineStyle{Color: c, Width: vg.Length(width)}, placed)
	})
}

// Area fills an outline.
func (f *Figure) Area(outline []XY, c color.NRGBA) {
	f.add(outline, func(canvas draw.Canvas, placed []vg.Point) { canvas.FillPolygon(c, placed) })
}

// Dots marks points.
func (f *Figure) Dots(points []XY, c color.NRGBA, radius float64) {
	f.add(points, func(canvas draw.Canvas, placed []vg.Point) {
		for _, p := range placed {
			canvas.DrawGlyphNoClip(draw.GlyphStyle{Color: c, Radius: vg.Length(radius), Shape: draw.CircleGlyph{}}, p)
		}
	})
}

// Cell paints the square around a point of two category axes. Strength, from 0 to 1, darkens it.
func (f *Figure) Cell(at XY, strength float64, label string) {
	const half = 0.485 // leaves a hairline between cells
	light, dark := [3]float64{0xf1, 0xf6, 0xfb}, [3]float64{0x0b, 0x4f, 0x94}
	mix := func(i int) uint8 { return uint8(light[i] + strength*(dark[i]-light[i])) }
	f.gridlines = false
	f.Area([]XY{{at.X - half, at.Y - half}, {at.X + half, at.Y - half}, {at.X + half, at.Y + half}, {at.X - half, at.Y + half}},
		color.NRGBA{mix(0), mix(1), mix(2), 0xff})
	lettering := Ink
	if strength > 0.55 {
		lettering = white
	}
	f.plot.Add(layer(func(c draw.Canvas, place func(XY) vg.Point) {
		c.FillText(writing(8, lettering, draw.XCenter), place(at), label)
	}))
}

func (f *Figure) drawGridlines(c draw.Canvas, place func(XY) vg.Point) {
	if !f.gridlines {
		return
	}
	for _, tick := range f.plot.Y.Tick.Marker.Ticks(f.plot.Y.Min, f.plot.Y.Max) {
		y := place(XY{f.plot.X.Min, tick.Value}).Y
		c.StrokeLine2(draw.LineStyle{Color: faint, Width: 0.7}, c.Min.X, y, c.Max.X, y)
	}
}

// Shorten cuts text to so many characters.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
