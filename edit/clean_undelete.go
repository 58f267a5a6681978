package edit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/modrules"
)

const (
	player  = "00000014" // a built-in reference that is never disabled
	sunkenZ = "-30000"   // below any landscape

	hasTreeLOD esm.Flags = 0x40 // of a tree in New Vegas
)

// undeleteAll restores and disables deleted references, and reports whether there was one that it could.
func (c *cleaner) undeleteAll(deleted []esm.Form) (bool, error) {
	c.report.StillDeleted = []Refusal{}
	before := len(c.report.Undeleted)
	var moving []*document.Record
	homes := map[*document.Record]*document.Record{}
	worldCells := map[esm.FormID]*document.Record{}
	for _, form := range deleted {
		record := c.records[form.ID][0]
		restored, err := c.restore(form)
		var home *document.Record
		if err == nil && c.becomesPersistent(restored) && form.Flags&esm.FlagPersistent == 0 {
			home = c.persistentHome(form, worldCells)
		}
		if err == nil {
			restored.Flags = restored.Flags&^esm.FlagPersistent | form.Flags&esm.FlagPersistent
			err = disable(restored, c.sinks() && home == nil && restored.Flags&esm.FlagPersistent == 0)
		}
		if err != nil {
			c.report.StillDeleted = append(c.report.StillDeleted, Refusal{recordOf(record), err.Error()})
			continue
		}
		*record = *restored
		c.report.Undeleted = append(c.report.Undeleted, recordOf(record))
		if home != nil {
			moving, homes[record] = append(moving, record), home
		}
	}
	var err error
	if len(moving) > 0 {
		err = c.file.MakePersistent(moving, func(record *document.Record) *document.Record { return homes[record] })
	}
	return len(c.report.Undeleted) > before, err
}

// sinks reports whether xEdit puts the game's undeleted references below the ground, if they are not persistent.
func (c *cleaner) sinks() bool {
	return c.order.Game() != game.Fallout3 && c.order.Game() != game.FalloutNV
}

// becomesPersistent reports whether a restored reference is persistent in its master, or is an actor, which xEdit
// makes persistent in every game after Oblivion.
func (c *cleaner) becomesPersistent(r *document.Record) bool {
	isActor := r.Type == "ACHR" || r.Type == "ACRE"
	return r.Flags&esm.FlagPersistent != 0 || isActor && c.order.Game() != game.Oblivion
}

// restore returns a deleted reference as the last of the plugin's masters has it. If none has it, the subrecords that
// the deleted record has kept must do. The error says why neither is possible.
func (c *cleaner) restore(form esm.Form) (*document.Record, error) {
	if len(c.records[form.ID]) > 1 {
		return nil, errors.New("the plugin has two records with its ID")
	}
	restored := *c.records[form.ID][0]
	restored.Flags &^= esm.FlagDeleted
	owner := c.order.Owner(form.ID)
	source, found := c.lastInMasters(form.ID)
	switch {
	case found && source.Type != form.Type:
		return nil, fmt.Errorf("it is a %s in %s", source.Type, source.Plugin)
	case found:
		if err := c.copyInto(&restored, source); err != nil {
			return nil, fmt.Errorf("it cannot be copied from %s: %w", source.Plugin, err)
		}
	case owner != c.plugin && modrules.HasRecords(owner):
		return nil, fmt.Errorf("%s has no such record to restore", owner)
	}
	decoded, err := restored.Decode()
	if err != nil {
		return nil, err
	}
	base := esm.FormID(decoded.Root().Get("base").Int())
	if base == 0 {
		return nil, errors.New("neither it nor a master at hand says which object it places")
	}
	placed, _ := c.lastInMasters(c.plugin.Resolve(base))
	if c.order.Game() == game.FalloutNV && placed.Type == "TREE" && placed.Flags&hasTreeLOD != 0 {
		return nil, errors.New("it places a tree with distant models, which xEdit leaves deleted in New Vegas too")
	}
	return &restored, nil
}

// lastInMasters returns the last version of a record among the plugin's masters that has content of its own.
func (c *cleaner) lastInMasters(id esm.FormID) (esm.Form, bool) {
	for _, version := range slices.Backward(c.order.Versions(id)) {
		if c.masters[version.Plugin] && !version.Deleted() && !version.Partial() {
			return version, true
		}
	}
	return esm.Form{}, false
}

// disable makes a reference stay disabled even if a save has it enabled: it takes the opposite of the player's state.
func disable(r *document.Record, sink bool) error {
	r.Flags |= esm.FlagInitiallyDisabled
	values := [][2]string{{"enable_parent.reference", player}, {"enable_parent.flags", "opposite"}}
	if sink {
		values = append(values, [2]string{"placement.position.z", sunkenZ})
	} else if _, err := r.Get("placement.position.z"); err != nil {
		values = append(values, [2]string{"placement.position.z", "0"}) // every reference has a place
	}
	err := r.Edit(func(draft *schema.Draft) error {
		faults := []error{removeParts(draft, "enable_parent", "teleport")}
		for _, value := range values {
			faults = append(faults, draft.Set(value[0], value[1]))
		}
		return errors.Join(faults...)
	})
	if flags, _ := r.Get("enable_parent.flags"); err == nil && flags != "opposite" {
		return errors.New("its subrecords do not fit their layout")
	}
	return err
}

// persistentHome returns the cell that holds a reference once it is persistent, or nil if that is not at hand.
func (c *cleaner) persistentHome(form esm.Form, worldCells map[esm.FormID]*document.Record) *document.Record {
	cell, found := c.order.Winner(form.Cell())
	switch {
	case !found || c.records[cell.ID] == nil:
		return nil
	case cell.World() == 0:
		return c.records[cell.ID][0]
	}
	home, known := worldCells[cell.World()]
	if !known {
		home = c.persistentCell(cell.World())
		worldCells[cell.World()] = home
	}
	return home
}

// persistentCell returns the plugin's version of a worldspace's persistent cell, which it copies if it has none.
func (c *cleaner) persistentCell(world esm.FormID) *document.Record {
	for cell := range c.order.WorldCells(world) {
		if !cell.IsPersistentCell() {
			continue
		}
		if own := c.records[cell.ID]; own != nil {
			return own[0]
		}
		source, found := c.lastInMasters(cell.ID)
		copied := c.file.NewRecord("CELL", 0)
		if !found || c.records[world] == nil || c.copyInto(copied, source) != nil {
			continue
		}
		options := document.AddOptions{Key: cell.Key(), Parent: c.records[world][0], Persistent: true}
		added, err := c.file.Add("CELL", options)
		if err != nil { // the plugin cannot name the cell
			continue
		}
		copied.FormID = added.FormID
		*added = *copied
		c.report.Added = append(c.report.Added, recordOf(added))
		return added
	}
	return nil
}

// copyInto gives a record the content of a master's version, with links and texts as the plugin stores them.
func (c *cleaner) copyInto(target *document.Record, source esm.Form) error {
	record, err := source.Read()
	if err != nil {
		return err
	}
	data, err := c.relinked(source.Plugin, record)
	if err != nil {
		return err
	}
	// Read as if it were not localised, a record shows where its texts are, be they texts or the IDs of texts.
	inline := *c.plugin.Decoder().Context()
	inline.Localized = false
	var decoded schema.Record
	decoded.Decode(&inline, schema.Header{
		Type: string(record.Type), Version: record.Version, Flags: uint32(record.Flags),
	}, data)
	texts := map[int]string{}
	for value := range decoded.Prose() {
		texts[value.Offset()] = source.Plugin.Text(esm.Subrecord{Data: value.Bytes()}, esm.Strings)
		if c.plugin.Localized { // its tables lack the text, so it gets the ID 0: three NULs and the closing one
			texts[value.Offset()] = "\x00\x00\x00"
		}
	}
	data, err = decoded.WithTexts(texts)
	if err != nil {
		return err
	}
	target.Flags |= record.Flags &^ esm.FlagCompressed
	target.Version = record.Version
	return target.SetData(data)
}

// relinked returns the data of a master's record with each link as the plugin numbers it.
func (c *cleaner) relinked(master *esm.Plugin, record esm.Record) ([]byte, error) {
	from, to := master.Decoder(), c.plugin.Decoder()
	var decoded schema.Record
	from.Decode(record, &decoded)
	data := slices.Clone(record.Data)
	for link := range decoded.Root().Links() {
		if isNull(esm.FormID(link.Int())) {
			continue
		}
		id, err := to.FormID(from.Key(esm.FormID(link.Int())))
		if err != nil {
			return nil, err
		}
		binary.LittleEndian.PutUint32(data[link.Offset():], uint32(id))
	}
	return data, field.Walk(decoded.Fields(0), func(path field.Path, f field.Field) error {
		for at := 0; f.Is(field.Undecoded) && at+4 <= len(f.Data); at++ {
			old := esm.FormID(binary.LittleEndian.Uint32(f.Data[at:]))
			id, _ := to.FormID(from.Key(old)) // one that the plugin cannot name gives 0
			if _, exists := c.lastInMasters(master.Resolve(old)); exists && id != old {
				return fmt.Errorf("%s: %w", path, document.ErrUndecoded)
			}
		}
		return nil
	})
}

// isNull reports whether a link names no record.
func isNull(id esm.FormID) bool { return id == 0 || id == 0xFFFFFFFF }
