package linalg

// Multiply sets y[i] to a[i]·b[i]. It may work in place.
func Multiply(y, a, b []float32) {
	mustFit(len(a) == len(y) && len(b) == len(y))
	for i := multiplyVectors(y, a, b); i < len(y); i++ {
		y[i] = a[i] * b[i]
	}
}

// Invert replaces each x[i] by 1/x[i].
func Invert(x []float32) {
	for i := invertVectors(x); i < len(x); i++ {
		x[i] = 1 / x[i]
	}
}

// Ramp is the function Slope·x + Offset between Low and High, and level beyond them.
// Assembly relies on the order of its fields.
type Ramp struct{ Low, High, Slope, Offset float32 }

// Clamp returns the ramp that only keeps x between low and high.
func Clamp(low, high float32) Ramp { return Ramp{Low: low, High: high, Slope: 1} }

// Apply sets y[i] to the ramp at x[i]. A NaN stays a NaN. It may work in place.
func (r *Ramp) Apply(y, x []float32) {
	mustFit(len(x) == len(y))
	for i := r.applyVectors(y, x); i < len(y); i++ {
		inside := x[i]
		if inside < r.Low {
			inside = r.Low
		}
		if inside > r.High {
			inside = r.High
		}
		y[i] = fma(inside, r.Slope, r.Offset)
	}
}

// Sigmoid replaces each x[i] by 1/(1 + exp(−x[i])), to within 1e-7.
func Sigmoid(x []float32) {
	Scale(x, 0.5, x)
	tanh(x)
	toChance := Ramp{Low: -1, High: 1, Slope: 0.5, Offset: 0.5}
	toChance.Apply(x, x)
}
