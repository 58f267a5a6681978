package facegen

import (
	"encoding/binary"
	"iter"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

// Morph moves the vertices of a mesh, in the mesh's own space.
type Morph struct {
	Name   string // bytes from the file; empty in an [EGM]
	Offset int64  // in the file
	// Sparse is set if the file lists the vertices that move and where they go, as for blinking and looking aside.
	// Otherwise it has a difference for every vertex.
	Sparse bool

	scale       float32
	differences []byte // three int16 for each vertex
	moves       []move
}

type move struct {
	vertex int
	delta  [3]float32
}

const differenceSize = 6

func (m *Morph) readDifferences(r *wire.Reader, vertices uint32) {
	m.scale = r.Field("scale").F32()
	m.differences = r.Field("differences").Run(3*r.Count(vertices, differenceSize), field.I16)
	r.Means(func() string { return "x, y and z for each vertex, to be multiplied by the scale" })
}

// Deltas yields the index of each vertex that the morph covers, and how far it moves at weight 1.
func (m *Morph) Deltas() iter.Seq2[int, [3]float32] {
	return func(yield func(int, [3]float32) bool) {
		for _, move := range m.moves {
			if !yield(move.vertex, move.delta) {
				return
			}
		}
		scale := m.scale
		if !acts(scale) {
			scale = 0 // Exporters divide by the largest difference, which is 0 in a morph that does nothing.
		}
		for i := range len(m.differences) / differenceSize {
			var delta [3]float32
			for axis := range delta {
				stored := binary.LittleEndian.Uint16(m.differences[i*differenceSize+2*axis:])
				delta[axis] = scale * float32(int16(stored))
			}
			if !yield(i, delta) {
				return
			}
		}
	}
}

// Apply adds the morph to positions, at a weight where 1 is the whole morph. It passes over vertices that positions
// lacks: an [EGM] also covers the targets of the sparse morphs, which follow the mesh's own vertices.
// A weight that is not finite does nothing.
func (m *Morph) Apply(positions [][3]float32, weight float32) {
	if !acts(weight) {
		return
	}
	for i, delta := range m.Deltas() {
		if i < len(positions) {
			p := &positions[i]
			p[0], p[1], p[2] = p[0]+weight*delta[0], p[1]+weight*delta[1], p[2]+weight*delta[2]
		}
	}
}
