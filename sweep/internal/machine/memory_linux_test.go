package machine

import (
	"testing"
	"testing/fstest"
)

func TestLimitOfAnEnclosingGroupCounts(t *testing.T) {
	for version, files := range map[int]fstest.MapFS{
		1: {
			"proc/self/cgroup": {Data: []byte("5:cpu:/other\n4:memory:/job/step\n")},
			"sys/fs/cgroup/memory/job/step/memory.limit_in_bytes": {Data: []byte("9223372036854771712\n")},
			"sys/fs/cgroup/memory/job/memory.limit_in_bytes":      {Data: []byte("5000\n")},
		},
		2: {
			"proc/self/cgroup":                  {Data: []byte("0::/job/step\n")},
			"sys/fs/cgroup/job/step/memory.max": {Data: []byte("max\n")},
			"sys/fs/cgroup/job/memory.max":      {Data: []byte("5000\n")},
		},
	} {
		if got := cgroupLimit(files); got != 5000 {
			t.Errorf("cgroup version %d: limit %g, want 5000", version, got)
		}
	}
}
