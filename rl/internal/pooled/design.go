package pooled

import (
	"context"
	"math/rand/v2"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// The landmarks are picked again once this share of the points is new.
	rebuildShare = 0.4
	// spareRows is the share of rows kept for the states that only end a step.
	spareRows = 0.1
	// leastGain is the share of reg below which a landmark's Gram entry earns it no place.
	leastGain = 0.15
	// blockRows is how many rows of features a pass keeps in cache.
	blockRows = 48
	// productRows is how many rows are whitened, or join a Gram matrix, at once.
	productRows = 192
)

// design is the matrix Ψ of every stored point's whitened features, and the Gram
// matrices of the steps. Building these costs 2·n·m² flops, far more than the fits, so
// the landmarks stay for several episodes and the Gram matrices follow the rows that
// came and went.
type design struct {
	space     space
	basis     *kernel.Basis
	whitening kernel.Whitening
	features  linalg.Fixed
	layout    layout
	// Upper triangles: one for each discrete action, over the steps that took it. For
	// continuous actions, one for each dimension's terms and then one for Ψ.
	grams []linalg.Matrix[float32]

	rows     []int // each point's row of features
	freeRows []int
	arrived  int // points since the landmarks were picked

	// Scratch memory.
	block  linalg.Matrix[float32]
	picked []int
}

// stale reports whether to rebuild rather than update.
func (d *design) stale(r *replay) bool {
	fresh := len(r.points) - r.fresh()
	return d.basis == nil || fresh > len(d.freeRows)+len(r.freedRows) ||
		float64(d.arrived+fresh) > rebuildShare*float64(len(r.points))
}

// rebuild picks new landmarks, and computes everything afresh.
func (d *design) rebuild(ctx context.Context, s *settings, r *replay, job rl.Job, scaling kernel.Scaling, rng *rand.Rand) error {
	if d.basis == nil {
		d.reserve(s, job)
	}
	if err := d.pickBasis(s, r, scaling, rng); err != nil {
		return err
	}
	n := float64(len(r.points))
	d.features.Resize(int(min(n/(1-rebuildShare), max(n, float64(s.capacity))*(1+spareRows))), len(d.whitening.Penalty))
	d.layout = newLayout(d.space, d.width(s.roles.widestEffect()), d.features.Cols)
	d.sizeGrams(d.features.Cols, d.layout)
	d.freeRows = d.freeRows[:0]
	for row := d.features.Rows - 1; row >= 0; row-- {
		d.freeRows = append(d.freeRows, row)
	}
	d.locate(r, 0)
	err := d.place(ctx, r, 0)
	d.arrived = 0
	return err
}

// pickBasis takes no more landmarks than the ridge lets matter, which in few
// dimensions or with few points is far below max_nystrom.
func (d *design) pickBasis(s *settings, r *replay, scaling kernel.Scaling, rng *rand.Rand) error {
	d.basis = s.roles.widest().NewScaledBasis(scaling, r.allStates(), rng)
	if err := d.whitening.Set(d.basis); err != nil {
		return err
	}
	trimmed := d.whitening.Trim(leastGain * s.roles.critic.Reg / float64(len(r.points)))
	if trimmed.Size() == d.basis.Size() {
		return nil
	}
	d.basis = trimmed
	return d.whitening.Set(d.basis)
}

// reserve takes the memory that the job is likely to grow into, as growing by
// steps would leave as much again in garbage.
func (d *design) reserve(s *settings, job rl.Job) {
	n, m, effects := s.expectedSizes(job)
	d.features.Resize(int(n*(1+2*spareRows)), linalg.WholeLines(int(m)))
	d.whitening.Reserve(int(m))
	if d.grams == nil {
		d.sizeGrams(d.features.Cols, newLayout(d.space, linalg.WholeLines(int(effects)), d.features.Cols))
	}
}

// sizeGrams makes every Gram matrix zero.
func (d *design) sizeGrams(m int, effects layout) {
	if d.grams == nil {
		d.grams = make([]linalg.Matrix[float32], d.space.systems()+min(1, len(d.space.low)))
	}
	for i := range d.grams {
		size := m
		if d.space.continuous() && i < d.space.groups {
			size = effects.size()
		}
		d.grams[i].Resize(size, size)
		clear(d.grams[i].Data)
	}
}

// wholeGram returns matrices whose sum is ΨᵀΨ.
func (d *design) wholeGram() []linalg.Matrix[float32] { return d.grams[len(d.space.low):] }

// width is the length of the prefix of Ψ that holds a role's basis.
func (d *design) width(role kernel.Settings) int {
	return linalg.WholeLines(d.basis.Terms() + min(role.MaxNystrom, d.basis.Landmarks.Rows))
}

// effectWidth is the length of the weights of an action's effect.
func (d *design) effectWidth() int { return slices.Max(d.layout) }

// update follows the replay's latest changes on the same landmarks.
func (d *design) update(ctx context.Context, r *replay) error {
	if err := d.addGrams(ctx, &r.dropped, 0, -1); err != nil {
		return err
	}
	d.freeRows = append(d.freeRows, r.freedRows...)
	return d.place(ctx, r, r.fresh())
}

// locate notes the nearest landmark of each point from the first on.
func (d *design) locate(r *replay, first int) {
	for i := first; i < len(r.points); i++ {
		r.points[i].cell = d.basis.Nearest(r.state(i))
	}
}

// place gives a row to each point from the first on.
func (d *design) place(ctx context.Context, r *replay, first int) error {
	for i := first; i < len(r.points); i++ {
		last := len(d.freeRows) - 1
		r.points[i].row, d.freeRows = d.freeRows[last], d.freeRows[:last]
	}
	d.arrived += len(r.points) - first
	d.rows = d.rows[:0]
	for i := range r.points {
		d.rows = append(d.rows, r.points[i].row)
	}
	if err := d.store(ctx, r, first, len(r.points)); err != nil {
		return err
	}
	return d.addGrams(ctx, &r.record, first, 1)
}

// store computes those points' features.
func (d *design) store(ctx context.Context, r *replay, first, end int) error {
	for ; first < end && ctx.Err() == nil; first += productRows {
		d.whitening.Features(&d.block, r.allStates().View(first, 0, min(productRows, end-first), r.dims))
		for k := range d.block.Rows {
			d.features.Store(r.points[first+k].row, d.block.Row(k))
		}
	}
	return ctx.Err()
}

// addGrams adds the steps from the first on to the Gram matrices, or takes them out.
func (d *design) addGrams(ctx context.Context, steps *record, first int, weight float32) error {
	for system, gram := range d.grams {
		d.picked = d.picked[:0]
		for i := first; i < len(steps.points); i++ {
			if steps.points[i].isStep && (d.space.continuous() || int(steps.choices[i]) == system) {
				d.picked = append(d.picked, i)
			}
		}
		for done := 0; done < len(d.picked) && ctx.Err() == nil; done += productRows {
			d.block.Resize(min(productRows, len(d.picked)-done), gram.Cols)
			for k, i := range d.picked[done:][:d.block.Rows] {
				if system < len(d.space.low) {
					d.layout.terms(d.block.Row(k), &d.features, steps.points[i].row, float32(steps.choice(i)[system]))
				} else {
					d.features.Load(d.block.Row(k), 1, steps.points[i].row)
				}
			}
			linalg.AddGram(gram, weight, d.block)
		}
	}
	return ctx.Err()
}

// apply sets row i of values to the functions' values at row i of those listed.
func (d *design) apply(values *linalg.Matrix[float32], rows []int, weights linalg.Matrix[float32]) {
	values.Resize(len(rows), weights.Rows)
	d.features.Dots(*values, rows, weights)
}

// project adds Ψᵀy to each row of sums, for that column y of the targets, which has an
// entry for each point from the first on. Only steps count.
func (d *design) project(sums linalg.Matrix[float32], r *replay, first int, targets linalg.Matrix[float32]) {
	var y [blockRows]float32
	for done := 0; done < targets.Rows; done += blockRows {
		rows := d.rows[first+done:][:min(blockRows, targets.Rows-done)]
		for output := range sums.Rows {
			for k := range rows {
				if y[k] = 0; r.points[first+done+k].isStep {
					y[k] = targets.Row(done + k)[output]
				}
			}
			d.features.Combine(sums.Row(output), rows, y[:len(rows)])
		}
	}
}

// valuesAtPoints is apply for all points, even those that have no row yet.
func (d *design) valuesAtPoints(r *replay, weights linalg.Matrix[float32]) linalg.Matrix[float32] {
	values, fresh := linalg.New[float32](len(r.points), weights.Rows), r.fresh()
	d.picked = d.picked[:0]
	for _, p := range r.points[:fresh] {
		d.picked = append(d.picked, p.row)
	}
	d.features.Dots(values.View(0, 0, fresh, values.Cols), d.picked, weights)
	for first := fresh; first < len(r.points); first += productRows {
		count := min(productRows, len(r.points)-first)
		d.whitening.Features(&d.block, r.allStates().View(first, 0, count, r.dims))
		linalg.Mul(values.View(first, 0, count, values.Cols), 1, d.block.View(0, 0, count, weights.Cols), linalg.Plain, weights, linalg.Transposed, 0)
	}
	return values
}

// refit gives weights that shape, and fits them to the values, or to zero if there are none.
func (d *design) refit(weights *linalg.Matrix[float32], outputs, width int, system *ridge, r *replay, values linalg.Matrix[float32]) {
	*weights = linalg.New[float32](outputs, width)
	d.project(*weights, r, 0, values)
	for output := range outputs {
		system.solvePrefix(weights.Row(output))
	}
}

// resize returns n arbitrary values, in the memory of old if they fit.
func resize[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
