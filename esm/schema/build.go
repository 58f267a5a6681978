package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/field"
)

// Build returns the data of a record with the content of a draft. Sizes and counts are worked out, subrecords are put
// in the layout's order, and members that a struct's draft leaves out are zero. A fault gives a [*BuildError].
func Build(context *Context, header Header, draft *Draft) ([]byte, error) {
	b := builders.Get().(*builder)
	defer builders.Put(b)
	b.reset(context, &header, b.data[:0])
	b.path, b.subrecords, b.postponed, b.err = b.path[:0], b.subrecords[:0], nil, nil
	b.trail = b.trail[:0]
	raw, isRaw := b.rawBytes(draft)
	if isRaw {
		return raw, b.err
	}
	b.trail = append(b.trail, step{b.layout.root, draft})
	b.writeGroup(0, b.layout.root, draft)
	b.writeDeferred()
	if b.err != nil {
		return nil, b.err
	}
	out := make([]byte, 0, len(b.data)+subrecord.HeaderSize*len(b.subrecords))
	for _, s := range b.subrecords {
		out = append(subrecord.AppendFrame(out, s.signature, s.end-s.start), b.data[s.start:s.end]...)
	}
	return out, nil
}

// builder writes values as a Record would have read them, so that conditions see the same fields. The frames are
// added at the end.
type builder struct {
	Record
	trail      trail
	path       field.Path
	subrecords []built
	postponed  []postponed
	leaf       []byte
	err        error
}

var builders = sync.Pool{New: func() any { return new(builder) }}

type built struct {
	signature  string
	start, end int
}

// postponed is a choice that depends on later fields. Its room is reserved.
type postponed struct {
	item  int32
	draft *Draft
	path  field.Path
}

// refuse records the first fault, which lies in a draft.
func (b *builder) refuse(d *Draft, err error) {
	if b.err != nil || err == nil {
		return
	}
	fault := &BuildError{Path: b.path.String(), Err: err}
	for _, around := range append(b.trail, step{draft: d}) {
		if around.draft != nil {
			fault.Line = cmp.Or(around.draft.Line, fault.Line)
		}
	}
	b.err = fault
}

// rawBytes returns the bytes of a draft that holds nothing else.
func (b *builder) rawBytes(d *Draft) (data []byte, isRaw bool) {
	if d == nil || d.Shape != Map || d.part(rawName) == nil {
		return nil, false
	}
	data, err := parseBytes(d.part(rawName).Text)
	if len(d.Parts) > 1 {
		err = fmt.Errorf("it is given as %s bytes, so it cannot have fields too", rawName)
	}
	b.refuse(d, err)
	return data, true
}

// partsOf returns the parts of a draft that must have a shape. A blank draft has none.
func (b *builder) partsOf(d *Draft, shape Shape) []*Draft {
	switch {
	case d == nil || d.Shape == Scalar && d.Text == "":
		return nil
	case d.Shape == shape:
		return d.Parts
	case shape == List:
		b.refuse(d, errors.New("it must be a list"))
	default:
		b.refuse(d, errors.New("it must have named fields, not one value or a list"))
	}
	return nil
}

// writePart writes a value that one more step of the path names. A nil draft gives the default.
func (b *builder) writePart(parent int32, n *node, d *Draft, name string) {
	if b.err != nil {
		return
	}
	b.path, b.trail = append(b.path, name), append(b.trail, step{n, d})
	switch {
	case len(b.path) > 2*maxNesting || len(b.items) >= maxItems:
		b.refuse(d, fmt.Errorf("the record is nested more than %d deep, or has too many values", maxNesting))
	case n.signature != "":
		b.writeSubrecord(parent, n, d)
	default:
		b.write(parent, n, d)
	}
	b.path, b.trail = b.path[:len(b.path)-1], b.trail[:len(b.trail)-1]
}

func (b *builder) writeSubrecord(parent int32, n *node, d *Draft) {
	start := len(b.data)
	raw, isRaw := b.rawBytes(d)
	if isRaw {
		b.data = append(b.data, raw...)
		b.cursor = cursor{start: start, at: start, end: len(b.data), quiet: true}
		b.read(parent, n)
		b.cursor = cursor{}
	} else {
		b.write(parent, n, d)
	}
	b.subrecords = append(b.subrecords, built{n.signature, start, len(b.data)})
}

func (b *builder) write(parent int32, n *node, d *Draft) {
	switch {
	case n.deferred:
		b.postponed = append(b.postponed, postponed{b.store(parent, n, make([]byte, n.size)), d, slices.Clone(b.path)})
		return
	case n.isLeaf():
		b.writeLeaf(parent, n, d)
		return
	case n.kind == kindList:
		b.writeCount(parent, n, d, len(b.partsOf(d, List)))
	}
	index := b.add(parent, n, len(b.data))
	b.items[index].state = parted
	switch n.kind {
	case kindGroup:
		b.writeGroup(index, n, d)
	case kindStruct:
		b.writeStruct(index, n, d)
	default:
		b.writeItems(index, n, d)
	}
	b.items[index].size = int32(len(b.data)) - b.items[index].offset
}

func (b *builder) store(parent int32, n *node, data []byte) int32 {
	index := b.add(parent, n, len(b.data))
	b.items[index].size = int32(len(data))
	b.data = append(b.data, data...)
	return index
}

func (b *builder) writeLeaf(parent int32, n *node, d *Draft) {
	data := b.leafBytes(n, d)
	length := len(data)
	if n.kind == kindList {
		length /= n.item().size
	}
	b.writeCount(parent, n, d, length)
	b.store(parent, n, data)
}

// leafBytes returns a leaf without its prefix. The bytes are valid until the next call.
func (b *builder) leafBytes(n *node, d *Draft) []byte {
	raw, isRaw := b.rawBytes(d)
	if isRaw {
		if n.size != rest && len(raw) != n.size {
			b.refuse(d, fmt.Errorf("it has %d bytes, and needs %d", len(raw), n.size))
		}
		return raw
	}
	text := ""
	switch {
	case n.counted != "" && (d == nil || d.Text == automatic):
		text = strconv.Itoa(b.trail.count())
	case d == nil && n.size != rest:
		return make([]byte, n.size)
	case d == nil:
	case d.Shape == Scalar:
		text = d.Text
	case d.Shape == List && (n.kind == kindList || n.names != nil && n.names.bits):
		text = b.joined(d)
	default:
		b.refuse(d, errors.New("it must be one value"))
	}
	var err error
	b.leaf, err = b.context.appendLeaf(b.leaf[:0], n, text)
	b.refuse(d, err)
	return b.leaf
}

// joined returns the text for a run of numbers, or for flags, that are given as a list.
func (b *builder) joined(list *Draft) string {
	words := make([]string, len(list.Parts))
	for i, item := range list.Parts {
		if item.Shape != Scalar {
			b.refuse(item, errors.New("each of its items must be one value"))
		}
		words[i] = item.Text
	}
	return strings.Join(words, " ")
}

// writeCount writes the prefix of a value, or checks its length against what the layout requires.
func (b *builder) writeCount(parent int32, n *node, d *Draft, length int) {
	required := length
	switch {
	case n.prefix > 0 && n.prefix < 8 && length>>(8*n.prefix) != 0:
		b.refuse(d, fmt.Errorf("its length, %d, does not fit in %d bits", length, 8*n.prefix))
	case n.prefix > 0:
		b.data = appendBits(b.data, uint64(length), n.prefix)
	case n.counter != nil:
		required = n.counter(scope{b.value(parent)})
	case n.times > 0 && d != nil:
		required = n.times
	}
	if length != required {
		b.refuse(d, fmt.Errorf("it has %d items, and needs %d", length, required))
	}
}

// writeDeferred makes the choices that depend on later fields, and fills their room.
func (b *builder) writeDeferred() {
	for _, p := range b.postponed {
		room, end := b.items[p.item], len(b.data)
		b.path = p.path
		n := b.nameless(room.parent, room.node)
		if p.draft != nil && p.draft.Name != "" {
			name, _, _ := strings.Cut(p.draft.Name, "#")
			n = b.alternativeNamed(room.parent, room.node, name)
		}
		if n == nil {
			b.refuse(p.draft, b.inapplicable(room.parent, room.node))
			return
		}
		b.write(p.item, n, p.draft)
		copy(b.data[room.offset:][:room.size], b.data[end:])
		b.data, b.items[p.item].node = b.data[:end], n
	}
}
