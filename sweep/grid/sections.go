package grid

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

var sectionNames = []string{"name", "seeds", "params", "zip", "variants", "exclude", "search", "halving", "race", "ablate", "score", "slurm"}

// grid is a grid file as read, before it is expanded.
type grid struct {
	plan.Plan // all but the configs

	params, overrides layer
	variants          []layer
	zips              []zipGroup
	rules             []*rule
	search            *search
	halving           *halving
	race              *node
	ablations         layer
	scoring           *node // the section that has the keys of scoring, if any
	scoringSection    string
}

// reader reads the sections of a grid.
type reader struct {
	report
	words   vocabulary
	nesting map[string]string // advice for each key whose nested keys look like another tool's values
}

// readGrid returns nil if there is nothing to expand.
func (r *reader) readGrid(root *node, path string, overrides []string) *grid {
	set := r.applyOverrides(root, overrides)
	r.checkSections(root)
	params := root.find("params")
	if params == nil && root.find("variants") == nil {
		r.faults.add(root.at, "", "has no params; the smallest grid is params: {env: CartPole-v1, agent: ppo}, and sweep init writes a fuller one")
		return nil
	}
	if params == nil {
		params = &node{at: root.at}
	}
	g := &grid{params: r.readLayer("params", params), overrides: r.readLayer("--set", set)}
	g.Name, g.Seeds = r.readName(root.find("name"), path), r.readSeeds(root.find("seeds"))
	variants := r.items("variants", root.find("variants"), "- {agent: ppo}")
	if len(variants) > maxVariants {
		r.faults.add(variants[maxVariants].at, "variants", "has over %d items, the limit; use lists, ranges or search, or split the grid", maxVariants)
		return nil
	}
	for _, variant := range variants {
		g.variants = append(g.variants, r.readLayer("variants", variant))
	}
	if len(g.variants) == 0 {
		g.variants = []layer{{at: g.params.at}}
	}
	g.zips, g.rules = r.readZips(root.find("zip")), r.readRules(root.find("exclude"))
	g.search, g.Slurm = r.readSearch(root.find("search")), r.readSlurm(root.find("slurm"))
	if halving := root.find("halving"); halving != nil {
		g.halving = r.readHalving(halving)
	}
	if ablate := root.find("ablate"); ablate != nil && g.search == nil {
		g.ablations = r.readAblations(ablate)
	}
	g.race, g.Set, g.Sampled = root.find("race"), overrides, g.search != nil || g.halving != nil
	g.Race = r.readRace(g.race, len(g.Seeds))
	r.readScoring(g, root)
	r.checkSectionsAgree(root)
	g.markReals(r.words)
	return g
}

func (r *reader) checkSections(root *node) {
	for _, f := range root.fields {
		if slices.Contains(sectionNames, f.key) || f.value.aliased { // a place to keep what aliases refer to
			continue
		}
		head, _, _ := strings.Cut(f.key, ".")
		theirs, isForeign := counterpartOf(f.key)
		suggestion := words.Suggest(f.key, sectionNames)
		switch {
		case r.words.knows(f.key) || head == "args" || head == plan.Env:
			r.faults.add(f.at, f.key, "is a parameter; indent it under params")
		case isForeign && slices.Contains(sectionNames, theirs.Key):
			r.faults.add(f.at, f.key, "is not a section; %suse %s", suggestion, theirs.Advice)
		case isForeign && theirs.Key != "":
			r.faults.add(f.at, f.key, "is not a section; under params, use %s", theirs.Advice)
		case f.value.anchored && suggestion == "":
			r.warnings.add(f.at, f.key, "has no effect, as it is not a section and no alias refers to it; %smove it under params, or remove it", r.words.suggest(f.key))
		default:
			r.faults.add(f.at, f.key, "is not a section; %sa grid has %s", suggestion, strings.Join(sectionNames, ", "))
		}
	}
}

// checkSectionsAgree refuses two sections that would each decide what runs.
func (r *reader) checkSectionsAgree(root *node) {
	for _, name := range []string{"race", "ablate"} {
		for _, other := range []string{"search", "halving"} {
			if n := root.find(name); n != nil && root.find(other) != nil {
				r.faults.add(n.at, name, "cannot go with %s, as each decides which jobs run; remove one. To go on from a winner, `sweep best --grid` writes its grid", other)
			}
		}
	}
}

// applyOverrides puts those that name a section into root, and returns the rest.
func (r *reader) applyOverrides(root *node, overrides []string) *node {
	params := &node{kind: mapping, at: position{source: "--set"}}
	for _, override := range overrides {
		at := position{source: "--set " + override}
		key, text, ok := strings.Cut(override, "=")
		if key = strings.TrimPrefix(strings.TrimSpace(key), "params."); !ok || key == "" {
			r.faults.add(at, "", "write it as KEY=VALUE, like --set gamma=0.9 or --set 'reg=[0.1, 1]'")
			continue
		}
		if key == trainer.PatternKey && !strings.HasPrefix(text, "'") && !strings.HasPrefix(text, `"`) {
			text = strconv.Quote(text) // YAML would take its colons and brackets for its own
		}
		value := (&document{faults: r.faults, source: at.source}).parse([]byte(text))
		if value == nil {
			continue
		}
		if value.kind == scalar && !value.quoted && strings.Contains(text, "#") && !strings.Contains(value.text, "#") {
			r.faults.add(at, "", `# starts a comment in YAML; quote the value, like --set 'label="run #2"'`)
			continue
		}
		if section, _, _ := strings.Cut(key, "."); slices.Contains(sectionNames, section) {
			root.put(field{key, at, value})
		} else {
			params.fields = append(params.fields, field{key, at, value})
		}
	}
	return params
}

// put sets a dotted key, in place of whatever was there.
func (n *node) put(f field) {
	if head, rest, dotted := strings.Cut(f.key, "."); dotted {
		inner := n.find(head)
		if inner == nil || inner.kind != mapping {
			inner = &node{kind: mapping, at: f.at}
		}
		inner.put(field{rest, f.at, f.value})
		f.key, f.value = head, inner
	}
	n.fields = append(slices.DeleteFunc(n.fields, func(old field) bool { return old.key == f.key }), f)
}

func (r *reader) readName(n *node, path string) string {
	if n == nil {
		n = &node{at: position{source: path}, text: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))}
	}
	r.adviseOnTypography("name", n, true)
	const longest = 200
	if strings.Trim(n.text, ".~ ") == "" || len(n.text) > longest || strings.ContainsFunc(n.text, func(c rune) bool { return c == '/' || unicode.IsControl(c) }) {
		r.faults.add(n.at, "name", "%.40q cannot name a folder under runs/; write one like name: lander, or choose the folder with --out", n.text)
	}
	return n.text
}

// items reads a section that is a list, if it is there.
func (r *reader) items(section string, n *node, example string) []*node {
	if n == nil || n.empty() {
		return nil
	}
	if n.kind != list {
		r.faults.add(n.at, section, "must be a list, with items like %s", example)
	}
	return n.items
}
