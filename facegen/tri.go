package facegen

import (
	"bytes"
	"slices"

	"github.com/byrokit/byrokit/diag"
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

type triReader struct {
	*wire.Reader
	tri     TRI
	targets [][3]float32 // those that no sparse morph has taken yet
	warned  bool
}

// ParseTRI reads a .tri file. It passes over labelled points, which the games do not use. BodySlide's file of that
// extension gives an error that matches [errors.ErrUnsupported].
func ParseTRI(data []byte) (*TRI, error) {
	head, body, err := open(data, KindTRI)
	if err != nil {
		return nil, err
	}
	h := triHeader{head.U32(), head.U32(), head.U32(), head.U32(), head.U32(), head.U32(), head.U32(), head.U32(), head.U32(), head.U32()}
	r := &triReader{Reader: body}
	t := &r.tri
	t.Positions = readList(body, "vertices", h.vertices, maxPoints, 12, r.position)
	r.targets = readList(body, "morph targets", h.targets, maxPoints, 12, r.position)
	t.Triangles, t.Quads = r.faces(h, h.vertices)
	r.skipLabels(h)
	switch {
	case h.flags&flagUVs == 0:
	case h.uvs == 0:
		t.UVs = readList(body, "UVs", h.vertices, maxPoints, 8, r.uv)
	default:
		t.UVs = readList(body, "UVs", h.uvs, maxPoints, 8, r.uv)
		t.UVTriangles, t.UVQuads = r.faces(h, h.uvs)
	}
	t.Morphs = readList(body, "morphs", h.dense, maxMorphs, 8, func() Morph {
		m := Morph{Offset: r.Offset(), Name: r.label(1)}
		m.readDifferences(body, h.vertices)
		return m
	})
	t.Morphs = append(t.Morphs, readList(body, "sparse morphs", h.sparse, maxMorphs, 8, r.sparseMorph)...)
	if r.Err() != nil {
		return nil, r.Err()
	}
	t.Warnings = append(t.Warnings, trailing(body)...)
	return t, nil
}

func (r *triReader) position() [3]float32 { return [3]float32{r.F32(), r.F32(), r.F32()} }
func (r *triReader) uv() [2]float32       { return [2]float32{r.F32(), r.F32()} }

func (r *triReader) label(charSize int) string {
	label, _, _ := bytes.Cut(r.Bytes(r.Count(r.U32(), charSize)*charSize), []byte{0})
	return string(label)
}

// index reads an index, and warns of the file's first that is not below count.
func (r *triReader) index(count uint32) uint32 {
	i := r.U32()
	if i >= count && !r.warned {
		r.warned = true
		r.tri.Warnings = append(r.tri.Warnings, diag.Warnf(WarnIndex, r.Offset()-4, "the %s have index %d in a list of %d", r.What, i, count))
	}
	return i
}

func (r *triReader) faces(h triHeader, n uint32) ([][3]uint32, [][4]uint32) {
	return readList(r.Reader, "triangles", h.triangles, maxPoints, 12, func() [3]uint32 { return [3]uint32{r.index(n), r.index(n), r.index(n)} }),
		readList(r.Reader, "quads", h.quads, maxPoints, 16, func() [4]uint32 { return [4]uint32{r.index(n), r.index(n), r.index(n), r.index(n)} })
}

func (r *triReader) skipLabels(h triHeader) {
	skip := func(count uint32, placeSize, charSize int) {
		readList(r.Reader, "labels", count, maxMorphs, placeSize+4, func() string {
			r.Bytes(placeSize)
			return r.label(charSize)
		})
	}
	skip(h.vertexLabels, 4, 1)
	skip(h.surfaceLabels, 16, 1+int(h.flags&flagWideLabels)/flagWideLabels)
}

// sparseMorph reads the indices of the vertices that move. Their targets are the next ones not yet taken.
func (r *triReader) sparseMorph() Morph {
	m := Morph{Offset: r.Offset(), Name: r.label(1), Sparse: true}
	n := r.Count(r.U32(), 4)
	if n > len(r.targets) {
		r.Failf("morph %.40q moves %d vertices, and %d targets are left", m.Name, n, len(r.targets))
		return m
	}
	positions := r.tri.Positions
	m.moves = make([]move, 0, n)
	for _, to := range r.targets[:n] {
		if i := r.index(uint32(len(positions))); i < uint32(len(positions)) {
			from := positions[i]
			m.moves = append(m.moves, move{int(i), [3]float32{to[0] - from[0], to[1] - from[1], to[2] - from[2]}})
		}
	}
	r.targets = r.targets[n:]
	return m
}
