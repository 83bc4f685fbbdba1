package cli

type slurmCommands struct{}
