package physics

import (
	"context"
	"math"

	"rlsweep/param"
	"rlsweep/physics/exact"
)

const (
	valleyLeft, valleyRight = -1.2, 0.6
	valleyGravity           = 0.0025
	carTopSpeed             = 0.07
)

type mountainCarSettings struct {
	continuous bool
	goalSpeed  float64
}

func (s *mountainCarSettings) Declare(p *param.Set) {
	s.goalSpeed = p.Float("goal_velocity", 0, param.Between(-carTopSpeed, carTopSpeed), "least velocity with which the flag counts as reached")
}

func (s *mountainCarSettings) Spec() Spec {
	if s.continuous {
		return Spec{
			Name: "MountainCarContinuous-v0", ObservationSize: 2, MaxSteps: 999, Threshold: new(90.0),
			Low: []float64{-1}, High: []float64{1},
		}
	}
	return Spec{Name: "MountainCar-v0", ObservationSize: 2, Actions: 3, MaxSteps: 200, Threshold: new(-110.0)}
}

func (s *mountainCarSettings) Open(context.Context, int) (Env, error) {
	return newSimulator(s.Spec(), &mountainCar{mountainCarSettings: *s}), nil
}

// mountainCar is a car in a valley, too weak to climb out without a run-up.
type mountainCar struct {
	mountainCarSettings
	x, speed float64
	narrow   bool // the state is float32, as the continuous car's is after its first step
}

func (c *mountainCar) start(random *numpyGenerator) {
	c.x, c.speed, c.narrow = random.Uniform(-0.6, -0.4), 0, false
}

func (c *mountainCar) advance(action []float64) (reward float64, terminated bool) {
	slope := mul(valleyGravity, cosine(c.round(3*c.x)))
	if !c.continuous {
		return -1, c.roll(mul(action[0]-1, 0.001) - slope)
	}
	const power = 0.0015
	force := single(action[0])
	push := single(single(force*single(power)) - single(slope))
	if math.Abs(force) > 1 { // Gymnasium's bound, which takes its place, is a float64
		push = math.Copysign(power, force) - slope
	}
	if terminated = c.roll(push); terminated {
		reward = 100
	}
	c.x, c.speed, c.narrow = single(c.x), single(c.speed), true
	return reward - mul(force*force, 0.1), terminated
}

// roll moves the car, and reports whether it has reached the flag.
func (c *mountainCar) roll(push float64) bool {
	c.speed = clip(c.round(c.speed+c.round(push)), c.round(carTopSpeed))
	c.x = max(c.round(valleyLeft), min(c.round(c.x+c.speed), c.round(valleyRight)))
	if c.x == c.round(valleyLeft) && c.speed < 0 {
		c.speed = 0
	}
	return c.x >= c.round(c.flag()) && c.speed >= c.round(c.goalSpeed)
}

func (c *mountainCar) round(x float64) float64 {
	if c.narrow {
		return single(x)
	}
	return x
}

func (c *mountainCar) flag() float64 {
	if c.continuous {
		return 0.45
	}
	return 0.5
}

func (c *mountainCar) observe(o []float64) { o[0], o[1] = single(c.x), single(c.speed) }

func (c *mountainCar) Draw() Scene {
	const left, width, pieces = valleyLeft - 0.15, valleyRight - valleyLeft + 0.3, 60
	height := func(x float64) float64 { return 0.45*exact.Sin(3*x) + 0.55 }
	scene := newCanvas(left, 0, width, width*2/3, 1.0/30)
	ground := [][2]float64{{left + width, 0}, {left, 0}}
	for i := range pieces + 1 {
		x := left + width*float64(i)/pieces
		ground = append(ground, [2]float64{x, height(x)})
	}
	scene.fill(groundColor, placement{}, ground...)
	flag := placement{x: c.flag(), y: height(c.flag())}
	scene.box(limbColor, flag, -0.005, 0, 0.005, 0.2)
	scene.fill(markColor, flag, [2]float64{0, 0.2}, [2]float64{0, 0.13}, [2]float64{0.1, 0.165})
	tilt := exact.Tanh(1.35 * cosine(3*c.x)) // near enough to the slope's angle
	scene.box(bodyColor, placement{c.x, height(c.x), tilt}, -0.07, 0.01, 0.07, 0.08)
	return scene.Scene
}
