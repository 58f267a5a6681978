package ddsheader

import "fmt"

// Format is a DXGI format number.
type Format uint32

// The formats that the games' textures use.
const (
	Unknown      Format = 0
	RGBA32Float  Format = 2
	RGBA16Float  Format = 10
	RGBA16       Format = 11
	RGBA16Signed Format = 13
	RG32Float    Format = 16
	RGB10A2      Format = 24
	RGBA8        Format = 28
	RGBA8SRGB    Format = 29
	RGBA8Signed  Format = 31
	RG16Float    Format = 34
	RG16         Format = 35
	R32Float     Format = 41
	RG8          Format = 49
	RG8Signed    Format = 51
	R16Float     Format = 54
	R16          Format = 56
	R8           Format = 61
	A8           Format = 65
	BC1          Format = 71
	BC1SRGB      Format = 72
	BC2          Format = 74
	BC2SRGB      Format = 75
	BC3          Format = 77
	BC3SRGB      Format = 78
	BC4          Format = 80
	BC4Signed    Format = 81
	BC5          Format = 83
	BC5Signed    Format = 84
	B5G6R5       Format = 85
	BGR5A1       Format = 86
	BGRA8        Format = 87
	BGRX8        Format = 88
	BGRA8SRGB    Format = 91
	BGRX8SRGB    Format = 93
	BC6H         Format = 95
	BC6HSigned   Format = 96
	BC7          Format = 98
	BC7SRGB      Format = 99
	BGRA4        Format = 115
)

// family is a run of format numbers that share a layout and differ in how they read it.
type family struct {
	first    Format
	layout   string
	bits     int // per pixel
	variants []string
}

var (
	wide    = []string{"TYPELESS", "FLOAT", "UINT", "SINT"}
	medium  = []string{"TYPELESS", "FLOAT", "UNORM", "UINT", "SNORM", "SINT"}
	narrow  = []string{"TYPELESS", "UNORM", "UINT", "SNORM", "SINT"}
	colour  = []string{"TYPELESS", "UNORM", "UNORM_SRGB"}
	channel = []string{"TYPELESS", "UNORM", "SNORM"}
	plain   = []string{"UNORM"}
)

var families = []family{
	{1, "R32G32B32A32", 128, wide},
	{5, "R32G32B32", 96, wide},
	{9, "R16G16B16A16", 64, medium},
	{15, "R32G32", 64, wide},
	{23, "R10G10B10A2", 32, narrow[:3]},
	{26, "R11G11B10", 32, []string{"FLOAT"}},
	{27, "R8G8B8A8", 32, []string{"TYPELESS", "UNORM", "UNORM_SRGB", "UINT", "SNORM", "SINT"}},
	{33, "R16G16", 32, medium},
	{41, "R32", 32, wide[1:]},
	{48, "R8G8", 16, narrow},
	{53, "R16", 16, medium[:2]},
	{56, "R16", 16, medium[2:]},
	{60, "R8", 8, narrow},
	{65, "A8", 8, plain},
	{67, "R9G9B9E5", 32, []string{"SHAREDEXP"}},
	{70, "BC1", 4, colour},
	{73, "BC2", 8, colour},
	{76, "BC3", 8, colour},
	{79, "BC4", 4, channel},
	{82, "BC5", 8, channel},
	{85, "B5G6R5", 16, plain},
	{86, "B5G5R5A1", 16, plain},
	{87, "B8G8R8A8", 32, plain},
	{88, "B8G8R8X8", 32, plain},
	{90, "B8G8R8A8", 32, []string{"TYPELESS", "UNORM_SRGB"}},
	{92, "B8G8R8X8", 32, []string{"TYPELESS", "UNORM_SRGB"}},
	{94, "BC6H", 8, []string{"TYPELESS", "UF16", "SF16"}},
	{97, "BC7", 8, colour},
	{115, "B4G4R4A4", 16, plain},
}

func (f Format) family() family {
	for _, fam := range families {
		if f >= fam.first && f-fam.first < Format(len(fam.variants)) {
			return fam
		}
	}
	return family{}
}

// String returns Microsoft's name without its prefix, such as "BC7_UNORM".
func (f Format) String() string {
	fam := f.family()
	if fam.bits == 0 {
		return fmt.Sprintf("DXGI format %d", uint32(f))
	}
	return fam.layout + "_" + fam.variants[f-fam.first]
}

// Bits returns the bits per pixel, or 0 for a format whose layout is not known.
func (f Format) Bits() int { return f.family().bits }

// Compressed reports whether pixels are stored in blocks of four by four.
func (f Format) Compressed() bool { return f >= 70 && f <= BC5Signed || f >= 94 && f <= BC7SRGB }

// PixelFormat is the description of pixels that predates DXGI: a four-character code, or masks.
type PixelFormat struct {
	Flags      uint32
	FourCC     string // set with FlagFourCC
	Bits       uint32
	R, G, B, A uint32 // masks; R is the luminance with FlagLuminance
}

// The bits of [PixelFormat.Flags].
const (
	FlagAlphaPixels = 0x1
	FlagAlphaOnly   = 0x2
	FlagFourCC      = 0x4
	FlagPalette     = 0x20
	FlagRGB         = 0x40
	FlagLuminance   = 0x20000
	FlagSigned      = 0x80000
)

// HasPalette reports whether a pixel's first byte is an index into a palette, which lies before the pixels.
// A second byte is alpha.
func (p PixelFormat) HasPalette() bool {
	return p.Flags&(FlagPalette|FlagFourCC) == FlagPalette && (p.Bits == 8 || p.Bits == 16)
}

func fourCC(code string) PixelFormat { return PixelFormat{Flags: FlagFourCC, FourCC: code} }

// direct3D is a Direct3D 9 format number in the place of a four-character code.
func direct3D(number byte) PixelFormat { return fourCC(string([]byte{number, 0, 0, 0})) }

func masks(flags, bits, r, g, b, a uint32) PixelFormat {
	if a != 0 && flags&(FlagRGB|FlagLuminance) != 0 {
		flags |= FlagAlphaPixels
	}
	return PixelFormat{Flags: flags, Bits: bits, R: r, G: g, B: b, A: a}
}

// legacy pairs formats with their older descriptions. The first one of a format is the one written.
var legacy = []struct {
	format Format
	pixels PixelFormat
}{
	{BC1, fourCC("DXT1")},
	{BC2, fourCC("DXT3")},
	{BC2, fourCC("DXT2")},
	{BC3, fourCC("DXT5")},
	{BC3, fourCC("DXT4")},
	{BC4, fourCC("BC4U")},
	{BC4, fourCC("ATI1")},
	{BC4Signed, fourCC("BC4S")},
	{BC5, fourCC("BC5U")},
	{BC5, fourCC("ATI2")},
	{BC5Signed, fourCC("BC5S")},
	{RGBA16, direct3D(36)},
	{RGBA16Signed, direct3D(110)},
	{R16Float, direct3D(111)},
	{RG16Float, direct3D(112)},
	{RGBA16Float, direct3D(113)},
	{R32Float, direct3D(114)},
	{RG32Float, direct3D(115)},
	{RGBA32Float, direct3D(116)},
	{BGRA8, masks(FlagRGB, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)},
	{BGRX8, masks(FlagRGB, 32, 0xFF0000, 0xFF00, 0xFF, 0)},
	{RGBA8, masks(FlagRGB, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)},
	{RG16, masks(FlagRGB, 32, 0xFFFF, 0xFFFF0000, 0, 0)},
	{B5G6R5, masks(FlagRGB, 16, 0xF800, 0x7E0, 0x1F, 0)},
	{BGR5A1, masks(FlagRGB, 16, 0x7C00, 0x3E0, 0x1F, 0x8000)},
	{BGRA4, masks(FlagRGB, 16, 0xF00, 0xF0, 0xF, 0xF000)},
	{R8, masks(FlagLuminance, 8, 0xFF, 0, 0, 0)},
	{R8, masks(FlagRGB, 8, 0xFF, 0, 0, 0)},
	{R16, masks(FlagLuminance, 16, 0xFFFF, 0, 0, 0)},
	{RG8, masks(FlagLuminance, 16, 0xFF, 0, 0, 0xFF00)},
	{A8, masks(FlagAlphaOnly, 8, 0, 0, 0, 0xFF)},
	{RG8Signed, masks(FlagSigned, 16, 0xFF, 0xFF00, 0, 0)},
	{RGBA8Signed, masks(FlagSigned, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)},
}

// format returns the DXGI format with the same bytes, or Unknown. Writers leave junk in the fields that their flags
// do not call for, so those are not compared.
func (p PixelFormat) format() Format {
	kind := p.Flags & (FlagAlphaOnly | FlagRGB | FlagLuminance | FlagSigned)
	if p.Flags&(FlagAlphaPixels|FlagAlphaOnly|FlagSigned) == 0 {
		p.A = 0
	}
	switch {
	case p.HasPalette():
		return Unknown
	case p.Flags&FlagFourCC != 0:
		p = fourCC(p.FourCC)
	case kind == FlagLuminance:
		p = masks(kind, p.Bits, p.R, 0, 0, p.A)
	default:
		p = masks(kind, p.Bits, p.R, p.G, p.B, p.A)
	}
	for _, row := range legacy {
		if row.pixels == p {
			return row.format
		}
	}
	return Unknown
}

// pixelFormat returns the description to write for a format.
func (f Format) pixelFormat() PixelFormat {
	for _, row := range legacy {
		if row.format == f {
			return row.pixels
		}
	}
	return fourCC(extensionCode)
}
