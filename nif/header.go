package nif

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
	"github.com/byrokit/byrokit/nif/block"
)

const (
	gamebryoMagic   = "Gamebryo File Format"
	netImmerseMagic = "NetImmerse File Format"
	maxBanner       = 128
	physXBit        = 0x8000 // of a type index
)

// Header is the start of a file.
type Header struct {
	Banner  string // the first line, which is made from Version if empty
	Version Version

	// What Bethesda's exporter says of itself, each without its closing NUL.
	Author        string
	BuildNumber   uint32 // after stream version 130
	ProcessScript string
	ExportScript  string
	MaxFilePath   string // stream version 130 only

	Groups []uint32

	// The tables as they were read. Writing makes them anew from the blocks.
	NumBlocks   int
	TypeNames   []string // nil in Morrowind's version, where each block is preceded by its type
	TypeIndices []uint16
	BlockSizes  []uint32 // nil before Fallout 3
	Strings     []string
	Size        int // in bytes

	maxString uint32
	unclosed  [4]bool // which of the exporter's strings lacked their NUL
}

// HasMagic reports whether a file that starts with prefix is a NIF. It needs 22 bytes.
func HasMagic(prefix []byte) bool {
	return bytes.HasPrefix(prefix, []byte(gamebryoMagic)) || bytes.HasPrefix(prefix, []byte(netImmerseMagic))
}

// ParseHeader reads only the header of a file.
func ParseHeader(data []byte) (*Header, error) {
	h := new(Header)
	if err := h.parse(data, nil); err != nil {
		return nil, err
	}
	return h, nil
}

// parse reads the header from the start of a file, and records its fields if tree is not nil.
func (h *Header) parse(data []byte, tree *fileTree) error {
	r := tree.reader(data, 0, "NIF header")
	bannerSize, err := checkBanner(data)
	if err != nil {
		return err
	}
	r.Struct("header", func() {
		err = h.parseVersion(r, bannerSize)
		if err == nil {
			h.parseTables(r, data)
			err = failure(r)
		}
	})
	h.Size = int(r.Offset())
	return err
}

// checkBanner returns the size of a NIF's first line, with its line feed.
func checkBanner(data []byte) (int, error) {
	const what = "NIF header"
	end := bytes.IndexByte(data[:min(len(data), maxBanner)], '\n')
	switch {
	case len(data) == 0:
		return 0, diag.Corruptf(0, what, "%w: the file is empty", io.ErrUnexpectedEOF)
	case !HasMagic(data):
		return 0, diag.Corruptf(0, what, "wrong magic %q: not a NIF", data[:min(len(data), len(gamebryoMagic))])
	case end < 0:
		return 0, diag.Corruptf(0, what, "%w: the first line does not end", io.ErrUnexpectedEOF)
	}
	return end + 1, nil
}

func (h *Header) parseVersion(r *wire.Reader, bannerSize int) error {
	h.Banner = string(rawText(r.Field("banner"), bannerSize)[:bannerSize-1])
	if banner := r.Last(); banner != nil {
		banner.Text = r.CodePage.Decode(h.Banner)
	}
	v := &h.Version
	v.File = block.FileVersion(r.Field("version").U32())
	if version := r.Last(); version != nil {
		version.Meaning = v.File.String()
	}
	if r.Err() == nil && (v.File < oldestVersion || v.File > newestVersion) {
		return diag.Unsupportedf("NIF version %v (%q); versions %v to %v are read",
			v.File, h.Banner, oldestVersion, newestVersion)
	}
	if layout(*v).hasEndianness() && r.Field("little_endian").U8() != 1 && r.Err() == nil {
		return diag.Unsupportedf("big-endian NIF, as made for consoles")
	}
	if layout(*v).hasUserVersion() {
		v.User = r.Field("user_version").U32()
	}
	return r.Err()
}

// parseTables reads what follows the version.
func (h *Header) parseTables(r *wire.Reader, data []byte) {
	l := layout(h.Version)
	h.NumBlocks = limitedCount(r, r.Framing("num_blocks").U32(), 2, maxBlocks, "blocks")
	if l.hasStreamHeader() {
		h.parseExportInfo(r)
	}
	if l.hasTypeTable() {
		h.parseTypes(r, data)
	}
	if l.hasSizes() {
		r.What = "NIF block sizes"
		h.BlockSizes = readWords(r.Framing("block_sizes"), uint32(h.NumBlocks))
	}
	if l.hasStrings() {
		r.What = "NIF string table"
		n := r.Framing("num_strings").U32()
		h.maxString = r.Framing("max_string_length").U32()
		h.Strings = readStrings(r, "strings", data, n)
	}
	if l.hasGroups() {
		r.What = "NIF groups"
		n := r.Framing("num_groups").U32()
		h.Groups = readWords(r.Field("groups"), n)
	}
}

// exportNames are the names of the fields that exportStrings returns.
var exportNames = [...]struct{ length, text string }{
	{"author_length", "author"}, {"process_script_length", "process_script"},
	{"export_script_length", "export_script"}, {"max_file_path_length", "max_file_path"},
}

func (h *Header) exportStrings() []*string {
	all := []*string{&h.Author, &h.ProcessScript, &h.ExportScript, &h.MaxFilePath}
	if layout(h.Version).hasThirdScript() {
		return all
	}
	return all[:3]
}

func (h *Header) parseExportInfo(r *wire.Reader) {
	h.Version.Stream = r.Field("stream_version").U32()
	if stream := r.Last(); stream != nil {
		stream.Meaning = h.Game().String()
	}
	for i, p := range h.exportStrings() {
		size := int(r.Framing(exportNames[i].length).U8())
		text, closed := strings.CutSuffix(string(rawText(r.Field(exportNames[i].text), size)), "\x00")
		*p, h.unclosed[i] = text, !closed
		if i == 0 && layout(h.Version).hasBuildNumber() {
			h.BuildNumber = r.Field("build_number").U32()
		}
	}
}

func (h *Header) parseTypes(r *wire.Reader, data []byte) {
	r.What = "NIF block types"
	h.TypeNames = readStrings(r, "types", data, uint32(r.Framing("num_types").U16()))
	if slices.ContainsFunc(h.TypeNames, func(name string) bool { return len(name) > maxTypeName }) {
		r.Failf("a type's name is longer than %d bytes", maxTypeName)
	}
	names, indices := h.TypeNames, make([]uint16, r.Count(uint32(h.NumBlocks), 2))
	h.TypeIndices = indices
	lazyList(r, "type_indices", len(indices), field.Framing, func(r *wire.Reader, i int) {
		index := r.U16()
		if int(index&^physXBit) >= len(names) {
			r.Failf("block %d has type %d of %d", i, index, len(names))
		}
		if r.Tree == nil {
			indices[i] = index
		} else if item := r.Last(); item != nil {
			item.Meaning = r.CodePage.Decode(names[index&^physXBit])
		}
	})
}

func (h *Header) typeName(i int) string { return h.TypeNames[h.TypeIndices[i]&^physXBit] }

// rawText reads a text of n bytes, and returns them all, with any NUL.
func rawText(r *wire.Reader, n int) []byte {
	raw := r.Bytes(n)
	if text := r.Last(); text != nil {
		text.Type, text.Text = field.Text, r.CodePage.Decode(strings.TrimSuffix(string(raw), "\x00"))
	}
	return raw
}

// limitedCount is like [wire.Reader.Count], but also fails, as unsupported, if there are more items than most.
func limitedCount(r *wire.Reader, declared uint32, size, most int, items string) int {
	n := r.Count(declared, size)
	if n > most {
		r.Failf("%w", diag.Unsupportedf("%d %s at offset %d; the limit is %d", n, items, r.Offset(), most))
		return 0
	}
	return n
}

// failure returns the reader's error. That of a limit is not one of damage.
func failure(r *wire.Reader) error {
	if errors.Is(r.Err(), errors.ErrUnsupported) {
		return errors.Unwrap(r.Err())
	}
	return r.Err()
}

func readWords(r *wire.Reader, n uint32) []uint32 {
	raw := r.Run(r.Count(n, 4), field.U32)
	words := make([]uint32, len(raw)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(raw[4*i:])
	}
	return words
}

// readStrings reads a table of n strings, each after its length, into one allocation.
func readStrings(r *wire.Reader, name string, data []byte, n uint32) []string {
	start, list := r.Offset(), make([]string, limitedCount(r, n, 4, maxStrings, "strings"))
	lazyList(r, name, len(list), field.Framing, func(r *wire.Reader, _ int) {
		r.Struct("", func() {
			size := r.Count(r.Framing("length").U32(), 1)
			rawText(r.Framing("text"), size)
		})
	})
	if r.Err() != nil {
		return nil
	}
	all, at := string(data[start:r.Offset()]), 0
	for i := range list {
		size := int(binary.LittleEndian.Uint32(data[int(start)+at:]))
		list[i], at = all[at+4:at+4+size], at+4+size
	}
	return list
}
