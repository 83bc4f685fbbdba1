package grid

import (
	"regexp"
	"slices"
	"strings"
)

// seeTheTable ends advice on another tool's way of giving a key its values.
const seeTheTable = `write a list like [1, 2, 4] or a range like {log: [1e-3, 1], n: 4}; "Coming from other tools" in docs/grid.md has more`

// place says what a text stands for, since what is odd in one place is usual in another.
type place int

const (
	inValue   place = 1 << iota // a setting
	inName                      // text for people, such as a label
	inCommand                   // a word of a command
)

// idiom is what people bring from another tool, and what a grid has in its place.
type idiom struct {
	places  place
	pattern *regexp.Regexp
	advice  string
}

func newIdiom(places place, pattern, advice string) idiom {
	parts := strings.NewReplacer(
		"NUM", `[-+]?(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`,
		"CONSTANT", `(?:np|numpy|math)\.\w+`,
		"SWEEP", `\*?(?:\w+\.)*(?:suggest_\w+|a?range|\w+space|\w*randint|interval|\w*uniform|choice|grid_search|categorical|\w+Distribution|array|glob|sample_from|randn|normal)\(`,
	)
	return idiom{places, regexp.MustCompile(parts.Replace(pattern)), advice}
}

// idioms are tried in order.
var idioms = []idiom{
	newIdiom(inValue, `^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$|^\d{4}-\d\d$`, ""),
	newIdiom(inValue|inName, `^(?:\w+\((?:log, *)?)*SWEEP.*\)$`, "a grid calls no function, so "+seeTheTable),
	newIdiom(inCommand, `^(?:[-+\w.]+=)?(?:\w+\((?:log, *)?)*SWEEP.*\)$`, "sweep it under args, with a placeholder like {args.lr} here"),
	newIdiom(inCommand, `^(?:\d?>>?(?:&\d|\S*\.\w+|/\S+)?|<|\|\|?|&&?)$`, `no shell sees a command; for one, write [sh, -c, "..."]`),
	newIdiom(inCommand, `^--?[a-zA-Z][\w.-]* \S`, "each item is one argument, so put a comma between the flag and its value"),
	newIdiom(inCommand, `^\$\{(?:args\w*|program|interpreter|envvar:\w+)\}$`, `write out the program and its arguments, like [python, train.py, "--lr={lr}"]`),
	newIdiom(inCommand, `^\S*(?:\$\{\S*:|:\S*\$\{)\S*$`, "a grid fills in no ${...}; write the value, or a placeholder like {job_id}"),
	newIdiom(inValue|inName, `\$\{[^{}]+\}`, "a grid fills in no ${...}; write the value, or share one with an anchor (&a 0.1) and an alias (*a)"),
	newIdiom(inValue|inName, `\{[\pL_][\pL\d_.]*\}`, "placeholders are filled only in a trainer's command; write the value"),
	newIdiom(inValue, `^\([^*/]*\)$`, "a tuple is a list in a grid, so write it like [[64, 64]]"),
	newIdiom(inValue, `^None$`, "write null for Python's None"),
	newIdiom(inValue, `^\?\?\?$`, "fill in the value"),
	newIdiom(inValue, `^(?:\.\.\.|…)$|\bfor \w+ in |^lambda\b.*:`, "a grid runs no Python, so "+seeTheTable),
	newIdiom(inValue, `^[rfb](?:"[^"]*"|'[^']*')$`, "write the text with no letter before its quotes"),
	newIdiom(inValue, `(?i)^[-+]?(?:\.|np\.|numpy\.|math\.|torch\.)?(?:inf|infinity|nan)$|^float\(['"]`, "numbers must be finite, so write one like 1e300"),
	newIdiom(inValue, `^[-(]*(?:NUM|CONSTANT)(?:\)* *(?:\*\*?|//?|\^|\+|<<|×|[x·] *10\^) *[-(]*(?:NUM|CONSTANT))+\)*$|^-?(?:np|numpy|math)\.(?:pi|e)$`,
		"a grid does no arithmetic, so write the number, like 1024 or 1e-3"),
	newIdiom(inValue, `^NUM ?[kKM%]$|^0[xob][\da-fA-F]+$|^\d{1,3}(?:['.]\d{3})+$|^NUM(?:[eE][-+]?\d*\.\d+|;)$`, "write a number in plain digits, like 10000, 0.05 or 1e-3"),
	newIdiom(inValue|inName, `^dict\(`, "nest the keys, like {net_arch: [[64, 64]], ortho_init: false}"),
	newIdiom(inValue, `(?s)^\*?[a-zA-Z_][\w.]*\(.*\)$`, "a grid calls no function, so write out the value"),
	newIdiom(inValue|inName, `^[^, ()]+,$`, "drop the comma"),
	newIdiom(inValue, `,|^NUM(?:[ ;]+NUM)+$`, "write it like [1, 2] for a config each, or [[1, 2]] for one value that is a list"),
	newIdiom(inName, `^[^ ()]*,[^ ()]*$`, "write it like [a, b] for a config each"),
}

// idiomAdvice says what to write in place of text that looks like another tool's, or nothing.
func idiomAdvice(text string, where place) string {
	for _, known := range idioms {
		if known.places&where != 0 && known.pattern.MatchString(text) {
			return known.advice
		}
	}
	return ""
}

// torn reports whether the commas of a list have cut a tuple or a call into these items.
func torn(items []string) bool {
	open := false
	for _, item := range items {
		balance := strings.Count(item, "(") - strings.Count(item, ")")
		if open && balance < 0 {
			return true
		}
		open = open || balance > 0
	}
	return false
}

// The keys with which W&B, Optuna, Ray Tune and their like describe a key's values.
var (
	describingWord = regexp.MustCompile(`^(?:values?|choices?|grid(?:_search)?|categorical|_value|range|bounds|(?:log_?)?uniform|\w+space|lin|interval|randint|` +
		`min|max|low(?:er)?|high|upper|start|stop|end|from|to|distribution|parameters|probabilities|q|mu|sigma|step|num|n|count|log|linear|(?:log_)?scale|_?type|desc|whole)$`)
	// Any of these is enough, where the others might be a program's own settings.
	tellingKeys = regexp.MustCompile(`\b(?:values?|choices?|grid(?:_search)?|categorical|_value|parameters): |` +
		`\b(?:range|bounds|\w*uniform|\w+space|lin|interval|randint): \[|\b(?:log|linear): \[.*,|distribution: .*,|, distribution: `)
	lowerEnd = regexp.MustCompile(`\b(?:min|low|lower|start|from): `)
	upperEnd = regexp.MustCompile(`\b(?:max|high|upper|stop|end|to): `)
)

// describesValues reports whether nested keys look like another tool's account of one key's values.
func (n *node) describesValues() bool {
	if slices.ContainsFunc(n.fields, func(f field) bool { return !describingWord.MatchString(f.key) }) {
		return false
	}
	text := n.flow()
	return tellingKeys.MatchString(text) || lowerEnd.MatchString(text) && upperEnd.MatchString(text)
}
