package sweep

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/words"
	"rlsweep/slurm"
	"rlsweep/sweep/internal/code"
)

// Restore writes the grids and the code of a run folder, or of its pack, into a new folder, and lists them.
func Restore(folder *results.Folder, to string, out io.Writer) error {
	restored, err := code.Restore(folder, to)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %s into %s:\n", words.Counted(len(restored.Files), "file"), to)
	for _, path := range restored.Files {
		fmt.Fprintln(out, " ", rank.Printable(path))
	}
	if len(restored.Lacking) > 0 {
		fmt.Fprintln(out, "The jobs also used these, which were never stored, as they are data, hidden, not in git, or only listed:")
	}
	for _, line := range abridged(restored.Lacking) {
		fmt.Fprintln(out, " ", rank.Printable(line))
	}
	for _, dir := range restored.Packages {
		fmt.Fprintln(out, "The jobs imported a package from elsewhere, so put this folder on PYTHONPATH:", rank.Printable(filepath.Join(to, dir)))
	}
	if restored.Absolute != "" {
		fmt.Fprintf(out, "The grids name files by their old absolute paths. Point those into %s, or the originals will run.\n", rank.Printable(filepath.Join(to, restored.Absolute)))
	}
	fmt.Fprintln(out, "Read the grids and the code before you run them. They were run, the latest first, with:")
	for _, grid := range restored.Grids {
		line := []string{"sweep", "run", grid.Path}
		for _, override := range grid.Set {
			line = append(line, "--set", override)
		}
		fmt.Fprintln(out, " ", rank.Printable(slurm.ShellLine("cd", filepath.Join(to, restored.WorkDir))+" && "+slurm.ShellLine(line...)))
	}
	return nil
}

// abridged names the first files of each folder and counts the rest, as a data set may have thousands.
func abridged(paths []string) (lines []string) {
	const named = 10
	inFolder := map[string][]string{}
	for _, path := range paths {
		inFolder[filepath.Dir(path)] = append(inFolder[filepath.Dir(path)], path)
	}
	for _, folder := range slices.Sorted(maps.Keys(inFolder)) {
		files := inFolder[folder]
		lines = append(lines, files[:min(named, len(files))]...)
		if len(files) > named {
			lines = append(lines, fmt.Sprintf("and %d more in %s/", len(files)-named, folder))
		}
	}
	return lines
}
