package main

func (w *writer) packPanel() {
	w.generic("packPanelAVX2", "rows, width, dstStep, srcStep int, dst, src unsafe.Pointer, alpha float64", func() {
		w.load("rows", "CX", "width", "DX", "dstStep", "R8", "srcStep", "R9", "dst", "DI", "src", "SI")
		w.broadcast("alpha", 13)
		w.maskAt("DX")
		w.line("VMOVUPS (AX), Y14")
		w.line("VMOVUPS 32(AX), Y15")
		w.line("@row:")
		for v := range 2 {
			w.line("VMASKMOVP? %d(SI), Y%d, Y0", 32*v, 14+v)
			w.line("VMULP? Y13, Y0, Y0")
			w.line("VMOVUP? Y0, %d(DI)", 32*v)
		}
		w.line("PREFETCHT1 127(SI)") // the next panel
		w.line("ADDQ R8, DI")
		w.line("ADDQ R9, SI")
		w.line("DECQ CX")
		w.line("JNE @row")
	})
}

// transpose turns a band of rows, one register's worth high, a square at a time.
func (w *writer) transpose() {
	w.generic("transposeAVX2", "squares, dstStep, srcStep int, dst, src unsafe.Pointer", func() {
		w.load("squares", "CX", "dstStep", "R8", "srcStep", "R9", "dst", "DI", "src", "SI")
		w.line("MOVQ R9, R10")
		w.line("IMULQ $%d, R10", 16/w.size)
		w.line("@square:")
		w.transposeHalf()
		w.transposeHalf()
		w.line("DECQ CX")
		w.line("JNE @square")
	})
}

// transposeHalf turns 16 bytes of each row. Rows R10 apart share a register, so
// that no shuffle has to cross its halves.
func (w *writer) transposeHalf() {
	n := 16 / w.size
	w.line("MOVQ SI, AX")
	for i := range n {
		w.line("VMOVUPS (AX), X%d", i)
		w.line("VINSERTF128 $1, (AX)(R10*1), Y%[1]d, Y%[1]d", i)
		w.line("ADDQ R9, AX")
	}
	pairs := [][2]int{{0, 1}}
	if w.size == 4 {
		w.line("VUNPCKLPS Y1, Y0, Y4")
		w.line("VUNPCKLPS Y3, Y2, Y5")
		w.line("VUNPCKHPS Y1, Y0, Y6")
		w.line("VUNPCKHPS Y3, Y2, Y7")
		pairs = [][2]int{{4, 5}, {6, 7}}
	}
	for _, pair := range pairs {
		for _, half := range []string{"L", "H"} {
			w.line("VUNPCK%sPD Y%d, Y%d, Y8", half, pair[1], pair[0])
			w.line("VMOVUPS Y8, (DI)")
			w.line("ADDQ R8, DI")
		}
	}
	w.line("ADDQ $16, SI")
}
