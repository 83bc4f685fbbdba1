package code

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlsweep/slurm"
)

// fromJobFolder makes absolute the script, so that it finds what lies beside it, and the paths that no
// copy can stand for: a folder above the job's, and one that leads through a link and up. named are the other paths.
func (h *Hold) fromJobFolder(words []string) (moved, named []string) {
	moved = slices.Clone(words)
	script, hasScript := scriptOf(words, func(path string) bool { return isFile(path) || h.Files[h.key(path)].Held })
	for _, m := range mentions(words) {
		if filepath.IsAbs(m.path) {
			continue
		}
		path, whole := h.absolute(m.path), h.WorkDir+"/"+m.path // not joined, which would undo a link before a ".."
		isScript := hasScript && m == script && words[m.word] == m.path && (isSource(m.path) || !h.differs(h.key(m.path)))
		target, err := filepath.EvalSymlinks(whole)
		hasNoCopy := err == nil && !filepath.IsLocal(m.path) && (within(h.WorkDir, path) || target != realPath(path))
		if before, ends := strings.CutSuffix(words[m.word], m.path); ends && (isScript || hasNoCopy) {
			moved[m.word] = before + whole
		} else {
			named = append(named, path)
		}
	}
	slices.Sort(named) // so a folder comes before what is in it
	return h.withToolsInPlace(moved), named
}

// withToolsInPlace makes absolute a path like .venv/bin/python, since an environment is never copied.
func (h *Hold) withToolsInPlace(words []string) []string {
	for _, m := range partsOf(words) {
		if filepath.IsAbs(m.path) || !strings.Contains(m.path, "/") || !isTool(m.path) || !isFile(m.path) {
			continue
		}
		word, dir := words[m.word], h.WorkDir
		tool := regexp.MustCompile(`(?:^|[\s;&|<("'=:])(` + regexp.QuoteMeta(m.path) + `)`).FindStringSubmatchIndex(word)
		if tool == nil {
			continue
		}
		before := word[:tool[2]]
		isShellScript := word != m.path && strings.ContainsAny(word, " \n")
		if isShellScript && strings.TrimRight(before, `"'`) == before {
			dir = slurm.ShellLine(dir)
		}
		words[m.word] = before + dir + "/" + word[len(before):]
	}
	return words
}
