package raster

import (
	"context"
	"math"

	"github.com/byrokit/byrokit/internal/parallel"
)

const (
	occlusionSide  = 1280 // a larger picture shares the map's pixels
	occlusionTaps  = 8
	occlusionReach = 0.06 // of the scene's radius
)

// occlusionMap says how open to the sky the surface at each pixel is. It darkens corners and contacts,
// which is what gives shape to a scene whose textures are missing.
type occlusionMap struct {
	width, height int
	shrink        int
	reach         float32
	points        []vec // in the camera's space; z is 0 where nothing is seen
	open          []float32
}

// spirals holds a different set of taps in the unit disc for each pixel of a 4×4 block.
var spirals = func() (taps [16][occlusionTaps][2]float32) {
	const goldenAngle = 2.399963
	for i := range taps {
		for k := range taps[i] {
			n := float64(k*len(taps) + i*7%len(taps))
			sin, cos := math.Sincos(n * goldenAngle)
			radius := (n + 4) / float64(occlusionTaps*len(taps)+4)
			taps[i][k] = [2]float32{float32(cos * radius), float32(sin * radius)}
		}
	}
	return taps
}()

func newOcclusionMap(ctx context.Context, s *Scene, width, height, workers int) (*occlusionMap, error) {
	shrink := (max(width, height) + occlusionSide - 1) / occlusionSide
	m := &occlusionMap{
		width: max(width/shrink, 1), height: max(height/shrink, 1),
		shrink: shrink, reach: float32(s.Radius * occlusionReach),
	}
	depths, err := depthMap(ctx, s.Objects, s.Camera, m.width, m.height, workers)
	if err != nil {
		return nil, err
	}
	m.unproject(depths, &s.Camera)
	raw := depths
	m.open = make([]float32, len(depths))
	everyPixel := func(out []float32, value func(x, y int) float32) error {
		return parallel.For(ctx, workers, m.height, func(_, y int) {
			for x := range m.width {
				out[y*m.width+x] = 1
				if m.points[y*m.width+x].z != 0 {
					out[y*m.width+x] = value(x, y)
				}
			}
		})
	}
	if err := everyPixel(raw, func(x, y int) float32 { return m.measure(x, y, &s.Camera) }); err != nil {
		return nil, err
	}
	return m, everyPixel(m.open, func(x, y int) float32 { return m.blur(raw, x, y) })
}

func (m *occlusionMap) unproject(depths []float32, c *Camera) {
	m.points = make([]vec, len(depths))
	for i, depth := range depths {
		if depth >= 1 {
			continue
		}
		x := c.Left + (c.Right-c.Left)*(float64(i%m.width)+0.5)/float64(m.width)
		y := c.Top - (c.Top-c.Bottom)*(float64(i/m.width)+0.5)/float64(m.height)
		distance := c.Near + float64(depth)*(c.Far-c.Near)
		if c.Perspective {
			distance = c.Near * c.Far / (c.Far - float64(depth)*(c.Far-c.Near))
			x, y = x*distance, y*distance
		}
		m.points[i] = vec{float32(x), float32(y), float32(-distance)}
	}
}

func (m *occlusionMap) index(x, y int) int {
	return min(max(y, 0), m.height-1)*m.width + min(max(x, 0), m.width-1)
}

// slope returns the step to a neighbouring point, from the side that is more likely to be the same surface.
func (m *occlusionMap) slope(p vec, x, y, dx, dy int) vec {
	ahead := m.points[m.index(x+dx, y+dy)].sub(p)
	behind := p.sub(m.points[m.index(x-dx, y-dy)])
	if ahead.z*ahead.z < behind.z*behind.z {
		return ahead
	}
	return behind
}

// measure looks for nearby points that rise above the surface at a pixel.
func (m *occlusionMap) measure(x, y int, c *Camera) float32 {
	p := m.points[y*m.width+x]
	normal := m.slope(p, x, y, 0, 1).cross(m.slope(p, x, y, 1, 0)).unit()
	pixels := m.reach * float32(float64(m.width)/(c.Right-c.Left))
	if c.Perspective {
		pixels /= -p.z
	}
	pixels = saturate(pixels/occlusionSide) * occlusionSide
	var sum float32
	for _, tap := range &spirals[y%4*4+x%4] {
		other := m.points[m.index(x+int(tap[0]*pixels), y+int(tap[1]*pixels))]
		if other.z != 0 {
			to := other.sub(p)
			square := to.dot(to)
			sum += saturate(to.dot(normal)/sqrt(square)-0.15) * saturate(1-square/(4*m.reach*m.reach))
		}
	}
	return max(1-2.2*sum/occlusionTaps, 0.15)
}

// blur averages a 4×4 block, and so every set of taps, but not across a step in depth.
func (m *occlusionMap) blur(raw []float32, x, y int) float32 {
	depth := m.points[y*m.width+x].z
	var sum, count float32
	for row := max(y-1, 0); row < min(y+3, m.height); row++ {
		for i := row*m.width + max(x-1, 0); i < row*m.width+min(x+3, m.width); i++ {
			if step := m.points[i].z - depth; step*step < m.reach*m.reach/16 {
				sum, count = sum+raw[i], count+1
			}
		}
	}
	return saturate(sum / count)
}

func (m *occlusionMap) at(x, y float32) float32 {
	return m.open[m.index(int(x)/m.shrink, int(y)/m.shrink)]
}
