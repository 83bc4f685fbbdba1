package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rlsweep/param"
	"rlsweep/results"
	"rlsweep/sweep/internal/child"
	"rlsweep/sweep/internal/code"
	"rlsweep/sweep/internal/trainer"
	"rlsweep/sweep/remote"
)

// CodeKey is the parameter that has the digest of a config's code, unless that is its folder's first.
const CodeKey = "code_digest"

// Users is what a config runs of the user's own.
type Users struct {
	code.Program
	code.Version
	Launch   child.Launch
	Unedited string // the config's id under its folder's first code
}

var qualifiedName = regexp.MustCompile(`[A-Za-z_]\w*(?:[.:][A-Za-z_]\w*)+`)

// usersOf returns nil for a config that runs nothing of the user's, as with one of Gymnasium's own environments.
func (r *Resolver) usersOf(res *Resolution, c *Config) *Users {
	if c.Runs == BuiltIn {
		return nil
	}
	u := &Users{Launch: res.Launch, Unedited: c.ID, Program: code.Program{Patterns: res.patterns}}
	var name []string
	switch {
	case res.Trainer != nil:
		name, u.Words = res.Trainer.Command, res.Trainer.Words(res.Request)
	case remote.IsGym(c.Env):
		u.Gym = true
		if parts := strings.Split(c.Env, ":"); len(parts) > 2 {
			u.Modules = parts[1:2]
		}
		for _, wrapper := range qualifiedName.FindAllString(string(appendValue(nil, res.value(EnvPrefix+"wrappers"))), -1) {
			if module := strings.FieldsFunc(wrapper, func(c rune) bool { return c == '.' || c == ':' })[0]; module != "gymnasium" {
				u.Modules = append(u.Modules, module)
			}
		}
		name = append([]string{c.Env}, u.Modules...)
	default:
		u.Words, _ = res.value(EnvPrefix + "command").([]string)
		name = u.Words
	}
	// A new version is the user's word that there is a new program.
	u.Name = results.ID(fmt.Append([]byte(strings.Join(name, "\x00")), res.value("version"), res.value(EnvPrefix+"version")))
	u.Line = r.idWithout(res, func(key string) bool { return key == Episodes || key == TotalSteps || isReadKey(key) })
	return u
}

// Watched reports whether there may be code of the user's to know and hold.
func (u *Users) Watched() bool { return u != nil && (!u.Gym || len(u.Modules)+len(u.Patterns) > 0) }

func isReadKey(key string) bool {
	return key == trainer.ReadKey || strings.HasPrefix(key, trainer.ReadKey+".")
}

func (r *Resolution) value(key string) any {
	if i := slices.IndexFunc(r.Values, func(v param.Value) bool { return v.Key == key }); i >= 0 {
		return r.Values[i].Value
	}
	return nil
}

// idWithout is an id that configs share if they differ only in the keys that are dropped.
func (r *Resolver) idWithout(res *Resolution, drop func(key string) bool) string {
	c := Config{AgentRevision: res.AgentRevision, EnvRevision: res.EnvRevision}
	r.relatives.identify(&c, slices.DeleteFunc(slices.Clone(res.Values[:res.stored]), func(v param.Value) bool { return drop(v.Key) }))
	return c.ID
}

// underCode is an id once the code's digest is added to it.
func underCode(id, digest string) string {
	if digest == "" {
		return id
	}
	return results.ID([]byte(id + " " + digest))
}

// UnderCode returns the config as it runs under a version of its code.
func (c Config) UnderCode(version code.Version) Config {
	if !c.Users.Watched() {
		return c
	}
	users := *c.Users
	if users.Digest != version.Digest {
		params, _ := param.ParseObject(c.Params) // they are of our own writing
		if params = params.Without(func(key string) bool { return key == CodeKey }); version.Digest != "" {
			params = append(params, param.TextMember(CodeKey, version.Digest))
			slices.SortFunc(params, func(a, b param.Member) int { return strings.Compare(a.Key, b.Key) })
		}
		text, _ := params.MarshalJSON()
		c.ID, c.Params = underCode(users.Unedited, version.Digest), string(text)
	}
	users.Version, c.Users = version, &users
	return c
}

// Stamp returns a config of the plan's as it runs under the plan's code.
func (p *Plan) Stamp(c Config) Config {
	if p.Code == nil || !c.Users.Watched() {
		return c
	}
	return c.UnderCode(p.Code.Of(&c.Users.Program))
}

// SetCode puts the whole plan under an edition of the code. A search of new code starts afresh.
func (p *Plan) SetCode(edition code.Edition) {
	p.Code = &edition
	renamed := map[string]string{}
	for i, c := range p.Configs {
		p.Configs[i] = p.Stamp(c)
		renamed[c.ID] = p.Configs[i].ID
	}
	for i, c := range p.Configs {
		p.Configs[i].Base = renamed[c.Base]
	}
	if p.Search == nil {
		return
	}
	for i, arm := range p.Search.Arms {
		var digests []string
		for _, index := range slices.Concat(arm.Drawn...) {
			if users := p.Configs[index].Users; users.Watched() && edition.Programs[users.Name] != "" {
				digests = append(digests, edition.Programs[users.Name])
			}
		}
		key, _, _ := strings.Cut(arm.Key, "-")
		if slices.Sort(digests); len(digests) > 0 {
			key += "-" + results.ID([]byte(strings.Join(slices.Compact(digests), " ")))
		}
		p.Search.Arms[i].Key = key
	}
}
