package pooled

import (
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// ridge solves (G + reg·P)θ = b for one role. All roles share the design's basis;
// one with a lower order or fewer landmarks keeps the other weights at zero.
type ridge struct {
	kernel.Ridge
	columns []int // the features that the role has
	packed  []float64
}

// factor prepares to solve with the sum of grams as G.
func (r *ridge) factor(d *design, role kernel.Settings, grams ...linalg.Matrix[float64]) error {
	terms := int(kernel.CountTerms(d.basis.Landmarks.Cols, role.Order))
	landmarks := min(role.MaxNystrom, d.basis.Landmarks.Rows)
	r.columns = r.columns[:0]
	for column := range d.basis.Terms() + landmarks {
		if column < terms || column >= d.basis.Terms() {
			r.columns = append(r.columns, column)
		}
	}
	m := len(r.columns)
	r.packed = resize(r.packed, m)
	if r.Upper.Data == nil {
		r.Upper.Data = make([]float64, cap(d.penalty.Data))
	}
	d.system.Resize(m, m)
	for i, column := range r.columns {
		sum := d.wide[column:]
		linalg.Scale(sum, role.Reg, d.penalty.Row(column)[column:])
		for _, gram := range grams {
			linalg.Axpy(sum, 1, gram.Row(column)[column:])
		}
		row, termsLeft := d.system.Row(i)[i:], max(0, terms-i)
		copy(row, sum[:termsLeft])
		copy(row[termsLeft:], d.wide[r.columns[i+termsLeft]:])
	}
	return r.Factor(d.system, d.system, 0) // the penalty is in it already
}

// solve overwrites b with θ.
func (r *ridge) solve(b []float64) {
	for i, column := range r.columns {
		r.packed[i] = b[column]
	}
	r.Solve(r.packed)
	clear(b)
	for i, column := range r.columns {
		b[column] = r.packed[i]
	}
}

// solveRows overwrites each row of b with its θ.
func (r *ridge) solveRows(b linalg.Matrix[float64]) {
	for i := range b.Rows {
		r.solve(b.Row(i))
	}
}
