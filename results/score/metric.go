package score

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/internal/table"
)

const returnColumn = "episode_return"

// measured are the columns that say how an episode went.
var measured = []string{
	"steps", "success", "terminated", "truncated", "loss", "entropy", "bellman_error", "model_size",
	"cumulative_return", "total_steps", "updates", "trained", "play_seconds", "train_seconds",
}

// ofTraining are those of them that say nothing in an evaluation.
var ofTraining = []string{"cumulative_return", "total_steps", "updates", "trained", "play_seconds", "train_seconds"}

// metric reads a column, or else a key of metrics. As in an export, metrics.NAME is always the key.
func metric(file *results.JobFile, name string) ([]float64, error) {
	values := slices.Repeat([]float64{math.NaN()}, file.Rows())
	if slices.Contains(measured, name) {
		column := file.Column(name)
		for row := range values {
			if !column.Null(row) {
				values[row] = number(column, row)
			}
		}
		return values, nil
	}
	keys, err := file.Metrics()
	if err != nil {
		return nil, err
	}
	key := name
	if !slices.Contains(keys, key) {
		key = strings.TrimPrefix(name, "metrics.")
	}
	if !slices.Contains(keys, key) && file.NonFinite(key) == nil {
		return nil, lack(fmt.Sprintf("no metric %q; there are %s", name, strings.Join(slices.Concat(keys, measured), ", ")))
	}
	column := file.Column("metrics")
	for row, text := range column.Texts {
		if column.Null(row) {
			continue
		}
		var figures map[string]float64
		if err := json.Unmarshal([]byte(text), &figures); err != nil {
			return nil, fmt.Errorf("the metrics of row %d: %w", row, err)
		}
		if value, ok := figures[key]; ok {
			values[row] = value
		}
	}
	return values, nil
}

func number(c table.Column, row int) float64 {
	switch {
	case c.Floats != nil:
		return c.Floats[row]
	case c.Ints != nil:
		return float64(c.Ints[row])
	case c.Bools[row]:
		return 1
	}
	return 0
}
