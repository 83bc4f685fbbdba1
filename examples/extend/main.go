// Command mysweep is the whole of sweep, with one more agent and one more environment.
package main

import (
	"os"

	"rlsweep/cmd/sweep/cli"
	"rlsweep/sweep"
)

func main() {
	catalog := sweep.Builtin()
	catalog.Agents = append(catalog.Agents, tabularDefinition)
	catalog.Envs = append(catalog.Envs, corridorDefinition)
	os.Exit(cli.Main(catalog))
}
