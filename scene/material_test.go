package scene

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/spt"
)

func folderWith(t *testing.T, files map[string][]byte) *datadir.FS {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	folder, err := datadir.OpenFolder(dir, datadir.FolderOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// converted writes a file, reads it back and converts it.
func converted(t *testing.T, b niftest.Builder, files *datadir.FS) *Model {
	t.Helper()
	file, err := nif.Parse(b.Encode())
	if err != nil {
		t.Fatal(err)
	}
	model, err := ModelFromNIF(file, ModelOptions{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func warns(m *Model, code diag.Code) bool {
	return slices.ContainsFunc(m.Warnings, func(w diag.Warning) bool { return w.Code == code })
}

// shadedQuad is a file of Skyrim SE or later with one shape.
type shadedQuad struct {
	niftest.Builder
	shape  *block.BSTriShape
	shader *block.BSLightingShaderProperty
}

func newShadedQuad(g game.Game, name, texture string) shadedQuad {
	b := niftest.New(g)
	shape := b.Blocks[b.Quad(0, name, texture)].(*block.BSTriShape)
	return shadedQuad{b, shape, b.Blocks[shape.Shader.Index()].(*block.BSLightingShaderProperty)}
}

func (q shadedQuad) material(t *testing.T) *Material {
	t.Helper()
	return converted(t, q.Builder, nil).Nodes[1].Material
}

const (
	blendsByAlpha = 0x00ED
	addsByAlpha   = 0x000D
	testsGreater  = 0x1200
)

func TestKeywordsFillOnlyTheGaps(t *testing.T) {
	for _, c := range []struct {
		texture string
		in, out [2]float32
	}{
		{`textures\armor\IronPlate.dds`, [2]float32{unset, unset}, [2]float32{0.9, 0.55}},
		{`textures\armor\iron\cuirass.dds`, [2]float32{unset, unset}, [2]float32{0.9, 0.55}},
		{`textures\gold\oakwood01.dds`, [2]float32{unset, unset}, [2]float32{0, 0.7}},
		{`dungeons\dwemerruins\wall.dds`, [2]float32{unset, unset}, [2]float32{0, 0.85}},
		{`environment\furniture_office_chair.dds`, [2]float32{unset, unset}, [2]float32{0, 0.85}},
		{"WallIce01.dds", [2]float32{unset, unset}, [2]float32{0, 0.1}},
		{"steel.dds", [2]float32{0.2, unset}, [2]float32{0.2, 0.55}},
		{"steel.dds", [2]float32{unset, 0.3}, [2]float32{0.9, 0.3}},
		{"steel.dds", [2]float32{7, -1}, [2]float32{1, 0.04}},
	} {
		m := Material{Textures: Textures{BaseColor: c.texture}, Metalness: c.in[0], Roughness: c.in[1]}
		for run := range 2 {
			m.Resolve()
			if [2]float32{m.Metalness, m.Roughness} != c.out {
				t.Errorf("%s %v, run %d: %v and %v, want %v", c.texture, c.in, run, m.Metalness, m.Roughness, c.out)
			}
		}
	}
}

func TestSkyrimLightingShader(t *testing.T) {
	q := newShadedQuad(game.SkyrimSE, "Sword", "textures\\caf\xe9\\steel.dds ")
	s := q.shader
	s.Emissive = block.Color3{1, 0.5, 0}
	s.EmissiveMultiple = 2
	s.Glossiness = 64
	s.SpecularStrength = 3
	s.Clamp = block.WrapU
	s.Type, s.UVOffset = block.ShaderGlow, block.Vec2{0.5, float32(math.NaN())}
	copy(nif.Get(q.File, s.TextureSet).Textures[1:], []string{"n.dds", "g.dds", " ", "cube.dds"})
	if err := s.Set(q.Header.Version, block.FlagDoubleSided, true); err != nil {
		t.Fatal(err)
	}
	q.shape.Alpha.Set(q.Add(&block.NiAlphaProperty{Flags: testsGreater, Threshold: 51}))
	want := Material{
		Name: "Sword", Textures: Textures{
			BaseColor: `textures\café\steel.dds`, Normal: "n.dds", Glow: "g.dds", Environment: "cube.dds",
		},
		Color: mgl32.Vec3{1, 1, 1}, Alpha: 1, UVScale: mgl32.Vec2{1, 1}, UVOffset: mgl32.Vec2{0.5, 0}, ClampV: true,
		Metalness: 0.9, Roughness: 0.55, Smoothness: 0.5, IOR: 1.5, SpecularStrength: 3,
		Emissive: mgl32.Vec3{1, 0.5, 0}, EmissiveStrength: 2, EmissiveSource: EmissiveLighting,
		AlphaTest: true, AlphaFunc: AlphaGreater, AlphaThreshold: 0.2, TwoSided: true,
	}
	if got := q.material(t); *got != want {
		t.Errorf("got  %+v\nwant %+v", *got, want)
	}
	s.Flags1, s.Flags2, s.Name = math.MaxUint32, math.MaxUint32, "a.bgsm"
	if got := q.material(t); got.PBR || got.File != "" {
		t.Errorf("a Skyrim shader with every flag set: %+v", *got)
	}
}

func TestGlassIsDecidedAfterwards(t *testing.T) {
	for _, c := range []struct {
		shape, texture string
		alpha          uint16
		effect, glass  bool
	}{
		{"Pane", "woodwindow.dds", blendsByAlpha, false, true},
		{"ShotGlass", "utensils.dds", blendsByAlpha, false, true},
		{"Frame", "woodwindow.dds", 0, false, false},
		{"Bars", "ironwindow.dds", testsGreater, false, false},
		{"Haze", "glass.dds", blendsByAlpha, true, false},
	} {
		q := newShadedQuad(game.SkyrimSE, c.shape, c.texture)
		q.shape.Alpha.Set(q.Add(&block.NiAlphaProperty{Flags: c.alpha}))
		if c.effect {
			q.shape.Shader.Set(q.Add(&block.BSEffectShaderProperty{
				SourceTexture: c.texture, BaseColor: block.Color4{1, 1, 1, 1}, BaseColorScale: 1,
			}))
		}
		m := q.material(t)
		if m.Glass != c.glass || c.glass && (m.Roughness != 0.1 || m.IOR != 1.45) ||
			c.effect != (m.EmissiveSource == EmissiveEffect && m.Unlit) {
			t.Errorf("%s: %+v", c.shape, *m)
		}
	}
}

func TestOblivionProperties(t *testing.T) {
	b := niftest.New(game.Oblivion)
	b.Quad(0, "Flame", `textures\fire.dds`)
	root := b.Blocks[0].(*block.NiNode)
	for _, p := range []block.Block{
		&block.NiAlphaProperty{Flags: addsByAlpha},
		&block.NiMaterialProperty{Alpha: 0.5, Emissive: block.Color3{1, 0, 0}},
		&block.NiStencilProperty{DrawMode: 3},
	} {
		root.Properties = append(root.Properties, block.To[block.NiProperty](b.Add(p)))
	}
	m := converted(t, b, folderWith(t, map[string][]byte{"Textures/Fire_N.dds": nil})).Nodes[1].Material
	if m.Blend != BlendAdd || m.Alpha != 0.5 || !m.TwoSided ||
		m.EmissiveSource != EmissiveMaterial || m.Color != (mgl32.Vec3{1, 1, 1}) ||
		m.Textures != (Textures{BaseColor: `textures\fire.dds`, Normal: `textures\fire_n.dds`}) {
		t.Errorf("%+v", *m)
	}
}

func TestMaterialFiles(t *testing.T) {
	files := folderWith(t, map[string][]byte{
		"materials/a.bgsm": bgsmtest.Lighting(2, "steel.dds"), "materials/pbr.bgsm": bgsmtest.Lighting(20, "a.dds"),
		"materials/a.bgem": bgsmtest.Effect(2, "smoke.dds"), "materials/clear.bgem": bgsmtest.Effect(21, "a.dds"),
		"materials/bad.bgsm": []byte("BGSM\x02"),
	})
	load := func(name string) (*Model, *Material) {
		q := newShadedQuad(game.Fallout4, "Shape", "own.dds")
		q.shader.Name = name
		model := converted(t, q.Builder, files)
		return model, model.Nodes[1].Material
	}
	if _, m := load(`C:\Projects\Data\Materials\A.BGSM`); m.Textures.BaseColor != "steel.dds" ||
		m.Textures.Glow != "glow.dds" ||
		m.Roughness != 0.375 || m.Smoothness != 0.625 || m.Metalness != 0.9 ||
		m.PBR || !m.TwoSided || m.Blend != BlendAlpha || m.Alpha != 0.5 ||
		m.ClampU || !m.ClampV || m.UVScale != (mgl32.Vec2{1, 2}) ||
		m.EmissiveSource != EmissiveLighting || m.EmissiveStrength != 3 {
		t.Errorf("BGSM: %+v", *m)
	}
	if _, m := load("pbr.bgsm"); !m.PBR {
		t.Error("a BGSM that asks for PBR does not get it")
	}
	if _, m := load("a.bgem"); !m.Unlit || m.Glass || m.EmissiveSource != EmissiveEffect ||
		m.Color != (mgl32.Vec3{0, 1, 1}) {
		t.Errorf("BGEM: %+v", *m)
	}
	if _, m := load("clear.bgem"); !m.Glass {
		t.Error("a BGEM that says it is glass is not")
	}
	for name, code := range map[string]diag.Code{"absent.bgsm": WarnMissingMaterial, "bad.bgsm": WarnBadMaterial} {
		if model, m := load(name); !warns(model, code) || m.Textures.BaseColor != "own.dds" {
			t.Errorf("%s: %v, %+v", name, model.Warnings, *m)
		}
	}
}

func TestStarfieldGetsDefaults(t *testing.T) {
	q := newShadedQuad(game.Starfield, "Hull", "")
	q.shader.Name = `Materials\MetalHull.mat`
	model := converted(t, q.Builder, nil)
	want := DefaultMaterial()
	want.Name, want.File = "Hull", q.shader.Name
	if got := *model.Nodes[1].Material; got != want || !warns(model, WarnStarfieldMaterial) {
		t.Errorf("%+v, %v", got, model.Warnings)
	}
	if metres := model.Globals()[1].Scale * MetresPerUnit; mgl32.Abs(metres-1) > 1e-6 {
		t.Errorf("one of its units is %v m", metres)
	}
}

func TestFoliageIsNeitherWoodNorGlass(t *testing.T) {
	files := folderWith(t, map[string][]byte{"textures/trees/leaves/Boxwood.dds": nil})
	for icon, path := range map[string]string{
		"Boxwood.dds": "textures/trees/leaves/Boxwood.dds", "BottleTree.dds": "textures/trees/leaves/BottleTree.dds",
	} {
		quad := ModelFromTree(spt.NewPlaceholder(nil, spt.Record{Icon: icon}), ModelOptions{Files: files}).Nodes[1]
		m := quad.Material
		if m.Metalness != 0 || m.Roughness != 0.85 || m.Glass || m.PBR ||
			m.EmissiveSource != EmissiveNone || m.Textures.BaseColor != path ||
			!m.TwoSided || !m.AlphaTest || m.AlphaFunc != AlphaGreaterEqual ||
			m.AlphaThreshold != 0.5 || m.Blend != BlendNone {
			t.Errorf("%s: %+v", icon, *m)
		}
		if quad.Billboard != BillboardTree || quad.Mesh.Positions[2] != (mgl32.Vec3{128, 0, 512}) ||
			quad.Mesh.Normals[0] != (mgl32.Vec3{0, 1, 0}) {
			t.Errorf("%s: %+v", icon, *quad.Mesh)
		}
	}
	q := newShadedQuad(game.SkyrimSE, "Leaves", "boxwood.dds")
	q.shader.Type = block.ShaderTreeAnimation
	if m := q.material(t); m.Roughness != 0.85 {
		t.Errorf("a mesh's leaves have roughness %v", m.Roughness)
	}
}
