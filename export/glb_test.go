package export_test

import (
	"image/color"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/scene"
)

func TestAxesUnitsAndInstances(t *testing.T) {
	mesh, m := wall(), material(func(m *scene.Material) { m.VertexColors = true })
	mesh.Tangents = slices.Repeat([]mgl32.Vec4{{-1, 0, 0, -1}}, 4)
	mesh.Colors = slices.Repeat([][4]uint8{{255, 188, 0, 7}}, 4)
	turned := placed(mesh, m, 128, mgl32.Vec3{0, 1280, 0})
	marker := placed(mesh, m, 1, mgl32.Vec3{})
	turned.Local.Rotation = mgl32.QuatRotate(math.Pi/2, mgl32.Vec3{0, 0, 1})
	marker.Flags = scene.EditorMarker
	d, report := write(t, modelOf(turned, placed(mesh, m, 1, mgl32.Vec3{}), marker), export.Options{})
	if len(d.Nodes) != 3 || len(d.Meshes) != 1 || *d.Nodes[2].Mesh != 0 || report.Shapes != 2 || report.Triangles != 4 {
		t.Fatalf("%+v, %+v", d.Nodes, report)
	}
	attributes := d.Meshes[0].Primitives[0].Attributes
	// The corner (1, 0, 1) comes to 1408 units north and 128 up, and 128 units are six feet.
	corner := values[mgl32.Vec3](t, d, attributes["POSITION"])[3]
	near(t, "the corner", mgl32.TransformCoordinate(corner, d.globals()[1]), mgl32.Vec3{0, 1.8288, -11 * 1.8288})
	normal := values[mgl32.Vec3](t, d, attributes["NORMAL"])[0]
	tangent := values[mgl32.Vec4](t, d, attributes["TANGENT"])[0]
	near(t, "the normal", normal, mgl32.Vec3{0, 0, -1})
	near(t, "the top of the texture", normal.Cross(tangent.Vec3()).Mul(tangent[3]), mgl32.Vec3{0, 1, 0})
	if c := values[[4]uint16](t, d, attributes["COLOR_0"])[0]; c[0] != 65535 || c[1]>>8 != 128 || c[3] != 65535 {
		t.Errorf("colour %v", c)
	}
}

func TestSkinAndMorphsAgreeWithTheProcessor(t *testing.T) {
	hip := placed(nil, nil, 2, mgl32.Vec3{5, 0, 70})
	knee := placed(nil, nil, 1, mgl32.Vec3{0, 9, -20})
	body := placed(wall(), painted(1, 0, 0), 1, mgl32.Vec3{})
	hip.Flags = scene.Hidden
	hip.Local.Rotation = mgl32.QuatRotate(1, mgl32.Vec3{0.6, 0.8, 0})
	knee.Parent, knee.Local.Rotation = 0, mgl32.QuatRotate(2, mgl32.Vec3{0, 0.6, 0.8})
	bind := mgl32.Translate3D(1, 2, 3).Mul4(mgl32.HomogRotate3D(0.5, mgl32.Vec3{0.8, 0, 0.6}))
	body.Skin = &scene.Skin{
		Bones: []scene.Bone{
			{Node: 0, InverseBind: bind}, {Node: 1, InverseBind: bind.Inv()}, {Node: 1, InverseBind: bind},
		},
	}
	body.Mesh.Joints = slices.Repeat([][4]uint16{{0, 1, 2}}, 4)
	body.Mesh.Weights = [][4]float32{{1}, {0, 1}, {0, 0, 1}, {0.25, 0.5, 0.25}}
	body.Mesh.Morphs = []scene.Morph{{Name: "Smile", Offsets: slices.Repeat([]mgl32.Vec3{{1, 2, 3}}, 4)}}
	body.MorphWeights = []float32{0.5}
	model := modelOf(hip, knee, body)
	want, _ := body.Mesh.Deform(body.MorphWeights, body.Skin.Palette(model.Globals()))

	d, _ := write(t, model, export.Options{})
	p, skin, globals := d.Meshes[0].Primitives[0], d.Skins[0], d.globals()
	if skin.Joints[1] == skin.Joints[2] || d.Meshes[0].Extras.TargetNames[0] != "Smile" {
		t.Errorf("joints %v, mesh %+v", skin.Joints, d.Meshes[0])
	}
	binds := values[mgl32.Mat4](t, d, skin.InverseBindMatrices)
	offsets := values[mgl32.Vec3](t, d, p.Targets[0]["POSITION"])
	joints := values[[4]uint16](t, d, p.Attributes["JOINTS_0"])
	weights := values[[4]float32](t, d, p.Attributes["WEIGHTS_0"])
	for i, position := range values[mgl32.Vec3](t, d, p.Attributes["POSITION"]) {
		position = position.Add(offsets[i].Mul(d.Nodes[3].Weights[0]))
		var got mgl32.Vec3
		for k, joint := range joints[i] {
			got = got.Add(mgl32.TransformCoordinate(position,
				globals[skin.Joints[joint]].Mul4(binds[joint])).Mul(weights[i][k]))
		}
		near(t, "a vertex", got, mgl32.Vec3{want[i][0], want[i][2], -want[i][1]}.Mul(scene.MetresPerUnit))
	}
}

func TestMaterialsAndTextures(t *testing.T) {
	files := textures(t, map[string][]byte{
		"A.dds": rowsOf(red, color.NRGBA{0, 51, 0, 255}),
		"n.dds": rowsOf(color.NRGBA{128, 200, 230, 9}), "cut.dds": rowsOf(red)[:60],
		"palette.dds": rowsOf(red, green),
	})
	var nodes []scene.Node
	for _, change := range []func(*scene.Material){
		func(m *scene.Material) {
			m.Textures = scene.Textures{BaseColor: `Data\textures\a.DDS`, Normal: "n.dds"}
			m.AlphaTest = true
			m.TwoSided = true
		},
		func(m *scene.Material) {
			m.Textures.BaseColor = "a.dds"
			m.Emissive = mgl32.Vec3{1, 0, 0}
			m.EmissiveStrength = 2
		},
		func(m *scene.Material) { m.Textures.BaseColor, m.Blend, m.Unlit = "a.dds", scene.BlendAdd, true },
		func(m *scene.Material) { m.Textures = scene.Textures{BaseColor: "Absent.dds", Normal: "cut.dds"} },
		func(m *scene.Material) {
			m.Textures = scene.Textures{BaseColor: "a.dds", Palette: "palette.dds"}
			m.PaletteRow = 1
		},
		func(m *scene.Material) { m.Textures.BaseColor = "ABSENT.dds" },
	} {
		nodes = append(nodes, placed(wall(), material(change), 1, mgl32.Vec3{}))
	}
	d, report := write(t, modelOf(nodes...), export.Options{Files: files})
	leaf := d.Materials[0]
	ember := d.Materials[1]
	flame := d.Materials[2]
	missing := d.Materials[3]
	if leaf.AlphaMode != "MASK" || *leaf.AlphaCutoff != 0.5 || !leaf.DoubleSided ||
		d.texel(t, leaf.PBR.BaseColorTexture, 0, 0) != red ||
		d.texel(t, leaf.NormalTexture, 0, 0) != (color.NRGBA{128, 55, 230, 255}) {
		t.Errorf("leaf: %+v", leaf)
	}
	if *ember.EmissiveTexture != *leaf.PBR.BaseColorTexture || ember.EmissiveFactor != [3]float32{1, 0, 0} ||
		ember.Extensions.Glow.Strength <= 1 {
		t.Errorf("ember: %+v", ember)
	}
	if flame.AlphaMode != "BLEND" || flame.Extensions.Unlit == nil ||
		d.texel(t, flame.PBR.BaseColorTexture, 0, 1) != (color.NRGBA{0, 255, 0, 51}) {
		t.Errorf("flame: %+v", flame)
	}
	c := missing.PBR.BaseColorFactor
	if missing.PBR.BaseColorTexture != nil || c[0] != c[1] || c[1] != c[2] || mgl32.Abs(c[0]-0.216) > 0.001 {
		t.Errorf("missing: %+v", missing)
	}
	if got := d.texel(t, d.Materials[4].PBR.BaseColorTexture, 0, 0); got != green {
		t.Errorf("through the palette: %v", got)
	}
	if !slices.Equal(report.MissingTextures, []string{"textures/Absent.dds", "textures/cut.dds"}) ||
		report.Textures != 3 ||
		len(report.Warnings) != 1 || report.Warnings[0].Code != export.WarnBadTexture {
		t.Errorf("%+v", report)
	}
}

func TestLights(t *testing.T) {
	spot := placed(nil, nil, 1, mgl32.Vec3{})
	ambient := placed(nil, nil, 1, mgl32.Vec3{})
	spot.Light = &scene.Light{Kind: scene.SpotLight, Color: mgl32.Vec3{1, 0, 0}, Intensity: 1, Radius: 128, Angle: 9}
	ambient.Light = &scene.Light{Kind: scene.AmbientLight}
	d, _ := write(t, modelOf(spot, ambient), export.Options{})
	lights, last := d.Extensions["KHR_lights_punctual"].Lights, len(d.Nodes)-1
	if len(lights) != 1 || lights[0].Range != 1.8288 || lights[0].Spot.OuterConeAngle > math.Pi/2 ||
		d.Nodes[last].Extensions == nil {
		t.Fatalf("%+v", lights)
	}
	near(t, "the beam", mgl32.TransformNormal(mgl32.Vec3{0, 0, -1}, d.globals()[last]), mgl32.Vec3{1, 0, 0})
}

func TestMalformedModelsAreRefused(t *testing.T) {
	for name, damage := range map[string]func(*scene.Node){
		"own parent":    func(n *scene.Node) { n.Parent = 0 },
		"no material":   func(n *scene.Node) { n.Material = nil },
		"short normals": func(n *scene.Node) { n.Mesh.Normals = n.Mesh.Normals[:1] },
		"bad index":     func(n *scene.Node) { n.Mesh.Triangles[0][0] = 4 },
		"bad bone":      func(n *scene.Node) { n.Skin = &scene.Skin{Bones: []scene.Bone{{Node: 1}}} },
	} {
		model := modelOf(placed(wall(), painted(1, 1, 1), 1, mgl32.Vec3{}))
		damage(&model.Nodes[0])
		_, errFile := export.GLB(t.Context(), io.Discard, model, export.Options{})
		if _, _, errPicture := export.Image(t.Context(), model, export.Options{}); errFile == nil || errPicture == nil {
			t.Errorf("%s: %v, %v", name, errFile, errPicture)
		}
	}
}

// Whatever converts must also export.
func FuzzExport(f *testing.F) {
	for _, v := range niftest.Versions() {
		f.Add(niftest.Sample(v).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := nif.Parse(data)
		if err != nil {
			return
		}
		model, err := scene.ModelFromNIF(file, scene.ModelOptions{})
		if err != nil {
			return
		}
		write(t, model, export.Options{Hidden: true, Workers: 1})
		if _, _, err := export.Image(t.Context(), model, export.Options{
			Hidden: true, Workers: 1, Width: 8, Height: 8,
		}); err != nil {
			t.Fatal(err)
		}
	})
}
