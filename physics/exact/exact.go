// Package exact has the functions of math and math/rand whose last bit there depends
// on whether the compiler fuses multiply-adds, as it does with GOAMD64=v3. Here each
// product is rounded, which a conversion such as float64(a*b) demands, so they give
// in any build the values that the standard ones give without fusing.
//
// The coefficients are Moshier's (Cephes) and, for Log1p, those of Sun's fdlibm.
package exact

import "math"

var (
	sinSeries = []float64{
		1.58962301576546568060e-10, -2.50507477628578072866e-8, 2.75573136213857245213e-6,
		-1.98412698295895385996e-4, 8.33333333332211858878e-3, -1.66666666666666307295e-1,
	}
	cosSeries = []float64{
		-1.13585365213876817300e-11, 2.08757008419747316778e-9, -2.75573141792967388112e-7,
		2.48015872888517045348e-5, -1.38888888888730564116e-3, 4.16666666666665929218e-2,
	}
	eighthTurn = []float64{7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15} // their sum is π/4

	tanhAbove = []float64{-9.64399179425052238628e-1, -9.92877231001918586564e1, -1.61468768441708447952e3}
	tanhBelow = []float64{1, 1.12811678491632931402e2, 2.23548839060100448583e3, 4.84406305325125486048e3}

	logSeries = []float64{
		1.479819860511658591e-01, 1.531383769920937332e-01, 1.818357216161805012e-01, 2.222219843214978396e-01,
		2.857142874366239149e-01, 3.999999999940941908e-01, 6.666666666666735130e-01,
	}
)

// polynomial takes the highest power's coefficient first.
func polynomial(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// Sincos returns the sine and cosine of x, to full precision while |x| < 2²⁹.
func Sincos(x float64) (sin, cos float64) {
	rest := math.Abs(x)
	if rest >= 1<<29 {
		rest = math.Mod(rest, 2*math.Pi)
	}
	quarters := (int(rest*(4/math.Pi)) + 1) / 2
	for _, part := range eighthTurn {
		rest -= float64(float64(2*quarters) * part)
	}
	square := rest * rest
	sin = rest + float64(rest*square*polynomial(sinSeries, square))
	cos = 1 - float64(square/2) + float64(square*square*polynomial(cosSeries, square))
	for range quarters & 3 {
		sin, cos = cos, -sin
	}
	if math.Signbit(x) {
		sin = -sin
	}
	return sin, cos
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	sin, _ := Sincos(x)
	return sin
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if size := math.Abs(x); size >= 0.625 {
		return math.Copysign(1-2/(math.Exp(2*size)+1), x)
	}
	square := x * x
	return x + x*square*polynomial(tanhAbove, square)/polynomial(tanhBelow, square)
}

// Log1p returns log(1 + x), for x from 0 to 2⁵³.
func Log1p(x float64) float64 {
	const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
	// 1 + x = 2^octaves·(1 + f)·(1 + lost)
	f, octaves, lost := x, 0.0, 0.0
	if x >= math.Sqrt2-1 {
		sum := 1 + x
		if lost = (x - (sum - 1)) / sum; sum >= 2 {
			lost = (1 - (sum - x)) / sum
		}
		fraction, exponent := math.Frexp(sum)
		if fraction < math.Sqrt2/2 {
			fraction, exponent = fraction+fraction, exponent-1
		}
		f, octaves = fraction-1, float64(exponent)
	}
	half, s := float64(f/2*f), f/(2+f)
	tail := float64(s * (half + float64(s*s*polynomial(logSeries, s*s))))
	return float64(octaves*ln2High) - (half - (tail + (float64(octaves*ln2Low) + lost)) - f)
}
