// Package words writes quantities as a person would.
package words

import (
	"cmp"
	"fmt"
	"strings"
)

// Counted writes a number with its noun: "1 job", "2 jobs".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Span writes a length of time to the precision that a person cares for.
func Span(seconds float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch {
	case seconds < 1:
		return fmt.Sprintf("%.2f s", seconds)
	case seconds < 10:
		return fmt.Sprintf("%.1f s", seconds)
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 3*day:
		return fmt.Sprintf("%.1f h", seconds/hour)
	default:
		return fmt.Sprintf("%.0f days", seconds/day)
	}
}

// Size writes a count of bytes, of at least 1 MiB.
func Size(bytes float64) string {
	const mebibyte, gibibyte = 1 << 20, 1 << 30
	if bytes < 10*gibibyte {
		return fmt.Sprintf("%.0f MiB", max(1, bytes/mebibyte))
	}
	return fmt.Sprintf("%.0f GiB", bytes/gibibyte)
}

// Listed joins items with commas, and only counts those past the first so many.
func Listed(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", Listed(items[:most], most), len(items)-most)
	}
	return cmp.Or(strings.Join(items, ", "), "none")
}
