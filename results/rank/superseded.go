package rank

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rlsweep/results"
	"rlsweep/results/words"
)

// markSuperseded marks the configs whose code has a successor among the others.
func markSuperseded(configs []*Config) {
	agents, envs := map[string]int{}, map[string]int{}
	for _, c := range configs {
		if c.hasResults {
			agents[c.Agent], envs[c.Env] = max(agents[c.Agent], c.AgentRevision), max(envs[c.Env], c.EnvRevision)
		}
	}
	for _, c := range configs {
		if c.AgentRevision < agents[c.Agent] {
			c.SupersededBy = append(c.SupersededBy, fmt.Sprintf("%s=%d", agentRevisionKey, agents[c.Agent]))
		}
		if c.EnvRevision < envs[c.Env] {
			c.SupersededBy = append(c.SupersededBy, fmt.Sprintf("%s=%d", envRevisionKey, envs[c.Env]))
		}
	}
	markOldVersions(configs, "version", func(c *Config) string { return c.Agent + c.text("command") })
	markOldVersions(configs, "env.version", func(c *Config) string { return c.Env })
	markMisread(configs)
	for _, c := range configs {
		if len(c.Edited) > 0 && !c.superseded() {
			const named = 3
			c.SupersededBy = []string{"an edit of " + Printable(words.Listed(c.Edited, named))}
		}
	}
}

func (t *tally) noteEdits(folder *results.Folder) {
	for id, change := range folder.Code().Superseded() {
		if c := t.configs[id]; c != nil {
			c.Edited = change.Files
		}
	}
}

// markMisread marks a config whose training its grid has since had read in another way.
func markMisread(configs []*Config) {
	training := func(c *Config) string {
		text, _ := c.Params.Without(func(key string) bool {
			return key == "read" || strings.HasPrefix(key, "read.") || slices.Contains(c.Unhashed, key)
		}).MarshalJSON()
		return string(text)
	}
	wanted := map[string]bool{}
	for _, c := range configs {
		if c.Agent == "command" && c.Plan > 0 && !c.Dropped {
			wanted[training(c)] = true
		}
	}
	for _, c := range configs {
		if c.Agent == "command" && c.Dropped && wanted[training(c)] {
			c.SupersededBy = append(c.SupersededBy, "a new read")
		}
	}
}

func (c *Config) superseded() bool { return len(c.SupersededBy) > 0 }

func (c *Config) successor() string { return strings.Join(c.SupersededBy, " and ") }

func (c *Config) text(key string) string {
	p, _ := c.Params.Get(key)
	return p.Text()
}

// version is one that a user gave a program of their own.
type version struct {
	name    string
	configs []*Config
	plan    int  // the latest that names one of them
	wanted  bool // a grid still asks for one of them
}

func markOldVersions(configs []*Config, key string, programOf func(*Config) string) {
	programs := map[string]map[string]*version{}
	for _, c := range configs {
		p, ok := c.Params.Get(key)
		if !ok || !c.hasResults {
			continue
		}
		program, name := programOf(c), p.Text()
		if programs[program] == nil {
			programs[program] = map[string]*version{}
		}
		v := cmp.Or(programs[program][name], &version{name: name})
		v.configs, v.plan, v.wanted = append(v.configs, c), max(v.plan, c.Plan), v.wanted || c.Plan > 0 && !c.Dropped
		programs[program][name] = v
	}
	for _, byName := range programs {
		versions := slices.Collect(maps.Values(byName))
		latest := slices.MaxFunc(versions, compareVersions)
		for _, v := range versions {
			if v == latest || v.wanted && v.plan == latest.plan { // one plan may compare versions
				continue
			}
			for _, c := range v.configs {
				c.SupersededBy = append(c.SupersededBy, key+"="+strconv.Quote(latest.name))
			}
		}
	}
}

// compareVersions puts last what a grid still asks for, so that going back to a
// version revives it. Where plans do not tell, the names do: v9 comes before v10.
func compareVersions(a, b *version) int {
	return cmp.Or(compareBools(a.wanted, b.wanted), strings.Compare(padded(a.name), padded(b.name)), strings.Compare(a.name, b.name))
}

var numeral = regexp.MustCompile(`\d+`)

func padded(name string) string {
	return numeral.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

// compareBools puts false first.
func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
