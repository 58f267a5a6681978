package nif

import (
	"fmt"
	"io"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif/block"
)

// Bytes encodes the file from its fields, with the header's tables made anew. It fails if a block's fields disagree
// with one another, as when it has fewer normals than vertices, or exceed what the format can count.
func (f *File) Bytes() ([]byte, error) {
	l := layout(f.Header.Version)
	if l.File < oldestVersion || l.File > newestVersion || l.Stream != 0 && !l.hasStreamHeader() {
		return nil, diag.Unsupportedf("writing NIF version %v with user version %d and stream version %d", l.File, l.User, l.Stream)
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
