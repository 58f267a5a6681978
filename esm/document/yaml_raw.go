package document

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
)

// Links are keys in a text, so they follow when a person changes the masters. FormIDs in raw bytes cannot. A text that
// has such bytes states the masters that they are numbered for, and this file refuses a change that might break them.

const (
	betweenMasters = " | "
	itself         = "itself"
)

var scaleWords = []string{
	game.Full: game.Full.String(), game.Medium: game.Medium.String(), game.Light: game.Light.String(),
}

// numbering returns all that decides which record a FormID of the plugin means, as in "Skyrim.esm | itself".
func (d *Document) numbering() string {
	spell := func(name string, scale game.Scale) string {
		if scale == game.Full || !d.options.Game.Plugins().MastersByScale {
			return name
		}
		return name + ":" + scale.String()
	}
	var names []string
	for _, master := range d.decoder.Masters() {
		names = append(names, spell(master.Name, master.Scale))
	}
	return strings.Join(append(names, spell(itself, d.decoder.Kind().Scale)), betweenMasters)
}

// decoderFor returns the decoder that the plugin had when [Document.numbering] gave a text.
func (d *Document) decoderFor(numbering string) (*esm.Decoder, error) {
	rules := d.options.Game.Plugins()
	options := esm.DecodeOptions{
		Name: d.Name(), Game: d.options.Game, CodePage: codepage.UTF8, MasterScales: map[string]game.Scale{},
	}
	var header esm.Header
	var scale game.Scale
	for word := range strings.SplitSeq(numbering, betweenMasters) {
		name, scaleWord, _ := strings.Cut(word, ":")
		scale = game.Scale(max(slices.Index(scaleWords, scaleWord), 0))
		header.Masters, options.MasterScales[name] = append(header.Masters, name), scale
	}
	last := len(header.Masters) - 1
	if header.Masters[last] != itself || last > maxStatedMasters {
		return nil, fmt.Errorf("%.40q is not a list of masters such as %q", numbering, "Skyrim.esm | itself")
	}
	header.Masters = header.Masters[:last]
	header.Flags = esm.Flags(map[game.Scale]uint32{game.Light: rules.LightFlag, game.Medium: rules.MediumFlag}[scale])
	return esm.NewDecoder(&header, options)
}

// mightHoldRawIDs reports whether the text of a record has bytes or digits in which there may be a FormID.
func (d *Document) mightHoldRawIDs(r *Record, decoded *schema.Record, fields *schema.Draft) bool {
	if decoded.Undecoded() >= 4 || hasRawPart(fields) || d.canonical(r.FormID) != r.FormID {
		return true
	}
	for link := range decoded.Root().Links() {
		if id := esm.FormID(link.Int()); id != noForm && d.canonical(id) != id {
			return true
		}
	}
	return false
}

func hasRawPart(draft *schema.Draft) bool {
	return draft.Name == rawName || slices.ContainsFunc(draft.Parts, hasRawPart)
}

// rawCheck looks for raw FormIDs that meant another record before the masters were changed.
type rawCheck struct {
	before, now *esm.Decoder
	name        string // of the plugin
	// suspects holds, for keys of the plugin's own, the fault that there is if the plugin has such a record.
	suspects map[esm.FormKey]rawFault
	found    rawFault
}

type rawFault struct {
	record *Record
	line   int
}

// visit looks at the text of a record, and at what was built from it.
func (c *rawCheck) visit(record *Record, item *schema.Draft, decoded *schema.Record) {
	c.visitDraft(record, item)
	if decoded.Undecoded() == 0 {
		return
	}
	_ = field.Walk(decoded.Fields(0), func(_ field.Path, f field.Field) error { // damaged data is raw, and was seen
		if f.Is(field.Undecoded) {
			c.visitBytes(f.Data, rawFault{record, item.Line})
		}
		return nil
	})
}

func (c *rawCheck) visitDraft(record *Record, draft *schema.Draft) {
	at := rawFault{record, draft.Line}
	if draft.Name == rawName {
		data, _ := hex.DecodeString(strings.Join(strings.Fields(draft.Text), "")) // building has accepted it
		c.visitBytes(data, at)
	} else if id, isDigits := digitsOfID(draft.Text); isDigits {
		c.visitID(id, at)
	}
	for _, part := range draft.Parts {
		c.visitDraft(record, part)
	}
}

func (c *rawCheck) visitBytes(data []byte, at rawFault) {
	for ; len(data) >= 4 && c.found.record == nil; data = data[1:] {
		c.visitID(esm.FormID(le.Uint32(data)), at)
	}
}

func (c *rawCheck) visitID(id esm.FormID, at rawFault) {
	was, is := c.before.Key(id), c.now.Key(id)
	switch {
	case c.found.record != nil, was.Object == is.Object && strings.EqualFold(was.Plugin, is.Plugin):
	case was.Plugin != c.name:
		c.found = at
	case c.suspects[was].record == nil:
		c.suspects[was] = at
	}
}

// verdict returns the first fault, once all the records are known.
func (c *rawCheck) verdict(d *Document) error {
	for record := range d.Records() {
		if c.found.record == nil {
			c.found = c.suspects[record.Key()]
		}
	}
	if c.found.record == nil {
		return nil
	}
	return fmt.Errorf("line %d: %s: the masters are no longer those of raw_ids, and %w; undo that change, "+
		"or correct the bytes by hand and remove raw_ids", c.found.line, c.found.record, ErrUndecoded)
}
