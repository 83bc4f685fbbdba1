package sweep

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"rlsweep/results"
	"rlsweep/results/words"
	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/schedule"
)

// configsShown is where the table of a plan's configs is cut.
const configsShown = 40

var stateNames = map[results.State]string{
	results.Pending: "pending", results.Done: "done", results.Failed: "failed", results.Diverged: "diverged",
}

// preview is a plan's current stage, and what its folder holds of it.
type preview struct {
	*plan.Plan
	stage   schedule.Stage
	jobs    []plan.Job
	listing *results.Listing
	stopped error // why a search cannot go on from it
}

func (p *Plan) preview() (preview, error) {
	stages := p.sweep.Schedule()
	stage, err := stages.Current()
	var stopped error
	if errors.Is(err, schedule.ErrStopped) && stage.Plan != nil {
		stopped = err
	} else if err != nil {
		return preview{}, err
	}
	// A search's stored decisions lead past jobs that have since lost a file, or been asked for evaluations.
	if stages.Steered {
		if work, err := stages.Work(0, plan.Shard{}, false); err == nil && len(work.Todo) > 0 {
			stage = work.Stage
		}
	}
	listing, err := results.Open(stage.Dir, "").List()
	return preview{stage.Plan, stage, stage.Jobs(), listing, stopped}, err
}

func (v preview) state(job plan.Job) results.State {
	return v.listing.State(job.ID, job.Config.Outputs)
}

// PrintJobs writes a JSON object for each job, one to a line. With halving, a race
// or a search, they are the jobs of the stage that is under way.
func (p *Plan) PrintJobs(w io.Writer) error {
	v, err := p.preview()
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(w)
	lines := json.NewEncoder(buffer)
	for _, job := range v.jobs {
		c := job.Config
		if err := lines.Encode(struct {
			JobID    string          `json:"job_id"`
			ConfigID string          `json:"config_id"`
			Label    string          `json:"label"`
			Env      string          `json:"env"`
			Agent    string          `json:"agent"`
			Seed     int64           `json:"seed"`
			State    string          `json:"state"`
			Params   json.RawMessage `json:"params"`
		}{job.ID, c.ID, c.Label, c.Env, c.Agent, job.Seed, stateNames[v.state(job)], json.RawMessage(c.Params)}); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

// Print shows the configs by what varies, what is done, and what the rest will cost.
func (p *Plan) Print(w io.Writer) error {
	v, err := p.preview()
	if err != nil {
		return err
	}
	stages := p.sweep.Schedule()
	outlines := stages.Outlines
	if whole := p.sweep.Plan; whole.Search != nil {
		printSearch(w, whole, outlines)
		fmt.Fprintf(w, "Now at %s, %s:\n", stages.Place(v.stage.Index), cmp.Or(v.stage.Summary, outlines[v.stage.Index].Summary))
	} else if whole.Race != nil {
		printRace(w, whole, outlines)
		fmt.Fprintf(w, "Now at %s, %s:\n", stages.Place(v.stage.Index), cmp.Or(v.stage.Summary, outlines[v.stage.Index].Summary))
	} else {
		fmt.Fprintf(w, "%s: %s x %s = %s\n", v.Name, words.Counted(len(whole.Configs), "config"), words.Counted(len(v.Seeds), "seed"), words.Counted(whole.Len(), "job"))
		if len(outlines) > 1 {
			for k, outline := range outlines {
				fmt.Fprintf(w, "%s: %s\n", capitalised(stages.Name(k)), outline.Summary)
			}
			fmt.Fprintf(w, "Now at %s:\n", stages.Name(v.stage.Index))
		}
	}
	if len(v.jobs) > 0 {
		fmt.Fprintln(w)
		if err := v.printConfigs(w); err != nil {
			return err
		}
	}
	todo := v.printWork(w)
	v.printFiles(w, outlines, todo)
	for _, warning := range (schedule.Work{Stage: v.stage, Todo: todo}).Superseded() {
		fmt.Fprintln(w, "warning:", warning)
	}
	for _, note := range p.codeNotes() {
		fmt.Fprintln(w, note)
	}
	if v.stopped != nil {
		fmt.Fprintln(w, "warning:", v.stopped)
	}
	if len(todo) > 0 {
		fmt.Fprintln(w, "Next:", p.sweep.Command("run"))
	}
	return nil
}

func (v preview) printConfigs(w io.Writer) error {
	keys := slices.DeleteFunc(slices.Clone(v.Varying), func(key string) bool { return key == plan.Label })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(slices.Concat([]string{"config", "label"}, keys, []string{"done"}), "\t"))
	jobsOf := map[string][]plan.Job{}
	for _, config := range v.Configs[:min(configsShown, len(v.Configs))] {
		jobsOf[config.ID] = nil
	}
	for _, job := range v.jobs {
		if jobs, shown := jobsOf[job.Config.ID]; shown {
			jobsOf[job.Config.ID] = append(jobs, job)
		}
	}
	for _, config := range v.Configs[:len(jobsOf)] {
		var params map[string]json.RawMessage
		if err := json.Unmarshal([]byte(config.Params), &params); err != nil {
			return err
		}
		row := []string{config.ID, config.Label}
		for _, key := range keys {
			row = append(row, cmp.Or(strings.Trim(string(params[key]), `"`), "-"))
		}
		done := 0
		for _, job := range jobsOf[config.ID] {
			if v.state(job) == results.Done {
				done++
			}
		}
		fmt.Fprintf(table, "%s\t%d/%d\n", strings.Join(row, "\t"), done, len(jobsOf[config.ID]))
	}
	if more := len(v.Configs) - configsShown; more > 0 {
		fmt.Fprintf(table, "and %d more, which --json lists\n", more)
	}
	return table.Flush()
}

func (v preview) printWork(w io.Writer) (todo []plan.Job) {
	jobs := map[results.State]int{}
	var seconds, bytes float64
	guessed := true
	var programs, rows bool
	var last *plan.Config
	for _, job := range v.jobs {
		state := v.state(job)
		if jobs[state]++; state == results.Pending || state == results.Failed {
			todo = append(todo, job)
			seconds, bytes = seconds+job.Config.Cost.Seconds, max(bytes, job.Config.Cost.Bytes)
			guessed = guessed && job.Config.Runs != plan.UsersTrainer
			if job.Config != last {
				last, programs, rows = job.Config, programs || job.Config.Runs == plan.UsersEnv, rows || job.Config.RowsUnknown()
			}
		}
	}
	fmt.Fprintf(w, "\n%d done, %d to do", jobs[results.Done], len(todo))
	if n := jobs[results.Diverged]; n > 0 {
		fmt.Fprintf(w, ", %d diverged (--retry-failed runs them again)", n)
	}
	mebibytes := (bytes + plan.ProgramBytes) / (1 << 20)
	switch {
	case !guessed:
		fmt.Fprint(w, "\nThe time and memory that your own trainer takes are unknown")
	case programs:
		fmt.Fprintf(w, ": at least %s of CPU time", words.Span(seconds))
	case len(todo) > 0:
		fmt.Fprintf(w, ": roughly %s of CPU time, and up to %.0f MiB a job", words.Span(seconds), mebibytes)
	}
	fmt.Fprintln(w)
	if programs {
		fmt.Fprintln(w, "Memory is unknown until the environment's program starts, and is checked then, before a job trains")
	}
	if rows {
		fmt.Fprintf(w, "How many episodes total_steps makes is unknown; their rows take %.0f MiB a million, which is checked as a job runs\n", 1e6*plan.BytesPerRow/float64(1<<20))
	}
	return todo
}

func (v preview) printFiles(w io.Writer, outlines []schedule.Outline, todo []plan.Job) {
	var files, kept, running float64
	for _, outline := range outlines {
		files, kept = files+outline.Files, max(kept, outline.SnapshotBytes)
	}
	fmt.Fprintf(w, "The whole sweep makes about %s and folders in %s\n", words.Counted(int(math.Round(files)), "file"), v.stage.Sweep.Dir)
	for _, job := range todo {
		if job.Config.Saving.Seconds > 0 {
			running = max(running, job.Config.Saving.Bytes)
		}
	}
	switch {
	case kept > 0 && running > 0:
		fmt.Fprintf(w, "Snapshots take up to %s for each running job, and those kept for longer runs up to %s in all\n", words.Size(running), words.Size(kept))
	case kept > 0:
		fmt.Fprintf(w, "Snapshots kept for longer runs take up to %s in all\n", words.Size(kept))
	case running > 0:
		fmt.Fprintf(w, "Snapshots take up to %s for each running job\n", words.Size(running))
	}
}
