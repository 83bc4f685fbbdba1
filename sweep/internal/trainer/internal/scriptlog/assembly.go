package scriptlog

import (
	"fmt"
	"math"
	"slices"
)

// assembly makes an episode of each return, among scalars that come in the order of play.
// Any other scalar goes to an episode of the same row, or else to the next.
type assembly struct {
	Source
	Episodes
	lengthsBeside bool // another file than the returns' has them

	waiting      []figure
	early        []placed  // lengths that have come before their returns
	unpaired     []float64 // lengths that had no return in their row
	count        float64   // the latest value of a running count
	clock        float64   // when the last episode ended, or a writer was made
	attemptStart []int     // the first episode of each later attempt
	skipped      place     // the last row whose return was passed over
	sawNaN       bool
}

// place is where a scalar was written.
type place struct {
	row  int64
	file int32
}

type placed struct {
	place
	value float64
}

// episodeColumn numbers the episodes in many a table, and so tells which are played again.
const episodeColumn = "episode"

func (a *assembly) add(name string, x scalar, from *stream) error {
	at := place{x.row, int32(from.order) + 1}
	if a.lengthsBeside {
		at.file = 1
	}
	switch name {
	case began:
		if a.clock == 0 || a.Resumed && a.Len() > 0 {
			a.clock = x.time
		}
	case purged:
		if from.inSeries {
			a.purge(x.row)
		}
	case hparams:
	case a.returnName():
		return a.addReturn(x, at)
	case a.stepsName():
		if from.inSeries || a.lengthsBeside {
			a.addLength(placed{at, x.value})
		}
	default:
		a.addFigure(name, x.value, at)
	}
	return nil
}

func (a *assembly) beginAttempt() {
	if a.Len() > a.firstOfAttempt() {
		a.attemptStart = append(a.attemptStart, a.Len())
	}
}

func (a *assembly) firstOfAttempt() int {
	if n := len(a.attemptStart); n > 0 {
		return a.attemptStart[n-1]
	}
	return 0
}

func (a *assembly) addReturn(x scalar, at place) error {
	// RLlib and others log a mean of no episodes, until the first has ended.
	if math.IsNaN(x.value) && a.Len() == a.firstOfAttempt() {
		a.skipped, a.sawNaN, a.early = at, true, nil
		return nil
	}
	e := episode{place: at, reward: x.value, length: math.NaN()}
	for len(a.early) > 0 && math.IsNaN(e.length) {
		if length := a.early[0]; length.place == at {
			e.length = length.value
		} else {
			a.unpaired = append(a.unpaired, length.value)
		}
		a.early = a.early[1:]
	}
	if a.TotalSteps != "" && math.IsNaN(e.length) {
		e.length, e.guessed = a.count, true
	}
	if a.clock > 0 && x.time > a.clock {
		e.seconds = float32(x.time - a.clock)
	}
	a.clock, a.sawNaN = x.time, false
	a.push(e, a.waiting)
	a.waiting = a.waiting[:0]
	if a.MostBytes > 0 && a.bytes() > a.MostBytes {
		return fmt.Errorf("logged more episodes than fit in the %d MiB of memory that reading them may use; "+
			"with more memory or fewer workers they are read again, and the program need not run", a.MostBytes>>20)
	}
	return nil
}

func (a *assembly) addLength(length placed) {
	if a.count = length.value; length.place == a.skipped && a.sawNaN {
		return
	}
	i := a.Len()
	for i > a.firstOfAttempt() && a.at(i-1).place == length.place && (math.IsNaN(a.at(i-1).length) || a.at(i-1).guessed) {
		i--
	}
	switch {
	case i < a.Len():
		a.at(i).length, a.at(i).guessed = length.value, false
	case a.TotalSteps != "":
		a.early = append(a.early[:0], length)
	default:
		a.early = append(a.early, length)
	}
}

func (a *assembly) addFigure(name string, value float64, at place) {
	f := figure{a.names.number([]byte(name)), value}
	sameName := func(other figure) bool { return other.name == f.name }
	if last := a.Len() - 1; last >= a.firstOfAttempt() && a.at(last).place == at && !slices.ContainsFunc(a.figuresOf(last), sameName) {
		a.addToLast(f)
	} else if i := slices.IndexFunc(a.waiting, sameName); i >= 0 {
		a.waiting[i] = f
	} else {
		a.waiting = append(a.waiting, f)
	}
}

// purge drops the last episodes, back to the one before a step.
func (a *assembly) purge(step int64) {
	n := a.Len()
	for n > 0 && a.at(n-1).row >= step {
		n--
	}
	a.truncate(n)
	a.attemptStart = slices.DeleteFunc(a.attemptStart, func(first int) bool { return first > n })
}

// close gives the last episode the script's closing figures, where they displace none,
// and pairs lengths with returns in order if the script logs them apart.
func (a *assembly) close() {
	for _, f := range a.waiting {
		if !slices.ContainsFunc(a.figuresOf(a.Len()-1), func(other figure) bool { return other.name == f.name }) {
			a.addToLast(f)
		}
	}
	for _, length := range a.early {
		a.unpaired = append(a.unpaired, length.value)
	}
	for i := 0; i < a.Len() && len(a.unpaired) == a.Len(); i++ {
		if e := a.at(i); math.IsNaN(e.length) {
			e.length = a.unpaired[i]
		}
	}
}

// measure checks the episodes' lengths, having worked them out if they are a running count.
func (a *assembly) measure(name string, running bool) error {
	before := 0.0
	for i := range a.Len() {
		e := a.at(i)
		if running {
			e.length, before = e.length-before, e.length
		}
		switch {
		case !finite(e.reward): // the job has diverged, and ends here
			e.length = 0
			a.truncate(i + 1)
			return nil
		case math.IsNaN(e.length):
			return fmt.Errorf("has no %s for episode %d", name, i)
		case e.length < 0 || e.length >= 1<<53:
			return fmt.Errorf("gives episode %d a length of %v, by %s", i, e.length, name)
		}
	}
	return nil
}
