package block

import (
	"encoding/binary"
	"math"

	"github.com/byrokit/byrokit/diag"
)

// The warnings that decoding a block gives. Package nif lists them with its own.
const (
	warnStringIndex diag.Code = "nif-string-index"
	warnDataSize    diag.Code = "nif-data-size"
)

// spelling records how a file wrote a value that can be written in several ways: true as any number but zero, a string
// as any equal entry of the table, a size wrongly. Fields can then be plain bools and strings. A spelling is used again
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
	s.turn++
	if raw != meaning && s.spend(24) {
		s.spellings = append(s.spellings, spelling{s.turn, meaning, raw})
	}
}

// flag writes v or reads a boolean, in a width of one byte or four, and returns it. It records nothing.
func (s *stream) flag(v bool, width int) bool {
	var stored uint32
	if s.writing && v {
		stored = max(s.spell(1), 1)
	} else if s.writing {
		s.spell(0)
	}
	if width == 1 {
		stored = uint32(unsignedNumber[uint8](s, int(min(stored, math.MaxUint8))))
	} else {
		stored = s.word(stored)
	}
	if !s.writing {
		s.spelled(min(stored, 1), stored)
	}
	return stored != 0
}

// StringTable is the list of strings in a file's header. Decoding notes which entries are in use, so that encoding can
// drop those that an edit has left behind and keep all others where they were.
type StringTable struct {
	entries []string
	used    []bool // nil if nothing is to be noted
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
		hint, ok = w.first[text]
		if !ok {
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
