package grid

import (
	"slices"

	"rlsweep/param"
	"rlsweep/sweep/internal/plan"
)

// Limits on a search, which docs/search.md states.
const (
	maxTrials     = 4000
	maxBatch      = 256
	maxDimensions = 64
	maxCells      = 256
	maxConfirm    = 1000
)

// search is the section that tries only some of a grid's configs.
type search struct {
	*node
	method               string
	configs, runs, batch int
	seed, confirm        int
	across, each         []string
	starts               []layer
}

// pickKeys are the keys with which a random or Sobol search ends in a pick.
var pickKeys = append([]string{"confirm", "across", "each", "start"}, scoringKeys...)

func (r *reader) readSearch(n *node) *search {
	if n == nil {
		return nil
	}
	s, before := &search{node: n}, len(r.faults)
	s.starts = r.readStarts(n.find("start"))
	plain := *n
	plain.fields = slices.DeleteFunc(slices.Clone(n.fields), func(f field) bool { return f.key == "start" })
	r.readBlock("search", &plain, func(p *param.Set) {
		s.method = p.Choice("method", "random", []string{"random", "sobol", plan.Bayes}, "")
		s.configs = p.Int("configs", 1, param.Between(1, maxJobs), "")
		s.runs = p.Int("runs", 0, param.Between(1, maxJobs), "")
		s.batch = p.Int("batch", 8, param.Between(1, maxBatch), "")
		s.seed = p.Int("seed", 0, param.AtLeast(0), "")
		s.confirm = p.Int("confirm", 0, param.Between(0, maxConfirm), "")
		s.across, s.each = keyNames(p.Texts("across", nil, "")), keyNames(p.Texts("each", nil, ""))
		p.Text("start", "", "") // read above, and named here among the section's keys
		declareScoring(p)
	})
	sound := len(r.faults) == before
	switch bayes := s.method == plan.Bayes; {
	case bayes && s.has("configs"):
		r.faults.add(s.place("configs"), "search.configs", "bayes chooses how many configs to try; give its budget in jobs, like runs: 96")
	case bayes && !s.has("runs"):
		r.faults.add(n.at, "search", "give the budget in jobs, like search: {method: bayes, runs: 96}")
	case !s.has("configs") && !s.has("runs"):
		r.faults.add(n.at, "search", "say how many configs to draw, like search: {method: sobol, configs: 32}")
	case s.has("configs") && s.has("runs"):
		r.faults.add(s.place("runs"), "search.runs", "sets the budget, and so does configs; keep one of the two")
	case sound && !bayes && s.has("batch"):
		r.faults.add(s.place("batch"), "search.batch", "%s draws all its configs at once; remove batch, or use method: bayes", s.method)
	}
	return s
}

func keyNames(keys []string) []string {
	keys = slices.Clone(keys)
	if i := slices.Index(keys, plan.EnvPrefix+"name"); i >= 0 {
		keys[i] = plan.Env
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (s *search) has(key string) bool { return s.find(key) != nil }

func (s *search) place(key string) position {
	if value := s.find(key); value != nil {
		return value.at
	}
	return s.at
}

// picks reports whether the search ends in a pick, rather than only thinning the grid.
func (s *search) picks() bool { return s.method == plan.Bayes || slices.ContainsFunc(pickKeys, s.has) }
