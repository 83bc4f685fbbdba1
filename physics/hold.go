package physics

// Hold is a promise to give one action several times in a row.
//
// It lasts for Steps steps, but ends sooner at the end of the episode, at an observation that
// has a mask, or at one whose distance from the observation before the first step is over
// Radius. The distance between x and y is the length of Metric·(x − y).
type Hold struct {
	Steps  int
	Radius float64
	Metric []float64 // a square matrix, row by row
}

// MostHeldNumbers is the longest observation for which a [Hold] is announced. Beyond it, the
// distance takes longer to work out in Python than a request does.
const MostHeldNumbers = 16

// Anticipator is an [Env] that is quicker if it knows of a [Hold], since it can then take
// several steps at once. Step still gives them one by one, as it would have anyway.
type Anticipator interface {
	// Anticipate announces a hold that starts with the next Step. The metric must stay as it is until then.
	Anticipate(hold Hold)
}
