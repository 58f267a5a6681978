package esm

import (
	"context"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/esm/schema"
)

// Check returns what is odd about the plugin in its load order, beyond what [File.Verify] finds in the file alone:
// string tables that are missing or in another encoding, and object IDs below 0x800 that the file is too old for.
// Each message names the plugin.
func (p *Plugin) Check(ctx context.Context) ([]diag.Warning, error) {
	if p.StandIn() || p.damage != nil {
		return nil, nil
	}
	low, err := p.checkLowIDs(ctx)
	return append(p.checkTables(), low...), p.wrap(err)
}

func (p *Plugin) checkTables() []diag.Warning {
	if !p.Localized {
		return nil
	}
	var fit textFit
	for _, kind := range []TableKind{Strings, DLStrings, ILStrings} {
		table, err := p.readTable(kind)
		if err != nil {
			return []diag.Warning{diag.Warnf(WarnStringsMissing, diag.NoOffset, tableUnread, p.Name, err)}
		}
		fit.page = p.tablePage(table)
		// Entries can share their text, so the work is bounded by the table's size and not by their number.
		seen, budget := map[int64]bool{}, 2*len(table.data)
		for i := 0; i < table.Len() && budget > 0; i++ {
			_, start := table.directory(i)
			if !seen[start] {
				seen[start] = true
				text := table.entry(i).Text
				budget -= len(text)
				fit.add(text, diag.NoOffset)
			}
		}
	}
	return fit.warnings(p.Name+": the text in its string tables", p.Name)
}

// checkLowIDs warns of IDs that name a low object of a plugin, in a file whose version makes every such ID one of
// the game's built-in forms. That is how xEdit and this package read them, but the game is reported to accept them.
func (p *Plugin) checkLowIDs(ctx context.Context) ([]diag.Warning, error) {
	since := p.order.game.Plugins().LowIDsSince
	if since == 0 || p.header().allowsLowIDs(p.order.game) {
		return nil, nil
	}
	var warnings []diag.Warning
	warn := func(h RecordHeader, verb string, raw FormID) {
		owner := p
		if master := p.numbering.owner(raw); master != nil {
			owner = master
		}
		warnings = append(warnings, diag.Warnf(WarnLowID, h.Offset,
			"%s: %s %s %s, but with header version %.2f that ID means a built-in form; save it with version %.2f",
			p.Name, h.what(), verb, FormKey{owner.Name, uint32(raw) & 0xFFFFFF}, p.header().Version, since))
	}
	followLinks := slices.ContainsFunc(p.Masters, func(master *Plugin) bool { return master.ownsLowIDs })
	var decoded schema.Record
	w := p.File.Walk()
	for len(warnings) < maxWarnings && ctx.Err() == nil && w.Next() {
		h, isRecord := w.Header()
		switch {
		case !isRecord:
		case isLowID(h.FormID):
			warn(h, "is", h.FormID)
		case followLinks:
			record, _ := w.Record() // File.Verify reports a damaged record
			if link := p.lowLink(record, &decoded); link != 0 {
				warn(h, "names", link)
			}
		}
	}
	return warnings, context.Cause(ctx)
}

// isLowID reports whether an ID in a file has an object below 0x800 and is not plainly a built-in form.
func isLowID(raw FormID) bool { return raw >= firstObject && raw&0xFFFFFF < firstObject }

// lowLink returns the first link of a record to a low object which a master really holds, or 0.
func (p *Plugin) lowLink(r Record, decoded *schema.Record) FormID {
	p.Decoder().Decode(r, decoded)
	for link := range decoded.Root().Links() {
		raw := FormID(link.Int())
		if isLowID(raw) && p.masterHolds(raw) {
			return raw
		}
	}
	return 0
}

func (p *Plugin) masterHolds(raw FormID) bool {
	master := p.numbering.owner(raw)
	if master == nil || !master.ownsLowIDs {
		return false
	}
	_, found := p.order.Winner(master.Slot.FormID(uint32(raw)))
	return found
}
