package results

import (
	"encoding/json"
	"math"

	"rlsweep/physics"
	"rlsweep/results/npz"
)

// EnvEntry is a checkpoint's text that describes its environment. The last checkpoint has it
// if the environment is another program's, so that its policy can be exported without running that.
const EnvEntry = "env.spec"

// DescribeEnv gives that text: the spec, as JSON in the terms of the line protocol.
func DescribeEnv(spec physics.Spec) string {
	described := map[string]any{
		"observation_size": spec.ObservationSize, "actions": spec.Actions, "choices": spec.Choices,
		"low": bounds(spec.Low), "high": bounds(spec.High),
	}
	if spec.Layout != "" {
		described["layout"] = json.RawMessage(spec.Layout)
	}
	text, _ := json.Marshal(described) // the layout was read as JSON
	return string(text)
}

// bounds writes infinity, which JSON lacks, as a number that is too large for a float.
func bounds(values []float64) (numbers []any) {
	for _, x := range values {
		switch {
		case math.IsInf(x, 1):
			numbers = append(numbers, json.Number("1e999"))
		case math.IsInf(x, -1):
			numbers = append(numbers, json.Number("-1e999"))
		default:
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// Env returns the [EnvEntry] of a job's last checkpoint, or "" if there is none to read.
func (c Checkpoints) Env(jobID string) string {
	data, err := c.bytes(jobID, LastCheckpoint)
	if err != nil {
		return ""
	}
	texts, _, _ := npz.Read(data)
	return texts[EnvEntry]
}
