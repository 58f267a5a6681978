package bsa

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
)

// index finds entries by key: what Entry.appendPath gives, with A to Z folded. It is built on the first lookup.
// An open hash table of entry numbers takes a fifth of a map's memory.
type index struct {
	keys     string
	ends     []uint32
	slots    []int32 // an entry's number plus one
	seed     maphash.Seed
	nameless bool // some entry is
}

func (a *Archive) buildIndex() *index {
	n := len(a.records)
	x := &index{ends: make([]uint32, n+1), slots: make([]int32, 1<<bits.Len(uint(n+n/2))), seed: maphash.MakeSeed()}
	total := 0
	for e := range a.Entries() {
		folder, name := e.nameParts()
		total += len(folder) + 1 + len(name)
	}
	var keys strings.Builder
	keys.Grow(total)
	var key []byte
	for e := range a.Entries() {
		key = e.appendPath(key[:0])
		foldInPlace(key)
		keys.Write(key)
		x.ends[e.i+1] = uint32(keys.Len())
		x.nameless = x.nameless || !e.HasName()
	}
	x.keys = keys.String()
	for i := range n {
		*x.slot(x.key(i)) = int32(i + 1)
	}
	return x
}

func (x *index) key(i int) string { return x.keys[x.ends[i]:x.ends[i+1]] }

// slot returns the slot that holds key, or the empty one where it belongs.
func (x *index) slot(key string) *int32 {
	for at := maphash.String(x.seed, key); ; at++ {
		if slot := &x.slots[at&uint64(len(x.slots)-1)]; *slot == 0 || x.key(int(*slot-1)) == key {
			return slot
		}
	}
}

// find returns the number of the last entry with a key, or -1.
func (x *index) find(key string) int { return int(*x.slot(key)) - 1 }

// keyOf returns the key of a decoded path. It fails if the archive's code page cannot spell the path.
func (a *Archive) keyOf(path string) (string, bool) {
	raw, err := a.encoding.Encode(path)
	if a.encoding.DoubleByte() {
		raw = path
	}
	key := appendClean(make([]byte, 0, 256), 0, raw)
	foldInPlace(key)
	return string(key), err == nil
}

// Lookup returns the entry with a path as the games write it: with either slash, A to Z in either case, and any
// slashes at its ends ignored. The path is UTF-8; use [codepage.CodePage.Decode] on bytes from a file.
//
// An entry without a name is found by its true path, through the hash. Of several entries with one path, the last
// is returned. Unlike [Archive.Open], Lookup also finds entries whose names are unsafe.
func (a *Archive) Lookup(path string) (Entry, bool) {
	key, ok := a.keyOf(strings.TrimLeft(path, `/\`))
	if !ok {
		return Entry{}, false
	}
	i := a.find(key)
	if i < 0 {
		i = a.index().find("/" + key)
	}
	if i < 0 {
		return Entry{}, false
	}
	return Entry{a, i}, true
}

// find looks for a key among the names, and then among the names that stand in for hashes.
func (a *Archive) find(key string) int {
	x := a.index()
	if i := x.find(key); i >= 0 || !x.nameless {
		return i
	}
	raw := key
	if a.encoding.DoubleByte() {
		raw, _ = a.encoding.Encode(key) // keyOf has seen that this succeeds
	}
	hash := a.header.Format.Hash(raw)
	if a.header.isBA2() {
		return x.find(string(appendClean(nil, 0, string(ba2HashName(hash)))))
	}
	folder, name := splitPath(strings.ReplaceAll(key, "/", `\`))
	if a.header.Flags&FlagFolderNames == 0 {
		folder = string(hashName(hash.Folder))
	}
	if a.header.Flags&FlagFileNames == 0 {
		name = string(hashName(hash.File))
	}
	return x.find(string(appendClean(appendClean(nil, 0, folder), 0, name)))
}

// sortEntries returns the entries of the file system in key order, which makes each folder a range.
func (a *Archive) sortEntries() []int32 {
	x := a.index()
	order := make([]int32, 0, len(a.records))
	for i := range a.records {
		if key := x.key(i); x.find(key) == i && unsafeCause(key) == "" {
			order = append(order, int32(i))
		}
	}
	slices.SortFunc(order, func(i, j int32) int { return strings.Compare(x.key(int(i)), x.key(int(j))) })
	return order
}

// below returns the part of order whose keys lie in a folder, at any depth.
func (x *index) below(order []int32, folder string) []int32 {
	compare := func(i int32, key string) int { return strings.Compare(x.key(int(i)), key) }
	from, _ := slices.BinarySearchFunc(order, folder+"/", compare)
	n, _ := slices.BinarySearchFunc(order[from:], folder+string('/'+1), compare)
	return order[from : from+n]
}
