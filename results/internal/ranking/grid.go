package ranking

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	freshSeeds = 10
	seedBlock  = 1000
)

// Grid returns a grid file that runs each group's winner on seeds that had no
// part in choosing it, or nil if every seed diverged.
func (r *Ranking) Grid(name string) ([]byte, error) {
	var winners []*yaml.Node
	var comment []string
	for _, g := range r.Groups {
		if winner := g.Configs[0]; winner.Diverged < len(winner.Runs) {
			params, err := winner.gridParams()
			if err != nil {
				return nil, err
			}
			winners = append(winners, params)
			comment = append(comment, fmt.Sprintf("The best of %s on %s: score %s.",
				Count(len(g.Configs), "config"), g.Title, g.ScoreFormat(tableDigits)(winner.Score)))
		}
	}
	if len(winners) == 0 {
		return nil, nil
	}
	seeds := mapping(text("from"), whole(r.firstFreshSeed()), text("n"), whole(freshSeeds))
	seeds.Style = yaml.FlowStyle
	grid := mapping(text("name"), text(name), text("seeds"), seeds, text("params"), winners[0])
	if len(winners) > 1 {
		grid.Content = append(grid.Content[:4], text("variants"), &yaml.Node{Kind: yaml.SequenceNode, Content: winners})
	}
	grid.HeadComment = strings.Join(append(comment, "Being picked as the best flatters a score. These fresh seeds give the one to report."), "\n")
	var file strings.Builder
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err := encoder.Encode(grid)
	return []byte(file.String()), err
}

// gridParams spells out every parameter, so that a later release's defaults change nothing.
func (c *Config) gridParams() (*yaml.Node, error) {
	all := slices.Clone(c.Params)
	if c.Label != c.Agent {
		all = append(all, Param{"label", quote(c.Label)})
	}
	if c.EvalEpisodes > 0 {
		all = append(all, Param{"eval_episodes", fmt.Append(nil, c.EvalEpisodes)})
	}
	slices.SortStableFunc(all, func(a, b Param) int { return prominence(b.Key) - prominence(a.Key) })
	params := mapping()
	for _, p := range all {
		value, err := p.node()
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", p.Key, err)
		}
		params.Content = append(params.Content, text(p.Key), value)
	}
	return params, nil
}

func prominence(key string) int {
	return slices.Index([]string{"total_steps", "episodes", "label", "agent", "env"}, key)
}

// node is the value as an axis of one. A list or object goes inside a list, lest it be swept.
func (p Param) node() (*yaml.Node, error) {
	if p.Value[0] == '"' {
		n := text(p.Text())
		if strings.HasPrefix(p.Key, "args.") || strings.HasPrefix(p.Key, "env.") {
			n.Style = yaml.DoubleQuotedStyle // these have no declared type, so only quotes make "no" or "0,5" text
		}
		return n, nil
	}
	source := string(p.Value)
	if p.Value[0] == '[' || p.Value[0] == '{' {
		source = "[" + source + "]"
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(source), &document); err != nil {
		return nil, err
	}
	return document.Content[0], nil
}

// firstFreshSeed starts the first block of a thousand, from 1000 up, in which no seed was run or planned.
func (r *Ranking) firstFreshSeed() int64 {
	used := map[int64]bool{0: true}
	for _, g := range r.Groups {
		for _, c := range g.Configs {
			for _, run := range c.Runs {
				used[run.Seed/seedBlock] = true
			}
			for _, seed := range c.Missing {
				used[seed/seedBlock] = true
			}
		}
	}
	var block int64
	for used[block] {
		block++
	}
	return block * seedBlock
}

func mapping(keysAndValues ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: keysAndValues}
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func whole(n int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(n, 10)}
}
