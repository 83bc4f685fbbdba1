package code

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// Some held files reach a program only from their own place: compiled libraries, and all the files
// of a Python that has not loaded the hook. Like files that are read in place, they stop the sweep if they change.

var pythonWord = regexp.MustCompile(`\bpython[\d.]*\s|\w\.py\b`)

// startsPython reports whether the command does, or a script that it names.
func (u *Use) startsPython() bool {
	if u.program.Gym || pythonWord.MatchString(strings.Join(u.program.Words, " ")) {
		return true
	}
	script, ok := scriptOf(u.program.Words, isFile)
	contents, _ := u.hold.code.File(u.named[u.hold.namedKey(script.path)].Digest) // only a held file has any
	return ok && pythonWord.Match(contents)
}

// assumeTrace is for a Python that has not loaded the hook, as with -I, or under a script that sets PYTHONPATH.
func (u *Use) assumeTrace() {
	u.hold.addMentioned(u.files, strings.Join(slices.Concat(u.program.Words, u.program.Modules), " "))
	// In its job's folder a program has the held files, unless it is a Python script, which runs from its own place.
	if u.copyDir != "" && !u.mirror && !slices.ContainsFunc(u.program.Words, isSource) {
		return
	}
	for key, file := range u.files {
		if _, named := u.named[key]; file.Held && (isSource(key) || !named) { // the others were mirrored
			u.direct[key] = true
		}
	}
}

// touched returns the keys of the held files that have been saved since the hold was taken, and the paths of those that are gone.
func (h *Hold) touched() (saved map[string]bool, gone []string) {
	saved = map[string]bool{}
	for key, file := range h.Files {
		path, _ := h.path(key)
		if info, err := os.Stat(path); file.Held && err != nil {
			gone = append(gone, path)
		} else if file.Held && info.ModTime().After(h.began) {
			saved[key] = true
		}
	}
	return saved, gone
}

// editedBeforeRead names the unserved files that were no longer as held when the attempt began.
// A program loads its code as it starts, so a later edit stops only the jobs that follow.
func (u *Use) editedBeforeRead() (keys []string) {
	for key := range u.direct {
		path, _ := u.hold.path(key)
		info, err := os.Stat(path)
		early := u.touched[key] || err == nil && !info.ModTime().After(u.trace.began)
		if early && !u.wrote[key] && u.hold.differs(key) {
			keys = append(keys, key)
		}
	}
	return keys
}
