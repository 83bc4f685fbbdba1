package table

import (
	"errors"
	"io"

	"github.com/apache/arrow/go/v15/parquet/file"
)

// openPages starts on a column chunk's pages, and ends the reading of the one
// before. Arrow's own way allocates 50 KiB for each chunk, which would be most of
// the cost of reading a job's file.
func (r *Reader) openPages(group, index int) error {
	about, err := r.decoder.MetaData().RowGroup(group).ColumnChunk(index)
	if err != nil {
		return err
	}
	start, size := about.DataPageOffset(), about.TotalCompressedSize()
	if about.HasDictionaryPage() {
		start = about.DictionaryPageOffset()
	}
	if start < 0 || size < 0 || size > int64(len(r.data))-start {
		return errors.New("it lies outside the file")
	}
	chunk := unread(r.data[start : start+size])
	if r.pages == nil {
		r.pages, err = file.NewPageReader(&chunk, about.NumValues(), about.Compression(), nil, nil)
		return err
	}
	r.pages.Reset(&chunk, about.NumValues(), about.Compression(), nil)
	return r.pages.Err()
}

// unread is a buffered reader that needs no buffer.
type unread []byte

func (u *unread) Peek(n int) ([]byte, error) {
	if n > len(*u) {
		return *u, io.EOF
	}
	return (*u)[:n], nil
}

func (u *unread) Discard(n int) (int, error) {
	next, err := u.Peek(n)
	*u = (*u)[len(next):]
	return len(next), err
}

func (u *unread) Read(p []byte) (int, error) {
	copy(p, *u)
	return u.Discard(len(p))
}
