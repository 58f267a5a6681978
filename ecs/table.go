package ecs

import "slices"

// rows is the part of a table that does not depend on the component's type.
type rows struct {
	ids   []Entity
	index index

	packed  bool
	tracked bool
	marks   []bool   // for each row of a tracked table, whether it is dirty
	dirty   []Entity // every marked entity, and perhaps some that have been removed since

	generation uint64
	removals   uint64
	writing    bool // a Writer exists, so one goroutine alone can reach the table
	loops      int  // queries in progress under a Writer
}

// table is a dense array of components with an index by entity. A packed table keeps it sorted.
type table[T any] struct {
	rows
	values []T
}

// enter and leave bracket a query, so that inserting or removing under it can be refused.
func (r *rows) enter() {
	if r.writing {
		r.loops++
	}
}

func (r *rows) leave() {
	if r.writing {
		r.loops--
	}
}

// mark makes a row of a tracked table dirty.
func (r *rows) mark(row int) {
	if !r.marks[row] {
		r.marks[row] = true
		r.dirty = append(r.dirty, r.ids[row])
	}
}

func (r *rows) markRange(from, to int) {
	if r.tracked {
		for row := from; row < to; row++ {
			r.mark(row)
		}
	}
}

// drain appends each dirty entity to dst once, and leaves none dirty. dst may be r.dirty[:0].
func (r *rows) drain(dst []Entity) []Entity {
	for _, e := range r.dirty {
		if row := r.index.find(e); row >= 0 && r.marks[row] {
			r.marks[row] = false
			dst = append(dst, e)
		}
	}
	r.dirty = r.dirty[:0]
	return dst
}

// pruneDirty keeps the dirty list in proportion to the table when nobody drains it.
func (r *rows) pruneDirty() {
	if len(r.dirty) > 2*len(r.ids) {
		r.dirty = r.drain(r.dirty[:0])
		for _, e := range r.dirty {
			r.marks[r.index.find(e)] = true
		}
	}
}

// resized returns a copy of s with the given capacity.
func resized[T any](s []T, capacity int) []T {
	if capacity == 0 {
		return nil
	}
	fresh := make([]T, capacity)
	return fresh[:copy(fresh, s)]
}

func (t *table[T]) setCapacity(capacity int) {
	t.ids, t.values = resized(t.ids, capacity), resized(t.values, capacity)
	if t.tracked {
		t.marks = resized(t.marks, capacity)
	}
}

// extend adds n clean rows, which the caller fills.
func (t *table[T]) extend(n int) {
	n += len(t.ids)
	if n > cap(t.ids) {
		t.setCapacity(max(n, 2*cap(t.ids), 8))
	}
	t.ids, t.values = t.ids[:n], t.values[:n]
	if t.tracked {
		t.marks = t.marks[:n]
	}
}

// truncate drops the rows from n on, and whatever they point to.
func (t *table[T]) truncate(n int) {
	t.removals += uint64(len(t.ids) - n)
	clear(t.values[n:])
	t.ids, t.values = t.ids[:n], t.values[:n]
	if t.tracked {
		clear(t.marks[n:])
		t.marks = t.marks[:n]
		t.pruneDirty()
	}
	t.generation++
}

// shift copies the rows in [from, to) to start at row dst. It leaves the index to the caller.
func (t *table[T]) shift(dst, from, to int) {
	copy(t.ids[dst:], t.ids[from:to])
	copy(t.values[dst:], t.values[from:to])
	if t.tracked {
		copy(t.marks[dst:], t.marks[from:to])
	}
}

// fill sets a row that has just been opened.
func (t *table[T]) fill(row int, e Entity, value T) {
	t.ids[row], t.values[row] = e, value
	if t.tracked {
		t.marks[row] = true
		t.dirty = append(t.dirty, e)
	}
}

func (t *table[T]) overwrite(row int, value T) {
	t.values[row] = value
	if t.tracked {
		t.mark(row)
	}
	t.generation++
}

// add inserts an entity that the table does not hold.
func (t *table[T]) add(e Entity, value T) {
	t.generation++
	row := len(t.ids)
	inOrder := !t.packed || row == 0 || t.ids[row-1] < e
	slot := uint(e - t.index.base)
	if inOrder && !t.tracked && row < cap(t.ids) && slot < uint(len(t.index.window)) {
		// Most inserts only append, with room in both the table and its index.
		t.ids, t.values = t.ids[:row+1], t.values[:row+1]
		t.ids[row], t.values[row] = e, value
		t.index.window[slot] = uint32(row + 1)
		return
	}
	t.extend(1)
	if !inOrder {
		last := row
		row, _ = slices.BinarySearch(t.ids[:last], e)
		t.shift(row+1, row, last)
	}
	t.fill(row, e, value)
	t.index.admit(t.ids, row, 1, e, e)
}

// removeRow closes the gap with the last row, or in a packed table with all that follow.
func (t *table[T]) removeRow(row int) {
	last := len(t.ids) - 1
	t.index.delete(t.ids[row])
	switch {
	case row == last:
	case t.packed:
		t.shift(row, row+1, last+1)
		t.index.renumber(t.ids[:last], row)
	default:
		t.ids[row], t.values[row] = t.ids[last], t.values[last]
		if t.tracked {
			t.marks[row] = t.marks[last]
		}
		t.index.move(t.ids[row], row)
	}
	if t.tracked {
		t.truncate(last)
		return
	}
	var zero T
	t.values[last] = zero
	t.ids, t.values = t.ids[:last], t.values[:last]
	t.generation++
	t.removals++
}

// removeAll empties the table and keeps its memory.
func (t *table[T]) removeAll() {
	if len(t.ids) == 0 {
		return
	}
	for _, e := range t.ids {
		t.index.delete(e)
	}
	t.truncate(0)
}

// trim gives back the memory of a table that is mostly empty.
func (t *table[T]) trim() {
	if cap(t.ids) <= smallTable || len(t.ids) >= cap(t.ids)/slackRatio {
		return
	}
	t.setCapacity(2 * len(t.ids))
	t.dirty = resized(t.dirty, len(t.dirty))
	t.index = index{}
	t.index.rebuild(t.ids)
}
