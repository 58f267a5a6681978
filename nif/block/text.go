package block

import (
	"bytes"
	"math"
	"strings"
)

// sizedString reads or writes a string that lies in the block, after a length of width W.
func sizedString[W unsigned](s *stream, p *string) {
	n := unsignedNumber[W](s, len(*p))
	if s.writing {
		s.data = append(s.data, *p...)
		return
	}
	recordFraming(s, p, lengthName, widthOf[W]())
	if s.holds(n, 1) && s.spendText(n) {
		*p = string(s.take(n))
	}
	if s.recording() {
		s.recorder.text(placeOf(p), n)
	}
}

// inlineString reads or writes strings that lie in the block, after a 32-bit length, in every version.
func (s *stream) inlineString(fields ...*string) {
	for _, p := range fields {
		sizedString[uint32](s, p)
	}
}

// inlineStrings reads or writes a 32-bit count and that many inline strings.
func (s *stream) inlineStrings(p *[]string) {
	countedItems[uint32](s, p, 4, func(p *string, s *stream) { s.inlineString(p) })
}

// terminatedString reads or writes a string that ends with a NUL.
func (s *stream) terminatedString(p *string) {
	if s.writing {
		if strings.Contains(*p, "\x00") {
			s.failf("%q holds a NUL", *p)
		}
		s.data = append(append(s.data, *p...), 0)
		return
	}
	text, _, _ := bytes.Cut(s.data[s.pos:], []byte{0})
	if s.spend(len(text)) && s.take(len(text)+1) != nil {
		*p = string(text)
	}
	if s.recording() {
		s.recorder.text(placeOf(p), len(text)+1)
	}
}

// noString is the index of the empty string that is not in the table.
const noString = math.MaxUint32

// sharedString reads or writes strings that lie in the header's table if the version has one, and otherwise inline.
func (s *stream) sharedString(fields ...*string) {
	for _, p := range fields {
		switch {
		case !s.hasStringTable():
			s.inlineString(p)
		case s.writing:
			s.word(s.out.index(*p, s.spell(noString), len(s.data)))
		default:
			*p = s.lookUp(s.word(0))
			if s.recording() {
				s.recorder.stringIndex(placeOf(p), *p)
			}
		}
	}
}

// sharedStringItem is the layout of an item in a list of shared strings.
func sharedStringItem(p *string, s *stream) { s.sharedString(p) }

func (s *stream) lookUp(index uint32) string {
	s.spelled(noString, index)
	t := s.table
	if uint64(index) < uint64(len(t.entries)) && s.spendText(len(t.entries[index])) {
		if t.used != nil {
			t.used[index] = true
		}
		return t.entries[index]
	}
	if index != noString {
		s.warnf(warnStringIndex, "string %d is not in the table of %d", index, len(t.entries))
	}
	return ""
}
