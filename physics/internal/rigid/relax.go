package rigid

const (
	velocityPasses = 180
	longestCycle   = 4 // that relax looks for; longer ones are rare
)

// relax makes all the velocity passes over the supports and the given hinges.
//
// Stopping once the changes are small would alter episodes. But about half the
// time rounding brings the passes into an exact cycle, and whole turns of that
// can be skipped with no effect on the result.
func (w *World) relax(hinges []hinge) {
	for left := velocityPasses; left > 0; {
		w.mark.take(w)
		for period := 1; period <= longestCycle && left > 0; period++ {
			w.pass(hinges, period-1)
			if left--; left >= period && w.mark.matches(w) {
				for i := range hinges {
					hinges[i].repeatPushes(period, left/period)
				}
				left %= period
			}
		}
	}
}

// pass corrects each impulse once. The hinges log their pushes in a slot.
func (w *World) pass(hinges []hinge, slot int) {
	hull := w.Hull.motion // by value, so that it stays in registers between hinges
	for i := len(hinges) - 1; i >= 0; i-- {
		hull = hinges[i].relax(hull, slot)
	}
	w.Hull.motion = hull
	for i := range w.supports {
		w.supports[i].relax()
	}
}

// mark is a copy of everything that one pass hands to the next.
type mark struct {
	hull   motion
	legs   [2]motion
	twists [2]twists
	grips  [][2]grip
}

func (m *mark) take(w *World) {
	m.hull = w.Hull.motion
	for i := range m.legs {
		m.legs[i], m.twists[i] = w.Legs[i].motion, w.hinges[i].twists
	}
	m.grips = m.grips[:0]
	for i := range w.supports {
		m.grips = append(m.grips, w.supports[i].grips())
	}
}

func (m *mark) matches(w *World) bool {
	for i := range m.legs {
		if m.twists[i] != w.hinges[i].twists || m.legs[i] != w.Legs[i].motion {
			return false
		}
	}
	for i := range w.supports {
		if m.grips[i] != w.supports[i].grips() {
			return false
		}
	}
	return m.hull == w.Hull.motion
}
