package results

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rlsweep/results/disk"
)

// Code is what a folder knows of the user's own code: which files each job used, and copies of them.
// It lies in the top folder, also for a rung's jobs:
//
//	jobs/<job_id>.json   a [CodeUse]
//	queued/<id>.json     the same, as expected of a program whose jobs are still in a queue
//	sets/<id>.json       [CodeFiles] or a [CodeSought], which many jobs share
//	files/<digest>       the contents of a held file, or of a grid
//	same/<id>.json       a [SameCode]
//	grids/<id>.json      a [StoredGrid]
//	standing.json        the [CodeStanding]
//	holds/<id>/          what running jobs need, in a form that may change freely
type Code struct{ folder *Folder }

// Code returns the folder's record of the user's code.
func (f *Folder) Code() Code { return Code{f.Top()} }

const (
	codeJobs, codeSets, codeFiles = "jobs", "sets", "files"
	codeSame, codeGrids           = "same", "grids"
	codeQueued                    = "queued"
	codeStanding                  = "standing.json"
)

// AbsentDigest stands for the digest of a file that is not there.
const AbsentDigest = "absent"

// CodeFile is one file as a job found it.
type CodeFile struct {
	Digest     string `json:"digest"`
	Held       bool   `json:"held,omitzero"` // the folder has a copy
	Executable bool   `json:"executable,omitzero"`
	Fresh      bool   `json:"fresh,omitzero"` // it was saved after the job began, so the job may have made it
	Link       string `json:"link,omitzero"`  // the held file that it leads to
}

// CodeFiles are by their paths from where the sweep was started. A path is absolute if the
// command had it so, and starts with <name> in an installed package that lies elsewhere.
type CodeFiles map[string]CodeFile

// CodeUse is what one job used, over all its attempts.
type CodeUse struct {
	JobID      string     `json:"job_id"`
	ConfigID   string     `json:"config_id"`
	Program    string     `json:"program"`            // stands for its command or module
	Line       string     `json:"line"`               // shared by configs that differ only in length, reading and code
	Code       string     `json:"code,omitzero"`      // the digest in its ids; none for the first code
	Set        string     `json:"set"`                // names its files
	SoughtSet  string     `json:"sought,omitzero"`    // names what it looked for
	Wrote      []string   `json:"wrote,omitempty"`    // files that are therefore not code
	Patterns   []string   `json:"patterns,omitempty"` // a new file that matches one is an edit
	Unfinished bool       `json:"unfinished,omitzero"`
	Seconds    float64    `json:"seconds"` // by the wall clock
	Time       time.Time  `json:"time"`
	Files      CodeFiles  `json:"-"` // shared with other uses, and so not to be changed
	Sought     CodeSought `json:"-"` // likewise
}

// SameCode is the user's word that some edits change no result.
type SameCode struct {
	Time  time.Time  `json:"time"`
	Edits []CodeEdit `json:"edits"`
}

// CodeEdit is a change of one file's digest.
type CodeEdit struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
}

// StoredGrid is a grid file as it was run.
type StoredGrid struct {
	Path   string    `json:"path"` // as for [CodeFiles]
	Digest string    `json:"digest"`
	Set    []string  `json:"set,omitempty"`
	Within []string  `json:"within,omitempty"` // the names of the folders down to where it was started, as far as its project reaches
	Dir    string    `json:"dir,omitzero"`     // where it was started, if its files are known by absolute paths
	Time   time.Time `json:"time"`
}

// CodeStanding is how the jobs' code stood against the project at the last start.
type CodeStanding struct {
	Superseded map[string]CodeChange  `json:"superseded,omitempty"` // by config
	Packages   map[string]string      `json:"packages,omitempty"`   // where each <name> lay
	Programs   map[string]CurrentCode `json:"programs,omitempty"`
}

// CurrentCode is the code under which a program was last started.
type CurrentCode struct {
	Digest string            `json:"digest,omitzero"`
	Dir    string            `json:"dir,omitzero"`     // the working folder
	Kept   map[string]string `json:"kept,omitempty"`   // the lines that have another digest, as no edit has touched them
	Edited []string          `json:"edited,omitempty"` // the files in which its other codes differ
}

// Has reports whether a job of the program ran under this code.
func (c CurrentCode) Has(use CodeUse) bool {
	if digest, kept := c.Kept[use.Line]; kept {
		return use.Code == digest
	}
	return use.Code == c.Digest
}

// CodeChange says what has changed since a config's jobs ran.
type CodeChange struct {
	Files    []string `json:"files"`
	Accepted bool     `json:"accepted,omitzero"` // its own program has since been started
}

type codeRecord struct {
	stamp
	Value any `json:"value"`
}

func (c Code) put(name string, value any) error {
	data, err := json.Marshal(codeRecord{c.folder.stamp(), value})
	if err != nil {
		return err
	}
	return c.folder.publish(c.folder.Path(codeDir, name), data)
}

func (c Code) get(name string, value any) error {
	data, at, err := c.folder.record(codeDir, name)
	record := codeRecord{Value: value}
	if err == nil {
		err = cmp.Or(json.Unmarshal(data, &record), record.check())
	}
	return c.folder.Unreadable(at, err)
}

// all reads the records of one kind. One that cannot be read counts as absent.
func all[T any](c Code, kind string) (records []T) {
	names, _ := c.folder.names(codeDir, kind)
	names = append(names, c.folder.packed().recordsIn(codeDir+"/"+kind)...)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var record T
		if c.get(kind+"/"+name, &record) == nil {
			records = append(records, record)
		}
	}
	return records
}

func idOf(value any) string {
	text, _ := json.Marshal(value) // cannot fail on these types
	return ID(text)
}

// SaveUse stores what a job has used so far.
func (c Code) SaveUse(use CodeUse) error { return c.saveUse(codeJobs+"/"+use.JobID, use) }

// SaveQueued stores what a program is expected to use, until one of its jobs has begun.
func (c Code) SaveQueued(use CodeUse) error {
	return c.saveUse(codeQueued+"/"+idOf([]string{use.Program, use.Code}), use)
}

func (c Code) saveUse(name string, use CodeUse) (err error) {
	if use.Set, err = c.saveSet(use.Files); err == nil && len(use.Sought) > 0 {
		use.SoughtSet, err = c.saveSet(use.Sought)
	}
	if err != nil {
		return err
	}
	return c.put(name+jsonExt, use)
}

func setName(id string) string { return codeSets + "/" + id + jsonExt }

func (c Code) saveSet(set any) (id string, err error) {
	if id = idOf(set); !filled(c.folder.Path(codeDir, setName(id))) {
		err = c.put(setName(id), set)
	}
	return id, err
}

// Use returns what one job has used, if that is on record.
func (c Code) Use(jobID string) (use CodeUse, ok bool) {
	ok = c.get(codeJobs+"/"+jobID+jsonExt, &use) == nil && c.get(setName(use.Set), &use.Files) == nil
	use.Sought = c.sought(use.SoughtSet)
	return use, ok
}

func (c Code) sought(id string) (sought CodeSought) {
	if id != "" {
		_ = c.get(setName(id), &sought) // its files still count
	}
	return sought
}

// Uses returns what every job has used, the latest last.
func (c Code) Uses() []CodeUse { return c.uses(codeJobs) }

// Queued returns what SaveQueued stored, the latest last.
func (c Code) Queued() []CodeUse { return c.uses(codeQueued) }

func (c Code) uses(kind string) (uses []CodeUse) {
	sets, sought := map[string]CodeFiles{}, map[string]CodeSought{}
	for _, use := range all[CodeUse](c, kind) {
		if use.Sought = sought[use.SoughtSet]; use.Sought == nil {
			use.Sought = c.sought(use.SoughtSet)
			sought[use.SoughtSet] = use.Sought
		}
		if use.Files = sets[use.Set]; use.Files != nil || c.get(setName(use.Set), &use.Files) == nil {
			sets[use.Set], uses = use.Files, append(uses, use)
		}
	}
	slices.SortStableFunc(uses, func(a, b CodeUse) int { return a.Time.Compare(b.Time) })
	return uses
}

// FilePath is where the folder's own copy of a held file lies.
func (c Code) FilePath(digest string) string { return c.folder.Path(codeDir, codeFiles, digest) }

// HoldPath is the folder of what running jobs need.
func (c Code) HoldPath(id string) string { return c.folder.Path(codeDir, "holds", id) }

// CodeDigest names the contents of a file.
func CodeDigest(contents []byte) string {
	sum := sha256.Sum256(contents)
	return hex.EncodeToString(sum[:16])
}

// SaveFile holds a file's contents, unless the folder has them. A project has thousands,
// so they are not synced; one that a crash has emptied is written again.
func (c Code) SaveFile(contents []byte) (digest string, err error) {
	digest = CodeDigest(contents)
	if info, err := os.Stat(c.FilePath(digest)); err == nil && info.Size() == int64(len(contents)) {
		return digest, nil
	}
	return digest, c.folder.Publish(c.FilePath(digest), disk.Options{Unsynced: true}, disk.Bytes(contents))
}

// File returns the contents of a held file, having checked them.
func (c Code) File(digest string) ([]byte, error) {
	contents, at, err := c.folder.record(codeDir, codeFiles+"/"+filepath.Base(digest))
	if err == nil && CodeDigest(contents) != digest {
		err = errors.New("it is not what was stored")
	}
	return contents, c.folder.Unreadable(at, err)
}

// SaveSame records that edits change no result.
func (c Code) SaveSame(same SameCode) error {
	return c.put(codeSame+"/"+idOf(same.Edits)+jsonExt, same)
}

// Same returns what SaveSame recorded, the latest last.
func (c Code) Same() []SameCode {
	return slices.SortedFunc(slices.Values(all[SameCode](c, codeSame)), func(a, b SameCode) int { return a.Time.Compare(b.Time) })
}

// SaveGrid stores a grid, unless it is the latest that was.
func (c Code) SaveGrid(grid StoredGrid, text []byte) (err error) {
	if grid.Digest, err = c.SaveFile(text); err != nil {
		return err
	}
	if stored := c.Grids(); len(stored) > 0 && stored[len(stored)-1].name() == grid.name() {
		return nil
	}
	grid.Time = time.Now().UTC()
	return c.put(grid.name(), grid)
}

func (g StoredGrid) name() string {
	g.Time = time.Time{}
	return codeGrids + "/" + idOf(g) + jsonExt
}

// Grids returns the stored grids, the latest last.
func (c Code) Grids() []StoredGrid {
	return slices.SortedFunc(slices.Values(all[StoredGrid](c, codeGrids)), func(a, b StoredGrid) int { return a.Time.Compare(b.Time) })
}

// SaveStanding replaces the standing.
func (c Code) SaveStanding(standing CodeStanding) error { return c.put(codeStanding, standing) }

// Standing is empty if none was saved.
func (c Code) Standing() (standing CodeStanding) {
	_ = c.get(codeStanding, &standing) // the next start saves it anew
	return standing
}

// Superseded returns the configs that an edit has superseded. Among them are those that an
// earlier sweep, with its older code, has begun since the last start.
func (c Code) Superseded() map[string]CodeChange {
	standing, changes := c.Standing(), map[string]CodeChange{}
	edited := func(current CurrentCode) bool { return len(current.Edited) > 0 }
	if slices.ContainsFunc(slices.Collect(maps.Values(standing.Programs)), edited) {
		for _, use := range all[CodeUse](c, codeJobs) {
			if current := standing.Programs[use.Program]; edited(current) && !current.Has(use) {
				changes[use.ConfigID] = CodeChange{Files: current.Edited}
			}
		}
	}
	maps.Copy(changes, standing.Superseded)
	return changes
}

// Alike tells which versions of a file the user has called the same.
type Alike map[[2]string]string

// NewAlike joins the two ends of every edit.
func NewAlike(records []SameCode) Alike {
	a := Alike{}
	for _, record := range records {
		for _, edit := range record.Edits {
			if from, to := a.root(edit.Path, edit.From), a.root(edit.Path, edit.To); from != to {
				a[[2]string{edit.Path, from}] = to
			}
		}
	}
	return a
}

// Same reports whether two digests of a file count as one.
func (a Alike) Same(path, first, second string) bool {
	return a.root(path, first) == a.root(path, second)
}

func (a Alike) root(path, digest string) string {
	for {
		next, ok := a[[2]string{path, digest}]
		if !ok {
			return digest
		}
		digest = next
	}
}
