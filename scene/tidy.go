package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// farthest bounds every coordinate, far beyond any worldspace, so that products of two stay finite.
const farthest = 1e12

// isSane reports whether every value is a number within bounds.
func isSane(values ...float32) bool {
	for _, v := range values {
		if !(v >= -farthest && v <= farthest) {
			return false
		}
	}
	return true
}

// tidy makes a mesh keep the promises of its type, and supplies the normals and tangents that it lacks.
// The mesh must own its slices. It returns the number of triangles dropped.
func (m *Mesh) tidy() (dropped int) {
	count := len(m.Triangles)
	m.dropTriangles(func(t [3]uint32) bool {
		return uint64(max(t[0], t[1], t[2])) >= uint64(len(m.Positions)) ||
			!isSane(m.Positions[t[0]][:]...) || !isSane(m.Positions[t[1]][:]...) || !isSane(m.Positions[t[2]][:]...)
	})
	var spare mgl32.Vec3
	if len(m.Triangles) > 0 {
		spare = m.Positions[m.Triangles[0][0]]
	}
	for i := range m.Positions {
		if !isSane(m.Positions[i][:]...) {
			m.Positions[i] = spare
		}
	}
	for i := range m.UVs {
		if !isSane(m.UVs[i][:]...) {
			m.UVs[i] = mgl32.Vec2{}
		}
	}
	m.tidyNormals()
	m.tidyTangents()
	m.Bound = BoundOf(m.Positions)
	return count - len(m.Triangles)
}

// dropTriangles removes triangles, and moves the partitions to match.
func (m *Mesh) dropTriangles(bad func([3]uint32) bool) {
	if !slices.ContainsFunc(m.Triangles, bad) {
		return
	}
	keptBefore := make([]int, len(m.Triangles)+1)
	for i, t := range m.Triangles {
		keptBefore[i+1] = keptBefore[i]
		if !bad(t) {
			keptBefore[i+1]++
		}
	}
	for i, p := range m.Partitions {
		m.Partitions[i].First = keptBefore[p.First]
		m.Partitions[i].Count = keptBefore[p.First+p.Count] - keptBefore[p.First]
	}
	m.Triangles = slices.DeleteFunc(m.Triangles, bad)
}

// tidyNormals gives every normal a length of 1, and derives those that are absent or zero from the faces around them.
func (m *Mesh) tidyNormals() {
	var none mgl32.Vec3
	if m.Normals == nil {
		m.Normals = make([]mgl32.Vec3, len(m.Positions))
	}
	for i, n := range m.Normals {
		// A zero normal that was stored in bytes comes back very short.
		m.Normals[i] = none
		if n.Dot(n) > 1e-3 {
			m.Normals[i] = unit(n, none)
		}
	}
	if !slices.Contains(m.Normals, none) {
		return
	}
	// Vertices in one place share their faces, so that seams in the texture do not show as creases.
	shared := make(map[mgl32.Vec3]mgl32.Vec3, len(m.Positions))
	own := make([]mgl32.Vec3, len(m.Positions))
	for _, t := range m.Triangles {
		a := m.Positions[t[0]]
		face := m.Positions[t[1]].Sub(a).Cross(m.Positions[t[2]].Sub(a))
		for _, i := range t {
			own[i], shared[m.Positions[i]] = own[i].Add(face), shared[m.Positions[i]].Add(face)
		}
	}
	for i, n := range m.Normals {
		if n != none {
			continue
		}
		const crease = 0.75 // a cosine
		n = unit(own[i], mgl32.Vec3{0, 0, 1})
		if smooth := unit(shared[m.Positions[i]], n); smooth.Dot(n) > crease {
			n = smooth
		}
		m.Normals[i] = n
	}
}

// tidyTangents keeps each stored tangent that has a direction across the normal, and derives the others from the UVs.
func (m *Mesh) tidyTangents() {
	if m.UVs == nil {
		m.Tangents = nil
		return
	}
	if m.Tangents == nil {
		m.Tangents = make([]mgl32.Vec4, len(m.Positions))
	}
	var none mgl32.Vec3
	var alongU, alongV []mgl32.Vec3
	for i, n := range m.Normals {
		t, sign := across(m.Tangents[i].Vec3(), n), m.Tangents[i][3]
		if t.Dot(t) > 1e-3 && unit(t, none) != none {
			m.Tangents[i] = unit(t, none).Vec4(sign)
			continue
		}
		if alongU == nil {
			alongU, alongV = m.textureAxes()
		}
		t = unit(across(unit(alongU[i], none), n), none)
		if t == none || math.Abs(float64(t.Dot(n))) > 0.01 {
			t = perpendicular(n)
		}
		m.Tangents[i] = tangent(n, t, alongV[i])
	}
}

// tangent returns the direction of growing u with the sign that says on which side v grows.
func tangent(normal, alongU, alongV mgl32.Vec3) mgl32.Vec4 {
	if normal.Cross(alongU).Dot(alongV) < 0 {
		return alongU.Vec4(-1)
	}
	return alongU.Vec4(1)
}

// across returns the part of v at right angles to a unit vector.
func across(v, normal mgl32.Vec3) mgl32.Vec3 { return v.Sub(normal.Mul(v.Dot(normal))) }

func perpendicular(normal mgl32.Vec3) mgl32.Vec3 {
	if normal[0]*normal[0] > 0.5 {
		return across(mgl32.Vec3{0, 1, 0}, normal).Normalize()
	}
	return across(mgl32.Vec3{1, 0, 0}, normal).Normalize()
}

// textureAxes returns, for each vertex, the summed directions in which u and v grow on its triangles.
func (m *Mesh) textureAxes() (alongU, alongV []mgl32.Vec3) {
	alongU = make([]mgl32.Vec3, len(m.Positions))
	alongV = make([]mgl32.Vec3, len(m.Positions))
	for _, t := range m.Triangles {
		e1 := m.Positions[t[1]].Sub(m.Positions[t[0]])
		e2 := m.Positions[t[2]].Sub(m.Positions[t[0]])
		d1, d2 := m.UVs[t[1]].Sub(m.UVs[t[0]]), m.UVs[t[2]].Sub(m.UVs[t[0]])
		if d1[0]*d2[1] < d2[0]*d1[1] {
			e1, e2 = e1.Mul(-1), e2.Mul(-1)
		}
		u, v := e1.Mul(d2[1]).Sub(e2.Mul(d1[1])), e2.Mul(d1[0]).Sub(e1.Mul(d2[0]))
		for _, i := range t {
			alongU[i], alongV[i] = alongU[i].Add(u), alongV[i].Add(v)
		}
	}
	return alongU, alongV
}

// tidyWeights makes the influences on one vertex name each bone once, name only bones below count, and sum to
// exactly 1. It reports false if none is left.
func tidyWeights(joints *[4]uint16, weights *[4]float32, count int) bool {
	var total float32
	for k, w := range weights {
		weights[k] = 0
		if w > 0 && w < farthest && int(joints[k]) < count {
			weights[slices.Index(joints[:], joints[k])] += w
			total += w
		}
	}
	if total == 0 {
		*joints = [4]uint16{}
		return false
	}
	// Multiples of a power of two add up without rounding.
	const steps = 1 << 20
	heaviest, left := slices.Index(weights[:], slices.Max(weights[:])), float32(1)
	for k, w := range weights {
		if k == heaviest {
			continue
		}
		weights[k] = float32(int(w/total*steps+0.5)) / steps
		left -= weights[k]
		if weights[k] == 0 {
			joints[k] = 0
		}
	}
	weights[heaviest] = left
	return true
}

// stretch applies a linear map to a mesh that owns its slices, before it is tidied.
func (m *Mesh) stretch(by mgl32.Mat3) {
	forNormals := by.Inv().Transpose()
	for i, p := range m.Positions {
		m.Positions[i] = by.Mul3x1(p)
	}
	for i, n := range m.Normals {
		m.Normals[i] = unit(forNormals.Mul3x1(n), n)
	}
	for i, t := range m.Tangents {
		m.Tangents[i] = unit(by.Mul3x1(t.Vec3()), t.Vec3()).Vec4(t[3])
	}
	for _, morph := range m.Morphs {
		for i, offset := range morph.Offsets {
			morph.Offsets[i] = by.Mul3x1(offset)
		}
	}
}

// decompose splits a matrix into a rotation and a scale, and what is left over: matrix = rotation × scale × rest.
// A file's "rotation" can stretch, shear or mirror. The rest is the identity if it is within rounding of it.
func decompose(matrix mgl32.Mat3) (rotation mgl32.Quat, scale float32, rest mgl32.Mat3) {
	const rounding = 2e-3
	var none mgl32.Vec3
	scale = float32(math.Cbrt(float64(matrix.Det())))
	if size := mgl32.Abs(scale); size < 1e-6 || mgl32.Abs(size-1) < rounding/10 {
		scale = float32(math.Copysign(1, float64(scale)))
	}
	turn := matrix.Mul(1 / scale)
	x := unit(turn.Col(0), mgl32.Vec3{1, 0, 0})
	y := unit(across(turn.Col(1), x), none)
	if y == none || mgl32.Abs(y.Dot(x)) > rounding {
		y = perpendicular(x)
	}
	frame := mgl32.Mat3FromCols(x, y, x.Cross(y))
	rest = frame.Transpose().Mul3(turn)
	if rest.ApproxFuncEqual(mgl32.Ident3(), func(a, b float32) bool { return mgl32.Abs(a-b) < rounding }) {
		rest = mgl32.Ident3()
	}
	return mgl32.Mat4ToQuat(frame.Mat4()).Normalize(), scale, rest
}
