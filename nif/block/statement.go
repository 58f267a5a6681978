package block

import (
	"math"
	"reflect"
	"sync"
	"unsafe"
)

// This file, with ref.go and text.go, holds the statements that layouts are made of. Each takes the address of a field.
// It reads or writes that field, as the stream is set to, and the address tells the recorder what the field is called.
//
// A type is plain if its memory is what a file holds: a number, or an array or a struct of numbers with no padding.

// numbers reads or writes fields of a plain type. Every bit is kept.
func numbers[T any](s *stream, fields ...*T) {
	for _, p := range fields {
		raw := unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
		if left := s.data[s.pos:]; !s.writing && s.recorder == nil && len(left) >= len(raw) {
			s.pos += copy(raw, left[:len(raw)]) // the usual case needs no call
			continue
		}
		transfer(s, p)
		recordValue(s, p, len(raw))
	}
}

// transfer reads or writes a plain value, and records nothing.
func transfer[T any](s *stream, p *T) {
	raw := unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
	if s.writing {
		s.put(raw, reflect.TypeFor[T]())
	} else {
		copy(raw, s.take(len(raw)))
	}
}

// put writes the memory of values of a type. Tests write every block type, so they catch one that is not plain.
func (s *stream) put(raw []byte, t reflect.Type) {
	if !isPlain(t) {
		s.failf("%v is not laid out as in a file", t)
	}
	s.data = append(s.data, raw...)
}

var plainTypes sync.Map

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		if plain, ok := plainTypes.Load(t); ok {
			return plain.(bool)
		}
		plain, size := true, uintptr(0)
		for member := range t.Fields() {
			plain = plain && member.IsExported() && isPlain(member.Type)
			size += member.Type.Size()
		}
		plain = plain && size == t.Size()
		plainTypes.Store(t, plain)
		return plain
	}
	return numberTypes[t.Kind()] != ""
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32
}

func widthOf[W unsigned]() int { return int(unsafe.Sizeof(W(0))) }

// unsignedNumber writes n or reads a number, in the width W, and returns it. It records nothing.
func unsignedNumber[W unsigned](s *stream, n int) int {
	w := W(n)
	if s.writing && (n < 0 || uint64(w) != uint64(n)) {
		s.failf("%d does not fit in %d bits", n, 8*unsafe.Sizeof(w))
	}
	transfer(s, &w)
	if s.err != nil {
		return 0
	}
	return int(min(uint64(w), math.MaxInt))
}

// count reads or writes the length of a slice, in the width W, and returns it.
func count[W unsigned, T any](s *stream, p *[]T) int { return countAs[W](s, p, len(*p)) }

// countAs is count where the number to write is n, and not the slice's length.
func countAs[W unsigned, T any](s *stream, p *[]T, n int) int {
	n = unsignedNumber[W](s, n)
	recordFraming(s, p, countName, widthOf[W]())
	return n
}

// narrow reads or writes a field that the file stores in the smaller width W.
func narrow[W, T unsigned](s *stream, p *T) {
	n := unsignedNumber[W](s, int(*p))
	if !s.writing {
		*p = T(n)
	}
	recordValue(s, p, widthOf[W]())
}

// declaredCount reads or writes a count of width W that is a field, because it stands even when its items are left
// out. If there are items, their number is written instead.
func declaredCount[W, T unsigned](s *stream, p *T, items int) int {
	if items == 0 {
		items = int(*p)
	}
	n := unsignedNumber[W](s, items)
	if !s.writing {
		*p = T(n)
	}
	if s.recording() {
		s.recorder.declaredCount(placeOf(p), widthOf[W]())
	}
	return n
}

// itemsLeftOut says that the file lacks the items of the counts declared so far. Those counts are then content.
func (s *stream) itemsLeftOut() {
	if s.recording() {
		s.recorder.itemsLeftOut()
	}
}

// array reads or writes n plain values whose count lies elsewhere. Reading gives a slice that is not nil.
func array[T any](s *stream, p *[]T, n int) {
	var zero T
	size := int(unsafe.Sizeof(zero))
	if s.writing {
		requireLength(s, p, n)
		s.put(bytesOf(*p), reflect.TypeFor[T]())
	} else if s.holds(n, size) {
		*p = keep[T](s, s.take(n*size))
		recordValue(s, p, n*size)
	}
}

// countedArray reads or writes a count of width W and that many plain values.
func countedArray[W unsigned, T any](s *stream, p *[]T) { array(s, p, count[W](s, p)) }

// optionalArray reads or writes a flag and, if the slice is not nil, its n plain values. It returns the flag.
func optionalArray[T any](s *stream, p *[]T, n int) bool {
	present := presence(s, p, *p != nil)
	if present {
		array(s, p, n)
	}
	return present
}

// eachItem reads or writes n items of any type, each of which takes at least minSize bytes in the file.
// The layout must depend on nothing that changes from item to item, because a tree reads an item again on demand.
func eachItem[T any](s *stream, p *[]T, n, minSize int, layout func(*T, *stream)) {
	eachIndexed(s, p, n, minSize, func(item *T, s *stream, _ int) { layout(item, s) })
}

// eachIndexed is eachItem for a layout that depends on the item's index.
func eachIndexed[T any](s *stream, p *[]T, n, minSize int, layout func(*T, *stream, int)) {
	var zero T
	memory := min(int64(n)*int64(unsafe.Sizeof(zero)), math.MaxInt32)
	if s.writing {
		requireLength(s, p, n)
	} else if s.holds(n, minSize) && s.spend(int(memory)) {
		*p = make([]T, n)
	}
	if s.recording() {
		recordItems(s, p, layout)
		return
	}
	for i := 0; i < len(*p) && s.err == nil; i++ {
		layout(&(*p)[i], s, i)
	}
}

// countedItems reads or writes a count of width W and that many items, as eachItem does.
func countedItems[W unsigned, T any](s *stream, p *[]T, minSize int, layout func(*T, *stream)) {
	eachItem(s, p, count[W](s, p), minSize, layout)
}

// optionalStruct reads or writes what p points to, if present is true. Reading allocates it, and writing takes nil for
// a zero value.
func optionalStruct[T any](s *stream, p **T, present bool, layout func(*T, *stream)) {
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
	if s.recording() {
		s.recorder.pointer(placeOf(p), item)
	}
	layout(item, s)
}

// flaggedStruct reads or writes a flag and, if the pointer is not nil, what it points to. It returns the flag.
func flaggedStruct[T any](s *stream, p **T, layout func(*T, *stream)) bool {
	present := presence(s, p, *p != nil)
	optionalStruct(s, p, present, layout)
	return present
}

// wholeStruct is the layout of a plain struct.
func wholeStruct[T any](p *T, s *stream) { numbers(s, p) }

// requireLength fails unless a slice about to be written has the length that the rest of the block says.
func requireLength[T any](s *stream, p *[]T, n int) {
	if len(*p) != n {
		s.failf("a %v has %d items where the block's other fields call for %d", reflect.TypeFor[[]T](), len(*p), n)
	}
}

// presence reads or writes the flag that says whether the field at p follows, and returns it.
func presence[T any](s *stream, p *T, present bool) bool {
	present = s.flag(present, s.boolWidth())
	recordFraming(s, p, presenceName, s.boolWidth())
	return present
}

// bool reads or writes boolean fields.
func (s *stream) bool(fields ...*bool) {
	for _, p := range fields {
		s.sizedBool(p, s.boolWidth())
	}
}

// byteBool reads or writes a boolean field that is one byte in every version.
func (s *stream) byteBool(p *bool) { s.sizedBool(p, 1) }

func (s *stream) sizedBool(p *bool, width int) {
	value := s.flag(*p, width)
	if !s.writing {
		*p = value
	}
	recordValue(s, p, width)
}

// boolWidth returns the size of most booleans: four bytes in Morrowind's version, and one later.
func (v Version) boolWidth() int {
	if v.hasWideBools() {
		return 4
	}
	return 1
}

// derived reads or writes a 32-bit value that follows from other fields, and is therefore not one in the struct.
// It returns what the file has. A tree has the value under a name, beside the field at p.
func derived[T any](s *stream, p *T, name string, meaning uint32) uint32 {
	if s.writing {
		return s.word(s.spell(meaning))
	}
	stored := framingWord(s, p, name, 0)
	s.spelled(meaning, stored)
	return stored
}

// framingWord is like derived, but writes v as it is, and leaves it to the caller to keep an odd spelling.
func framingWord[T any](s *stream, p *T, name string, v uint32) uint32 {
	v = s.word(v)
	recordFraming(s, p, framingName{alone: name}, 4)
	return v
}
