package runner

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"sync"

	"rlsweep/scripts"
)

var (
	pythonName = regexp.MustCompile(`^python[\d.]*$`)
	pythons    sync.Map // what asks each program, once
)

// pythonSoftware returns the versions of Python and of the RL packages that it has, if
// program is a Python.
func pythonSoftware(program string) map[string]string {
	if !pythonName.MatchString(filepath.Base(program)) {
		return nil
	}
	once, _ := pythons.LoadOrStore(program, sync.OnceValue(func() (versions map[string]string) {
		_ = json.Unmarshal([]byte(ask(program, "-c", scripts.Versions)), &versions)
		return versions
	}))
	return once.(func() map[string]string)()
}
