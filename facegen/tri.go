package facegen

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/internal/wire"
)

// TRI is a mesh with named morphs.
type TRI struct {
	Positions [][3]float32
	Triangles [][3]uint32
	Quads     [][4]uint32

	// UVs has one entry for each position, unless UVTriangles and UVQuads index it for each face.
	UVs         [][2]float32
	UVTriangles [][3]uint32
	UVQuads     [][4]uint32

	Morphs   []Morph
	Warnings []diag.Warning
}

// Morph returns the first morph with the name, in any letter case, or nil.
func (t *TRI) Morph(name string) *Morph {
	name = text.Fold(name)
	if i := slices.IndexFunc(t.Morphs, func(m Morph) bool { return text.Fold(m.Name) == name }); i >= 0 {
		return &t.Morphs[i]
	}
	return nil
}

type triHeader struct {
	vertices, triangles, quads, vertexLabels, surfaceLabels, uvs, flags, dense, sparse, targets uint32
}

const (
	flagUVs        = 1
	flagWideLabels = 2
)

var triFlags = map[uint32]string{flagUVs: "uvs", flagWideLabels: "wide-labels"}

type triReader struct {
	*reader
	counts  triHeader
	tri     TRI
	targets [][3]float32 // those that no sparse morph has taken yet
}

// ParseTRI reads a .tri file. It passes over labelled points, which the games do not use. BodySlide's file of that
// extension gives an error that matches [errors.ErrUnsupported].
func ParseTRI(data []byte) (*TRI, error) { return readTRI(newReader(data)) }

func readTRI(file *reader) (*TRI, error) {
	r := &triReader{reader: file}
	if err := r.header(KindTRI, r.readCounts); err != nil {
		return nil, err
	}
	t, h := &r.tri, r.counts
	t.Positions = readPoints(file, "vertices", h.vertices, 12, readPosition)
	r.targets = readPoints(file, "morph_targets", h.targets, 12, readPosition)
	t.Triangles, t.Quads = r.faces("", h.vertices)
	readList(file, "vertex_labels", h.vertexLabels, 8, r.vertexLabel)
	readList(file, "surface_labels", h.surfaceLabels, 20, r.surfaceLabel)
	if h.flags&flagUVs != 0 {
		t.UVs = readPoints(file, "uvs", cmp.Or(h.uvs, h.vertices), 8, readUV)
	}
	if h.flags&flagUVs != 0 && h.uvs > 0 {
		t.UVTriangles, t.UVQuads = r.faces("uv_", h.uvs)
	}
	t.Morphs = readList(file, "morphs", h.dense, 8, r.denseMorph)
	t.Morphs = append(t.Morphs, readList(file, "sparse_morphs", h.sparse, 8, r.sparseMorph)...)
	trailing, err := r.finish()
	if err != nil {
		return nil, err
	}
	t.Warnings = append(t.Warnings, trailing...)
	return t, nil
}

func (r *triReader) readCounts() {
	h := &r.counts
	h.vertices = r.Framing("vertex_count").U32()
	h.triangles = r.Framing("triangle_count").U32()
	h.quads = r.Framing("quad_count").U32()
	h.vertexLabels = r.Framing("vertex_label_count").U32()
	h.surfaceLabels = r.Framing("surface_label_count").U32()
	h.uvs = r.Framing("uv_count").U32()
	h.flags = r.Field("flags").U32()
	r.Means(func() string { return wire.FlagNames(h.flags, triFlags) })
	h.dense = r.Framing("morph_count").U32()
	h.sparse = r.Framing("sparse_morph_count").U32()
	h.targets = r.Framing("morph_target_count").U32()
}

func readPosition(r *wire.Reader) [3]float32 {
	return [3]float32{r.Field("x").F32(), r.Field("y").F32(), r.Field("z").F32()}
}

func readUV(r *wire.Reader) [2]float32 { return [2]float32{r.Field("u").F32(), r.Field("v").F32()} }

func readTriangle(r *wire.Reader) [3]uint32 {
	return [3]uint32{r.Field("v1").U32(), r.Field("v2").U32(), r.Field("v3").U32()}
}

func readQuad(r *wire.Reader) [4]uint32 {
	first := readTriangle(r)
	return [4]uint32{first[0], first[1], first[2], r.Field("v4").U32()}
}

// faces reads the triangles and the quads, whose corners index a list of n points.
func (r *triReader) faces(prefix string, n uint32) ([][3]uint32, [][4]uint32) {
	offset := r.Offset()
	triangles := readPoints(r.reader, prefix+"triangles", r.counts.triangles, 12, readTriangle)
	r.checkIndices(offset, n)
	offset = r.Offset()
	quads := readPoints(r.reader, prefix+"quads", r.counts.quads, 16, readQuad)
	r.checkIndices(offset, n)
	return triangles, quads
}

// checkIndices looks at the indices that have been read from an offset on. It warns of the file's first that is not
// below n.
func (r *triReader) checkIndices(offset int64, n uint32) {
	for ; offset < r.Offset() && len(r.tri.Warnings) == 0; offset += 4 {
		if index := binary.LittleEndian.Uint32(r.data[offset:]); index >= n {
			warning := diag.Warnf(WarnIndex, offset, "the %s have index %d in a list of %d", r.What, index, n)
			r.tri.Warnings = append(r.tri.Warnings, warning)
		}
	}
}

func (r *triReader) name() string {
	length := r.Count(r.Framing("name_length").U32(), 1)
	return string(r.Field("name").Text(length))
}

func (r *triReader) vertexLabel() string {
	r.Field("vertex").U32()
	return r.name()
}

func (r *triReader) surfaceLabel() string {
	r.Field("face").U32()
	r.Field("position").Run(3, field.F32)
	if r.counts.flags&flagWideLabels == 0 {
		return r.name()
	}
	length := r.Count(r.Framing("name_length").U32(), 2)
	r.Field("wide_name").Run(length, field.U16)
	return ""
}

func (r *triReader) denseMorph() Morph {
	m := Morph{Offset: r.Offset(), Name: r.name()}
	m.readDifferences(r.Reader, r.counts.vertices)
	return m
}

// sparseMorph reads the indices of the vertices that move. Their targets are the next ones not yet taken.
func (r *triReader) sparseMorph() Morph {
	m := Morph{Offset: r.Offset(), Name: r.name(), Sparse: true}
	n := r.Count(r.Framing("vertex_count").U32(), 4)
	if n > len(r.targets) {
		r.Failf("morph %.40q moves %d vertices, and %d targets are left", m.Name, n, len(r.targets))
		return m
	}
	offset, indices := r.Offset(), r.Field("vertices").Run(n, field.U32)
	r.checkIndices(offset, r.counts.vertices)
	m.moves = make([]move, 0, n)
	for i, to := range r.targets[:n] {
		if vertex := binary.LittleEndian.Uint32(indices[4*i:]); vertex < r.counts.vertices {
			from := r.tri.Positions[vertex]
			m.moves = append(m.moves, move{int(vertex), [3]float32{to[0] - from[0], to[1] - from[1], to[2] - from[2]}})
		}
	}
	r.targets = r.targets[n:]
	return m
}
