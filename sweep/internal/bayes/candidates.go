package bayes

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/sweep/internal/sobol"
)

// patience is how many points in a row may give no new config before a space counts as used up.
const patience = 2000

// evenly returns a sequence of points that fills the space evenly.
func (t *Tuner) evenly(random *rand.Rand) func(draw int) []float64 {
	shifts := rand.New(rand.NewPCG(t.Seed, math.MaxUint64))
	shift := make([]uint32, min(len(t.Dimensions), sobol.Dimensions))
	for d := range shift {
		shift[d] = shifts.Uint32()
	}
	return func(draw int) []float64 {
		point := t.anywhere(random)
		for d := range shift {
			point[d] = float64(sobol.Coordinate(uint32(draw), d)^shift[d]) / (1 << 32)
		}
		return point
	}
}

// spread returns up to size new configs from that sequence.
func (t *Tuner) spread(h *history, size int, random *rand.Rand) (batch []Trial) {
	h = h.with(nil)
	point, known := t.evenly(random), len(h.configs)
	for draw, misses := 0, 0; len(batch) < size && misses < patience+known; draw++ {
		config, ok := t.Locate(point(draw))
		if misses++; ok && !h.has(config.ID) {
			seed, _ := t.nextSeed(h, config.ID)
			batch, misses = append(batch, Trial{Config: config, Seed: seed}), 0
			h.add(batch[len(batch)-1])
		}
	}
	return batch
}

// spreadBeyond opens the part of a space that the earlier trials did not reach, as when a range has been widened.
// The model knows nothing there, and would creep into it. Each config is the best earlier one, with those
// coordinates of a point of the opening that lie beyond all earlier ones, so what is known of the other keys is kept.
func (b Belief) spreadBeyond(h *history, size int) (batch []Trial) {
	const margin = 0.05 // which a search of the same range may well leave at its ends
	best, ok := b.Pick()
	point := b.evenly(rand.New(rand.NewPCG(b.Seed, 0)))
	for draw := 0; ok && draw < Opening(len(b.Dimensions)) && len(batch) < size; draw++ {
		moved := slices.Clone(best.Point)
		for d, x := range point(draw) {
			low, high := 1.0, 0.0
			for _, config := range b.done.configs {
				if at := config.Point[d]; at != Idle {
					low, high = min(low, at), max(high, at)
				}
			}
			if x < low-margin || x > high+margin || moved[d] == Idle {
				moved[d] = x
			}
		}
		if config, ok := b.Locate(moved); ok && !h.has(config.ID) {
			seed, _ := b.nextSeed(h, config.ID)
			batch = append(batch, Trial{Config: config, Seed: seed})
			h.add(batch[len(batch)-1])
		}
	}
	return batch
}

func (t *Tuner) anywhere(random *rand.Rand) []float64 {
	point := make([]float64, len(t.Dimensions))
	for d := range point {
		point[d] = random.Float64()
	}
	return point
}

// near returns a point that differs from the given one in some of its coordinates.
func (t *Tuner) near(from []float64, random *rand.Rand) []float64 {
	point := t.anywhere(random)
	stride, share := 0.5/float64(int(1)<<random.IntN(4)), max(random.Float64(), 1.5/float64(len(point)))
	redraw := square(random.Float64())
	for d, x := range from {
		switch chance := random.Float64(); {
		case x == Idle || chance < share*redraw:
		case chance >= share || t.Dimensions[d].Unordered:
			point[d] = x
		default:
			point[d] = min(max(x+float64(stride*(point[d]-float64(random.Float64()))), 0), 1)
		}
	}
	return point
}

// candidate is a config with what the model expects of its worth.
type candidate struct {
	Config
	mean, variance float64
	explained      []float64 // L⁻¹ times its covariances with the scores
	bred           bool      // from the best so far, rather than drawn from the whole space
}

func (m *model) assess(config Config) *candidate {
	c := &candidate{Config: config, explained: m.covariances(config.Point)}
	c.mean = m.mean(c.explained)
	m.factored.solve(c.explained)
	c.variance = max(0, levelVariance+m.kernel[smooth]+m.kernel[quirk]-dot(c.explained, c.explained))
	return c
}

func (c *candidate) promise() float64 { return c.mean + math.Sqrt(c.variance) }

func mostPromising(candidates []*candidate, count int) []*candidate {
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(b.promise(), a.promise()) })
	return candidates[:min(count, len(candidates))]
}

// contenders returns the best of the configs tried, and the best of those with seeds left.
func (m *model) contenders(h *history, count int) []*candidate {
	means := make([]float64, len(m.configs))
	for c, config := range m.configs {
		means[c] = m.mean(m.covariances(config.Point))
	}
	order := indices(len(means))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(means[b], means[a]) })
	var found []*candidate
	open := 0
	for place, c := range order {
		if _, left := m.nextSeed(h, m.configs[c].ID); left && open < count {
			open++
		} else if place >= count/4 {
			continue
		}
		found = append(found, m.assess(m.configs[c]))
	}
	return found
}

// seasoned reports whether the model has enough trials for its trend to be worth climbing.
func (m *model) seasoned() bool { return len(m.trials) >= 6*len(m.Dimensions) }

// newcomers returns untried configs that promise much, enough for a batch of the given size:
// the best of some from all over the space, and of a few generations bred from them and the contenders.
func (m *model) newcomers(h *history, contenders []*candidate, size int, random *rand.Rand) []*candidate {
	const generations, parentCount = 3, 8
	draws, kept := max(96, 2*size), max(16, size)
	if m.seasoned() {
		draws = max(256, draws)
	}
	met := map[string]bool{}
	var brood []*candidate
	try := func(point []float64, bred bool) {
		if config, ok := m.Locate(point); ok && !h.has(config.ID) && !met[config.ID] {
			c := m.assess(config)
			met[config.ID], c.bred, brood = true, bred, append(brood, c)
		}
	}
	for draw := 0; len(brood) < draws && draw < patience; draw++ {
		try(m.anywhere(random), false)
	}
	found := slices.Clone(mostPromising(brood, kept))
	for range generations {
		parents := mostPromising(slices.Concat(found, contenders), parentCount)
		brood = nil
		for range draws {
			try(m.near(parents[random.IntN(len(parents))].Point, random), true)
		}
		found = append(found, mostPromising(brood, kept/generations)...)
	}
	return found
}
