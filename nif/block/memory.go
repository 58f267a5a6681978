package block

import "unsafe"

// arena hands out memory that holds no pointers.
type arena struct {
	chunk []uint64
	used  int
	next  int // the size of the next chunk, in words
}

// alloc returns room for n values without pointers, or nil on failure. The room may hold old values.
func alloc[T any](s *stream, n int) []T {
	var zero T
	words := (n*int(unsafe.Sizeof(zero)) + 7) / 8
	if words == 0 {
		return []T{}
	}
	if !s.spend(words * 8) {
		return nil
	}
	a := &s.arena
	if words > len(a.chunk)-a.used {
		if words > a.next/2 {
			return make([]T, n)
		}
		a.chunk, a.used = make([]uint64, a.next), 0
	}
	a.used += words
	return unsafe.Slice((*T)(unsafe.Pointer(&a.chunk[a.used-words])), n)
}

// keep returns the plain values in some bytes of the file: a copy, or in an outline the bytes themselves.
func keep[T any](s *stream, raw []byte) []T {
	if s.outline && len(raw) > 0 && s.spend(len(raw)) {
		return view[T](raw)
	}
	var zero T
	values := alloc[T](s, len(raw)/int(unsafe.Sizeof(zero)))
	copy(bytesOf(values), raw)
	return values
}

func bytesOf[T any](items []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(items[0])))
}

// view returns the memory of bytesOf as values of another plain type.
func view[T any](raw []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw)/int(unsafe.Sizeof(zero)))
}

// cells is the start of evenly spaced plain values whose extent has been checked once for all.
type cells[T any] struct{ start unsafe.Pointer }

// strided returns the n values, at least one, that lie a stride apart in raw.
func strided[T any](raw []byte, n, stride int) cells[T] {
	var zero T
	_ = raw[(n-1)*stride+int(unsafe.Sizeof(zero))-1]
	return cells[T]{unsafe.Pointer(&raw[0])}
}

func (c cells[T]) at(offset int) *T { return (*T)(unsafe.Add(c.start, offset)) }
