package ecs

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

const crowd = 100_000

type fixture struct {
	world    *World
	pos      *Store[position]
	vel      *Store[velocity]
	all      []Entity
	shuffled []Entity
}

func newFixture() *fixture {
	w := NewWorld(Options{})
	f := &fixture{world: w, pos: Register[position](w, Packed), vel: Register[velocity](w)}
	f.populate()
	return f
}

func (f *fixture) populate() {
	f.all = f.world.SpawnBatch(crowd)
	f.world.Do(func(tx *Tx) {
		p, v := WriteBoth(tx, f.pos, f.vel)
		p.Fill(f.all, position{1, 2})
		v.Fill(f.all, velocity{1, 2})
	})
	f.shuffled = slices.Clone(f.all)
	rand.New(rand.NewPCG(1, 2)).Shuffle(crowd, reflect.Swapper(f.shuffled))
}

func (f *fixture) bench(b *testing.B, name string, body func(*Tx)) {
	measure(b, name, func() { f.world.Do(body) })
}

func measure(b *testing.B, name string, body func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		body()
		for b.Loop() {
			body()
		}
	})
}

func BenchmarkIterate(b *testing.B) {
	f := newFixture()
	f.bench(b, "ecs", func(tx *Tx) {
		for _, p := range f.pos.Write(tx).All() {
			p.X++
			p.Y += 2
		}
	})
	positions := slices.Repeat([]position{{1, 2}}, crowd)
	measure(b, "slice", func() {
		for i := range positions {
			p := &positions[i]
			p.X++
			p.Y += 2
		}
	})
}

func moveAll(velocities []velocity, positions []position) {
	for i, v := range velocities[:len(positions)] {
		p := &positions[i]
		p.X += v.X
		p.Y += v.Y
	}
}

func BenchmarkJoin(b *testing.B) {
	f := newFixture()
	join := func(tx *Tx) {
		for v, p := range Join(ReadWrite(tx, f.vel, f.pos)) {
			p.X += v.X
			p.Y += v.Y
		}
	}
	f.bench(b, "ecs", join)
	positions, velocities := slices.Repeat([]position{{1, 2}}, crowd), slices.Repeat([]velocity{{1, 2}}, crowd)
	measure(b, "slice", func() { moveAll(velocities, positions) })
	var runs Runs[velocity, position]
	f.bench(b, "runs", func(tx *Tx) {
		for velocities, positions := range runs.All(ReadWrite(tx, f.vel, f.pos)) {
			moveAll(velocities, positions)
		}
	})
	f.bench(b, "rows", func(tx *Tx) {
		for _, row := range JoinRows(ReadWrite(tx, f.vel, f.pos)) {
			v, p := row.A.Get(), row.B.Edit()
			p.X += v.X
			p.Y += v.Y
		}
	})
	f.world.Do(func(tx *Tx) {
		v := f.vel.Write(tx)
		v.Clear()
		v.Fill(f.shuffled, velocity{1, 2})
	})
	f.bench(b, "shuffled", join)
	rowOf := make([]uint32, crowd+1)
	for row, e := range f.all {
		rowOf[e] = uint32(row)
	}
	measure(b, "shuffled slice", func() {
		for i, v := range velocities {
			p := &positions[rowOf[f.shuffled[i]]]
			p.X += v.X
			p.Y += v.Y
		}
	})
}

func BenchmarkJoin3(b *testing.B) {
	f := newFixture()
	hp := Register[health](f.world)
	f.world.Do(func(tx *Tx) { hp.Write(tx).Fill(f.all, 1) })
	access := Reads(f.vel, hp).Writes(f.pos)
	f.bench(b, "ecs", func(tx *Tx) {
		tx.Lock(access)
		for _, row := range Join3(f.vel.Read(tx), hp.Read(tx), f.pos.Write(tx)) {
			row.C.Edit().X += row.A.Get().X * float64(row.B.Get())
		}
	})
}

var sink float64

func BenchmarkRandomGet(b *testing.B) {
	f := newFixture()
	f.bench(b, "view", func(tx *Tx) {
		view := f.pos.Read(tx)
		for _, e := range f.shuffled {
			p, _ := view.Get(e)
			sink = p.X
		}
	})
	measure(b, "locking", func() {
		f.world.Parallel(func(tx *Tx) {
			for _, e := range f.shuffled {
				p, _ := f.pos.Get(tx, e)
				sink = p.X
			}
		})
	})
}

func BenchmarkCreate(b *testing.B) {
	create := func(body func(*Tx, Writer[position], Writer[velocity])) func() {
		return func() {
			w := NewWorld(Options{})
			pos, vel := Register[position](w, Packed), Register[velocity](w)
			w.Do(func(tx *Tx) {
				p, v := WriteBoth(tx, pos, vel)
				body(tx, p, v)
			})
		}
	}
	measure(b, "singly", create(func(tx *Tx, p Writer[position], v Writer[velocity]) {
		for range crowd {
			e := tx.Spawn()
			p.Insert(e, position{1, 2})
			v.Insert(e, velocity{1, 2})
		}
	}))
	measure(b, "batch", create(func(tx *Tx, p Writer[position], v Writer[velocity]) {
		all := tx.SpawnBatch(crowd)
		p.Fill(all, position{1, 2})
		v.Fill(all, velocity{1, 2})
	}))
}

func BenchmarkAddRemove(b *testing.B) {
	f := newFixture()
	f.bench(b, "sparse", func(tx *Tx) {
		v := f.vel.Write(tx)
		for _, e := range f.shuffled {
			v.Remove(e)
		}
		for _, e := range f.shuffled {
			v.Insert(e, velocity{1, 2})
		}
	})
	f.bench(b, "packed200", func(tx *Tx) {
		p := f.pos.Write(tx)
		p.RemoveBatch(f.shuffled[:200])
		p.Fill(f.shuffled[:200], position{1, 2})
	})
}

func BenchmarkDespawnBatch(b *testing.B) {
	f := newFixture()
	b.ReportAllocs()
	for b.Loop() {
		f.world.DespawnBatch(f.shuffled[:crowd/10])
		b.StopTimer()
		f.world.DespawnBatch(f.all)
		f.populate()
		b.StartTimer()
	}
}

func BenchmarkScope(b *testing.B) {
	f := newFixture()
	b.ReportAllocs()
	f.world.Parallel(func(tx *Tx) {
		for b.Loop() {
			tx.Scope(func() { f.pos.Read(tx) })
		}
	})
}
