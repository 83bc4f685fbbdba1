package linalg

type instructionSet int

const (
	plainGo instructionSet = iota
	avx2                   // with FMA
	avx512                 // for products; all else stays with AVX2
)

// inUse changes only in tests.
var inUse = supported()[len(supported())-1]
