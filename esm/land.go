package esm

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
	switch {
	case x.Type == "VHGT" && x.has(4+vertices):
		l.Heights = x.heights()
	case x.Type == "VNML" && x.has(3*vertices):
		l.Normals = new([LandSide][LandSide][3]int8)
		for i := range vertices {
			l.Normals[i/LandSide][i%LandSide] = [3]int8{int8(x.Data[3*i]), int8(x.Data[3*i+1]), int8(x.Data[3*i+2])}
		}
	case x.Type == "VCLR" && x.has(3*vertices):
		l.Colors = new([LandSide][LandSide]Color)
		for i := range vertices {
			l.Colors[i/LandSide][i%LandSide] = Color(x.Data[3*i:])
		}
	case (x.Type == "BTXT" || x.Type == "ATXT") && x.has(8):
		l.addLayer(x)
	case x.Type == "VTXT" && len(l.Layers) > 0:
		x.opacities(l.Layers[len(l.Layers)-1].Opacity)
	}
}

// heights sums the steps: a row's first is from the row before, and each other from the vertex to its west.
func (x *reading) heights() *[LandSide][LandSide]float32 {
	var heights [LandSide][LandSide]float32
	offset, first := x.f32(0), 0
	for y := range heights {
		steps := x.Data[4+y*LandSide:][:LandSide]
		sum := first
		first += int(int8(steps[0]))
		for i, step := range steps {
			sum += int(int8(step))
			heights[y][i] = (offset + float32(sum)) * heightStep
		}
	}
	return &heights
}

func (l *Land) addLayer(x *reading) {
	layer := LandLayer{Texture: x.id(), Quadrant: Quadrant(x.u8(4)), Index: -1}
	switch {
	case layer.Quadrant > NorthEast:
		x.failf("there is no quadrant %d", layer.Quadrant)
	case len(l.Layers) == maxLandLayers:
		x.failf("there are more than %d layers", maxLandLayers)
	case x.Type == "ATXT":
		layer.Index, layer.Opacity = int(x.u16(6)), new([QuadrantSide][QuadrantSide]float32)
	}
	l.Layers = append(l.Layers, layer)
}

func (x *reading) opacities(into *[QuadrantSide][QuadrantSide]float32) {
	for at := 0; at+8 <= len(x.Data) && into != nil; at += 8 {
		vertex := int(x.u16(at))
		if vertex >= QuadrantSide*QuadrantSide {
			x.failf("a quadrant has no vertex %d", vertex)
			return
		}
		into[vertex/QuadrantSide][vertex%QuadrantSide] = x.f32(at + 4)
	}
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
	switch x.Type {
	case "ICON":
		t.Texture = x.plain()
	case "TNAM":
		t.TextureSet = x.id()
	case "BNAM":
		t.Material = x.plain()
	case "GNAM":
		x.ids(&t.Grasses)
	}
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
	switch name := x.Type; {
	case name == "MNAM":
		t.Material = x.plain()
	case name == "DNAM":
		t.ModelSpaceNormals = x.layout >= layoutSkyrim && x.u8(0)&4 != 0
	case name[:2] == "TX" && name[2]-'0' < 2 && name[3]-'0' < 10:
		t.Textures[10*(name[2]-'0')+name[3]-'0'] = x.plain()
	}
}
