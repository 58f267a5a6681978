package demo

import (
	"cmp"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

type vec = mgl64.Vec3

// shape gathers geometry that has one material.
type shape struct {
	name    string  // made from the model's if empty
	texture string  // in textures/demo
	repeat  float64 // the units that the texture spans, or 0 to fit it to each face
	glow    block.Color3
	cutout  bool

	tint      [4]uint8 // of the vertices still to come
	vertices  block.VertexData
	triangles []block.Triangle
	skinning
}

func newShape(texture string, repeat float64) *shape {
	return &shape{texture: texture, repeat: repeat, tint: [4]uint8{255, 255, 255, 255}}
}

func (s *shape) in(c rgb) *shape {
	s.tint = [4]uint8{byte(c[0]), byte(c[1]), byte(c[2]), 255}
	return s
}

func snap(v float64) float32 { return float32(int(math.Round(v*256))) / 256 }

func snapped(v vec) block.Vec3 { return block.Vec3{snap(v[0]), snap(v[1]), snap(v[2])} }

// vertex adds a vertex at which the texture's U runs to the right. The format's tangent runs along V.
func (s *shape) vertex(position, normal, right vec, u, v float64) {
	d, bitangent := &s.vertices, snapped(right)
	d.Positions, d.BitangentX = append(d.Positions, snapped(position)), append(d.BitangentX, bitangent[0])
	d.UVs, d.Colors = append(d.UVs, block.Vec2{snap(u), snap(v)}), append(d.Colors, s.tint)
	d.Normals = append(d.Normals, block.Pack(snapped(normal), bitangent[1]))
	d.Tangents = append(d.Tangents, block.Pack(snapped(right.Cross(normal)), bitangent[2]))
	if s.upper != "" {
		s.weigh(position[2])
	}
}

// join makes a face of the last four vertices: lower left, upper left, lower right, upper right.
func (s *shape) join() {
	i := uint16(len(s.vertices.Positions) - 4)
	s.triangles = append(s.triangles, block.Triangle{i, i + 2, i + 3}, block.Triangle{i, i + 3, i + 1})
}

// quad adds a rectangle from its lower left corner, as seen from the front.
func (s *shape) quad(corner, right, up vec) *shape {
	width, height := 1.0, 1.0
	if s.repeat > 0 {
		width, height = right.Len()/s.repeat, up.Len()/s.repeat
	}
	for x := range 2 {
		for y := range 2 {
			u, v := float64(x), float64(y)
			s.vertex(corner.Add(right.Mul(u)).Add(up.Mul(v)), right.Cross(up).Normalize(), right.Normalize(), u*width,
				(1-v)*height)
		}
	}
	s.join()
	return s
}

// box adds a box that stands on the centre of its base.
func (s *shape) box(base, size vec) *shape {
	x, y, z := vec{size[0], 0, 0}, vec{0, size[1], 0}, vec{0, 0, size[2]}
	low, backX, backY := base.Sub(x.Add(y).Mul(0.5)), x.Mul(-1), y.Mul(-1)
	s.quad(low, x, z).quad(low.Add(x), y, z).quad(low.Add(x).Add(y), backX, z).quad(low.Add(y), backY, z)
	return s.quad(low.Add(z), x, y).quad(low.Add(y), x, backY)
}

// lathe turns a profile about an upright axis. The profile is pairs of a radius and a height, and its outside is
// to the right as it climbs.
func (s *shape) lathe(base vec, sides int, profile ...float64) *shape {
	for ; len(profile) >= 4; profile = profile[2:] {
		outward, rise := profile[2]-profile[0], profile[3]-profile[1]
		for side := range sides + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / float64(sides))
			normal := vec{cos * rise, sin * rise, -outward}.Normalize()
			for _, ring := range [][]float64{profile[:2], profile[2:4]} {
				s.vertex(base.Add(vec{ring[0] * cos, ring[0] * sin, ring[1]}), normal, vec{-sin, cos, 0},
					float64(side)/float64(sides), -ring[1]/s.repeat)
			}
			if side > 0 {
				s.join()
			}
		}
	}
	return s
}

// model is the shapes below one root node.
type model []*shape

func (m model) bytes(file string) ([]byte, error) {
	name := strings.TrimSuffix(path.Base(file), ".nif")
	f := nif.New(nif.VersionOf(game.SkyrimSE))
	root := &block.NiNode{NiAVObject: object(name)}
	root.TypeName = "BSFadeNode"
	f.Add(root)
	for i, s := range m {
		index := s.addTo(f, name+":"+strconv.Itoa(i))
		root.Children = append(root.Children, block.To[block.NiAVObject](index))
	}
	return f.Bytes()
}

func object(name string) block.NiAVObject {
	const usualFlags = 14
	return block.NiAVObject{NiObjectNET: block.NiObjectNET{Name: name}, Flags: usualFlags, Transform: block.Identity()}
}

// addTo adds the shape's blocks and returns the index of the first.
func (s *shape) addTo(f *nif.File, name string) int {
	version := f.Header.Version
	b := &block.BSTriShape{Desc: s.vertices.Describe(version, 0), Vertices: s.vertices, Triangles: s.triangles}
	b.NiAVObject, b.Bound = object(cmp.Or(s.name, name)), s.bound()
	index := f.Add(b)

	const repeatBothWays = 3
	shader := &block.BSLightingShaderProperty{
		Emissive: s.glow, EmissiveMultiple: 1, Clamp: repeatBothWays, Alpha: 1, Glossiness: 20,
		Specular: block.Color3{1, 1, 1}, SpecularStrength: 1,
	}
	shader.UVScale = block.Vec2{1, 1}
	const depthTest, ownEmit, castShadows, receiveShadows = 1 << 31, 1 << 22, 1 << 9, 1 << 8
	const depthWrite, vertexColors = 1, 1 << 5
	shader.Flags1, shader.Flags2 = depthTest|ownEmit|castShadows|receiveShadows, depthWrite|vertexColors
	if len(s.bones) > 0 {
		const skinned = 1 << 1
		shader.Flags1 |= skinned
		s.addSkin(f, b)
	}
	b.Shader.Set(f.Add(shader))
	set := &block.BSShaderTextureSet{Textures: make([]string, 9)}
	set.Textures[0], set.Textures[1] = `textures\demo\`+s.texture+".dds", `textures\demo\flat_n.dds`
	shader.TextureSet.Set(f.Add(set))
	if s.cutout {
		const testGreater = 0x12EC
		b.Alpha.Set(f.Add(&block.NiAlphaProperty{Flags: testGreater, Threshold: 128}))
	}
	return index
}

func (s *shape) bound() block.Sphere {
	low, high := vec{math.Inf(1), math.Inf(1), math.Inf(1)}, vec{math.Inf(-1), math.Inf(-1), math.Inf(-1)}
	for _, p := range s.vertices.Positions {
		for i, v := range p {
			low[i], high[i] = min(low[i], float64(v)), max(high[i], float64(v))
		}
	}
	return block.Sphere{Center: snapped(low.Add(high).Mul(0.5)), Radius: float32(math.Ceil(high.Sub(low).Len() / 2))}
}
