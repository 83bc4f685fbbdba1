package grid

import (
	"rlsweep/param"
	"slices"
	"strings"
)

const commaAdvice = "write decimals with a point, and thousands without a comma"

// warnOfSlips points out a list of whole numbers that is valid, but was probably meant otherwise.
func (r *reader) warnOfSlips(e *entry, items []*node) {
	if len(e.values) < 2 || slices.ContainsFunc(items, func(n *node) bool { return n.kind != scalar || !digitsOnly(n.text) }) {
		return
	}
	texts := []string{e.values[0].Texts[0]}
	split, spaced := "", false
	for i, right := range e.values[1:] {
		if numeral, ok := splitNumeral(e.values[i], right); ok {
			split = numeral
		}
		texts, spaced = append(texts, right.Texts[0]), spaced || gap(e.values[i], right) > 1
	}
	switch {
	case split != "" && spaced: // as in [1,500, 2,250]
		r.warnings.add(e.at, e.key, "%s is two values; %s, or put a space after every comma", split, commaAdvice)
	case r.words.takes(e.key, param.Sizes):
		r.warnings.add(e.at, e.key, "is %d networks of one layer each; write %s for one network, or [[%s]] if you meant this",
			len(texts), strings.Join(texts, "x"), strings.Join(texts, "], ["))
	}
}

// commaHint explains a bad value that a comma may have split from its neighbour.
func (e *entry) commaHint(index int) string {
	for i := max(1, index); i <= index+1 && i < len(e.values); i++ {
		if numeral, ok := splitNumeral(e.values[i-1], e.values[i]); ok {
			return " (" + numeral + " is two values; " + commaAdvice + ")"
		}
	}
	return ""
}

// splitNumeral joins two whole numbers that have only a comma between them.
func splitNumeral(left, right value) (numeral string, ok bool) {
	a, b := strings.Join(left.Texts, " "), strings.Join(right.Texts, " ")
	return a + "," + b, gap(left, right) == 1 && digitsOnly(a+b)
}

// gap counts the characters between two values on a line, and is 0 across lines.
func gap(left, right value) int {
	if left.at.line != right.at.line {
		return 0
	}
	return right.at.column - left.at.column - len(strings.Join(left.Texts, " "))
}

func digitsOnly(text string) bool { return strings.Trim(text, "-0123456789") == "" }
