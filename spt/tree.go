package spt

import (
	"sort"

	"github.com/byrokit/byrokit/diag"
)

// Tree is the result of a walk.
type Tree struct {
	Entries  []Entry // in file order, from offset 20: the magic entry is left out
	Stop     Stop
	Warnings []diag.Warning
}

// Texts returns the text of every entry with the tag, such as [TagLeafTexture], in file order.
func (t *Tree) Texts(tag Tag) []string {
	texts := []string{}
	for _, e := range t.Entries {
		if e.Tag == tag {
			texts = append(texts, e.Text())
		}
	}
	return texts
}

// EntryAt returns the entry whose tag or payload holds the byte at offset. Given the offset at which another
// [Dictionary] stops, it tells whether that is the start of an entry, and if not, whose payload was misread.
func (t *Tree) EntryAt(offset int64) (Entry, bool) {
	i := sort.Search(len(t.Entries), func(i int) bool { return t.Entries[i].End() > offset })
	if i == len(t.Entries) || t.Entries[i].Offset > offset {
		return Entry{}, false
	}
	return t.Entries[i], true
}

// Variant tells how far a file's sections go. The magic is the same in all variants, no file names the game or the
// SpeedTree release that wrote it, and all are read alike.
type Variant uint8

// The variants.
const (
	VariantUnknown Variant = iota // the walk ended too early to tell
	VariantShort                  // ends with the composite atlas section, at tag 20001
	VariantMedium                 // adds only the wind values 21000 to 22000, as a New Vegas tree is reported to
	VariantLong                   // has sections from 25000 on
)

// String returns "unknown", "short", "medium" or "long".
func (v Variant) String() string { return nameOf([]string{"unknown", "short", "medium", "long"}, v) }

// MarshalText returns the name.
func (v Variant) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Variant returns what can be told of the file's variant.
func (t *Tree) Variant() Variant {
	var highest Tag
	for _, e := range t.Entries {
		highest = max(highest, e.Tag)
	}
	switch {
	case highest >= 25000:
		return VariantLong
	case t.Stop.Reason != StopEnd || highest < 20000:
		return VariantUnknown
	case highest >= 21000:
		return VariantMedium
	}
	return VariantShort
}
