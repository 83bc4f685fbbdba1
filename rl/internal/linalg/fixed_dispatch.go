//go:build amd64 || arm64

package linalg

import "unsafe"

func storeFixed(row []int16, values []float32) {
	if inUse == plainGo {
		storeFixedTwin(row, values)
		return
	}
	fixedStoreAsm(2*len(row), address(row), address(values))
}

func loadFixed(out []float32, alpha float32, row []int16) {
	if inUse == plainGo {
		loadFixedTwin(out, alpha, row)
		return
	}
	fixedLoadAsm(2*len(row), address(out), address(row), float64(alpha))
}

func dotFixed(dots [][2]float32, pairs *[4][]int16, w []float32, stride int) {
	if inUse == plainGo {
		dotFixedTwin(dots, pairs, w, stride)
		return
	}
	fixedDotsAsm(2*len(pairs[0]), len(dots), 4*stride,
		address(pairs[0]), address(pairs[1]), address(pairs[2]), address(pairs[3]),
		address(w), unsafe.Pointer(&dots[0]))
}

func (x *Fixed) combine(out []float32, rows []int, y []float32, next []int) {
	if inUse == plainGo {
		x.combineTwin(out, rows, y)
		return
	}
	fixedCombineAsm(2*len(out), len(rows), 2*x.Cols, address(out), address(x.data), unsafe.Pointer(&rows[0]), address(y), unsafe.Pointer(&next[0]))
}
