package pooled

import "rlsweep/rl/internal/linalg"

// termShares are the most shares of all features that go with 1, u and u². The first is
// no less than the second, or what the state alone explains would pass for a slope.
var termShares = [parabolaLevels]float64{0.5, 0.5, 0.25}

// layout is how many features each term of an effect's regression has. A discrete
// action has one term, ψ. A continuous dimension u has ψ, uψ and u²ψ, which make
// its effect a parabola at each state.
type layout []int

// newLayout is for a role of that width, among so many features.
func newLayout(s space, width, features int) (l layout) {
	if !s.continuous() {
		return layout{width}
	}
	for _, share := range termShares {
		l = append(l, min(width, linalg.WholeLines(int(share*float64(features)))))
	}
	return l
}

// systems is the number of regressions behind an effect.
func (s space) systems() int {
	if s.continuous() {
		return s.groups
	}
	return s.levels
}

// size is the number of unknowns in a regression.
func (l layout) size() (sum int) {
	for _, width := range l {
		sum += width
	}
	return sum
}

// term returns the part of a regression's unknowns that goes with a power of u.
func (l layout) term(unknowns []float32, power int) []float32 {
	return unknowns[l[:power].size():][:l[power]]
}

// terms writes a step's row of a continuous dimension's regression.
func (l layout) terms(out []float32, features *linalg.Fixed, row int, u float32) {
	for power, factor := range [...]float32{1, u, u * u} {
		features.Load(l.term(out, power), factor, row)
	}
}

// toLevels sets the three rows of levels to the weights of a parabola at −1, 0 and 1.
func (l layout) toLevels(levels linalg.Matrix[float32], unknowns []float32) {
	for level := range parabolaLevels {
		row, u := levels.Row(level), float32(level-1)
		clear(row)
		for power, factor := range [...]float32{1, u, u * u} {
			linalg.Axpy(row[:l[power]], factor, l.term(unknowns, power))
		}
	}
}

// addShape adds to the unknowns the slope and bend of the parabola through the levels.
func (l layout) addShape(unknowns []float32, levels linalg.Matrix[float32]) {
	for level, factors := range [parabolaLevels][2]float32{{-0.5, 0.5}, {0, -1}, {0.5, 0.5}} {
		for i, factor := range factors {
			linalg.Axpy(l.term(unknowns, i+1), factor, levels.Row(level)[:l[i+1]])
		}
	}
}
