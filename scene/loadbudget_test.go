package scene

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
)

// swapping returns a static that gives the shapes named Tile a texture set.
func swapping(id, textureSet uint32) et.Node {
	return static(id, "tiles.nif",
		et.Sub("MODS", uint32(1), uint32(len("Tile")), []byte("Tile"), textureSet, uint32(0)))
}

func TestVariantsShareAllThatTheyCan(t *testing.T) {
	const shapes, bases, sets = 20, 30, 3
	tiles := niftest.New(game.SkyrimSE)
	for range shapes {
		tiles.Quad(0, "Tile", `textures\tile.dds`)
	}
	var textureSets, statics, references []et.Node
	for i := range uint32(sets) {
		textureSets = append(textureSets, et.Record("TXST", 0x800+i, et.Text("TX00", fmt.Sprintf("%d.dds", i))))
	}
	for i := range uint32(bases) {
		statics = append(statics, swapping(0x1000+i, 0x800+i%sets))
		references = append(references, refAt(0x2000+i, 0x1000+i))
	}
	l := loaderOf(t, map[string][]byte{"meshes/tiles.nif": tiles.Encode()},
		et.Top("TXST", textureSets...), et.Top("STAT", statics...),
		et.Interiors(et.Interior(0x900, "Room", references...)))
	mustLoad(t, l, 0x900, LoadOptions{})

	meshes := map[*Mesh]bool{}
	materials := map[*Material]bool{}
	textures := map[string]int{}
	for _, node := range l.world.Snapshot("").Nodes {
		if node.Mesh != nil {
			meshes[node.Mesh], materials[node.Material] = true, true
			textures[node.Material.Textures.BaseColor]++
		}
	}
	if len(meshes) != shapes || len(materials) != sets || textures["2.dds"] != shapes*bases/sets {
		t.Errorf("%d meshes, %d materials, and shapes by texture %v", len(meshes), len(materials), textures)
	}
}

// wideLand returns a loader of 7 by 7 cells around cell 0x1018, each with land and one reference.
func wideLand(t *testing.T) *Loader {
	var cells []et.Node
	for i := range 49 {
		id := 0x1000 + uint32(i)
		land := et.Record("LAND", id+0x100, et.Heights(func(_, _ int) int { return 0 }))
		cells = append(cells, et.Exterior(id, i%7-3, i/7-3, land, refAt(id+0x200, 0x800)))
	}
	return loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile()},
		et.Top("STAT", static(0x800, "tile.nif")),
		et.Top("WRLD", et.World(0x801, []et.Field{et.Text("EDID", "Wide")}, cells...)))
}

func TestPastTheBudgetTheNearestCellsLoadWhole(t *testing.T) {
	for name, taken := range map[string]budget{
		"bytes":    {spent: maxLoadBytes - 1<<20},
		"entities": {reserved: maxLoadEntities - 105},
	} {
		l := wideLand(t)
		centre, err := esm.Get[*esm.Cell](l.order, 0x1018)
		if err != nil {
			t.Fatal(err)
		}
		job := newLoad(l, centre, LoadOptions{Radius: 3})
		job.budget = taken
		if err := job.plan(t.Context()); err != nil {
			t.Fatal(err)
		}
		l.world.ECS.Do(job.commit)
		r := job.finish()
		if r.Cells != 10 || r.Terrain != 10 || r.Placed != 10 || r.CellsLeftOut != 39 || r.LeftOut != 39 {
			t.Errorf("%s: %+v", name, r)
		}
		if r.MissingModel+len(r.MissingModels)+len(r.Broken) > 0 || !hasWarning(r, WarnTooLarge) {
			t.Errorf("%s: what is left out is not called so: %+v", name, r)
		}
		bySteps := map[int64]int{}
		for _, cell := range l.cells {
			bySteps[steps(*cell.record.Grid, *centre.Grid)]++
		}
		if bySteps[0] != 1 || bySteps[1] != 8 || bySteps[2] != 1 {
			t.Errorf("%s: the cells by their distance are %v", name, bySteps)
		}
		if rest := mustLoad(t, l, centre.ID, LoadOptions{Radius: 3}); rest.Cells != 39 || rest.LeftOut != 0 {
			t.Errorf("%s: a second load gives %+v", name, rest)
		}
	}
}

func TestAModelPastTheLimitIsNotMissing(t *testing.T) {
	dir := t.TempDir()
	plugin := et.Plugin{Game: game.SkyrimSE, Flags: 1}.Bytes(
		et.Top("STAT", static(0x800, "huge.nif")), et.Interiors(et.Interior(0x900, "Room", refAt(0x901, 0x800))))
	huge := filepath.Join(dir, "meshes", "huge.nif")
	err := errors.Join(
		os.WriteFile(filepath.Join(dir, "Test.esm"), plugin, 0o644), os.Mkdir(filepath.Dir(huge), 0o755),
		os.WriteFile(huge, nil, 0o644), os.Truncate(huge, maxModelFileBytes+1))
	if err != nil {
		t.Fatal(err)
	}
	r := mustLoad(t, openLoader(t, datadir.Options{Data: dir, Game: game.SkyrimSE}), 0x900, LoadOptions{})
	if r.LeftOut != 1 || r.MissingModel != 0 || len(r.Broken) != 1 ||
		!strings.Contains(r.Broken[0].Reason, "unsupported") {
		t.Errorf("report: %+v", r)
	}
}

func TestBoxesStandForMissingModels(t *testing.T) {
	bounds := et.Sub("OBND", int16(-10), int16(-20), int16(0), int16(10), int16(20), int16(60))
	noSize := et.Sub("OBND", make([]byte, 12))
	for boxes, want := range map[bool]int{false: 0, true: 2} {
		l := loaderOf(t, map[string][]byte{"meshes/tile.nif": tileFile(), "meshes/bad.nif": []byte("no mesh")},
			et.Top("STAT", static(0x800, "gone.nif", bounds), static(0x801, "bad.nif", bounds),
				static(0x802, "gone.nif", noSize), static(0x803, "tile.nif", bounds)),
			et.Interiors(et.Interior(0x900, "Room",
				refAt(0x901, 0x800), refAt(0x902, 0x801), refAt(0x903, 0x802), refAt(0x904, 0x803))))
		if r := mustLoad(t, l, 0x900, LoadOptions{Boxes: boxes}); r.Placed != 1 || r.MissingModel != 3 {
			t.Errorf("report: %+v", r)
		}
		found := 0
		for _, node := range l.world.Snapshot("").Nodes {
			if node.Material == boxSides {
				found++
				wantPoint(t, "the low corner", node.Mesh.Positions[0], mgl32.Vec3{-10, -20, 0})
				wantPoint(t, "the high corner", node.Mesh.Positions[7], mgl32.Vec3{10, 20, 60})
			}
		}
		if found != want {
			t.Errorf("with Boxes %t there are %d", boxes, found)
		}
	}
	if low, high, ok := boundsOf(&esm.Summary{BoundRadius: 5}); !ok || low[2] != -5 || high[0] != 5 {
		t.Errorf("a radius of 5 gives %v to %v", low, high)
	}
}
