package document

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// YAML returns the plugin as text, from which [ParseYAML] gives back every header and every uncompressed byte. The
// manual's page on editing describes the form.
func (d *Document) YAML() ([]byte, error) {
	err := d.Recount()
	if err != nil {
		return nil, err
	}
	w := &textWriter{document: d, outline: newOutline(d.options.Game), seen: map[esm.FormID]bool{}}
	w.responses = d.responseCounts()
	err = w.writeItems(d.Items, 0)
	if err != nil {
		return nil, err
	}
	front, err := w.front()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = encode(&out, front)
	out.WriteString("records:\n")
	return append(out.Bytes(), w.records.Bytes()...), err
}

// textWriter writes one record at a time, so that only the text grows with the plugin.
type textWriter struct {
	document  *Document
	outline   *outline
	responses map[esm.FormID]int
	seen      map[esm.FormID]bool
	rawIDs    *Record // the first record with FormIDs that the text cannot give as keys
	decoded   schema.Record
	records   bytes.Buffer
}

func encode(out *bytes.Buffer, node *yaml.Node) error {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := encoder.Encode(node)
	if err != nil {
		return err
	}
	return encoder.Close()
}

// front returns all that comes before the records.
func (w *textWriter) front() (*yaml.Node, error) {
	d, context := w.document, w.document.decoder.Context()
	front := mapping("byrokit_plugin", textVersion)
	put(front, "game", scalar(d.options.Game.String()))
	put(front, "name", scalar(d.Name()))
	put(front, "encoding", scalar(context.CodePage.String()))
	if context.NamePage.String() != context.CodePage.String() {
		put(front, "name_encoding", scalar(context.NamePage.String()))
	}
	scales := &yaml.Node{Kind: yaml.MappingNode}
	for _, master := range d.decoder.Masters() {
		if master.Scale != game.Full {
			put(scales, master.Name, scalar(master.Scale.String()))
		}
	}
	if len(scales.Content) > 0 {
		put(front, "master_scales", scales)
	}
	header, err := w.header()
	if w.rawIDs != nil {
		raw := mapping("first_in", w.rawIDs.String())
		put(raw, "numbered_for", scalar(d.numbering()))
		put(front, "raw_ids", raw)
	}
	put(front, "header", header)
	return front, err
}

// numbering returns all that decides which record a FormID of the plugin means.
func (d *Document) numbering() string {
	var names []string
	for _, master := range d.decoder.Masters() {
		names = append(names, master.Name+strings.TrimSuffix(":"+master.Scale.String(), ":full"))
	}
	return strings.Join(append(names, "itself"), " | ")
}

func (w *textWriter) header() (*yaml.Node, error) {
	d, node := w.document, &yaml.Node{Kind: yaml.MappingNode}
	fields, err := w.draft(d.Header)
	if err != nil {
		return nil, err
	}
	if d.Header.FormID != 0 {
		put(node, "key", scalar(d.Header.FormID.String()))
	}
	w.putHeader(node, d.Header)
	if uint32(w.decoded.Root().Get(nextObjectPath).Int()) < d.pastOwnObjects() {
		put(node, "keep_next_object", &yaml.Node{Kind: yaml.ScalarNode, Value: "true"})
	}
	markAutomatic(fields.Get(recordCountPath), d.counted.items)
	markAutomatic(fields.Get(interiorCountPath), d.counted.interiors)
	put(node, "fields", nodeOf(fields, nil))
	return node, nil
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

func (w *textWriter) writeItems(items []Item, depth int) error {
	for _, item := range items {
		var err error
		if item.Group != nil {
			err = w.writeGroup(item.Group, depth)
		} else {
			err = w.writeRecord(item.Record, depth)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *textWriter) writeGroup(g *Group, depth int) error {
	node := mapping("group", w.document.spellGroup(g, w.outline))
	putDepth(node, depth, w.outline.depthOfGroup(g.Type))
	putStamps(node, g.Stamp, g.Extra)
	w.outline.open = append(w.outline.open[:depth], g)
	err := w.writeItem(node)
	if err != nil {
		return err
	}
	return w.writeItems(g.Items, depth+1)
}

func (w *textWriter) writeRecord(r *Record, depth int) error {
	fields, err := w.draft(r)
	if err != nil {
		return err
	}
	node := mapping("type", spellType(r.Type))
	put(node, "key", scalar(w.document.spellID(r.FormID)))
	if w.seen[r.FormID] {
		put(node, "duplicate", &yaml.Node{Kind: yaml.ScalarNode, Value: "true"})
	}
	implied := w.outline.depthOfRecord(r, fields)
	if schema.Title(w.outline.game, string(r.Type)) == "" {
		implied = nowhere // a depth tells an unknown type from a mistyped one
	}
	putDepth(node, depth, implied)
	w.seen[r.FormID], w.outline.last[r.Type], w.outline.open = true, r, w.outline.open[:depth]
	w.putHeader(node, r)
	count := fields.Get(responseCountPath)
	if r.Type == "DIAL" && count != nil && count.Text == strconv.Itoa(w.responses[r.FormID]) {
		count.Text = automatic
	}
	if len(fields.Parts) > 0 {
		put(node, "fields", nodeOf(fields, w.localisedTexts()))
	}
	err = w.writeItem(node)
	if err != nil {
		return fmt.Errorf("%s: %w", r, err)
	}
	return nil
}

func (w *textWriter) writeItem(node *yaml.Node) error {
	start := w.records.Len()
	err := encode(&w.records, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{node}})
	switch {
	case err != nil:
		return err
	case w.records.Len() > limit.WholeFile:
		return diag.Unsupportedf("a plugin whose text has more than %d MiB", limit.WholeFile>>20)
	}
	return checkPiece(w.records.Bytes()[start:])
}

// draft decodes a record into w.decoded. One that is damaged comes as raw bytes.
func (w *textWriter) draft(r *Record) (*schema.Draft, error) {
	data, err := r.Data()
	if err != nil {
		return nil, err
	}
	d := w.document
	w.decoded.Decode(d.decoder.Context(), r.schemaHeader(), data)
	fields := w.decoded.Draft()
	if w.rawIDs != nil {
		return fields, nil
	}
	isRaw := w.decoded.Undecoded() >= 4 || fields.Get("_raw") != nil || d.canonical(r.FormID) != r.FormID
	for link := range w.decoded.Root().Links() {
		id := esm.FormID(link.Int())
		isRaw = isRaw || id != noForm && d.canonical(id) != id
	}
	if isRaw {
		w.rawIDs = r
	}
	return fields, nil
}

func (w *textWriter) putHeader(node *yaml.Node, r *Record) {
	g := w.document.options.Game
	if r.Flags != 0 {
		put(node, "flags", scalar(spellFlags(g, r.Type, r.Flags)))
	}
	if r.Version != headerVersions[g].form {
		put(node, "form_version", scalar(strconv.Itoa(int(r.Version))))
	}
	putStamps(node, r.Stamp, uint32(r.Extra))
}

func putDepth(node *yaml.Node, depth, implied int) {
	if depth != implied {
		put(node, "depth", scalar(strconv.Itoa(depth)))
	}
}

func putStamps(node *yaml.Node, stamp, extra uint32) {
	if stamp != 0 {
		put(node, "stamp", scalar(fmt.Sprintf("0x%X", stamp)))
	}
	if extra != 0 {
		put(node, "extra", scalar(fmt.Sprintf("0x%X", extra)))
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

func nodeOf(draft *schema.Draft, texts map[stringID]string) *yaml.Node {
	if draft.Shape == schema.Scalar {
		node := scalar(draft.Text)
		if shown, found := texts[stringID{draft.Name, draft.Text}]; found {
			node.LineComment = fmt.Sprintf("# %.100q", shown)
		}
		return node
	}
	node := &yaml.Node{Kind: yaml.SequenceNode}
	for _, part := range draft.Parts {
		if draft.Shape == schema.Map {
			node.Content = append(node.Content, scalar(part.Name))
		}
		node.Content = append(node.Content, nodeOf(part, texts))
	}
	if draft.Shape == schema.Map {
		node.Kind = yaml.MappingNode
	}
	return node
}

func mapping(key, value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar(key), scalar(value)}}
}

func put(node *yaml.Node, key string, value *yaml.Node) {
	node.Content = append(node.Content, scalar(key), value)
}

// misread matches the plain values that other readers of YAML would save again as something else.
var misread = regexp.MustCompile(`^(?i:|~|=|<<|null|true|false|yes|no|on|off|-0|0\d+|0b[01]+|\d+e\d+|\d+\.\d*0|` +
	`[\d:]+:\d+|\d{4}-\d\d?-\d.*)$`)

// scalar returns a value that stays on one line, whatever it holds.
func scalar(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: value}
	if strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) || misread.MatchString(value) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
