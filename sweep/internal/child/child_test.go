package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func start(ctx context.Context, t *testing.T, timeout time.Duration, script string, args ...string) *Process {
	t.Helper()
	p, err := Start(ctx, Command{Args: append([]string{"sh", "-c", script, "sh"}, args...), Timeout: timeout, TimeoutKey: "env.timeout"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func readLine(t *testing.T, p *Process) string {
	t.Helper()
	line, err := p.ReadLine()
	if err != nil {
		t.Fatal(err)
	}
	return string(line)
}

func TestLinesAndArgumentsPassAsTheyAre(t *testing.T) {
	const argument = `a b; $(echo "c") *`
	t.Setenv("OMP_NUM_THREADS", "3")
	p := start(t.Context(), t, 0, `printf '%s\r\n\n' "$1"; cat; printf "$OMP_NUM_THREADS"`, argument)
	if err := p.Send([]int{1, 2}); err != nil {
		t.Fatal(err)
	}
	p.CloseInput()
	for _, want := range []string{argument, "[1,2]", "3"} {
		if got := readLine(t, p); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if _, err := p.ReadLine(); !errors.Is(err, io.EOF) {
		t.Errorf("after a clean exit got %v", err)
	}
}

const crashDump = `assertion failed
Fatal Python error: Aborted

Thread 0x00007f01 (most recent call first):
  File "/home/me/viewer.py", line 9 in draw

Current thread 0x00007f02 (most recent call first):
  File "/usr/lib/python3.12/ctypes/__init__.py", line 525 in string_at
  File "/home/me/maze.py", line 52 in step
  File "/home/me/wrappers.py", line 7 in step

Extension modules: numpy._core._multiarray_umath (total: 1)
`

func TestFailuresSayWhatHappened(t *testing.T) {
	const brief = 100 * time.Millisecond
	for _, c := range []struct {
		script  string
		timeout time.Duration
		want    string
	}{
		{"echo one >&2; echo two >&2; exit 3", 0, "sh exited with status 3; its stderr ends: two\n    one\n    two"},
		{`printf '10%%\r20%%\rout of memory\n' >&2; exit 3`, 0, "sh exited with status 3; its stderr ends: out of memory\n    10%\n    20%\n    out of memory"},
		{"kill -KILL $$", 0, "sh was killed by SIGKILL, " + likelyCauses[syscall.SIGKILL]},
		{`printf 'Traceback (most recent call last):\n  File "a"\nKeyError: 1\n' >&2; yes a warning | head -20 >&2; exit 1`, 0, "KeyError: 1" + strings.Repeat("\n    a warning", tailLines)},
		{"cat >&2 <<'END'\n" + crashDump + "END\nkill -ABRT $$", 0, `SIGABRT, as compiled code crashed under "/home/me/maze.py", line 52 in step` + "\n    assertion failed"},
		{"sleep 600 & exit 4", 0, "sh exited with status 4"},
		{"seq 100000 >&2; exit 1", 0, "    99999\n    100000"},
		{"printf half; exec sleep 600", brief, "sh sent no line for 100ms; have it flush each one, or raise env.timeout"},
		{"exec sleep 600 >&-", brief, "raise env.timeout"},
		{"exec cat /dev/zero", 0, "sh sent a line of over 1048576 bytes, the limit"},
	} {
		_, err := start(t.Context(), t, c.timeout, c.script).ReadLine()
		if err == nil || !strings.HasSuffix(err.Error(), c.want) || len(err.Error()) > 2*tailBytes {
			t.Errorf("%s: got %v, want an error that ends in %q", c.script, err, c.want)
		}
	}
}

func TestSendingToAProgramThatNeverReadsTimesOut(t *testing.T) {
	err := start(t.Context(), t, 100*time.Millisecond, "exec sleep 600").Send(strings.Repeat("x", 4*MaxLine))
	if err == nil || !strings.Contains(err.Error(), "env.timeout") {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptIsNotTheProgramsFailure(t *testing.T) {
	for _, script := range []string{"trap '' TERM; echo up; sleep 600", "trap 'exit 0' TERM; echo up; sleep 600 & wait"} {
		ctx, cancel := context.WithCancel(t.Context())
		p := start(ctx, t, 0, script)
		readLine(t, p)
		cancel()
		if _, err := p.ReadLine(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", script, err)
		}
	}
}

func TestMistakenCommandsAreExplained(t *testing.T) {
	if err := Check([]string{"python mine.py"}); err == nil || !strings.Contains(err.Error(), "write a list") {
		t.Errorf("shell text: got %v", err)
	}
	if _, err := Start(t.Context(), Command{Args: []string{"no-such-program"}}); err == nil || !strings.Contains(err.Error(), "not found") {
		t.Errorf("a missing program: got %v", err)
	}
	script := filepath.Join(t.TempDir(), "my script")
	if err := os.WriteFile(script, []byte("print(1)\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := Check([]string{script}); err != nil {
		t.Errorf("a path with a space: got %v", err)
	}
	p, err := Start(t.Context(), Command{Args: []string{script}})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if _, err := p.ReadLine(); err == nil || !strings.Contains(err.Error(), "#!") {
		t.Errorf("a script with no interpreter: got %v", err)
	}
}
