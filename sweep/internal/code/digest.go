package code

import (
	"fmt"
	"io/fs"
	"os"
	"sync"

	"rlsweep/results"
)

// A file over dataBytes is data, and is known by its size and some samples of its bytes.
const (
	dataBytes            = 1_000_000
	samples, sampleBytes = 64, 4 << 10
	dataPrefix           = "data-"
)

// What stands for the digest of a file that is not there, or that changed before it could be read.
const absent, unknown = results.AbsentDigest, "unknown"

// signature changes whenever a file does.
type signature struct {
	path       string
	size, time int64
}

func signatureOf(path string, info fs.FileInfo) signature {
	return signature{path, info.Size(), info.ModTime().UnixNano()}
}

// digests remembers those of the files that it has read. It is safe for concurrent use.
type digests struct{ known sync.Map }

// of returns the digest of a file as it is now.
func (d *digests) of(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return absent
	}
	return d.at(signatureOf(path, info))
}

// at returns the digest that a file had under a signature, if that can still be told.
func (d *digests) at(then signature) string {
	if digest, ok := d.known.Load(then); ok {
		return digest.(string)
	}
	digest, err := digestOf(then.path, then.size)
	if info, statErr := os.Stat(then.path); err != nil || statErr != nil || signatureOf(then.path, info) != then {
		return unknown
	}
	d.known.Store(then, digest)
	return digest
}

func digestOf(path string, size int64) (string, error) {
	if size <= dataBytes {
		contents, err := os.ReadFile(path)
		return results.CodeDigest(contents), err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it was only read
	sampled := make([]byte, samples*sampleBytes)
	for i := range int64(samples) {
		if _, err := file.ReadAt(sampled[i*sampleBytes:][:sampleBytes], (size-sampleBytes)*i/(samples-1)); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%s%d-%s", dataPrefix, size, results.CodeDigest(sampled)), nil
}
