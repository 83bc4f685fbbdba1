package pooled

import (
	"context"

	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// effects regresses figures of the steps on their states and choices: by a system for
// each discrete action, over the steps that took it, or for each continuous dimension.
type effects struct {
	ridges []ridge
	sums   linalg.Matrix[float32] // right sides: for each figure, a row for each system

	// Scratch memory.
	shared, expected []float32
}

func (e *effects) factor(ctx context.Context, d *design, role kernel.Settings, taper float64) error {
	if e.ridges == nil {
		e.ridges = make([]ridge, d.space.systems())
	}
	for system := range e.ridges {
		r := &e.ridges[system]
		r.penalty = r.penalty[:0]
		for _, width := range d.layout {
			if !d.space.continuous() {
				width = d.width(role)
			}
			r.penalise(d, role, width, taper)
		}
		if err := r.factor(role, d.grams[system]); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// begin empties the right sides, for that many figures.
func (e *effects) begin(d *design, figures int) {
	e.sums.Resize(figures*d.space.systems(), d.layout.size())
	clear(e.sums.Data)
}

func (e *effects) sum(d *design, figure, system int) []float32 {
	return e.sums.Row(figure*d.space.systems() + system)
}

// gather adds a block of points to a figure's right sides. targets has a row for each
// group of the choice.
func (e *effects) gather(d *design, r *replay, figure, first, end int, targets linalg.Matrix[float32]) {
	var rows [blockRows]int
	var y, u [blockRows]float32
	for system := range d.space.systems() {
		group, count := min(system, d.space.groups-1), 0
		for i := first; i < end; i++ {
			choice := r.choices[i*r.groups+group]
			if r.points[i].isStep && (d.space.continuous() || int(choice) == system) {
				rows[count], y[count], u[count] = d.rows[i], targets.Data[group*targets.Stride+i-first], float32(choice)
				count++
			}
		}
		for power := range d.layout {
			if power > 0 {
				for k := range count {
					y[k] *= u[k]
				}
			}
			d.features.Combine(d.layout.term(e.sum(d, figure, system), power), rows[:count], y[:count])
		}
	}
}

// solve sets weights to a figure's fit at each level of each group. For discrete actions
// it first finds the weights θ̄ that all share, with the whole system, and then shrinks
// each action's weights towards them:
//
//	(ΨₐᵀΨₐ + reg·P)θₐ = Ψₐᵀy + reg·P·(θ̄ + prior)
//
// So an action that was seldom tried somewhere counts there as the usual one does. A
// continuous dimension's first term has that part. The prior, if it has rows, is what
// the levels are expected to differ by.
func (e *effects) solve(d *design, figure int, whole *ridge, prior linalg.Matrix[float32], weights *linalg.Matrix[float32]) {
	weights.Resize(d.space.outputs(), d.effectWidth())
	e.shared, e.expected = resize(e.shared, d.layout.size()), resize(e.expected, d.layout.size())
	if clear(e.shared); !d.space.continuous() {
		for action := range e.ridges {
			linalg.Axpy(e.shared, 1, e.sum(d, figure, action))
		}
		whole.solvePrefix(e.shared)
	}
	for system := range e.ridges {
		r, unknowns := &e.ridges[system], e.sum(d, figure, system)
		if copy(e.expected, e.shared); prior.Rows > 0 && d.space.continuous() {
			d.layout.addShape(e.expected, d.levelsOf(prior, system))
		} else if prior.Rows > 0 {
			linalg.Axpy(e.expected, 1, prior.Row(system))
		}
		r.pull(e.expected, 1, e.expected[:r.Size()])
		linalg.Axpy(unknowns, 1, e.expected)
		if r.solvePrefix(unknowns); d.space.continuous() {
			d.layout.toLevels(d.levelsOf(*weights, system), unknowns)
		} else {
			copy(weights.Row(system), unknowns)
		}
	}
}

// levelsOf returns a group's rows of weights.
func (d *design) levelsOf(weights linalg.Matrix[float32], group int) linalg.Matrix[float32] {
	return weights.View(group*d.space.levels, 0, d.space.levels, weights.Cols)
}

// centre subtracts from each function the mean of its group's.
func (d *design) centre(weights linalg.Matrix[float32]) {
	d.block.Resize(1, weights.Cols)
	for group := range d.space.groups {
		levels, mean := d.levelsOf(weights, group), d.block.Data
		clear(mean)
		for level := range levels.Rows {
			linalg.Axpy(mean, 1/float32(levels.Rows), levels.Row(level))
		}
		for level := range levels.Rows {
			linalg.Axpy(levels.Row(level), -1, mean)
		}
	}
}
