package rigid

import "math"

// manifold is up to two points of one shape that press on a face of the other.
// Each is in the coordinates of the shape that owns it.
type manifold struct {
	onBody       bool // the face is the body's, and the points are the edge's
	face, normal Vec  // a point of the face, and the way out of it
	points       [2]touch
	count        int
}

type touch struct {
	at      Vec
	feature feature
	impulse grip
}

// grip is the impulse that a point has passed on, along the normal and across it.
type grip struct{ normal, friction float32 }

// feature says how a point arose, so that it is recognised in the next step.
// As in Box2D, points of different origin can share one.
type feature struct {
	face, corner uint8
	clipped      bool
}

// collide finds the axis of least overlap, and clips the other shape's facing
// side to the face that gives the axis.
func collide(e *edge, b *Body) manifold {
	const touchDistance = 2 * skin
	var cornerSpace, normalSpace [maxCorners]Vec
	corners, normals := outline(cornerSpace[:len(b.corners)]), outline(normalSpace[:len(b.corners)])

	normal, start, end := e.normal, uint8(0), uint8(1)
	if normal.dot(b.frame.toWorld(b.localCentre).minus(e.ends[0])) < 0 {
		normal, start, end = normal.negated(), 1, 0
	}
	edgeGap := float32(math.MaxFloat32)
	for i, corner := range b.corners {
		corners[i] = b.frame.toWorld(corner)
		edgeGap = lesser(edgeGap, normal.dot(corners[i].minus(e.ends[0])))
	}
	if edgeGap > touchDistance {
		return manifold{}
	}
	side, sideGap := 0, float32(-math.MaxFloat32)
	for i, corner := range corners {
		normals[i] = b.frame.turn(b.normals[i])
		if gap := lesser(normals[i].dot(e.ends[0].minus(corner)), normals[i].dot(e.ends[1].minus(corner))); gap > sideGap {
			side, sideGap = i, gap
		}
	}
	if sideGap > touchDistance {
		return manifold{}
	}

	// The edge's face wins near-ties, which keeps the choice from flickering.
	if sideGap > mul(0.98, edgeGap)+0.001 {
		next := corners.next(side)
		m := manifold{onBody: true, face: b.corners[side], normal: b.normals[side]}
		m.clip([2]touch{{at: e.ends[0]}, {at: e.ends[1]}}, corners[side], corners[next], normals[side], uint8(side), uint8(next))
		for i := range m.count {
			m.points[i].feature = feature{face: uint8(side), corner: m.points[i].feature.face}
		}
		return m
	}
	side = normals.furthest(normal.negated())
	next := corners.next(side)
	m := manifold{face: e.ends[start], normal: normal}
	m.clip([2]touch{
		{at: corners[side], feature: feature{corner: uint8(side)}},
		{at: corners[next], feature: feature{corner: uint8(next)}},
	}, e.ends[start], e.ends[end], normal, start, end)
	for i := range m.count {
		m.points[i].at = b.frame.toLocal(m.points[i].at)
	}
	return m
}

// clip keeps the ends of the part of a segment that lies over the face from
// start to end, if they touch it.
func (m *manifold) clip(segment [2]touch, start, end, normal Vec, startID, endID uint8) {
	if !trim(&segment, normal.right(), start, startID) || !trim(&segment, normal.left(), end, endID) {
		return
	}
	for _, point := range segment {
		if normal.dot(point.at.minus(start)) <= 2*skin {
			m.points[m.count] = point
			m.count++
		}
	}
}

// trim cuts off what lies beyond a limit, and reports whether a segment is left.
func trim(segment *[2]touch, outward, limit Vec, limitID uint8) bool {
	a, b := segment[0], segment[1]
	offset := outward.dot(limit)
	beyondA, beyondB := outward.dot(a.at)-offset, outward.dot(b.at)-offset
	if beyondA*beyondB >= 0 {
		return beyondA <= 0 && beyondB <= 0
	}
	if beyondA > 0 {
		segment[0] = b
	}
	segment[1] = touch{
		at:      a.at.plus(b.at.minus(a.at).times(beyondA / (beyondA - beyondB))),
		feature: feature{face: limitID, corner: a.feature.corner, clipped: true},
	}
	return true
}

// locate gives point i and the face's normal in the world, and how far the
// point lies out of the face.
func (m *manifold) locate(i int, body frame) (point, normal Vec, height float32) {
	point, face, normal := m.points[i].at, m.face, m.normal
	if m.onBody {
		face, normal = body.toWorld(face), body.turn(normal)
	} else {
		point = body.toWorld(point)
	}
	return point, normal, point.minus(face).dot(normal)
}

// upward turns the face's normal so that it points from the ground to the body.
func (m *manifold) upward(normal Vec) Vec {
	if m.onBody {
		return normal.negated()
	}
	return normal
}
