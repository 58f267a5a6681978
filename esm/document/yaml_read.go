package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// ParseYAML builds a plugin from the text that [Document.YAML] writes, which a person may have changed. It needs no
// other file. An error names the line; one for a wrong name or value holds a [*schema.BuildError].
func ParseYAML(data []byte) (*Document, error) {
	s, err := newScanner(data)
	if err != nil {
		return nil, err
	}
	front, err := s.next()
	if err != nil {
		return nil, err
	}
	r, err := newTextReader(front)
	if err != nil {
		return nil, err
	}
	for list := cmp.Or(front.Get("records"), new(schema.Draft)); list != nil; {
		if err := r.readList(list); err != nil {
			return nil, err
		}
		list, err = s.next()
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
	document *Document
	header   *entry
	outline  *outline
	lines    map[esm.FormID]int // where each record begins
	loose    []looseRecord
	isLoose  map[*Record]bool
	children map[*Record]*Group        // of loose records, where the text gives them a group
	topics   map[*Record]*schema.Draft // the fields of those whose responses are to be counted
}

// looseRecord is a record that suits no group around it in the text, and gets its place at the end.
type looseRecord struct {
	record *Record
	parent esm.FormID // or 0
	grid   esm.Grid
}

func newTextReader(front *schema.Draft) (*textReader, error) {
	version := front.Get("byrokit_plugin")
	if version == nil {
		return nil, errors.New(`it is not the text of a plugin, which begins with "byrokit_plugin: 1"`)
	}
	if version.Text != textVersion {
		return nil, diag.Unsupportedf("line %d: version %.20q of the text form; this program reads version %s",
			version.Line, version.Text, textVersion)
	}
	e := newEntry(front, "a plugin", "byrokit_plugin", "game", "name", "encoding", "name_encoding", "master_scales",
		"raw_ids", "header", "records")
	g, err := game.Parse(e.required("game", "sse"))
	e.fail("game", err)
	options := esm.DecodeOptions{Game: g, Name: e.required("name", "Mod.esp"), MasterScales: e.scales(g)}
	textPage := e.codePage("encoding", codepage.Windows1252)
	options.CodePage = e.codePage("name_encoding", textPage)
	if e.err != nil {
		return nil, e.err
	}
	d, err := New(options)
	if err != nil {
		return nil, err
	}
	d.textPage = textPage
	r := &textReader{
		document: d, outline: newOutline(g), lines: map[esm.FormID]int{}, isLoose: map[*Record]bool{},
		children: map[*Record]*Group{}, topics: map[*Record]*schema.Draft{},
	}
	if err := r.readHeader(front.Get("header")); err != nil {
		return nil, err
	}
	return r, r.checkRawIDs(front.Get("raw_ids"))
}

func (e *entry) codePage(name string, otherwise codepage.CodePage) codepage.CodePage {
	if !e.has(name) {
		return otherwise
	}
	page, err := codepage.Parse(e.word(name))
	e.fail(name, err)
	return page
}

func (e *entry) scales(g game.Game) map[string]game.Scale {
	const name = "master_scales"
	scales := map[string]game.Scale{}
	if !e.has(name) || isBlank(e.Get(name)) {
		return scales
	}
	if !g.Plugins().MastersByScale || e.Get(name).Shape != schema.Map {
		e.fail(name, errors.New(`only Starfield has it, with lines such as "Mod.esm: light"`))
	}
	words := []string{game.Full.String(), game.Medium.String(), game.Light.String()}
	for _, master := range e.Get(name).Parts {
		at := slices.Index(words, strings.ToLower(master.Text))
		if at < 0 {
			e.fail(name, notAllowed(master.Text, "a scale", words))
		}
		scales[master.Name] = game.Scale(at)
	}
	return scales
}

// readHeader builds the header without its links, which can be read only once the masters are known.
func (r *textReader) readHeader(header *schema.Draft) error {
	d := r.document
	if isBlank(header) {
		header = &schema.Draft{Shape: schema.Map}
	}
	e := newEntry(header, "the header", "key", "flags", "form_version", "stamp", "extra", "keep_next_object", "fields")
	r.header = e
	if e.has("key") {
		id, err := esm.ParseFormID(e.word("key"))
		e.fail("key", err)
		d.Header.FormID = id
	}
	r.readRecordHeader(e, d.Header)
	if e.err != nil {
		return e.err
	}
	if err := d.Refresh(); err != nil {
		return err
	}
	fields, err := r.headerFields()
	if err != nil {
		return err
	}
	fields.Parts = slices.DeleteFunc(fields.Parts, func(part *schema.Draft) bool {
		return !slices.Contains([]string{"_raw", "_order", "summary", "description", "masters"}, part.Name)
	})
	return r.setHeader(fields)
}

// headerFields returns a copy of the header's fields in which the counts are those of the items so far.
func (r *textReader) headerFields() (*schema.Draft, error) {
	d := r.document
	decoded, err := d.Header.Decode()
	given := r.header.Get("fields")
	if isBlank(given) && err != nil {
		return nil, err
	}
	if isBlank(given) {
		given = decoded.Draft()
		given.Get(recordCountPath).Text = automatic
	}
	fields := cloneDraft(given)
	if fields.Shape == schema.Map && fields.Get("_raw") == nil && fields.Get("summary._raw") == nil {
		for path, otherwise := range map[string]string{
			"summary.version": headerVersions[d.options.Game].header, recordCountPath: automatic, nextObjectPath: "0x800",
		} {
			if fields.Get(path) == nil {
				_ = fields.Set(path, otherwise) // building reports a summary that has no named fields
			}
		}
	}
	d.counted = d.tally()
	workOut(fields.Get(recordCountPath), d.counted.items)
	workOut(fields.Get(interiorCountPath), d.counted.interiors)
	return fields, nil
}

func cloneDraft(d *schema.Draft) *schema.Draft {
	clone := *d
	clone.Parts = make([]*schema.Draft, len(d.Parts))
	for i, part := range d.Parts {
		clone.Parts[i] = cloneDraft(part)
	}
	return &clone
}

// workOut replaces "auto" or "auto+2" by a number. Any other text stays for the builder to judge.
func workOut(count *schema.Draft, truth int) {
	if count == nil {
		return
	}
	rest, isAutomatic := strings.CutPrefix(count.Text, automatic)
	difference, err := strconv.ParseInt(cmp.Or(rest, "0"), 10, 40)
	if isAutomatic && err == nil {
		count.Text = strconv.FormatInt(max(int64(truth)+difference, 0), 10)
	}
}

func (r *textReader) setHeader(fields *schema.Draft) error {
	err := r.document.Header.SetDraft(fields)
	if err != nil {
		return fmt.Errorf("%w (in the header)", err)
	}
	return nil
}

// checkRawIDs refuses other masters than those by which the FormIDs in raw bytes are numbered.
func (r *textReader) checkRawIDs(raw *schema.Draft) error {
	if raw == nil {
		return nil
	}
	e := newEntry(raw, "raw_ids", "first_in", "numbered_for")
	if !strings.EqualFold(e.word("numbered_for"), r.document.numbering()) {
		e.fail("numbered_for", fmt.Errorf("the masters have changed, and in %.100s %w; "+
			"correct the raw values by hand and remove raw_ids", e.word("first_in"), ErrUndecoded))
	}
	return e.err
}

func (r *textReader) readRecordHeader(e *entry, record *Record) {
	g := r.outline.game
	flags, err := parseFlags(g, record.Type, e.word("flags"))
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
		if item.Get("group") != nil {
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
	depth := int(e.number("depth", 6, 0))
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
	depth := r.depth(e, r.outline.depthOfGroup(g.Type))
	parent := r.outline.parentOf(g.Type)
	followsLoose := r.isLoose[parent] && r.outline.isCurrent(g) && childGroups[parent.Type] == g.Type
	switch {
	case e.err != nil:
	case followsLoose && r.children[parent] == nil:
		r.children[parent] = g
		r.outline.open = slices.DeleteFunc(r.outline.open, func(open *Group) bool {
			return open.Type == g.Type || parent.Type == "CELL" && open.Type >= esm.GroupCellPersistent
		})
	case depth == nowhere:
		e.fail("group", fmt.Errorf("no group above it can hold %s", g.Type))
	default:
		r.insert(Item{Group: g}, depth)
	}
	r.outline.open = append(r.outline.open, g)
	return e.err
}

func (r *textReader) readRecord(item *schema.Draft) error {
	e := newEntry(item, "a record", "type", "key", "parent", "duplicate", "depth", "flags", "form_version", "stamp",
		"extra", "fields")
	record := r.newRecord(e)
	r.readRecordHeader(e, record)
	if e.err != nil {
		return e.err
	}
	fields := cmp.Or(e.Get("fields"), &schema.Draft{Shape: schema.Map})
	if count := fields.Get(responseCountPath); record.Type == "DIAL" && count != nil && count.Text == automatic {
		count.Text, r.topics[record] = "0", fields
	}
	if err := record.SetDraft(fields); err != nil {
		return fmt.Errorf("%w (in %s)", err, record)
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
	return e.err
}

// newRecord reads a record's type and key.
func (r *textReader) newRecord(e *entry) *Record {
	d, g := r.document, r.outline.game
	word := e.required("type", "WEAP")
	recordType, isType := parseType(word)
	hasLayout := isType && recordType != "TES4" && schema.Title(g, string(recordType)) != ""
	if !hasLayout && !(isType && e.has("depth")) {
		e.fail("type", notAllowed(word, "a type of record in "+g.Title(), schema.Types(g)))
	}
	id, err := d.parseID(e.required("key", "000800:"+d.Name()))
	e.fail("key", err)
	if first, taken := r.lines[id]; !e.isTrue("duplicate") && taken {
		e.fail("key", fmt.Errorf("the record in line %d has it too; each record needs its own", first))
	}
	r.lines[id] = e.Line
	return d.NewRecord(recordType, id)
}

// setAside keeps a record for [textReader.placeLoose]. Its parent is the stated one, or the nearest above.
func (r *textReader) setAside(e *entry, record *Record, fields *schema.Draft) {
	loose := looseRecord{record: record}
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
	r.loose, r.isLoose[record] = append(r.loose, loose), true
}

// placeLoose puts each loose record where the game looks for it, in time that is linear in the plugin.
func (r *textReader) placeLoose() error {
	if r.loose == nil {
		return nil
	}
	d := r.document
	byID, groups := map[esm.FormID]*Record{}, d.groupsOfChildren()
	for record := range d.Records() {
		byID[record.FormID] = record
	}
	for _, loose := range r.loose {
		byID[loose.record.FormID] = loose.record
	}
	for _, loose := range r.loose {
		parent := byID[loose.parent]
		err := checkParent(r.outline.game, loose.record.Type, parent)
		if loose.parent != 0 && parent == nil {
			err = fmt.Errorf("the text has no record %s; add it too, as an override", d.spellID(loose.parent))
		}
		if err != nil {
			return &schema.BuildError{Path: "parent", Line: r.lines[loose.record.FormID], Err: err}
		}
		if parent != nil && groups[loose.parent] == nil {
			made := &Group{Type: childGroups[parent.Type], Label: uint32(parent.FormID)}
			r.children[parent] = cmp.Or(r.children[parent], made)
			groups[loose.parent] = r.children[parent]
		}
		persistent := loose.record.Flags&esm.FlagPersistent != 0
		d.file(loose.record, groups[loose.parent], AddOptions{Persistent: persistent, Grid: loose.grid})
	}
	d.Items = withChildren(d.Items, r.children)
	return nil
}

func (r *textReader) finish() error {
	d := r.document
	if err := r.placeLoose(); err != nil {
		return err
	}
	counts := d.responseCounts()
	for topic, fields := range r.topics {
		fields.Get(responseCountPath).Text = strconv.Itoa(counts[topic.FormID])
		if err := topic.SetDraft(fields); err != nil {
			return err
		}
	}
	fields, err := r.headerFields()
	if err != nil {
		return err
	}
	keep := r.header.isTrue("keep_next_object")
	if next := fields.Get(nextObjectPath); next != nil && !keep {
		stated, err := parseNumber(next.Text, 32)
		if err == nil {
			next.Text = strconv.FormatUint(max(stated, uint64(d.pastOwnObjects())), 10)
		}
	}
	return cmp.Or(r.header.err, r.setHeader(fields))
}
