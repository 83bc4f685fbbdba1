package physics

import (
	"rlsweep/physics/internal/rigid"
)

// Lengths in metres. They are typed so that each operation on them rounds, as in Python.
const (
	pixelsPerMetre float64 = 30
	worldWidth             = 600 / pixelsPerMetre
	worldHeight            = 400 / pixelsPerMetre
	padHeight              = worldHeight / 4
	legAway                = 20 / pixelsPerMetre
	legDown                = 18 / pixelsPerMetre

	terrainPoints = 11
	terrainStride = worldWidth / (terrainPoints - 1)
)

func vec(x, y float64) rigid.Vec { return rigid.Vec{X: float32(x), Y: float32(y)} }

func pixels(x, y float64) rigid.Vec { return vec(x/pixelsPerMetre, y/pixelsPerMetre) }

// The parts' masses are what Box2D derives from densities of 5 and 1.

func landerHull() rigid.Part {
	return rigid.Part{
		Corners: []rigid.Vec{pixels(17, -10), pixels(17, 0), pixels(14, 17), pixels(-14, 17), pixels(-17, 0), pixels(-17, -10)},
		Centre:  vec(0, 0.10130719), Mass: 4.8166666, Inertia: 0.7838807, Friction: 0.1,
	}
}

func landerLeg() rigid.Part {
	return rigid.Part{
		Corners: []rigid.Vec{pixels(-2, -8), pixels(2, -8), pixels(2, 8), pixels(-2, 8)},
		Mass:    0.07111112, Inertia: 0.001790947, Friction: 0.2,
	}
}

func (l *lander) buildTerrain(random *numpyGenerator) {
	var rough [terrainPoints + 1]float64
	for i := range rough {
		rough[i] = random.Uniform(0, worldHeight/2)
		if i >= 3 && i <= 7 {
			rough[i] = padHeight
		}
	}
	before := rough[terrainPoints]
	for i := range l.terrain {
		l.terrain[i] = vec(terrainStride*float64(i), 0.33*(before+rough[i]+rough[i+1]))
		before = rough[i]
	}
	l.world.AddGround(vec(0, 0), vec(worldWidth, 0), 0.2)
	for i := range terrainPoints - 1 {
		l.world.AddGround(l.terrain[i], l.terrain[i+1], 0.1)
	}
}

// buildCraft leaves the legs off their hinges, as Gymnasium does. The first
// step snaps them in.
func (l *lander) buildCraft() {
	l.world.Hull.Place(l.hull, vec(worldWidth/2, worldHeight), 0)
	stops := [2][2]float32{{0.4, 0.9}, {-0.9, -0.4}}
	for i, side := range [2]float64{-1, 1} {
		angle := float32(0.05 * side)
		l.world.Legs[i].Place(l.leg, vec(worldWidth/2-mul(side, legAway), worldHeight), angle)
		l.world.Attach(i, rigid.Hinge{
			Anchor: vec(side*legAway, legDown), Rest: angle, Low: stops[i][0], High: stops[i][1],
			MotorSpeed: float32(0.3 * side), MaxTorque: 40,
		})
	}
}
