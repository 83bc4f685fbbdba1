package linalg

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// supported lists the instruction sets that this processor has, the best last.
func supported() []instructionSet {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return []instructionSet{plainGo}
	case !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ:
		return []instructionSet{plainGo, avx2}
	default:
		return []instructionSet{plainGo, avx2, avx512}
	}
}

func address[T Float](x []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(x)) }

func (s *strip[T]) run() {
	if inUse == plainGo {
		s.runTwin()
		return
	}
	size, routine := sizeOf[T](), stripAVX2
	if inUse == avx512 {
		routine = stripAVX512
	}
	routine(size, s.rows, s.cols*size, s.depth,
		s.aRow*size, s.aStep*size, s.bStep*size, s.bPanel*size, s.cRow*size, s.startRow*size,
		address(s.a), address(s.b), address(s.c), address(s.start))
}

func packPanel[T Float](dst []T, step int, alpha T, src Matrix[T]) {
	if inUse == plainGo {
		packPanelTwin(dst, step, alpha, src)
		return
	}
	size := sizeOf[T]()
	packPanelAVX2(size, src.Rows, src.Cols*size, step*size, src.Stride*size, address(dst), address(src.Data), float64(alpha))
}

func (g *rowGroup[T]) dots(dots *pairTable, w []float64, stride, vectors int) {
	if inUse == plainGo {
		g.dotsTwin(dots, w, stride, vectors)
		return
	}
	passDotsAVX2(sizeOf[T](), len(g.rows[0]), vectors, 8*stride, unsafe.Pointer(g), address(w), unsafe.Pointer(dots))
}

func (g *rowGroup[T]) addTo(weights *pairTable, out []float64, stride, vectors int) {
	if inUse == plainGo {
		g.addToTwin(weights, out, stride, vectors)
		return
	}
	passAddAVX2(sizeOf[T](), len(g.rows[0]), vectors, 8*stride, unsafe.Pointer(g), address(out), unsafe.Pointer(weights))
}

func scanBlocks[T Float](out []T, kernel Kernel, blocks, query []T) {
	if inUse == plainGo || len(out) == 0 {
		scanBlocksTwin(out, kernel, blocks, query)
		return
	}
	scanAVX2(sizeOf[T](), int(kernel), len(out)/blockWidth[T](), len(query), address(out), address(blocks), address(query))
}

func dotBlocks[T Float](x, y []T) (sum T) {
	if inUse == plainGo {
		return dotBlocksTwin(x, y)
	}
	if len(x) > 0 {
		dotAVX2(sizeOf[T](), len(x)*sizeOf[T](), address(x), address(y), unsafe.Pointer(&sum))
	}
	return sum
}

// The rest do the whole vectors at the start of their work and say how far they
// got. Their callers finish in Go.

// whole is how many elements of x assembly takes, so many registers at a time.
func whole[T Float](x []T, registers int) int {
	if inUse == plainGo {
		return 0
	}
	return len(x) &^ (registers*32/int(unsafe.Sizeof(x[0])) - 1)
}

func transposeSquares[T Float](dst, src Matrix[T]) (rows, cols int) {
	size, side := sizeOf[T](), perVector[T]()
	if inUse == plainGo || src.Cols < side {
		return 0, 0
	}
	for ; rows+side <= src.Rows; rows += side {
		transposeAVX2(size, src.Cols/side, dst.Stride*size, src.Stride*size, address(dst.Data[rows:]), address(src.Row(rows)))
	}
	return rows, src.Cols / side * side
}

func axpyVectors[T Float](y []T, alpha T, x []T) (n int) {
	if n = whole(x, 1); n > 0 {
		axpyAVX2(sizeOf[T](), n*sizeOf[T](), address(y), address(x), float64(alpha))
	}
	return n
}

func scaleVectors[T Float](y []T, alpha T, x []T) (n int) {
	if n = whole(x, 1); n > 0 {
		scaleAVX2(sizeOf[T](), n*sizeOf[T](), address(y), address(x), float64(alpha))
	}
	return n
}

func widenVectors[T Float](y []float64, x []T) (n int) {
	if doubles, ok := any(x).([]float64); ok {
		return copy(y, doubles)
	}
	if n = whole(y, 1); n > 0 {
		widenAVX2(4*n, address(y), address(x))
	}
	return n
}

// skipNotBelow passes over leading vectors in which nothing is below the limit.
func skipNotBelow[T Float](x []T, limit T) int {
	bytes := 0
	if n := whole(x, 1); n > 0 {
		skipNotBelowAVX2(sizeOf[T](), n*sizeOf[T](), address(x), float64(limit), &bytes)
	}
	return bytes / sizeOf[T]()
}

func tanhVectors(x []float32) (n int) {
	if n = whole(x, blockVectors); n > 0 {
		tanhAVX2(4*n, address(x))
	}
	return n
}

func reluVectors(x []float32) (n int) {
	if n = whole(x, 1); n > 0 {
		reluAVX2(4*n, address(x))
	}
	return n
}

func tanhBackwardVectors(gradient, y []float32) (n int) {
	if n = whole(y, 1); n > 0 {
		tanhBackwardAVX2(4*n, address(gradient), address(y))
	}
	return n
}

func reluBackwardVectors(gradient, y []float32) (n int) {
	if n = whole(y, 1); n > 0 {
		reluBackwardAVX2(4*n, address(gradient), address(y))
	}
	return n
}

func (s *AdamStep) applyVectors(weights, gradient, mean, square []float32) (n int) {
	if n = whole(weights, 1); n > 0 {
		adamAVX2(4*n, address(weights), address(gradient), address(mean), address(square), unsafe.Pointer(s))
	}
	return n
}
