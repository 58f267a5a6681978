package export

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/byrokit/byrokit/internal/raster"
	"github.com/byrokit/byrokit/scene"
)

const (
	// missingGrey stands in for a texture, in sRGB.
	missingGrey = 128
	// missingEffectAlpha keeps smoke, glows and shadows, whose outline is all in the texture, from
	// becoming solid sheets.
	missingEffectAlpha = 0.08
)

// look is a material with its textures loaded and its colours linear. T is the output's form of a texture.
type look[T any] struct {
	base, normal, glow *T
	roughness          *T
	color              mgl32.Vec4
	emissive           mgl32.Vec3 // multiplies glow, and can exceed 1
	blend              scene.BlendMode
	clampU, clampV     bool
}

func (t *textures[T]) look(m *scene.Material) look[T] {
	uses := t.uses[m]
	l := look[T]{base: t.loaded[uses.base], normal: t.loaded[uses.normal], glow: t.loaded[uses.glow], blend: m.Blend}
	l.clampU, l.clampV = m.ClampU || m.Terrain != nil, m.ClampV || m.Terrain != nil
	tint, alpha, standIn := linear(m.Color), clamp(m.Alpha, 0, 1), float32(1)
	if uses.base != (recipe{}) && l.base == nil {
		standIn = raster.Linear(missingGrey / 255.0)
		if m.Blend == scene.BlendAdd || m.Blend == scene.BlendMultiply ||
			m.Blend == scene.BlendAlpha && (m.Unlit || m.Decal) {
			alpha, l.blend = alpha*missingEffectAlpha, scene.BlendAlpha
		}
	}
	l.color = tint.Mul(standIn).Vec4(alpha)
	if m.Unlit {
		return l
	}
	l.roughness = t.loaded[uses.roughness]
	// Without a glow map, the games let a surface emit its base colour.
	strength := raster.Linear(clamp(m.EmissiveStrength, 0, 16))
	if uses.glow == (recipe{}) {
		strength, l.glow = strength*standIn, l.base
	} else if l.glow == nil {
		strength = 0
	}
	l.emissive = linear(m.Emissive).Mul(strength)
	if l.emissive == (mgl32.Vec3{}) {
		l.glow = nil
	}
	return l
}

func linear(c mgl32.Vec3) mgl32.Vec3 {
	for i, v := range c {
		c[i] = clamp(raster.Linear(v), 0, 1)
	}
	return c
}

// clamp gives low for NaN.
func clamp(v, low, high float32) float32 {
	if v > low {
		return min(v, high)
	}
	return low
}

// passesAlphaTest reports whether the material's alpha test keeps an alpha.
func passesAlphaTest(m *scene.Material, alpha uint8) bool {
	// The comparisons are numbered as sets of less, equal and greater, but for "always" and "never".
	const less, equal, greater = 1, 2, 4
	threshold := uint8(clamp(m.AlphaThreshold, 0, 1)*255 + 0.5)
	switch {
	case !m.AlphaTest || m.AlphaFunc == scene.AlphaAlways:
		return true
	case m.AlphaFunc == scene.AlphaNever:
		return false
	case alpha < threshold:
		return m.AlphaFunc&less != 0
	case alpha == threshold:
		return m.AlphaFunc&equal != 0
	}
	return m.AlphaFunc&greater != 0
}
