package trainer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/sweep/internal/trainer/internal/scriptlog"
)

// ReadKey names the format of the logs. A grid may also write it as read.format.
const ReadKey = "read"

// PatternKey has a regular expression.
const PatternKey = ReadKey + ".pattern"

const pathKey = ReadKey + ".path"

func (s *Settings) declareRead(p *param.Set) {
	const stdout = "stdout"
	format := p.Choice(ReadKey, stdout, append([]string{stdout}, scriptlog.Formats()...), "where the episodes come from: JSON lines that it prints, or its own logs")
	p.Added(ReadKey, stdout)
	text := func(name, help string) string {
		defer p.Added(ReadKey+"."+name, "")
		return p.Text(ReadKey+"."+name, "", help)
	}
	if format != stdout {
		s.Read = scriptlog.Source{Format: format, Resumed: s.Resume}
	}
	p.When(format != stdout && format != scriptlog.Wandb, "a read other than stdout or wandb", func() {
		s.Read.Path = text("path", "a pattern of the logs or their folders, from {job_dir}")
	})
	p.When(format != stdout && format != scriptlog.Text, "a read other than stdout or text", func() {
		s.Read.Return = text("return", "the tag, column or name of an episode's return")
		s.Read.Steps = text("steps", "the same for an episode's length")
		s.Read.TotalSteps = text("total_steps", "in place of read.steps: one that counts all steps so far")
		if s.Read.Steps != "" && s.Read.TotalSteps != "" {
			p.Fault(ReadKey+".total_steps", "gives the episodes' lengths, and so does read.steps; keep one of the two")
		}
	})
	p.When(format == scriptlog.Text, "read: text", func() {
		pattern, err := scriptlog.CompilePattern(text("pattern", "a regular expression with groups named return, and steps or total_steps"))
		if s.Read.Pattern = pattern; err != nil {
			p.Fault(PatternKey, "%v", err)
		} else if pattern.SubexpIndex("total_steps") >= 0 {
			s.Read.TotalSteps = "total_steps"
		}
	})
}

// logsOutside reports whether the job's logs lie among other jobs', and are told by its id.
func (s *Settings) logsOutside() bool {
	return strings.Contains(s.Read.Path, "{job_id}") && !strings.HasPrefix(s.Read.Path, "{"+dirPlaceholder+"}")
}

// startsInDir reports whether the program is told nothing of where to log, and so is started there.
func (s *Settings) startsInDir(request Request) bool {
	return s.readsFiles() && !s.logsOutside() && !s.toldOfDir(request)
}

// readsFiles reports whether the logs may be files that the program makes itself.
func (s *Settings) readsFiles() bool {
	return s.Read.Path != "" || !slices.Contains([]string{"", scriptlog.Text, scriptlog.Wandb}, s.Read.Format)
}

func (s *Settings) toldOfDir(request Request) bool {
	return s.asksFor(dirPlaceholder, request) || slices.Contains(s.Placeholders(), "json")
}

// source says where one job's logs are.
func (s *Settings) source(request Request) (source scriptlog.Source, err error) {
	if source = s.Read; source.Path == "" {
		source.Dir = request.Dir
		return source, nil
	}
	values := request.placeholders()
	source.Dir, values[dirPlaceholder] = request.Dir, request.Dir
	path := strings.TrimPrefix(source.Path, "{"+dirPlaceholder+"}")
	if path != source.Path {
		path = "./" + path
	}
	if source.Path, err = fill(path, values, func(value any) string { return scriptlog.Literal(argumentText(value)) }); err != nil {
		return source, err
	}
	switch _, err := filepath.Match(source.Path, ""); {
	case err != nil:
		return source, fmt.Errorf("is no pattern like runs/*/log.csv: %w", err)
	case strings.Contains(path, "**"):
		return source, errors.New("takes no **; name a folder, and all under it is searched")
	case s.logsOutside():
	case !filepath.IsLocal(path):
		return source, errors.New("would be the same for many jobs; keep it under {job_dir}, or put {job_id} in it")
	default:
		source.Path = filepath.Join(scriptlog.Literal(request.Dir), source.Path)
	}
	return source, nil
}
