package ecs

import "slices"

// index maps entities to rows. IDs are never reused, so a flat array would grow with the highest ID. Instead a
// window covers the range where most entities are, and a map holds the others. Both hold the row plus one.
type index struct {
	base   Entity
	window []uint32
	far    map[Entity]uint32
	strays int // entities put in far since the window was placed
}

// find returns the row of e, or -1.
func (x *index) find(e Entity) int {
	if i := uint(e - x.base); i < uint(len(x.window)) {
		return int(x.window[i]) - 1
	}
	return int(x.far[e]) - 1
}

func (x *index) covers(e Entity) bool { return uint(e-x.base) < uint(len(x.window)) }

// move records a new row for an entity that the index holds.
func (x *index) move(e Entity, row int) {
	if i := uint(e - x.base); i < uint(len(x.window)) {
		x.window[i] = uint32(row + 1)
	} else {
		x.far[e] = uint32(row + 1)
	}
}

func (x *index) delete(e Entity) {
	if i := uint(e - x.base); i < uint(len(x.window)) {
		x.window[i] = 0
	} else {
		delete(x.far, e)
	}
}

// renumber records the rows of ids[from:], which may be new to the index.
func (x *index) renumber(ids []Entity, from int) {
	for from < len(ids) {
		from = numberWindow(x.window, x.base, ids, from)
		if from == len(ids) {
			return
		}
		if x.far == nil {
			// The smallest form of a Go map allocates when it is full, even to overwrite.
			x.far = make(map[Entity]uint32, 16)
		}
		x.far[ids[from]] = uint32(from + 1)
		from++
	}
}

// numberWindow records rows until it meets an entity outside the window, and returns where it stopped.
func numberWindow(window []uint32, base Entity, ids []Entity, from int) int {
	row := uint32(from)
	for _, e := range ids[from:] {
		i := uint(e - base)
		if i >= uint(len(window)) {
			break
		}
		row++
		window[i] = row
	}
	return int(row)
}

// admit records the rows of ids[from:], of which added are new and lie between low and high.
func (x *index) admit(ids []Entity, from, added int, low, high Entity) {
	if added == len(ids) && !x.covers(low) {
		x.base = low
	}
	if !x.covers(low) || !x.covers(high) {
		x.widen(low, high, 2*span(len(ids)))
	}
	before := len(x.far)
	x.renumber(ids, from)
	x.strays += len(x.far) - before
	if x.strays > smallTable+len(ids)/4 {
		x.rebuild(ids)
	}
}

// span is the widest range of IDs that is worth a window for so many rows.
func span(rows int) uint { return windowSlack + slotsPerRow*uint(rows) }

// widen at least doubles the window to cover low and high, unless it would have to span more than limit.
func (x *index) widen(low, high Entity, limit uint) {
	start := min(x.base, low)
	needed := max(uint64(x.base)+uint64(len(x.window)), uint64(high)+1) - uint64(start)
	if needed > uint64(limit) {
		return
	}
	window := make([]uint32, max(int(needed), 2*len(x.window), smallTable))
	if low < x.base {
		start -= min(start, Entity(len(window)-int(needed)))
	}
	copy(window[x.base-start:], x.window)
	x.base, x.window = start, window
	for e, row := range x.far {
		if x.covers(e) {
			x.window[e-x.base] = row
			delete(x.far, e)
		}
	}
}

// rebuild places the window over the most populous range of ids, with room on either side.
func (x *index) rebuild(ids []Entity) {
	x.strays = 0
	clear(x.far)
	if len(ids) == 0 {
		clear(x.window)
		return
	}
	low, high := densest(ids)
	margin := (high - low) / 4
	x.base = low - min(low, margin)
	if size := int(high-x.base) + int(margin) + 1; size > len(x.window) {
		x.window = make([]uint32, size)
	} else {
		clear(x.window)
	}
	x.renumber(ids, 0)
}

// densest returns the ends of the range, no wider than span allows, that holds most of ids.
func densest(ids []Entity) (low, high Entity) {
	limit := span(len(ids))
	low, high = slices.Min(ids), slices.Max(ids)
	if uint(high-low) < limit {
		return low, high
	}
	if !slices.IsSorted(ids) {
		ids = slices.Clone(ids)
		slices.Sort(ids)
	}
	best, first := 0, 0
	for last, e := range ids {
		for uint(e-ids[first]) >= limit {
			first++
		}
		if last-first >= best {
			best, low, high = last-first, ids[first], e
		}
	}
	return low, high
}
