package export_test

import (
	"bytes"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/ecs"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/scene"
)

var views = []export.View{export.Iso, export.Front, export.Side, export.Top}

func TestViews(t *testing.T) {
	// Green lies east, north and above red.
	model := modelOf(placed(cube(), painted(1, 0, 0), 1, mgl32.Vec3{9e4, 0, 0}),
		placed(cube(), painted(0, 1, 0), 1, mgl32.Vec3{9e4 + 3, 3, 3}))
	for view, want := range map[export.View]image.Point{
		export.Front: {-1, -1}, export.Side: {1, -1}, export.Top: {1, -1},
	} {
		picture, _ := draw(t, model, export.Options{View: view})
		r, g := extent(picture, isRed), extent(picture, isGreen)
		if g.Min.Sub(r.Min).Div(50) != want || r.Union(g).Dx() < 90 || !r.Union(g).In(picture.Rect.Inset(2)) {
			t.Errorf("%v: red at %v, green at %v", view, r, g)
		}
	}
}

func TestTextureIsUprightAndMissingOneIsGrey(t *testing.T) {
	options := export.Options{
		View: export.Front, Files: textures(t, map[string][]byte{"a.dds": rowsOf(red, red, green, green)}),
	}
	picture, _ := draw(t, modelOf(placed(wall(), textured("a.dds"), 1, mgl32.Vec3{})), options)
	if !isRed(picture.RGBAAt(50, 27)) || !isGreen(picture.RGBAAt(50, 73)) {
		t.Errorf("top %v, bottom %v", picture.RGBAAt(50, 27), picture.RGBAAt(50, 73))
	}
	picture, report := draw(t, modelOf(placed(wall(), textured("b.dds"), 1, mgl32.Vec3{})), options)
	c := picture.RGBAAt(50, 50)
	if c.R != c.G || c.G != c.B || c.R < 100 || c.R > 180 ||
		!slices.Equal(report.MissingTextures, []string{"textures/b.dds"}) {
		t.Errorf("%v, %+v", c, report)
	}
}

func TestFlagsLeaveOutWholeSubtrees(t *testing.T) {
	for _, flags := range []scene.Flags{scene.Hidden, scene.EditorMarker, scene.Disabled} {
		parent := placed(nil, nil, 1, mgl32.Vec3{3, 0, 0})
		child := placed(cube(), painted(1, 0, 0), 1, mgl32.Vec3{})
		parent.Flags, child.Parent = flags, 0
		for _, hidden := range []bool{false, true} {
			picture, _ := draw(t, modelOf(parent, child, placed(cube(), painted(0, 1, 0), 1, mgl32.Vec3{})),
				export.Options{Hidden: hidden})
			if shown := !extent(picture, isRed).Empty(); shown != (hidden && flags != scene.Disabled) {
				t.Errorf("flags %d with Hidden %v: shown is %v", flags, hidden, shown)
			}
		}
	}
}

func TestClosedRoomIsSeenInto(t *testing.T) {
	for _, twoSided := range []bool{false, true} {
		walls := material(func(m *scene.Material) { m.TwoSided = twoSided })
		model := modelOf(placed(cube(), walls, 300, mgl32.Vec3{0, 0, 300}),
			placed(cube(), painted(1, 0, 0), 50, mgl32.Vec3{0, 0, 50}))
		for _, view := range views {
			closed, _ := draw(t, model, export.Options{View: view})
			open, _ := draw(t, model, export.Options{View: view, Interior: true})
			if !extent(closed, isRed).Empty() || extent(open, isRed).Dy() < 8 {
				t.Errorf("%v: the chest shows at %v from outside and %v in the cut",
					view, extent(closed, isRed), extent(open, isRed))
			}
		}
	}
}

func TestStraysDoNotShrinkThePicture(t *testing.T) {
	model := modelOf(placed(cube(), painted(0, 1, 0), 1, mgl32.Vec3{5000, 0, 0}))
	for i := range 9 {
		model.Nodes = append(model.Nodes, placed(cube(), painted(1, 0, 0), 10, mgl32.Vec3{float32(i * 25), 0, 0}))
	}
	if picture, _ := draw(t, model, export.Options{View: export.Front}); extent(picture, isRed).Dx() < 90 {
		t.Errorf("the row spans %v", extent(picture, isRed))
	}
}

func TestBillboardsAndSkinsArePosed(t *testing.T) {
	tree := placed(wall(), painted(1, 0, 0), 1, mgl32.Vec3{})
	tree.Billboard = scene.BillboardTree
	if picture, _ := draw(t, modelOf(tree), export.Options{View: export.Side}); extent(picture, isRed).Dx() < 90 {
		t.Errorf("from the side a billboard spans %v", extent(picture, isRed))
	}
	bone := placed(nil, nil, 1, mgl32.Vec3{0, 0, 5})
	body := placed(wall(), painted(1, 0, 0), 1, mgl32.Vec3{0, 0, -5})
	body.Mesh.Joints, body.Mesh.Weights = make([][4]uint16, 4), slices.Repeat([][4]float32{{1}}, 4)
	body.Skin = &scene.Skin{Bones: []scene.Bone{{InverseBind: mgl32.Ident4()}}}
	picture, _ := draw(t, modelOf(bone, body, placed(wall(), painted(0, 1, 0), 1, mgl32.Vec3{})),
		export.Options{View: export.Front})
	if r, g := extent(picture, isRed), extent(picture, isGreen); r.Empty() || r.Max.Y > g.Min.Y {
		t.Errorf("the body is at %v, not above %v", r, g)
	}
}

func TestBlankPicturesAreExplained(t *testing.T) {
	faded := material(func(m *scene.Material) { m.Blend, m.Alpha = scene.BlendAlpha, 0 })
	picture, report := draw(t, modelOf(placed(cube(), faded, 1, mgl32.Vec3{})), export.Options{})
	if picture.RGBAAt(50, 50) == picture.RGBAAt(0, 0) || report.Warnings[0].Code != export.WarnDrawnSolid {
		t.Errorf("a faded cube: %+v", report)
	}
	for _, model := range []*scene.Model{modelOf(), modelOf(placed(wall(), faded, 1, mgl32.Vec3{}))} {
		if _, report := draw(t, model,
			export.Options{View: export.Top}); report.Warnings[0].Code != export.WarnNothingVisible {
			t.Errorf("%+v", report)
		}
	}
}

func TestTerrainLayersShowInBothOutputs(t *testing.T) {
	options := export.Options{
		View: export.Front, Files: textures(t, map[string][]byte{"r.dds": rowsOf(red), "g.dds": rowsOf(green)}),
	}
	model := modelOf(placed(wall(), material(func(m *scene.Material) {
		m.Terrain = &scene.Terrain{Repeat: 4, Side: 3, Layers: []scene.TerrainLayer{
			{Texture: "r.dds"}, {Texture: "g.dds", Weights: []float32{0, 0, 0, 0, 0, 0, 1, 0, 0}},
			{Texture: "absent.dds", Weights: []float32{8: 1}},
		}}
	}), 1, mgl32.Vec3{}))
	picture, report := draw(t, model, options)
	if !isRed(picture.RGBAAt(50, 20)) || !isGreen(picture.RGBAAt(5, 94)) || len(report.MissingTextures) != 1 {
		t.Errorf("%v, %v, %+v", picture.RGBAAt(50, 20), picture.RGBAAt(5, 94), report)
	}
	d, _ := write(t, model, options)
	baked := d.image(t, d.Materials[0].PBR.BaseColorTexture)
	last := baked.Bounds().Dx() - 1
	at := func(x, y int) color.RGBA { return color.RGBAModel.Convert(baked.At(x, y)).(color.RGBA) }
	if !isRed(at(0, 0)) || !isGreen(at(0, last)) || at(last, last).B < 120 {
		t.Errorf("corners %v, %v, %v", at(0, 0), at(0, last), at(last, last))
	}
}

// loadCell returns a model of a cell, and the options that draw it.
func loadCell(tb testing.TB, plugin, id string) (*scene.Model, export.Options) {
	tb.Helper()
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	install, err := datadir.Open(datadir.Options{Plugins: []string{plugin}, AllowMissingMasters: true})
	must(err)
	tb.Cleanup(func() { must(install.Close()) })
	order, err := install.Order(tb.Context())
	must(err)
	cell, err := datadir.FindCell(tb.Context(), order, datadir.CellChoice{ID: id})
	must(err)
	world := scene.NewWorld(ecs.Options{})
	_, err = scene.NewLoader(world, order, install.FS(), scene.LoaderOptions{}).Load(tb.Context(),
		cell.ID, scene.LoadOptions{})
	must(err)
	return world.Snapshot(id), export.Options{Files: install.FS()}
}

func TestOutputDoesNotDependOnWorkers(t *testing.T) {
	hall, options := loadCell(t, filepath.Join(corpus.Repository(t), "testdata", "Data", "Base.esm"), "DemoHall")
	options.Interior = true
	var outputs [2]bytes.Buffer
	for i := range outputs {
		options.Workers = 1 + 6*i
		picture, report := draw(t, hall, options)
		_, err := export.GLB(t.Context(), &outputs[i], hall, options)
		if err != nil || report.Textures == 0 || len(report.MissingTextures) > 0 {
			t.Fatalf("%v, %+v", err, report)
		}
		outputs[i].Write(picture.Pix)
	}
	if !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
		t.Error("one worker and seven give different bytes")
	}
}

// BenchmarkTemple draws the temple cell at 1280x720, textures included. B/op bounds the memory that it needs.
func BenchmarkTemple(b *testing.B) {
	temple, options := loadCell(b, corpus.Path(b, "mods", "sea-of-ghosts", "SeaofGhosts.esp"),
		"DESSeaofGhostsCentralIslandTemple01")
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := export.Image(b.Context(), temple, options); err != nil {
			b.Fatal(err)
		}
	}
}
