//go:build interop

package cli

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestInteropScriptsAndSnippetsAgreeWithTheCommands(t *testing.T) {
	b := newBench(t, `
name: lander
seeds: 5
params: {env: LunarLander-v3, agent: [kernel-q, kernel-ac], episodes: 22, max_steps: 150, reg: [0.01, 1], gamma: [0.9, 0.99],
  max_nystrom: 30, eval_episodes: 2, eval_every: 11, checkpoint_every: 10}`)
	b.sweep("run", "grid.yaml")
	b.write("best.json", b.sweep("best", "runs/lander", "--json"))
	b.write("best-training.json", b.sweep("best", "runs/lander", "--json", "--training"))
	b.sweep("export", "runs/lander", "--to", "episodes.parquet")
	b.sweep("export", "runs/lander", "--to", "episodes.csv")
	b.sweep("export", "runs/lander", "--to", "frames.npz", "--checkpoints", "best")

	checker, err := filepath.Abs("testdata/interop/check_analysis.py")
	b.must(err)
	repository, err := filepath.Abs("../../..")
	b.must(err)
	b.python(fmt.Sprintf("import runpy, sys; sys.argv[1:] = [%q]; runpy.run_path(%q, run_name='__main__')", repository, checker))
}
