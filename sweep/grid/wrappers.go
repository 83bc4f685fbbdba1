package grid

import (
	"regexp"
	"slices"

	"rlsweep/sweep/internal/plan"
)

var importPath = regexp.MustCompile(`^\w+([.:]\w+)+$`)

// isWrappers reports whether a field lists Gymnasium wrappers, which all apply, and
// not values to be swept. An environment of the user's may have an option of that name.
func isWrappers(f field) bool {
	return f.key == plan.EnvPrefix+"wrappers" && f.value.kind == list && len(f.value.items) > 0 &&
		!slices.ContainsFunc(f.value.items, func(item *node) bool {
			_, numeral := number(item.text)
			return item.kind != mapping && (numeral || !importPath.MatchString(item.text))
		})
}
