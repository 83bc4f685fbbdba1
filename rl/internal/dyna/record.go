package dyna

// flawlessShare is how near the best return an episode must come to be flawless, as a
// share of the range of all returns.
const flawlessShare float64 = 0.005

// record follows the returns of training, to tell when there is nothing left to learn.
type record struct {
	running      float64 // of the episode under way
	best, worst  float64
	lowest       float64 // since the last round
	ended, tried int     // episodes in all, and since the last round
}

func (r *record) endEpisode() {
	if r.ended == 0 {
		r.best, r.worst = r.running, r.running
	}
	if r.tried == 0 {
		r.lowest = r.running
	}
	r.best, r.worst, r.lowest = max(r.best, r.running), min(r.worst, r.running), min(r.lowest, r.running)
	r.running = 0
	r.ended++
	r.tried++
}

// flawless reports whether each of the present actor's episodes has matched the best. A
// round could then only do harm.
func (r *record) flawless() bool {
	return r.best-r.lowest < flawlessShare*(r.best-r.worst)
}
