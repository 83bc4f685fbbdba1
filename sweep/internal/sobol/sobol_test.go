package sobol

import "testing"

func TestMatchesSciPy(t *testing.T) {
	// scipy.stats.qmc.Sobol(32, scramble=False).random(1024)[1000] * 1024
	want := [Dimensions]uint32{
		225, 99, 531, 693, 287, 929, 47, 921, 513, 71, 87, 261, 165, 393, 147, 379,
		737, 353, 1015, 743, 535, 563, 973, 553, 597, 929, 41, 1003, 61, 349, 151, 149,
	}
	for dimension, w := range want {
		if got := Coordinate(1000, dimension); got != w<<22 {
			t.Errorf("dimension %d: got %d/1024, want %d/1024", dimension, got>>22, w)
		}
	}
}

func TestEachPowerOfTwoFillsEveryInterval(t *testing.T) {
	const level = 9
	for dimension := range Dimensions {
		filled := map[uint32]bool{}
		for index := range uint32(1 << level) {
			filled[Coordinate(index, dimension)>>(32-level)] = true
		}
		if len(filled) != 1<<level {
			t.Errorf("dimension %d fills %d of %d intervals", dimension, len(filled), 1<<level)
		}
	}
}
