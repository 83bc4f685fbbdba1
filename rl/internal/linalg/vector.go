package linalg

// dotVectors is how many registers of partial sums Dot keeps, to hide the
// latency of each addition.
const dotVectors = 4

// Dot returns Σ x[i]·y[i].
func Dot[T Float](x, y []T) T {
	mustFit(len(x) == len(y))
	whole := len(x) &^ (dotVectors*perVector[T]() - 1)
	var rest T
	for i := whole; i < len(x); i++ {
		rest = fma(x[i], y[i], rest)
	}
	return dotBlocks(x[:whole], y) + rest
}

func dotBlocksTwin[T Float](x, y []T) T {
	var sums [32]T
	lanes := dotVectors * perVector[T]()
	for i := range x {
		sums[i%lanes] = fma(x[i], y[i], sums[i%lanes])
	}
	return fold(sums[:lanes])
}

// fold sums by adding the upper half to the lower until one number is left.
func fold[T Float](sums []T) T {
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			sums[i] += sums[i+half]
		}
	}
	return sums[0]
}

// Axpy adds alpha·x to y.
func Axpy[T Float](y []T, alpha T, x []T) {
	mustFit(len(x) == len(y))
	for i := axpyVectors(y, alpha, x); i < len(y); i++ {
		y[i] = fma(alpha, x[i], y[i])
	}
}

// Scale sets y to alpha·x. It may work in place.
func Scale[T Float](y []T, alpha T, x []T) {
	mustFit(len(x) == len(y))
	for i := scaleVectors(y, alpha, x); i < len(y); i++ {
		y[i] = alpha * x[i]
	}
}

// Widen copies x into y.
func Widen[T Float](y []float64, x []T) {
	mustFit(len(x) == len(y))
	for i := widenVectors(y, x); i < len(y); i++ {
		y[i] = float64(x[i])
	}
}
