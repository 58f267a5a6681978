package ecs

import (
	"errors"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

// eachMode runs a test in an exclusive transaction and in one that takes the mutexes.
func eachMode(t *testing.T, test func(t *testing.T, w *World, run func(func(*Tx)))) {
	t.Run("exclusive", func(t *testing.T) {
		w := NewWorld(Options{})
		test(t, w, w.Do)
	})
	t.Run("shared", func(t *testing.T) {
		w := NewWorld(Options{})
		test(t, w, func(body func(*Tx)) { w.Parallel(body) })
	})
}

func TestReentryPanics(t *testing.T) {
	for name, misuse := range map[string]func(*Tx, *Store[health]){
		"write write":  func(tx *Tx, s *Store[health]) { s.Write(tx); s.Write(tx) },
		"read write":   func(tx *Tx, s *Store[health]) { s.Read(tx); tx.Scope(func() { s.Write(tx) }) },
		"write read":   func(tx *Tx, s *Store[health]) { s.Write(tx); s.Read(tx) },
		"write get":    func(tx *Tx, s *Store[health]) { s.Write(tx); s.Get(tx, 1) },
		"read remove":  func(tx *Tx, s *Store[health]) { s.Read(tx); s.Remove(tx, 1) },
		"lock upgrade": func(tx *Tx, s *Store[health]) { tx.Lock(Reads(s)); s.Write(tx) },
		"claim twice":  func(tx *Tx, s *Store[health]) { tx.Lock(Writes(s)); s.Write(tx); s.Write(tx) },
		"same twice":   func(tx *Tx, s *Store[health]) { ReadBoth(tx, s, s) },
	} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, w *World, run func(func(*Tx))) {
				store := Register[health](w)
				wantPanic(t, func() { run(func(tx *Tx) { misuse(tx, store) }) }, "ecs.health")
				if !store.lock.mutex.TryLock() {
					t.Error("the mutex is still held")
				}
			})
		})
	}
}

func TestScopesAndSingleCallsRelease(t *testing.T) {
	eachMode(t, func(t *testing.T, w *World, run func(func(*Tx))) {
		store, e := Register[health](w), w.Spawn()
		run(func(tx *Tx) {
			tx.Scope(func() { store.Write(tx) })
			store.Insert(tx, e, 3)
			got, _ := store.Get(tx, e)
			removed, _ := store.Remove(tx, e)
			if got != 3 || removed != 3 || store.Write(tx).Has(e) {
				t.Errorf("got %d, removed %d", got, removed)
			}
		})
	})
}

func TestRepeatedReadWarnsOnceAndPassesAWaitingWriter(t *testing.T) {
	var log strings.Builder
	w := NewWorld(Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	store, reading := Register[health](w), make(chan struct{})
	reader := func(tx *Tx) {
		store.Read(tx)
		close(reading)
		// TryRLock fails once the writer is queued.
		for store.lock.mutex.TryRLock() {
			store.lock.mutex.RUnlock()
			runtime.Gosched()
		}
		tx.Scope(func() { store.Read(tx) })
		store.Read(tx)
	}
	if value := panicOf(t, func() { w.Parallel(reader, func(tx *Tx) { <-reading; store.Write(tx) }) }); value != nil {
		t.Fatal(value)
	}
	got := log.String()
	namesBoth := strings.Contains(got, "ecs.health") && strings.Contains(got, "lock_test.go")
	if strings.Count(got, "WARN") != 1 || !namesBoth {
		t.Errorf("log = %q", got)
	}
}

func TestPanicPoisonsWriteLocksOnly(t *testing.T) {
	for name, fail := range map[string]func(){"panic": func() { panic("boom") }, "Goexit": runtime.Goexit} {
		t.Run(name, func(t *testing.T) {
			eachMode(t, func(t *testing.T, w *World, run func(func(*Tx))) {
				vel, pos, hp := Register[velocity](w), Register[position](w), Register[health](w)
				panicOf(t, func() {
					run(func(tx *Tx) {
						tx.Scope(func() { hp.Write(tx) })
						ReadWrite(tx, vel, pos)
						fail()
					})
				})
				run(func(tx *Tx) { WriteBoth(tx, vel, hp) })
				for _, use := range []func(*Tx){
					func(tx *Tx) { pos.Read(tx) },
					func(tx *Tx) { pos.Write(tx) },
					func(tx *Tx) { pos.Get(tx, 1) },
				} {
					wantPanic(t, func() { run(use) }, "ecs.position", "poisoned")
				}
				wantPanic(t, func() { w.Despawn(1) }, "ecs.position", "poisoned")
			})
		})
	}
}

func TestParallelReportsTheCauseOfAPoisoning(t *testing.T) {
	w := NewWorld(Options{})
	store, held := Register[health](w), make(chan struct{})
	wantPanic(t, func() {
		w.Parallel(
			func(tx *Tx) { <-held; store.Read(tx) },
			func(tx *Tx) { store.Write(tx); close(held); panic("boom") },
		)
	}, "boom")
}

func TestWorldMisusePanics(t *testing.T) {
	w := NewWorld(Options{})
	store, foreign := Register[health](w), Register[health](NewWorld(Options{}))
	var stale *Tx
	w.Parallel(func(tx *Tx) { stale = tx })
	for want, misuse := range map[string]func(*Tx){
		"World.Do called while":       func(*Tx) { w.Do(func(*Tx) {}) },
		"World.Parallel called while": func(*Tx) { w.Parallel() },
		"World.Spawn called while":    func(*Tx) { w.Spawn() },
		"Register called while":       func(*Tx) { Register[position](w) },
		"another world":               func(tx *Tx) { foreign.Read(tx) },
		"was used after":              func(*Tx) { store.Read(stale) },
		"while it holds ecs.health":   func(tx *Tx) { store.Read(tx); tx.Despawn(1) },
	} {
		wantPanic(t, func() { w.Do(misuse) }, want)
	}
	wantPanic(t, func() { w.Parallel(func(tx *Tx) { tx.Spawn() }) }, "Tx.Defer")
}

func TestViewOutsideItsScope(t *testing.T) {
	if !checkViews {
		t.Skip("needs -race or -tags ecsdebug")
	}
	w := NewWorld(Options{})
	store := Register[health](w)
	wantPanic(t, func() {
		w.Do(func(tx *Tx) {
			var view Reader[health]
			tx.Scope(func() { view = store.Read(tx) })
			store.Read(tx)
			view.Get(1)
		})
	}, "ecs.health", "after its scope")
}

// orderWorld returns a world with the check on and four stores. The graph is emptied before and after the test.
func orderWorld(t *testing.T, options Options) (*World, []func(*Tx)) {
	reset := func() { order.arcs, order.out = nil, map[*kind][]*arc{} }
	reset()
	t.Cleanup(reset)
	options.Logger = slog.New(slog.DiscardHandler)
	w := NewWorld(options)
	r, g, b, h := Register[red](w), Register[green](w), Register[blue](w), RegisterResource[health](w)
	w.Do(func(tx *Tx) { h.Insert(tx, 1) })
	return w, []func(*Tx){
		func(tx *Tx) { r.Read(tx) },
		func(tx *Tx) { g.Read(tx) },
		func(tx *Tx) { b.Read(tx) },
		func(tx *Tx) { h.Read(tx) },
	}
}

// cycleOf takes the locks in order and returns the cycle that was caught, if any.
func cycleOf(t *testing.T, w *World, takes ...func(*Tx)) []Edge {
	t.Helper()
	err, _ := panicOf(t, func() {
		w.Do(func(tx *Tx) {
			for _, take := range takes {
				take(tx)
			}
		})
	}).(error)
	if caught, ok := errors.AsType[*OrderError](err); ok {
		return caught.Cycle
	}
	return nil
}

func TestOrderCheckCatchesCyclesOfAnyLength(t *testing.T) {
	for length := 2; length <= 4; length++ {
		w, take := orderWorld(t, Options{CheckLockOrder: true})
		for i := range length - 1 {
			wantEqual(t, "early cycle", cycleOf(t, w, take[i], take[i+1]), nil)
		}
		for range 2 {
			cycle := cycleOf(t, w, take[length-1], take[0])
			if len(cycle) != length || cycle[0].Taken != "ecs.red" {
				t.Fatalf("cycle = %v, want %d edges", cycle, length)
			}
			for i, edge := range cycle {
				if edge.Taken != cycle[(i+1)%length].Held || !strings.Contains(edge.Site, "lock_test.go:") {
					t.Errorf("edge %d of %v", i, cycle)
				}
			}
		}
		wantEqual(t, "the first order after a catch", cycleOf(t, w, take[0], take[1]), nil)
	}
}

func TestOrderCheckSpansWorldsAndIsSetByTheEnvironment(t *testing.T) {
	t.Setenv("BYRO_LOCK_ORDER_CHECK", "1")
	first, takeFirst := orderWorld(t, Options{})
	second, takeSecond := orderWorld(t, Options{})
	cycleOf(t, first, takeFirst[0], takeFirst[1])
	if cycleOf(t, second, takeSecond[1], takeSecond[0]) == nil {
		t.Error("no cycle")
	}
	var dot strings.Builder
	if err := WriteLockGraph(&dot); err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{"digraph": 1, `label="ecs.red"`: 1, "->": 2, "color=red": 1, "lock_test.go:": 2}
	for part, want := range counts {
		if strings.Count(dot.String(), part) != want {
			t.Errorf("want %d of %q in\n%s", want, part, &dot)
		}
	}
}

func TestOrderCheckSeesRepeatedReadsAndLeavesNoHold(t *testing.T) {
	w, take := orderWorld(t, Options{CheckLockOrder: true})
	if cycleOf(t, w, take[0], take[1], take[0]) == nil {
		t.Error("no cycle")
	}
	w.Parallel(func(tx *Tx) {
		take[1](tx)
		defer func() {
			if recover() == nil || len(tx.holds) != 1 {
				t.Errorf("%d holds after a refused lock", len(tx.holds))
			}
		}()
		take[0](tx)
	})
}

func TestPairsLockInOneOrder(t *testing.T) {
	w, _ := orderWorld(t, Options{CheckLockOrder: true})
	r, g, b := Register[red](w), Register[green](w), Register[blue](w)
	x, y := RegisterResource[red](w), RegisterResource[green](w)
	w.Do(func(tx *Tx) { x.Insert(tx, 1); y.Insert(tx, 2) })
	for i, take := range []func(*Tx){
		func(tx *Tx) { ReadWrite(tx, r, g) },
		func(tx *Tx) { ReadWrite(tx, g, r) },
		func(tx *Tx) { WriteBoth(tx, g, r) },
		func(tx *Tx) { ReadBoth(tx, g, r) },
		func(tx *Tx) { WriteResources(tx, x, y) },
		func(tx *Tx) { ReadWriteResources(tx, y, x) },
		func(tx *Tx) { tx.Lock(Writes(b, g, r)); b.Write(tx); r.Write(tx); g.Write(tx) },
		func(tx *Tx) { tx.Lock(Writes(r, g, b)); ReadWrite(tx, g, b); r.Write(tx) },
	} {
		if value := panicOf(t, func() { w.Do(take) }); value != nil {
			t.Errorf("spelling %d: %v", i, value)
		}
	}
}

func TestLocksAndQueriesDoNotAllocate(t *testing.T) {
	t.Setenv("BYRO_LOCK_ORDER_CHECK", "")
	eachMode(t, func(t *testing.T, w *World, run func(func(*Tx))) {
		pos, vel, all := Register[position](w), Register[velocity](w), w.SpawnBatch(10)
		run(func(tx *Tx) {
			if n := testing.AllocsPerRun(10, func() {
				tx.Scope(func() {
					p, v := WriteBoth(tx, pos, vel)
					p.Insert(all[0], position{})
					v.Insert(all[0], velocity{X: 1})
					for v, p := range Join(v.Reader, p) {
						p.X += v.X
					}
					for _, row := range JoinRows(v, p) {
						row.B.Edit().X += row.A.Get().X
					}
					for _, row := range Join3(v, p, p) {
						row.C.Edit().X++
					}
				})
			}); n != 0 && !checkViews {
				t.Errorf("%v allocations", n)
			}
		})
	})
}

func TestResources(t *testing.T) {
	eachMode(t, func(t *testing.T, w *World, run func(func(*Tx))) {
		r := RegisterResource[health](w)
		wantPanic(t, func() { run(func(tx *Tx) { r.Read(tx) }) }, "resource ecs.health has not been inserted")
		wantPanic(t, func() { run(func(tx *Tx) { r.Write(tx) }) }, "resource ecs.health has not been inserted")
		run(func(tx *Tx) {
			var values []health
			var found []bool
			note := func(value health, ok bool) { values, found = append(values, value), append(found, ok) }
			note(r.TryRead(tx))
			note(0, r.InsertIfAbsent(tx, 1))
			note(0, r.InsertIfAbsent(tx, 2))
			note(r.Insert(tx, 3))
			tx.Scope(func() { *r.Write(tx)++ })
			note(r.Get(tx))
			note(r.Remove(tx))
			note(r.Remove(tx))
			note(r.Insert(tx, 5))
			wantEqual(t, "values", values, []health{0, 0, 0, 1, 4, 4, 0, 0})
			wantEqual(t, "found", found, []bool{false, true, false, true, true, true, false, false})
		})
		wantPanic(t, func() { run(func(tx *Tx) { WriteResources(tx, r, r) }) }, "ecs.health twice")
		wantPanic(t, func() { run(func(tx *Tx) { r.Write(tx); r.Read(tx) }) }, "ecs.health while it holds")
		wantPanic(t, func() { run(func(tx *Tx) { r.Remove(tx) }) }, "resource ecs.health is poisoned")
	})
}

func TestResourcePairsCheckBothBeforeLocking(t *testing.T) {
	w := NewWorld(Options{})
	present, absent := RegisterResource[red](w), RegisterResource[green](w)
	w.Do(func(tx *Tx) { present.Insert(tx, 1) })
	present.lock.mutex.Lock() // whoever tries to lock it hangs
	wantPanic(t, func() {
		w.Parallel(func(tx *Tx) {
			_, _, first := TryWriteResources(tx, present, absent)
			_, _, second := TryReadWriteResources(tx, absent, present)
			if first || second || len(tx.holds) > 0 {
				t.Error("the pair was granted")
			}
			WriteResources(tx, present, absent)
		})
	}, "resource ecs.green has not been inserted")
}

// Each goroutine moves units between stores under pairs spelt either way, so the total is constant whenever
// all of them are locked.
func TestStress(t *testing.T) {
	const goroutines, steps = 16, 1000
	w := NewWorld(Options{})
	reds, greens, blues := Register[red](w, Packed, Tracked), Register[green](w), Register[blue](w)
	moves, all := RegisterResource[int](w), w.SpawnBatch(50)
	w.Do(func(tx *Tx) {
		r, g := WriteBoth(tx, reds, greens)
		r.Fill(all, 0)
		g.Fill(all, 0)
		moves.Insert(tx, 0)
	})
	step := func(tx *Tx, random *rand.Rand) {
		e := all[random.IntN(len(all))]
		switch random.IntN(4) {
		case 0:
			r, g := WriteBoth(tx, reds, greens)
			*r.Edit(e)++
			*g.Edit(e)--
		case 1:
			g, r := WriteBoth(tx, greens, reds)
			*g.Edit(e)++
			*r.Edit(e)--
			r.DrainDirty(nil)
		case 2:
			blues.Insert(tx, e, 1)
			blues.Remove(tx, all[random.IntN(len(all))])
		default:
			for e, row := range JoinRows(ReadBoth(tx, greens, reds)) {
				if int(row.A.Get())+int(row.B.Get()) != 0 {
					t.Errorf("entity %d was seen half written", e)
				}
			}
		}
	}
	var bodies []func(*Tx)
	for seed := range uint64(goroutines) {
		bodies = append(bodies, func(tx *Tx) {
			random := rand.New(rand.NewPCG(seed, 0))
			for range steps {
				tx.Scope(func() { step(tx, random) })
				tx.Scope(func() { *moves.Write(tx)++ })
			}
		})
	}
	if value := panicOf(t, func() { w.Parallel(bodies...) }); value != nil {
		t.Fatal(value)
	}
	w.Do(func(tx *Tx) { wantEqual(t, "steps", []int{moves.Read(tx)}, []int{goroutines * steps}) })
}

func TestRefusedEdgeClosesNoLaterCycle(t *testing.T) {
	type first struct{}
	type second struct{}
	type third struct{}
	w := NewWorld(Options{CheckLockOrder: true})
	a, b, c := Register[first](w), Register[second](w), Register[third](w)
	nest := func(outer, inner Lockable) (refusal any) {
		defer func() { refusal = recover() }()
		w.Do(func(tx *Tx) {
			tx.Lock(Reads(outer))
			tx.Lock(Reads(inner))
		})
		return nil
	}
	if nest(a, b) != nil || nest(b, a) == nil || nest(c, b) != nil {
		t.Fatal("want the inversion refused, and nothing else")
	}
	if refusal := nest(a, c); refusal != nil {
		t.Errorf("the order a, c, b is sound: %v", refusal)
	}
}
