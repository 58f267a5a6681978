package ecs

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	health   int
)

var layouts = map[string]StoreOption{
	"sparse": Sparse, "packed": Packed, "sparse tracked": Tracked, "packed tracked": Packed | Tracked,
}

func eachLayout(t *testing.T, test func(*testing.T, StoreOption)) {
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) { test(t, layout) })
	}
}

// panicOf returns what f panics with. It fails the test if f hangs.
func panicOf(t *testing.T, f func()) any {
	t.Helper()
	result := make(chan any)
	go func() {
		defer func() { result <- recover() }()
		f()
	}()
	select {
	case value := <-result:
		return value
	case <-time.After(time.Minute):
		t.Fatal("deadlock")
		return nil
	}
}

func wantPanic(t *testing.T, f func(), parts ...string) {
	t.Helper()
	value := panicOf(t, f)
	if value == nil {
		t.Fatalf("no panic, want one with %q", parts)
	}
	message := fmt.Sprint(value)
	if worker, ok := value.(*PanicError); ok {
		message = fmt.Sprint(worker.Value)
	}
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("panic %q lacks %q", message, part)
		}
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func entitiesOf[T any](r Reader[T]) (entities []Entity) {
	for e := range r.All() {
		entities = append(entities, e)
	}
	return entities
}

// withHealth calls test with a store in which entities 1 to n have ten times their ID.
func withHealth(layout StoreOption, n int, test func(Writer[health])) {
	w := NewWorld(Options{})
	store := Register[health](w, layout)
	w.Do(func(tx *Tx) {
		view := store.Write(tx)
		for _, e := range tx.SpawnBatch(n) {
			view.Insert(e, health(10*e))
		}
		test(view)
	})
}

func TestSparseSwapsAndOverwritesInPlace(t *testing.T) {
	withHealth(Sparse, 5, func(h Writer[health]) {
		h.Remove(2)
		h.Remove(4)
		h.Insert(1, 7)
		wantEqual(t, "order", entitiesOf(h.Reader), []Entity{1, 5, 3})
		wantEqual(t, "values", h.store.table.values, []health{7, 50, 30})
		h.Sort()
		wantEqual(t, "sorted values", h.store.table.values, []health{7, 30, 50})
	})
}

func TestPackedBatches(t *testing.T) {
	withHealth(Packed|Tracked, 8, func(h Writer[health]) {
		h.DrainDirty(nil)
		h.Edit(7)
		h.Edit(2)
		h.Edit(5)
		if n := h.RemoveBatch([]Entity{6, 1, 5, 6, 99, None}); n != 3 {
			t.Errorf("removed %d, want 3", n)
		}
		wantEqual(t, "order", entitiesOf(h.Reader), []Entity{2, 3, 4, 7, 8})
		wantEqual(t, "dirty", h.DrainDirty(nil), []Entity{7, 2})
		h.InsertBatch([]Entity{6, 1, 3, 6}, []health{1, 2, 3, 4})
		wantEqual(t, "values", h.store.table.values, []health{2, 20, 3, 40, 4, 70, 80})
	})
}

func TestRemoveBatchAndDrainDoNotAllocate(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout StoreOption) {
		withHealth(layout, 1000, func(h Writer[health]) {
			victims, dirty := entitiesOf(h.Reader), make([]Entity, 0, 1000)
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(victims), reflect.Swapper(victims))
			if n := testing.AllocsPerRun(1, func() {
				h.RemoveBatch(victims[:490])
				victims = victims[490:]
				if layout&Tracked != 0 {
					h.Edit(victims[0])
					dirty = h.DrainDirty(dirty[:0])
				}
			}); n != 0 || h.Len() != 20 {
				t.Errorf("%v allocations, %d left", n, h.Len())
			}
		})
	})
}

func TestQueriesThatWriteMarkDirty(t *testing.T) {
	w := NewWorld(Options{})
	pos, vel := Register[position](w, Packed, Tracked), Register[velocity](w)
	all := w.SpawnBatch(4)
	w.Do(func(tx *Tx) {
		p, v := WriteBoth(tx, pos, vel)
		p.Fill(all, position{})
		v.Fill(all[2:], velocity{})
		wantEqual(t, "after Fill", p.DrainDirty(nil), all)
		generation := p.Generation()
		entitiesOf(p.Reader)
		p.Get(1)
		wantEqual(t, "after reading", p.DrainDirty(nil), nil)
		for range p.All() {
		}
		wantEqual(t, "after All", p.DrainDirty(nil), all)
		for range Join(v.Reader, p) {
		}
		wantEqual(t, "after Join", p.DrainDirty(nil), all[2:])
		for range new(Runs[velocity, position]).All(v.Reader, p) {
		}
		wantEqual(t, "after Runs", p.DrainDirty(nil), all[2:])
		for e, row := range JoinRows(v, p) {
			if e == 4 {
				row.B.Edit()
			}
		}
		wantEqual(t, "after JoinRows", p.DrainDirty(nil), all[3:])
		if p.Generation() != generation {
			t.Error("writing through pointers moved the generation")
		}
	})
}

func TestStoreMisusePanics(t *testing.T) {
	for want, misuse := range map[string]func(Writer[health]){
		"entity 9, which is not alive": func(h Writer[health]) { h.Insert(9, 0) },
		"entity 0, which is not alive": func(h Writer[health]) { h.Fill([]Entity{1, None}, 0) },
		"1 entities and 0 values":      func(h Writer[health]) { h.InsertBatch([]Entity{1}, nil) },
		"no dirty set":                 func(h Writer[health]) { h.DrainDirty(nil) },
		"during a query": func(h Writer[health]) {
			for e := range h.All() {
				h.Remove(e)
			}
		},
		"added or removed": func(h Writer[health]) {
			h.Remove(3)
			for range h.Reader.All() {
				h.Insert(3, 0)
			}
		},
		"through a Reader": func(h Writer[health]) {
			for _, row := range JoinRows(h.Reader, h) {
				row.A.Edit()
			}
		},
	} {
		wantPanic(t, func() { withHealth(Sparse, 3, misuse) }, "ecs.health", want)
	}
}

func TestRegistration(t *testing.T) {
	w := NewWorld(Options{})
	Register[health](NewWorld(Options{}))
	RegisterResource[health](w)
	s, err := Lookup[health](w)
	if s != nil || !errors.Is(err, ErrNotRegistered) || !strings.Contains(err.Error(), "ecs.health") {
		t.Errorf("Lookup = %v, %v", s, err)
	}
	wantEqual(t, "stores after a failed look-up", w.Stores(), nil)
	store := Register[health](w, Packed)
	if found, err := Lookup[health](w); found != store || err != nil || Register[health](w, Packed) != store {
		t.Errorf("the store was not found again: %v", err)
	}
	wantPanic(t, func() { Register[health](w) }, "ecs.health", "other options")
}

func TestEntitiesAreNeverReused(t *testing.T) {
	w := NewWorld(Options{})
	w.Despawn(w.Spawn())
	if e := w.Spawn(); e != 2 || w.Alive(1) || !w.Alive(2) || w.Alive(None) || w.Len() != 1 {
		t.Errorf("second entity is %d of %d", e, w.Len())
	}
	w.live.last = maxEntity - 2
	wantPanic(t, func() { w.SpawnBatch(3) }, "out of entity IDs")
	wantEqual(t, "last IDs", w.SpawnBatch(2), []Entity{maxEntity - 1, maxEntity})
	wantPanic(t, func() { w.Spawn() }, "out of entity IDs")
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestMemoryFollowsLiveEntities(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout StoreOption) {
		before := heap()
		w := NewWorld(Options{})
		store := Register[position](w, layout)
		// One survivor of each round, spread over the whole range of IDs, and a crowd in the last.
		for round := range 200 {
			w.live.last += 20_000_000
			all := w.SpawnBatch(1000 + round/199*200_000)
			w.Do(func(tx *Tx) { store.Write(tx).Fill(all, position{}) })
			w.DespawnBatch(all[1:])
		}
		if grown := heap() - before; grown > 200<<10 || w.Stores()[0].Len != 200 {
			t.Errorf("%d entities take %d bytes", w.Len(), grown)
		}
	})
}

func TestUndrainedDirtyListStaysSmall(t *testing.T) {
	withHealth(Tracked, 10, func(h Writer[health]) {
		for range 1000 {
			h.Remove(3)
			h.Insert(3, 0)
		}
		if n := len(h.store.table.dirty); n > 25 || len(h.DrainDirty(nil)) != 10 {
			t.Errorf("the dirty list has %d entries", n)
		}
	})
}

func TestShuffledInsertsAreIndexedDirectly(t *testing.T) {
	withHealth(Sparse, 20_000, func(h Writer[health]) {
		h.Clear()
		h.Shrink()
		for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(20_000) {
			h.Insert(Entity(i+1), 0)
		}
		if n := len(h.store.table.index.far); n != 0 {
			t.Errorf("%d entities are outside the window", n)
		}
	})
}

// model is what a store should hold, kept in plain maps.
type model struct {
	world  *World
	store  *Store[health]
	alive  []Entity
	values map[Entity]health
	dirty  map[Entity]bool
	random *rand.Rand
	gone   uint64
}

func (m *model) some(t *rapid.T) []Entity {
	if len(m.alive) == 0 {
		m.spawn(t)
	}
	n := rapid.SampledFrom([]int{1, 2, 10, 400}).Draw(t, "n")
	if rapid.Bool().Draw(t, "in order") {
		from := m.random.IntN(len(m.alive))
		return slices.Clone(m.alive[from:min(from+n, len(m.alive))])
	}
	picked := make([]Entity, n)
	for i := range picked {
		picked[i] = m.alive[m.random.IntN(len(m.alive))]
	}
	return picked
}

// write runs a step, and checks that the generation moved if and only if the step says that it should.
func (m *model) write(step func(t *rapid.T, h Writer[health], entities []Entity) (structural bool)) func(*rapid.T) {
	return func(t *rapid.T) {
		entities := m.some(t)
		var before, after uint64
		var structural bool
		m.world.Do(func(tx *Tx) {
			h := m.store.Write(tx)
			before, structural = h.Generation(), step(t, h, entities)
			after = h.Generation()
		})
		if structural != (before != after) {
			t.Fatalf("generation went from %d to %d", before, after)
		}
	}
}

func (m *model) set(e Entity) health {
	m.values[e], m.dirty[e] = health(m.random.Int32()), true
	return m.values[e]
}

func (m *model) forget(entities ...Entity) int {
	before := len(m.values)
	for _, e := range entities {
		delete(m.values, e)
		delete(m.dirty, e)
	}
	m.gone += uint64(before - len(m.values))
	return before - len(m.values)
}

func (m *model) storeActions() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"insert": m.write(func(_ *rapid.T, h Writer[health], entities []Entity) bool {
			for _, e := range entities {
				h.Insert(e, m.set(e))
			}
			return true
		}),
		"insert batch": m.write(func(_ *rapid.T, h Writer[health], entities []Entity) bool {
			var values []health
			for _, e := range entities {
				values = append(values, m.set(e))
			}
			h.InsertBatch(entities, values)
			return true
		}),
		"edit": m.write(func(_ *rapid.T, h Writer[health], entities []Entity) bool {
			if p := h.Edit(entities[0]); p != nil {
				*p = m.set(entities[0])
			}
			return false
		}),
		"remove": m.write(func(t *rapid.T, h Writer[health], entities []Entity) bool {
			want, had := m.values[entities[0]]
			if got, ok := h.Remove(entities[0]); got != want || ok != had {
				t.Fatalf("Remove = %v, %v", got, ok)
			}
			return m.forget(entities[0]) > 0
		}),
		"remove batch": m.write(func(t *rapid.T, h Writer[health], entities []Entity) bool {
			n := m.forget(entities...)
			if got := h.RemoveBatch(entities); got != n {
				t.Fatalf("RemoveBatch = %d, want %d", got, n)
			}
			return n > 0
		}),
		"sort": m.write(func(_ *rapid.T, h Writer[health], _ []Entity) bool {
			sorted := slices.IsSorted(entitiesOf(h.Reader))
			h.Sort()
			return !sorted
		}),
		"drain": m.write(func(t *rapid.T, h Writer[health], _ []Entity) bool {
			if h.store.table.tracked {
				got, want := slices.Sorted(slices.Values(h.DrainDirty(nil))), slices.Sorted(maps.Keys(m.dirty))
				if !slices.Equal(got, want) {
					t.Fatalf("dirty = %v, want %v", got, want)
				}
			}
			clear(m.dirty)
			return false
		}),
	}
}

func (m *model) spawn(t *rapid.T) {
	gap := rapid.SampledFrom([]Entity{0, 0, 900, 50_000, 1 << 30}).Draw(t, "gap")
	if maxEntity-m.world.live.last > gap+1<<20 {
		m.world.live.last += gap
	}
	m.alive = append(m.alive, m.world.SpawnBatch(rapid.IntRange(1, 500).Draw(t, "n"))...)
}

func (m *model) despawn(t *rapid.T) {
	victims := m.some(t)
	m.world.DespawnBatch(victims)
	m.forget(victims...)
	m.alive = slices.DeleteFunc(m.alive, func(e Entity) bool { return slices.Contains(victims, e) })
}

func (m *model) verify(t *rapid.T) {
	if m.world.Len() != len(m.alive) {
		t.Fatalf("%d entities, want %d", m.world.Len(), len(m.alive))
	}
	m.world.Do(func(tx *Tx) {
		h := m.store.Read(tx)
		if got := maps.Collect(h.All()); !maps.Equal(got, m.values) || h.Len() != len(m.values) {
			t.Fatalf("store holds %v, want %v", got, m.values)
		}
		if h.Removals() != m.gone {
			t.Fatalf("%d removals, want %d", h.Removals(), m.gone)
		}
		if m.store.table.packed && !slices.IsSorted(entitiesOf(h)) {
			t.Fatal("out of order")
		}
		for _, e := range m.alive {
			want, had := m.values[e]
			if got, ok := h.Get(e); got != want || ok != had || !tx.Alive(e) {
				t.Fatalf("Get(%d) = %v, %v; want %v, %v", e, got, ok, want, had)
			}
		}
	})
}

func TestStoresMatchAMap(t *testing.T) {
	eachLayout(t, func(t *testing.T, layout StoreOption) {
		rapid.Check(t, func(t *rapid.T) {
			m := &model{world: NewWorld(Options{}), values: map[Entity]health{}, dirty: map[Entity]bool{}}
			m.store = Register[health](m.world, layout)
			m.random = rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			actions := m.storeActions()
			actions["spawn"], actions["despawn"], actions[""] = m.spawn, m.despawn, m.verify
			t.Repeat(actions)
		})
	})
}
