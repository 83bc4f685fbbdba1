package linalg

type instructionSet int

const (
	plainGo instructionSet = iota
	avx2                   // with FMA
)

// inUse changes only in tests.
var inUse = supported()[len(supported())-1]
