package raster

import (
	"image"
	"math"
)

// triangleID is a chunk's number times chunkSize, plus the place in the chunk.
type triangleID uint32

const noTriangle = ^triangleID(0)

// corner is a vertex in homogeneous pixel coordinates. Nothing is divided by w, so a triangle that passes
// behind the camera needs no splitting: the near plane is one more edge.
type corner struct{ x, y, z, w float64 }

// line is the function a×x + b×y + c of a position in the picture.
type line struct{ a, b, c float64 }

// through returns the line that is zero at two corners. The conversions forbid fused multiplication, so that swapping
// the corners negates the line exactly and neighbouring triangles leave neither gap nor overlap.
func through(p, q *corner) line {
	return line{
		float64(p.y*q.w) - float64(p.w*q.y),
		float64(p.w*q.x) - float64(p.x*q.w),
		float64(p.x*q.y) - float64(p.y*q.x),
	}
}

func (l line) at(x, y float64) float64 { return l.a*x + l.b*y + l.c }
func (l line) scale(s float64) line    { return line{l.a * s, l.b * s, l.c * s} }

// triangle is a projected triangle.
type triangle struct {
	*instance
	id      triangleID
	index   [3]uint32
	corners [3]corner
	edges   [3]line // each is positive inside, and zero on the edge opposite its corner
	det     float64 // negative for an anticlockwise triangle
	box     image.Rectangle

	u, v, alpha vec // at the three corners; see loadCoverage
}

// project fills t, and reports whether the triangle can show within the rectangle.
func (p *pass) project(t *triangle, id triangleID, within image.Rectangle) bool {
	c := &p.chunks[id/chunkSize]
	t.instance, t.id = &p.instances[c.instance], id
	t.index = t.Triangles[int(c.first)+int(id%chunkSize)]
	m := &t.toScreen
	for k, i := range t.index {
		if uint64(i) >= uint64(len(t.Positions)) {
			return false
		}
		v := &t.Positions[i]
		x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
		t.corners[k] = corner{
			m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13],
			m[2]*x + m[6]*y + m[10]*z + m[14], m[3]*x + m[7]*y + m[11]*z + m[15],
		}
	}
	a, b, d := &t.corners[0], &t.corners[1], &t.corners[2]
	first := through(b, d)
	t.det = first.a*a.x + first.b*a.y + first.c*a.w
	if size := math.Abs(t.det); !(size > 0 && size <= math.MaxFloat64) ||
		t.backFacing() && !t.Surface.TwoSided || !t.bound(within) {
		return false
	}
	sign := math.Copysign(1, t.det)
	t.edges = [3]line{first.scale(sign), through(d, a).scale(sign), through(a, b).scale(sign)}
	return true
}

func (t *triangle) backFacing() bool { return t.det > 0 != t.mirrored }

// bound sets the box, and reports whether it holds any pixel.
func (t *triangle) bound(within image.Rectangle) bool {
	a, b, c := &t.corners[0], &t.corners[1], &t.corners[2]
	if a.z < 0 && b.z < 0 && c.z < 0 {
		return false
	}
	t.box = within
	if a.w <= 0 || b.w <= 0 || c.w <= 0 {
		return true
	}
	t.box.Min.Y, t.box.Max.Y = extent(a.y/a.w, b.y/b.w, c.y/c.w, within.Min.Y, within.Max.Y)
	if t.box.Min.Y >= t.box.Max.Y {
		return false
	}
	t.box.Min.X, t.box.Max.X = extent(a.x/a.w, b.x/b.w, c.x/c.w, within.Min.X, within.Max.X)
	return t.box.Min.X < t.box.Max.X
}

// extent returns the pixels between low and high that three coordinates span.
func extent(a, b, c float64, low, high int) (first, end int) {
	if a > b {
		a, b = b, a
	}
	if c < a {
		a = c
	} else if c > b {
		b = c
	}
	return ceilWithin(a-1, low, high), ceilWithin(b, low, high)
}

// across returns the line that gives value/w, for a value known at the three corners.
func (t *triangle) across(v0, v1, v2 float64) line {
	e := &t.edges
	return line{
		v0*e[0].a + v1*e[1].a + v2*e[2].a,
		v0*e[0].b + v1*e[1].b + v2*e[2].b,
		v0*e[0].c + v1*e[1].c + v2*e[2].c,
	}.scale(1 / math.Abs(t.det))
}

// weights returns each corner's share of the point seen at a position, corrected for perspective.
func (t *triangle) weights(x, y float64) vec {
	a, b, c := t.edges[0].at(x, y), t.edges[1].at(x, y), t.edges[2].at(x, y)
	s := 1 / (a + b + c)
	return vec{float32(a * s), float32(b * s), float32(c * s)}
}

// loadCoverage reads the attributes that decide alpha.
func (t *triangle) loadCoverage() {
	s, i := t.Surface, &t.index
	t.u, t.v, t.alpha = vec{}, vec{}, grey(s.Color[3])
	if uv := t.UVs; uv != nil {
		t.u = vec{uv[i[0]][0], uv[i[1]][0], uv[i[2]][0]}.scale(s.UVScale[0]).add(grey(s.UVOffset[0]))
		t.v = vec{uv[i[0]][1], uv[i[1]][1], uv[i[2]][1]}.scale(s.UVScale[1]).add(grey(s.UVOffset[1]))
	}
	if c := t.Colors; c != nil {
		t.alpha = vec{float32(c[i[0]][3]), float32(c[i[1]][3]), float32(c[i[2]][3])}.scale(s.Color[3] / 255)
	}
}

// footprint returns where the pixel at a position, whose weights are given, lies in the textures.
func (t *triangle) footprint(x, y float64, w vec) footprint {
	e := &t.edges
	s := 1 / (e[0].at(x, y) + e[1].at(x, y) + e[2].at(x, y))
	right := vec{float32(e[0].a * s), float32(e[1].a * s), float32(e[2].a * s)}
	down := vec{float32(e[0].b * s), float32(e[1].b * s), float32(e[2].b * s)}
	u, v := w.dot(t.u), w.dot(t.v)
	du, dv := t.u.sub(grey(u)), t.v.sub(grey(v))
	return footprint{u, v, right.dot(du), right.dot(dv), down.dot(du), down.dot(dv)}
}
