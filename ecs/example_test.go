package ecs_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/byrokit/byrokit/ecs"
)

type (
	Position struct{ X, Y float64 }
	Velocity struct{ X, Y float64 }
	Health   int
	Gravity  float64
)

func Example() {
	w := ecs.NewWorld(ecs.Options{})
	positions := ecs.Register[Position](w, ecs.Packed)
	velocities := ecs.Register[Velocity](w)

	w.Do(func(tx *ecs.Tx) {
		ball := tx.Spawn()
		positions.Insert(tx, ball, Position{})
		velocities.Insert(tx, ball, Velocity{X: 1, Y: 2})

		for v, p := range ecs.Join(ecs.ReadWrite(tx, velocities, positions)) {
			p.X += v.X
			p.Y += v.Y
		}
	})
	w.Do(func(tx *ecs.Tx) {
		for e, p := range positions.Read(tx).All() {
			fmt.Println(e, p)
		}
	})
	// Output: 1 {1 2}
}

func ExampleScheduler() {
	w := ecs.NewWorld(ecs.Options{})
	health := ecs.Register[Health](w)
	w.Do(func(tx *ecs.Tx) { health.Write(tx).InsertBatch(tx.SpawnBatch(2), []Health{1, 5}) })

	s := ecs.NewScheduler(w)
	err := errors.Join(
		s.Add(ecs.System{Name: "poison", Stage: ecs.Update, Access: ecs.Writes(health), Run: func(tx *ecs.Tx) {
			for _, h := range health.Write(tx).All() {
				*h--
			}
		}}),
		s.Add(ecs.System{Name: "reap", Stage: ecs.Update, Access: ecs.Reads(health), Run: func(tx *ecs.Tx) {
			for e, h := range health.Read(tx).All() {
				if h <= 0 {
					tx.Defer(func(tx *ecs.Tx) { tx.Despawn(e) })
				}
			}
		}}),
	)
	if err != nil {
		log.Fatal(err)
	}
	s.Run()
	fmt.Println(w.Len(), "left")
	fmt.Print(s.Report())
	// Output:
	// 1 left
	// Update
	//   parallel  poison: writes ecs_test.Health
	//   parallel  reap: reads ecs_test.Health
	//   conflict  poison and reap: ecs_test.Health (writes/reads)
	// systems: 2, pairs: 1, conflicts: 1, unknown: 0
}

func ExampleJoin3() {
	w := ecs.NewWorld(ecs.Options{})
	positions, velocities, health := ecs.Register[Position](w), ecs.Register[Velocity](w), ecs.Register[Health](w)
	all := w.SpawnBatch(3)
	w.Do(func(tx *ecs.Tx) {
		tx.Lock(ecs.Writes(positions, velocities, health))
		p, v, h := positions.Write(tx), velocities.Write(tx), health.Write(tx)
		p.Fill(all, Position{})
		v.Fill(all[1:], Velocity{X: 2})
		h.Fill(all[:2], 10)
		for e, row := range ecs.Join3(p, v, h) {
			row.A.Edit().X += row.B.Get().X
			fmt.Println(e, row.A.Get(), row.C.Get())
		}
	})
	// Output: 2 {2 0} 10
}

func ExampleWriter_DrainDirty() {
	w := ecs.NewWorld(ecs.Options{})
	positions := ecs.Register[Position](w, ecs.Packed, ecs.Tracked)
	all := w.SpawnBatch(3)
	w.Do(func(tx *ecs.Tx) {
		p := positions.Write(tx)
		p.Fill(all, Position{})
		changed := p.DrainDirty(nil)
		fmt.Println(changed)

		p.Edit(all[1]).X = 4
		fmt.Println(p.DrainDirty(changed[:0]))
	})
	// Output:
	// [1 2 3]
	// [2]
}

func ExampleResource() {
	w := ecs.NewWorld(ecs.Options{})
	gravity := ecs.RegisterResource[Gravity](w)
	w.Do(func(tx *ecs.Tx) {
		gravity.InsertIfAbsent(tx, 10)
		tx.Scope(func() { *gravity.Write(tx) /= 2 })
		fmt.Println(gravity.Read(tx))
	})
	// Output: 5
}

func ExampleOrderError() {
	type Door struct{}
	type Key struct{}
	w := ecs.NewWorld(ecs.Options{CheckLockOrder: true})
	doors, keys := ecs.Register[Door](w), ecs.Register[Key](w)
	defer func() {
		for _, edge := range recover().(*ecs.OrderError).Cycle {
			fmt.Println(edge.Held, "then", edge.Taken)
		}
	}()
	w.Do(func(tx *ecs.Tx) { doors.Write(tx); keys.Write(tx) })
	w.Do(func(tx *ecs.Tx) { keys.Write(tx); doors.Write(tx) })
	// Output:
	// ecs_test.Key then ecs_test.Door
	// ecs_test.Door then ecs_test.Key
}
