package results

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Job identifies one config run with one seed.
type Job struct {
	ID            string `json:"job_id"`
	ConfigID      string `json:"config_id"`
	Label         string `json:"label"`
	Env           string `json:"env"`
	Agent         string `json:"agent"`
	Seed          int64  `json:"seed"`
	AgentRevision int    `json:"agent_revision"`
	EnvRevision   int    `json:"env_revision"`
	Params        string `json:"params,omitempty"`   // every resolved parameter, as flat JSON
	Unhashed      string `json:"unhashed,omitempty"` // the keys of Params that are no part of the ids, parted by spaces
}

// ID is the start of a text's SHA-256. Users' folders are named by it, so it must never change.
func ID(text []byte) string {
	const idBytes = 8
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:idBytes])
}

// JobID is the ID of "<config id> <seed>".
func JobID(configID string, seed int64) string {
	return ID(strconv.AppendInt([]byte(configID+" "), seed, 10))
}
