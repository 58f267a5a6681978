package datadir

import (
	"math"
	"slices"

	"github.com/byrokit/byrokit/esm"
)

// Draw says how levelled lists led to a record.
type Draw struct {
	// Via names the lists, the outermost first.
	Via []string `json:"via"`
	// OneOf is the number of entries that the game chooses among, in the widest of those lists. It is 1 where the
	// game has no choice.
	OneOf int `json:"one_of"`
	// MayBeNone is set if one of the lists has a chance of giving nothing.
	MayBeNone bool `json:"may_be_none"`
}

// drawn is a record that is not a levelled list, and how many of it were drawn.
type drawn struct {
	id    esm.FormID
	count int
	Draw
}

// choices returns the entries to show of a list at a level, and how many the game chooses among.
func choices(list *esm.LevelledList, level int) (entries []esm.LevelledEntry, oneOf int) {
	if list.ChanceNone >= 100 && list.ChanceGlobal == 0 {
		return nil, 0
	}
	if list.UseAll {
		return list.Entries, 1
	}
	eligible, highest := 0, 0
	for i, entry := range list.Entries {
		if entry.Level > level {
			continue
		}
		eligible++
		if entries == nil || entry.Level > entries[0].Level {
			highest = 0
		} else if entry.Level < entries[0].Level {
			continue
		}
		entries, highest = list.Entries[i:i+1], highest+1
	}
	if list.AllLevels {
		return entries, eligible
	}
	return entries, highest
}

// draw returns what a record stands for at the dresser's level: itself, or what its levelled list gives. Each list
// is worked out once, so lists that share lists cost no more than their entries.
func (d *dresser) draw(id esm.FormID) []drawn {
	if form, _ := d.order.Winner(id); !slices.Contains([]esm.Type{"LVLI", "LVLN", "LVLC"}, form.Type) ||
		form.Deleted() {
		return []drawn{{id, 1, Draw{Via: []string{}, OneOf: 1}}}
	}
	if result, ok := d.drawn[id]; ok {
		return result
	}
	switch {
	case slices.Contains(d.open, id):
		d.rep.warnf(WarnCycle, "the levelled list %s leads back to itself, and ends there", d.get(id))
		return nil
	case len(d.open) >= maxNesting:
		d.rep.warnf(WarnTooComplex, "the levelled list %s is more than %d lists deep, and is left out", d.get(id),
			maxNesting)
		return nil
	}
	list := fetch[esm.LevelledList](d, id, "levelled list")
	if list == nil {
		return nil
	}
	d.open = append(d.open, id)
	result := d.drawEntries(list)
	d.open, d.drawn[id] = d.open[:len(d.open)-1], result
	return result
}

func (d *dresser) drawEntries(list *esm.LevelledList) []drawn {
	var result []drawn
	at := map[esm.FormID]int{}
	entries, oneOf := choices(list, d.level)
	for _, entry := range entries {
		if entry.Item == 0 || entry.ChanceNone >= 100 {
			continue
		}
		for _, item := range d.draw(entry.Item) {
			if !d.step() {
				return result
			}
			item.count = bounded(int64(item.count) * int64(entry.Count))
			if i, ok := at[item.id]; ok {
				result[i].count = bounded(int64(result[i].count) + int64(item.count))
				continue
			}
			item.Via, item.OneOf = append([]string{d.get(list.ID).String()}, item.Via...), max(item.OneOf, oneOf)
			item.MayBeNone = item.MayBeNone || list.ChanceNone > 0 || list.ChanceGlobal != 0 || entry.ChanceNone > 0
			at[item.id], result = len(result), append(result, item)
		}
	}
	return result
}

// step reports whether one more item may be handled.
func (d *dresser) step() bool {
	d.steps++
	if d.steps == maxListSteps+1 {
		d.rep.warnf(WarnTooComplex, "the actor's lists and items take more than %d steps; the rest are left out",
			maxListSteps)
	}
	return d.steps <= maxListSteps
}

func bounded(count int64) int { return int(min(max(count, math.MinInt32), math.MaxInt32)) }
