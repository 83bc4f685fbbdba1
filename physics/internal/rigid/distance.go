package rigid

// simplex is the state of a Gilbert–Johnson–Keerthi search for the distance
// between an edge and a body: up to three offsets from a corner of one to a
// corner of the other, whose hull closes in on zero. The next search starts from it.
type simplex struct {
	vertices [3]vertex
	count    int
	span     float32 // between two vertices, when the last search ended
}

type cornerPair struct{ edge, body int }

type vertex struct {
	corners                cornerPair
	onEdge, onBody, offset Vec
	weight                 float32 // in the nearest point
}

func (s *simplex) distance(edge, body outline, f frame) float32 {
	const maxRounds = 20
	place := func(c cornerPair) vertex {
		onBody := f.toWorld(body[c.body])
		return vertex{corners: c, onEdge: edge[c.edge], onBody: onBody, offset: onBody.minus(edge[c.edge])}
	}
	for i := range s.count {
		s.vertices[i] = place(s.vertices[i].corners)
	}
	if s.count == 0 || s.count == 2 && s.deformed() {
		s.vertices[0], s.count = place(cornerPair{}), 1
	}
	for range maxRounds {
		var tried [3]cornerPair
		for i := range tried {
			tried[i] = s.vertices[min(i, s.count-1)].corners
		}
		if s.reduce(); s.count == 3 {
			break
		}
		toward := s.towardZero()
		if toward.dot(toward) < epsilon*epsilon {
			break
		}
		next := cornerPair{edge.furthest(toward.negated()), body.furthest(f.unturn(toward))}
		if next == tried[0] || next == tried[1] || next == tried[2] {
			break
		}
		s.vertices[s.count] = place(next)
		s.count++
	}
	return s.finish()
}

func (s *simplex) width() float32 { return s.vertices[0].offset.minus(s.vertices[1].offset).length() }

func (s *simplex) deformed() bool {
	width := s.width()
	return width < 0.5*s.span || 2*s.span < width || width < epsilon
}

func (s *simplex) finish() float32 {
	a, b := &s.vertices[0], &s.vertices[1]
	switch s.count {
	case 1:
		return a.offset.length()
	case 2:
		s.span = s.width()
		onEdge := a.onEdge.times(a.weight).plus(b.onEdge.times(b.weight))
		return onEdge.minus(a.onBody.times(a.weight).plus(b.onBody.times(b.weight))).length()
	default:
		return 0
	}
}

func (s *simplex) towardZero() Vec {
	first := s.vertices[0].offset
	if s.count == 1 {
		return first.negated()
	}
	side := s.vertices[1].offset.minus(first)
	if side.cross(first) < 0 {
		return side.left()
	}
	return side.right()
}

// weights are the barycentric coordinates, unscaled, of the point nearest to
// zero on the line through a and b.
func weights(a, b Vec) (ofA, ofB float32) {
	side := b.minus(a)
	return b.dot(side), -a.dot(side)
}

// reduce keeps the vertices of the corner or side that is nearest to zero, or
// all three if they enclose it.
func (s *simplex) reduce() {
	if s.count == 1 {
		return
	}
	a, b, c := s.vertices[0].offset, s.vertices[1].offset, s.vertices[2].offset
	abA, abB := weights(a, b)
	if s.count == 2 {
		switch {
		case abB <= 0:
			s.keepCorner(0)
		case abA <= 0:
			s.keepCorner(1)
		default:
			s.keepSide(0, 1, abA, abB)
		}
		return
	}
	acA, acC := weights(a, c)
	bcB, bcC := weights(b, c)
	area := b.minus(a).cross(c.minus(a))
	switch {
	case abB <= 0 && acC <= 0:
		s.keepCorner(0)
	case abA > 0 && abB > 0 && area*a.cross(b) <= 0:
		s.keepSide(0, 1, abA, abB)
	case acA > 0 && acC > 0 && area*c.cross(a) <= 0:
		s.keepSide(0, 2, acA, acC)
	case abA <= 0 && bcC <= 0:
		s.keepCorner(1)
	case acA <= 0 && bcB <= 0:
		s.keepCorner(2)
	case bcB > 0 && bcC > 0 && area*b.cross(c) <= 0:
		s.keepSide(2, 1, bcC, bcB)
	}
}

func (s *simplex) keepCorner(i int) { s.vertices[0], s.count = s.vertices[i], 1 }

func (s *simplex) keepSide(i, j int, weightI, weightJ float32) {
	s.vertices[0], s.vertices[1], s.count = s.vertices[i], s.vertices[j], 2
	scale := 1 / (weightI + weightJ)
	s.vertices[0].weight, s.vertices[1].weight = weightI*scale, weightJ*scale
}
