package sweep

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"rlsweep/results"
	"rlsweep/rl"
)

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func must(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func loadParams(b *testing.B, dir, params string) *Plan {
	grid := filepath.Join(b.TempDir(), "grid.yaml")
	must(b, os.WriteFile(grid, []byte("params: {env: LunarLander-v3, "+params+"}"), 0o666))
	p, err := Load(grid, Builtin(), LoadOptions{Dir: dir})
	must(b, err)
	return p
}

// lastSaver saves a session's last state again and again, as the benchmark asks.
type lastSaver struct{ *testing.B }

func (lastSaver) Ended(rl.Episode) {}
func (lastSaver) Due(int) bool     { return false }

func (b lastSaver) Keep(s rl.Snapshot) {
	folder := results.Open(b.TempDir(), "")
	for b.Loop() {
		must(b.B, folder.Snapshots().Save("last", s.Write))
	}
	info, err := os.Stat(folder.Snapshots().Path("last"))
	must(b.B, err)
	b.ReportMetric(float64(info.Size())/(1<<20), "MiB")
	b.ReportMetric(100*b.Elapsed().Minutes()/float64(b.N), "%")
}

// BenchmarkSnapshot reports the share of the default interval that saving a full
// replay takes, by the wall clock and with the sync.
func BenchmarkSnapshot(b *testing.B) {
	for name, params := range map[string]string{
		"kernel-ac": "agent: kernel-ac, episodes: 250",
		"ppo":       "agent: ppo, envs: 16, total_steps: 2e5, epochs: 1",
		"dqn":       "agent: dqn, capacity: 1e6, total_steps: 1e6, learning_starts: 2e6",
	} {
		b.Run(name, func(b *testing.B) {
			p := loadParams(b, b.TempDir(), params)
			setup, err := p.sweep.Catalog.Restore(p.sweep.Plan.Configs[0].Params)
			must(b, err)
			setup.Session.Keeper = lastSaver{b}
			_, err = setup.Session.Run(b.Context())
			must(b, err)
		})
	}
}

// BenchmarkExtend reports the CPU time of going from 100 episodes to 110, as a share of that of all 110.
func BenchmarkExtend(b *testing.B) {
	timed := func(dir, episodes string) float64 {
		p, before := loadParams(b, dir, "agent: kernel-ac, keep_snapshot: true, episodes: "+episodes), cpuTime(b)
		must(b, p.Run(b.Context(), RunOptions{}))
		return (cpuTime(b) - before).Seconds()
	}
	for b.Loop() {
		dir := b.TempDir()
		timed(dir, "100")
		b.ReportMetric(100*timed(dir, "110")/timed(b.TempDir(), "110"), "%CPU")
	}
}
