// Package wire is a cursor over little-endian bytes.
//
// The first failure sticks: later reads return zero values, so a parser reads a run of fields and checks once.
package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/byrokit/byrokit/diag"
)

// Reader reads fields from a byte slice. The slices that it returns borrow from that one.
type Reader struct {
	// What names the thing being read, for errors.
	What string

	data []byte
	pos  int
	base int64
	err  error
}

// NewReader returns a reader over data, which lies at offset base of its file.
func NewReader(data []byte, base int64, what string) *Reader {
	return &Reader{What: what, data: data, base: base}
}

// Err returns the first failure, a *diag.CorruptError, or nil.
func (r *Reader) Err() error { return r.err }

// Offset returns the position in the file.
func (r *Reader) Offset() int64 { return r.base + int64(r.pos) }

// Len returns the number of bytes left, which is 0 after a failure.
func (r *Reader) Len() int { return len(r.data) - r.pos }

// Failf records a failure at the current offset, unless there is one already.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = &diag.CorruptError{Offset: r.Offset(), What: r.What, Err: fmt.Errorf(format, args...)}
		r.data = r.data[:r.pos]
	}
}

// Bytes returns the next n bytes, or nil on failure.
func (r *Reader) Bytes(n int) []byte {
	if uint(n) > uint(r.Len()) {
		r.short(n)
		return nil
	}
	r.pos += n
	return r.data[r.pos-n : r.pos : r.pos]
}

func (r *Reader) short(n int) {
	if r.err == nil {
		r.Failf("%w: %d bytes needed, %d left", io.ErrUnexpectedEOF, n, r.Len())
	}
}

// Count returns n if the bytes left can hold n items of at least size bytes each. Otherwise it fails and returns 0.
func (r *Reader) Count(n uint32, size int) int {
	if uint64(n)*uint64(size) > uint64(r.Len()) {
		r.Failf("%w: %d items of %d bytes declared, %d bytes left", io.ErrUnexpectedEOF, n, size, r.Len())
		return 0
	}
	return int(n)
}

// U8 reads a byte.
func (r *Reader) U8() uint8 {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// U16 reads a 16-bit integer.
func (r *Reader) U16() uint16 {
	if b := r.Bytes(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// U32 reads a 32-bit integer.
func (r *Reader) U32() uint32 {
	if b := r.Bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// U64 reads a 64-bit integer.
func (r *Reader) U64() uint64 {
	if b := r.Bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// F32 reads a 32-bit float.
func (r *Reader) F32() float32 { return math.Float32frombits(r.U32()) }

// CString reads up to and past a NUL, and returns the bytes before it.
func (r *Reader) CString() []byte {
	n := bytes.IndexByte(r.data[r.pos:], 0)
	if n < 0 {
		r.Failf("%w: text without its closing NUL", io.ErrUnexpectedEOF)
		return nil
	}
	return r.Bytes(n + 1)[:n:n]
}
