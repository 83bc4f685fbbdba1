package param_test

import (
	"fmt"

	"rlsweep/param"
)

func ExampleSet_When() {
	var rate, lambda float64
	declare := func(p *param.Set) {
		rate = p.Float("rate", 0.5, param.Between(0, 1), "how far a value moves towards its target")
		p.When(p.Bool("traces", false, "use eligibility traces"), "traces: true", func() {
			lambda = p.Float("lambda", 0.9, param.Between(0, 1), "how slowly they fade")
		})
		p.Main("rate")
	}
	param.Resolve(map[string][]string{"traces": {"true"}, "lambda": {"0.7"}}, declare)
	fmt.Println(rate, lambda)
	// Output: 0.5 0.7
}

func ExampleBetween() {
	resolved := param.Resolve(map[string][]string{"rate": {"2"}}, func(p *param.Set) {
		p.Float("rate", 0.5, param.Between(0, 1), "how far a value moves towards its target")
	})
	fmt.Println(len(resolved.Faults), "fault, in", resolved.Faults[0].Key)
	// Output: 1 fault, in rate
}

// Jobs that ran before there was a key for momentum had none, so they keep their ids at 0.
func ExampleSet_Added() {
	resolved := param.Resolve(nil, func(p *param.Set) {
		p.Float("momentum", 0.9, param.Between(0, 1), "how much of the last change is kept")
		p.Added("momentum", 0.0)
	})
	fmt.Println(resolved.Added[0].Key, resolved.Added[0].Value)
	// Output: momentum 0
}
