package cli

type slurmCommands struct {
	Init   initCmd   `cmd:"" help:"Write a starter grid."`
	Submit submitCmd `cmd:"" help:"Run the jobs of a grid that are not done, as a Slurm array."`
	Status statusCmd `cmd:"" help:"Show which jobs are done, failed, running, queued or pending."`
	Array  arrayCmd  `cmd:"" hidden:"" help:"What slurm/array.sh calls."`
	Task   taskCmd   `cmd:"" hidden:"" help:"What each task of a Slurm array calls."`
}
