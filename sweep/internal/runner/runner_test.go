package runner

import (
	"context"
	"errors"
	"io"
	"sync"
	"testing"

	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/rl/rltest"
	"rlsweep/sweep/internal/plan"
)

var catalog = plan.Catalog{Agents: rltest.Agents(), Envs: rltest.Envs()}

func jobs(n int, params string, bytes float64) []plan.Job {
	p := plan.Plan{Configs: []plan.Config{{ID: "c", Params: params, Cost: rl.Estimate{Bytes: bytes}}}}
	for seed := range n {
		p.Seeds = append(p.Seeds, int64(seed))
	}
	return p.Jobs()
}

const echo = `{"env": "Count", "agent": "echo", "episodes": 100}`

// crowded makes an agent whose jobs wait until so many are under way at once.
type crowded struct {
	rl.Settings
	arrived *sync.WaitGroup
	first   int64
}

func (c crowded) New(job rl.Job) rl.Agent {
	if job.Seed < c.first {
		c.arrived.Done()
		c.arrived.Wait()
	}
	return c.Settings.New(job)
}

func TestJobsAtOnceFollowTheAllocation(t *testing.T) {
	t.Setenv("SLURM_CPUS_PER_TASK", "4")
	t.Setenv("SLURM_MEM_PER_NODE", "100")
	for _, test := range []struct{ workers, mebibytes, want int }{{0, 1, 4}, {6, 1, 6}, {0, 35, 2}} {
		var arrived sync.WaitGroup
		arrived.Add(test.want)
		agent := rltest.Agents()[0]
		agent.Settings = func() rl.Settings { return crowded{rltest.Agents()[0].Settings(), &arrived, int64(test.want)} }
		running, most := 0, 0
		summary, err := Run(t.Context(), t.TempDir(), jobs(12, echo, float64(test.mebibytes<<20)), Options{
			Catalog: plan.Catalog{Agents: []rl.Definition{agent}, Envs: rltest.Envs()}, Workers: test.workers, Log: io.Discard,
			Started: func(plan.Job) { running++; most = max(most, running) },
			Ended:   func(plan.Job) { running-- },
		})
		if err != nil || summary != (Summary{Ran: 12, Done: 12}) || most != test.want {
			t.Errorf("%+v: %d at once, %+v, %v", test, most, summary, err)
		}
	}
}

func TestAJobThatFailsAsTheRunStopsIsLeftPending(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir, todo := t.TempDir(), jobs(3, `{"agent": "command", "command": ["false"]}`, 0)
	summary, err := Run(ctx, dir, todo, Options{Catalog: catalog, Workers: 1, Log: io.Discard, Started: func(plan.Job) { cancel() }})
	if state := results.Open(dir, "").State(todo[0].ID, results.Outputs{}); !errors.Is(err, context.Canceled) || summary != (Summary{Left: 3}) || state != results.Pending {
		t.Errorf("got %+v and %v, with the first job in state %d", summary, err, state)
	}
}

// BenchmarkJob gives the tool's own cost for a job of 100 episodes and a checkpoint.
// With TMPDIR on a RAM disk, that leaves out the syncs.
func BenchmarkJob(b *testing.B) {
	todo := jobs(b.N, echo, 0)
	todo[0].Config.Outputs.Checkpoint = true
	if summary, err := Run(b.Context(), b.TempDir(), todo, Options{Catalog: catalog, Workers: 1, Log: io.Discard}); err != nil || summary.Ran != b.N {
		b.Fatal(summary, err)
	}
}
