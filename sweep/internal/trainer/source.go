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

const pathKey = ReadKey + ".path"

func (s *Settings) declareRead(p *param.Set) {
	const stdout = "stdout"
	format := p.Choice(ReadKey, stdout, []string{stdout, scriptlog.Monitor, scriptlog.TensorBoard, scriptlog.CSV}, "where the episodes come from: JSON lines, or logs under {job_dir}")
	p.Added(ReadKey, stdout)
	p.When(format != stdout, "read: monitor, tensorboard or csv", func() {
		text := func(name, help string) string {
			defer p.Added(ReadKey+"."+name, "")
			return p.Text(ReadKey+"."+name, "", help)
		}
		s.Read = scriptlog.Source{
			Format:     format,
			Path:       text("path", "a pattern of the logs or their folders, from {job_dir}"),
			Return:     text("return", "the tag or column of an episode's return"),
			Steps:      text("steps", "the tag or column of an episode's length"),
			TotalSteps: text("total_steps", "in place of read.steps: one that counts all steps so far"),
			Resumed:    s.Resume,
		}
		if s.Read.Steps != "" && s.Read.TotalSteps != "" {
			p.Fault(ReadKey+".total_steps", "gives the episodes' lengths, and so does read.steps; keep one of the two")
		}
	})
}

// logsOutside reports whether the job's logs lie among other jobs', and are told by its id.
func (s *Settings) logsOutside() bool {
	return strings.Contains(s.Read.Path, "{job_id}") && !strings.HasPrefix(s.Read.Path, "{"+dirPlaceholder+"}")
}

// startsInDir reports whether the program is told nothing of where to log, and so is started there.
func (s *Settings) startsInDir(request Request) bool {
	return s.Read.Format != "" && !s.logsOutside() && !s.asksFor(dirPlaceholder, request) && !slices.Contains(s.Placeholders(), "json")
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
