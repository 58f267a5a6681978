package schema

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// This file matches the parts of a draft with the members of a group, a struct or a list.

func (b *builder) writeGroup(index int32, n *node, d *Draft) {
	for _, part := range b.ordered(n, d) {
		name, _, _ := strings.Cut(part.Name, "#")
		if b.err != nil || name == orderName || b.writeStray(part, name) {
			continue
		}
		var member *node
		for _, position := range n.positions[name] {
			if member == nil {
				member = b.named(index, n.members[position], name)
			}
		}
		switch {
		case member != nil:
			b.writePart(index, member, part, part.Name)
		case d.part(part.Name) != nil: // a count that was only added is not needed where it does not apply
			b.refuseMember(index, n, part, name)
		}
	}
}

// ordered returns the parts of a group's draft in the order in which they are written, with the counts that it lacks.
func (b *builder) ordered(n *node, d *Draft) []*Draft {
	parts := b.partsOf(d, Map)
	if len(parts) == 0 {
		return nil
	}
	b.refuseRepeats(parts)
	listed, parts := b.splitByOrder(parts, d.part(orderName))
	for _, member := range b.trail.absentCounts() {
		counted := field.ParsePath(member.counted)[0]
		uncounted := slices.ContainsFunc(listed, func(part *Draft) bool { return part.Name == counted })
		if !uncounted && !slices.ContainsFunc(parts, func(part *Draft) bool { return part.Name == member.name }) {
			parts = append(parts, &Draft{Name: member.name, Text: automatic})
		}
	}
	rank := func(part *Draft) int {
		name, _, _ := strings.Cut(part.Name, "#")
		if positions := n.positions[name]; len(positions) > 0 {
			return positions[0]
		}
		return len(n.members)
	}
	slices.SortStableFunc(parts, func(x, y *Draft) int { return cmp.Compare(rank(x), rank(y)) })
	if len(listed) == 0 {
		return parts
	}
	merged := make([]*Draft, 0, len(listed)+len(parts))
	for _, next := range listed {
		for len(parts) > 0 && rank(parts[0]) < rank(next) && rank(next) < len(n.members) {
			merged, parts = append(merged, parts[0]), parts[1:]
		}
		merged = append(merged, next)
	}
	return append(merged, parts...)
}

// splitByOrder returns the parts that an order names, in that order, and a new slice of the others.
func (b *builder) splitByOrder(parts []*Draft, order *Draft) (listed, others []*Draft) {
	if order == nil {
		return nil, slices.Clone(parts)
	}
	if order.Shape != Scalar {
		b.refuse(order, fmt.Errorf("%s must be names with spaces between them", orderName))
	}
	left := make(map[string]*Draft, len(parts))
	for _, part := range parts {
		left[part.Name] = part
	}
	for name := range strings.FieldsSeq(order.Text) {
		if part := left[name]; part != nil {
			listed = append(listed, part)
			delete(left, name)
		}
	}
	return listed, slices.DeleteFunc(slices.Clone(parts), func(part *Draft) bool { return left[part.Name] == nil })
}

func (b *builder) refuseRepeats(parts []*Draft) {
	seen := make(map[string]bool, len(parts))
	for _, part := range parts {
		if seen[part.Name] {
			b.refuse(part, fmt.Errorf("%.40q is given twice", part.Name))
		}
		seen[part.Name] = true
	}
}

// writeStray writes a subrecord that the layout does not have, if the name is that of one.
func (b *builder) writeStray(d *Draft, name string) bool {
	signature, isStray := strings.CutPrefix(name, strayPrefix)
	decoded, err := hex.DecodeString(signature)
	if len(signature) == 8 && err == nil {
		signature = string(decoded)
	}
	if !isStray || len(signature) != 4 || strayName(signature) != name {
		return false
	}
	start := len(b.data)
	b.data = append(b.data, b.leafBytes(strayNode, d)...)
	b.subrecords = append(b.subrecords, built{signature, start, len(b.data)})
	return true
}

func (b *builder) refuseMember(index int32, parent *node, part *Draft, name string) {
	positions := parent.positions[name]
	if len(positions) > 0 {
		b.path = append(b.path, name)
		b.refuse(part, b.inapplicable(index, parent.members[positions[0]]))
		b.path = b.path[:len(b.path)-1]
		return
	}
	var allowed []string
	for _, member := range parent.members {
		allowed = append(allowed, member.aliases...)
	}
	b.refuse(part, fmt.Errorf("it has no field %.40q%s", name, offer(name, allowed)))
}

func (b *builder) inapplicable(parent int32, member *node) error {
	chosen := scope{b.value(parent)}.choose(member)
	if member.kind == kindChoice && chosen != nil {
		return fmt.Errorf("the other fields call for %s here", chosen.name)
	}
	return errors.New("it does not apply, given the other fields and the form version")
}

// test evaluates a node's condition. The answer is not sure if it depends on bytes that are still to be written.
func (b *builder) test(parent int32, n *node) (holds, sure bool) {
	b.usedBytes = false
	holds = scope{b.value(parent)}.applies(n)
	return holds, !b.usedBytes
}

// named returns a node, or the alternative of it, that has a name and can apply. It returns nil if there is none.
// A late choice is returned as it is until its turn has come.
func (b *builder) named(parent int32, n *node, name string) *node {
	if n == nil || !slices.Contains(n.aliases, name) {
		return nil
	}
	holds, sure := b.test(parent, n)
	switch {
	case sure && !holds:
		return nil
	case n.kind == kindAgain:
		return n.target
	case n.kind != kindChoice || n.deferred:
		return n
	}
	return b.alternativeNamed(parent, n, name)
}

// alternativeNamed returns the alternative with a name, unless reading would surely take another.
func (b *builder) alternativeNamed(parent int32, n *node, name string) *node {
	if n.picker != nil {
		b.usedBytes = false
		picked := scope{b.value(parent)}.alternative(n)
		if !b.usedBytes {
			return b.named(parent, picked, name)
		}
	}
	bySignature := n.signature == "" && len(n.holds) > 0
	for _, alternative := range n.members {
		found := b.named(parent, alternative, name)
		holds, sure := b.test(parent, alternative)
		if found != nil || holds && sure && !bySignature && n.picker == nil {
			return found
		}
	}
	return nil
}

// byDefault returns the node to write for a member that a draft leaves out, or nil if none is to be written.
func (b *builder) byDefault(parent int32, n *node) *node {
	holds, sure := b.test(parent, n)
	switch {
	case !holds || !sure:
		return nil
	case n.deferred:
		return n
	}
	return scope{b.value(parent)}.choose(n)
}

func (b *builder) writeStruct(index int32, n *node, d *Draft) {
	var few [16]*Draft
	left := append(few[:0], b.partsOf(d, Map)...)
	var leftover *Draft
	if n.signature != "" {
		leftover = d.part(restName)
		left = slices.DeleteFunc(left, func(part *Draft) bool { return part == leftover })
	}
	for _, member := range n.members {
		if member.optional && len(left) == 0 && leftover == nil || b.err != nil {
			break
		}
		left = b.writeMember(index, member, left)
	}
	if len(left) > 0 {
		b.refuseRepeats(d.Parts)
		b.refuseMember(index, n, left[0], left[0].Name)
	}
	if leftover != nil {
		b.data = append(b.data, b.leafBytes(strayNode, leftover)...)
	}
}

// writeMember writes one member of a struct, and returns the drafts that are still left.
func (b *builder) writeMember(index int32, member *node, left []*Draft) []*Draft {
	for i, part := range left {
		n := b.named(index, member, part.Name)
		if n != nil {
			b.writePart(index, n, part, part.Name)
			return slices.Delete(left, i, i+1)
		}
	}
	n := b.byDefault(index, member)
	if n != nil {
		b.writePart(index, n, nil, n.label())
	}
	return left
}

func (b *builder) writeItems(index int32, n *node, d *Draft) {
	items := b.partsOf(d, List)
	if d == nil {
		items = make([]*Draft, n.times)
	}
	for i, item := range items {
		single := item != nil && item.Shape == Map && len(item.Parts) == 1
		if single && n.kind == kindRepeat && b.writeStray(item.Parts[0], item.Parts[0].Name) {
			continue
		}
		names := n.item().aliases
		name := names[0]
		if single && len(names) > 1 {
			item, name = item.Parts[0], item.Parts[0].Name
		}
		layout := b.named(index, n.item(), name)
		if item == nil {
			layout = b.byDefault(index, n.item())
		}
		if layout == nil || item != nil && !single && len(names) > 1 {
			b.refuse(item, fmt.Errorf("item %d is not of a kind that applies here%s", i, offer(name, names)))
		}
		b.writePart(index, layout, item, "["+strconv.Itoa(i)+"]")
	}
}
