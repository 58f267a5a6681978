package ecs

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// scatter gives a share of the entities their own ID as a value, in random order.
func scatter[T ~int](random *rand.Rand, view Writer[T], entities []Entity, share float64) {
	for _, i := range random.Perm(len(entities)) {
		if random.Float64() < share {
			view.Insert(entities[i], T(entities[i]))
		}
	}
}

type (
	red   int
	green int
	blue  int
)

func TestJoinsMatchLookups(t *testing.T) {
	var runs Runs[red, green]
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		share := func() float64 { return []float64{0, 0.1, 0.99, 1, 1}[random.IntN(5)] }
		w := NewWorld(Options{})
		reds, greens := Register[red](w, StoreOption(random.IntN(4))), Register[green](w, StoreOption(random.IntN(4)))
		blues := Register[blue](w)
		all := w.SpawnBatch(600)
		w.live.last += Entity(seed % 2 << 24)
		all = append(all, w.SpawnBatch(100)...)
		w.Do(func(tx *Tx) {
			tx.Lock(Writes(reds, greens, blues))
			r, g, b := reds.Write(tx), greens.Write(tx), blues.Write(tx)
			scatter(random, r, all, share())
			scatter(random, g, all, share())
			scatter(random, b, all, share())
			compareJoins(t, &runs, r.Reader, g, b)
			g.RemoveBatch(all[50:60])
			compareJoins(t, &runs, r.Reader, g, b)
		})
	}
}

func compareJoins(t *testing.T, runs *Runs[red, green], r Reader[red], g Writer[green], b Writer[blue]) {
	t.Helper()
	got := map[string][]Entity{}
	note := func(join string, values ...int) {
		if slices.Min(values) != slices.Max(values) {
			t.Fatalf("%s mixed the entities %v", join, values)
		}
		got[join] = append(got[join], Entity(values[0]))
	}
	for x, y := range Join(r, g) {
		note("Join", int(x), int(*y))
	}
	for e, row := range JoinRows(r, g) {
		note("JoinRows", int(e), int(row.A.Get()), int(*row.B.Edit()))
	}
	for xs, ys := range runs.All(r, g) {
		for i := range xs {
			note("Runs", int(xs[i]), int(ys[i]))
		}
	}
	for e, row := range Join3(r, g, b) {
		note("Join3", int(e), int(row.A.Get()), int(row.B.Get()), int(*row.C.Edit()))
	}
	for _, join := range []string{"Join", "JoinRows", "Runs", "Join3"} {
		want := slices.DeleteFunc(slices.Sorted(maps.Keys(maps.Collect(r.All()))), func(e Entity) bool {
			return !g.Has(e) || join == "Join3" && !b.Has(e)
		})
		wantEqual(t, join, slices.Sorted(slices.Values(got[join])), want)
	}
	shorter := entitiesIn(g.Reader)
	if r.Len() < g.Len() {
		shorter = entitiesIn(r)
	}
	want := slices.DeleteFunc(shorter, func(e Entity) bool { return !r.Has(e) || !g.Has(e) })
	for _, join := range []string{"Join", "JoinRows", "Runs"} {
		wantEqual(t, "the order of "+join, got[join], want)
	}
}

func entitiesIn[T any](view Reader[T]) (entities []Entity) {
	for e := range view.All() {
		entities = append(entities, e)
	}
	return entities
}

func TestBreakingOutOfAQueryAllowsRemoval(t *testing.T) {
	withHealth(Packed, 600, func(h Writer[health]) {
		for range h.All() {
			break
		}
		for range Join(h.Reader, h) {
			break
		}
		for range Join3(h, h, h) {
			break
		}
		for range new(Runs[health, health]).All(h.Reader, h) {
			break
		}
		if _, ok := h.Remove(1); !ok {
			t.Error("not removed")
		}
	})
}
