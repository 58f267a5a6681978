package block

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"reflect"
	"sync"
	"unsafe"

	"github.com/byrokit/byrokit/diag"
)

// stream reads a block's fields or writes them. The first failure sticks, and after it every count is zero.
// Writing never changes a block.
type stream struct {
	Version
	writing  bool
	typeName string // of the block being coded

	data []byte // the whole file when reading, and the output so far when writing
	pos  int    // when reading

	err       error
	errOffset int
	warnings  []diag.Warning
	links     []Link
	nesting   int

	table     *StringTable
	out       *tableWriter
	spellings []spelling
	turn      uint32 // how many values with more than one spelling the block has coded

	arena       arena
	budget      int
	listedLinks int              // read so far
	textBytes   int              // read so far
	trace       map[fieldKey]int // the offset of each field written, if wanted
}

func (s *stream) offset() int {
	if s.writing {
		return len(s.data)
	}
	return s.pos
}

// failf records that the block is corrupt or cannot be written.
func (s *stream) failf(format string, args ...any) {
	if s.err == nil {
		s.err, s.errOffset = fmt.Errorf(format, args...), s.offset()
		if !s.writing {
			s.pos = len(s.data)
		}
	}
}

// warnf records something odd that was read just before.
func (s *stream) warnf(code diag.Code, format string, args ...any) {
	const perBlock = 4
	if !s.writing && s.err == nil && len(s.warnings) < perBlock {
		s.warnings = append(s.warnings, diag.Warnf(code, int64(s.pos), format, args...))
	}
}

// take returns the next n bytes of input, or nil on failure.
func (s *stream) take(n int) []byte {
	if uint(n) > uint(len(s.data)-s.pos) {
		s.short(n)
		return nil
	}
	s.pos += n
	return s.data[s.pos-n : s.pos]
}

func (s *stream) short(n int) {
	if s.err == nil {
		s.failf("%w: %d bytes needed, %d left", io.ErrUnexpectedEOF, n, len(s.data)-s.pos)
	}
}

// holds reports whether the input can hold n more items of at least size bytes, and fails if not.
func (s *stream) holds(n, size int) bool {
	if left := len(s.data) - s.pos; s.err == nil && (n < 0 || size > 0 && n > left/size) {
		s.failf("%w: %d items of %d bytes declared, %d bytes left", io.ErrUnexpectedEOF, uint(n), size, left)
	}
	return s.err == nil
}

// spend charges n bytes of memory to the file, and fails if it has had its share.
func (s *stream) spend(n int) bool {
	if s.budget -= n; s.budget < 0 {
		s.failf("%w", ErrTooLarge)
	}
	return s.err == nil
}

// spendText is spend for a string of n bytes.
func (s *stream) spendText(n int) bool {
	if s.textBytes += n; s.textBytes > maxText {
		s.failf("%w: their strings take more than %d MiB", ErrTooLarge, maxText>>20)
	}
	return s.spend(n)
}

// word codes a 32-bit value that is not a field, and returns it.
func (s *stream) word(v uint32) uint32 {
	if s.writing {
		s.data = binary.LittleEndian.AppendUint32(s.data, v)
		return v
	}
	if b := s.take(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// nested runs code, which may come back here, to a limited depth.
func (s *stream) nested(code func()) {
	if s.nesting++; s.nesting > maxNesting {
		s.failf("nested more than %d deep", maxNesting)
	} else {
		code()
	}
	s.nesting--
}

// val codes fields of a plain type: numbers, and arrays and structs of them with no padding. Every bit is kept.
func val[T any](s *stream, fields ...*T) {
	for _, p := range fields {
		raw := unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
		if s.writing {
			note(s, p)
			s.put(raw, reflect.TypeFor[T]())
		} else {
			copy(raw, s.take(len(raw)))
		}
	}
}

func (s *stream) put(raw []byte, t reflect.Type) {
	if !isPlain(t) {
		s.failf("%v is not laid out as in a file", t)
	}
	s.data = append(s.data, raw...)
}

var plainTypes sync.Map

// isPlain reports whether t's memory is what a file holds. Tests write every type, so they catch a layout that copies any other.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64,
		reflect.Float32, reflect.Float64:
		return true
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		if plain, ok := plainTypes.Load(t); ok {
			return plain.(bool)
		}
		plain, size := true, uintptr(0)
		for field := range t.Fields() {
			plain = plain && field.IsExported() && isPlain(field.Type)
			size += field.Type.Size()
		}
		plain = plain && size == t.Size()
		plainTypes.Store(t, plain)
		return plain
	}
	return false
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32
}

// count codes a count of width W that is not a field. It writes n, and returns the count in either direction.
func count[W unsigned](s *stream, n int) int {
	w := W(n)
	if !s.writing {
		w = 0
	} else if n < 0 || uint64(w) != uint64(n) {
		s.failf("%d does not fit in %d bits", n, 8*unsafe.Sizeof(w))
	}
	val(s, &w)
	if s.err != nil {
		return 0
	}
	return int(min(uint64(w), math.MaxInt))
}

// narrow codes a field that the file stores in the smaller width W.
func narrow[W, T unsigned](s *stream, p *T) {
	note(s, p)
	if n := count[W](s, int(*p)); !s.writing {
		*p = T(n)
	}
}

// declared codes a count of width W that is a field because it stands even when its items are left out.
// If there are items, their number is written instead.
func declared[W, T unsigned](s *stream, p *T, items int) int {
	if note(s, p); items == 0 {
		items = int(*p)
	}
	n := count[W](s, items)
	if !s.writing {
		*p = T(n)
	}
	return n
}

// array codes n plain values whose count lies elsewhere. Reading gives a slice that is not nil.
func array[T any](s *stream, p *[]T, n int) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	if s.writing {
		expect(s, p, n)
		s.put(bytesOf(*p), reflect.TypeFor[T]())
	} else if s.holds(n, size) {
		*p = alloc[T](s, n)
		copy(bytesOf(*p), s.take(n*size))
	}
}

// list codes a count of width W and that many plain values.
func list[W unsigned, T any](s *stream, p *[]T) { array(s, p, count[W](s, len(*p))) }

// optional codes a flag and, if the slice is not nil, its n plain values. It returns the flag.
func optional[T any](s *stream, p *[]T, n int) bool {
	present := s.flag(*p != nil)
	if present {
		array(s, p, n)
	}
	return present
}

// each codes n items of any type, each of which takes at least minSize bytes in the file.
func each[T any](s *stream, p *[]T, n, minSize int, code func(*T, *stream)) {
	var zero T
	if s.writing {
		expect(s, p, n)
	} else if s.holds(n, minSize) && s.spend(min(n, maxBudget)*int(unsafe.Sizeof(zero))) {
		*p = make([]T, n)
	}
	for i := 0; i < len(*p) && s.err == nil; i++ {
		code(&(*p)[i], s)
	}
}

// items codes a count of width W and that many items, as each does.
func items[W unsigned, T any](s *stream, p *[]T, minSize int, code func(*T, *stream)) {
	each(s, p, count[W](s, len(*p)), minSize, code)
}

// maybe codes what p points to if present is true. Reading allocates it, and writing takes nil for a zero value.
func maybe[T any](s *stream, p **T, present bool, code func(*T, *stream)) {
	if !present {
		return
	}
	item := *p
	if item == nil {
		item = new(T)
	}
	if !s.writing {
		*p = item
		s.spend(int(unsafe.Sizeof(*item)))
	}
	code(item, s)
}

// plain is val in the form that each and maybe take.
func plain[T any](p *T, s *stream) { val(s, p) }

// expect fails unless a slice about to be written has the length that the rest of the block says.
func expect[T any](s *stream, p *[]T, n int) {
	if note(s, p); len(*p) != n {
		s.failf("a %v has %d items where the block's other fields call for %d", reflect.TypeFor[[]T](), len(*p), n)
	}
}

// fieldKey tells a struct from its first field, which has the same address.
type fieldKey struct{ address, size uintptr }

// note records that the field at p is written next, which is how Fields knows what a version has.
func note[T any](s *stream, p *T) { noteAt(s, p, len(s.data)) }

func noteAt[T any](s *stream, p *T, offset int) {
	if s.trace != nil {
		s.record(fieldKey{uintptr(unsafe.Pointer(p)), unsafe.Sizeof(*p)}, offset)
	}
}

// noteStride records how far apart the items of the slice at p lie in the file.
func noteStride[T any](s *stream, p *[]T, stride int) {
	if s.trace != nil {
		s.record(fieldKey{uintptr(unsafe.Pointer(p)), strideKey}, stride)
	}
}

func (s *stream) record(key fieldKey, value int) {
	if len(s.trace) >= maxFields {
		s.failf("%w", diag.Unsupportedf("listing more than %d fields of one block", maxFields))
		return
	}
	s.trace[key] = value
}
