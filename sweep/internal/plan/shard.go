package plan

// Shard is one of Count equal shares of a plan's jobs. The zero value is all of them.
type Shard struct {
	Index, Count int
}

// Of deals the jobs out like cards, so that each shard gets its share of the costly ones.
func (s Shard) Of(jobs []Job) []Job {
	if s.Count <= 1 {
		return jobs
	}
	var share []Job
	for i, job := range jobs {
		if i%s.Count == s.Index {
			share = append(share, job)
		}
	}
	return share
}
