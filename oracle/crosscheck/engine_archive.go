package crosscheck

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// listingFacts is the .nif entries of an archive, which are all that the engine lists.
type listingFacts struct {
	Count int             `json:"nif_count"`
	Names map[string]bool `json:"nif_entries"`
}

func newListingFacts(names []string) listingFacts {
	listing := listingFacts{Count: len(names), Names: map[string]bool{}}
	for _, name := range names {
		listing.Names[describe.EntryKey(name)] = true
	}
	return listing
}

const (
	entriesKey = "entries"
	treesKey   = "trees"
)

func isBA2(h bsa.Header) bool { return h.Format == bsa.BA2General || h.Format == bsa.BA2Texture }

func hasExtension(entry bsa.Entry, ext string) bool {
	return strings.HasSuffix(text.Fold(entry.RawName()), ext)
}

func archiveQuestions(f *sweep.File) []question {
	path := f.Disk.Path
	var questions []question
	if format.ByName(path) == format.Archive { // nif_stats goes by the extension
		questions = append(questions, statsQuestion(path), driftQuestion(path))
		questions[0].whole, questions[1].whole = true, true
	}
	if f.Err != nil {
		return questions
	}
	archive, err := f.Archive()
	if err != nil {
		return questions // the comparison reports an archive that we cannot read
	}
	extract := engine.BA2Extract
	if !isBA2(archive.Header()) {
		extract = engine.BSAExtract
		questions = append(questions, question{program: engine.BSAList, whole: true,
			ask: func(ctx context.Context, e *engine.Engine) (any, error) {
				names, err := e.List(ctx, path)
				return newListingFacts(names), err
			}})
	}
	byKey := describe.EntriesByKey(archive)
	questions = append(questions, contentQuestions(path, archive, byKey)...)
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		name := engineName(archive.Header(), byKey[key])
		_, isTexture := byKey[key].Texture()
		questions = append(questions, extractQuestion(extract, path, key, name, isTexture))
		if extract == engine.BSAExtract && hasExtension(byKey[key], ".spt") {
			index := byKey[key].Index()
			walk := treeQuestion(func() ([]byte, error) { return readEntry(path, index) }, path, name)
			walk.at = []string{treesKey, key}
			questions = append(questions, walk)
		}
	}
	return questions
}

// engineName returns the name by which the engine's programs know an entry.
func engineName(h bsa.Header, entry bsa.Entry) string {
	name := engine.Name(entry.RawName())
	switch {
	case isBA2(h):
		return strings.ReplaceAll(name, "/", `\`)
	case !strings.Contains(name, `\`):
		return `\` + name // it joins the root's empty name to the file's
	}
	return name
}

func extractQuestion(p engine.Program, path, key, name string, isTexture bool) question {
	return question{program: p, at: []string{entriesKey, key},
		ask: func(ctx context.Context, e *engine.Engine) (any, error) {
			var line describe.EntryFacts
			err := e.Extract(ctx, p, path, name, func(written *os.File) (err error) {
				if isTexture {
					line, err = describeTextureFile(written)
				} else {
					line, err = describe.Content(written)
				}
				return err
			})
			return line, err
		}}
}

// describeTextureFile leaves out the header, which each reader rebuilds in its own way.
func describeTextureFile(dds *os.File) (describe.EntryFacts, error) {
	head, err := io.ReadAll(io.NewSectionReader(dds, 0, ddsheader.MaxSize))
	if err != nil {
		return describe.EntryFacts{}, err
	}
	h, err := ddsheader.Parse(head)
	if err != nil {
		return describe.EntryFacts{}, fmt.Errorf("wrote something else: %w", err)
	}
	texture := bsa.Texture{HeaderSize: h.Size, Width: h.Width, Height: h.Height, Mips: h.Mips, Cubemap: h.Cube}
	if h.Extended() { // the older header cannot tell every format from its sRGB twin
		texture.Format = bsa.DXGIFormat(h.Format)
	}
	return describe.Pixels(dds, texture)
}

// archiveAsAsked reads only those entries, and makes only those counts, that theirs holds.
func archiveAsAsked(ctx context.Context, f *sweep.File, theirs object, q *quirks) (object, error) {
	archive, err := f.Archive()
	if err != nil {
		return nil, err
	}
	predictRefusal(archive.Header(), theirs, q)
	seen := entriesSeen(archive, q)
	asked := describe.EntriesByKey(archive)
	maps.DeleteFunc(asked, func(key string, _ bsa.Entry) bool { return lookup(theirs, entriesKey, key) == nil })
	for key, entry := range asked {
		asked[key] = seen.instead(entry)
	}
	maps.Copy(asked, askedByLossyKey(archive, theirs, q))
	entries, err := describe.Entries(ctx, f.File, asked)
	if err != nil {
		return nil, err
	}
	for key, entry := range asked {
		if q != nil && archive.Header().Format == bsa.BSA {
			misreadBit31(f, archive.Header(), entry, key, entries, q)
		}
	}
	ours := objectOf(describe.ArchiveFacts{
		Version: archive.Header().Version, EntryCount: len(seen.entries), Entries: entries,
	})
	meshes := seen.meshes()
	if theirs["nif_entries"] != nil {
		overlay(ours, objectOf(newListingFacts(namesOf(meshes, q))))
	}
	if theirs[meshesKey] != nil || theirs[driftKey] != nil {
		counts := countArchivedMeshes(ctx, f, meshes, q)
		ours[meshesKey], ours[driftKey] = objectOf(counts), driftOf(counts)
	}
	codec := archive.Header().Codec
	for key, entry := range asked {
		described := keysAt(ours, entriesKey, key)
		mark(described, entry.Offset())
		if entry.Compressed() && (codec == bsa.LZ4Frame || codec == bsa.LZ4Block) {
			markPart(described, LZ4Archives)
		}
	}
	overlay(ours, contentAsAsked(ctx, f, archive, theirs, q))
	return ours, nil
}

// askedByLossyKey returns the entries that theirs holds under the engine's misspelling of their names.
func askedByLossyKey(archive *bsa.Archive, theirs object, q *quirks) map[string]bsa.Entry {
	if q == nil {
		return nil
	}
	asked := map[string]bsa.Entry{}
	for entry := range archive.Entries() {
		key := describe.EntryKey(engine.Name(entry.RawName()))
		isMisspelt := key != describe.EntryKey(entry.RawName())
		if isMisspelt && lookup(theirs, entriesKey, key) != nil && q.makes(causeLossyNames) {
			asked[key] = entry
		}
	}
	return asked
}

// predictRefusal covers the archives that the engine does not open.
func predictRefusal(h bsa.Header, theirs object, q *quirks) {
	var words string
	switch {
	case h.Format == bsa.Morrowind && q.makes(causeMorrowindArchive):
		words = "not a BSA file"
	case isBA2(h) && h.TableOffset == 0 && h.Files > 0 && q.makes(causeNamelessArchive):
		words = "failed to fill whole buffer"
	default:
		return
	}
	q.refuse(words, errorKey)
	q.refuse(words, failureKeys(engine.NIFStats, meshesKey)...)
	q.refuse(words, failureKeys(engine.NIFStats, driftKey)...)
	q.refuse(words, failureKeys(engine.BSAList)...)
	for key := range keysAt(theirs, entriesKey) {
		q.refuse(words, failureKeys(engine.BSAExtract, entriesKey, key)...)
	}
}

// seenEntries is the entries that a reader tells apart.
type seenEntries struct {
	entries  []bsa.Entry
	replaced map[bsa.Entry]bsa.Entry
}

// instead returns the entry that the reader gives when it is asked for e.
func (s seenEntries) instead(e bsa.Entry) bsa.Entry {
	if other, ok := s.replaced[e]; ok {
		return other
	}
	return e
}

// meshes returns the entries that the engine's programs take for meshes.
func (s seenEntries) meshes() []bsa.Entry {
	return slices.DeleteFunc(slices.Clone(s.entries), func(e bsa.Entry) bool { return !hasExtension(e, ".nif") })
}

func entriesSeen(archive *bsa.Archive, q *quirks) seenEntries {
	seen := seenEntries{replaced: map[bsa.Entry]bsa.Entry{}}
	last := map[string]bsa.Entry{}
	for entry := range archive.Entries() {
		if q != nil && !utf8.ValidString(entry.RawName()) {
			last[engine.Name(entry.RawName())] = entry
		}
	}
	for entry := range archive.Entries() {
		if len(last) > 0 {
			if winner, ok := last[engine.Name(entry.RawName())]; ok && winner != entry && q.makes(causeLossyNames) {
				seen.replaced[entry] = winner
				continue
			}
		}
		seen.entries = append(seen.entries, entry)
	}
	return seen
}

func namesOf(entries []bsa.Entry, q *quirks) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.RawName()
		if lossy := engine.Name(names[i]); lossy != text.Fold(names[i]) && q.makes(causeLossyNames) {
			names[i] = lossy
		}
	}
	return names
}

// misreadBit31 reads an entry whose size has its top bit set as if that inverted the archive's embedded names.
func misreadBit31(
	f *sweep.File, h bsa.Header, entry bsa.Entry, key string, entries map[string]describe.EntryFacts, q *quirks,
) {
	var record [16]byte
	_, err := f.ReadAt(record[:], entry.RecordOffset())
	if err != nil || binary.LittleEndian.Uint32(record[8:])>>31 == 0 {
		return
	}
	if !q.makes(causeSizeBit31) {
		return
	}
	stored := io.NewSectionReader(f, entry.Offset(), entry.StoredSize())
	var length [1]byte
	if h.Flags&bsa.FlagEmbeddedNames == 0 || h.Version == 103 {
		_, err = io.ReadFull(stored, length[:])
		if err == nil {
			_, err = io.CopyN(io.Discard, stored, int64(length[0]))
		}
	}
	if err != nil || entry.Compressed() {
		q.refuse("`Err` value", failureKeys(engine.BSAExtract, entriesKey, key)...)
		q.refuse("", entriesKey, key, errorKey) // its words depend on the bytes that it meets
	} else if line, err := describe.Content(stored); err == nil {
		entries[key] = line
	}
}
