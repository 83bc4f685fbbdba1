package scriptlog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEvaluationsAreNeverTrainingRows(t *testing.T) {
	const training, evaluation, want = "return,steps\n1,5\n2,7\n", "return,steps\n500,500\n", "1 in 5, 0s; 2 in 7, 0s"
	table, board := Source{Format: CSV}, Source{Format: TensorBoard}
	played, evaluated := opening(10)+logged(10, 5, 1, 5)+logged(10, 12, 2, 7), opening(10)+logged(10, 5, 500, 500)
	check(t, []example{
		{name: "by name", source: table, want: want, note: "leaves out eval.csv", files: files{"train.csv": training, "eval.csv": evaluation}},
		{name: "by folder", source: table, want: want, note: "leaves out testEnv/log.csv", files: files{"log.csv": training, "testEnv/log.csv": evaluation}},
		{name: "by a column", source: table, want: want, files: files{"log.csv": "Split,return,steps\ntest,9,9\ntrain,1,5\ntrain,2,7\n"}},
		{name: "by a member", source: Source{Format: JSONLines}, want: want, files: files{"log.jsonl": `{"return": 1, "steps": 5, "mode": "train"}
{"return": 9, "steps": 9, "eval": true}
{"return": 9, "steps": 9, "mode": "eval"}
{"return": 2, "steps": 7}`}},
		{name: "only one says train", source: table, want: want, files: files{"train.csv": training, "greedy.csv": evaluation}},
		{name: "a run called test", source: table, want: want, files: files{"test/log.csv": training}},
		{name: "in doubt", source: table, fault: "greedy.csv, log.csv, which are not plainly one series", files: files{"log.csv": training, "greedy.csv": evaluation}},
		{name: "the doubt settled", source: Source{Format: CSV, Path: "log.csv"}, want: want, files: files{"log.csv": training, "greedy.csv": evaluation}},
		{name: "no others", source: table, fault: "has returns only of evaluations", note: "leaves out", files: files{"config.csv": "a,b\n1,2\n", "eval.csv": evaluation}},
		{name: "two writers", source: board, want: want, note: "leaves out eval/", files: files{"train/events.out.tfevents.1": played, "eval/events.out.tfevents.1": evaluated}},
		{name: "add_scalars", source: board, fault: "not plainly one series", files: files{"r_a/events.out.tfevents.1": played, "r_b/events.out.tfevents.1": evaluated}},
		{name: "another's purge", source: board, want: want, files: files{"events.out.tfevents.1": played, "losses/events.out.tfevents.2": opening(11) + event(11, 0, message(7, whole(1, 1)))}},
	})
}

// A script plays on, is killed, and goes on from a checkpoint that is behind its logs.
func TestAResumedRunGivesTheRowsOfAnUnbrokenOne(t *testing.T) {
	const episodes, length = 40, 10
	formats := map[string]func(attempt, lane, i int, time float64, fresh bool) (name, text string){
		TensorBoard: func(attempt, lane, i int, time float64, fresh bool) (name, text string) {
			if fresh {
				text = opening(time)
			}
			return fmt.Sprintf("events.out.tfevents.%d.%d", attempt, lane), text + logged(time, (i+1)*length, float32(i), length)
		},
		Monitor: func(attempt, lane, i int, time float64, fresh bool) (name, text string) {
			if fresh && attempt == 0 {
				text = "#{\"t_start\": 1000}\nr,l,t\n"
			}
			return fmt.Sprintf("%d.monitor.csv", lane), text + fmt.Sprintf("%d,%d,%v\n", i, length, time-1000*float64(attempt+1))
		},
		CSV: func(_, _, i int, _ float64, fresh bool) (name, text string) {
			if fresh {
				text = "return,steps\n"
			}
			return "log.csv", text + fmt.Sprintf("%d,%d\n", i, length)
		},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 90 {
		format := []string{TensorBoard, Monitor, CSV}[trial%3]
		s, lanes, next := Source{Format: format, Dir: t.TempDir(), Resumed: true}, 1+random.IntN(2), 0
		for attempt, end := range []int{5 + random.IntN(10), 20 + random.IntN(10), episodes} {
			if attempt > 0 {
				s.Attempts = append(s.Attempts, s.Mend())
			}
			for i := next; i < end; i++ {
				name, text := formats[format](attempt, i%lanes, i, float64(1000*(attempt+1)+1+i-next), i-next < lanes)
				if i == end-1 && end < episodes && random.IntN(2) == 0 {
					text = text[:len(text)-3]
				}
				appendTo(t, filepath.Join(s.Dir, name), text)
			}
			next = end - 1 - random.IntN(3)
		}
		log, err := s.Read(func(string) {})
		if err != nil {
			t.Fatalf("trial %d, %s: %v", trial, format, err)
		}
		var got, want []int
		for e := range log.All {
			got, want = append(got, int(e.Return)), append(want, e.Index)
		}
		if len(got) != episodes || !slices.Equal(got, want) {
			t.Errorf("trial %d, %s in %d lanes: got %v", trial, format, lanes, got)
		}
	}
}

func appendTo(t *testing.T, path, text string) {
	before, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append(before, text...), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestASolvedTasksEqualEpisodesAreNoRepeats(t *testing.T) {
	rows := strings.Repeat("500,500\n", 3)
	s := Source{Format: CSV, Resumed: true, Attempts: []map[string]int{{"log.csv": 3}}}
	check(t, []example{{source: s, files: files{"log.csv": "return,steps\n" + rows + rows}, want: strings.Repeat("; 500 in 500, 0s", 6)[2:]}})
}

func TestAnEmptyFileOfAnEarlierAttemptIsPassedOver(t *testing.T) {
	check(t, []example{{source: Source{Format: TensorBoard, Resumed: true}, want: "1 in 5, 1s", files: files{eventFile: "", eventFile + "2": opening(1) + logged(2, 5, 1, 5)}}})
}

func TestWhatCannotFitIsAnError(t *testing.T) {
	check(t, []example{{source: Source{Format: CSV, MostBytes: 100_000}, fault: "the program need not run", files: files{"log.csv": "return,steps\n" + strings.Repeat("1,1\n", 10_000)}}})
}
