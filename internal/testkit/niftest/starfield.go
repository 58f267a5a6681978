package niftest

import (
	"encoding/binary"
	"fmt"

	"github.com/byrokit/byrokit/nif/block"
)

// QuadMesh returns the quad as Starfield's geometry. If it is skinned, it has the weights that [Builder.Skin] gives.
func QuadMesh(skinned bool) *block.MeshData {
	const (
		whole = 32767
		up    = 512 | 512<<10 | 1023<<20
		east  = 1023 | 512<<10 | 512<<20
	)
	m := &block.MeshData{
		Version: 2, Scale: 2, Triangles: QuadTriangles, LODs: [][]block.Triangle{QuadTriangles[:1]},
		Positions: [][3]int16{{0, 0, 0}, {whole, 0, 0}, {whole, whole, 0}, {0, whole, 0}},
		Normals:   four[uint32](up), Tangents: four[uint32](east), Colors: four([4]uint8{0, 0, 255, 255}),
		Meshlets:  []block.Meshlet{{NumVertices: 4, NumTriangles: 2}},
		CullBoxes: [][2]block.Vec3{{{1, 1, 0}, {1, 1, 0}}},
	}
	for _, uv := range QuadUVs {
		m.UVs = append(m.UVs, [2]block.Half{block.ToHalf(uv[0]), block.ToHalf(uv[1])})
		m.UVs2 = append(m.UVs2, [2]block.Half{block.ToHalf(uv[0] / 2), block.ToHalf(uv[1] / 2)})
	}
	if !skinned {
		return m
	}
	m.WeightsPerVertex = 2
	for _, first := range []uint16{65535, 65535, 16384, 16384} {
		m.Weights = append(m.Weights, block.MeshWeight{Weight: first}, block.MeshWeight{Bone: 1, Weight: 65535 - first})
	}
	return m
}

// MeshFile returns the bytes of a .mesh file. If m has no meshlets, the file ends before them, as those of faces do.
// It shares no code with the reader.
func MeshFile(m *block.MeshData) []byte {
	var out []byte
	put := func(values ...any) {
		for _, value := range values {
			if count, ok := value.(int); ok {
				value = uint32(count)
			}
			var err error
			out, err = binary.Append(out, binary.LittleEndian, value)
			if err != nil {
				panic(fmt.Sprintf("niftest: %v", err))
			}
		}
	}
	put(m.Version, 3*len(m.Triangles), m.Triangles, m.Scale, m.WeightsPerVertex, len(m.Positions), m.Positions)
	put(len(m.UVs), m.UVs, len(m.UVs2), m.UVs2, len(m.Colors), m.Colors)
	put(len(m.Normals), m.Normals, len(m.Tangents), m.Tangents, len(m.Weights), m.Weights)
	if m.Version > 0 {
		put(len(m.LODs))
		for _, triangles := range m.LODs {
			put(3*len(triangles), triangles)
		}
	}
	if m.Meshlets != nil {
		put(len(m.Meshlets), m.Meshlets, len(m.CullBoxes), m.CullBoxes)
	}
	return out
}

// StarfieldShape describes a BSGeometry.
type StarfieldShape struct {
	Name     string
	Mesh     *block.MeshData
	Path     string   // of the mesh's file below geometries/, without ".mesh"; if it is empty, the mesh is embedded
	Material string   // the path of a .mat file
	Bones    []string // the names of the bones of its skin, if it has one
}

// Geometry adds a Starfield shape and returns its index.
func (b Builder) Geometry(parent int, from StarfieldShape) int {
	lod := &block.GeometryLOD{Path: from.Path}
	lod.NumIndices, lod.NumVertices = uint32(3*len(from.Mesh.Triangles)), uint32(len(from.Mesh.Positions))
	shape := &block.BSGeometry{LODs: [4]*block.GeometryLOD{lod}}
	shape.NiAVObject = Object(from.Name)
	if from.Path == "" {
		shape.Flags, lod.Mesh = shape.Flags|block.EmbeddedMeshes, from.Mesh
	}
	index := b.Attach(parent, shape)
	shader := new(block.BSLightingShaderProperty)
	shader.Name = from.Material
	shape.Shader.Set(b.Add(shader))
	if from.Bones == nil {
		return index
	}
	attach, binds := &block.NiStringsExtraData{Values: from.Bones}, new(block.BSSkinBoneData)
	attach.TypeName, attach.Name = "SkinAttach", "SkinBMP"
	for range from.Bones {
		binds.Bones = append(binds.Bones, block.BoneBind{Transform: block.Identity()})
	}
	skin := &block.BSSkinInstance{Root: block.To[block.NiAVObject](0)}
	skin.Bones = make([]block.Ref[block.NiAVObject], len(from.Bones))
	shape.ExtraData = append(shape.ExtraData, block.To[block.NiExtraData](b.Add(attach)))
	shape.Skin.Set(b.Add(skin))
	skin.Data.Set(b.Add(binds))
	return index
}
