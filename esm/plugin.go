package esm

import (
	"fmt"
	"iter"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/text"
)

// Plugin is a plugin in a load order. Its fields must not be changed.
type Plugin struct {
	Name  string
	File  *File // nil for a stand-in
	Index int   // in the load order
	Slot  Slot
	Kind
	Masters []*Plugin // in the header's order

	order      *LoadOrder
	numbering  slots // the masters, as the file's own IDs number them
	ownsLowIDs bool
	chosenPage codepage.CodePage // by the caller, for this plugin alone
	markedPage codepage.CodePage
	damage     error
	chunks     []*chunk
	tables     [3]lazyTable

	decoderOnce sync.Once
	decoder     *Decoder
}

// StandIn reports whether the plugin is an empty stand-in for an absent one.
func (p *Plugin) StandIn() bool { return p.File == nil }

// Err returns the damage for which [Options.AllowDamaged] left the plugin's records out, or nil.
func (p *Plugin) Err() error { return p.damage }

// MarshalText returns the plugin's name.
func (p *Plugin) MarshalText() ([]byte, error) { return []byte(p.Name), nil }

// String returns the plugin's name.
func (p *Plugin) String() string { return p.Name }

func (p *Plugin) header() *Header {
	if p.StandIn() {
		return &Header{}
	}
	return &p.File.Header
}

func (p *Plugin) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", p.escapedName(), err)
}

func (p *Plugin) escapedName() string { return text.Escape(p.Name) }

func (p *Plugin) addMaster(master *Plugin) {
	scale := game.Full
	if p.order.game.Plugins().MastersByScale {
		scale = master.Scale
	}
	p.Masters = append(p.Masters, master)
	p.numbering[scale] = append(p.numbering[scale], master)
}

// Resolve returns the runtime ID for an ID that is written in this plugin.
func (p *Plugin) Resolve(raw FormID) FormID {
	if raw < firstObject {
		return raw
	}
	if object := raw & 0xFFFFFF; object < firstObject && !p.ownsLowIDs {
		return object
	}
	owner := p.numbering.owner(raw)
	switch {
	case owner != nil:
	case p.Update:
		owner = p.Masters[0]
	default:
		owner = p
	}
	return owner.Slot.FormID(uint32(raw))
}

// Forms returns the plugin's records in file order, whether they win or not.
func (p *Plugin) Forms() iter.Seq[Form] {
	return func(yield func(Form) bool) {
		for _, c := range p.chunks {
			for i := range c.entries {
				if !yield(c.form(i)) {
					return
				}
			}
		}
	}
}

// IDUse describes the IDs of a plugin's records. IDs are as the file has them.
type IDUse struct {
	New       int // records in the plugin's own ID space
	Overrides int // records in a master's, injected ones included
	// PastMasters counts the new records whose index is greater than the plugin's own.
	PastMasters int
	// OutOfRange counts the new records whose object ID the plugin's scale cannot hold.
	// In an update plugin that is all of them.
	OutOfRange int
	// Examples holds the first few of those.
	Examples []FormID
	// FitsLight and FitsMedium say that the game has that scale, and that every new record lies in its range.
	FitsLight, FitsMedium bool
}

// IDUse reads the headers of the plugin's records, and says how their IDs fit the scales.
func (p *Plugin) IDUse() (IDUse, error) {
	if p.StandIn() || p.damage != nil {
		return IDUse{}, nil
	}
	rules := p.order.game.Plugins()
	use := IDUse{FitsLight: rules.LightFlag != 0, FitsMedium: rules.MediumFlag != 0}
	least, mask := uint32(firstObject), game.Full.MaxObject()
	if p.header().allowsLowIDs(p.order.game) {
		least = rules.FirstLowID
	}
	if rules.MastersByScale {
		mask = p.Scale.MaxObject()
	}
	w := p.File.Walk()
	for w.Next() {
		h, isRecord := w.Header()
		if !isRecord {
			continue
		}
		if p.numbering.owner(h.FormID) != nil {
			use.Overrides++
			continue
		}
		use.New++
		if !rules.MastersByScale && int(h.FormID>>24) > len(p.Masters) {
			use.PastMasters++
		}
		fits := func(s game.Scale) bool {
			object := uint32(h.FormID) & mask
			return s == game.Full || object >= least && object <= s.MaxObject()
		}
		use.FitsLight, use.FitsMedium = use.FitsLight && fits(game.Light), use.FitsMedium && fits(game.Medium)
		if p.Update || !fits(p.Scale) {
			use.OutOfRange++
			if len(use.Examples) < maxWarnings {
				use.Examples = append(use.Examples, h.FormID)
			}
		}
	}
	return use, p.wrap(w.Err())
}
