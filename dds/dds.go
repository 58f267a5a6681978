// Package dds decodes DirectDraw Surface textures: BC1 to BC7, palettes and the uncompressed formats, with mips, cube
// faces, arrays and volumes. It encodes nothing.
//
// Importing the package registers it with [image.Decode].
//
//   - The top image of a file: [Decode], [DecodeConfig].
//   - The header alone: [ParseHeader].
//   - Any one mip or face: [ReadFile] or [Parse], then [Texture.Image]; [Header.MipWithin] picks a mip by size.
//   - Every field with its offset: [Tree].
//
// Pixels come out as stored, in 8 bits a channel: sRGB is not converted, floats are clamped to 0..1, and signed
// values move from -1..1 to 0..255. One channel gives grey; with two, blue stands for zero.
package dds

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/limit"
)

// Magic starts every file.
const Magic = ddsheader.Magic

// The codes of [Texture.Warnings].
const (
	WarnMissingMips   diag.Code = "dds-missing-mips"    // the header counts mips that the file lacks
	WarnTrailingData  diag.Code = "dds-trailing-data"   // bytes follow the last mip
	WarnCubeArraySize diag.Code = "dds-cube-array-size" // a cubemap's array size counts its faces, not its cubes
)

func init() { image.RegisterFormat("dds", Magic, Decode, DecodeConfig) }

// Header describes a texture.
type Header struct {
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Depth  int    `json:"depth"`  // 1 unless the texture is a volume
	Mips   int    `json:"mips"`   // at least 1
	Faces  int    `json:"faces"`  // 1, or up to 6 for a cube map
	Layers int    `json:"layers"` // 1 unless the texture is an array
	Cube   bool   `json:"cube"`
	Format string `json:"format"` // the DXGI name, such as "BC7_UNORM", or else a description
	DXGI   uint32 `json:"dxgi"`   // the DXGI format number, or 0 if there is none
}

// ParseHeader reads the header from the first 148 bytes of a file, whether or not its format can be decoded.
func ParseHeader(data []byte) (Header, error) {
	raw, err := ddsheader.Parse(data)
	if err != nil {
		return Header{}, err
	}
	return newHeader(raw), nil
}

func newHeader(raw ddsheader.Header) Header {
	name := raw.Format.String()
	switch p := raw.Pixels; {
	case raw.Format != ddsheader.Unknown || raw.Extended():
	case p.HasPalette():
		name = fmt.Sprintf("%d-bit with a palette", p.Bits)
	case p.FourCC != "":
		name = fmt.Sprintf("FourCC %+q", p.FourCC)
	default:
		name = fmt.Sprintf("%d-bit masks %X/%X/%X/%X", p.Bits, p.R, p.G, p.B, p.A)
	}
	return Header{
		Width: raw.Width, Height: raw.Height, Depth: raw.Depth, Mips: raw.Mips,
		Faces: raw.Faces, Layers: raw.ArraySize, Cube: raw.Cube, Format: name, DXGI: uint32(raw.Format),
	}
}

// SRGB reports whether the format declares its colours to be sRGB. Older files declare nothing.
func (h Header) SRGB() bool { return strings.HasSuffix(h.Format, "_SRGB") }

// MipSize returns the size of a mip in pixels.
func (h Header) MipSize(mip int) (width, height int) {
	mip = max(mip, 0)
	return max(h.Width>>mip, 1), max(h.Height>>mip, 1)
}

// MipWithin returns the largest mip with no side over side, or the smallest mip if there is none.
func (h Header) MipWithin(side int) int {
	mip := 0
	for mip < h.Mips-1 && max(h.MipSize(mip)) > side {
		mip++
	}
	return mip
}

// Texture is a parsed file. It borrows the file's bytes, and is safe for use by many goroutines.
type Texture struct {
	Header   // Mips counts only those that the file holds
	Warnings []diag.Warning

	raw  ddsheader.Header
	data []byte
}

// ReadFile parses the named file.
func ReadFile(name string) (*Texture, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads the header and checks that the pixels are all there. It decodes none. A format that
// [Texture.Image] cannot decode is not an error here; see [Texture.Decodable].
func Parse(data []byte) (*Texture, error) {
	raw, err := ddsheader.Parse(data)
	if err != nil {
		return nil, err
	}
	t := newTexture(raw, data)
	if err := t.measure(); err != nil {
		return nil, err
	}
	return t, nil
}

func newTexture(raw ddsheader.Header, data []byte) *Texture {
	t := &Texture{raw: raw, data: data}
	if t.raw.CountCubes(int64(len(data))) {
		t.warnf(WarnCubeArraySize, ddsheader.ArraySizeOffset,
			"the array size, %d, counts faces; it should count cubes, and is read as %d", raw.ArraySize,
			t.raw.ArraySize)
	}
	t.Header = newHeader(t.raw)
	return t
}

func (t *Texture) warnf(code diag.Code, offset int64, format string, args ...any) {
	t.Warnings = append(t.Warnings, diag.Warnf(code, offset, format, args...))
}

// measure compares the length of the file with what the header calls for.
func (t *Texture) measure() error {
	have, need := int64(len(t.data)-t.raw.Size), t.raw.DataSize()
	switch {
	case have < 0:
		return diag.Corruptf(int64(t.paletteOffset()), "DDS palette", "%w: %d bytes needed, %d present",
			io.ErrUnexpectedEOF, ddsheader.PaletteSize, len(t.data)-t.paletteOffset())
	case need == 0 || have == need:
	case have > need:
		t.warnf(WarnTrailingData, int64(t.raw.Size)+need, "%d bytes follow the last mip", have-need)
	default:
		mips := wholeMips(t.raw, have)
		if mips == 0 {
			return cutError(len(t.data), need, have)
		}
		t.warnf(WarnMissingMips, int64(len(t.data)), "the header counts %d mips, and the file holds %d", t.Mips, mips)
		t.Mips = mips
	}
	return nil
}

func cutError(offset int, need, have int64) error {
	return diag.Corruptf(int64(offset), "DDS pixels", "%w: %d bytes needed, %d present",
		io.ErrUnexpectedEOF, need, have)
}

// wholeMips returns how many mips a short file holds, or 0 if it is cut. Some writers count mips that they do not
// write, and some round the mips below one block down to nothing.
func wholeMips(raw ddsheader.Header, have int64) int {
	if raw.Faces*raw.ArraySize > 1 {
		return 0
	}
	mips := 0
	for have >= raw.MipSize(mips) {
		have -= raw.MipSize(mips)
		mips++
	}
	if have > 0 && min(raw.Width, raw.Height)>>mips >= blockSide {
		return 0
	}
	return mips
}

// Decodable returns nil if [Texture.Image] can decode the texture's format, and otherwise an error that matches
// [errors.ErrUnsupported].
func (t *Texture) Decodable() error {
	_, err := t.decoder()
	return err
}

// ImageOptions chooses one image of a texture. The zero value is the largest mip of the first face.
type ImageOptions struct {
	Mip   int
	Face  int // in the order +X, -X, +Y, -Y, +Z, -Z, of those that are stored
	Layer int // of an array, or the slice of a volume

	// NormalMap fills the blue channel of a two-channel format such as BC5 with the Z that makes a unit vector.
	NormalMap bool
}

// Image decodes one image, and touches no bytes of the others. An image of more pixels than 8192 by 8192 is
// unsupported.
func (t *Texture) Image(options ImageOptions) (*image.NRGBA, error) {
	d, err := t.decoder()
	if err != nil {
		return nil, err
	}
	offset, size, err := t.Extent(options)
	if err != nil {
		return nil, err
	}
	width, height := t.MipSize(options.Mip)
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	if have := int64(len(t.data)) - offset; have < size {
		return nil, cutError(len(t.data), size, max(have, 0))
	}
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	d.decode(img, t.data[offset:offset+size])
	if code := t.raw.Pixels.FourCC; code == "DXT2" || code == "DXT4" {
		divideByAlpha(img.Pix)
	}
	if options.NormalMap && d.twoChannels {
		rebuildZ(img.Pix)
	}
	return img, nil
}

func checkSize(width, height int) error {
	if int64(width)*int64(height) > maxPixels {
		return diag.Unsupportedf("an image of %d x %d pixels is over the limit of 8192 x 8192", width, height)
	}
	return nil
}

// Extent returns where an image lies in the file. Its size is 0 if the layout of the format is not known.
func (t *Texture) Extent(options ImageOptions) (offset, size int64, err error) {
	raw, mip, face, layer := t.raw, options.Mip, options.Face, options.Layer
	if mip < 0 || mip >= t.Mips {
		return 0, 0, fmt.Errorf("no mip %d: the texture has %d", mip, t.Mips)
	}
	if face < 0 || face >= raw.Faces {
		return 0, 0, fmt.Errorf("no face %d: the texture has %d", face, raw.Faces)
	}
	slices := max(raw.Depth>>mip, 1)
	if layers := max(raw.ArraySize, slices); layer < 0 || layer >= layers {
		return 0, 0, fmt.Errorf("no layer %d: the texture has %d", layer, layers)
	}
	size = raw.MipSize(mip) / int64(slices)
	chain := raw.DataSize() / int64(raw.Faces*raw.ArraySize)
	offset = int64(raw.Size) + chain*int64(layer/slices*raw.Faces+face) + size*int64(layer%slices)
	for level := range mip {
		offset += raw.MipSize(level)
	}
	return offset, size, nil
}

// Decode reads the largest mip of the first face as an [*image.NRGBA]. It does not need the other images to be there.
func Decode(r io.Reader) (image.Image, error) {
	var file bytes.Buffer
	raw, err := readHeader(&file, r)
	if err != nil {
		return nil, err
	}
	if err := checkSize(raw.Width, raw.Height); err != nil {
		return nil, err
	}
	rest := int64(raw.Size-file.Len()) + raw.MipSize(0)/int64(raw.Depth)
	if _, err := file.ReadFrom(io.LimitReader(r, rest)); err != nil {
		return nil, err
	}
	t := Texture{Header: newHeader(raw), raw: raw, data: file.Bytes()}
	img, err := t.Image(ImageOptions{})
	if err != nil {
		return nil, err
	}
	return img, nil
}

// DecodeConfig returns the size and colour model of the image that [Decode] gives.
func DecodeConfig(r io.Reader) (image.Config, error) {
	raw, err := readHeader(new(bytes.Buffer), r)
	if err != nil {
		return image.Config{}, err
	}
	return image.Config{ColorModel: color.NRGBAModel, Width: raw.Width, Height: raw.Height}, nil
}

func readHeader(file *bytes.Buffer, r io.Reader) (ddsheader.Header, error) {
	if _, err := file.ReadFrom(io.LimitReader(r, ddsheader.MaxSize)); err != nil {
		return ddsheader.Header{}, err
	}
	return ddsheader.Parse(file.Bytes())
}
