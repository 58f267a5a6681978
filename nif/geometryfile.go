package nif

import (
	"fmt"
	"math"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/nif/block"
)

// GeometryFile is a Starfield .mesh file, which holds the vertices and triangles of one shape at one level of detail.
// [Shape.GeometryPath] names the file that a shape needs, and [Shape.GeometryFrom] joins the two.
type GeometryFile struct {
	block.MeshData
	// Warnings says where the file's arrays disagree with one another.
	Warnings []diag.Warning
}

// ReadGeometryFile reads the named .mesh file.
func ReadGeometryFile(name string) (*GeometryFile, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f, err := ParseGeometryFile(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

// ParseGeometryFile reads a .mesh file. The result shares no memory with data.
func ParseGeometryFile(data []byte) (*GeometryFile, error) {
	if len(data) > limit.WholeFile {
		return nil, diag.Unsupportedf("a .mesh file of more than %d MiB", limit.WholeFile>>20)
	}
	m, size, err := block.DecodeMeshData(data)
	if err != nil {
		return nil, err
	}
	f := &GeometryFile{MeshData: *m}
	warnf := func(code diag.Code, format string, args ...any) {
		f.Warnings = append(f.Warnings, diag.Warnf(code, diag.NoOffset, format, args...))
	}
	if bad := countInvalid(m.Triangles, len(m.Positions)); bad > 0 {
		warnf(WarnVertexIndex, "%d triangles name vertices beyond its %d", bad, len(m.Positions))
	}
	checkMeshData(m, warnf)
	if size < len(data) {
		trailing := diag.Warnf(WarnTrailing, int64(size), "%d bytes follow the geometry", len(data)-size)
		f.Warnings = append(f.Warnings, trailing)
	}
	return f, nil
}

// GeometryFileTree returns the fields of a .mesh file, which borrow from data.
func GeometryFileTree(data []byte) field.Seq { return block.MeshDataTree(data) }

// checkMeshData warns of arrays that do not fit the number of vertices.
func checkMeshData(m *block.MeshData, warnf func(code diag.Code, format string, args ...any)) {
	n := len(m.Positions)
	for _, array := range []struct {
		name   string
		length int
	}{
		{"UVs", len(m.UVs)}, {"second UVs", len(m.UVs2)}, {"colours", len(m.Colors)},
		{"normals", len(m.Normals)}, {"tangents", len(m.Tangents)},
	} {
		if array.length != 0 && array.length != n {
			warnf(WarnCount, "it has %d %s for %d vertices", array.length, array.name, n)
		}
	}
	if len(m.Weights) != 0 && uint64(len(m.Weights)) != uint64(n)*uint64(m.WeightsPerVertex) {
		warnf(WarnCount, "it has %d weights for %d vertices with %d each", len(m.Weights), n, m.WeightsPerVertex)
	}
	bad := 0
	for _, triangles := range m.LODs {
		bad += countInvalid(triangles, n)
	}
	if bad > 0 {
		warnf(WarnVertexIndex, "%d triangles of its lower levels of detail name vertices beyond its %d", bad, n)
	}
}

// Geometry decodes the file's geometry, in metres. It has no skin, because the bones are listed in the NIF.
func (f *GeometryFile) Geometry() *Geometry {
	g := &Geometry{src: source{meshData: &f.MeshData}}
	g.fromMeshData(&f.MeshData)
	g.Triangles, g.Invalid = sift(f.Triangles, len(g.Positions))
	return g
}

// mostDetailed returns the first level of detail that a Starfield shape has, or nil for another block.
func mostDetailed(b block.Block) *block.GeometryLOD {
	if g, ok := b.(*block.BSGeometry); ok {
		for _, lod := range g.LODs {
			if lod != nil {
				return lod
			}
		}
	}
	return nil
}

// GeometryPath returns the path from the Data folder of the .mesh file that holds the shape's most detailed geometry,
// as in `geometries\ab\cd.mesh`. It returns "" if the shape names none, because its geometry lies in its own file.
func (s Shape) GeometryPath() string {
	const folder, extension = `geometries\`, ".mesh"
	lod := mostDetailed(s.Object)
	if lod == nil || lod.Mesh != nil || blank(lod.Path) {
		return ""
	}
	path := strings.ReplaceAll(lod.Path, "/", `\`)
	folded := strings.ToLower(path)
	if !strings.HasPrefix(folded, folder) {
		path = folder + path
	}
	if !strings.HasSuffix(folded, extension) {
		path += extension
	}
	return path
}

// StatedSize returns how many vertices and triangles a Starfield shape says that its most detailed geometry has.
// It returns zeros for any other shape.
func (s Shape) StatedSize() (vertices, triangles int) {
	lod := mostDetailed(s.Object)
	if lod == nil {
		return 0, 0
	}
	return int(lod.NumVertices), int(lod.NumIndices / 3)
}

// GeometryFrom is like [Shape.Geometry] for a shape whose vertices lie in the file that [Shape.GeometryPath] names.
// The skin takes its bones from the shape, and its weights from the file.
func (s Shape) GeometryFrom(file *GeometryFile) *Geometry {
	g := &Geometry{src: s.sourceWith(file)}
	g.decode()
	return g
}

// CheckGeometry holds a shape against the file that [Shape.GeometryPath] names: the counts that the shape states, and
// the bones that the file's weights name. What is wrong with the file alone is in its own Warnings.
func (s Shape) CheckGeometry(file *GeometryFile) []diag.Warning {
	src, w := s.sourceWith(file), newWarnings()
	vertices, indices := len(file.Positions), 3*len(file.Triangles)
	lod := mostDetailed(s.Object)
	if lod != nil && (int64(lod.NumVertices) != int64(vertices) || int64(lod.NumIndices) != int64(indices)) {
		src.warnf(&w, WarnCount, "it states %d vertices and %d indices, but its .mesh file has %d and %d",
			lod.NumVertices, lod.NumIndices, vertices, indices)
	}
	if src.skin != nil {
		src.checkWeights(&w)
	}
	return w.List()
}

func (s Shape) sourceWith(file *GeometryFile) source {
	src := s.source()
	if mostDetailed(s.Object) != nil {
		src.meshData = &file.MeshData
	}
	return src
}

func (g *Geometry) fromMeshData(m *block.MeshData) {
	n := len(m.Positions)
	widen := func(uv [2]block.Half) block.Vec2 { return block.Vec2{uv[0].Float32(), uv[1].Float32()} }
	g.Positions = convert(m.Positions, n, func(p [3]int16) block.Vec3 {
		return block.Vec3{float32(p[0]), float32(p[1]), float32(p[2])}.Mul(m.Scale / math.MaxInt16)
	})
	g.UVs, g.UVs2 = convert(m.UVs, n, widen), convert(m.UVs2, n, widen)
	g.Colors = convert(m.Colors, n, func(c [4]uint8) block.Color4 {
		return block.Color4{fraction[c[2]], fraction[c[1]], fraction[c[0]], fraction[c[3]]}
	})
	g.Normals = convert(m.Normals, n, func(bits uint32) block.Vec3 { return block.UnpackDirection(bits).Vec3() })
	if g.Normals != nil {
		g.Tangents = convert(m.Tangents, n, meshTangent)
	}
}

// meshTangent returns a stored tangent with a w of 1 or -1.
func meshTangent(bits uint32) block.Vec4 {
	tangent := block.UnpackDirection(bits)
	tangent[3] = float32(math.Copysign(1, float64(tangent[3])))
	return tangent
}
