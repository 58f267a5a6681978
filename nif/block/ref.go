package block

import (
	"reflect"
	"strconv"
)

// Ref links to a block that is a T or extends one. The zero value links to nothing.
type Ref[T any] struct{ plusOne uint32 }

// To returns a link to the block with the given index, or to nothing if that is -1.
func To[T any](index int) Ref[T] { return Ref[T]{uint32(index + 1)} }

// Index returns the index of the linked block, or -1. A file may hold any number here.
func (r Ref[T]) Index() int { return int(int32(r.plusOne - 1)) }

// Set links r to the block with the given index, or to nothing if that is -1.
func (r *Ref[T]) Set(index int) { *r = To[T](index) }

// String returns the index, or "none".
func (r Ref[T]) String() string {
	if r.plusOne == 0 {
		return "none"
	}
	return strconv.Itoa(r.Index())
}

// MarshalJSON returns the index.
func (r Ref[T]) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, int64(r.Index()), 10), nil
}

// Link is a [Ref] of any type that links to something.
type Link struct {
	Index  int  // of the linked block
	Offset int  // of the link itself
	Weak   bool // it points back or across, as to a bone, and not down to a block that this one owns

	want reflect.Type
}

// Accepts reports whether b is of a type that the link may lead to.
func (l Link) Accepts(b Block) bool { return extends(b, l.want) }

// Want returns the name of the struct that the linked block must be or extend.
func (l Link) Want() string { return l.want.Name() }

// ref reads or writes links to blocks that this one owns.
func ref[T any](s *stream, fields ...*Ref[T]) {
	for _, r := range fields {
		link(s, r, false)
	}
}

// ptr reads or writes links that point back or across.
func ptr[T any](s *stream, fields ...*Ref[T]) {
	for _, r := range fields {
		link(s, r, true)
	}
}

// refs reads or writes a 32-bit count and that many owning links.
func refs[T any](s *stream, p *[]Ref[T]) { linkArray(s, p, count[uint32](s, p), false) }

// ptrs reads or writes a 32-bit count and that many weak links.
func ptrs[T any](s *stream, p *[]Ref[T]) { linkArray(s, p, count[uint32](s, p), true) }

// linkArray reads or writes n links whose count lies elsewhere.
func linkArray[T any](s *stream, p *[]Ref[T], n int, weak bool) {
	if s.writing {
		requireLength(s, p, n)
	} else if s.holds(n, 4) && s.spendLinks(n) {
		*p = alloc[Ref[T]](s, n)
	}
	for i := range *p {
		transferLink(s, &(*p)[i], weak)
	}
	recordValue(s, p, 4*n)
}

// linkCost is the memory that recording a link takes, with room for the list to grow.
const linkCost = 96

// spendLinks is spend for a list of n links.
func (s *stream) spendLinks(n int) bool {
	s.listedLinks += n
	if s.listedLinks > maxLinks {
		s.failf("%w: their lists hold more than %d links", ErrTooLarge, maxLinks)
	}
	return s.spend(n * linkCost)
}

// link reads or writes one link.
func link[T any](s *stream, r *Ref[T], weak bool) {
	transferLink(s, r, weak)
	recordValue(s, r, 4)
}

// transferLink is link without the recording of a field.
func transferLink[T any](s *stream, r *Ref[T], weak bool) {
	offset := s.offset()
	stored := s.word(r.plusOne - 1)
	if !s.writing {
		r.plusOne = stored + 1
	}
	if r.plusOne != 0 && s.err == nil {
		s.links = append(s.links, Link{Index: r.Index(), Offset: offset, Weak: weak, want: reflect.TypeFor[T]()})
	}
}
