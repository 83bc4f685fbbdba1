package grid

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/results/score"
)

// Pinned is a grid to be written, which runs each of some configs on a row of seeds.
type Pinned struct {
	Comment   []string // the lines at the top
	Name      string
	FirstSeed int64
	Seeds     int
	Scoring   score.Rule
	Configs   []PinnedConfig // at least one
}

// PinnedConfig is one value for each key.
type PinnedConfig struct {
	Params param.Object
	Label  string // empty for the default

	Outputs results.Outputs // of which only the evaluations are written
}

// Write gives one config as params, and several as variants.
func (g Pinned) Write(w io.Writer) error {
	var configs []*yaml.Node
	for _, c := range g.Configs {
		params, err := c.node()
		if err != nil {
			return err
		}
		configs = append(configs, params)
	}
	seeds := mappingNode(textNode("from"), wholeNode(g.FirstSeed), textNode("n"), wholeNode(int64(g.Seeds)))
	seeds.Style = yaml.FlowStyle
	grid := mappingNode(textNode("name"), textNode(g.Name), textNode("seeds"), seeds, textNode("params"), configs[0])
	if len(configs) > 1 {
		grid.Content = append(grid.Content[:4], textNode("variants"), &yaml.Node{Kind: yaml.SequenceNode, Content: configs})
	}
	if scoring := ScoringSection(g.Scoring); scoring != "" {
		var section yaml.Node
		if err := yaml.Unmarshal([]byte(scoring), &section); err != nil {
			return err
		}
		grid.Content = slices.Insert(grid.Content, 4, textNode("score"), section.Content[0])
	}
	grid.HeadComment = strings.Join(g.Comment, "\n")
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(grid)
}

// ScoringSection writes a rule as the section score would have it, on one line. The default gives nothing.
func ScoringSection(rule score.Rule) string {
	var keys []string
	add := func(given bool, key string, value any) {
		if given {
			keys = append(keys, key+": "+encode(value))
		}
	}
	add(rule.Last > 0, "last", rule.Last)
	add(rule.LastSteps > 0, "last_steps", rule.LastSteps)
	add(rule.AtSteps > 0, "at_steps", rule.AtSteps)
	add(rule.Evals, "evals", true)
	add(rule.Training, "training", true)
	add(rule.Metric != "", "metric", rule.Metric)
	add(rule.Minimize, "goal", "minimize")
	if keys == nil {
		return ""
	}
	return "{" + strings.Join(keys, ", ") + "}"
}

func (c PinnedConfig) node() (*yaml.Node, error) {
	all := slices.Clone(c.Params)
	if c.Label != "" {
		all = append(all, param.TextMember("label", c.Label))
	}
	add := func(key string, count int) {
		if count > 0 {
			all = append(all, param.WholeMember(key, count))
		}
	}
	add("eval_episodes", c.Outputs.EvalEpisodes)
	add("eval_every", c.Outputs.EvalEvery)
	add("eval_every_steps", c.Outputs.EvalEverySteps)
	slices.SortStableFunc(all, func(a, b param.Member) int { return prominence(b.Key) - prominence(a.Key) })
	params := mappingNode()
	for _, p := range all {
		value, err := axisNode(p)
		if err != nil {
			return nil, fmt.Errorf("parameter %s: %w", p.Key, err)
		}
		params.Content = append(params.Content, textNode(p.Key), value)
	}
	return params, nil
}

func prominence(key string) int {
	return slices.Index([]string{"total_steps", "episodes", "label", "agent", "env"}, key)
}

// axisNode is the value as an axis of one. A list or object goes inside a list, lest it be swept.
func axisNode(p param.Member) (*yaml.Node, error) {
	if p.Value[0] == '"' {
		n := textNode(p.Text())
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

func mappingNode(keysAndValues ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: keysAndValues}
}

func textNode(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func wholeNode(n int64) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatInt(n, 10)}
}
