package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// This file holds the words in which the records_*.go files state layouts. Names are snake_case, and differ among
// the members of one struct or group.

// members are the parts of a record, a group or a struct, in the file's order.
type members = []*node

func newNode(k kind, name string, parts ...*node) *node {
	return &node{kind: k, name: name, members: parts, games: all, size: rest}
}

// Subrecords.

// sub is a subrecord that holds one value, and takes its name.
func sub(signature string, value *node) *node {
	value.signature = signature
	return value
}

// subOf is a subrecord that holds a struct.
func subOf(signature, name string, parts ...*node) *node {
	return sub(signature, tuple(name, parts...))
}

// marker is a subrecord that holds nothing.
func marker(signature, name string) *node { return sub(signature, opaque(name, 0)) }

// closer is the marker that ends a group. Until it comes, or the group begins anew, every subrecord is the group's.
func closer(signature, name string) *node {
	n := marker(signature, name)
	n.closes = true
	return n
}

// group holds subrecords that belong together. It begins with its first member, and any other may be absent.
func group(name string, parts ...*node) *node { return newNode(kindGroup, name, parts...) }

// repeat is a run of subrecords or groups.
func repeat(name string, item *node) *node { return newNode(kindRepeat, name, item) }

// startsAnywhere lets a group begin with any of its members.
func (n *node) startsAnywhere() *node {
	n.anyStart = true
	return n
}

// inAnyOrder lets the members of a group come in any order, each once.
func (n *node) inAnyOrder() *node {
	n.unordered = true
	return n
}

// inline puts several members where it stands, so that they can share a function, a game or a condition.
func inline(parts ...*node) *node { return newNode(kindInline, "", parts...) }

// onlyIn is part().in(only) for a part so large that other games should not pay for making it.
func onlyIn(only games, part func() *node) *node {
	n := inline().in(only)
	n.make = part
	return n
}

// headerFlags names the bits of the record's header that are particular to its type, as [node.flags] does.
func headerFlags(list string) *node { return newNode(kindHeaderFlags, "").flags(list) }

// Numbers.

func number(name string, stored field.Type) *node {
	n := newNode(kindNumber, name)
	n.stored, n.size = stored, stored.Width()
	return n
}

func u8(name string) *node  { return number(name, field.U8) }
func u16(name string) *node { return number(name, field.U16) }
func u32(name string) *node { return number(name, field.U32) }
func u64(name string) *node { return number(name, field.U64) }
func i8(name string) *node  { return number(name, field.I8) }
func i16(name string) *node { return number(name, field.I16) }
func i32(name string) *node { return number(name, field.I32) }
func f32(name string) *node { return number(name, field.F32) }
func f64(name string) *node { return number(name, field.F64) }

// link is a FormID. The types of record that it may name have spaces between them; "" allows any.
func link(name, types string) *node {
	n := number(name, field.FormID)
	n.targets = strings.Fields(types)
	return n
}

// enum names a number's values from 0 up, as in "none low high". "_" passes over a value, and "10=name" jumps.
func (n *node) enum(list string) *node {
	n.names = &names{list: list}
	return n
}

// flags names a number's bits from bit 0 up, in the notation of [node.enum].
func (n *node) flags(list string) *node {
	n.names = &names{list: list, bits: true}
	return n
}

// yesNo names the values of a number that is a truth value.
func (n *node) yesNo() *node { return n.enum("false true") }

// unit says what a number measures in, such as "radians".
func (n *node) unit(units string) *node {
	n.units = units
	return n
}

// counts marks a number as the length of the list, or of the opaque bytes, at a path. Writing keeps it right.
func (n *node) counts(path string) *node { return n.countsEach(path, 1) }

// countsEach is [node.counts] for a number to which each item adds more than one.
func (n *node) countsEach(path string, weight int) *node {
	n.counted, n.weight = path, weight
	n.traits |= field.Framing
	return n
}

// announces marks a number whose bits, from bit 0 up, say which of some later members of its struct are there.
// Writing keeps it right.
func (n *node) announces(names string) *node {
	n.announcing = true
	return n.counts(names)
}

// derived marks a value that follows from the rest of the plugin, so that a comparison passes over it.
func (n *node) derived() *node {
	n.traits |= field.Framing
	return n
}

// Text.

// text ends with a NUL. If it is all that a subrecord holds, it takes the whole subrecord.
func text(name string) *node {
	n := newNode(kindText, name)
	n.terminated = true
	return n
}

// chars is text of a fixed size, padded with NULs. With the size rest, it has no NUL and runs to the end.
func chars(name string, size int) *node {
	n := newNode(kindText, name)
	n.size = size
	return n
}

// prose is text in the player's language. In a localised plugin it is the ID of a text in a string table.
func prose(name string, table Table) *node {
	id, plain := u32(name), text(name)
	id.table, plain.translated = &table, true
	return oneOf(id.when(localized), plain)
}

// asset marks text as the path of a file.
func (n *node) asset(kind field.Asset) *node {
	n.file = kind
	return n
}

// Bytes.

// opaque is bytes that have no fields by nature, such as a compiled script. The size may be rest.
func opaque(name string, size int) *node {
	n := newNode(kindBytes, name)
	n.size = size
	return n
}

// unused is padding, which may hold rubbish. Several in one parent are numbered.
func unused(size int) *node {
	n := opaque("unused", size)
	n.traits = field.Unused
	return n
}

// unknown is bytes that nobody has explained. They count as undecoded. Several in one parent are numbered.
func unknown(size int) *node {
	n := opaque("unknown", size)
	n.traits = field.Undecoded
	return n
}

// Structs and lists.

// tuple is a struct: values one after another.
func tuple(name string, parts ...*node) *node { return newNode(kindStruct, name, parts...) }

// mayEnd says that the subrecord may end here, or after any later member of the struct.
func mayEnd() *node { return newNode(kindMayEnd, "") }

// list holds items up to the end of the subrecord, unless a count says otherwise.
func list(name string, item *node) *node { return newNode(kindList, name, item) }

// array holds a fixed number of items.
func array(name string, times int, item *node) *node {
	n := list(name, item)
	n.times = times
	return n
}

// prefixed puts a number of a width in bytes before a list, text or opaque bytes, which gives their count or length.
func (n *node) prefixed(width int) *node {
	n.prefix = width
	return n
}

// countedBy takes the number of a list's items from an earlier field, which should have [node.counts].
func (n *node) countedBy(path string) *node {
	return n.countedWith(func(s scope) int { return int(s.get(path).Int()) })
}

// countedWith works out the number of a list's items.
func (n *node) countedWith(counter func(scope) int) *node {
	n.counter = counter
	return n
}

// keyedBy says that the order of a list's items does not matter, and that the value at a path in each tells them
// apart. The path "" stands for the item itself.
func (n *node) keyedBy(path string) *node {
	n.keyed, n.keyPath = true, path
	return n
}

// again stands for the nearest node around it that has a name, for layouts that nest.
func again(name string) *node { return newNode(kindAgain, name) }

// Choices.

// oneOf is the first alternative whose condition holds and, among subrecords, that can begin with the next one.
// Alternatives may share a name only if conditions on other fields tell them apart.
func oneOf(alternatives ...*node) *node { return newNode(kindChoice, "", alternatives...) }

// cases holds the alternatives of [pick]. The one under "" serves for any name that is not there.
type cases = map[string]*node

// pick is the alternative that a function names.
func pick(picker func(scope) string, alternatives cases) *node {
	n := oneOf()
	n.picker = picker
	for _, tag := range slices.Sorted(maps.Keys(alternatives)) {
		alternatives[tag].tag = tag
		n.members = append(n.members, alternatives[tag])
	}
	return n
}

// late lets the conditions of a choice look at later fields. Its alternatives must be plain, and of one size.
func (n *node) late() *node {
	n.deferred = true
	return n
}

// Any node.

// in keeps the node only for some games, as in .in(fo3|fnv) or .in(since(skyrim)).
func (n *node) in(only games) *node {
	n.games &= only
	return n
}

// when keeps the node only where a condition holds.
func (n *node) when(c condition) *node {
	if n.condition != nil {
		c = both(n.condition, c)
	}
	n.condition = c
	return n
}

// named gives the node another name.
func (n *node) named(name string) *node {
	n.name = name
	return n
}

// meaning gives the node's value a line of explanation. The function's scope begins at the node itself.
func (n *node) meaning(explain func(scope) string) *node {
	n.explain = explain
	return n
}
