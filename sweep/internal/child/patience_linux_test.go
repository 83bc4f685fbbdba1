package child

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestAPauseCountsAsOneSpell(t *testing.T) {
	const limit = 20 * time.Millisecond
	p, tries := patience{keeper: &keeper{}, limit: limit, left: limit}, 0
	err := p.wait(func(time.Time) error {
		if tries++; tries > 2 {
			return nil
		}
		time.Sleep(2 * limit) // as if this process were stopped
		return os.ErrDeadlineExceeded
	})
	if err != nil {
		t.Errorf("after %d tries: %v", tries, err)
	}
}

func TestASuspendedProgramGoesOn(t *testing.T) {
	const timeout = time.Second
	p := start(t.Context(), t, 0, `echo up; read -r line; echo "$line"`)
	readLine(t, p)
	p.command.Timeout = timeout
	if err := syscall.Kill(-p.pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(3*timeout/2, func() { _ = syscall.Kill(-p.pid, syscall.SIGCONT) })
	if err := p.Send(7); err != nil {
		t.Fatal(err)
	}
	if got := readLine(t, p); got != "7" {
		t.Errorf("got %q", got)
	}
}
