package cli

type gridCommands struct{}
