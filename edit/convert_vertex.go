package edit

import (
	"fmt"
	"math"
	"slices"

	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif/block"
)

const (
	largestHalf = 65504
	// noticeableUVShift is two pixels of a texture that is 2,048 wide. Only coordinates beyond 4 move that far.
	noticeableUVShift = 1.0 / 1024
)

// unpack returns the vertices and triangles as the original Skyrim stores them, which loses nothing.
func (s *shapeContent) unpack() *block.NiTriShapeData {
	data := &block.NiTriShapeData{Triangles: append([]block.Triangle{}, s.triangles...)}
	data.Vertices, data.Bound = append([]block.Vec3{}, s.positions...), s.bound
	data.Normals, data.Tangents, data.Bitangents, data.Colors = s.normals, s.tangents, s.bitangents, s.colors
	if s.uvs != nil {
		data.UVSets = [][]block.Vec2{s.uvs}
	}
	return data
}

// pack returns the vertices as Special Edition stores them. Values that have no packed form are first changed in s.
func (s *shapeContent) pack() (block.VertexData, error) {
	packed := block.VertexData{Positions: s.positions, UVs: s.uvs, EyeData: s.eyeSides}
	if err := s.checkUVs(); err != nil {
		return packed, err
	}
	s.fitDirections()
	s.fitColors()
	for i, normal := range s.normals {
		var bitangent block.Vec3
		if s.tangents != nil {
			bitangent = s.bitangents[i]
			packed.BitangentX = append(packed.BitangentX, bitangent.X())
			packed.Tangents = append(packed.Tangents, block.Pack(s.tangents[i], bitangent.Z()))
		}
		packed.Normals = append(packed.Normals, block.Pack(normal, bitangent.Y()))
	}
	for _, color := range s.colors {
		var channels [4]uint8
		for k, channel := range color {
			channels[k] = uint8(math.Round(float64(channel) * 255))
		}
		packed.Colors = append(packed.Colors, channels)
	}
	if s.skin != nil {
		return packed, s.skin.packWeights(&packed)
	}
	return packed, nil
}

// checkUVs refuses a texture coordinate that no half float holds, and notes those that one holds badly.
func (s *shapeContent) checkUVs() error {
	var worst float32
	for vertex, uv := range s.uvs {
		for _, coordinate := range uv {
			if overflowsHalf(coordinate) {
				return fmt.Errorf("vertex %d has the texture coordinate %g, and a half float holds at most %d",
					vertex, coordinate, largestHalf)
			}
			if shift := magnitude(nearestHalf(coordinate) - coordinate); shift > worst {
				worst = shift
			}
		}
	}
	if worst > noticeableUVShift {
		s.notef("its large texture coordinates move by up to %.2g as half floats", worst)
	}
	return nil
}

func nearestHalf(f float32) float32 { return block.ToHalf(f).Float32() }

func overflowsHalf(f float32) bool { return isFinite(f) && !isFinite(nearestHalf(f)) }

func magnitude(f float32) float32 { return float32(math.Abs(float64(f))) }

func isFinite(f float32) bool { return magnitude(f) <= math.MaxFloat32 }

// fitDirections shortens the directions that bytes from -1 to 1 cannot hold, since cutting them off would turn them.
func (s *shapeContent) fitDirections() {
	const longest = 1 + 0.5/255 // rounding takes care of the rest
	changed := 0
	for _, directions := range []*[]block.Vec3{&s.normals, &s.tangents, &s.bitangents} {
		*directions = slices.Clone(*directions)
		for i, v := range *directions {
			if max(magnitude(v[0]), magnitude(v[1]), magnitude(v[2])) <= longest {
				continue
			}
			(*directions)[i] = unitOr(v, block.Vec3{})
			changed++
		}
	}
	if changed > 0 {
		s.notef("%s too long or not a number, and now of length 1 or 0", text.Count(changed, "direction"))
	}
}

// unitOr returns v with a length of 1, or fallback if v points nowhere.
func unitOr(v, fallback block.Vec3) block.Vec3 {
	length := v.Len()
	if length < 1e-12 || !isFinite(length) {
		return fallback
	}
	return v.Mul(1 / length)
}

// fitColors brings each channel into the range of a byte. One that is not a number becomes 1, which tints nothing.
func (s *shapeContent) fitColors() {
	s.colors = slices.Clone(s.colors)
	changed := 0
	for i, color := range s.colors {
		for k, channel := range color {
			if math.IsNaN(float64(channel)) {
				channel = 1
			}
			s.colors[i][k] = max(0, min(channel, 1))
		}
		if !within(color[:], s.colors[i][:], colorTolerance) {
			changed++
		}
	}
	if changed > 0 {
		s.notef("%s out of range or not a number, and now from 0 to 1", text.Count(changed, "vertex colour"))
	}
}

// addTangents gives each vertex the directions in which its texture coordinates grow, averaged over its triangles and
// laid into the plane of its normal.
func (s *shapeContent) addTangents() {
	alongU, alongV := make([]block.Vec3, len(s.positions)), make([]block.Vec3, len(s.positions))
	for _, t := range s.triangles {
		u, v := s.textureAxes(t)
		for _, vertex := range t {
			alongU[vertex], alongV[vertex] = alongU[vertex].Add(u), alongV[vertex].Add(v)
		}
	}
	for i := range s.positions {
		normal := unitOr(s.normals[i], block.Vec3{0, 0, 1})
		across := unitOr(normal.Cross(block.Vec3{1, 0, 0}), block.Vec3{0, 1, 0})
		v := unitOr(alongV[i].Sub(normal.Mul(normal.Dot(alongV[i]))), across)
		u := v.Cross(normal)
		if u.Dot(alongU[i]) < 0 { // the texture is mirrored
			u = u.Mul(-1)
		}
		alongU[i], alongV[i] = u, v
	}
	s.tangents, s.bitangents = alongV, alongU
	s.notef("tangents are added")
}

// textureAxes returns the directions of dP/du and dP/dv on a triangle. They are zero where there are none.
func (s *shapeContent) textureAxes(t block.Triangle) (u, v block.Vec3) {
	edge1, edge2 := s.positions[t[1]].Sub(s.positions[t[0]]), s.positions[t[2]].Sub(s.positions[t[0]])
	step1, step2 := s.uvs[t[1]].Sub(s.uvs[t[0]]), s.uvs[t[2]].Sub(s.uvs[t[0]])
	u = unitOr(edge1.Mul(step2.Y()).Sub(edge2.Mul(step1.Y())), block.Vec3{})
	v = unitOr(edge2.Mul(step1.X()).Sub(edge1.Mul(step2.X())), block.Vec3{})
	if step1.X()*step2.Y() < step2.X()*step1.Y() {
		return u.Mul(-1), v.Mul(-1)
	}
	return u, v
}

// addEyeSides tells the eyes apart as real heads do: by the side of the head that they lie on.
func (s *shapeContent) addEyeSides() {
	for _, position := range s.positions {
		var side float32
		if position.X() > 0 {
			side = 1
		}
		s.eyeSides = append(s.eyeSides, side)
	}
	s.notef("each vertex is marked as of the left or the right eye")
}

// dynamicVertices returns each position with its bitangent's x.
func (s *shapeContent) dynamicVertices() []block.Vec4 {
	vertices := make([]block.Vec4, len(s.positions))
	for i, position := range s.positions {
		vertices[i] = position.Vec4(0)
		if s.bitangents != nil {
			vertices[i][3] = s.bitangents[i].X()
		}
	}
	return vertices
}

// addParticleMesh gives a packed shape the copy of itself that Special Edition emits particles from.
func (s *shapeContent) addParticleMesh(shape *block.BSTriShape) error {
	halves := func(v block.Vec3) [3]block.Half {
		return [3]block.Half{block.ToHalf(v[0]), block.ToHalf(v[1]), block.ToHalf(v[2])}
	}
	mesh := &block.ParticleMesh{Triangles: s.triangles}
	for i, position := range s.positions {
		if slices.ContainsFunc(position[:], overflowsHalf) {
			return fmt.Errorf("it emits particles, and its vertex %d lies beyond %d, where no half float reaches",
				i, largestHalf)
		}
		normal := block.Vec3{0, 0, 1}
		if s.normals != nil {
			normal = s.normals[i]
		}
		mesh.Positions, mesh.Normals = append(mesh.Positions, halves(position)), append(mesh.Normals, halves(normal))
	}
	shape.Particles = mesh
	shape.NumVertices, shape.NumTriangles = uint16(len(s.positions)), uint32(len(s.triangles))
	s.notef("a copy for emitting particles is added")
	return checkTriangleCount(s.triangles)
}
