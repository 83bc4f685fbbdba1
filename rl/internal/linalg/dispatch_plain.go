//go:build !amd64 && !arm64

package linalg

// supported lists the instruction sets that this processor has, the best last.
func supported() []instructionSet { return []instructionSet{plainGo} }

func (s *strip[T]) run() { s.runTwin() }

func scanBlocks[T Float](out []T, kernel Kernel, blocks, query []T) {
	scanBlocksTwin(out, kernel, blocks, query)
}

func dotBlocks[T Float](x, y []T) T { return dotBlocksTwin(x, y) }
func tanh(x []float32)              { tanhTwin(x) }

func transposeBlocks[T Float](_, _ *Matrix[T]) bool     { return false }
func axpyVectors[T Float](_ []T, _ T, _ []T) int        { return 0 }
func scaleVectors[T Float](_ []T, _ T, _ []T) int       { return 0 }
func (*AdamStep) applyVectors(_, _, _, _ []float32) int { return 0 }
func multiplyVectors(_, _, _ []float32) int             { return 0 }
func invertVectors(_ []float32) int                     { return 0 }
func (*Ramp) applyVectors(_, _ []float32) int           { return 0 }
