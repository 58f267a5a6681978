// Package document holds a whole plugin in memory, so that it can be changed and saved.
//
// A document that is saved unchanged gives the bytes that it was read from. A change to one field changes only that
// record and the sizes around it.
//
//	Open a plugin, or begin one          ReadFile, Parse, New
//	Find a record                        Document.Find, Document.Records
//	Read and change a field by path      Record.Get, Record.Set, Record.Edit
//	Add and remove records               Document.Add, Document.Remove
//	Add and remove masters               Document.AddMaster, Document.RemoveMaster
//	Give records other IDs               Document.Renumber
//	Turn it into text, and back          Document.YAML, ParseYAML
//	Save                                 Document.Save, Document.Bytes
//
// A document is for one goroutine at a time. To read a large master without holding it, use package esm.
package document

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// Document is a plugin that can be changed.
type Document struct {
	// Header is the TES4 record. Change its masters with [Document.AddMaster] and [Document.RemoveMaster].
	Header *Record
	// Items are the top groups. They may be rearranged at will; sizes and counts follow when the document is saved.
	Items []Item

	options esm.DecodeOptions
	decoder *esm.Decoder
	// textPage, if set, is the encoding of shown text that a text form states. The options cannot give it alone.
	textPage codepage.CodePage
	counted  tally // what the header's counts stand for

	used     map[esm.FormID]bool // the IDs that Add has found taken
	deflater *zlib.Writer
}

// Item is a record or a group: exactly one of its fields is set.
type Item struct {
	Record *Record
	Group  *Group
}

// Group holds records and other groups. The children of a record are a group that follows it.
type Group struct {
	Type  esm.GroupType
	Label uint32
	// Stamp and Extra are the words of the header that only editors use. Oblivion has no Extra.
	Stamp, Extra uint32
	Items        []Item
}

// ReadFile reads the named plugin. Options that are not set are taken from its name and its folder.
func ReadFile(name string, options esm.DecodeOptions) (*Document, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Size() > limit.WholeFile {
		return nil, diag.Unsupportedf("changing %s, which has more than %d MiB", name, limit.WholeFile>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if options.Name == "" {
		options.Name = filepath.Base(name)
	}
	if options.Folder == nil {
		options.Folder = os.DirFS(filepath.Dir(name))
	}
	d, err := Parse(data, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

// Parse reads a plugin from data, which it keeps. Records are inflated and decoded on demand. If the game cannot be
// told, the error is [esm.ErrUnknownGame].
func Parse(data []byte, options esm.DecodeOptions) (*Document, error) {
	file, err := esm.NewFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	decoder, err := esm.NewDecoder(&file.Header, options)
	if err != nil {
		return nil, err
	}
	options.Game = decoder.Game()
	d := &Document{options: options, decoder: decoder}
	p := parser{document: d, file: file, data: data}
	err = p.parse()
	if err != nil {
		return nil, err
	}
	d.counted = d.tally()
	return d, nil
}

// headerVersions holds the version of the header and the form version that each game's editor writes.
var headerVersions = map[game.Game]struct {
	header string
	form   uint16
}{
	game.Oblivion: {"1", 0}, game.Fallout3: {"0.94", 15}, game.FalloutNV: {"1.34", 15}, game.Skyrim: {"1.7", 43},
	game.SkyrimSE: {"1.7", 44}, game.Fallout4: {"1", 131}, game.Fallout76: {"68", 195}, game.Starfield: {"0.96", 555},
}

// New returns an empty plugin with no masters. The options must have a name and a game.
func New(options esm.DecodeOptions) (*Document, error) {
	versions, known := headerVersions[options.Game]
	if !known || options.Name == "" {
		return nil, fmt.Errorf("a new plugin needs a name and a game, not %q and %s", options.Name, options.Game.Title())
	}
	d := &Document{options: options}
	d.decoder, _ = esm.NewDecoder(&esm.Header{}, options) // the game is known
	d.Header = d.NewRecord("TES4", 0)
	d.Header.Version = versions.form
	return d, d.Header.Edit(func(header *schema.Draft) error {
		header.Parts = []*schema.Draft{
			{Name: "summary", Shape: schema.Map, Parts: []*schema.Draft{
				{Name: "version", Text: versions.header},
				{Name: "next_object", Text: "0x800"},
			}},
			{Name: "author", Text: "DEFAULT"},
		}
		return nil
	})
}

// Name returns the plugin's file name, which the keys of its own records have.
func (d *Document) Name() string { return d.options.Name }

// Decoder returns what spells the plugin's FormIDs as keys. A change of the header gives the document a new one.
func (d *Document) Decoder() *esm.Decoder { return d.decoder }

// Refresh reads the header again, as is needed after a change of its Flags. Other changes of it are noticed.
func (d *Document) Refresh() error {
	encoded := d.appendRecord(nil, d.Header)
	header, err := esm.ReadHeader(bytes.NewReader(encoded), int64(len(encoded)))
	if err != nil {
		return err
	}
	decoder, err := esm.NewDecoder(header, d.options)
	if err != nil {
		return err
	}
	if d.textPage != codepage.Default {
		context := decoder.Context() // nobody else has this decoder yet
		context.CodePage, context.NamePage = d.textPage, d.options.CodePage
	}
	d.decoder = decoder
	return nil
}

// Records yields every record but the header, in the file's order.
func (d *Document) Records() iter.Seq[*Record] {
	return func(yield func(*Record) bool) {
		for item := range all(d.Items) {
			if item.Record != nil && !yield(item.Record) {
				return
			}
		}
	}
}

// all yields items, and after each group the items in it.
func all(items []Item) iter.Seq[Item] {
	return func(yield func(Item) bool) { visit(items, yield) }
}

func visit(items []Item, yield func(Item) bool) bool {
	for _, item := range items {
		if !yield(item) || item.Group != nil && !visit(item.Group.Items, yield) {
			return false
		}
	}
	return true
}

// Find returns the record with a key such as "012EB7:Skyrim.esm", or with an editor ID in any letter case. If there
// is none, the error matches [esm.ErrNotFound].
func (d *Document) Find(name string) (*Record, error) {
	key, notKey := esm.ParseFormKey(name)
	for record := range d.Records() {
		if notKey == nil {
			own := record.Key()
			if own.Object == key.Object && strings.EqualFold(own.Plugin, key.Plugin) {
				return record, nil
			}
			continue
		}
		decoded, err := record.Decode()
		if err != nil {
			return nil, err
		}
		if name != "" && strings.EqualFold(decoded.Root().Get("editor_id").Text(), name) {
			return record, nil
		}
	}
	return nil, fmt.Errorf("%w in %s: %q", esm.ErrNotFound, d.Name(), name)
}
