package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMulIsTheSumInOrder(t *testing.T) { inBothPrecisions(t, testMul[float32], testMul[float64]) }

func testMul[T Float](t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []T) {
		shapes := [][3]int{{13, 300, 257}, {257, 19, 130}, {1, 531, 70}, {14, 1030, 64}, {20, 40, 513}, {9, 10, 300}, {300, 20, 7}, {200, 3, 1024}, {70, 1, 1025}}
		shapes = slices.Repeat(shapes, 4) // each time with other transposes and factors
		for range 300 {
			shapes = append(shapes, [3]int{edge(r), edge(r), edge(r)})
		}
		for _, shape := range shapes {
			results = append(results, checkMul[T](t, r, shape[0], shape[1], shape[2])...)
		}
		return results
	})
}

func checkMul[T Float](t *testing.T, r *rand.Rand, rows, cols, depth int) []T {
	opA, opB := Op(r.IntN(2) == 0), Op(r.IntN(2) == 0)
	alpha, beta := []T{1, 1, -1, 0.3}[r.IntN(4)], []T{0, 1, 0.7}[r.IntN(3)]
	a, b, c := newOperand[T](r, opA, rows, depth), newOperand[T](r, opB, depth, cols), newFenced[T](r, rows, cols)
	before := c.clone()
	if beta == 0 {
		for i := range rows {
			Scale(c.Row(i), T(math.NaN()), c.Row(i))
		}
	}
	Mul(c.Matrix, alpha, a.Matrix, opA, b.Matrix, opB, beta)
	for range min(rows*cols, 200) {
		i, j := r.IntN(rows), r.IntN(cols)
		want := beta * before.Row(i)[j]
		for k := range depth {
			want = fma(alpha*T(a.at(opA, i, k)), T(b.at(opB, k, j)), want)
		}
		checkNear(t, "an element", c.at(Plain, i, j), float64(want), 0)
	}
	return c.values(t)
}

func TestGramUpdatesOnlyTheUpperTriangle(t *testing.T) {
	inBothPrecisions(t, testGram[float32], testGram[float64])
}

func testGram[T Float](t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []float64) {
		for _, cols := range append([]int{301, 530}, edges...) {
			x, g := newFenced[T](r, 131, cols), newFenced[float64](r, cols, cols)
			rows, weight, before := someRows(r, x.Rows), []float64{1, -1, 0.5}[r.IntN(3)], g.clone()
			Gram(g.Matrix, weight, x.Matrix, rows.list)
			for i := range cols {
				for j := range min(cols, i+20) {
					want := before.Row(i)[j]
					for k := 0; j >= i && k < rows.count(); k++ {
						want += weight * x.at(Plain, rows.at(k), i) * x.at(Plain, rows.at(k), j)
					}
					checkNear(t, "an element", g.Row(i)[j], want, 1e-12)
				}
			}
			results = append(results, g.values(t)...)
		}
		return results
	})
}

func TestPassesMultiplyListedRows(t *testing.T) {
	inBothPrecisions(t, testPasses[float32], testPasses[float64])
}

func testPasses[T Float](t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []float64) {
		for range 200 {
			x, vectors := newFenced[T](r, edge(r), edge(r)), 1+r.IntN(8)
			rows := someRows(r, x.Rows)
			w, xw := newFenced[float64](r, vectors, x.Cols), newFenced[float64](r, vectors, rows.count())
			Apply(xw.Matrix, x.Matrix, rows.list, w.Matrix)

			listed := New[float64](rows.count(), x.Cols)
			for i := range listed.Rows {
				Widen(listed.Row(i), x.Row(rows.at(i)))
			}
			checkProduct(t, xw.Matrix, w.Matrix, Plain, listed, Transposed, 1e-12)
			results = append(results, xw.values(t)...)
		}
		return results
	})
}

// checkProduct checks that c = op(a)·op(b).
func checkProduct(t *testing.T, c, a Matrix[float64], opA Op, b Matrix[float64], opB Op, tolerance float64) {
	t.Helper()
	product := New[float64](c.Rows, c.Cols)
	Mul(product, 1, a, opA, b, opB, 0)
	for i, want := range product.Data {
		checkNear(t, "an element", c.at(Plain, i/c.Cols, i%c.Cols), want, tolerance)
	}
}

func TestShapesThatDoNotFitPanic(t *testing.T) {
	square, short := New[float64](8, 8), Matrix[float64]{Rows: 8, Cols: 8, Stride: 8, Data: make([]float64, 63)}
	for name, mistake := range map[string]func(){
		"inner sizes": func() { Mul(square, 1, New[float64](8, 7), Plain, square, Plain, 0) },
		"short data":  func() { Mul(square, 1, square, Plain, short, Plain, 0) },
		"vectors":     func() { Axpy(make([]float64, 8), 1, make([]float64, 12)) },
		"listed row":  func() { Apply(New[float64](8, 1), square, []int{8}, square) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			mistake()
		})
	}
}
