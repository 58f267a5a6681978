// Package wire is a cursor over bytes that can record what it reads as a tree of fields.
//
// The first failure sticks: later reads return zero values, so a parser reads a run of fields and checks once.
package wire

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// Reader reads fields from a byte slice. The slices that it returns borrow from that one.
type Reader struct {
	// What names the thing being read, for errors.
	What string
	// BigEndian says that numbers are stored with their highest byte first.
	BigEndian bool
	// Tree, if not nil, records each read as a field.
	Tree *Recorder
	// CodePage decodes the text of recorded fields.
	CodePage codepage.CodePage

	name   string       // of the next field
	traits field.Traits // of the next field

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

// take returns the next n bytes, or nil on failure, and records them as a leaf of a type.
func (r *Reader) take(n int, stored field.Type) []byte {
	if uint(n) > uint(r.Len()) {
		r.short(n)
		return nil
	}
	r.pos += n
	data := r.data[r.pos-n : r.pos : r.pos]
	if r.Tree != nil && r.err == nil {
		r.record(data, stored)
	}
	return data
}

// Bytes returns the next n bytes, or nil on failure.
func (r *Reader) Bytes(n int) []byte { return r.take(n, field.Bytes) }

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

// number reads one number of a type and a width, and returns its bits.
func (r *Reader) number(width int, stored field.Type) uint64 {
	var bits [8]byte
	data := r.take(width, stored)
	if r.BigEndian {
		copy(bits[8-len(data):], data)
		return binary.BigEndian.Uint64(bits[:])
	}
	copy(bits[:], data)
	return binary.LittleEndian.Uint64(bits[:])
}

// U8 reads a byte.
func (r *Reader) U8() uint8 { return uint8(r.number(1, field.U8)) }

// U16 reads a 16-bit integer.
func (r *Reader) U16() uint16 { return uint16(r.number(2, field.U16)) }

// U32 reads a 32-bit integer.
func (r *Reader) U32() uint32 { return uint32(r.number(4, field.U32)) }

// U64 reads a 64-bit integer.
func (r *Reader) U64() uint64 { return r.number(8, field.U64) }

// I16 reads a signed 16-bit integer.
func (r *Reader) I16() int16 { return int16(r.number(2, field.I16)) }

// I32 reads a signed 32-bit integer.
func (r *Reader) I32() int32 { return int32(r.number(4, field.I32)) }

// F32 reads a 32-bit float.
func (r *Reader) F32() float32 { return math.Float32frombits(uint32(r.number(4, field.F32))) }

// Run returns the bytes of n numbers of one type, which are one leaf.
func (r *Reader) Run(n int, stored field.Type) []byte {
	r.traits |= field.List
	return r.take(n*stored.Width(), stored)
}

// Text reads n bytes, and returns those before the first NUL.
func (r *Reader) Text(n int) []byte { return beforeNUL(r.take(n, field.Text)) }

// CString reads up to and past a NUL, and returns the bytes before it.
func (r *Reader) CString() []byte {
	n := bytes.IndexByte(r.data[r.pos:], 0)
	if n < 0 {
		r.Failf("%w: text without its closing NUL", io.ErrUnexpectedEOF)
		return nil
	}
	return r.take(n+1, field.Text)[:n:n]
}

func beforeNUL(data []byte) []byte {
	text, _, _ := bytes.Cut(data, []byte{0})
	return text
}
