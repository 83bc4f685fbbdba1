package rigid

import (
	"math"
	"testing"
)

func TestRotationsAreAccurateInEveryQuadrant(t *testing.T) {
	for angle := float32(-200); angle < 200; angle += 0.01 {
		sin, cos := math.Sincos(float64(angle))
		if r := rotationBy(angle); math.Abs(float64(r.sin)-sin) > 0x1p-24 || math.Abs(float64(r.cos)-cos) > 0x1p-24 {
			t.Fatalf("angle %v: got %v, want %v, %v", angle, r, sin, cos)
		}
	}
}
