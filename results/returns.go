package results

// Returns reads a finished job's training returns, by episode.
func (f *Folder) Returns(jobID string) ([]float64, error) {
	path := f.episodesPath(jobID)
	file, err := openJobFile(path)
	if err != nil {
		return nil, f.unreadable(path, err)
	}
	returns := file.column("episode_return").Floats
	return returns, f.unreadable(path, file.err)
}
