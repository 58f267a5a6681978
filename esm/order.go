package esm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// Source is a plugin to load.
type Source struct {
	Name string // the file's base name; a .ghost suffix is dropped
	File *File  // nil for an empty stand-in
	// CodePage is the encoding of this plugin's text. It outranks every mark and the order's options.
	CodePage codepage.CodePage
	// Marked is the encoding that a .cpoverride file beside the plugin names; see [ParseMark].
	Marked codepage.CodePage
}

// Options adjust [NewLoadOrder]. The zero value is strict, and reads English text.
type Options struct {
	// AllowMissingMasters gives each absent master an empty stand-in, which loads just before the first plugin
	// that needs it. The stand-in of the game's main master loads first.
	AllowMissingMasters bool
	// AllowLateMasters accepts a master that loads after a plugin that needs it, so that such an order can be shown.
	AllowLateMasters bool
	// AllowTooMany accepts more plugins than the game has slots for, likewise. Those left over have [NoSlot], their
	// records are left out, and [LoadOrder.Errors] says so.
	AllowTooMany bool
	// AllowDamaged accepts a plugin whose groups are cut short or corrupt. It keeps its slot, all its records are
	// left out, and [Plugin.Err] says why.
	AllowDamaged bool
	// Strings is the Data folder, whose Strings folder holds the tables of localised plugins. They are read on demand.
	Strings fs.FS
	// Language chooses the string tables and, with the game, the encoding of text.
	Language Language
	// CodePage overrides that encoding.
	CodePage codepage.CodePage
	// Workers bounds the goroutines that read plugins. Zero means one for each processor.
	Workers int
}

// MasterError says that a plugin's master is absent or loads too late.
type MasterError struct {
	Plugin, Master string
	Late           bool // the master is there, but does not load before the plugin
}

// Error implements error.
func (e *MasterError) Error() string {
	plugin, master := text.Escape(e.Plugin), text.Escape(e.Master)
	switch {
	case !e.Late:
		return fmt.Sprintf("%s needs its master %s, which is missing", plugin, master)
	case strings.EqualFold(plugin, master):
		return fmt.Sprintf("%s names itself as its master", plugin)
	}
	return fmt.Sprintf("%s needs its master %s, which loads after it", plugin, master)
}

// masterErrors is several faults as one error of one line.
type masterErrors []error

func (e masterErrors) Unwrap() []error { return e }

func (e masterErrors) Error() string {
	return strings.ReplaceAll(errors.Join(e...).Error(), "\n", "; ")
}

// LoadOrder is a list of plugins merged as the game merges them: of the versions of a record, the last one wins.
type LoadOrder struct {
	game    game.Game
	options Options
	plugins []*Plugin
	byName  map[string]*Plugin
	slots   slots
	index
	lazy    lazyIndexes
	log     warningLog
	enabled sync.Map // from FormID to bool, for the enable parents met so far
}

// NewLoadOrder loads the plugins in the order given and indexes their records. A name given twice loads once, at its
// first place. The files must stay open while the order is used, and the caller closes them.
//
// Faults with masters are returned together, each as a [*MasterError].
func NewLoadOrder(ctx context.Context, g game.Game, sources []Source, options Options) (*LoadOrder, error) {
	if !slices.Contains(game.All(), g) {
		return nil, errors.New("a load order needs a game, since the flags of a plugin mean different things in each")
	}
	o := &LoadOrder{game: g, options: options, byName: map[string]*Plugin{}}
	for _, source := range sources {
		if o.Plugin(source.Name) != nil {
			continue
		}
		if f := source.File; f != nil && (f.Header.headerSize == shortHeader) != (g == game.Oblivion) {
			return nil, fmt.Errorf("%s is not a plugin for %s: %s",
				text.Escape(source.Name), g.Title(), f.Header.looksLike())
		}
		o.plugins = append(o.plugins, o.newPlugin(source))
	}
	if err := o.linkMasters(); err != nil {
		return nil, err
	}
	if err := o.assignSlots(); err != nil {
		return nil, err
	}
	if err := o.buildIndex(ctx); err != nil {
		return nil, err
	}
	return o, nil
}

func (h *Header) looksLike() string {
	if games := h.Games(); len(games) > 0 {
		return "its header is that of " + games[0].Title()
	}
	return "its header has another layout"
}

func (o *LoadOrder) newPlugin(source Source) *Plugin {
	p := &Plugin{Name: trimGhost(source.Name), File: source.File, order: o}
	h := p.header()
	p.Kind = h.Kind(o.game, p.Name)
	p.chosenPage = source.CodePage
	described, err := h.MarkedCodePage()
	if err != nil && p.chosenPage == codepage.Default {
		o.log.warnf(WarnEncoding, "%s: %v", p.Name, err)
	}
	p.markedPage = cmp.Or(described, source.Marked)
	p.ownsLowIDs = h.allowsLowIDs(o.game) && len(h.Masters) > 0
	o.byName[strings.ToLower(p.Name)] = p
	return p
}

// master returns the decoded name of a master, and the plugin if it is in the order.
func (o *LoadOrder) master(of *Plugin, raw string) (string, *Plugin) {
	for _, page := range []codepage.CodePage{codepage.Windows1252, of.CodePage(), o.options.CodePage, codepage.UTF8} {
		if p := o.Plugin(page.Decode(raw)); p != nil {
			return page.Decode(raw), p
		}
	}
	return of.editorIDPage().Decode(raw), nil
}

func (o *LoadOrder) linkMasters() error {
	var faults masterErrors
	var linked []*Plugin
	loaded := map[*Plugin]bool{}
	for _, p := range o.plugins {
		for _, raw := range p.header().Masters {
			name, master := o.master(p, raw)
			switch {
			case len(faults) == maxWarnings:
			case master == nil && o.options.AllowMissingMasters && len(linked) <= maxMasters:
				master = o.newPlugin(Source{Name: name})
				place := len(linked)
				if strings.EqualFold(name, o.game.MainMaster()) {
					place = 0
				} else if o.game.Plugins().MastersByScale {
					o.warnOfScale(master, p)
				}
				linked, loaded[master] = slices.Insert(linked, place, master), true
			case master == nil:
				faults = append(faults, &MasterError{Plugin: p.Name, Master: name})
			case !loaded[master] && !o.options.AllowLateMasters:
				faults = append(faults, &MasterError{Plugin: p.Name, Master: master.Name, Late: true})
			}
			if master != nil {
				p.addMaster(master)
			}
		}
		linked, loaded[p] = append(linked, p), true
	}
	o.plugins = linked
	if faults != nil {
		return faults
	}
	return nil
}

func (o *LoadOrder) assignSlots() error {
	for i, p := range o.plugins {
		p.Index, p.Slot = i, Slot{p.Scale, len(o.slots[p.Scale])}
		o.slots[p.Scale] = append(o.slots[p.Scale], p)
	}
	// FD and FE are full slots only while no medium or light plugin needs them.
	medium, light := min(len(o.slots[game.Medium]), 1), min(len(o.slots[game.Light]), 1)
	for scale, limit := range [...]int{game.Full: 255 - light - medium, game.Medium: 256, game.Light: 4096} {
		used := o.slots[scale]
		if len(used) <= limit {
			continue
		}
		err := fmt.Errorf("%d %s plugins are active and %s has slots for %d: %s is the first without one",
			len(used), game.Scale(scale), o.game.Title(), limit, used[limit].escapedName())
		if !o.options.AllowTooMany {
			return err
		}
		o.log.passOver(err)
		for _, p := range used[limit:] {
			p.Slot.Index = NoSlot
		}
		o.slots[scale] = used[:limit]
	}
	if full := o.slots[game.Full]; medium > 0 && len(full) > 0xFD {
		full[0xFD].Slot.Index++
		o.slots[game.Full] = slices.Insert(full, 0xFD, nil)
	}
	return nil
}

// Game returns the game whose rules the order follows.
func (o *LoadOrder) Game() game.Game { return o.game }

// Plugins returns the plugins in load order, stand-ins included.
func (o *LoadOrder) Plugins() []*Plugin { return slices.Clone(o.plugins) }

// Plugin returns the plugin with a name, in any letter case, or nil.
func (o *LoadOrder) Plugin(name string) *Plugin { return o.byName[strings.ToLower(trimGhost(name))] }

// Owner returns the plugin in whose slot a runtime ID lies, which is the one that should hold its first version.
// It returns nil if the slot is empty.
func (o *LoadOrder) Owner(id FormID) *Plugin { return o.slots.owner(id) }

// Key returns the key of a runtime ID, or the zero key if the ID is 0 or its slot is empty.
// A built-in form has the name of the game's main master.
func (o *LoadOrder) Key(id FormID) FormKey {
	if id.BuiltIn() {
		return FormKey{o.game.MainMaster(), uint32(id)}
	}
	if p := o.Owner(id); p != nil && id != 0 {
		return FormKey{p.Name, uint32(id) & p.Scale.MaxObject()}
	}
	return FormKey{}
}

// FormID returns the runtime ID of a key. It fails if the key's plugin is not in the order or cannot hold the object.
func (o *LoadOrder) FormID(key FormKey) (FormID, bool) {
	if key.Object < firstObject && strings.EqualFold(key.Plugin, o.game.MainMaster()) {
		return FormID(key.Object), true
	}
	if p := o.Plugin(key.Plugin); p != nil && p.Slot.Index != NoSlot && key.Object <= p.Scale.MaxObject() {
		return p.Slot.FormID(key.Object), true
	}
	return 0, false
}

// Warnings returns what has been found odd so far, sorted. Reading on demand can add to it, as when a string table
// turns out to be missing. Each message names its plugin.
func (o *LoadOrder) Warnings() []diag.Warning { return o.log.sorted() }

// Errors returns the first few faults that the order has gone on past so far: damaged records that a search by
// editor ID could not read, and plugins without a slot.
func (o *LoadOrder) Errors() []error { return o.log.passedOver() }
