package code

import (
	"fmt"
	"slices"

	"rlsweep/results"
	"rlsweep/results/words"
)

// Choice is what the user has said of an edit.
type Choice string

// The choices, as --code takes them.
const (
	Unsaid Choice = ""
	New    Choice = "new"  // run afresh
	Same   Choice = "same" // it changes no result
)

// cheapSeconds is the wall time of jobs up to which an edit supersedes them unasked.
const cheapSeconds = 10 * 60

// Asked is what the user wants to run. Without programs it is all that the folder has.
type Asked struct {
	Grid     string // its path
	Programs []*Program
	Seeds    []int64
	Choice   Choice
}

// Review sets the code that a folder's jobs used against the files as they are now.
type Review struct {
	Edition

	// What has changed since the last start, and is not mended by going back to earlier code.
	Files   []string
	Jobs    int
	Seconds float64

	code     results.Code
	places   places
	digests  *digests
	asked    Asked
	programs map[string]bool
	lines    map[string]bool // that the grid plans
	standing results.CodeStanding
	groups   []*group // the latest last
	outputs  map[string]bool
	edits    []results.CodeEdit // that the user now calls the same
	astray   error              // see findAstray
	revived  map[string]string  // by program, the superseded digest to which that leads back
}

// NewReview reads the folder and the project, and starts and writes nothing.
func NewReview(folder *results.Folder, asked Asked) (*Review, error) {
	at, err := here()
	r := &Review{code: folder.Code(), places: at, digests: new(digests), asked: asked, standing: folder.Code().Standing()}
	r.programs, r.lines = map[string]bool{}, map[string]bool{}
	for _, p := range asked.Programs {
		r.programs[p.Name], r.lines[p.Line] = true, true
	}
	for start, dir := range r.standing.Packages {
		if exists(dir) {
			r.places.Anchored[start] = dir
		}
	}
	r.load()
	if asked.Programs == nil {
		r.compare()
		for _, g := range r.groups {
			r.programs[g.program] = r.programs[g.program] || r.isHere(g)
		}
	}
	r.decide()
	return r, err
}

func (r *Review) decide() {
	r.edits, r.revived = nil, map[string]string{}
	r.compare()
	if r.astray = r.findAstray(); r.astray != nil { // the files have not changed; they are only not here
		for _, g := range r.groups {
			g.edits = nil
		}
	}
	if r.asked.Choice == Same && r.astray == nil {
		r.callSame()
		r.compare()
	}
	r.Files, r.Jobs, r.Seconds = nil, 0, 0
	for _, g := range r.changed() {
		r.Files = append(r.Files, g.files()...)
		for _, use := range g.uses {
			if !g.queued {
				r.Jobs, r.Seconds = r.Jobs+1, r.Seconds+use.Seconds
			}
		}
	}
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	r.Programs, r.Kept = map[string]string{}, map[string]string{}
	for name := range r.programs {
		r.Programs[name] = r.digestOf(name)
	}
	for _, g := range r.groups {
		// If a line stands under two digests, its program's comes first, and then the latest.
		if digest, kept := r.Kept[g.line]; r.programs[g.program] && len(g.edits) == 0 && !g.queued && (!kept || digest != r.Programs[g.program]) {
			r.Kept[g.line] = g.digest
		}
	}
}

// changed returns, for each line of these programs that would now run again, the last group that still stood.
func (r *Review) changed() (groups []*group) {
	settled := map[string]bool{}
	for _, g := range r.groups {
		settled[g.line] = settled[g.line] || len(g.edits) == 0
	}
	for _, g := range slices.Backward(r.groups) {
		if r.programs[g.program] && !settled[g.line] && !r.isAccepted(g) {
			groups, settled[g.line] = append(groups, g), true
		}
	}
	return groups
}

// isAccepted reports whether the group's program has been started since the edit.
func (r *Review) isAccepted(g *group) bool {
	if g.queued {
		return r.standing.Programs[g.program].Digest != g.digest
	}
	return r.standing.Superseded[g.uses[0].ConfigID].Accepted
}

// digestOf is a digest under which nothing that a program used has changed: that of its last start,
// or else the latest. Failing those it is a new one, which comes from the files alone, so that
// shards and laptops agree on it.
func (r *Review) digestOf(program string) string {
	if digest, revived := r.revived[program]; revived {
		return digest
	}
	stale, contents := map[string]bool{}, map[string]string{}
	groups := slices.DeleteFunc(slices.Clone(r.groups), func(g *group) bool { return g.program != program })
	for _, g := range groups {
		stale[g.digest] = stale[g.digest] || len(g.edits) > 0
		for _, edit := range g.edits {
			contents[edit.Path] = edit.To
		}
	}
	if last, started := r.standing.Programs[program]; started && r.hasBegun(program, last.Digest) && !stale[last.Digest] {
		return last.Digest
	}
	for _, g := range slices.Backward(groups) {
		if !stale[g.digest] {
			return g.digest
		}
	}
	digest := ""
	for stale[digest] {
		digest = results.ID(fmt.Append(nil, digest, contents))
	}
	return digest
}

// Change tells which files have changed, and which jobs that supersedes. It is empty if there are none.
func (r *Review) Change() string {
	if len(r.Files) == 0 {
		return ""
	}
	have := "has"
	if len(r.Files) > 1 {
		have = "have"
	}
	jobs := fmt.Sprintf("%s of %s in all", words.Counted(r.Jobs, "job"), words.Span(r.Seconds))
	if r.Jobs == 0 {
		jobs = "the jobs that were submitted before"
	}
	return fmt.Sprintf("%s %s changed, which supersedes %s", words.Listed(r.Files, filesNamed), have, jobs)
}

const filesNamed = 10

// Question is the error of a sweep that costs too much to be run again unasked, or that is started in the wrong folder.
func (r *Review) Question() error {
	if r.asked.Choice != Unsaid || r.Seconds < cheapSeconds {
		return r.astray
	}
	return fmt.Errorf("%s. Add --code new to run them afresh, or --code same if the edit changes no result", r.Change())
}
