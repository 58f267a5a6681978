package facegen

import "github.com/byrokit/byrokit/diag"

// EGM holds the modes of a head's shape.
type EGM struct {
	Vertices   int    // the mesh's, and then the targets of its sparse morphs
	Basis      uint32 // names the statistical model that the modes belong to
	Symmetric  []Morph
	Asymmetric []Morph
	Warnings   []diag.Warning
}

// ParseEGM reads an .egm file.
func ParseEGM(data []byte) (*EGM, error) { return newReader(data).egm() }

func (r *reader) egm() (*EGM, error) {
	var e EGM
	var vertices, symmetric, asymmetric uint32
	err := r.header(KindEGM, func() {
		vertices = r.Framing("vertex_count").U32()
		symmetric = r.Framing("symmetric_count").U32()
		asymmetric = r.Framing("asymmetric_count").U32()
		e.Basis = r.Field("basis").U32()
	})
	if err != nil {
		return nil, err
	}
	mode := func() Morph {
		m := Morph{Offset: r.Offset()}
		m.readDifferences(r.Reader, vertices)
		return m
	}
	e.Vertices = int(vertices)
	e.Symmetric = readList(r, "symmetric_modes", symmetric, 4, mode)
	e.Asymmetric = readList(r, "asymmetric_modes", asymmetric, 4, mode)
	e.Warnings, err = r.finish()
	if err != nil {
		return nil, err
	}
	return &e, nil
}

// Apply adds each mode to positions at its weight: a character's FGGS and FGGA fields hold the two lists.
// Missing weights count as 0, and extra ones are ignored.
func (e *EGM) Apply(positions [][3]float32, symmetric, asymmetric []float32) {
	for i := range min(len(symmetric), len(e.Symmetric)) {
		e.Symmetric[i].Apply(positions, symmetric[i])
	}
	for i := range min(len(asymmetric), len(e.Asymmetric)) {
		e.Asymmetric[i].Apply(positions, asymmetric[i])
	}
}
