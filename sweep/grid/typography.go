package grid

import (
	"fmt"
	"strings"
	"unicode"
)

const curlyQuotes = "“”„‟‘’‚‛«»‹›"

// typographyAdvice advises on the characters that a word processor or web page puts in
// place of plain ones. Prose may have dashes and apostrophes of its own.
func typographyAdvice(text string, prose bool) string {
	var plain strings.Builder
	found := ""
	runes := []rune(text)
	wrapped := len(runes) > 1 && strings.ContainsRune(curlyQuotes, runes[0]) && strings.ContainsRune(curlyQuotes, runes[len(runes)-1])
	for i, c := range runes {
		name, replacement := lookalike(c)
		inside := i > 0 && i < len(runes)-1
		switch {
		case name == "" || prose && replacement != "" && replacement != " " && (inside || !wrapped):
			plain.WriteRune(c)
			continue
		case found == "":
			found = fmt.Sprintf("%s (%U)", name, c)
		}
		if i == 0 && (c == '–' || c == '—') && len(runes) > 2 && unicode.IsLetter(runes[1]) && unicode.IsLetter(runes[2]) {
			replacement = "--" // as a flag's was, before it was corrected
		}
		plain.WriteString(replacement)
	}
	if found == "" {
		return ""
	}
	return fmt.Sprintf("has %s; type it plainly, as %.80s", found, strings.TrimSpace(plain.String()))
}

func lookalike(c rune) (name, plain string) {
	const fullWidth = '！' - '!'
	switch {
	case c <= unicode.MaxASCII:
	case strings.ContainsRune("‘’‚‛", c):
		return "a curly quote", "'"
	case strings.ContainsRune(curlyQuotes, c):
		return "a curly quote", `"`
	case c == '−':
		return "a typeset minus sign", "-"
	case unicode.Is(unicode.Pd, c):
		return "a typeset dash", "-"
	case c == '…':
		return "an ellipsis", "..."
	case unicode.IsSpace(c):
		return "a no-break or other special space", " "
	case unicode.Is(unicode.Cf, c):
		return "a zero-width character", ""
	case c >= '！' && c <= '～':
		return "a full-width character", string(c - fullWidth)
	}
	return "", ""
}
