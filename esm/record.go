package esm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"sync/atomic"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/internal/text"
)

var le = binary.LittleEndian

// Type is the four bytes that name a kind of record or subrecord, such as "REFR" or "EDID". They can be unprintable.
type Type string

// String returns the type with unprintable bytes escaped.
func (t Type) String() string { return text.Escape(string(t)) }

// IsReference reports whether records of this type place an object or an actor: REFR, ACHR and ACRE.
func (t Type) IsReference() bool { return t == "REFR" || t == "ACHR" || t == "ACRE" }

// typeCode is a Type as a little-endian number.
type typeCode uint32

const codeGRUP typeCode = 'G' | 'R'<<8 | 'U'<<16 | 'P'<<24

func (t Type) code() typeCode {
	var b [4]byte
	if copy(b[:], t) != len(t) {
		return codeGRUP // which no record has
	}
	return typeCode(le.Uint32(b[:]))
}

type namedCode struct {
	code typeCode
	name Type
}

// typeNames caches the strings of recent types, so that walking a file does not allocate.
var typeNames [1 << 13]atomic.Pointer[namedCode]

func (c typeCode) name() Type {
	slot := &typeNames[uint32(c)*0x9E3779B1>>19]
	known := slot.Load()
	if known == nil || known.code != c {
		known = &namedCode{c, Type(le.AppendUint32(nil, uint32(c)))}
		slot.Store(known)
	}
	return known.name
}

// RecordHeader is what precedes a record's data.
type RecordHeader struct {
	Type    Type
	Flags   Flags
	FormID  FormID // as the file has it
	Version uint16 // the form version; 0 in Oblivion
	Size    uint32 // of the data as stored
	Offset  int64  // of the header in the file
}

func (h *RecordHeader) parse(b []byte, offset int64) {
	h.Type, h.Offset = typeCode(le.Uint32(b)).name(), offset
	h.Size, h.Flags, h.FormID = le.Uint32(b[4:]), Flags(le.Uint32(b[8:])), FormID(le.Uint32(b[12:]))
	h.Version = 0
	if len(b) >= longHeader {
		h.Version = le.Uint16(b[20:])
	}
}

func (h RecordHeader) what() string { return fmt.Sprintf("record %s %s", h.Type, h.FormID) }

// Record is a record with its data. Its subrecords are known to fill the data exactly.
type Record struct {
	RecordHeader
	// Data holds the subrecords, inflated if the record is compressed.
	Data []byte
	// DataOffset is where the stored data begins in the file.
	DataOffset int64
	// BadChecksum is set if the record inflated to its stated size, but its Adler-32 is wrong or absent.
	BadChecksum bool
}

// Subrecord is one field of a record.
type Subrecord struct {
	Type   Type
	Data   []byte // borrowed from the record
	Offset int    // of the subrecord's header in the record's Data
}

// Text returns the bytes before the first NUL.
func (s Subrecord) Text() string {
	before, _, _ := bytes.Cut(s.Data, []byte{0})
	return string(before)
}

const subrecordHeader = subrecord.HeaderSize

// Subrecords returns the subrecords in order. An XXXX is not one: it only gives the size of the next.
func (r Record) Subrecords() iter.Seq[Subrecord] {
	return func(yield func(Subrecord) bool) {
		for at := 0; at < len(r.Data); {
			start, end := subrecord.Bounds(r.Data, at)
			if end < 0 {
				return
			}
			head := start - subrecordHeader
			if !yield(Subrecord{typeCode(le.Uint32(r.Data[head:])).name(), r.Data[start:end:end], head}) {
				return
			}
			at = end
		}
	}
}

// Subrecord returns the first subrecord of a type.
func (r Record) Subrecord(t Type) (Subrecord, bool) {
	for s := range r.Subrecords() {
		if s.Type == t {
			return s, true
		}
	}
	return Subrecord{}, false
}

// frame counts the subrecords, and fails unless they fill the data exactly.
func (r *Record) frame() (count int, err error) {
	for at := 0; at < len(r.Data); count++ {
		start, end := subrecord.Bounds(r.Data, at)
		if end < 0 {
			return 0, r.overrun(at, start)
		}
		if count == maxSubrecords {
			return 0, diag.Unsupportedf("%s at offset %d has more than %d subrecords",
				r.what(), r.Offset, maxSubrecords)
		}
		at = end
	}
	return count, nil
}

func (r *Record) overrun(at, start int) error {
	if start > len(r.Data) {
		return r.corruptf(at, "%w: %d bytes are left, too few for a subrecord", io.ErrUnexpectedEOF, len(r.Data)-at)
	}
	kind := Type(r.Data[start-subrecordHeader:][:4])
	if kind == "XXXX" {
		return r.corruptf(at, "an XXXX must have 4 bytes and be followed by a subrecord")
	}
	return r.corruptf(at, "%w: subrecord %s is longer than the %d bytes left in the record",
		io.ErrUnexpectedEOF, kind, len(r.Data)-start)
}

// locate returns the offset in the file that stands for Data[at], and words for that place.
func (r *Record) locate(at int) (offset int64, what string) {
	if r.Flags&FlagCompressed != 0 {
		return r.Offset, fmt.Sprintf("inflated byte %d of %s", at, r.what())
	}
	return r.DataOffset + int64(at), r.what()
}

// corruptf describes a fault at Data[at].
func (r *Record) corruptf(at int, format string, args ...any) error {
	offset, what := r.locate(at)
	return diag.Corruptf(offset, what, format, args...)
}
