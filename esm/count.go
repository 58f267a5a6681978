package esm

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// TypeCount says how many records of one type a plugin has.
type TypeCount struct {
	Type Type `json:"type"`
	// New counts the records in the plugin's own ID space, and Overrides those in a master's, injected ones included.
	New       int `json:"new"`
	Overrides int `json:"overrides"`
	// Deleted counts those of either kind that are deletions.
	Deleted int `json:"deleted"`
}

// CountTypes counts the records of the decoder's plugin by type, in alphabetical order. It reads only their headers.
// Beside an error it returns the counts up to the damage.
func (d *Decoder) CountTypes(ctx context.Context, f *File) ([]TypeCount, error) {
	const mostTypes = 1 << 12 // the games have about 200; records of further types are not counted
	counts := map[Type]TypeCount{}
	w := f.Walk()
	for ctx.Err() == nil && w.Next() {
		h, isRecord := w.Header()
		count, known := counts[h.Type]
		if !isRecord || !known && len(counts) == mostTypes {
			continue
		}
		count.Type = h.Type
		if d.plugin.numbering.owner(h.FormID) == nil {
			count.New++
		} else {
			count.Overrides++
		}
		if h.Flags&FlagDeleted != 0 {
			count.Deleted++
		}
		counts[h.Type] = count
	}
	byType := func(a, b TypeCount) int { return cmp.Compare(a.Type, b.Type) }
	return slices.SortedFunc(maps.Values(counts), byType), cmp.Or(w.Err(), ctx.Err())
}
