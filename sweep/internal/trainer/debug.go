package trainer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"rlsweep/slurm"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// Terminal is that of a user who debugs a job.
type Terminal struct {
	In       io.Reader
	Out, Err io.Writer
}

// readsRequest reports whether the program can learn its settings only from its stdin.
func (s *Settings) readsRequest(request Request) bool {
	return s.Read.Format != scriptlog.Wandb && !slices.ContainsFunc(s.Placeholders(), request.isSetting)
}

// ShellLine is what a user would type to run the job from the working folder, with its files in dir.
func (s *Settings) ShellLine(request Request, launch child.Launch, dir string) (string, error) {
	var line string
	if s.Resume {
		request.Kept = &Kept{}
	}
	if s.HasDir(request) {
		request.Dir = dir
	}
	words, err := s.arguments(request)
	if err != nil {
		return "", err
	}
	if s.toldOfDir(request) && s.HasDir(request) || s.Resume {
		line = slurm.ShellLine("mkdir", "-p", dir) + " && "
	}
	if s.readsRequest(request) {
		line += slurm.ShellLine("printf", `%s\n`, argumentText(request)) + " | "
	}
	variables := launch.Variables
	if s.Read.Format == scriptlog.Wandb {
		variables = append([]string{"WANDB_MODE=disabled"}, variables...)
	}
	if words = launch.Command(words); len(variables) > 0 {
		words = slices.Concat([]string{"env"}, variables, words)
	}
	return line + slurm.ShellLine(words...), nil
}

// Debug runs the program in the foreground, with no keeper and no timeout, and then reads what it has reported.
func (s *Settings) Debug(ctx context.Context, job Job, terminal Terminal) (_ Result, err error) {
	if job.record = job.loadTraining(); s.Resume {
		job.Kept = &Kept{}
	}
	if s.HasDir(job.Request) {
		if job.Dir, err = job.makeDir(); err != nil {
			return Result{}, err
		}
	}
	command, cleanUp, err := s.command(job)
	defer cleanUp()
	if err != nil {
		return Result{}, err
	}
	printed, err := os.Create(job.record.files.Printed)
	if err != nil {
		return Result{}, err
	}
	words := child.LaunchOf(ctx).Command(command.Args)
	fmt.Fprintln(terminal.Err, slurm.ShellLine(words...))
	// Not tied to ctx: Ctrl-C reaches the program by itself, and in a debugger it ends nothing.
	program := exec.Command(words[0], words[1:]...)
	program.Dir, program.Env = command.Dir, append(os.Environ(), child.Variables(ctx, command)...)
	program.Stdin, program.Stdout, program.Stderr = terminal.In, io.MultiWriter(terminal.Out, printed), terminal.Err
	if s.Read.Format != "" {
		program.Stderr = io.MultiWriter(terminal.Err, printed)
	}
	if s.readsRequest(job.Request) {
		program.Stdin = strings.NewReader(argumentText(job.Request) + "\n")
	} else {
		program.Env = append(program.Env, child.DebugVariable+"=")
	}
	program.WaitDelay = time.Second
	if err := errors.Join(program.Run(), printed.Close()); err != nil {
		return Result{}, fmt.Errorf("%s: %w", words[0], err)
	}
	return s.readDebugged(job)
}

// A debugger's prompt ends no line, so the program's next one follows it.
var prompts = regexp.MustCompile(`(?m)^(?:\(Pdb\+*\) |ipdb> )+`)

func (s *Settings) readDebugged(job Job) (Result, error) {
	if s.Read.Format != "" {
		l, err := s.openLogs(job)
		if err != nil {
			return Result{}, err
		}
		result, _, err := l.read(s)
		return result, err
	}
	printed, err := os.ReadFile(job.record.files.Printed)
	r := s.newRows(job)
	debugged := prompts.Match(printed) // and then lines of source were shown, which may look like broken episodes
	for line := range bytes.Lines(prompts.ReplaceAll(printed, nil)) {
		if line = bytes.TrimSpace(line); err == nil && len(line) > 0 && kindOf(line) != chatter && (!debugged || json.Valid(line)) {
			err = r.add(kindOf(line), line, 0)
		}
	}
	return outcome(r, cmp.Or(err, r.finish()))
}
