package main

import "fmt"

const stripRows = 6

// strip writes the inner loop of products. Widths and steps are in bytes.
//
//	SI, DI  rows 0 and 3 of A     R8, R9    aRow, aStep
//	BX, AX  panels 0 and 2 of B   R10, R11  bStep, bPanel
//	R12     the tile's first B    R13, R14  width left, and done
func (w *writer) strip() {
	const params = "rows, width, depth, aRow, aStep, bStep, bPanel, cRow, startRow int, a, b, c, start unsafe.Pointer"
	w.generic("stripAVX2", params, func() {
		w.load("aRow", "R8", "aStep", "R9", "bStep", "R10", "bPanel", "R11", "b", "R12", "width", "R13", "rows", "CX")
		w.line("XORQ R14, R14")
		for rows := stripRows; rows > 0; rows-- {
			w.line("CMPQ CX, $%d", rows)
			w.line("JNE @not%d", rows)
			w.within(fmt.Sprint("rows", rows), func() { w.tiles(rows) })
			w.line("@not%d:", rows)
		}
	})
}

// tile is a block of C that is held in registers, from Y0 up.
type tile struct {
	rows, vectors int
	masked        bool // the last vector is cut short by the mask in Y15
}

func (t tile) sum(row, vector int) string { return fmt.Sprint("Y", row*t.vectors+vector) }

// tiles covers the strip with whole tiles and then a masked one, and returns.
func (w *writer) tiles(rows int) {
	if rows == 1 {
		w.wholeTiles(tile{rows: 1, vectors: 8}) // one row needs more sums under way
	}
	w.wholeTiles(tile{rows: rows, vectors: 2})
	w.line("TESTQ R13, R13")
	w.line("JEQ @done")
	w.maskAt("R13")
	for vectors := 2; vectors > 0; vectors-- {
		w.line("CMPQ R13, $%d", 32*(vectors-1))
		w.line("JLE @under%d", vectors)
		w.line("VMOVUPS %d(AX), Y15", 32*(vectors-1))
		w.within(fmt.Sprint("masked", vectors), func() { w.tile(tile{rows, vectors, true}) })
		w.ret()
		w.line("@under%d:", vectors)
	}
	w.line("@done:")
	w.ret()
}

func (w *writer) wholeTiles(t tile) {
	bytes := 32 * t.vectors
	w.within(fmt.Sprint("whole", t.vectors), func() {
		w.line("@next:")
		w.line("CMPQ R13, $%d", bytes)
		w.line("JLT @done")
		w.tile(t)
		w.line("LEAQ (R12)(R11*%d), R12", bytes/64)
		w.line("SUBQ $%d, R13", bytes)
		w.line("ADDQ $%d, R14", bytes)
		w.line("JMP @next")
		w.line("@done:")
	})
}

func (w *writer) tile(t tile) {
	w.startTile(t)
	w.load("a", "SI", "depth", "CX")
	w.line("MOVQ R12, BX")
	pointers := [][2]string{{"R9", "SI"}, {"R10", "BX"}}
	if t.rows > 3 {
		w.line("LEAQ (SI)(R8*2), DI")
		w.line("ADDQ R8, DI")
		pointers = append(pointers, [2]string{"R9", "DI"})
	}
	if t.vectors > 4 {
		w.line("LEAQ (BX)(R11*2), AX")
		pointers = append(pointers, [2]string{"R10", "AX"})
	}
	w.line("PCALIGN $32")
	w.line("@term:")
	w.addTerm(t)
	for _, p := range pointers {
		w.line("ADDQ %s, %s", p[0], p[1])
	}
	w.line("DECQ CX")
	w.line("JNE @term")
	w.load("c", "DX", "cRow", "CX")
	w.eachRow(t, func(sum, address string, masked bool) { w.move(sum, address, masked) })
}

func (w *writer) startTile(t tile) {
	w.load("start", "DX", "startRow", "CX")
	w.line("TESTQ DX, DX")
	w.line("JEQ @zero")
	w.eachRow(t, func(sum, address string, masked bool) { w.move(address, sum, masked) })
	w.line("JMP @started")
	w.line("@zero:")
	for i := range t.rows * t.vectors {
		w.line("VXORPS Y%[1]d, Y%[1]d, Y%[1]d", i)
	}
	w.line("@started:")
}

// eachRow visits the tile's place in the matrix at DX, whose rows are CX apart.
func (w *writer) eachRow(t tile, visit func(sum, address string, masked bool)) {
	w.line("ADDQ R14, DX")
	for row := range t.rows {
		for v := range t.vectors {
			visit(t.sum(row, v), fmt.Sprintf("%d(DX)", 32*v), t.masked && v == t.vectors-1)
		}
		if !t.masked {
			w.line("PREFETCHT0 %d(DX)", 64*t.vectors-1)
		}
		if row < t.rows-1 {
			w.line("ADDQ CX, DX")
		}
	}
}

func (w *writer) addTerm(t tile) {
	rowsOfA := [stripRows]string{"(SI)", "(SI)(R8*1)", "(SI)(R8*2)", "(DI)", "(DI)(R8*1)", "(DI)(R8*2)"}
	panels := [...]string{"(BX)", "(BX)(R11*1)", "(AX)", "(AX)(R11*1)"}
	b := make([]string, t.vectors)
	for v := range b {
		b[v] = fmt.Sprint(32*(v%2), panels[v/2])
		if t.vectors <= 2 {
			register := fmt.Sprint("Y", 12+v)
			w.move(b[v], register, t.masked && v == t.vectors-1)
			b[v] = register
		}
	}
	for row := range t.rows {
		w.line("VBROADCASTS? %s, Y14", rowsOfA[row])
		for v := range b {
			w.line("VFMADD231P? %s, Y14, %s", b[v], t.sum(row, v))
		}
	}
}

// move loads or stores a vector, if need be under the mask in Y15.
func (w *writer) move(from, to string, masked bool) {
	if masked {
		w.line("VMASKMOVP? %s, Y15, %s", from, to)
	} else {
		w.line("VMOVUP? %s, %s", from, to)
	}
}
