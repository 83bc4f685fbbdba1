package sweep

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkPlan is "sweep plan" at its worst: every job is a config of its own.
func BenchmarkPlan(b *testing.B) {
	for _, thousands := range []int{100, 1000} {
		b.Run(fmt.Sprint(thousands*1000), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "grid.yaml")
			grid := fmt.Sprintf("params: {env: LunarLander-v3, agent: kernel-q, reg: {log: [0.2, 1], n: 1000}, gamma: {linear: [0.9, 1], n: %d}}", thousands)
			if err := os.WriteFile(path, []byte(grid), 0o666); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				p, err := Load(path, Builtin(), LoadOptions{Dir: b.TempDir()})
				if err == nil {
					err = p.Print(io.Discard)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
