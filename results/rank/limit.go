package rank

import (
	"strings"
	"sync"

	"rlsweep/param"
	"rlsweep/physics"
)

var builtinLimits = sync.OnceValue(func() map[string]int {
	limits := map[string]int{}
	for _, d := range physics.Builtin() {
		settings := d.Settings()
		param.Resolve(nil, settings.Declare)
		limits[d.Name] = settings.Spec().MaxSteps
	}
	return limits
})

// withLimit gives a user's trainer that was sent no max_steps the one that a
// built-in agent stores by default, since both play to the environment's own limit.
func withLimit(env string, task param.Object) param.Object {
	limit, builtin := builtinLimits()[env]
	if _, set := task.Get("max_steps"); set || !builtin && !strings.HasPrefix(env, "gym:") {
		return task
	}
	return append(task, param.WholeMember("max_steps", limit))
}
