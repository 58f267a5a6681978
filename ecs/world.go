package ecs

import (
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"
)

// Options configure a world. The zero value is ready to use.
type Options struct {
	// CheckLockOrder records the order in which locks are taken in a graph that the whole process shares, and
	// panics with an [*OrderError] when an order could deadlock. BYRO_LOCK_ORDER_CHECK=1 in the environment sets it
	// for every world.
	CheckLockOrder bool
	// IsolateLockOrder gives the world a lock-order graph of its own, so that no other world affects its check.
	// [WriteLockGraph] does not show that graph.
	IsolateLockOrder bool
	// Logger receives the warning about a repeated read. Nil means [slog.Default].
	Logger *slog.Logger
}

// World holds entities, their components and resources.
//
// One goroutine at a time drives a world. While [World.Do], [World.Parallel] or a [Scheduler] runs, the world is busy
// and is reached through transactions alone: its own methods panic.
type World struct {
	options Options
	order   *graph // where the lock-order check records
	busy    atomic.Bool
	live    population
	handles map[*kind]Lockable
	stores  []anyStore
	victim  [1]Entity
	main    Tx          // reused by every exclusive transaction
	pending []func(*Tx) // deferred functions, the next one last
}

// anyStore is a Store of any type.
type anyStore interface {
	Lockable
	despawn(entities []Entity)
	info() StoreInfo
}

// NewWorld returns an empty world.
func NewWorld(options Options) *World {
	if os.Getenv("BYRO_LOCK_ORDER_CHECK") == "1" {
		options.CheckLockOrder = true
	}
	w := &World{options: options, order: &order, handles: map[*kind]Lockable{}}
	if options.IsolateLockOrder {
		w.order = &graph{out: map[*kind][]*arc{}}
	}
	return w
}

func (w *World) mustBeIdle(call string) {
	if w.busy.Load() {
		panicBusy(call)
	}
}

func (w *World) occupy(call string) {
	if !w.busy.CompareAndSwap(false, true) {
		panicBusy(call)
	}
}

func panicBusy(call string) {
	panic(fmt.Sprintf("ecs: %s called while the world is busy; inside a transaction, use the Tx", call))
}

// Do runs body on the caller's goroutine with the world to itself. The transaction may spawn and despawn.
func (w *World) Do(body func(*Tx)) {
	w.occupy("World.Do")
	defer w.busy.Store(false)
	w.main.run(w, nil, true, body)
	w.runDeferred(&w.main)
}

// runDeferred runs the functions that tx put off, each followed by those that it puts off in turn.
func (w *World) runDeferred(tx *Tx) {
	clear(w.pending) // a panic may have left some
	w.pending = w.pending[:0]
	for w.takeDeferred(tx); len(w.pending) > 0; w.takeDeferred(&w.main) {
		last := len(w.pending) - 1
		body := w.pending[last]
		w.pending[last], w.pending = nil, w.pending[:last]
		w.main.run(w, nil, true, body)
	}
}

// takeDeferred moves what tx put off to the top of the pending stack.
func (w *World) takeDeferred(tx *Tx) {
	slices.Reverse(tx.deferred)
	w.pending = append(w.pending, tx.deferred...)
	clear(tx.deferred)
	tx.deferred = tx.deferred[:0]
}

// Parallel runs all the bodies at once, each with a transaction of its own, and waits for them. They may lock
// anything and wait for one another's locks. If any panics, Parallel panics with a [*PanicError] once all have ended.
func (w *World) Parallel(bodies ...func(*Tx)) {
	w.occupy("World.Parallel")
	defer w.busy.Store(false)
	var all crew
	for _, body := range bodies {
		all.add(&worker{world: w, body: body})
	}
	all.run()
	for _, member := range all.workers {
		w.runDeferred(&member.tx)
	}
}

// Spawn makes an entity without components. It panics when all 2³²-1 IDs have been handed out.
func (w *World) Spawn() Entity {
	w.mustBeIdle("World.Spawn")
	return w.live.spawn(1)
}

// SpawnBatch makes n entities with consecutive IDs.
func (w *World) SpawnBatch(n int) []Entity {
	w.mustBeIdle("World.SpawnBatch")
	return w.live.spawnBatch(n)
}

// Despawn destroys an entity, if it is alive, and removes it from every store. Stores that are left mostly empty
// give their memory back.
func (w *World) Despawn(e Entity) {
	w.mustBeIdle("World.Despawn")
	w.despawnOne(e)
}

// DespawnBatch is [World.Despawn] for many entities, in any order. It compacts each packed store once.
func (w *World) DespawnBatch(entities []Entity) {
	w.mustBeIdle("World.DespawnBatch")
	w.despawn(entities)
}

func (w *World) despawn(entities []Entity) {
	if len(entities) == 0 {
		return
	}
	for _, store := range w.stores {
		if l := store.guard(); l.poisoned {
			l.panicPoisoned()
		}
	}
	for _, store := range w.stores {
		store.despawn(entities)
	}
	for _, e := range entities {
		w.live.despawn(e)
	}
	w.live.words.trim()
}

// despawnOne passes e in a slice that the world owns, because a slice given to an interface's method is allocated.
func (w *World) despawnOne(e Entity) {
	w.victim[0] = e
	w.despawn(w.victim[:])
}

// Alive reports whether e has been spawned and not despawned.
func (w *World) Alive(e Entity) bool {
	w.mustBeIdle("World.Alive")
	return w.live.has(e)
}

// Len returns the number of live entities.
func (w *World) Len() int {
	w.mustBeIdle("World.Len")
	return w.live.count
}

// StoreInfo describes a store.
type StoreInfo struct {
	Type    string // the component's type, such as "scene.Transform"
	Packed  bool
	Tracked bool
	Len     int // entities that have the component
	Cap     int // entities that it has room for
}

// Stores describes every store, in the order of registration.
func (w *World) Stores() []StoreInfo {
	w.mustBeIdle("World.Stores")
	infos := make([]StoreInfo, len(w.stores))
	for i, store := range w.stores {
		infos[i] = store.info()
	}
	return infos
}
