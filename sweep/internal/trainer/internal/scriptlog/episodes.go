package scriptlog

import (
	"math"
	"unsafe"

	"rlsweep/rl"
)

// Episodes holds a series in far less memory than as many [rl.Episode] with their maps.
// It grows by blocks, and so is never copied.
type Episodes struct {
	blocks  [][]episode
	n       int
	figures [][]figure // by block of its own, and no episode's straddle two
	names   nameTable

	curve bool
}

type episode struct {
	place
	reward, length float64
	seconds        float32
	guessed        bool // its running count is from an earlier row
	// Where its figures are.
	figures     int
	first, last int32
}

type figure struct {
	name  int32
	value float64
}

const blockSize = 1 << 10

// curvePoint marks rows whose lengths come only from the steps at which they were logged.
const curvePoint = "curve_point"

// Len counts the episodes.
func (s *Episodes) Len() int { return s.n }

func (s *Episodes) at(i int) *episode { return &s.blocks[i/blockSize][i%blockSize] }

func (s *Episodes) push(e episode, figures []figure) {
	if s.n == len(s.blocks)*blockSize {
		s.blocks = append(s.blocks, make([]episode, blockSize))
	}
	s.store(&e, figures)
	*s.at(s.n) = e
	s.n++
}

// store puts an episode's figures after all others.
func (s *Episodes) store(e *episode, figures []figure) {
	last := len(s.figures) - 1
	if last < 0 || len(s.figures[last])+len(figures) > cap(s.figures[last]) {
		s.figures, last = append(s.figures, make([]figure, 0, max(blockSize, 2*len(figures)))), last+1
	}
	e.figures, e.first = last, int32(len(s.figures[last]))
	s.figures[last] = append(s.figures[last], figures...)
	e.last = int32(len(s.figures[last]))
}

func (s *Episodes) figuresOf(i int) []figure {
	e := s.at(i)
	return s.figures[e.figures][e.first:e.last:e.last]
}

func (s *Episodes) addToLast(f figure) {
	e := s.at(s.n - 1)
	if block := &s.figures[e.figures]; int(e.last) == len(*block) && len(*block) < cap(*block) {
		*block = append(*block, f)
		e.last++
	} else {
		s.store(e, append(s.figuresOf(s.n-1), f))
	}
}

func (s *Episodes) truncate(n int) { s.n = n }

func (s *Episodes) bytes() int {
	return blockSize * (len(s.blocks)*int(unsafe.Sizeof(episode{})) + len(s.figures)*int(unsafe.Sizeof(figure{})))
}

// Spread shares steps evenly among rows whose log has no lengths, and makes a curve of them.
func (s *Episodes) Spread(steps int) {
	for i := range s.n {
		s.at(i).length = float64(steps*(i+1)/s.n - steps*i/s.n)
	}
	s.curve = true
}

// All yields the episodes in order.
func (s *Episodes) All(yield func(rl.Episode) bool) {
	for i := range s.n {
		held := s.at(i)
		e := rl.Episode{Index: i, EnvSeed: -1, Return: held.reward, Steps: int(math.Round(held.length)), PlaySeconds: float64(held.seconds)}
		if figures := s.figuresOf(i); len(figures) > 0 || s.curve {
			e.Stats = make(rl.Stats, len(figures))
			for _, f := range figures {
				e.Stats[s.names.all[f.name]] = f.value
			}
			e.Terminated, e.Truncated = e.Stats["terminated"] != 0, e.Stats["truncated"] != 0
			delete(e.Stats, "terminated")
			delete(e.Stats, "truncated")
		}
		if s.curve {
			e.Stats[curvePoint] = 1
		}
		if !yield(e) {
			return
		}
	}
}
