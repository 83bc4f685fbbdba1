package results

import "testing"

func TestPatternsMatchPathsAsPythonsDo(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"*.yaml", "a.yaml", true}, {"*.yaml", "deep/a.yaml", false}, {"*", ".hidden", false}, {".env", ".env", true},
		{"**/*.yaml", "a.yaml", true}, {"**/*.yaml", "very/deep/a.yaml", true}, {"**/*.yaml", ".git/a.yaml", false},
		{"**", "deep/a", true}, {"*/task.yaml", "a/task.yaml", true}, {"*/task.yaml", "a", false},
	} {
		if got := MatchesPath(c.pattern, c.name); got != c.want {
			t.Errorf("%q against %q: got %v", c.pattern, c.name, got)
		}
	}
}
