// Ask serves the tuner to the benchmarks in scripts/bench, on the plain unit cube.
// It answers each line of JSON with the next batch, and the point of the pick so far.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"rlsweep/sweep/internal/bayes"
)

type question struct {
	Keys, Seeds, Batch int
	Inherited          bool
	Seed               uint64
	Done               []bayes.Trial
}

func locate(point []float64) (bayes.Config, bool) {
	return bayes.Config{ID: fmt.Sprintf("%x", point), Point: point}, true
}

func (q *question) answer() any {
	tuner := bayes.Tuner{Dimensions: make([]bayes.Dimension, q.Keys), Locate: locate, Seeds: q.Seeds, Seed: q.Seed, Inherited: q.Inherited}
	belief := tuner.Learn(q.Done)
	pick, _ := belief.Pick()
	return map[string]any{"Next": belief.Next(q.Batch), "Pick": pick.Point}
}

func main() {
	for questions := json.NewDecoder(os.Stdin); questions.More(); {
		var q question
		if err := questions.Decode(&q); err != nil {
			log.Fatal(err)
		}
		if err := json.NewEncoder(os.Stdout).Encode(q.answer()); err != nil {
			log.Fatal(err)
		}
	}
}
