package sweep

import (
	"fmt"
	"strings"

	"rlsweep/param"
	"rlsweep/physics"
	"rlsweep/results"
	"rlsweep/sweep/remote"
)

// checkTrust comes before a stored job's environment is opened. A run folder may be a
// stranger's, so the code that it names runs only if the user has said so.
func checkTrust(job results.Job, env physics.Settings, trusted bool) error {
	if trusted || !remote.IsProgram(env) {
		return nil
	}
	code := remote.ForeignCode(env)
	params, err := param.ParseObject(job.Params)
	if err != nil {
		return err
	}
	for _, p := range params {
		if choosesCode(p.Key) && !isEmpty(string(p.Value)) {
			code = append(code, fmt.Sprintf("whatever %q chooses, which is %s", p.Key, p.Value))
		}
	}
	if len(code) > 0 {
		return results.BadRequest("job %s would run code that its folder names:\n  %s\nIf you trust where the folder came from, add --trust", job.ID, strings.Join(code, "\n  "))
	}
	remote.Distrust(env)
	return nil
}

// choosesCode reports whether a parameter decides which program starts. Any variable may, as PYTHONPATH does.
func choosesCode(key string) bool {
	return key == "python" || key == "launch" || key == "variables" || strings.HasPrefix(key, "variables.")
}

func isEmpty(value string) bool { return value == `""` || value == "[]" || value == "null" }
