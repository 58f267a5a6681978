package scene

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func nodeCalled(m *Model, name string) *Node {
	return &m.Nodes[slices.IndexFunc(m.Nodes, func(n Node) bool { return n.Name == name })]
}

func transformOf(b niftest.Builder, index int) *block.Transform {
	return &block.As[block.NiAVObject](b.Blocks[index]).Transform
}

func TestSkinOfEveryGame(t *testing.T) {
	for _, g := range []game.Game{game.Oblivion, game.Fallout3, game.Skyrim, game.SkyrimSE, game.Fallout4} {
		b := niftest.New(g)
		hip := b.Node(0, "Hip", block.Vec3{0, 0, 10})
		spine, quad := b.Node(hip, "Spine", block.Vec3{0, 0, 4}), b.Quad(0, "Body", "a.dds")
		b.Skin(quad, hip, spine)
		transformOf(b, quad).Translation = block.Vec3{99, 0, 0} // which a skin ignores
		model := converted(t, b, nil)
		body := nodeCalled(model, "Body")
		positions, _ := body.Mesh.Deform(nil, body.Skin.Palette(model.Globals()))
		wantPoint(t, g.String()+", one bone", positions[1], mgl32.Vec3{2, 0, 10})
		wantPoint(t, g.String()+", two bones", positions[2], mgl32.Vec3{2, 2, 13})
		parts := body.Mesh.Partitions
		if g != game.Fallout4 && g != game.Oblivion && !slices.Equal(parts, []Partition{{32, 0, 1}, {33, 1, 1}}) {
			t.Errorf("%v: partitions %v", g, parts)
		}
	}
}

func TestMatricesThatStretchAndMirror(t *testing.T) {
	for _, matrix := range []block.Mat3{
		{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		{{3, 1, 0}, {0, 1, 0}, {0, 0.5, 2}}, {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}},
	} {
		b := niftest.New(game.SkyrimSE)
		parent := b.Node(0, "Parent", block.Vec3{1, 2, 3})
		quad := b.Quad(parent, "Quad", "")
		outer, inner := transformOf(b, parent), transformOf(b, quad)
		outer.Rotation, outer.Scale = matrix, 2
		inner.Rotation = block.Mat3{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}
		inner.Translation = block.Vec3{1, 1, 1}
		model := converted(t, b, nil)
		for i, p := range model.Nodes[2].Mesh.Positions {
			wantPoint(t, "vertex", model.Globals()[2].Point(p), outer.Mul(*inner).Apply(niftest.QuadPositions[i]))
		}
	}
}

func TestBadNumbersAndMissingAttributes(t *testing.T) {
	nan := float32(math.NaN())
	b := niftest.New(game.Skyrim)
	quad := b.Quad(0, "Quad", "")
	data := nif.Get(b.File, b.Blocks[quad].(*block.NiTriShape).Data)
	data.Vertices[3][0] = nan
	data.Normals = nil
	data.Tangents = nil
	data.Bitangents = nil
	transformOf(b, quad).Scale = nan
	model := converted(t, b, nil)
	checkPromises(t, model)
	mesh := model.Nodes[1].Mesh
	if len(mesh.Triangles) != 1 || mesh.Normals[0] != (mgl32.Vec3{0, 0, 1}) ||
		mesh.Tangents[0] != (mgl32.Vec4{1, 0, 0, -1}) || !warns(model, WarnBadNumbers) {
		t.Errorf("%+v, %v", *mesh, model.Warnings)
	}
}

func TestSharingFlagsMorphsLightsAndEmitters(t *testing.T) {
	b := niftest.New(game.Fallout3)
	shape := func(name string) *block.NiTriShape { return b.Blocks[b.Quad(0, name, "a.dds")].(*block.NiTriShape) }
	first, twin, flag := shape("First"), shape("EditorMarker"), shape("Flag")
	twin.Data, first.Flags = first.Data, block.Hidden
	morpher := new(block.NiGeomMorpherController)
	flag.Controller.Set(b.Add(morpher))
	morpher.Data.Set(b.Add(&block.NiMorphData{Relative: true, Morphs: []block.Morph{
		{Name: "Base", Vectors: niftest.QuadPositions}, {Name: "Lift", Vectors: []block.Vec3{{0, 0, 4}, {}, {}, {}}},
	}}))
	lamp := &block.NiPointLight{LinearAttenuation: 0.1}
	lamp.NiAVObject = niftest.Object("Lamp")
	lamp.Diffuse = block.Color3{1, 0, 0}
	lamp.Dimmer = 2
	b.Attach(0, lamp)
	smoke, ball := new(block.NiParticleSystem), &block.NiPSysSphereEmitter{Radius: 5}
	smoke.NiAVObject, ball.InitialRadius, ball.LifeSpan = niftest.Object("Smoke"), 3, 7
	for _, modifier := range []block.Block{ball, &block.NiPSysGrowFadeModifier{BaseScale: 2}} {
		smoke.Modifiers = append(smoke.Modifiers, block.To[block.NiPSysModifier](b.Add(modifier)))
	}
	b.Attach(0, smoke)

	m := converted(t, b, nil)
	one, two := nodeCalled(m, "First"), nodeCalled(m, "EditorMarker")
	if one.Mesh != two.Mesh || one.Material != two.Material || one.Flags != Hidden || two.Flags != EditorMarker {
		t.Errorf("twins: %+v, %+v", *one, *two)
	}
	if lifted, _ := nodeCalled(m, "Flag").Mesh.Deform([]float32{0.5}, nil); lifted[0] != (mgl32.Vec3{0, 0, 2}) {
		t.Errorf("half lifted: %v", lifted)
	}
	if light := *nodeCalled(m, "Lamp").Light; light != (Light{Color: mgl32.Vec3{1, 0, 0}, Intensity: 2, Radius: 200}) {
		t.Errorf("light: %+v", light)
	}
	e := nodeCalled(m, "Smoke").Emitter
	if e.Shape != SphereEmitter || e.Extent[0] != 10 || e.Size != 6 || e.Life != 7 {
		t.Errorf("emitter: %+v", *e)
	}
}

// checkPromises tests what the comments of the types say.
func checkPromises(t *testing.T, m *Model) {
	t.Helper()
	isUnit := func(length float32) bool { return mgl32.Abs(length-1) < 1e-4 }
	for i, n := range m.Nodes {
		if n.Parent >= i || !isUnit(n.Local.Rotation.Len()) || !isSane(n.Local.Translation.Mul(MetresPerUnit).Len()/4) {
			t.Fatalf("%s: node %d: %+v", m.Name, i, n)
		} else if n.Mesh == nil {
			continue
		}
		resolved := *n.Material
		resolved.Resolve()
		if resolved != *n.Material {
			t.Fatalf("%s: node %d: resolving again changes %+v", m.Name, i, *n.Material)
		}
		for v, normal := range n.Mesh.Normals {
			if !isUnit(normal.Len()) || n.Mesh.Tangents != nil && !isUnit(n.Mesh.Tangents[v].Vec3().Len()) {
				t.Fatalf("%s: node %d: the normal or tangent of vertex %d is not a unit", m.Name, i, v)
			}
		}
		for v, w := range n.Mesh.Weights {
			if w[0]+w[1]+w[2]+w[3] != 1 || int(slices.Max(n.Mesh.Joints[v][:])) >= len(n.Skin.Bones) {
				t.Fatalf("%s: node %d: vertex %d has joints %v and weights %v", m.Name, i, v, n.Mesh.Joints[v], w)
			}
		}
	}
}

func TestCorpusModels(t *testing.T) {
	for _, path := range corpus.Files(t, "corpus/nif", ".nif", ".btr", ".bto") {
		file, err := nif.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		model, err := ModelFromNIF(file, ModelOptions{Name: path})
		if err != nil {
			t.Fatal(err)
		}
		checkPromises(t, model)
		g := file.Header.Game()
		if (g == game.Skyrim || g == game.SkyrimSE) && slices.ContainsFunc(model.Nodes, func(n Node) bool {
			return n.Material != nil && n.Material.PBR
		}) {
			t.Errorf("%s has a PBR material", path)
		}
	}
}

func FuzzModelFromNIF(f *testing.F) {
	for _, v := range niftest.Versions() {
		f.Add(niftest.Sample(v).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := nif.Parse(data); err == nil {
			if model, err := ModelFromNIF(file, ModelOptions{}); err == nil {
				checkPromises(t, model)
			}
		}
	})
}

func TestFaceGenBonesGetTheirRotation(t *testing.T) {
	b := niftest.New(game.Fallout4)
	head, neck := b.Node(0, "Head", block.Vec3{}), b.Node(0, "Neck", block.Vec3{})
	b.Skin(b.Quad(b.Node(0, "BSFaceGenNiNodeSkinned", block.Vec3{}), "Eyes", "a.dds"), head, neck)
	binds := b.Blocks[len(b.Blocks)-1].(*block.BSSkinBoneData).Bones
	for i := range binds {
		binds[i].Transform.Rotation = block.Mat3{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}
	}
	model := converted(t, b, nil)
	eyes := nodeCalled(model, "Eyes")
	positions, _ := eyes.Mesh.Deform(nil, eyes.Skin.Palette(model.Globals()))
	for i, at := range positions {
		wantPoint(t, "a corner", at, eyes.Mesh.Positions[i])
	}
}
