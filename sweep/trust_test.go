package sweep

import (
	"strings"
	"testing"

	"rlsweep/results"
)

func TestOnlyBuiltInAndGymnasiumsOwnCodeNeedsNoTrust(t *testing.T) {
	const own = `"env": "gym:CartPole-v1"`
	for _, test := range []struct{ env, beside, shown string }{
		{env: `"env": "CartPole-v1"`},
		{env: own},
		{env: own + `, "env.wrappers": ["gymnasium.wrappers.NormalizeObservation", {"gymnasium.wrappers.TimeLimit": {"max_episode_steps": 3}}]`},
		{env: `"env": "gym:mine:Maze-v0"`, shown: "mine:Maze-v0"},
		{env: `"env": "gym:GymV26Environment-v0", "env.env_id": "mine:Maze-v0"`, shown: "GymV26"},
		{env: own + `, "env.wrappers": "mine.Shaping"`, shown: "mine.Shaping"},
		{env: own + `, "env.wrappers": [{"gymnasium.wrappers.rendering:os.getcwd": {}}]`, shown: "os.getcwd"},
		{env: `"env": "maze", "env.command": ["./maze", "\u001b[2K"]`, shown: `["./maze","\u001b[2K"]`},
		{env: own, beside: `, "python": "./python"`, shown: "./python"},
		{env: own, beside: `, "launch": ["./wrap"]`, shown: "./wrap"},
		{env: own, beside: `, "variables.PYTHONPATH": "lib"`, shown: "variables.PYTHONPATH"},
	} {
		job := results.Job{Params: `{"agent": "random", "episodes": 1, ` + test.env + `}`}
		setup, err := restore(Builtin(), job)
		if err != nil {
			t.Fatal(err)
		}
		job.Params = strings.TrimSuffix(job.Params, "}") + test.beside + "}"
		if err := checkTrust(job, setup.Session.Env, true); err != nil {
			t.Errorf("%s is refused with --trust: %v", job.Params, err)
		}
		err = checkTrust(job, setup.Session.Env, false)
		if (err != nil) != (test.shown != "") || err != nil && !strings.Contains(err.Error(), test.shown) {
			t.Errorf("%s gives %v", job.Params, err)
		}
	}
}
