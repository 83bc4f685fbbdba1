package grid

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"rlsweep/sweep/internal/plan"
)

// A program of the user's can tell 1 from 1.0, so a free-form value's JSON does too.

// withPoint gives a whole number's JSON a point, and leaves all else alone.
func withPoint(jsonText string) string {
	if x, err := strconv.ParseFloat(jsonText, 64); err == nil && x == math.Trunc(x) && math.Abs(x) < 1e21 {
		return strconv.FormatFloat(x, 'f', 1, 64)
	}
	return jsonText
}

func (r *reader) freeFormNumber(key string, n *node, x float64) any {
	if !strings.Contains(n.text, ".") && n.tag != "!!float" {
		return x
	}
	if x == math.Trunc(x) && x >= 1000 && n.tag == "" && r.words.freeForm(key) && !plainReal(n.text) {
		r.warnings.add(n.at, key, "%s has a point, so the program gets the float %.1f; for a whole number, write it with no point", n.text, x)
	}
	return json.Number(withPoint(encode(x)))
}

// plainReal is false of 2.5e5, which is often meant as a count.
func plainReal(numeral string) bool { return !strings.ContainsAny(numeral, "eE") }

func isReal(v value) bool {
	_, err := strconv.ParseFloat(v.JSON, 64)
	return err == nil && strings.ContainsAny(v.JSON, ".e")
}

func isFraction(v value) bool {
	x, err := strconv.ParseFloat(v.JSON, 64)
	return err == nil && x != math.Trunc(x)
}

func (e *entry) hasFraction() bool {
	if e.span == nil {
		return slices.ContainsFunc(e.values, isFraction)
	}
	for i := range e.span.n {
		if isFraction(e.value(i)) {
			return true
		}
	}
	return e.span.n == 0 && !e.span.whole
}

// markReals makes real every number on an axis that has a real one. Where the
// grid has one program, a key's values in variants and --set are on its axis too,
// so that a job gets the same value however it was asked for.
func (g *grid) markReals(words vocabulary) {
	oneProgram := !slices.ContainsFunc(g.variants, func(l layer) bool {
		return slices.ContainsFunc(l.entries, func(e *entry) bool { return e.key == "command" || e.key == plan.EnvPrefix+"command" })
	})
	entries := slices.DeleteFunc(g.allEntries(), func(e *entry) bool { return !words.mayBeFreeForm(e.key) })
	fractional := map[string]bool{}
	for _, e := range entries {
		fractional[e.key] = fractional[e.key] || oneProgram && e.hasFraction()
	}
	for _, e := range entries {
		if e.span != nil {
			e.span.real = !e.span.whole && (e.span.real || fractional[e.key] || e.hasFraction())
		} else if fractional[e.key] || slices.ContainsFunc(e.values, isReal) {
			for i := range e.values {
				e.values[i].JSON = withPoint(e.values[i].JSON)
			}
		}
	}
}

// differOnlyInPoints reports whether two configs are the same but for a 1 against a 1.0.
func differOnlyInPoints(a, b plan.Config) bool {
	a.Users, b.Users = nil, nil
	a.Params, b.Params = withoutPoints(a.Params), withoutPoints(b.Params)
	return reflect.DeepEqual(a, b)
}

func withoutPoints(jsonText string) string {
	var value any
	_ = json.Unmarshal([]byte(jsonText), &value) // it is of our own writing
	return encode(value)
}
