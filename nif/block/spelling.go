package block

import (
	"encoding/binary"
	"math"

	"github.com/byrokit/byrokit/diag"
)

// The warnings that decoding a block gives. Package nif lists them with its own.
const (
	codeStringIndex diag.Code = "nif-string-index"
	codeDataSize    diag.Code = "nif-data-size"
)

// spelling records how a file wrote a value that can be written in several ways: true as any number but zero, a string as
// any equal entry of the table, a size wrongly. Fields can then be plain bools and strings. A spelling is used again
// only for the same meaning, so one that an edit has made stale does no harm.
type spelling struct{ turn, meaning, raw uint32 }

// spell returns how to write the block's next such value, whose usual spelling is its meaning.
func (s *stream) spell(meaning uint32) uint32 {
	s.turn++
	for len(s.spellings) > 0 && s.spellings[0].turn < s.turn {
		s.spellings = s.spellings[1:]
	}
	if len(s.spellings) > 0 && s.spellings[0].turn == s.turn && s.spellings[0].meaning == meaning {
		return s.spellings[0].raw
	}
	return meaning
}

// spelled records how the block's next such value was written.
func (s *stream) spelled(meaning, raw uint32) {
	if s.turn++; raw != meaning && s.spend(24) {
		s.spellings = append(s.spellings, spelling{s.turn, meaning, raw})
	}
}

// derived codes a 32-bit value that follows from other fields and is therefore not one. It returns what the file has.
func (s *stream) derived(meaning uint32) uint32 {
	if s.writing {
		return s.word(s.spell(meaning))
	}
	raw := s.word(0)
	s.spelled(meaning, raw)
	return raw
}

// flag codes a boolean that is not a field, in the version's width, and returns it.
func (s *stream) flag(v bool) bool {
	if s.hasWideBools() {
		return truth[uint32](s, v)
	}
	return truth[uint8](s, v)
}

// truth codes a boolean of width W.
func truth[W unsigned](s *stream, v bool) bool {
	var w W
	if !s.writing {
		val(s, &w)
		s.spelled(min(uint32(w), 1), uint32(w))
		return w != 0
	}
	if v {
		w = max(W(s.spell(1)), 1)
	} else {
		s.spell(0)
	}
	val(s, &w)
	return v
}

// bool codes boolean fields, which take four bytes in Morrowind's version and one later.
func (s *stream) bool(fields ...*bool) {
	for _, p := range fields {
		note(s, p)
		if v := s.flag(*p); !s.writing {
			*p = v
		}
	}
}

// byteBool codes a boolean field that is one byte in every version.
func (s *stream) byteBool(p *bool) {
	note(s, p)
	if v := truth[uint8](s, *p); !s.writing {
		*p = v
	}
}

// sized codes a string that lies in the block, after a length of width W.
func sized[W unsigned](s *stream, p *string) {
	note(s, p)
	if n := count[W](s, len(*p)); s.writing {
		s.data = append(s.data, *p...)
	} else if s.holds(n, 1) && s.spendText(n) {
		*p = string(s.take(n))
	}
}

// text codes strings that lie in the block, after a 32-bit length, in every version.
func (s *stream) text(fields ...*string) {
	for _, p := range fields {
		sized[uint32](s, p)
	}
}

// texts codes a 32-bit count and that many strings as text does.
func (s *stream) texts(p *[]string) {
	items[uint32](s, p, 4, func(p *string, s *stream) { s.text(p) })
}

// noString is the index of the empty string that is not in the table.
const noString = math.MaxUint32

// str codes strings that lie in the header's table where the version has one, and otherwise in the block.
func (s *stream) str(fields ...*string) {
	for _, p := range fields {
		switch {
		case !s.hasStringTable():
			s.text(p)
		case s.writing:
			note(s, p)
			s.word(s.out.index(*p, s.spell(noString), len(s.data)))
		default:
			*p = s.lookUp(s.word(0))
		}
	}
}

func (s *stream) lookUp(index uint32) string {
	s.spelled(noString, index)
	if t := s.table; uint64(index) < uint64(len(t.entries)) && s.spendText(len(t.entries[index])) {
		t.used[index] = true
		return t.entries[index]
	}
	if index != noString {
		s.warnf(codeStringIndex, "string %d is not in the table of %d", index, len(s.table.entries))
	}
	return ""
}

// StringTable is the list of strings in a file's header. Decoding notes which entries are in use, so that encoding can
// drop those that an edit has left behind and keep all others where they were.
type StringTable struct {
	entries []string
	used    []bool
}

// NewStringTable returns a table of the given entries.
func NewStringTable(entries []string) *StringTable {
	return &StringTable{entries: entries, used: make([]bool, len(entries))}
}

// tableWriter builds the string table of a file being written, starting from the one that was read.
type tableWriter struct {
	old     *StringTable
	entries []string
	used    []bool
	first   map[string]uint32
	places  []int // where indices were written
	strays  []int // where indices outside the old table were written
	pinned  bool  // undecoded bytes may hold indices, so no entry can move
}

func newTableWriter(old *StringTable) *tableWriter {
	n := len(old.entries)
	w := &tableWriter{old: old, entries: old.entries[:n:n], used: make([]bool, n), first: make(map[string]uint32, n)}
	for i := n - 1; i >= 0; i-- {
		w.first[old.entries[i]] = uint32(i)
	}
	return w
}

// index returns the index of text, which is hint if that still serves. It is about to be written at place.
func (w *tableWriter) index(text string, hint uint32, place int) uint32 {
	inTable := uint64(hint) < uint64(len(w.old.entries))
	switch {
	case inTable && w.entries[hint] == text:
	case text == "" && inTable:
		return noString
	case text == "":
		w.strays = append(w.strays, place)
		return hint
	default:
		var ok bool
		if hint, ok = w.first[text]; !ok {
			hint = uint32(len(w.entries))
			w.first[text], w.entries, w.used = hint, append(w.entries, text), append(w.used, false)
		}
	}
	w.used[hint], w.places = true, append(w.places, place)
	return hint
}

// finish returns the table and corrects the indices in out to match.
func (w *tableWriter) finish(out []byte) []string {
	var table []string
	moved := make([]uint32, len(w.entries))
	for i, entry := range w.entries {
		if w.used[i] || w.pinned || !w.old.used[i] {
			moved[i], table = uint32(len(table)), append(table, entry)
		}
	}
	le := binary.LittleEndian
	for _, place := range w.places {
		le.PutUint32(out[place:], moved[le.Uint32(out[place:])])
	}
	for _, place := range w.strays {
		if le.Uint32(out[place:]) < uint32(len(table)) {
			le.PutUint32(out[place:], noString)
		}
	}
	return table
}
