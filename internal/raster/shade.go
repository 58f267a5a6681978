package raster

import "image"

// face is a triangle with its attributes in the camera's space.
type face struct {
	triangle
	positions, normals, tangents, colors [3]vec
	flat                                 vec // the normal of its plane, on the camera's side
	handedness                           float32
}

// paint is a triangle's colour within one pixel.
type paint struct {
	id    triangleID
	x, y  float64 // the sum of the positions of the samples that see it
	count int
	color vec
	alpha float32
	blend Blend
}

// shader turns tiles into pixels for one worker.
type shader struct {
	pass    *pass
	lights  *lighting
	picture *image.RGBA
	faces   [512]face // by the low bits of their ID
	paints  []paint
}

func (s *shader) resolve(t *tile) {
	b := s.lights.backdrop
	for y := t.box.Min.Y; y < t.box.Max.Y; y++ {
		for x := t.box.Min.X; x < t.box.Max.X; x++ {
			pixel := s.picture.Pix[s.picture.PixOffset(x, y):][:4]
			pixel[0], pixel[1], pixel[2], pixel[3] = b.R, b.G, b.B, 255
			at := (y-t.box.Min.Y)*maxSamples*tileWidth + x - t.box.Min.X
			if t.empty || !s.gather(t, at, x, y) {
				continue
			}
			for i := range s.paints {
				s.shade(&s.paints[i])
			}
			c := s.compose(t, at)
			pixel[0], pixel[1], pixel[2] = encode(c.x), encode(c.y), encode(c.z)
		}
	}
}

// paintOf returns the pixel's paint for a triangle, adding one if there is none.
func (s *shader) paintOf(id triangleID) *paint {
	for i := range s.paints {
		if s.paints[i].id == id {
			return &s.paints[i]
		}
	}
	s.paints = append(s.paints, paint{id: id})
	return &s.paints[len(s.paints)-1]
}

// visibleLayers returns a sample's transparent fragments that lie before its opaque one.
func (t *tile) visibleLayers(i int) []fragment {
	n := t.counts[i]
	for n > 0 && t.layers[i][n-1].depth >= t.opaque[i].depth+tie {
		n--
	}
	return t.layers[i][:n]
}

// gather lists the triangles that a pixel sees, and reports whether there are any.
func (s *shader) gather(t *tile, at, x, y int) bool {
	s.paints = s.paints[:0]
	for k, offset := range eightSamples {
		i := at + k*tileWidth
		sx, sy := float64(x)+offset, float64(y)+(float64(k)+0.5)/maxSamples
		if id := t.opaque[i].id; id != noTriangle {
			s.paintOf(id).seenAt(sx, sy)
		}
		for _, f := range t.visibleLayers(i) {
			s.paintOf(f.id).seenAt(sx, sy)
		}
	}
	return len(s.paints) > 0
}

func (p *paint) seenAt(x, y float64) { p.x, p.y, p.count = p.x+x, p.y+y, p.count+1 }

// compose blends each sample of a pixel from back to front, and returns their mean.
func (s *shader) compose(t *tile, at int) vec {
	var sum vec
	for k := range maxSamples {
		i := at + k*tileWidth
		c := s.lights.background
		if id := t.opaque[i].id; id != noTriangle {
			c = s.paintOf(id).color
		}
		layers := t.visibleLayers(i)
		for n := len(layers) - 1; n >= 0; n-- {
			switch p := s.paintOf(layers[n].id); p.blend {
			case Add:
				c = c.add(p.color.scale(p.alpha))
				c = vec{saturate(c.x), saturate(c.y), saturate(c.z)}
			case Multiply:
				c = c.mul(p.color)
			default:
				c = c.mix(p.color, p.alpha)
			}
		}
		sum = sum.add(c)
	}
	return sum.scale(1.0 / maxSamples)
}

func (s *shader) face(id triangleID) *face {
	f := &s.faces[int(id)%len(s.faces)]
	if f.instance != nil && f.id == id {
		return f
	}
	s.pass.project(&f.triangle, id, s.picture.Rect)
	f.loadCoverage()
	tint := from32(f.Surface.Color.Vec3())
	for k, i := range f.index {
		f.positions[k], f.colors[k] = apply(&f.toView, from32(f.Positions[i]), 1), tint
		if f.Colors != nil {
			f.colors[k] = tint.mul(decode(f.Colors[i][0], f.Colors[i][1], f.Colors[i][2]))
		}
		if f.Tangents != nil {
			f.tangents[k] = apply(&f.toView, from32(f.Tangents[i].Vec3()), 0).unit()
			f.handedness = f.Tangents[i][3]
		}
	}
	f.flat = f.positions[1].sub(f.positions[0]).unit().cross(f.positions[2].sub(f.positions[0]).unit()).unit()
	if f.det > 0 {
		f.flat, f.handedness = f.flat.scale(-1), -f.handedness
	}
	for k, i := range f.index {
		f.normals[k] = f.flat
		if f.Normals != nil {
			f.normals[k] = apply(&f.toView, from32(f.Normals[i]), 0).unit()
			if f.backFacing() {
				f.normals[k] = f.normals[k].scale(-1)
			}
		}
	}
	return f
}

// shade colours a paint at the middle of its samples, which is always inside the triangle.
func (s *shader) shade(p *paint) {
	f := s.face(p.id)
	surface := f.Surface
	x, y := p.x/float64(p.count), p.y/float64(p.count)
	w := f.weights(x, y)
	spot := f.footprint(x, y, w)
	base, alpha := weigh(&f.colors, w), w.dot(f.alpha)
	if surface.Base != nil {
		t := surface.Base.sample(&spot, surface)
		base, alpha = base.mul(decode(t.rgb())), alpha*t.alpha()
	}
	if !surface.Unlit {
		normal := weigh(&f.normals, w).unit()
		if surface.Normal != nil && f.Tangents != nil {
			normal = bend(normal, weigh(&f.tangents, w), f.handedness, surface.Normal.sample(&spot, surface))
		}
		glow := from32(surface.Emissive)
		if surface.Glow != nil {
			glow = glow.mul(decode(surface.Glow.sample(&spot, surface).rgb()))
		}
		lit := s.lights.shade(surface, base, weigh(&f.positions, w), normal, f.flat, float32(x), float32(y))
		base = compress(lit.add(glow))
	}
	p.color = vec{saturate(base.x), saturate(base.y), saturate(base.z)}
	p.alpha = saturate(alpha)
	p.blend = surface.Blend
}

// bend applies a texel of a normal map.
func bend(normal, tangent vec, handedness float32, t texel) vec {
	r, g, b := t.rgb()
	v := vec{float32(r), float32(g), float32(b)}.sub(grey(127.5))
	return tangent.scale(v.x).add(normal.cross(tangent).scale(v.y * handedness)).add(normal.scale(v.z)).unit()
}

// compress brings bright colours smoothly below 1 and keeps their hue.
func compress(c vec) vec {
	const knee = 0.7
	peak := max(c.x, c.y, c.z)
	if peak <= knee {
		return c
	}
	over := peak - knee
	return c.scale((knee + (1-knee)*over/(over+1-knee)) / peak)
}
