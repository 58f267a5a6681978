package schema

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/field"
)

// Value is a part of a decoded [Record]: a number, a text, bytes, or a struct, group or list of other values.
// The zero Value stands for one that is not there. It has no parts and reads as zero, so calls can be chained.
type Value struct {
	record       *Record
	node         *node
	index        int32 // of its item, or notStored
	offset, size int32
}

// notStored is the index of a value inside a plain one.
const notStored = -1

func (r *Record) value(index int32) Value {
	stored := &r.items[index]
	return Value{record: r, node: stored.node, index: index, offset: stored.offset, size: stored.size}
}

func (v Value) state() itemState {
	if v.record == nil || v.index == notStored {
		return 0
	}
	return v.record.items[v.index].state
}

// parent returns the stored value around a stored value.
func (v Value) parent() Value {
	if v.index <= 0 {
		return Value{}
	}
	return v.record.value(v.record.items[v.index].parent)
}

// begin returns where the value begins, with its frame and prefix.
func (v Value) begin() int32 {
	if v.state()&framed != 0 {
		return v.record.items[v.index].frame
	}
	return v.offset - int32(v.node.prefix)
}

// end returns where the value ends, with what is left of its subrecord.
func (v Value) end() int32 {
	if v.state()&framed != 0 {
		return v.record.items[v.index].end
	}
	return v.offset + v.size
}

// Exists reports whether the record has the value.
func (v Value) Exists() bool { return v.node != nil }

// Name returns the value's name in its layout.
func (v Value) Name() string {
	if !v.Exists() {
		return ""
	}
	return v.node.name
}

// Signature returns the type of the subrecord that the value fills, such as "EDID", or "" if it fills none.
func (v Value) Signature() string {
	if v.state()&framed == 0 {
		return ""
	}
	return string(v.record.data[v.record.items[v.index].start-subrecord.HeaderSize:][:4])
}

// Offset returns where the value's bytes lie in the record's data.
func (v Value) Offset() int { return int(v.offset) }

// Bytes returns the value as it is stored, without a frame, count or length before it. It borrows from the record.
func (v Value) Bytes() []byte {
	if !v.Exists() {
		return nil
	}
	return v.record.data[v.offset : v.offset+v.size : v.offset+v.size]
}

func (v Value) number() field.Number {
	if !v.Exists() || v.node.kind != kindNumber {
		return field.Number{}
	}
	return field.Number{Type: v.node.stored, Bits: bitsOf(v.Bytes())}
}

// Int returns the value of an integer, or the FormID of a link as its plugin has it.
func (v Value) Int() int64 { return v.number().Int() }

// Float returns the value of any number.
func (v Value) Float() float32 { return float32(v.number().Float()) }

// Text returns a text in UTF-8. A localised one is looked up, and is "" if its table lacks it.
func (v Value) Text() string {
	if v.Exists() && v.node.kind == kindText {
		stored, _, _ := bytes.Cut(v.Bytes(), []byte{0})
		return v.record.context.pageOf(v.node).Decode(string(stored))
	}
	found, _ := v.lookUp()
	return found
}

func (c *Context) pageOf(n *node) codepage.CodePage {
	if n.translated {
		return c.CodePage
	}
	return c.NamePage
}

// lookUp returns the text for a string ID. The ID 0 stands for no text.
func (v Value) lookUp() (text string, found bool) {
	switch {
	case !v.Exists() || v.node.table == nil:
		return "", false
	case v.Int() == 0:
		return "", true
	case v.record.context.String == nil:
		return "", false
	}
	return v.record.context.String(*v.node.table, uint32(v.Int()))
}

// IsLink reports whether the value is a FormID.
func (v Value) IsLink() bool { return v.Exists() && v.node.stored == field.FormID && v.size > 0 }

// IsList reports whether the value's parts are items, and not members with names of their own.
func (v Value) IsList() bool { return v.Exists() && v.node.isList() }

// Targets returns the types of record that a link may name, or none if it may name any. The slice must not be changed.
func (v Value) Targets() []string {
	if !v.Exists() {
		return nil
	}
	return v.node.targets
}

// Parts yields the members of a struct or group, or the items of a list, in the file's order.
func (v Value) Parts() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		part := v.firstPart()
		for part.Exists() && yield(part) {
			part = v.partAfter(part)
		}
	}
}

func (v Value) firstPart() Value {
	switch {
	case v.state()&parted != 0:
		return v.stored(v.record.items[v.index].first)
	case !v.Exists() || v.node.kind != kindStruct && v.node.kind != kindList:
		return Value{}
	}
	return v.plainPart(0, v.offset)
}

func (v Value) partAfter(part Value) Value {
	switch {
	case part.index != notStored:
		return v.stored(v.record.items[part.index].next)
	case v.node.kind == kindList:
		return v.plainPart(0, part.end())
	}
	return v.plainPart(part.node.position+1, part.end())
}

func (v Value) stored(index int32) Value {
	if index == 0 {
		return Value{}
	}
	return v.record.value(index)
}

// plainPart returns the member at a position of the layout, which lies at an offset.
func (v Value) plainPart(position int, offset int32) Value {
	if position >= len(v.node.members) || offset >= v.offset+v.size {
		return Value{}
	}
	n := v.node.members[position]
	return Value{record: v.record, node: n, index: notStored, offset: offset, size: int32(n.size)}
}

// Len returns the number of a value's parts.
func (v Value) Len() int {
	count := 0
	for range v.Parts() {
		count++
	}
	return count
}

// Get returns the value at a path below v, such as "data.weight" or "keywords[2]". The path "" gives v.
func (v Value) Get(path string) Value {
	for path != "" && v.Exists() {
		end := strings.IndexAny(path[1:], ".[") + 1
		if end == 0 {
			end = len(path)
		}
		v = v.step(path[:end])
		path = strings.TrimPrefix(path[end:], ".")
	}
	return v
}

// step returns the part that one step of a path names.
func (v Value) step(name string) Value {
	if v.node.isList() {
		return v.itemAt(name)
	}
	part := v.firstPart()
	for i := 0; part.Exists() && i < maxMembers; i++ {
		if part.node.name == name {
			return part
		}
		part = v.partAfter(part)
	}
	return Value{}
}

func (v Value) itemAt(step string) Value {
	position, ok := parseIndex(step)
	if !ok {
		return Value{}
	}
	for item := range v.Parts() {
		if position == 0 {
			return item
		}
		position--
	}
	return Value{}
}

// parseIndex reads a step such as "[3]".
func parseIndex(step string) (int, bool) {
	digits, opened := strings.CutPrefix(step, "[")
	position, err := strconv.Atoi(strings.TrimSuffix(digits, "]"))
	return position, opened && err == nil && position >= 0
}

// Links yields every FormID at or below v in the file's order, null ones too.
func (v Value) Links() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.links(yield) }
}

func (v Value) links(yield func(Value) bool) bool {
	if v.IsLink() {
		return yield(v)
	}
	if !v.Exists() || !v.node.hasLinks {
		return true
	}
	for part := v.firstPart(); part.Exists(); part = v.partAfter(part) {
		if !part.links(yield) {
			return false
		}
	}
	return true
}

// Meaning says what the value stands for: the names of flags, a link's key, a localised text, a unit, or a whole
// condition in one line. It returns "" if the value speaks for itself.
func (v Value) Meaning() string {
	switch {
	case !v.Exists() || v.state()&missing != 0:
		return ""
	case v.node.explain != nil:
		return v.node.explain(scope{v})
	case v.IsLink():
		return v.record.context.spell(uint32(v.Int()))
	case v.node.table != nil:
		return v.Text()
	case v.node.names == nil:
		return v.node.units
	case v.node.names.bits:
		return v.node.names.setBits(v.number().Bits)
	}
	return v.node.names.name(v.Int())
}

// none is how a null link and a number with no flags are spelled.
const none = "none"

// spell returns the key of a FormID, or its digits if it has no key.
func (c *Context) spell(id uint32) string {
	switch {
	case id == 0:
		return none
	case c.Key == nil || id == 0xFFFFFFFF:
		return field.Number{Type: field.FormID, Bits: uint64(id)}.String()
	}
	return c.Key(id)
}

// String returns a leaf as a person would say it: a name or a key where there is one, or else the text or number.
// For any other value it returns the meaning.
func (v Value) String() string {
	if !v.Exists() {
		return ""
	}
	meaning := v.Meaning()
	if !v.node.isLeaf() || meaning != "" && meaning != v.node.units {
		return meaning
	}
	return v.leaf("", 0).Value()
}
