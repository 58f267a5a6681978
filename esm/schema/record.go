package schema

import (
	"encoding/binary"
	"fmt"
	"iter"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/game"
)

var le = binary.LittleEndian

// Table is one of the three string tables of a localised plugin.
type Table uint8

// The string tables.
const (
	Strings   Table = iota // names and other short text
	DLStrings              // descriptions, books and journal entries
	ILStrings              // spoken lines
)

// Context holds what the records of one plugin share.
type Context struct {
	Game game.Game
	// Localized says that the plugin's text is in string tables.
	Localized bool
	// CodePage decodes text in the player's language, and NamePage all other text, such as editor IDs and paths.
	CodePage, NamePage codepage.CodePage
	// Key, if not nil, spells a FormID of the plugin as in "012EB7:Skyrim.esm".
	Key func(id uint32) string
	// ID, if not nil, is the inverse of Key.
	ID func(key string) (uint32, error)
	// String, if not nil, looks up a localised text.
	String func(table Table, id uint32) (string, bool)
}

// Header holds the parts of a record's header on which its layout can depend.
type Header struct {
	Type    string
	Version uint16 // the form version
	Flags   uint32
}

// ProblemKind says how a subrecord differs from its layout.
type ProblemKind uint8

// The kinds of problem.
const (
	// Unknown is a subrecord that the layout does not have.
	Unknown ProblemKind = iota
	// TooLong is a subrecord with bytes past the end of its layout.
	TooLong
	// TooShort is a subrecord that ends where its layout cannot.
	TooShort
	// Damaged is a subrecord that does not fit in the record, has a count that cannot be true, or nests too deep.
	Damaged
)

// Problem describes bytes that a layout cannot explain. They are kept all the same.
type Problem struct {
	Kind      ProblemKind
	Signature string // of the subrecord
	Offset    int    // in the record's data
	Message   string
}

// Record is a record whose subrecords have been matched with its layout. The zero value is ready for
// [Record.Decode], and decoding one record after another into it allocates nothing.
type Record struct {
	context *Context
	header  Header
	layout  *layout
	data    []byte

	items     []item // the root comes first
	problems  []Problem
	undecoded int

	open     []openGroup
	deferred []int32 // the items whose choice is still to be made
	cursor
}

// cursor is the state of reading one subrecord.
type cursor struct {
	start, at, end int // of the subrecord's data
	depth          int
	failed         bool
	quiet          bool // problems are not reported
	usedBytes      bool // a condition has looked at the size or the bytes, and not only at other fields
}

// item is a stored value. The parts of a plain one are not stored, since its layout says where they are.
type item struct {
	node                      *node
	parent, first, last, next int32 // indexes of items; the root is nobody's part, so 0 also means none
	offset, size              int32 // of the value, without a prefix
	frame, start, end         int32 // of a subrecord: its frame, and the bounds of its data
	state                     itemState
}

type itemState uint8

const (
	framed  itemState = 1 << iota // the item fills a subrecord
	missing                       // its subrecord holds no value
	cut                           // its subrecord ends too early or is damaged
	parted                        // its parts are stored
)

// Decode matches a record's data, which it keeps, with the layout of its type. Values taken from r earlier become
// invalid. Nothing fails: what the layout cannot explain is kept, and listed by [Record.Problems].
func (r *Record) Decode(context *Context, header Header, data []byte) {
	r.reset(context, &header, data)
	for at := 0; at < len(data); at = r.end {
		start, end := subrecord.Bounds(data, at)
		if end < 0 || len(r.items) >= maxItems {
			r.giveUp(at)
			break
		}
		r.cursor = cursor{start: start, at: start, end: end}
		r.readSubrecord(at)
	}
	r.closeGroups(0)
	r.items[0].size = int32(len(data))
	r.chooseDeferred()
}

func (r *Record) reset(context *Context, header *Header, data []byte) {
	if r.layout == nil || r.context.Game != context.Game || r.header.Type != header.Type {
		r.layout = layoutOf(context.Game, header.Type)
	}
	r.context, r.data = context, data
	r.header.Type, r.header.Version, r.header.Flags = header.Type, header.Version, header.Flags
	r.problems, r.undecoded, r.deferred = r.problems[:0], 0, r.deferred[:0]
	// Filling these in place is faster than copying values that were just made.
	r.items, r.open = append(r.items[:0], item{}), append(r.open[:0], openGroup{})
	r.items[0].node, r.items[0].state = r.layout.root, parted
	r.open[0].node = r.layout.root
}

// unframed is the layout of bytes that are not a subrecord.
var unframed = unknown(rest).named(restName)

// giveUp keeps everything from an offset on as undecoded.
func (r *Record) giveUp(at int) {
	r.closeGroups(1)
	message := "a subrecord does not fit in the record"
	if len(r.items) >= maxItems {
		message = fmt.Sprintf("the record has more than %d values", maxItems)
	}
	r.problems = append(r.problems, Problem{Kind: Damaged, Offset: at, Message: message})
	r.undecoded += len(r.data) - at
	r.items[r.add(0, unframed, at)].size = int32(len(r.data) - at)
}

// add stores a value that begins at an offset as the last part of a parent.
func (r *Record) add(parent int32, n *node, offset int) int32 {
	index := int32(len(r.items))
	r.items = append(r.items, item{})
	added := &r.items[index]
	added.node, added.parent, added.offset = n, parent, int32(offset)
	above := &r.items[parent]
	if above.first == 0 {
		above.first = index
	} else {
		r.items[above.last].next = index
	}
	above.last = index
	return index
}

// report notes a problem of the subrecord being read.
func (r *Record) report(kind ProblemKind, offset int, format string, args ...any) {
	if r.quiet || len(r.problems) >= maxProblems && kind != Damaged || len(r.problems) >= 2*maxProblems {
		return
	}
	name := string(r.data[r.start-subrecord.HeaderSize:][:4])
	r.problems = append(r.problems, Problem{kind, name, offset, fmt.Sprintf(format, args...)})
}

// Root returns the value whose parts are the record's subrecords and groups of them.
func (r *Record) Root() Value { return r.value(0) }

// Problems returns the first few things that the layout cannot explain. The slice is valid until the next Decode.
func (r *Record) Problems() []Problem { return r.problems }

// Prose yields the texts in the player's language that the record holds itself, and not in a string table.
func (r *Record) Prose() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := range r.items {
			if r.items[i].node.translated && !yield(r.value(int32(i))) {
				return
			}
		}
	}
}

// Undecoded returns how many bytes of the subrecords' data are not understood.
func (r *Record) Undecoded() int { return r.undecoded }

// HasLayout reports whether the record's type has a layout in its game. Otherwise only the subrecords that all types
// share are decoded, and the others are no problem.
func (r *Record) HasLayout() bool { return r.layout.whole }
