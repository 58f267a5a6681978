package oracle

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// BlockCounts says how the blocks of meshes were read; see [nif.Status].
type BlockCounts struct {
	Clean     int `json:"clean"`
	Recovered int `json:"recovered"`
	Unknown   int `json:"unknown"`
}

func (c *BlockCounts) add(more BlockCounts) {
	c.Clean += more.Clean
	c.Recovered += more.Recovered
	c.Unknown += more.Unknown
}

// BlockTotals counts the blocks of all meshes.
type BlockTotals struct {
	BlockCounts
	Types []BlockTypeCounts `json:"types"` // sorted by type
}

// BlockTypeCounts counts the blocks of one type.
type BlockTypeCounts struct {
	Type string `json:"type"`
	BlockCounts
}

// blockTally is one worker's counts by type.
type blockTally map[string]*BlockCounts

// otherBlockTypes takes the unknown types that would make the table longer than maxBlockTypes.
const otherBlockTypes = "(other)"

func (t *blockTally) of(typeName string) *BlockCounts {
	if counts := (*t)[typeName]; counts != nil {
		return counts
	}
	if *t == nil {
		*t = blockTally{}
	}
	if typeName != otherBlockTypes && !block.Known(typeName) && len(*t) >= maxBlockTypes {
		return t.of(otherBlockTypes)
	}
	counts := new(BlockCounts)
	(*t)[strings.Clone(typeName)] = counts
	return counts
}

func (t *blockTally) merge(other blockTally) {
	for _, name := range slices.Sorted(maps.Keys(other)) {
		t.of(name).add(*other[name])
	}
}

func (t *blockTally) totals() BlockTotals {
	totals := BlockTotals{Types: []BlockTypeCounts{}}
	for _, name := range slices.Sorted(maps.Keys(*t)) {
		totals.Types = append(totals.Types, BlockTypeCounts{factText(name), *(*t)[name]})
		totals.add(*(*t)[name])
	}
	return totals
}

func parseMesh(f *file) (*nif.File, error) {
	data, err := f.bytes()
	if err != nil {
		return nil, err
	}
	if f.reserveMesh(); f.size > maxKeptMesh {
		return nif.Parse(data)
	}
	return f.worker().meshes.Parse(data)
}

func checkMesh(_ context.Context, f *file) ([]diag.Warning, error) {
	mesh, err := parseMesh(f)
	if err != nil {
		return nil, err
	}
	for i, span := range mesh.Spans {
		switch counts := f.worker().tally.blocks.of(block.TypeOf(mesh.Blocks[i])); span.Status {
		case nif.Clean:
			counts.Clean++
		case nif.Recovered:
			counts.Recovered++
		default:
			counts.Unknown++
		}
	}
	return mesh.Check()
}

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
	Bones       []string     `json:"bones,omitzero"`
	World       worldFacts   `json:"world"`
	ShaderType  *uint32      `json:"shader_type,omitzero"`
	Textures    []string     `json:"textures,omitzero"`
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

func describeMesh(_ context.Context, f *file) (any, error) {
	mesh, err := parseMesh(f)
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
		facts.BlockTypes[factText(block.TypeOf(b))]++
	}
	for _, shape := range scene.Shapes {
		facts.Shapes[shape.Block] = describeShape(v, shape)
	}
	return facts, nil
}

func describeShape(v nif.Version, shape nif.Shape) *shapeFacts {
	facts := &shapeFacts{Type: block.TypeOf(shape.Object), Name: factText(shape.Name), World: describeWorld(shape.World)}
	g := shape.Geometry()
	if len(g.Positions) > 0 {
		triangles := slices.Concat(g.Triangles, g.Invalid)
		facts.Vertices, facts.Triangles, facts.FirstVertex = len(g.Positions), new(len(triangles)), describeVertex(g)
		facts.Positions = hashFloats(g.Positions, func(p *block.Vec3) []float32 { return p[:] })
		facts.UVs = hashFloats(g.UVs, func(uv *block.Vec2) []float32 { return uv[:] })
		facts.TriangleSum = hashTriangles(triangles)
	}
	if g.Skin != nil {
		facts.Bones = make([]string, len(g.Skin.Bones))
		for i, bone := range g.Skin.Bones {
			facts.Bones[i] = factText(bone.Name)
		}
	}
	if shader, ok := shape.Properties.Shader.(*block.BSLightingShaderProperty); ok && !shader.MaterialOnly(v) {
		// A version has one of the two, and the other is zero.
		facts.ShaderType = new(uint32(shader.Type) | uint32(shader.Type76))
		if slots := shape.TextureSlots(); slots != nil {
			facts.Textures = make([]string, len(slots))
			for i, path := range slots {
				facts.Textures[i] = factText(path)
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

func describeVertex(g *nif.Geometry) *vertexFacts {
	facts := &vertexFacts{Position: factFloats(g.Positions[0][:])}
	if g.Normals != nil {
		facts.Normal = factFloats(g.Normals[0][:])
	}
	if tangents, bitangents := g.StoredTangents(); tangents != nil {
		facts.Tangent, facts.Bitangent = factFloats(tangents[0][:]), factFloats(bitangents[0][:])
	}
	if g.UVs != nil {
		facts.UV = factFloats(g.UVs[0][:])
	}
	if g.Colors != nil {
		facts.Color = factFloats(g.Colors[0][:])
	}
	for _, influence := range g.Influences(0) {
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
		if list[i] = factFloat(v); list[i].IsZero() {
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
	return hashBytes(raw)
}

// hashTriangles does not depend on the order of the triangles or on the corner that each starts at. It returns "" for none.
func hashTriangles(triangles []block.Triangle) string {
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
	return hashBytes(raw)
}

func hashBytes(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:])
}
