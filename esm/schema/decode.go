package schema

import (
	"bytes"

	"github.com/byrokit/byrokit/field"
)

// This file reads the values inside one subrecord.

// readFramed reads the subrecord under the cursor as a part of a parent.
func (r *Record) readFramed(parent int32, n *node, frame int) {
	index := int32(len(r.items))
	switch size := r.end - r.start; {
	case n.plain && n.size == size:
		r.take(parent, n, size)
	case size > 0 || n.minSize == 0:
		r.read(parent, n)
	}
	if int(index) == len(r.items) {
		r.add(parent, r.nameless(parent, n), r.start)
		r.items[index].state = missing
	}
	stored := &r.items[index]
	stored.frame, stored.start, stored.end = int32(frame), int32(r.start), int32(r.end)
	stored.state |= framed
	if r.failed {
		stored.state |= cut
	} else if r.at < r.end {
		r.report(TooLong, r.at, "its layout ends after %d of its %d bytes", r.at-r.start, r.end-r.start)
	}
	r.undecoded += r.end - r.at
}

// nameless returns the node that names a subrecord which holds no value.
func (r *Record) nameless(parent int32, n *node) *node {
	chosen := scope{r.value(parent)}.choose(n)
	if chosen == nil {
		return strayNode
	}
	return chosen
}

// read reads one value as a part of a parent. After a failure, the values read so far stay.
func (r *Record) read(parent int32, n *node) {
	if n.kind >= kindChoice && !n.deferred {
		n = scope{r.value(parent)}.choose(n)
	}
	switch {
	case n == nil:
	case len(r.items) >= maxItems:
		r.fail(Damaged, "the record has more than %d values", maxItems)
	case n.size != rest && n.size <= r.end-r.at:
		index := r.take(parent, n, n.size)
		if n.deferred {
			r.deferred = append(r.deferred, index)
		}
	case n.kind == kindStruct || n.kind == kindList:
		r.readParts(parent, n)
	case n.size != rest:
		r.tooShort(n)
	default:
		r.readSized(parent, n)
	}
}

// take stores the next bytes as a value.
func (r *Record) take(parent int32, n *node, size int) int32 {
	index := r.add(parent, n, r.at)
	r.items[index].size = int32(size)
	r.at += size
	r.undecoded += n.undecoded
	return index
}

func (r *Record) fail(kind ProblemKind, format string, args ...any) {
	if !r.failed && r.start < r.end {
		r.report(kind, r.at, format, args...)
	}
	r.failed = true
}

func (r *Record) tooShort(n *node) {
	r.fail(TooShort, "its %d bytes end before %s does", r.end-r.start, n.label())
}

// label names a node in a message.
func (n *node) label() string {
	if n.name == "" && len(n.members) > 0 {
		return n.members[0].label()
	}
	return n.name
}

// readPrefix reads the count or length before a value, and checks that so many items of a size can follow.
func (r *Record) readPrefix(n *node, itemSize int) int {
	if n.prefix > r.end-r.at {
		r.tooShort(n)
		return 0
	}
	count := int(bitsOf(r.data[r.at:][:n.prefix]))
	if r.holds(n, count, itemSize, n.prefix) {
		r.at += n.prefix
	}
	return count
}

// holds fails unless the subrecord has room for some items after a gap.
func (r *Record) holds(n *node, count, itemSize, gap int) bool {
	left := r.end - r.at - gap
	if count < 0 || count > left/max(itemSize, 1) {
		r.fail(Damaged, "%s claims a length of %d, and %d bytes are left", n.label(), count, left)
	}
	return !r.failed
}

// readSized reads text or bytes of no fixed size.
func (r *Record) readSized(parent int32, n *node) {
	size := r.end - r.at
	if n.prefix > 0 {
		size = r.readPrefix(n, 1)
	} else if n.terminated && n.signature == "" {
		size = terminatedSize(r.data[r.at:r.end])
	}
	if r.failed {
		return
	}
	r.take(parent, n, size)
	if n.traits&field.Undecoded != 0 {
		r.undecoded += size
	}
}

// terminatedSize returns the size of text with its NUL, or of all the data if there is no NUL.
func terminatedSize(data []byte) int {
	nul := bytes.IndexByte(data, 0)
	if nul < 0 {
		return len(data)
	}
	return nul + 1
}

// readParts reads a struct or a list whose parts have to be looked at.
func (r *Record) readParts(parent int32, n *node) {
	count := rest
	if n.kind == kindList {
		count = r.readCount(parent, n)
	}
	if r.depth == maxNesting {
		r.fail(Damaged, "%s is nested more than %d deep", n.label(), maxNesting)
	}
	if r.failed {
		return
	}
	start := r.at
	index := r.add(parent, n, start)
	r.depth++
	if n.kind == kindStruct {
		r.readMembers(index, n)
	} else {
		r.readItems(index, n, count)
	}
	r.depth--
	r.items[index].size = int32(r.at - start)
}

// readCount returns the number of a list's items, or rest if they run to the end of the subrecord.
func (r *Record) readCount(parent int32, n *node) int {
	switch {
	case n.prefix > 0:
		return r.readPrefix(n, n.item().minSize)
	case n.counter != nil:
		count := n.counter(scope{r.value(parent)})
		r.holds(n, count, n.item().minSize, 0)
		return count
	case n.times > 0:
		return n.times
	}
	return rest
}

func (r *Record) readMembers(index int32, n *node) {
	r.items[index].state |= parted
	for _, member := range n.members {
		if r.failed || member.optional && r.at == r.end {
			return
		}
		if member.condition == nil || member.condition(scope{r.value(index)}) {
			r.read(index, member)
		}
	}
}

func (r *Record) readItems(index int32, n *node, count int) {
	item := n.item()
	if item.plain && item.size > 0 && item.minSize == item.size {
		r.takeItems(n, count)
		return
	}
	r.items[index].state |= parted
	for i := 0; !r.failed && (i < count || count == rest && r.at < r.end); i++ {
		start := r.at
		r.read(index, item)
		if r.at == start {
			r.tooShort(n)
		}
	}
}

// takeItems passes over the plain items of a list.
func (r *Record) takeItems(n *node, count int) {
	item := n.item()
	room := (r.end - r.at) / item.size
	taken := room
	if count != rest {
		taken = min(count, room)
	}
	r.at += taken * item.size
	r.undecoded += taken * item.undecoded
	if count > room {
		r.tooShort(n)
	}
}

// chooseDeferred makes the choices that can depend on later fields.
func (r *Record) chooseDeferred() {
	for _, index := range r.deferred {
		stored := &r.items[index]
		r.cursor = cursor{at: int(stored.offset), end: int(stored.offset + stored.size)}
		stored.node = r.nameless(stored.parent, stored.node)
		if stored.node == strayNode {
			r.undecoded += int(stored.size)
		}
		r.undecoded += stored.node.undecoded
	}
}

// bitsOf reads a little-endian number of up to eight bytes.
func bitsOf(data []byte) uint64 {
	var padded [8]byte
	copy(padded[:], data)
	return le.Uint64(padded[:])
}
