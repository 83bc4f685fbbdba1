package main

const (
	multiplyParams = "bytes int, y, a, b unsafe.Pointer"
	invertParams   = "bytes int, x unsafe.Pointer"
	rampParams     = "bytes int, y, x, ramp unsafe.Pointer"
)

func (w *writer) elementwiseRoutines() {
	w.routine("multiplyAsm", multiplyParams, func() {
		w.load("y", "DI", "a", "SI", "b", "DX")
		w.over(32, func() {
			w.line("VMOVUPS (SI)(BX*1), Y0")
			w.line("VMULPS (DX)(BX*1), Y0, Y0")
			w.line("VMOVUPS Y0, (DI)(BX*1)")
		})
	})
	w.routine("invertAsm", invertParams, func() {
		w.load("x", "DI")
		w.line("VMOVUPS %s, Y15", w.constant(1))
		w.over(32, func() {
			w.line("VDIVPS (DI)(BX*1), Y15, Y0")
			w.line("VMOVUPS Y0, (DI)(BX*1)")
		})
	})
	w.routine("rampAsm", rampParams, func() {
		w.load("y", "DI", "x", "SI", "ramp", "AX")
		for field := range 4 { // linalg's Ramp, into Y10 to Y13
			w.line("VBROADCASTSS %d(AX), Y%d", 4*field, 10+field)
		}
		w.over(32, func() {
			w.line("VMAXPS (SI)(BX*1), Y10, Y0") // in the order that keeps a NaN
			w.line("VMINPS Y0, Y11, Y0")
			w.line("VFMADD213PS Y13, Y12, Y0")
			w.line("VMOVUPS Y0, (DI)(BX*1)")
		})
	})
}

func (w *neonWriter) elementwiseRoutines() {
	w.routine("multiply", multiplyParams, func() {
		w.load("y", "R1", "a", "R2", "b", "R3")
		w.pairs(func(offset int) {
			w.get(offset, "R2", 0)
			w.get(offset, "R3", 1)
			w.binary("FMUL", 0, 1, 0)
			w.put(0, offset, "R1")
		}, "R1", "R2", "R3")
	})
	w.routine("invert", invertParams, func() {
		w.load("x", "R1")
		w.fill(1, shared)
		w.pairs(func(offset int) {
			w.get(offset, "R1", 0)
			w.binary("FDIV", shared, 0, 0)
			w.put(0, offset, "R1")
		}, "R1")
	})
	w.routine("ramp", rampParams, func() {
		const low, high, slope, intercept = 16, 17, 18, 19 // linalg's Ramp
		w.load("y", "R1", "x", "R2", "ramp", "R3")
		for field := low; field <= intercept; field++ {
			w.line("VLD1R.P 4(R3), [%s]", w.lanes(field))
		}
		w.pairs(func(offset int) {
			w.get(offset, "R2", 0)
			w.binary("FMAX", 0, low, 0)
			w.binary("FMIN", 0, high, 0)
			w.copy(intercept, 1)
			w.addProduct(0, slope, 1)
			w.put(1, offset, "R1")
		}, "R1", "R2")
	})
}
