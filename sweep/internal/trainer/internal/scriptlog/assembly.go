package scriptlog

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"rlsweep/rl"
)

// assembly makes an episode of each return among scalars that come in order of time.
// Any other scalar goes to an episode of the same step or row, or else to the next.
type assembly struct {
	episodes []rl.Episode
	ends     []end // of each
	waiting  rl.Stats
	lengths  []scalar // that have come before their returns
	clock    float64  // when the last episode ended, or a writer was made
}

// end is where an episode's return was written, and the length that came with it.
type end struct {
	step   int64
	file   int32
	length float64 // NaN until known
}

func (e end) holds(s scalar) bool { return e.step == s.step && e.file == s.file }

func (a *assembly) addReturn(s scalar) {
	e := end{s.step, s.file, math.NaN()}
	if a.lengths = slices.DeleteFunc(a.lengths, func(length scalar) bool { return !e.holds(length) }); len(a.lengths) > 0 {
		e.length, a.lengths = a.lengths[0].value, a.lengths[1:]
	}
	episode := rl.Episode{Index: len(a.episodes), EnvSeed: -1, Return: s.value, Stats: a.waiting}
	if a.clock > 0 && s.time > a.clock {
		episode.PlaySeconds = s.time - a.clock
	}
	a.episodes, a.ends, a.waiting, a.clock = append(a.episodes, episode), append(a.ends, e), nil, s.time
}

func (a *assembly) addLength(s scalar) {
	i := len(a.ends)
	for i > 0 && a.ends[i-1].holds(s) && math.IsNaN(a.ends[i-1].length) {
		i--
	}
	if i < len(a.ends) {
		a.ends[i].length = s.value
	} else {
		a.lengths = append(a.lengths, s)
	}
}

func (a *assembly) addOther(name string, s scalar) {
	if math.IsNaN(s.value) || math.IsInf(s.value, 0) {
		return
	}
	into := &a.waiting
	if last := len(a.ends) - 1; last >= 0 && a.ends[last].holds(s) {
		if _, has := a.episodes[last].Stats[name]; !has {
			into = &a.episodes[last].Stats
		}
	}
	if *into == nil {
		*into = rl.Stats{}
	}
	(*into)[name] = s.value
}

// purge drops the last episodes, back to the one before a step.
func (a *assembly) purge(step int64) {
	n := len(a.ends)
	for n > 0 && a.ends[n-1].step >= step {
		n--
	}
	a.episodes, a.ends = a.episodes[:n], a.ends[:n]
}

// finish gives the episodes their lengths: as they were written, or as the growth of a running count.
func (a *assembly) finish(name string, running bool) error {
	if last := len(a.episodes) - 1; a.waiting != nil { // the script's closing figures, where they displace none
		maps.Copy(a.waiting, a.episodes[last].Stats)
		a.episodes[last].Stats = a.waiting
	}
	before := 0.0
	for i, end := range a.ends {
		e, length := &a.episodes[i], end.length
		if running {
			length, before = length-before, length
		}
		switch {
		case math.IsNaN(length):
			return fmt.Errorf("has no %s for episode %d", name, i)
		case length < 0 || length >= 1<<53:
			return fmt.Errorf("gives episode %d a length of %v, by %s", i, length, name)
		}
		e.Steps = int(math.Round(length))
		e.Terminated, e.Truncated = e.Stats["terminated"] != 0, e.Stats["truncated"] != 0
		delete(e.Stats, "terminated")
		delete(e.Stats, "truncated")
	}
	return nil
}
