package physics

import "math/bits"

const multiplierHigh, multiplierLow = 0x2360ed051fc65da4, 0x4385df649fccf645

// numpyGenerator is PCG64 as numpy.random.default_rng has it, so that a seed starts the
// same episode here as in Gymnasium.
type numpyGenerator struct {
	state, increment uint128
	spare            uint32 // the unused half of a draw
	hasSpare         bool
}

type uint128 struct{ high, low uint64 }

func (a uint128) plus(b uint128) uint128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return uint128{a.high + b.high + carry, low}
}

// newNumpyGenerator returns the generator that NumPy makes from seed.
func newNumpyGenerator(seed uint64) numpyGenerator {
	w := expandSeed(seed)
	g := numpyGenerator{increment: uint128{w[2]<<1 | w[3]>>63, w[3]<<1 | 1}}
	g.advance()
	g.state = g.state.plus(uint128{w[0], w[1]})
	g.advance()
	return g
}

// Uniform draws from [low, high).
func (g *numpyGenerator) Uniform(low, high float64) float64 {
	unit := float64(float64(g.next64()>>11) / (1 << 53))
	return low + float64((high-low)*unit) // the conversion forbids a fused multiply-add
}

// Integer draws from [low, high), which must hold from 2 to 2³²−1 numbers.
func (g *numpyGenerator) Integer(low, high int) int {
	n := uint32(high - low)
	for {
		if value, rest := bits.Mul32(g.next32(), n); rest >= -n%n {
			return low + int(value)
		}
	}
}

func (g *numpyGenerator) advance() {
	high, low := bits.Mul64(g.state.low, multiplierLow)
	high += g.state.high*multiplierLow + g.state.low*multiplierHigh
	g.state = uint128{high, low}.plus(g.increment)
}

func (g *numpyGenerator) next64() uint64 {
	g.advance()
	return bits.RotateLeft64(g.state.high^g.state.low, -int(g.state.high>>58))
}

func (g *numpyGenerator) next32() uint32 {
	if g.hasSpare {
		g.hasSpare = false
		return g.spare
	}
	draw := g.next64()
	g.spare, g.hasSpare = uint32(draw>>32), true
	return uint32(draw)
}
