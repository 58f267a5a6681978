package raster

import (
	"context"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// The lights are white, so that grey stays grey. They are strong because the games' textures are dark.
const (
	sunlight    = 1.25
	headlight   = 0.35
	skylight    = 0.62
	groundlight = 0.22
)

// lighting holds the lights in the camera's space.
type lighting struct {
	backdrop    color.RGBA
	background  vec
	perspective bool
	up, sun     vec
	lamps       []lamp
	shadows     *shadowMap
	occlusion   *occlusionMap
}

type lamp struct {
	position, color vec
	radius          float32
}

func newLighting(ctx context.Context, s *Scene, width, height, workers int) (*lighting, error) {
	view := &s.Camera.View
	l := &lighting{
		backdrop: s.Background, background: decode(s.Background.R, s.Background.G, s.Background.B),
		perspective: s.Camera.Perspective, up: apply(view, from64(s.Up), 0), sun: apply(view, from64(s.Sun), 0),
	}
	for _, p := range s.Lamps[:min(len(s.Lamps), maxLamps)] {
		l.lamps = append(l.lamps, lamp{from64(mgl64.TransformCoordinate(p.Position, *view)), from32(p.Color), p.Radius})
	}
	if !(s.Radius > 0) {
		return l, nil
	}
	var err error
	l.shadows, err = newShadowMap(ctx, s, max(width, height), workers)
	if err != nil {
		return nil, err
	}
	l.occlusion, err = newOcclusionMap(ctx, s, width, height, workers)
	return l, err
}

// shade returns the light that leaves a point towards the camera, which sees it at pixel position x, y.
func (l *lighting) shade(s *Surface, base, position, normal, flat vec, x, y float32) vec {
	eye := vec{0, 0, 1}
	if l.perspective {
		eye = position.scale(-1).unit()
	}
	open, sun := float32(1), sunlight*saturate(normal.dot(l.sun))
	if l.shadows != nil {
		open = l.occlusion.at(x, y)
		if sun > 0 {
			sun *= l.shadows.light(position, flat)
		}
	}
	facing := saturate(normal.dot(eye))
	diffuse := grey(sun*(1+open)/2 + (l.sky(normal)+headlight*facing)*open).add(l.lamplight(position, normal))
	mirror := l.sky(normal.scale(2*facing).sub(eye))*open*(1+s.Metalness) +
		sun*highlight(normal.dot(eye.add(l.sun).unit()), s.Roughness)
	// Metal keeps half of its diffuse light, since there is little around it to mirror.
	specular := grey(0.04*(1-s.Roughness)).mix(base.scale(0.5), s.Metalness)
	return base.mul(diffuse).scale(1 - s.Metalness/2).add(specular.scale(mirror))
}

func (l *lighting) sky(direction vec) float32 {
	return groundlight + (skylight-groundlight)*(direction.dot(l.up)+1)/2
}

// lamplight returns the light of all lamps, which levels off where many overlap.
func (l *lighting) lamplight(position, normal vec) vec {
	var sum vec
	for i := range l.lamps {
		p := &l.lamps[i]
		to := p.position.sub(position)
		if square := to.dot(to); square < p.radius*p.radius {
			fade := 1 - square/(p.radius*p.radius)
			sum = sum.add(p.color.scale(fade * fade * saturate(normal.dot(to.unit()))))
		}
	}
	return sum.scale(0.8 / (1 + max(sum.x, sum.y, sum.z)))
}

// highlight is the GGX distribution, for the cosine between the normal and the half-way vector.
func highlight(cosine, roughness float32) float32 {
	a := max(roughness*roughness, 0.04)
	d := cosine*cosine*(a*a-1) + 1
	return a * a / (4 * d * d)
}

// shadowMap is the scene's depth as the sun sees it.
type shadowMap struct {
	side     int
	depths   []float32
	fromView mgl64.Mat4
	texel    float32 // its size in the scene
}

func newShadowMap(ctx context.Context, s *Scene, pictureSide, workers int) (*shadowMap, error) {
	up := mgl64.Vec3{0, 0, 1}
	if math.Abs(s.Sun[2]) > 0.9 {
		up = mgl64.Vec3{0, 1, 0}
	}
	r := s.Radius
	camera := Camera{
		View: mgl64.LookAtV(s.Center.Add(s.Sun.Mul(r)), s.Center, up),
		Left: -r, Right: r, Bottom: -r, Top: r, Far: 2 * r,
	}
	side := min(max(pictureSide*3/2, 256), 3072)
	depths, err := depthMap(ctx, s.Objects, camera, side, side, workers)
	return &shadowMap{
		side: side, depths: depths, texel: float32(2 * r / float64(side)),
		fromView: camera.projection(side, side).Mul4(camera.View).Mul4(s.Camera.View.Inv()),
	}, err
}

// light returns the share of the sun that reaches a point, from a soft square of 4×4 texels.
func (m *shadowMap) light(position, flat vec) float32 {
	// Lifting the point off its surface keeps the surface from shading itself.
	p := apply(&m.fromView, position.add(flat.scale(3*m.texel)), 1)
	p.x, p.y, p.z = p.x-1.5, p.y-1.5, p.z-1/float32(m.side)
	if last := float32(m.side - 4); !(p.x >= 0 && p.y >= 0 && p.x < last && p.y < last) {
		return 1
	}
	left, top := int(p.x), int(p.y)
	fx, fy := p.x-float32(left), p.y-float32(top)
	across, down := [4]float32{1 - fx, 1, 1, fx}, [4]float32{1 - fy, 1, 1, fy}
	var sum float32
	for j, weight := range &down {
		for i, depth := range m.depths[(top+j)*m.side+left:][:4] {
			if p.z <= depth {
				sum += weight * across[i]
			}
		}
	}
	return sum / 9
}
