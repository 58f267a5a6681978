package esm

import (
	"errors"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/inflate"
)

// How much to read at once.
const (
	smallRead = 512       // for one record: most fit, header and all
	largeRead = 128 << 10 // for a walk: few calls, and it stays in the processor's cache
)

// window is a buffered part of a file.
type window struct {
	r     io.ReaderAt
	size  int64
	start int64
	buf   []byte
}

func (w *window) holds(offset int64, n int) bool {
	return offset >= w.start && offset+int64(n) <= w.start+int64(len(w.buf))
}

// bytes returns n bytes at offset, valid until the next call. If it has to read, it reads at least ahead bytes.
func (w *window) bytes(offset int64, n, ahead int, what string) ([]byte, error) {
	if !w.holds(offset, n) {
		if err := w.fill(offset, n, ahead); err != nil {
			return nil, readError(offset, what, err)
		}
	}
	return w.buf[offset-w.start:][:n:n], nil
}

func (w *window) fill(offset int64, n, ahead int) error {
	left := w.size - offset
	if offset < 0 || int64(n) > left {
		return fmt.Errorf("%w: %d bytes needed, %d left", io.ErrUnexpectedEOF, n, max(left, 0))
	}
	want := int(min(int64(max(n, ahead)), left))
	if cap(w.buf) < want {
		w.buf = make([]byte, want)
	}
	got, err := w.r.ReadAt(w.buf[:want], offset)
	w.start, w.buf = offset, w.buf[:got]
	switch {
	case got >= n:
		return nil
	case err == nil || errors.Is(err, io.EOF):
		return fmt.Errorf("%w: the file has shrunk since it was opened", io.ErrUnexpectedEOF)
	}
	return err
}

func readError(offset int64, what string, err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &diag.CorruptError{Offset: offset, What: what, Err: err}
	}
	return fmt.Errorf("%s at offset %d: %w", what, offset, err)
}

// recordReader reads records into buffers that it uses again.
type recordReader struct {
	window
	headerSize int
	maxSize    uint32
	inflated   []byte
	subrecords int // in the last record read
}

// at reads the record whose header is at offset.
func (r *recordReader) at(offset int64, ahead int) (Record, error) {
	b, err := r.bytes(offset, r.headerSize, ahead, "record header")
	if err != nil {
		return Record{}, err
	}
	var record Record
	record.parse(b, offset)
	err = r.load(&record, ahead)
	return record, err
}

// load reads the data of a record whose header is filled in.
func (r *recordReader) load(record *Record, ahead int) (err error) {
	record.DataOffset, record.BadChecksum = record.Offset+int64(r.headerSize), false
	if record.Size > r.maxSize {
		return r.tooLarge(record, record.Size)
	}
	n := int(record.Size)
	if !r.holds(record.DataOffset, n) {
		if err := r.fill(record.DataOffset, n, ahead); err != nil {
			return readError(record.Offset, record.what(), err)
		}
	}
	record.Data = r.buf[record.DataOffset-r.start:][:n:n]
	if record.Flags&FlagCompressed != 0 && n > 0 {
		if err := r.inflate(record); err != nil {
			return err
		}
	}
	r.subrecords, err = record.frame()
	return err
}

func (r *recordReader) tooLarge(record *Record, size uint32) error {
	return diag.Unsupportedf("%s at offset %d has %d bytes; the limit is %d MiB",
		record.what(), record.Offset, size, r.maxSize>>20)
}

func (r *recordReader) inflate(record *Record) error {
	if len(record.Data) < 4 {
		return diag.Corruptf(record.Offset, record.what(), "%w: compressed data without its size", io.ErrUnexpectedEOF)
	}
	size, packed := le.Uint32(record.Data), record.Data[4:]
	switch {
	case int64(size) > inflate.MaxSize(int64(len(packed))):
		return diag.Corruptf(record.Offset, record.what(), "%d bytes cannot inflate to the stated %d",
			len(packed), size)
	case size > r.maxSize:
		return r.tooLarge(record, size)
	case len(packed) == 0:
		record.Data = nil
		return nil
	}
	if cap(r.inflated) < int(size) {
		r.inflated = make([]byte, size)
	}
	record.Data = r.inflated[:size:size]
	err := inflate.Zlib(record.Data, packed)
	record.BadChecksum = errors.Is(err, inflate.ErrChecksum)
	if err != nil && !record.BadChecksum {
		return diag.Corruptf(record.Offset, record.what(), "compressed data: %w", err)
	}
	return nil
}
