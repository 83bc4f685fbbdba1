package param

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestValuesAsTyped(t *testing.T) {
	declarations := map[string]func(*Set) any{
		"real":   func(p *Set) any { return p.Float("key", 0.5, Between(0, 1), "") },
		"open":   func(p *Set) any { return p.Float("key", 0.5, Inside(0, 1), "") },
		"off":    func(p *Set) any { return p.Float("key", 0, Above(1), "") },
		"whole":  func(p *Set) any { return p.Int("key", 7, AtLeast(1), "") },
		"switch": func(p *Set) any { return p.Bool("key", false, "") },
		"choice": func(p *Set) any { return p.Choice("key", "tanh", []string{"tanh", "relu"}, "") },
		"text":   func(p *Set) any { return p.Text("key", "", "") },
		"sizes":  func(p *Set) any { return p.Sizes("key", "64", "") },
		"reals":  func(p *Set) any { return p.Floats("key", nil, Between(0, 1), "") },
		"words":  func(p *Set) any { return p.Texts("key", nil, "") },
	}
	for _, test := range []struct {
		kind, typed string // | parts a list
		want        any
		fault       string
	}{
		{"real", "1E-09", 1e-9, ""},
		{"real", " .25 ", 0.25, ""},
		{"real", "1.", 1.0, ""},
		{"real", "0.000_001", 1e-6, ""},
		{"real", "0,99", 0.5, "has a comma"},
		{"real", "1.5", 0.5, "must be from 0 to 1"},
		{"real", "1e999", 0.5, "too large"},
		{"real", "1e-999", 0.5, "too close to 0"},
		{"real", "NaN", 0.5, "not a number"},
		{"real", "inf", 0.5, "not a number"},
		{"real", "0x1p-2", 0.5, "not a number"},
		{"real", "", 0.5, "not a number"},
		{"real", "0|1", 0.5, "not a list"},
		{"open", "1", 0.5, "above 0 and below 1"},
		{"off", "0.0", 0.0, ""},
		{"off", "1", 0.0, "must be above 1"},
		{"whole", "1e4", 10000, ""},
		{"whole", "10_000", 10000, ""},
		{"whole", "1.5", 7, "use 1 or 2"},
		{"whole", "010", 7, "leading zero"},
		{"whole", "0", 7, "at least 1"},
		{"whole", "9007199254740993", 7, "too large"},
		{"switch", "Yes", true, ""},
		{"switch", "1", false, "use true or false"},
		{"choice", "ReLU", "relu", ""},
		{"choice", "gelu", "tanh", "tanh, relu"},
		{"text", "1.10", "1.10", ""},
		{"sizes", "128 X 64", []int{128, 64}, ""},
		{"sizes", "128|64", []int{128, 64}, ""},
		{"sizes", "64x0", []int{64}, "like 64x64"},
		{"reals", "0|1e-1", []float64{0, 0.1}, ""},
		{"reals", "0|2", []float64(nil), "out of range"},
		{"words", "python|my file.py", []string{"python", "my file.py"}, ""},
	} {
		var got any
		resolved := Resolve(map[string][]string{"key": strings.Split(test.typed, "|")}, func(p *Set) { got = declarations[test.kind](p) })
		var fault string
		for _, note := range resolved.Faults {
			fault += note.Message
		}
		if !reflect.DeepEqual(got, test.want) || (fault == "") != (test.fault == "") || !strings.Contains(fault, test.fault) {
			t.Errorf("%s %q: got %v with fault %q, want %v with %q", test.kind, test.typed, got, fault, test.want, test.fault)
		}
	}
}

func TestAFormattedNumberReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		if got, err := Between(math.Inf(-1), math.Inf(1)).parseFloat(Format(x)); err != nil || got != x {
			t.Fatalf("%v reads back as %v, %v", x, got, err)
		}
	})
}

func declareWind(p *Set) {
	reg := p.Float("reg", 0.3, Above(0), "ridge")
	p.Float("actor.reg", reg/3, Above(0), "the actor's")
	p.When(p.Bool("wind", false, "blow"), "wind: true", func() {
		p.Int("power", 15, Between(0, 20), "how hard")
	})
	p.Bool("gusts", false, "new")
	p.Added("gusts", false)
}

func TestIdleKeysDropOutAndDerivedDefaultsCanBeTyped(t *testing.T) {
	got := Resolve(map[string][]string{"power": {"nonsense"}}, declareWind)
	want := Resolved{Values: []Value{{"reg", 0.3, false}, {"actor.reg", 0.1, false}, {"wind", false, false}, {"gusts", false, true}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnAddedKeyIsHashedOnceItChangesBehaviour(t *testing.T) {
	values := Resolve(map[string][]string{"gusts": {"true"}}, declareWind).Values
	if last := values[len(values)-1]; last != (Value{Key: "gusts", Value: true}) {
		t.Errorf("got %+v", last)
	}
}

func TestDescribeReachesIdleKeys(t *testing.T) {
	want := Info{Key: "power", Default: "15", Allowed: "from 0 to 20", Help: "how hard", When: "wind: true", Kind: Whole}
	if infos := Describe(declareWind); len(infos) != 5 || infos[3] != want {
		t.Errorf("got %+v, want the fourth of five to be %+v", infos, want)
	}
}

func TestOthersTakesWhatIsLeft(t *testing.T) {
	given := map[string][]string{
		"args.timeout": {"5"}, "args.n": {"1e4"}, "args.lr": {"0.5"}, "args.quoted": {`"7"`}, "args.bare": {"relu"},
		"args.net.sizes": {"[1, 2]"}, "elsewhere": {"1"},
	}
	var got map[string]any
	Resolve(given, func(p *Set) {
		p.Int("args.timeout", 0, AtLeast(0), "")
		got = p.Others("args.", "")
	})
	want := map[string]any{"n": 10000, "lr": 0.5, "quoted": "7", "bare": "relu", "net": map[string]any{"sizes": []any{1.0, 2.0}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
