package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// Mesh is a list of triangles in the space of its node. Every attribute is either nil or as long as Positions,
// every number is finite, and every index is in range.
type Mesh struct {
	Name      string
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3 // of unit length
	Tangents  []mgl32.Vec4 // of unit length, along growing u; v grows along w × cross(normal, tangent)
	UVs       []mgl32.Vec2 // (0, 0) is the top left corner of a texture
	Colors    [][4]uint8   // sRGB and alpha
	Joints    [][4]uint16  // indices into Skin.Bones
	Weights   [][4]float32 // for Joints; each four sum to 1
	Triangles [][3]uint32  // anticlockwise seen from the front

	Partitions []Partition
	Morphs     []Morph
	Bound      Sphere // around Positions; see [BoundOf]
}

// Partition is a run of a mesh's triangles that shows one part of a body, so that armour can hide it.
type Partition struct {
	BodyPart     uint16 // as the file numbers it; in Skyrim, 30 to 61 are the biped slots
	First, Count int    // into Mesh.Triangles
}

// Morph is a named change of shape. A NIF's first target is its base shape, so Mesh.Morphs starts with the second.
type Morph struct {
	Name    string
	Offsets []mgl32.Vec3 // added to Mesh.Positions, times the morph's weight
}

// Skin binds a mesh to bones. A vertex lies at the weighted sum of bone × InverseBind × position, where bone is the
// bone's global transform. The transform of the mesh's own node plays no part.
type Skin struct {
	Bones []Bone
}

// Palette returns bone × InverseBind for each bone, given the global transform of every node of the model.
func (s *Skin) Palette(globals []Transform) []mgl32.Mat4 {
	palette := make([]mgl32.Mat4, len(s.Bones))
	for i, bone := range s.Bones {
		palette[i] = globals[bone.Node].Mat4().Mul4(bone.InverseBind)
	}
	return palette
}

// Bone is one of the nodes that a skinned mesh follows.
type Bone struct {
	Name        string
	Node        int        // index into Model.Nodes
	InverseBind mgl32.Mat4 // from the mesh's space to the bone's
}

// Sphere is a bounding sphere.
type Sphere struct {
	Center mgl32.Vec3
	Radius float32
}

// BoundOf returns a sphere that holds the points, centred on their box.
func BoundOf(points []mgl32.Vec3) Sphere {
	if len(points) == 0 {
		return Sphere{}
	}
	low, high := points[0], points[0]
	for _, p := range points {
		for i, v := range p {
			low[i], high[i] = min(low[i], v), max(high[i], v)
		}
	}
	center := low.Add(high).Mul(0.5)
	var square float32
	for _, p := range points {
		d := p.Sub(center)
		square = max(square, d.Dot(d))
	}
	return Sphere{Center: center, Radius: sqrt(square)}
}

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// Deform returns the positions and normals of the mesh after morphing and then skinning. The palette holds
// bone × InverseBind for each bone of the skin. Either argument can be nil; the results can be the mesh's own slices.
func (m *Mesh) Deform(morphWeights []float32, palette []mgl32.Mat4) (positions, normals []mgl32.Vec3) {
	positions = m.morphed(morphWeights)
	if palette == nil || m.Joints == nil {
		return positions, m.Normals
	}
	skinned := make([]mgl32.Vec3, len(positions))
	if m.Normals != nil {
		normals = make([]mgl32.Vec3, len(positions))
	}
	for i, p := range positions {
		blend := m.blend(i, palette)
		skinned[i] = blend.Mul4x1(p.Vec4(1)).Vec3()
		if normals != nil {
			normals[i] = unit(blend.Mat3().Mul3x1(m.Normals[i]), m.Normals[i])
		}
	}
	return skinned, normals
}

// DeformTangents returns the tangents that go with the normals from [Mesh.Deform].
func (m *Mesh) DeformTangents(palette []mgl32.Mat4) []mgl32.Vec4 {
	if palette == nil || m.Joints == nil || m.Tangents == nil {
		return m.Tangents
	}
	tangents := make([]mgl32.Vec4, len(m.Tangents))
	for i, t := range m.Tangents {
		tangents[i] = unit(m.blend(i, palette).Mat3().Mul3x1(t.Vec3()), t.Vec3()).Vec4(t[3])
	}
	return tangents
}

// blend returns the matrix that moves one vertex.
func (m *Mesh) blend(vertex int, palette []mgl32.Mat4) (sum mgl32.Mat4) {
	for k, joint := range m.Joints[vertex] {
		if weight := m.Weights[vertex][k]; weight != 0 && int(joint) < len(palette) {
			for i, v := range &palette[joint] {
				sum[i] += v * weight
			}
		}
	}
	return sum
}

func (m *Mesh) morphed(weights []float32) []mgl32.Vec3 {
	if !slices.ContainsFunc(weights, func(weight float32) bool { return weight != 0 }) {
		return m.Positions
	}
	positions := slices.Clone(m.Positions)
	m.addMorphs(positions, weights)
	return positions
}

func (m *Mesh) addMorphs(positions []mgl32.Vec3, weights []float32) {
	for k, weight := range weights[:min(len(weights), len(m.Morphs))] {
		if weight == 0 {
			continue
		}
		for i, offset := range m.Morphs[k].Offsets {
			positions[i] = positions[i].Add(offset.Mul(weight))
		}
	}
}

// unit returns v with a length of 1, or fallback if v has no direction.
func unit(v, fallback mgl32.Vec3) mgl32.Vec3 {
	if length := v.Len(); length > 1e-15 && length < math.MaxFloat32 {
		return v.Mul(1 / length)
	}
	return fallback
}
