//go:build amd64 || arm64

package linalg

import "unsafe"

// This file calls the routines that both architectures have. On amd64 some of them
// choose between AVX2 and AVX-512 themselves, by inUse.

func address[T Float | int16](x []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(x)) }

func (s *strip[T]) run() {
	if inUse == plainGo {
		s.runTwin()
		return
	}
	size := sizeOf[T]()
	stripAsm(size, s.rows, s.cols*size, s.depth, int(s.finish),
		s.aRow*size, s.aStep*size, s.bStep*size, s.bPanel*size, s.cRow*size, s.startRow*size,
		address(s.a), address(s.b), address(s.c), address(s.start), address(s.y))
}

func scanBlocks[T Float](out []T, kernel Kernel, blocks, query []T) {
	if inUse == plainGo || len(out) == 0 {
		scanBlocksTwin(out, kernel, blocks, query)
		return
	}
	scanAsm(sizeOf[T](), int(kernel), len(out)/blockWidth[T](), len(query), address(out), address(blocks), address(query))
}

func dotBlocks[T Float](x, y []T) (sum T) {
	if inUse == plainGo {
		return dotBlocksTwin(x, y)
	}
	if len(x) > 0 {
		dotAsm(sizeOf[T](), len(x)*sizeOf[T](), address(x), address(y), unsafe.Pointer(&sum))
	}
	return sum
}

func tanh(x []float32) {
	if inUse == plainGo {
		tanhTwin(x)
		return
	}
	var last [64]float32 // the most that any instruction set takes at once
	n := len(x) &^ (len(last) - 1)
	if n > 0 {
		tanhAsm(4*n, address(x))
	}
	if copy(last[:], x[n:]) > 0 {
		tanhAsm(4*len(last), address(last[:]))
		copy(x[n:], last[:])
	}
}

// transposeBlocks covers src with blocks, of which the last in each direction overlap
// the ones before. It does nothing, and says so, if src is smaller than a block.
func transposeBlocks[T Float](dst, src *Matrix[T]) (done bool) {
	size, high, wide := sizeOf[T](), perVector[T](), perVector[T]()
	if inUse == plainGo || src.Rows < high || src.Cols < wide {
		return false
	}
	if inUse == avx512 && src.Rows >= 2*high {
		high *= 2
	}
	for _, rows := range cover(src.Rows, high) {
		for _, cols := range cover(src.Cols, wide) {
			if rows.blocks > 0 && cols.blocks > 0 {
				transposeAsm(size, high*size, rows.blocks, cols.blocks, dst.Stride*size, src.Stride*size,
					address(dst.Data[cols.first*dst.Stride+rows.first:]), address(src.Data[rows.first*src.Stride+cols.first:]))
			}
		}
	}
	return true
}

type stretch struct{ first, blocks int }

func cover(length, block int) [2]stretch {
	return [2]stretch{{0, length / block}, {length - block, min(1, length%block)}}
}

// whole is how many elements at the start of x assembly takes. The routines that use
// it say how far they got, and their callers finish in Go.
func whole[T Float](x []T) int {
	if inUse == plainGo {
		return 0
	}
	return len(x) &^ (32/int(unsafe.Sizeof(x[0])) - 1)
}

func axpyVectors[T Float](y []T, alpha T, x []T) (n int) {
	if n = whole(x); n > 0 {
		axpyAsm(sizeOf[T](), n*sizeOf[T](), address(y), address(x), float64(alpha))
	}
	return n
}

func scaleVectors[T Float](y []T, alpha T, x []T) (n int) {
	if n = whole(x); n > 0 {
		scaleAsm(sizeOf[T](), n*sizeOf[T](), address(y), address(x), float64(alpha))
	}
	return n
}

func (s *AdamStep) applyVectors(weights, gradient, mean, square []float32) (n int) {
	if n = whole(weights); n > 0 {
		adamAsm(4*n, address(weights), address(gradient), address(mean), address(square), unsafe.Pointer(s))
	}
	return n
}

func multiplyVectors(y, a, b []float32) (n int) {
	if n = whole(y); n > 0 {
		multiplyAsm(4*n, address(y), address(a), address(b))
	}
	return n
}

func invertVectors(x []float32) (n int) {
	if n = whole(x); n > 0 {
		invertAsm(4*n, address(x))
	}
	return n
}

func (r *Ramp) applyVectors(y, x []float32) (n int) {
	if n = whole(y); n > 0 {
		rampAsm(4*n, address(y), address(x), unsafe.Pointer(r))
	}
	return n
}
