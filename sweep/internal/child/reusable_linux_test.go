package child

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
)

// servant says each request on stderr, marks the end of its output, and answers.
const servant = `while read -r request; do
	echo "heard $request" >&2
	case $request in *stray*) sleep 60 & ;; esac
	printf '\000' >&2
	echo '{}'
done`

type sharedLog struct {
	sync.Mutex
	text strings.Builder
}

func (l *sharedLog) Write(data []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(data)
}

func (l *sharedLog) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

func startServant(ctx context.Context, t *testing.T) *Reusable {
	r, err := StartReusable(ctx, Command{Args: []string{"sh", "-c", servant}}, "start", new(any))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func TestAReusedProgramOutlivesOneJobAndEndsWithTheNext(t *testing.T) {
	var first, second sharedLog
	firstJob, endFirst := context.WithCancel((&Family{Log: &first}).Adopt(t.Context()))
	r := startServant(firstJob, t)
	if !r.TakeBack("one", new(any)) {
		t.Fatal("it is not fit for another job")
	}
	endFirst()

	family := &Family{Log: &second}
	secondJob, endSecond := context.WithCancel(family.Adopt(t.Context()))
	if !r.Lend(secondJob, 0) || r.Ask("two", new(any)) != nil {
		t.Fatal("it ended with its first job")
	}
	endSecond()
	if err := r.Ended(); !errors.Is(err, context.Canceled) {
		t.Errorf("the end of its job gives %v", err)
	}
	if strings.Contains(first.String(), "two") || !strings.HasPrefix(second.String(), `heard "start"`) || !strings.Contains(second.String(), "two") {
		t.Errorf("the jobs' logs are %q and %q", &first, &second)
	}
	if programs := family.Programs(); len(programs) != 1 {
		t.Errorf("the second job ran %v", programs)
	}
}

func TestAProgramWithAStrayProcessServesNoOtherJob(t *testing.T) {
	if startServant(t.Context(), t).TakeBack("stray", new(any)) {
		t.Error("it is taken for fit")
	}
}

func TestJobsShareAnIdentityApartFromTheirOwnVariables(t *testing.T) {
	identity := func(variables ...string) string {
		text, _ := Identity((&Family{Env: variables}).Adopt(t.Context()), Command{Args: []string{"sh"}})
		return text
	}
	if identity("SWEEP_JOB=a") != identity("SWEEP_JOB=b") {
		t.Error("a job's own variable changes the identity")
	}
	for _, name := range []string{SlotVariable, "CUDA_VISIBLE_DEVICES"} {
		if identity(name+"=0") == identity(name+"=1") {
			t.Errorf("%s, which a program may read as it starts, does not", name)
		}
	}
}
