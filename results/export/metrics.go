package export

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"rlsweep/results/internal/table"
)

// parseMetrics makes a column for each of a job's sorted keys. Each text is a
// compact JSON object of numbers with some of those keys, in their order. Relying
// on that is ten times faster than json.Unmarshal, which would take most of an export.
func parseMetrics(texts table.Column, keys []string) (map[string]table.Column, error) {
	columns := make(map[string]table.Column, len(keys))
	unread := make([]string, len(texts.Texts))
	for row, text := range texts.Texts {
		unread[row] = strings.TrimSuffix(strings.TrimPrefix(text, "{"), "}")
	}
	for _, key := range keys {
		quoted, _ := json.Marshal(key) // cannot fail on a string
		opening := string(quoted) + ":"
		column := table.Column{Floats: make([]float64, len(unread)), Valid: make([]bool, len(unread))}
		for row, members := range unread {
			if rest, ok := strings.CutPrefix(members, opening); ok {
				number, rest, _ := strings.Cut(rest, ",")
				if value, err := strconv.ParseFloat(number, 64); err == nil {
					column.Floats[row], column.Valid[row], unread[row] = value, true, rest
				}
			}
		}
		columns[key] = column
	}
	for row, rest := range unread {
		if rest != "" {
			return nil, fmt.Errorf("the metrics of row %d hold the unexpected %s", row, rest)
		}
	}
	return columns, nil
}
