package linalg

// gramRows is how many rows Gram widens to float64 at a time.
const gramRows = 128

// Gram adds weight·XᵀX to the upper triangle of G, over the listed rows of X.
// A nil list means all rows, and an empty one none. It costs rows·cols² flops.
func Gram[T Float](g Matrix[float64], weight float64, x Matrix[T], rows []int) {
	mustFit(g.Rows == x.Cols && g.Cols == x.Cols)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	list := selection{rows, x.Rows}
	for done := 0; done < list.count(); done += gramRows {
		s.gathered.Resize(gramRows, roundUp(x.Cols, panelWidth[float64]()))
		block := s.gathered.View(0, 0, min(gramRows, list.count()-done), x.Cols)
		for i := range block.Rows {
			Widen(block.Row(i), x.Row(list.at(done+i)))
		}
		MulUpper(g, weight, block, Transposed, block, Plain)
	}
}

// MulUpper adds alpha·op(A)·op(B) to the upper triangle of the square C, at half
// the cost of [Mul] and with the same bits.
func MulUpper(c Matrix[float64], alpha float64, a Matrix[float64], opA Op, b Matrix[float64], opB Op) {
	mustFit(c.Rows == c.Cols)
	p := product[float64]{c: c, start: c, alpha: alpha, a: a, opA: opA, b: b, opB: opB, upper: true}
	p.run()
}

// selection is a list of rows, or with no list all of them.
type selection struct {
	list []int
	all  int
}

func (s selection) count() int {
	if s.list == nil {
		return s.all
	}
	return len(s.list)
}

func (s selection) at(i int) int {
	if s.list == nil {
		return i
	}
	return s.list[i]
}
