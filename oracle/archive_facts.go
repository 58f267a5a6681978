package oracle

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/text"
)

type archiveFacts struct {
	Version    uint32                `json:"version"`
	EntryCount int                   `json:"entry_count"`
	Entries    map[string]entryFacts `json:"entries"`
}

type entryFacts struct {
	Size   *int64 `json:"size,omitempty"`
	SHA256 string `json:"sha256,omitempty"`

	Width  *int   `json:"width,omitempty"`
	Height *int   `json:"height,omitempty"`
	Mips   *int   `json:"mips,omitempty"`
	Pixels string `json:"pixels_sha256,omitempty"`
}

func describeArchive(ctx context.Context, f *file) (any, error) {
	archive, err := f.archive()
	if err != nil {
		return nil, err
	}
	entries, err := describeEntries(ctx, f, entriesByKey(archive))
	return archiveFacts{Version: archive.Header().Version, EntryCount: archive.Len(), Entries: entries}, err
}

// entriesByKey returns the entries that have names. Of several with one key, the last stays.
func entriesByKey(archive *bsa.Archive) map[string]bsa.Entry {
	byKey := map[string]bsa.Entry{}
	for entry := range archive.Entries() {
		if entry.HasName() {
			byKey[entryKey(entry.RawName())] = entry
		}
	}
	return byKey
}

// entryKey spells an entry's path as facts do.
func entryKey(raw string) string {
	return factText(strings.Trim(strings.TrimPrefix(strings.ReplaceAll(text.Fold(raw), `\`, "/"), "./"), "/"))
}

// describeEntries hashes the entries in stored order. The error is that of the first one that fails.
func describeEntries(ctx context.Context, f *file, byKey map[string]bsa.Entry) (map[string]entryFacts, error) {
	type keyed struct {
		key   string
		entry bsa.Entry
	}
	order := make([]keyed, 0, len(byKey))
	for key, entry := range byKey {
		order = append(order, keyed{key, entry})
	}
	slices.SortFunc(order, func(a, b keyed) int { return a.entry.Index() - b.entry.Index() })
	entries := make([]bsa.Entry, len(order))
	for i := range order {
		entries[i] = order[i].entry
	}
	type result struct {
		facts entryFacts
		err   error
	}
	described := map[string]entryFacts{}
	for start := 0; start < len(entries); start += entryBatch {
		end := min(start+entryBatch, len(entries))
		f.progressEnd = f.size * int64(end) / int64(len(entries))
		for i, r := range forEntries(ctx, f, entries[start:end], func(_ int, entry bsa.Entry) result {
			facts, err := describeEntry(entry)
			return result{facts, err}
		}) {
			if r.err != nil {
				return nil, &bsa.EntryError{Entry: entries[start+i], Err: r.err}
			}
			described[order[start+i].key] = r.facts
		}
	}
	return described, nil
}

func describeEntry(entry bsa.Entry) (entryFacts, error) {
	content, err := entry.Open()
	if err != nil {
		return entryFacts{}, err
	}
	defer content.Close()
	texture, isTexture := entry.Texture()
	if !isTexture {
		return describeContent(content)
	}
	return describePixels(content, texture.HeaderSize, texture.Width, texture.Height, texture.Mips)
}

func describeContent(content io.Reader) (entryFacts, error) {
	sum := sha256.New()
	size, err := io.Copy(sum, content)
	return entryFacts{Size: &size, SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}

func describePixels(dds io.Reader, headerSize, width, height, mips int) (entryFacts, error) {
	if _, err := io.CopyN(io.Discard, dds, int64(headerSize)); err != nil {
		return entryFacts{}, err
	}
	pixels, err := describeContent(dds)
	return entryFacts{Width: &width, Height: &height, Mips: &mips, Pixels: pixels.SHA256}, err
}
