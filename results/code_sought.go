package results

import (
	"path"
	"slices"
	"strings"
)

// CodeSought is what a job looked for. By folder and pattern, it has the paths from that folder that matched, in order.
// The folders are named as [CodeFiles] are.
type CodeSought map[string]map[string][]string

// Add records a pattern, unless it is known.
func (s CodeSought) Add(folder, pattern string, found []string) {
	if s[folder] == nil {
		s[folder] = map[string][]string{}
	}
	if _, known := s[folder][pattern]; !known {
		s[folder][pattern] = append([]string{}, slices.Compact(slices.Sorted(slices.Values(found)))...)
	}
}

// Lacks reports whether the job looked for a file, and did not find it.
func (s CodeSought) Lacks(key string) bool {
	for folder, patterns := range s {
		name, under := strings.CutPrefix(key, folder+"/")
		for pattern, found := range patterns {
			if (under || folder == ".") && MatchesPath(pattern, name) && !slices.Contains(found, name) {
				return true
			}
		}
	}
	return false
}

// MatchesName is as in a shell, where only a dot matches the dot that hides a file.
func MatchesName(pattern, name string) bool {
	matches, _ := path.Match(pattern, name) // a bad pattern matches nothing
	return matches && (strings.HasPrefix(pattern, ".") || !strings.HasPrefix(name, "."))
}

// MatchesPath takes ** for any number of folders.
func MatchesPath(pattern, name string) bool {
	first, rest, goesOn := strings.Cut(pattern, "/")
	top, below, isDeep := strings.Cut(name, "/")
	if first == "**" && goesOn && MatchesPath(rest, name) {
		return true
	}
	switch {
	case !MatchesName(first, top):
		return false
	case !isDeep:
		return !goesOn
	case first == "**":
		return MatchesPath(pattern, below)
	}
	return goesOn && MatchesPath(rest, below)
}
