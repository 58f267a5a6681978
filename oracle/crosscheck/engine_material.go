package crosscheck

import (
	"cmp"
	"math"
	"slices"

	"github.com/byrokit/byrokit/internal/describe"
	"github.com/byrokit/byrokit/internal/engine"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// materialOf gives what the file says of a shape's surface. The engine prints defaults of its own for the rest.
func materialOf(mesh *nif.File, shape nif.Shape, g *nif.Geometry) object {
	values := object{}
	for _, key := range []string{
		"glossiness", "environment_scale", "specular_strength", "specular_luminance", "emissive_multiple",
		"vertex_alpha",
	} {
		values[key] = notInFile{}
	}
	properties, version := shape.Properties, mesh.Header.Version
	ours := object{
		"shader_type": notInFile{}, "blends": notInFile{}, "texture": textureOf(mesh, shape), engine.AsPrinted: values,
	}
	mark(ours, mesh.Spans[shape.Block].Offset)
	if at := slices.Index(mesh.Blocks, properties.Shader); at >= 0 {
		mark(ours, mesh.Spans[at].Offset)
	}
	switch shader := properties.Shader.(type) {
	case *block.BSLightingShaderProperty:
		if !shader.MaterialOnly(version) {
			describeLighting(ours, shader, version)
			values["vertex_alpha"] = alphaOf(g.Colors)
		}
	case *block.BSEffectShaderProperty:
		if !shader.MaterialOnly(version) {
			values["emissive_multiple"] = measured(shader.BaseColorScale)
		}
	default:
		if properties.Material != nil {
			values["glossiness"] = measured(properties.Material.Glossiness)
		}
	}
	if properties.Alpha != nil {
		_, _, blends := properties.Alpha.Blend()
		if _, tests := properties.Alpha.Test(); blends && !tests {
			ours["blends"] = true
		}
	}
	return ours
}

// textureOf gives a shape's base texture, or else its material file. Where a shader and an older property name
// different textures, a reader may show either.
func textureOf(mesh *nif.File, shape nif.Shape) any {
	path := text.Fold(cmp.Or(shape.Textures().Diffuse, shape.MaterialFile()))
	older := text.Fold(baseTexture(mesh, shape.Properties.Texturing))
	if path == "" || older != "" && older != path {
		return notInFile{}
	}
	return describe.Text(path)
}

func describeLighting(ours object, shader *block.BSLightingShaderProperty, version nif.Version) {
	values, color := keysAt(ours, engine.AsPrinted), shader.Specular
	// A version stores one of the two, and the engine gives smoothness in percent.
	values["glossiness"] = measured(shader.Glossiness + 100*shader.Smoothness)
	values["specular_strength"] = measured(shader.SpecularStrength)
	values["specular_luminance"] = measured(0.2126*color[0] + 0.7152*color[1] + 0.0722*color[2])
	values["emissive_multiple"] = measured(shader.EmissiveMultiple)
	const fireRefraction = 1<<15 | 1<<16 // for which the engine has a shader type of its own
	if version.Stream <= fallout4Stream && shader.Flags1&fireRefraction != fireRefraction {
		ours["shader_type"] = integer(uint32(shader.Type))
	}
	if shader.Type == block.ShaderEnvironmentMap {
		values["environment_scale"] = measured(shader.EnvironmentMapScale)
	}
}

func baseTexture(mesh *nif.File, texturing *block.NiTexturingProperty) string {
	if texturing == nil || texturing.Base == nil {
		return ""
	}
	if source := nif.Get(mesh, texturing.Base.Source); source != nil && source.External {
		return source.File
	}
	return ""
}

// alphaOf gives the least, mean and greatest alpha of vertex colours, if all are numbers.
func alphaOf(colors []block.Color4) any {
	if len(colors) == 0 || slices.ContainsFunc(colors, func(c block.Color4) bool { return math.IsNaN(float64(c[3])) }) {
		return notInFile{}
	}
	least, most, total := colors[0][3], colors[0][3], float32(0)
	for _, c := range colors {
		least, most, total = min(least, c[3]), max(most, c[3]), total+c[3]
	}
	return measuredList(least, total/float32(len(colors)), most)
}
