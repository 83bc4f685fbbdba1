// Command sweep trains reinforcement-learning agents over a grid of parameters
// and seeds, and writes the episodes as Parquet.
package main

import (
	"os"

	"rlsweep/cmd/sweep/cli"
	"rlsweep/sweep"
)

func main() { os.Exit(cli.Main(sweep.Builtin())) }
