package document

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// YAML returns the plugin as text, from which [ParseYAML] gives back every header and every uncompressed byte. The
// manual describes the form in docs/plugin-text.md.
func (d *Document) YAML(ctx context.Context) ([]byte, error) {
	if err := d.Recount(); err != nil {
		return nil, err
	}
	w := &textWriter{
		document: d, outline: newOutline(d.options.Game), flags: flagTables{}, responses: d.responseCounts(),
		seen: map[esm.FormID]bool{},
	}
	if err := w.writeItems(ctx, d.Items, 0); err != nil {
		return nil, err
	}
	records := append(w.chunks, w.out)
	w.printer = printer{}
	if err := w.writeFront(); err != nil {
		return nil, err
	}
	return slices.Concat(slices.Insert(records, 0, w.out)...), nil
}

// textWriter writes one record at a time, so that only the text grows with the plugin.
type textWriter struct {
	printer
	document  *Document
	outline   *outline
	flags     flagTables
	responses map[esm.FormID]int
	seen      map[esm.FormID]bool
	hasRawIDs bool // there may be FormIDs that the text cannot give as keys
	decoded   schema.Record
	chunks    [][]byte // the text before that in the printer
	size      int      // of the chunks
}

// writeFront writes all that comes before the records. It depends on them, so it is made last.
func (w *textWriter) writeFront() error {
	d, pages := w.document, w.document.decoder.Context()
	fields, err := w.draft(d.Header)
	if err != nil {
		return err
	}
	w.line("byrokit_plugin", textVersion)
	w.line("game", d.options.Game.String())
	w.line("name", quoted(d.Name()))
	w.line("encoding", pages.CodePage.String())
	if pages.NamePage.String() != pages.CodePage.String() {
		w.line("name_encoding", pages.NamePage.String())
	}
	scales := &schema.Draft{Shape: schema.Map}
	for _, master := range d.decoder.Masters() {
		if master.Scale != game.Full {
			scales.Parts = append(scales.Parts, &schema.Draft{Name: master.Name, Text: master.Scale.String()})
		}
	}
	w.tree("master_scales", scales, 0)
	if w.hasRawIDs {
		w.line("raw_ids", quoted(d.numbering()))
	}
	w.writeHeader(fields)
	w.out = append(w.out, "records:\n"...)
	return checkPiece(string(w.out))
}

func (w *textWriter) writeHeader(fields *schema.Draft) {
	d := w.document
	w.out = append(w.out, "header:\n"...)
	if d.Header.FormID != 0 {
		w.line("  key", quoted(d.Header.FormID.String()))
	}
	w.writeRecordHeader(d.Header)
	if uint32(w.decoded.Root().Get(nextObjectPath).Int()) < d.pastOwnObjects() {
		w.line("  keep_next_object", "true")
	}
	markAutomatic(fields.Get(recordCountPath), d.counted.items)
	markAutomatic(fields.Get(interiorCountPath), d.counted.interiors)
	for _, master := range mastersWithoutSize(d.options.Game, fields) {
		master.Parts = append(master.Parts, &schema.Draft{Name: orderName, Text: "file"})
	}
	w.tree("  fields", fields, 2)
}

// mastersWithoutSize returns the masters in a header's fields that lack the size which the game's editor writes, and
// do not say by an order that this is meant.
func mastersWithoutSize(g game.Game, header *schema.Draft) []*schema.Draft {
	masters := header.Get("masters")
	if masters == nil || g == game.Starfield {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(masters.Parts), func(master *schema.Draft) bool {
		return len(master.Parts) != 1 || master.Parts[0].Name != "file"
	})
}

// markAutomatic states a count by how far it is from the true one, so that it follows when records come and go.
func markAutomatic(count *schema.Draft, truth int) {
	if count == nil {
		return
	}
	stated, err := strconv.ParseInt(count.Text, 10, 64)
	if err == nil {
		count.Text = strings.TrimSuffix(fmt.Sprintf("%s%+d", automatic, stated-int64(truth)), "+0")
	}
}

// pastOwnObjects returns the least object ID above those of the plugin's new records.
func (d *Document) pastOwnObjects() uint32 {
	var past uint32
	for record := range d.Records() {
		if key := record.Key(); key.Plugin == d.Name() {
			past = max(past, key.Object+1)
		}
	}
	return past
}

func (w *textWriter) writeItems(ctx context.Context, items []Item, depth int) error {
	for _, item := range items {
		var err error
		if item.Group != nil {
			w.writeGroup(item.Group, depth)
			err = w.writeItems(ctx, item.Group.Items, depth+1)
		} else {
			err = w.writeRecord(item.Record, depth)
		}
		err = cmp.Or(err, w.endChunk(), ctx.Err())
		if err != nil {
			return err
		}
	}
	return nil
}

// endChunk sets the text aside from time to time, which spares copying all of it as it grows.
func (w *textWriter) endChunk() error {
	const chunkSize = 1 << 20
	if w.size+len(w.out) > limit.WholeFile {
		return diag.Unsupportedf("a plugin whose text has more than %d MiB", limit.WholeFile>>20)
	}
	if len(w.out) >= chunkSize {
		w.chunks, w.size = append(w.chunks, slices.Clone(w.out)), w.size+len(w.out)
		w.out = w.out[:0]
	}
	return nil
}

func (w *textWriter) writeGroup(g *Group, depth int) {
	w.line("- group", quoted(w.document.spellGroup(g, w.outline)))
	w.writeDepth(depth, w.outline.depthOfGroup(g))
	w.writeStamps(g.Stamp, g.Extra)
	w.outline.open = append(w.outline.open[:depth], g)
}

func (w *textWriter) writeRecord(r *Record, depth int) error {
	fields, err := w.draft(r)
	if err != nil {
		return err
	}
	w.line("- type", quoted(spellType(r.Type)))
	w.line("  key", quoted(w.document.spellID(r.FormID)))
	if w.seen[r.FormID] {
		w.line("  duplicate", "true")
	}
	w.writeDepth(depth, w.outline.depthOfRecord(r, fields))
	w.seen[r.FormID], w.outline.last[r.Type], w.outline.open = true, r, w.outline.open[:depth]
	w.writeRecordHeader(r)
	if r.Type == "DIAL" {
		count := fields.Get(responseCountPath)
		if count != nil && count.Text == strconv.Itoa(w.responses[r.FormID]) {
			count.Text = automatic
		}
	}
	w.comments = w.localisedTexts()
	w.tree("  fields", fields, 2)
	return nil
}

// draft decodes a record into w.decoded. One that is damaged, or has more values than are read at once, comes as raw
// bytes.
func (w *textWriter) draft(r *Record) (*schema.Draft, error) {
	data, err := r.Data()
	if err != nil {
		return nil, err
	}
	d := w.document
	w.decoded.Decode(d.decoder.Context(), r.schemaHeader(), data)
	fields := w.decoded.Draft()
	if mostMarks(fields) > maxRecordMarks {
		fields.Parts = []*schema.Draft{{Name: rawName, Text: hex.EncodeToString(data)}}
	}
	w.hasRawIDs = w.hasRawIDs || d.mightHoldRawIDs(r, &w.decoded, fields)
	return fields, nil
}

// mostMarks returns a bound on what [countMarks] finds in the text of a draft.
func mostMarks(draft *schema.Draft) int {
	marks := 3 + countMarks(draft.Text)
	for _, part := range draft.Parts {
		marks += mostMarks(part)
	}
	return marks
}

func (w *textWriter) writeRecordHeader(r *Record) {
	g := w.document.options.Game
	if r.Flags != 0 {
		w.line("  flags", quoted(w.flags.of(g, r.Type).spell(r.Flags)))
	}
	if r.Version != headerVersions[g].form {
		w.line("  form_version", strconv.Itoa(int(r.Version)))
	}
	w.writeStamps(r.Stamp, uint32(r.Extra))
}

func (w *textWriter) writeDepth(depth, implied int) {
	if depth != implied {
		w.line("  depth", strconv.Itoa(depth))
	}
}

func (w *textWriter) writeStamps(stamp, extra uint32) {
	if stamp != 0 {
		w.line("  stamp", fmt.Sprintf("0x%X", stamp))
	}
	if extra != 0 {
		w.line("  extra", fmt.Sprintf("0x%X", extra))
	}
}

// stringID is a field that holds the number of a text in the string tables.
type stringID struct{ name, number string }

// localisedTexts returns those texts of the decoded record that the string tables have.
func (w *textWriter) localisedTexts() map[stringID]string {
	if !w.document.decoder.Kind().Localized {
		return nil
	}
	texts := map[stringID]string{}
	var collect func(schema.Value)
	collect = func(v schema.Value) {
		number, isLeaf := v.Spelling()
		if isLeaf && v.Text() != "" && v.Text() != number && v.Text() == v.Meaning() {
			texts[stringID{v.Name(), number}] = v.Text()
		}
		for part := range v.Parts() {
			collect(part)
		}
	}
	collect(w.decoded.Root())
	return texts
}
