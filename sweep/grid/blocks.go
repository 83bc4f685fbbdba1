package grid

import (
	"regexp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
)

// readBlock reads a mapping of settings that are not swept.
func (r *reader) readBlock(name string, n *node, declare func(*param.Set)) {
	var keys []string
	for _, info := range param.Describe(declare) {
		keys = append(keys, info.Key)
	}
	if n.kind != mapping && !n.empty() {
		r.faults.add(n.at, name, "takes keys with values: %s", strings.Join(keys, ", "))
	}
	given := map[string][]string{}
	for _, f := range n.fields {
		if !slices.Contains(keys, f.key) {
			r.faults.add(f.at, name, "has no key %q; %sits keys are %s", f.key, words.Suggest(f.key, keys), strings.Join(keys, ", "))
		} else if texts, ok := r.texts(name+"."+f.key, f.value); ok {
			given[f.key] = texts
			for _, item := range f.value.asList() {
				r.adviseOnTypography(name+"."+f.key, item, false)
			}
		}
	}
	for _, fault := range param.Resolve(given, declare).Faults {
		at := n.at
		if value := n.find(fault.Key); value != nil {
			at = value.at
		}
		r.faults.add(at, name+"."+fault.Key, "%s", fault.Message)
	}
}

// readOne reads a single value with a declaration of its key.
func (r *reader) readOne(key string, n *node, declare func(*param.Set)) bool {
	texts, ok := r.texts(key, n)
	if !ok {
		return false
	}
	faults := param.Resolve(map[string][]string{key: texts}, declare).Faults
	for _, fault := range faults {
		r.faults.add(n.at, key, "%s", fault.Message)
	}
	return len(faults) == 0
}

// seedSpan matches several seeds as other tools write them: 1-5, 1..5, 1,2,3 or range(5).
var seedSpan = regexp.MustCompile(`^\d+ *(-|\.\.|[,: ])|range\(|^\(`)

func (r *reader) readSeeds(n *node) []int64 {
	from, count := 0, 1
	howMany := param.Between(1, maxJobs)
	switch {
	case n == nil:
	case n.kind == list:
		return r.readSeedList(n)
	case n.kind == mapping:
		r.readBlock("seeds", n, func(p *param.Set) {
			from, count = p.Int("from", 0, param.AtLeast(0), ""), p.Int("n", 1, howMany, "")
		})
		if n.find("n") == nil {
			r.faults.add(n.at, "seeds", "say how many, like {from: 1000, n: 20}")
		}
	case seedSpan.MatchString(n.text):
		r.faults.add(n.at, "seeds", "%q is not a count; write 5 for seeds 0 to 4, or [7, 42], or {from: 1, n: 5}", n.text)
	default:
		r.readOne("seeds", n, func(p *param.Set) { count = p.Int("seeds", 1, howMany, "") })
	}
	seeds := make([]int64, count)
	for i := range seeds {
		seeds[i] = int64(from + i)
	}
	return seeds
}

func (r *reader) readSeedList(n *node) (seeds []int64) {
	if len(n.items) == 0 {
		r.faults.add(n.at, "seeds", "is an empty list; give a count, like 3, or the seeds, like [7, 42]")
	}
	listed := map[int]bool{}
	for _, item := range n.items {
		var seed int
		if !r.readOne("seeds", item, func(p *param.Set) { seed = p.Int("seeds", 0, param.AtLeast(0), "") }) {
			continue
		}
		if listed[seed] {
			r.faults.add(item.at, "seeds", "lists %d twice; remove one", seed)
		}
		listed[seed], seeds = true, append(seeds, int64(seed))
	}
	return seeds
}

func (r *reader) readSlurm(n *node) (s plan.Slurm) {
	if n == nil {
		return s
	}
	r.readBlock("slurm", n, func(p *param.Set) {
		s.Partition, s.Account = p.Text("partition", "", ""), p.Text("account", "", "")
		s.Time, s.Memory = p.Text("time", "", ""), p.Text("memory", "", "")
		s.CPUs = p.Int("cpus", 0, param.AtLeast(1), "")
		s.Options = p.Texts("options", nil, "")
	})
	return s
}
