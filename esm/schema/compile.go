package schema

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
)

// compiler fits a layout to one game: it drops what the game lacks, and works out sizes and signatures.
type compiler struct {
	game    game.Game
	flags   *names
	parents []*node
}

func compileRecord(g game.Game, parts members) *layout {
	c := compiler{game: g}
	root := c.compile(group("record", parts...))
	return &layout{root: root, flags: c.flags}
}

// compile returns a copy of a node for the game, so that one node may stand in several places.
func (c *compiler) compile(source *node) *node {
	n := *source
	c.parents = append(c.parents, &n)
	n.members = c.compileMembers(&n)
	c.parents = c.parents[:len(c.parents)-1]
	switch n.kind {
	case kindStruct:
		measureStruct(&n)
	case kindList:
		measureList(&n)
	case kindChoice:
		measureChoice(&n)
	case kindAgain:
		n.target = c.enclosing(n.name)
	case kindNumber, kindText, kindBytes:
		measureLeaf(&n)
	}
	n.hasLinks = n.stored == field.FormID || n.kind == kindAgain ||
		slices.ContainsFunc(n.members, func(member *node) bool { return member.hasLinks })
	indexNames(&n)
	indexSignatures(&n)
	return &n
}

// enclosing returns the nearest node with a name around the one being compiled.
func (c *compiler) enclosing(name string) *node {
	for _, parent := range slices.Backward(c.parents) {
		if parent.name == name {
			return parent
		}
	}
	return nil
}

func (c *compiler) compileMembers(parent *node) members {
	var kept members
	optional := false
	fillers := map[string]int{}
	for _, source := range c.flatten(parent.members, nil) {
		switch source.kind {
		case kindMayEnd:
			optional = true
			continue
		case kindHeaderFlags:
			c.flags = source.names
			continue
		}
		if parent.kind == kindChoice {
			source.signature = cmp.Or(source.signature, parent.signature)
		} else if source.name == "unused" || source.name == "unknown" {
			fillers[source.name]++
			source.name = numbered(source.name, "_", fillers[source.name])
		}
		member := c.compile(source)
		member.position, member.optional = len(kept), optional
		kept = append(kept, member)
	}
	return kept
}

// numbered returns a name for its first use, and the name with a number for each later one.
func numbered(name, separator string, use int) string {
	if use == 1 {
		return name
	}
	return fmt.Sprint(name, separator, use)
}

// flatten returns copies of the members that the game has, with the members of each inline node in its place.
func (c *compiler) flatten(sources members, outer condition) members {
	var flat members
	for _, source := range sources {
		if !source.games.has(c.game) {
			continue
		}
		member := *source
		if outer != nil {
			member.when(outer)
		}
		if member.make != nil {
			member.members = members{member.make()}
		}
		if member.kind == kindInline {
			flat = append(flat, c.flatten(member.members, member.condition)...)
		} else {
			flat = append(flat, &member)
		}
	}
	return flat
}

func measureLeaf(n *node) {
	n.plain = n.size != rest
	n.minSize = max(n.size, n.prefix)
	if n.plain && n.traits&field.Undecoded != 0 {
		n.undecoded = n.size
	}
}

func measureStruct(n *node) {
	n.plain = true
	size := 0
	for _, member := range n.members {
		n.plain = n.plain && member.plain && member.condition == nil
		size += member.size
		n.undecoded += member.undecoded
		if member.condition == nil && !member.optional {
			n.minSize += member.minSize
		}
	}
	if n.plain {
		n.size = size
	}
}

func measureList(n *node) {
	item := n.item()
	n.minSize = n.prefix + n.times*item.minSize
	n.plain = n.times > 0 && item.plain
	if n.plain {
		n.size, n.undecoded = n.times*item.size, n.times*item.undecoded
	}
}

func measureChoice(n *node) {
	n.cases = map[string]*node{}
	for i, alternative := range n.members {
		n.cases[alternative.tag] = alternative
		if i == 0 || alternative.minSize < n.minSize {
			n.minSize = alternative.minSize
		}
	}
	if n.deferred && len(n.members) > 0 {
		n.size = n.members[0].size
	}
}

// indexNames notes the names by which a draft can give the node and its members.
func indexNames(n *node) {
	if n.kind != kindChoice {
		n.aliases = []string{n.name}
	}
	if len(n.members) > 0 {
		n.positions = map[string][]int{}
	}
	for i, member := range n.members {
		for _, name := range member.aliases {
			if n.kind == kindChoice && n.positions[name] == nil {
				n.aliases = append(n.aliases, name)
			}
			n.positions[name] = append(n.positions[name], i)
		}
	}
}

// indexSignatures notes which signatures can begin a node, and which it can contain.
func indexSignatures(n *node) {
	if n.signature != "" {
		n.starts = map[signature][]int{signatureOf(n.signature): nil}
		n.holds = n.starts
		return
	}
	if n.kind != kindGroup && n.kind != kindRepeat && n.kind != kindChoice {
		return
	}
	n.starts, n.holds = map[signature][]int{}, map[signature][]int{}
	entries := map[signature][]int{}
	for i, member := range n.members {
		for s := range member.starts {
			entries[s] = append(entries[s], i)
			if i == 0 || n.kind == kindChoice || n.anyStart || n.unordered {
				n.starts[s] = append(n.starts[s], i)
			}
		}
		// A group that waits for its closer would swallow the rest of the record if a stray subrecord opened it.
		inside := member.holds
		if member.hasCloser() {
			inside = member.starts
		}
		for s := range inside {
			n.holds[s] = append(n.holds[s], i)
		}
	}
	n.entries = newSignatureTable(entries)
}
