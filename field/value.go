package field

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// Type says how a leaf is stored.
type Type string

// The types of leaf.
const (
	U8     Type = "u8"
	U16    Type = "u16"
	U32    Type = "u32"
	U64    Type = "u64"
	I8     Type = "i8"
	I16    Type = "i16"
	I32    Type = "i32"
	I64    Type = "i64"
	F16    Type = "f16"
	F32    Type = "f32"
	F64    Type = "f64"
	Text   Type = "text"   // characters and any closing NUL; a length before them is a field of its own
	FormID Type = "formid" // a u32 that names a record
	Link   Type = "link"   // an i32 that names a block of the same file, or none if it is -1
	Zlib   Type = "zlib"
	LZ4    Type = "lz4"
	Bytes  Type = "bytes" // opaque, or not understood
)

// Width returns the size in bytes of one number of the type, or 0 if the type is not a number.
func (t Type) Width() int {
	switch t {
	case U8, I8:
		return 1
	case U16, I16, F16:
		return 2
	case U32, I32, F32, FormID, Link:
		return 4
	case U64, I64, F64:
		return 8
	}
	return 0
}

// IsFloat reports whether the type is a floating-point number.
func (t Type) IsFloat() bool { return t == F16 || t == F32 || t == F64 }

// IsSigned reports whether the type is a signed integer.
func (t Type) IsSigned() bool { return t == I8 || t == I16 || t == I32 || t == I64 || t == Link }

// Number is a number as a file stores it.
type Number struct {
	Type Type
	Bits uint64
}

// Int returns an integer's value. For a [U64], use Bits.
func (n Number) Int() int64 {
	if !n.Type.IsSigned() {
		return int64(n.Bits)
	}
	unused := 64 - 8*n.Type.Width()
	return int64(n.Bits) << unused >> unused
}

// Float returns the value of a number of any type.
func (n Number) Float() float64 {
	switch {
	case n.Type == F16:
		return float64(float16.Frombits(uint16(n.Bits)).Float32())
	case n.Type == F32:
		return float64(math.Float32frombits(uint32(n.Bits)))
	case n.Type == F64:
		return math.Float64frombits(n.Bits)
	case n.Type.IsSigned():
		return float64(n.Int())
	}
	return float64(n.Bits)
}

// String returns the shortest decimal form that reads back as the same number. A FormID has eight hex digits.
func (n Number) String() string {
	switch {
	case n.Type == FormID:
		return fmt.Sprintf("%08X", n.Bits)
	case n.Type == F64:
		return formatFloat(n.Float(), 64)
	case n.Type.IsFloat():
		return formatFloat(n.Float(), 32)
	case n.Type.IsSigned():
		return strconv.FormatInt(n.Int(), 10)
	}
	return strconv.FormatUint(n.Bits, 10)
}

// formatFloat uses an exponent only for magnitudes that would need many zeros.
func formatFloat(value float64, bits int) string {
	magnitude := math.Abs(value)
	if magnitude == 0 || 1e-5 <= magnitude && magnitude < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, bits)
	}
	return strconv.FormatFloat(value, 'g', -1, bits)
}

// Len returns how many numbers a leaf holds: one, more or none for a run, and none for a leaf of another type.
func (f Field) Len() int {
	width := f.Type.Width()
	if width == 0 {
		return 0
	}
	return len(f.Data) / width
}

// Number returns the leaf's number i, where i is below [Field.Len].
func (f Field) Number(i int) Number {
	width := f.Type.Width()
	n := Number{Type: f.Type}
	for at, b := range f.Data[i*width : (i+1)*width] {
		if f.Is(BigEndian) {
			at = width - 1 - at
		}
		n.Bits |= uint64(b) << (8 * at)
	}
	return n
}

// Value returns what a leaf holds, as text that is the same in two files if they hold the same thing: the Meaning
// of an [Indirect] number, the Text of a text, numbers with spaces between them, or else the bytes in hex.
func (f Field) Value() string {
	switch {
	case f.Is(Indirect):
		return cmp.Or(f.Text, f.Meaning)
	case f.Type == Text:
		return f.Text
	case f.Type.Width() == 0:
		return hex.EncodeToString(f.Data)
	}
	var numbers strings.Builder
	for i := range f.Len() {
		if i > 0 {
			numbers.WriteByte(' ')
		}
		numbers.WriteString(f.Number(i).String())
	}
	return numbers.String()
}
