package nif_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// sceneOf writes what was built and reads it again.
func sceneOf(t *testing.T, b niftest.Builder) *nif.Scene {
	t.Helper()
	scene, err := parse(t, b.Encode()).Scene()
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestSkinnedQuadInEveryVersion(t *testing.T) {
	g := new(nif.Geometry)
	for _, v := range niftest.Versions() {
		scene := sceneOf(t, niftest.Sample(v))
		body := scene.Shapes[1]
		body.GeometryInto(g)
		t.Log(v)
		equal(t, "positions", g.Positions, niftest.QuadPositions)
		equal(t, "UVs", g.UVs, niftest.QuadUVs)
		equal(t, "triangles", g.Triangles, niftest.QuadTriangles)
		equal(t, "texture", body.Textures(), nif.Textures{Diffuse: `textures\body.dds`})
		equal(t, "second bone", g.Skin.Bones[1],
			nif.Bone{Name: "Spine", Node: scene.Find("spine").Index, Bind: block.Identity()})
		equal(t, "its place", scene.Find("Spine").World.Translation, block.Vec3{0, 0, 15})
		equal(t, "influences", g.Influences(2), []nif.Influence{{0, 0.25}, {1, 0.75}})
		equal(t, "joints", g.Skin.Joints[3], [4]uint16{0, 1})
		equal(t, "weights", g.Skin.Weights[3], [4]float32{0.25, 0.75})
		if v.Stream > 0 && v.Stream <= sse.Stream {
			equal(t, "partitions", g.Partitions,
				[]nif.Partition{{32, niftest.QuadTriangles[:1]}, {33, niftest.QuadTriangles[1:]}})
		}
		// The quad's u grows along x and its v along -y, against the cross product of z and x.
		if v.Stream > 3 && g.Tangents[0].Sub(block.Vec4{1, 0, 0, -1}).Len() > 0.01 {
			t.Errorf("tangent %v", g.Tangents[0])
		}
	}
}

func TestWorldTransform(t *testing.T) {
	b := niftest.New(game.Skyrim)
	arm := b.Node(0, "Arm", block.Vec3{1, 0, 0})
	turned := &b.Blocks[arm].(*block.NiNode).Transform
	turned.Rotation, turned.Scale = block.Mat3{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, 2
	b.Node(arm, "Hand", block.Vec3{3, 0, 0})
	world := sceneOf(t, b).Find("Hand").World
	equal(t, "point", world.Apply(block.Vec3{0, 1, 0}), block.Vec3{-1, 6, 0})
	equal(t, "by matrix", world.Matrix().Mul4x1(block.Vec4{0, 1, 0, 1}), block.Vec4{-1, 6, 0, 1})
}

func TestNearestPropertyWins(t *testing.T) {
	b := niftest.New(game.Fallout3)
	give := func(object int, threshold uint8) {
		o := block.As[block.NiAVObject](b.Blocks[object])
		o.Properties = append(o.Properties,
			block.To[block.NiProperty](b.Add(&block.NiAlphaProperty{Threshold: threshold})))
	}
	inner := b.Node(0, "Inner", block.Vec3{})
	give(0, 1)
	give(inner, 2)
	b.Quad(inner, "", "")
	give(b.Quad(inner, "", ""), 3)
	b.Quad(0, "", "")
	var got []uint8
	for _, shape := range sceneOf(t, b).Shapes {
		got = append(got, shape.Properties.Alpha.Threshold)
	}
	equal(t, "thresholds", got, []uint8{2, 3, 1})
}

func TestUndrawnObjectsAreFlagged(t *testing.T) {
	b := niftest.New(game.Oblivion)
	hidden := b.Node(0, "Off", block.Vec3{})
	b.Blocks[hidden].(*block.NiNode).Flags |= block.Hidden
	b.Quad(hidden, "hidden", "")
	b.Quad(b.Node(0, "editormarker01", block.Vec3{}), "marker", "")
	b.Quad(b.Attach(0, block.New("RootCollisionNode")), "collision", "")
	b.Quad(b.Add(&block.NiNode{}), "detached", "")
	lod := &block.NiLODNode{}
	levels := b.Attach(0, lod)
	lod.Data.Set(b.Add(&block.NiRangeLODData{Levels: []block.LODRange{{Near: 100, Far: 900}, {Far: 100}}}))
	b.Quad(levels, "far", "")
	b.Quad(levels, "near", "")
	got := map[string]nif.NodeFlags{}
	for _, shape := range sceneOf(t, b).Shapes {
		got[shape.Name] = shape.Flags
	}
	equal(t, "flags", got, map[string]nif.NodeFlags{
		"hidden": nif.Hidden, "marker": nif.EditorMarker, "collision": nif.Collision, "detached": nif.Detached,
		"far": nif.Inactive, "near": 0,
	})
}

func TestStripsAreUnrolledAndChecked(t *testing.T) {
	b := niftest.New(game.Oblivion)
	shape, data := new(block.NiTriStrips),
		&block.NiTriStripsData{Strips: [][]uint16{{0, 1, 2, 3, 3, 4, 4, 5, 0}, {0, 1, 6}}}
	data.Vertices = make([]block.Vec3, 6)
	b.Attach(0, shape)
	shape.Data.Set(b.Add(data))
	g := sceneOf(t, b).Shapes[0].Geometry()
	equal(t, "triangles", g.Triangles, []block.Triangle{{0, 1, 2}, {1, 3, 2}, {4, 5, 0}})
	equal(t, "invalid", g.Invalid, []block.Triangle{{0, 1, 6}})
}

func TestSegmentsBecomePartitions(t *testing.T) {
	b := niftest.New(game.Fallout4)
	quad := b.Quad(0, "Body", "")
	b.Blocks[quad] = &block.BSSubIndexTriShape{
		BSTriShape: *b.Blocks[quad].(*block.BSTriShape), TotalSegments: 3,
		Segments: []block.Segment{
			{NumTriangles: 1},
			{StartIndex: 3, NumTriangles: 1, SubSegments: []block.SubSegment{{StartIndex: 3, NumTriangles: 9}}},
		},
		Shared: &block.SegmentData{
			Starts: []uint32{0, 1}, Parts: []block.SegmentPart{{}, {UserIndex: 1}, {UserIndex: 37}},
		},
	}
	equal(t, "partitions", sceneOf(t, b).Shapes[0].Geometry().Partitions,
		[]nif.Partition{{nif.NoPart, niftest.QuadTriangles[:1]}, {37, niftest.QuadTriangles[1:]}})
}

func TestDynamicPositionsOverride(t *testing.T) {
	b := niftest.New(game.SkyrimSE)
	quad := b.Quad(0, "Head", "")
	head := &block.BSDynamicTriShape{
		BSTriShape: *b.Blocks[quad].(*block.BSTriShape), Dynamic: slices.Repeat([]block.Vec4{{1, 2, 3, -1}}, 4),
	}
	head.Vertices.Positions, head.Vertices.BitangentX = nil, nil
	head.Desc, b.Blocks[quad] = head.Vertices.Describe(sse, block.VertexFullPrecision), head
	g := sceneOf(t, b).Shapes[0].Geometry()
	_, bitangents := g.StoredTangents()
	equal(t, "position", g.Positions[3], block.Vec3{1, 2, 3})
	equal(t, "bitangent x", bitangents[3][0], -1)
}

func TestTextureRoles(t *testing.T) {
	for _, test := range []struct {
		game game.Game
		kind block.ShaderType
		want map[string]string
	}{
		{game.SkyrimSE, block.ShaderMultiLayerParallax,
			map[string]string{"glow": "2", "height": "3", "environment_mask": "5", "inner_layer": "6"}},
		{game.SkyrimSE, block.ShaderFaceTint,
			map[string]string{"subsurface": "2", "detail": "3", "environment_mask": "5", "tint": "6"}},
		{game.Fallout4, block.ShaderFaceTint,
			map[string]string{"glow": "2", "palette": "3", "wrinkles": "5", "inner_layer": "6"}},
	} {
		b := niftest.New(test.game)
		b.Quad(0, "", "")
		first[block.BSLightingShaderProperty](b.File).Type = test.kind
		first[block.BSShaderTextureSet](b.File).Textures = []string{"0", "1", "2", "3", " ", "5", "6", "7"}
		maps.Copy(test.want, map[string]string{"diffuse": "0", "normal": "1", "specular": "7"})
		equal(t, test.kind.String(), maps.Collect(sceneOf(t, b).Shapes[0].Textures().All()), test.want)
	}
}
