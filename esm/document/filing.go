package document

import (
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
)

// This file keeps records in the groups where the games look for them, and the counts of those groups true.

// interiorLabels returns the block and the sub-block of an interior cell: the last two decimal digits of its ID.
func interiorLabels(cell esm.FormID) (block, subBlock uint32) {
	object := uint32(cell) & game.Full.MaxObject()
	return object % 10, object / 10 % 10
}

func exteriorLabels(grid esm.Grid) (block, subBlock uint32) {
	label := func(shift int) uint32 { return uint32(uint16(grid.X>>shift))<<16 | uint32(uint16(grid.Y>>shift)) }
	return label(5), label(3)
}

// file puts a record at or below the group of its parent's children, or if that is nil below its top group.
func (d *Document) file(record *Record, children *Group, options AddOptions) {
	var group *Group
	switch {
	case children != nil:
		group = children.amongChildren(record, options)
	case record.Type == "CELL":
		block, subBlock := interiorLabels(record.FormID)
		group = d.top("CELL").inner(esm.GroupInteriorBlock, block).inner(esm.GroupInteriorSubBlock, subBlock)
	default:
		group = d.top(record.Type)
	}
	at := len(group.Items)
	if group.Type == esm.GroupWorldChildren { // its own records come before its blocks
		at = 0
	}
	group.Items = slices.Insert(group.Items, at, Item{Record: record})
}

// groupsOfChildren returns the group of children that follows each record that has one, by the record's ID.
func (d *Document) groupsOfChildren() map[esm.FormID]*Group {
	groups := map[esm.FormID]*Group{}
	var previous *Record
	for item := range all(d.Items) {
		if g := item.Group; g != nil && previous != nil && g.Type.HasParent() && g.Label == uint32(previous.FormID) {
			groups[previous.FormID] = g
		}
		previous = item.Record
	}
	return groups
}

// withChildren returns items in which, at any depth, each record that has a group in children is followed by it.
func withChildren(items []Item, children map[*Record]*Group) []Item {
	out := make([]Item, 0, len(items))
	for _, item := range items {
		out = append(out, item)
		if g := children[item.Record]; g != nil {
			out = append(out, Item{Group: g})
		}
	}
	for _, item := range out {
		if item.Group != nil {
			item.Group.Items = withChildren(item.Group.Items, children)
		}
	}
	return out
}

// refileInteriors moves those of some cells that are interiors, with their children, to the blocks of their IDs.
func (d *Document) refileInteriors(cells map[*Record]bool) {
	if len(cells) == 0 {
		return
	}
	groups, children := d.groupsOfChildren(), map[*Record]*Group{}
	var moved []*Record
	var takeOut func(g *Group) (emptied bool)
	takeOut = func(g *Group) bool {
		var follower *Group
		hadItems := len(g.Items) > 0
		g.Items = slices.DeleteFunc(g.Items, func(item Item) bool {
			if g.Type != esm.GroupInteriorSubBlock {
				return item.Group != nil && takeOut(item.Group)
			}
			if cells[item.Record] {
				follower = groups[item.Record.FormID]
				moved, children[item.Record] = append(moved, item.Record), follower
				return true
			}
			return follower != nil && item.Group == follower
		})
		return hadItems && len(g.Items) == 0
	}
	for _, item := range d.Items {
		if item.Group != nil && isTop(item.Group, "CELL") {
			takeOut(item.Group)
		}
	}
	for _, cell := range moved {
		d.file(cell, nil, AddOptions{})
	}
	d.Items = withChildren(d.Items, children)
}

// responseCounts returns the number of records in the group of each topic, by the topic's ID.
func (d *Document) responseCounts() map[esm.FormID]int {
	counts := map[esm.FormID]int{}
	for item := range all(d.Items) {
		if item.Group != nil && item.Group.Type == esm.GroupTopicChildren {
			counts[esm.FormID(item.Group.Label)] += len(item.Group.Items)
		}
	}
	return counts
}

// recountResponses corrects a topic that states the number of responses which its group had before a change. One that
// states another number counts its masters' responses too, and stays as it is.
func (r *Record) recountResponses(before, now int) error {
	if r.Type != "DIAL" || before == now {
		return nil
	}
	decoded, err := r.Decode()
	if err != nil {
		return err
	}
	count := decoded.Root().Get(responseCountPath)
	if len(count.Bytes()) != 4 || count.Int() != int64(before) {
		return nil
	}
	data := slices.Clone(decoded.Root().Bytes())
	le.PutUint32(data[count.Offset():], uint32(now))
	return r.SetData(data)
}

// MakePersistent flags references as persistent, and moves each to the persistent children of the cell that a function
// names for it. That is its own cell in an interior, and otherwise its worldspace's persistent cell.
func (d *Document) MakePersistent(references []*Record, cellOf func(reference *Record) *Record) error {
	err := d.Remove(references...)
	if err != nil {
		return err
	}
	groups, made := d.groupsOfChildren(), map[*Record]*Group{}
	for _, reference := range references {
		cell := cellOf(reference)
		if groups[cell.FormID] == nil {
			made[cell] = &Group{Type: esm.GroupCellChildren, Label: uint32(cell.FormID)}
			groups[cell.FormID] = made[cell]
		}
		reference.Flags |= esm.FlagPersistent
		d.file(reference, groups[cell.FormID], AddOptions{Persistent: true})
	}
	d.Items = withChildren(d.Items, made)
	return nil
}
