package linalg

import (
	"math"
	"slices"
)

// Kernel is a function of the distance d between two points. Far out it levels
// off, below 2e-16 in float32 and 2e-63 in float64, rather than underflow.
type Kernel int

// The kernels, then the other things that a scan of points can give.
const (
	Matern12 Kernel = iota // exp(−d)
	Matern32               // (1 + √3·d)·exp(−√3·d)
	Gaussian               // exp(−d²/2)
	squaredDistance
	lesserDistance // d, or what the output held if that is less
)

// blockVectors is how many registers of points are scanned together.
const blockVectors = 4

// Points is a list of points, laid out for comparing one query with all of them
// in precision T. Even its queries need a goroutine to themselves.
type Points[T Float] struct {
	count int
	// Blocks of points; within a block, all first coordinates, then all second.
	blocks    []T
	query     []T
	distances []T
}

func blockWidth[T Float]() int { return blockVectors * perVector[T]() }

// Reset empties the list, keeping its memory, and sets its points' dimension.
// A new list needs it first.
func (p *Points[T]) Reset(dimension int) {
	mustFit(dimension > 0)
	p.count, p.blocks, p.query = 0, p.blocks[:0], slices.Grow(p.query[:0], dimension)[:dimension]
}

// Len returns the number of points.
func (p *Points[T]) Len() int { return p.count }

// Append adds a copy of x.
func (p *Points[T]) Append(x []float64) {
	if width := blockWidth[T](); p.count%width == 0 {
		p.blocks = append(p.blocks, make([]T, width*len(p.query))...)
	}
	p.count++
	p.Set(p.count-1, x)
}

// Set replaces point i with a copy of x.
func (p *Points[T]) Set(i int, x []float64) {
	mustFit(i < p.count && len(x) == len(p.query))
	width := blockWidth[T]()
	block := p.blocks[i/width*width*len(x):]
	for d, value := range x {
		block[d*width+i%width] = T(value)
	}
}

// Kernel sets out[i] to the kernel between x and point i.
func (p *Points[T]) Kernel(out []T, kernel Kernel, x []float64) { p.scan(out, kernel, x) }

// SquaredDistances sets out[i] to the squared distance from x to point i.
func (p *Points[T]) SquaredDistances(out []T, x []float64) { p.scan(out, squaredDistance, x) }

// LowerDistances lowers nearest[i] to the distance from x to point i, if that is less.
func (p *Points[T]) LowerDistances(nearest []T, x []float64) { p.scan(nearest, lesserDistance, x) }

// Nearest returns the first of the points nearest to x, of which there must be
// one, and its squared distance.
func (p *Points[T]) Nearest(x []float64) (index int, squared T) {
	p.distances = slices.Grow(p.distances[:0], p.count)[:p.count]
	p.SquaredDistances(p.distances, x)
	squared = p.distances[0]
	for i := 0; i < p.count; {
		i += skipNotBelow(p.distances[i:], squared)
		for end := min(i+perVector[T](), p.count); i < end; i++ {
			if p.distances[i] < squared {
				index, squared = i, p.distances[i]
			}
		}
	}
	return index, squared
}

func (p *Points[T]) scan(out []T, kernel Kernel, x []float64) {
	mustFit(len(out) == p.count && len(x) == len(p.query))
	for d, value := range x {
		p.query[d] = T(value)
	}
	width := blockWidth[T]()
	whole := p.count &^ (width - 1)
	scanBlocks(out[:whole], kernel, p.blocks, p.query)
	if whole < p.count {
		var last [32]T
		if kernel == lesserDistance {
			copy(last[:], out[whole:])
		}
		scanBlocks(last[:width], kernel, p.blocks[whole*len(x):], p.query)
		copy(out[whole:], last[:])
	}
}

func scanBlocksTwin[T Float](out []T, kernel Kernel, blocks, query []T) {
	width, limit := blockWidth[T](), T(expSeries[T]().Limit)
	for i := range out {
		point := blocks[i/width*width*len(query)+i%width:]
		var squared T
		for d, x := range query {
			gap := x - point[d*width]
			squared = fma(gap, gap, squared)
		}
		switch kernel {
		case Matern12:
			out[i] = decay(min(sqrt(squared), limit))
		case Matern32:
			d := min(sqrt(3*squared), limit)
			e := decay(d)
			out[i] = fma(e, d, e)
		case Gaussian:
			out[i] = decay(min(0.5*squared, limit))
		case squaredDistance:
			out[i] = squared
		case lesserDistance:
			if d := sqrt(squared); d < out[i] {
				out[i] = d
			}
		}
	}
}

func sqrt[T Float](x T) T { return T(math.Sqrt(float64(x))) }
