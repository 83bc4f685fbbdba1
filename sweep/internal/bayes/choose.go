package bayes

import (
	"math"
	"math/rand/v2"
	"slices"
)

// The knowledge gradient looks one trial ahead, so left alone it settles too soon on the
// first good region. These rules make up for what it cannot see.
const (
	// Of each round of trials, half go to new configs from the whole space, and at most one to a bred config.
	round = 8
	// A further seed also tells the noise from the quirks, which helps every later choice.
	seedBonus = 2
	// Each batch gives the leader a seed until it has so many, lest the search be steered by one lucky job.
	leaderSeeds = 3
)

// choose fills a batch one trial at a time, each time with the one that is expected to
// raise the worth of the final pick most: its knowledge gradient (Frazier, Powell and
// Dayanik, 2009). New configs and further seeds compete on those terms.
func (m *model) choose(h *history, size int, random *rand.Rand) (batch []Trial) {
	pool := m.contenders(h, max(16, size))
	pool = append(pool, m.newcomers(h, pool, size, random)...)
	f := m.newField(pool)
	toBreed := 0
	if m.seasoned() {
		toBreed = (size + round - 1) / round
	}
	for len(batch) < size {
		exploring := len(h.trials)%round >= round/2
		best := f.best(h, func(c *candidate) bool {
			if h.has(c.ID) {
				return !exploring
			}
			return !c.bred || !exploring && toBreed > 0
		})
		if c, tried := h.index[pool[f.leader].ID]; tried && len(batch) == 0 && !exploring && len(h.seedsOf[c]) < min(leaderSeeds, m.Seeds) {
			best = f.leader
		}
		if best < 0 { // a small space is nearly used up
			best = f.best(h, func(*candidate) bool { return true })
		}
		if best < 0 {
			break
		}
		c := pool[best]
		if c.bred && !h.has(c.ID) {
			toBreed--
		}
		seed, _ := m.nextSeed(h, c.ID)
		batch = append(batch, Trial{Config: c.Config, Seed: seed})
		h.add(batch[len(batch)-1])
		f.expect(best)
	}
	return batch
}

// best returns the allowed candidate of the highest gain, or -1 if none has a seed left.
func (f *field) best(h *history, allowed func(*candidate) bool) int {
	best, most := -1, math.Inf(-1)
	for i, c := range f.pool {
		left, bonus := f.seeds, 1.0
		if index, tried := h.index[c.ID]; tried {
			left, bonus = f.seedsLeft(h.seedsOf[index]), seedBonus
		}
		if left == 0 || !allowed(c) {
			continue
		}
		if gain := bonus * f.gain(i, left); gain > most {
			best, most = i, gain
		}
	}
	return best
}

func (f *field) seedsLeft(used []int) int {
	left := f.seeds
	for _, seed := range used {
		if seed < f.seeds {
			left--
		}
	}
	return left
}

// field is the joint belief about the worth of some candidates.
type field struct {
	pool       []*candidate
	covariance [][]float64
	noise      float64 // of one trial
	seeds      int
	leader     int // the best of those that are tried, or about to be
}

func (m *model) newField(pool []*candidate) *field {
	f := &field{pool: pool, seeds: m.Seeds, noise: m.kernel[noise] + m.kernel[bend] + leastNoise}
	for i, a := range pool {
		f.covariance = append(f.covariance, make([]float64, len(pool)))
		for j, b := range pool[:i] {
			prior := m.prior(a.Point, b.Point)
			f.covariance[i][j] = prior - dot(a.explained, b.explained)
			f.covariance[j][i] = f.covariance[i][j]
		}
		f.covariance[i][i] = a.variance
		if m.has(a.ID) && (i == 0 || a.mean > pool[f.leader].mean) {
			f.leader = i
		}
	}
	return f
}

// gain is what a trial of candidate i is worth: how far it is expected to lift it above
// the leader or, for the leader, to lift a rival above it. One noisy trial may change
// nothing where a few would, so it is the best gain for each trial of up to left.
func (f *field) gain(i, left int) (gain float64) {
	rivals := []int{i}
	if i == f.leader {
		rivals = slices.DeleteFunc(indices(len(f.pool)), func(j int) bool { return j == i })
	}
	for trials := 1; trials <= min(left, 4); trials *= 2 {
		spread := math.Sqrt(f.covariance[i][i] + f.noise/float64(trials))
		for _, j := range rivals {
			lead := f.pool[f.leader].mean - f.pool[j].mean
			if i == f.leader && lead < 0 {
				continue
			}
			swing := math.Abs(f.covariance[i][j]-f.covariance[i][f.leader])/spread + 1e-9
			gain = max(gain, (max(0, -lead)+float64(swing*excess(math.Abs(lead)/swing)))/float64(trials))
		}
	}
	return gain
}

// expect narrows the belief as a trial of candidate i will, whatever its score.
func (f *field) expect(i int) {
	column := slices.Clone(f.covariance[i])
	for j, row := range f.covariance {
		addScaled(row, -column[j]/(column[i]+f.noise), column)
	}
	if f.pool[i].mean > f.pool[f.leader].mean {
		f.leader = i
	}
}
