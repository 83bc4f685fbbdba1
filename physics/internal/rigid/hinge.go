package rigid

// Hinge pins a point of a leg to the hull's origin. A motor turns the leg
// between two stops.
type Hinge struct {
	Anchor                Vec     // on the leg
	Rest                  float32 // the leg's angle to the hull that counts as 0
	Low, High             float32
	MotorSpeed, MaxTorque float32
}

// stop is the sign of the torque that a hinge's stop can give: 0 between stops.
type stop float32

const (
	betweenStops stop = 0
	lowStop      stop = 1
	highStop     stop = -1
)

type hinge struct {
	Hinge
	stop stop

	// Impulses, which carry over to start the next step.
	pinImpulse                Vec
	stopImpulse, motorImpulse float32

	// Fixed within a step.
	hullArm, legArm       Vec
	motorMass, maxImpulse float32
	// The pin's and the stop's velocity per impulse, [[pin, coupling], [couplingᵀ, turning]].
	pin                symmetric
	coupling           Vec
	turning            float32
	cofactors          [3]float32 // of the first column
	inverse2, inverse3 float32    // of the determinants of pin and of the whole
}

// Attach hinges leg i to the hull.
func (w *World) Attach(i int, h Hinge) { w.hinges[i] = hinge{Hinge: h} }

func (h *hinge) arms(hull, leg *Body) (Vec, Vec) {
	return rotationBy(hull.angle).turn(hull.localCentre.negated()), rotationBy(leg.angle).turn(h.Anchor.minus(leg.localCentre))
}

// prepare sets up the step's constraint and applies the impulses of the step before.
func (h *hinge) prepare(hull, leg *Body) {
	a, b := h.arms(hull, leg)
	linear, ia, ib := hull.linear+leg.linear, hull.angular, leg.angular
	h.hullArm, h.legArm = a, b
	h.pin = symmetric{
		xx: linear + mul(a.Y*a.Y, ia) + mul(b.Y*b.Y, ib),
		xy: mul(-a.Y*a.X, ia) - mul(b.Y*b.X, ib),
		yy: linear + mul(a.X*a.X, ia) + mul(b.X*b.X, ib),
	}
	h.coupling, h.turning = a.left().times(ia).plus(b.left().times(ib)), ia+ib
	h.cofactors = [3]float32{
		mul(h.pin.yy, h.turning) - mul(h.coupling.Y, h.coupling.Y),
		mul(h.coupling.Y, h.coupling.X) - mul(h.pin.xy, h.turning),
		mul(h.pin.xy, h.coupling.Y) - mul(h.pin.yy, h.coupling.X),
	}
	h.inverse2 = 1 / h.pin.determinant()
	h.inverse3 = 1 / (mul(h.pin.xx, h.cofactors[0]) + mul(h.pin.xy, h.cofactors[1]) + mul(h.coupling.X, h.cofactors[2]))
	h.motorMass, h.maxImpulse = 1/h.turning, StepSeconds*h.MaxTorque

	reached := betweenStops
	if angle := leg.angle - hull.angle - h.Rest; angle <= h.Low {
		reached = lowStop
	} else if angle >= h.High {
		reached = highStop
	}
	if reached != h.stop {
		h.stop, h.stopImpulse = reached, 0
	}
	push := h.pinImpulse
	hull.motion = hull.kicked(hull.mobility, push.negated(), -(a.cross(push) + h.motorImpulse + h.stopImpulse))
	leg.motion = leg.kicked(leg.mobility, push, b.cross(push)+h.motorImpulse+h.stopImpulse)
}

// relax corrects the impulses once: the motor's, then the pin's with the stop's.
func (h *hinge) relax(hull, leg *Body) {
	a, b := hull.motion, leg.motion
	total := clamp(h.motorImpulse-mul(h.motorMass, b.spin-a.spin-h.MotorSpeed), -h.maxImpulse, h.maxImpulse)
	drive := total - h.motorImpulse
	h.motorImpulse = total
	a.spin -= mul(hull.angular, drive)
	b.spin += mul(leg.angular, drive)

	slip := b.at(h.legArm).minus(a.velocity).minus(h.hullArm.left().times(a.spin))
	var push Vec
	var twist float32
	if h.stop != betweenStops {
		push, twist = h.cancel(slip, b.spin-a.spin)
		if (h.stopImpulse+twist)*float32(h.stop) < 0 { // the stop would have to pull, so it lets go
			push = h.pin.adjugate(h.coupling.times(h.stopImpulse).minus(slip)).times(h.inverse2)
			twist = -h.stopImpulse
		}
	} else {
		push = h.pin.adjugate(slip).times(-h.inverse2)
	}
	h.pinImpulse = h.pinImpulse.plus(push)
	h.stopImpulse += twist
	hull.motion = a.kicked(hull.mobility, push.negated(), -(h.hullArm.cross(push) + twist))
	leg.motion = b.kicked(leg.mobility, push, h.legArm.cross(push)+twist)
}

// cancel finds the impulses that stop both slipping and turning, by Cramer's rule.
func (h *hinge) cancel(slip Vec, turn float32) (push Vec, twist float32) {
	k, c := h.pin, h.coupling
	x := mul(slip.X, h.cofactors[0]) + mul(slip.Y, h.cofactors[1]) + mul(turn, h.cofactors[2])
	y := mul(k.xx, mul(slip.Y, h.turning)-mul(turn, c.Y)) +
		mul(k.xy, mul(turn, c.X)-mul(slip.X, h.turning)) +
		mul(c.X, mul(slip.X, c.Y)-mul(slip.Y, c.X))
	z := mul(k.xx, mul(k.yy, turn)-mul(c.Y, slip.Y)) +
		mul(k.xy, mul(c.Y, slip.X)-mul(k.xy, turn)) +
		mul(c.X, mul(k.xy, slip.Y)-mul(k.yy, slip.X))
	return Vec{x, y}.times(-h.inverse3), mul(-h.inverse3, z)
}

// align moves the bodies to undo the drift past the stop and off the pin, and
// reports whether both were within their slop.
func (h *hinge) align(hull, leg *Body) bool {
	const maxCorrection = float32(8) / 180 * pi
	var overshoot, correction float32
	switch angle := leg.angle - hull.angle - h.Rest; h.stop {
	case lowStop:
		overshoot, correction = h.Low-angle, clamp(angle-h.Low+angularSlop, -maxCorrection, 0)
	case highStop:
		overshoot, correction = angle-h.High, clamp(angle-h.High-angularSlop, 0, maxCorrection)
	}
	twist := -h.motorMass * correction
	hull.angle -= mul(hull.angular, twist)
	leg.angle += mul(leg.angular, twist)

	a, b := h.arms(hull, leg)
	drift := leg.centre.plus(b).minus(hull.centre).minus(a)
	linear, ia, ib := hull.linear+leg.linear, hull.angular, leg.angular
	k := symmetric{
		xx: linear + mul(ia*a.Y, a.Y) + mul(ib*b.Y, b.Y),
		xy: mul(-ia*a.X, a.Y) - mul(ib*b.X, b.Y),
		yy: linear + mul(ia*a.X, a.X) + mul(ib*b.X, b.X),
	}
	pull := k.adjugate(drift).times(1 / k.determinant())
	hull.shift(pull, a)
	leg.shift(pull.negated(), b)
	return drift.length() <= linearSlop && overshoot <= angularSlop
}
