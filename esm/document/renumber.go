package document

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
)

// ErrUndecoded is matched by the error for bytes that no layout explains and that might hold an ID which has to change.
var ErrUndecoded = errors.New("bytes that are not decoded might hold a FormID that has to change")

// noForm stands for no record in some links, as 0 does in the others.
const noForm esm.FormID = 0xFFFFFFFF

// Renumber passes each FormID of the plugin through a function: those of records, the labels of groups, and every
// link. A number that only looks like a FormID stays. An interior cell moves to the block that its new ID calls for.
// After an error nothing has changed.
func (d *Document) Renumber(change func(esm.FormID) (esm.FormID, error)) error {
	plan, err := d.planRenumbering(change)
	if err == nil {
		plan.apply()
	}
	return err
}

// renumbering holds the changes that new IDs call for, until all of them are known to be possible.
type renumbering struct {
	document *Document
	change   func(esm.FormID) (esm.FormID, error)
	held     map[esm.FormID]bool // the IDs of the document's records
	cells    map[*Record]bool    // those whose IDs call for other blocks
	steps    []func()
}

func (p *renumbering) apply() {
	for _, step := range p.steps {
		step()
	}
	p.document.used = nil
	p.document.refileInteriors(p.cells)
}

func (d *Document) planRenumbering(change func(esm.FormID) (esm.FormID, error)) (*renumbering, error) {
	p := &renumbering{document: d, change: change, held: map[esm.FormID]bool{}, cells: map[*Record]bool{}}
	for record := range d.Records() {
		p.held[record.FormID] = true
	}
	for item := range all(append([]Item{{Record: d.Header}}, d.Items...)) {
		var err error
		if item.Record != nil {
			err = p.planRecord(item.Record)
		} else if item.Group.Type.HasParent() {
			err = p.planLabel(item.Group)
		}
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *renumbering) newID(old esm.FormID) (esm.FormID, error) {
	if old == 0 || old == noForm {
		return old, nil
	}
	return p.change(old)
}

func (p *renumbering) planLabel(g *Group) error {
	label, err := p.newID(esm.FormID(g.Label))
	if err != nil {
		return fmt.Errorf("the group of %s: %w", g.Type, err)
	}
	p.steps = append(p.steps, func() { g.Label = uint32(label) })
	return nil
}

func (p *renumbering) planRecord(r *Record) error {
	decoded, err := r.Decode()
	if err != nil {
		return err
	}
	id, idErr := p.newID(r.FormID)
	data, linkErr := p.relink(decoded)
	for _, err := range []error{idErr, linkErr, p.checkUndecoded(decoded)} {
		if err != nil {
			return fmt.Errorf("%s: %w", r, err)
		}
	}
	if r.Type == "CELL" && uint32(id^r.FormID)&game.Full.MaxObject() != 0 {
		p.cells[r] = true
	}
	p.steps = append(p.steps, func() {
		r.FormID = id
		if data != nil {
			r.data, r.packed = data, nil
		}
	})
	return nil
}

// relink returns a copy of a record's data with new links, or nil if none changes.
func (p *renumbering) relink(decoded *schema.Record) ([]byte, error) {
	var data []byte
	for link := range decoded.Root().Links() {
		old := esm.FormID(link.Int())
		id, err := p.newID(old)
		if err != nil {
			return nil, err
		}
		if id == old {
			continue
		}
		if data == nil {
			data = slices.Clone(decoded.Root().Bytes())
		}
		le.PutUint32(data[link.Offset():], uint32(id))
	}
	return data, nil
}

// reflectionMagic begins the data in which Starfield stores whole objects of its engine, with their links.
const reflectionMagic = "BETH"

// checkUndecoded fails if any four undecoded bytes in a row are an ID that would change.
func (p *renumbering) checkUndecoded(decoded *schema.Record) error {
	reflects := p.document.options.Game == game.Starfield
	if decoded.Undecoded() == 0 && !reflects {
		return nil
	}
	return field.Walk(decoded.Fields(0), func(path field.Path, f field.Field) error {
		suspect := f.Is(field.Undecoded) || reflects && bytes.HasPrefix(f.Data, []byte(reflectionMagic))
		for at := 0; suspect && at+4 <= len(f.Data); at++ {
			if p.mightChange(esm.FormID(le.Uint32(f.Data[at:]))) {
				return fmt.Errorf("%s: %w", path, ErrUndecoded)
			}
		}
		return nil
	})
}

// mightChange reports whether a number could be the ID of a record that gets another.
func (p *renumbering) mightChange(id esm.FormID) bool {
	d := p.document
	inMaster := id != 0 && d.decoder.Key(id).Plugin != d.Name()
	if !inMaster && !p.held[id] {
		return false
	}
	changed, err := p.newID(id)
	return err != nil || changed != id
}

// Masters returns the names of the plugin's masters in the header's order.
func (d *Document) Masters() []string {
	var names []string
	for _, master := range d.decoder.Masters() {
		names = append(names, master.Name)
	}
	return names
}

func (d *Document) masterIndex(name string) int {
	return slices.IndexFunc(d.Masters(), func(master string) bool { return strings.EqualFold(master, name) })
}

// AddMaster appends a master, unless the plugin has it, and renumbers the plugin's own records to make room.
// In Starfield, it and [Document.RemoveMaster] need the scale of every master; see [esm.DecodeOptions].
func (d *Document) AddMaster(name string) error {
	const most = 0xFD // the indexes from there on mean medium and light plugins
	switch {
	case d.masterIndex(name) >= 0:
		return nil
	case name == "" || strings.ContainsAny(name, `/\:`) || strings.EqualFold(name, d.Name()):
		return fmt.Errorf("%q cannot be a master of %s", name, d.Name())
	case len(d.Masters()) >= most && !d.options.Game.Plugins().MastersByScale:
		return fmt.Errorf("%s has %d masters, and cannot number more", d.Name(), most)
	}
	return d.changeMasters(func(header *schema.Draft) error {
		master := fmt.Sprintf("masters[%d]", len(d.Masters()))
		err := header.Set(master+".file", name)
		if err == nil && d.options.Game != game.Starfield {
			err = header.Set(master+".file_size", "0")
		}
		return err
	})
}

// RemoveMaster removes a master that nothing in the plugin uses, and renumbers what comes after it. If something
// does use it, the error names that record.
func (d *Document) RemoveMaster(name string) error {
	at := d.masterIndex(name)
	if at < 0 {
		return fmt.Errorf("%q is not a master of %s", name, d.Name())
	}
	return d.changeMasters(func(header *schema.Draft) error { return header.Remove(fmt.Sprintf("masters[%d]", at)) })
}

// changeMasters edits the header's list of masters, and gives each key the ID that it has under the new list.
func (d *Document) changeMasters(edit func(*schema.Draft) error) error {
	trial := &Document{options: d.options, decoder: d.decoder}
	header := *d.Header
	header.document, trial.Header = trial, &header
	err := header.Edit(edit)
	if err != nil {
		return err
	}
	doubts := slices.Concat(d.decoder.Warnings(), trial.decoder.Warnings())
	if len(doubts) > 0 {
		return fmt.Errorf("the masters cannot be changed: %s; put it beside the plugin, or give MasterScales",
			doubts[0].Message)
	}
	plan, err := d.planRenumbering(func(old esm.FormID) (esm.FormID, error) {
		key := d.decoder.Key(old)
		id, err := trial.decoder.FormID(key)
		if err != nil {
			return 0, fmt.Errorf("it uses %s", key)
		}
		return id, nil
	})
	if err != nil {
		return err
	}
	plan.apply()
	return d.Header.Edit(edit)
}
