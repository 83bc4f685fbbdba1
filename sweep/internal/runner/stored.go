package runner

import (
	"strings"

	"rlsweep/results"
	"rlsweep/sweep/internal/plan"
)

// Stored is a job as a run folder knows it.
func Stored(job plan.Job) results.Job {
	c := job.Config
	return results.Job{
		ID: job.ID, ConfigID: c.ID, Label: c.Label, Env: c.Env, Agent: c.Agent, Seed: job.Seed,
		AgentRevision: c.AgentRevision, EnvRevision: c.EnvRevision, Params: c.Params, Unhashed: strings.Join(c.Unhashed, " "),
	}
}

// Pending lists the folder once, and returns the jobs that are to do, in order,
// and the others, with a count of all.
func Pending(folder *results.Folder, jobs []plan.Job, retryFailed bool) (todo, settled []plan.Job, s Summary, err error) {
	listing, err := folder.List()
	if err != nil {
		return nil, nil, s, err
	}
	for _, job := range jobs {
		switch state := listing.State(job.ID, job.Config.Outputs); {
		case toDo(state, retryFailed):
			todo = append(todo, job)
			s.Left++
			continue
		case state == results.Done:
			s.Done++
		default:
			s.Failed++
		}
		settled = append(settled, job)
	}
	return todo, settled, s, nil
}

func toDo(state results.State, retryFailed bool) bool {
	return state != results.Done && (state != results.Diverged || retryFailed)
}
