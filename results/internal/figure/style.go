package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// palette is Okabe and Ito's, whose colours the colour-blind can tell apart, with a darker yellow.
var palette = []color.NRGBA{
	{0x00, 0x72, 0xb2, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x8c, 0x80, 0x10, 0xff}, {0x00, 0x00, 0x00, 0xff},
}

var (
	dashes = [][]vg.Length{nil, {5, 2}, {1.3, 1.5}, {6, 1.6, 1.3, 1.6}, {10, 2.5}, {3, 3}, {5, 1.5, 1.3, 1.5, 1.3, 1.5}}
	shapes = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}, draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
)

// Style is a series' colour, dashes and marker, so that it can be told from others
// in grey too. The first 56 all differ.
type Style int

// Color is one of eight.
func (s Style) Color() color.NRGBA { return palette[int(s)%len(palette)] }

// Dashes are the lengths of strokes and gaps in points, or none for a solid line.
func (s Style) Dashes() []vg.Length { return dashes[int(s)%len(dashes)] }

func (s Style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.Color(), Width: 1.4, Dashes: s.Dashes()}
}

func (s Style) marker() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.Color(), Radius: 3, Shape: shapes[int(s)%len(shapes)]}
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := 1.15 * style.Radius
	var outline vg.Path
	outline.Move(at.Add(vg.Point{X: r}))
	for _, corner := range []vg.Point{{Y: r}, {X: -r}, {Y: -r}} {
		outline.Line(at.Add(corner))
	}
	outline.Close()
	c.Fill(outline)
}

// Curve joins points in a series' style. One point alone becomes its marker.
func (f *Figure) Curve(points []XY, s Style) {
	if len(points) == 1 {
		f.Mark(points[0], s)
		return
	}
	f.add(points, func(canvas draw.Canvas, placed []vg.Point) { canvas.StrokeLines(s.line(), placed) })
}

// Band shades an outline that belongs to a series.
func (f *Figure) Band(outline []XY, s Style) {
	if len(outline) == 2 { // that of a single point
		f.Line(outline, Fade(s.Color(), 0.4), 3)
		return
	}
	f.Area(outline, Fade(s.Color(), 0.14))
}

// Mark puts a series' marker on a point.
func (f *Figure) Mark(at XY, s Style) {
	f.add([]XY{at}, func(canvas draw.Canvas, placed []vg.Point) {
		for _, p := range placed {
			canvas.DrawGlyphNoClip(s.marker(), p)
		}
	})
}
