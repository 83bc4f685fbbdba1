package scriptlog

import (
	"math"
	"slices"
)

// dropRepeats removes the episodes that a later attempt played again, from its checkpoint on.
func (a *assembly) dropRepeats() {
	position, kept := a.position(), 0
	starts := slices.Concat([]int{0}, a.attemptStart, []int{a.Len()})
	for k, first := range starts[:len(starts)-1] {
		end := starts[k+1]
		if first < end && kept > 0 {
			kept = a.withoutRepeats(kept, first, end, position)
		}
		for i := first; i < end; i++ {
			*a.at(kept) = *a.at(i)
			kept++
		}
	}
	a.truncate(kept)
}

// withoutRepeats counts those of the kept episodes that the attempt from first to end does not replace.
func (a *assembly) withoutRepeats(kept, first, end int, position func(int) float64) int {
	if a.TotalSteps != "" || a.Format == TensorBoard {
		return a.keepBefore(kept, position, position(first))
	}
	// Other counts may start again with each attempt, though the training goes on.
	if position != nil && position(first) > position(0) && position(first) <= position(kept-1) {
		return a.keepBefore(kept, position, position(first))
	}
	return kept - a.overlap(kept, first, end)
}

// position tells how far into the training an episode is, if the log says so.
func (a *assembly) position() func(episode int) float64 {
	if a.TotalSteps != "" {
		return func(i int) float64 { return a.at(i).length }
	} else if formats[a.Format].stepped {
		return func(i int) float64 { return float64(a.at(i).row) }
	}
	name, numbered := a.names.index[episodeColumn]
	if !numbered {
		return nil
	}
	return func(i int) float64 {
		for _, f := range a.figuresOf(i) {
			if f.name == name {
				return f.value
			}
		}
		return math.NaN()
	}
}

// keepBefore keeps those of the first n episodes that lie before a position, and counts them.
func (a *assembly) keepBefore(n int, position func(int) float64, resumed float64) (kept int) {
	for i := range n {
		if !(position(i) >= resumed) {
			*a.at(kept) = *a.at(i)
			kept++
		}
	}
	return kept
}

// overlap counts the last of the kept episodes with which the attempt from first to end begins.
// If that run of returns and lengths comes anywhere else, as a solved task's does, it tells nothing.
func (a *assembly) overlap(kept, first, end int) int {
	same := func(i, j int) bool { return a.at(i).reward == a.at(j).reward && a.at(i).length == a.at(j).length }
	// As in Knuth, Morris and Pratt's search, with the attempt as the pattern.
	borders := make([]int32, end-first)
	extend := func(matched, i int) int {
		for matched > 0 && (matched == len(borders) || !same(first+matched, i)) {
			matched = int(borders[matched-1])
		}
		if same(first+matched, i) {
			matched++
		}
		return matched
	}
	longestElsewhere := 0
	for i := 1; i < len(borders); i++ {
		borders[i] = int32(extend(int(borders[i-1]), first+i))
		longestElsewhere = max(longestElsewhere, int(borders[i]))
	}
	matched := 0
	for i := range kept {
		longestElsewhere = max(longestElsewhere, matched)
		matched = extend(matched, i)
	}
	allEqual := matched > 1 && int(borders[matched-1]) == matched-1
	if matched > longestElsewhere && !allEqual {
		return matched
	}
	return 0
}
