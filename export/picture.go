package export

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"runtime/debug"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/raster"
	"github.com/byrokit/byrokit/scene"
)

// The size of a picture unless [Options] gives one.
const (
	DefaultWidth  = 1280
	DefaultHeight = 720
)

// plainGrey stands for white without a texture, from which the lights would wash all shape.
const plainGrey = 0.3

var (
	background = color.RGBA{R: 44, G: 50, B: 62, A: 255}
	up         = mgl64.Vec3{0, 0, 1}
)

// Image draws a model. It frames the subject, turns billboards to the camera, and poses skinned meshes by their bones.
// The same model and options give the same pixels.
func Image(ctx context.Context, model *scene.Model, options Options) (*image.RGBA, *Report, error) {
	width := cmp.Or(options.Width, DefaultWidth)
	height := cmp.Or(options.Height, DefaultHeight)
	if min(width, height) < 1 || max(width, height) > MaxSide {
		return nil, nil, fmt.Errorf("a picture of %dx%d: each side must be 1 to %d pixels", width, height, MaxSide)
	}
	if options.View > Top {
		return nil, nil, fmt.Errorf("unknown view %v", options.View)
	}
	s, err := newSubject(model, options)
	if err != nil {
		return nil, nil, err
	}
	if err := s.checkDrawable(); err != nil {
		return nil, nil, err
	}
	t, err := loadTextures(ctx, s, options, textureForm[raster.Texture]{
		texels: pictureTexels - width*height/pixelsPerTexel, textureTexels: pictureTextureTexels,
		finish: func(_ recipe, img *image.NRGBA) (*raster.Texture, error) { return raster.NewTexture(img), nil },
	})
	if err != nil {
		return nil, nil, err
	}
	if width*height > largePicture {
		debug.FreeOSMemory() // what decoding left behind must not lie beside the picture
	}
	options.Width, options.Height = width, height
	st := &stage{
		subject: s, textures: t, surfaces: map[*scene.Material]*raster.Surface{}, colors: map[colorUse][][4]uint8{},
	}
	picture, err := st.draw(ctx, options)
	if err == nil && len(s.shapes) > 0 && isBlank(picture) {
		picture, err = st.drawSolid(ctx, options)
	}
	if err != nil {
		return nil, nil, err
	}
	return picture, s.report, nil
}

// drawSolid draws the subject again without its materials. An effect that has faded out or lost its textures, or a
// wall seen from behind, still has a shape to show.
func (st *stage) drawSolid(ctx context.Context, options Options) (*image.RGBA, error) {
	grey := mgl32.Vec4{plainGrey, plainGrey, plainGrey, 1}
	for m := range st.surfaces {
		st.surfaces[m] = &raster.Surface{Color: grey, Roughness: 1, TwoSided: true}
	}
	for use := range st.colors {
		st.colors[use] = nil
	}
	picture, err := st.draw(ctx, options)
	if err != nil {
		return nil, err
	}
	if isBlank(picture) {
		st.warnf(WarnNothingVisible, "next to nothing shows in the %v view", options.View)
	} else {
		st.warnf(WarnDrawnSolid, "the shapes are transparent or face away, so they are drawn solid and from both sides")
	}
	return picture, nil
}

// isBlank reports whether no pixel stands out from the background.
func isBlank(picture *image.RGBA) bool {
	const faint = 24
	plain := [4]uint8{background.R, background.G, background.B, background.A}
	for i, v := range picture.Pix {
		if max(v, plain[i%4])-min(v, plain[i%4]) > faint {
			return false
		}
	}
	return true
}

// checkDrawable refuses a subject that is past the limits of a picture, before any texture is read for it.
func (s *subject) checkDrawable() error {
	drawn, deformed := 0, 0
	for _, i := range s.shapes {
		node := &s.Nodes[i]
		drawn += max(len(node.Mesh.Triangles), len(node.Mesh.Positions)/3)
		if drawn > maxDrawnTriangles {
			return diag.Unsupportedf("more than %d triangles to draw", maxDrawnTriangles)
		}
		if isSkinned(node) || node.MorphWeights != nil {
			deformed += len(node.Mesh.Positions)
			if deformed > maxDeformedVertices {
				return diag.Unsupportedf("more than %d skinned or morphed vertices to draw", maxDeformedVertices)
			}
		}
	}
	return nil
}

// stage turns a subject into what the rasteriser draws.
type stage struct {
	*subject
	textures *textures[raster.Texture]
	surfaces map[*scene.Material]*raster.Surface
	colors   map[colorUse][][4]uint8
	boxes    []box // of the objects, in the world
	members  []int // the objects that the picture is framed by
	framed   box   // around the members
}

func (st *stage) draw(ctx context.Context, options Options) (*image.RGBA, error) {
	set := st.arrange(options)
	if options.Interior && len(set.Objects) <= maxCutShapes {
		if err := st.cutAway(ctx, set, options.Workers); err != nil {
			return nil, err
		}
	}
	return raster.Draw(ctx, set, options.Width, options.Height, options.Workers)
}

// arrange places the objects, the camera and the lights.
func (st *stage) arrange(options Options) *raster.Scene {
	set := &raster.Scene{Background: background, Up: up}
	eye := options.View.direction()
	globals := st.pose(eye)
	set.Objects = st.objects(globals)
	if options.View == Iso {
		if better := bestCorner(set.Objects, options.Interior); better != eye {
			eye, globals = better, st.pose(better)
			set.Objects = st.objects(globals)
		}
	}
	st.frame(set, eye, options.View == Iso, float64(options.Width)/float64(options.Height))
	st.adjustExposure(set.Objects)
	// The sun stands over the camera's left shoulder, so that shadows fall where they are seen.
	set.Sun = set.Camera.View.Mat3().Transpose().Mul3x1(mgl64.Vec3{-0.62, 0.52, 0.59}.Normalize())
	for _, i := range st.lights {
		if l := st.Nodes[i].Light; l.Kind != scene.DirectionalLight {
			set.Lamps = append(set.Lamps, raster.Lamp{
				Position: widen(globals[i].Translation),
				Color:    linear(l.Color).Mul(clamp(l.Intensity, 0, 4)), Radius: l.Radius,
			})
		}
	}
	return set
}

// adjustExposure brightens the textured surfaces if they are dark on the whole, and dims them if pale,
// as a camera would.
func (st *stage) adjustExposure(objects []raster.Object) {
	const middle = 0.2
	textured := func(s *raster.Surface) bool { return !s.Unlit && s.Base != nil }
	var logs, weights float64
	for i := range objects {
		if s := objects[i].Surface; textured(s) && !st.boxes[i].empty() {
			brightness := max(s.Color[0], s.Color[1], s.Color[2]) * s.Base.Brightness()
			weight := st.boxes[i].size().Len()
			logs, weights = logs+weight*math.Log(float64(brightness)+0.005), weights+weight
		}
	}
	gain := clamp(float32(math.Pow(middle/math.Exp(logs/weights), 0.6)), 0.7, 3)
	for _, s := range st.surfaces {
		if textured(s) {
			s.Color = s.Color.Vec3().Mul(gain).Vec4(s.Color[3])
		}
	}
}

// pose returns the global transform of each node, with billboards turned to a camera that lies towards eye.
func (st *stage) pose(eye mgl64.Vec3) []scene.Transform {
	towards := mgl32.Vec3{float32(eye[0]), float32(eye[1]), float32(eye[2])}
	globals := make([]scene.Transform, len(st.Nodes))
	for i := range st.Nodes {
		node := &st.Nodes[i]
		globals[i] = node.Local
		if node.Parent != scene.NoNode {
			globals[i] = globals[node.Parent].Mul(node.Local)
		}
		globals[i].Rotation = node.Billboard.Turn(globals[i].Rotation, towards)
	}
	return globals
}

func (st *stage) objects(globals []scene.Transform) []raster.Object {
	objects := make([]raster.Object, len(st.shapes))
	for k, i := range st.shapes {
		node := &st.Nodes[i]
		mesh, m := node.Mesh, node.Material
		use := colorUseOf(mesh, m)
		o := raster.Object{
			Tangents: mesh.Tangents, UVs: mesh.UVs, Triangles: mesh.Triangles, Transform: mgl64.Ident4(),
			Colors:  memo(st.colors, use, use.colors),
			Surface: memo(st.surfaces, m, func() *raster.Surface { return surface(m, st.textures.look(m)) }),
		}
		var palette []mgl32.Mat4
		if isSkinned(node) {
			palette = node.Skin.Palette(globals)
			o.Tangents = mesh.DeformTangents(palette)
		} else {
			for n, v := range globals[i].Mat4() {
				o.Transform[n] = float64(v)
			}
		}
		o.Positions, o.Normals = mesh.Deform(node.MorphWeights, palette)
		objects[k] = o
	}
	return objects
}

func surface(m *scene.Material, l look[raster.Texture]) *raster.Surface {
	s := &raster.Surface{
		Color: l.color, Base: l.base, Normal: l.normal, Glow: l.glow, Emissive: l.emissive,
		UVScale: m.UVScale, UVOffset: m.UVOffset, ClampU: l.clampU, ClampV: l.clampV,
		Metalness: m.Metalness, Roughness: m.Roughness, TwoSided: m.TwoSided, Unlit: m.Unlit, Decal: m.Decal,
		Blend: map[scene.BlendMode]raster.Blend{
			scene.BlendAlpha: raster.Over, scene.BlendAdd: raster.Add, scene.BlendMultiply: raster.Multiply,
		}[l.blend],
	}
	if m.Textures.BaseColor == "" && m.Terrain == nil && !m.Unlit {
		s.Color = l.color.Vec3().Mul(plainGrey).Vec4(l.color[3])
	}
	for alpha := range s.Rejects {
		s.Rejects[alpha] = !passesAlphaTest(m, uint8(alpha))
	}
	return s
}

func widen(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
