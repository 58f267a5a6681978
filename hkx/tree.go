package hkx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// tree puts the pieces that were read into the file's order, under their sections and objects.
func (d *decoder) tree() field.Seq {
	slices.SortStableFunc(d.pieces, func(a, b field.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	a := arranger{decoder: d, end: int64(len(d.data))}
	if corrupt, ok := errors.AsType[*diag.CorruptError](d.err()); ok {
		a.end = min(a.end, corrupt.Offset)
	} else if d.err() != nil && len(d.sections) == 0 {
		return field.Of(nil, d.err())
	}
	var top []field.Field
	if len(d.sections) > 0 {
		top = a.upTo(d.sections[0].start)
		top = append(top, a.group("sections", field.List, a.allSections))
	}
	return field.Of(distinct(append(top, a.upTo(a.end)...)), d.err())
}

// arranger covers a file with fields from start to end. It leaves out a piece that overlaps an earlier one, as a
// string does that two pointers share, or that reaches out of its object.
type arranger struct {
	*decoder
	at, end int64
}

func (a *arranger) group(name string, traits field.Traits, parts func() []field.Field) field.Field {
	f := field.Field{Name: name, Offset: a.at, Traits: traits}
	all := parts()
	if !f.Is(field.List) {
		all = distinct(all)
	}
	f.Size, f.Parts = a.at-f.Offset, field.Of(all, nil)
	return f
}

func (a *arranger) allSections() (all []field.Field) {
	for i, s := range a.sections {
		end := s.end()
		if i+1 < len(a.sections) {
			end = a.sections[i+1].start
		}
		f := a.group("", 0, func() []field.Field { return a.section(&s, end) })
		f.Meaning = a.CodePage.Decode(s.name)
		f.Key = f.Meaning
		all = append(all, f)
	}
	return all
}

func (a *arranger) section(s *section, end int64) (parts []field.Field) {
	if len(s.objects) > 0 {
		parts = a.upTo(s.objects[0].Offset)
		parts = append(parts, a.group("objects", field.List, func() []field.Field { return a.objectsOf(s) }))
	}
	return append(parts, a.upTo(end)...)
}

// objectsOf gives each object the bytes up to the next, and its class and its number among those as its key.
func (a *arranger) objectsOf(s *section) (all []field.Field) {
	counts := map[string]int{}
	for i, object := range s.objects {
		if object.Offset >= a.end {
			break
		}
		end := s.contentEnd()
		if i+1 < len(s.objects) {
			end = s.objects[i+1].Offset
		}
		f := a.group("", 0, func() []field.Field { return a.upTo(end) })
		f.Meaning = a.CodePage.Decode(object.Class)
		f.Key = numbered(f.Meaning, counts)
		all = append(all, f)
	}
	return all
}

// upTo returns the pieces before an offset, and fields for the gaps between them.
func (a *arranger) upTo(end int64) (fields []field.Field) {
	end = min(end, a.end)
	for ; len(a.pieces) > 0 && a.pieces[0].Offset < end; a.pieces = a.pieces[1:] {
		piece := a.pieces[0]
		if piece.Offset < a.at {
			continue
		}
		if piece.End() > end && end == a.end && !piece.IsLeaf() {
			piece = cut(piece, end)
		}
		if piece.End() <= end {
			fields = append(a.fill(fields, piece.Offset), piece)
			a.at = piece.End()
		}
	}
	return gatherStrings(a.fill(fields, end))
}

// cut returns what lies before the damage of a field that has parts.
func cut(f field.Field, end int64) field.Field {
	var parts []field.Field
	f.Size = 0
	for part, err := range f.Parts {
		if err != nil {
			break
		}
		if part.End() > end && part.Offset < end && !part.IsLeaf() {
			part = cut(part, end)
		}
		if part.End() > end {
			break
		}
		parts = append(parts, part)
		f.Size = part.End() - f.Offset
	}
	f.Parts = field.Of(parts, nil)
	return f
}

// fill covers the gap up to an offset. What follows a piece up to the next multiple of 16 is padding, and so is a run
// of filler. A string takes in its own padding.
func (a *arranger) fill(fields []field.Field, end int64) []field.Field {
	if end <= a.at {
		return fields
	}
	gap := field.Field{Name: "data", Offset: a.at, Size: end - a.at, Type: field.Bytes, Traits: field.Undecoded}
	gap.Data, a.at = a.data[a.at:end], end
	if len(fields) == 0 || gap.Size >= 16 && len(bytes.Trim(gap.Data, "\x00\xff")) > 0 {
		return append(fields, gap)
	}
	if last := &fields[len(fields)-1]; last.Name == textPiece {
		last.Size, last.Data = end-last.Offset, a.data[last.Offset:end]
		return fields
	}
	gap.Name, gap.Traits = "padding", field.Unused
	return append(fields, gap)
}

// gatherStrings makes one list of each run of strings.
func gatherStrings(fields []field.Field) (gathered []field.Field) {
	for len(fields) > 0 {
		n := 0
		for n < len(fields) && fields[n].Name == textPiece {
			n++
		}
		f := fields[0]
		if n > 0 {
			f = field.Field{Name: "strings", Offset: f.Offset, Traits: field.List | field.Framing}
			f.Size, f.Parts = fields[n-1].End()-f.Offset, field.Of(fields[:n], nil)
		}
		gathered = append(gathered, f)
		fields = fields[max(n, 1):]
	}
	return gathered
}

// distinct numbers the fields whose names repeat.
func distinct(fields []field.Field) []field.Field {
	counts := map[string]int{}
	for i := range fields {
		fields[i].Name = numbered(fields[i].Name, counts)
	}
	return fields
}

// numbered returns a name as it is the first time, and then as name_2 and so on.
func numbered(name string, counts map[string]int) string {
	counts[name]++
	if counts[name] == 1 {
		return name
	}
	return fmt.Sprintf("%s_%d", name, counts[name])
}
