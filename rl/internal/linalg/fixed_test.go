package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFixedRowsRoundToTheNearestStepAndSaturate(t *testing.T) {
	onEveryPath(t, func(*rand.Rand) []float32 {
		values, want := make([]float32, Line), make([]float32, Line)
		copy(values, []float32{0.25, 1.5 * fixedUnit, 2.5 * fixedUnit, -0.6 * fixedUnit, 1, 1e30, -7, float32(math.NaN())})
		copy(want, []float32{0.25, 2 * fixedUnit, 2 * fixedUnit, -fixedUnit, 1 - fixedUnit, 1 - fixedUnit, -1, -1})
		var x Fixed
		x.Resize(2, Line)
		x.Store(1, values)
		if x.Load(values, 1, 1); !slices.Equal(values, want) {
			t.Errorf("set %d: got %v, want %v", inUse, values, want)
		}
		return values
	})
}

func TestFixedPassesMatchTheirSums(t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []float32) {
		for range 60 {
			lines := 1 + r.IntN(18)
			exact, width := newFenced[float32](r, 1+edge(r), lines*Line), (1+r.IntN(lines))*Line
			var x Fixed
			x.Resize(exact.Rows, exact.Cols)
			for i := range exact.Rows {
				x.Store(i, exact.Row(i))
				x.Load(exact.Row(i), 1, i)
			}
			rows := make([]int, 1+edge(r))
			for i := range rows {
				rows[i] = r.IntN(x.Rows)
			}
			w, y, sum := newFenced[float32](r, 1+r.IntN(14), width), newFenced[float32](r, 1, len(rows)), newFenced[float32](r, 1, width)
			dots, want := newFenced[float32](r, len(rows), w.Rows), slices.Clone(sum.Row(0))
			x.Dots(dots.Matrix, rows, w.Matrix)
			x.Combine(sum.Row(0), rows, y.Row(0))
			for i, row := range rows {
				for v := range w.Rows {
					checkNear(t, "a dot", float64(dots.Row(i)[v]), float64(Dot(exact.Row(row)[:width], w.Row(v))), 1e-4)
				}
				Axpy(want, y.Row(0)[i], exact.Row(row)[:width])
			}
			for j := range want {
				checkNear(t, "a sum", float64(sum.Row(0)[j]), float64(want[j]), 1e-4)
			}
			results = slices.Concat(results, dots.values(t), sum.values(t))
		}
		return results
	})
}

func TestFactorSolvesItsSystemAndLeadingBlocks(t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []float32) {
		var f Factor
		for _, size := range [][2]int{{160, 160}, {32, 32}, {96, 64}, {128, 128}} {
			const leftOut = 7
			n, solved := size[0], size[1]
			x, grams := newFenced[float32](r, 90, n+Line), []Matrix[float32]{New[float32](n+Line, n+Line), New[float32](n+Line, n+Line)}
			AddGram(grams[0], 1, x.View(0, 0, 50, x.Cols))
			AddGram(grams[1], 1, x.View(40, 0, 50, x.Cols))
			AddGram(grams[1], -1, x.View(40, 0, 10, x.Cols))
			penalty := slices.Repeat([]float32{0.5}, n)
			penalty[leftOut] = float32(math.Inf(1))
			if !f.Set(penalty, 0, grams...) {
				t.Fatalf("a system of %d has no factor", n)
			}
			b := newFenced[float32](r, 1, solved)
			want := slices.Clone(b.Row(0))
			f.Solve(b.Row(0))
			got := make([]float32, solved)
			Scale(got, 0.5, b.Row(0))
			for i := range x.Rows {
				Axpy(got, Dot(x.Row(i)[:solved], b.Row(0)), x.Row(i)[:solved])
			}
			got[leftOut], want[leftOut] = b.Row(0)[leftOut], 0
			for j := range got {
				checkNear(t, "a right side", float64(got[j]), float64(want[j]), 1e-3)
			}
			results = append(results, b.values(t)...)
		}
		return results
	})
}

func TestFactorRefusesWhatIsNotPositiveDefinite(t *testing.T) {
	for _, last := range []float32{0, -1, float32(math.NaN())} {
		penalty := append(slices.Repeat([]float32{1}, Line-1), last)
		if new(Factor).Set(penalty, 0, New[float32](Line, Line)) {
			t.Errorf("a pivot of %v passed", last)
		}
	}
}
