package pooled

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/physics/exact"
	"rlsweep/rl"
	"rlsweep/rl/internal/discrete"
	"rlsweep/rl/internal/linalg"
)

const (
	noRow = -1
	// Steps are dropped in runs, so that the λ-returns keep something to follow.
	longestRun = 20
	// evictionNoise blurs the scores, so that no place is emptied outright.
	evictionNoise = 0.3
)

// point is a stored state, and the step taken from it if that is kept.
type point struct {
	isStep   bool    // false if the state is kept only as the end of the step before
	reward   float64 // discounted over the steps for which the action was held
	discount float64 // of the next point's value; 0 after a termination
	episode  int

	row  int // of the design's features; noRow until the design has seen it
	cell int // the nearest landmark
}

// record is a list of points, and what was chosen at each.
type record struct {
	groups  int
	points  []point
	choices []float64
}

func (r *record) choice(i int) []float64 { return r.choices[i*r.groups : (i+1)*r.groups] }

// replay holds steps in the order played. The point after a step is always the
// state that it led to.
type replay struct {
	record
	dims   int
	states []float64
	steps  int
	masks  discrete.Masks `state:"added"` // of the points that are steps

	// What evict took from the design, until the design has caught up.
	dropped   record
	freedRows []int

	crowding []float64
	runs     []run
}

// run is a stretch of points that is dropped or kept together.
type run struct {
	start, end, steps int
	score             float64
}

func (r *replay) state(i int) []float64 { return r.states[i*r.dims : (i+1)*r.dims] }

func (r *replay) allStates() linalg.Matrix[float64] {
	return linalg.Shape(r.states, len(r.points), r.dims)
}

// begin stores a decision, whose steps follow through extend.
func (r *replay) begin(step *rl.Step, choice []float64) {
	r.add(point{isStep: true, discount: 1, episode: step.Episode}, step.Observation, choice)
	r.steps++
}

// extend adds what a step gave to the latest decision. The next state keeps its
// value after a truncation, but not after a termination.
func (r *replay) extend(step *rl.Step, gamma float64) {
	p := &r.points[len(r.points)-1]
	p.reward += float64(p.discount * step.Reward)
	if p.discount *= gamma; step.Terminated {
		p.discount = 0
	}
}

// end stores the state after an episode's last stored decision.
func (r *replay) end(step *rl.Step) {
	r.add(point{episode: step.Episode}, step.Next, r.choice(len(r.points)-1))
}

func (r *replay) add(p point, state, choice []float64) {
	p.row = noRow
	r.points, r.states, r.choices = append(r.points, p), append(r.states, state...), append(r.choices, choice...)
}

// fresh returns the index of the first point that the design has not seen.
func (r *replay) fresh() int {
	i := len(r.points)
	for i > 0 && r.points[i-1].row == noRow {
		i--
	}
	return i
}

// evict drops runs from the most crowded and oldest places until at most capacity
// steps are left. First in, first out would fill the replay with whatever the
// agent now does most, and it would forget the failures that it has learned to avoid.
func (r *replay) evict(capacity int, ageWeight float64, rng *rand.Rand) {
	r.dropped, r.freedRows = record{r.groups, r.dropped.points[:0], r.dropped.choices[:0]}, r.freedRows[:0]
	if r.steps <= capacity {
		return
	}
	r.scoreRuns(min(longestRun, (capacity+3)/4), ageWeight, rng)
	slices.SortFunc(r.runs, func(a, b run) int { return cmp.Or(cmp.Compare(b.score, a.score), a.start-b.start) })
	for _, doomed := range r.runs {
		if r.steps <= capacity {
			break
		}
		r.steps -= doomed.steps
		for i := doomed.start; i < doomed.end; i++ {
			if p := &r.points[i]; p.isStep && p.row != noRow {
				r.dropped.points, r.dropped.choices = append(r.dropped.points, *p), append(r.dropped.choices, r.choice(i)...)
			}
			r.points[i].isStep = false
		}
	}
	r.compact()
}

// scoreRuns scores each run by the mean of log(points near the same landmark) +
// ageWeight·age, less 1 for each termination in it, plus Gumbel noise.
func (r *replay) scoreRuns(length int, ageWeight float64, rng *rand.Rand) {
	r.measureCrowding(math.Log)
	now := r.points[len(r.points)-1].episode
	r.runs = r.runs[:0]
	for start := 0; start < len(r.points); start += length {
		next := run{start: start, end: min(start+length, len(r.points)), score: -evictionNoise * math.Log(exact.Exponential(rng))}
		for _, p := range r.points[next.start:next.end] {
			next.score += (r.crowding[p.cell] + float64(ageWeight*float64(now-p.episode))) / float64(next.end-next.start)
			if p.isStep {
				next.steps++
				if p.discount == 0 {
					next.score--
				}
			}
		}
		r.runs = append(r.runs, next)
	}
}

// setTolls sets each cell's crowding to log(1 + its points over the mean of that many
// cells). A step is charged in proportion, which draws the policy out of a rut.
func (r *replay) setTolls(cells int) {
	mean := float64(len(r.points)) / float64(cells)
	r.measureCrowding(func(count float64) float64 { return exact.Log1p(count / mean) })
}

// measureCrowding sets r.crowding to a measure of each cell's count of points.
func (r *replay) measureCrowding(measure func(count float64) float64) {
	clear(r.crowding)
	for i := range r.points {
		cell := r.points[i].cell
		for cell >= len(r.crowding) {
			r.crowding = append(r.crowding, 0)
		}
		r.crowding[cell]++
	}
	for cell, count := range r.crowding {
		r.crowding[cell] = measure(count)
	}
}

// compact removes the points that neither start nor end a step.
func (r *replay) compact() {
	kept, endsStep := 0, false
	for i, p := range r.points {
		switch {
		case p.isStep || endsStep:
			r.points[kept] = p
			copy(r.state(kept), r.state(i))
			copy(r.choice(kept), r.choice(i))
			r.masks.Set(kept, r.masks.At(i))
			kept++
		case p.row != noRow:
			r.freedRows = append(r.freedRows, p.row)
		}
		endsStep = p.isStep
	}
	r.points, r.states, r.choices = r.points[:kept], r.states[:kept*r.dims], r.choices[:kept*r.groups]
	r.masks = r.masks[:min(kept, len(r.masks))]
}
