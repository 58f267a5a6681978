package schema

import (
	"encoding/hex"
	"strings"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/field"
)

// The names of the fields that no layout states.
const (
	frameName = "subrecord"
	valueName = "value"
	restName  = "_rest"
)

// Fields returns the record's data as a tree whose offsets count from base. It is valid until the next Decode.
//
// A subrecord is a field whose first part is its frame, named "subrecord". The members of a struct follow that
// directly; any other value is the part named "value" of a [field.Wrapper].
func (r *Record) Fields(base int64) field.Seq { return r.Root().partFields(view{base: base}) }

// Field returns the value as a field without the frames, counts and lengths around its parts, so those leave gaps.
// That is all that a comparison needs, and much cheaper. Offsets count from the start of the record's data.
func (v Value) Field() field.Field {
	if v.node == strayNode {
		return v.field(strayName(v.Signature()), view{bare: true})
	}
	return v.field(v.Name(), view{bare: true})
}

// view says how values are shown as fields.
type view struct {
	base int64 // the offset of the record's data
	bare bool  // framing is left out
}

func (v Value) partFields(as view) field.Seq {
	return func(yield func(field.Field, error) bool) {
		var namer partNamer
		for part := v.firstPart(); part.Exists(); part = v.partAfter(part) {
			f := part.field(namer.name(v, part), as)
			if v.node.keyed {
				f.Key = part.Get(v.node.keyPath).String()
			}
			if !yield(f, nil) {
				return
			}
		}
	}
}

// partNamer gives each part of a group a name of its own. A member that comes again is numbered, as in "name#2".
type partNamer struct {
	few  [16]string // the names so far, while there are no more than these
	n    int
	uses map[string]int // of the names after those
}

// use counts a use of a name, and returns its number.
func (p *partNamer) use(name string) int {
	uses := 1
	for _, earlier := range p.few[:p.n] {
		if earlier == name {
			uses++
		}
	}
	if p.n < len(p.few) {
		p.few[p.n] = name
		p.n++
		return uses
	}
	if p.uses == nil {
		p.uses = map[string]int{}
	}
	p.uses[name]++
	return uses - 1 + p.uses[name]
}

func (p *partNamer) name(parent, part Value) string {
	name := part.Name()
	if parent.node.kind != kindGroup && parent.node.kind != kindRepeat {
		return name
	}
	if part.node == strayNode {
		name = strayName(part.Signature())
	}
	if parent.node.isList() {
		return name
	}
	return numbered(name, "#", p.use(name))
}

// strayPrefix begins the name of a subrecord that has no place in the layout.
const strayPrefix = "_"

// strayName returns a name such as "_ABCD", with the signature in hex unless it is capitals, digits and underscores.
func strayName(signature string) string {
	if strings.Trim(signature, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		signature = hex.EncodeToString([]byte(signature))
	}
	return strayPrefix + signature
}

// field returns the value together with its frame and prefix.
func (v Value) field(name string, as view) field.Field {
	fills := v.state()&missing == 0 && v.end() == v.offset+v.size
	if v.state()&framed == 0 && v.node.prefix == 0 || as.bare && fills {
		return v.content(name, as)
	}
	f := field.Field{Name: name, Offset: as.base + int64(v.begin()), Size: int64(v.end() - v.begin())}
	f.Traits = v.node.traits &^ field.Undecoded
	if v.node.kind == kindStruct {
		f.Meaning = v.Meaning()
	} else if fills {
		f.Traits |= field.Wrapper
	}
	f.Parts = func(yield func(field.Field, error) bool) {
		field.Join(field.Of(v.framing(as.base), nil), v.body(as), field.Of(v.leftover(as.base), nil))(yield)
	}
	return f
}

// framing returns the fields before the value: the subrecord's frame, and a count or length.
func (v Value) framing(base int64) []field.Field {
	var fields []field.Field
	if v.state()&framed != 0 {
		fields = append(fields, v.frame(base))
	}
	if v.node.prefix == 0 || v.state()&missing != 0 {
		return fields
	}
	name := "length"
	if v.node.kind == kindList {
		name = "count"
	}
	stored := [...]field.Type{1: field.U8, 2: field.U16, 4: field.U32, 8: field.U64}[v.node.prefix]
	return append(fields, v.record.framingLeaf(name, stored, v.offset-int32(v.node.prefix), base))
}

func (v Value) frame(base int64) field.Field {
	r, stored := v.record, v.record.items[v.index]
	var parts []field.Field
	own := stored.start - subrecord.HeaderSize
	if stored.frame < own {
		parts = append(parts,
			r.framingLeaf("oversize_type", field.Text, stored.frame, base),
			r.framingLeaf("oversize_size", field.U16, stored.frame+4, base),
			r.framingLeaf("true_size", field.U32, stored.frame+subrecord.HeaderSize, base))
	}
	parts = append(parts, r.framingLeaf("type", field.Text, own, base), r.framingLeaf("size", field.U16, own+4, base))
	return field.Field{
		Name: frameName, Offset: base + int64(stored.frame), Size: int64(stored.start - stored.frame),
		Meaning: parts[len(parts)-2].Text, Traits: field.Framing, Parts: field.Of(parts, nil),
	}
}

// framingLeaf returns the number at an offset or, for the type text, the signature there.
func (r *Record) framingLeaf(name string, stored field.Type, offset int32, base int64) field.Field {
	f := field.Field{Name: name, Offset: base + int64(offset), Type: stored, Traits: field.Framing}
	f.Data = r.data[offset:][:stored.Width()]
	if stored == field.Text {
		f.Data = r.data[offset:][:4]
		f.Text = r.context.NamePage.Decode(string(f.Data))
	}
	f.Size = int64(len(f.Data))
	return f
}

func (v Value) body(as view) field.Seq {
	switch {
	case v.state()&missing != 0:
		return field.Of(nil, nil)
	case v.node.kind == kindStruct:
		return v.partFields(as)
	}
	return field.Of([]field.Field{v.content(valueName, as)}, nil)
}

// leftover returns the bytes of the subrecord after the value, if there are any.
func (v Value) leftover(base int64) []field.Field {
	data := v.record.data[v.offset+v.size : v.end()]
	if len(data) == 0 {
		return nil
	}
	return []field.Field{{
		Name: restName, Offset: base + int64(v.offset+v.size), Size: int64(len(data)),
		Type: field.Bytes, Data: data, Traits: field.Undecoded,
	}}
}

// content returns the value alone.
func (v Value) content(name string, as view) field.Field {
	if v.node.isLeaf() {
		return v.leaf(name, as.base)
	}
	f := field.Field{Name: name, Offset: as.base + int64(v.offset), Size: int64(v.size), Meaning: v.Meaning()}
	f.Traits, f.Parts = v.node.traits, v.partFields(as)
	if v.node.isList() {
		f.Traits |= field.List
	}
	return f
}

func (v Value) leaf(name string, base int64) field.Field {
	n := v.node
	f := field.Field{
		Name: name, Offset: base + int64(v.offset), Size: int64(v.size),
		Type: n.stored, Data: v.Bytes(), Meaning: v.Meaning(), Asset: n.file, Traits: n.traits,
	}
	switch n.kind {
	case kindText:
		f.Type, f.Text = field.Text, v.Text()
	case kindBytes:
		f.Type = field.Bytes
	case kindList:
		f.Type = n.item().stored
		f.Traits |= field.List
	}
	if n.names != nil && n.names.bits {
		f.Traits |= field.Flags
	}
	_, found := v.lookUp()
	if found || v.IsLink() {
		f.Traits |= field.Indirect
	}
	return f
}
