package trainer

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// resuming is a trainer whose script has its folder as $1, kept_episodes as $2, and
// a function that plays the episodes with the returns from one number to another.
func resuming(script string) Settings {
	const play = `play() { for i in $(seq $1 $2); do echo "{\"return\": $i, \"steps\": 2}"; done; }; from() { echo "{\"resume_from\": $1}"; }; `
	return Settings{Command: []string{"sh", "-c", play + script, "sh", "{job_dir}", "{kept_episodes}"}, Resume: true, Grace: 60}
}

var oneToSix = []float64{1, 2, 3, 4, 5, 6}

func TestAttemptsAreJoined(t *testing.T) {
	for _, c := range []struct{ name, first, second, note string }{
		{name: "from what was kept", first: "play 1 4", second: "play $(($2+1)) 6"},
		{name: "behind", first: "play 1 2; play 13 14", second: "from 2; play 3 6"},
		{name: "from the start", first: "play 11 14", second: "from 0; play 1 6"},
		{name: "with nothing left", first: "play 1 8", second: "from 8"},
		{name: "ahead", first: `play 1 2; touch "$1/saved"`, second: `if [ -e "$1/saved" ]; then from 4; play 5 6; else play 1 6; fi`, note: "trains again"},
	} {
		job := newJob(t, Request{Episodes: 6})
		if _, w, err := try(t, resuming(c.first+"; exit 1"), job, 0); err == nil || !w.further || !strings.Contains(err.Error(), job.Folder.JobFiles(job.JobID).Rows) {
			t.Fatalf("%s: the first attempt gave %v", c.name, err)
		}
		result, w, err := try(t, resuming(c.second), job, 0)
		if got := returns(result.Episodes); err != nil || !slices.Equal(got, oneToSix) || result.Episodes[5].Index != 5 {
			t.Errorf("%s: got %v, and %v", c.name, got, err)
		}
		if notes := strings.Join(w.notes, ""); w.episodes != 6 || w.steps != 12 || !strings.HasPrefix(notes, c.note) || (notes == "") != (len(w.earlier) == 1) {
			t.Errorf("%s: the attempt was told %+v", c.name, w)
		}
	}
}

func TestRowsInTheGraceAreKept(t *testing.T) {
	const saves = `trap 'sleep 1; play 3 4; exit 0' TERM; play 1 2; while :; do sleep 0.05; done`
	for name, script := range map[string]string{"alone": saves, "under a shell that dies": "(" + saves + "); true"} {
		job, s := newJob(t, Request{}), resuming(script)
		if _, w, err := try(t, s, job, 2); !errors.Is(err, context.Canceled) || !w.further {
			t.Fatalf("%s: got %v", name, err)
		}
		if result, _, err := try(t, resuming("from 4; play 5 6"), job, 0); !slices.Equal(returns(result.Episodes), oneToSix) {
			t.Errorf("%s: got %v, and %v", name, returns(result.Episodes), err)
		}
	}
}

func TestOnlyMoreRowsThanEverAreProgress(t *testing.T) {
	job := newJob(t, Request{Episodes: 9})
	for i, c := range []struct {
		last    string
		further bool
	}{{"4", true}, {"2", false}, {"4", false}, {"5", true}} {
		if _, w, _ := try(t, resuming("from 0; play 1 "+c.last), job, 0); w.further != c.further || len(w.earlier) != i {
			t.Errorf("attempt %d: %+v", i, w)
		}
	}
}

func TestAProgramThatStartsAfreshInSilenceFails(t *testing.T) {
	for _, request := range []Request{{Episodes: 6}, {TotalSteps: 12, MaxSteps: 2}} {
		job := newJob(t, request)
		_, _, _ = try(t, resuming("play 1 3"), job, 0)
		if _, _, err := try(t, resuming("play 1 6"), job, 0); err == nil || !strings.Contains(err.Error(), "though 3 episodes were kept") {
			t.Errorf("got %v", err)
		}
		if result, _, err := try(t, resuming("play 1 6"), job, 0); !slices.Equal(returns(result.Episodes), oneToSix) {
			t.Errorf("then got %v, and %v", returns(result.Episodes), err)
		}
	}
}

func TestAWrongResumeFromFails(t *testing.T) {
	for script, want := range map[string]string{"from -1": "whole number", `from '"2"'`: "whole number", "play 1 1; from 1": "too late", "from 3": "later episode than was kept: 3, not 0"} {
		if _, err := runOnce(t, resuming(script), Request{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestACrashLeavesRowsThatNoAttemptBuildsOn(t *testing.T) {
	job := newJob(t, Request{})
	_, _, err := try(t, Settings{Command: []string{"sh", "-c", `echo '{"return": 7, "steps": 1}'; exit 1`}}, job, 0)
	path := job.Folder.JobFiles(job.JobID).Rows
	if text, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || !bytes.HasSuffix(text, []byte(`"row":{"return": 7, "steps": 1}}`+"\n")) {
		t.Errorf("got %q, and %v", text, err)
	}
	if kept := soundLines(path, job.JobID); len(kept) > 0 {
		t.Errorf("would go on from %v", kept)
	}
}

func TestADamagedJournalGivesAPrefix(t *testing.T) {
	path, random := t.TempDir()+"/rows", rand.New(rand.NewPCG(1, 2))
	j := newJournal(path, "id")
	j.open(entry{})
	for i := range 20 {
		j.add(bytes.Repeat([]byte{'a' + byte(i)}, 5), 0)
	}
	j.close()
	whole, _ := os.ReadFile(path)
	lines := bytes.SplitAfter(whole, []byte("\n"))[:20]
	for trial := range 400 {
		at, row := random.IntN(len(whole)), random.IntN(19)
		text, sound := slices.Clone(whole), at/len(lines[0])
		switch trial % 4 {
		case 0:
			text[at] ^= 1 << random.IntN(8)
		case 1:
			text = text[:at]
		case 2:
			text, sound = bytes.Join(slices.Delete(slices.Clone(lines), row, row+1), nil), row
		case 3:
			text, sound = bytes.Join(slices.Insert(slices.Clone(lines), row, lines[row]), nil), row+1
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			t.Fatal(err)
		}
		got := soundLines(path, "id")
		if len(got) != sound || sound > 0 && got[sound-1][0] != 'a'+byte(sound-1) {
			t.Fatalf("trial %d: got %d rows, want %d", trial, len(got), sound)
		}
	}
}

func soundLines(path, jobID string) (lines []string) {
	newJournal(path, jobID).read(func(e entry) bool {
		lines = append(lines, string(e.line))
		return true
	})
	return lines
}
