package export

import (
	"regexp"
	"strings"
	"testing"

	"rlsweep/rl/agents"
)

func TestThePlayerKnowsEveryBuiltInAgentAndNoOther(t *testing.T) {
	for _, agent := range agents.Builtin() {
		if !HasPlayer(agent.Name) {
			t.Errorf("scripts/policy/player.py does not list %s", agent.Name)
		}
	}
	if HasPlayer("tabular") {
		t.Error("it claims an agent of a user's")
	}
}

func TestThePlayersModulesJoinIntoOneFile(t *testing.T) {
	player := joinPlayer()
	if first := importLine.FindString(player); !strings.HasPrefix(first, "from __future__") || strings.Contains(player, "from .") {
		t.Errorf("its first import is %q, or it imports its own modules", first)
	}
	defined := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(?:def |class )?(\w+)(?:\(|:| =)`).FindAllStringSubmatch(player, -1) {
		if defined[match[1]] {
			t.Errorf("two modules define %s", match[1])
		}
		defined[match[1]] = true
	}
	if !defined["Policy"] || !defined["Stream"] {
		t.Errorf("it defines only %v", defined)
	}
}
