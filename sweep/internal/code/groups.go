package code

import (
	"cmp"
	"slices"

	"rlsweep/results"
)

// group is the jobs of one line under one digest. They stand or fall together, lest a config mix two codes.
type group struct {
	program, line, digest string
	uses                  []results.CodeUse
	edits                 []results.CodeEdit
	queued                bool // no job has begun, and its one use is what they are expected to have
}

func (g *group) files() (keys []string) {
	for _, edit := range g.edits {
		keys = append(keys, edit.Path)
	}
	return slices.Compact(keys)
}

// load groups the folder's records, and finds the files that jobs write.
func (r *Review) load() {
	byName := map[[2]string]*group{}
	r.groups, r.outputs = nil, map[string]bool{}
	for _, use := range slices.Backward(r.code.Uses()) {
		name := [2]string{use.Line, use.Code}
		if byName[name] == nil {
			byName[name] = &group{program: use.Program, line: use.Line, digest: use.Code}
			r.groups = append(r.groups, byName[name])
		}
		byName[name].uses = append(byName[name].uses, use)
		for _, key := range use.Wrote {
			r.outputs[key] = true
		}
	}
	slices.Reverse(r.groups)
	r.findUnseenOutputs()
	for _, use := range r.code.Queued() {
		if !r.hasBegun(use.Program, use.Code) {
			r.groups = append(r.groups, &group{program: use.Program, line: use.Program, digest: use.Code, uses: []results.CodeUse{use}, queued: true})
		}
	}
}

// findUnseenOutputs finds the files that jobs write through other programs, such as a simulator.
// Each job has found such a file newer than itself, and with other contents.
func (r *Review) findUnseenOutputs() {
	contents, varies, input, sets := map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, g := range r.groups {
		for _, use := range g.uses {
			if sets[use.Set] {
				continue
			}
			sets[use.Set] = true
			for key, file := range use.Files {
				contents[key] = cmp.Or(contents[key], file.Digest)
				varies[key], input[key] = varies[key] || contents[key] != file.Digest, input[key] || !file.Fresh
			}
		}
	}
	for key := range contents {
		if varies[key] && !input[key] {
			r.outputs[key] = true
		}
	}
}

func (r *Review) hasBegun(program, digest string) bool {
	return slices.ContainsFunc(r.groups, func(g *group) bool { return g.program == program && g.digest == digest && !g.queued })
}
