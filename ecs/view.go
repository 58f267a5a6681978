package ecs

import (
	"fmt"
	"iter"
)

// Reader is a view of a store that hands out copies. It is valid until the scope that made it ends.
type Reader[T any] struct {
	lease lease
	store *Store[T]
}

// Len returns the number of entities that have the component.
func (r Reader[T]) Len() int {
	r.lease.verify()
	return len(r.store.table.ids)
}

// Has reports whether e has the component.
func (r Reader[T]) Has(e Entity) bool {
	r.lease.verify()
	return r.store.table.index.find(e) >= 0
}

// Get returns a copy of e's component, or the zero value and false.
func (r Reader[T]) Get(e Entity) (value T, ok bool) {
	if checkViews {
		r.lease.verify()
	}
	if row := r.store.table.index.find(e); row >= 0 {
		return r.store.table.values[row], true
	}
	return
}

// All yields each entity with a copy of its component: in rising order for a packed store, else in no set order.
func (r Reader[T]) All() iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		r.lease.verify()
		t := &r.store.table
		t.enter()
		ids := t.ids
		for row, value := range t.values[:len(ids)] {
			if !yield(ids[row], value) {
				break
			}
		}
		t.leave()
	}
}

// Generation returns a number that changes on every insert, overwrite, removal and sort, and never on a write through
// a pointer.
func (r Reader[T]) Generation() uint64 {
	r.lease.verify()
	return r.store.table.generation
}

// Removals returns how many components have ever been removed, by despawning too. The dirty set does not show them.
func (r Reader[T]) Removals() uint64 {
	r.lease.verify()
	return r.store.table.removals
}

// Writer is a view of a store that hands out pointers, and inserts and removes. It is valid until the scope that made
// it ends, and a pointer until then or until the next insert or removal. In a [Tracked] store, handing out a pointer
// marks the entity dirty; the embedded Reader reads without doing so.
//
// Adding or removing a component during a query of the same store panics. Collect the entities, then use a batch.
type Writer[T any] struct {
	Reader[T]
}

// Edit returns a pointer to e's component, or nil.
func (w Writer[T]) Edit(e Entity) *T {
	w.lease.verify()
	t := &w.store.table
	row := t.index.find(e)
	if row < 0 {
		return nil
	}
	if t.tracked {
		t.mark(row)
	}
	return &t.values[row]
}

// All yields each entity with a pointer to its component. In a tracked store it marks them all dirty.
func (w Writer[T]) All() iter.Seq2[Entity, *T] {
	return func(yield func(Entity, *T) bool) {
		w.lease.verify()
		t := &w.store.table
		t.markRange(0, len(t.ids))
		t.enter()
		values := t.values
		for row, e := range t.ids[:len(values)] {
			if !yield(e, &values[row]) {
				break
			}
		}
		t.leave()
	}
}

// reshape returns the table for an operation that may add or remove rows.
func (w Writer[T]) reshape() *table[T] {
	w.lease.verify()
	if w.store.table.loops > 0 {
		w.store.lock.panicLooping()
	}
	return &w.store.table
}

func (l *lock) panicLooping() {
	panic(fmt.Sprintf("ecs: %s was added or removed during a query of it", l.kind.name))
}

// Insert gives e the component, overwriting in place the one that it has. It panics if e is not alive.
func (w Writer[T]) Insert(e Entity, value T) {
	w.lease.verify()
	s := w.store
	if row := s.table.index.find(e); row >= 0 {
		s.table.overwrite(row, value)
		return
	}
	if s.table.loops > 0 {
		s.lock.panicLooping()
	}
	if !s.lock.world.live.has(e) {
		s.panicDead(e)
	}
	s.table.add(e, value)
}

// InsertBatch gives entities[i] values[i]. They may come in any order, and of two values for one entity the later
// wins. A packed store sorts once. It panics, having inserted nothing, if the lengths differ or an entity is not alive.
func (w Writer[T]) InsertBatch(entities []Entity, values []T) {
	if len(entities) != len(values) {
		panic(fmt.Sprintf("ecs: a batch of %s has %d entities and %d values", w.store, len(entities), len(values)))
	}
	w.insertBatch(batch[T]{entities, values})
}

// Fill is [Writer.InsertBatch] with one value for all the entities.
func (w Writer[T]) Fill(entities []Entity, value T) {
	w.insertBatch(batch[T]{entities, []T{value}})
}

func (w Writer[T]) insertBatch(b batch[T]) {
	t := w.reshape()
	if len(b.entities) == 0 {
		return
	}
	dead, ascending := w.store.lock.world.live.survey(b.entities)
	if dead >= 0 {
		w.store.panicDead(b.entities[dead])
	}
	t.insertBatch(b, ascending)
}

// Remove takes the component from e and returns it, or the zero value and false.
func (w Writer[T]) Remove(e Entity) (value T, ok bool) {
	w.lease.verify()
	t := &w.store.table
	row := t.index.find(e)
	if row < 0 {
		return value, false
	}
	if t.loops > 0 {
		w.store.lock.panicLooping()
	}
	value = t.values[row]
	t.removeRow(row)
	return value, true
}

// RemoveBatch takes the component from those of the entities that have it, and returns how many did. It does not
// allocate. A packed store is compacted once, and the rest keep their order and their dirty marks.
func (w Writer[T]) RemoveBatch(entities []Entity) int { return w.reshape().removeBatch(entities) }

// Clear takes the component from every entity. The store keeps its memory for the next frame; see [Writer.Shrink].
func (w Writer[T]) Clear() { w.reshape().removeAll() }

// Sort puts a sparse store in the order of its entities, in which it joins fastest with packed and sorted stores.
// Later inserts and removals disturb the order again.
func (w Writer[T]) Sort() { w.reshape().sort() }

// Shrink gives back the memory of a store that is mostly empty. Despawning does so by itself.
func (w Writer[T]) Shrink() { w.reshape().trim() }

// DrainDirty appends to dst each entity whose component was inserted, overwritten or handed out for writing since the
// last drain, once each, and returns the longer slice. Entities that have lost the component are left out. Draining
// empties the set, so a store can have one consumer. It panics if the store is not [Tracked].
func (w Writer[T]) DrainDirty(dst []Entity) []Entity {
	w.lease.verify()
	if !w.store.table.tracked {
		panic(fmt.Sprintf("ecs: %s has no dirty set; register it with ecs.Tracked", w.store))
	}
	return w.store.table.drain(dst)
}
