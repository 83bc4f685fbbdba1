package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"rlsweep/results/disk"
)

// Decisions are what a sweep chose from the results of its stages. They are kept so
// that every process, and every later release, goes the same way.
type Decisions struct {
	folder *Folder
	key    string
}

// Decisions returns those of one sweep. key stands for all that they depend on, but for results.
func (f *Folder) Decisions(key string) Decisions { return Decisions{f, key} }

// Path is where a decision is kept.
func (d Decisions) Path(name string) string { return d.folder.Path(searchDir, d.key, name+jsonExt) }

// Save stores a decision, unless one is there: of racing writers, all go on to read the first's.
func (d Decisions) Save(name string, decision any) error { return d.write(name, decision, true) }

// Replace stores a decision in place of one that no longer holds.
func (d Decisions) Replace(name string, decision any) error { return d.write(name, decision, false) }

func (d Decisions) write(name string, decision any, keepFirst bool) error {
	data, err := json.Marshal(decisionRecord{d.folder.stamp(), decision})
	if err == nil {
		err = d.folder.Publish(d.Path(name), disk.Options{KeepFirst: keepFirst, Durable: true}, disk.Bytes(data))
	}
	if err != nil {
		return fmt.Errorf("storing a decision: %w", err)
	}
	return nil
}

// Read fills in what a pointer points to, if the decision is stored.
func (d Decisions) Read(name string, decision any) (found bool, err error) {
	data, _, err := d.folder.record(searchDir, path.Join(d.key, name+jsonExt))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, decodeDecision(data, decision)
}

type decisionRecord struct {
	stamp
	Decision any `json:"decision"`
}

func decodeDecision(data []byte, decision any) error {
	record := decisionRecord{Decision: decision}
	if err := json.Unmarshal(data, &record); err != nil {
		return err
	}
	return record.check()
}

// Promoted reads the older form of a rung's decision: the ids of the configs that went on, and no record of their rows.
func (d Decisions) Promoted() []string {
	text, _ := os.ReadFile(d.folder.Path(stateDir, "promoted-"+d.key+".txt")) // most folders have none
	return strings.Fields(string(text))
}

func (d Decisions) stopPath() string { return d.folder.Path(stoppedDir, d.key+jsonExt) }

// SaveStop notes how often each job had failed when the sweep stopped for it.
func (d Decisions) SaveStop(tries map[string]int) error {
	data, _ := json.Marshal(tries) // cannot fail
	return d.folder.publish(d.stopPath(), data)
}

// Stop returns what SaveStop noted last, if anything.
func (d Decisions) Stop() (tries map[string]int) {
	data, _ := os.ReadFile(d.stopPath())
	_ = json.Unmarshal(data, &tries) // without it, failed jobs are merely tried less often
	return tries
}
