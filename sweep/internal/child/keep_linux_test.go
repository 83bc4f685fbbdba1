package child

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// family prints its own id and those of a child, a child in a session of its
// own, and an orphan. All ignore SIGTERM.
const family = `trap '' TERM
sleep 600 & plain=$!
setsid sleep 600 & away=$!
echo $$ $plain $away $(setsid sleep 600 >/dev/null & echo $!)
wait`

func alive(t *testing.T, ids string) (count int) {
	t.Helper()
	for word := range strings.FieldsSeq(ids) {
		pid, err := strconv.Atoi(word)
		if err != nil {
			t.Fatal(err)
		}
		if syscall.Kill(pid, 0) == nil {
			count++
		}
	}
	return count
}

func TestCloseLeavesNoDescendant(t *testing.T) {
	p := start(t.Context(), t, 0, family)
	ids := readLine(t, p)
	before := alive(t, ids)
	p.Close()
	if after := alive(t, ids); before != 4 || after != 0 {
		t.Errorf("%d processes lived before and %d after, want 4 and 0", before, after)
	}
}

func TestAKilledParentLeavesNoDescendant(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		p := start(t.Context(), t, 0, family)
		fmt.Println(readLine(t, p))
		readLine(t, p)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "BE_THE_PARENT=1")
	stdout, err := parent.StdoutPipe()
	if err == nil {
		err = parent.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	ids, _ := bufio.NewReader(stdout).ReadString('\n')
	before := alive(t, ids)
	if err := parent.Process.Kill(); err != nil || parent.Wait() == nil || before != 4 {
		t.Fatalf("killing the parent of %d processes: %v", before, err)
	}
	for deadline := time.Now().Add(time.Minute); alive(t, ids) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("some of %s still live", ids)
		}
	}
}
