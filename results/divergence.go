package results

import (
	"encoding/json"
	"io/fs"
)

// EpisodesBefore opens the episodes that a diverged job had played, if any.
func (r Failures) EpisodesBefore(jobID string) (*JobFile, error) {
	data, _, err := r.folder.jobRecord(divergedDir, jobID, parquetExt)
	if err != nil {
		return nil, err
	}
	return decodeJobFile(data)
}

// EvaluationsBefore opens the evaluations that a diverged job had made, if any.
func (f Failure) EvaluationsBefore() (*JobFile, error) {
	if f.Evaluations == nil {
		return nil, fs.ErrNotExist
	}
	return decodeJobFile(f.Evaluations)
}

// A metric that is not finite is stored as null, like one that was not reported. This key of the metadata tells them apart.
const nonFiniteKey = "sweep.non_finite"

// Stretch is the rows from its first number to before its second.
type Stretch [2]int

func noteNonFinite(metadata map[string]string, batches []batch) {
	stretches, row := map[string][]Stretch{}, 0
	for _, batch := range batches {
		for episode := range batch.episodes {
			for key, value := range episode.Stats {
				switch known := stretches[key]; {
				case finite(value):
				case len(known) > 0 && known[len(known)-1][1] == row:
					known[len(known)-1][1]++
				default:
					stretches[key] = append(known, Stretch{row, row + 1})
				}
			}
			row++
		}
	}
	if len(stretches) > 0 {
		text, _ := json.Marshal(stretches) // cannot fail
		metadata[nonFiniteKey] = string(text)
	}
}

// NonFinite returns, in order, the rows in which a metric was reported as NaN or infinite.
func (j *JobFile) NonFinite(metric string) []Stretch {
	var stretches map[string][]Stretch
	_ = json.Unmarshal([]byte(j.reader.Metadata(nonFiniteKey)), &stretches) // most files have none
	return stretches[metric]
}
