package scriptlog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlsweep/results/npz"
	"rlsweep/rl"
)

type files map[string]string

func write(t testing.TB, all files) (dir string) {
	dir = filepath.Join(t.TempDir(), "a [job]")
	for name, text := range all {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func grow(t testing.TB, path string, n int, record func(i int) string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	buffered := bufio.NewWriter(file)
	for i := range n {
		_, _ = buffered.WriteString(record(i))
	}
	if err := errors.Join(err, buffered.Flush(), file.Close()); err != nil {
		t.Fatal(err)
	}
}

type example struct {
	name              string
	source            Source
	files             files
	want, note, fault string
}

func check(t *testing.T, examples []example) {
	for _, c := range examples {
		var notes string
		if c.source.Dir = write(t, c.files); c.source.Path != "" {
			c.source.Path = filepath.Join(Literal(c.source.Dir), c.source.Path)
		}
		result, err := c.source.Read(func(text string) { notes += text })
		var got []string
		for e := range cmp.Or(result.Episodes, new(Episodes)).All {
			got = append(got, strings.Replace(fmt.Sprintf("%v in %d %v, %vs", e.Return, e.Steps, e.Stats, e.PlaySeconds), " map[]", "", 1))
		}
		for _, e := range result.Evaluations {
			got = append(got, fmt.Sprintf("after %d: %v in %d", e.AfterSteps, e.Episodes[1].Return, e.Episodes[1].Steps))
		}
		if text := strings.Join(got, "; "); c.want != "" && text != c.want || (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s: got %q, and %v", c.name, text, err)
		}
		if (notes == "") != (c.note == "") || !strings.Contains(notes, c.note) {
			t.Errorf("%s: noted %q", c.name, notes)
		}
	}
}

const monitored = "#{\"t_start\": 100.0, \"env_id\": \"CartPole-v1\"}\nr,l,t\r\n1.5,5,1.0\r\n2.5,7,4.0\r\n"

func TestMonitorFiles(t *testing.T) {
	var evaluations bytes.Buffer
	archive := npz.NewWriter(&evaluations)
	archive.Wholes("timesteps", []int64{4, 12})
	archive.Array(rl.Array{Name: "results", Shape: []int{2, 2}, Values: []float64{1, 2, 3, 4}})
	archive.Array(rl.Array{Name: "ep_lengths", Shape: []int{2, 2}, Values: []float64{5, 6, 7, 8}})
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	const both = "1.5 in 5, 1s; 2.5 in 7, 3s"
	monitor := Source{Format: Monitor}
	check(t, []example{
		{name: "in time order", source: monitor, want: "1.5 in 5, 1s; 9 in 3 map[is_success:1], 2s; 2.5 in 7, 1s",
			files: files{"logs/0.monitor.csv": monitored, "logs/1.monitor.csv": "#{\"t_start\": 102.5}\nr,l,t,is_success,goal\n9,3,0.5,True,\"[1,\n2]\"\n", "logs/2.monitor.csv": "#{}\nr,l,t\n"}},
		{name: "with carriage returns alone", source: monitor, want: both, files: files{"monitor.csv": strings.NewReplacer("\r\n", "\r", "\n", "\r").Replace(monitored)}},
		{name: "with those after its opening", source: monitor, want: both, files: files{"monitor.csv": strings.ReplaceAll(monitored, "\r\n", "\r")}},
		{name: "with those doubled", source: monitor, want: both, files: files{"monitor.csv": strings.ReplaceAll(monitored, "\r", "\r\r")}},
		{name: "appended to", source: monitor, want: both + "; 3 in 1, 0s", files: files{"monitor.csv": monitored + "3,1,0.5\n"}},
		{name: "evaluated", source: monitor, want: both + "; after 4: 2 in 6; after 12: 4 in 8", note: "leaves out test.monitor.csv",
			files: files{"monitor.csv": monitored, "test.monitor.csv": "#{}\nr,l,t\n1,5,1\n2,6,2\n3,7,3\n4,8,4\n", "best/evaluations.npz": evaluations.String()}},
		{name: "named for evaluation", source: monitor, want: both, note: "leaves out eval/monitor.csv", files: files{"retrieval/monitor.csv": monitored, "eval/monitor.csv": monitored}},
		{name: "a path", source: Source{Format: Monitor, Path: "a*"}, want: both, files: files{"a1/monitor.csv": monitored, "b/monitor.csv": monitored}},
		{name: "missing", source: monitor, files: files{"model.zip": ""}, fault: "the files in the job's folder: model.zip"},
		{name: "empty", source: monitor, files: files{"monitor.csv": ""}, fault: "monitor.csv, which is empty"},
		{name: "no episode", source: monitor, files: files{"monitor.csv": "#{}\nr,l,t\n"}, fault: `has no episode; the columns found: "l", "r", "t"`},
		{name: "cut", source: monitor, files: files{"monitor.csv": monitored + "3,1"}, fault: "is cut short"},
		{name: "no last newline", source: monitor, want: both, files: files{"monitor.csv": strings.TrimSpace(monitored)}},
		{name: "garbled", source: monitor, files: files{"monitor.csv": monitored + "\x00\x003,1,5\n"}, fault: "for r in line 5, which is no number"},
		{name: "two in a line", source: monitor, files: files{"monitor.csv": monitored + "3,13,1,5\n"}, fault: "has 4 fields in line 5, and 3 columns"},
		{name: "cut evaluations", source: monitor, files: files{"monitor.csv": monitored, "evaluations.npz": evaluations.String()[:200]}, fault: "evaluations.npz, which cannot be read"},
	})
}

func TestCSV(t *testing.T) {
	const both = "1 in 5 map[loss:0.5], 0s; 2 in 7, 0s"
	plain := Source{Format: CSV}
	check(t, []example{
		{name: "plain", source: plain, want: both, files: files{"log.csv": "return,steps,loss\n1,5,0.5\n2,7,\n", "config.csv": "a\n\"", "empty.csv": ""}},
		{name: "from a spreadsheet", source: plain, want: both, files: files{"log.csv": "\uFEFF\"loss\", return , steps,,who\r\n0.5, 1, 5.0,0,me\r\n\r\n \r\n,2,7,1,me"}},
		{name: "rows between episodes", source: Source{Format: CSV, Path: "*.txt", Return: "score", TotalSteps: "at"}, want: both, files: files{"log.txt": "at,score,loss\n3,,0.5\n5,1,\n12,2,\n"}},
		{name: "a running count", source: plain, note: "read.total_steps", files: files{"log.csv": "return,steps\n0," + strings.Join(strings.Split("0123456789", ""), "\n0,")}},
		{name: "no lengths", source: plain, files: files{"log.csv": "return,length\n1,5\n"}, fault: "has no steps; name an episode's length with read.steps"},
		{name: "no return", source: plain, files: files{"log.csv": "return,steps\n1,5\n,7\n"}, fault: "has a length and no return in line 3"},
		{name: "backwards", source: Source{Format: CSV, TotalSteps: "at"}, files: files{"log.csv": "return,at\n1,5\n1,2\n"}, fault: "gives episode 1 a length of -3"},
		{name: "cut", source: plain, files: files{"log.csv": "return,steps\n1,5\n2"}, fault: "is cut short"},
	})
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"tabs":               "return\tsteps\n1.5\t5\n2\t7\n",
		"decimal commas":     "return;steps\n1,5;5\n2;7\n",
		"capitals":           "Return,Steps\n1.5,5\n2,7\n",
		"a title":            "The return of run 3, by steps\n\nreturn,steps\n1.5,5\n2,7\n",
		"a repeated header":  "return,steps\n1.5,5\nsteps,return\n7,2\n",
		"NumPy's":            "# return,steps\n1.5e+00,5.0e+00\n2.0e+00,7.0e+00\n",
		"NumPy's spaces":     "# return steps\n1.5e+00 5.0e+00\n2.0e+00 7.0e+00\n",
		"a row with a #":     "who,return,steps\n#1,1.5,5\n# a remark\n#2,2,7\n",
		"RLlib's first rows": "return,steps\nnan,nan\nnan,nan\n1.5,5\n2,7\n",
	} {
		check(t, []example{{name: name, source: Source{Format: CSV}, files: files{"log.csv": text}, want: "1.5 in 5, 0s; 2 in 7, 0s"}})
	}
	check(t, []example{
		{name: "thousands or decimals", source: Source{Format: CSV}, files: files{"log.csv": "return;steps\n1;1.000\n"}, fault: "may be thousands or decimals"},
		{name: "a later nan", source: Source{Format: CSV}, files: files{"log.csv": "return,steps\n1,5\nnan,5\n2,5\n"}, want: "1 in 5, 0s; NaN in 0, 0s"},
		{name: "a null for nan", source: Source{Format: JSONLines}, want: "1 in 5, 0s; NaN in 0, 0s", files: files{"log.jsonl": `{"return": 1, "steps": 5}
{"return": null, "steps": null}
{"return": null, "steps": 5}`}},
		{name: "infinite from the start", source: Source{Format: JSONLines}, want: "-Inf in 0, 0s", files: files{"log.jsonl": `{"return": -Infinity, "steps": 5}
{"return": 1, "steps": 5}`}},
		{name: "only nan", source: Source{Format: CSV}, files: files{"log.csv": "return,steps\nnan,5\n"}, want: "NaN in 0, 0s"},
	})
}

func TestLinesOfJSON(t *testing.T) {
	const both = "1 in 5 map[train.loss:0.5], 0s; 2 in 7, 0s"
	nested := Source{Format: JSONLines, Return: "episode.r", Steps: "episode.l"}
	check(t, []example{
		{name: "nested", source: nested, want: both, files: files{"log.jsonl": `{"train":{"loss":0.5}}` + "\nstarting\n" + `{"episode":{"r":1,"l":5}}` + "\r\n" + `{"episode.r":[2],"episode.l":"7"}`}},
		{name: "cut", source: nested, fault: "is cut short", files: files{"log.jsonl": `{"episode":{"r":1,"l":5}}` + "\n" + `{"episode":{"r"`}},
		{name: "other names", source: nested, fault: `the names found: "len", "reward"`, files: files{"log.jsonl": `{"reward":1,"len":5}`}},
	})
}

func TestPrintedText(t *testing.T) {
	text := func(pattern string) Source {
		compiled, err := CompilePattern(pattern)
		if err != nil {
			t.Fatal(err)
		}
		s := Source{Format: Text, Pattern: compiled, Path: "out.log"}
		if compiled.SubexpIndex("total_steps") >= 0 {
			s.TotalSteps = "total_steps"
		}
		return s
	}
	check(t, []example{
		{name: "groups", source: text(`R=(?P<return>\S+) L=(?P<steps>\S+)(?: eps=(?P<eps>\S+))?`), want: "1 in 5 map[eps:0.5], 0s; -2 in 1200, 0s",
			files: files{"out.log": "hello\nR=[1.] L=5, eps=0.5\nR=-2 L=1,200"}},
		{name: "over lines", source: text(`(?s)mean +\| (?P<return>\S+).*?total +\| (?P<total_steps>\d+)`), want: "1 in 5, 0s; 2 in 7, 0s",
			files: files{"out.log": "mean | 1 |\ntotal | 5 |\n" + strings.Repeat("-\n", leastWindow) + "mean | 2 |\nfps | 3\ntotal | 12 |\n"}},
		{name: "no match", source: text(`R=(?P<return>\S+)`), fault: "nothing that read.pattern matches", files: files{"out.log": "hello\n"}},
		{name: "no number", source: text(`R=(?P<return>\S+)`), fault: `has "high" for return`, files: files{"out.log": "R=1\nR=high\n"}},
	})
	if _, err := CompilePattern(`(?P<reward>\d+)`); err == nil {
		t.Error("took a pattern with no return")
	}
}

func TestFilesFromBeforeArePassedOver(t *testing.T) {
	s := Source{Format: Monitor, Dir: write(t, files{"old.monitor.csv": monitored, "monitor.csv": ""})}
	s.Stale = s.Present()
	grow(t, s.Dir+"/monitor.csv", 1, func(int) string { return monitored })
	if result, err := s.Read(func(string) {}); err != nil || result.Len() != 2 {
		t.Errorf("got %v, and %v", result, err)
	}
}

func TestALogIsFollowedByteByByte(t *testing.T) {
	for format, c := range map[string]struct{ name, text string }{
		Monitor:     {"monitor.csv", monitored},
		CSV:         {"log.csv", "\uFEFFnote,return,steps\n\"a\nb\",1.5,5\n,2.5,7\n"},
		TensorBoard: {eventFile, opening(1) + logged(2, 5, 1.5, 5) + logged(3, 12, 2.5, 7)},
	} {
		s := Source{Format: format, Dir: write(t, files{c.name: ""})}
		follower, path, steps := s.Follow(), filepath.Join(s.Dir, c.name), 0
		var got []float64
		for range 2 { // and then it is written anew
			if err := os.Truncate(path, 0); err != nil {
				t.Fatal(err)
			}
			for i := range len(c.text) {
				grow(t, path, 1, func(int) string { return c.text[i : i+1] })
				steps = follower.Poll(func(r float64) { got = append(got, r) })
			}
			if !slices.Equal(got, []float64{1.5, 2.5}) || steps != 12 {
				t.Errorf("%s: got %v in %d steps", format, got, steps)
			}
		}
	}
}

func TestCarriageReturnsEndLinesIfOneEndsTheHeader(t *testing.T) {
	const both = "1 in 2, 0s; 3 in 4, 0s"
	csv := Source{Format: CSV}
	check(t, []example{
		{name: "alone", source: csv, want: both, files: files{"log.csv": "A title\rnote,return,steps\r\"a\rb\",1,2\r,3,4\r"}},
		{name: "pasted into rows", source: csv, want: both, files: files{"log.csv": "return,steps\n1\r,2\n3\r,4\n"}},
		{name: "over many windows", source: csv, want: "1 in 2, 0s" + strings.Repeat("; 3 in 4, 0s", 9000), files: files{"log.csv": "return,steps\r1,2\r" + strings.Repeat("3,4\r", 9000)}},
		{name: "with a bad row", source: csv, fault: "in line 3", files: files{"log.csv": "return,steps\r1,2\r3,4,5\r"}},
	})
}
