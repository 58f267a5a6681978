package nif

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif/block"
)

// Bytes encodes the file from its fields, with the header's tables made anew. It fails if a block's fields disagree
// with one another, as when it has fewer normals than vertices, or exceed what the format can count.
func (f *File) Bytes() ([]byte, error) {
	l := layout(f.Header.Version)
	if l.File < oldestVersion || l.File > newestVersion || l.Stream != 0 && !l.hasStreamHeader() {
		return nil, diag.Unsupportedf("writing NIF version %v with user version %d and stream version %d",
			l.File, l.User, l.Stream)
	}
	e := block.NewEncoder(f.Header.Version, f.table)
	if n := len(f.Spans); n > 0 {
		e.Grow(int(f.Spans[n-1].Offset + f.Spans[n-1].Size))
	}
	t := tables{types: make([]string, len(f.Blocks)), sizes: make([]uint32, len(f.Blocks))}
	for i, b := range f.Blocks {
		size, err := e.Encode(b)
		if err != nil {
			return nil, fmt.Errorf("writing block %d (%T): %w", i, b, err)
		}
		t.types[i], t.sizes[i] = block.TypeOf(b), uint32(size)
	}
	var body []byte
	body, t.strings = e.Finish()
	out, err := f.Header.append(nil, t)
	if err != nil {
		return nil, err
	}
	out = slices.Grow(out, len(body)+4+4*len(f.Roots)+len(f.Trailing))
	for i, size := range t.sizes {
		if !l.hasTypeTable() {
			out = appendStrings(out, t.types[i])
		}
		out, body = append(out, body[:size]...), body[size:]
	}
	out = appendWords(out, uint32(len(f.Roots)))
	for _, root := range f.Roots {
		out = appendWords(out, uint32(root))
	}
	return append(out, f.Trailing...), nil
}

// WriteTo writes what [File.Bytes] returns. If that fails, nothing is written.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	data, err := f.Bytes()
	if err != nil {
		return 0, err
	}
	n, err := w.Write(data)
	return int64(n), err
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
		out, err = h.appendExportInfo(out)
		if err != nil {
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
