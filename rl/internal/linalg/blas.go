package linalg

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// gonum's factorisations find their BLAS only through this registration.
func init() { blas64.Use(tunedBLAS{}) }

// tunedBLAS serves the routines where factorisations spend their time, and
// leaves the rest to gonum's own, of which only Dgemm starts goroutines.
type tunedBLAS struct{ gonum.Implementation }

// operand views data as the matrix that has this shape after t.
func operand(t blas.Transpose, rows, cols int, data []float64, stride int) (Matrix[float64], Op) {
	if t == blas.NoTrans {
		return Matrix[float64]{rows, cols, data, stride}, Plain
	}
	return Matrix[float64]{cols, rows, data, stride}, Transposed
}

func (tunedBLAS) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m == 0 || n == 0 {
		return
	}
	left, opA := operand(tA, m, k, a, lda)
	right, opB := operand(tB, k, n, b, ldb)
	Mul(Matrix[float64]{m, n, c, ldc}, alpha, left, opA, right, opB, beta)
}

func (t tunedBLAS) Dsyrk(ul blas.Uplo, tA blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if ul != blas.Upper || beta != 1 {
		t.Implementation.Dsyrk(ul, tA, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	x, op := operand(tA, n, k, a, lda)
	MulUpper(Matrix[float64]{n, n, c, ldc}, alpha, x, op, x, !op)
}

func (t tunedBLAS) Dtrsm(side blas.Side, ul blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if side != blas.Left || ul != blas.Upper || diag != blas.NonUnit || alpha != 1 || n == 0 {
		t.Implementation.Dtrsm(side, ul, tA, diag, m, n, alpha, a, lda, b, ldb)
		return
	}
	u, op := operand(tA, m, m, a, lda)
	SolveUpper(u, op, Matrix[float64]{m, n, b, ldb})
}

func (t tunedBLAS) Dgemv(tA blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if tA == blas.NoTrans || incX < 1 || incY != 1 || m == 0 {
		t.Implementation.Dgemv(tA, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	Mul(RowVector(y[:n]), alpha, Matrix[float64]{m, 1, x, incX}, Transposed, Matrix[float64]{m, n, a, lda}, Plain, beta)
}
