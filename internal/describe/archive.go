package describe

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/internal/text"
)

// ArchiveFacts describes an archive.
type ArchiveFacts struct {
	Version    uint32                `json:"version"`
	EntryCount int                   `json:"entry_count"`
	Entries    map[string]EntryFacts `json:"entries"`
}

// EntryFacts describes an entry by its content, or a texture of a BA2 by its pixels.
type EntryFacts struct {
	Size   *int64 `json:"size,omitempty"`
	SHA256 string `json:"sha256,omitempty"`

	Width   *int           `json:"width,omitempty"`
	Height  *int           `json:"height,omitempty"`
	Mips    *int           `json:"mips,omitempty"`
	Pixels  string         `json:"pixels_sha256,omitempty"`
	Format  bsa.DXGIFormat `json:"dxgi_format,omitempty"`
	Cubemap *bool          `json:"cubemap,omitempty"`
}

// Archive describes an archive and each of its entries.
func Archive(ctx context.Context, f *source.File) (any, error) {
	archive, err := f.Archive()
	if err != nil {
		return nil, err
	}
	entries, err := Entries(ctx, f, EntriesByKey(archive))
	return ArchiveFacts{Version: archive.Header().Version, EntryCount: archive.Len(), Entries: entries}, err
}

// EntriesByKey returns the entries that have names. Of several with one key, the last stays.
func EntriesByKey(archive *bsa.Archive) map[string]bsa.Entry {
	byKey := map[string]bsa.Entry{}
	for entry := range archive.Entries() {
		if entry.HasName() {
			byKey[EntryKey(entry.RawName())] = entry
		}
	}
	return byKey
}

// EntryKey spells an entry's path as facts do.
func EntryKey(raw string) string {
	return Text(strings.Trim(strings.TrimPrefix(strings.ReplaceAll(text.Fold(raw), `\`, "/"), "./"), "/"))
}

// Entries hashes the entries in stored order. The error is that of the first one that fails.
func Entries(ctx context.Context, f *source.File, byKey map[string]bsa.Entry) (map[string]EntryFacts, error) {
	keys := map[bsa.Entry][]string{}
	for key, entry := range byKey {
		keys[entry] = append(keys[entry], key)
	}
	entries := slices.SortedFunc(maps.Keys(keys), func(a, b bsa.Entry) int { return a.Index() - b.Index() })
	type result struct {
		facts EntryFacts
		err   error
	}
	described := map[string]EntryFacts{}
	err := source.EachEntry(ctx, f, entries, func(_ int, entry bsa.Entry) result {
		facts, err := describeEntry(entry)
		return result{facts, err}
	}, func(entry bsa.Entry, r result) error {
		if r.err != nil {
			return &bsa.EntryError{Entry: entry, Err: r.err}
		}
		for _, key := range keys[entry] {
			described[key] = r.facts
		}
		return nil
	})
	return described, err
}

func describeEntry(entry bsa.Entry) (EntryFacts, error) {
	content, err := entry.Open()
	if err != nil {
		return EntryFacts{}, err
	}
	defer content.Close()
	texture, isTexture := entry.Texture()
	if !isTexture {
		return Content(content)
	}
	return Pixels(content, texture)
}

// Content describes an entry by its size and hash.
func Content(content io.Reader) (EntryFacts, error) {
	sum := sha256.New()
	size, err := io.Copy(sum, content)
	return EntryFacts{Size: &size, SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}

// Pixels describes a texture without its header, which each reader rebuilds in its own way.
func Pixels(dds io.Reader, t bsa.Texture) (EntryFacts, error) {
	if _, err := io.CopyN(io.Discard, dds, int64(t.HeaderSize)); err != nil {
		return EntryFacts{}, err
	}
	pixels, err := Content(dds)
	return EntryFacts{
		Width: &t.Width, Height: &t.Height, Mips: &t.Mips, Pixels: pixels.SHA256, Format: t.Format, Cubemap: &t.Cubemap,
	}, err
}
