package cli

import (
	"strings"
	"testing"
	"time"
)

func TestStatusSeesALocalRunUntilItIsKilled(t *testing.T) {
	b := newBench(t, hangsOnTheSeventh)
	b.write("stuck", "")
	status := func() string {
		output, err := b.command("status", "out").Output()
		b.must(err)
		return string(output)
	}
	command := b.startUntilHung(2, "out", "-j", "2")
	for deadline := time.Now().Add(time.Minute); !strings.Contains(status(), "6 done, 0 failed, 2 running, 0 queued, 2 pending"); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("during the run: %s", status())
		}
	}
	b.must(command.Process.Kill())
	_ = command.Wait()
	if got := status(); !strings.Contains(got, "6 done, 0 failed, 0 running, 0 queued, 4 pending") {
		t.Errorf("after the kill: %s", got)
	}
}
