package param

import "testing"

func TestCanonicalDropsOnlyAWholeNumbersPoint(t *testing.T) {
	for value, want := range map[string]string{`-5.0`: `-5`, `1.05`: `1.05`, `"1.0"`: `"1.0"`, `[1.0,"\"2.0",0.01]`: `[1,"\"2.0",0.01]`} {
		if got := (Member{Value: []byte(value)}).Canonical(); got != want {
			t.Errorf("%s: got %s", value, got)
		}
	}
}
