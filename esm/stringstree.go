package esm

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// StringTableTree returns a string table as a tree of fields. Each entry of the directory has its ID as Key and its
// text as the meaning of its offset, so the texts that follow are only framing for them.
func StringTableTree(data []byte, kind TableKind, page codepage.CodePage) field.Seq {
	return func(yield func(field.Field, error) bool) {
		r := wire.NewReader(data, 0, "string table")
		r.Tree = wire.NewRecorder()
		count := readTableHeader(r)
		if r.Err() != nil {
			r.Tree.Fields(r.Err())(yield)
			return
		}
		t := &tableTree{StringTable{kind: kind, data: data, base: tableHeader + directoryEntry*count}, count, page}
		_, err := ParseStringTable(data, kind)
		r.Tree.Add(field.Field{
			Name: "directory", Offset: tableHeader, Size: int64(t.table.base - tableHeader),
			Traits: field.List, Parts: t.entries,
		})
		r.Tree.Add(field.Field{
			Name: "texts", Offset: int64(t.table.base), Size: int64(len(data) - t.table.base),
			Traits: field.List | field.Framing, Parts: t.texts,
		})
		r.Tree.Fields(err)(yield)
	}
}

type tableTree struct {
	table StringTable
	count int
	page  codepage.CodePage
}

func (t *tableTree) reader(start, end int64) *wire.Reader {
	r := wire.NewReader(t.table.data[start:end], start, "string table")
	r.Tree, r.CodePage = wire.NewRecorder(), t.page
	return r
}

// end returns where the text at an offset ends, with its length or its NUL, or -1 if that is past the file's end.
func (t *tableTree) end(start int64) int64 {
	data := t.table.data[min(start, int64(len(t.table.data))):]
	size := int64(bytes.IndexByte(data, 0) + 1)
	if t.table.kind != Strings && len(data) >= 4 {
		size = 4 + int64(le.Uint32(data))
	}
	if size == 0 || size > int64(len(data)) || t.table.kind != Strings && size < 4 {
		return -1
	}
	return start + size
}

func (t *tableTree) entries(yield func(field.Field, error) bool) {
	for i := range t.count {
		at := int64(tableHeader + directoryEntry*i)
		r := t.reader(at, at+directoryEntry)
		key := fmt.Sprintf("%08X", r.Field("id").U32())
		start := int64(t.table.base) + int64(r.Field("text").U32())
		if t.end(start) >= 0 {
			r.Last().Meaning = t.page.Decode(string(t.table.entry(i).Text))
			r.Last().Traits |= field.Indirect
		}
		framed := field.Field{Name: "entry", Offset: at, Size: directoryEntry, Key: key, Parts: r.Tree.Fields(nil)}
		if !yield(framed, nil) {
			return
		}
	}
}

// texts yields each text once, in the file's order, and the bytes between them that no entry names.
func (t *tableTree) texts(yield func(field.Field, error) bool) {
	order := make([]int, t.count)
	for i := range order {
		order[i] = i
	}
	startOf := func(i int) int64 {
		_, start := t.table.directory(i)
		return start
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(startOf(a), startOf(b)) })
	at := int64(t.table.base)
	gapUpTo := func(end int64) bool {
		data := t.table.data[at:end]
		gap := field.Field{
			Name: "unused", Offset: at, Size: end - at, Type: field.Bytes, Data: data, Traits: field.Unused,
		}
		return len(data) == 0 || yield(gap, nil)
	}
	for _, i := range order {
		id, start := t.table.directory(i)
		if start < at || t.end(start) < 0 {
			continue
		}
		if !gapUpTo(start) || !yield(t.text(id, start), nil) {
			return
		}
		at = t.end(start)
	}
	gapUpTo(int64(len(t.table.data)))
}

func (t *tableTree) text(id uint32, start int64) field.Field {
	end := t.end(start)
	r := t.reader(start, end)
	if t.table.kind != Strings {
		r.Framing("length").U32()
	}
	r.Field("value").Text(r.Len())
	return field.Field{
		Name: "text", Offset: start, Size: end - start, Meaning: fmt.Sprintf("string %08X", id),
		Traits: field.Wrapper, Parts: r.Tree.Fields(nil),
	}
}
