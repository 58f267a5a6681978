package schema

import (
	"maps"
	"slices"
	"sync"

	"github.com/byrokit/byrokit/game"
)

// otherTypes stands in a definition for every type of record that has no layout of its own in a game.
const otherTypes = "????"

// definition is the layout of a record type in some games. It is compiled for a game when it is first needed.
type definition struct {
	title   string
	games   games
	members func() members
	layouts [game.Starfield + 1]struct {
		once   sync.Once
		layout *layout
	}
}

// layout is a definition that has been fitted to one game.
type layout struct {
	title string
	root  *node
	flags *names
	whole bool // it is the type's own layout
}

var definitions = map[string][]*definition{}

// define states the layout of a record type in some games. The title says what such a record is, in lower case.
// Fallout 76 uses only the layouts of TES4 and otherTypes.
func define(recordType, title string, in games, parts func() members) bool {
	if recordType != otherTypes && recordType != "TES4" {
		in &^= fo76
	}
	definitions[recordType] = append(definitions[recordType], &definition{title: title, games: in, members: parts})
	return true
}

// noLayout explains nothing. It serves where the game is not known.
var noLayout = compileRecord(game.Unknown, nil)

// layoutOf returns the layout of a record type, or that of the subrecords which all types share.
func layoutOf(g game.Game, recordType string) *layout {
	for _, name := range [...]string{recordType, otherTypes} {
		for _, d := range definitions[name] {
			if !d.games.has(g) {
				continue
			}
			slot := &d.layouts[g]
			slot.once.Do(func() {
				slot.layout = compileRecord(g, d.members())
				slot.layout.title, slot.layout.whole = d.title, name != otherTypes
			})
			return slot.layout
		}
	}
	return noLayout
}

// Types returns the record types that have a layout in a game, in alphabetical order.
func Types(g game.Game) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(definitions)), func(recordType string) bool {
		inGame := func(d *definition) bool { return d.games.has(g) }
		return recordType == otherTypes || !slices.ContainsFunc(definitions[recordType], inGame)
	})
}

// Title says what a record of a type is, such as "weapon". It returns "" if the type has no layout in the game.
func Title(g game.Game, recordType string) string { return layoutOf(g, recordType).title }

// FieldNames returns the names that can follow some others in a path through a type of record, in any game, sorted
// and each once. The path passes through a list to its items without a step of its own.
func FieldNames(recordType string, path ...string) []string {
	var reached members
	for _, g := range game.All() {
		reached = append(reached, layoutOf(g, recordType).root.namedParts()...)
	}
	for _, step := range path {
		var next members
		for _, n := range reached {
			if n.name == step {
				next = append(next, n.namedParts()...)
			}
		}
		reached = next
	}
	var found []string
	for _, n := range reached {
		found = append(found, n.name)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// namedParts returns the members of a struct or group, or those of a list's items.
func (n *node) namedParts() members {
	var parts members
	for _, member := range n.members {
		for _, alternative := range member.alternatives() {
			if n.isList() {
				parts = append(parts, alternative.namedParts()...)
			} else {
				parts = append(parts, alternative)
			}
		}
	}
	return parts
}

// alternatives returns the nodes that a choice can turn out to be. Any other node is its own only alternative.
func (n *node) alternatives() members {
	switch n.kind {
	case kindAgain:
		return members{n.target}
	case kindChoice:
		var found members
		for _, alternative := range n.members {
			found = append(found, alternative.alternatives()...)
		}
		return found
	}
	return members{n}
}

// FlagName returns the name that a bit of a record's header has for one type of record, or "" if it has none.
func FlagName(g game.Game, recordType string, bit int) string {
	flags := layoutOf(g, recordType).flags
	if flags == nil {
		return ""
	}
	return flags.name(int64(bit))
}
