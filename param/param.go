// Package param is how an agent or environment declares its parameters.
//
// A settings struct fills each of its fields with one call that gives the key,
// default, range and help:
//
//	s.Wind = p.Bool("enable_wind", false, "push the lander about")
//	p.When(s.Wind, "enable_wind: true", func() {
//		s.WindPower = p.Float("wind_power", 15, param.AtLeast(0), "strongest push")
//	})
//
// That one declaration parses a grid's values, gives the canonical form behind
// job ids, and feeds "sweep list". A value is known as soon as it is declared,
// so later defaults may depend on it.
package param

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Set hands out parameter values and records what was declared. A value that
// the user got wrong is recorded as a fault, and the default stands in for it.
type Set struct {
	given      map[string][]string
	resolved   Resolved
	describing bool
	conditions []string
	described  []Info
}

// Float declares a real number.
func (p *Set) Float(key string, def float64, within Range, help string) float64 {
	def = roundDefault(def)
	return declare(p, Info{Key: key, Help: help}, def, within.String, single(within.or(def).parseFloat))
}

// Int declares a whole number.
func (p *Set) Int(key string, def int, within Range, help string) int {
	return declare(p, Info{Key: key, Help: help, Kind: Whole}, def, within.String, single(within.or(float64(def)).parseInt))
}

// Bool declares a switch.
func (p *Set) Bool(key string, def bool, help string) bool {
	return declare(p, Info{Key: key, Help: help, Kind: Switch}, def, says("true, false"), single(parseBool))
}

// Choice declares one of a few words, matched without regard to letter case.
func (p *Set) Choice(key, def string, choices []string, help string) string {
	allowed := func() string { return strings.Join(choices, ", ") }
	return declare(p, Info{Key: key, Help: help}, def, allowed, single(func(text string) (string, error) {
		i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, text) })
		if i < 0 {
			return "", fmt.Errorf("%q is not a choice here; use one of %s", text, allowed())
		}
		return choices[i], nil
	}))
}

// Text declares free text.
func (p *Set) Text(key, def, help string) string {
	return declare(p, Info{Key: key, Help: help}, def, says("text"), single(func(text string) (string, error) {
		return text, nil
	}))
}

// Sizes declares positive whole numbers written as one word, such as 64x64.
func (p *Set) Sizes(key, def, help string) []int {
	canonical := declare(p, Info{Key: key, Help: help, Kind: Sizes}, def, says("sizes joined by x"), parseSizes)
	var sizes []int
	for part := range strings.SplitSeq(canonical, "x") {
		size, err := strconv.Atoi(part)
		if err != nil {
			panic(fmt.Sprintf("param: bad default %q for %s", def, key))
		}
		sizes = append(sizes, size)
	}
	return sizes
}

// Floats declares a list of real numbers. A grid sweeps it by a list of lists.
func (p *Set) Floats(key string, def []float64, within Range, help string) []float64 {
	return declare(p, Info{Key: key, Help: help, Kind: List}, def, within.String, each(within.parseFloat))
}

// Texts declares a list of words. A grid sweeps it by a list of lists.
func (p *Set) Texts(key string, def []string, help string) []string {
	return declare(p, Info{Key: key, Help: help, Kind: List}, def, says("text"), func(texts []string) ([]string, error) {
		return texts, nil
	})
}

// When declares parameters that matter only if active holds. Otherwise they are
// idle: they drop out of the config and multiply nothing. condition tells users
// what makes them matter, such as "fit: pooled".
func (p *Set) When(active bool, condition string, declare func()) {
	if !p.describing {
		if active {
			declare()
		}
		return
	}
	p.conditions = append(p.conditions, condition)
	declare()
	p.conditions = p.conditions[:len(p.conditions)-1]
}

// Added marks a declared key as newer than results that users have stored. At
// the value that means the old behaviour it stays out of job ids, so finished
// jobs stay finished.
func (p *Set) Added(key string, oldBehaviour any) {
	i := p.index(key)
	if i < 0 {
		return
	}
	if Format(p.resolved.Values[i].Value) == Format(oldBehaviour) {
		p.resolved.Values[i].Unhashed = true
	} else {
		p.resolved.Added = append(p.resolved.Added, Value{Key: key, Value: oldBehaviour})
	}
}

// Incidental marks a declared key, such as a timeout, as one that cannot change
// a finished job's results. It stays out of job ids.
func (p *Set) Incidental(key string) {
	if i := p.index(key); i >= 0 {
		p.resolved.Values[i].Unhashed = true
	}
}

// Main marks declared keys as the few that a newcomer should look at first.
func (p *Set) Main(keys ...string) {
	for i, info := range p.described {
		p.described[i].Main = info.Main || slices.Contains(keys, info.Key)
	}
}

// Fault refuses the config, blaming key. The message should give the remedy.
func (p *Set) Fault(key, format string, args ...any) {
	p.resolved.Faults = append(p.resolved.Faults, Note{key, fmt.Sprintf(format, args...)})
}

// Warn lets the config run, but tells the user that key's value is unwise.
func (p *Set) Warn(key, format string, args ...any) {
	p.resolved.Warnings = append(p.resolved.Warnings, Note{key, fmt.Sprintf(format, args...)})
}

func declare[T any](p *Set, info Info, def T, allowed func() string, parse func([]string) (T, error)) T {
	if p.describing {
		info.Default, info.Allowed = Format(def), allowed()
		p.describe(info)
		return def
	}
	value := def
	if texts, ok := p.given[info.Key]; ok {
		if parsed, err := parse(texts); err != nil {
			p.Fault(info.Key, "%v", err)
		} else {
			value = parsed
		}
	}
	p.resolved.Values = append(p.resolved.Values, Value{Key: info.Key, Value: value})
	return value
}

func (p *Set) describe(info Info) {
	info.When = strings.Join(p.conditions, " and ")
	p.described = append(p.described, info)
}

// index finds a declared key among the resolved values, or returns -1.
func (p *Set) index(key string) int {
	return slices.IndexFunc(p.resolved.Values, func(v Value) bool { return v.Key == key })
}

func says(text string) func() string { return func() string { return text } }
