package spt

import (
	"bytes"
	"encoding/binary"
)

// Dictionary is one reader's idea of which tags exist and how long their payloads are.
type Dictionary uint8

const (
	// Full knows every tag of [Tags]. It is the dictionary of [Parse].
	Full Dictionary = iota
	// Specified is the ByroRedux engine as its SpeedTree specification describes it. It stops at any tag above 13999,
	// lacks 2004, 7000, 7001 and 12004, and sizes 10004, 13001 and 13008 wrongly.
	Specified
	// Published is that engine at commit e3c956b6, which also sizes 10002, 10003 and 13013 wrongly.
	Published
)

// The engine takes a word outside this range for the end of the entries, not for an unknown tag.
const engineFirstTag, engineLastTag Tag = 100, 13999

// specifiedShapes and publishedShapes hold each revision's departures. The zero shape is a tag that it lacks.
var (
	specifiedShapes = map[Tag]shape{
		1000: {}, 2004: {}, 7000: {}, 7001: {}, 12004: {},
		5644:  {kind: KindBare},
		10004: {kind: KindU32, size: 4},
		13001: {kind: KindString, size: 1, counted: true},
		13008: {kind: KindRaw, size: 11},
	}
	publishedShapes = map[Tag]shape{
		10002: {kind: KindRaw, size: 1, counted: true},
		10003: {kind: KindRaw, size: 8, counted: true},
		13013: {kind: KindRaw, size: 7},
	}
)

// String returns "full", "specified" or "published".
func (d Dictionary) String() string { return nameOf([]string{"full", "specified", "published"}, d) }

// Knows reports whether the dictionary has the tag.
func (d Dictionary) Knows(tag Tag) bool { return d.shape(tag).kind != KindUnknown }

func (d Dictionary) inRange(tag Tag) bool {
	return d == Full || engineFirstTag <= tag && tag <= engineLastTag
}

func (d Dictionary) shape(tag Tag) shape {
	if !d.inRange(tag) {
		return shape{}
	}
	if d == Published {
		if s, ok := publishedShapes[tag]; ok {
			return s
		}
	}
	if d != Full {
		if s, ok := specifiedShapes[tag]; ok {
			return s
		}
	}
	return definitions[tag].shape
}

// hasProfile reports whether a curve follows tag 13005, given the bytes after the tag. The engine reports files in
// which none does.
func (d Dictionary) hasProfile(rest []byte) bool {
	if len(rest) < wordSize {
		return false
	}
	length, text := binary.LittleEndian.Uint32(rest), rest[wordSize:]
	// The keyword settles it even where the length equals a tag, or the text is cut.
	if d == Full && len(text) > 0 && bytes.HasPrefix([]byte(curveKeyword), text[:min(len(text), len(curveKeyword))]) {
		return true
	}
	if d.Knows(Tag(length)) || length > maxPayload || int(length) > len(text) {
		return false
	}
	if length == 0 {
		return d == Published
	}
	return !bytes.ContainsFunc(text[:length], func(r rune) bool {
		return (r < ' ' || r > '~') && r != '\t' && r != '\n' && r != '\r'
	})
}
