package ecs

import (
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func schedule(t *testing.T, w *World, systems ...System) *Scheduler {
	t.Helper()
	s := NewScheduler(w)
	for _, system := range systems {
		if err := s.Add(system); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func idle(*Tx) {}

func TestStagesAndPhasesRunInOrder(t *testing.T) {
	var log []string
	logs := func(name string, stage Stage, exclusive bool) System {
		return System{Name: name, Stage: stage, Exclusive: exclusive, Run: func(tx *Tx) {
			log = append(log, name)
			if stage == Update {
				tx.Defer(func(tx *Tx) { tx.Spawn(); log = append(log, name+"'") })
			}
		}}
	}
	s := schedule(t, NewWorld(Options{}),
		logs("late", Late, false), logs("physics", Physics, false), logs("x", Update, true),
		logs("y", Update, true), logs("a", Update, false), logs("b", Update, false),
		logs("post", PostUpdate, false), logs("early", Early, true))
	s.Run()
	wantEqual(t, "frame", log, strings.Fields("early a b a' b' x x' y y' post physics late"))
	log = nil
	if err := s.RunExclusive("y"); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"a", "absent"} {
		if err := s.RunExclusive(name); !errors.Is(err, ErrNoSuchSystem) {
			t.Errorf("RunExclusive(%q) = %v", name, err)
		}
	}
	wantEqual(t, "by name", log, []string{"y", "y'"})
}

func TestCompatibleSystemsOverlap(t *testing.T) {
	w := NewWorld(Options{})
	shared, meet := Register[health](w), make(chan struct{})
	s := schedule(t, w,
		System{Name: "send", Access: Reads(shared), Run: func(tx *Tx) { shared.Read(tx); meet <- struct{}{} }},
		System{Name: "receive", Access: Reads(shared), Run: func(tx *Tx) { shared.Read(tx); <-meet }})
	if value := panicOf(t, s.Run); value != nil {
		t.Error(value)
	}
}

func TestConflictingAndUndeclaredSystemsNeverOverlap(t *testing.T) {
	w := NewWorld(Options{})
	store := Register[health](w)
	for name, pair := range map[string][2]*Access{
		"write read": {Writes(store), Reads(store)}, "read write": {Reads(store), Writes(store)},
		"undeclared first": {nil, new(Access)}, "undeclared last": {new(Access), nil},
	} {
		var running atomic.Int32
		body := func(*Tx) {
			if running.Add(1) > 1 {
				t.Errorf("%s: the systems overlap", name)
			}
			time.Sleep(5 * time.Millisecond)
			running.Add(-1)
		}
		a, b := System{Name: "a", Access: pair[0], Run: body}, System{Name: "b", Access: pair[1], Run: body}
		schedule(t, w, a, b).Run()
	}
}

func TestUndeclaredLocksPanic(t *testing.T) {
	w := NewWorld(Options{})
	pos, vel, hp := Register[position](w), Register[velocity](w), RegisterResource[health](w)
	for want, body := range map[string]func(*Tx){
		"writes ecs.velocity":       func(tx *Tx) { vel.Write(tx) },
		"reads ecs.position":        func(tx *Tx) { pos.Get(tx, 1) },
		"reads resource ecs.health": func(tx *Tx) { hp.TryRead(tx) },
	} {
		for _, exclusive := range []bool{false, true} {
			s := schedule(t, w, System{Name: "sly", Exclusive: exclusive, Access: Reads(vel), Run: body})
			wantPanic(t, s.Run, `system "sly"`, want)
		}
	}
}

func TestAddRefusesBadSystems(t *testing.T) {
	s := schedule(t, NewWorld(Options{}), System{Name: "a", Run: idle})
	if err := s.Add(System{Name: "a", Stage: Late, Exclusive: true, Run: idle}); !errors.Is(err, ErrDuplicateSystem) {
		t.Errorf("duplicate: %v", err)
	}
	foreign := Reads(Register[health](NewWorld(Options{})))
	for _, system := range []System{
		{Run: idle}, {Name: "b"}, {Name: "b", Stage: 5, Run: idle}, {Name: "b", Access: foreign, Run: idle},
	} {
		if s.Add(system) == nil {
			t.Errorf("added %+v", system)
		}
	}
}

var errBoom = errors.New("boom")

func explode(*Tx) { panic(errBoom) }

func TestWorkerPanicReachesTheCaller(t *testing.T) {
	w := NewWorld(Options{})
	s := schedule(t, w,
		System{Name: "calm", Access: new(Access), Run: idle},
		System{Name: "bomb", Access: new(Access), Run: explode},
		System{Name: "later", Stage: Late, Run: func(*Tx) { t.Error("the frame went on") }})
	caught, _ := panicOf(t, s.Run).(*PanicError)
	if caught == nil || caught.System != "bomb" || !errors.Is(caught, errBoom) ||
		!strings.Contains(caught.Error(), "ecs.explode") {
		t.Errorf("caught %v", caught)
	}
	wantPanic(t, func() { w.Parallel(idle, func(*Tx) { runtime.Goexit() }) }, "Goexit")
}

func TestReport(t *testing.T) {
	w := NewWorld(Options{})
	pos, vel, hp := Register[position](w), Register[velocity](w), RegisterResource[position](w)
	report := schedule(t, w,
		System{Name: "move", Access: Reads(vel, pos).Writes(pos), Run: idle},
		System{Name: "draw", Access: Reads(pos, vel).Writes(hp), Run: idle},
		System{Name: "wild", Run: idle},
		System{Name: "tidy", Exclusive: true, Access: Writes(pos), Run: idle},
		System{Name: "rest", Stage: Late, Access: new(Access), Run: idle},
		System{Name: "look", Stage: Late, Access: Reads(pos), Run: idle}).Report()
	const want = `Early
  parallel  move: reads ecs.velocity; writes ecs.position
  parallel  draw: reads ecs.position, ecs.velocity; writes resource ecs.position
  parallel  wild: undeclared
  exclusive tidy: writes ecs.position
  conflict  move and draw: ecs.position (writes/reads)
  unknown   move and wild: wild is undeclared
  unknown   draw and wild: wild is undeclared
Late
  parallel  rest: touches nothing
  parallel  look: reads ecs.position
systems: 6, pairs: 4, conflicts: 1, unknown: 2
`
	if got := report.String(); got != want {
		t.Errorf("report:\n%s", got)
	}
}

func TestTimings(t *testing.T) {
	nap := func(*Tx) { time.Sleep(time.Millisecond) }
	s := schedule(t, NewWorld(Options{}), System{Name: "a", Run: nap}, System{Name: "b", Exclusive: true, Run: nap})
	s.Run()
	s.Run()
	if err := s.RunExclusive("b"); err != nil || len(s.Timings()) != 2 {
		t.Fatal(err, s.Timings())
	}
	for _, timing := range s.Timings() {
		if timing.Runs != 2 || timing.Last < time.Millisecond ||
			timing.Max < timing.Last || timing.Total <= timing.Max {
			t.Errorf("%+v", timing)
		}
	}
}

func TestFrameDoesNotAllocate(t *testing.T) {
	w := NewWorld(Options{})
	pos, vel := Register[position](w), Register[velocity](w)
	s := schedule(t, w,
		System{Name: "a", Access: Writes(pos), Run: func(tx *Tx) { pos.Write(tx) }},
		System{Name: "b", Access: Writes(vel), Run: func(tx *Tx) { vel.Write(tx) }},
		System{Name: "c", Exclusive: true, Run: func(tx *Tx) { tx.Defer(idle) }})
	if n := testing.AllocsPerRun(1000, s.Run); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestDeferredChainsRunInOrderOnAFlatStack(t *testing.T) {
	var trace string
	note := func(s string) func(*Tx) { return func(*Tx) { trace += s } }
	var depths []int
	var chain func(*Tx)
	chain = func(tx *Tx) {
		depths = append(depths, runtime.Callers(0, make([]uintptr, 200)))
		if len(depths) < 20 {
			tx.Defer(chain)
		}
	}
	NewWorld(Options{}).Do(func(tx *Tx) {
		tx.Defer(func(tx *Tx) {
			tx.Defer(note("a"))
			tx.Defer(note("b"))
		})
		tx.Defer(note("c"))
		tx.Defer(chain)
	})
	if trace != "abc" || len(depths) != 20 || depths[0] != depths[19] {
		t.Errorf("ran %q, at stack depths %v", trace, depths)
	}
}
