package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"rlsweep/sweep"
)

// A grid can be run from Go, without the command line.
func ExampleLoad() {
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	grid := filepath.Join(dir, "grid.yaml")
	if err := os.WriteFile(grid, []byte("seeds: 2\nparams: {env: CartPole-v1, agent: random, episodes: [3, 5]}"), 0o666); err != nil {
		log.Fatal(err)
	}

	plan, err := sweep.Load(grid, sweep.Builtin(), sweep.LoadOptions{Dir: filepath.Join(dir, "run")})
	if err != nil {
		log.Fatal(err)
	}
	if err := plan.Run(context.Background(), sweep.RunOptions{}); err != nil {
		log.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(plan.Dir(), "episodes", "*.parquet"))
	fmt.Println(len(files), "jobs are done")
	// Output: 4 jobs are done
}
