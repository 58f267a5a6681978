package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// cutter copies a quad's mesh without what lies over the loaded cells.
type cutter struct {
	mesh  *Mesh
	cells []mgl32.Vec2 // for each vertex, where it lies, in cells from the quad's corner
	holes uint16
	spare *int // vertices that clipping may still add to the model
}

// cut returns a mesh of the quad, whose node has the given transform, without the parts over its holes. Flat land has
// triangles that span several cells, so they are clipped and not just dropped.
func (q quad) cut(source *Mesh, global Transform, spare *int) *Mesh {
	c := cutter{holes: q.holes, spare: spare, mesh: &Mesh{
		Name: source.Name, Positions: slices.Clone(source.Positions), Normals: slices.Clone(source.Normals),
		UVs: slices.Clone(source.UVs), Colors: slices.Clone(source.Colors),
	}}
	if q.Objects {
		global.Translation = global.Translation.Sub(cornerOf(q.Corner).Translation)
	}
	for _, p := range source.Positions {
		c.cells = append(c.cells, global.Point(p).Vec2().Mul(1.0/cellSize))
	}
	for _, t := range source.Triangles {
		c.triangle(t)
	}
	c.mesh.tidy()
	return c.mesh
}

// reach returns the first and the last cell that a triangle covers along an axis. What overhangs the quad counts with
// the cell at its edge.
func (c *cutter) reach(t [3]uint32, axis int) (first, last int) {
	a, b, d := c.cells[t[0]][axis], c.cells[t[1]][axis], c.cells[t[2]][axis]
	first = int(within(min(a, b, d), quadCells-1))
	return first, max(first, int(math.Ceil(float64(within(max(a, b, d), quadCells))))-1)
}

// triangle keeps a triangle that touches no hole. Of any other it keeps the part in each cell that is no hole.
func (c *cutter) triangle(t [3]uint32) {
	west, east := c.reach(t, 0)
	south, north := c.reach(t, 1)
	var covered uint16
	for y := south; y <= north; y++ {
		covered |= (1<<(east+1) - 1<<west) << (y * quadCells)
	}
	if covered&c.holes == 0 {
		c.mesh.Triangles = append(c.mesh.Triangles, t)
		return
	}
	for cell := range quadCells * quadCells {
		if (covered&^c.holes)>>cell&1 == 0 || *c.spare <= 0 {
			continue
		}
		polygon := t[:]
		for axis, at := range [2]int{cell % quadCells, cell / quadCells} {
			if at > 0 {
				polygon = c.clip(polygon, axis, float32(at), 1)
			}
			if at < quadCells-1 {
				polygon = c.clip(polygon, axis, float32(at+1), -1)
			}
		}
		for i := 2; i < len(polygon); i++ {
			c.mesh.Triangles = append(c.mesh.Triangles, [3]uint32{polygon[0], polygon[i-1], polygon[i]})
		}
	}
}

// clip returns the part of a convex polygon on one side of a line of the grid.
func (c *cutter) clip(polygon []uint32, axis int, line, side float32) (kept []uint32) {
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		here, there := side*(c.cells[from][axis]-line), side*(c.cells[to][axis]-line)
		if here >= 0 {
			kept = append(kept, from)
		}
		if here*there < 0 {
			kept = append(kept, c.between(from, to, here/(here-there)))
		}
	}
	return kept
}

// between adds a vertex at a share of the way from one to another.
func (c *cutter) between(from, to uint32, share float32) uint32 {
	m := c.mesh
	*c.spare--
	c.cells = appendBetween(c.cells, from, to, share)
	m.Positions = appendBetween(m.Positions, from, to, share)
	m.Normals = appendBetween(m.Normals, from, to, share)
	m.UVs = appendBetween(m.UVs, from, to, share)
	if m.Colors != nil {
		var color [4]uint8
		for i := range color {
			color[i] = uint8(float32(m.Colors[from][i])*(1-share) + float32(m.Colors[to][i])*share)
		}
		m.Colors = append(m.Colors, color)
	}
	return uint32(len(c.cells) - 1)
}

func appendBetween[V interface {
	Add(V) V
	Mul(float32) V
}](values []V, from, to uint32, share float32) []V {
	if values == nil {
		return nil
	}
	return append(values, values[from].Mul(1-share).Add(values[to].Mul(share)))
}
