package report

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/results"
)

// Save takes a figure's file.
type Save func(name string, data []byte) error

// Into saves figures in dir, by a run folder's writer.
func Into(ctx context.Context, folder *results.Folder, dir string) Save {
	return func(name string, data []byte) error {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return folder.WriteFile(filepath.Join(dir, name), func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
}

// Figures hands each figure to save. With several groups, names start with the group's number and environment.
func (r *Report) Figures(format string, save Save) error {
	for i, s := range r.sections {
		prefix := ""
		if len(r.sections) > 1 {
			prefix = fmt.Sprintf("%d-%s-", i+1, fileName(s.group.Env, longestEnv))
		}
		charts := slices.Concat(s.Differences, s.EpisodeCurves, s.StepCurves, s.Effects, s.HeatMaps, s.Cost, s.Search.charts())
		for _, c := range charts {
			c.figure.Title = s.group.Title
		}
		if err := saveCharts(charts, prefix, format, 0, save); err != nil {
			return err
		}
	}
	if r.comparison == nil {
		return nil
	}
	return r.comparison.save(format, 2, save)
}

func saveCharts(charts []chart, prefix, format string, columns int, save Save) error {
	taken := map[string]bool{}
	for _, c := range charts {
		// Different keys may give one name, and some filesystems ignore letter case.
		name := fileName(c.name, longestName)
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprintf("%s-%d", fileName(c.name, longestName), n)
		}
		taken[strings.ToLower(name)] = true
		data, err := c.figure.File(format, columns)
		if err == nil {
			err = save(prefix+name+"."+format, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// In bytes, of which a filesystem allows a name 255.
const longestEnv, longestName = 60, 160

var unsafeInNames = regexp.MustCompile(`[^\pL\pN._-]`)

func fileName(text string, longest int) string {
	name := unsafeInNames.ReplaceAllString(text, "_")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}
