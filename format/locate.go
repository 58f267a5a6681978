package format

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/field"
)

// Locate returns the fields on the way from within to the leaf that holds a byte, that leaf last, and the path of
// the leaf. Unlike [field.At] it also answers for a damaged byte, so any offset from an error can be looked up.
//
// For a byte in or after damage it returns the tree's error beside a leaf named "damage", which begins where the last
// sound field ends and has that field's path in its meaning. For a byte in a compressed leaf that is damaged, it
// returns the error beside that leaf. For a byte that within lacks, the error matches [field.ErrNotFound].
func Locate(within field.Field, offset int64) ([]field.Field, field.Path, error) {
	var last field.Field
	var step string
	position := 0
	for part, err := range within.Children() {
		if err != nil {
			return locateDamage(within, last, step, offset, err)
		}
		last, step = part, within.Step(position, part)
		position++
		if part.Offset <= offset && offset < part.End() {
			return locateIn(part, step, offset)
		}
	}
	// The error of a file that is cut short may have the offset of its end.
	if offset == last.End() && !last.IsLeaf() {
		return locateIn(last, step, offset)
	}
	return nil, nil, fmt.Errorf("%w at offset %d", field.ErrNotFound, offset)
}

func locateIn(part field.Field, step string, offset int64) ([]field.Field, field.Path, error) {
	if part.IsLeaf() {
		err := field.Walk(part.Children(), func(field.Path, field.Field) error { return nil })
		return []field.Field{part}, field.Path{step}, err
	}
	way, path, err := Locate(part, offset)
	return slices.Insert(way, 0, part), slices.Insert(path, 0, step), err
}

// locateDamage answers for a field whose parts end in an error. The last sound part has no step if there is none.
func locateDamage(within, last field.Field, step string, offset int64, err error) ([]field.Field, field.Path, error) {
	damage := field.Field{Name: "damage", Offset: within.Offset, Type: field.Bytes, Traits: field.Undecoded}
	if step != "" {
		below, damaged := lastLeaf(last)
		if damaged {
			way, path, err := Locate(last, max(offset, last.End()))
			return slices.Insert(way, 0, last), slices.Insert(path, 0, step), err
		}
		damage.Offset, damage.Meaning = last.End(), "follows "+slices.Insert(below, 0, step).String()
	}
	damage.Size = max(within.End()-damage.Offset, 0)
	return []field.Field{damage}, field.Path{damage.Name}, err
}

// lastLeaf returns the path from f to its last leaf, and whether f's own parts end in an error.
func lastLeaf(f field.Field) (path field.Path, damaged bool) {
	for !f.IsLeaf() {
		parent, position := f, -1
		for part, err := range parent.Parts {
			if err != nil {
				damaged = damaged || path == nil
				break
			}
			f = part
			position++
		}
		if position < 0 {
			break
		}
		path = append(path, parent.Step(position, f))
	}
	return path, damaged
}

// FindRecord returns the field of one record of a plugin, and its path. The ID is an editor ID, a FormID as the
// plugin stores it, or a key such as 012EB7:Skyrim.esm. For an ID that the plugin lacks, the error matches
// [field.ErrNotFound].
func (f *File) FindRecord(ctx context.Context, id string) (field.Field, field.Path, error) {
	offset, err := f.recordOffset(ctx, strings.TrimSpace(id))
	if err != nil {
		return field.Field{}, nil, err
	}
	// A record is the outermost field that begins where it does: a group has its own header first.
	way, path, err := Locate(field.Field{Parts: f.Fields()}, offset)
	at := slices.IndexFunc(way, func(f field.Field) bool { return f.Offset == offset && !f.Is(field.List) })
	if at < 0 || way[at].IsLeaf() {
		return field.Field{}, nil, err
	}
	return way[at], path[:at+1], nil
}

// recordOffset prefers a record's number to another's editor ID, such as "Face", that also reads as one.
func (f *File) recordOffset(ctx context.Context, id string) (int64, error) {
	plugin, err := f.content.Plugin()
	if err != nil || strings.EqualFold(id, "TES4") {
		return 0, err
	}
	tests := []func(*esm.Walker, esm.RecordHeader) bool{f.hasEditorID(id)}
	if key, err := esm.ParseFormKey(id); err == nil {
		tests[0] = f.hasKey(plugin, key)
	} else if number, err := esm.ParseFormID(id); err == nil {
		tests = slices.Insert(tests, 0, func(_ *esm.Walker, h esm.RecordHeader) bool { return h.FormID == number })
	}
	for _, matches := range tests {
		w := plugin.Walk()
		for ctx.Err() == nil && w.Next() {
			if header, isRecord := w.Header(); isRecord && matches(w, header) {
				return header.Offset, nil
			}
		}
		err = cmp.Or(w.Err(), context.Cause(ctx))
	}
	return 0, cmp.Or(err, error(noRecordError(id)))
}

type noRecordError string

func (e noRecordError) Error() string { return fmt.Sprintf("no record %q", string(e)) }
func (e noRecordError) Unwrap() error { return field.ErrNotFound }

func (f *File) hasEditorID(id string) func(*esm.Walker, esm.RecordHeader) bool {
	return func(w *esm.Walker, _ esm.RecordHeader) bool {
		record, _ := w.Record() // a damaged record has no name to be found by
		name, ok := record.Subrecord("EDID")
		return ok && strings.EqualFold(f.opts.CodePage.Decode(name.Text()), id)
	}
}

func (f *File) hasKey(plugin *esm.File, key esm.FormKey) func(*esm.Walker, esm.RecordHeader) bool {
	return func(_ *esm.Walker, h esm.RecordHeader) bool {
		if uint32(h.FormID)&0xFFFFFF != key.Object {
			return false
		}
		owner := strings.TrimSuffix(f.ownName(), ".ghost")
		if index := int(h.FormID >> 24); index < len(plugin.Header.Masters) {
			owner = f.opts.CodePage.Decode(plugin.Header.Masters[index])
		}
		return strings.EqualFold(owner, key.Plugin)
	}
}
