package spt

import (
	"encoding/binary"
	"fmt"
	"io"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// Magic starts every file. It is itself an entry: tag 1000 and a string of 12 bytes.
const Magic = "\xe8\x03\x00\x00\x0c\x00\x00\x00__IdvSpt_02_"

// HasMagic reports whether data starts with [Magic].
func HasMagic(data []byte) bool { return len(data) >= len(Magic) && string(data[:len(Magic)]) == Magic }

// ReadFile parses the named file.
func ReadFile(name string) (*Tree, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse walks data to its last byte, or to the first tag that it does not know; see [Tree.Stop]. The tree borrows
// from data.
//
// Only a wrong magic, a cut payload, and a string or array over 64 KiB are errors, of type [*diag.CorruptError].
// With the last two, the tree is returned too and holds the entries before the damage.
func Parse(data []byte) (*Tree, error) { return Full.Parse(data) }

// Parse is like the function [Parse], but reads data as a reader with this dictionary does, mistakes included.
// Only [Full] gives warnings.
func (d Dictionary) Parse(data []byte) (*Tree, error) {
	if !HasMagic(data) {
		if len(data) < len(Magic) && string(data) == Magic[:len(data)] {
			return nil, diag.Corruptf(0, "tree magic", "%w: the file has %d bytes", io.ErrUnexpectedEOF, len(data))
		}
		found := data[:min(len(data), len(Magic))]
		return nil, diag.Corruptf(0, "tree magic", "found %q, not the __IdvSpt_02_ entry", found)
	}
	const typicalEntrySize = 16
	t := &Tree{Entries: make([]Entry, 0, min(len(data)/typicalEntrySize, 4096))}
	err := t.walk(d, data)
	warnings := t.nest()
	if d == Full {
		t.Warnings = warnings
	}
	return t, err
}

func (t *Tree) walk(d Dictionary, data []byte) error {
	stop := &t.Stop
	stop.Offset, stop.After = int64(len(Magic)), tagMagic
	for int64(len(data))-stop.Offset >= wordSize {
		e, err := d.entryAt(data, stop.Offset)
		switch {
		case err != nil:
			stop.Reason = StopCorrupt
		case !d.inRange(e.Tag):
			stop.Reason = StopOutOfRange
		case e.Kind == KindUnknown:
			stop.Reason = StopUnknownTag
		case len(t.Entries) == maxEntries || stop.Offset > maxWalked:
			stop.Reason = StopLimit
		default:
			t.Entries = append(t.Entries, e)
			stop.Offset, stop.After = e.End(), e.Tag
			continue
		}
		stop.Word = uint32(e.Tag)
		if err == nil {
			stop.Shift, stop.Resyncs = t.resync(data)
		}
		return err
	}
	if stop.Offset < int64(len(data)) {
		stop.Reason = StopCutTag
	}
	return nil
}

// entryAt reads the entry at an offset that leaves room for a tag. An unknown tag gives an entry of KindUnknown.
func (d Dictionary) entryAt(data []byte, offset int64) (Entry, error) {
	e := Entry{Tag: Tag(binary.LittleEndian.Uint32(data[offset:])), Offset: offset}
	rest := data[offset+wordSize:]
	s := d.shape(e.Tag)
	if e.Tag == tagFrondProfile && !d.hasProfile(rest) {
		s = shape{kind: KindBare}
	}
	size := int64(s.size)
	if s.counted {
		size = 0
		if len(rest) >= wordSize {
			size = int64(s.size) * int64(binary.LittleEndian.Uint32(rest))
		}
		if size > maxPayload {
			return e, e.corruptf("a string or array of %d bytes is over the limit of 64 KiB", size)
		}
		size += wordSize
	}
	if size > int64(len(rest)) {
		return e, e.corruptf("%w: the payload needs %d bytes, %d left", io.ErrUnexpectedEOF, size, len(rest))
	}
	e.Kind, e.Payload = s.kind, rest[:size:size]
	return e, nil
}

func (e Entry) corruptf(format string, args ...any) error {
	return diag.Corruptf(e.Offset, fmt.Sprintf("tag %d", e.Tag), format, args...)
}

// resync finds the nearest place to the stop from which the full dictionary reads on. It goes back no further than
// the start of the last payload, which the walk may have taken for longer than it is.
func (t *Tree) resync(data []byte) (shift int, ok bool) {
	back := 0
	if n := len(t.Entries); n > 0 {
		back = len(t.Entries[n-1].Payload)
	}
	ahead := int(min(maxShift, int64(len(data))-t.Stop.Offset))
	for distance := 0; distance <= max(ahead, back); distance++ {
		if distance <= back && readsOn(data, t.Stop.Offset-int64(distance)) {
			return -distance, true
		}
		if distance <= ahead && readsOn(data, t.Stop.Offset+int64(distance)) {
			return distance, true
		}
	}
	return 0, false
}

// readsOn reports whether known entries lie at offset: enough to rule out chance, or some that end the file.
func readsOn(data []byte, offset int64) bool {
	const enough = 3
	for n := range enough {
		if left := int64(len(data)) - offset; left < wordSize {
			return left == 0 && n > 0
		}
		e, err := Full.entryAt(data, offset)
		if err != nil || e.Kind == KindUnknown {
			return false
		}
		offset = e.End()
	}
	return true
}
