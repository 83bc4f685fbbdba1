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
	// gramRows is how many rows join a Gram matrix between looks at the context.
	gramRows = 2048
)

// design is the matrix Φ of every stored point's features, and each action's
// Gram matrix ΦₐᵀΦₐ over the steps that took it. Building these costs n·m² flops,
// far more than the fits, so the landmarks stay for several episodes and the Gram
// matrices follow the rows that came and went. Features are float32, and all sums
// float64, so a row leaves a Gram matrix as exactly as it entered.
type design struct {
	basis    *kernel.Basis
	penalty  linalg.Matrix[float64]
	features linalg.Matrix[float32]
	grams    []linalg.Matrix[float64] // upper triangles

	rows     []int // each point's row of features
	freeRows []int
	arrived  int // points since the landmarks were picked

	// Scratch memory.
	system linalg.Matrix[float64]
	picked []int
	narrow []float32
	wide   []float64
}

// stale reports whether to rebuild rather than update.
func (d *design) stale(r *replay) bool {
	fresh := len(r.points) - r.fresh()
	return d.basis == nil || fresh > len(d.freeRows)+len(r.freedRows) ||
		float64(d.arrived+fresh) > rebuildShare*float64(len(r.points))
}

// rebuild picks new landmarks, and computes everything afresh.
func (d *design) rebuild(ctx context.Context, s *settings, r *replay, job rl.Job, rng *rand.Rand) error {
	widest := s.widest()
	if d.basis == nil {
		d.reserve(widest, s.capacity, job)
	}
	d.basis = widest.NewBasis(r.allStates(), rng)
	d.basis.Penalty(&d.penalty)
	m, n := d.basis.Size(), float64(len(r.points))
	rows := min(n/(1-rebuildShare), max(n, float64(s.capacity))*(1+spareRows))
	d.features.Resize(int(rows), m)
	d.narrow, d.wide = resize(d.narrow, m), resize(d.wide, m)
	for action := range d.grams {
		d.grams[action].Resize(m, m)
		clear(d.grams[action].Data)
	}
	d.freeRows = d.freeRows[:0]
	for row := d.features.Rows - 1; row >= 0; row-- {
		d.freeRows = append(d.freeRows, row)
	}
	err := d.place(ctx, r, 0)
	d.arrived = 0
	return err
}

// reserve takes the memory that the job is likely to grow into, as growing by
// steps would leave as much again in garbage.
func (d *design) reserve(widest kernel.Settings, capacity int, job rl.Job) {
	_, steps := job.ExpectedSize()
	n := min(float64(capacity), steps)
	m := int(widest.Features(n, job.Env.ObservationSize))
	d.features = linalg.New[float32](int(n*(1+2*spareRows)), m)
	d.penalty, d.system = linalg.New[float64](m, m), linalg.New[float64](m, m)
	for range job.Env.Actions {
		d.grams = append(d.grams, linalg.New[float64](m, m))
	}
}

// update follows the replay's latest changes on the same landmarks.
func (d *design) update(ctx context.Context, r *replay) error {
	if err := d.addGrams(ctx, r.droppedSteps, -1); err != nil {
		return err
	}
	d.freeRows = append(d.freeRows, r.freedRows...)
	return d.place(ctx, r, r.fresh())
}

// place gives a row to each point from the first on.
func (d *design) place(ctx context.Context, r *replay, first int) error {
	for i := first; i < len(r.points); i++ {
		p, last := &r.points[i], len(d.freeRows)-1
		p.row, d.freeRows = d.freeRows[last], d.freeRows[:last]
		d.locate(p, d.features.Row(p.row), r.state(i))
	}
	d.arrived += len(r.points) - first
	d.rows = d.rows[:0]
	for i := range r.points {
		d.rows = append(d.rows, r.points[i].row)
	}
	return d.addGrams(ctx, r.points[first:], 1)
}

// featuresOf returns a point's features, even if it has no row yet. They are valid
// until the next call.
func (d *design) featuresOf(p *point, state []float64) []float64 {
	if p.row == noRow {
		d.locate(p, d.narrow, state)
		linalg.Widen(d.wide, d.narrow)
	} else {
		linalg.Widen(d.wide, d.features.Row(p.row))
	}
	return d.wide
}

// locate writes a point's features, and notes its nearest landmark.
func (d *design) locate(p *point, features []float32, state []float64) {
	d.basis.Features32(features, state)
	cell, most := 0, float32(0)
	for landmark, likeness := range features[d.basis.Terms():] {
		if likeness > most {
			cell, most = landmark, likeness
		}
	}
	p.cell = cell
}

func (d *design) addGrams(ctx context.Context, points []point, weight float64) error {
	for action, gram := range d.grams {
		for rows := range slices.Chunk(d.rowsOf(points, action), gramRows) {
			if err := ctx.Err(); err != nil {
				return err
			}
			linalg.Gram(gram, weight, d.features, rows)
		}
	}
	return nil
}

// rowsOf lists the rows of the points that took action, valid until the next call.
func (d *design) rowsOf(points []point, action int) []int {
	d.picked = resize(d.picked, len(points))[:0]
	for i := range points {
		if points[i].action == action {
			d.picked = append(d.picked, points[i].row)
		}
	}
	return d.picked
}

// apply sets each row of values to a function's values at the points: Φθ.
func (d *design) apply(values *linalg.Matrix[float64], weights linalg.Matrix[float64]) {
	reshape(values, weights.Rows, len(d.rows))
	linalg.Apply(*values, d.features, d.rows, weights)
}

// project sets each row of sums to Φᵀy, for that row y of targets.
func (d *design) project(sums *linalg.Matrix[float64], targets linalg.Matrix[float64]) {
	reshape(sums, targets.Rows, d.features.Cols)
	linalg.ApplyTransposed(*sums, d.features, d.rows, targets)
}

// projectAction sets each row of sums to Φₐᵀy, where y has an entry for each point
// that took action.
func (d *design) projectAction(sums linalg.Matrix[float64], points []point, action int, targets linalg.Matrix[float64]) {
	linalg.ApplyTransposed(sums, d.features, d.rowsOf(points, action), targets)
}

// resize returns n arbitrary values, in the memory of old if they fit.
func resize[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }

// reshape is Resize with room to spare, for a matrix that grows with the replay.
func reshape(m *linalg.Matrix[float64], rows, cols int) {
	*m = linalg.Shape(resize(m.Data[:0:cap(m.Data)], rows*cols), rows, cols)
}
