package dds

import (
	"fmt"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/ddsheader"
	"github.com/byrokit/byrokit/internal/wire"
)

// Tree returns the fields of a texture: its header, any palette, and a list of images with one for each mip, face
// and layer. The tree borrows from data.
func Tree(data []byte) field.Seq {
	r := wire.NewReader(data, 0, "DDS header")
	r.Tree = wire.NewRecorder()
	raw, err := ddsheader.Read(r)
	if err != nil {
		return r.Tree.Fields(err)
	}
	t := newTexture(raw, data)
	err = t.measure()
	if raw.Pixels.HasPalette() && len(data) >= raw.Size {
		r.List("palette", ddsheader.PaletteSize/4, func(int) { r.Struct("color", func() { readColor(r) }) })
	}
	end := r.Offset()
	t.images(func(image field.Field, _ error) bool {
		end = image.End()
		return true
	})
	if end > r.Offset() {
		size := end - r.Offset()
		r.Tree.Add(field.Field{Name: "images", Offset: r.Offset(), Size: size, Traits: field.List, Parts: t.images})
	}
	if err == nil && end < int64(len(data)) {
		r.Tree.Add(t.rest(end))
	}
	return r.Tree.Fields(err)
}

func readColor(r *wire.Reader) {
	for _, channel := range []string{"red", "green", "blue", "alpha"} {
		r.Field(channel).U8()
	}
}

// images yields a leaf for each image that the file holds whole, in the file's order.
func (t *Texture) images(yield func(field.Field, error) bool) {
	for chain := range t.Layers * t.Faces {
		for mip := range t.Mips {
			for slice := range max(t.Depth>>mip, 1) {
				options := ImageOptions{Mip: mip, Face: chain % t.Faces, Layer: chain/t.Faces + slice}
				offset, size, err := t.Extent(options)
				if err != nil || size == 0 || offset+size > int64(len(t.data)) {
					return
				}
				image := t.leaf("image", offset, size)
				image.Meaning = t.describe(options)
				if !yield(image, nil) {
					return
				}
			}
		}
	}
}

func (t *Texture) describe(options ImageOptions) string {
	width, height := t.MipSize(options.Mip)
	words := fmt.Sprintf("mip %d, %d x %d", options.Mip, width, height)
	if t.Cube {
		words = fmt.Sprintf("face %d, %s", options.Face, words)
	}
	if t.Layers > 1 || t.Depth > 1 {
		words = fmt.Sprintf("layer %d, %s", options.Layer, words)
	}
	return words
}

// rest returns the bytes after the last image, which are all the pixels if their layout is not known.
func (t *Texture) rest(offset int64) field.Field {
	rest := t.leaf("trailing_data", offset, int64(len(t.data))-offset)
	rest.Traits = field.Undecoded
	if t.raw.DataSize() == 0 {
		rest.Name = "pixels"
	}
	return rest
}

func (t *Texture) leaf(name string, offset, size int64) field.Field {
	return field.Field{Name: name, Offset: offset, Size: size, Type: field.Bytes, Data: t.data[offset : offset+size]}
}
