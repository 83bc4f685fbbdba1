package results

import "testing"

func TestRowsRunOnOverRowGroups(t *testing.T) {
	f, job := newFolder(t), testJob("a", 0, "")
	for _, rows := range []int{encodedRows, encodedRows + 1} {
		must(t, f.Save(job, Outputs{}, resultOf(make([]float64, rows)...)))
		file, _, err := f.Episodes().Open(job.ID)
		must(t, err)
		steps, params := file.Column("total_steps").Ints, file.Column("params").Texts
		if must(t, file.Err()); len(steps) != rows || steps[rows-1] != int64(10*rows) || params[rows-1] != job.Params {
			t.Errorf("of %d rows, %d came back, and the last has %d steps and %s", rows, len(steps), steps[len(steps)-1], params[len(params)-1])
		}
	}
}
