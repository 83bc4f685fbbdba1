// Package slurm talks to Slurm through sbatch, squeue and scontrol, which every
// site has. It never uses sacct, which needs a database that some sites lack.
//
// It knows nothing of grids or run folders. An [Array] with its [Options] becomes an sbatch
// command, [Queue] lists tasks, and [CurrentJob] tells a task what it was given, which
// [Job.Request] turns back into options. Sites wrap these programs and versions word their
// answers differently, so each answer is read by patterns, and the user's variables are kept out of it.
package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// Installed reports whether this machine can submit jobs.
func Installed() bool {
	_, err := exec.LookPath("sbatch")
	return err == nil
}

// ask runs squeue or scontrol, without the user's preferences for filtering and display.
func ask(ctx context.Context, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SQUEUE_") || strings.HasPrefix(setting, "SCONTROL_")
	})
	cmd.Env = append(cmd.Env, "SLURM_TIME_FORMAT=%s")
	var complaint strings.Builder
	cmd.Stderr = &complaint
	answer, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return string(answer), nil
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellLine joins words into a command line that a POSIX shell splits into the same words.
func ShellLine(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
