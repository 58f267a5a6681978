// Package ddsheader reads and writes the header of a DDS texture, and knows the sizes of its mip levels.
package ddsheader

import "encoding/binary"

// Magic begins every DDS file.
const Magic = "DDS "

// MaxSize is the length of the longest header, one with the DX10 extension.
const MaxSize = 148

// MaxSide bounds each dimension and the array size, so that sizes cannot overflow. Direct3D stops at 16,384.
const MaxSide = 1<<16 - 1

// PaletteSize is the length of a palette: red, green, blue and alpha for each of 256 colours.
const PaletteSize = 256 * 4

// ArraySizeOffset is where the DX10 extension has the array size.
const ArraySizeOffset = 140

const (
	baseSize      = 128
	extensionCode = "DX10"

	hasBasics, hasPitch, hasMips, hasLinearSize = 0x1007, 0x8, 0x20000, 0x80000
	capsComplex, capsTexture, capsMipmap        = 0x8, 0x1000, 0x400000
	caps2Cube, caps2AllFaces, caps2Volume       = 0x200, 0xFC00, 0x200000
	dimension2D, dimension3D, miscCube          = 3, 4, 4
)

// Header describes a texture. The pixels follow it: for each array element and face, every mip level in turn.
type Header struct {
	Width, Height int
	Depth         int // 1 unless the texture is a volume
	Mips          int // at least 1
	ArraySize     int // at least 1; a cubemap's faces are not counted
	Faces         int // 1, or 6 for a whole cubemap
	Cube          bool
	Format        Format      // Unknown if Pixels has no DXGI equivalent, as with 24-bit RGB
	Pixels        PixelFormat // as the file has it; Append ignores it
	// Size is where the pixels begin: after 128 bytes, or 148 with the DX10 extension, and after any palette.
	// Append ignores it.
	Size int
}

// Extended reports whether the file has the DX10 extension.
func (h Header) Extended() bool { return h.Pixels.FourCC == extensionCode }

// CountCubes corrects the array size of a cubemap whose writer counted faces there, and reports whether it did.
// Only the length of the file can tell: it holds exactly a sixth of the pixels that the header calls for.
func (h *Header) CountCubes(fileSize int64) bool {
	pixels := fileSize - int64(h.Size)
	if !h.Cube || h.ArraySize%6 != 0 || pixels <= 0 || 6*pixels != h.DataSize() {
		return false
	}
	h.ArraySize /= 6
	return true
}

// Bits returns the bits per pixel, or 0 if the layout is not known.
func (h Header) Bits() int {
	if h.Format == Unknown && h.Pixels.FourCC == "" && h.Pixels.Bits <= 128 {
		return int(h.Pixels.Bits)
	}
	return h.Format.Bits()
}

// MipSize returns the bytes in one level of one face, or 0 if the layout is not known.
func (h Header) MipSize(level int) int64 {
	width, height := int64(max(h.Width>>level, 1)), int64(max(h.Height>>level, 1))
	if h.Format.Compressed() {
		width, height = (width+3)&^3, (height+3)&^3
	}
	return (width*int64(h.Bits()) + 7) / 8 * height * int64(max(h.Depth>>level, 1))
}

// DataSize returns the bytes in all levels, faces and array elements, or 0 if the layout is not known.
func (h Header) DataSize() int64 {
	var size int64
	for level := range max(h.Mips, 1) {
		size += h.MipSize(level)
	}
	if h.Cube && h.Faces == 0 {
		h.Faces = 6
	}
	return size * int64(max(h.Faces, 1)) * int64(max(h.ArraySize, 1))
}

// Append appends the header of one flat texture or one whole cubemap, from Width, Height, Mips, Cube and Format.
// It uses the DX10 extension only for formats that have no older description.
func (h Header) Append(dst []byte) []byte {
	p := h.Format.pixelFormat()
	flags, pitch := uint32(hasBasics|hasMips|hasPitch), uint32(h.Width*h.Bits()+7)/8
	if h.Format.Compressed() {
		flags, pitch = hasBasics|hasMips|hasLinearSize, uint32(h.MipSize(0))
	}
	var caps, caps2, misc uint32 = capsTexture, 0, 0
	if h.Mips > 1 {
		caps |= capsComplex | capsMipmap
	}
	if h.Cube {
		caps, caps2, misc = caps|capsComplex, caps2Cube|caps2AllFaces, miscCube
	}
	dst = appendWords(append(dst, Magic...), baseSize-4, flags)
	dst = appendWords(dst, uint32(h.Height), uint32(h.Width), pitch, 1, uint32(max(h.Mips, 1)))
	dst = appendWords(append(dst, make([]byte, 44)...), 32, p.Flags)
	var code [4]byte
	copy(code[:], p.FourCC)
	dst = appendWords(append(dst, code[:]...), p.Bits, p.R, p.G, p.B, p.A, caps, caps2, 0, 0, 0)
	if p.FourCC == extensionCode {
		dst = appendWords(dst, uint32(h.Format), dimension2D, misc, 1, 0)
	}
	return dst
}

func appendWords(dst []byte, words ...uint32) []byte {
	for _, word := range words {
		dst = binary.LittleEndian.AppendUint32(dst, word)
	}
	return dst
}
