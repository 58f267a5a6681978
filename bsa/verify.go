package bsa

import (
	"cmp"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// The warnings of this package.
const (
	WarnWrongTotal    diag.Code = "bsa-wrong-total"    // a count or a length in the header is not what the tables hold
	WarnFolderOffset  diag.Code = "bsa-folder-offset"  // a folder's record does not point at its block
	WarnSizeBit31     diag.Code = "bsa-size-bit-31"    // a size has its top bit set, which changes nothing
	WarnHashMismatch  diag.Code = "bsa-hash-mismatch"  // a stored hash is not the name's
	WarnHashCollision diag.Code = "bsa-hash-collision" // two paths have one hash
	WarnHashOrder     diag.Code = "bsa-hash-order"     // records do not ascend by hash
	WarnOverlap       diag.Code = "bsa-overlap"        // data overlaps other data in part, or the directory
	WarnUnsafeName    diag.Code = "bsa-unsafe-name"    // see Entry.CheckName
	WarnNameCollision diag.Code = "bsa-name-collision" // two entries have one path, or a file has a folder's
	WarnNoNames       diag.Code = "bsa-no-names"       // entries have hashes only
	WarnTextureSize   diag.Code = "bsa-texture-size"   // a texture's chunks do not add up to its dimensions
	WarnWrongGame     diag.Code = "bsa-wrong-game"     // the game does not load this version
	WarnNoChecksum    diag.Code = "bsa-no-checksum"    // whole zlib data lacks its Adler-32; see Entry.Warnings
)

// The warnings from packing.
const (
	WarnTextureInGeneral diag.Code = "bsa-texture-in-general" // a texture went into a general BA2
	WarnWrongExtension   diag.Code = "bsa-wrong-extension"    // the game would not look at a file of this name
	WarnWrongFolder      diag.Code = "bsa-wrong-folder"       // "meshes" or the like was packed, not the folder above
	WarnLeftOut          diag.Code = "bsa-left-out"           // a file or a folder does not belong in an archive
)

// listOf returns the warnings that were found. It is empty, and not nil, if there are none.
func listOf(found *limit.Warnings) []diag.Warning { return append([]diag.Warning{}, found.List()...) }

// quoted prints as an entry's path, which is then decoded only for a warning that is kept.
type quoted Entry

func (q quoted) String() string { return Entry(q).Path() }

// VerifyOptions adjust [Archive.Verify].
type VerifyOptions struct {
	// Game, if known, is checked against the archive's version.
	Game game.Game
}

// Verify examines the directory: totals, hashes, their order, names, overlaps, the sizes of textures, and the
// version. It reads no data; [Entry.Verify] does. After 20 warnings of one code, one more gives the number left out.
func (a *Archive) Verify(opts VerifyOptions) []diag.Warning {
	v := verifier{Archive: a}
	v.found.Add(a.warnings...)
	if g := opts.Game; g != game.Unknown && !a.header.LoadedBy(g) {
		v.found.Addf(WarnWrongGame, 4, "%s does not load a %s", g.Title(), a.header)
	}
	v.checkFolders()
	unnamed := 0
	for e := range a.Entries() {
		if e.record().flags&sizeBit31 != 0 {
			v.found.Addf(WarnSizeBit31, e.RecordOffset()+8, "the size of %q has bit 31 set, which is ignored",
				quoted(e))
		}
		if e.HasName() {
			v.checkHash(e)
		} else {
			unnamed++
		}
		v.checkName(e)
		v.checkOrder(e)
		v.checkTexture(e)
	}
	if unnamed > 0 {
		v.found.Addf(WarnNoNames, diag.NoOffset, "%d of %d entries have no name and are listed by hash",
			unnamed, a.Len())
	}
	v.checkCollisions()
	v.checkOverlaps()
	return listOf(&v.found)
}

type verifier struct {
	*Archive
	found limit.Warnings
}

func (v *verifier) checkFolders() {
	for i, f := range v.folders {
		name := v.text(f.name)
		if i > 0 && v.header.sortKey(f.hash) <= v.header.sortKey(v.folders[i-1].hash) {
			v.found.Addf(WarnHashOrder, int64(f.offset),
				"folder %q is out of hash order, so the game may not find its files", v.encoding.Decode(name))
		}
		want := folderHash(strings.Trim(gameSpelling(name), `\`))
		// Packers differ on whether the root folder hashes as "." or as nothing. In a double-byte code page, a last
		// character can end in the byte of a backslash.
		excused := name == "" && f.hash == 0 || v.encoding.DoubleByte() && f.hash == folderHash(gameSpelling(name))
		if v.header.Flags&FlagFolderNames != 0 && f.hash != want && !excused {
			v.found.Addf(WarnHashMismatch, int64(f.offset), "folder %q has hash %016X, but its name hashes to %016X",
				v.encoding.Decode(name), f.hash, want)
		}
	}
}

func (v *verifier) checkHash(e Entry) {
	_, name := e.nameParts()
	got, want := e.Hash(), v.header.Format.Hash(name)
	if e.record().flags&inFolder != 0 {
		got.Folder, want.Folder = 0, 0 // checked once for the folder
	}
	if got == want {
		return
	}
	folder, base := splitPath(strings.Trim(gameSpelling(name), `\`))
	if v.header.isBA2() && got == ba2Hash(folder, base, asciiCRC) {
		return
	}
	if got.File == want.File {
		v.found.Addf(WarnHashMismatch, e.RecordOffset(), "%q has folder hash %X, but its folder hashes to %X",
			quoted(e), got.Folder, want.Folder)
	} else {
		v.found.Addf(WarnHashMismatch, e.RecordOffset(), "%q has hash %016X, but its name hashes to %016X",
			quoted(e), got.File, want.File)
	}
}

func (v *verifier) checkName(e Entry) {
	x := v.index()
	key := x.key(e.i)
	if cause := unsafeCause(key); cause != "" {
		v.found.Addf(WarnUnsafeName, e.RecordOffset(), "%q is an unsafe name: %s", quoted(e), cause)
	} else if last := x.find(key); last != e.i {
		addHidden(&v.found, e, Entry{v.Archive, last})
	} else if len(x.below(v.sorted(), key)) > 0 {
		v.found.Addf(WarnNameCollision, e.RecordOffset(), "%q is both a file and a folder", quoted(e))
	}
}

func addHidden(w *limit.Warnings, hidden, by Entry) {
	if hidden.cleanPath() == by.cleanPath() {
		w.Addf(WarnNameCollision, hidden.RecordOffset(), "%q is stored more than once; the last copy is used",
			quoted(hidden))
	} else {
		w.Addf(WarnNameCollision, hidden.RecordOffset(), "%q differs only by case from %q, which is used in its place",
			quoted(hidden), quoted(by))
	}
}

func (v *verifier) checkOrder(e Entry) {
	if e.i == 0 || v.header.isBA2() {
		return
	}
	r, before := v.records[e.i], v.records[e.i-1]
	if r.folder == before.folder && v.header.sortKey(r.hash) < v.header.sortKey(before.hash) {
		v.found.Addf(WarnHashOrder, e.RecordOffset(), "%q is out of hash order, so the game may not find it", quoted(e))
	}
}

func (v *verifier) checkTexture(e Entry) {
	if v.header.Format != BA2Texture || v.textures[e.i].tile != pcTileMode {
		return
	}
	h, got := v.textures[e.i].header(), int64(0)
	for _, c := range e.chunks() {
		got += int64(c.size)
	}
	if want := h.DataSize(); want != 0 && got != want {
		v.found.Addf(WarnTextureSize, e.RecordOffset(),
			"%q has %d bytes of pixels, but %d x %d %s with %d mip levels takes %d",
			quoted(e), got, h.Width, h.Height, h.Format, h.Mips, want)
	}
}

func compareHashes(p, q Hash) int {
	return cmp.Or(cmp.Compare(p.Folder, q.Folder), cmp.Compare(p.File, q.File))
}

func (v *verifier) checkCollisions() {
	order := slices.Clone(v.sorted())
	entry := func(i int32) Entry { return Entry{v.Archive, int(i)} }
	slices.SortFunc(order, func(i, j int32) int {
		return cmp.Or(compareHashes(entry(i).Hash(), entry(j).Hash()), cmp.Compare(i, j))
	})
	for i := 1; i < len(order); i++ {
		if e, before := entry(order[i]), entry(order[i-1]); e.Hash() == before.Hash() {
			v.found.Addf(WarnHashCollision, e.RecordOffset(),
				"%q has the same hash as %q, so the game finds only one of them", quoted(e), quoted(before))
		}
	}
}

// checkOverlaps allows entries to share exactly the same range, which is how identical files are stored once.
func (v *verifier) checkOverlaps() {
	payloads, _ := v.payloads() // one that is not in the archive fails when it is read
	var furthest payload
	for _, p := range payloads {
		switch e := (Entry{v.Archive, int(p.entry)}); {
		case p.start < v.directoryEnd || p.start < v.namesEnd && p.end > int64(v.header.TableOffset):
			v.found.Addf(WarnOverlap, p.start, "the data of %q overlaps the archive's directory", quoted(e))
		case p.start < furthest.end:
			other := quoted{v.Archive, int(furthest.entry)}
			v.found.Addf(WarnOverlap, p.start, "the data of %q overlaps that of %q", quoted(e), other)
		}
		if p.end > furthest.end {
			furthest = p
		}
	}
}
