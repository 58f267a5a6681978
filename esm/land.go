package esm

import (
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm/schema"
)

// The grids of a [Land].
const (
	// LandSide is the number of vertices along a cell's side. Neighbouring cells share their edges.
	LandSide = 33
	// QuadrantSide is the number along a quadrant's side.
	QuadrantSide = 17
)

// heightStep is the game units in one step of a stored height.
const heightStep = 8

// Land is a LAND record: the terrain of one exterior cell. Its grids are indexed [y][x] from the south-west corner,
// and each is nil if the record lacks it.
type Land struct {
	Summary
	Heights *[LandSide][LandSide]float32 // in game units
	Normals *[LandSide][LandSide][3]int8 // 127 stands for 1
	Colors  *[LandSide][LandSide]Color
	Layers  []LandLayer
}

// Quadrant is a quarter of a cell.
type Quadrant uint8

// The quadrants.
const (
	SouthWest Quadrant = iota
	SouthEast
	NorthWest
	NorthEast
)

// LandLayer is one texture on one quadrant.
type LandLayer struct {
	Texture  FormID // an LTEX, or 0 for the game's default
	Quadrant Quadrant
	Index    int // higher layers are drawn over lower ones
	// Opacity is nil for the base layer, which covers its quadrant.
	Opacity *[QuadrantSide][QuadrantSide]float32
}

func (l *Land) decode(x *reading) {
	const vertices = LandSide * LandSide
	if steps := x.landGrid(x.get("heights"), "steps", vertices); steps != nil {
		l.Heights = sumHeights(x.get("heights.offset").Float(), steps)
	}
	if normals := x.landGrid(x.get("normals"), "", 3*vertices); normals != nil {
		l.Normals = new([LandSide][LandSide][3]int8)
		for i := range vertices {
			normal := normals[3*i:]
			l.Normals[i/LandSide][i%LandSide] = [3]int8{int8(normal[0]), int8(normal[1]), int8(normal[2])}
		}
	}
	if colors := x.landGrid(x.get("colors"), "", 3*vertices); colors != nil {
		l.Colors = new([LandSide][LandSide]Color)
		for i := range vertices {
			l.Colors[i/LandSide][i%LandSide] = Color(colors[3*i:])
		}
	}
	for layer := range x.get("layers").Parts() {
		l.addLayer(x, layer)
	}
}

// landGrid returns the bytes of a grid at a path in a subrecord, or nil if there is none or it is too short.
func (x *reading) landGrid(v schema.Value, path string, size int) []byte {
	if !x.has(v, path) {
		return nil
	}
	grid := v.Get(path).Bytes()
	if len(grid) < size {
		x.failf(v, "it has %d bytes, and its grid needs %d", len(x.subrecordOf(v).Data), size)
		return nil
	}
	return grid
}

// sumHeights sums the steps: a row's first is from the row before, and each other from the vertex to its west.
func sumHeights(offset float32, grid []byte) *[LandSide][LandSide]float32 {
	var heights [LandSide][LandSide]float32
	first := 0
	for y := range heights {
		steps := grid[y*LandSide:][:LandSide]
		sum := first
		first += int(int8(steps[0]))
		for i, step := range steps {
			sum += int(int8(step))
			heights[y][i] = (offset + float32(sum)) * heightStep
		}
	}
	return &heights
}

func (l *Land) addLayer(x *reading, v schema.Value) {
	blended := v.Name() == "blended_layer"
	data := v
	if blended {
		data = v.Get("data")
	}
	if x.err != nil || !x.has(data, "layer") {
		return
	}
	layer := LandLayer{Texture: x.id(data.Get("texture")), Quadrant: Quadrant(data.Get("quadrant").Int()), Index: -1}
	switch {
	case layer.Quadrant > NorthEast:
		x.failf(data, "there is no quadrant %d", layer.Quadrant)
	case len(l.Layers) == maxLandLayers:
		x.failf(data, "there are more than %d layers", maxLandLayers)
	case blended:
		layer.Index, layer.Opacity = int(uint16(data.Get("layer").Int())), x.opacities(v.Get("points"))
	}
	l.Layers = append(l.Layers, layer)
}

func (x *reading) opacities(points schema.Value) *[QuadrantSide][QuadrantSide]float32 {
	var grid [QuadrantSide][QuadrantSide]float32
	for point := range points.Parts() {
		vertex := uint16(point.Get("position").Int())
		if vertex >= QuadrantSide*QuadrantSide {
			x.failf(points, "a quadrant has no vertex %d", vertex)
			break
		}
		grid[vertex/QuadrantSide][vertex%QuadrantSide] = point.Get("opacity").Float()
	}
	return &grid
}

// LandTexture is an LTEX record. The game decides which of the first three fields is used.
type LandTexture struct {
	Summary
	Texture    string // Oblivion: below textures\landscape\
	TextureSet FormID // Fallout 3 to Fallout 76
	Material   string // Starfield
	Grasses    []FormID
}

func (t *LandTexture) decode(x *reading) {
	t.Texture, t.Material = x.plain(x.get("texture")), x.plain(x.get("material"))
	t.TextureSet, t.Grasses = x.idAt("texture_set"), x.ids(x.get("grasses"))
}

// TextureSet is a TXST record.
type TextureSet struct {
	Summary
	// Textures holds TX00 to TX19 by number. In every game 0 is the diffuse map and 1 the normal map. Up to Fallout 76,
	// 3 is glow, 4 height, 5 environment, 6 multilayer and 7 specular; 2 is the environment mask, or from Fallout 4 on
	// wrinkles. A mesh's own texture set has another order.
	Textures          [20]string
	Material          string // from Fallout 4 on
	ModelSpaceNormals bool
}

func (t *TextureSet) decode(x *reading) {
	t.Material = x.plain(x.get("material"))
	t.ModelSpaceNormals = x.generation >= generationSkyrim && anySet(x.get("flags"), 0x4)
	for part := range x.decoded.Root().Parts() {
		digits, isTexture := strings.CutPrefix(part.Signature(), "TX")
		slot, err := strconv.ParseUint(digits, 10, 8)
		if isTexture && err == nil && int(slot) < len(t.Textures) {
			t.Textures[slot] = x.plain(part)
		}
	}
}
