package rl

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"

	"rlsweep/physics"
)

// Job is what an agent is told about its run. One of Episodes and TotalSteps is set.
type Job struct {
	Env        physics.Spec // MaxSteps is the limit in force
	Seed       int64
	Episodes   int
	TotalSteps int // no episode starts after this many steps
}

// Rand returns the stream that the job's seed, a purpose and an index, usually
// the episode, determine. All of a job's randomness comes from such streams.
func (j Job) Rand(purpose string, index int) *rand.Rand {
	key := binary.LittleEndian.AppendUint64(nil, uint64(j.Seed))
	key = binary.LittleEndian.AppendUint64(key, uint64(index))
	sum := sha256.Sum256(append(key, purpose...))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])))
}

// typicalEpisodeSteps is about the mean length of a lander's episode while it learns.
const typicalEpisodeSteps = 300

// ExpectedSize guesses how many episodes and steps the job will play.
func (j Job) ExpectedSize() (episodes, steps float64) {
	length := float64(typicalEpisodeSteps)
	if j.Env.MaxSteps > 0 {
		length = min(length, float64(j.Env.MaxSteps))
	}
	if j.TotalSteps > 0 {
		return float64(j.TotalSteps) / length, float64(j.TotalSteps)
	}
	return float64(j.Episodes), float64(j.Episodes) * length
}
