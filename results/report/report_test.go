package report_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"image/png"
	"io"
	"maps"
	"math"
	"regexp"
	"rlsweep/results"
	"rlsweep/results/report"
	. "rlsweep/results/resultstest"
	"slices"
	"strings"
	"testing"
)

// reportFiles returns the page, and the figures by name.
func reportFiles(t *testing.T, f *results.Folder, formats ...string) (page string, figures map[string]string) {
	t.Helper()
	out := NewFolder(t)
	Must(t, report.Write(t.Context(), f, report.Options{To: out.Path("report.html"), Figures: out.Dir(), Formats: formats}))
	figures = Contents(t, out)
	page = figures["report.html"]
	delete(figures, "report.html")
	return page, figures
}

// svgTexts fails unless svg is well formed.
func svgTexts(t *testing.T, svg string) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		Must(t, err)
		if text, ok := token.(xml.CharData); ok && strings.TrimSpace(string(text)) != "" {
			texts = append(texts, strings.TrimSpace(string(text)))
		}
	}
}

func TestTheReportShowsWhichParameterMattered(t *testing.T) {
	f := NewFolder(t)
	// The variances of the two effects are 2500 and 625. capacity is zipped with reg.
	for i, score := range []float64{100, 150, 200, 250} {
		SaveScores(t, f, fmt.Sprint(i), fmt.Sprintf(`"capacity":%d,"gamma":0.%d,"reg":%d`, 10+i%2, 8+i/2, 1+i%2), score-1, score+1)
	}
	page, figures := reportFiles(t, f, "svg")
	RequireText(t, page, "<strong>gamma</strong> explains 80%", "<strong>capacity / reg</strong> explains 20%", "4 configs, 8 jobs.")
	want := strings.Fields(`cost.svg cumulative-return-by-episodes.svg cumulative-return-by-steps.svg effect-capacity_reg.svg effect-gamma.svg
		heat-gamma-capacity_reg.svg return-by-episodes.svg return-by-steps.svg
		training-time-by-episodes.svg training-time-by-steps.svg`)
	if got := slices.Sorted(maps.Keys(figures)); !slices.Equal(got, want) || strings.Count(page, "<figure>") != len(want) {
		t.Errorf("figures = %v, and the page has %d", got, strings.Count(page, "<figure>"))
	}
	RequireText(t, strings.Join(svgTexts(t, figures["heat-gamma-capacity_reg.svg"]), " "), "100 150 200 250")
	if outside := regexp.MustCompile(`<script|<link|<img|src=|url\(|@import|href="[^#]`).FindString(page); outside != "" {
		t.Errorf("the page is not self-contained: it has %s", outside)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	f := NewFolder(t)
	for i := range 2 {
		job := LanderJob(fmt.Sprint(i), 0, fmt.Sprintf(`"args./../<script>":"<script>\u0000%d"`, i))
		job.Label, job.Env = HostileLabel, "<script>"
		Must(t, f.Save(job, results.Outputs{}, ResultOf(1, float64(i))))
	}
	page, figures := reportFiles(t, f, "svg")
	if strings.Contains(page, "<script") || !strings.Contains(html.UnescapeString(page), HostileLabel) {
		t.Error("the page lets the label become markup, or loses it")
	}
	for name, svg := range figures {
		if svgTexts(t, svg); strings.Contains(svg, "<script") || strings.ContainsAny(name, "/<") {
			t.Errorf("%s lets text become markup or a path", name)
		}
	}
	RequireText(t, strings.Join(svgTexts(t, figures["cost.svg"]), "\n"), HostileLabel)
}

func TestFiguresForPapers(t *testing.T) {
	f := NewFolder(t)
	SaveScores(t, f, "a", "", 1)
	_, figures := reportFiles(t, f, "png", "pdf")
	size, err := png.DecodeConfig(strings.NewReader(figures["return-by-steps.png"]))
	if err != nil || size.Width < 2000 || !strings.HasPrefix(figures["return-by-steps.pdf"], "%PDF-") {
		t.Errorf("the PNG is %d wide (%v), or the PDF is none", size.Width, err)
	}
}

func TestOddFoldersStillGiveASoundPage(t *testing.T) {
	for name, scores := range map[string][][]float64{
		"all alike":     {{0, 0}, {0, 0}},
		"all diverged":  {{Diverges}, {Diverges}},
		"some diverged": {{Diverges, Diverges}, {1, Diverges}},
		"huge":          {{math.MaxFloat64, -math.MaxFloat64}, {1e200, 1e200}},
		"tiny":          {{1e-300}, {2e-300}},
		"close":         {{1e15}, {1e15 + 0.125}},
	} {
		f := NewFolder(t)
		for i, seeds := range scores {
			SaveScores(t, f, fmt.Sprint(i), fmt.Sprintf(`"reg":%d`, i), seeds...)
		}
		page, _ := reportFiles(t, f)
		if bad := regexp.MustCompile(`.{0,40}(NaN|Inf\b|ZgotmplZ)`).FindString(page); bad != "" || !strings.Contains(page, "2 configs") {
			t.Errorf("%s: the page has %q, or lacks its configs", name, bad)
		}
	}
}
