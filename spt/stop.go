package spt

import "fmt"

// StopReason says why a walk ended.
type StopReason uint8

// The reasons for a walk to end.
const (
	StopEnd        StopReason = iota // the last entry ends on the last byte
	StopUnknownTag                   // the word is not in the dictionary, and nothing says how long its payload is
	StopOutOfRange                   // an engine's dictionary met a word outside 100 to 13999
	StopCutTag                       // one to three bytes are left
	StopCorrupt                      // the entry is cut or oversized, and the parse failed
	StopLimit                        // the file has over 262,144 entries or 4 MiB
)

// String returns a name such as "unknown-tag".
func (r StopReason) String() string {
	return nameOf([]string{"end", "unknown-tag", "out-of-range", "cut-tag", "corrupt", "limit"}, r)
}

// MarshalText returns the name.
func (r StopReason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Stop says where and why a walk ended.
type Stop struct {
	Reason StopReason `json:"reason"`
	Offset int64      `json:"offset"` // of the first byte not read
	Word   uint32     `json:"word"`   // the four bytes there, or 0 if there are fewer
	After  Tag        `json:"after"`  // the last tag read

	// Resyncs is set if the [Full] dictionary can read on from Offset+Shift. A shift of 0 means that the walk stopped
	// on a true tag. After a true but unknown tag, the shift is 4 more than the size of its payload.
	Resyncs bool `json:"resyncs"`
	Shift   int  `json:"shift"`
}

// String describes the stop in a sentence.
func (s Stop) String() string {
	switch s.Reason {
	case StopEnd:
		return fmt.Sprintf("reaches the last byte, after tag %d", s.After)
	case StopCutTag:
		return fmt.Sprintf("stops at offset %d after tag %d: the file ends inside a tag", s.Offset, s.After)
	case StopCorrupt:
		return fmt.Sprintf("fails at offset %d in tag %d, after tag %d", s.Offset, s.Word, s.After)
	case StopLimit:
		return fmt.Sprintf("stops at offset %d, at the limit of %d entries or %d MiB",
			s.Offset, maxEntries, maxWalked>>20)
	}
	word, remedy := "unknown tag", "no shift resyncs it"
	if s.Reason == StopOutOfRange {
		word = "out-of-range word"
	}
	if s.Resyncs {
		remedy = fmt.Sprintf("a shift of %+d bytes resyncs it", s.Shift)
		if s.Shift == 0 {
			remedy = "that is a true tag (shift 0)"
		}
	}
	return fmt.Sprintf("stops at offset %d on %s %d (0x%08X) after tag %d; %s",
		s.Offset, word, s.Word, s.Word, s.After, remedy)
}
