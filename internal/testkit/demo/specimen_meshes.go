package demo

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// unlikeVertices returns four vertices in which every component has its own value, and which halves hold exactly.
// One is mirrored, and one has a UV that is a subnormal half.
func unlikeVertices() block.VertexData {
	return block.VertexData{
		Positions:  []block.Vec3{{-1.5, 2.25, 0.125}, {30, -4.5, 1.75}, {21, 17, -6}, {-0.375, 9, 300}},
		BitangentX: []float32{0.875, -0.75, 0.625, 0.5},
		UVs:        []block.Vec2{{0.125, 0.875}, {1.5, -0.25}, {0.75, 0x1p-20}, {-2, 0.375}},
		Normals:    []block.PackedVector{{130, 140, 250, 150}, {100, 90, 240, 110}, {160, 30, 200, 135}, {5, 120, 99, 220}},
		Tangents:   []block.PackedVector{{141, 245, 131, 120}, {95, 15, 105, 101}, {125, 60, 20, 91}, {118, 190, 25, 170}},
		Colors:     [][4]uint8{{10, 20, 30, 255}, {200, 150, 100, 50}, {1, 254, 127, 128}, {90, 0, 180, 7}},
	}
}

// unlikeShape adds a shape with those vertices, and a shader whose numbers all differ.
func unlikeShape(b niftest.Builder, name string, kind block.ShaderType, more block.VertexFlags) int {
	index := b.Quad(0, name, `textures\`+name+".dds")
	shape := b.Blocks[index].(*block.BSTriShape)
	shape.Vertices, shape.Transform.Translation = unlikeVertices(), block.Vec3{float32(index), -20.5, 33}
	shape.Desc = shape.Vertices.Describe(b.Header.Version, more)
	shader := b.Blocks[shape.Shader.Index()].(*block.BSLightingShaderProperty)
	shader.Type, shader.EmissiveMultiple, shader.EnvironmentMapScale = kind, 2.5, 0.375
	shader.Glossiness, shader.Smoothness = 57, 0.625
	shader.Specular, shader.SpecularStrength = block.Color3{0.25, 0.5, 0.875}, 1.75
	return index
}

// skinned returns a mesh with one skinned shape, and its partitions if the game has those. They map every vertex and
// bone to itself, so that no known fault shows.
func skinned(g game.Game) (niftest.Builder, *block.NiSkinPartition) {
	b := niftest.New(g)
	index := unlikeShape(b, "Body", block.ShaderDefault, 0)
	b.Skin(index, b.Node(0, "Hip", block.Vec3{0, 0, 10}), b.Node(0, "Spine", block.Vec3{0, 0, 15}))
	partitions, _ := b.Blocks[len(b.Blocks)-1].(*block.NiSkinPartition)
	if partitions == nil {
		return b, nil
	}
	for i := range partitions.Partitions {
		part := &partitions.Partitions[i]
		part.VertexMap, part.Bones = []uint16{0, 1, 2, 3}, []uint16{0, 1}
		part.Weights, part.BoneIndices = nil, slices.Repeat([]uint8{0, 1, 0, 0}, 4)
		for _, weights := range partitions.Vertices.Weights {
			part.Weights = append(part.Weights, weights[:]...)
		}
	}
	return b, partitions
}

func meshSpecimens() fileSet {
	made := fileSet{}
	for _, g := range []game.Game{game.SkyrimSE, game.Fallout4} {
		b := niftest.New(g)
		for _, kind := range []block.ShaderType{0, 1, 5, 6, 7, 11, 14, 16} { // the plain one, and those with more fields
			unlikeShape(b, "Shader"+strconv.Itoa(int(kind)), kind, 0)
		}
		unlikeShape(b, "Precise", block.ShaderDefault, block.VertexFullPrecision)
		body, _ := skinned(g)
		made["meshes/"+g.String()+"-static.nif"], made["meshes/"+g.String()+"-skinned.nif"] = b.Encode(), body.Encode()
	}
	made["meshes/sse-dynamic.nif"] = makeDynamic(skinned(game.SkyrimSE))
	return made
}

// makeDynamic moves the positions of the shape in block 1 out of its packed vertices, as faces have them.
func makeDynamic(b niftest.Builder, partitions *block.NiSkinPartition) []byte {
	shape := &block.BSDynamicTriShape{BSTriShape: *b.Blocks[1].(*block.BSTriShape)}
	vertices := &shape.Vertices
	if partitions != nil {
		vertices = &partitions.Vertices
	}
	for i, p := range vertices.Positions {
		shape.Dynamic = append(shape.Dynamic, block.Vec4{p[0], p[1], p[2], vertices.BitangentX[i]})
	}
	shape.NumVertices, vertices.Positions, vertices.BitangentX = uint16(len(shape.Dynamic)), nil, nil
	b.Blocks[1], shape.Desc = shape, vertices.Describe(b.Header.Version, 0)
	if partitions != nil {
		describeAnew(b, &shape.BSTriShape, partitions)
	}
	return b.Encode()
}

// describeAnew sets every copy of the descriptor of a skinned shape's vertices.
func describeAnew(b niftest.Builder, shape *block.BSTriShape, partitions *block.NiSkinPartition) {
	desc := partitions.Vertices.Describe(b.Header.Version, 0)
	shape.Desc, partitions.Desc = desc, desc
	for i := range partitions.Partitions {
		partitions.Partitions[i].Desc = desc
	}
}

func meshFaults() fileSet {
	mapped, partitions := skinned(game.SkyrimSE)
	partitions.Partitions[1].VertexMap = []uint16{3, 0, 1, 2}
	reversed, partitions := skinned(game.SkyrimSE)
	partitions.Partitions[0].Bones = []uint16{1, 0}
	partitions.Partitions[0].BoneIndices = slices.Repeat([]uint8{1, 0, 0, 0}, 4)
	unflagged, partitions := skinned(game.SkyrimSE)
	partitions.Vertices.Weights, partitions.Vertices.BoneIndices = nil, nil
	describeAnew(unflagged, unflagged.Blocks[1].(*block.BSTriShape), partitions)

	rigid := niftest.New(game.SkyrimSE)
	unlikeShape(rigid, "Circlet", block.ShaderDefault, 0)
	upright := niftest.New(game.Starfield)
	upright.Geometry(0, niftest.StarfieldShape{Name: "Floor", Mesh: niftest.QuadMesh(false)})
	rootLast := niftest.New(game.SkyrimSE)
	root := rootLast.Add(&block.NiNode{NiAVObject: niftest.Object("Top")})
	rootLast.Roots = []int{root}
	rootLast.Quad(root, "Floor", `textures\floor.dds`)

	morrowind, fallout4 := nif.Version{File: 0x04000002}, nif.VersionOf(game.Fallout4)
	keys := &block.NiFloatData{Data: block.KeyGroup[float32]{Keys: make([]block.Key[float32], 2)}}
	return fileSet{
		"faults/sse-partition-indices.nif": mapped.Encode(),
		"faults/sse-bone-indices.nif":      reversed.Encode(),
		"faults/unflagged-skin.nif":        unflagged.Encode(),
		"faults/dynamic-tangents.nif":      makeDynamic(rigid, nil),
		"faults/starfield-axes.nif":        upright.Encode(),
		"faults/first-node-root.nif":       rootLast.Encode(),
		"faults/fo4-rigid-body.nif":        meshOf(fallout4, block.New("bhkRigidBody")),
		"faults/key-type-zero.nif":         meshOf(nif.VersionOf(game.SkyrimSE), keys),
		"faults/missing-block-type.nif":    meshOf(nif.VersionOf(game.Fallout3), block.New("NiVisData")),
		"faults/morrowind-blocks.nif":      meshOf(morrowind, block.New("NiTextureEffect"), block.New("NiNode")),
		"faults/header-block-size.nif":     wrongBlockSize(),
	}
}

// meshOf returns a root node and more blocks.
func meshOf(v nif.Version, blocks ...block.Block) []byte {
	b := niftest.NewVersion(v)
	for _, more := range blocks {
		b.Add(more)
	}
	return b.Encode()
}

// wrongBlockSize has three nodes of one size, and a header that gives the first too many bytes.
func wrongBlockSize() []byte {
	const nodeSize, tooMany = 80, 8
	data := meshOf(nif.VersionOf(game.SkyrimSE), block.New("NiNode"), block.New("NiNode"))
	sizes := bytes.Repeat(binary.LittleEndian.AppendUint32(nil, nodeSize), 3)
	data[bytes.Index(data, sizes)] += tooMany
	return data
}
