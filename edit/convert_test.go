package edit_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

func ExampleConvertMesh() {
	data := niftest.Sample(nif.VersionOf(game.Skyrim)).Encode() // the bytes of a .nif file
	conversion, err := edit.ConvertMesh(data, edit.ConvertOptions{Game: game.SkyrimSE, Output: "new.nif"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, change := range conversion.Changes {
		fmt.Println(change.Name, "is now a", change.To)
	}
	// conversion.Write writes the file.
	fmt.Println(conversion.Files[0].Path, "keeps", conversion.Kept, "blocks")
	// Output:
	// Floor is now a BSTriShape
	// Body is now a BSTriShape
	// new.nif keeps 8 blocks
}

func convertMesh(t *testing.T, data []byte, to game.Game) []byte {
	t.Helper()
	conversion, err := edit.ConvertMesh(data, edit.ConvertOptions{Game: to})
	if err != nil {
		t.Fatal(err)
	}
	return conversion.Files[0].Data
}

func sceneOf(data []byte) *nif.Scene { return fixture.Must(fixture.Must(nif.Parse(data)).Scene()) }

// widestGap returns the greatest difference between the numbers of two lists of vectors.
func widestGap[V any](a, b []V) (widest float64) {
	if len(a) != len(b) {
		return math.Inf(1)
	}
	for i := range a {
		x, y := reflect.ValueOf(a[i]), reflect.ValueOf(b[i])
		for k := range x.Len() {
			widest = max(widest, math.Abs(x.Index(k).Float()-y.Index(k).Float()))
		}
	}
	return widest
}

// weightsByBone returns for each vertex the weight of every bone.
func weightsByBone(g *nif.Geometry) (all [][]float32) {
	for vertex := 0; g.Skin != nil && vertex < len(g.Positions); vertex++ {
		weights := make([]float32, len(g.Skin.Bones))
		for k, bone := range g.Skin.Joints[vertex] {
			weights[bone] += g.Skin.Weights[vertex][k]
		}
		all = append(all, weights)
	}
	return all
}

// oldQuad is a mesh of the original Skyrim with one square, and the blocks that tests change.
type oldQuad struct {
	niftest.Builder
	index  int
	shape  *block.NiTriShape
	data   *block.NiTriShapeData
	shader *block.BSLightingShaderProperty
}

func newOldQuad() oldQuad {
	b := niftest.New(game.Skyrim)
	index := b.Quad(0, "Quad", "a.dds")
	shape := b.Blocks[index].(*block.NiTriShape)
	return oldQuad{
		b, index, shape, b.Blocks[shape.Data.Index()].(*block.NiTriShapeData),
		b.Blocks[shape.Shader.Index()].(*block.BSLightingShaderProperty),
	}
}

// bind gives the shape a skin of some bones, with one partition that has random weights for all vertices.
func (q oldQuad) bind(random *rand.Rand, bones int) *block.NiSkinPartition {
	skin := &block.BSDismemberSkinInstance{Parts: []block.BodyPart{{Flags: 0x101, Part: 32}}}
	data := &block.NiSkinData{Transform: block.Identity(), NoWeights: true, Bones: make([]block.SkinBone, bones)}
	p := block.SkinPartition{WeightsPerVertex: 4}
	for _, bone := range random.Perm(bones) {
		skin.Bones = append(skin.Bones, block.To[block.NiAVObject](q.Node(0, fmt.Sprint("Bone", bone), block.Vec3{})))
		p.Bones = append(p.Bones, uint16(bone))
	}
	local := make([]uint16, len(q.data.Vertices))
	for place, vertex := range random.Perm(len(local)) {
		local[vertex], p.VertexMap = uint16(place), append(p.VertexMap, uint16(vertex))
		left := float32(1)
		for k, bone := range random.Perm(min(bones, 256))[:4] {
			weight := left
			if k < 3 {
				weight *= random.Float32()
			}
			p.Weights, p.BoneIndices, left = append(p.Weights, weight), append(p.BoneIndices, uint8(bone)), left-weight
		}
	}
	for _, t := range q.data.Triangles {
		p.Triangles = append(p.Triangles, block.Triangle{local[t[0]], local[t[1]], local[t[2]]})
	}
	partition := &block.NiSkinPartition{Partitions: []block.SkinPartition{p}}
	q.shape.Skin.Set(q.Add(skin))
	skin.Data.Set(q.Add(data))
	skin.Partition.Set(q.Add(partition))
	return partition
}

// randomMesh returns a shape with a random choice of arrays, and perhaps a skin.
func randomMesh(random *rand.Rand) oldQuad {
	q, n := newOldQuad(), 3+random.IntN(60)
	signed := func() float32 { return 2*random.Float32() - 1 }
	vectors := func(scale func(block.Vec3) block.Vec3) (list []block.Vec3) {
		for range n {
			list = append(list, scale(block.Vec3{signed(), signed(), signed()}))
		}
		return list
	}
	*q.data = block.NiTriShapeData{}
	q.data.Vertices = vectors(func(v block.Vec3) block.Vec3 { return v.Mul(1e5) })
	if random.IntN(4) > 0 {
		q.data.Normals = vectors(block.Vec3.Normalize)
	}
	if q.data.Normals != nil && random.IntN(4) > 0 {
		q.data.Tangents, q.data.Bitangents = vectors(block.Vec3.Normalize), vectors(block.Vec3.Normalize)
	}
	var uvs []block.Vec2
	var colors []block.Color4
	for vertex := range n {
		uvs = append(uvs, block.Vec2{2 * signed(), 2 * signed()})
		colors = append(colors, block.Color4{random.Float32(), random.Float32(), random.Float32(), random.Float32()})
		next, far := (vertex+1)%n, (vertex+2+random.IntN(n-2))%n
		q.data.Triangles = append(q.data.Triangles, block.Triangle{uint16(vertex), uint16(next), uint16(far)})
	}
	if random.IntN(4) > 0 {
		q.data.UVSets = [][]block.Vec2{uvs}
	}
	if random.IntN(2) > 0 {
		q.data.Colors = colors
	}
	if random.IntN(2) > 0 {
		q.bind(random, 4+random.IntN(120))
	}
	return q
}

func TestEncodingThenDecodingKeepsEveryVertex(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(18, seed))
		old, dynamic := randomMesh(random).Encode(), random.IntN(3) == 0
		pack := func(data []byte) []byte {
			options := edit.ConvertOptions{Game: game.SkyrimSE, HeadParts: dynamic}
			return fixture.Must(edit.ConvertMesh(data, options)).Files[0].Data
		}
		packed := pack(old)
		back := convertMesh(t, packed, game.Skyrim)
		name := fmt.Sprint("seed ", seed)
		wantNear(t, name+", packed", old, packed, 1)
		wantNear(t, name+", back", old, back, 1)
		wantNear(t, name+", packed twice", packed, pack(back), 0)
	}
}

// wantNear compares the first shapes of two files. Each value may move by a share of half a step of its packed form.
func wantNear(t *testing.T, name string, before, after []byte, share float64) {
	t.Helper()
	a, b := sceneOf(before).Shapes[0].Geometry(), sceneOf(after).Shapes[0].Geometry()
	if !slices.Equal(a.Positions, b.Positions) || !slices.Equal(a.Triangles, b.Triangles) {
		t.Errorf("%s: the positions or triangles differ", name)
	}
	gaps := map[string]float64{
		"normals": widestGap(a.Normals, b.Normals) * 255, "UVs": widestGap(a.UVs, b.UVs) * 2048,
		"colours": widestGap(a.Colors, b.Colors) * 510, "weights": widestGap(weightsByBone(a), weightsByBone(b)) * 4096,
	}
	if tangents, bitangents := a.StoredTangents(); tangents != nil {
		gotTangents, gotBitangents := b.StoredTangents()
		gaps["tangents"] = max(widestGap(tangents, gotTangents), widestGap(bitangents, gotBitangents)) * 255
	}
	for part, gap := range gaps {
		if gap > share*1.001 {
			t.Errorf("%s: the %s move by %.2f of what rounding allows", name, part, gap)
		}
	}
}

// packQuad converts a mesh for Special Edition, and returns the result with the notes on its first shape.
func packQuad(t *testing.T, q oldQuad) (file *nif.File, notes string) {
	t.Helper()
	conversion, err := edit.ConvertMesh(q.Encode(), edit.ConvertOptions{Game: game.SkyrimSE})
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range conversion.Changes[:min(1, len(conversion.Changes))] {
		notes = strings.Join(change.Notes, "; ")
	}
	return fixture.Must(nif.Parse(conversion.Files[0].Data)), notes
}

func firstGeometry(file *nif.File) *nif.Geometry {
	return fixture.Must(file.Scene()).Shapes[0].Geometry()
}

func TestMissingTangentsFollowTheTexture(t *testing.T) {
	for _, mirror := range []float32{1, -1} {
		q := newOldQuad()
		q.data.Tangents, q.data.Bitangents = nil, nil
		for i := range q.data.UVSets[0] {
			q.data.UVSets[0][i][0] *= mirror
		}
		file, notes := packQuad(t, q)
		alongV, alongU := firstGeometry(file).StoredTangents()
		if alongU[2].X()*mirror < 0.99 || alongV[2].Y() > -0.99 || notes != "tangents are added" {
			t.Errorf("mirrored by %v: dP/du is %v and dP/dv is %v, with the notes %q", mirror, alongU, alongV, notes)
		}
	}
}

func TestValuesWithoutAPackedFormAreFittedAndReported(t *testing.T) {
	q, nan := newOldQuad(), float32(math.NaN())
	q.data.Normals[0], q.data.UVSets[0][0][0] = block.Vec3{0, 15, 20}, 100.01
	q.data.Colors = []block.Color4{{2, -1, 0, nan}, {}, {}, {}}
	file, notes := packQuad(t, q)
	g := firstGeometry(file)
	if widestGap(g.Normals[:1], []block.Vec3{{0, 0.6, 0.8}}) > 0.004 || g.Colors[0] != (block.Color4{1, 0, 0, 1}) {
		t.Errorf("got the normal %v and the colour %v", g.Normals[0], g.Colors[0])
	}
	for _, want := range []string{"1 direction ", "1 vertex colour ", "move by up to 0.01"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes %q lack %q", notes, want)
		}
	}
}

func TestStripsBecomeTrianglesAndCollisionKeepsTheirData(t *testing.T) {
	q := newOldQuad()
	data := q.shape.Data.Index()
	q.Blocks[q.index] = &block.NiTriStrips{NiTriBasedGeom: q.shape.NiTriBasedGeom}
	q.Blocks[data] = &block.NiTriStripsData{NiGeometryData: q.data.NiGeometryData, Strips: [][]uint16{{1, 2, 0, 3}}}
	collision := q.Add(&block.BhkNiTriStripsShape{
		Strips: []block.Ref[block.NiTriStripsData]{block.To[block.NiTriStripsData](data)},
	})
	file, _ := packQuad(t, q)
	got := file.Blocks[q.index].(*block.BSTriShape).Triangles
	if !slices.Equal(got, []block.Triangle{{1, 2, 0}, {2, 3, 0}}) {
		t.Errorf("got the triangles %v", got)
	}
	if nif.Get(file, file.Blocks[collision].(*block.BhkNiTriStripsShape).Strips[0]) == nil {
		t.Error("the collision has lost its strips")
	}
}

func TestShapesThatShareASkinEachGetTheirOwn(t *testing.T) {
	q := newOldQuad()
	q.bind(rand.New(rand.NewPCG(1, 1)), 4)
	second := q.Blocks[q.Quad(0, "Second", "b.dds")].(*block.NiTriShape)
	second.Skin, nif.Get(q.File, second.Data).Vertices[0] = q.shape.Skin, block.Vec3{7, 7, 7}
	wantSameShapes(t, "a shared skin", q.Encode(), convertMesh(t, q.Encode(), game.SkyrimSE))
}

func TestAPartitionWithTooManyBonesIsCut(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	q := newOldQuad()
	q.data.NiGeometryData, q.data.Triangles = block.NiGeometryData{Vertices: make([]block.Vec3, 90)}, nil
	for i := range uint16(30) {
		q.data.Triangles = append(q.data.Triangles, block.Triangle{3 * i, 3*i + 1, 3*i + 2})
	}
	q.bind(random, 200)
	file, notes := packQuad(t, q)
	pieces := firstGeometry(file).Partitions
	if len(pieces) < 2 || pieces[len(pieces)-1].BodyPart != 32 || !strings.Contains(notes, "partition 0 is cut") {
		t.Errorf("got the partitions %v and the notes %q", pieces, notes)
	}
	for _, p := range file.Blocks[len(file.Blocks)-1].(*block.NiSkinPartition).Partitions {
		if len(p.Bones) > 80 {
			t.Errorf("a partition has %d bones", len(p.Bones))
		}
	}
}

func TestASkinWithoutAPartitionGetsOne(t *testing.T) {
	q := newOldQuad()
	data := &block.NiSkinData{Bones: []block.SkinBone{{Weights: []block.VertexWeight{{Vertex: 2, Weight: 0.5}}}}}
	skin := &block.NiSkinInstance{Bones: []block.Ref[block.NiAVObject]{block.To[block.NiAVObject](0)}}
	skin.Data.Set(q.Add(data))
	q.shape.Skin.Set(q.Add(skin))
	file, _ := packQuad(t, q)
	if g := firstGeometry(file); len(g.Partitions) != 1 || len(g.Triangles) != 2 || g.Skin.Weights[2][0] != 1 {
		t.Errorf("got the partitions %v and the weights %v", g.Partitions, g.Skin.Weights)
	}
}

func TestEachKindOfShapeGetsItsTwin(t *testing.T) {
	for _, test := range []struct {
		want   string
		change func(oldQuad)
	}{
		{"BSTriShape", func(q oldQuad) { q.shader.Type = block.ShaderHairTint }},
		{"BSDynamicTriShape", func(q oldQuad) { q.shader.Type = block.ShaderFaceTint }},
		{"BSDynamicTriShape", func(q oldQuad) { q.Blocks[0].(*block.NiNode).Name = "BSFaceGenNiNodeSkinned" }},
		{"BSLODTriShape", func(q oldQuad) {
			q.Blocks[q.index] = &block.BSLODTriShape{NiTriBasedGeom: q.shape.NiTriBasedGeom, LODSizes: [3]uint32{1, 1}}
		}},
		{"BSSubIndexTriShape", func(q oldQuad) {
			segments := []block.Segment{{NumTriangles: 1}, {StartIndex: 3, NumTriangles: 1}}
			q.Blocks[q.index] = &block.BSSegmentedTriShape{NiTriShape: *q.shape, Segments: segments}
		}},
	} {
		q := newOldQuad()
		test.change(q)
		packed := convertMesh(t, q.Encode(), game.SkyrimSE)
		back := convertMesh(t, packed, game.Skyrim)
		there, again := sceneOf(packed).Shapes[0].Object, sceneOf(back).Shapes[0].Object
		if block.TypeOf(there) != test.want || block.TypeOf(again) != block.TypeOf(q.Blocks[q.index]) {
			t.Errorf("got a %T and then a %T, want a %s", there, again, test.want)
		}
		wantSameShapes(t, test.want, q.Encode(), back)
	}
}

func TestEyesAndEmittersGetWhatSpecialEditionNeeds(t *testing.T) {
	q := newOldQuad()
	q.Blocks[0].(*block.NiNode).Name, q.shader.Type = "BSFaceGenNiNodeSkinned", block.ShaderEyeEnvironmentMap
	q.Add(&block.NiPSysMeshEmitter{Meshes: []block.Ref[block.NiAVObject]{block.To[block.NiAVObject](q.index)}})
	system := q.Attach(0, &block.NiParticleSystem{}) - 1 // the square's data is gone from before it
	file, _ := packQuad(t, q)
	shape := file.Blocks[q.index].(*block.BSDynamicTriShape)
	if !slices.Equal(shape.Vertices.EyeData, []float32{0, 1, 1, 0}) {
		t.Errorf("the eyes' sides are %v", shape.Vertices.EyeData)
	}
	if p := shape.Particles; p == nil || p.Positions[2][1].Float32() != 2 || len(p.Triangles) != 2 {
		t.Errorf("the copy for particles is %v", p)
	}
	if desc := file.Blocks[system].(*block.NiParticleSystem).VertexDesc; desc != 0x0840200004000051 {
		t.Errorf("the particle system has the descriptor %#x", uint64(desc))
	}
}

func TestWhatCannotBeConvertedIsRefusedByName(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for want, change := range map[string]func(oldQuad){
		"block 5 (NiNovel): it cannot be decoded": func(q oldQuad) {
			q.Add(&block.Unknown{Object: block.Object{TypeName: "NiNovel"}})
		},
		`block 1 (NiTriShape "Quad"): 4 bytes follow`: func(q oldQuad) { q.shape.Surplus = []byte{1, 2, 3, 4} },
		"texture coordinate 70000":                    func(q oldQuad) { q.data.UVSets[0][1][0] = 7e4 },
		"name vertices beyond its 4":                  func(q oldQuad) { q.data.Triangles[0][0] = 9 },
		"links to block 99":                           func(q oldQuad) { q.shape.Alpha.Set(99) },
		"block 5 (NiGeomMorpherController) changes vertices": func(q oldQuad) {
			q.shape.Controller.Set(q.Add(block.New("NiGeomMorpherController")))
		},
		"block 5 (NiAdditionalGeometryData) is not an eye's": func(q oldQuad) {
			q.data.AdditionalData.Set(q.Add(new(block.NiAdditionalGeometryData)))
		},
		"is in none of its skin's partitions": func(q oldQuad) {
			p := &q.bind(random, 4).Partitions[0]
			p.Triangles = p.Triangles[:1]
		},
		"only bones 0 to 255": func(q oldQuad) {
			p := &q.bind(random, 300).Partitions[0]
			p.Bones[p.BoneIndices[0]] = 299
		},
		"only between skyrim and sse": func(q oldQuad) { q.Header.Version = nif.VersionOf(game.Fallout3) },
	} {
		q := newOldQuad()
		change(q)
		_, err := edit.ConvertMesh(q.Encode(), edit.ConvertOptions{Game: game.SkyrimSE})
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestRootsFollowTheirBlocks(t *testing.T) {
	q := newOldQuad()
	q.Roots = []int{0, -1, q.Add(&block.NiNode{NiAVObject: niftest.Object("Other")})}
	if file, _ := packQuad(t, q); !slices.Equal(file.Roots, []int{0, -1, len(file.Blocks) - 1}) {
		t.Errorf("got the roots %v of %d blocks", file.Roots, len(file.Blocks))
	}
}

func TestAMeshOfTheGameIsCopied(t *testing.T) {
	for _, g := range []game.Game{game.FalloutNV, game.Skyrim, game.SkyrimSE, game.Fallout4} {
		data := niftest.Sample(nif.VersionOf(g)).Encode()
		if !bytes.Equal(convertMesh(t, data, g), data) {
			t.Errorf("the copy for %v differs", g)
		}
	}
}

func FuzzConvertMesh(f *testing.F) {
	for from := range otherSkyrim {
		f.Add(niftest.Sample(nif.VersionOf(from)).Encode(), from == game.Skyrim)
	}
	f.Fuzz(func(t *testing.T, data []byte, headParts bool) {
		header, err := nif.ParseHeader(data)
		if err != nil {
			return
		}
		to := otherSkyrim[header.Game()]
		conversion, err := edit.ConvertMesh(data, edit.ConvertOptions{Game: to, HeadParts: headParts})
		if err != nil && strings.Contains(err.Error(), "would not read back") {
			t.Fatal(err)
		}
		if err != nil {
			return
		}
		result := fixture.Must(nif.Parse(conversion.Files[0].Data))
		if _, err := result.Check(); err != nil || result.Header.Game() != to {
			t.Errorf("the result is for %v, with the error %v", result.Header.Game(), err)
		}
	})
}
