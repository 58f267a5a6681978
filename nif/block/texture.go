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

func (b *NiTexturingProperty) code(s *stream) {
	const always = 5
	b.NiProperty.code(s)
	if s.hasOldPropertyFlags() || s.hasPackedModes() {
		val(s, &b.Flags)
	}
	if !s.hasPackedModes() {
		val(s, &b.ApplyMode)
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
	n = declared[uint32](s, &b.NumSlots, n)
	for _, slot := range slots[:min(max(n, always), len(slots))] {
		switch present := codeSlot(s, slot); {
		case present && slot == &b.Bump:
			val(s, &b.BumpLumaScale, &b.BumpLumaOffset)
			val(s, &b.BumpMatrix)
		case present && slot == &b.Parallax:
			val(s, &b.ParallaxOffset)
		}
	}
	if s.hasShaderTextures() {
		items[uint32](s, &b.ShaderTextures, 1, func(t *ShaderTexture, s *stream) {
			if codeSlot(s, &t.Slot) {
				val(s, &t.ID)
			}
		})
	}
}

func codeSlot(s *stream, p **TextureSlot) bool {
	present := s.flag(*p != nil)
	maybe(s, p, present, (*TextureSlot).code)
	return present
}

func (t *TextureSlot) code(s *stream) {
	if ref(s, &t.Source); s.hasPackedModes() {
		val(s, &t.Flags)
	} else {
		val(s, &t.Clamp)
		val(s, &t.Filter, &t.UVSet)
	}
	if s.hasTexturePS2() {
		val(s, &t.PS2)
	}
	if s.hasTextureWord() {
		val(s, &t.Unknown)
	}
	if s.hasTextureTransform() {
		maybe(s, &t.Transform, s.flag(t.Transform != nil), plain)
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

func (b *NiSourceTexture) code(s *stream) {
	b.NiObjectNET.code(s)
	s.byteBool(&b.External)
	embedded := !b.External
	if embedded && s.hasInternalFlag() {
		s.byteBool(&b.Internal)
		embedded = b.Internal
	}
	if b.External || s.hasNameAndPixels() {
		s.str(&b.File)
	}
	if embedded || s.hasNameAndPixels() {
		ref(s, &b.Pixels)
	}
	val(s, &b.PixelLayout, &b.Mipmaps, &b.AlphaFormat)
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

func (b *NiPixelData) code(s *stream) {
	b.codeFormat(s)
	ref(s, &b.Palette)
	mipmaps := count[uint32](s, len(b.Mipmaps))
	val(s, &b.BytesPerPixel)
	array(s, &b.Mipmaps, mipmaps)
	persistent, faces := s.typeName == persistentPixels, 1
	hasFaces := persistent || s.hasPixelChannels()
	if hasFaces {
		faces = max(int(b.NumFaces), 1)
	}
	size := declared[uint32](s, &b.FaceSize, len(b.Pixels)/faces)
	if persistent && s.hasPixelPadding() {
		val(s, &b.PaddedSize)
	}
	if hasFaces {
		val(s, &b.NumFaces)
		faces = int(b.NumFaces)
	}
	if persistent {
		val(s, &b.Platform)
	}
	if s.writing || s.holds(faces, size) {
		array(s, &b.Pixels, size*faces)
	}
}

func (b *NiPixelData) codeFormat(s *stream) {
	if val(s, &b.Format); !s.hasPixelChannels() {
		val(s, &b.Masks)
		val(s, &b.BitsPerPixel)
		val(s, &b.FastCompare)
		if s.hasPixelTiling() {
			val(s, &b.Tiling)
		}
		return
	}
	narrow[uint8](s, &b.BitsPerPixel)
	val(s, &b.RendererHint, &b.Extra)
	val(s, &b.Flags)
	val(s, &b.Tiling)
	for i := range b.Channels {
		c := &b.Channels[i]
		val(s, &c.Kind, &c.Convention)
		val(s, &c.Bits)
		s.bool(&c.Signed)
	}
}

// NiPalette holds the colours of a [NiPixelData] with indexed pixels.
type NiPalette struct {
	Object
	HasAlpha bool
	Colors   [][4]uint8
}

func (b *NiPalette) code(s *stream) {
	s.byteBool(&b.HasAlpha)
	list[uint32](s, &b.Colors)
}
