package scene

import (
	"iter"
	"strings"
	"unicode"

	"github.com/byrokit/byrokit/ecs"
)

// NameIndex finds entities by [Name], in any letter case. The first system of a frame refills it, in place, if a name
// has changed. Use it while holding its resource.
type NameIndex struct {
	first   map[uint64]int32 // by nameHash: the place in entries, plus one
	entries []nameEntry
}

type nameEntry struct {
	name   Name
	entity ecs.Entity
	next   int32 // the entry before with the same hash, plus one
}

// nameHash is FNV-1a over the lower-case letters. Keying on it spares a folded copy of every name.
func nameHash(name Name) uint64 {
	hash := uint64(14695981039346656037)
	for _, r := range name {
		hash = (hash ^ uint64(unicode.ToLower(r))) * 1099511628211
	}
	return hash
}

// Find yields the entities that have a name, in no set order.
func (x *NameIndex) Find(name string) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		for at := x.first[nameHash(Name(name))]; at != 0; at = x.entries[at-1].next {
			if entry := &x.entries[at-1]; strings.EqualFold(string(entry.name), name) && !yield(entry.entity) {
				return
			}
		}
	}
}

func (x *NameIndex) refill(names ecs.Reader[Name]) {
	clear(x.first)
	clear(x.entries)
	x.entries = x.entries[:0]
	for e, name := range names.All() {
		hash := nameHash(name)
		x.entries = append(x.entries, nameEntry{name, e, x.first[hash]})
		x.first[hash] = int32(len(x.entries))
	}
}

func nameSystem(w *World) ecs.System {
	var removals counter
	var changed []ecs.Entity
	return lockingSystem("names", ecs.Early, ecs.Writes(w.Names, w.NameIndex), func(tx *ecs.Tx) {
		names := w.Names.Write(tx)
		changed = names.DrainDirty(changed[:0])
		if removals.moved(names.Removals()) || len(changed) > 0 {
			(*w.NameIndex.Write(tx)).refill(names.Reader)
		}
	})
}
