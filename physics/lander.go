package physics

import (
	"math"

	"rlsweep/physics/exact"
	"rlsweep/physics/internal/rigid"
)

// lander is Gymnasium's LunarLander. Its arithmetic is float64, in Gymnasium's
// order, and is rounded to float32 on entering the solver.
type lander struct {
	landerSettings
	hull, leg rigid.Part
	world     rigid.World
	terrain   [terrainPoints]rigid.Vec
	random    *numpyGenerator

	windPhase, turbulencePhase int
	engines                    engines
	state                      [8]float64
	shaping                    float64
	flown                      bool // [BeginSteps] has taken the world through the coming step
}

// engines holds throttles: main from 0 to 1, and side from −1 to 1.
type engines struct{ main, side float64 }

func (l *lander) start(random *numpyGenerator) {
	const maxShove, maxPhase = 1000, 9999
	l.random, l.flown = random, false
	l.world.Clear(float32(l.gravity))
	l.buildTerrain(random)
	l.buildCraft()
	l.world.Hull.Push(vec(random.Uniform(-maxShove, maxShove), random.Uniform(-maxShove, maxShove)), 0)
	if l.wind {
		l.windPhase, l.turbulencePhase = random.Integer(-maxPhase, maxPhase), random.Integer(-maxPhase, maxPhase)
	}
	l.ignite(engines{})
	l.world.Step()
	l.measure()
}

func (l *lander) advance(action []float64) (reward float64, terminated bool) {
	if e := l.throttles(action); !l.flown {
		l.ignite(e)
		l.world.Step()
	} else if e != l.engines {
		panic("physics: Step was given another action than BeginSteps")
	}
	before := l.shaping
	l.flown = false
	l.measure()
	switch {
	case l.world.Asleep:
		return 100, true
	case l.world.Hull.Struck || math.Abs(l.state[0]) >= 1:
		return -100, true
	}
	return l.shaping - before - mul(0.3, l.engines.main) - mul(0.03, math.Abs(l.engines.side)), false
}

func (l *lander) observe(observation []float64) {
	for i, value := range &l.state {
		observation[i] = single(value)
	}
}

func (l *lander) throttles(action []float64) (e engines) {
	if !l.continuous {
		return [...]engines{{}, {side: -1}, {main: 1}, {side: 1}}[int(action[0])]
	}
	if main := clipAction(action[0], 1); main > 0 {
		e.main = (main + 1) / 2
	}
	if side := clipAction(action[1], 1); math.Abs(side) > 0.5 {
		e.side = side
	}
	return e
}

// ignite applies the wind and the engines, for the world's next step.
func (l *lander) ignite(e engines) {
	l.engines = e
	if l.wind && !l.world.Legs[0].Grounded && !l.world.Legs[1].Grounded {
		l.world.Hull.Push(vec(gust(l.windPhase)*l.windPower, 0), float32(gust(l.turbulencePhase)*l.turbulencePower))
		l.windPhase++
		l.turbulencePhase++
	}
	l.fire()
}

// gust lies between −1 and 1, and never repeats.
func gust(phase int) float64 {
	const pi float64 = math.Pi
	return exact.Tanh(exact.Sin(0.02*float64(phase)) + exact.Sin(pi*0.01*float64(phase)))
}

func (l *lander) fire() {
	const mainPower, sidePower = 13, 0.6
	// Drawn even for idle engines, to keep the stream in step with Gymnasium's.
	along, across := l.random.Uniform(-1, 1)/pixelsPerMetre, l.random.Uniform(-1, 1)/pixelsPerMetre
	if l.engines == (engines{}) {
		return
	}
	hull := &l.world.Hull
	x, y := float64(hull.Origin().X), float64(hull.Origin().Y)
	sin, cos := exact.Sincos(float64(hull.Angle()))
	if power := l.engines.main; power > 0 {
		down := 4/pixelsPerMetre + mul(2, along)
		dx, dy := mul(sin, down)-mul(cos, across), mul(-cos, down)-mul(sin, across)
		hull.Kick(vec(-dx*mainPower*power, -dy*mainPower*power), vec(x+dx, y+dy))
	}
	if power := math.Abs(l.engines.side); power > 0 {
		out := mul(3, across) + math.Copysign(12/pixelsPerMetre, l.engines.side)
		dx, dy := mul(sin, along)-mul(cos, out), mul(-cos, along)-mul(sin, out)
		nozzle := vec(x+dx-sin*17/pixelsPerMetre, y+dy+cos*14/pixelsPerMetre)
		hull.Kick(vec(-dx*sidePower*power, -dy*sidePower*power), nozzle)
	}
}

func (l *lander) measure() {
	const halfWidth, halfHeight, stepsPerSecond = worldWidth / 2, worldHeight / 2, 50
	hull, s := &l.world.Hull, &l.state
	s[0] = (float64(hull.Origin().X) - halfWidth) / halfWidth
	s[1] = (float64(hull.Origin().Y) - (padHeight + legDown)) / halfHeight
	s[2] = float64(hull.Velocity().X) * halfWidth / stepsPerSecond
	s[3] = float64(hull.Velocity().Y) * halfHeight / stepsPerSecond
	s[4] = float64(hull.Angle())
	s[5] = 20 * float64(hull.Spin()) / stepsPerSecond
	s[6], s[7] = 0, 0
	distance, speed := math.Sqrt(mul(s[0], s[0])+mul(s[1], s[1])), math.Sqrt(mul(s[2], s[2])+mul(s[3], s[3]))
	l.shaping = mul(-100, distance) - mul(100, speed) - mul(100, math.Abs(s[4]))
	for i := range l.world.Legs {
		if l.world.Legs[i].Grounded {
			s[6+i] = 1
			l.shaping += 10
		}
	}
}
