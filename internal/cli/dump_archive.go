package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

type archiveHeader struct {
	Kind       bsa.Format `json:"kind"`
	Version    uint32     `json:"version"`
	Codec      bsa.Codec  `json:"codec"`
	EntryCount uint32     `json:"entry_count"`
	Flags      bsa.Flags  `json:"flags"`
	FlagNames  []string   `json:"flag_names"`
	Content    []string   `json:"content"`
}

func describeHeader(h bsa.Header) archiveHeader {
	return archiveHeader{h.Format, h.Version, h.Codec, h.Files, h.Flags, h.Flags.Names(), h.Content.Names()}
}

type archiveDump struct {
	File   string        `json:"file"`
	Format format.Format `json:"format"`
	Size   int64         `json:"size"`
	archiveHeader
	Warnings []diag.Warning `json:"warnings"`
}

type entryDump struct {
	Path         string       `json:"path"`
	Named        bool         `json:"named"`
	RecordOffset int64        `json:"record_offset"`
	FolderHash   string       `json:"folder_hash"`
	FileHash     string       `json:"file_hash"`
	Texture      *bsa.Texture `json:"texture,omitempty"`
	Chunks       []bsa.Chunk  `json:"chunks"`
	Error        string       `json:"error,omitempty"`
}

// dumpArchive shows the header and the directory in stored order. It does not decode the data.
func (a *app) dumpArchive(ctx context.Context, in *input, flags dumpFlags) error {
	archive, err := bsa.NewArchive(in.r, in.size, bsa.Options{CodePage: flags.page})
	if err != nil {
		return err
	}
	var damage error
	entries := func(yield func(entryDump) bool) {
		for e := range archive.Entries() {
			chunks, err := e.Chunks()
			hash := e.Hash()
			dump := entryDump{
				e.Path(), e.HasName(), e.RecordOffset(), fmt.Sprintf("%016X", hash.Folder),
				fmt.Sprintf("%016X", hash.File),
				textureOf(e), orEmpty(chunks), "",
			}
			if err != nil {
				dump.Error, damage = err.Error(), cmp.Or(damage, err)
			}
			if ctx.Err() != nil || !yield(dump) {
				return
			}
		}
	}
	summary := archiveDump{
		in.name(), in.format, in.size, describeHeader(archive.Header()), archive.Verify(bsa.VerifyOptions{}),
	}
	if a.json {
		err = printJSONList(a, "entries", entries, summary)
		return cmp.Or(err, context.Cause(ctx), damage)
	}
	a.printArchiveHeader(in, archive)
	for entry := range entries {
		a.printArchiveEntry(entry)
	}
	for _, warning := range summary.Warnings {
		a.linef("warning: %s", warning)
	}
	return cmp.Or(context.Cause(ctx), damage)
}

func (a *app) printArchiveHeader(in *input, archive *bsa.Archive) {
	h := archive.Header()
	a.linef("%s: %s, %s, %s", in, h, text.Count(archive.Len(), "file"), byteSize(in.size))
	a.linef("  codec: %s", h.Codec)
	switch h.Format {
	case bsa.BSA:
		a.linef("  flags: 0x%X (%s)", uint32(h.Flags), strings.Join(h.Flags.Names(), ", "))
		a.linef("  content: 0x%X (%s)", uint16(h.Content), strings.Join(h.Content.Names(), ", "))
		a.linef("  folders: %d", h.Folders)
	case bsa.Morrowind:
		a.linef("  hash table: @%d", h.TableOffset)
	default:
		a.linef("  name table: @%d", h.TableOffset)
	}
}

func (a *app) printArchiveEntry(e entryDump) {
	a.linef("  @%d %s  hash %s/%s", e.RecordOffset, e.Path, e.FolderHash, e.FileHash)
	if t := e.Texture; t != nil {
		shape := "texture"
		if t.Cubemap {
			shape = "cubemap"
		}
		a.linef("    %s %d x %d, %s, %s, tile mode %d", shape, t.Width, t.Height, t.Format, text.Count(t.Mips, "mip"),
			t.TileMode)
	}
	for _, c := range e.Chunks {
		line := fmt.Sprintf("    @%d %s", c.Offset, text.Count(c.Size, "byte"))
		if c.Compressed {
			line += fmt.Sprintf(", compressed to %d", c.StoredSize)
		}
		if e.Texture != nil {
			line += fmt.Sprintf(", mips %d to %d", c.FirstMip, c.LastMip)
		}
		a.linef("%s", line)
	}
	if e.Error != "" {
		a.linef("    error: %s", e.Error)
	}
}
