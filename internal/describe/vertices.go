package describe

import (
	"encoding/binary"
	"math"

	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// vertexDigests covers what a shape's vertices hold beside positions and UVs. Directions and colours are hashed as
// the bytes that a packed vertex has, so that a reader's last bit of rounding makes no difference.
type vertexDigests struct {
	Normals    string       `json:"normals_sha256,omitzero"`
	Tangents   string       `json:"tangents_sha256,omitzero"`
	Bitangents string       `json:"bitangents_sha256,omitzero"`
	Mirrored   *int         `json:"mirrored_vertices,omitzero"`
	Colors     string       `json:"colors_sha256,omitzero"`
	Middle     *vertexFacts `json:"middle_vertex,omitzero"`
	Last       *vertexFacts `json:"last_vertex,omitzero"`
	WeightFacts
}

// WeightFacts describes how a shape follows its bones.
type WeightFacts struct {
	Order  string      `json:"weights_sha256,omitzero"`
	ByBone []factFloat `json:"bone_weights,omitzero"`
}

func digestVertices(g *nif.Geometry) vertexDigests {
	n := len(g.Positions)
	tangents, bitangents := g.StoredTangents()
	digests := vertexDigests{
		Normals: hashDirections(g.Normals), Tangents: hashDirections(tangents), Bitangents: hashDirections(bitangents),
		Colors: hashColors(g.Colors), Middle: describeVertex(g, n/2), Last: describeVertex(g, n-1),
	}
	if g.Tangents != nil {
		digests.Mirrored = new(countMirrored(g.Normals, tangents, bitangents))
	}
	if g.Skin != nil {
		digests.WeightFacts = Weights(g.Skin)
	}
	return digests
}

// nearestByte rounds a number to a byte. What is not a number gives 0.
func nearestByte(v float64) byte {
	if v > 0 {
		return byte(min(v, 255) + 0.5)
	}
	return 0
}

func hashDirections(directions []block.Vec3) string {
	if len(directions) == 0 {
		return ""
	}
	raw := make([]byte, 0, 3*len(directions))
	for i := range directions {
		for _, v := range &directions[i] {
			raw = append(raw, nearestByte((float64(v)+1)*127.5))
		}
	}
	return Hash(raw)
}

func hashColors(colors []block.Color4) string {
	if len(colors) == 0 {
		return ""
	}
	raw := make([]byte, 0, 4*len(colors))
	for i := range colors {
		for _, v := range &colors[i] {
			raw = append(raw, nearestByte(float64(v)*255))
		}
	}
	return Hash(raw)
}

// countMirrored counts the vertices whose three directions are left-handed.
func countMirrored(normals, tangents, bitangents []block.Vec3) (mirrored int) {
	for i := range min(len(normals), len(tangents)) {
		n, u, v := &normals[i], &bitangents[i], &tangents[i]
		if (n[1]*u[2]-n[2]*u[1])*v[0]+(n[2]*u[0]-n[0]*u[2])*v[1]+(n[0]*u[1]-n[1]*u[0])*v[2] < 0 {
			mirrored++
		}
	}
	return mirrored
}

// Weights describes a skin in a way that does not depend on whether a reader scales each vertex's weights to a sum
// of 1: by the order of each vertex's bones, and by each bone's share of all vertices.
func Weights(skin *nif.Skin) WeightFacts {
	const noBone = math.MaxUint16
	raw := make([]byte, 0, 8*len(skin.Joints))
	shares := make([]float64, len(skin.Bones))
	for v := range skin.Joints {
		bones, weights := heaviestFirst(skin.Joints[v], skin.Weights[v])
		total := float64(weights[0] + weights[1] + weights[2] + weights[3])
		if total == 0 {
			bones[0], weights[0], total = 0, 1, 1 // as renderers have it: the vertex follows the first bone
		}
		for k, bone := range bones {
			if weights[k] == 0 {
				bone = noBone
			} else if int(bone) < len(shares) {
				shares[bone] += float64(weights[k]) / total
			}
			raw = binary.LittleEndian.AppendUint16(raw, bone)
		}
	}
	byBone := make([]float32, len(shares))
	for i, share := range shares {
		byBone[i] = float32(share)
	}
	return WeightFacts{Order: Hash(raw), ByBone: factFloats(byBone)}
}

// heaviestFirst sorts a vertex's bones by falling weight, and equal ones by index. A weight that is not positive is 0.
func heaviestFirst(bones [4]uint16, weights [4]float32) ([4]uint16, [4]float32) {
	for i := range weights {
		if !(weights[i] > 0) {
			weights[i] = 0
		}
		for k := i; k > 0 && (weights[k] > weights[k-1] || weights[k] == weights[k-1] && bones[k] < bones[k-1]); k-- {
			weights[k], weights[k-1] = weights[k-1], weights[k]
			bones[k], bones[k-1] = bones[k-1], bones[k]
		}
	}
	return bones, weights
}
