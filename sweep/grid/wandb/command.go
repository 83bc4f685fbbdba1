package wandb

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// flagMacros are those of W&B's that stand for all the parameters.
var flagMacros = map[string]struct {
	style        string
	switchesText bool
	namePrefix   *string
}{
	"${args}":                  {"equals", true, nil},
	"${args_no_equals}":        {"argparse", true, nil},
	"${args_no_boolean_flags}": {"equals", false, nil},
	"${args_no_hyphens}":       {"equals", true, new("")},
	"${args_append_hydra}":     {"equals", true, new("+")},
	"${args_override_hydra}":   {"equals", true, new("++")},
}

var likePlaceholder = regexp.MustCompile(`\{[\pL_][\pL\d_.-]*\}`)

func (c *conversion) command() (words []string) {
	if len(c.Command) == 0 {
		c.Command = []string{"${interpreter}", "${program}", "${args}"}
	}
	for _, word := range c.Command {
		macro, isFlags := flagMacros[word]
		switch {
		case isFlags:
			c.style, c.switchesText, words = macro.style, macro.switchesText, append(words, "{flags}")
			c.worded, c.namePrefix = true, macro.namePrefix
		case word == "${env}":
			words = append(words, "env")
		case word == "${interpreter}":
			words = append(words, "python3")
		case word == "${args_json}":
			words = append(words, "{json}")
			c.note("command: ${args_json} became {json}, which has the parameters under args")
		default:
			if strings.Contains(word, "${program}") && c.Program == "" {
				c.note("program: there is none, so command has train.py; put yours there")
			}
			if word = strings.ReplaceAll(word, "${program}", cmp.Or(c.Program, "train.py")); strings.Contains(word, "${") {
				c.note("command: nothing fills the macro in %q; write its value there", word)
			}
			words = append(words, likePlaceholder.ReplaceAllString(word, "{$0}"))
		}
	}
	if c.style == "" && !slices.Contains(words, "{json}") {
		c.note("command: it passes no parameters, so they and the seed reach the script through wandb.config, given read: wandb")
	}
	if len(words) > 1 && words[0] == "env" && !strings.Contains(words[1], "=") {
		return words[1:]
	}
	return words
}

func (c *conversion) noteTheRest() {
	if c.Metric.Name == "" {
		c.note("metric: there is none, so set read to what the script gives wandb.log, or to its logs")
	}
	if c.seeds == "" {
		c.note("seeds: each config runs once; for more, set seeds and pass {seed} in command")
	}
	for _, key := range slices.Sorted(maps.Keys(c.Others)) {
		if key == "early_terminate" {
			c.note("early_terminate: for the like, set episodes, pass {episodes} in command, and add a halving section")
		} else {
			c.note("%q has no counterpart", key)
		}
	}
}
