// Package raster draws triangles in software. It knows nothing of games or files.
//
// The picture is cut into tiles that are drawn in parallel and share nothing, so it does not depend on the number of
// workers. A tile first finds which triangles each sample sees, and then shades each of them once per pixel.
// Transparent layers are sorted per sample, so the order of objects matters only where surfaces coincide.
package raster

import (
	"context"
	"fmt"
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Object is a mesh in its place. Each attribute is nil or as long as Positions.
// Triangles with an index out of range or a corner that is not finite are passed over.
type Object struct {
	Positions []mgl32.Vec3
	Normals   []mgl32.Vec3
	Tangents  []mgl32.Vec4 // along growing u; v grows along w × cross(normal, tangent)
	UVs       []mgl32.Vec2
	Colors    [][4]uint8  // sRGB and alpha
	Triangles [][3]uint32 // anticlockwise from the front
	Transform mgl64.Mat4  // to world space, with the same scale on every axis
	Surface   *Surface
	Cuts      []mgl64.Vec4 // planes in world space; what lies on the negative side of one is not drawn
}

// Blend says how a surface combines with what lies behind it.
type Blend uint8

// The blend modes.
const (
	Opaque Blend = iota
	Over
	Add
	Multiply
)

// Surface is how an object looks. Colours are linear.
type Surface struct {
	Color              mgl32.Vec4
	Base, Normal, Glow *Texture // each can be nil; a normal map's green grows with v
	UVScale, UVOffset  mgl32.Vec2
	ClampU, ClampV     bool
	Emissive           mgl32.Vec3

	Metalness, Roughness float32

	Rejects [256]bool // by alpha: whether the alpha test drops the sample
	Blend   Blend

	TwoSided, Unlit, Decal bool
}

// Camera looks along its -Z, with +Y up.
type Camera struct {
	View        mgl64.Mat4 // from world space, without scale
	Perspective bool
	// The edges of the picture in the camera's space; with Perspective, at a distance of 1.
	Left, Right, Bottom, Top float64
	Near, Far                float64
}

// Lamp is a point light.
type Lamp struct {
	Position mgl64.Vec3
	Color    mgl32.Vec3 // linear
	Radius   float32
}

// Scene is everything in a picture.
type Scene struct {
	Objects    []Object
	Camera     Camera
	Background color.RGBA
	Up         mgl64.Vec3 // towards the sky, of unit length
	Sun        mgl64.Vec3 // towards the sun, of unit length
	Lamps      []Lamp     // those beyond maxLamps are ignored
	// Shadows fall within this sphere, whose size also sets how far corners darken. A radius of 0 turns both off.
	Center mgl64.Vec3
	Radius float64
}

// Draw returns a picture of the scene.
func Draw(ctx context.Context, s *Scene, width, height, workers int) (*image.RGBA, error) {
	if width < 1 || height < 1 || width > MaxSide || height > MaxSide {
		return nil, fmt.Errorf("a picture of %dx%d: each side must be 1 to %d pixels", width, height, MaxSide)
	}
	main, err := newPass(ctx, s.Objects, s.Camera, width, height, eightSamples, workers)
	if err != nil {
		return nil, err
	}
	lights, err := newLighting(ctx, s, width, height, workers)
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	err = main.run(ctx, func() func(*tile) {
		sh := &shader{pass: main, lights: lights, picture: picture}
		return sh.resolve
	})
	if err != nil {
		return nil, err
	}
	return picture, nil
}
