// Package niftest builds NIF files for tests.
package niftest

import (
	"fmt"
	"slices"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// Versions returns one of each version whose layouts differ, oldest first.
func Versions() []nif.Version {
	const fallout3 = 0x14020007
	return []nif.Version{
		{File: 0x0303000D}, {File: 0x04000002}, {File: 0x04020200}, {File: 0x0A000100}, {File: 0x0A000102, Stream: 3},
		{File: 0x0A010000}, {File: 0x0A01006A, User: 10, Stream: 5}, {File: 0x0A020000, User: 10, Stream: 9},
		{File: 0x14000004, User: 11, Stream: 11}, nif.VersionOf(game.Oblivion), {File: fallout3, User: 11, Stream: 21},
		nif.VersionOf(game.Fallout3), nif.VersionOf(game.Skyrim), nif.VersionOf(game.SkyrimSE),
		nif.VersionOf(game.Fallout4),
		{File: fallout3, User: 12, Stream: 139}, nif.VersionOf(game.Fallout76), nif.VersionOf(game.Starfield),
		{File: fallout3, User: 12, Stream: 175},
	}
}

// Builder adds to a file whose block 0 is the root node.
type Builder struct{ *nif.File }

// New returns a builder of a game's meshes.
func New(g game.Game) Builder { return NewVersion(nif.VersionOf(g)) }

// NewVersion returns a builder for any version.
func NewVersion(v nif.Version) Builder {
	b := Builder{nif.New(v)}
	b.Add(&block.NiNode{NiAVObject: Object("Root")})
	return b
}

// Object returns a named object at the origin.
func Object(name string) block.NiAVObject {
	return block.NiAVObject{NiObjectNET: block.NiObjectNET{Name: name}, Flags: 14, Transform: block.Identity()}
}

// Attach adds an object below a node and returns its index.
func (b Builder) Attach(parent int, object block.Block) int {
	index, node := b.Add(object), block.As[block.NiNode](b.Blocks[parent])
	node.Children = append(node.Children, block.To[block.NiAVObject](index))
	return index
}

// Node adds a node and returns its index.
func (b Builder) Node(parent int, name string, at block.Vec3) int {
	node := &block.NiNode{NiAVObject: Object(name)}
	node.Transform.Translation = at
	return b.Attach(parent, node)
}

// The vertices and triangles of a quad, which faces up with u along x and v along -y.
var (
	QuadPositions = []block.Vec3{{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}
	QuadUVs       = []block.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}}
	QuadTriangles = []block.Triangle{{0, 1, 2}, {0, 2, 3}}
)

// Quad adds a textured square in the form that the version uses, and returns its index.
func (b Builder) Quad(parent int, name, texture string) int {
	v := b.Header.Version
	if v.Stream >= nif.VersionOf(game.SkyrimSE).Stream {
		shape := &block.BSTriShape{Triangles: slices.Clone(QuadTriangles), Vertices: block.VertexData{
			Positions: slices.Clone(QuadPositions), UVs: slices.Clone(QuadUVs), BitangentX: four[float32](1),
			Normals: four(block.Pack(block.Vec3{0, 0, 1}, 0)), Tangents: four(block.Pack(block.Vec3{0, -1, 0}, 0)),
		}}
		shape.NiAVObject, shape.Desc = Object(name), shape.Vertices.Describe(v, 0)
		index := b.Attach(parent, shape)
		shape.Shader.Set(b.lightingShader(texture))
		return index
	}
	shape, data := new(block.NiTriShape), &block.NiTriShapeData{Triangles: slices.Clone(QuadTriangles)}
	data.Vertices, data.Normals = slices.Clone(QuadPositions), four(block.Vec3{0, 0, 1})
	data.UVSets = [][]block.Vec2{slices.Clone(QuadUVs)}
	data.Tangents, data.Bitangents = four(block.Vec3{0, -1, 0}), four(block.Vec3{1, 0, 0})
	shape.NiAVObject = Object(name)
	index := b.Attach(parent, shape)
	shape.Data.Set(b.Add(data))
	if v.Stream > nif.VersionOf(game.Fallout3).Stream {
		shape.Shader.Set(b.lightingShader(texture))
		return index
	}
	texturing := &block.NiTexturingProperty{NumSlots: 7, Base: &block.TextureSlot{Clamp: block.WrapBoth}}
	shape.Properties = append(shape.Properties, block.To[block.NiProperty](b.Add(texturing)))
	texturing.Base.Source.Set(b.Add(&block.NiSourceTexture{External: true, File: texture}))
	return index
}

func four[T any](item T) []T { return []T{item, item, item, item} }

func (b Builder) lightingShader(texture string) int {
	shader := &block.BSLightingShaderProperty{Alpha: 1, Clamp: block.WrapBoth}
	shader.UVScale = block.Vec2{1, 1}
	index := b.Add(shader)
	shader.TextureSet.Set(b.Add(&block.BSShaderTextureSet{Textures: append([]string{texture}, make([]string, 8)...)}))
	return index
}

// Skin binds a quad to two bones: its first two vertices to the first, and the others by a quarter and three quarters.
// Up to Skyrim SE each triangle is a partition, of body parts 32 and 33.
func (b Builder) Skin(quad, first, second int) {
	bones := []block.Ref[block.NiAVObject]{block.To[block.NiAVObject](first), block.To[block.NiAVObject](second)}
	weights := [][4]float32{{1}, {1}, {0.25, 0.75}, {0.25, 0.75}}
	v, bind := b.Header.Version, block.Identity()
	tri, packed := b.Blocks[quad].(*block.BSTriShape)
	if packed {
		tri.Vertices.Weights, tri.Vertices.BoneIndices = weights, four([4]uint8{0, 1})
		tri.Desc = tri.Vertices.Describe(v, 0)
	}
	if v.Stream >= nif.VersionOf(game.Fallout4).Stream {
		skin := &block.BSSkinInstance{Root: block.To[block.NiAVObject](0), Bones: bones}
		tri.Skin.Set(b.Add(skin))
		skin.Data.Set(b.Add(&block.BSSkinBoneData{Bones: []block.BoneBind{{Transform: bind}, {Transform: bind}}}))
		return
	}
	skin := &block.BSDismemberSkinInstance{Parts: []block.BodyPart{{Part: 32}, {Part: 33}}}
	data := &block.NiSkinData{
		Transform: bind, NoWeights: v.Stream > 0, Bones: []block.SkinBone{{Transform: bind}, {Transform: bind}},
	}
	partition := &block.NiSkinPartition{Partitions: []block.SkinPartition{
		quadPartition(0, weights, packed), quadPartition(1, weights, packed),
	}}
	for vertex := 0; vertex < len(weights) && !data.NoWeights; vertex++ {
		for i := range data.Bones {
			data.Bones[i].Weights = append(data.Bones[i].Weights,
				block.VertexWeight{Vertex: uint16(vertex), Weight: weights[vertex][i]})
		}
	}
	index := b.Add(skin)
	skin.Root, skin.Bones = block.To[block.NiAVObject](0), bones
	skin.Data.Set(b.Add(data))
	skin.Partition.Set(b.Add(partition))
	data.Partition = skin.Partition
	if !packed {
		b.Blocks[quad].(*block.NiTriShape).Skin.Set(index)
		return
	}
	tri.Skin.Set(index)
	partition.Desc, partition.Partitions[0].Desc, partition.Partitions[1].Desc = tri.Desc, tri.Desc, tri.Desc
	partition.Vertices, tri.Vertices, tri.Triangles = tri.Vertices, block.VertexData{}, nil
}

// quadPartition lists the bones in reverse, so that a reader that confuses its indices with the skin's is found out.
func quadPartition(triangle int, weights [][4]float32, global bool) block.SkinPartition {
	corners := QuadTriangles[triangle]
	p := block.SkinPartition{
		WeightsPerVertex: 4, Bones: []uint16{1, 0}, VertexMap: corners[:], Triangles: []block.Triangle{{0, 1, 2}},
	}
	if global {
		p.Triangles[0] = corners
	}
	for _, vertex := range corners {
		p.Weights, p.BoneIndices = append(p.Weights, weights[vertex][:]...), append(p.BoneIndices, 1, 0, 0, 0)
	}
	return p
}

// Encode returns the file's bytes. It panics if the test has built something that cannot be written.
func (b Builder) Encode() []byte {
	data, err := b.Bytes()
	if err != nil {
		panic(fmt.Sprintf("niftest: %v", err))
	}
	return data
}

// Sample returns a builder with a plain quad "Floor", and a skinned one "Body" with bones "Hip" and "Spine".
func Sample(v nif.Version) Builder {
	b := NewVersion(v)
	b.Quad(0, "Floor", `textures\floor.dds`)
	hip := b.Node(0, "Hip", block.Vec3{0, 0, 10})
	b.Skin(b.Quad(0, "Body", `textures\body.dds`), hip, b.Node(hip, "Spine", block.Vec3{0, 0, 5}))
	return b
}
