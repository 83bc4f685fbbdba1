package sweep_test

import (
	"encoding/json"
	"errors"
	"io"
	"rlsweep/results"
	"rlsweep/results/rank"
	. "rlsweep/results/resultstest"
	"rlsweep/sweep"
	"strings"
	"testing"
)

func TestTheWinnersGridKeepsValuesAndAvoidsUsedSeeds(t *testing.T) {
	f := NewFolder(t)
	job := LanderJob("a", 1003, `"reg":1e-09,"hidden":"64x64","weights":[1.0,2.5],"args.mode":"true","args.wind":"no"`)
	job.Label = "x: y"
	Must(t, f.Save(job, results.Outputs{}, ResultOf(1)))
	r, err := rank.Read(t.Context(), rank.Query{}, f)
	Must(t, err)
	var grid strings.Builder
	Must(t, sweep.WriteBestGrid(&grid, io.Discard, sweep.Catalog{}, f, r))
	RequireText(t, grid.String(), `name: run-best
seeds: {from: 2000, n: 10}
params:
  env: LunarLander-v3
  agent: kernel-q
  label: 'x: y'
  episodes: 4
  reg: 1e-09
  hidden: 64x64
  weights: [[1.0, 2.5]]
  args.mode: "true"
  args.wind: "no"
`)
}

func TestAnOldRevisionIsRankedButDoesNotWin(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "old", `"reg":1.0`, 200)
	job := LanderJob("new", 0, `"reg":2.0`)
	job.AgentRevision = 2
	Must(t, f.Save(job, results.Outputs{}, ResultOf(100)))
	r, err := rank.Read(t.Context(), rank.Query{}, f)
	Must(t, err)
	var out strings.Builder
	out.WriteString(r.Text(0))
	Must(t, sweep.WriteBestGrid(&out, io.Discard, sweep.Catalog{}, f, r))
	RequireText(t, out.String(), "2  kernel-q  superseded", "1 superseded config, the first by agent_revision=2", "reg: 2.0")
	if best, _ := r.BestJob(); best != job.ID {
		t.Errorf("the best job is %s", best)
	}
}

func TestAFolderInWhichAllDivergedHasNoWinner(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", "", Diverges, Diverges)
	r, err := rank.Read(t.Context(), rank.Query{}, f)
	Must(t, err)
	var out strings.Builder
	out.WriteString(r.Text(0))
	Must(t, json.NewEncoder(&out).Encode(r))
	RequireText(t, out.String(), "Every seed diverged", `"score":null`)
	if err := sweep.WriteBestGrid(&out, io.Discard, sweep.Catalog{}, f, r); !errors.Is(err, results.ErrRequest) {
		t.Errorf("WriteGrid = %v", err)
	}
}
