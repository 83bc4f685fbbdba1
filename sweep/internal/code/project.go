package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results"
	"rlsweep/results/words"
)

// Limits on what is copied. Past the first two a project is refused. Past the others, the
// largest folders of files that are not Python are left in place, as data.
const (
	mostSourceBytes, mostSources = 256 << 20, 50_000
	mostOtherBytes, mostOthers   = 64 << 20, 10_000
)

// rootOf returns the project that a folder is part of: its git work tree, or else itself.
func rootOf(dir string) string {
	for top := dir; !holdsHome(top); top = filepath.Dir(top) {
		if exists(filepath.Join(top, ".git")) {
			return top
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return dir
}

// holdsHome tells the folders that have a user's whole life under them, and so count without their subfolders.
func holdsHome(dir string) bool {
	home, err := os.UserHomeDir()
	return dir == "/" || dir == realPath(os.TempDir()) || err == nil && within(realPath(home), dir)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func isEnvironment(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) || exists(filepath.Join(dir, "conda-meta"))
}

// isLeftOut tells the folders under a project that are no part of it.
func isLeftOut(dir string) bool {
	name := filepath.Base(dir)
	return isHidden(name) || slices.Contains([]string{"__pycache__", "site-packages", "node_modules"}, name) ||
		isEnvironment(dir) || results.Open(dir, "").WasRun()
}

// candidate is a file that may be copied: it is neither hidden nor ignored by git.
type candidate struct {
	path    string
	tracked bool
}

// candidates lists a project's. If git cannot say what it ignores there are none, lest a secret be copied.
func candidates(ctx context.Context, root string, named map[string]bool) ([]candidate, error) {
	if exists(filepath.Join(root, ".git")) && !holdsHome(root) {
		return gitCandidates(ctx, root)
	}
	var found, loose []candidate
	hasRules := false
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root: // a folder that cannot be listed has no code
		case !entry.IsDir():
			hasRules = hasRules || entry.Name() == ".gitignore"
			if !isHidden(entry.Name()) && (isSource(path) || named[path]) {
				loose = append(loose, candidate{path: path})
			}
		case isLeftOut(path) || holdsHome(root) && !exists(filepath.Join(path, "__init__.py")):
			return fs.SkipDir
		case exists(filepath.Join(path, ".git")):
			inner, _ := gitCandidates(ctx, path) // else it is read in place
			found = append(found, inner...)
			return fs.SkipDir
		}
		return ctx.Err()
	})
	if hasRules && err == nil {
		loose, err = withoutIgnored(ctx, root, loose)
	}
	return append(found, loose...), err
}

// withoutIgnored obeys the .gitignore files of a project that was copied without its repository.
func withoutIgnored(ctx context.Context, root string, found []candidate) ([]candidate, error) {
	repository, err := os.MkdirTemp("", "sweep-git-") // git reads no rules without one
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(repository) }() // the system clears what stays
	var paths strings.Builder
	for _, c := range found {
		paths.WriteString(c.path + "\x00")
	}
	if err := exec.CommandContext(ctx, "git", "init", "--quiet", "--bare", "--template=", repository).Run(); err != nil {
		return nil, fmt.Errorf("git cannot say what the .gitignore of %s leaves out: %w", root, err)
	}
	check := exec.CommandContext(ctx, "git", "-C", root, "--git-dir", repository, "--work-tree", root, "check-ignore", "-z", "--stdin")
	check.Stdin = strings.NewReader(paths.String())
	output, err := check.Output()
	const noneIgnored = 1
	if err != nil && check.ProcessState.ExitCode() != noneIgnored {
		return nil, fmt.Errorf("git cannot say what the .gitignore of %s leaves out: %w", root, err)
	}
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(string(output), "\x00") {
		ignored[path] = true
	}
	return slices.DeleteFunc(found, func(c candidate) bool { return ignored[c.path] }), nil
}

func gitCandidates(ctx context.Context, root string) (found []candidate, err error) {
	list := func(flags ...string) []string {
		output, failure := exec.CommandContext(ctx, "git", append([]string{"-C", root, "ls-files", "-z", "--exclude-standard"}, flags...)...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](failure); ok {
			failure = errors.New(strings.SplitN(string(exit.Stderr), "\n", 2)[0])
		}
		err = cmp.Or(err, failure)
		return strings.FieldsFunc(string(output), func(c rune) bool { return c == 0 })
	}
	entries, ignored := list("-t", "--cached", "--others"), map[string]bool{}
	for _, name := range list("--cached", "--ignored") {
		ignored[name] = true
	}
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s: %w", root, err)
	}
	leftOut := map[string]bool{".": false}
	var isUnderLeftOut func(dir string) bool
	isUnderLeftOut = func(dir string) bool {
		if _, known := leftOut[dir]; !known {
			leftOut[dir] = isUnderLeftOut(filepath.Dir(dir)) || isLeftOut(filepath.Join(root, dir))
		}
		return leftOut[dir]
	}
	for _, entry := range entries {
		tag, name, _ := strings.Cut(entry, " ")
		path := filepath.Join(root, name)
		switch {
		case ignored[name] || isHidden(name) || isUnderLeftOut(filepath.Dir(name)):
		case (tag != "?" || strings.HasSuffix(name, "/")) && exists(filepath.Join(path, ".git")):
			inner, _ := gitCandidates(ctx, path) // else it is read in place
			found = append(found, inner...)
		default:
			found = append(found, candidate{path, tag != "?"})
		}
	}
	return found, nil
}

// sized is a file that is going to be copied.
type sized struct {
	path string
	fs.FileInfo
}

// choose picks the files to copy: Python source, what is named, and the small files that git tracks.
func choose(found []candidate, named map[string]bool) ([]sized, error) {
	var sources, others []sized
	for _, c := range found {
		source := isSource(c.path) || named[c.path]
		if !source && !c.tracked {
			continue
		}
		info, err := os.Lstat(c.path) // a link may lead to anything
		switch {
		case err != nil || !info.Mode().IsRegular() || info.Size() > dataBytes:
		case source:
			sources = append(sources, sized{c.path, info})
		default:
			others = append(others, sized{c.path, info})
		}
	}
	if bytes := totalSize(sources); bytes > mostSourceBytes || len(sources) > mostSources {
		return nil, tooLarge(sources, bytes)
	}
	return append(sources, withinBudget(others, mostOtherBytes, mostOthers)...), nil
}

func totalSize(files []sized) (bytes int64) {
	for _, f := range files {
		bytes += f.Size()
	}
	return bytes
}

// byFolder groups files, the smallest folder first. A file counts for a block at least.
func byFolder(files []sized) [][]sized {
	const block = 4 << 10
	folders, weight := map[string][]sized{}, map[string]int64{}
	for _, f := range files {
		dir := filepath.Dir(f.path)
		folders[dir], weight[dir] = append(folders[dir], f), weight[dir]+max(f.Size(), block)
	}
	var groups [][]sized
	for _, dir := range slices.SortedFunc(maps.Keys(folders), func(a, b string) int { return cmp.Or(cmp.Compare(weight[a], weight[b]), cmp.Compare(a, b)) }) {
		groups = append(groups, folders[dir])
	}
	return groups
}

// withinBudget keeps whole folders, the smallest first.
func withinBudget(files []sized, bytes int64, count int) (kept []sized) {
	for _, folder := range byFolder(files) {
		if size := totalSize(folder); size <= bytes && len(folder) <= count {
			kept, bytes, count = append(kept, folder...), bytes-size, count-len(folder)
		}
	}
	return kept
}

func tooLarge(sources []sized, bytes int64) error {
	const shown = 5
	var largest []string
	folders := byFolder(sources)
	for _, folder := range slices.Backward(folders[max(0, len(folders)-shown):]) {
		file := slices.MaxFunc(folder, func(a, b sized) int { return cmp.Compare(a.Size(), b.Size()) })
		largest = append(largest, fmt.Sprintf("%s: %s, %s, such as %s", filepath.Dir(file.path), words.Counted(len(folder), "file"), words.Size(float64(totalSize(folder))), file.Name()))
	}
	return fmt.Errorf("the project has %s of code in %s, and at most %s in %d can be copied. The most lies in\n  %s\n"+
		"Have git ignore what is not your code, or move the script into a folder of its own",
		words.Size(float64(bytes)), words.Counted(len(sources), "file"), words.Size(mostSourceBytes), mostSources, strings.Join(largest, "\n  "))
}
