package film

import (
	"image"
	"math"
	"slices"
)

// fill paints the pixels whose centres lie inside an outline, which is given in
// the viewport's units. Hard edges keep the palette to the scene's own colours.
func fill(frame *image.Paletted, outline [][2]float64, colour uint8) {
	width, height := float64(frame.Rect.Dx()), float64(frame.Rect.Dy())
	column := func(x float64) int { return int(math.Round(min(max(x, 0), 1) * width)) }
	var crossings []float64
	for row := range frame.Rect.Dy() {
		y := 1 - (float64(row)+0.5)/height
		crossings = crossings[:0]
		for i, a := range outline {
			if b := outline[(i+1)%len(outline)]; (a[1] > y) != (b[1] > y) {
				crossings = append(crossings, a[0]+float64((y-a[1])/(b[1]-a[1])*(b[0]-a[0])))
			}
		}
		slices.Sort(crossings)
		for span := range slices.Chunk(crossings, 2) {
			for x := column(span[0]); x < column(span[1]); x++ {
				frame.SetColorIndex(x, row, colour)
			}
		}
	}
}
