package code

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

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
	choice   Choice
	grid     string // its path, if one is about to run
	programs map[string]bool
	lines    map[string]bool // that the grid plans
	standing results.CodeStanding
	groups   []*group // the latest last
	outputs  map[string]bool
	edits    []results.CodeEdit // that the user now calls the same
	revived  map[string]string  // by program, the superseded digest to which that leads back
}

// group is the jobs of one line under one digest. They stand or fall together, lest a config mix two codes.
type group struct {
	program, line, digest string
	uses                  []results.CodeUse
	edits                 []results.CodeEdit
	queued                bool // no job has begun, and its one use is what they are expected to have
}

// NewReview reads the folder and the project, and starts and writes nothing. With no programs,
// it reviews all that the folder has.
func NewReview(folder *results.Folder, grid string, programs []*Program, choice Choice) (*Review, error) {
	at, err := here()
	r := &Review{code: folder.Code(), places: at, digests: new(digests), choice: choice, grid: grid, standing: folder.Code().Standing()}
	r.programs, r.lines = map[string]bool{}, map[string]bool{}
	for _, p := range programs {
		r.programs[p.Name], r.lines[p.Line] = true, true
	}
	for start, dir := range r.standing.Packages {
		if exists(dir) {
			r.places.Anchored[start] = dir
		}
	}
	r.load()
	if programs == nil {
		for _, g := range r.groups {
			r.programs[g.program] = r.programs[g.program] || r.isHere(g)
		}
	}
	r.decide()
	return r, err
}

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
	for _, use := range r.code.Queued() {
		if !r.hasBegun(use.Program, use.Code) {
			r.groups = append(r.groups, &group{program: use.Program, line: use.Program, digest: use.Code, uses: []results.CodeUse{use}, queued: true})
		}
	}
}

func (r *Review) hasBegun(program, digest string) bool {
	return slices.ContainsFunc(r.groups, func(g *group) bool { return g.program == program && g.digest == digest && !g.queued })
}

func (r *Review) decide() {
	r.edits, r.revived = nil, map[string]string{}
	r.compare()
	if r.choice == Same {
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

func compareEdits(a, b results.CodeEdit) int {
	return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.From, b.From))
}

// compare finds each group's edits.
func (r *Review) compare() {
	alike := results.NewAlike(append(r.code.Same(), results.SameCode{Edits: r.edits}))
	now, ofSet := memo(r.now), map[string][]results.CodeEdit{}
	for _, g := range r.groups {
		g.edits = nil
		for _, use := range g.uses {
			set := fmt.Sprint(use.Set, use.Patterns)
			if _, known := ofSet[set]; !known {
				ofSet[set] = []results.CodeEdit{}
				for key, then := range r.withNewMatches(use) {
					if !r.outputs[key] && !alike.Same(key, then.Digest, now(key)) && !mayBeMissing(key, then, now(key)) {
						ofSet[set] = append(ofSet[set], results.CodeEdit{Path: key, From: then.Digest, To: now(key)})
					}
				}
			}
			g.edits = append(g.edits, ofSet[set]...)
		}
		slices.SortFunc(g.edits, compareEdits)
		g.edits = slices.Compact(g.edits)
	}
}

// withNewMatches returns a job's files, and as absent those that its patterns have matched only since.
func (r *Review) withNewMatches(use results.CodeUse) results.CodeFiles {
	if len(use.Patterns) == 0 {
		return use.Files
	}
	files, grids := maps.Clone(use.Files), map[string]bool{r.places.key(r.grid): true}
	for _, grid := range r.code.Grids() {
		grids[grid.Path] = true
	}
	for _, path := range declared(use.Patterns) {
		if key := r.places.key(path); files[key].Digest == "" && files[r.places.absolute(path)].Digest == "" && !grids[key] {
			files[key] = results.CodeFile{Digest: absent}
		}
	}
	return files
}

// now is a file's digest, or nothing if its package cannot be found.
func (r *Review) now(key string) string {
	if path, ok := r.places.path(key); ok {
		return r.digests.of(path)
	}
	return ""
}

// mayBeMissing tells the files whose absence is no edit, as a copy of a project often lacks its data and secrets.
func mayBeMissing(key string, then results.CodeFile, now string) bool {
	return now == "" || now == absent && !then.Held && (strings.HasPrefix(then.Digest, dataPrefix) || isHidden(key) || filepath.IsAbs(key))
}

func (g *group) files() (keys []string) {
	for _, edit := range g.edits {
		keys = append(keys, edit.Path)
	}
	return slices.Compact(keys)
}

// isHere reports whether the group's project seems to be the one in the working folder.
func (r *Review) isHere(g *group) bool {
	for key := range g.uses[0].Files {
		if digest := r.now(key); digest != absent && digest != "" {
			return true
		}
	}
	return false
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

// Question is the error of a sweep that costs too much to be run again unasked, or nil.
func (r *Review) Question() error {
	if r.choice != Unsaid || r.Seconds < cheapSeconds {
		return nil
	}
	return fmt.Errorf("%s. Add --code new to run them afresh, or --code same if the edit changes no result", r.Change())
}

// EditedSince names the files that a job used, and that are no longer as it found them.
func EditedSince(folder *results.Folder, jobID string) []string {
	use, recorded := folder.Code().Use(jobID)
	if !recorded {
		return nil
	}
	r, err := NewReview(folder, "", nil, Unsaid)
	for _, g := range r.groups {
		if err == nil && g.line == use.Line && g.digest == use.Code && r.isHere(g) {
			return g.files()
		}
	}
	return nil
}
