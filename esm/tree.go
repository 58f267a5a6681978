package esm

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// FieldTree returns a plugin as a tree of fields: its "header" record, and its "groups". A record is named by its
// type, has its form key as Key, and has the parts "record_header" and "fields". It is read and decoded only when its
// parts are asked for. If the game cannot be told, the data of subrecords is left undecoded, and the header's meaning
// says so.
func FieldTree(r io.ReaderAt, size int64, options DecodeOptions) field.Seq {
	f, damage := NewFile(r, size)
	if damage != nil {
		return damagedHeader(r, size, options, damage)
	}
	decoder, err := NewDecoder(&f.Header, options)
	if err != nil && !errors.Is(err, ErrUnknownGame) {
		return field.Of(nil, err)
	}
	t := pluginTree{file: f, decoder: decoder}
	return func(yield func(field.Field, error) bool) {
		reader := f.reader()
		header, damage := t.item(&reader, 0, size, 0)
		header.Name, header.Key, header.Meaning = "header", "", decoder.Game().Title()
		if err != nil {
			header.Meaning = err.Error()
		}
		groups := t.items("groups", f.Header.end, size, 0, nil)
		field.Of([]field.Field{header, groups}, damage)(yield)
	}
}

// damagedHeader shows what can be read of a TES4 record that is not sound.
func damagedHeader(r io.ReaderAt, size int64, options DecodeOptions, damage error) field.Seq {
	w := window{r: r, size: size}
	start, err := w.bytes(0, longHeader, 0, "plugin header")
	if err != nil || string(start[:4]) != "TES4" {
		return field.Of(nil, damage)
	}
	f := &File{Header: Header{headerSize: headerSizeOf(start)}, r: r, size: size}
	decoder, _ := NewDecoder(&f.Header, options) // without a game it shows the frames
	reader := f.reader()
	header, err := pluginTree{file: f, decoder: decoder}.item(&reader, 0, size, 0)
	if err != nil {
		return field.Of(nil, damage)
	}
	header.Name, header.Key = "header", ""
	return field.Of([]field.Field{header}, damage)
}

// RecordField returns the record whose header is at an offset of the file, as it stands in [FieldTree].
func (d *Decoder) RecordField(f *File, offset int64) (field.Field, error) {
	reader := f.reader()
	return pluginTree{file: f, decoder: d}.item(&reader, offset, f.size, 0)
}

type pluginTree struct {
	file    *File
	decoder *Decoder
	ahead   int // how many bytes to read at once
}

// items returns the groups and records between two offsets as a list. If cut is not nil, it follows them.
func (t pluginTree) items(name string, start, end int64, depth int, cut error) field.Field {
	parts := func(yield func(field.Field, error) bool) {
		t, reader := t, t.file.reader()
		t.ahead = int(min(end-start, largeRead))
		for at := start; at < end; {
			item, err := t.item(&reader, at, end, depth)
			if !yield(item, err) || err != nil {
				return
			}
			at = item.End()
		}
		field.Of(nil, cut)(yield)
	}
	return field.Field{Name: name, Offset: start, Size: end - start, Traits: field.List | field.Container, Parts: parts}
}

// item returns the group or record at an offset. One that runs past the end of its parent is cut there, and its parts
// end with the error.
func (t pluginTree) item(reader *recordReader, at, end int64, depth int) (field.Field, error) {
	size, left := int64(reader.headerSize), end-at
	if left < size {
		return field.Field{}, overrun(at, "record header", size, left, depth)
	}
	head, err := reader.bytes(at, int(size), t.ahead, "record header")
	if err != nil {
		return field.Field{}, err
	}
	head = bytes.Clone(head)
	if typeCode(le.Uint32(head)) == codeGRUP {
		return t.group(head, at, end, depth)
	}
	var h RecordHeader
	h.parse(head, at)
	f := field.Field{Name: string(h.Type), Offset: at, Size: min(size+int64(h.Size), left)}
	f.Key = t.decoder.Key(h.FormID).String()
	f.Meaning = t.peekEditorID(reader, h, f.End())
	f.Parts = func(yield func(field.Field, error) bool) {
		if yield(t.recordHeader(head, h), nil) {
			t.recordBody(h, f.Size-size, overrun(at, h.what(), size+int64(h.Size), left, depth))(yield)
		}
	}
	return f, nil
}

// peekEditorID returns a record's editor ID if that can be had without inflating it.
func (t pluginTree) peekEditorID(reader *recordReader, h RecordHeader, end int64) string {
	const longest = 256
	start := h.Offset + int64(reader.headerSize)
	data, err := reader.bytes(start, int(min(end-start, longest)), t.ahead, "record")
	if err != nil || h.Flags&FlagCompressed != 0 || len(data) < subrecord.HeaderSize || string(data[:4]) != "EDID" {
		return ""
	}
	stored := Subrecord{Data: data[subrecord.HeaderSize:min(len(data), subrecord.HeaderSize+int(le.Uint16(data[4:])))]}
	return t.decoder.context.NamePage.Decode(stored.Text())
}

func (t pluginTree) group(head []byte, at, end int64, depth int) (field.Field, error) {
	g := parseGroup(head, at)
	size := int64(len(head))
	err := g.check(size, int64(g.Size), depth)
	if err != nil {
		return field.Field{}, err
	}
	cut := overrun(at, "group "+g.String(), int64(g.Size), end-at, depth)
	items := t.items("items", at+size, min(g.end(), end), depth+1, cut)
	parts := field.Of([]field.Field{t.groupHeader(head, g), items}, nil)
	f := field.Field{Name: "group", Offset: at, Size: items.End() - at, Traits: field.Container, Parts: parts}
	f.Meaning = g.String()
	if g.Type.HasParent() {
		f.Meaning = g.Type.String() + " of " + t.decoder.Key(FormID(g.Label)).String()
		f.Key = f.Meaning
	}
	return f, nil
}

// HasParent reports whether the label of such a group is the FormID of the record whose children it holds.
func (t GroupType) HasParent() bool { return t == GroupWorldChildren || t >= GroupCellChildren }

// headerFields records the fields of a header of a record or a group.
func headerFields(name string, head []byte, offset int64, read func(*wire.Reader)) field.Field {
	r := wire.NewReader(head, offset, name)
	r.Tree = wire.NewRecorder()
	r.Field("type").Text(4)
	r.Framing("size").U32()
	read(r)
	return field.Field{Name: name, Offset: offset, Size: int64(len(head)), Parts: r.Tree.Fields(nil)}
}

// readStamp reads a word that only the editors use: when the item was saved, and by whom.
func readStamp(r *wire.Reader, name string) {
	r.Field(name).U16()
	r.Last().Traits |= field.Unused
}

func (t pluginTree) readFormID(r *wire.Reader, name string) {
	id := FormID(r.Field(name).U32())
	leaf := r.Last()
	leaf.Type, leaf.Meaning = field.FormID, cmp.Or(t.decoder.Key(id).String(), "none")
	leaf.Traits |= field.Indirect
}

func (t pluginTree) groupHeader(head []byte, g Group) field.Field {
	header := headerFields("group_header", head, g.Offset, func(r *wire.Reader) {
		switch {
		case g.Type == GroupTop:
			r.Field("label").Text(4)
		case g.Type == GroupExteriorBlock || g.Type == GroupExteriorSubBlock:
			r.Struct("label", func() {
				r.Field("y").I16()
				r.Field("x").I16()
			})
		case g.Type.HasParent():
			t.readFormID(r, "label")
		default:
			r.Field("label").I32()
		}
		r.Field("group_type").I32()
		r.Last().Meaning = g.Type.String()
		readStamp(r, "date")
		readStamp(r, "editors")
		if r.Len() > 0 {
			r.Unused("unused", r.Len())
		}
	})
	header.Traits = field.Framing
	return header
}

func (t pluginTree) recordHeader(head []byte, h RecordHeader) field.Field {
	spell := func(flags Flags) string {
		return cmp.Or(strings.Join(flags.Names(t.decoder.Game(), h.Type), ", "), "none")
	}
	return headerFields("record_header", head, h.Offset, func(r *wire.Reader) {
		r.Field("flags").U32()
		flags := r.Last()
		flags.Meaning, flags.Text = spell(h.Flags), spell(h.Flags&^FlagCompressed)
		flags.Traits |= field.Indirect
		t.readFormID(r, "form_id")
		readStamp(r, "date")
		readStamp(r, "editors")
		if r.Len() > 0 {
			r.Field("form_version").U16()
			readStamp(r, "revision")
		}
	})
}

// recordBody returns the fields after a record's header, of which some bytes are there. If cut is not nil, those are
// not all.
func (t pluginTree) recordBody(h RecordHeader, present int64, cut error) field.Seq {
	reader := t.file.reader()
	record := Record{RecordHeader: h, DataOffset: h.Offset + int64(reader.headerSize)}
	if h.Size > maxRecordSize {
		return field.Of(nil, cmp.Or(cut, reader.tooLarge(&record, h.Size)))
	}
	stored, err := reader.bytes(record.DataOffset, int(present), 0, h.what())
	if err != nil {
		return field.Of(nil, err)
	}
	record.Data = stored
	if h.Flags&FlagCompressed == 0 || h.Size == 0 {
		parts := t.subrecords(record, record.DataOffset, cut)
		return field.Of([]field.Field{{Name: "fields", Offset: record.DataOffset, Size: present, Parts: parts}}, nil)
	}
	r := wire.NewReader(stored, record.DataOffset, h.what())
	r.Tree = wire.NewRecorder()
	r.Framing("inflated_size").U32()
	if r.Len() > 0 {
		r.Field("fields").Bytes(r.Len())
		r.Last().Type = field.Zlib
		r.Last().Inner = t.inflated(record, cut)
	}
	return r.Tree.Fields(cmp.Or(cut, r.Err()))
}

func (t pluginTree) inflated(packed Record, cut error) field.Seq {
	return func(yield func(field.Field, error) bool) {
		record, reader := packed, t.file.reader()
		err := cmp.Or(cut, reader.inflate(&record))
		if err != nil {
			yield(field.Field{}, err)
			return
		}
		t.subrecords(record, 0, nil)(yield)
	}
}

func (t pluginTree) subrecords(record Record, base int64, cut error) field.Seq {
	var decoded schema.Record
	t.decoder.Decode(record, &decoded)
	_, err := record.frame()
	return field.Join(decoded.Fields(base), field.Of(nil, cmp.Or(cut, err, record.damage(&decoded))))
}

// damage returns the error for the first problem of a decoded record that no valid plugin has.
func (r *Record) damage(decoded *schema.Record) error {
	for _, problem := range decoded.Problems() {
		if problem.Kind == schema.Damaged {
			return r.corruptf(problem.Offset, "subrecord %s: %s", Type(problem.Signature), problem.Message)
		}
	}
	return nil
}

// overrun returns the error for something that needs more bytes than its group or the file has left, or else nil.
func overrun(offset int64, what string, size, left int64, depth int) error {
	if size <= left {
		return nil
	}
	within := "the file"
	if depth > 0 {
		within = "its group"
	}
	return diag.Corruptf(offset, what, "%w: %d bytes needed, %d left in %s", io.ErrUnexpectedEOF, size, left, within)
}
