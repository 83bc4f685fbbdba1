package grid

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// expansion gathers a grid's configs.
type expansion struct {
	*grid
	*reader
	catalog  plan.Catalog
	resolver *plan.Resolver
	spaces   []*space

	indexOf map[string]int  // of each config, by its id
	first   map[string]any  // each key's value where it was first met
	varying map[string]bool // keys with more than one
	faulty  map[string]bool // keys with a bad value

	startsUsed map[position]bool
	programs   map[string]*program // by command
}

func (g *grid) expand(r *reader, catalog plan.Catalog, jobLimit int) *expansion {
	x := &expansion{
		grid: g, reader: r, catalog: catalog, resolver: plan.NewResolver(catalog),
		indexOf: map[string]int{}, first: map[string]any{}, varying: map[string]bool{}, faulty: map[string]bool{},
		startsUsed: map[position]bool{}, programs: map[string]*program{},
	}
	for _, variant := range g.variants {
		x.spaces = append(x.spaces, g.newSpace(r, variant))
	}
	limit, fill := jobLimit/max(1, len(g.Seeds)), x.enumerate
	if g.search != nil {
		fill = x.sample
	}
	if !fill(limit) {
		r.faults.add(g.params.at, "", "the grid has more than %d jobs (configs times %s, before exclude), which is the limit; "+
			"use fewer values or seeds, or sample fewer configs with search", jobLimit, words.Counted(len(g.Seeds), "seed"))
		return nil
	}
	if x.checkAll(); g.Race != nil && len(x.faults) == 0 {
		x.checkRace(jobLimit)
	}
	g.Varying = x.varyingKeys()
	for i := range g.Configs {
		g.Configs[i].Varying = g.Varying
	}
	return x
}

// varyingKeys lists the given keys that tell configs apart: by their values, or
// by being given in only some variants.
func (x *expansion) varyingKeys() (keys []string) {
	for _, key := range slices.Sorted(maps.Keys(x.first)) {
		given := 0
		for _, s := range x.spaces {
			if s.entries[key] != nil {
				given++
			}
		}
		ablated := slices.ContainsFunc(x.ablations.entries, func(e *entry) bool { return e.key == key })
		if ablated || given > 0 && (x.varying[key] || given < len(x.spaces)) {
			keys = append(keys, key)
		}
	}
	return keys
}

// enumerate adds every config, or returns false if there are more than limit.
func (x *expansion) enumerate(limit int) bool {
	most := limit
	var atLeast float64
	for _, s := range x.spaces {
		if atLeast += x.lowEstimate(s); atLeast > float64(limit) {
			return false
		}
	}
	for _, s := range x.spaces {
		for more := true; more; limit-- {
			if limit == 0 || len(x.Configs) > most {
				return false
			}
			res := x.resolver.Resolve(s.given)
			active := s.active(&res)
			if x.inspect(s, &res) {
				base := x.add(s, &res)
				x.ablate(s, x.Configs[base])
			}
			more = s.advance(active)
		}
	}
	return true
}

// lowEstimate is a cautious count of a space's configs, so that one far past the
// limit is refused without being walked. The product of the active axes' sizes at
// a random point is an unbiased estimate (Knuth, 1975), and exact if no key is
// conditional.
func (x *expansion) lowEstimate(s *space) float64 {
	const probes, small, huge = 64, 1000, 1e12
	product := func(axes []*axis) float64 {
		size := 1.0
		for _, a := range axes {
			size = min(huge, size*float64(a.size))
		}
		return size
	}
	if product(s.axes) < small {
		return 1
	}
	random := rand.New(rand.NewPCG(0, 0))
	var sum, squares float64
	for range probes {
		s.scatter(random)
		res := x.resolver.Resolve(s.given)
		size := product(s.active(&res))
		sum, squares = sum+size, squares+size*size
	}
	for _, a := range s.axes {
		s.move(a, 0)
	}
	mean := sum / probes
	return max(1, mean-4*math.Sqrt(max(0, squares/probes-mean*mean)/probes))
}

func (s *space) scatter(random *rand.Rand) {
	for _, a := range s.axes {
		s.moveTo(a, random.Float64())
	}
}

// inspect notes what a point shows of the grid, and reports whether it is a
// config that should run.
func (x *expansion) inspect(s *space, res *plan.Resolution) bool {
	for _, v := range res.Values {
		e := s.entries[v.Key]
		if e == nil {
			continue
		}
		e.used = true
		if index := s.axisOf[v.Key].index; e.size() > 1 && e.resolved[index] == "" && !blamed(res, v.Key) {
			e.resolved[index] = canonical(v.Value)
		}
	}
	if x.excluded(s, res) {
		return false
	}
	for _, fault := range res.Faults {
		x.faulty[fault.Key] = true
		if e := s.entries[fault.Key]; e != nil {
			index := s.axisOf[fault.Key].index
			fault.Message = e.explain(index, fault.Message) + e.commaHint(index)
		} else if advice := x.nesting[fault.Key]; advice != "" {
			fault.Message = "takes no such nested keys; " + advice
		}
		x.faults.add(s.place(fault.Key), fault.Key, "%s", fault.Message)
	}
	for _, warning := range res.Warnings {
		x.warnings.add(s.place(warning.Key), warning.Key, "%s", warning.Message)
	}
	if bytes := res.Cost().Bytes; bytes > maxJobBytes {
		key := s.largestSize(res)
		x.faults.add(s.place(key), key, "a job would need about %.4g GiB of memory, and the limit is %d GiB; use smaller sizes", bytes/(1<<30), maxJobBytes>>30)
		return false
	}
	return len(res.Faults) == 0
}

func blamed(res *plan.Resolution, key string) bool {
	return slices.ContainsFunc(res.Faults, func(n param.Note) bool { return n.Key == key })
}

// canonical writes a value so that equal values, and only they, read the same.
func canonical(value any) string { return fmt.Sprintf("%#v", value) }

// add puts a config into the plan, unless it is there, and returns its index.
func (x *expansion) add(s *space, res *plan.Resolution) int {
	config := x.resolver.Config(res)
	config.Given = s.keys
	return x.addConfig(s, res, config)
}

func (x *expansion) addConfig(s *space, res *plan.Resolution, config plan.Config) int {
	if i, met := x.indexOf[config.ID]; met {
		config.Given = x.Configs[i].Given
		x.checkSame(s, x.Configs[i], config)
		return i
	}
	x.indexOf[config.ID] = len(x.Configs)
	x.Configs = append(x.Configs, config)
	if res.Trainer != nil {
		x.checkReach(s, res)
	}
	for _, v := range res.Values {
		if first, met := x.first[v.Key]; !met {
			x.first[v.Key] = v.Value
		} else if !plan.Equal(first, v.Value) {
			x.varying[v.Key] = true
		}
	}
	return len(x.Configs) - 1
}
