package figure

import (
	"bytes"
	"compress/zlib"
	"image/color"
	"io"
	"strings"
	"testing"
)

func pdfPage(t *testing.T, f *Figure) string {
	file, err := f.File("pdf", 1)
	if err != nil {
		t.Fatal(err)
	}
	_, stream, _ := bytes.Cut(file, []byte("stream\n"))
	inflated, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(inflated)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestAPDFKeepsFadedColoursAndAccents(t *testing.T) {
	f := New("durée", "y", 200, 100)
	f.Area([]XY{{0, 0}, {1, 0}, {1, 1}}, Fade(color.NRGBA{R: 255, A: 255}, 0.1))
	for _, want := range []string{"1.000 0.000 0.000 rg", "(dur\xe9e)"} {
		if !strings.Contains(pdfPage(t, f), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestAPDFDrawsGreekLetters(t *testing.T) {
	curves := func(label string) int { return strings.Count(pdfPage(t, New(label, "y", 200, 100)), " c\n") }
	if none, one, two := curves("x"), curves("λ"), curves("λλ"); none != 0 || one == 0 || two != 2*one {
		t.Errorf("x, λ and λλ take %d, %d and %d curves", none, one, two)
	}
}
