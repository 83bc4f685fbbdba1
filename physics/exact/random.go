package exact

import (
	"math"
	"math/rand/v2"
)

// ziggurat covers a falling density with layers of equal area, after Marsaglia and
// Tsang, 2000. Layer 0 is the base with the tail, and layer 1 the top.
type ziggurat struct {
	edge    float64 // where the tail starts
	density func(x float64) float64
	layers  []layer
}

type layer struct {
	inside      uint32  // draws below this lie under the density for sure
	unit, floor float32 // x for a draw of 1; the density at the layer's outer end
}

var (
	normal = newZiggurat(128, 1<<31, 3.442619855899, 9.91256303526217e-3,
		func(x float64) float64 { return math.Exp(-0.5 * x * x) },
		func(y float64) float64 { return math.Sqrt(-2 * math.Log(y)) })
	exponential = newZiggurat(256, 1<<32, 7.69711747013104972, 3.949659822581572e-3,
		func(x float64) float64 { return math.Exp(-x) },
		func(y float64) float64 { return -math.Log(y) })
)

func newZiggurat(layers int, draws, edge, area float64, density, inverse func(float64) float64) *ziggurat {
	z := &ziggurat{edge, density, make([]layer, layers)}
	base := area / density(edge)
	z.layers[0] = layer{uint32(edge / base * draws), float32(base / draws), 1}
	for i, outer := layers-1, edge; i > 0; i-- {
		inner := 0.0
		if i > 1 {
			inner = inverse(area/outer + density(outer))
		}
		z.layers[i], outer = layer{uint32(inner / outer * draws), float32(outer / draws), float32(density(outer))}, inner
	}
	return z
}

// accepts draws a height for x in the overhang of layer i.
func (z *ziggurat) accepts(r *rand.Rand, i int, x float64) bool {
	low, high := z.layers[i].floor, z.layers[i-1].floor
	return low+float32(float32(r.Float64())*(high-low)) < float32(z.density(x))
}

// Normal draws from the standard normal distribution.
func Normal(r *rand.Rand) float64 {
	for {
		bits := r.Uint64()
		draw, i := float64(int32(bits)), int(bits>>32&127)
		x := draw * float64(normal.layers[i].unit)
		switch {
		case math.Abs(draw) < float64(normal.layers[i].inside):
			return x
		case i == 0:
			return math.Copysign(normalTail(r), draw)
		case normal.accepts(r, i, x):
			return x
		}
	}
}

func normalTail(r *rand.Rand) float64 {
	for {
		beyond := float64(-math.Log(r.Float64()) * (1 / normal.edge))
		if -2*math.Log(r.Float64()) >= beyond*beyond {
			return normal.edge + beyond
		}
	}
}

// Exponential draws from the exponential distribution of mean 1.
func Exponential(r *rand.Rand) float64 {
	for {
		bits := r.Uint64()
		draw, i := uint32(bits), int(bits>>32&255)
		x := float64(draw) * float64(exponential.layers[i].unit)
		switch {
		case draw < exponential.layers[i].inside:
			return x
		case i == 0:
			return exponential.edge - math.Log(r.Float64())
		case exponential.accepts(r, i, x):
			return x
		}
	}
}
