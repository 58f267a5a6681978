package raster

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const side = 64

var (
	black = color.RGBA{0, 0, 0, 255}
	red   = color.RGBA{255, 0, 0, 255}
	green = color.RGBA{0, 255, 0, 255}
	white = color.RGBA{255, 255, 255, 255}
)

func flatColor(r, g, b, a float32) *Surface {
	return &Surface{Color: mgl32.Vec4{r, g, b, a}, UVScale: mgl32.Vec2{1, 1}, Unlit: true}
}

// square spans -1 to 1 at a depth, and faces the camera of sceneOf.
func square(z float32, s *Surface) Object {
	return Object{
		Positions: []mgl32.Vec3{{-1, -1, z}, {1, -1, z}, {1, 1, z}, {-1, 1, z}},
		UVs:       []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
		Transform: mgl64.Ident4(), Surface: s,
	}
}

func sceneOf(objects ...Object) *Scene {
	return &Scene{
		Objects: objects, Background: black, Up: mgl64.Vec3{0, 1, 0}, Sun: mgl64.Vec3{0.6, 0, 0.8},
		Camera: Camera{View: mgl64.Ident4(), Left: -1, Right: 1, Bottom: -1, Top: 1, Near: 0.5, Far: 20},
	}
}

func draw(t *testing.T, s *Scene) *image.RGBA {
	t.Helper()
	picture, err := Draw(t.Context(), s, side, side, 0)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func expect(t *testing.T, picture *image.RGBA, area image.Rectangle, want color.RGBA) {
	t.Helper()
	far := func(a, b uint8) bool { return max(a, b)-min(a, b) > 1 }
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if got := picture.RGBAAt(x, y); far(got.R, want.R) || far(got.G, want.G) || far(got.B, want.B) {
				t.Fatalf("pixel %d,%d is %v, want %v", x, y, got, want)
			}
		}
	}
}

func pixel(x, y int) image.Rectangle { return image.Rect(x, y, x+1, y+1) }

func textureOf(width, height int, at func(x, y int) color.NRGBA) *Texture {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		img.SetNRGBA(i%width, i/width, at(i%width, i/width))
	}
	return NewTexture(img)
}

func TestWholePicture(t *testing.T) {
	with := func(s *Surface, change func(*Surface)) *Surface { change(s); return s }
	blended := func(mode Blend, r, g, b, a float32) *Surface {
		return with(flatColor(r, g, b, a), func(s *Surface) { s.Blend = mode })
	}
	turned := func(o Object, scale mgl64.Mat4) Object { o.Transform = scale; return o }
	back, wall := mgl64.HomogRotate3DY(math.Pi), square(-9, flatColor(1, 0, 0, 1))
	checks := with(flatColor(1, 1, 1, 1), func(s *Surface) {
		s.UVScale = mgl32.Vec2{7.3, 7.3}
		s.Base = textureOf(64, 64, func(x, y int) color.NRGBA {
			return color.NRGBA{uint8((x + y) % 2 * 200), 0, 0, 255}
		})
	})
	for name, c := range map[string]struct {
		objects []Object
		want    color.RGBA
	}{
		"the nearer wins": {[]Object{wall, square(-2, flatColor(0, 1, 0, 1))}, green},
		"before the near": {[]Object{wall, square(-0.1, flatColor(0, 1, 0, 1))}, red},
		"back face":       {[]Object{turned(square(2, flatColor(0, 1, 0, 1)), back)}, black},
		"two-sided": {
			[]Object{
				turned(square(2, with(flatColor(0, 1, 0, 1), func(s *Surface) { s.TwoSided = true })), back),
			}, green,
		},
		"mirrored": {[]Object{turned(wall, mgl64.Scale3D(-1, 1, 1))}, red},
		"decal": {
			[]Object{wall, square(-9, with(flatColor(0, 1, 0, 1), func(s *Surface) { s.Decal = true }))}, green,
		},
		"add": {[]Object{wall, square(-2, blended(Add, 0, 1, 0, 0.5))}, color.RGBA{255, 188, 0, 255}},
		"multiply": {
			[]Object{wall, square(-2, blended(Multiply, 0.5, 1, 1, 1))}, color.RGBA{188, 0, 0, 255},
		},
		"glass behind a wall": {[]Object{wall, square(-10, blended(Over, 0, 1, 0, 0.5))}, red},
		"two panes": {
			[]Object{square(-2, blended(Over, 1, 0, 0, 0.5)), square(-3, blended(Over, 0, 1, 0, 0.5))},
			color.RGBA{188, 137, 0, 255},
		},
		"alpha test": {
			[]Object{wall, square(-2, with(flatColor(0, 1, 0, 0.2), func(s *Surface) { s.Rejects[51] = true }))}, red,
		},
		"far checks turn even": {[]Object{square(-2, checks)}, color.RGBA{100, 0, 0, 255}},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				picture := draw(t, sceneOf(c.objects...))
				expect(t, picture, picture.Rect, c.want)
				slices.Reverse(c.objects)
			}
		})
	}
}

func TestSharedEdgesAreCoveredOnce(t *testing.T) {
	fan := square(-2, flatColor(1, 1, 1, 0.5))
	fan.Surface.Blend, fan.UVs, fan.Triangles = Add, nil, nil
	fan.Positions = []mgl32.Vec3{{5.0 / 512, -1.0 / 512, -2}} // exactly on a sample
	const spokes = 96
	for i := range uint32(spokes) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / spokes)
		fan.Positions = append(fan.Positions, fan.Positions[0].Add(mgl32.Vec3{3 * float32(cos), 3 * float32(sin), 0}))
		fan.Triangles = append(fan.Triangles, [3]uint32{0, 1 + i, 1 + (i+1)%spokes})
	}
	picture := draw(t, sceneOf(fan))
	expect(t, picture, picture.Rect, color.RGBA{188, 188, 188, 255})
}

func TestCutEdgeIsAntialiased(t *testing.T) {
	o := square(-2, flatColor(1, 1, 1, 1))
	o.Cuts = []mgl64.Vec4{{-1, 0, 0, 1.0 / side}} // through the middle of column 32
	picture := draw(t, sceneOf(o))
	expect(t, picture, image.Rect(0, 0, 32, side), white)
	expect(t, picture, image.Rect(32, 0, 33, side), color.RGBA{188, 188, 188, 255})
	expect(t, picture, image.Rect(33, 0, side, side), black)
}

// A floor one unit below the eye runs from behind it to 12 ahead. Its texture changes at 4 ahead, which is row 40.
func TestPerspectiveFloor(t *testing.T) {
	floor := square(0, flatColor(1, 1, 1, 1))
	floor.Positions = []mgl32.Vec3{{-50, -1, 4}, {50, -1, 4}, {50, -1, -12}, {-50, -1, -12}}
	floor.Surface.ClampV = true
	floor.Surface.Base = textureOf(1, 256, func(_, y int) color.NRGBA {
		return color.NRGBA([]color.RGBA{green, red}[y/128])
	})
	s := sceneOf(floor)
	s.Camera.Perspective = true
	picture := draw(t, s)
	expect(t, picture, image.Rect(0, 0, side, 34), black)
	expect(t, picture, image.Rect(0, 36, side, 39), green)
	expect(t, picture, image.Rect(0, 41, side, side), red)
}

func TestTextureAlphaAndVertexColors(t *testing.T) {
	o := square(-2, flatColor(1, 1, 1, 1))
	o.Colors = slices.Repeat([][4]uint8{{0, 255, 0, 255}}, 4)
	o.Surface.Base = textureOf(side, side, func(x, y int) color.NRGBA {
		return color.NRGBA{255, 255, 255, uint8(x / 32 * (y / 32) * 255)}
	})
	o.Surface.Rejects[0] = true
	picture := draw(t, sceneOf(o))
	expect(t, picture, image.Rect(33, 33, 63, 63), green)
	expect(t, picture, image.Rect(1, 1, 31, 63), black)
	expect(t, picture, image.Rect(1, 1, 63, 31), black)
}

func TestLight(t *testing.T) {
	matt := func() *Surface { return &Surface{Color: mgl32.Vec4{0.3, 0.3, 0.3, 1}, Roughness: 1} }
	wall, post := square(-3, matt()), square(-2, matt())
	post.Transform = mgl64.Translate3D(0.25, 0, 0).Mul4(mgl64.Scale3D(0.2, 0.2, 1))
	s := sceneOf(wall, post)
	s.Center, s.Radius = mgl64.Vec3{0, 0, -3}, 2
	picture := draw(t, s)
	lit, shaded := picture.RGBAAt(16, 5), picture.RGBAAt(16, 32) // the sun moves the post by -0.75
	if lit.R != lit.G || lit.G != lit.B || int(shaded.R) > int(lit.R)-30 {
		t.Errorf("lit %v, in shadow %v", lit, shaded)
	}
	s.Lamps = []Lamp{{Position: mgl64.Vec3{-0.5, 0.8, -2.8}, Color: mgl32.Vec3{1, 0, 0}, Radius: 0.6}}
	picture = draw(t, s)
	if near := picture.RGBAAt(16, 5); near.R <= near.G {
		t.Errorf("beside a red lamp: %v", near)
	}
	expect(t, picture, pixel(16, 58), lit)

	wall.Tangents = slices.Repeat([]mgl32.Vec4{{1, 0, 0, -1}}, 4)
	brightness := func(r, g uint8) uint8 {
		wall.Surface.Normal = textureOf(1, 1, func(_, _ int) color.NRGBA { return color.NRGBA{r, g, 230, 255} })
		return draw(t, sceneOf(wall)).RGBAAt(9, 9).R
	}
	if brightness(200, 128) <= brightness(56, 128) || brightness(128, 56) <= brightness(128, 200) {
		t.Error("a normal map that leans to the sun or the sky is not brighter")
	}
}

func soup(values ...float32) *Scene {
	random := rand.New(rand.NewPCG(1, 2))
	s := sceneOf()
	s.Camera.Perspective, s.Center, s.Radius = true, mgl64.Vec3{0, 0, -3}, 4
	number := func() float32 {
		if len(values) > 0 && random.IntN(8) == 0 {
			return values[random.IntN(len(values))]
		}
		return random.Float32()*4 - 2
	}
	texture := textureOf(5, 3, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(50 * x), uint8(99 * y), 9, uint8(60 * x)}
	})
	for i := range 200 {
		o := Object{Transform: mgl64.Translate3D(0, 0, -2), Triangles: [][3]uint32{{0, 1, 2}, {0, 1, 3}}}
		o.Surface = &Surface{
			Color: mgl32.Vec4{1, 1, 1, number()}, Base: texture, Normal: texture, UVScale: mgl32.Vec2{1, 1},
			Blend: Blend(i % 4), TwoSided: true, ClampU: i%3 == 0, Roughness: 0.5,
		}
		for range 3 {
			o.Positions = append(o.Positions, mgl32.Vec3{number(), number(), number()})
			o.Tangents = append(o.Tangents, mgl32.Vec4{number(), number(), number(), 1})
			o.UVs = append(o.UVs, mgl32.Vec2{number(), number()})
		}
		s.Objects = append(s.Objects, o)
	}
	return s
}

func TestWorkersAndWildNumbers(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, s := range []*Scene{soup(), soup(nan, inf, -inf, 3e38, -1e20, 0, 1e-40)} {
		one, err1 := Draw(t.Context(), s, 150, 70, 1)
		many, err2 := Draw(t.Context(), s, 150, 70, 5)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(one.Pix, many.Pix) {
			t.Error("the picture depends on the number of workers")
		}
	}
	broken := square(-2, flatColor(0, 1, 0, 1))
	broken.Positions[0][2] = nan
	picture := draw(t, sceneOf(square(-3, flatColor(1, 0, 0, 1)), broken))
	expect(t, picture, picture.Rect, red)
}

func TestRefusals(t *testing.T) {
	pile := square(-2, flatColor(1, 1, 1, 1))
	pile.Triangles = slices.Repeat(pile.Triangles, 20000)
	if _, err := Draw(t.Context(), sceneOf(pile), 1280, 720, 0); err == nil {
		t.Error("drew 20,000 layers")
	}
	if _, err := Draw(t.Context(), sceneOf(slices.Repeat([]Object{pile}, 1000)...), 1, 1, 0); err == nil {
		t.Error("drew 40 million triangles")
	}
	if _, err := Draw(t.Context(), sceneOf(), MaxSide+1, 1, 0); err == nil {
		t.Error("drew too wide a picture")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Draw(ctx, soup(), side, side, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
