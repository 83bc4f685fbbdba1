package physics

import (
	"context"
	"math"

	"rlsweep/param"
	"rlsweep/physics/exact"
)

const (
	cartPoleSeconds = 0.02
	cartPoleRail    = 2.4
	cartPoleMaxLean = 12 * math.Pi / 180
)

type cartPoleSettings struct {
	suttonBartoReward bool
}

func (s *cartPoleSettings) Declare(p *param.Set) {
	s.suttonBartoReward = p.Bool("sutton_barto_reward", false, "pay -1 for the fall and 0 otherwise, not 1 for every step")
}

func (s *cartPoleSettings) Spec() Spec {
	spec := Spec{Name: "CartPole-v1", ObservationSize: 4, Actions: 2, MaxSteps: 500}
	if !s.suttonBartoReward {
		spec.Threshold = new(475.0)
	}
	return spec
}

func (s *cartPoleSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &cartPole{cartPoleSettings: *s}), nil
}

// cartPole is a pole hinged on a cart that is pushed left or right.
type cartPole struct {
	cartPoleSettings
	x, speed, lean, spin float64
}

func (c *cartPole) start(random *numpyGenerator) {
	draw := func() float64 { return random.Uniform(-0.05, 0.05) }
	c.x, c.speed, c.lean, c.spin = draw(), draw(), draw(), draw()
}

func (c *cartPole) advance(action []float64) (reward float64, terminated bool) {
	const gravity, poleMass, totalMass, halfPole = 9.8, 0.1, 1.1, 0.5
	force := -10.0
	if action[0] == 1 {
		force = 10
	}
	sin, cos := exact.Sincos(c.lean)
	push := (force + mul(poleMass*halfPole*(c.spin*c.spin), sin)) / totalMass
	angular := (mul(gravity, sin) - mul(cos, push)) / (halfPole * (4.0/3 - poleMass*(cos*cos)/totalMass))
	linear := push - poleMass*halfPole*angular*cos/totalMass

	c.x += mul(cartPoleSeconds, c.speed)
	c.speed += mul(cartPoleSeconds, linear)
	c.lean += mul(cartPoleSeconds, c.spin)
	c.spin += mul(cartPoleSeconds, angular)

	terminated = math.Abs(c.x) > cartPoleRail || math.Abs(c.lean) > cartPoleMaxLean
	switch {
	case !c.suttonBartoReward:
		return 1, terminated
	case terminated:
		return -1, true
	default:
		return 0, false
	}
}

func (c *cartPole) observe(o []float64) {
	o[0], o[1], o[2], o[3] = single(c.x), single(c.speed), single(c.lean), single(c.spin)
}

func (c *cartPole) Draw() Scene { return drawCart(c.x, c.lean, cartPoleRail, 1, cartPoleSeconds) }
