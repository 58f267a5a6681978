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
func ParseEGM(data []byte) (*EGM, error) {
	head, r, err := open(data, KindEGM)
	if err != nil {
		return nil, err
	}
	vertices, symmetric, asymmetric := head.U32(), head.U32(), head.U32()
	mode := func() Morph {
		m := Morph{Offset: r.Offset()}
		m.readDifferences(r, vertices)
		return m
	}
	e := &EGM{
		Vertices: int(vertices), Basis: head.U32(),
		Symmetric:  readList(r, "symmetric modes", symmetric, maxMorphs, 4, mode),
		Asymmetric: readList(r, "asymmetric modes", asymmetric, maxMorphs, 4, mode),
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	e.Warnings = trailing(r)
	return e, nil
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
