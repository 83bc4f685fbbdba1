// Package sobol gives the points of Sobol's sequence, which fill a cube more evenly than
// random ones. A coordinate is the XOR of its dimension's direction numbers, chosen by the
// bits of the point's index, so any point can be had without those before it.
package sobol

import "math/bits"

// Dimensions is how many coordinates a point has.
const Dimensions = 1 + len(seeds)

// seeds holds, for each dimension but the first, a primitive polynomial and its
// first direction numbers. They are Joe and Kuo's, as SciPy ships them.
var seeds = [...]struct {
	polynomial uint32
	first      []uint32
}{
	{3, []uint32{1}},
	{7, []uint32{1, 3}},
	{11, []uint32{1, 3, 1}},
	{13, []uint32{1, 1, 1}},
	{19, []uint32{1, 1, 3, 3}},
	{25, []uint32{1, 3, 5, 13}},
	{37, []uint32{1, 1, 5, 5, 17}},
	{41, []uint32{1, 1, 5, 5, 5}},
	{47, []uint32{1, 1, 7, 11, 19}},
	{55, []uint32{1, 1, 5, 1, 1}},
	{59, []uint32{1, 1, 1, 3, 11}},
	{61, []uint32{1, 3, 5, 5, 31}},
	{67, []uint32{1, 3, 3, 9, 7, 49}},
	{91, []uint32{1, 1, 1, 15, 21, 21}},
	{97, []uint32{1, 3, 1, 13, 27, 49}},
	{103, []uint32{1, 1, 1, 15, 7, 5}},
	{109, []uint32{1, 3, 1, 15, 13, 25}},
	{115, []uint32{1, 1, 5, 5, 19, 61}},
	{131, []uint32{1, 3, 7, 11, 23, 15, 103}},
	{137, []uint32{1, 3, 7, 13, 13, 15, 69}},
	{143, []uint32{1, 1, 3, 13, 7, 35, 63}},
	{145, []uint32{1, 3, 5, 9, 1, 25, 53}},
	{157, []uint32{1, 3, 1, 13, 9, 35, 107}},
	{167, []uint32{1, 3, 1, 5, 27, 61, 31}},
	{171, []uint32{1, 1, 5, 11, 19, 41, 61}},
	{185, []uint32{1, 3, 5, 3, 3, 13, 69}},
	{191, []uint32{1, 1, 7, 13, 1, 19, 1}},
	{193, []uint32{1, 3, 7, 5, 13, 19, 59}},
	{203, []uint32{1, 1, 3, 9, 25, 29, 41}},
	{211, []uint32{1, 3, 5, 13, 23, 1, 55}},
	{213, []uint32{1, 3, 7, 3, 13, 59, 17}},
}

// Coordinate returns one coordinate of the point with that index, in units of 2⁻³².
func Coordinate(index uint32, dimension int) uint32 {
	gray := index ^ index>>1
	if dimension == 0 {
		return bits.Reverse32(gray)
	}
	seed := seeds[dimension-1]
	degree := len(seed.first)
	var directions [32]uint32
	var x uint32
	for k := range bits.Len32(gray) {
		if k < degree {
			directions[k] = seed.first[k] << (31 - k)
		} else {
			directions[k] = directions[k-degree] >> degree
			for back := 1; back <= degree; back++ {
				directions[k] ^= directions[k-back] * (seed.polynomial >> (degree - back) & 1)
			}
		}
		x ^= directions[k] * (gray >> k & 1)
	}
	return x
}
