package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

func positiveDefinite(r *rand.Rand, n int) fenced[float64] {
	a := newFenced[float64](r, n, n)
	for i := range n {
		for j := range i {
			a.Row(i)[j] = a.Row(j)[i]
		}
		a.Row(i)[i] = 2 + 2*math.Sqrt(float64(n))
	}
	return a
}

func TestCholeskyFactorsAndSolves(t *testing.T) {
	onEveryPath(t, func(r *rand.Rand) (results []float64) {
		for _, n := range append([]int{301}, edges...) {
			u := positiveDefinite(r, n)
			a := u.clone()
			if !Cholesky(u.Matrix) {
				t.Fatalf("a positive definite matrix of size %d was refused", n)
			}
			triangle := u.clone()
			for i := range n {
				for j := range i {
					checkNear(t, "the lower triangle", u.Row(i)[j], a.Row(i)[j], 0)
				}
				clear(triangle.Row(i)[:i])
			}
			checkProduct(t, a, triangle, Transposed, triangle, Plain, 1e-12)

			x, vector := newFenced[float64](r, n, edge(r)), newFenced[float64](r, 1, n)
			b, bVector := x.clone(), vector.clone()
			Solve(u.Matrix, x.Matrix)
			SolveVector(u.Matrix, vector.Row(0))
			checkProduct(t, b, a, Plain, x.Matrix, Plain, 1e-12)
			checkProduct(t, bVector, vector.Matrix, Plain, a, Plain, 1e-12)
			results = append(append(append(results, u.values(t)...), x.values(t)...), vector.values(t)...)
		}
		return results
	})
}

func TestCholeskyReportsNumericalTrouble(t *testing.T) {
	for _, bad := range []float64{-1, 0, math.NaN(), math.Inf(1)} {
		for _, place := range [][2]int{{0, 0}, {70, 70}, {99, 99}} {
			a := positiveDefinite(newRand(), 100)
			a.Row(place[0])[place[1]] = bad
			if Cholesky(a.Matrix) {
				t.Errorf("a matrix with %v at %v was factored", bad, place)
			}
		}
	}
}

func TestAUsersProgramKeepsGonumsOwnBLAS(t *testing.T) {
	if _, own := blas64.Implementation().(gonum.Implementation); !own {
		t.Errorf("gonum's BLAS is %T", blas64.Implementation())
	}
}
