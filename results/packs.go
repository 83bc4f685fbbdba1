package results

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A pack is one file with the episodes, evaluations, checkpoints or records of many jobs.
// It says itself what it holds, and it never changes: what a later run adds lies beside it.
const zipExt = ".zip"

var packName = regexp.MustCompile(`^pack-\d+-[0-9a-f]{8}\.(parquet|zip)$`)

func isPack(name string) bool { return packName.MatchString(name) }

// packs is what a folder's packs hold.
type packs struct {
	paths       []string                         // of those that could be opened
	rows        map[string]map[string]packedRows // by episodesDir or evalsDir, and job
	checkpoints map[string]packedCheckpoints     // by job
	records     map[string]string                // the pack that holds each path from the run folder
	faults      []packFault
	archives    shelf
}

type packedCheckpoints struct {
	pack     string
	saved    []int // after how many episodes
	receipts string
}

type packFault struct {
	path string
	err  error
}

// errTwice comes of folders that were merged by copying.
var errTwice = errors.New("pandas and DuckDB count its rows twice")

func twice(jobID, pack string) error {
	return fmt.Errorf("job %s is also in %s, so %w", jobID, pack, errTwice)
}

// noPacks stands for the packs of a folder that has no packedDir, and has not been listed.
// Looking for that one name saves listing every result.
var noPacks = &packs{}

// packed returns the packs as they were at the last listing, or else when first asked for.
func (f *Folder) packed() *packs {
	if p := f.packs.Load(); p != nil {
		return p
	}
	if exists(f.Path(packedDir)) {
		return f.lookForPacks()
	}
	f.packs.CompareAndSwap(nil, noPacks)
	return f.packs.Load()
}

func (f *Folder) isPacked(dir, jobID string) bool {
	_, ok := f.packed().rows[dir][jobID]
	return ok
}

func (f *Folder) lookForPacks() *packs {
	names := map[string][]string{}
	for _, dir := range resultDirs {
		names[dir], _ = f.names(dir) // a listing tells of what cannot be listed
	}
	return f.openPacks(names)
}

// openPacks reads the index of each pack among the names, which are those in each of resultDirs.
func (f *Folder) openPacks(names map[string][]string) *packs {
	p := &packs{rows: map[string]map[string]packedRows{episodesDir: {}, evalsDir: {}}, checkpoints: map[string]packedCheckpoints{}, records: map[string]string{}}
	open := func(dir string, add func(path string) error) {
		for _, name := range slices.Sorted(slices.Values(slices.DeleteFunc(names[dir], func(name string) bool { return !isPack(name) }))) {
			if err := add(f.Path(dir, name)); err != nil {
				p.faults = append(p.faults, packFault{f.Path(dir, name), err})
			} else {
				p.paths = append(p.paths, f.Path(dir, name))
			}
		}
	}
	open(episodesDir, rowsInto(p.rows[episodesDir], episodeColumns))
	open(evalsDir, rowsInto(p.rows[evalsDir], evalColumns))
	open(checkpointsDir, p.addCheckpoints)
	for _, dir := range []string{packedDir, searchDir} {
		names[dir], _ = f.names(dir)
		open(dir, p.addRecords)
	}
	f.packs.Store(p)
	return p
}

// openArchive checks the stamp that an archive has as its comment.
func openArchive(pack string) (*zip.Reader, error) {
	reader, err := readArchive(pack)
	if err != nil {
		return nil, err
	}
	var s stamp
	if err := json.Unmarshal([]byte(reader.Comment), &s); err != nil {
		return nil, err
	}
	return reader, s.check()
}

func checkpointMember(jobID string, afterEpisodes int) string {
	return jobID + "/" + checkpointName(afterEpisodes)
}

func logMember(jobID string) string { return jobLogsDir + "/" + jobID + logExt }

// addCheckpoints finds a job's receipts in its members' comments.
func (p *packs) addCheckpoints(pack string) error {
	reader, err := openArchive(pack)
	if err != nil {
		return err
	}
	for _, member := range reader.File {
		jobID, name, _ := strings.Cut(member.Name, "/")
		afterEpisodes, ok := parseCheckpointName(name)
		if held := p.checkpoints[jobID]; ok && (held.pack == "" || held.pack == pack) {
			p.checkpoints[jobID] = packedCheckpoints{pack, append(held.saved, afterEpisodes), member.Comment}
		}
	}
	return nil
}

func (p *packs) addRecords(pack string) error {
	reader, err := openArchive(pack)
	if err != nil {
		return err
	}
	for _, member := range reader.File {
		p.records[member.Name] = pack
	}
	return nil
}

// checkpoint returns the pack that holds one, if any.
func (p *packs) checkpoint(jobID string, afterEpisodes int) (pack string, ok bool) {
	held := p.checkpoints[jobID]
	return held.pack, slices.Contains(held.saved, afterEpisodes)
}

// recordsIn lists the packed records under a folder, by their paths from it.
func (p *packs) recordsIn(dir string) (names []string) {
	for member := range p.records {
		if name, ok := strings.CutPrefix(member, dir+"/"); ok {
			names = append(names, name)
		}
	}
	return names
}

// record reads a file under state/, or else its copy in a pack. at is the file that was read.
func (f *Folder) record(dir, name string) (data []byte, at string, err error) {
	at = f.Path(dir, name)
	data, err = os.ReadFile(at)
	if member := path.Join(dir, name); errors.Is(err, fs.ErrNotExist) && f.packed().records[member] != "" {
		at = f.packed().records[member]
		data, err = f.packed().archives.Read(at, member)
	}
	return data, at, err
}

// jobRecord is record for a job's failure. A packed one cannot be deleted, so it lapses once the job has finished.
func (f *Folder) jobRecord(dir, jobID, ext string) (data []byte, at string, err error) {
	data, at, err = f.record(dir, jobID+ext)
	if own := f.Path(dir, jobID+ext); at != own && exists(f.ownPath(episodesDir, jobID)) {
		return nil, own, fs.ErrNotExist
	}
	return data, at, err
}
