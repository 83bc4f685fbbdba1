package results

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
)

// closedFile reads the file at a path, and never holds it open: a folder may have many packs.
type closedFile string

// ReadAt is that of [io.ReaderAt].
func (path closedFile) ReadAt(p []byte, offset int64) (int, error) {
	file, err := os.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return file.ReadAt(p, offset)
}

// readArchive reads an archive's list of members.
func readArchive(path string) (*zip.Reader, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return zip.NewReader(closedFile(path), info.Size())
}

// readMember returns a member's bytes, having checked them.
func readMember(member *zip.File) ([]byte, error) {
	const mostReserved = 64 << 20 // since a damaged size may be anything
	contents, err := member.Open()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(member.UncompressedSize64, mostReserved)+bytes.MinRead))
	_, err = io.Copy(data, contents)
	return data.Bytes(), err
}

// shelf reads members by name, and remembers the lists of the last archives that it read.
type shelf struct {
	lists recentCache[string, map[string]*zip.File]
}

// Read returns one member of the archive at path.
func (s *shelf) Read(path, name string) ([]byte, error) {
	members, err := s.lists.Get(path, func() (map[string]*zip.File, error) {
		reader, err := readArchive(path)
		if err != nil {
			return nil, err
		}
		members := make(map[string]*zip.File, len(reader.File))
		for _, member := range reader.File {
			members[member.Name] = member
		}
		return members, nil
	})
	if err != nil {
		return nil, err
	}
	if members[name] == nil {
		return nil, &fs.PathError{Op: "read " + name + " in", Path: path, Err: fs.ErrNotExist}
	}
	return readMember(members[name])
}
