package schema

import "github.com/byrokit/byrokit/field"

// kind says what a node of a layout describes.
type kind uint8

const (
	kindNumber kind = iota
	kindText
	kindBytes
	kindStruct // values one after another inside a subrecord
	kindList   // items inside a subrecord
	kindGroup  // subrecords that belong together
	kindRepeat // a run of subrecords or groups
	kindChoice // one of several nodes
	kindAgain  // a node around this one, once more

	// These leave no node behind when a layout is compiled.
	kindInline
	kindMayEnd
	kindHeaderFlags
)

// rest is the size of a value that has no fixed size.
const rest = -1

// node is one statement of a layout. The functions of vocabulary.go make nodes, and compile fits them to one game.
type node struct {
	kind      kind
	name      string
	signature string  // of the subrecord that the node fills, if any
	members   []*node // the members of a struct or group, the alternatives of a choice, or the one item of a list
	games     games
	condition condition
	make      func() *node // gives the one member of an inline node, for a game that has it

	stored     field.Type // of a number
	size       int        // in bytes, or rest
	prefix     int        // the width of a count or length before the value
	terminated bool       // text ends with a NUL
	translated bool       // text is in the player's language

	times   int             // the fixed number of a list's items, or 0
	counter func(scope) int // gives the number of a list's items
	counted string          // the path of the list whose items this number counts
	weight  int             // what each of those items adds to the number
	keyed   bool
	keyPath string

	announcing bool // counted holds the names of members, and the number has a bit for each

	picker   func(scope) string // names the case of a choice
	tag      string             // the case that this alternative stands for
	deferred bool               // the choice is made once the whole record is read

	anyStart  bool
	unordered bool
	closes    bool // the subrecord ends its group

	traits  field.Traits
	file    field.Asset
	table   *Table // that holds the text for this string ID
	targets []string
	names   *names
	units   string
	explain func(scope) string

	compiled
}

// compiled is what compile works out about a node.
type compiled struct {
	position  int   // among the members of its parent
	optional  bool  // its subrecord may end before it
	plain     bool  // it has a fixed size and no condition inside, so its parts can be found without decoding
	minSize   int   // the least number of bytes that it takes, with its prefix
	undecoded int   // how many bytes of a plain node are not understood
	hasLinks  bool  // it is or holds a link
	target    *node // of a kindAgain
	cases     map[string]*node
	aliases   []string         // its name, or the different names of its alternatives
	positions map[string][]int // of the members that can have a name

	// starts holds the signatures that can begin the node, and holds those that it can contain. Both give the
	// positions of the members concerned.
	starts, holds map[signature][]int
	// entries holds the signatures that can begin each member of a group, with the positions of those members.
	entries signatureTable
}

// item returns the layout of a list's items.
func (n *node) item() *node { return n.members[0] }

// isList reports whether the node's parts are items.
func (n *node) isList() bool { return n.kind == kindList || n.kind == kindRepeat }

// hasCloser reports whether the node is a group that ends with a closing marker.
func (n *node) hasCloser() bool { return len(n.members) > 0 && n.members[len(n.members)-1].closes }

// isRun reports whether the node is a list of numbers that mean nothing but themselves.
func (n *node) isRun() bool {
	if n.kind != kindList {
		return false
	}
	item := n.item()
	return item.kind == kindNumber && item.plain && !item.hasLinks && item.names == nil && item.table == nil
}

// isLeaf reports whether the node has a value instead of parts.
func (n *node) isLeaf() bool { return n.kind <= kindBytes || n.isRun() }
