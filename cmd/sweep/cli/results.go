package cli

type resultsCommands struct{}
