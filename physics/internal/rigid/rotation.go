package rigid

import "math"

type rotation struct{ sin, cos float32 }

// rotationBy gives the values of glibc's sinf and cosf. Go's own, rounded to
// float32, differ in the last bit often enough to change how an episode ends.
func rotationBy(angle float32) rotation {
	x := float64(angle)
	if math.Abs(x) < math.Pi/4 {
		return smallRotation(x)
	}
	quarters := math.Round(x * (2 / math.Pi))
	r := smallRotation(x - float64(quarters*(math.Pi/2)))
	switch int(quarters) & 3 {
	case 1:
		return rotation{r.cos, -r.sin}
	case 2:
		return rotation{-r.sin, -r.cos}
	case 3:
		return rotation{-r.cos, r.sin}
	}
	return r
}

func smallRotation(x float64) rotation {
	const (
		s3, s5, s7     = -0x1.555545995a603p-3, 0x1.1107605230bc4p-7, -0x1.994eb3774cf24p-13
		c2, c4, c6, c8 = -0x1.ffffffd0c621cp-2, 0x1.55553e1068f19p-5, -0x1.6c087e89a359dp-10, 0x1.99343027bf8c3p-16
	)
	x2 := x * x
	x3, x4 := x*x2, x2*x2
	sin := x + float64(x3*s3) + float64(x3*x2*(s5+float64(x2*s7)))
	cos := 1 + float64(x2*c2) + float64(x4*c4) + float64(x4*x2*(c6+float64(x2*c8)))
	return rotation{float32(sin), float32(cos)}
}

func (r rotation) turn(v Vec) Vec {
	return Vec{float32(r.cos*v.X) - float32(r.sin*v.Y), float32(r.sin*v.X) + float32(r.cos*v.Y)}
}

func (r rotation) unturn(v Vec) Vec {
	return Vec{float32(r.cos*v.X) + float32(r.sin*v.Y), float32(r.cos*v.Y) - float32(r.sin*v.X)}
}

// frame takes a body's own coordinates to the world's.
type frame struct {
	origin Vec
	rotation
}

func (f frame) toWorld(v Vec) Vec { return f.turn(v).plus(f.origin) }
func (f frame) toLocal(v Vec) Vec { return f.unturn(v.minus(f.origin)) }
