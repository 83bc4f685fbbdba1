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

// gather adds a block of points to the right sides. For each figure, targets has a row
// that serves all groups of the choice, or one for each.
func (e *effects) gather(d *design, r *replay, first, end int, targets linalg.Matrix[float32]) {
	var rows, next, places [blockRows]int
	var y [blockRows]float32
	figures := e.sums.Rows / d.space.systems()
	perFigure := targets.Rows / figures
	for system := range d.space.systems() {
		count, choices := 0, r.choices[first*r.groups+min(system, r.groups-1):]
		for k, p := range r.points[first:end] {
			rows[count], next[count], places[count] = p.row, d.rows[min(end+k, len(d.rows)-1)], k
			count += oneIf(p.isStep) & oneIf(d.space.continuous() || int(choices[k*r.groups]) == system)
		}
		for figure := range figures {
			all := targets.Row(figure*perFigure + min(system, perFigure-1))
			for i, k := range places[:count] {
				y[i] = all[k]
			}
			for power := range d.layout {
				if power > 0 {
					for i, k := range places[:count] {
						y[i] *= float32(choices[k*r.groups])
					}
				}
				d.features.CombineAhead(d.layout.term(e.sum(d, figure, system), power), rows[:count], y[:count], next[:])
			}
		}
	}
}

// oneIf compiles without a branch, which actions drawn at random would mispredict.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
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
