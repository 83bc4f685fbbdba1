package results

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
)

// AddCode packs the sources' grids, and the code that the wanted jobs used. It returns the paths of
// the files that it has copied.
func (p *Packer) AddCode(sources []*Source, wanted func(jobID string) bool) (paths []string, err error) {
	c := codeCargo{records: map[string]any{}, files: map[string]*Source{}, paths: map[string]bool{}}
	standing := CodeStanding{Superseded: map[string]CodeChange{}}
	for _, s := range sources {
		verdicts, uses := s.Code().Superseded(), s.Code().Uses()
		// A job may have its rows from another's training, and then that one's record has the files.
		lines := map[[2]string]bool{}
		for _, use := range uses {
			if wanted(use.JobID) {
				lines[[2]string{use.Line, use.Code}] = true
			}
		}
		for _, use := range uses {
			if !lines[[2]string{use.Line, use.Code}] {
				continue
			}
			c.addUse(s, use)
			if change, superseded := verdicts[use.ConfigID]; superseded {
				standing.Superseded[use.ConfigID] = change
			} else {
				delete(standing.Superseded, use.ConfigID)
			}
		}
		for _, same := range s.Code().Same() {
			c.records[codeSame+"/"+idOf(same.Edits)+jsonExt] = same
		}
		for _, grid := range s.Code().Grids() {
			c.records[grid.name()], c.files[grid.Digest], c.paths[grid.Path] = grid, s, true
		}
	}
	if len(standing.Superseded) > 0 {
		c.records[codeStanding] = standing
	}
	return slices.Sorted(maps.Keys(c.paths)), c.write(p)
}

// codeCargo is code on its way into a pack.
type codeCargo struct {
	records map[string]any
	files   map[string]*Source // by digest
	paths   map[string]bool
}

func (c codeCargo) addUse(s *Source, use CodeUse) {
	c.records[codeJobs+"/"+use.JobID+jsonExt] = use
	if use.Sought != nil {
		c.records[setName(use.SoughtSet)] = use.Sought
	}
	set := setName(use.Set)
	if c.records[set] != nil {
		return
	}
	c.records[set] = use.Files
	for path, file := range use.Files {
		if file.Held {
			c.files[file.Digest], c.paths[path] = s, true
		}
	}
}

func (c codeCargo) write(p *Packer) error {
	for _, name := range slices.Sorted(maps.Keys(c.records)) {
		data, err := json.Marshal(codeRecord{p.folder.packedStamp(), c.records[name]})
		if err = cmp.Or(err, p.addRecord(path.Join(codeDir, name), data)); err != nil {
			return err
		}
	}
	for _, digest := range slices.Sorted(maps.Keys(c.files)) {
		contents, err := c.files[digest].Code().File(digest)
		if err != nil {
			return err
		}
		if err := p.addRecord(path.Join(codeDir, codeFiles, digest), append([]byte{}, contents...)); err != nil {
			return err
		}
	}
	return nil
}

// CheckOneCode refuses sources that ran one config under different code, whose seeds would be
// averaged.
func CheckOneCode(sources []*Source, wanted func(jobID string) bool) error {
	type sourced struct {
		CodeUse
		source *Source
	}
	var same []SameCode
	for _, s := range sources {
		same = append(same, s.Code().Same()...)
	}
	alike, byConfig := NewAlike(same), map[string][]sourced{}
	for _, s := range sources {
		seen := map[[3]string]bool{}
		for _, use := range s.Code().Uses() {
			usage := [3]string{use.ConfigID, use.Set, use.SoughtSet}
			if seen[usage] || !wanted(use.JobID) {
				continue
			}
			seen[usage] = true
			for _, other := range byConfig[use.ConfigID] {
				if other.source == s {
					break // the rest are its own too
				}
				if path := cmp.Or(use.differsFrom(other.CodeUse, alike), other.differsFrom(use, alike)); path != "" {
					return BadRequest("%s and %s ran config %s with different versions of %s, and a pack would mix their seeds. "+
						"To keep one, first pack the other with --drop config_id=%[3]s; or if the edit changes no result, run the grid in the older folder with --code same",
						other.source.dir, s.dir, use.ConfigID, path)
				}
			}
			byConfig[use.ConfigID] = append(byConfig[use.ConfigID], sourced{use, s})
		}
	}
	return nil
}

// differsFrom names a file that this job used, and that the other had in another version or sought in vain.
func (u CodeUse) differsFrom(other CodeUse, alike Alike) (path string) {
	for _, path := range slices.Sorted(maps.Keys(u.Files)) {
		digest := other.Files[path].Digest
		// A binary file is in no job's matches, not even in those of the job that has read it.
		if digest == "" && !u.Files[path].Fresh && other.Sought.Lacks(path) && !u.Sought.Lacks(path) {
			digest = AbsentDigest
		}
		if digest != "" && !alike.Same(path, digest, u.Files[path].Digest) && !slices.Contains(u.Wrote, path) && !slices.Contains(other.Wrote, path) {
			return path
		}
	}
	return ""
}
