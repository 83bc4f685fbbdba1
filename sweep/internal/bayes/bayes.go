// Package bayes chooses a search's next trials from the scores so far, with a
// Gaussian process. Everything here is a function of its arguments alone, and has
// the same bits in any build on any x86-64 processor.
//
// [Tuner.Learn] bends the scores so that good ones count most (warp.go), and fits a model of trend,
// local detail, seeds and noise to them (model.go, fit.go). [Belief.Next] spreads the first trials evenly.
// After that it gathers promising configs (candidates.go), and fills a batch by what each trial
// would add to the final pick (choose.go). The caller says which points of the cube are configs.
package bayes

import (
	"math"
	"math/rand/v2"
)

// Dimension is one thing that a search chooses.
type Dimension struct {
	Unordered bool // its values are names, each as far from any other
}

// Config is a point of the unit cube that can be run.
type Config struct {
	ID    string
	Point []float64 // Idle along the dimensions that the config does not use
}

// Idle is the coordinate of a dimension that has no effect.
const Idle = -1

// Trial is a config on one seed, on each of the search's tasks.
type Trial struct {
	Config
	Seed   int       // an index; from Tuner.Seeds up, one that only earlier jobs had
	Scores []float64 // by task. Higher is better, and one that is not finite is the worst
}

// Tuner is a space to search.
type Tuner struct {
	Dimensions []Dimension
	// Locate gives the config at a point of the unit cube, unless there is none.
	Locate func(point []float64) (Config, bool)
	Seeds  int // the most that a config is tried on
	Seed   uint64
	// Inherited says that the search has chosen none of the trials itself.
	Inherited bool
}

// Belief is what some trials say of a space.
type Belief struct {
	*Tuner
	done  *history
	model *model // nil if there are no trials
}

// Learn fits the model, in about n³/3 multiplications for n trials.
func (t *Tuner) Learn(done []Trial) Belief {
	b := Belief{Tuner: t, done: newHistory(done)}
	if len(done) > 0 {
		b.model = t.fit(b.done)
	}
	return b
}

// Opening is how many trials are spread evenly over so many dimensions before the model has a say.
func Opening(dimensions int) int { return min(max(8, 2*dimensions), 24) }

// Next returns the trials to run next, without scores: any of first that are untried, and then its own choices.
// They are fewer than size only if the space is used up. The budget plays no part, so a search can be extended.
func (b Belief) Next(size int, first ...Config) (batch []Trial) {
	spent := len(b.done.trials)
	random := rand.New(rand.NewPCG(b.Seed, uint64(spent)))
	for _, config := range first {
		if h := b.done.with(batch); !h.has(config.ID) {
			seed, _ := b.nextSeed(h, config.ID)
			batch = append(batch, Trial{Config: config, Seed: seed})
		}
	}
	if spent < Opening(len(b.Dimensions)) || !b.done.informative() {
		batch = append(batch, b.spread(b.done.with(batch), size-len(batch), random)...)
	} else if b.Inherited {
		batch = append(batch, b.spreadBeyond(b.done.with(batch), size-len(batch))...)
	}
	if len(batch) < size && b.model != nil {
		return append(batch, b.model.choose(b.done.with(batch), size-len(batch), random)...)
	}
	// A space with fewer configs than a batch has trials opens with several seeds for each.
	for i := 0; i < len(batch) && len(batch) < size; i++ {
		if seed, ok := b.nextSeed(b.done.with(batch), batch[i].ID); ok {
			batch = append(batch, Trial{Config: batch[i].Config, Seed: seed})
		}
	}
	return batch
}

// Pick returns the tried config that the model expects most of, less half a standard deviation, or a whole one after
// a single seed, so that a proven config beats a lucky one. It is then held against the plain scores, as by [Unbeaten].
func (b Belief) Pick() (pick Config, ok bool) {
	sound := b.done.eligible()
	best := math.Inf(-1)
	for _, config := range b.done.configs {
		if !sound[config.ID] || b.model.mean(b.model.covariances(config.Point)) <= best {
			continue
		}
		c := b.model.assess(config)
		caution := 0.5
		if len(b.done.seedsOf[b.done.index[config.ID]]) < min(2, b.Seeds) {
			caution = 1
		}
		if worth := c.mean - float64(caution*math.Sqrt(c.variance)); worth > best {
			pick, best, ok = config, worth, true
		}
	}
	if ok {
		pick = b.done.unbeaten(pick.ID)
	}
	return pick, ok
}

func failed(score float64) bool { return math.IsNaN(score) || math.IsInf(score, 0) }
