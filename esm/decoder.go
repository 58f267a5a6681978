package esm

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// DecodeOptions says how to read the fields of a plugin that is not in a load order.
type DecodeOptions struct {
	// Name is the plugin's file name, which the keys of its own records have.
	Name string
	// Game is the game whose layouts apply. If it is not set, the header and Folder must tell.
	Game game.Game
	// Folder, if not nil, is the folder that the plugin lies in. It supplies the string tables, xEdit's .cpoverride
	// mark, the scales of Starfield's masters, and the game's main master as a sign of the game.
	Folder fs.FS
	// Language chooses the string tables and, with the game, the encoding of text.
	Language Language
	// CodePage overrides that encoding.
	CodePage codepage.CodePage
	// MasterScales gives the scales of Starfield's masters by name. It outranks Folder. A master that is in
	// neither has the scale that its extension implies; if the map is nil, [Decoder.Warnings] says so.
	MasterScales map[string]game.Scale
}

// ErrUnknownGame says that neither a plugin nor its folder tells which game's layouts apply.
var ErrUnknownGame = errors.New("the game cannot be told from the plugin or its folder; name it with --game")

// Decoder reads the fields of one plugin's records, and spells its FormIDs as keys. It is safe for concurrent use.
type Decoder struct {
	plugin  *Plugin
	ordered bool // the plugin is in a load order
	byIndex bool // see [Decoder.ByIndex]
	context schema.Context

	asFallout4 schema.Context // see [Decoder.typedContext]
}

// NewDecoder returns the decoder of a plugin by itself. If the game cannot be told, it returns [ErrUnknownGame]
// together with a decoder that shows the frames of subrecords and leaves their data undecoded.
func NewDecoder(h *Header, options DecodeOptions) (*Decoder, error) {
	g, err := h.tellGame(options)
	order := &LoadOrder{
		game: g, byName: map[string]*Plugin{},
		options: Options{Strings: options.Folder, Language: options.Language, CodePage: options.CodePage},
	}
	p := order.newPlugin(Source{Name: options.Name, File: &File{Header: *h}, Marked: markBeside(options)})
	for _, raw := range h.Masters {
		name := p.editorIDPage().Decode(raw)
		master := &Plugin{Name: name, order: order}
		if g.Plugins().MastersByScale {
			order.findScale(master, p, options)
		}
		p.addMaster(master)
	}
	return newDecoder(p, false), err
}

// Decoder returns the decoder of a plugin in a load order. Its keys are those of [LoadOrder.Key].
func (p *Plugin) Decoder() *Decoder {
	p.decoderOnce.Do(func() { p.decoder = newDecoder(p, true) })
	return p.decoder
}

func newDecoder(p *Plugin, ordered bool) *Decoder {
	d := &Decoder{plugin: p, ordered: ordered}
	d.context = schema.Context{
		Game: p.order.game, Localized: p.Localized, CodePage: p.CodePage(), NamePage: p.editorIDPage(),
		Key: func(id uint32) string { return d.Key(FormID(id)).String() },
		ID:  d.parseKey,
		String: func(table schema.Table, id uint32) (string, bool) {
			return p.lookUp(TableKind(table), id)
		},
	}
	d.asFallout4 = d.context
	d.asFallout4.Game = game.Fallout4
	return d
}

// ByIndex returns a decoder whose keys follow from a FormID's master index alone, as other readers spell them. It
// makes no exception for the forms that are built into the game.
func (d *Decoder) ByIndex() *Decoder {
	indexed := newDecoder(d.plugin, false)
	indexed.byIndex = true
	return indexed
}

// tellGame chooses among the games that a header fits. A plugin that both editions of Skyrim load is read as the
// later one's, whose layouts include the earlier one's; so is one that needs New Vegas's master and Fallout 3's.
func (h *Header) tellGame(options DecodeOptions) (game.Game, error) {
	if options.Game != game.Unknown {
		if h.headerSize != 0 && (h.headerSize == shortHeader) != (options.Game == game.Oblivion) {
			return game.Unknown, fmt.Errorf("it is not a plugin for %s: %s", options.Game.Title(), h.looksLike())
		}
		return options.Game, nil
	}
	games := h.Games()
	if len(games) == 0 {
		games = game.All()[1:]
	}
	near := slices.DeleteFunc(slices.Clone(games), func(g game.Game) bool {
		master := g.MainMaster()
		return len(games) == 1 || !strings.EqualFold(options.Name, master) && !holds(options.Folder, master)
	})
	if len(near) > 0 {
		games = near
	}
	bothSkyrims := slices.Equal(games, []game.Game{game.Skyrim, game.SkyrimSE})
	bothFallouts := slices.Equal(games, []game.Game{game.Fallout3, game.FalloutNV})
	if len(games) == 1 || bothSkyrims || bothFallouts {
		return games[len(games)-1], nil
	}
	return game.Unknown, ErrUnknownGame
}

// openBeside opens a file in a plugin's folder, in any letter case.
func openBeside(folder fs.FS, name string) (fs.File, error) {
	if folder == nil || strings.ContainsAny(name, `/\`) {
		return nil, fs.ErrNotExist
	}
	file, err := folder.Open(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	entries, _ := fs.ReadDir(folder, ".") // a folder that cannot be listed has no match
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return folder.Open(entry.Name())
		}
	}
	return nil, fs.ErrNotExist
}

func holds(folder fs.FS, name string) bool {
	file, err := openBeside(folder, name)
	return err == nil && file.Close() == nil
}

// markBeside returns the encoding that a .cpoverride file names. A load order reports one that is unreadable.
func markBeside(options DecodeOptions) codepage.CodePage {
	name := trimGhost(options.Name)
	mark := name[:max(strings.LastIndexByte(name, '.'), 0)] + ".cpoverride"
	if options.Folder == nil {
		return codepage.Default
	}
	file, err := options.Folder.Open(mark)
	if err != nil {
		return codepage.Default
	}
	defer file.Close()
	page, _ := ParseMark(file)
	return page
}

// findScale reads the scale of a plugin's master from its header. One that is not at hand has the scale that its
// name implies.
func (o *LoadOrder) findScale(master, of *Plugin, options DecodeOptions) {
	scale, given := options.MasterScales[master.Name]
	if given {
		master.Scale = scale
		return
	}
	h, err := headerBeside(options.Folder, master.Name)
	if err == nil {
		master.Scale = h.Kind(o.game, master.Name).Scale
		return
	}
	master.Scale = new(Header).Kind(o.game, master.Name).Scale
	certain := master.Scale != game.Full || strings.EqualFold(master.Name, o.game.MainMaster())
	if !certain && options.MasterScales == nil {
		o.warnOfScale(master, of)
	}
}

func (o *LoadOrder) warnOfScale(master, of *Plugin) {
	o.log.warnf(WarnAssumedScale, "%s is absent and is taken to be %s; if it is not, the IDs in %s are misread",
		master.Name, master.Scale, of.Name)
}

func headerBeside(folder fs.FS, name string) (*Header, error) {
	file, err := openBeside(folder, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	r, canSeek := file.(io.ReaderAt)
	if err != nil || !canSeek {
		return nil, errors.Join(err, errors.ErrUnsupported)
	}
	return ReadHeader(r, info.Size())
}

// Game returns the game whose layouts apply.
func (d *Decoder) Game() game.Game { return d.context.Game }

// Kind returns what the plugin's flags and extension mean to the game.
func (d *Decoder) Kind() Kind { return d.plugin.Kind }

// Context returns what package schema needs to know of the plugin. It must not be changed.
func (d *Decoder) Context() *schema.Context { return &d.context }

// Masters returns the plugin's masters in the header's order, each with the scale that its IDs are numbered by.
func (d *Decoder) Masters() []*Plugin { return slices.Clone(d.plugin.Masters) }

// Warnings returns a [WarnAssumedScale] for each of Starfield's masters whose scale had to be assumed.
func (d *Decoder) Warnings() []diag.Warning {
	return slices.DeleteFunc(d.plugin.order.log.sorted(), func(w diag.Warning) bool { return w.Code != WarnAssumedScale })
}

// Decode matches a record with its layout. The result borrows the record's data.
func (d *Decoder) Decode(record Record, into *schema.Record) {
	into.Decode(&d.context, record.schemaHeader(), record.Data)
}

// Labelled returns a decoder that spells a link as its key followed by what a function says of that key, such as the
// target's editor ID. Where the function returns "", the key stands alone.
func (d *Decoder) Labelled(label func(FormKey) string) *Decoder {
	labelled := *d
	labelled.context.Key = func(id uint32) string {
		key := d.Key(FormID(id))
		return strings.TrimSpace(key.String() + " " + label(key))
	}
	return &labelled
}

func (h *RecordHeader) schemaHeader() schema.Header {
	return schema.Header{Type: string(h.Type), Version: h.Version, Flags: uint32(h.Flags)}
}

// Key returns the key of a FormID that is written in the plugin, or the zero key for 0. An index past the list of
// masters means the plugin itself, and a value below 0x800 is a form that is built into the game.
func (d *Decoder) Key(raw FormID) FormKey {
	p := d.plugin
	if raw == 0 {
		return FormKey{}
	}
	if d.ordered {
		key := p.order.Key(p.Resolve(raw))
		if key != (FormKey{}) {
			return key
		}
	}
	owner := p.numbering.owner(raw)
	if owner == nil {
		owner = p
	}
	if raw < firstObject && p.order.game != game.Unknown && !d.byIndex {
		return FormKey{p.order.game.MainMaster(), uint32(raw)}
	}
	return FormKey{owner.Name, uint32(raw) & d.numberedAs(owner).MaxObject()}
}

// numberedAs returns the scale by which the plugin's own file numbers a master or itself.
func (d *Decoder) numberedAs(owner *Plugin) game.Scale {
	if d.Game().Plugins().MastersByScale {
		return owner.Scale
	}
	return game.Full
}

// FormID returns the FormID by which the plugin names the record with a key. The key's plugin must be one of its
// masters or itself.
func (d *Decoder) FormID(key FormKey) (FormID, error) {
	p := d.plugin
	if key.Object < firstObject && strings.EqualFold(key.Plugin, d.Game().MainMaster()) {
		return FormID(key.Object), nil
	}
	owner := p
	at := slices.IndexFunc(p.Masters, func(master *Plugin) bool { return strings.EqualFold(master.Name, key.Plugin) })
	if at >= 0 {
		owner = p.Masters[at]
	} else if !strings.EqualFold(key.Plugin, p.Name) {
		return 0, fmt.Errorf("%.80q is neither %s nor one of its masters", key.Plugin, p.escapedName())
	}
	scale := d.numberedAs(owner)
	if key.Object > scale.MaxObject() {
		return 0, fmt.Errorf("%s is past the range of a %s plugin", key, scale)
	}
	slot := Slot{scale, slices.Index(p.numbering[scale], owner)}
	if owner == p {
		slot.Index = len(p.numbering[scale])
	}
	return slot.FormID(key.Object), nil
}

func (d *Decoder) parseKey(text string) (uint32, error) {
	key, err := ParseFormKey(text)
	if err != nil {
		return 0, err
	}
	id, err := d.FormID(key)
	return uint32(id), err
}

// Links returns the keys of the other records that a decoded record uses, sorted and each once.
func (d *Decoder) Links(own FormID, record *schema.Record) []FormKey {
	keys := []FormKey{}
	self := d.Key(own)
	for link := range record.Root().Links() {
		id := FormID(link.Int())
		if id != 0 && id != noForm && d.Key(id) != self {
			keys = append(keys, d.Key(id))
		}
	}
	slices.SortFunc(keys, func(a, b FormKey) int {
		return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Plugin, b.Plugin))
	})
	return slices.Compact(keys)
}

// noForm stands for no record in some links, as 0 does in the others.
const noForm FormID = 0xFFFFFFFF
