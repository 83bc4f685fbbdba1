package book

import (
	"fmt"
	"slices"

	"rlsweep/rl"
	"rlsweep/rl/internal/arrays"
	"rlsweep/rl/internal/kernel"
	"rlsweep/rl/internal/linalg"
)

// patchwork is a function made of several models. The one that owns the nearest
// landmark answers a query.
type patchwork struct {
	models    []*kernel.Model
	scaling   kernel.Scaling
	landmarks linalg.Points[float32]
	owners    []*kernel.Model // of each landmark
	scaled    []float64
}

// set replaces the models, of which there must be one.
func (p *patchwork) set(models []*kernel.Model) {
	var coordinates []float64
	p.models, p.owners = models, nil
	for _, m := range models {
		coordinates = append(coordinates, m.Landmarks.Data...)
		for range m.Landmarks.Rows {
			p.owners = append(p.owners, m)
		}
	}
	points := linalg.Shape(coordinates, len(p.owners), models[0].Landmarks.Cols)
	p.scaling, p.scaled = kernel.Standardise(points, 1), make([]float64, points.Cols)
	p.landmarks.Reset(points.Cols)
	for i := range points.Rows {
		p.landmarks.Append(p.scaling.Apply(p.scaled, points.Row(i)))
	}
}

// value is 0 while there are no models.
func (p *patchwork) value(x []float64) float64 {
	if len(p.models) == 0 {
		return 0
	}
	nearest, _ := p.landmarks.Nearest(p.scaling.Apply(p.scaled, x))
	return p.owners[nearest].Value(x)
}

// scaleName names the scale in which nearness is measured. It follows from the
// landmarks, and is saved for players outside this program.
const scaleName = "nearest.scale"

func patchName(i int) string { return fmt.Sprintf("critic%d", i) }

func (p *patchwork) save() []rl.Array {
	if len(p.models) == 0 {
		return nil
	}
	saved := []rl.Array{{Name: scaleName, Shape: []int{len(p.scaled)}, Values: slices.Clone(p.scaling.Scale)}}
	for i, m := range p.models {
		saved = append(saved, m.Save(patchName(i))...)
	}
	return saved
}

func (p *patchwork) load(saved []rl.Array, inputs int) error {
	if *p = (patchwork{}); len(saved) == 0 {
		return nil
	}
	if _, err := arrays.Find(saved, scaleName, inputs); err != nil {
		return err
	}
	var models []*kernel.Model
	for i := 0; i == 0 || kernel.Saved(saved, patchName(i)); i++ {
		m, err := kernel.Load(saved, patchName(i), inputs, 1)
		if err != nil {
			return err
		}
		models = append(models, m)
	}
	p.set(models)
	return nil
}
