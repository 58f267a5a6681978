package scene

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/ecs"
)

func movedBy(x, y, z float32) Transform {
	t := Identity()
	t.Translation = mgl32.Vec3{x, y, z}
	return t
}

// chainModel is n nodes, each one unit east of its parent, with a ball of radius 1 on the last.
func chainModel(n int) *Model {
	m := &Model{Name: "chain"}
	for i := range n {
		m.Nodes = append(m.Nodes, Node{Name: "Link", Parent: i - 1, Local: movedBy(1, 0, 0)})
	}
	m.Nodes[n-1].Mesh = &Mesh{Positions: []mgl32.Vec3{{}}, Bound: Sphere{Radius: 1}}
	m.Nodes[n-1].Material = new(DefaultMaterial())
	return m
}

func spawned(w *World, m *Model, options SpawnOptions) (root ecs.Entity) {
	w.ECS.Do(func(tx *ecs.Tx) { root = w.Spawn(tx, m, options) })
	return root
}

func component[T any](w *World, store *ecs.Store[T], e ecs.Entity) (value T) {
	w.ECS.Do(func(tx *ecs.Tx) { value, _ = store.Get(tx, e) })
	return value
}

func wantPoint(t *testing.T, what string, got, want mgl32.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() <= 1e-3*max(1, want.Len())) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// watchWrites returns a function that runs a frame and returns the entities whose global transform it wrote.
func watchWrites(t *testing.T, w *World) func() []ecs.Entity {
	var written []ecs.Entity
	probe := ecs.System{Name: "probe", Stage: ecs.PostUpdate, Exclusive: true, Run: func(tx *ecs.Tx) {
		globals := w.Globals.Write(tx)
		written = globals.DrainDirty(nil)
		for _, e := range written {
			globals.Edit(e)
		}
	}}
	w.systems = slices.Insert(w.systems,
		slices.IndexFunc(w.systems, func(s ecs.System) bool { return s.Name == "bounds" }), probe)
	if err := w.AddSystems(); err != nil {
		t.Fatal(err)
	}
	return func() []ecs.Entity {
		w.Step(time.Second / 60)
		slices.Sort(written)
		return written
	}
}

func TestPropagationTouchesOnlyWhatChanged(t *testing.T) {
	w := NewWorld(ecs.Options{})
	step := watchWrites(t, w)
	at := Transform{
		Translation: mgl32.Vec3{0, 0, 5}, Rotation: mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1}), Scale: 2,
	}
	root := spawned(w, chainModel(3), SpawnOptions{At: at})
	other := spawned(w, chainModel(3), SpawnOptions{})
	step()
	wantPoint(t, "tip", component(w, w.Globals, root+3).Translation, mgl32.Vec3{0, 6, 5})
	if written := step(); len(written) > 0 {
		t.Errorf("a still frame wrote %v", written)
	}
	w.ECS.Do(func(tx *ecs.Tx) { w.Transforms.Write(tx).Edit(root + 2).Translation[0] = 11 })
	if written := step(); !slices.Equal(written, []ecs.Entity{root + 2, root + 3}) {
		t.Errorf("moving %d wrote %v", root+2, written)
	}
	bound := component(w, w.WorldBounds, root)
	wantPoint(t, "root's bound", bound.Center, mgl32.Vec3{0, 26, 5})
	if bound.Radius != 2 || !bound.Valid {
		t.Errorf("bound = %+v", bound)
	}
	w.ECS.Do(func(tx *ecs.Tx) { w.Despawn(tx, w.Subtree(tx, other)) })
	if written := step(); len(written) > 0 {
		t.Errorf("despawning another model wrote %v", written)
	}
}

// Random edits, some behind the world's back, must leave what working everything out afresh gives.
func TestIncrementalResultsMatchFreshOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	w := NewWorld(ecs.Options{})
	last := spawned(w, chainModel(3), SpawnOptions{}) + 3
	for range 1500 {
		w.ECS.Do(func(tx *ecs.Tx) {
			e := last - ecs.Entity(random.IntN(min(int(last), 40)))
			other := last - ecs.Entity(random.IntN(min(int(last), 40)))
			switch choice := random.IntN(7); {
			case choice == 0 || !tx.Alive(e):
				last = w.Spawn(tx, chainModel(3), SpawnOptions{At: movedBy(0, random.Float32()*9, 0)}) + 3
			case choice == 1:
				_ = w.SetParent(tx, e, other) // a refusal leaves the world as it was
			case choice == 2:
				_ = w.SetParent(tx, e, ecs.None)
			case choice == 3:
				w.Despawn(tx, []ecs.Entity{e})
			case choice == 4:
				tx.Despawn(e)
			default:
				w.Transforms.Insert(tx, e, movedBy(random.Float32(), 0, random.Float32()))
			}
		})
		if random.IntN(3) == 0 {
			w.Step(0)
			w.ECS.Do(func(tx *ecs.Tx) { checkAgainstFresh(t, w, tx) })
		}
	}
}

func checkAgainstFresh(t *testing.T, w *World, tx *ecs.Tx) {
	tx.Lock(w.content)
	transforms := w.Transforms.Read(tx)
	parents := w.Parents.Read(tx)
	bounds := w.WorldBounds.Read(tx)
	meshes := w.Meshes.Read(tx)
	filled := map[ecs.Entity]bool{}
	for e, global := range w.Globals.Read(tx).All() {
		want := Identity()
		for at := e; transforms.Has(at); {
			local, _ := transforms.Get(at)
			bound, _ := bounds.Get(at)
			filled[at] = filled[at] || meshes.Has(e)
			if meshes.Has(e) && bound.Center.Sub(global.Translation).Len()+0.99 > bound.Radius {
				t.Fatalf("the bound of %d does not hold %d", at, e)
			}
			parent, _ := parents.Get(at)
			want, at = local.Mul(want), parent.Entity
		}
		wantPoint(t, "global", global.Translation, want.Translation)
	}
	for e, bound := range bounds.All() {
		if bound.Valid != filled[e] {
			t.Fatalf("the bound of %d is %+v", e, bound)
		}
	}
}

func TestWalksEndOnCyclesAndDeepChains(t *testing.T) {
	const depth = 100_000
	w := NewWorld(ecs.Options{})
	root := spawned(w, chainModel(depth), SpawnOptions{})
	tip, outsider := root+depth, spawned(w, chainModel(1), SpawnOptions{})
	w.Step(0)
	w.ECS.Do(func(tx *ecs.Tx) {
		if w.SetParent(tx, root, tip) == nil {
			t.Error("SetParent made a cycle")
		}
		w.Parents.Insert(tx, root, Parent{tip})
		w.Children.Insert(tx, tip, Children{root, tip, root})
		if err := w.SetParent(tx, outsider, root+5); err != nil {
			t.Error(err)
		}
		if n := len(w.Subtree(tx, root+9)); n != depth+3 {
			t.Errorf("subtree of %d", n)
		}
	})
	w.Step(0)
	for i, node := range w.Snapshot("").Nodes {
		if node.Parent >= i {
			t.Fatalf("node %d has parent %d", i, node.Parent)
		}
	}
	w.ECS.Do(func(tx *ecs.Tx) { w.Despawn(tx, w.Subtree(tx, root)) })
	if w.ECS.Len() != 0 {
		t.Errorf("%d entities are left", w.ECS.Len())
	}
}

func TestScheduleIsFreeOfConflicts(t *testing.T) {
	w := NewWorld(ecs.Options{CheckLockOrder: true})
	w.Step(0)
	report := w.Schedule()
	if len(report.Pairs) == 0 || report.Count(ecs.NoConflict) != len(report.Pairs) {
		t.Errorf("schedule:\n%s", report)
	}
	for _, system := range report.Systems {
		clashes := ecs.Analyze(system.Access, ecs.Reads(w.Clock))
		if system.Name != "markers" && clashes.Verdict != ecs.NoConflict {
			t.Errorf("%s is undeclared or writes the clock", system.Name)
		}
	}
	var packed []string
	for _, store := range w.ECS.Stores() {
		if store.Packed {
			packed = append(packed, store.Type)
		}
	}
	if !slices.Equal(packed, []string{"scene.Transform", "scene.GlobalTransform", "scene.WorldBound", "scene.Flags"}) {
		t.Errorf("packed stores: %v", packed)
	}
}

func TestClockAndMarkers(t *testing.T) {
	w := NewWorld(ecs.Options{})
	spawned(w, chainModel(1), SpawnOptions{})
	var seen []int
	var now Time
	late := ecs.System{Name: "late", Stage: ecs.Late, Exclusive: true,
		Access: ecs.Reads(w.Clock, w.Spawned), Run: func(tx *ecs.Tx) {
			now = w.Time(tx)
			seen = append(seen, w.Spawned.Read(tx).Len())
		}}
	if err := w.AddSystems(late); err != nil || w.AddSystems(late) == nil {
		t.Fatal("adding a system twice:", err)
	}
	for _, delta := range []time.Duration{5, -3, 2} {
		w.Step(delta)
	}
	if now != (Time{Frame: 3, Delta: 2, Total: 7}) || !slices.Equal(seen, []int{1, 0, 0}) {
		t.Errorf("time %+v, markers seen %v", now, seen)
	}
}

func TestNameIndex(t *testing.T) {
	w := NewWorld(ecs.Options{})
	root := spawned(w, chainModel(2), SpawnOptions{})
	want := func(name string, entities ...ecs.Entity) {
		t.Helper()
		w.Step(0)
		w.ECS.Do(func(tx *ecs.Tx) {
			if got := slices.Sorted(w.NameIndex.Read(tx).Find(name)); !slices.Equal(got, entities) {
				t.Errorf("%s: %v, want %v", name, got, entities)
			}
		})
	}
	want("LINK", root+1, root+2)
	rename := func(tx *ecs.Tx) { *w.Names.Write(tx).Edit(root + 1) = "Épée" }
	if n := testing.AllocsPerRun(100, func() { w.ECS.Do(rename); w.Step(0) }); n != 0 {
		t.Errorf("a refill allocates %v times", n)
	}
	want("épée", root+1)
	w.ECS.Despawn(root + 2)
	want("link")
}

func TestSnapshotRenumbersSkins(t *testing.T) {
	m := chainModel(3)
	m.Nodes[2].Skin = &Skin{Bones: []Bone{{Name: "Link", Node: 1}}}
	w := NewWorld(ecs.Options{})
	first := spawned(w, m, SpawnOptions{})
	spawned(w, m, SpawnOptions{Parent: first, At: movedBy(0, 3, 0), Flags: Disabled})
	w.ECS.Despawn(first + 2)
	shot := w.Snapshot("both")
	if len(shot.Nodes) != 7 || shot.Nodes[2].Skin != nil ||
		shot.Nodes[6].Skin.Bones[0].Node != 5 || shot.Nodes[3].Flags != Disabled {
		t.Fatalf("snapshot: %+v", shot.Nodes)
	}
	wantPoint(t, "tip", shot.Globals()[6].Translation, mgl32.Vec3{3, 3, 0})
}

// grove returns a world with a tree at each place, and the entities of the trees' quads.
func grove(places ...Transform) (w *World, quads []ecs.Entity) {
	w = NewWorld(ecs.Options{})
	tree := chainModel(2)
	tree.Nodes[0].Local, tree.Nodes[0].Billboard, tree.Nodes[1].Local = Identity(), BillboardTree, movedBy(0, 0, 100)
	for _, at := range places {
		quads = append(quads, spawned(w, tree, SpawnOptions{At: at})+1)
	}
	return w, quads
}

func TestTreesTurnAboutWorldUpOnly(t *testing.T) {
	tilted := movedBy(10, 10, 0)
	tilted.Rotation = mgl32.QuatRotate(0.5, mgl32.Vec3{1, 0, 0})
	w, quads := grove(tilted)
	step := watchWrites(t, w)
	for _, towards := range []mgl32.Vec3{{1, 0, 0}, {0, -1, 0}, {-0.6, 0.8, 0}} {
		w.ECS.Do(func(tx *ecs.Tx) { w.Camera.Insert(tx, Camera{towards.Mul(50).Add(mgl32.Vec3{10, 10, 900})}) })
		step()
		wantPoint(t, "front", component(w, w.Globals, quads[0]).Rotation.Rotate(mgl32.Vec3{0, 1, 0}), towards)
		wantPoint(t, "crown", component(w, w.Globals, quads[0]+1).Translation, mgl32.Vec3{10, 10, 100})
	}
	if written := step(); len(written) > 0 {
		t.Errorf("a still camera wrote %v", written)
	}
	w.ECS.Do(func(tx *ecs.Tx) { w.Billboards.Remove(tx, quads[0]) })
	step()
	wantPoint(t, "crown at rest", component(w, w.Globals, quads[0]+1).Translation, tilted.Point(mgl32.Vec3{0, 0, 100}))
}

// leanIn returns how far a tree's crown has moved after a frame in a wind.
func leanIn(w *World, quad ecs.Entity, wind Wind, delta time.Duration) mgl32.Vec3 {
	w.ECS.Do(func(tx *ecs.Tx) { w.Wind.Insert(tx, wind) })
	w.Step(delta)
	return component(w, w.Globals, quad+1).Translation.Sub(component(w,
		w.Globals, quad).Translation).Sub(mgl32.Vec3{0, 0, 100})
}

func TestWindBendsDownwind(t *testing.T) {
	w, quads := grove(Identity())
	lean := func(wind Wind) mgl32.Vec3 { return leanIn(w, quads[0], wind, time.Second) }
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	full := mgl32.Vec3{0, 24.740, -3.109} // 100 × sin 0.25, 100 × (cos 0.25 - 1)
	wantPoint(t, "north", lean(Wind{Direction: mgl32.Vec2{0, 7}, Speed: 1000}), full)
	wantPoint(t, "south", lean(Wind{Direction: mgl32.Vec2{0, -1}, Speed: 1000}), mgl32.Vec3{0, -full[1], full[2]})
	wantPoint(t, "east, half", lean(Wind{Direction: mgl32.Vec2{1, 0}, Speed: 500}), mgl32.Vec3{12.467, 0, -0.780})
	wantPoint(t, "clamped", lean(Wind{Direction: mgl32.Vec2{0, 1}, Speed: inf, Gust: nan, GustFrequency: -inf}), full)
	for _, calm := range []Wind{
		{}, {Direction: mgl32.Vec2{nan, 1}, Speed: 9}, {Direction: mgl32.Vec2{1, 0}, Speed: -9, Gust: -9},
	} {
		wantPoint(t, "calm", lean(calm), mgl32.Vec3{})
	}
	for _, sway := range []Sway{{Response: 1, Stiffness: 5}, {Response: nan}, {Response: -1}} {
		w.ECS.Do(func(tx *ecs.Tx) { w.Sways.Insert(tx, quads[0], sway) })
		wantPoint(t, "rigid", lean(Wind{Direction: mgl32.Vec2{0, 1}, Speed: 1000}), mgl32.Vec3{})
	}
}

func TestGustsTravelWithTheWind(t *testing.T) {
	for _, sign := range []float32{1, -1} {
		w, quads := grove(Identity(), movedBy(sign*gustLength/4, 0, 0))
		wind := Wind{Direction: mgl32.Vec2{sign, 0}, Speed: 300, Gust: 200, GustFrequency: 1}
		peak := leanIn(w, quads[0], wind, time.Second/4)
		early := leanIn(w, quads[1], wind, 0)
		if peak[0]*sign <= early[0]*sign+1 {
			t.Errorf("the gust leans %v upwind and %v downwind", peak, early)
		}
		wantPoint(t, "downwind, later", leanIn(w, quads[1], wind, time.Second/4), peak)
	}
}

// crowded returns a settled world of 100,000 entities with billboards and a camera.
func crowded() *World {
	w, model := NewWorld(ecs.Options{}), chainModel(9)
	model.Nodes[8].Billboard = BillboardTree
	w.ECS.Do(func(tx *ecs.Tx) {
		w.Camera.Insert(tx, Camera{})
		for i := range 10_000 {
			w.Spawn(tx, model, SpawnOptions{At: movedBy(0, float32(i), 0)})
		}
	})
	w.Step(0)
	return w
}

func TestStillFrameDoesNotAllocate(t *testing.T) {
	w := crowded()
	if n := testing.AllocsPerRun(200, func() { w.Step(time.Millisecond) }); n != 0 || w.ECS.Len() != 100_000 {
		t.Errorf("%v allocations with %d entities", n, w.ECS.Len())
	}
}

func BenchmarkFrame(b *testing.B) {
	w := crowded()
	run := func(name string, change func(*ecs.Tx)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w.ECS.Do(change)
				w.Step(time.Millisecond)
			}
		})
	}
	run("still", func(*ecs.Tx) {})
	run("one model moves", func(tx *ecs.Tx) { w.Transforms.Write(tx).Edit(1).Translation[2]++ })
	run("camera moves", func(tx *ecs.Tx) { w.Camera.Write(tx).Position[0]++ })
	run("everything moves", func(tx *ecs.Tx) {
		for _, t := range w.Transforms.Write(tx).All() {
			t.Translation[2]++
		}
	})
}
