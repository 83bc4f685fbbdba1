package rigid

import "math"

// support is a touching contact as a constraint: the ground may push the body,
// and may drag it by up to friction times that push.
type support struct {
	*contact
	up       Vec
	friction float32
	feet     [2]foot
	active   int // how many feet; the second is dropped if it is as good as the first

	// For two feet: velocity per impulse, and its inverse.
	response, stiffness symmetric
}

type foot struct {
	arm                     Vec // from the body's centre
	normalMass, tangentMass float32
	impulse                 grip
}

func (b *Body) response(moment1, moment2 float32) float32 {
	return b.linear + mul(b.angular*moment1, moment2)
}

func (s *support) prepare() {
	const maxCondition = 1000
	b := s.body
	s.friction, s.active = float32(math.Sqrt(float64(s.edge.friction*b.friction))), s.count
	f := b.frameAt(b.pose)
	var moments [2]float32
	for i := range s.count {
		point, normal, height := s.locate(i, f)
		midway := point.plus(normal.times(skin - height)).plus(point.minus(normal.times(skin))).times(0.5)
		arm := midway.minus(b.centre)
		s.up = s.upward(normal)
		moments[i] = arm.cross(s.up)
		across := arm.cross(s.up.right())
		s.feet[i] = foot{arm: arm, normalMass: 1 / b.response(moments[i], moments[i]), tangentMass: 1 / b.response(across, across)}
	}
	if s.count < 2 {
		return
	}
	k := symmetric{b.response(moments[0], moments[0]), b.response(moments[0], moments[1]), b.response(moments[1], moments[1])}
	if k.xx*k.xx >= maxCondition*k.determinant() {
		s.active = 1
		return
	}
	inverse := 1 / k.determinant()
	s.response, s.stiffness = k, symmetric{inverse * k.yy, -inverse * k.xy, inverse * k.xx}
}

// warmStart applies the impulses of the step before.
func (s *support) warmStart() {
	b := s.body
	for i := range s.active {
		f := &s.feet[i]
		f.impulse = s.points[i].impulse
		push := s.up.times(f.impulse.normal).plus(s.up.right().times(f.impulse.friction))
		b.motion = b.kicked(b.mobility, push, f.arm.cross(push))
	}
}

func (s *support) grips() [2]grip { return [2]grip{s.feet[0].impulse, s.feet[1].impulse} }

func (s *support) keepImpulses() {
	for i := range s.active {
		s.points[i].impulse = s.feet[i].impulse
	}
}

// relax corrects the impulses once: friction first, since not sinking matters more.
func (s *support) relax() {
	b, m, tangent := s.body, s.body.motion, s.up.right()
	for i := range s.active {
		f := &s.feet[i]
		most := mul(s.friction, f.impulse.normal)
		total := clamp(f.impulse.friction-mul(f.tangentMass, m.at(f.arm).dot(tangent)), -most, most)
		push := tangent.times(total - f.impulse.friction)
		f.impulse.friction = total
		m = m.kicked(b.mobility, push, f.arm.cross(push))
	}
	f, g := &s.feet[0], &s.feet[1]
	if s.active == 1 {
		total := greater(f.impulse.normal-mul(f.normalMass, m.at(f.arm).dot(s.up)), 0)
		push := s.up.times(total - f.impulse.normal)
		f.impulse.normal = total
		b.motion = m.kicked(b.mobility, push, f.arm.cross(push))
		return
	}
	before := Vec{f.impulse.normal, g.impulse.normal}
	if total, ok := s.share(Vec{m.at(f.arm).dot(s.up), m.at(g.arm).dot(s.up)}.minus(s.response.apply(before))); ok {
		first, second := s.up.times(total.X-before.X), s.up.times(total.Y-before.Y)
		f.impulse.normal, g.impulse.normal = total.X, total.Y
		m = m.kicked(b.mobility, first.plus(second), f.arm.cross(first)+g.arm.cross(second))
	}
	b.motion = m
}

// share finds impulses x ≥ 0 for two feet such that their velocities
// response·x + free are ≥ 0, and are 0 wherever x is not. Rounding can leave none.
func (s *support) share(free Vec) (x Vec, ok bool) {
	if x = s.stiffness.apply(free).negated(); x.X >= 0 && x.Y >= 0 {
		return x, true
	}
	if first := mul(-s.feet[0].normalMass, free.X); first >= 0 && mul(s.response.xy, first)+free.Y >= 0 {
		return Vec{first, 0}, true
	}
	if second := mul(-s.feet[1].normalMass, free.Y); second >= 0 && mul(s.response.xy, second)+free.X >= 0 {
		return Vec{0, second}, true
	}
	return Vec{}, free.X >= 0 && free.Y >= 0
}

// pushOut moves bodies a share of the way out of the ground, and returns the
// most negative gap that it met.
func (w *World) pushOut(share float32) (leastGap float32) {
	const maxCorrection = 0.2
	for i := range w.supports {
		c := w.supports[i].contact
		b := c.body
		for j := range c.count {
			point, normal, height := c.locate(j, b.frameAt(b.pose))
			gap, up, arm := height-skin-skin, c.upward(normal), point.minus(b.centre)
			leastGap = lesser(leastGap, gap)
			moment := arm.cross(up)
			b.shift(up.times(-clamp(share*(gap+linearSlop), -maxCorrection, 0)/b.response(moment, moment)), arm)
		}
	}
	return leastGap
}
