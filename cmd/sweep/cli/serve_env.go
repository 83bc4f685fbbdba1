package cli

type serveCommands struct{}
