package export_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/export"
	"github.com/byrokit/byrokit/internal/gltf"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/scene"
)

var (
	red   = color.NRGBA{R: 255, A: 255}
	green = color.NRGBA{G: 255, A: 255}
)

// rowsOf returns a DDS file one texel wide.
func rowsOf(rows ...color.NRGBA) []byte {
	const rgba8 = 28
	var pixels []byte
	for _, c := range rows {
		pixels = append(pixels, c.R, c.G, c.B, c.A)
	}
	return ddstest.Raw(rgba8, 1, len(rows), pixels)
}

func textures(t *testing.T, files map[string][]byte) *datadir.FS {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Textures")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	folder, err := datadir.OpenFolder(filepath.Dir(dir), datadir.FolderOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func material(change func(*scene.Material)) *scene.Material {
	m := scene.DefaultMaterial()
	change(&m)
	return &m
}

func painted(r, g, b float32) *scene.Material {
	return material(func(m *scene.Material) { m.Color, m.Unlit = mgl32.Vec3{r, g, b}, true })
}

func textured(name string) *scene.Material {
	return material(func(m *scene.Material) { m.Textures.BaseColor = name })
}

// wall returns a square of side 2 that faces +Y, with its texture upright.
func wall() *scene.Mesh {
	return &scene.Mesh{
		Positions: []mgl32.Vec3{{1, 0, -1}, {-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}},
		Normals:   []mgl32.Vec3{{0, 1, 0}, {0, 1, 0}, {0, 1, 0}, {0, 1, 0}},
		UVs:       []mgl32.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Triangles: [][3]uint32{{0, 1, 2}, {0, 2, 3}},
	}
}

// cube returns a cube of side 2 whose faces point outwards.
func cube() *scene.Mesh {
	mesh := &scene.Mesh{}
	for i := range 8 {
		mesh.Positions = append(mesh.Positions, mgl32.Vec3{float32(i&1*2 - 1), float32(i&2 - 1), float32(i&4/2 - 1)})
	}
	for _, f := range [][4]uint32{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}} {
		mesh.Triangles = append(mesh.Triangles, [3]uint32{f[0], f[1], f[2]}, [3]uint32{f[0], f[2], f[3]})
	}
	return mesh
}

func placed(mesh *scene.Mesh, m *scene.Material, scale float32, at mgl32.Vec3) scene.Node {
	local := scene.Identity()
	local.Translation, local.Scale = at, scale
	return scene.Node{Parent: scene.NoNode, Local: local, Mesh: mesh, Material: m}
}

func modelOf(nodes ...scene.Node) *scene.Model { return &scene.Model{Name: "Test", Nodes: nodes} }

func draw(t *testing.T, model *scene.Model, options export.Options) (*image.RGBA, *export.Report) {
	t.Helper()
	options.Width, options.Height = 100, 100
	picture, report, err := export.Image(t.Context(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	return picture, report
}

func isRed(c color.RGBA) bool   { return c.R > 100 && c.G < 60 && c.B < 60 }
func isGreen(c color.RGBA) bool { return c.G > 100 && c.R < 60 && c.B < 60 }

// extent returns the rectangle around the pixels that match.
func extent(picture *image.RGBA, match func(color.RGBA) bool) (r image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if match(picture.RGBAAt(x, y)) {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

// document is a glTF file read back.
type document struct {
	Nodes       []gltf.Node
	Meshes      []gltf.Mesh
	Skins       []gltf.Skin
	Materials   []gltf.Material
	Textures    []struct{ Source int }
	Images      []struct{ BufferView int }
	Accessors   []struct{ BufferView int }
	BufferViews []struct{ ByteOffset, ByteLength int }
	Extensions  map[string]struct{ Lights []gltf.Light }
	Animations  []struct {
		Name     string
		Channels []struct {
			Sampler int
			Target  struct {
				Node int
				Path gltf.Path
			}
		}
		Samplers []struct{ Input, Output int }
	}

	data []byte
}

func write(t *testing.T, model *scene.Model, options export.Options) (*document, *export.Report) {
	t.Helper()
	var out bytes.Buffer
	report, err := export.GLB(t.Context(), &out, model, options)
	if err != nil {
		t.Fatal(err)
	}
	file, d := out.Bytes(), new(document)
	end := 20 + int(binary.LittleEndian.Uint32(file[12:]))
	if err := json.Unmarshal(file[20:end], d); err != nil {
		t.Fatal(err)
	}
	d.data = file[min(end+8, len(file)):]
	return d, report
}

func (d *document) view(i int) []byte {
	return d.data[d.BufferViews[i].ByteOffset:][:d.BufferViews[i].ByteLength]
}

func values[T any](t *testing.T, d *document, accessor int) []T {
	t.Helper()
	data := d.view(d.Accessors[accessor].BufferView)
	list := make([]T, len(data)/binary.Size(*new(T)))
	if _, err := binary.Decode(data, binary.LittleEndian, list); err != nil {
		t.Fatal(err)
	}
	return list
}

func (d *document) image(t *testing.T, texture *gltf.TextureInfo) image.Image {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(d.view(d.Images[d.Textures[texture.Index].Source].BufferView)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func (d *document) texel(t *testing.T, texture *gltf.TextureInfo, x, y int) color.Color {
	t.Helper()
	return color.NRGBAModel.Convert(d.image(t, texture).At(x, y))
}

// globals returns each node's matrix, by the rules of glTF.
func (d *document) globals() []mgl32.Mat4 {
	matrices := make([]mgl32.Mat4, len(d.Nodes))
	for i := range matrices {
		matrices[i] = mgl32.Ident4()
	}
	for i, n := range d.Nodes {
		m := matrices[i].Mul4(mgl32.Translate3D(n.Translation[0], n.Translation[1], n.Translation[2]))
		if r := n.Rotation; r != nil {
			m = m.Mul4(mgl32.Quat{W: r[3], V: mgl32.Vec3{r[0], r[1], r[2]}}.Mat4())
		}
		if s := n.Scale; s != nil {
			m = m.Mul4(mgl32.Scale3D(s[0], s[1], s[2]))
		}
		matrices[i] = m
		for _, child := range n.Children {
			matrices[child] = m
		}
	}
	return matrices
}

func near(t *testing.T, what string, got, want mgl32.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-4) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
