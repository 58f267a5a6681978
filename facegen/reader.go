package facegen

import (
	"cmp"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// reader reads a file of any kind, and records its fields if it has a tree.
type reader struct {
	*wire.Reader
	data        []byte
	unsupported error // why the reader was stopped, if the file is past a limit
}

func newReader(data []byte) *reader {
	return &reader{Reader: wire.NewReader(data, 0, "FaceGen header"), data: data}
}

// header checks the magic, and lets counts read the words that follow it. The rest of the header is reserved.
func (r *reader) header(kind Kind, counts func()) error {
	want := magics[kind]
	magic := r.data[:min(len(r.data), len(want))]
	switch found := Identify(r.data); {
	case found == KindBodySlide:
		return diag.Unsupportedf("a BodySlide morph file, which shares the extension .tri with FaceGen's")
	case found != kind:
		return diag.Corruptf(0, "FaceGen magic", "found %q, not %s", magic, want)
	case len(magic) == len(want) && string(magic) != want:
		return diag.Unsupportedf("FaceGen version %q; only %s is read", magic, want)
	}
	r.Struct("header", func() {
		r.Field("magic").Text(len(want))
		counts()
		r.Unused("reserved", headerSize-int(r.Offset()))
	})
	return r.Err()
}

// finish returns the warning for any bytes that are left, or the reader's failure.
func (r *reader) finish() ([]diag.Warning, error) {
	offset, rest := r.Offset(), r.Rest("trailing_data")
	if len(rest) == 0 {
		return nil, cmp.Or(r.unsupported, r.Err())
	}
	return []diag.Warning{diag.Warnf(WarnTrailingData, offset, "%d bytes follow the last morph", len(rest))}, nil
}

// count begins a list. It returns n if the bytes left can hold n items of a size and n is within the limit, and
// otherwise it stops the reader and returns 0.
func (r *reader) count(name string, n uint32, size, limit int) int {
	r.What = strings.ReplaceAll(name, "_", " ")
	count := r.Count(n, size)
	if count > limit {
		r.unsupported = diag.Unsupportedf("%d %s at offset %d are over the limit of %d", n, r.What, r.Offset(), limit)
		r.Failf("%w", r.unsupported)
		return 0
	}
	return count
}

// readList reads morphs, modes or labels of at least size bytes each, and stops at the first failure.
func readList[T any](r *reader, name string, n uint32, size int, read func() T) []T {
	items := make([]T, r.count(name, n, size, maxMorphs))
	r.List(name, len(items), func(i int) {
		r.Struct("", func() { items[i] = read() })
		if item := r.Last(); item != nil {
			name, _ := field.Find(item.Parts, field.Path{"name"}) // a mode has none
			item.Key, item.Meaning = name.Text, name.Text
		}
	})
	return items
}

// readPoints reads vertices, UVs or faces of size bytes each. There can be millions, so a tree gets a list that reads
// an item again when it is asked for.
func readPoints[T any](r *reader, name string, n uint32, size int, read func(*wire.Reader) T) []T {
	items := make([]T, r.count(name, n, size, maxPoints))
	offset, data := r.Offset(), r.Field(name).Bytes(len(items)*size)
	points := wire.NewReader(data, offset, r.What)
	for i := range items {
		items[i] = read(points)
	}
	if list := r.Last(); list != nil {
		list.Type, list.Data, list.Traits = "", nil, field.List
		list.Parts = pointFields(data, offset, size, read)
	}
	return items
}

func pointFields[T any](data []byte, offset int64, size int, read func(*wire.Reader) T) field.Seq {
	return func(yield func(field.Field, error) bool) {
		for at := 0; at < len(data); at += size {
			start := offset + int64(at)
			parts := func(yield func(field.Field, error) bool) {
				r := wire.NewReader(data[at:at+size], start, "point")
				r.Tree = wire.NewRecorder()
				read(r)
				r.Tree.Fields(nil)(yield)
			}
			if !yield(field.Field{Offset: start, Size: int64(size), Parts: parts}, nil) {
				return
			}
		}
	}
}
