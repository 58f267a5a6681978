package raster

import "image"

const (
	// tie is how much farther a surface can be and still win by being drawn later, so that coinciding
	// ones do not fight.
	tie = 2e-6
	// decalLift brings decals forward.
	decalLift = 2e-4
)

// fragment is a triangle seen at a sample.
type fragment struct {
	depth float32
	id    triangleID
}

// tile holds what each sample in a part of the picture sees. Its rows are the rows of samples.
type tile struct {
	pass   *pass
	box    image.Rectangle
	empty  bool
	opaque []fragment
	layers [][maxLayers]fragment // the transparent fragments, nearest first; nil in a pass for depth alone
	counts []uint8               // of layers
	limits []line
}

func newTile(p *pass) *tile {
	n := tileWidth * tileHeight * len(p.pattern)
	t := &tile{pass: p, opaque: make([]fragment, n)}
	if len(p.pattern) > 1 {
		t.layers, t.counts = make([][maxLayers]fragment, n), make([]uint8, n)
	}
	return t
}

// fill draws the chunks that touch a rectangle.
func (t *tile) fill(box image.Rectangle, chunks []int) {
	if !t.empty {
		for i := range t.opaque {
			t.opaque[i] = fragment{1, noTriangle}
		}
		clear(t.counts)
	}
	t.box, t.empty = box, true
	var tri triangle
	for _, i := range chunks {
		if c := &t.pass.chunks[i]; int(c.left) >= box.Max.X || int(c.right) <= box.Min.X {
			continue
		}
		for id, end := t.pass.triangles(i); id < end; id++ {
			if t.pass.project(&tri, id, box) {
				t.empty = false
				t.draw(&tri)
			}
		}
	}
}

// limit collects the lines on whose positive side a triangle shows: its edges, the near plane and its object's cuts.
func (t *tile) limit(tri *triangle, depth line) {
	t.limits = append(t.limits[:0], tri.edges[:]...)
	if c := &tri.corners; c[0].z < 0 || c[1].z < 0 || c[2].z < 0 {
		t.limits = append(t.limits, depth)
	}
	for _, cut := range tri.cuts {
		var d [3]float64
		for k, i := range tri.index {
			p := &tri.Positions[i]
			d[k] = cut[0]*float64(p[0]) + cut[1]*float64(p[1]) + cut[2]*float64(p[2]) + cut[3]
		}
		if d[0] < 0 || d[1] < 0 || d[2] < 0 {
			t.limits = append(t.limits, tri.across(d[0], d[1], d[2]))
		}
	}
}

// span narrows a row of pixels to those whose sample is within the limits.
// A sample exactly on an edge belongs to the triangle to its right, or below it.
func (t *tile) span(y, offset float64, first, end int) (int, int) {
	for i := range t.limits {
		l := &t.limits[i]
		switch rest := l.b*y + l.c; {
		case l.a > 0:
			first = ceilWithin(-rest/l.a-offset, first, end)
		case l.a < 0:
			end = ceilWithin(-rest/l.a-offset, first, end)
		case rest < 0 || rest == 0 && l.b < 0:
			return first, first
		}
	}
	return first, end
}

// draw records a triangle at each sample of the tile where nothing opaque lies in front of it.
func (t *tile) draw(tri *triangle) {
	depth := tri.across(tri.corners[0].z, tri.corners[1].z, tri.corners[2].z)
	t.limit(tri, depth)
	if tri.Surface.Decal {
		depth.c -= decalLift
	}
	if tri.varies {
		tri.loadCoverage()
	}
	samples := t.pass.pattern
	step := 1 / float64(len(samples))
	for row := tri.box.Min.Y; row < tri.box.Max.Y; row++ {
		for k, offset := range samples {
			y := float64(row) + (float64(k)+0.5)*step
			first, end := t.span(y, offset, tri.box.Min.X, tri.box.Max.X)
			if first == end {
				continue
			}
			at := ((row-t.box.Min.Y)*len(samples)+k)*tileWidth + first - t.box.Min.X
			x := float64(first) + offset
			if tri.varies {
				t.drawVarying(tri, depth, x, y, at, end-first)
				continue
			}
			z, run := depth.at(x, y), t.opaque[at:at+end-first]
			for i := range run {
				if float32(z) < run[i].depth+tie {
					run[i] = fragment{float32(z), tri.id}
				}
				z += depth.a
			}
		}
	}
}

// drawVarying draws a run of samples that can each be dropped, transparent or opaque.
func (t *tile) drawVarying(tri *triangle, depth line, x, y float64, at, n int) {
	s := tri.Surface
	var mip *level
	if s.Base != nil && !s.Base.solid {
		// Samples are closer together than pixels, so they read a finer level, which keeps thin leaves and ropes.
		middle := x + float64(n-1)/2
		f := tri.footprint(middle, y, tri.weights(middle, y))
		_, _, long, _ := s.Base.axes(&f)
		mip = &s.Base.levels[s.Base.depth(long/4)>>8]
	}
	for i := at; i < at+n; i, x = i+1, x+1 {
		f := fragment{float32(depth.at(x, y)), tri.id}
		if !(f.depth < t.opaque[i].depth+tie) {
			continue
		}
		w := tri.weights(x, y)
		alpha := w.dot(tri.alpha)
		if mip != nil {
			alpha *= mip.bilinear(w.dot(tri.u), w.dot(tri.v), s).alpha()
		}
		switch level := uint8(saturate(alpha)*255 + 0.5); {
		case s.Rejects[level]:
		case s.Blend == Opaque || s.Blend == Over && level == 255:
			t.opaque[i] = f
		case t.layers != nil && (level > 0 || s.Blend == Multiply):
			t.insert(i, f)
		}
	}
}

// insert adds a transparent fragment to a sample's layers.
func (t *tile) insert(i int, f fragment) {
	layers, place := &t.layers[i], int(t.counts[i])
	for place > 0 && f.depth < layers[place-1].depth+tie {
		place--
	}
	if place < maxLayers {
		copy(layers[place+1:], layers[place:])
		layers[place] = f
		t.counts[i] = min(t.counts[i]+1, maxLayers)
	}
}
