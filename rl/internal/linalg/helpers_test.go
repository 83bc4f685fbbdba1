package linalg

import (
	"math"
	"math/rand/v2"
	"testing"
)

// edges straddle the widths of vectors, strips, panels and blocks.
var edges = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 15, 16, 17, 24, 31, 32, 33, 63, 64, 65, 127, 129}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func edge(r *rand.Rand) int { return edges[r.IntN(len(edges))] }

// onEveryPath runs compute under each instruction set, with equal random
// streams, and checks that it returns the same bits.
func onEveryPath[T Float](t *testing.T, compute func(r *rand.Rand) []T) {
	t.Helper()
	defer func(set instructionSet) { inUse = set }(inUse)
	t.Log("instruction sets:", supported())
	var want []T
	for _, inUse = range supported() {
		got := compute(newRand())
		if inUse == plainGo {
			want = got
		}
		for i := range want {
			if !sameBits(got[i], want[i]) {
				t.Fatalf("instruction set %d gives %v for result %d, and the twin %v", inUse, got[i], i, want[i])
			}
		}
	}
}

func sameBits[T Float](a, b T) bool {
	x, y := float64(a), float64(b)
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// fenced is a random matrix with NaN all around it. Reading past an edge spoils
// the result, and writing there breaks the fence.
type fenced[T Float] struct {
	Matrix[T]
	outer Matrix[T]
}

const fence = 17

func newFenced[T Float](r *rand.Rand, rows, cols int) fenced[T] {
	outer := New[T](rows+2, cols+2*fence)
	for i := range outer.Data {
		outer.Data[i] = T(math.NaN())
	}
	m := outer.View(1, fence, rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = T(2*r.Float64() - 1)
		}
	}
	return fenced[T]{m, outer}
}

// values returns the elements, after checking that they, and only they, are numbers.
func (f fenced[T]) values(t *testing.T) []T {
	t.Helper()
	var values []T
	for i := range f.outer.Rows {
		for j, x := range f.outer.Row(i) {
			inside := i >= 1 && i <= f.Rows && j >= fence && j < fence+f.Cols
			if inside == math.IsNaN(float64(x)) {
				t.Fatalf("set %d: a %d×%d matrix has %v at (%d, %d)", inUse, f.Rows, f.Cols, x, i-1, j-fence)
			}
			if inside {
				values = append(values, x)
			}
		}
	}
	return values
}

func newOperand[T Float](r *rand.Rand, op Op, rows, cols int) fenced[T] {
	if op == Transposed {
		rows, cols = cols, rows
	}
	return newFenced[T](r, rows, cols)
}

func (m Matrix[T]) at(op Op, i, j int) float64 {
	if op == Transposed {
		i, j = j, i
	}
	return float64(m.Row(i)[j])
}

func (m Matrix[T]) clone() Matrix[T] {
	c := New[T](m.Rows, m.Cols)
	c.CopyFrom(m)
	return c
}

func epsilon[T Float]() float64 {
	if sizeOf[T]() == 4 {
		return 0x1p-23
	}
	return 0x1p-52
}

func checkNear(t *testing.T, what string, got, want, tolerance float64) {
	if !(math.Abs(got-want) <= tolerance) {
		t.Helper()
		t.Fatalf("set %d: %s is %v, want %v within %g", inUse, what, got, want, tolerance)
	}
}

// someRows returns no list, or one with gaps, repeats and no order.
func someRows(r *rand.Rand, rows int) selection {
	if rows == 0 || r.IntN(3) == 0 {
		return selection{nil, rows}
	}
	list := make([]int, edge(r))
	for i := range list {
		list[i] = r.IntN(rows)
	}
	return selection{list, rows}
}

func inBothPrecisions(t *testing.T, single, double func(*testing.T)) {
	t.Run("float32", single)
	t.Run("float64", double)
}
