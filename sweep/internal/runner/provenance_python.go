package runner

import (
	"encoding/json"
	"strings"
	"sync"

	"rlsweep/scripts"
	"rlsweep/sweep/internal/child"
)

var (
	pythons sync.Map // what asks each program, once
)

// pythonSoftware returns the versions of Python and of the RL packages that it has, if
// program is a Python.
func pythonSoftware(launch child.Launch, program string) map[string]string {
	if !child.IsPython(program) && program != launch.GymPython() {
		return nil
	}
	words := launch.Command([]string{program, "-c", scripts.Versions})
	once, _ := pythons.LoadOrStore(strings.Join(words, " "), sync.OnceValue(func() (versions map[string]string) {
		_ = json.Unmarshal([]byte(ask(words[0], words[1:]...)), &versions)
		return versions
	}))
	return once.(func() map[string]string)()
}
