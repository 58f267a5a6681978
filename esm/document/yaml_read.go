package document

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// ParseYAML builds a plugin from the text that [Document.YAML] writes, which a person may have changed. It needs no
// other file. An error names the line; one for a wrong name or value holds a [*schema.BuildError].
func ParseYAML(ctx context.Context, data []byte) (*Document, error) {
	s, err := newScanner(data)
	if err != nil {
		return nil, err
	}
	front, err := s.next()
	if err != nil {
		return nil, err
	}
	r, err := newTextReader(cmp.Or(front, new(schema.Draft)))
	if err != nil {
		return nil, err
	}
	for list := cmp.Or(front.Get("records"), new(schema.Draft)); list != nil; {
		if err := r.readList(list); err != nil {
			return nil, err
		}
		list, err = s.next()
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return nil, err
		}
	}
	if err := r.finish(); err != nil {
		return nil, err
	}
	return r.document, nil
}

// textReader builds a document from the pieces of a text.
type textReader struct {
	document    *Document
	header      *entry
	givenHeader *schema.Draft // the header's fields, before their counts are worked out
	outline     *outline
	flags       flagTables
	raw         *rawCheck // nil unless the masters have changed under raw bytes
	decoded     schema.Record

	records  map[esm.FormID]sourced
	groups   map[esm.FormID]*Group // of each record's children
	count    int                   // of the records so far
	loose    []looseRecord
	children map[*Record]*Group        // has each loose record, and each that gets a group when they are placed
	topics   map[*Record]*schema.Draft // the fields of those whose responses are to be counted
}

// sourced is a record with the line in which it begins.
type sourced struct {
	*Record
	line int
}

// looseRecord is a record that suits no group around it in the text, and gets its place at the end.
type looseRecord struct {
	sourced
	parent esm.FormID // or 0
	grid   esm.Grid
}

func (r *textReader) readRecordHeader(e *entry, record *Record) {
	flags, err := r.flags.of(r.outline.game, record.Type).parse(e.word("flags"))
	e.fail("flags", err)
	record.Flags = flags
	record.Version = uint16(r.laterWord(e, "form_version", 16, uint64(record.Version)))
	record.Stamp, record.Extra = uint32(e.number("stamp", 32, 0)), uint16(r.laterWord(e, "extra", 16, 0))
}

// laterWord reads a number for which Oblivion's headers have no room.
func (r *textReader) laterWord(e *entry, name string, width int, otherwise uint64) uint64 {
	if e.has(name) && r.outline.game == game.Oblivion {
		e.fail(name, errors.New("a plugin for Oblivion has no room for it"))
	}
	return e.number(name, width, otherwise)
}

func (r *textReader) readList(list *schema.Draft) error {
	if !isBlank(list) && list.Shape != schema.List {
		return fmt.Errorf(`line %d: records must be a list, whose items begin with "- "`, list.Line)
	}
	for _, item := range list.Parts {
		read := r.readRecord
		if (&entry{Draft: item}).has("group") {
			read = r.readGroup
		}
		if err := read(item); err != nil {
			return err
		}
	}
	return nil
}

// depth returns the depth that an item states, or else the implied one.
func (r *textReader) depth(e *entry, implied int) int {
	if !e.has("depth") {
		return implied
	}
	depth := int(e.number("depth", 7, 0))
	if depth > len(r.outline.open) {
		e.fail("depth", fmt.Errorf("only %d groups are open here", len(r.outline.open)))
	}
	return depth
}

// insert puts an item at the end of the open group at a depth, and closes the groups inside that one.
func (r *textReader) insert(item Item, depth int) {
	list := &r.document.Items
	if depth > 0 {
		list = &r.outline.open[depth-1].Items
	}
	*list, r.outline.open = append(*list, item), r.outline.open[:depth]
}

func (r *textReader) readGroup(item *schema.Draft) error {
	e := newEntry(item, "a group", "group", "depth", "stamp", "extra")
	g, err := r.document.parseGroup(e.word("group"), r.outline)
	e.fail("group", err)
	if e.err != nil {
		return e.err
	}
	g.Stamp, g.Extra = uint32(e.number("stamp", 32, 0)), uint32(r.laterWord(e, "extra", 32, 0))
	depth := r.depth(e, r.outline.depthOfGroup(g))
	parent, followsParent := r.outline.parentOf(g.Type), r.outline.followsParent(g)
	if followsParent && r.groups[parent.FormID] == nil {
		r.groups[parent.FormID] = g
	}
	children, parentIsLoose := r.children[parent]
	switch {
	case e.err != nil:
	case followsParent && parentIsLoose && children == nil:
		r.children[parent] = g
		r.outline.open = slices.DeleteFunc(r.outline.open, func(open *Group) bool {
			return open.Type == g.Type || parent.Type == "CELL" && open.Type >= esm.GroupCellPersistent
		})
	case depth == nowhere:
		e.fail("group", r.whyNowhere(g))
	default:
		r.insert(Item{Group: g}, depth)
	}
	r.outline.open = append(r.outline.open, g)
	return e.err
}

func (r *textReader) whyNowhere(g *Group) error {
	switch {
	case g.Type == esm.GroupTop:
		return r.unknownType(spellType(topType(g)))
	case g.Type.HasParent() && !r.outline.isCurrent(g):
		return fmt.Errorf("it holds children of %s, so it must follow that record; if that has gone, "+
			"remove its children too", r.document.spellID(esm.FormID(g.Label)))
	}
	return fmt.Errorf("no group above it can hold %s", g.Type)
}

func (r *textReader) unknownType(word string) error {
	g := r.outline.game
	return notAllowed(word, "a type of record in "+g.Title(), schema.Types(g))
}

func (r *textReader) readRecord(item *schema.Draft) error {
	e := newEntry(item, "a record", "type", "key", "parent", "duplicate", "depth", "flags", "form_version", "stamp",
		"extra", "fields")
	record := r.newRecord(e)
	r.readRecordHeader(e, record)
	if e.err != nil {
		return e.err
	}
	fields := cmp.Or(e.part("fields"), &schema.Draft{Shape: schema.Map})
	if err := r.build(record, fields); err != nil {
		return fmt.Errorf("%w (in %s)", err, record)
	}
	if r.raw != nil {
		r.raw.visit(record, item, &r.decoded)
	}
	depth := r.depth(e, r.outline.depthOfRecord(record, fields))
	switch {
	case e.err != nil:
	case depth == nowhere || e.has("parent"):
		r.setAside(e, record, fields)
	default:
		r.insert(Item{Record: record}, depth)
	}
	r.outline.last[record.Type] = record
	r.count++
	return e.err
}

// build gives a record its data, and decodes that again into r.decoded.
func (r *textReader) build(record *Record, fields *schema.Draft) error {
	if record.Type == "DIAL" {
		count := fields.Get(responseCountPath)
		if count != nil && count.Text == automatic {
			count.Text, r.topics[record] = "0", fields
		}
	}
	if err := record.SetDraft(fields); err != nil {
		return err
	}
	r.decoded.Decode(r.document.decoder.Context(), record.schemaHeader(), record.data)
	return checkLists(fields, r.decoded.Root())
}

// checkLists refuses a list whose items run together in the file. Nothing parts the items of a list of subrecords, so
// one that lacks the subrecord with which they begin is read as more of the one before it.
func checkLists(draft *schema.Draft, built schema.Value) error {
	if draft.Shape == schema.Map {
		for _, part := range draft.Parts {
			if len(part.Parts) == 0 {
				continue
			}
			if err := checkLists(part, built.Get(part.Name)); err != nil {
				return err
			}
		}
	}
	if draft.Shape != schema.List || !built.Exists() {
		return nil
	}
	if length := built.Len(); length != len(draft.Parts) {
		if _, isOneValue := built.Spelling(); isOneValue {
			return nil
		}
		return &schema.BuildError{Path: draft.Name, Line: draft.Line, Err: fmt.Errorf(
			"its %d items would be read back as %d; give each the field with which the others begin",
			len(draft.Parts), length)}
	}
	items := draft.Parts
	for item := range built.Parts() {
		if err := checkLists(items[0], item); err != nil {
			return err
		}
		items = items[1:]
	}
	return nil
}

// newRecord reads a record's type and key.
func (r *textReader) newRecord(e *entry) *Record {
	d := r.document
	word := e.required("type", "WEAP")
	recordType, isType := parseType(word)
	if !isType || !hasLayout(r.outline.game, recordType) && !e.has("depth") {
		e.fail("type", r.unknownType(word))
	}
	if e.err == nil && e.word("key") == "" {
		e.required("key", r.freeKey())
	}
	id, err := d.parseID(e.word("key"))
	e.fail("key", err)
	if first, taken := r.records[id]; !e.isTrue("duplicate") && taken {
		e.fail("key", fmt.Errorf("the record in line %d has it too; each record needs its own, such as %s",
			first.line, r.freeKey()))
	}
	record := d.NewRecord(recordType, id)
	r.records[id] = sourced{record, e.Line}
	return record
}

// freeKey returns a key of the plugin's own that neither the header nor the records so far have given out.
func (r *textReader) freeKey() string {
	const firstObject = 0x800
	d := r.document
	next, _ := d.Header.Get(nextObjectPath) // a header without it gives 0
	object, _ := parseNumber(next, 24)
	free := esm.FormKey{Plugin: d.Name(), Object: max(uint32(object), firstObject)}
	for _, record := range r.records {
		if key := record.Key(); key.Plugin == free.Plugin {
			free.Object = max(free.Object, key.Object+1)
		}
	}
	return free.String()
}

// setAside keeps a record for [textReader.placeLoose]. Its parent is the stated one, or the nearest above.
func (r *textReader) setAside(e *entry, record *Record, fields *schema.Draft) {
	loose := looseRecord{sourced: sourced{record, e.Line}}
	wanted := parentType(r.outline.game, record.Type)
	if grid, exterior := gridOf(fields); exterior && record.Type == "CELL" {
		loose.grid, wanted = grid, "WRLD"
	}
	var err error
	switch {
	case e.has("parent"):
		loose.parent, err = r.document.parseID(e.word("parent"))
	case r.outline.last[wanted] != nil:
		loose.parent = r.outline.last[wanted].FormID
	case wanted != "":
		err = fmt.Errorf("a %s needs the key of its %s here, or that record above it", record.Type, wanted)
	}
	e.fail("parent", err)
	r.loose, r.children[record] = append(r.loose, loose), nil
}

// placeLoose puts each loose record where the game looks for it, in time that is linear in the plugin.
func (r *textReader) placeLoose() error {
	if r.loose == nil {
		return nil
	}
	d := r.document
	for _, loose := range r.loose {
		parent := r.records[loose.parent].Record
		if loose.parent == 0 {
			parent = nil
		}
		err := checkParent(r.outline.game, loose.Type, parent)
		if loose.parent != 0 && parent == nil {
			err = fmt.Errorf("the text has no record %s; add it too, as an override", d.spellID(loose.parent))
		}
		if err != nil {
			return &schema.BuildError{Path: "parent", Line: loose.line, Err: err}
		}
		options := AddOptions{Persistent: loose.Flags&esm.FlagPersistent != 0, Grid: loose.grid}
		d.file(loose.Record, r.groupOf(parent), options)
	}
	d.Items = withChildren(d.Items, r.children)
	placed := 0
	for range d.Records() {
		placed++
	}
	if placed != r.count {
		return errors.New("some records lie among their own children; remove the depths that put them there")
	}
	return nil
}

// groupOf returns the group of a record's children, and makes it if there is none. No record has no group.
func (r *textReader) groupOf(parent *Record) *Group {
	if parent == nil {
		return nil
	}
	if r.groups[parent.FormID] == nil {
		made := &Group{Type: childGroups[parent.Type], Label: uint32(parent.FormID)}
		r.groups[parent.FormID], r.children[parent] = made, made
	}
	return r.groups[parent.FormID]
}

func (r *textReader) finish() error {
	d := r.document
	if err := r.placeLoose(); err != nil {
		return err
	}
	if r.raw != nil {
		if err := r.raw.verdict(d); err != nil {
			return err
		}
	}
	counts := d.responseCounts()
	for topic, fields := range r.topics {
		fields.Get(responseCountPath).Text = strconv.Itoa(counts[topic.FormID])
		if err := topic.SetDraft(fields); err != nil {
			return err
		}
	}
	return r.finishHeader()
}
