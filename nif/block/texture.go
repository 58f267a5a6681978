package block

func init() {
	register[NiTexturingProperty]("NiTexturingProperty")
	register[NiSourceTexture]("NiSourceTexture", "NiSourceCubeMap")
	register[NiPixelData]("NiPixelData", persistentPixels)
	register[NiPalette]("NiPalette")
}

// ClampMode says in which directions a texture repeats.
type ClampMode uint32

// The clamp modes.
const (
	ClampBoth ClampMode = iota
	WrapV
	WrapU
	WrapBoth
)

// NiTexturingProperty gives textures, mostly before Fallout 3. A slot that is not used is nil.
type NiTexturingProperty struct {
	NiProperty
	Flags     uint16
	ApplyMode uint32 // before Fallout 3
	// NumSlots says how many of the slots below the file has room for. It is usually 7 or 9; writing raises
	// a number that is too small for the slots in use.
	NumSlots                        uint32
	Base, Dark, Detail, Gloss, Glow *TextureSlot
	Bump                            *TextureSlot
	BumpLumaScale, BumpLumaOffset   float32
	BumpMatrix                      [4]float32
	Normal, Parallax                *TextureSlot // from Fallout 3
	ParallaxOffset                  float32
	Decals                          [4]*TextureSlot
	ShaderTextures                  []ShaderTexture
}

// TextureSlot is a texture and how it is sampled.
type TextureSlot struct {
	Source    Ref[NiSourceTexture]
	Clamp     ClampMode // before Fallout 3
	Filter    uint32    // before Fallout 3
	UVSet     uint32    // before Fallout 3
	Flags     uint16    // from Fallout 3: the UV set in the low byte, then four bits each of filter and clamp mode
	PS2       [2]int16
	Unknown   uint16
	Transform *TextureTransform
}

// TextureTransform moves a texture.
type TextureTransform struct {
	Translation, Scale Vec2
	Rotation           float32
	Method             uint32
	Center             Vec2
}

// ShaderTexture is a texture for one of Gamebryo's own shaders.
type ShaderTexture struct {
	Slot *TextureSlot
	ID   uint32
}

func (b *NiTexturingProperty) layout(s *stream) {
	const always = 5
	b.NiProperty.layout(s)
	if s.hasOldPropertyFlags() || s.hasPackedModes() {
		numbers(s, &b.Flags)
	}
	if !s.hasPackedModes() {
		numbers(s, &b.ApplyMode)
	}
	slots := append(make([]**TextureSlot, 0, 12), &b.Base, &b.Dark, &b.Detail, &b.Gloss, &b.Glow, &b.Bump)
	if s.hasNormalSlots() {
		slots = append(slots, &b.Normal, &b.Parallax)
	}
	slots = append(slots, &b.Decals[0], &b.Decals[1], &b.Decals[2], &b.Decals[3])
	n := int(b.NumSlots)
	for i, slot := range slots {
		if *slot != nil && i >= always {
			n = max(n, i+1)
		}
	}
	n = declaredCount[uint32](s, &b.NumSlots, n)
	for _, slot := range slots[:min(max(n, always), len(slots))] {
		switch present := slotLayout(s, slot); {
		case present && slot == &b.Bump:
			numbers(s, &b.BumpLumaScale, &b.BumpLumaOffset)
			numbers(s, &b.BumpMatrix)
		case present && slot == &b.Parallax:
			numbers(s, &b.ParallaxOffset)
		}
	}
	if s.hasShaderTextures() {
		countedItems[uint32](s, &b.ShaderTextures, 1, func(t *ShaderTexture, s *stream) {
			if slotLayout(s, &t.Slot) {
				numbers(s, &t.ID)
			}
		})
	}
}

func slotLayout(s *stream, p **TextureSlot) bool { return flaggedStruct(s, p, (*TextureSlot).layout) }

func (t *TextureSlot) layout(s *stream) {
	ref(s, &t.Source)
	if s.hasPackedModes() {
		numbers(s, &t.Flags)
	} else {
		numbers(s, &t.Clamp)
		numbers(s, &t.Filter, &t.UVSet)
	}
	if s.hasTexturePS2() {
		numbers(s, &t.PS2)
	}
	if s.hasTextureWord() {
		numbers(s, &t.Unknown)
	}
	if s.hasTextureTransform() {
		flaggedStruct(s, &t.Transform, wholeStruct)
	}
}

// NiSourceTexture names a texture file or links to pixels. It is also the struct of NiSourceCubeMap.
type NiSourceTexture struct {
	NiObjectNET
	External                          bool
	Internal                          bool // up to version 10.0.1.3
	File                              string
	Pixels                            Ref[NiPixelData]
	PixelLayout, Mipmaps, AlphaFormat uint32
	Static, DirectRender, Persist     bool
}

func (b *NiSourceTexture) layout(s *stream) {
	b.NiObjectNET.layout(s)
	s.byteBool(&b.External)
	embedded := !b.External
	if embedded && s.hasInternalFlag() {
		s.byteBool(&b.Internal)
		embedded = b.Internal
	}
	if b.External || s.hasNameAndPixels() {
		s.sharedString(&b.File)
	}
	if embedded || s.hasNameAndPixels() {
		ref(s, &b.Pixels)
	}
	numbers(s, &b.PixelLayout, &b.Mipmaps, &b.AlphaFormat)
	s.byteBool(&b.Static)
	if s.hasDirectRender() {
		s.bool(&b.DirectRender)
	}
	if s.hasPersistFlag() {
		s.bool(&b.Persist)
	}
}

const persistentPixels = "NiPersistentSrcTextureRendererData"

// NiPixelData is a texture inside the file. It is also the struct of NiPersistentSrcTextureRendererData.
type NiPixelData struct {
	Object
	Format        uint32
	Masks         [4]uint32 // red, green, blue, alpha; before version 10.4.0.2
	BitsPerPixel  uint32
	FastCompare   [8]byte // before version 10.4.0.2
	RendererHint  uint32
	Extra         uint32
	Flags         uint8
	Tiling        uint32
	Channels      [4]PixelChannel // from version 10.4.0.2
	Palette       Ref[NiPalette]
	BytesPerPixel uint32
	Mipmaps       []Mipmap
	FaceSize      uint32 // written only if there are no pixels
	PaddedSize    uint32 // persistent data only
	Platform      uint32 // persistent data only
	NumFaces      uint32 // from version 10.4.0.2
	Pixels        []byte // each face in turn
}

// PixelChannel describes one channel of a pixel.
type PixelChannel struct {
	Kind, Convention uint32
	Bits             uint8
	Signed           bool
}

// Mipmap is the size of one level and its offset in a face.
type Mipmap struct{ Width, Height, Offset uint32 }

func (b *NiPixelData) layout(s *stream) {
	b.formatLayout(s)
	ref(s, &b.Palette)
	mipmaps := count[uint32](s, &b.Mipmaps)
	numbers(s, &b.BytesPerPixel)
	array(s, &b.Mipmaps, mipmaps)
	persistent, faces := s.typeName == persistentPixels, 1
	hasFaces := persistent || s.hasPixelChannels()
	if hasFaces {
		faces = max(int(b.NumFaces), 1)
	}
	size := declaredCount[uint32](s, &b.FaceSize, len(b.Pixels)/faces)
	if persistent && s.hasPixelPadding() {
		numbers(s, &b.PaddedSize)
	}
	if hasFaces {
		numbers(s, &b.NumFaces)
		faces = int(b.NumFaces)
	}
	if persistent {
		numbers(s, &b.Platform)
	}
	if s.writing || s.holds(faces, size) {
		array(s, &b.Pixels, size*faces)
	}
}

func (b *NiPixelData) formatLayout(s *stream) {
	numbers(s, &b.Format)
	if !s.hasPixelChannels() {
		numbers(s, &b.Masks)
		numbers(s, &b.BitsPerPixel)
		numbers(s, &b.FastCompare)
		if s.hasPixelTiling() {
			numbers(s, &b.Tiling)
		}
		return
	}
	narrow[uint8](s, &b.BitsPerPixel)
	numbers(s, &b.RendererHint, &b.Extra)
	numbers(s, &b.Flags)
	numbers(s, &b.Tiling)
	for i := range b.Channels {
		c := &b.Channels[i]
		numbers(s, &c.Kind, &c.Convention)
		numbers(s, &c.Bits)
		s.bool(&c.Signed)
	}
}

// NiPalette holds the colours of a [NiPixelData] with indexed pixels.
type NiPalette struct {
	Object
	HasAlpha bool
	Colors   [][4]uint8
}

func (b *NiPalette) layout(s *stream) {
	s.byteBool(&b.HasAlpha)
	countedArray[uint32](s, &b.Colors)
}
