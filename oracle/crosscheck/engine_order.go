package crosscheck

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/oracle/facts"
)

func judgeOrder(ctx context.Context, install *datadir.Install, line facts.Facts) comparer {
	standard, theirs := facts.OfOrder(ctx, install), objectOf(line)
	outcome := judge(line.File(), theirs, func(q *quirks) (object, error) {
		if standard.Err() != nil {
			return nil, standard.Err()
		}
		order, err := install.Order(ctx)
		if err != nil {
			return nil, err
		}
		ours := objectOf(standard)
		markPart(ours, Remapping)
		m := newEngineMerge(order, q)
		if q != nil {
			err = m.replace(order, ours)
		}
		for cell := range order.Forms("CELL") {
			markKey(keysAt(ours, "cells"), cell.ID.String(), cell.Offset)
		}
		for _, plugin := range order.Plugins() {
			mine, asked := keysAt(ours, "plugins", plugin.Name), keysAt(theirs, "plugins", plugin.Name)
			err = cmp.Or(err, m.remapAsAsked(ctx, plugin, mine, asked))
		}
		return ours, err
	})
	for i, d := range outcome.found {
		outcome.found[i].Dump = orderCommand(ctx, install, d)
	}
	return outcome
}

// remapAsAsked adds to a plugin's facts the runtime IDs of the records, and of their links, that the other reader has.
func (m *engineMerge) remapAsAsked(ctx context.Context, plugin *esm.Plugin, ours, theirs object) error {
	askedIDs, askedForms := keysAt(theirs, "form_ids"), keysAt(theirs, formsKey)
	if plugin.StandIn() || len(askedIDs)+len(askedForms) == 0 {
		return nil
	}
	resolve := func(raw esm.FormID) esm.FormID { return m.resolve(plugin, raw) }
	reader := formReader{decoder: plugin.Decoder(), resolve: resolve, q: m.q}
	ids, forms := object{}, object{}
	w := plugin.File.Walk()
	for ctx.Err() == nil && w.Next() {
		header, isRecord := w.Header()
		id := header.FormID.String()
		if isRecord && askedIDs[id] != nil {
			ids[id] = resolve(header.FormID).String()
			markKey(ids, id, header.Offset)
		}
		if isRecord && askedForms[id] != nil {
			record, err := w.Record()
			if err != nil {
				return err
			}
			forms[id] = reader.describe(record, keysAt(askedForms, id))
		}
	}
	ours["form_ids"], ours[formsKey] = ids, forms
	return w.Err()
}

// orderCommand returns the command that shows the plugin which a field of a load order is about.
func orderCommand(ctx context.Context, install *datadir.Install, d difference) string {
	keys := d.keys
	order, err := install.Order(ctx)
	if err != nil || len(keys) < 2 {
		return ""
	}
	plugin := order.Plugin(keys[1])
	if id, err := esm.ParseFormID(keys[1]); err == nil && keys[0] == "cells" {
		winner, _ := order.Winner(id)
		plugin = winner.Plugin
	}
	if plugin == nil || plugin.StandIn() {
		return ""
	}
	return dumpCommand(filepath.Join(install.Dir(), plugin.Name), d)
}

// engineMerge is a load order merged again from the raw IDs, with mistakes.
type engineMerge struct {
	q     *quirks
	slots map[*esm.Plugin]esm.Slot
	// byIndex is set if every ID's top byte is taken as an index into the master list, whatever the masters' scales.
	byIndex bool
	cells   map[esm.FormID]int
	placed  map[esm.FormID][]esm.FormID // the cells that hold each reference
}

func newEngineMerge(order *esm.LoadOrder, q *quirks) *engineMerge {
	m := &engineMerge{q: q, cells: map[esm.FormID]int{}, placed: map[esm.FormID][]esm.FormID{}}
	m.assignSlots(order)
	return m
}

// replace replaces the IDs and cells in ours by what the mistakes make of them.
func (m *engineMerge) replace(order *esm.LoadOrder, ours object) error {
	for _, plugin := range order.Plugins() {
		resolve := func(raw esm.FormID) esm.FormID { return m.resolve(plugin, raw) }
		slot, err := describe.Slot(plugin, m.slots[plugin], resolve)
		if err := cmp.Or(err, m.load(plugin)); err != nil {
			return err
		}
		keysAt(ours, "plugins")[plugin.Name] = objectOf(slot)
	}
	for _, cells := range m.placed {
		for _, cell := range cells {
			m.cells[cell]++
		}
	}
	cells := map[esm.FormID]describe.CellFacts{}
	for id, references := range m.cells {
		cells[id] = describe.CellFacts{References: references}
	}
	ours["cells"] = objectOf(cells)
	return nil
}

func (m *engineMerge) assignSlots(order *esm.LoadOrder) {
	const engineLightFlag = 0x200
	right, wrong := map[*esm.Plugin]esm.Slot{}, map[*esm.Plugin]esm.Slot{}
	next := map[game.Scale]int{}
	for _, plugin := range order.Plugins() {
		scale := game.Full
		if !plugin.StandIn() && plugin.File.Header.Flags&engineLightFlag != 0 {
			scale = game.Light
		}
		right[plugin], wrong[plugin] = plugin.Slot, esm.Slot{Scale: scale, Index: next[scale]}
		next[scale]++
	}
	m.slots = right
	mistake := causeLightByFlag
	if order.Game() == game.Starfield {
		mistake = causeStarfieldScales
	}
	if !maps.Equal(right, wrong) && m.q.makes(mistake) {
		m.slots, m.byIndex = wrong, true
	}
}

func (m *engineMerge) resolve(plugin *esm.Plugin, raw esm.FormID) esm.FormID {
	index, owner := int(raw>>24), plugin
	switch {
	case index > len(plugin.Masters) && plugin.Resolve(raw) != raw && m.q.makes(causeMasterIndex):
		return raw
	case !m.byIndex:
		return plugin.Resolve(raw)
	case index > len(plugin.Masters) && index >= 0xFD:
		return raw // the prefix of a scale, which it does not know
	case index < len(plugin.Masters):
		owner = plugin.Masters[index]
	}
	return m.slots[owner].FormID(uint32(raw))
}

// load places the references of one plugin.
func (m *engineMerge) load(plugin *esm.Plugin) error {
	if plugin.StandIn() {
		return nil
	}
	walker := plugin.File.Walk()
	var cell esm.FormID
	for walker.Next() {
		if group, ok := walker.Group(); ok {
			if group.Type == esm.GroupCellChildren {
				cell = m.resolve(plugin, esm.FormID(group.Label))
			}
			continue
		}
		header, _ := walker.Header()
		id := m.resolve(plugin, header.FormID)
		if header.Type == "CELL" {
			m.cells[id] = 0
		} else if header.Type.IsReference() {
			m.place(id, cell, header.Flags&esm.FlagDeleted != 0)
		}
	}
	return walker.Err()
}

func (m *engineMerge) place(reference, cell esm.FormID, deleted bool) {
	cells := m.placed[reference]
	leaves := len(cells) > 0 && (deleted || cells[len(cells)-1] != cell)
	if leaves && !m.q.makes(causeDeletedReference) {
		cells = nil
	}
	if !deleted && !slices.Contains(cells, cell) {
		cells = append(cells, cell)
	}
	m.placed[reference] = cells
}
