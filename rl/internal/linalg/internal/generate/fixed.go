package main

import "fmt"

// fixedVectors is how many vectors meet a pair of rows at once: 12 sums of 16 registers.
const fixedVectors = 6

const (
	fixedStoreParams   = "bytes int, fixed, x unsafe.Pointer"
	fixedLoadParams    = "bytes int, x, fixed unsafe.Pointer, alpha float64"
	fixedDotsParams    = "bytes, vectors, step int, upper, lower, nextUpper, nextLower, first, table unsafe.Pointer"
	fixedCombineParams = "bytes, count, step int, out, data, rows, weights, ahead unsafe.Pointer"
)

func (w *writer) fixedRoutines() {
	w.fixedDots()
	w.fixedCombine()
	w.routine("fixedStoreAsm", fixedStoreParams, func() {
		w.load("fixed", "DI", "x", "SI")
		w.over(16, func() {
			w.line("VMOVUPS (SI)(BX*2), Y0")
			w.line("VMULPS %s, Y0, Y0", w.constant(1<<15))
			w.line("VMAXPS %s, Y0, Y0", w.constant(-1<<15)) // which also takes a NaN's place
			w.line("VMINPS %s, Y0, Y0", w.constant(1<<15-1))
			w.line("VCVTPS2DQ Y0, Y0")
			w.line("VEXTRACTI128 $1, Y0, X1")
			w.line("VPACKSSDW X1, X0, X0")
			w.line("VMOVDQU X0, (DI)(BX*1)")
		})
	})
	w.routine("fixedLoadAsm", fixedLoadParams, func() {
		w.load("x", "DI", "fixed", "SI")
		w.broadcast("alpha", 15)
		w.over(16, func() {
			w.loadFixed("(SI)(BX*1)", 0)
			w.line("VMULPS Y15, Y0, Y0")
			w.line("VMOVUPS Y0, (DI)(BX*2)")
		})
	})
}

// loadFixed fills register n with 16-bit integers, as float32.
func (w *writer) loadFixed(address string, n int) {
	w.line("VPMOVSXWD %s, V%d", address, n)
	w.line("VCVTDQ2PS V%[1]d, V%[1]d", n)
}

// fixedDots multiplies the rows at R8 and R9 by each vector, and fetches those at R10
// and R11 meanwhile. SI and DI are vectors 0 and 3, and R12 the step between vectors.
// AVX-512 is no faster here, as the order of the sums holds each to eight lanes.
func (w *writer) fixedDots() {
	vectorAt := [fixedVectors]string{"(SI)", "(SI)(R12*1)", "(SI)(R12*2)", "(DI)", "(DI)(R12*1)", "(DI)(R12*2)"}
	body := func(vectors int) {
		for i := range 2 * vectors {
			w.line("VXORPS Y%[1]d, Y%[1]d, Y%[1]d", i)
		}
		w.over(64, func() {
			w.line("PREFETCHT0 (R10)(BX*1)")
			w.line("PREFETCHT0 (R11)(BX*1)")
			for part := range 4 {
				w.loadFixed(fmt.Sprintf("%d(R8)(BX*1)", 16*part), 12)
				w.loadFixed(fmt.Sprintf("%d(R9)(BX*1)", 16*part), 13)
				for v := range vectors {
					w.line("VMOVUPS %d%s, Y14", 32*part, vectorAt[v])
					w.line("VFMADD231PS Y12, Y14, Y%d", 2*v)
					w.line("VFMADD231PS Y13, Y14, Y%d", 2*v+1)
				}
			}
			w.line("ADDQ $128, SI")
			w.line("ADDQ $128, DI")
		})
		for v := range vectors {
			w.line("VHADDPS Y%d, Y%d, Y12", 2*v+1, 2*v)
			w.line("VHADDPS Y12, Y12, Y12")
			w.line("VEXTRACTF128 $1, Y12, X13")
			w.line("VADDPS X13, X12, X12")
			w.line("VMOVSD X12, %d(DX)", 8*v)
		}
		w.ret()
	}
	w.routine("fixedDotsAsm", fixedDotsParams, func() {
		w.load("upper", "R8", "lower", "R9", "nextUpper", "R10", "nextLower", "R11", "step", "R12", "first", "SI", "table", "DX")
		w.line("LEAQ (SI)(R12*2), DI")
		w.line("ADDQ R12, DI")
		for vectors := 1; vectors <= fixedVectors; vectors++ {
			w.within(fmt.Sprint("vectors", vectors), func() {
				w.line("CMPQ {vectors}, $%d", vectors)
				w.line("JNE @other")
				body(vectors)
				w.line("@other:")
			})
		}
	})
}

// fixedCombine keeps as many lines of columns in registers as it can while it goes down
// the list of rows, at R8 with weights at R9. It fetches those lines of the rows listed at R12.
func (w *writer) fixedCombine() {
	w.routine("fixedCombineAsm", fixedCombineParams, func() {
		w.load("bytes", "CX", "out", "DI", "data", "SI", "rows", "R8", "weights", "R9", "count", "R10", "step", "R11", "ahead", "R12")
		w.eitherWidth(func() {
			most := 2
			if w.set == avx512 {
				most = 8
			}
			for lines := most; lines > 0; lines /= 2 {
				w.within(fmt.Sprint("lines", lines), func() { w.combineLines(lines) })
			}
		})
	})
}

// combineLines takes that many lines at a time, while CX has the bytes for them.
func (w *writer) combineLines(lines int) {
	sums := lines * 128 / w.set.bytes
	value, weight := sums, sums+1
	w.line("@next:")
	w.line("CMPQ CX, $%d", 64*lines)
	w.line("JLT @done")
	for sum := range sums {
		w.line("VXORPS V%[1]d, V%[1]d, V%[1]d", sum)
	}
	w.line("XORQ DX, DX")
	w.line("@row:")
	w.line("MOVQ (R12)(DX*8), BX")
	w.line("IMULQ R11, BX")
	w.line("MOVQ (R8)(DX*8), AX")
	w.line("IMULQ R11, AX")
	w.line("VBROADCASTSS (R9)(DX*4), V%d", weight)
	for sum := range sums {
		offset := w.set.bytes / 2 * sum
		if offset%64 == 0 {
			w.line("PREFETCHT1 %d(SI)(BX*1)", offset)
		}
		w.loadFixed(fmt.Sprintf("%d(SI)(AX*1)", offset), value)
		w.line("VFMADD231PS V%d, V%d, V%d", value, weight, sum)
	}
	w.line("INCQ DX")
	w.line("CMPQ DX, R10")
	w.line("JLT @row")
	for sum := range sums {
		w.line("VMULPS %s, V%[2]d, V%[2]d", w.constant(1.0/(1<<15)), sum)
		w.line("VADDPS %d(DI), V%[2]d, V%[2]d", w.set.bytes*sum, sum)
		w.line("VMOVUPS V%d, %d(DI)", sum, w.set.bytes*sum)
	}
	w.line("ADDQ $%d, SI", 64*lines)
	w.line("ADDQ $%d, DI", 128*lines)
	w.line("SUBQ $%d, CX", 64*lines)
	w.line("JMP @next")
	w.line("@done:")
}
