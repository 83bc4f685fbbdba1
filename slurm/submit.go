package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// ErrMaybeQueued says that Slurm may have an array whose id could not be learnt.
var ErrMaybeQueued = errors.New("the array may be queued all the same")

var (
	// Sites' wrappers for sbatch may print more than the id, or ignore --parsable.
	announcedID = regexp.MustCompile(`Submitted batch job (\d+)`)
	bareID      = regexp.MustCompile(`(?m)^\s*(\d+)(?:;\S+)?\s*$`)

	tooManyTasks = regexp.MustCompile(`(Max|Grp)SubmitJob|job submit limit|Invalid job array specification|temporarily una`)
	lostAnswer   = regexp.MustCompile(`(?i)timed out|zero bytes|receive failure|unexpected message`)
)

// Submit queues the array and returns its job id. What sbatch says goes to log
// as it comes, since at a limit on jobs sbatch explains itself and then waits.
// After any error but ErrMaybeQueued, Slurm does not have the array.
func (a Array) Submit(ctx context.Context, log io.Writer) (id string, err error) {
	words := a.Command()
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	var complaint strings.Builder
	cmd.Stderr, cmd.Env, cmd.WaitDelay = io.MultiWriter(log, &complaint), append(sbatchEnvironment(os.Environ()), a.Variables...), time.Second
	answer, err := cmd.Output()
	said := string(answer) + complaint.String()
	if match := announcedID.FindStringSubmatch(said); match != nil {
		return match[1], nil
	}
	if matches := bareID.FindAllSubmatch(answer, 2); len(matches) == 1 && err == nil {
		return string(matches[0][1]), nil
	}
	// sbatch is silent under --quiet, and can fail after Slurm has taken the array.
	mine, _ := Mine(ctx) // the cases below allow for a failure
	if id := ArrayOf(a.Script, mine); id != "" {
		return id, nil
	}
	fmt.Fprint(log, string(answer))
	switch {
	case err == nil:
		return "", fmt.Errorf("sbatch gave no job id, and squeue shows none; %w", ErrMaybeQueued)
	case cmd.ProcessState != nil && !cmd.ProcessState.Exited() || lostAnswer.MatchString(said):
		return "", fmt.Errorf("sbatch got no answer (%w); %w", err, ErrMaybeQueued)
	case tooManyTasks.MatchString(said) && a.Tasks > 1:
		return "", fmt.Errorf("sbatch refused the array, perhaps as its %d tasks pass a limit such as MaxSubmitJobs, which counts all that you have queued whatever the throttle; "+
			"the same jobs fit in fewer, like --tasks %d", a.Tasks, max(a.Tasks/5, 1))
	case tooManyTasks.MatchString(said):
		return "", errors.New("sbatch refused the array even with --tasks 1; if you are at a limit such as MaxSubmitJobs, wait for your other jobs to end")
	}
	return "", fmt.Errorf("sbatch refused the array (%w)", err)
}
