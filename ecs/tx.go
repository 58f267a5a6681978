package ecs

import "fmt"

// Tx is one goroutine's access to a world. It records the locks that it holds and checks each new one against them
// before it blocks. A Tx must not be shared between goroutines or kept after the function that received it returns.
type Tx struct {
	world     *World
	system    *System
	declared  *Access // nil allows every lock
	exclusive bool    // nothing else runs, so the mutexes are skipped
	ordered   bool    // the lock order is checked
	holds     []hold
	serial    uint64 // the number of holds so far, counted in checked builds
	deferred  []func(*Tx)
}

// hold is a lock that a transaction has until a scope ends.
type hold struct {
	request
	reserved bool // taken ahead in rank order; no view of it exists
	locked   bool // this hold is the one that took the mutex
	serial   uint64
}

// run makes tx a transaction on w for the length of body.
func (tx *Tx) run(w *World, system *System, exclusive bool, body func(*Tx)) {
	tx.world, tx.system, tx.declared = w, system, nil
	tx.exclusive, tx.ordered = exclusive, w.options.CheckLockOrder
	tx.deferred = tx.deferred[:0]
	if system != nil {
		tx.declared = system.Access
	}
	returned := false
	defer func() {
		tx.release(0, returned)
		tx.world = nil
	}()
	body(tx)
	returned = true
}

// Scope runs body and then releases the locks that it took. If body panics or ends its goroutine, those that it
// held for writing are poisoned: every later use of them panics with the type's name.
func (tx *Tx) Scope(body func()) {
	mark, returned := len(tx.holds), false
	defer func() { tx.release(mark, returned) }()
	body()
	returned = true
}

// release drops the holds from place mark on, latest first. Unless their scope returned in the ordinary way, it
// poisons those that were used for writing.
func (tx *Tx) release(mark int, returned bool) {
	for i := len(tx.holds) - 1; i >= mark; i-- {
		h := &tx.holds[i]
		if h.write && !h.reserved {
			h.lock.poisoned = !returned
			if r := h.lock.rows; r != nil {
				r.writing, r.loops = false, 0
			}
		}
		// Both cases are spelt out, because request.unlock is too large to be inlined and this is every scope's path.
		if h.locked && h.write {
			h.lock.mutex.Unlock()
		} else if h.locked {
			h.lock.mutex.RUnlock()
		}
	}
	tx.holds = tx.holds[:mark]
}

func (r request) unlock() {
	if r.write {
		r.lock.mutex.Unlock()
	} else {
		r.lock.mutex.RUnlock()
	}
}

// holding returns the latest hold on l, or nil.
func (tx *Tx) holding(l *lock) *hold {
	for i := len(tx.holds) - 1; i >= 0; i-- {
		if tx.holds[i].lock == l {
			return &tx.holds[i]
		}
	}
	return nil
}

// unchecked reports whether taking l needs none of the checks in take.
func (tx *Tx) unchecked(l *lock) bool {
	return tx.world == l.world && tx.declared == nil && !tx.ordered && tx.holding(l) == nil
}

// take acquires a lock until the current scope ends, or panics before it blocks and holds nothing new.
//
// With reserve, the lock is only set aside: one later take in the same or a weaker mode is granted at once, and is not
// seen as taking a lock twice. That is how pairs lock in rank order but make their views in the caller's order.
func (tx *Tx) take(r request, reserve bool) {
	if !tx.unchecked(r.lock) && tx.check(r, reserve) {
		return
	}
	switch {
	case tx.exclusive:
	case r.write:
		r.lock.mutex.Lock()
	default:
		r.lock.mutex.RLock()
	}
	if r.lock.poisoned {
		if !tx.exclusive {
			r.unlock()
		}
		r.lock.panicPoisoned()
	}
	tx.push(r, reserve, !tx.exclusive)
}

func (tx *Tx) push(r request, reserved, locked bool) {
	if checkViews {
		tx.serial++
	}
	tx.holds = append(tx.holds, hold{request: r, reserved: reserved, locked: locked, serial: tx.serial})
}

// check panics if r must not be granted, and reports whether a hold that tx already has satisfies it.
func (tx *Tx) check(r request, reserve bool) bool {
	tx.mustOwn(r.lock)
	if tx.declared != nil && !tx.declared.allows(r) {
		panic(fmt.Sprintf("ecs: system %q %s %s, which it did not declare", tx.system.Name, r.verb(), r.lock.kind.name))
	}
	held := tx.holding(r.lock)
	switch {
	case held == nil:
	case held.reserved && (held.write || !r.write):
		if r.lock.poisoned {
			r.lock.panicPoisoned()
		}
		tx.push(r, reserve, false)
		return true
	case held.write || r.write:
		tx.panicHeld(r, held)
	}
	if tx.ordered {
		tx.world.order.record(tx.holds, r.lock.kind)
	}
	if held != nil {
		// The mutex is not taken again: a writer that waits between the two reads would block both.
		r.lock.warnRepeatedRead()
	}
	return held != nil
}

func (tx *Tx) panicHeld(r request, held *hold) {
	mode := "reading"
	if held.write {
		mode = "writing"
	}
	panic(fmt.Sprintf("ecs: %s %s %s while it holds it for %s; end the first hold with Tx.Scope",
		tx.name(), r.verb(), r.lock.kind.name, mode))
}

func (tx *Tx) name() string {
	if tx.system != nil {
		return fmt.Sprintf("system %q", tx.system.Name)
	}
	return "the transaction"
}

func (tx *Tx) mustBeOpen() {
	if tx.world == nil {
		panic("ecs: a Tx was used after the function that received it returned")
	}
}

func (tx *Tx) mustOwn(l *lock) {
	tx.mustBeOpen()
	if tx.world != l.world {
		panic(fmt.Sprintf("ecs: %s belongs to another world", l.kind.name))
	}
}

// reservePair takes two locks in rank order.
func (tx *Tx) reservePair(a, b request) {
	mustDiffer(a, b)
	if a.lock.kind.rank > b.lock.kind.rank {
		a, b = b, a
	}
	tx.take(a, true)
	tx.take(b, true)
}

func mustDiffer(a, b request) {
	if a.lock.kind == b.lock.kind {
		panic(fmt.Sprintf("ecs: a pair names %s twice", a.lock.kind.name))
	}
}

// Lock takes every lock in access until the current scope ends, in the one order that pairs use too. Views of them
// can then be asked for in any order without risk of deadlock.
func (tx *Tx) Lock(access *Access) {
	for _, r := range access.list() {
		tx.take(r, true)
	}
}

// Defer puts off body until the world can be had exclusively: to the end of [World.Do], [World.Parallel], an
// exclusive system or a stage's parallel batch. It is how a parallel system spawns and despawns. Deferred functions
// run in the order of their systems, and not at all after a panic.
func (tx *Tx) Defer(body func(*Tx)) {
	tx.mustBeOpen()
	tx.deferred = append(tx.deferred, body)
}

func (tx *Tx) mustBeExclusive(call string) {
	if tx.world == nil || !tx.exclusive {
		tx.mustBeOpen()
		panic(fmt.Sprintf("ecs: %s calls %s while others may be running; use Tx.Defer or an exclusive system",
			tx.name(), call))
	}
}

// Spawn is [World.Spawn] for an exclusive transaction.
func (tx *Tx) Spawn() Entity {
	tx.mustBeExclusive("Spawn")
	return tx.world.live.spawn(1)
}

// SpawnBatch is [World.SpawnBatch] for an exclusive transaction.
func (tx *Tx) SpawnBatch(n int) []Entity {
	tx.mustBeExclusive("SpawnBatch")
	return tx.world.live.spawnBatch(n)
}

// Despawn is [World.Despawn] for an exclusive transaction. It writes every store, so none may be in view.
func (tx *Tx) Despawn(e Entity) {
	tx.mustViewNoStore("Despawn")
	tx.world.despawnOne(e)
}

// DespawnBatch is [World.DespawnBatch] for an exclusive transaction. It writes every store, so none may be in view.
func (tx *Tx) DespawnBatch(entities []Entity) {
	tx.mustViewNoStore("DespawnBatch")
	tx.world.despawn(entities)
}

func (tx *Tx) mustViewNoStore(call string) {
	tx.mustBeExclusive(call)
	for _, h := range tx.holds {
		if h.lock.rows != nil && !h.reserved {
			panic(fmt.Sprintf("ecs: %s calls %s while it holds %s; end the hold with Tx.Scope, or use Tx.Defer",
				tx.name(), call, h.lock.kind.name))
		}
	}
}

// Alive reports whether e has been spawned and not despawned.
func (tx *Tx) Alive(e Entity) bool {
	tx.mustBeOpen()
	return tx.world.live.has(e)
}
