package film

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"slices"
	"testing"

	"rlsweep/physics"
)

var sky, paint = color.RGBA{0, 0, 80, 255}, color.RGBA{255, 0, 0, 255}

// slider shows a square at the bottom that moves right by a tenth of the picture each step.
type slider struct {
	physics.Env
	left float64
}

func (s *slider) Reset(int64) ([]float64, error) { return nil, nil }

func (s *slider) Step([]float64) (physics.Outcome, error) {
	s.left += 0.1
	return physics.Outcome{}, nil
}

func (s *slider) Draw() physics.Scene {
	square := [][2]float64{{s.left, -1}, {s.left + 0.1, -1}, {s.left + 0.1, 0.25}, {s.left, 0.25}}
	return physics.Scene{Aspect: 2, Seconds: 0.02, Background: sky, Polygons: []physics.Polygon{{Points: square, Color: paint}}}
}

func TestTheGIFShowsTheScenesInRealTime(t *testing.T) {
	var f Film
	env := f.Record(&slider{})
	_, err := env.Reset(0)
	for i := 0; i < 4 && err == nil; i++ {
		_, err = env.Step(nil)
	}
	var file bytes.Buffer
	if err != nil || f.Encode(&file) != nil {
		t.Fatal("recording failed:", err)
	}
	movie, err := gif.DecodeAll(&file)
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{frameTime, frameTime, pause}; !slices.Equal(movie.Delay, want) {
		t.Errorf("delays = %v, want %v", movie.Delay, want)
	}
	screen := image.NewRGBA(movie.Image[0].Rect)
	for _, frame := range movie.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
	}
	square := image.Rect(192, 180, 240, 240)
	for y := range 240 {
		for x := range width {
			if got := screen.RGBAAt(x, y); got != map[bool]color.RGBA{true: paint, false: sky}[image.Pt(x, y).In(square)] {
				t.Fatalf("pixel %d, %d is %v", x, y, got)
			}
		}
	}
}

func TestAnEnvironmentThatCannotBeDrawnIsLeftAlone(t *testing.T) {
	var f Film
	plain := struct{ physics.Env }{}
	if f.Record(plain) != physics.Env(plain) || !f.Empty() {
		t.Error("it was wrapped")
	}
}
