package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// Returns alone could hide a last bit that has not yet changed an action, so the
// learned parameters are compared too. A processor without AVX-512 tries two paths.
func TestEveryInstructionSetGivesTheSameRowsAndParameters(t *testing.T) {
	b := newBench(t, `
params: {env: LunarLander-v3, episodes: 8, max_steps: 120, max_nystrom: 70, hidden: 24x17, rollout_steps: 200, learning_starts: 600}
seeds: 1
variants:
  - {agent: [kernel-q, kernel-hjb, kernel-ac, kernel-pg, controller, ppo, dqn]}
  - {agent: kernel-q, fit: per_episode}
  - {agent: kernel-ac, fit: lstd}
  - {agent: ppo, env: LunarLanderContinuous-v3}`)
	b.run("widest")
	for out, setting := range map[string]string{"avx2": "cpu.avx512f=off", "plain": "cpu.avx2=off"} {
		t.Setenv("GODEBUG", setting)
		b.run(out)
		if !reflect.DeepEqual(b.returns(out), b.returns("widest")) {
			t.Errorf("%s changes the returns", setting)
		}
		got := b.checkpoints(out)
		for name, want := range b.checkpoints("widest") {
			if got[name] != want {
				t.Errorf("%s changes %s", setting, name)
			}
		}
	}
}

// checkpoints returns the contents of each job's last checkpoint.
func (b bench) checkpoints(out string) map[string]string {
	folder, contents := os.DirFS(filepath.Join(b.dir, out)), map[string]string{}
	for name := range b.returns(out) {
		data, err := fs.ReadFile(folder, "checkpoints/"+name+"/params.npz")
		b.must(err)
		contents[name] = string(data)
	}
	return contents
}
