package results

import (
	"archive/zip"
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"rlsweep/results/disk"
)

// packJobs bounds what a pack's writer and readers hold in memory, and what one damaged file costs.
const packJobs = 2000

// Packer fills a new folder with packs. It writes in place, so nobody may look there until it is closed.
type Packer struct {
	folder *Folder
	tag    [4]byte // keeps the names apart from those of any other folder's packs
	number int     // of the packs that are open
	jobs   int     // in those
	files  map[string]*packFile
	rows   map[string]*rowWriter
	zips   map[string]*zip.Writer
}

type packFile struct {
	*bufio.Writer
	file disk.File
}

// NewPacker starts to fill a new folder. Abandon must follow, after Close if all goes well.
func NewPacker(f *Folder) (*Packer, error) {
	p := &Packer{folder: f, number: 1, files: map[string]*packFile{}, rows: map[string]*rowWriter{}, zips: map[string]*zip.Writer{}}
	_, _ = rand.Read(p.tag[:]) // it never fails
	return p, f.disk.MkdirAll(f.Path(packedDir))
}

func (f *Folder) packedStamp() stamp { return stamp{packedFormat, f.version} }

func (p *Packer) create(dir, ext string) (*packFile, error) {
	if err := p.folder.disk.MkdirAll(p.folder.Path(dir)); err != nil {
		return nil, err
	}
	file, err := p.folder.disk.Create(p.folder.Path(dir, fmt.Sprintf("pack-%04d-%x%s", p.number, p.tag, ext)), false)
	if err != nil {
		return nil, err
	}
	p.files[dir] = &packFile{bufio.NewWriterSize(file, 256<<10), file}
	return p.files[dir], nil
}

// Add packs a job. Readers go through jobs by rising id, and are quickest if they were added so.
func (p *Packer) Add(b *Bundle) error {
	if p.jobs == packJobs {
		if err := p.closePacks(); err != nil {
			return err
		}
	}
	p.jobs++
	var ofCheckpoints string
	if b.Finished() {
		episodes, evals, err := b.rows()
		if err == nil {
			err = p.addRows(episodesDir, episodes, "")
		}
		if err == nil && evals != nil {
			err = p.addRows(evalsDir, evals, b.evalReceipts(evals.file()))
		}
		if err != nil {
			return err
		}
		ofCheckpoints, b.failure = b.checkpointReceipts(episodes.rows), nil
	}
	return cmp.Or(
		p.addCheckpoints(b, ofCheckpoints),
		p.addRecord(path.Join(divergedDir, b.ID+jsonExt), b.divergence),
		p.addRecord(path.Join(divergedDir, b.ID+parquetExt), b.divergedRows),
		p.addRecord(path.Join(failedDir, b.ID+jsonExt), b.failure),
		p.addRecord(logMember(b.ID), b.log),
	)
}

// evalReceipts names those of the job's receipts that its evaluations bear out.
func (b *Bundle) evalReceipts(evals *JobFile) string {
	return b.nameReceipts(Outputs.evalReceipt, func(o Outputs) bool { return ofEvaluations(o) && evals.checkEvaluations(o) == nil })
}

// checkpointReceipts is the same for its checkpoints.
func (b *Bundle) checkpointReceipts(episodes int) string {
	return b.nameReceipts(func(o Outputs) string { return fmt.Sprintf(checkpointReceipt, o.CheckpointEvery) }, func(o Outputs) bool {
		whole := ofCheckpoints(o)
		for after := o.CheckpointEvery; whole && after <= episodes; after += o.CheckpointEvery {
			whole = b.checkpoints[after] != nil
		}
		return whole
	})
}

func (b *Bundle) nameReceipts(name func(Outputs) string, holds func(Outputs) bool) string {
	var names []string
	for _, receipt := range b.receipts {
		if holds(receipt) {
			names = append(names, name(receipt))
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (p *Packer) addRows(dir string, rows *heldRows, receipts string) error {
	if p.rows[dir] == nil {
		file, err := p.create(dir, parquetExt)
		if err != nil {
			return err
		}
		p.rows[dir] = newRowWriter(file, rows.schema)
	}
	return p.rows[dir].add(rows, receipts)
}

func (p *Packer) addCheckpoints(b *Bundle, receipts string) error {
	for _, afterEpisodes := range slices.Sorted(maps.Keys(b.checkpoints)) {
		source := b.checkpoints[afterEpisodes]
		data, err := source.Checkpoints().bytes(b.ID, afterEpisodes)
		job, _, err := decodeCheckpoint(data, err) // the source may be deleted on the strength of this copy
		if err := cmp.Or(err, checkOwner(job, b.ID)); err != nil {
			return source.Unreadable(source.Checkpoints().Path(b.ID, afterEpisodes), err)
		}
		member := &zip.FileHeader{Name: checkpointMember(b.ID, afterEpisodes), Comment: receipts, Method: zip.Store}
		if err := p.addMember(checkpointsDir, member, data); err != nil {
			return err
		}
	}
	return nil
}

// addRecord packs a file from under state/, unless data is nil.
func (p *Packer) addRecord(name string, data []byte) error {
	if data == nil {
		return nil
	}
	return p.addMember(packedDir, &zip.FileHeader{Name: name, Method: zip.Deflate}, data)
}

func (p *Packer) addMember(dir string, header *zip.FileHeader, data []byte) error {
	if p.zips[dir] == nil {
		file, err := p.create(dir, zipExt)
		if err != nil {
			return err
		}
		p.zips[dir] = zip.NewWriter(file)
	}
	member, err := p.zips[dir].CreateHeader(header)
	if err == nil {
		_, err = member.Write(data)
	}
	return err
}

func (p *Packer) closePacks() (err error) {
	comment, _ := json.Marshal(p.folder.packedStamp()) // cannot fail on strings and integers
	for _, w := range p.rows {
		err = cmp.Or(err, w.close(p.folder.packedStamp()))
	}
	for _, w := range p.zips {
		err = cmp.Or(err, w.SetComment(string(comment)), w.Close())
	}
	for dir, f := range p.files {
		err = cmp.Or(err, f.Flush(), f.file.Sync(), f.file.Close(), p.folder.disk.SyncDir(p.folder.Path(dir)))
	}
	clear(p.rows)
	clear(p.zips)
	clear(p.files)
	p.number, p.jobs = p.number+1, 0
	return err
}

// Close returns once all would outlast a power cut.
func (p *Packer) Close() error {
	err, f := p.closePacks(), p.folder
	for _, dir := range []string{f.Path(stateDir), f.dir} {
		err = cmp.Or(err, f.disk.SyncDir(dir))
	}
	if f.Stage() != "" {
		err = cmp.Or(err, f.disk.SyncDir(filepath.Dir(f.dir)))
	}
	return err
}

// Abandon lets go of the files that are open, and leaves them unfinished.
func (p *Packer) Abandon() {
	for _, f := range p.files {
		_ = f.file.Close() // they are of no use
	}
}
