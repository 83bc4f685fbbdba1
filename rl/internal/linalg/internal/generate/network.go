package main

import "rlsweep/rl/internal/linalg/internal/series"

func (w *writer) networkRoutines() {
	w.routine("tanhAVX2", "bytes int, x unsafe.Pointer", func() {
		w.load("x", "DI")
		w.over(32*ways, func() {
			w.interleave("VMOVUPS #(DI)(BX*1), Ya")
			w.interleave("VADDPS Ya, Ya, Ya")
			w.bound("VMIN", series.TanhLimit)
			w.bound("VMAX", -series.TanhLimit)
			w.expParts(1)
			w.interleave("VSUBPS %s, Yb, Yd", w.constant(1))
			w.interleave("VFMADD213PS Yd, Yb, Yc")
			w.interleave("VADDPS %s, Yc, Yd", w.constant(2))
			w.interleave("VDIVPS Yd, Yc, Yc")
			w.interleave("VMOVUPS Yc, #(DI)(BX*1)")
		})
	})
	w.routine("reluAVX2", "bytes int, x unsafe.Pointer", func() {
		w.load("x", "DI")
		w.line("VXORPS Y15, Y15, Y15")
		w.over(32, func() {
			w.line("VMAXPS (DI)(BX*1), Y15, Y0")
			w.line("VMOVUPS Y0, (DI)(BX*1)")
		})
	})
	w.backward("tanhBackwardAVX2", func() {
		w.line("VFNMADD213PS %s, Y0, Y0", w.constant(1))
		w.line("VMULPS (DI)(BX*1), Y0, Y0")
	})
	w.backward("reluBackwardAVX2", func() {
		w.line("VCMPPS $0x1e, %s, Y0, Y0", w.constant(0)) // greater than
		w.line("VANDPS (DI)(BX*1), Y0, Y0")
	})
	w.adam()
}

// backward writes a routine whose body turns outputs in Y0 into gradients in Y0.
func (w *writer) backward(name string, body func()) {
	w.routine(name, "bytes int, gradient, y unsafe.Pointer", func() {
		w.load("gradient", "DI", "y", "SI")
		w.over(32, func() {
			w.line("VMOVUPS (SI)(BX*1), Y0")
			body()
			w.line("VMOVUPS Y0, (DI)(BX*1)")
		})
	})
}

func (w *writer) adam() {
	w.routine("adamAVX2", "bytes int, weights, gradient, mean, square, step unsafe.Pointer", func() {
		w.load("weights", "DI", "gradient", "SI", "mean", "R8", "square", "R9", "step", "AX")
		for field := range 6 { // linalg's AdamStep, into Y10 to Y15
			w.line("VBROADCASTSS %d(AX), Y%d", 4*field, 10+field)
		}
		w.line("VMOVUPS %s, Y9", w.constant(series.Negligible))
		w.over(32, func() {
			w.line("VMULPS (SI)(BX*1), Y10, Y0")
			w.line("VADDPS Y9, Y0, Y1")
			w.line("VFMADD213PS Y9, Y0, Y0")
			for _, m := range [][3]string{{"(R9)(BX*1)", "Y0", "Y12"}, {"(R8)(BX*1)", "Y1", "Y11"}} {
				w.line("VSUBPS %s, %[2]s, %[2]s", m[0], m[1])
				w.line("VFMADD213PS %s, %s, %s", m[0], m[2], m[1])
				w.line("VMOVUPS %s, %s", m[1], m[0])
			}
			w.line("VSQRTPS Y0, Y0")
			w.line("VADDPS Y14, Y0, Y0")
			w.line("VDIVPS Y0, Y1, Y1")
			w.line("VMULPS (DI)(BX*1), Y15, Y2")
			w.line("VFNMADD231PS Y13, Y1, Y2")
			w.line("VMOVUPS Y2, (DI)(BX*1)")
		})
	})
}
