package scene

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/spt"
)

func openLoader(tb testing.TB, options datadir.Options) *Loader {
	tb.Helper()
	install, err := datadir.Open(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = install.Close() })
	order, err := install.Order(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	return NewLoader(NewWorld(ecs.Options{}), order, install.FS(), LoaderOptions{})
}

// loaderOf returns a loader of a Data folder that holds the files, and a plugin of the groups.
func loaderOf(t *testing.T, files map[string][]byte, groups ...et.Node) *Loader {
	t.Helper()
	return loaderFor(t, game.SkyrimSE, files, groups...)
}

func loaderFor(t *testing.T, g game.Game, files map[string][]byte, groups ...et.Node) *Loader {
	t.Helper()
	dir := t.TempDir()
	files["Test.esm"] = et.Plugin{Game: g, Flags: 1}.Bytes(groups...)
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return openLoader(t, datadir.Options{Data: dir, Game: g})
}

func mustLoad(tb testing.TB, l *Loader, cell esm.FormID, options LoadOptions) *LoadReport {
	tb.Helper()
	r, err := l.Load(tb.Context(), cell, options)
	if err != nil {
		tb.Fatal(err)
	}
	if sum := r.Placed + r.MissingBase + r.MissingModel + r.NoModel + r.Actors; sum != r.References {
		tb.Errorf("the counts add up to %d: %+v", sum, r)
	}
	return r
}

// tileFile is a square of side 2 named Tile, and a node AttachLight above it.
func tileFile() []byte {
	b := niftest.New(game.SkyrimSE)
	block.As[block.NiAVObject](b.Block(0)).Transform.Translation = block.Vec3{500, 0, 0}
	b.Quad(0, "Tile", `textures\tile.dds`)
	b.Node(0, "AttachLight", block.Vec3{0, 0, 7})
	return b.Encode()
}

func static(id uint32, model string, more ...et.Field) et.Node {
	return et.Record("STAT", id,
		append([]et.Field{et.Text("EDID", fmt.Sprintf("Base%X", id)), et.Text("MODL", model)}, more...)...)
}

func refAt(id, base uint32, more ...et.Field) et.Node {
	return et.Ref(id, base, [3]float32{}, [3]float32{}, more...)
}

// below returns the entity of a reference, or with a name the one so named below it.
func below(t *testing.T, w *World, reference esm.FormID, name Name) (found ecs.Entity) {
	t.Helper()
	w.ECS.Do(func(tx *ecs.Tx) {
		tx.Scope(func() {
			for e, r := range w.References.Read(tx).All() {
				if r.ID == reference {
					found = e
				}
			}
		})
		if name == "" {
			return
		}
		subtree := w.Subtree(tx, found)
		found = ecs.None
		for _, e := range subtree {
			if has, _ := w.Names.Get(tx, e); has == name {
				found = e
			}
		}
	})
	if found == ecs.None {
		t.Fatalf("reference %s has no entity %q", reference, name)
	}
	return found
}

func hasWarning(r *LoadReport, code diag.Code) bool {
	return slices.ContainsFunc(r.Warnings, func(w diag.Warning) bool { return w.Code == code })
}

func TestPlacement(t *testing.T) {
	const quarter = math.Pi / 2
	nan := float32(math.NaN())
	l := loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile()}, et.Top("STAT", static(0x800, "Tile.NIF")),
		et.Interiors(et.Interior(0x900, "Room",
			et.Ref(0x901, 0x800, [3]float32{10, 20, 30}, [3]float32{0, 0, quarter}, et.Sub("XSCL", 2.0)),
			et.Ref(0x902, 0x800, [3]float32{}, [3]float32{quarter, 0, quarter}),
			et.Ref(0x903, 0x800, [3]float32{}, [3]float32{quarter, quarter, 0}),
			et.Ref(0x904, 0x800, [3]float32{nan, 0, 0}, [3]float32{0, nan, 0}, et.Sub("XSCL", nan)))))
	if r := mustLoad(t, l, 0x900, LoadOptions{}); r.Placed != 4 || r.Models != 1 || !hasWarning(r, WarnBadPlacement) {
		t.Errorf("report: %+v", r)
	}
	// Where the model's east goes. A clockwise quarter turn about Z takes east to south, one about X south to up, and
	// one about Y east to up.
	for id, want := range map[esm.FormID]mgl32.Vec3{
		0x901: {10, 18, 30}, 0x902: {0, 0, 1}, 0x903: {0, 1, 0}, 0x904: {1, 0, 0},
	} {
		wantPoint(t, id.String(),
			component(l.world, l.world.Globals, below(t, l.world, id, "Tile")).Point(mgl32.Vec3{1, 0, 0}), want)
	}
}

func TestOblivionKeepsTheRootTransform(t *testing.T) {
	dir := t.TempDir()
	plugin := et.Plugin{Game: game.Oblivion, Flags: 1}.Bytes(et.Top("STAT", static(0x800, "tile.nif")),
		et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x800))))
	err := os.CopyFS(dir, fstest.MapFS{"Test.esm": {Data: plugin}, "meshes/tile.nif": {Data: tileFile()}})
	if err != nil {
		t.Fatal(err)
	}
	l := openLoader(t, datadir.Options{Data: dir, Game: game.Oblivion})
	mustLoad(t, l, 0x900, LoadOptions{})
	wantPoint(t, "the tile", component(l.world, l.world.Globals, below(t, l.world, 0x901, "Tile")).Translation,
		mgl32.Vec3{500, 0, 0})
}

func TestEnableStateMarkersAndAlternateTextures(t *testing.T) {
	l := loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile(), "meshes/markerx.nif": tileFile()},
		et.Top("TXST", et.Record("TXST", 0x810, et.Text("TX00", "snow.dds"))),
		et.Top("STAT", static(0x800, "tile.nif"), static(0x801,
			"MarkerX.nif"), static(0x802, "tile.nif").With(0x800000),
			static(0x803, "tile.nif", et.Sub("MODS", 1, 4, "TILE", 0x810, 0))),
		et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x800).With(et.Disabled),
			refAt(0x902, 0x800, et.Sub("XESP", 0x901, 0)),
			refAt(0x903, 0x800, et.Sub("XESP", 0x901, 1)).With(et.Disabled),
			refAt(0x904, 0x801), refAt(0x905, 0x802), refAt(0x906, 0x803))))
	if r := mustLoad(t, l, 0x900, LoadOptions{}); r.Placed != 6 || r.Disabled != 2 || r.Entities != l.world.ECS.Len() {
		t.Errorf("report: %+v", r)
	}
	w := l.world
	for id, want := range map[esm.FormID]Flags{
		0x901: Disabled, 0x902: Disabled, 0x903: 0, 0x904: EditorMarker, 0x905: EditorMarker,
	} {
		if got := component(w, w.Flags, below(t, w, id, "")); got != want {
			t.Errorf("%s has flags %v, want %v", id, got, want)
		}
	}
	plain, snowy := below(t, w, 0x903, "Tile"), below(t, w, 0x906, "Tile")
	if component(w, w.Materials, snowy).Textures.BaseColor != "snow.dds" ||
		component(w, w.Materials, plain).Textures.BaseColor != `textures\tile.dds` ||
		component(w, w.Meshes, snowy) != component(w, w.Meshes, plain) {
		t.Error("the alternate texture must change one base's material and share the mesh")
	}
}

func TestMissingAndBrokenAssetsAreNamed(t *testing.T) {
	l := loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile(), "meshes/cut.nif": tileFile()[:60]},
		et.Top("STAT", static(0x800, "tile.nif"), static(0x801, "gone.nif"),
			static(0x802, "cut.nif"), static(0x803, "")),
		et.Top("NPC_", et.Record("NPC_", 0x804)),
		et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x801),
			refAt(0x902, 0x801), refAt(0x903, 0x802), refAt(0x904, 0x803),
			refAt(0x905, 0x8FF), et.Actor(0x906, 0x804, [3]float32{}, [3]float32{}), refAt(0x907, 0x800))))
	r := mustLoad(t, l, 0x900, LoadOptions{})
	got := [...]int{r.References, r.Placed, r.MissingBase, r.MissingModel, r.NoModel, r.Actors}
	if got != [...]int{7, 1, 1, 3, 1, 1} {
		t.Errorf("counts: %v", got)
	}
	if !slices.Equal(r.MissingModels, []FailedAsset{{"meshes/gone.nif", "no such file", 2}}) ||
		len(r.Broken) != 1 || r.Broken[0].Name != "meshes/cut.nif" ||
		!slices.Equal(r.MissingBases, []MissingRecord{{0x8FF, esm.FormKey{Plugin: "Test.esm", Object: 0x8FF}, 1}}) {
		t.Errorf("report: %+v", r)
	}
}

func TestLights(t *testing.T) {
	light := func(id uint32, flags int, more ...et.Field) et.Node {
		return et.Record("LIGH", id, append(more, et.Sub("DATA", -1, 300, [4]uint8{255, 0, 51},
			flags, 1.0, 60.0, 0.0, 0.0, 0.0, 0.0, 0, 0.0), et.Sub("FNAM", 2.0))...)
	}
	l := loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile()}, et.Top("LIGH",
		light(0x800, 0, et.Text("MODL", "tile.nif")), light(0x801, 0x220)),
		et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x800, et.Sub("XRDS", -100.0)), refAt(0x902, 0x801))))
	if r := mustLoad(t, l, 0x900, LoadOptions{}); r.Lights != 2 || r.Placed != 1 || r.Entities != l.world.ECS.Len() {
		t.Errorf("report: %+v", r)
	}
	w := l.world
	lamp, spot := below(t, w, 0x901, "Light"), below(t, w, 0x902, "Light")
	wantPoint(t, "lamp", component(w, w.Globals, lamp).Translation, mgl32.Vec3{0, 0, 7})
	if got := *component(w, w.Lights, lamp); got != (Light{Color: mgl32.Vec3{1, 0, 0.2}, Intensity: 2, Radius: 200}) {
		t.Errorf("lamp: %+v", got)
	}
	if got := component(w, w.Lights, spot); got.Kind != SpotLight ||
		mgl32.Abs(got.Angle-math.Pi/6) > 1e-6 || component(w, w.Flags, spot) != Hidden {
		t.Errorf("spot that is off: %+v", got)
	}
}

func TestTreesAreCachedPerModelAndRecord(t *testing.T) {
	tree := func(id uint32, model string, height int16) et.Node {
		return et.Record("TREE", id, et.Text("MODL", model), et.Text("ICON", "Boxwood.dds"),
			et.Sub("OBND", [6]int16{-50, -50, 0, 50, 50, height}))
	}
	l := loaderOf(t, map[string][]byte{
		"trees/oak.spt": []byte(spt.Magic), "trees/bad.spt": []byte("rotten"), "meshes/tile.nif": tileFile(),
	},
		et.Top("TREE", tree(0x800, `\Oak.SPT`, 200), tree(0x801, `\oak.spt`, 400),
			tree(0x802, `\bad.spt`, 600), tree(0x803, "tile.nif", 1), tree(0x804, `\gone.spt`, 1)),
		et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x800), refAt(0x902, 0x800),
			refAt(0x903, 0x801), refAt(0x904, 0x802), refAt(0x905, 0x803), refAt(0x906, 0x804))))
	r := mustLoad(t, l, 0x900, LoadOptions{})
	if r.Placed != 5 || r.Trees != 4 || r.Models != 4 || len(r.Broken) != 1 || r.MissingModel != 1 {
		t.Errorf("report: %+v", r)
	}
	w := l.world
	for id, height := range map[esm.FormID]float32{0x901: 200, 0x903: 400, 0x904: 600} {
		root := below(t, w, id, "")
		quad := component(w, w.Instances, root).Node(1)
		material := component(w, w.Materials, quad)
		if component(w, w.Meshes, quad).Bound.Center[2] != height/2 ||
			component(w, w.Billboards, quad).Mode != BillboardTree ||
			component(w, w.Sways, quad) != (Sway{Response: 1}) || material.Roughness != 0.85 ||
			material.Metalness != 0 || !material.AlphaTest {
			t.Errorf("tree %s is no swaying billboard of height %v: %+v", id, height, material)
		}
	}
}

// plain is a worldspace of the cells 0,0 to 2,0, whose IDs are 0xA10, 0xA20 and 0xA30. Each has a tile, and land that
// rises one step for each vertex east and two for each north. A persistent tile stands in the second.
func plain(t *testing.T, files map[string][]byte) *Loader {
	files["meshes/tile.nif"] = tileFile()
	cells := []et.Node{
		et.Cell(0xA01, nil,
			et.Ref(0xA02, 0x800, [3]float32{5000, 10, 0}, [3]float32{}).With(et.Persistent)).With(et.Persistent),
	}
	for x := range 3 {
		id := uint32(0xA10 + 0x10*x)
		cells = append(cells, et.Exterior(id, x, 0, refAt(id+2, 0x800), et.Record("LAND", id+1,
			et.Heights(func(column, row int) int { return 32*x + column + 2*row }),
			et.Sub("BTXT", 0x820, [4]uint8{1}), et.Sub("ATXT", 0x820,
				[4]uint8{2}), et.Sub("VTXT", uint16(3), uint16(0), 0.5))))
	}
	return loaderOf(t, files, et.Top("STAT", static(0x800, "tile.nif")),
		et.Top("TXST", et.Record("TXST", 0x810, et.Text("TX00", "grass.dds"))),
		et.Top("LTEX", et.Record("LTEX", 0x820, et.Sub("TNAM", 0x810))),
		et.Top("WRLD", et.World(0xA00, []et.Field{et.Text("EDID", "Plain")}, cells...),
			et.World(0xB00, []et.Field{et.Text("EDID", "Town"), et.Sub("WNAM", 0xA00), et.Sub("PNAM", uint16(1))},
				et.Exterior(0xB10, 1, 0))))
}

func TestTerrain(t *testing.T) {
	for _, cell := range []esm.FormID{0xA20, 0xB10} {
		l := plain(t, map[string][]byte{})
		if r := mustLoad(t, l, cell, LoadOptions{}); r.Terrain != 1 {
			t.Fatalf("report: %+v", r)
		}
		shot, area := l.world.Snapshot(""), float32(0)
		grounds := map[string]*Terrain{}
		for i, global := range shot.Globals() {
			node := shot.Nodes[i]
			if node.Mesh == nil || node.Material.Terrain == nil {
				continue
			}
			grounds[node.Name] = node.Material.Terrain
			area = area + areaFromAbove(node.Mesh, global)
			for k, p := range node.Mesh.Positions {
				p = global.Point(p)
				if p[2] != (p[0]+2*p[1])/16 || p[0] < 4096 || p[0] > 8192 || node.Mesh.Normals[k][2] < 0.9 {
					t.Fatalf("vertex %v", p)
				}
			}
		}
		// The layer's fourth point is on the quadrant's south edge, which is the last row of a texture.
		if area != 4096*4096 || grounds["SouthEast"].Layers[0].Texture != "grass.dds" ||
			grounds["SouthWest"].Layers[0].Texture != `landscape\dirt02.dds` ||
			grounds["NorthWest"].Layers[1].Weights[16*17+3] != 0.5 {
			t.Errorf("area %v, layers %+v", area, grounds)
		}
	}
}

// areaFromAbove counts triangles that face down as negative.
func areaFromAbove(m *Mesh, global Transform) (area float32) {
	for _, t := range m.Triangles {
		a := global.Point(m.Positions[t[0]])
		b := global.Point(m.Positions[t[1]])
		c := global.Point(m.Positions[t[2]])
		area += b.Sub(a).Cross(c.Sub(a))[2] / 2
	}
	return area
}

func TestOneReferenceNeverSpawnsTwice(t *testing.T) {
	l := plain(t, map[string][]byte{})
	for _, step := range []struct {
		cell                      esm.FormID
		options                   LoadOptions
		cells, references, models int
		loaded                    []esm.FormID
	}{
		{0xA10, LoadOptions{Radius: 1}, 2, 3, 1, []esm.FormID{0xA10, 0xA20}},
		{0xA10, LoadOptions{}, 0, 0, 0, []esm.FormID{0xA10, 0xA20}},
		{0xA01, LoadOptions{}, 1, 0, 0, []esm.FormID{0xA01, 0xA10, 0xA20}},
		{0xA30, LoadOptions{Replace: true}, 1, 1, 0, []esm.FormID{0xA30}},
		{0xA30, LoadOptions{Radius: math.MaxInt}, 2, 3, 0, []esm.FormID{0xA10, 0xA20, 0xA30}},
	} {
		r := mustLoad(t, l, step.cell, step.options)
		if r.Cells != step.cells || r.References != step.references ||
			r.Models != step.models || !slices.Equal(l.Cells(), step.loaded) {
			t.Errorf("%+v: loaded %v, report %+v", step, l.Cells(), r)
		}
	}
	if in := component(l.world, l.world.InCell, below(t, l.world, 0xA02, "Tile")); in.ID != 0xA20 {
		t.Errorf("the persistent reference belongs to %s", in.ID)
	}
}

func TestUnloadingDetachesSurvivors(t *testing.T) {
	l := plain(t, map[string][]byte{})
	w := l.world
	mustLoad(t, l, 0xA10, LoadOptions{Radius: 1})
	cart := below(t, w, 0xA02, "")
	rider := spawned(w, chainModel(1), SpawnOptions{Parent: cart})
	holder := spawned(w, chainModel(1), SpawnOptions{})
	held := below(t, w, 0xA22, "")
	w.ECS.Do(func(tx *ecs.Tx) {
		if err := w.SetParent(tx, held, holder); err != nil {
			t.Error(err)
		}
	})
	w.Step(0)
	l.Unload(0xA20, 0xA30)
	w.Step(0)
	wantPoint(t, "rider", component(w, w.Globals, rider).Translation, mgl32.Vec3{5000, 10, 0})
	children := component(w, w.Children, holder)
	if len(children) != 1 || component(w, w.Parents, rider).Entity != ecs.None || w.ECS.Alive(cart) {
		t.Errorf("the holder has %v", children)
	}
	if l.Models() != 1 || component(w, w.Meshes, below(t, w, 0xA12, "Tile")) == nil {
		t.Error("the other cell lost its model")
	}
}

func TestFailedLoadChangesNothing(t *testing.T) {
	l := plain(t, map[string][]byte{})
	mustLoad(t, l, 0xA10, LoadOptions{})
	before := l.world.ECS.Stores()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, cancelled := l.Load(ctx, 0xA30, LoadOptions{Replace: true})
	_, absent := l.Load(t.Context(), 0x800, LoadOptions{Replace: true})
	if !errors.Is(cancelled, context.Canceled) || !errors.Is(absent, esm.ErrNotFound) ||
		!slices.Equal(before, l.world.ECS.Stores()) {
		t.Errorf("%v; %v", cancelled, absent)
	}
}

// quadFile is two triangles that cover four cells by four from a place.
func quadFile(x, y float32) []byte {
	b := niftest.New(game.SkyrimSE)
	shape := block.As[block.NiAVObject](b.Block(b.Quad(0, "Land", "lod.dds")))
	shape.Transform.Translation, shape.Transform.Scale = block.Vec3{x * cellSize, y * cellSize, 0}, quadCells*cellSize/2
	return b.Encode()
}

// distantAreas returns how many cells each quad covers.
func distantAreas(w *World) map[Distant]float32 {
	areas := map[Distant]float32{}
	w.ECS.Do(func(tx *ecs.Tx) {
		tx.Lock(w.content)
		instances := w.Instances.Read(tx)
		meshes := w.Meshes.Read(tx)
		globals := w.Globals.Read(tx)
		for e, distant := range w.Distant.Read(tx).All() {
			in, _ := instances.Get(e)
			mesh, _ := meshes.Get(in.Node(1))
			global, _ := globals.Get(in.Node(1))
			if global.Translation == cornerOf(distant.Corner).Translation {
				areas[distant] = float32(
					math.Round(float64(areaFromAbove(mesh, global.Transform)/cellSize/cellSize)*100) / 100)
			}
		}
	})
	return areas
}

func TestDistantQuadsFollowTheRing(t *testing.T) {
	files := map[string][]byte{
		"meshes/terrain/plain/objects/plain.4.0.0.bto":  quadFile(0, 0),
		"meshes/terrain/plain/objects/plain.4.4.-4.bto": quadFile(4, -4),
		"meshes/terrain/plain/objects/plain.8.0.0.bto":  quadFile(0, 0),
		"meshes/terrain/plain/plain.4.8.8.btr":          []byte("cut"),
	}
	for _, x := range []int{-20, -16, 0, 16, 20} {
		files[fmt.Sprintf("meshes/terrain/plain/plain.4.%d.0.btr", x)] = quadFile(0, 0)
	}
	l := plain(t, files)
	at := func(x, y int32, objects bool) Distant { return Distant{esm.Grid{X: x, Y: y}, objects} }
	want := map[Distant]float32{
		at(-16, 0, false): 16, at(0, 0, false): 14, at(16, 0, false): 16, at(0, 0, true): 14, at(4, -4, true): 16,
	}
	if r := mustLoad(t, l, 0xA10, LoadOptions{Radius: 1, LOD: true}); r.LODQuads != 5 ||
		len(r.Broken) != 1 || !reflect.DeepEqual(distantAreas(l.world), want) {
		t.Errorf("quads %v, report %+v", distantAreas(l.world), r)
	}
	want[at(0, 0, false)], want[at(0, 0, true)] = 15, 15
	if r := mustLoad(t, l, 0xA30, LoadOptions{LOD: true, Replace: true}); r.LODQuads != 2 ||
		!reflect.DeepEqual(distantAreas(l.world), want) {
		t.Errorf("after a move: quads %v, report %+v", distantAreas(l.world), r)
	}
	l.Unload(0xA30)
	if l.world.ECS.Len() != 0 {
		t.Errorf("%d entities are left", l.world.ECS.Len())
	}
	if r := mustLoad(t, l, 0xB10, LoadOptions{LOD: true}); r.LODQuads != 5 {
		t.Errorf("a child worldspace has %d of its parent's quads", r.LODQuads)
	}
}

func TestDistantQuadsStartWhereTheSettingsSay(t *testing.T) {
	files := map[string][]byte{"meshes/terrain/plain/plain.4.-1.-1.btr": quadFile(0, 0)}
	if r := mustLoad(t, plain(t, files), 0xA10, LoadOptions{LOD: true}); !hasWarning(r, WarnNoLOD) {
		t.Errorf("report: %+v", r)
	}
	files["LODSettings/Plain.lod"] = et.Pack(int16(-33), int16(-5), 64, 4, 32)
	if r := mustLoad(t, plain(t, files), 0xA10, LoadOptions{LOD: true}); r.LODQuads != 1 {
		t.Errorf("report: %+v", r)
	}
}

func TestEntityLimit(t *testing.T) {
	b := niftest.New(game.SkyrimSE)
	for range 1022 {
		b.Node(0, "", block.Vec3{})
	}
	var refs []et.Node
	for i := range uint32(600) {
		refs = append(refs, refAt(0x1000+i, 0x800))
	}
	l := loaderOf(t, map[string][]byte{"meshes/big.nif": b.Encode()}, et.Top("STAT", static(0x800, "big.nif")),
		et.Interiors(et.Interior(0x900, "Room", refs...)))
	r := mustLoad(t, l, 0x900, LoadOptions{})
	if r.Placed != 511 || r.LeftOut != 89 || r.MissingModel != 0 ||
		!hasWarning(r, WarnTooLarge) || l.world.ECS.Len() > maxLoadEntities {
		t.Errorf("report: %+v", r)
	}
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func findCell(tb testing.TB, l *Loader, choice datadir.CellChoice) esm.FormID {
	tb.Helper()
	cell, err := datadir.FindCell(tb.Context(), l.order, choice)
	if err != nil {
		tb.Fatal(err)
	}
	return cell.ID
}

func TestLoadingAndUnloadingStaysFlat(t *testing.T) {
	l := openLoader(t, datadir.Options{Data: "../testdata/Data"})
	hall := findCell(t, l, datadir.CellChoice{ID: "DemoHall"})
	hills := findCell(t, l, datadir.CellChoice{World: "DemoWorld"})
	spawned(l.world, chainModel(3), SpawnOptions{})
	l.world.Step(0)
	start := l.world.ECS.Stores()
	var settled []ecs.StoreInfo
	var heap int
	for round := range 200 {
		mustLoad(t, l, hall, LoadOptions{})
		mustLoad(t, l, hills, LoadOptions{})
		l.world.Step(0)
		l.Unload(l.Cells()...)
		l.world.Step(0)
		if round == 9 {
			settled, heap = l.world.ECS.Stores(), liveHeap()
		}
	}
	end := l.world.ECS.Stores()
	if !slices.EqualFunc(start, end, func(a, b ecs.StoreInfo) bool { return a.Len == b.Len }) ||
		!slices.Equal(settled, end) {
		t.Errorf("stores went from\n%v to\n%v", start, end)
	}
	grown := liveHeap() - heap
	if grown > 64<<10 || l.Models()+len(l.references)+len(l.cells) > 0 || l.world.ECS.Len() != 4 {
		t.Errorf("the heap grew by %d bytes; %d models and %d entities are left", grown, l.Models(), l.world.ECS.Len())
	}
}

func modLoader(tb testing.TB, plugin string) *Loader {
	return openLoader(tb, datadir.Options{
		Plugins: []string{corpus.Path(tb, "mods", plugin)}, AllowMissingMasters: true,
	})
}

const templeCell = "DESSeaofGhostsCentralIslandTemple01"

func TestCorpusCells(t *testing.T) {
	for _, want := range []struct {
		plugin, cell                string
		references, placed, terrain int
	}{
		{"travelers-tent/lTraveler's Tent.esp", "LaulaTravelersTent", 227, 140, 0},
		{"sea-of-ghosts/SeaofGhosts.esp", templeCell, 252, 164, 1},
	} {
		l := modLoader(t, want.plugin)
		r := mustLoad(t, l, findCell(t, l, datadir.CellChoice{ID: want.cell}), LoadOptions{})
		if r.References != want.references || r.Placed != want.placed ||
			r.Terrain != want.terrain || len(r.Broken) > 0 {
			t.Errorf("%s: %+v", want.cell, r)
		}
	}
}

func BenchmarkLoadAndUnload(b *testing.B) {
	run := func(b *testing.B, l *Loader, name string) {
		cell := findCell(b, l, datadir.CellChoice{ID: name})
		b.ReportAllocs()
		for b.Loop() {
			mustLoad(b, l, cell, LoadOptions{})
			l.Unload(cell)
		}
	}
	b.Run("hall", func(b *testing.B) { run(b, openLoader(b, datadir.Options{Data: "../testdata/Data"}), "DemoHall") })
	b.Run("temple", func(b *testing.B) { run(b, modLoader(b, "sea-of-ghosts/SeaofGhosts.esp"), templeCell) })
}
