package export

import (
	"bytes"
	"context"
	"image"
	"image/png"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/internal/gltf"
	"github.com/byrokit/byrokit/scene"
)

// pngFile is a texture as a glTF file embeds it.
type pngFile struct {
	name string
	data []byte
}

func (b *builder) addMaterials(ctx context.Context, options Options) error {
	const texelBytes = 4 // the geometry is in memory too, and takes from the budget
	t, err := loadTextures(ctx, b.subject, options, textureForm[pngFile]{
		texels: max(fileTexels-int(b.doc.Size()/texelBytes), fileTexels/16), textureTexels: fileTextureTexels,
		bakesBlend: true, mapsRoughness: true, finish: encodeTexture,
	})
	if err != nil {
		return err
	}
	if len(t.reduced) > 0 {
		b.warnf(WarnTexturesReduced, "%d of the textures were reduced to at most %d texels each",
			len(t.reduced), t.limit)
	}
	for _, m := range b.subject.materials {
		b.doc.Materials = append(b.doc.Materials, b.material(m, t.look(m)))
	}
	return nil
}

// encodeTexture bends a texture to what glTF can express, and encodes it.
func encodeTexture(r recipe, img *image.NRGBA) (*pngFile, error) {
	switch {
	case r.normal: // green points up the texture
		eachTexel(img, func(p *[4]uint8) { p[1] = 255 - p[1] })
	case r.gloss > 0: // green is roughness, and blue multiplies the metalness
		eachTexel(img, func(p *[4]uint8) { *p = [4]uint8{255, 255 - uint8(r.gloss*float32(p[1])), 255, 255} })
	case r.blend == scene.BlendAdd: // black adds nothing
		eachTexel(img, func(p *[4]uint8) {
			peak := int(max(p[0], p[1], p[2], 1))
			for i := range 3 {
				p[i] = uint8(int(p[i]) * 255 / peak)
			}
			p[3] = uint8(int(p[3]) * peak / 255)
		})
	case r.blend == scene.BlendMultiply: // white darkens nothing
		eachTexel(img, func(p *[4]uint8) { *p = [4]uint8{3: 255 - max(p[0], p[1], p[2])} })
	}
	var out bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)
	return &pngFile{name: r.path, data: bytes.Clone(out.Bytes())}, err
}

func (b *builder) material(m *scene.Material, l look[pngFile]) gltf.Material {
	use := func(file *pngFile) *gltf.TextureInfo {
		if file == nil {
			return nil
		}
		index := memo(b.images, file, func() int { return b.doc.Image(file.name, file.data) })
		return b.doc.Texture(index, l.clampU, l.clampV)
	}
	out := gltf.Material{
		Name: m.Name, DoubleSided: m.TwoSided, Extras: sources(m),
		NormalTexture: use(l.normal), EmissiveTexture: use(l.glow), EmissiveFactor: l.emissive,
		PBR: gltf.PBR{
			BaseColorFactor: l.color, BaseColorTexture: use(l.base),
			MetallicFactor: clamp(m.Metalness, 0, 1), RoughnessFactor: clamp(m.Roughness, 0, 1),
		},
	}
	if l.roughness != nil {
		out.PBR.RoughnessFactor, out.PBR.MetallicRoughnessTexture = 1, use(l.roughness)
	}
	if peak := max(l.emissive[0], l.emissive[1], l.emissive[2]); peak > 1 {
		out.Extensions.Glow.Strength = peak
		out.EmissiveFactor = [3]float32{l.emissive[0] / peak, l.emissive[1] / peak, l.emissive[2] / peak}
	}
	if l.blend != scene.BlendNone {
		out.AlphaMode = "BLEND"
	} else if !passesAlphaTest(m, 0) && passesAlphaTest(m, 255) { // glTF can only drop what is below a cutoff
		out.AlphaMode, out.AlphaCutoff = "MASK", new(clamp(m.AlphaThreshold, 1.0/255, 1))
	}
	if m.Unlit {
		out.Extensions.Unlit = &struct{}{}
		return out
	}
	if m.IOR >= 1 && m.IOR != 1.5 {
		out.Extensions.Refraction.IOR = m.IOR
	}
	if m.SpecularStrength < 1 || m.SpecularColor != (mgl32.Vec3{1, 1, 1}) {
		out.Extensions.Specular = &gltf.Specular{
			Factor: clamp(m.SpecularStrength, 0, 1), Color: linear(m.SpecularColor),
		}
	}
	return out
}

// sources names the files behind a material, including those that glTF has no place for.
func sources(m *scene.Material) map[string]string {
	names := map[string]string{}
	for role, path := range m.Textures.All() {
		names[role+"_texture"] = path
	}
	if m.File != "" {
		names["material_file"] = m.File
	}
	return names
}
