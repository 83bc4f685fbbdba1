package results

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"rlsweep/results/disk"
)

// Decisions are what stages chose from the results before them, kept so that every process goes the same way.
type Decisions struct{ folder *Folder }

// Decisions returns the folder's decisions.
func (f *Folder) Decisions() Decisions { return Decisions{f} }

// Path is where a search keeps a decision. key stands for all that its decisions depend on.
func (d Decisions) Path(key, name string) string { return d.folder.Path(searchDir, key, name+jsonExt) }

// Save stores a decision, unless one is there: of racing writers, all go on to read the first's.
func (d Decisions) Save(path string, decision any) error {
	data, err := json.Marshal(decisionRecord{d.folder.stamp(), decision})
	if err != nil {
		return err
	}
	return d.folder.Publish(path, disk.Options{KeepFirst: true, Durable: true}, disk.Bytes(data))
}

// Read fills in what a pointer points to. path is a [Decisions.Path].
func (d Decisions) Read(path string, decision any) error {
	data, _, err := d.folder.record(searchDir, filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path)))
	if err != nil {
		return err
	}
	record := decisionRecord{Decision: decision}
	if err := json.Unmarshal(data, &record); err != nil {
		return err
	}
	return record.check()
}

func (d Decisions) stopPath(key string) string { return d.folder.Path(stoppedDir, key+jsonExt) }

// SaveStop notes how often each job had failed when a search stopped for it.
func (d Decisions) SaveStop(key string, tries map[string]int) error {
	data, _ := json.Marshal(tries) // cannot fail
	return d.folder.publish(d.stopPath(key), data)
}

// Stop returns what SaveStop noted last, if anything.
func (d Decisions) Stop(key string) (tries map[string]int) {
	data, _ := os.ReadFile(d.stopPath(key))
	_ = json.Unmarshal(data, &tries) // without it, failed jobs are merely tried less often
	return tries
}

// PromotedPath is where a rung of halving keeps a decision, named by a digest of what that depends on.
func (d Decisions) PromotedPath(digest []byte) string {
	return d.folder.Path(stateDir, fmt.Sprintf("promoted-%x.txt", digest))
}

type decisionRecord struct {
	stamp
	Decision any `json:"decision"`
}
