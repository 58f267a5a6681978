package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

var trailingFields = map[block.ShaderType]string{
	block.ShaderEnvironmentMap:     "scale",
	block.ShaderSkinTint:           "colour",
	block.ShaderHairTint:           "colour",
	block.ShaderParallaxOcclusion:  "passes, scale",
	block.ShaderMultiLayerParallax: "inner layer",
	block.ShaderSparkleSnow:        "four parameters",
	block.ShaderEyeEnvironmentMap:  "scale, two centres",
}

func matrixRow(t block.ShaderType) string {
	return fmt.Sprintf("%d %v (%s)", t, t, cmp.Or(trailingFields[t], "none"))
}

// listShaderTypes gives the matrix a row for each type that the install lacks, if it has any.
func (l *ledger) listShaderTypes() {
	for t := block.ShaderDefault; t <= block.ShaderDismemberment && l.rows["shader-matrix"] > 0; t++ {
		l.tally("shader-matrix", matrixRow(t))
	}
}

// renumbered reports whether the mesh's shader types are Fallout 76's.
func (m *auditedMesh) renumbered() bool { return m.file.Header.Game() >= game.Fallout76 }

// seeShader also counts a shader that is damaged and so kept raw.
func (m *auditedMesh) seeShader(index int, clean bool) {
	b, v := m.file.Blocks[index], m.file.Header.Version
	switch block.TypeOf(b) {
	case "BSLightingShaderProperty":
		if m.renumbered() {
			m.test("shaders-76", clean, "%s #%d", m.name, index)
			return
		}
		m.test("lighting-shaders", clean, "%s #%d", m.name, index)
	case "BSEffectShaderProperty":
		m.test("effect-shaders", clean, "%s #%d", m.name, index)
	}
	switch p := b.(type) {
	case *block.BSLightingShaderProperty:
		m.test("shader-types", p.Type <= block.ShaderDismemberment, "%s #%d: %v", m.name, index, p.Type)
		m.tally("shader-matrix", matrixRow(p.Type), 1, countIf(clean)).addExample("%s", m.name)
		for _, flag := range p.FlagNames(v) {
			m.tally("shader-flags", string(flag), 1)
		}
	case *block.BSEffectShaderProperty:
		for _, flag := range p.FlagNames(v) {
			m.tally("shader-flags", string(flag), 0, 1)
		}
		m.tally("effect-fields", "falloff", countIf(p.Has(v, block.FlagFalloff) && p.Falloff != block.Falloff{}))
		m.tally("effect-fields", "soft falloff depth", countIf(p.SoftFalloffDepth != 0))
		m.tally("effect-fields", "greyscale texture", countIf(p.GreyscaleTexture != ""))
		m.tally("effect-fields", "lighting influence", countIf(p.LightingInfluence != 0))
		m.tally("effect-fields", "environment map's least LOD", countIf(p.EnvironmentMapMinLOD != 0))
	}
}

// seeShading follows a shape's lighting shader to its texture set and its material.
func (m *auditedMesh) seeShading(s *auditedShape) {
	const glowSlot, cubeSlot = 2, 4
	p, ok := s.Properties.Shader.(*block.BSLightingShaderProperty)
	if !ok || m.renumbered() {
		return
	}
	m.tally("shader-matrix", matrixRow(p.Type), 0, 0, 1, countIf(s.material != nil),
		countIf(len(s.textures) > 0 && s.resolved() == len(s.textures)))
	slots := s.TextureSlots()
	filled := func(slot int) bool { return slot < len(slots) && strings.Contains(slots[slot], ".") }
	for slot := range min(len(slots), maxTextureSlots) {
		if filled(slot) {
			m.tally("texture-slots", fmt.Sprintf("%d %v, slot %d", p.Type, p.Type, slot), 1)
		}
	}
	switch p.Type {
	case block.ShaderEnvironmentMap, block.ShaderEyeEnvironmentMap:
		m.test("environment-slots", filled(cubeSlot), "%s", s.name)
	}
	if tint := p.Type >= block.ShaderFaceTint && p.Type <= block.ShaderHairTint; !tint && filled(glowSlot) {
		m.test("glow-slots", !p.Has(m.file.Header.Version, block.FlagGlowMap), "%s", s.name)
	}
	if s.material != nil && m.file.Header.Game() < game.Fallout4 {
		inRange := s.material.SpecularStrength == p.SpecularStrength && p.Glossiness >= 0 &&
			p.Glossiness <= math.MaxFloat32
		m.test("shader-scalars", inRange, "%s: strength %g, glossiness %g", s.name, p.SpecularStrength, p.Glossiness)
	}
}

func (m *auditedMesh) seeMaterial(s *auditedShape) {
	material := s.material
	substance := fmt.Sprintf("metalness %.2f, roughness %.2f", material.Metalness, material.Roughness)
	m.tally("substances", substance, 1).addExample("%s", orNone(material.Textures.BaseColor))
	m.tally("emissive-sources", material.EmissiveSource.String(), 1).addExample("%s", m.name)
	m.test("glass-shapes", material.Glass, "%s: %s", s.name, material.Textures.BaseColor)
	if material.File != "" {
		return // the file overrides the mesh's own properties
	}
	m.test("no-pbr", !material.PBR, "%s", s.name)
	if s.Properties.Alpha != nil {
		m.test("alpha-inherited", !m.ownsAlpha(s.Shape), "%s", s.name)
	}
}

func (m *auditedMesh) ownsAlpha(s nif.Shape) bool {
	if shape := block.As[block.BSShape](s.Object); shape != nil {
		return nif.Get(m.file, shape.Alpha) != nil
	}
	shape := block.As[block.NiGeometry](s.Object)
	return shape != nil && (nif.Get(m.file, shape.Alpha) != nil ||
		slices.ContainsFunc(shape.Properties, func(p block.Ref[block.NiProperty]) bool {
			return block.As[block.NiAlphaProperty](m.file.Block(p.Index())) != nil
		}))
}
