package results

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"rlsweep/results/internal/table"
)

// checkPacks compares every part of every pack with its checksum.
func (v *verifier) checkPacks() {
	p := v.lookForPacks()
	for _, fault := range p.faults {
		if errors.Is(fault.err, errTwice) {
			v.faults = append(v.faults, Fault{
				Path: fault.path, Problem: "foreign: " + fault.err.Error(),
				Remedy: "move the files whose names end like this one's to a run folder of their own, and merge the two with sweep pack",
			})
		} else {
			v.report(fault.path, "", "it", fault.err)
		}
	}
	for _, path := range p.paths {
		if filepath.Ext(path) == zipExt {
			v.report(path, "", "it", v.readWholeArchive(path))
		} else {
			v.report(path, "", "it", v.readWholePack(path))
		}
	}
}

func (v *verifier) readWholeArchive(path string) error {
	reader, err := readArchive(path)
	for i := 0; err == nil && v.ctx.Err() == nil && i < len(reader.File); i++ {
		var data []byte
		if data, err = readMember(reader.File[i]); filepath.Dir(path) == v.Path(checkpointsDir) {
			var job Job
			if job, _, err = decodeCheckpoint(data, err); err == nil && !strings.HasPrefix(reader.File[i].Name, job.ID+"/") {
				err = errors.New("the name of a member is garbled") // ZIP has no checksum of names
			}
		}
	}
	return err
}

func (v *verifier) readWholePack(path string) error {
	index, err := readIndex(path)
	pack, rows := &rowPack{path: path}, 0
	for i := 0; err == nil && v.ctx.Err() == nil && i < len(index.Jobs); i++ {
		var entry packEntry
		var group table.Group
		if err = pack.decode(index.Jobs[i].Entry, &entry); err == nil && entry.First == 0 {
			err = pack.decode(entry.Group, &group)
		}
		for k := 0; err == nil && k < len(group.Chunks); k++ {
			_, err = group.Chunks[k].Read(closedFile(path))
		}
		rows += entry.Rows
	}
	info, statErr := os.Stat(path)
	if err = errors.Join(err, statErr); err != nil {
		return err
	}
	return table.CheckFooter(closedFile(path), info.Size(), rows)
}

// unlessPacked spares check the packs of a folder, and the files that bear on them.
func (v *verifier) unlessPacked(dir string, check func(path string)) func(path string) {
	return func(path string) {
		name := filepath.Base(path)
		jobID, _ := jobOfFile(name, parquetExt)
		restOf, isRest := strings.CutPrefix(jobID, restPrefix)
		switch {
		case isPack(name):
		case v.isPacked(dir, jobID):
			v.faults = append(v.faults, Fault{Path: path, Problem: "foreign: " + twice(jobID, v.rowsPath(dir, jobID)).Error(), Remedy: "move it out of the run folder"})
		case isRest && dir == evalsDir && !v.isPacked(dir, restOf):
			v.report(path, restOf, "it", shortError{errors.New("it adds to a pack that is missing or damaged")})
		case isRest && dir == evalsDir:
			v.report(path, restOf, "it", readWhole(path, restOf, evalColumns))
		default:
			check(path)
		}
	}
}
