package rank

import (
	"strconv"
	"strings"
	"unicode"

	"rlsweep/param"
)

// Display is the value for a table or figure, where long fractions are of no use.
func Display(p param.Member) string {
	const longestNumber = 8
	text := p.Text()
	number, ok := p.Number()
	if !ok {
		return Printable(text)
	}
	if text = strings.TrimSuffix(text, ".0"); len(text) > longestNumber && strings.Contains(text, ".") {
		return strconv.FormatFloat(number, 'g', 5, 64)
	}
	return text
}

// Printable replaces the control characters that would upset a terminal or an SVG file.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
