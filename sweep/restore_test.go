package sweep

import (
	"fmt"
	"slices"
	"testing"
)

func TestRestoreCountsTheRestOfALargeFolder(t *testing.T) {
	var data []string
	for i := range 1000 {
		data = append(data, fmt.Sprintf("data/%03d.npy", i))
	}
	got := abridged(slices.Concat([]string{".env"}, data, []string{"token.txt"}))
	if want := slices.Concat([]string{".env", "token.txt"}, data[:10], []string{"and 990 more in data/"}); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
