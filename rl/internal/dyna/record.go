package dyna

// flawlessShare is how near the best return an episode must come to match it, as a share
// of the range of all returns.
const flawlessShare = 0.002

// record follows the returns of training, to tell when there is nothing left to learn.
type record struct {
	running      float64 // the return so far of the episode under way
	best, worst  float64
	lowest       float64 // since the last round
	rising       bool    // the last episode clearly beat all before it
	ended, tried int     // episodes in all, and since the last round
}

func (r *record) endEpisode() {
	if r.ended == 0 {
		r.best, r.worst = r.running, r.running
	}
	if r.tried == 0 {
		r.lowest = r.running
	}
	r.rising = r.running > r.best+r.tolerance()
	r.best = max(r.best, r.running)
	r.worst = min(r.worst, r.running)
	r.lowest = min(r.lowest, r.running)
	r.running = 0
	r.ended++
	r.tried++
}

func (r *record) tolerance() float64 { return float64(flawlessShare * (r.best - r.worst)) }

// flawless reports whether the returns have stopped rising, and each of the present actor's
// has matched the best. A round could then only do harm.
func (r *record) flawless() bool { return !r.rising && r.best-r.lowest < r.tolerance() }
