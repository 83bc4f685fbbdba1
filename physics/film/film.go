// Package film records an environment's scenes as an animated GIF.
//
// [Film.Record] wraps an environment that can draw itself, and takes its scene as it steps.
// A scene's polygons are filled into a paletted image (fill.go), and [Film.Encode] writes the frames.
package film

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
	"slices"

	"rlsweep/physics"
)

const (
	width = 480
	// Times are in hundredths of a second. Browsers slow down frames shorter than 2.
	frameTime = 4
	pause     = 80
	// mostFrames is two minutes, which bounds the memory and the file.
	mostFrames = 120 * 100 / frameTime
)

// Film is a recording that plays at the simulation's own speed.
type Film struct {
	Cut bool // the recording was full before the play ended

	movie   gif.GIF
	colors  color.Palette // the first is transparent
	last    *image.Paletted
	elapsed float64 // seconds since the last frame
}

// Record returns env, wrapped so that its episodes are added to the film if it can be drawn.
func (f *Film) Record(env physics.Env) physics.Env {
	drawer, ok := env.(physics.Drawer)
	if !ok {
		return env
	}
	f.colors = color.Palette{color.RGBA{}}
	return recorded{env, drawer, f}
}

// Empty reports whether nothing was drawn.
func (f *Film) Empty() bool { return f.last == nil }

type recorded struct {
	physics.Env
	drawer physics.Drawer
	film   *Film
}

func (r recorded) PassesStepsTo() physics.Env { return r.Env }

func (r recorded) Reset(seed int64) ([]float64, error) {
	observation, err := r.Env.Reset(seed)
	if err == nil {
		r.film.holdLastFrame()
		r.film.add(r.drawer.Draw())
	}
	return observation, err
}

func (r recorded) Step(action []float64) (physics.Outcome, error) {
	outcome, err := r.Env.Step(action)
	if err != nil || r.film.Cut {
		return outcome, err
	}
	scene := r.drawer.Draw()
	if r.film.elapsed += scene.Seconds; math.Round(100*r.film.elapsed) >= frameTime || outcome.Terminated {
		r.film.add(scene)
	}
	return outcome, nil
}

func (f *Film) add(scene physics.Scene) {
	if f.Cut = len(f.movie.Image) == mostFrames; f.Cut {
		return
	}
	frame := image.NewPaletted(image.Rect(0, 0, width, int(width/scene.Aspect)), nil)
	background := f.index(scene.Background)
	for i := range frame.Pix {
		frame.Pix[i] = background
	}
	for _, polygon := range scene.Polygons {
		fill(frame, polygon.Points, f.index(polygon.Color))
	}
	f.movie.Image = append(f.movie.Image, changes(f.last, frame))
	f.movie.Delay = append(f.movie.Delay, max(frameTime, int(math.Round(100*f.elapsed))))
	f.last, f.elapsed = frame, 0
}

func (f *Film) holdLastFrame() {
	if n := len(f.movie.Delay); n > 0 {
		f.movie.Delay[n-1] = pause
	}
}

// index finds a colour in the palette, adding it while there is room.
func (f *Film) index(c color.RGBA) uint8 {
	if !slices.Contains(f.colors, color.Color(c)) && len(f.colors) < 256 {
		f.colors = append(f.colors, c)
	}
	return uint8(f.colors.Index(c))
}

// changes returns the least rectangle of frame that differs from before, transparent where it does not.
func changes(before, frame *image.Paletted) *image.Paletted {
	if before == nil {
		return frame
	}
	var box image.Rectangle
	for i, c := range frame.Pix {
		if c != before.Pix[i] {
			x, y := i%frame.Stride, i/frame.Stride
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if box.Empty() {
		box = image.Rect(0, 0, 1, 1)
	}
	patch := image.NewPaletted(box, nil)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if i := frame.PixOffset(x, y); frame.Pix[i] != before.Pix[i] {
				patch.Pix[patch.PixOffset(x, y)] = frame.Pix[i]
			}
		}
	}
	return patch
}

// Encode writes the GIF, which loops.
func (f *Film) Encode(w io.Writer) error {
	f.holdLastFrame()
	for _, frame := range f.movie.Image {
		frame.Palette = f.colors
	}
	f.movie.Disposal = slices.Repeat([]byte{gif.DisposalNone}, len(f.movie.Image))
	return gif.EncodeAll(w, &f.movie)
}
