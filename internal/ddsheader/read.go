package ddsheader

import (
	"math/bits"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/wire"
)

var (
	headerFlags = map[uint32]string{
		0x1: "caps", 0x2: "height", 0x4: "width", hasPitch: "pitch", 0x1000: "pixel-format", hasMips: "mip-count",
		hasLinearSize: "linear-size", 0x800000: "depth",
	}
	pixelFlags = map[uint32]string{
		FlagAlphaPixels: "alpha-pixels", FlagAlphaOnly: "alpha-only", FlagFourCC: "four-cc", FlagPalette: "palette",
		FlagRGB: "rgb", 0x200: "yuv", FlagLuminance: "luminance", FlagSigned: "signed",
	}
	capsFlags  = map[uint32]string{capsComplex: "complex", capsTexture: "texture", capsMipmap: "mipmap"}
	caps2Flags = map[uint32]string{
		caps2Cube: "cubemap", 0x400: "+x", 0x800: "-x", 0x1000: "+y", 0x2000: "-y", 0x4000: "+z", 0x8000: "-z",
		caps2Volume: "volume",
	}
	miscFlags  = map[uint32]string{miscCube: "cubemap"}
	dimensions = map[uint32]string{2: "1D", dimension2D: "2D", dimension3D: "3D"}
)

// stored holds what decides a texture's layout, as the file has it.
type stored struct {
	width, height, depth, mips, caps2 uint32
	pixels                            PixelFormat
	// These are in the DX10 extension.
	format                     Format
	dimension, misc, arraySize uint32
}

// Parse reads the header at the start of data. It looks at no palette or pixel. Errors are [*diag.CorruptError].
func Parse(data []byte) (Header, error) { return Read(wire.NewReader(data, 0, "DDS header")) }

// Read is [Parse] for a reader that may record the fields.
func Read(r *wire.Reader) (Header, error) {
	magic := r.Field("magic").Text(len(Magic))
	if r.Err() == nil && string(magic) != Magic {
		return Header{}, diag.Corruptf(0, r.What, "not a DDS texture: it begins with %q", magic)
	}
	var s stored
	r.Struct("header", func() { s.readBase(r) })
	if s.pixels.FourCC == extensionCode {
		r.Struct("dx10", func() { s.readExtension(r) })
	}
	if r.Err() != nil {
		return Header{}, r.Err()
	}
	return s.header(r.What)
}

func readFlags(r *wire.Reader, name string, names map[uint32]string) uint32 {
	flags := r.Field(name).U32()
	r.Means(func() string { return wire.FlagNames(flags, names) })
	return flags
}

// readBase drops the sizes, the flags and the pitch: writers get them wrong, and the games do not mind.
func (s *stored) readBase(r *wire.Reader) {
	r.Framing("size").U32()
	readFlags(r, "flags", headerFlags)
	s.height = r.Field("height").U32()
	s.width = r.Field("width").U32()
	r.Framing("pitch_or_linear_size").U32()
	s.depth = r.Field("depth").U32()
	s.mips = r.Field("mip_count").U32()
	r.Unused("reserved", 44)
	r.Struct("pixel_format", func() { s.pixels.read(r) })
	r.Means(func() string { return s.pixels.name() })
	readFlags(r, "caps", capsFlags)
	s.caps2 = readFlags(r, "caps2", caps2Flags)
	r.Unused("reserved_2", 12)
}

func (p *PixelFormat) read(r *wire.Reader) {
	r.Framing("size").U32()
	p.Flags = readFlags(r, "flags", pixelFlags)
	if p.Flags&FlagFourCC != 0 {
		p.FourCC = string(r.Field("four_cc").Bytes(4))
		if code := r.Last(); code != nil && p.FourCC[0] >= '0' && p.FourCC[1] != 0 { // not a Direct3D 9 number
			code.Type, code.Text = field.Text, r.CodePage.Decode(p.FourCC)
		}
	} else {
		r.Unused("four_cc", 4)
	}
	p.Bits = r.Field("bits").U32()
	p.R = r.Field("red_mask").U32()
	p.G = r.Field("green_mask").U32()
	p.B = r.Field("blue_mask").U32()
	p.A = r.Field("alpha_mask").U32()
}

// name returns the name of the DXGI format with the same bytes, if there is one.
func (p PixelFormat) name() string {
	if format := p.format(); format != Unknown {
		return format.String()
	}
	return ""
}

func (s *stored) readExtension(r *wire.Reader) {
	s.format = Format(r.Field("format").U32())
	r.Means(s.format.String)
	s.dimension = r.Field("dimension").U32()
	r.Means(func() string { return dimensions[s.dimension] })
	s.misc = readFlags(r, "flags", miscFlags)
	s.arraySize = r.Field("array_size").U32()
	r.Field("alpha_mode").U32()
}

// header returns what the stored numbers mean, or an error if no texture can have them.
func (s stored) header(what string) (Header, error) {
	h := Header{Faces: 1, Format: s.pixels.format(), Pixels: s.pixels, Size: baseSize}
	volume := s.caps2&caps2Volume != 0
	if h.Extended() {
		h.Format, h.Size, volume = s.format, MaxSize, s.dimension == dimension3D
	}
	if s.pixels.HasPalette() {
		h.Size += PaletteSize
	}
	if !volume || s.depth == 0 {
		s.depth = 1
	}
	switch {
	case min(s.width, s.height) == 0 || max(s.width, s.height, s.depth) > MaxSide:
		return Header{}, diag.Corruptf(12, what, "impossible size %d x %d x %d", s.width, s.height, s.depth)
	case s.mips > 32:
		return Header{}, diag.Corruptf(28, what, "impossible count of %d mip levels", s.mips)
	case s.arraySize > MaxSide || s.arraySize > 1 && s.depth > 1:
		return Header{}, diag.Corruptf(ArraySizeOffset, what, "impossible array size %d", s.arraySize)
	}
	h.Cube = s.caps2&caps2Cube != 0 || s.misc&miscCube != 0
	if h.Cube {
		h.Faces = bits.OnesCount32(s.caps2 & caps2AllFaces)
	}
	if h.Faces == 0 || s.misc&miscCube != 0 {
		h.Faces = 6
	}
	h.Width, h.Height, h.Depth = int(s.width), int(s.height), int(s.depth)
	h.Mips, h.ArraySize = int(max(s.mips, 1)), int(max(s.arraySize, 1))
	return h, nil
}
