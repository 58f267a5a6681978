package scene

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/esm"
)

// The materials of a box that stands for a missing model. Its sides are faint, because the box of a room or a wall
// holds much that must still be seen.
var (
	boxEdges = boxMaterial(1, BlendNone)
	boxSides = boxMaterial(0.08, BlendAlpha)
)

func boxMaterial(alpha float32, blend BlendMode) *Material {
	m := DefaultMaterial()
	m.Name = "Missing model"
	m.Color, m.Unlit = mgl32.Vec3{1, 0.55, 0.15}, true
	m.Alpha, m.Blend = alpha, blend
	return &m
}

// boundsOf returns the corners of a record's box. It reports false if the record gives no size, as many in mods do.
func boundsOf(record *esm.Summary) (low, high mgl32.Vec3, ok bool) {
	radius := record.BoundRadius // all that Oblivion has
	high = mgl32.Vec3{radius, radius, radius}
	low = high.Mul(-1)
	if b := record.Bounds; b != nil && b.Min != b.Max {
		low, high = b.Min, b.Max
	}
	for i := range 3 {
		low[i], high[i] = min(low[i], high[i]), max(low[i], high[i])
	}
	return low, high, low != high && isSane(low[:]...) && isSane(high[:]...)
}

// boxModel returns a box of a record's bounds, with solid edges and faint sides, or nil if the record has none.
func boxModel(record *esm.Summary) *Model {
	low, high, ok := boundsOf(record)
	if !ok {
		return nil
	}
	sides, edges := &Mesh{Name: "Sides"}, &Mesh{Name: "Edges"}
	sides.addBox(low, high)
	// An edge is a thin bar. Its width grows more slowly than the box, so that large and small ones look alike.
	reach := sqrt(high.Sub(low).Len()) / 14
	margin := mgl32.Vec3{reach, reach, reach}
	for corner := range 8 {
		for axis := range 3 {
			if next := corner | 1<<axis; next != corner {
				edges.addBox(boxCorner(low, high, corner).Sub(margin), boxCorner(low, high, next).Add(margin))
			}
		}
	}
	sides.tidy()
	edges.tidy()
	return &Model{Name: "Missing model", Nodes: []Node{
		{Name: edges.Name, Parent: NoNode, Block: -1, Local: Identity(), Mesh: edges, Material: boxEdges},
		{Name: sides.Name, Parent: NoNode, Block: -1, Local: Identity(), Mesh: sides, Material: boxSides},
	}}
}

// boxCorner returns one of a box's eight corners. Bits 0 to 2 of its number choose the high side in X, Y and Z.
func boxCorner(low, high mgl32.Vec3, number int) mgl32.Vec3 {
	for axis := range 3 {
		if number>>axis&1 != 0 {
			low[axis] = high[axis]
		}
	}
	return low
}

// addBox adds the six sides of a box, facing outwards.
func (m *Mesh) addBox(low, high mgl32.Vec3) {
	first := uint32(len(m.Positions))
	for corner := range 8 {
		m.Positions = append(m.Positions, boxCorner(low, high, corner))
	}
	sides := [][4]uint32{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}
	for _, side := range sides {
		a, b, c, d := first+side[0], first+side[1], first+side[2], first+side[3]
		m.Triangles = append(m.Triangles, [3]uint32{a, b, c}, [3]uint32{a, c, d})
	}
}
