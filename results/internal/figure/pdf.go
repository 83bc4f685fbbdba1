package figure

import (
	"image/color"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfCanvas works around two faults of vgpdf.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor undoes the multiplication by alpha, which vgpdf would show as darkness.
func (c pdfCanvas) SetColor(shade color.Color) {
	if straight, ok := shade.(color.NRGBA); ok {
		shade = color.RGBA(straight)
	}
	c.Canvas.SetColor(shade)
}

// FillString gives vgpdf the one encoding that it can show. Other text, such as Greek, is drawn as shapes.
func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if western, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		c.Canvas.FillString(face, at, western)
		return
	}
	for _, letter := range text {
		if shape := outline(face, at, letter); len(shape) > 0 {
			c.Fill(shape)
		}
		at.X += face.Width(string(letter))
	}
}

// outline is a box for a letter that the font lacks.
func outline(face font.Face, at vg.Point, letter rune) (shape vg.Path) {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	glyph, _ := face.Face.GlyphIndex(nil, letter) // the built-in font is sound
	segments, _ := face.Face.LoadGlyph(nil, glyph, em, nil)
	place := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / vg.Length(em)))
	}
	var pen vg.Point
	for _, s := range segments {
		switch from := pen; s.Op {
		case sfnt.SegmentOpMoveTo:
			pen = place(s.Args[0])
			shape.Move(pen)
		case sfnt.SegmentOpLineTo:
			pen = place(s.Args[0])
			shape.Line(pen)
		default: // a TrueType font's curves are quadratic, and PDF's are cubic
			pen = place(s.Args[1])
			pull := place(s.Args[0]).Scale(2)
			shape.CubeTo(from.Add(pull).Scale(1.0/3), pen.Add(pull).Scale(1.0/3), pen)
		}
	}
	return shape
}
