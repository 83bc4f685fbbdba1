package physics

import (
	"image/color"

	"rlsweep/physics/internal/rigid"
)

func (l *lander) Draw() Scene {
	c := newCanvas(0, 0, worldWidth, worldHeight, float64(rigid.StepSeconds))
	c.fill(groundColor, placement{}, append(points(l.terrain[:]), [2]float64{worldWidth, 0}, [2]float64{0, 0})...)
	for _, foot := range points([]rigid.Vec{l.terrain[4], l.terrain[6]}) {
		at := placement{x: foot[0], y: foot[1]}
		c.box(limbColor, at, -0.04, 0, 0.04, 1.6)
		c.fill(markColor, at, [2]float64{0, 1.6}, [2]float64{0, 1.1}, [2]float64{0.8, 1.35})
	}
	hull := placementOf(&l.world.Hull)
	if main := l.engines.main; main > 0 {
		c.fill(flameColor, hull, [2]float64{-0.2, -0.3}, [2]float64{0, -0.3 - main}, [2]float64{0.2, -0.3})
	}
	if side := l.engines.side; side != 0 {
		c.fill(flameColor, hull, [2]float64{0, 0.15}, [2]float64{-1.3 * side, 0.35}, [2]float64{0, 0.55})
	}
	drawPart(c, limbColor, &l.world.Legs[0], l.leg)
	drawPart(c, limbColor, &l.world.Legs[1], l.leg)
	drawPart(c, bodyColor, &l.world.Hull, l.hull)
	return c.Scene
}

func drawPart(c *canvas, paint color.RGBA, body *rigid.Body, part rigid.Part) {
	c.fill(paint, placementOf(body), points(part.Corners)...)
}

func placementOf(b *rigid.Body) placement {
	return placement{float64(b.Origin().X), float64(b.Origin().Y), float64(b.Angle())}
}

func points(corners []rigid.Vec) [][2]float64 {
	wide := make([][2]float64, len(corners))
	for i, corner := range corners {
		wide[i] = [2]float64{float64(corner.X), float64(corner.Y)}
	}
	return wide
}
