package words

import (
	"fmt"
	"strings"
)

// Suggest returns `did you mean X? ` for the nearest of names, or nothing if none is near.
func Suggest(typed string, names []string) string {
	if nearest, ok := Nearest(typed, names); ok {
		return fmt.Sprintf("did you mean %s? ", nearest)
	}
	return ""
}

// Nearest returns the name that the fewest edits turn typed into, and whether
// that is few enough for a slip, or the one is most of the other.
func Nearest(typed string, names []string) (nearest string, near bool) {
	const longest = 100
	if len(typed) > longest {
		return "", false
	}
	typed = strings.ToLower(typed)
	least := 0
	for _, name := range names {
		lower := strings.ToLower(name)
		edits := distance(typed, lower)
		contained := 2*edits <= max(len(typed), len(lower)) && (strings.Contains(lower, typed) || strings.Contains(typed, lower))
		if (edits <= max(1, len(typed)/3) || contained) && (!near || edits < least) {
			nearest, least, near = name, edits, true
		}
	}
	return nearest, near
}

// distance counts insertions, deletions, changes and swaps of neighbours.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
