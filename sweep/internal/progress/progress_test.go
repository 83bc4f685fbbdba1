package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestALogGetsFewPlainLinesWithAnETA(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		bar := Start(&log, 10)
		for done := 1; done <= 10; done++ {
			time.Sleep(2 * time.Second)
			bar.Set(done)
		}
		bar.Stop()
		const want = "3/10 jobs in 6.0 s, ETA 14 s\n6/10 jobs in 12 s, ETA 8.0 s\n9/10 jobs in 18 s, ETA 2.0 s\n10/10 jobs in 20 s\n"
		if log.String() != want {
			t.Errorf("got\n%swant\n%s", log.String(), want)
		}
	})
}
