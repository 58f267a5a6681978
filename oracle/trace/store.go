package trace

import (
	"maps"
	"slices"

	"github.com/byrokit/byrokit/ecs"
)

// The Go types of the targets.
type (
	sparseAValue   uint32
	sparseBValue   uint32
	packedAValue   uint32
	packedBValue   uint32
	resourceAValue uint32
	resourceBValue uint32
)

// place is a store or a resource, whatever its type.
type place interface {
	// exists reports whether a store has been made, or a resource has a value.
	exists() bool
	// handle makes a store if there is none.
	handle() ecs.Lockable
	lock(tx *ecs.Tx, write bool)
	// answer does an operation whose first target is this place.
	answer(op operation, places []place) string
}

// entityOf returns the entity that a trace's number stands for. Traces count from 0, and package ecs from 1.
func entityOf(number uint32) ecs.Entity { return ecs.Entity(number + 1) }

func numberOf(e ecs.Entity) uint32 { return uint32(e - 1) }

func entitiesOf(numbers []uint32) []ecs.Entity {
	entities := make([]ecs.Entity, len(numbers))
	for i, number := range numbers {
		entities[i] = entityOf(number)
	}
	return entities
}

// store is the place of one component type.
type store[T ~uint32] struct {
	world      *ecs.World
	options    ecs.StoreOption
	generation uint64 // at the last "changed"
	// lost holds the entities whose component was removed since the last "dirty". A trace counts them as dirty, and
	// package ecs does not.
	lost []ecs.Entity
}

func (s *store[T]) made() *ecs.Store[T] {
	found, _ := ecs.Lookup[T](s.world) // nil says all that the error does
	return found
}

func (s *store[T]) exists() bool { return s.made() != nil }

func (s *store[T]) handle() ecs.Lockable { return ecs.Register[T](s.world, s.options) }

func (s *store[T]) lock(tx *ecs.Tx, write bool) {
	if write {
		s.made().Write(tx)
	} else {
		s.made().Read(tx)
	}
}

// withoutAStore is the result of each verb while its store has not been made. The other verbs make it.
var withoutAStore = map[string]string{
	"remove": none, "get": none, "edit": none, "has": no, "count": "0", "clear": ok, "shrink": ok, "despawn": ok,
	"query": absent, "add": absent, "join": absent, "dirty": absent, "changed": absent,
}

func (s *store[T]) answer(op operation, places []place) string {
	result, needsAStore := withoutAStore[op.verb]
	if needsAStore && !s.exists() {
		return result
	}
	s.handle()
	s.world.Do(func(tx *ecs.Tx) {
		if op.verb == "join" {
			result = s.join(tx, places[op.targets[1]])
		} else {
			result = s.apply(s.made().Write(tx), op)
		}
	})
	return result
}

func (s *store[T]) apply(view ecs.Writer[T], op operation) string {
	entities := entitiesOf(op.entities)
	values := make([]T, len(op.values))
	for i, value := range op.values {
		values[i] = T(value)
	}
	switch op.verb {
	case "insert":
		view.Insert(entities[0], values[0])
	case "batch":
		view.InsertBatch(entities, values)
	case "clear":
		view.Clear()
		s.lost = nil
	case "shrink":
		view.Shrink()
	case "despawn":
		s.noteLoss(view, entities)
	case "remove":
		s.noteLoss(view, entities)
		return numberOrNone(view.Remove(entities[0]))
	case "get":
		return numberOrNone(view.Get(entities[0]))
	case "has":
		return yesOrNo(view.Has(entities[0]))
	case "count":
		return decimal(uint32(view.Len()))
	case "edit":
		return edit(view.Edit(entities[0]), values[0])
	case "query":
		return rowsOf(view.Reader)
	case "add":
		for _, component := range view.All() {
			*component += values[0]
		}
		return rowsOf(view.Reader)
	case "dirty":
		return s.drainDirty(view)
	case "changed":
		before := s.generation
		s.generation = view.Generation()
		return yesOrNo(s.generation != before)
	}
	return ok
}

func edit[T ~uint32](component *T, value T) string {
	if component == nil {
		return none
	}
	earlier := *component
	*component = value
	return decimal(earlier)
}

func rowsOf[T ~uint32](view ecs.Reader[T]) string {
	var rows []string
	for e, value := range view.All() {
		rows = append(rows, row(e, value))
	}
	return listOrNone(rows)
}

func row[T ~uint32](e ecs.Entity, value T) string { return decimal(numberOf(e)) + "=" + decimal(value) }

// noteLoss is called before entities lose the component, if they have it.
func (s *store[T]) noteLoss(view ecs.Writer[T], entities []ecs.Entity) {
	for _, e := range entities {
		if view.Has(e) {
			s.lost = append(s.lost, e)
		}
	}
}

func (s *store[T]) drainDirty(view ecs.Writer[T]) string {
	dirty := view.DrainDirty(s.lost)
	s.lost = nil
	slices.Sort(dirty)
	var numbers []string
	for _, e := range slices.Compact(dirty) {
		numbers = append(numbers, decimal(numberOf(e)))
	}
	return listOrNone(numbers)
}

// join recovers the type of the other store, which a generic join needs.
func (s *store[T]) join(tx *ecs.Tx, other place) string {
	if !other.exists() {
		return absent
	}
	switch other := other.(type) {
	case *store[sparseAValue]:
		return addInto(tx, s.made(), other.made())
	case *store[sparseBValue]:
		return addInto(tx, s.made(), other.made())
	case *store[packedAValue]:
		return addInto(tx, s.made(), other.made())
	}
	return addInto(tx, s.made(), other.(*store[packedBValue]).made())
}

// addInto adds each entity's A to its B, and lists the sums by entity.
func addInto[A, B ~uint32](tx *ecs.Tx, a *ecs.Store[A], b *ecs.Store[B]) string {
	sums := map[ecs.Entity]B{}
	from, into := ecs.ReadWrite(tx, a, b)
	for e, both := range ecs.JoinRows(from, into) {
		*both.B.Edit() += B(both.A.Get())
		sums[e] = both.B.Get()
	}
	var rows []string
	for _, e := range slices.Sorted(maps.Keys(sums)) {
		rows = append(rows, row(e, sums[e]))
	}
	return listOrNone(rows)
}

// resource is the place of one resource type.
type resource[T ~uint32] struct {
	world *ecs.World
	slot  *ecs.Resource[T]
	// filled repeats what the slot knows, because asking the slot takes its lock, and that would count in the order.
	filled bool
}

func newResource[T ~uint32](w *ecs.World) *resource[T] {
	return &resource[T]{world: w, slot: ecs.RegisterResource[T](w)}
}

func (r *resource[T]) exists() bool { return r.filled }

func (r *resource[T]) handle() ecs.Lockable { return r.slot }

func (r *resource[T]) lock(tx *ecs.Tx, write bool) {
	if write {
		r.slot.Write(tx)
	} else {
		r.slot.Read(tx)
	}
}

func (r *resource[T]) answer(op operation, _ []place) (result string) {
	r.world.Do(func(tx *ecs.Tx) {
		switch op.verb {
		case "set":
			result = numberOrNone(r.slot.Insert(tx, T(op.values[0])))
		case "unset":
			result = numberOrNone(r.slot.Remove(tx))
		default:
			result = numberOrNone(r.slot.Get(tx))
		}
		_, r.filled = r.slot.Get(tx)
	})
	return result
}
