package physics

import "testing"

// The pole is unstable, so a last-bit difference in a sine grows until long
// replays part ways.
func TestCartPoleReplaysGymnasium(t *testing.T) {
	replay(t, "CartPole-v1", 200, func(_ *recording, step int) float64 {
		if step <= 100 {
			return 0
		}
		return 1e-8
	})
}
