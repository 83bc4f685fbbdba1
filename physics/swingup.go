package physics

import (
	"context"
	"math"

	"rlsweep/param"
	"rlsweep/physics/exact"
)

const (
	swingUpSeconds   = 0.05
	swingUpMaxTorque = 2
	swingUpMaxSpin   = 8
)

type swingUpSettings struct {
	gravity float64
}

func (s *swingUpSettings) Declare(p *param.Set) {
	s.gravity = p.Float("g", 10, param.Between(0, 1000), "acceleration of gravity")
}

func (*swingUpSettings) Spec() Spec {
	return Spec{
		Name: "Pendulum-v1", ObservationSize: 3, MaxSteps: 200,
		Low: []float64{-swingUpMaxTorque}, High: []float64{swingUpMaxTorque},
	}
}

func (s *swingUpSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &swingUp{swingUpSettings: *s}), nil
}

// swingUp is a rod of 1 m and 1 kg on a motor that is too weak to lift it.
type swingUp struct {
	swingUpSettings
	angle, spin float64 // anticlockwise from upright, with whole turns
}

func (s *swingUp) start(random *numpyGenerator) {
	s.angle, s.spin = random.Uniform(-math.Pi, math.Pi), random.Uniform(-1, 1)
}

// advance works in float32 wherever a term holds the torque alone, as NumPy does.
func (s *swingUp) advance(action []float64) (reward float64, terminated bool) {
	torque := clipAction(action[0], swingUpMaxTorque)
	lean := math.Mod(s.angle+math.Pi, 2*math.Pi)
	if lean < 0 {
		lean += 2 * math.Pi
	}
	lean -= math.Pi
	cost := mul(lean, lean) + mul(0.1, s.spin*s.spin) + single(single(0.001)*single(torque*torque))

	acceleration := mul(3*s.gravity/2, exact.Sin(s.angle)) + single(3*torque)
	s.spin = clip(s.spin+mul(acceleration, swingUpSeconds), swingUpMaxSpin)
	s.angle += mul(s.spin, swingUpSeconds)
	return -cost, false
}

func (s *swingUp) observe(o []float64) {
	sin, cos := exact.Sincos(s.angle)
	o[0], o[1], o[2] = single(cos), single(sin), single(s.spin)
}

func (s *swingUp) Draw() Scene {
	c := newCanvas(-1.25, -1.25, 2.5, 2.5, swingUpSeconds)
	c.fill(markColor, placement{y: 1.08}, [2]float64{0, 0}, [2]float64{0.06, 0.1}, [2]float64{-0.06, 0.1})
	c.box(bodyColor, placement{}, -0.1, -0.1, 0.1, 0.1)
	c.box(limbColor, placement{angle: s.angle}, -0.05, -0.05, 0.05, 1)
	return c.Scene
}
