package block

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
)

// MeshData is the content of a Starfield .mesh file, which a [BSGeometry] names or embeds.
type MeshData struct {
	Version          uint32
	Triangles        []Triangle
	Scale            float32 // in metres; nothing follows unless it is above zero
	WeightsPerVertex uint32
	Positions        [][3]int16 // fractions of Scale
	UVs, UVs2        [][2]Half
	Colors           [][4]uint8 // blue, green, red, alpha
	Normals          []uint32   // 10 bits each of x, y and z, and 2 of w; see UnpackDirection
	Tangents         []uint32
	Weights          []MeshWeight
	LODs             [][]Triangle // from version 1
	Meshlets         []Meshlet
	CullBoxes        [][2]Vec3 // centre and half extents
}

// MeshWeight is a bone and its weight in 65,535ths.
type MeshWeight struct{ Bone, Weight uint16 }

// Meshlet is a small run of a mesh's vertices and triangles.
type Meshlet struct{ NumVertices, FirstVertex, NumTriangles, FirstTriangle uint32 }

// UnpackDirection returns the four components of a normal or a tangent of a [MeshData], each from -1 to 1.
func UnpackDirection(bits uint32) Vec4 {
	component := func(shift int) float32 { return float32(bits>>shift&1023)/511.5 - 1 }
	return Vec4{component(0), component(10), component(20), float32(bits>>30)/1.5 - 1}
}

func (m *MeshData) layout(s *stream) {
	const newest = 2
	numbers(s, &m.Version)
	if m.Version > newest {
		m.failVersion(s)
	}
	indicesLayout(&m.Triangles, s)
	numbers(s, &m.Scale)
	if m.Scale <= 0 {
		return
	}
	numbers(s, &m.WeightsPerVertex)
	countedArray[uint32](s, &m.Positions)
	countedArray[uint32](s, &m.UVs)
	countedArray[uint32](s, &m.UVs2)
	countedArray[uint32](s, &m.Colors)
	countedArray[uint32](s, &m.Normals)
	countedArray[uint32](s, &m.Tangents)
	countedArray[uint32](s, &m.Weights)
	if m.Version > 0 {
		countedItems[uint32](s, &m.LODs, 4, indicesLayout)
	}
	if s.typeName == meshFileName && s.pos == len(s.data) {
		return // the files of the game's faces have no meshlets, and no count of them
	}
	countedArray[uint32](s, &m.Meshlets)
	countedArray[uint32](s, &m.CullBoxes)
}

// failVersion refuses a version that is not known. The format has no magic word, so only a file that begins with a
// small number is taken for one of a later version.
func (m *MeshData) failVersion(s *stream) {
	const likelyBelow = 256
	if s.typeName == meshFileName && m.Version < likelyBelow {
		s.failf("%w", diag.Unsupportedf("a .mesh file of version %d", m.Version))
		return
	}
	s.failf("mesh data of version %d", m.Version)
}

// indicesLayout reads or writes triangles after the number of their indices.
func indicesLayout(p *[]Triangle, s *stream) {
	n := unsignedNumber[uint32](s, 3*len(*p))
	recordFraming(s, p, framingName{alone: "num_indices"}, 4)
	if n%3 != 0 {
		s.failf("%d indices do not make whole triangles", n)
	}
	array(s, p, n/3)
}

// meshFileName stands for the type's name while a .mesh file is read.
const meshFileName = "Starfield geometry"

// DecodeMeshData decodes a .mesh file, and returns how many of its bytes that takes. The result shares no memory with
// data. Package nif uses it for its ParseGeometryFile.
func DecodeMeshData(data []byte) (m *MeshData, size int, err error) {
	s := stream{typeName: meshFileName, data: data, budget: budgetFor(len(data))}
	if err := checkHost(); err != nil {
		return nil, 0, err
	}
	m = new(MeshData)
	m.layout(&s)
	if s.err != nil {
		return nil, 0, s.failure()
	}
	return m, s.pos, nil
}

// MeshDataTree returns the fields of a .mesh file. Package nif uses it for its GeometryFileTree.
func MeshDataTree(data []byte) field.Seq {
	return func(yield func(field.Field, error) bool) {
		m, r := new(MeshData), newRecorder(&Source{Data: data}, meshFileName, nil, 0)
		r.addScope(m, nil)
		m.layout(&r.stream)
		fields := r.finish()
		if left := len(data) - r.stream.pos; left > 0 {
			r.stream.take(left)
			trailing := r.last(left, field.Bytes)
			trailing.Name, trailing.Traits = "trailing", field.Undecoded
			fields = append(fields, trailing)
		}
		field.Of(fields, r.stream.failure())(yield)
	}
}
