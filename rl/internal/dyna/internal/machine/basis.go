package machine

import (
	"fmt"
	"math"
	"math/rand/v2"

	"rlsweep/rl"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

const (
	// nugget is added to the kernel between each landmark and itself. It bounds how much
	// whitening magnifies float32's rounding.
	nugget = 1e-5
	// A basis of more inputs has no products, as their number grows with the square.
	mostMultiplied = 17
	// landmarkSample is about how many points the landmarks are picked from.
	landmarkSample = 1500
)

// Form says what kind of basis to make.
type Form struct {
	Landmarks int     // at most
	Width     float64 // of the kernel, in the points' typical distance from their mean
	Products  bool    // add the product of each pair of inputs
	Hinges    bool    // add max(x, 0) for each input, with which |x| is exact
	Warped    bool    // stretch each input where the points crowd
	Margin    float32 // how far beyond the points' range an input counts, as a share of it
}

// Basis turns points into features, in this order: the kernel at each landmark, 1, the
// standardised inputs, their products, and their hinges.
type Basis struct {
	Inputs     []linalg.Ramp // keep each input in range, and standardise it
	Projection Matrix        // from those to where the kernel measures distance
	Landmarks  Matrix        // there, a row for each

	products, hinges bool
	warps            []warp
	centres          Matrix // times (z, |z|², 1) gives 1 + distance²
	whitening        Matrix // the inverse of the Cholesky factor of the landmarks' kernel

	scratch struct{ features, warped, lifted, spare Matrix }
}

// NewBasis returns a basis that suits the points, of which there must be one. The metric
// comes from [Machine.Metric], or is empty for one that favours no direction.
func NewBasis(form Form, points, metric Matrix, rng *rand.Rand) (*Basis, error) {
	dims := points.Rows
	b := &Basis{products: form.Products && dims <= mostMultiplied, hinges: form.Hinges}
	for i := range dims {
		b.Inputs = append(b.Inputs, standardiser(points.Row(i), form.Margin))
	}
	sample := b.standardised(Thin(points, landmarkSample))
	if form.Warped {
		for i := range dims {
			b.warps = append(b.warps, newWarp(sample.Row(i)))
		}
		sample = b.warped(sample)
	}
	projected := b.setProjection(sample, metric, form.Width)
	b.pickLandmarks(projected, form.Landmarks, rng)
	return b, b.setWhitening()
}

// setProjection scales the metric to the kernel's width, and returns the projected sample.
func (b *Basis) setProjection(sample, metric Matrix, width float64) Matrix {
	dims := sample.Rows
	b.Projection = New(dims, dims)
	if metric.Rows == dims {
		b.Projection.CopyFrom(metric)
	} else {
		for i := range dims {
			b.Projection.Row(i)[i] = 1
		}
	}
	projected := New(dims, sample.Cols)
	linalg.Mul(projected, 1, b.Projection, linalg.Plain, sample, linalg.Plain, 0)
	variance := 1e-3
	for i := range dims {
		_, deviation := Moments(projected.Row(i))
		variance += float64(float64(deviation) * float64(deviation))
	}
	gain := float32(1 / (width * math.Sqrt(variance)))
	linalg.Scale(b.Projection.Data, gain, b.Projection.Data)
	linalg.Scale(projected.Data, gain, projected.Data)
	return projected
}

func (b *Basis) pickLandmarks(projected Matrix, most int, rng *rand.Rand) {
	dims := projected.Rows
	picked := spreadOut(projected, most, rng)
	b.Landmarks, b.centres = New(len(picked), dims), New(len(picked), dims+2)
	linalg.Transpose(b.Landmarks, Columns(projected, picked))
	for j := range picked {
		landmark, centre := b.Landmarks.Row(j), b.centres.Row(j)
		linalg.Scale(centre[:dims], -2, landmark)
		centre[dims], centre[dims+1] = 1, 1+linalg.Dot(landmark, landmark)
	}
}

// spreadOut returns the indices of at most that many distinct points, drawn so that they
// cover the rest: where points crowd, few of them are taken.
func spreadOut(points Matrix, most int, rng *rand.Rand) []int {
	rows := linalg.New[float64](points.Cols, points.Rows)
	asTheyAre := kernel.Scaling{Centre: make([]float64, points.Rows), Scale: make([]float64, points.Rows)}
	for i := range points.Rows {
		asTheyAre.Scale[i] = 1
		for j, x := range points.Row(i) {
			rows.Row(j)[i] = float64(x)
		}
	}
	return kernel.PickLandmarks(rows, asTheyAre, most, rng)
}

func (b *Basis) setWhitening() error {
	count := b.Landmarks.Rows
	gram := linalg.New[float64](count, count)
	for i := range count {
		for j := i; j < count; j++ {
			gram.Row(i)[j] = 1 / (1 + squaredDistance(b.Landmarks.Row(i), b.Landmarks.Row(j)))
		}
		gram.Row(i)[i] += nugget
	}
	if !linalg.Cholesky(gram) {
		return fmt.Errorf("%w: the kernel between the landmarks is not finite", rl.ErrDiverged)
	}
	b.whitening = invertUpper(gram)
	return nil
}

func squaredDistance(x, y []float32) (sum float64) {
	for i := range x {
		gap := float64(x[i] - y[i])
		sum += float64(gap * gap)
	}
	return sum
}

// Blocks returns how many features there are of each kind, with 1 among the inputs.
func (b *Basis) Blocks() []int {
	dims := len(b.Inputs)
	blocks := []int{b.Landmarks.Rows, 1 + dims, 0, 0}
	if b.products {
		blocks[2] = dims * (dims + 1) / 2
	}
	if b.hinges {
		blocks[3] = dims
	}
	return blocks
}

// Size returns the number of features.
func (b *Basis) Size() (size int) {
	for _, block := range b.Blocks() {
		size += block
	}
	return size
}
