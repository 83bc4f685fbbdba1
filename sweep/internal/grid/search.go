package grid

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/sobol"
)

// search draws some of a grid's configs. Draw i depends only on the seed, i and
// the grid, so asking for more configs keeps those drawn before.
type search struct {
	at            position
	sobol         bool
	configs, seed int
}

// variantDimension names the choice of a variant among the dimensions.
const variantDimension = ""

func (r *reader) readSearch(n *node) *search {
	if n == nil {
		return nil
	}
	s := &search{at: n.at}
	r.readBlock("search", n, func(p *param.Set) {
		s.sobol = p.Choice("method", "random", []string{"random", "sobol"}, "") == "sobol"
		s.configs = p.Int("configs", 1, param.Between(1, maxJobs), "")
		s.seed = p.Int("seed", 0, param.AtLeast(0), "")
	})
	if n.find("configs") == nil {
		r.faults.add(n.at, "search", "say how many configs to draw, like search: {method: sobol, configs: 32}")
	}
	return s
}

// fraction is the coordinate in [0, 1) of one draw along the named dimension.
func (s *search) fraction(draw uint32, dimensions []string, name string) float64 {
	if s.sobol {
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

func (x *expansion) dimensions() (names []string) {
	if len(x.spaces) > 1 {
		names = append(names, variantDimension)
	}
	for _, s := range x.spaces {
		for _, a := range s.axes {
			if a.size != 1 {
				names = append(names, a.name())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sample adds the search's configs, or returns false if they are more than limit.
func (x *expansion) sample(limit int) bool {
	if x.search.configs > limit {
		return false
	}
	dimensions := x.dimensions()
	if x.search.sobol && len(dimensions) > sobol.Dimensions {
		x.faults.add(x.search.at, "search", "sobol takes at most %d keys that vary, not %d; use method: random", sobol.Dimensions, len(dimensions))
	}
	for _, s := range x.spaces {
		x.survey(s)
	}
	// Draws that give nothing new are passed over. A long run of them means that the grid is used up.
	misses := 0
	for draw := uint32(0); len(x.Configs) < x.search.configs && len(x.faults) == 0; draw++ {
		if misses++; misses > 1000+20*len(x.Configs) {
			x.warnings.add(x.search.at, "search", "found only %s in the grid, not %d", count(len(x.Configs), "config"), x.search.configs)
			break
		}
		s := x.draw(draw, dimensions)
		if res := x.resolver.Resolve(s.given); x.inspect(s, &res) && x.add(s, &res) {
			misses = 0
		}
	}
	return true
}

func (x *expansion) draw(draw uint32, dimensions []string) *space {
	s := x.spaces[0]
	if len(x.spaces) > 1 {
		s = x.spaces[int(x.search.fraction(draw, dimensions, variantDimension)*float64(len(x.spaces)))]
	}
	for _, a := range s.axes {
		if a.size != 1 {
			s.moveTo(a, x.search.fraction(draw, dimensions, a.name()))
		}
	}
	return s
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
