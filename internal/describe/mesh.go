package describe

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"

	"github.com/byrokit/byrokit/internal/source"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

type meshFacts struct {
	Version     block.FileVersion   `json:"version"`
	UserVersion uint32              `json:"user_version"`
	BSVersion   uint32              `json:"bs_version"`
	BlockCount  int                 `json:"block_count"`
	BlockTypes  map[string]int      `json:"block_types"`
	Shapes      map[int]*shapeFacts `json:"shapes"`
}

type shapeFacts struct {
	Type        string       `json:"type"`
	Name        string       `json:"name"`
	Vertices    int          `json:"vertices,omitzero"`
	Triangles   *int         `json:"triangles,omitzero"`
	Positions   string       `json:"positions_sha256,omitzero"`
	UVs         string       `json:"uvs_sha256,omitzero"`
	TriangleSum string       `json:"triangles_sha256,omitzero"`
	FirstVertex *vertexFacts `json:"first_vertex,omitzero"`
	vertexDigests
	Bones      []string   `json:"bones,omitzero"`
	World      worldFacts `json:"world"`
	ShaderType *uint32    `json:"shader_type,omitzero"`
	Textures   []string   `json:"textures,omitzero"`
}

type vertexFacts struct {
	Position  []factFloat      `json:"position,omitzero"`
	Normal    []factFloat      `json:"normal,omitzero"`
	Tangent   []factFloat      `json:"tangent,omitzero"`
	Bitangent []factFloat      `json:"bitangent,omitzero"`
	UV        []factFloat      `json:"uv,omitzero"`
	Color     []factFloat      `json:"color,omitzero"`
	Weights   []influenceFacts `json:"weights,omitzero"`
}

// influenceFacts is written as a pair of a bone's index and a weight.
type influenceFacts nif.Influence

// MarshalJSON implements json.Marshaler.
func (i influenceFacts) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{i.Bone, factFloat(i.Weight)})
}

type worldFacts struct {
	Translation []factFloat   `json:"translation,omitzero"`
	Rotation    [][]factFloat `json:"rotation,omitzero"`
	Scale       factFloat     `json:"scale,omitzero"`
}

// Mesh describes a mesh and each of its shapes.
func Mesh(_ context.Context, f *source.File) (any, error) {
	mesh, err := f.Mesh()
	if err != nil {
		return nil, err
	}
	scene, err := mesh.Scene()
	if err != nil {
		return nil, err
	}
	v := mesh.Header.Version
	facts := meshFacts{v.File, v.User, v.Stream, len(mesh.Blocks), map[string]int{}, map[int]*shapeFacts{}}
	for _, b := range mesh.Blocks {
		facts.BlockTypes[Text(block.TypeOf(b))]++
	}
	for _, shape := range scene.Shapes {
		facts.Shapes[shape.Block] = describeShape(v, shape)
	}
	return facts, nil
}

func describeShape(v nif.Version, shape nif.Shape) *shapeFacts {
	facts := &shapeFacts{Type: block.TypeOf(shape.Object), Name: Text(shape.Name), World: describeWorld(shape.World)}
	g := shape.Geometry()
	if len(g.Positions) > 0 {
		triangles := slices.Concat(g.Triangles, g.Invalid)
		facts.Vertices, facts.Triangles, facts.FirstVertex = len(g.Positions), new(len(triangles)), describeVertex(g, 0)
		facts.Positions = hashFloats(g.Positions, func(p *block.Vec3) []float32 { return p[:] })
		facts.UVs = hashFloats(g.UVs, func(uv *block.Vec2) []float32 { return uv[:] })
		facts.TriangleSum = HashTriangles(triangles)
		facts.vertexDigests = digestVertices(g)
	}
	if g.Skin != nil {
		facts.Bones = make([]string, len(g.Skin.Bones))
		for i, bone := range g.Skin.Bones {
			facts.Bones[i] = Text(bone.Name)
		}
	}
	if shader, ok := shape.Properties.Shader.(*block.BSLightingShaderProperty); ok && !shader.MaterialOnly(v) {
		// A version has one of the two, and the other is zero.
		facts.ShaderType = new(uint32(shader.Type) | uint32(shader.Type76))
		if slots := shape.TextureSlots(); slots != nil {
			facts.Textures = make([]string, len(slots))
			for i, path := range slots {
				facts.Textures[i] = Text(path)
			}
		}
	}
	return facts
}

func describeWorld(t block.Transform) worldFacts {
	facts := worldFacts{Translation: factFloats(t.Translation[:]), Scale: factFloat(t.Scale)}
	rows := [][]factFloat{factFloats(t.Rotation[0][:]), factFloats(t.Rotation[1][:]), factFloats(t.Rotation[2][:])}
	if rows[0] != nil && rows[1] != nil && rows[2] != nil {
		facts.Rotation = rows
	}
	return facts
}

func describeVertex(g *nif.Geometry, v int) *vertexFacts {
	facts := &vertexFacts{Position: factFloats(g.Positions[v][:])}
	if g.Normals != nil {
		facts.Normal = factFloats(g.Normals[v][:])
	}
	if tangents, bitangents := g.StoredTangents(); tangents != nil {
		facts.Tangent, facts.Bitangent = factFloats(tangents[v][:]), factFloats(bitangents[v][:])
	}
	if g.UVs != nil {
		facts.UV = factFloats(g.UVs[v][:])
	}
	if g.Colors != nil {
		facts.Color = factFloats(g.Colors[v][:])
	}
	for _, influence := range g.Influences(v) {
		if factFloat(influence.Weight).IsZero() {
			facts.Weights = nil
			break
		}
		facts.Weights = append(facts.Weights, influenceFacts(influence))
	}
	return facts
}

// factFloats returns nil unless every value is finite.
func factFloats(values []float32) []factFloat {
	list := make([]factFloat, len(values))
	for i, v := range values {
		list[i] = factFloat(v)
		if list[i].IsZero() {
			return nil
		}
	}
	return list
}

// hashFloats returns "" for no items.
func hashFloats[T any](items []T, components func(*T) []float32) string {
	if len(items) == 0 {
		return ""
	}
	raw := make([]byte, 0, 12*len(items))
	for i := range items {
		for _, v := range components(&items[i]) {
			raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
		}
	}
	return Hash(raw)
}

// HashTriangles does not depend on the order of the triangles or on the corner that each starts at. It returns "" for
// none.
func HashTriangles(triangles []block.Triangle) string {
	if len(triangles) == 0 {
		return ""
	}
	keys := make([]uint64, len(triangles))
	for i, t := range triangles {
		first := slices.Index(t[:], slices.Min(t[:]))
		keys[i] = uint64(t[first])<<32 | uint64(t[(first+1)%3])<<16 | uint64(t[(first+2)%3])
	}
	slices.Sort(keys)
	raw := make([]byte, 0, 12*len(keys))
	for _, key := range keys {
		for shift := 32; shift >= 0; shift -= 16 {
			raw = binary.LittleEndian.AppendUint32(raw, uint32(uint16(key>>shift)))
		}
	}
	return Hash(raw)
}
