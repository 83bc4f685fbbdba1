package report_test

import (
	"fmt"
	"regexp"
	"rlsweep/results"
	"rlsweep/results/rank"
	"rlsweep/results/report"
	. "rlsweep/results/resultstest"
	"rlsweep/results/score"
	"slices"
	"strings"
	"testing"
)

func figuresBy(t *testing.T, f *results.Folder, by score.Rule, where ...string) map[string]string {
	t.Helper()
	out := NewFolder(t)
	Must(t, report.Write(t.Context(), f, report.Options{Query: rank.Query{Rule: by, Where: where}, To: out.Path("report.html"), Figures: out.Dir(), Formats: []string{"svg"}}))
	return Contents(t, out)
}

func TestALabelKeepsItsStyleWhereverItRanks(t *testing.T) {
	f := NewFolder(t)
	for e, env := range []string{"a/b", "a:b"} {
		for l, label := range []string{"one", "two"} {
			job := LanderJob(fmt.Sprint(e, l), 0, "")
			job.Env, job.Label = env, label
			Must(t, f.Save(job, results.Outputs{}, ResultOf(0, float64(e^l))))
		}
	}
	all, some := figuresBy(t, f, score.Rule{}), figuresBy(t, f, score.Rule{}, "label=two")
	// A legend's line comes just before its words.
	key := regexp.MustCompile(`(stroke:#\w+;[^"]*)" />\s*<text[^>]*>(?:\d\. )?two<`)
	for i, svg := range []string{all["1-a_b-return-by-steps.svg"], all["2-a_b-return-by-episodes.svg"], all["curves.svg"], all["profile.svg"], some["1-a_b-return-by-steps.svg"]} {
		if found := key.FindStringSubmatch(svg); found == nil || !strings.Contains(found[1], "#D55E00") || !strings.Contains(found[1], "dasharray:5,2") {
			t.Errorf("figure %d draws the second label as %q", i, found)
		}
	}
	if texts := svgTexts(t, all["2-a_b-cost.svg"]); !slices.Contains(texts, "a:b, 4 episodes") {
		t.Errorf("no title names the environment among %q", texts)
	}
}

func TestCurvesFollowWhatIsScored(t *testing.T) {
	f := BudgetFolder(t)
	for by, want := range map[score.Rule]string{
		{AtSteps: 35}:    "10:1 20:2 30:4",
		{Evals: true}:    "20:2 25:20 60:200",
		{Metric: "loss"}: "40:5 60:3",
	} {
		r, err := rank.Read(t.Context(), rank.Query{Rule: by, Curves: true}, f)
		Must(t, err)
		var points []string
		for _, p := range r.Groups[0].Leader().Runs[0].Learning {
			points = append(points, fmt.Sprintf("%v:%v", p.Steps, p.Value))
		}
		if got := strings.Join(points, " "); got != want {
			t.Errorf("%+v: the curve is %s, want %s", by, got, want)
		}
	}
	// The y axis reaches the last evaluation's 200, and no training return is above 32.
	for _, name := range []string{"return-by-steps.svg", "return-by-episodes.svg"} {
		RequireText(t, strings.Join(svgTexts(t, figuresBy(t, f, score.Rule{Evals: true})[name]), "|"), "evaluation return", "|200|")
	}
}

func TestKeysThatMakeOneFileNameKeepTheirOwnFigures(t *testing.T) {
	f := NewFolder(t)
	for i := range 4 {
		SaveScores(t, f, fmt.Sprint(i), fmt.Sprintf(`"args.a/%[1]s":%d,"args.A:%[1]s":%[3]d`, strings.Repeat("é", 150), i%2, i/2), float64(i))
	}
	effects := 0
	for name := range figuresBy(t, f, score.Rule{}) {
		if strings.HasPrefix(name, "effect-") {
			effects++
		}
	}
	if effects != 2 {
		t.Errorf("two keys have %d figures", effects)
	}
}
