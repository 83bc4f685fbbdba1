package physics

import (
	"context"
	"math"

	"rlsweep/param"
	"rlsweep/physics/exact"
)

const acrobotSeconds = 0.2

type acrobotSettings struct{}

func (*acrobotSettings) Declare(*param.Set) {}

func (*acrobotSettings) Spec() Spec {
	return Spec{Name: "Acrobot-v1", ObservationSize: 6, Actions: 3, MaxSteps: 500, Threshold: new(-100.0)}
}

func (s *acrobotSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &acrobot{}), nil
}

// acrobot is two hanging links, each of 1 m and 1 kg, with a motor between them.
type acrobot struct {
	state acrobotState
}

// acrobotState is the upper link's angle from straight down, the lower link's from
// the upper, and their rates.
type acrobotState [4]float64

func (a *acrobot) start(random *numpyGenerator) {
	for i := range a.state {
		a.state[i] = single(random.Uniform(-0.1, 0.1))
	}
}

func (a *acrobot) advance(action []float64) (reward float64, terminated bool) {
	s := a.state.rungeKutta(action[0] - 1)
	a.state = acrobotState{wrapAngle(s[0]), wrapAngle(s[1]), clip(s[2], 4*math.Pi), clip(s[3], 9*math.Pi)}
	if height := -cosine(a.state[0]) - cosine(a.state[1]+a.state[0]); height > 1 {
		return 0, true
	}
	return -1, false
}

func (a *acrobot) observe(o []float64) {
	for link := range 2 {
		sin, cos := exact.Sincos(a.state[link])
		o[2*link], o[2*link+1], o[4+link] = single(cos), single(sin), single(a.state[2+link])
	}
}

func (a *acrobot) Draw() Scene {
	c := newCanvas(-2.2, -2.2, 4.4, 4.4, acrobotSeconds)
	c.box(markColor, placement{y: 1}, -2.2, -0.015, 2.2, 0.015)
	sin, cos := exact.Sincos(a.state[0])
	c.box(bodyColor, placement{angle: a.state[0]}, -0.08, -1, 0.08, 0.08)
	c.box(limbColor, placement{sin, -cos, a.state[0] + a.state[1]}, -0.06, -1, 0.06, 0.06)
	return c.Scene
}

func (s acrobotState) rungeKutta(torque float64) acrobotState {
	const h = acrobotSeconds
	k1 := s.rates(torque)
	k2 := s.plus(h/2, k1).rates(torque)
	k3 := s.plus(h/2, k2).rates(torque)
	k4 := s.plus(h, k3).rates(torque)
	return s.plus(float64(h)/6, k1.plus(2, k2).plus(2, k3).plus(1, k4))
}

func (s acrobotState) plus(scale float64, other acrobotState) acrobotState {
	return acrobotState(pendulumState(s).plus(scale, pendulumState(other)))
}

// rates are the equations of motion in Sutton and Barto's book. The motion is
// chaotic, so sums keep Gymnasium's order.
func (s acrobotState) rates(torque float64) acrobotState {
	gravity := 9.8
	upperSpin, lowerSpin := s[2], s[3]
	sin, cos := exact.Sincos(s[1])
	inertia := 0.25 + (1.25 + cos) + 1 + 1
	coupling := 0.25 + mul(0.5, cos) + 1
	lowerLoad := mul(0.5*gravity, cosine(s[0]+s[1]-math.Pi/2))
	upperLoad := mul(-0.5*(lowerSpin*lowerSpin), sin) - mul(lowerSpin*upperSpin, sin) +
		mul(1.5*gravity, cosine(s[0]-math.Pi/2)) + lowerLoad
	lower := (torque + mul(coupling/inertia, upperLoad) - mul(0.5*(upperSpin*upperSpin), sin) - lowerLoad) /
		(1.25 - coupling*coupling/inertia)
	return acrobotState{upperSpin, lowerSpin, -(mul(coupling, lower) + upperLoad) / inertia, lower}
}

// wrapAngle takes off whole turns, one at a time, until the angle is within ±π.
func wrapAngle(angle float64) float64 {
	for math.Abs(angle) > math.Pi {
		angle -= math.Copysign(2*math.Pi, angle)
	}
	return angle
}
