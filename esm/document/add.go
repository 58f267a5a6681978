package document

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// AddOptions says which record [Document.Add] makes, and where.
type AddOptions struct {
	// Key, if set, is the record's key: that of a master's record makes an override. Otherwise it gets a new ID.
	Key esm.FormKey
	// Parent is the cell of a reference, a landscape or a navmesh, the worldspace of an exterior cell, the topic of a
	// response, or from Fallout 4 on the quest of a topic, a branch or a scene.
	Parent *Record
	// Persistent puts a reference among the persistent children of its cell, or makes a worldspace's persistent cell.
	Persistent bool
	// Grid is the place of an exterior cell.
	Grid esm.Grid
}

// Add makes an empty record, and puts it where the game looks for it. Groups are made as needed.
func (d *Document) Add(recordType esm.Type, options AddOptions) (*Record, error) {
	g := d.options.Game
	if recordType == "TES4" || schema.Title(g, string(recordType)) == "" {
		return nil, fmt.Errorf("%s has no layout for records of type %q", g.Title(), recordType)
	}
	err := checkParent(g, recordType, options.Parent)
	if err != nil {
		return nil, err
	}
	id, err := d.claimID(options.Key)
	if err != nil {
		return nil, err
	}
	record := d.NewRecord(recordType, id)
	if options.Persistent {
		record.Flags |= esm.FlagPersistent
	}
	if recordType == "CELL" && options.Parent != nil {
		err = record.Edit(func(draft *schema.Draft) error {
			return errors.Join(draft.Set("grid.x", fmt.Sprint(options.Grid.X)), draft.Set("grid.y", fmt.Sprint(options.Grid.Y)))
		})
	}
	if err != nil {
		return nil, err
	}
	return record, d.place(record, options)
}

// parentType returns the type of the record among whose children a type lies, or "" if it has a top group.
func parentType(g game.Game, recordType esm.Type) esm.Type {
	switch recordType {
	case "REFR", "ACHR", "ACRE", "PGRE", "PMIS", "PARW", "PBAR", "PBEA", "PCON", "PFLA", "PHZD", "LAND", "NAVM", "PGRD":
		return "CELL"
	case "ROAD":
		return "WRLD"
	case "INFO":
		return "DIAL"
	case "DIAL", "DLBR", "SCEN":
		if g >= game.Fallout4 {
			return "QUST"
		}
	}
	return ""
}

func checkParent(g game.Game, recordType esm.Type, parent *Record) error {
	wanted := parentType(g, recordType)
	switch {
	case parent == nil && wanted == "", parent != nil && parent.Type == wanted:
		return nil
	case recordType == "CELL" && parent.Type == "WRLD":
		return nil
	case wanted == "":
		return fmt.Errorf("a %s cannot be a child of %s", recordType, parent)
	}
	return fmt.Errorf("a %s needs a %s as its parent", recordType, wanted)
}

// claimID returns the ID for a key, or for the zero key the next free one of the plugin's own.
func (d *Document) claimID(key esm.FormKey) (esm.FormID, error) {
	if d.used == nil {
		d.used = map[esm.FormID]bool{}
		for record := range d.Records() {
			d.used[d.canonical(record.FormID)] = true
		}
	}
	id, err := d.decoder.FormID(key)
	if key == (esm.FormKey{}) {
		id, err = d.nextID()
	}
	if err != nil {
		return 0, err
	}
	if d.used[id] {
		return 0, fmt.Errorf("%s has the record %s already", d.Name(), key)
	}
	d.used[id] = true
	return id, nil
}

// canonical returns an ID with the index that the plugin's list of masters calls for.
func (d *Document) canonical(id esm.FormID) esm.FormID {
	usual, err := d.decoder.FormID(d.decoder.Key(id))
	if err != nil {
		return id
	}
	return usual
}

func (d *Document) nextID() (esm.FormID, error) {
	const path, firstObject = nextObjectPath, 0x800
	header, err := d.Header.Decode()
	if err != nil {
		return 0, err
	}
	scale := d.decoder.Kind().Scale
	start := max(uint32(header.Root().Get(path).Int())&game.Full.MaxObject(), firstObject)
	for _, first := range []uint32{start, firstObject} {
		for object := first; object <= scale.MaxObject(); object++ {
			id, err := d.decoder.FormID(esm.FormKey{Plugin: d.Name(), Object: object})
			if err != nil {
				return 0, err
			}
			if !d.used[id] {
				return id, d.Header.Set(path, strconv.Itoa(int(max(object+1, start))))
			}
		}
	}
	return 0, fmt.Errorf("%s has no ID left, as a %s plugin", d.Name(), scale)
}

func (d *Document) place(record *Record, options AddOptions) error {
	if options.Parent == nil {
		d.file(record, nil, options)
		return nil
	}
	children := d.childrenOf(options.Parent)
	if children == nil {
		return fmt.Errorf("%s is not in %s", options.Parent, d.Name())
	}
	before := len(children.Items)
	d.file(record, children, options)
	return options.Parent.recountResponses(before, len(children.Items))
}

// amongChildren returns the group for a record at or below its parent's group of children.
func (g *Group) amongChildren(record *Record, options AddOptions) *Group {
	block, subBlock := exteriorLabels(options.Grid)
	switch {
	case g.Type == esm.GroupCellChildren && options.Persistent:
		return g.inner(esm.GroupCellPersistent, g.Label)
	case g.Type == esm.GroupCellChildren:
		return g.inner(esm.GroupCellTemporary, g.Label)
	case record.Type == "CELL" && !options.Persistent:
		return g.inner(esm.GroupExteriorBlock, block).inner(esm.GroupExteriorSubBlock, subBlock)
	}
	return g
}

// inner returns the group with a type and a label among the items of g, and makes it if there is none.
func (g *Group) inner(groupType esm.GroupType, label uint32) *Group {
	at := len(g.Items)
	if groupType == esm.GroupCellPersistent { // the games read these before the temporary children
		at = 0
	}
	return findOrInsert(&g.Items, at, groupType, label)
}

// top returns the top group of a type. A new one goes before the groups that have children, which the games expect
// to come after the objects that they place.
func (d *Document) top(recordType esm.Type) *Group {
	late := []esm.Type{"CELL", "WRLD", "DIAL", "QUST"}
	rank := slices.Index(late, recordType)
	at := slices.IndexFunc(d.Items, func(item Item) bool {
		return item.Group != nil && slices.Index(late, topType(item.Group)) > rank
	})
	if at < 0 {
		at = len(d.Items)
	}
	return findOrInsert(&d.Items, at, esm.GroupTop, le.Uint32([]byte(recordType)))
}

func findOrInsert(items *[]Item, at int, groupType esm.GroupType, label uint32) *Group {
	for _, item := range *items {
		if item.Group != nil && item.Group.Type == groupType && item.Group.Label == label {
			return item.Group
		}
	}
	group := &Group{Type: groupType, Label: label}
	*items = slices.Insert(*items, at, Item{Group: group})
	return group
}

var childGroups = map[esm.Type]esm.GroupType{
	"CELL": esm.GroupCellChildren, "WRLD": esm.GroupWorldChildren, "DIAL": esm.GroupTopicChildren,
	"QUST": esm.GroupCellDistant,
}

// childrenOf returns the group of a record's children, or nil if the record is not in the document.
func (d *Document) childrenOf(parent *Record) *Group {
	for item := range all(d.Items) {
		if item.Group == nil {
			continue
		}
		at := slices.Index(item.Group.Items, Item{Record: parent})
		if at >= 0 {
			return findOrInsert(&item.Group.Items, at+1, childGroups[parent.Type], uint32(parent.FormID))
		}
	}
	return nil
}

// Remove takes records out of the plugin, each with its children, and the groups that this leaves empty. Links to
// them stay as they are, and a topic that counted its responses counts those that stay. It does not mark them deleted:
// for that, set [esm.FlagDeleted].
func (d *Document) Remove(records ...*Record) error {
	r := remover{doomed: map[*Record]bool{}, gone: map[esm.FormID]bool{}}
	for _, record := range records {
		r.doomed[record] = true
	}
	before := d.responseCounts()
	d.Items, d.used = r.from(d.Items, false), nil
	now := d.responseCounts()
	for record := range d.Records() {
		if err := record.recountResponses(before[record.FormID], now[record.FormID]); err != nil {
			return err
		}
	}
	return d.Header.Edit(func(header *schema.Draft) error {
		listed := header.Get("overridden_forms")
		if listed == nil || len(listed.Parts) == 0 {
			return nil
		}
		listed.Parts = slices.DeleteFunc(listed.Parts, func(form *schema.Draft) bool {
			id, err := d.decoder.Context().ID(form.Text)
			return err == nil && r.gone[esm.FormID(id)]
		})
		if len(listed.Parts) == 0 {
			return header.Remove("overridden_forms")
		}
		return nil
	})
}

type remover struct {
	doomed map[*Record]bool
	gone   map[esm.FormID]bool
}

// from returns the items that stay. If orphaned is set, their parent is gone and none does.
func (r remover) from(items []Item, orphaned bool) []Item {
	return slices.DeleteFunc(items, func(item Item) bool {
		if item.Record != nil {
			goes := orphaned || r.doomed[item.Record]
			if goes {
				r.gone[item.Record.FormID] = true
			}
			return goes
		}
		g := item.Group
		parentGone := orphaned || g.Type.HasParent() && r.gone[esm.FormID(g.Label)]
		hadItems := len(g.Items) > 0
		g.Items = r.from(g.Items, parentGone)
		return parentGone || hadItems && len(g.Items) == 0
	})
}
