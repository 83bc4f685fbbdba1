package code

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"rlsweep/results"
	"rlsweep/results/disk"
	"rlsweep/results/words"
)

// ChangedError says that files which are read in place are no longer what the sweep's other jobs read.
// The job that meets it stays pending.
type ChangedError struct{ Files []string }

func (e ChangedError) Error() string {
	return fmt.Sprintf("%s changed after the sweep began, and could not be held as it was", words.Listed(e.Files, filesNamed))
}

// Job is one that is about to run a program.
type Job struct {
	ID, ConfigID, Digest string
	Program              *Program // with the job's own words
	Folder               *results.Folder
}

// Use watches which files one attempt at a job uses, and keeps the job's record up to date,
// since a kill gives no notice.
type Use struct {
	hold    *Hold
	program *Program
	trace   *trace
	named   results.CodeFiles
	touched map[string]bool // the held files that had been saved again as the attempt began
	gone    []string        // the paths of those that had been removed
	added   map[string]bool // see [Hold.additions]
	unborn  []string        // words of the command that name no file yet

	earlier       results.CodeUse
	soughtEarlier results.CodeSought
	began         time.Time
	saved         time.Time // when the record was last saved whole
	stop, done    chan struct{}
	unlock        func() // the tree of the job's folder, if it starts there

	mu         sync.Mutex
	files      results.CodeFiles
	read       map[string]bool // those of them that Python has read
	wrote      map[string]bool
	made       map[string]bool      // see noteMake
	updated    map[string]signature // the files that it may change unseen, as they were
	clashed    []string             // see noteClash
	looked     []event              // the notes of what it has looked for
	misread    map[string]bool      // the held files of which it has read an edit
	direct     map[string]bool      // the keys of held files that were read where they lie, as the hook could not serve them
	grown      bool                 // since the record was saved
	mirror     bool
	copyDir    string // the job's folder or a mirror, in which files stand for
	copiedFrom string // those of this one
}

// Begin starts to watch, until [Use.End]. It may give a [ChangedError].
func (h *Hold) Begin(job Job) (u *Use, err error) {
	inPlace, outputs := h.learn()
	var changed []string
	for key, digest := range inPlace {
		if path, ok := h.path(key); ok && h.digests.of(path) != digest {
			changed = append(changed, key)
		}
	}
	if slices.Sort(changed); len(changed) > 0 {
		return nil, ChangedError{changed}
	}
	tracePath := job.Folder.TemporaryPath() + traceExt
	u = &Use{
		hold: h, program: job.Program, named: h.named(job.Program), added: h.additions(filepath.Dir(tracePath)), began: time.Now(),
		read: map[string]bool{}, wrote: map[string]bool{}, made: map[string]bool{}, updated: map[string]signature{},
		misread: map[string]bool{}, direct: map[string]bool{}, stop: make(chan struct{}), done: make(chan struct{}),
	}
	u.touched, u.gone = h.touched()
	u.saved = u.began
	maps.DeleteFunc(u.named, func(key string, _ results.CodeFile) bool { return outputs[key] })
	for _, m := range mentions(job.Program.Words) {
		if !exists(m.path) && h.Files[h.namedKey(m.path)].Digest == "" {
			u.unborn = append(u.unborn, m.path)
		}
	}
	u.earlier, _ = h.code.Use(job.ID)
	u.earlier.JobID, u.earlier.ConfigID, u.earlier.Program, u.earlier.Line, u.earlier.Code = job.ID, job.ConfigID, job.Program.Name, job.Program.Line, job.Digest
	u.soughtEarlier = u.earlier.Sought
	u.earlier.Patterns, u.earlier.Unfinished = job.Program.Patterns, true
	u.files = maps.Clone(u.named)
	if u.trace, err = newTrace(tracePath, u.added); err != nil {
		return nil, err
	}
	if err := u.save(false); err != nil {
		u.trace.remove()
		return nil, err
	}
	go u.watch()
	return u, nil
}

// Variable tells the hook where to leave its trace.
func (u *Use) Variable() string { return "SWEEP_TRACE=" + u.trace.path }

// watch looks often while a program starts up, and then seldom.
func (u *Use) watch() {
	const quickest, slowest = 50 * time.Millisecond, 5 * time.Second
	const firstWhole, savePeriod = 10 * time.Second, time.Minute
	defer close(u.done)
	for {
		select {
		case <-u.stop:
			return
		case <-time.After(min(max(time.Since(u.began)/10, quickest), slowest)):
		}
		u.catchUp()
		if whole := time.Since(u.saved) > min(max(u.saved.Sub(u.began), firstWhole), savePeriod); whole || u.grown {
			_ = u.save(whole) // End tries again
		}
	}
}

// catchUp reads what the trace has gained.
func (u *Use) catchUp() {
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, event := range u.trace.read() {
		path, copied := event.path, u.copyDir != "" && within(event.path, u.copyDir)
		if copied {
			path = u.copiedFrom + strings.TrimPrefix(path, u.copyDir)
		}
		key := u.hold.key(path)
		switch event.kind {
		case noteRead:
			if _, known := u.files[key]; !known && !u.wrote[key] && path != u.hold.Grid {
				u.addRead(key, event)
			}
			u.read[key] = true
		case noteDirect:
			if !copied && u.hold.Files[key].Held {
				u.direct[key] = true
			}
		case noteEdited:
			u.misread[key], u.direct[key] = true, true
		case noteUpdate:
			if !copied {
				u.updated[key] = event.signature
			}
		case noteWrite:
			if u.grown = true; !copied {
				u.wrote[key] = true
			} else if u.made[key] = true; !u.read[key] {
				delete(u.files, key) // it is the job's output, though the user's own file is untouched
			}
		case noteMake:
			u.made[key], u.grown = true, u.grown || u.copyDir == ""
		case noteClash:
			u.clashed = append(u.clashed, key)
		default:
			u.looked = append(u.looked, event)
		}
	}
	u.findUpdated()
}

// findUpdated takes for the job's work a change of a file that it could change unseen.
func (u *Use) findUpdated() {
	for key, then := range u.updated {
		if info, err := os.Stat(then.path); u.wrote[key] || err == nil && signatureOf(then.path, info) == then {
			continue
		}
		if u.wrote[key], u.grown = true, true; u.hold.Files[key].Held {
			_ = disk.Publish(disk.OS{}, u.hold.mark(key), disk.Options{Unsynced: true}, disk.Bytes(nil)) // else the next start tells the hook
		}
	}
}

func (u *Use) addRead(key string, event event) {
	u.grown = true
	if file := u.hold.Files[key]; file.Held {
		u.files[key] = file
		return
	}
	const skew = time.Minute // a date further ahead comes of an archive, and not of a write
	isNew := event.time >= u.trace.began.UnixNano() && event.time < time.Now().Add(skew).UnixNano()
	// Libraries such as PyTorch write from C, where the hook does not see it. People edit text.
	if isNew && isBinary(event.path) && u.hold.Files[key].Digest == "" {
		u.wrote[key] = true
		return
	}
	if event.digest == "" {
		event.digest = u.hold.digests.at(event.signature)
	}
	u.files[key] = results.CodeFile{Digest: event.digest, Fresh: isNew}
}

func isBinary(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return true // a temporary file of the job's
	}
	defer func() { _ = file.Close() }() // it was only read
	start, _ := io.ReadAll(io.LimitReader(file, sampleBytes))
	return bytes.IndexByte(start, 0) >= 0
}

// topmost bounds a record, since a job may write a file at every step. Those near the top of
// the project are the likeliest to be read by other jobs.
func topmost(keys map[string]bool) []string {
	const most = 1000
	return slices.SortedFunc(maps.Keys(keys), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })[:min(len(keys), most)]
}

// save adds what the job has sought only to a whole record, since that grows with each import as a program starts.
func (u *Use) save(whole bool) error {
	u.mu.Lock()
	if whole {
		u.earlier.Sought, u.saved = u.sought(), time.Now()
	}
	record, seen := u.earlier, sighting{Read: map[string]string{}}
	made := map[string]bool{}
	if u.copyDir == "" || u.mirror { // else it makes nothing in the project
		maps.Copy(made, u.made)
	}
	record.Files = maps.Clone(u.files)
	maps.Copy(record.Files, u.earlier.Files)
	maps.DeleteFunc(record.Files, func(key string, _ results.CodeFile) bool { return u.wrote[key] })
	for key, file := range u.files {
		if !file.Held && !u.wrote[key] && !file.Fresh && file.Digest != unknown && u.hold.Files[key].Digest == "" {
			seen.Read[key] = file.Digest
		} else if file.Fresh {
			made[key] = true // lest it be hidden from the jobs that follow
		}
	}
	for key := range u.direct {
		seen.Read[key] = u.hold.Files[key].Digest
	}
	seen.Wrote, seen.Made, u.grown = topmost(u.wrote), topmost(made), false
	u.mu.Unlock()

	record.Wrote = slices.Compact(slices.Sorted(slices.Values(slices.Concat(record.Wrote, seen.Wrote))))
	record.Seconds, record.Time = record.Seconds+time.Since(u.began).Seconds(), time.Now().UTC()
	u.hold.share(seen)
	return u.hold.code.SaveUse(record)
}

// Ending is how far an attempt has come.
type Ending struct {
	Started  bool // its program ran
	Finished bool // it has its rows
}

// End saves the record. It gives a [ChangedError] if the job has read other contents than the
// sweep's other jobs, and its rows must not be kept.
func (u *Use) End(ending Ending) error {
	close(u.stop)
	<-u.done
	u.catchUp()
	defer u.trace.remove()
	var unmirrored error
	if u.mirror {
		unmirrored = u.unmirror()
	}
	u.findOutputs()
	// A program that has failed or been stopped at once may never have come as far as its Python.
	const startUp = 30 * time.Second
	if ending.Started && !u.trace.heard && (ending.Finished || time.Since(u.began) > startUp) && u.startsPython() {
		u.assumeTrace()
	}
	changed := u.readOtherwise()
	u.earlier.Unfinished = !ending.Finished || len(changed) > 0
	if err := errors.Join(u.save(true), unmirrored); err != nil || len(changed) == 0 {
		return err
	}
	return ChangedError{changed}
}

// readOtherwise names the files of which the job has read other contents than the sweep's other jobs.
func (u *Use) readOtherwise() (changed []string) {
	changed = append(u.editedBeforeRead(), u.clashed...)
	inPlace, outputs := u.hold.learn()
	for key := range u.misread {
		if !u.wrote[key] && !outputs[key] {
			changed = append(changed, key)
		}
	}
	for key, file := range u.files {
		if digest, known := inPlace[key]; known && digest != file.Digest && !u.wrote[key] {
			changed = append(changed, key)
			u.files[key] = results.CodeFile{Digest: digest} // what stands for its line's code is what the others read
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

var logEnding = regexp.MustCompile(`\.(?:log|out|txt|csv|jsonl)$`)

// findOutputs tells which of the files that the command names are the job's to write:
// those that it has made, and, where no trace says so, logs that changed as it ran.
func (u *Use) findOutputs() {
	for _, path := range u.unborn {
		if isFile(path) && !within(realPath(path), u.hold.runFolder()) {
			u.wrote[u.hold.namedKey(path)] = true
		}
	}
	for _, m := range mentions(u.program.Words) {
		info, err := os.Stat(m.path)
		if err == nil && !u.trace.heard && u.copyDir == "" && logEnding.MatchString(m.path) && !info.ModTime().Before(u.trace.began) && u.wasChanged(m.path) {
			u.wrote[u.hold.namedKey(m.path)] = true
		}
	}
}

func (u *Use) wasChanged(path string) bool {
	file, named := u.named[u.hold.namedKey(path)]
	return named && u.hold.digests.of(u.hold.absolute(path)) != file.Digest
}
