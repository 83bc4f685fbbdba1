package runner

import (
	"rlsweep/results"
	"rlsweep/rl"
	"rlsweep/sweep/internal/plan"
)

// Stored is a job as a run folder knows it.
func Stored(job plan.Job) results.Job {
	c := job.Config
	return results.Job{
		ID: job.ID, ConfigID: c.ID, Label: c.Label, Env: c.Env, Agent: c.Agent, Seed: job.Seed,
		AgentRevision: c.AgentRevision, EnvRevision: c.EnvRevision, Params: c.Params,
	}
}

// Record notes in the folder what the grid file plans, so that it can tell what is missing.
func Record(folder *results.Folder, gridPath string, p *plan.Plan) error {
	configs := convert(p.Configs, func(c plan.Config) results.PlannedConfig {
		return results.PlannedConfig{ID: c.ID, Label: c.Label, Outputs: results.Outputs(c.Outputs)}
	})
	return folder.RecordPlan(results.Plan{Grid: gridPath, Seeds: p.Seeds, Configs: configs})
}

// Pending lists the folder once, and returns the jobs that are to do, in order,
// with a count of the others.
func Pending(folder *results.Folder, jobs []plan.Job, retryFailed bool) (todo []plan.Job, s Summary, err error) {
	listing, err := folder.List()
	if err != nil {
		return nil, s, err
	}
	for _, job := range jobs {
		switch state := listing.State(job.ID, results.Outputs(job.Config.Outputs)); {
		case toDo(state, retryFailed):
			todo = append(todo, job)
			s.Left++
		case state == results.Done:
			s.Done++
		default:
			s.Failed++
		}
	}
	return todo, s, nil
}

func toDo(state results.State, retryFailed bool) bool {
	return state != results.Done && (state != results.Diverged || retryFailed)
}

func storedResult(r rl.Result) results.Result {
	return results.Result{
		Threshold:  r.Env.Threshold,
		Episodes:   convert(r.Episodes, storedEpisode),
		Parameters: storedArrays(r.Parameters),
		Evaluations: convert(r.Evaluations, func(e rl.Evaluation) results.Evaluation {
			return results.Evaluation{AfterEpisodes: e.AfterEpisodes, AfterSteps: e.AfterSteps, Episodes: convert(e.Episodes, storedEpisode)}
		}),
	}
}

func storedEpisode(e rl.Episode) results.Episode {
	return results.Episode{
		Index: e.Index, EnvSeed: e.EnvSeed, Return: e.Return, Steps: e.Steps, Terminated: e.Terminated, Truncated: e.Truncated,
		Updates: e.Updates, Trained: e.Trained, PlaySeconds: e.PlaySeconds, TrainSeconds: e.TrainSeconds, Stats: e.Stats,
	}
}

func storedArrays(arrays []rl.Array) []results.Array {
	return convert(arrays, func(a rl.Array) results.Array { return results.Array(a) })
}

func convert[From, To any](items []From, one func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
