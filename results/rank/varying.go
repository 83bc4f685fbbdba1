package rank

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rlsweep/param"
)

const (
	agentKey         = "agent"
	agentRevisionKey = "agent_revision"
)

// valueSets notes, for each key within each scope, whether it took several values.
type valueSets map[[2]string]*valueSet

type valueSet struct {
	first   string
	several bool
	holders int
}

func (v valueSets) add(scope string, p param.Member) {
	at := [2]string{scope, p.Key}
	if v[at] == nil {
		v[at] = &valueSet{first: p.Canonical()}
	}
	v[at].several = v[at].several || v[at].first != p.Canonical()
	v[at].holders++
}

func (v valueSets) varies(scope, key string) bool {
	set := v[[2]string{scope, key}]
	return set != nil && set.several
}

func (v valueSets) holders(scope, key string) int {
	if set := v[[2]string{scope, key}]; set != nil {
		return set.holders
	}
	return 0
}

// Setting returns one of the config's parameters, or its agent's revision.
func (c *Config) Setting(key string) (param.Member, bool) {
	if key == agentRevisionKey {
		return param.WholeMember(key, c.AgentRevision), true
	}
	return c.Params.Get(key)
}

// varying lists the keys that differ between configs of one agent. Agents'
// differing defaults were nobody's choice, and would fill the table. So would the keys that follow others.
func varying(configs []*Config) []string {
	// The order of the keys must not depend on who is ahead.
	configs = slices.SortedFunc(slices.Values(configs), func(a, b *Config) int {
		return cmp.Or(cmp.Compare(a.Agent, b.Agent), cmp.Compare(a.ID, b.ID))
	})
	byAgent, byLabel := valueSets{}, valueSets{}
	for _, c := range configs {
		byLabel.add(c.Label, param.TextMember(agentKey, c.Agent))
		for _, p := range c.settings() {
			byAgent.add(c.Agent, p)
		}
	}
	var keys []string
	for _, c := range configs {
		if byLabel.varies(c.Label, agentKey) && !slices.Contains(keys, agentKey) {
			keys = slices.Insert(keys, 0, agentKey)
		}
		for _, p := range c.settings() {
			// An own trainer's arguments have no defaults, so leaving one out is a choice.
			leftOut := strings.HasPrefix(p.Key, "args.") && byAgent.holders(c.Agent, p.Key) < byAgent.holders(c.Agent, agentRevisionKey)
			if (leftOut || byAgent.varies(c.Agent, p.Key)) && !c.incidental(p.Key) && !slices.Contains(keys, p.Key) {
				keys = append(keys, p.Key)
			}
		}
	}
	recorded := !slices.ContainsFunc(configs, func(c *Config) bool { return c.Given == nil })
	keys = slices.DeleteFunc(keys, func(key string) bool {
		if !recorded {
			return followsPlainKey(configs, byAgent, key)
		}
		return key != agentRevisionKey && !slices.ContainsFunc(configs, func(c *Config) bool { return slices.Contains(c.Given, key) })
	})
	return tellApart(configs, keys)
}

// tellApart adds, where two configs would look the same, the keys in which they differ,
// as when one ran before there was such a key, or under another default.
func tellApart(configs []*Config, keys []string) []string {
	shown, seen := slices.Clone(keys), map[string]*Config{}
	for _, c := range configs {
		row := c.Label + "\n" + c.Agent + c.look(shown)
		if twin := seen[row]; twin != nil {
			for _, key := range c.keysApartFrom(twin) {
				if !slices.Contains(keys, key) {
					keys = append(keys, key)
				}
			}
		}
		seen[row] = c
	}
	return keys
}

// look is the same for configs that agree in these keys.
func (c *Config) look(keys []string) string {
	var look strings.Builder
	for _, key := range keys {
		p, _ := c.Setting(key)
		look.WriteString("\n" + p.Canonical())
	}
	return look.String()
}

// keysApartFrom leaves out the keys that change nothing in a job's rows.
func (c *Config) keysApartFrom(other *Config) (keys []string) {
	for _, p := range slices.Concat(c.Params, other.Params) {
		ours, _ := c.Params.Get(p.Key)
		theirs, _ := other.Params.Get(p.Key)
		if ours.Canonical() != theirs.Canonical() && !c.incidental(p.Key) && !other.incidental(p.Key) && !IsLength(p.Key) && !slices.Contains(keys, p.Key) {
			keys = append(keys, p.Key)
		}
	}
	return keys
}

func (c *Config) settings() param.Object {
	revision, _ := c.Setting(agentRevisionKey)
	return append(slices.Clip(c.Params), revision)
}

// followsPlainKey is for plans that do not tell which keys were set. It reports whether a role's key,
// such as actor.reg, is for each agent a fixed multiple of the plain key that gives its default.
// A count is rounded and may have a floor, so it need only be the same wherever the plain key is.
func followsPlainKey(configs []*Config, byAgent valueSets, key string) bool {
	_, plainKey, isRole := strings.Cut(key, ".")
	if !isRole || strings.HasPrefix(key, "args.") {
		return false
	}
	ratios := map[string]float64{}
	for _, c := range configs {
		role, ok := c.Params.Get(key)
		if !ok || !byAgent.varies(c.Agent, key) {
			continue
		}
		plain, _ := c.Params.Get(plainKey)
		top, topOK := role.Number()
		bottom, bottomOK := plain.Number()
		if !topOK || !bottomOK {
			return false
		}
		ratio := 1.0
		if top != bottom {
			ratio = top / bottom
		}
		scope := c.Agent
		if !strings.ContainsAny(string(role.Value), ".e") {
			scope += plain.Canonical()
		}
		if first, seen := ratios[scope]; !seen {
			ratios[scope] = ratio
		} else if !(math.Abs(ratio/first-1) < 1e-9) {
			return false
		}
	}
	return true
}
