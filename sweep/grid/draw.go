package grid

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"rlsweep/results/score"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/sobol"
)

// variantDimension names the choice of a variant among the dimensions.
const variantDimension = ""

// fraction is the coordinate in [0, 1) of one draw along the named dimension. It depends only
// on the seed, the draw and the grid, so asking for more configs keeps those drawn before.
func (s *search) fraction(draw uint32, dimensions []string, name string) float64 {
	if s.method == "sobol" {
		// A digital shift seeds the sequence and keeps its even spread.
		shift := s.hash(name, 0)
		return float64(sobol.Coordinate(draw, slices.Index(dimensions, name))^shift) / (1 << 32)
	}
	return float64(s.hash(name, draw)) / (1 << 32)
}

func (s *search) hash(name string, draw uint32) uint32 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %d %s", s.seed, draw, name))
	return binary.BigEndian.Uint32(sum[:])
}

// name is the same however the grid orders its keys.
func (a *axis) name() string {
	return slices.MinFunc(a.entries, func(a, b *entry) int { return strings.Compare(a.key, b.key) }).key
}

func (a *arm) dimensions() (names []string) {
	if len(a.cells[0]) > 1 {
		names = append(names, variantDimension)
	}
	for _, c := range a.cells[0] {
		for _, axis := range c.free() {
			names = append(names, axis.name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sample adds the search's configs, or returns false if they are more than limit.
func (x *expansion) sample(limit int) bool {
	s := x.search
	before := len(x.faults)
	arms, tasks := x.divide()
	divided := len(x.faults) == before
	for _, space := range x.spaces {
		x.survey(space)
	}
	if !divided {
		return true
	}
	if s.picks() {
		x.Search = &plan.Search{Method: s.method, Seed: s.seed, Tasks: tasks, Confirm: s.confirm, Trials: s.runs / len(tasks)}
	}
	if s.method == plan.Bayes {
		x.openSpaces(arms)
		x.checkStartsUsed()
		return true
	}
	if jobs := len(x.Seeds) * len(tasks); s.has("runs") {
		if s.configs = s.runs / max(1, jobs); s.configs < 2 {
			x.faults.add(s.place("runs"), "search.runs", "is too small to compare two configs, as each takes %s; raise it, or use fewer seeds", words.Counted(jobs, "job"))
		}
	}
	if s.configs*len(arms)*len(tasks) > limit {
		return false
	}
	for _, a := range arms {
		if drawn := x.drawArm(a); x.Search != nil {
			x.addArm(&cube{x: x, arm: a}, x.armKey(a, drawn), drawn)
		} else if x.varying[plan.Env] {
			x.warnings.add(s.at, "search", "draws env like any key, so each config meets only one environment; add across: [env] to run each on all, or each: [env] for a search on each")
		}
	}
	x.checkStartsUsed()
	return true
}

// drawArm returns, for each config drawn, its index on each task.
func (x *expansion) drawArm(a *arm) (drawn [][]int) {
	dimensions := a.dimensions()
	if x.search.method == "sobol" && len(dimensions) > sobol.Dimensions {
		x.faults.add(x.search.at, "search", "sobol takes at most %d keys that vary, not %d; use method: random", sobol.Dimensions, len(dimensions))
	}
	// Draws that give nothing new are passed over. A long run of them means that the grid is used up.
	misses, met := 0, map[string]bool{}
	for draw := uint32(0); len(drawn) < x.search.configs && len(x.faults) == 0; draw++ {
		if misses++; misses > 1000+20*len(drawn) {
			x.warnings.add(x.search.at, "search", "found only %s in the grid%s, not %d", words.Counted(len(drawn), "config"), forArm(a.name), x.search.configs)
			break
		}
		indices := x.addOnAllTasks(a, func(variants []cell) *space { return x.draw(variants, draw, dimensions) })
		if id := fmt.Sprint(indices); indices != nil && !met[id] {
			misses, met[id], drawn = 0, true, append(drawn, indices)
		}
	}
	return drawn
}

// addOnAllTasks adds the config that choose moves to on each task, and returns their
// indices. It adds none if it may not run on some task.
func (x *expansion) addOnAllTasks(a *arm, choose func(variants []cell) *space) (indices []int) {
	for _, variants := range a.cells[1:] {
		s := choose(variants)
		if res := x.resolver.Resolve(s.given); !x.inspect(s, &res) {
			return nil
		}
	}
	for _, variants := range a.cells {
		s := choose(variants)
		res := x.resolver.Resolve(s.given)
		if !x.inspect(s, &res) {
			return nil
		}
		indices = append(indices, x.add(s, &res))
	}
	return indices
}

func (x *expansion) draw(variants []cell, draw uint32, dimensions []string) *space {
	c := variants[0]
	if len(variants) > 1 {
		c = variants[int(x.search.fraction(draw, dimensions, variantDimension)*float64(len(variants)))]
	}
	c.pin()
	for _, a := range c.free() {
		c.moveTo(a, x.search.fraction(draw, dimensions, a.name()))
	}
	return c.space
}

// armKey is a digest of an arm's configs, or of a fixed sample of them, and of the settings that
// bear on its decisions. Stored decisions go by it, so what it covers must not change.
func (x *expansion) armKey(a *arm, drawn [][]int, more ...any) string {
	var ids []string
	for _, index := range slices.Concat(drawn...) {
		ids = append(ids, x.Configs[index].ID)
	}
	scoring := x.Scoring // so that spelling out how training is scored starts no new search
	if scoring.Training = false; scoring.Last == score.DefaultLast {
		scoring.Last = 0
	}
	sum := sha256.Sum256([]byte(encode([]any{x.search.method, x.search.seed, scoring, x.Seeds, len(a.cells), ids, more})))
	return fmt.Sprintf("%x", sum[:8])
}

// survey checks values that the search may not draw: the ends of each range, the
// items of each list, and some mixtures. A fault then shows now, not when configs is raised.
func (x *expansion) survey(s *space) {
	const mixtures, mostPerAxis = 256, 100
	random := rand.New(rand.NewPCG(0, 0))
	look := func() {
		res := x.resolver.Resolve(s.given)
		x.inspect(s, &res)
	}
	for range max(1, mixtures/len(x.spaces)) {
		s.scatter(random)
		look()
	}
	for _, a := range s.axes {
		if a.size == 1 {
			continue
		}
		steps := min(max(1, a.size-1), mostPerAxis)
		for step := range steps + 1 {
			s.scatter(random)
			s.moveTo(a, float64(step)/float64(steps))
			look()
		}
	}
}
