package physics

import "slices"

// Normaliser is an [Env] that scales its observations or rewards by running statistics.
// The episode loop keeps one set of them for the whole job: it collects what each lane has
// seen, hands the totals back, freezes them for evaluation and saves them in checkpoints.
type Normaliser interface {
	// Moments returns the statistics as they were when the environment was opened.
	// An environment that returns none is not treated as a Normaliser.
	Moments() []Moments
	// SetMoments replaces the statistics, from the next Reset or Step on. Unless they are
	// frozen, the environment goes on updating its own copy.
	SetMoments(moments []Moments, frozen bool)
	// Samples returns, for each of the Moments, the rows that the latest Step added to it.
	// An episode's first step also brings those of its Reset.
	Samples() [][]float64
}

// Moments are the mean and the variance of each column of some rows.
type Moments struct {
	Name           string // what its arrays are called in a checkpoint
	Count          float64
	Mean, Variance []float64
}

// Add counts whole rows, by Welford's method.
func (m *Moments) Add(rows []float64) {
	for row := range slices.Chunk(rows, len(m.Mean)) {
		m.Count++
		share := 1 / m.Count
		for i, x := range row {
			gap := x - m.Mean[i]
			m.Mean[i] += float64(share * gap)
			m.Variance[i] = float64((1 - share) * (m.Variance[i] + float64(share*gap*gap)))
		}
	}
}

// CloneMoments returns a copy that shares no memory with the original.
func CloneMoments(moments []Moments) []Moments {
	clone := slices.Clone(moments)
	for i, m := range clone {
		clone[i].Mean, clone[i].Variance = slices.Clone(m.Mean), slices.Clone(m.Variance)
	}
	return clone
}
