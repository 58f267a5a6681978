// Package gltf writes binary glTF 2.0. It lays out buffers and accessors and declares extensions.
// It reads nothing, and leaves axes, units and the sense of the numbers to its caller.
package gltf

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"io"
	"math"
	"slices"

	"github.com/byrokit/byrokit/diag"
)

// Document is a file being built. Its scene holds every node that is no other's child.
type Document struct {
	Generator  string
	Nodes      []Node
	Meshes     []Mesh
	Skins      []Skin
	Materials  []Material
	Lights     []Light
	Animations []Animation

	textures  []texture
	samplers  []sampler
	images    []image
	accessors []accessor
	views     []bufferView
	data      [][]byte // of each view
	size      int64    // of all views, each padded
}

// Target says which kind of GPU buffer data is meant for.
type Target int

// The targets.
const (
	Other    Target = 0
	Vertices Target = 34962
	indices  Target = 34963
)

// The OpenGL constants that glTF uses.
const (
	glUnsignedShort = 5123
	glUnsignedInt   = 5125
	glFloat         = 5126
	glLinear        = 9729
	glTrilinear     = 9987
	glClamp         = 33071
	glRepeat        = 10497
)

var typeNames = map[int]string{1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

func padding(n int) int { return -n & 3 }

// Size returns the number of bytes of binary data so far.
func (d *Document) Size() int64 { return d.size }

func (d *Document) view(data []byte, target Target) int {
	d.views = append(d.views, bufferView{ByteOffset: d.size, ByteLength: len(data), Target: target})
	d.data = append(d.data, data)
	d.size += int64(len(data) + padding(len(data)))
	return len(d.views) - 1
}

func (d *Document) accessor(data []byte, target Target, component, count, width int) int {
	d.accessors = append(d.accessors, accessor{
		BufferView: d.view(data, target), ComponentType: component, Count: count, Type: typeNames[width],
	})
	return len(d.accessors) - 1
}

// Floats adds an accessor whose elements have width numbers each: 1 to 4, or 16. There must be at least one.
func (d *Document) Floats(values []float32, width int, target Target) int {
	data := make([]byte, 0, 4*len(values))
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
	}
	return d.accessor(data, target, glFloat, len(values)/width, width)
}

// Bounded is [Document.Floats] with the least and greatest values, which positions and key times must state.
func (d *Document) Bounded(values []float32, width int, target Target) int {
	index := d.Floats(values, width, target)
	low, high := slices.Clone(values[:width]), slices.Clone(values[:width])
	for element := range slices.Chunk(values, width) {
		for k, v := range element {
			low[k], high[k] = min(low[k], v), max(high[k], v)
		}
	}
	d.accessors[index].Min, d.accessors[index].Max = low, high
	return index
}

// Shorts adds a vertex attribute of four 16-bit numbers, which stand for 0 to 1 if normalized.
func (d *Document) Shorts(values [][4]uint16, normalized bool) int {
	data := make([]byte, 0, 8*len(values))
	for _, four := range values {
		for _, v := range four {
			data = binary.LittleEndian.AppendUint16(data, v)
		}
	}
	index := d.accessor(data, Vertices, glUnsignedShort, len(values), 4)
	d.accessors[index].Normalized = normalized
	return index
}

// Indices adds the triangles of a mesh that has the given number of vertices.
func (d *Document) Indices(triangles [][3]uint32, vertices int) int {
	component, size := glUnsignedShort, 2
	if vertices > math.MaxUint16 { // the index 65535 would restart a strip
		component, size = glUnsignedInt, 4
	}
	data := make([]byte, 0, 3*size*len(triangles)+2)
	for _, triangle := range triangles {
		for _, i := range triangle {
			data = binary.LittleEndian.AppendUint32(data, i)[:len(data)+size]
		}
	}
	return d.accessor(data, indices, component, 3*len(triangles), 1)
}

// Image embeds a PNG file.
func (d *Document) Image(name string, png []byte) int {
	d.images = append(d.images, image{Name: name, MimeType: "image/png", BufferView: d.view(png, Other)})
	return len(d.images) - 1
}

// Texture returns a use of an image, which repeats along each axis that is not clamped.
func (d *Document) Texture(image int, clampU, clampV bool) *TextureInfo {
	wrap := map[bool]int{false: glRepeat, true: glClamp}
	s := intern(&d.samplers, sampler{glLinear, glTrilinear, wrap[clampU], wrap[clampV]})
	return &TextureInfo{Index: intern(&d.textures, texture{Source: image, Sampler: s})}
}

func intern[T comparable](list *[]T, value T) int {
	if i := slices.Index(*list, value); i >= 0 {
		return i
	}
	*list = append(*list, value)
	return len(*list) - 1
}

// AddLight attaches a light to a node.
func (d *Document) AddLight(node int, light Light) {
	d.Nodes[node].Extensions = new(NodeExtensions)
	d.Nodes[node].Extensions.Lights.Light = len(d.Lights)
	d.Lights = append(d.Lights, light)
}

// AddChannel makes an animation drive a property of a node, linearly between keys. The times are an accessor from
// [Document.Bounded] that grows strictly. The values hold, for each time, three numbers, a quaternion, or every weight.
func (d *Document) AddChannel(a *Animation, node int, path Path, times int, values []float32) {
	width := map[Path]int{Translation: 3, Rotation: 4, Scale: 3, Weights: 1}[path]
	a.Channels = append(a.Channels, animationChannel{len(a.Samplers), animationTarget{node, path}})
	a.Samplers = append(a.Samplers, animationSampler{Input: times, Output: d.Floats(values, width, Other)})
}

const lightsExtension = "KHR_lights_punctual"

func (d *Document) extensions() []string {
	var names []string
	use := func(name string, used bool) {
		if used {
			intern(&names, name)
		}
	}
	use(lightsExtension, len(d.Lights) > 0)
	for i := range d.Materials {
		e := &d.Materials[i].Extensions
		use("KHR_materials_unlit", e.Unlit != nil)
		use("KHR_materials_emissive_strength", e.Glow.Strength != 0)
		use("KHR_materials_ior", e.Refraction.IOR != 0)
		use("KHR_materials_specular", e.Specular != nil)
	}
	return names
}

func (d *Document) root() *root {
	r := &root{
		Asset: asset{"2.0", d.Generator}, ExtensionsUsed: d.extensions(), Scenes: make([]scene, 1),
		Skins: d.Skins, Animations: d.Animations, Materials: d.Materials,
		Textures: d.textures, Samplers: d.samplers, Images: d.images, Accessors: d.accessors, BufferViews: d.views,
	}
	if len(d.Lights) > 0 {
		r.Extensions = map[string]lightList{lightsExtension: {d.Lights}}
	}
	if d.size > 0 {
		r.Buffers = []buffer{{d.size}}
	}
	isChild := make([]bool, len(d.Nodes))
	for i := range d.Nodes {
		for _, child := range d.Nodes[i].Children {
			isChild[child] = true
		}
	}
	for i, child := range isChild {
		if !child {
			r.Scenes[0].Nodes = append(r.Scenes[0].Nodes, i)
		}
	}
	return r
}

// text returns the document's JSON in pieces. A cell can have half a million nodes and as many meshes, and encoding
// those in one go would take several times the memory of the text.
func (d *Document) text() ([][]byte, error) {
	rest, err := json.Marshal(d.root())
	if err != nil {
		return nil, err
	}
	nodes, err := listText("nodes", d.Nodes)
	if err != nil {
		return nil, err
	}
	meshes, err := listText("meshes", d.Meshes)
	if err != nil {
		return nil, err
	}
	closing := len(rest) - len("}")
	return slices.Concat([][]byte{rest[:closing]}, nodes, meshes, [][]byte{rest[closing:]}), nil
}

// listText returns the pieces of `,"key":[...]`, or none for an empty list, which glTF does not allow.
func listText[T any](key string, list []T) (pieces [][]byte, err error) {
	const perPiece = 1024
	if len(list) == 0 {
		return nil, nil
	}
	before := `,"` + key + `":[`
	for some := range slices.Chunk(list, perPiece) {
		array, err := json.Marshal(some)
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, []byte(before), array[1:len(array)-1])
		before = ","
	}
	return append(pieces, []byte("]")), nil
}

// Encode writes the document as a .glb file.
func (d *Document) Encode(w io.Writer) error {
	const fileHeader, chunkHeader = 12, 8
	text, err := d.text()
	if err != nil {
		return err
	}
	length := 0
	for _, piece := range text {
		length += len(piece)
	}
	text = append(text, []byte("   "[:padding(length)]))
	length += padding(length)
	total := int64(fileHeader + chunkHeader + length)
	if d.size > 0 {
		total += chunkHeader + d.size
	}
	if total > math.MaxUint32 {
		return diag.Unsupportedf("a .glb file of %d bytes; the format holds 4 GiB", total)
	}
	le := binary.LittleEndian
	header := le.AppendUint32(le.AppendUint32([]byte("glTF"), 2), uint32(total))
	parts := append([][]byte{header, le.AppendUint32(nil, uint32(length)), []byte("JSON")}, text...)
	if d.size > 0 {
		parts = append(parts, le.AppendUint32(nil, uint32(d.size)), []byte("BIN\x00"))
	}
	var zeros [3]byte
	for _, data := range d.data {
		parts = append(parts, data, zeros[:padding(len(data))])
	}
	out := bufio.NewWriter(w)
	for _, part := range parts {
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return out.Flush()
}
