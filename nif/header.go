package nif

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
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
	if err := h.parse(data); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *Header) parse(data []byte) error {
	r := wire.NewReader(data, 0, "NIF header")
	if err := h.parseVersion(r, data); err != nil {
		return err
	}
	l := layout(h.Version)
	if n := r.U32(); n > maxBlocks {
		r.Failf("%d blocks declared; the limit is %d", n, maxBlocks)
	} else {
		h.NumBlocks = r.Count(n, 2)
	}
	if l.hasStreamHeader() {
		h.parseExportInfo(r)
	}
	if l.hasTypeTable() {
		h.parseTypes(r, data)
	}
	if l.hasSizes() {
		r.What = "NIF block sizes"
		h.BlockSizes = readWords(r, uint32(h.NumBlocks))
	}
	if l.hasStrings() {
		r.What = "NIF string table"
		n := r.U32()
		h.maxString = r.U32()
		h.Strings = readStrings(r, data, n)
	}
	if l.hasGroups() {
		r.What = "NIF groups"
		h.Groups = readWords(r, r.U32())
	}
	h.Size = int(r.Offset())
	return r.Err()
}

func (h *Header) parseVersion(r *wire.Reader, data []byte) error {
	end := bytes.IndexByte(data[:min(len(data), maxBanner)], '\n')
	switch {
	case len(data) == 0:
		return diag.Corruptf(0, r.What, "%w: the file is empty", io.ErrUnexpectedEOF)
	case !HasMagic(data):
		return diag.Corruptf(0, r.What, "wrong magic %q: not a NIF", data[:min(len(data), len(gamebryoMagic))])
	case end < 0:
		return diag.Corruptf(0, r.What, "%w: the first line does not end", io.ErrUnexpectedEOF)
	}
	h.Banner = string(r.Bytes(end + 1)[:end])
	v := &h.Version
	if v.File = block.FileVersion(r.U32()); r.Err() == nil && (v.File < oldestVersion || v.File > newestVersion) {
		return diag.Unsupportedf("NIF version %v (%q); versions %v to %v are read", v.File, h.Banner, oldestVersion, newestVersion)
	}
	if layout(*v).hasEndianness() && r.U8() != 1 && r.Err() == nil {
		return diag.Unsupportedf("big-endian NIF, as made for consoles")
	}
	if layout(*v).hasUserVersion() {
		v.User = r.U32()
	}
	return r.Err()
}

func (h *Header) exportStrings() []*string {
	all := []*string{&h.Author, &h.ProcessScript, &h.ExportScript, &h.MaxFilePath}
	if layout(h.Version).hasThirdScript() {
		return all
	}
	return all[:3]
}

func (h *Header) parseExportInfo(r *wire.Reader) {
	h.Version.Stream = r.U32()
	for i, p := range h.exportStrings() {
		text, closed := strings.CutSuffix(string(r.Bytes(int(r.U8()))), "\x00")
		*p, h.unclosed[i] = text, !closed
		if i == 0 && layout(h.Version).hasBuildNumber() {
			h.BuildNumber = r.U32()
		}
	}
}

func (h *Header) parseTypes(r *wire.Reader, data []byte) {
	r.What = "NIF block types"
	h.TypeNames = readStrings(r, data, uint32(r.U16()))
	if slices.ContainsFunc(h.TypeNames, func(name string) bool { return len(name) > maxTypeName }) {
		r.Failf("a type's name is longer than %d bytes", maxTypeName)
	}
	h.TypeIndices = make([]uint16, r.Count(uint32(h.NumBlocks), 2))
	for i := range h.TypeIndices {
		if h.TypeIndices[i] = r.U16(); int(h.TypeIndices[i]&^physXBit) >= len(h.TypeNames) {
			r.Failf("block %d has type %d of %d", i, h.TypeIndices[i], len(h.TypeNames))
			return
		}
	}
}

func (h *Header) typeName(i int) string { return h.TypeNames[h.TypeIndices[i]&^physXBit] }

func readWords(r *wire.Reader, n uint32) []uint32 {
	raw := r.Bytes(4 * r.Count(n, 4))
	words := make([]uint32, len(raw)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(raw[4*i:])
	}
	return words
}

// readStrings reads n sized strings into one allocation.
func readStrings(r *wire.Reader, data []byte, n uint32) []string {
	if n > maxStrings {
		r.Failf("%d strings declared; the limit is %d", n, maxStrings)
	}
	start, list := r.Offset(), make([]string, r.Count(n, 4))
	for range list {
		r.Bytes(r.Count(r.U32(), 1))
	}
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

// tables is what writing derives from the blocks.
type tables struct {
	types   []string // of each block
	sizes   []uint32
	strings []string
}

func (h *Header) append(out []byte, t tables) ([]byte, error) {
	l, le := layout(h.Version), binary.LittleEndian
	out = le.AppendUint32(append(out, h.banner()+"\n"...), uint32(l.File))
	if l.hasEndianness() {
		out = append(out, 1)
	}
	if l.hasUserVersion() {
		out = le.AppendUint32(out, l.User)
	}
	out = le.AppendUint32(out, uint32(len(t.types)))
	if l.hasStreamHeader() {
		var err error
		if out, err = h.appendExportInfo(out); err != nil {
			return nil, err
		}
	}
	if l.hasTypeTable() {
		names, indices := h.typeTable(t.types)
		out = appendStrings(le.AppendUint16(out, uint16(len(names))), names...)
		for _, index := range indices {
			out = le.AppendUint16(out, index)
		}
	}
	if l.hasSizes() {
		out = appendWords(out, t.sizes...)
	}
	if l.hasStrings() {
		out = appendStrings(appendWords(out, uint32(len(t.strings)), h.longest(t.strings)), t.strings...)
	}
	if l.hasGroups() {
		out = appendWords(le.AppendUint32(out, uint32(len(h.Groups))), h.Groups...)
	}
	return out, nil
}

func (h *Header) banner() string {
	switch {
	case h.Banner != "":
		return h.Banner
	case layout(h.Version).isGamebryo():
		return fmt.Sprintf("%s, Version %v", gamebryoMagic, h.Version.File)
	}
	return fmt.Sprintf("%s, Version %v", netImmerseMagic, h.Version.File)
}

func (h *Header) appendExportInfo(out []byte) ([]byte, error) {
	out = appendWords(out, h.Version.Stream)
	for i, p := range h.exportStrings() {
		text := *p
		if !h.unclosed[i] {
			text += "\x00"
		}
		if len(text) > math.MaxUint8 {
			return nil, fmt.Errorf("the header's %q is longer than %d bytes", *p, math.MaxUint8-1)
		}
		out = append(append(out, byte(len(text))), text...)
		if i == 0 && layout(h.Version).hasBuildNumber() {
			out = appendWords(out, h.BuildNumber)
		}
	}
	return out, nil
}

// typeTable returns the table as it was read if it still describes the blocks, and otherwise one in order of first use.
func (h *Header) typeTable(types []string) (names []string, indices []uint16) {
	if slices.EqualFunc(h.TypeIndices, types, func(index uint16, name string) bool {
		return int(index&^physXBit) < len(h.TypeNames) && h.TypeNames[index&^physXBit] == name
	}) {
		return h.TypeNames, h.TypeIndices
	}
	known := map[string]uint16{}
	for _, name := range types {
		if _, ok := known[name]; !ok {
			known[name], names = uint16(len(names)), append(names, name)
		}
		indices = append(indices, known[name])
	}
	return names, indices
}

// longest returns the length of the longest string, or what the file said if its table is unchanged.
func (h *Header) longest(table []string) (n uint32) {
	if slices.Equal(table, h.Strings) {
		return h.maxString
	}
	for _, s := range table {
		n = max(n, uint32(len(s)))
	}
	return n
}

func appendWords(out []byte, words ...uint32) []byte {
	for _, w := range words {
		out = binary.LittleEndian.AppendUint32(out, w)
	}
	return out
}

func appendStrings(out []byte, list ...string) []byte {
	for _, s := range list {
		out = append(appendWords(out, uint32(len(s))), s...)
	}
	return out
}
