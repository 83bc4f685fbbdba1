package score

import (
	"encoding/json"
	"strings"
)

// curvePointKey is in the metrics of rows that are points on a curve, such as running means, and not episodes.
const curvePointKey = "curve_point"

// terms are what a job's parameters say of how it is scored.
type terms struct {
	steps, episodes int64 // its budget; 0 if not given
	mayStopEarly    bool
	curve           bool // its rows were read from a log as points on a curve
}

func (e *Ended) terms() terms {
	var p struct {
		Steps        float64 `json:"total_steps"`
		Episodes     float64 `json:"episodes"`
		MayStopEarly bool    `json:"may_stop_early"`
		StepsColumn  string  `json:"read.total_steps"`
		Pattern      string  `json:"read.pattern"`
	}
	_ = json.Unmarshal([]byte(e.Params), &p) // whoever ranks the job reports it
	return terms{int64(p.Steps), int64(p.Episodes), p.MayStopEarly || e.MayStopEarly, p.StepsColumn != "" || strings.Contains(p.Pattern, "<total_steps>")}
}

// stoppedEarly allows a tenth of the budget for episodes that it cut off. Without a budget, any job may have stopped.
func (t terms) stoppedEarly(steps []int64) bool {
	switch {
	case !t.mayStopEarly:
		return false
	case t.steps > 0:
		return 10*steps[len(steps)-1] < 9*t.steps
	}
	return t.episodes == 0 || int64(len(steps)) < t.episodes
}
