package linalg

import "math"

const (
	// Line is how many of a [Fixed]'s numbers fill a cache line. Its rows, and the
	// vectors that meet them or a [Factor], are whole lines long.
	Line = 32

	fixedUnit    = 1.0 / (1 << 15)
	fixedVectors = 6
)

// WholeLines rounds a length up to a multiple of [Line].
func WholeLines(n int) int { return roundUp(n, Line) }

// Fixed is a tall matrix of numbers from −1 to 1, in steps of 2⁻¹⁵. Passes over such a
// matrix wait for memory, so they take half the time of float32's. A vector that is
// shorter than a row meets the row's start.
type Fixed struct {
	Rows, Cols int
	data       []int16
}

// Resize gives x that shape with arbitrary contents, in its own memory if that is
// large enough.
func (x *Fixed) Resize(rows, cols int) {
	mustFit(cols%Line == 0)
	if cap(x.data) < rows*cols {
		x.data = make([]int16, rows*cols)
	}
	*x = Fixed{rows, cols, x.data[:rows*cols]}
}

func (x *Fixed) row(i, length int) []int16 {
	mustFit(length > 0 && length <= x.Cols && length%Line == 0 && i < x.Rows)
	return x.data[i*x.Cols:][:length]
}

// Store rounds values into row i. Those out of range go to its ends, and NaN to −1.
func (x *Fixed) Store(i int, values []float32) { storeFixed(x.row(i, len(values)), values) }

func storeFixedTwin(row []int16, values []float32) {
	for j, value := range values {
		if row[j] = math.MinInt16; value > -1 {
			row[j] = int16(math.RoundToEven(min(float64(value)/fixedUnit, math.MaxInt16)))
		}
	}
}

// Load sets out to alpha times row i.
func (x *Fixed) Load(out []float32, alpha float32, i int) {
	loadFixed(out, alpha*fixedUnit, x.row(i, len(out)))
}

func loadFixedTwin(out []float32, alpha float32, row []int16) {
	for j, value := range row {
		out[j] = alpha * float32(value)
	}
}

// Dots sets out[i][v] to X[rows[i]]·W[v].
func (x *Fixed) Dots(out Matrix[float32], rows []int, w Matrix[float32]) {
	mustFit(out.Rows == len(rows) && out.Cols == w.Rows && w.backed())
	at := func(i int) []int16 { return x.row(rows[min(i, len(rows)-1)], w.Cols) }
	var dots [fixedVectors][2]float32
	for i := 0; i < len(rows); i += 2 {
		pairs := [4][]int16{at(i), at(i + 1), at(i + 2), at(i + 3)}
		for first := 0; first < w.Rows; first += fixedVectors {
			some := dots[:min(fixedVectors, w.Rows-first)]
			dotFixed(some, &pairs, w.Data[first*w.Stride:], w.Stride)
			for r := range min(2, len(rows)-i) {
				row := out.Data[(i+r)*out.Stride+first:]
				for v := range some {
					row[v] = some[v][r] * fixedUnit
				}
			}
		}
	}
}

// dotFixedTwin serves the first pair of rows. Assembly fetches the second meanwhile.
func dotFixedTwin(dots [][2]float32, pairs *[4][]int16, w []float32, stride int) {
	for v := range dots {
		for r, row := range pairs[:2] {
			var s [8]float32
			for j, value := range row {
				s[j%len(s)] = fma(float32(value), w[v*stride+j], s[j%len(s)])
			}
			dots[v][r] = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]))
		}
	}
}

// Combine adds Σ y[i]·X[rows[i]] to out. It goes down the rows once for every few lines,
// so they should be few enough to stay in cache.
func (x *Fixed) Combine(out []float32, rows []int, y []float32) { x.CombineAhead(out, rows, y, rows) }

// CombineAhead is Combine, and meanwhile fetches as many rows as it reads, from the start of next.
func (x *Fixed) CombineAhead(out []float32, rows []int, y []float32, next []int) {
	mustFit(len(rows) == len(y) && len(rows) <= len(next) && len(out) <= x.Cols && len(out)%Line == 0)
	for _, row := range rows {
		mustFit(uint(row) < uint(x.Rows))
	}
	if len(rows) > 0 && len(out) > 0 {
		x.combine(out, rows, y, next)
	}
}

func (x *Fixed) combineTwin(out []float32, rows []int, y []float32) {
	for j := range out {
		var sum float32
		for i, row := range rows {
			sum = fma(y[i], float32(x.data[row*x.Cols+j]), sum)
		}
		out[j] += float32(sum * fixedUnit)
	}
}
