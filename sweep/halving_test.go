package sweep

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/sweep/internal/plan"
)

// BenchmarkHalving runs one grid with and without halving. It reports halving's
// share of the CPU time, and its winner's rank in the full grid.
func BenchmarkHalving(b *testing.B) {
	for b.Loop() {
		halved, halvedTime := rankByRunning(b, true)
		full, fullTime := rankByRunning(b, false)
		var ranks []int
		for _, config := range halved {
			ranks = append(ranks, 1+slices.Index(full, config))
		}
		b.Logf("halving: %v, full grid: %v; the finalists' ranks in the full grid: %v", halvedTime, fullTime, ranks)
		b.ReportMetric(100*halvedTime.Seconds()/fullTime.Seconds(), "%CPU")
		b.ReportMetric(float64(ranks[0]), "rank")
	}
}

func rankByRunning(b *testing.B, halving bool) (bestFirst []string, cpu time.Duration) {
	before := cpuTime(b)
	p, err := Load("../examples/search/halving.yaml", Builtin(), LoadOptions{Dir: b.TempDir()})
	must(b, err)
	if !halving {
		p.sweep.Plan.Halving = plan.Halving{}
	}
	must(b, p.Run(b.Context(), RunOptions{Workers: 1}))
	cpu = cpuTime(b) - before

	ranking, err := rank.Read(b.Context(), rank.Query{}, results.Open(p.Dir(), ""))
	must(b, err)
	var text bytes.Buffer
	must(b, json.NewEncoder(&text).Encode(ranking))
	var best struct {
		Rankings []struct {
			Configs []struct {
				ID string `json:"config_id"`
			}
		}
	}
	must(b, json.Unmarshal(text.Bytes(), &best))
	for _, config := range best.Rankings[0].Configs {
		bestFirst = append(bestFirst, config.ID)
	}
	return bestFirst, cpu
}
