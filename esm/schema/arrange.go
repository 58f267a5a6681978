package schema

import "github.com/byrokit/byrokit/esm/internal/subrecord"

// This file finds the place of each subrecord in a layout. One signature can mean several things in one record, so
// the place depends on what came before.

// openGroup is a group or a run whose subrecords are being read.
type openGroup struct {
	node *node
	item int32
	next int // the position after the member that came last
	seen [maxMembers / 64]uint64
}

func (g *openGroup) hasSeen(position int) bool { return g.seen[position/64]>>(position%64)&1 != 0 }

// awaitsCloser reports whether the group has a closing marker that has not come.
func (g *openGroup) awaitsCloser() bool {
	return g.node.hasCloser() && !g.hasSeen(len(g.node.members)-1)
}

// reach says how far from the expected order a subrecord's place is sought.
type reach uint8

const (
	inOrder    reach = iota // a later member begins with it
	outOfOrder              // any member begins with it
	midGroup                // a member holds it, though not at its beginning
)

// strayNode is the layout of a subrecord that has no place.
var strayNode = unknown(rest)

// readSubrecord places and reads the subrecord under the cursor, whose frame begins at an offset.
func (r *Record) readSubrecord(frame int) {
	name := signatureOf(r.data[r.start-subrecord.HeaderSize:])
	n := r.place(name, frame)
	switch {
	case n != nil:
	case r.layout.whole:
		n = strayNode
		r.report(Unknown, frame, "the layout has no such subrecord")
	default: // where most subrecords are unknown, one that is says nothing of the group before it
		n = strayNode
		for len(r.open) > 1 && !r.open[len(r.open)-1].awaitsCloser() {
			r.closeGroups(len(r.open) - 1)
		}
	}
	r.readFramed(r.open[len(r.open)-1].item, n, frame)
}

// place finds the layout of a subrecord, and closes and opens groups so that the innermost open one is its parent.
// The innermost group in whose order it fits comes first. It returns nil if the subrecord has no place.
func (r *Record) place(name signature, frame int) *node {
	for how := inOrder; how <= midGroup; how++ {
		for depth := len(r.open) - 1; depth >= 0; depth-- {
			g := &r.open[depth]
			n := r.nextMember(g, name, how)
			if n != nil {
				r.closeGroups(depth + 1)
				return r.descend(n, name, how, frame)
			}
			if g.awaitsCloser() && !g.node.members[0].begins(name) {
				break
			}
		}
	}
	return nil
}

func (n *node) begins(name signature) bool {
	_, found := n.starts[name]
	return found
}

// descend opens the groups from a member down to the subrecord.
func (r *Record) descend(n *node, name signature, how reach, frame int) *node {
	for n != nil && n.signature == "" {
		index := r.add(r.open[len(r.open)-1].item, n, frame)
		r.items[index].state = parted
		r.open = append(r.open, openGroup{node: n, item: index})
		n = r.nextMember(&r.open[len(r.open)-1], name, how)
	}
	return n
}

// nextMember returns the member of an open group that takes a subrecord, and notes that it has come.
func (r *Record) nextMember(g *openGroup, name signature, how reach) *node {
	positions := g.node.entries.slot(name).positions
	if how == midGroup {
		positions = g.node.holds[name]
	}
	for _, position := range positions {
		if !r.expects(g, position, how) {
			continue
		}
		n := g.node.members[position]
		if n.condition != nil || n.kind == kindChoice {
			n = scope{r.value(g.item)}.entry(n, name, how)
		}
		if n != nil {
			g.next = position + 1
			g.seen[position/64] |= 1 << (position % 64)
			return n
		}
	}
	return nil
}

// expects reports whether a member may come now. Only the record itself takes a member twice, since in a group
// that means that the next group has begun.
func (r *Record) expects(g *openGroup, position int, how reach) bool {
	switch {
	case g.node.kind == kindRepeat:
		return true
	case how == inOrder && !g.node.unordered:
		return position >= g.next
	case g.item == 0 || g.awaitsCloser() && how != inOrder:
		return true
	}
	closed := g.node.hasCloser() && !g.awaitsCloser()
	return !closed && !g.hasSeen(position)
}

// entry returns a member, or the alternative of a choice among subrecords, if it applies and takes a subrecord.
func (s scope) entry(n *node, name signature, how reach) *node {
	if !s.applies(n) {
		return nil
	}
	if n.kind != kindChoice || n.signature != "" {
		return n
	}
	positions := n.starts[name]
	if how == midGroup {
		positions = n.holds[name]
	}
	var picked *node
	if n.picker != nil {
		picked = s.alternative(n)
	}
	for _, position := range positions {
		alternative := n.members[position]
		if n.picker != nil && alternative != picked {
			continue
		}
		found := s.entry(alternative, name, how)
		if found != nil {
			return found
		}
	}
	return nil
}

// closeGroups ends the open groups until a number of them is left.
func (r *Record) closeGroups(left int) {
	for depth := len(r.open) - 1; depth >= max(left, 1); depth-- {
		closed := &r.items[r.open[depth].item]
		if closed.last != 0 {
			closed.size = r.value(closed.last).end() - closed.offset
		}
	}
	r.open = r.open[:left]
}
