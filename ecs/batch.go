package ecs

import "slices"

// batch is the input of a bulk insert: a value for each entity, or one value for them all.
type batch[T any] struct {
	entities []Entity
	values   []T
}

func (b batch[T]) value(i int) T { return b.values[min(i, len(b.values)-1)] }

// insertBatch inserts a batch that is not empty. Of two values for one entity the later wins.
func (t *table[T]) insertBatch(b batch[T], ascending bool) {
	switch {
	case ascending && t.allBelow(b.entities[0]):
		t.appendBatch(b)
	case t.packed:
		t.mergeBatch(b)
	default:
		for i, e := range b.entities {
			if row := t.index.find(e); row >= 0 {
				t.overwrite(row, b.value(i))
			} else {
				t.add(e, b.value(i))
			}
		}
	}
}

// allBelow reports whether it is cheap to see that every entity in the table is less than e.
func (r *rows) allBelow(e Entity) bool {
	return len(r.ids) == 0 || r.packed && r.ids[len(r.ids)-1] < e
}

func (t *table[T]) appendBatch(b batch[T]) {
	from, n := len(t.ids), len(b.entities)
	t.extend(n)
	copy(t.ids[from:], b.entities)
	fresh := t.values[from:]
	// The source stays small enough for the cache while one value is repeated.
	const block = 256
	for done := copy(fresh, b.values); done < n; {
		done += copy(fresh[done:], fresh[:min(done, block)])
	}
	t.index.admit(t.ids, from, n, b.entities[0], b.entities[n-1])
	t.markRange(from, from+n)
	t.generation++
}

// mergeBatch keeps a packed table sorted, and moves each old row once: it sorts the new entities and merges them from
// the back. A sort key holds the entity and then its place in the batch, so that the later of two values comes last.
func (t *table[T]) mergeBatch(b batch[T]) {
	keys := make([]uint64, 0, len(b.entities))
	for i, e := range b.entities {
		if row := t.index.find(e); row >= 0 {
			t.overwrite(row, b.value(i))
		} else {
			keys = append(keys, uint64(e)<<32|uint64(i))
		}
	}
	slices.Sort(keys)
	unique := keys[:0]
	for i, key := range keys {
		if i+1 == len(keys) || keys[i+1]>>32 != key>>32 {
			unique = append(unique, key)
		}
	}
	if len(unique) == 0 {
		return
	}
	end := len(t.ids)
	t.extend(len(unique))
	for before, key := range slices.Backward(unique) {
		e := Entity(key >> 32)
		row, _ := slices.BinarySearch(t.ids[:end], e)
		t.shift(row+before+1, row, end)
		t.fill(row+before, e, b.value(int(uint32(key))))
		end = row
	}
	t.index.admit(t.ids, end, len(unique), Entity(unique[0]>>32), Entity(unique[len(unique)-1]>>32))
	t.generation++
}

// removeBatch removes those of the entities that the table holds, in place, and returns how many.
func (t *table[T]) removeBatch(entities []Entity) int {
	before := len(t.ids)
	if before == 0 {
		return 0
	}
	first, last := before, 0
	for _, e := range entities {
		switch row := t.index.find(e); {
		case row < 0:
		case t.packed:
			t.index.delete(e)
			t.ids[row] = None
			first, last = min(first, row), max(last, row)
		default:
			t.removeRow(row)
		}
	}
	if first < before {
		t.compact(first, last)
	}
	return before - len(t.ids)
}

// compact closes the gaps, marked with None, that lie from row first to row last.
func (t *table[T]) compact(first, last int) {
	kept := first
	for from := first + 1; from < len(t.ids); {
		to := len(t.ids)
		if from <= last {
			to = from + slices.Index(t.ids[from:], None)
		}
		if to > from {
			t.shift(kept, from, to)
			kept += to - from
		}
		from = to + 1
	}
	t.index.renumber(t.ids[:kept], first)
	t.truncate(kept)
}

// sort puts the rows in the order of their entities.
func (t *table[T]) sort() {
	if slices.IsSorted(t.ids) {
		return
	}
	values, marks := slices.Clone(t.values), slices.Clone(t.marks)
	slices.Sort(t.ids)
	for row, e := range t.ids {
		was := t.index.find(e)
		t.values[row] = values[was]
		if t.tracked {
			t.marks[row] = marks[was]
		}
	}
	t.index.renumber(t.ids, 0)
	t.generation++
}
