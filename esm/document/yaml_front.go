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

// This file reads what comes before the records in a text.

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
		document: d, outline: newOutline(g), flags: flagTables{},
		records: map[esm.FormID]sourced{}, groups: map[esm.FormID]*Group{},
		children: map[*Record]*Group{}, topics: map[*Record]*schema.Draft{},
	}
	if err := r.readHeader(front.Get("header")); err != nil {
		return nil, err
	}
	r.readRawIDs(e)
	return r, e.err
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
	if !e.has(name) || isBlank(e.part(name)) {
		return scales
	}
	if !g.Plugins().MastersByScale || e.part(name).Shape != schema.Map {
		e.fail(name, errors.New(`only Starfield has it, with lines such as "Mod.esm: light"`))
	}
	for _, master := range e.part(name).Parts {
		at := slices.Index(scaleWords, strings.ToLower(master.Text))
		if at < 0 {
			e.fail(name, notAllowed(master.Text, "a scale", scaleWords))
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
	r.givenHeader = e.part("fields")
	if isBlank(r.givenHeader) {
		r.givenHeader = &schema.Draft{Shape: schema.Map, Parts: []*schema.Draft{{Name: "author", Text: "DEFAULT"}}}
	}
	fields := r.headerFields()
	fields.Parts = slices.DeleteFunc(fields.Parts, func(part *schema.Draft) bool {
		return !slices.Contains([]string{rawName, orderName, "summary", "description", "masters"}, part.Name)
	})
	return r.setHeader(fields)
}

// headerFields returns a copy of the header's fields in which the counts are those of the items so far.
func (r *textReader) headerFields() *schema.Draft {
	d := r.document
	fields := cloneDraft(r.givenHeader)
	if fields.Shape == schema.Map && fields.Get(rawName) == nil && fields.Get("summary._raw") == nil {
		for path, otherwise := range map[string]string{
			"summary.version": headerVersions[d.options.Game].header,
			recordCountPath:   automatic, nextObjectPath: "0x800",
		} {
			if fields.Get(path) == nil {
				_ = fields.Set(path, otherwise) // building reports a summary that has no named fields
			}
		}
	}
	for _, master := range mastersWithoutSize(d.options.Game, fields) {
		master.Parts = append(master.Parts, &schema.Draft{Name: "file_size", Text: "0"})
	}
	d.counted = d.tally()
	workOut(fields.Get(recordCountPath), d.counted.items)
	workOut(fields.Get(interiorCountPath), d.counted.interiors)
	return fields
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

// readRawIDs begins to watch raw bytes, if the masters are not those that they are numbered for.
func (r *textReader) readRawIDs(front *entry) {
	d, stated := r.document, front.word("raw_ids")
	if stated == "" || strings.EqualFold(stated, strings.TrimSpace(d.numbering())) {
		return
	}
	before, err := d.decoderFor(stated)
	front.fail("raw_ids", err)
	r.raw = &rawCheck{before: before, now: d.decoder, name: d.Name(), suspects: map[esm.FormKey]rawFault{}}
}

// finishHeader builds the whole header, now that the records can be counted.
func (r *textReader) finishHeader() error {
	d := r.document
	fields := r.headerFields()
	keep := r.header.isTrue("keep_next_object")
	if next := fields.Get(nextObjectPath); next != nil && !keep {
		stated, err := parseNumber(next.Text, 32)
		if err == nil {
			next.Text = strconv.FormatUint(max(stated, uint64(d.pastOwnObjects())), 10)
		}
	}
	return cmp.Or(r.header.err, r.setHeader(fields))
}
