package crosscheck

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/oracle/facts"
)

func judgeOrder(ctx context.Context, install *datadir.Install, theirs facts.Facts) comparer {
	standard := facts.OfOrder(ctx, install)
	outcome := judge(theirs.File(), objectOf(theirs), func(q *quirks) (object, error) {
		ours := objectOf(standard)
		if q == nil || standard.Err() != nil {
			return ours, standard.Err()
		}
		order, err := install.Order(ctx)
		if err == nil {
			err = mergeAsEngine(order, q, ours)
		}
		return ours, err
	})
	for i, d := range outcome.found {
		outcome.found[i].Dump = orderCommand(ctx, install, d.keys)
	}
	return outcome
}

// orderCommand returns the command that shows the plugin which a field of a load order is about.
func orderCommand(ctx context.Context, install *datadir.Install, keys []string) string {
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
	return dumpCommand(filepath.Join(install.Dir(), plugin.Name), nil)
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

// mergeAsEngine replaces the IDs and cells in ours by what the mistakes of q make of them.
func mergeAsEngine(order *esm.LoadOrder, q *quirks, ours object) error {
	m := engineMerge{q: q, cells: map[esm.FormID]int{}, placed: map[esm.FormID][]esm.FormID{}}
	m.assignSlots(order)
	for _, plugin := range order.Plugins() {
		ids, err := m.load(plugin)
		if err != nil {
			return err
		}
		overlay(ours, nested(objectOf(describe.SlotFacts{Slot: m.slots[plugin], FormIDsSHA256: ids}), "plugins",
			plugin.Name))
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
	if order.Game() == game.Starfield && !maps.Equal(right, wrong) && m.q.makes(causeStarfieldScales) {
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

// load merges one plugin and returns the hash of its records' IDs.
func (m *engineMerge) load(plugin *esm.Plugin) (string, error) {
	sum := sha256.New()
	if plugin.StandIn() {
		return hex.EncodeToString(sum.Sum(nil)), nil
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
		sum.Write(binary.LittleEndian.AppendUint32(nil, uint32(id)))
		if header.Type == "CELL" {
			m.cells[id] = 0
		} else if header.Type.IsReference() {
			m.place(id, cell, header.Flags&esm.FlagDeleted != 0)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), walker.Err()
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
