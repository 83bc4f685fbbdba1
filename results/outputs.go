package results

// Outputs are the files that a grid asks of a job beside its episodes. They are
// no part of the job's identity.
type Outputs struct {
	EvalEpisodes    int  `json:"eval_episodes,omitempty"`
	EvalEvery       int  `json:"eval_every,omitempty"`
	EvalEverySteps  int  `json:"eval_every_steps,omitempty"`
	Checkpoint      bool `json:"checkpoint,omitempty"`
	CheckpointEvery int  `json:"checkpoint_every,omitempty"`
}

// Files counts the files and folders that a job of so many episodes makes.
func (o Outputs) Files(episodes int) int {
	files := 1
	if o.EvalEpisodes > 0 {
		files += 2 // with the receipt
	}
	if o.Checkpoint {
		files += 2 // with its folder
	}
	if o.CheckpointEvery > 0 {
		files += 1 + episodes/o.CheckpointEvery
	}
	return files
}

func (o Outputs) coversEvaluations(asked Outputs) bool {
	return o.EvalEpisodes >= asked.EvalEpisodes && coversPeriod(o.EvalEvery, asked.EvalEvery) && coversPeriod(o.EvalEverySteps, asked.EvalEverySteps)
}

func coversPeriod(have, asked int) bool { return asked == 0 || have > 0 && asked%have == 0 }
