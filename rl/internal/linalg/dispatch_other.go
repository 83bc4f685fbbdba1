//go:build !amd64

package linalg

// supported lists the instruction sets that this processor has, the best last.
func supported() []instructionSet { return []instructionSet{plainGo} }

func (s *strip[T]) run() { s.runTwin() }

func packPanel[T Float](dst []T, step int, alpha T, src Matrix[T]) {
	packPanelTwin(dst, step, alpha, src)
}

func (g *rowGroup[T]) dots(dots *pairTable, w []float64, stride, vectors int) {
	g.dotsTwin(dots, w, stride, vectors)
}

func (g *rowGroup[T]) addTo(weights *pairTable, out []float64, stride, vectors int) {
	g.addToTwin(weights, out, stride, vectors)
}

func scanBlocks[T Float](out []T, kernel Kernel, blocks, query []T) {
	scanBlocksTwin(out, kernel, blocks, query)
}

func dotBlocks[T Float](x, y []T) T { return dotBlocksTwin(x, y) }

func transposeSquares[T Float](_, _ Matrix[T]) (rows, cols int) { return 0, 0 }
func axpyVectors[T Float](_ []T, _ T, _ []T) int                { return 0 }
func scaleVectors[T Float](_ []T, _ T, _ []T) int               { return 0 }
func widenVectors[T Float](_ []float64, _ []T) int              { return 0 }
func skipNotBelow[T Float](_ []T, _ T) int                      { return 0 }
func tanhVectors(_ []float32) int                               { return 0 }
func reluVectors(_ []float32) int                               { return 0 }
func tanhBackwardVectors(_, _ []float32) int                    { return 0 }
func reluBackwardVectors(_, _ []float32) int                    { return 0 }
func (*AdamStep) applyVectors(_, _, _, _ []float32) int         { return 0 }
