package figure

import (
	"bytes"
	"fmt"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const printDensity = 300 // dots per inch

// Inline returns an svg element for a page, without the title and the legend.
func (f *Figure) Inline() (string, error) {
	svg, err := f.render("svg", f.onPage())
	if err != nil {
		return "", err
	}
	return string(svg[bytes.Index(svg, []byte("<svg")):]), nil
}

// File returns the figure with its title and legend, in the format svg, png or pdf. It is to be printed
// unscaled, over one or two columns. 0 gives two to a figure that is wider than that on a page.
func (f *Figure) File(format string, columns int) ([]byte, error) {
	if columns == 2 || columns == 0 && f.width > TwoColumns {
		return f.render(format, f.inPrint(TwoColumns))
	}
	return f.render(format, f.inPrint(OneColumn))
}

func (f *Figure) render(format string, s sheet) ([]byte, error) {
	var legend []placedKey
	var legendHeight vg.Length
	if s.alone {
		legend, legendHeight = flow(f.Legend, s)
	}
	rows, _ := f.grid(s)
	width, height := s.width, vg.Length(rows)*s.panelHeight+legendHeight
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = vgsvg.New(width, height)
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(printDensity))}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(width, height)}
	default:
		return nil, fmt.Errorf("no figure format %q; use svg, png or pdf", format)
	}
	whole := draw.New(canvas)
	whole.SetColor(white)
	whole.Fill(whole.Path())
	f.drawPanels(draw.Crop(whole, s.margin, -s.margin, s.margin+legendHeight, -s.margin), s)
	drawLegend(whole, vg.Point{X: s.margin, Y: legendHeight + s.margin/2}, legend, s)

	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	if format != "svg" {
		return file.Bytes(), nil
	}
	// Text was laid out in Liberation Sans. Where that is lacking, these have the same widths.
	const family = `"font-family:Liberation Sans`
	return bytes.ReplaceAll(file.Bytes(), []byte(family), []byte(family+",Arial,Helvetica,sans-serif")), nil
}
