package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAnotherModuleGetsTheWholeTool(t *testing.T) {
	const root, example = "../../..", "../../../examples/extend"
	dir := t.TempDir()
	// Go completes this copy of the example's go.mod, as go mod tidy would for a user.
	for name, from := range map[string]string{"go.mod": example, "go.sum": root} {
		text, err := os.ReadFile(filepath.Join(from, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), text, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	command := exec.CommandContext(t.Context(), "go", "run", "-mod=mod", "-modfile", filepath.Join(dir, "go.mod"), ".",
		"run", "grid.yaml", "--out", filepath.Join(dir, "run"))
	command.Dir = example
	output, err := command.CombinedOutput()
	// The shortest walk is 8 steps.
	if best := regexp.MustCompile(`(?m)^ +1 +tabular-q +0 +-8\.0`); err != nil || !best.Match(output) {
		t.Errorf("%v\n%s", err, output)
	}
}
