//go:build !amd64 && !arm64

package linalg

func storeFixed(row []int16, values []float32)            { storeFixedTwin(row, values) }
func loadFixed(out []float32, alpha float32, row []int16) { loadFixedTwin(out, alpha, row) }

func dotFixed(dots [][2]float32, pairs *[4][]int16, w []float32, stride int) {
	dotFixedTwin(dots, pairs, w, stride)
}

func (x *Fixed) combine(out []float32, rows []int, y []float32, _ []int) {
	x.combineTwin(out, rows, y)
}
