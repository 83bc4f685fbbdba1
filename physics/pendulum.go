package physics

import (
	"context"
	"math"

	"rlsweep/param"
	"rlsweep/physics/exact"
)

const (
	pendulumSubsteps = 2
	pendulumSeconds  = 0.02 // of one substep
	pendulumRail     = 1
	pendulumMaxLean  = 0.2
	pendulumMaxPush  = 3
)

type pendulumSettings struct {
	name       string
	fallReward float64
	resetNoise float64
}

func (s *pendulumSettings) Declare(p *param.Set) {
	// The range keeps the pole off the hinge's stops at ±90°, which are not modelled.
	s.resetNoise = p.Float("reset_noise_scale", 0.01, param.Between(0, 1.2), "largest starting position, angle and speed")
}

func (s *pendulumSettings) Spec() Spec {
	return Spec{
		Name: s.name, ObservationSize: 4, MaxSteps: 1000, Threshold: new(950.0),
		Low: []float64{-pendulumMaxPush}, High: []float64{pendulumMaxPush},
	}
}

func (s *pendulumSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &pendulum{pendulumSettings: *s}), nil
}

// pendulum is MuJoCo's pole on a cart, with damped joints and a soft end to the rail.
type pendulum struct {
	pendulumSettings
	state pendulumState
}

// pendulumState is the cart's position, the pole's lean, and their rates.
type pendulumState [4]float64

func (p *pendulum) start(random *numpyGenerator) {
	for i := range p.state {
		p.state[i] = random.Uniform(-p.resetNoise, p.resetNoise)
	}
}

func (p *pendulum) advance(action []float64) (reward float64, terminated bool) {
	force := mul(100, clipAction(action[0], pendulumMaxPush))
	for range pendulumSubsteps {
		p.state = p.state.rungeKutta(force)
	}
	if math.Abs(p.state[1]) <= pendulumMaxLean {
		return 1, false
	}
	return p.fallReward, true
}

func (p *pendulum) observe(o []float64) { copy(o, p.state[:]) }

func (p *pendulum) Draw() Scene {
	return drawCart(p.state[0], p.state[1], pendulumRail, 0.6, pendulumSubsteps*pendulumSeconds)
}

func (s pendulumState) rungeKutta(force float64) pendulumState {
	const h = pendulumSeconds
	k1 := s.rates(force)
	k2 := s.plus(h/2, k1).rates(force)
	k3 := s.plus(h/2, k2).rates(force)
	k4 := s.plus(h, k3).rates(force)
	return s.plus(h/6, k1.plus(2, k2).plus(2, k3).plus(1, k4))
}

func (s pendulumState) plus(scale float64, other pendulumState) pendulumState {
	for i := range s {
		s[i] += mul(scale, other[i])
	}
	return s
}

// rates solves the equations of motion, where the pole's centre lies a ahead of
// the hinge and b above it:
//
//	(M+m)·ẍ + mb·ω̇ = force − ẋ + maω² + the rail's force
//	   mb·ẍ +  J·ω̇ = gma − ω
func (s pendulumState) rates(force float64) pendulumState {
	const (
		cartMass, poleMass = 10.47197551196598, 5.018591641363306
		offset, height     = 0.0005, 0.3 // of the upright pole's centre
		mass               = cartMass + poleMass
		inertia            = 0.1887497668730885 + poleMass*(offset*offset+height*height)
	)
	x, speed, spin := s[0], s[2], s[3]
	sin, cos := exact.Sincos(s[1])
	ma := poleMass * (mul(offset, cos) + mul(height, sin))
	mb := poleMass * (mul(height, cos) - mul(offset, sin))
	determinant := mass*inertia - mul(mb, mb)
	push := force - speed + mul(ma, spin*spin)
	torque := mul(9.81, ma) - spin
	linear := func() float64 { return (mul(inertia, push) - mul(mb, torque)) / determinant }
	if math.Abs(x) > pendulumRail {
		push += railForce(x, speed, linear(), inertia/determinant)
	}
	return pendulumState{speed, spin, linear(), (mul(mass, torque) - mul(mb, push)) / determinant}
}

// railForce is MuJoCo's soft limit on a cart past the rail's end, given the
// cart's acceleration without it and per unit of force.
func railForce(x, speed, free, mobility float64) float64 {
	const (
		width         = 0.001 // over which the limit stiffens
		timeConstant  = 0.038
		restingWeight = 0.08367433805859587 // the cart's mobility with the pole upright
	)
	depth, inward := math.Abs(x)-pendulumRail, math.Copysign(1, -x)
	z := min(depth/width, 1)
	ramp := 2 * z * z
	if z > 0.5 {
		ramp = 1 - mul(2*(1-z), 1-z)
	}
	impedance := 0.9 + mul(0.05, ramp)
	target := impedance*depth/(timeConstant*timeConstant) - 2*inward*speed/timeConstant
	return mul(inward, max(0, (target-mul(inward, free))/(mobility+restingWeight*(1-impedance)/impedance)))
}
