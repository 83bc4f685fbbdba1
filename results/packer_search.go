package results

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// AddDecisions packs the decisions of the sources' searches. The pack lies among
// them, so that removing their folder still has a search decide anew.
func (p *Packer) AddDecisions(sources []*Source) error {
	type copyOf struct {
		source   *Source
		file     []byte
		decision json.RawMessage
	}
	found := map[string]copyOf{}
	for _, s := range sources {
		loose, _ := fs.Glob(os.DirFS(s.Path(searchDir)), "*/[^.]*"+jsonExt) // the pattern is sound
		for _, name := range append(loose, s.packed().recordsIn(searchDir)...) {
			c := copyOf{source: s}
			file, at, err := s.record(searchDir, name)
			if c.file = file; err == nil {
				err = decodeDecision(file, &c.decision)
			}
			if err != nil {
				return s.Unreadable(at, err)
			}
			if first, ok := found[name]; ok && !bytes.Equal(first.decision, c.decision) {
				return fmt.Errorf("%s and %s ran the same search, and disagree on its decision %s; to keep the decisions of one, remove %s from the other",
					first.source.dir, s.dir, name, searchDir)
			}
			found[name] = c
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if err := p.addMember(searchDir, &zip.FileHeader{Name: path.Join(searchDir, name), Method: zip.Deflate}, found[name].file); err != nil {
			return err
		}
	}
	return nil
}

// retireOvertaken treats a search or race that another source has taken further as if it had gone on in one folder.
// Its plan stays, as an earlier one, since it tells which seeds confirmed its pick.
func retireOvertaken(plans []*carriedPlan) []*carriedPlan {
	var current, overtaken []*carriedPlan
	for _, plan := range plans {
		if slices.ContainsFunc(plans, plan.isOvertakenBy) {
			plan.header.Retired, overtaken = true, append(overtaken, plan)
		} else {
			current = append(current, plan)
		}
	}
	return append(current, overtaken...)
}

func (c *carriedPlan) isOvertakenBy(other *carriedPlan) bool {
	if other.header.Retired || !c.header.searchedIn(&other.header) {
		return false
	}
	ours, oursEnded := c.header.progress()
	theirs, theirsEnded := other.header.progress()
	return ours < theirs || ours == theirs && theirsEnded && !oursEnded
}
