package physics

import "image/color"

// Drawer is an [Env] that can be watched. The built-in ones are Drawers as
// opened, before [Limit] wraps them.
type Drawer interface {
	// Draw shows the state after the last Reset or Step.
	Draw() Scene
}

// Scene is one frame: filled polygons, painted in order over a background. The
// viewport runs from (0, 0) at the bottom left to (1, 1) at the top right, and
// polygons may reach beyond it.
type Scene struct {
	Aspect     float64 // the picture's width over its height
	Seconds    float64 // the simulated time between frames
	Background color.RGBA
	Polygons   []Polygon
}

// Polygon is a filled outline that does not cross itself.
type Polygon struct {
	Points [][2]float64 // x, y
	Color  color.RGBA
}
