package machine

import (
	"math"

	"rlsweep/rl/internal/linalg"
)

// Fill sets every element of x.
func Fill(x []float32, value float32) {
	for i := range x {
		x[i] = value
	}
}

// Moments returns the mean and standard deviation of the values, or zeros if there are none.
func Moments(values []float32) (mean, deviation float32) {
	count := float64(max(1, len(values)))
	var sum, squares float64
	for _, x := range values {
		sum += float64(x)
	}
	for _, x := range values {
		gap := float64(x) - sum/count
		squares += float64(gap * gap)
	}
	return float32(sum / count), float32(math.Sqrt(squares / count))
}

// Rows returns a view of count rows, from the first.
func Rows(m Matrix, first, count int) Matrix { return m.View(first, 0, count, m.Cols) }

// Columns returns a copy of the listed columns.
func Columns(m Matrix, list []int) Matrix {
	out := New(m.Rows, len(list))
	for i := range m.Rows {
		from, to := m.Row(i), out.Row(i)
		for j, column := range list {
			to[j] = from[column]
		}
	}
	return out
}

// Thin returns at most that many columns, evenly spaced.
func Thin(m Matrix, most int) Matrix {
	list := make([]int, min(most, m.Cols))
	for j := range list {
		list[j] = j * m.Cols / len(list)
	}
	return Columns(m, list)
}

// Join returns the matrices side by side. The first sets the number of rows.
func Join(parts ...Matrix) Matrix {
	total := 0
	for _, part := range parts {
		total += part.Cols
	}
	out, first := New(parts[0].Rows, total), 0
	for _, part := range parts {
		if part.Cols > 0 {
			out.View(0, first, out.Rows, part.Cols).CopyFrom(part)
		}
		first += part.Cols
	}
	return out
}

// Stack returns a copy of one matrix above another.
func Stack(top, bottom Matrix) Matrix {
	out := New(top.Rows+bottom.Rows, top.Cols)
	Rows(out, 0, top.Rows).CopyFrom(top)
	Rows(out, top.Rows, bottom.Rows).CopyFrom(bottom)
	return out
}

// triangleColumns are handled at a time, so that the zeros below them cost nothing.
const triangleColumns = 32

// invertUpper returns the inverse of an upper triangular matrix.
func invertUpper(upper linalg.Matrix[float64]) Matrix {
	inverse := New(upper.Rows, upper.Rows)
	var columns linalg.Matrix[float64]
	for first := 0; first < upper.Rows; first += triangleColumns {
		end := min(first+triangleColumns, upper.Rows)
		columns.Resize(end, end-first)
		clear(columns.Data)
		for j := first; j < end; j++ {
			columns.Row(j)[j-first] = 1
		}
		linalg.SolveUpper(upper.View(0, 0, end, end), linalg.Plain, columns)
		for i := range end {
			row := inverse.Row(i)[first:end]
			for j, x := range columns.Row(i) {
				if math.Abs(x) > 1e-12 { // products of less would be subnormal, and slow
					row[j] = float32(x)
				}
			}
		}
	}
	return inverse
}

// timesUpper sets out to op(a)·upper, for an upper triangular matrix.
func timesUpper(out, a Matrix, op linalg.Op, upper Matrix) {
	for first := 0; first < upper.Cols; first += triangleColumns {
		end := min(first+triangleColumns, upper.Cols)
		var terms Matrix
		if op == linalg.Transposed {
			terms = a.View(0, 0, end, a.Cols)
		} else {
			terms = a.View(0, 0, a.Rows, end)
		}
		linalg.Mul(out.View(0, first, out.Rows, end-first), 1, terms, op, upper.View(0, first, end, end-first), linalg.Plain, 0)
	}
}
