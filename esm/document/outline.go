package document

import (
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// outline works out how the flat list of groups and records in a text nests. Writing and reading both use it, so the
// text states a depth or a label only where the outline would give another.
type outline struct {
	game game.Game
	open []*Group             // from the top group inwards
	last map[esm.Type]*Record // the nearest record above, for each type
}

// nowhere is the depth of an item that suits none of the open groups.
const nowhere = -1

func newOutline(g game.Game) *outline { return &outline{game: g, last: map[esm.Type]*Record{}} }

// parentOf returns the nearest record above that can own a type of group, or nil.
func (o *outline) parentOf(groupType esm.GroupType) *Record {
	switch {
	case !groupType.HasParent():
		return nil
	case groupType == esm.GroupWorldChildren:
		return o.last["WRLD"]
	case groupType == esm.GroupTopicChildren:
		return o.last["DIAL"]
	case groupType == esm.GroupCellDistant && o.game >= game.Fallout4:
		return o.last["QUST"]
	}
	return o.last["CELL"]
}

// isCurrent reports whether a group is that of the nearest record above which could own it.
func (o *outline) isCurrent(g *Group) bool {
	parent := o.parentOf(g.Type)
	return parent != nil && uint32(parent.FormID) == g.Label
}

// innermost returns the number of open groups up to the last that suits.
func (o *outline) innermost(suits func(*Group) bool) int {
	for i, g := range slices.Backward(o.open) {
		if suits(g) {
			return i + 1
		}
	}
	return nowhere
}

func isTop(g *Group, recordType esm.Type) bool {
	return g.Type == esm.GroupTop && topType(g) == recordType
}

func topType(g *Group) esm.Type { return esm.Type(le.AppendUint32(nil, g.Label)) }

// hasLayout reports whether a type of record is known. Any other needs a depth, which tells it from a mistyped one.
func hasLayout(g game.Game, recordType esm.Type) bool {
	return recordType != "TES4" && schema.Title(g, string(recordType)) != ""
}

// followsParent reports whether a group holds all the children of a record, and so stands right after it.
func (o *outline) followsParent(g *Group) bool {
	parent := o.parentOf(g.Type)
	return o.isCurrent(g) && childGroups[parent.Type] == g.Type
}

// depthOfGroup returns how many of the open groups lie around a new group.
func (o *outline) depthOfGroup(group *Group) int {
	groupType := group.Type
	switch {
	case groupType == esm.GroupTop && hasLayout(o.game, topType(group)):
		return 0
	case groupType == esm.GroupTop, groupType.HasParent() && !o.isCurrent(group):
		return nowhere
	}
	return o.innermost(func(g *Group) bool {
		switch groupType {
		case esm.GroupWorldChildren:
			return isTop(g, "WRLD")
		case esm.GroupInteriorBlock:
			return isTop(g, "CELL")
		case esm.GroupInteriorSubBlock:
			return g.Type == esm.GroupInteriorBlock
		case esm.GroupExteriorBlock:
			return g.Type == esm.GroupWorldChildren
		case esm.GroupExteriorSubBlock:
			return g.Type == esm.GroupExteriorBlock
		case esm.GroupCellChildren:
			return g.Type == esm.GroupInteriorSubBlock || g.Type == esm.GroupExteriorSubBlock ||
				g.Type == esm.GroupWorldChildren
		case esm.GroupTopicChildren:
			return isTop(g, "DIAL") || g.Type == esm.GroupCellDistant
		}
		return g.Type == esm.GroupCellChildren || groupType == esm.GroupCellDistant && isTop(g, "QUST")
	})
}

// depthOfRecord returns how many of the open groups lie around a record with some fields.
func (o *outline) depthOfRecord(r *Record, fields *schema.Draft) int {
	switch {
	case !hasLayout(o.game, r.Type):
		return nowhere
	case r.Type == "CELL":
		return o.depthOfCell(r, fields)
	}
	persistent := r.Flags&esm.FlagPersistent != 0
	parent := parentType(o.game, r.Type)
	return o.innermost(func(g *Group) bool {
		switch parent {
		case "":
			return isTop(g, r.Type)
		case "CELL":
			holdsChildren := g.Type >= esm.GroupCellPersistent && g.Type <= esm.GroupCellDistant
			return holdsChildren && persistent == (g.Type == esm.GroupCellPersistent) && o.isCurrent(g)
		}
		return g.Type == childGroups[parent] && o.isCurrent(g)
	})
}

func (o *outline) depthOfCell(r *Record, fields *schema.Draft) int {
	grid, exterior := gridOf(fields)
	inWorld := o.innermost(func(g *Group) bool { return g.Type == esm.GroupWorldChildren && o.isCurrent(g) })
	block, subBlock := interiorLabels(r.FormID)
	groupType := esm.GroupInteriorSubBlock
	switch {
	case exterior && (inWorld == nowhere || r.Flags&esm.FlagPersistent != 0):
		return inWorld
	case exterior:
		block, subBlock = exteriorLabels(grid)
		groupType = esm.GroupExteriorSubBlock
	}
	depth := o.innermost(func(g *Group) bool { return g.Type == groupType && g.Label == subBlock })
	if depth < 2 || o.open[depth-2].Label != block {
		return nowhere
	}
	return depth
}

// gridOf returns the place of a cell, if its fields state one.
func gridOf(fields *schema.Draft) (grid esm.Grid, exterior bool) {
	coordinate := func(path string) int32 {
		part := fields.Get(path)
		if part == nil {
			return 0
		}
		n, _ := strconv.ParseInt(part.Text, 10, 32) // building the record reports a wrong number
		return int32(n)
	}
	return esm.Grid{X: coordinate("grid.x"), Y: coordinate("grid.y")}, fields.Get("grid") != nil
}
