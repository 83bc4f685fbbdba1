// Replay serves the rule of a race to the benchmarks in scripts/bench. Each line of JSON holds
// some configs' scores on every seed, and is answered with those that a race leaves, and its jobs.
package main

import (
	"encoding/json"
	"log"
	"os"

	"rlsweep/sweep/internal/schedule"
)

func main() {
	for questions := json.NewDecoder(os.Stdin); questions.More(); {
		var q struct {
			Scores [][]float64
			Seeds  int
			Within float64
		}
		if err := questions.Decode(&q); err != nil {
			log.Fatal(err)
		}
		left, jobs := schedule.Replay(q.Scores, q.Seeds, q.Within)
		if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"Left": left, "Jobs": jobs}); err != nil {
			log.Fatal(err)
		}
	}
}
