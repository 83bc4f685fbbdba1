package grid

import (
	"strings"

	"rlsweep/sweep/internal/plan"
	"rlsweep/sweep/internal/trainer"
)

// program is what the configs so far have handed to one command.
type program struct {
	placeholders trainer.Placeholders
	space        *space         // of the last config
	first        map[string]any // each key's value where it was first met
	varied       map[string]bool
}

const viaStdin = "the program sees it only if it reads the JSON on its stdin; else add {%s} to command"

// checkReach warns of what the grid varies, but a trainer's command does not pass on.
func (x *expansion) checkReach(s *space, res *plan.Resolution) {
	name := strings.Join(res.Trainer.Command, "\x00")
	p := x.programs[name]
	if p == nil {
		p = &program{placeholders: res.Trainer.Placeholders(), first: map[string]any{}, varied: map[string]bool{}}
		x.programs[name] = p
		if len(x.Seeds) > 1 && p.placeholders.Omit("seed", res.Request) {
			x.warnings.add(s.keyPlace("command"), "seeds", "the command has placeholders, but none for the seed, so "+viaStdin, "seed")
		}
	}
	varies := func(key string, in *space) {
		if !handedOn(key) || p.varied[key] || in.entries[key] == nil {
			return
		}
		if p.varied[key] = true; p.placeholders.Omit(key, res.Request) {
			x.warnings.add(in.keyPlace(key), key, "is swept, but the command has no placeholder for it, so "+viaStdin, key)
		}
	}
	for _, v := range res.Values {
		first, met := p.first[v.Key]
		if !met {
			p.first[v.Key] = v.Value
		}
		if met && !plan.Equal(first, v.Value) || !met && p.space != nil {
			varies(v.Key, s)
		}
	}
	if p.space == s {
		return
	}
	for key := range p.first {
		if p.space != nil && s.entries[key] == nil {
			varies(key, p.space)
		}
	}
	for _, doubt := range res.Trainer.Doubts(res.Request) {
		x.warnings.add(s.keyPlace(doubt.Key), doubt.Key, "%s", doubt.Message)
	}
	p.space = s
}

// keyPlace says where a key was written, or else where it could be.
func (s *space) keyPlace(key string) position {
	if e := s.entries[key]; e != nil {
		return e.at
	}
	return s.at
}

// handedOn reports whether a key has no effect but through the trainer.
func handedOn(key string) bool {
	if option, ok := strings.CutPrefix(key, plan.EnvPrefix); ok {
		return option != "version" && option != "timeout"
	}
	return key == plan.Env || key == plan.TotalSteps || key == "max_steps" || strings.HasPrefix(key, plan.ArgsPrefix)
}
