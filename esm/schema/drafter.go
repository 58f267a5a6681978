package schema

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// Draft returns the record's content in a form that can be changed. [Build] gives the same bytes back from it.
func (r *Record) Draft() *Draft {
	var d drafter
	root := d.draft(r.Root())
	d.dropCounts()
	built, err := Build(r.context, r.header, root)
	if err != nil || !bytes.Equal(built, r.data) {
		return rawDraft(r.data)
	}
	return root
}

func rawDraft(data []byte) *Draft {
	return &Draft{Shape: Map, Parts: []*Draft{{Name: rawName, Text: hex.EncodeToString(data)}}}
}

// drafter turns decoded values into drafts.
type drafter struct {
	trail  trail
	counts []count
	groups []trail // those whose layout has a subrecord that is a count
}

// count is the draft of a number that counts something else.
type count struct {
	trail  trail // down to the count itself
	needed bool  // its parent would be shorter without it
}

func (d *drafter) draft(v Value) *Draft {
	stray := v.node == strayNode
	leftover := v.record.data[v.offset+v.size : v.end()]
	switch {
	case v.state()&framed == 0:
	case stray:
		return &Draft{Text: hex.EncodeToString(v.subrecordData())}
	case v.state()&(cut|missing) != 0, len(leftover) > 0 && v.node.kind != kindStruct:
		return rawDraft(v.subrecordData())
	}
	if v.node.isLeaf() {
		return v.leafDraft()
	}
	whole := &Draft{Shape: Map}
	d.trail = append(d.trail, step{v.node, whole})
	if v.node.isList() {
		d.addItems(whole, v)
	} else {
		d.addMembers(whole, v)
	}
	d.trail = d.trail[:len(d.trail)-1]
	if len(leftover) > 0 {
		whole.Parts = append(whole.Parts, &Draft{Name: restName, Text: hex.EncodeToString(leftover)})
	}
	return whole
}

func (v Value) subrecordData() []byte {
	stored := &v.record.items[v.index]
	return v.record.data[stored.start:stored.end]
}

// leafDraft falls back on the bytes where the text would not give them back, as with a NaN that has a payload.
func (v Value) leafDraft() *Draft {
	if v.node.alwaysSpelled() {
		return &Draft{Text: v.spelling()}
	}
	context := v.record.context
	spellings := []string{v.spelling()}
	if v.IsLink() {
		spellings = append(spellings, v.number().String())
	}
	for _, text := range spellings {
		again, err := context.appendLeaf(nil, v.node, text)
		if err == nil && bytes.Equal(again, v.Bytes()) {
			return &Draft{Text: text}
		}
	}
	if v.state()&framed != 0 {
		return rawDraft(v.subrecordData())
	}
	return rawDraft(v.Bytes())
}

// alwaysSpelled reports whether every value of a leaf has a text that gives its bytes back.
func (n *node) alwaysSpelled() bool {
	if n.kind == kindList {
		n = n.item()
	}
	return n.kind == kindBytes || n.kind == kindNumber && !n.stored.IsFloat() && !n.hasLinks
}

func (d *drafter) addItems(whole *Draft, list Value) {
	whole.Shape = List
	var namer partNamer
	for item := range list.Parts() {
		part := d.draft(item)
		if item.node == strayNode || len(list.node.item().aliases) > 1 {
			part.Name = namer.name(list, item)
			part = &Draft{Shape: Map, Parts: []*Draft{part}}
		}
		whole.Parts = append(whole.Parts, part)
	}
}

func (d *drafter) addMembers(whole *Draft, v Value) {
	var namer partNamer
	for member := range v.Parts() {
		needed := !v.node.implies(member.node) || member.node.optional && member.offset+member.size == v.offset+v.size
		if !needed && member.node.traits&field.Unused != 0 && isZero(member.Bytes()) {
			continue
		}
		part := d.draft(member)
		part.Name = namer.name(v, member)
		whole.Parts = append(whole.Parts, part)
		if member.node.counted != "" {
			d.counts = append(d.counts, count{append(slices.Clone(d.trail), step{member.node, part}), needed})
		}
	}
	if v.node.kind != kindGroup {
		return
	}
	if !inLayoutOrder(v.node, whole) {
		keepOrder(whole)
	} else if slices.ContainsFunc(v.node.members, func(member *node) bool { return member.counted != "" }) {
		d.groups = append(d.groups, slices.Clone(d.trail))
	}
}

// implies reports whether a struct is written with a member even if its draft leaves the member out.
func (n *node) implies(member *node) bool {
	direct := member.position < len(n.members) && n.members[member.position] == member
	return n.kind == kindStruct && direct && member.condition == nil && member.size != rest
}

func isZero(data []byte) bool { return len(bytes.TrimLeft(data, "\x00")) == 0 }

func inLayoutOrder(group *node, whole *Draft) bool {
	previous := -1
	for _, part := range whole.Parts {
		positions := group.positions[part.Name]
		if len(positions) == 0 || positions[0] <= previous {
			return false
		}
		previous = positions[0]
	}
	return true
}

func keepOrder(whole *Draft) {
	names := make([]string, len(whole.Parts))
	for i, part := range whole.Parts {
		names[i] = part.Name
	}
	whole.Parts = slices.Insert(whole.Parts, 0, &Draft{Name: orderName, Text: strings.Join(names, " ")})
}

// dropCounts leaves out each count that [Build] would work out by itself.
func (d *drafter) dropCounts() {
	for _, group := range d.groups {
		if len(group.absentCounts()) > 0 {
			keepOrder(group[len(group)-1].draft)
		}
	}
	for _, c := range d.counts {
		own, parent := c.trail[len(c.trail)-1], c.trail[len(c.trail)-2]
		length := c.trail.count()
		if own.draft.Text != strconv.Itoa(length) {
			continue
		}
		own.draft.Text = automatic
		added := parent.node.kind == kindGroup && length > 0 && parent.draft.part(orderName) == nil
		if added || !c.needed {
			parent.draft.Parts = slices.DeleteFunc(parent.draft.Parts, func(p *Draft) bool { return p == own.draft })
		}
	}
}

// absentCounts returns the subrecords of the last group which count something that is there, and are not there.
func (t trail) absentCounts() members {
	var absent members
	group := t[len(t)-1]
	for _, member := range group.node.members {
		if member.counted != "" && group.draft.part(member.name) == nil && t.length(member.counted) > 0 {
			absent = append(absent, member)
		}
	}
	return absent
}

// Spelling returns the text that a [Draft] has for the value. It fails if the value is absent or has parts.
func (v Value) Spelling() (text string, isLeaf bool) {
	if !v.Exists() || !v.node.isLeaf() || v.state()&missing != 0 {
		return "", false
	}
	return v.spelling(), true
}

// spelling returns the text of a leaf in a draft.
func (v Value) spelling() string {
	n := v.node
	switch {
	case n.kind == kindBytes:
		return hex.EncodeToString(v.Bytes())
	case n.kind == kindList:
		return v.leaf("", 0).Value()
	case n.kind == kindText:
		return v.record.context.pageOf(n).Decode(n.trimText(string(v.Bytes())))
	case v.IsLink():
		return v.record.context.spell(uint32(v.Int()))
	case n.names != nil && n.names.bits && v.Int() == 0:
		return none
	case n.names != nil && n.names.bits:
		return n.names.setBits(v.number().Bits)
	case n.names != nil && n.names.name(v.Int()) != "":
		return n.names.name(v.Int())
	}
	return v.number().String()
}

// trimText removes the NULs that writing puts back.
func (n *node) trimText(stored string) string {
	switch {
	case n.size != rest:
		return strings.TrimRight(stored, "\x00")
	case n.terminated:
		return strings.TrimSuffix(stored, "\x00")
	}
	return stored
}
