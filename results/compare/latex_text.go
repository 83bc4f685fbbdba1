package compare

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// spelt are the characters that mean something to LaTeX, that join their neighbours in
// ligatures, or that its default fonts show as others or not at all.
var spelt = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `$\$$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'"': `\texttt{\char34}`, '`': `\textasciigrave{}`, '\'': `\textquotesingle{}`,
	'[': `{[}`, '*': `{*}`, // which the end of the row before would take for its own
	'≤': `$\leq$`, '≥': `$\geq$`, '≈': `$\approx$`, '∞': `$\infty$`, '−': `$-$`,
}

func init() {
	names := strings.Fields(`alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
		upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega`)
	for i, letter := range []rune("αβγδεϵζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ") {
		spelt[letter] = `$\` + names[i] + `$`
	}
}

// latexText is safe in any cell of a table, and needs no package. A character that pdfLaTeX's default
// fonts lack shows there as its code point, and as itself in XeLaTeX and LuaLaTeX.
func latexText(text string) string {
	var out strings.Builder
	var before rune
	for _, r := range norm.NFC.String(text) {
		switch {
		case spelt[r] != "":
			out.WriteString(spelt[r])
		case !unicode.IsGraphic(r) || unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == before && (r == '-' || r == ','):
			out.WriteString("{}" + string(r))
		case inDefaultFonts(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\ifdefined\Umathchar{%c}\else{[U+%04X]}\fi{}`, r, r)
		}
		before = r
	}
	return out.String()
}

func inDefaultFonts(r rune) bool {
	const latinEnd = 0x17f
	parts := []rune(norm.NFD.String(string(r)))
	accented := r <= latinEnd && len(parts) == 2 && parts[1] != '\u0328' // all but the ogonek
	return r < unicode.MaxASCII || accented || strings.ContainsRune("ßæÆœŒøØłŁı±×°µ²³·–—‘’“”…→", r)
}
