package physics

import (
	"image/color"
	"math"
)

var (
	skyColor    = color.RGBA{0x14, 0x1b, 0x2d, 0xff}
	groundColor = color.RGBA{0xb8, 0xbc, 0xc6, 0xff}
	bodyColor   = color.RGBA{0x5b, 0x9b, 0xf0, 0xff}
	limbColor   = color.RGBA{0xf2, 0xf4, 0xf8, 0xff}
	markColor   = color.RGBA{0xf5, 0xc5, 0x42, 0xff}
	flameColor  = color.RGBA{0xff, 0x7a, 0x33, 0xff}
)

// canvas builds a scene from shapes measured in metres.
type canvas struct {
	Scene
	left, bottom, width, height float64
}

func newCanvas(left, bottom, width, height, seconds float64) *canvas {
	return &canvas{Scene{Aspect: width / height, Seconds: seconds, Background: skyColor}, left, bottom, width, height}
}

// placement puts a shape's origin at (x, y) and turns it anticlockwise.
type placement struct{ x, y, angle float64 }

func (c *canvas) fill(paint color.RGBA, at placement, outline ...[2]float64) {
	sin, cos := math.Sincos(at.angle)
	points := make([][2]float64, len(outline))
	for i, p := range outline {
		x, y := at.x+cos*p[0]-sin*p[1], at.y+sin*p[0]+cos*p[1]
		points[i] = [2]float64{(x - c.left) / c.width, (y - c.bottom) / c.height}
	}
	c.Polygons = append(c.Polygons, Polygon{points, paint})
}

func (c *canvas) box(paint color.RGBA, at placement, left, bottom, right, top float64) {
	c.fill(paint, at, [2]float64{left, bottom}, [2]float64{right, bottom}, [2]float64{right, top}, [2]float64{left, top})
}

// drawCart shows a cart at x on a rail that ends at ±rail, under a pole that
// leans clockwise.
func drawCart(x, lean, rail, pole, seconds float64) Scene {
	width := 2*rail + pole
	c := newCanvas(-width/2, -width/8, width, width/2, seconds)
	c.box(groundColor, placement{}, -width/2, -pole/80, width/2, pole/80)
	for _, end := range []float64{-rail, rail} {
		c.box(markColor, placement{x: end}, -pole/60, -pole/5, pole/60, 0)
	}
	c.box(bodyColor, placement{x: x}, -pole/5, -pole/10, pole/5, pole/10)
	c.box(limbColor, placement{x: x, angle: -lean}, -pole/30, 0, pole/30, pole)
	return c.Scene
}
