package describe

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/spt"
)

// longestPayload is the most bytes of a tree's payload that facts spell out.
const longestPayload = 32

// Payload spells what follows a tag: in hex if it is short, and otherwise as its hash.
func Payload(stored []byte) string {
	if len(stored) > longestPayload {
		return Hash(stored)
	}
	return hex.EncodeToString(stored)
}

// Payloads returns the payload of each entry that has one, by the offset of its tag.
func Payloads(tree *spt.Tree) map[int64]string {
	payloads := make(map[int64]string, len(tree.Entries))
	for _, e := range tree.Entries {
		if len(e.Payload) > 0 {
			payloads[e.Offset] = Payload(e.Payload)
		}
	}
	return payloads
}

// BillboardFacts describes the quad that stands in for a tree. Y is up.
type BillboardFacts struct {
	Positions      [4][]factFloat `json:"positions"`
	Normals        [4][]factFloat `json:"normals"`
	UVs            [4][]factFloat `json:"uvs"`
	Indices        [6]uint16      `json:"indices"`
	Pivot          [3]factFloat   `json:"pivot"`
	Center         []factFloat    `json:"center"`
	Radius         factFloat      `json:"radius"`
	Bounds         *boxFacts      `json:"bounds,omitempty"`
	Mode           uint16         `json:"mode"`
	Wind           [2]factFloat   `json:"wind"`
	Texture        string         `json:"texture"`
	TwoSided       bool           `json:"two_sided"`
	AlphaThreshold factFloat      `json:"alpha_threshold"`
}

type boxFacts struct {
	Center      []factFloat `json:"center"`
	HalfExtents []factFloat `json:"half_extents"`
}

// Billboard describes the stand-in for a tree, which may be nil, and its record. It turns about its origin.
func Billboard(tree *spt.Tree, record spt.Record) BillboardFacts {
	p := spt.NewPlaceholder(tree, record)
	facts := BillboardFacts{
		Indices: p.Indices, Center: factFloats(p.Center[:]), Radius: factFloat(p.Radius), Mode: p.BillboardMode,
		Wind:    [2]factFloat{factFloat(p.WindResponse), factFloat(p.WindStiffness)},
		Texture: Text(text.Fold(p.Texture)), TwoSided: p.Material.TwoSided,
		AlphaThreshold: factFloat(p.Material.AlphaThreshold),
	}
	for i := range p.Positions {
		facts.Positions[i] = factFloats(p.Positions[i][:])
		facts.Normals[i] = factFloats(p.Normals[i][:])
		facts.UVs[i] = factFloats(p.UVs[i][:])
	}
	if box := p.SceneBound; box != nil {
		facts.Bounds = &boxFacts{Center: factFloats(box.Center[:]), HalfExtents: factFloats(box.HalfExtents[:])}
	}
	return facts
}

// TreeRecord returns the fields that shape a billboard, if the record is a TREE with a SpeedTree model. They lie
// alike in every game that has such trees, so the game need not be known.
func TreeRecord(record esm.Record) (tree spt.Record, ok bool) {
	if record.Type != "TREE" {
		return tree, false
	}
	for s := range record.Subrecords() {
		var corners [2][3]int16
		var size [2]float32
		switch {
		case s.Type == "MODL":
			ok = text.Extension(s.Text()) == ".spt"
		case s.Type == "ICON":
			tree.Icon = s.Text()
		case s.Type == "MODB":
			holds(s, &tree.BoundRadius)
		case s.Type == "BNAM" && holds(s, &size):
			tree.BillboardSize = &size
		case s.Type == "OBND" && holds(s, &corners):
			tree.Bounds = new([2][3]float32)
			for axis := range 3 {
				tree.Bounds[0][axis], tree.Bounds[1][axis] = float32(corners[0][axis]), float32(corners[1][axis])
			}
		}
	}
	return tree, ok
}

// holds decodes the start of a subrecord into a value, and reports whether it is long enough.
func holds[T any](s esm.Subrecord, value *T) bool {
	_, err := binary.Decode(s.Data, binary.LittleEndian, value)
	return err == nil
}
