package scene

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/byrokit/byrokit/internal/text"
)

const (
	mattRoughness = 0.85
	minRoughness  = 0.04
)

// keywords are looked for in a name. Short ones hide in other words: "iron" in "environment", "hair" in "chair".
type keywords struct {
	anywhere []string
	leading  []string // must start a word
	whole    []string // must be a word
}

// substances are tried in order, so that "metalbarrel" is metal.
var substances = []struct {
	keywords
	metalness, roughness float32
}{
	{keywords{anywhere: []string{"metal", "steel", "chainmail", "pewter"}, leading: []string{"iron"}}, 0.9, 0.55},
	{keywords{anywhere: []string{"gold", "silver", "bronze", "copper", "brass"}}, 0.95, 0.25},
	{keywords{anywhere: []string{"glass", "crystal"}, whole: []string{"ice", "gem", "gems"}}, 0, 0.1},
	{keywords{anywhere: []string{"wood", "plank", "barrel", "crate"}, whole: []string{"log", "logs"}}, 0, 0.7},
	{
		keywords{
			anywhere: []string{"stone", "brick", "cobble", "ruins"}, leading: []string{"rock", "cave"},
		}, 0, mattRoughness,
	},
	{keywords{
		anywhere: []string{
			"fabric", "cloth", "leather", "linen", "carpet", "tapestry", "banner", "curtain", "pillow", "burlap",
		},
		leading: []string{"wool", "sack"}, whole: []string{"fur", "rug"},
	}, 0, 0.95},
	{keywords{leading: []string{"dwemer", "dwarven"}}, 0.9, 0.55},
	{
		keywords{
			anywhere: []string{"skin", "body", "malehead", "malehands"},
			whole:    []string{"head", "hand", "hands", "face"},
		}, 0, 0.5,
	},
	{keywords{leading: []string{"hair"}}, 0, 0.6},
}

var glassWords = keywords{
	anywhere: []string{"glass", "crystal", "window", "bottle"},
	whole:    []string{"ice", "gem", "gems", "jar", "vial"},
}

// phrase is a name in lower case, with a space on either side of each word.
// A capital after a small letter starts a word.
type phrase string

func phraseOf(name string) phrase {
	var b strings.Builder
	last := ' '
	for _, r := range " " + name + " " {
		if !unicode.IsLetter(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(last) {
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		last = r
	}
	return phrase(text.Fold(b.String()))
}

func (k *keywords) in(p phrase) bool {
	has := func(words []string, in phrase, before, after string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(string(in), before+w+after) })
	}
	return has(k.anywhere, p, "", "") || has(k.leading, p, " ", "") || has(k.whole, p, " ", " ")
}

// splitPath returns the name of a file, and that of the folder that holds it.
func splitPath(path string) (file, folder string) {
	slash := strings.LastIndexAny(path, `/\`)
	folder = path[:max(slash, 0)]
	return path[slash+1:], folder[strings.LastIndexAny(folder, `/\`)+1:]
}

// guessSubstance returns the metalness and roughness that a texture's name suggests, or else its folder's name.
// Folders higher up name a region or a mod.
func guessSubstance(texture string) (metalness, roughness float32) {
	file, folder := splitPath(texture)
	for _, p := range []phrase{phraseOf(file), phraseOf(folder)} {
		for i := range substances {
			if s := &substances[i]; s.in(p) {
				return s.metalness, s.roughness
			}
		}
	}
	return 0, mattRoughness
}

// unset marks a metalness or roughness that nobody authored.
var unset = float32(math.NaN())

// Resolve finishes a material whose Metalness or Roughness is NaN, which stands for "not authored", from keywords
// in the name of its base colour texture. Authored values are kept, and clamped. A second call changes nothing.
// The materials of a [Model] are already resolved.
func (m *Material) Resolve() {
	if m.Metalness != m.Metalness || m.Roughness != m.Roughness {
		metalness, roughness := guessSubstance(m.Textures.BaseColor)
		m.Metalness = orElse(m.Metalness, metalness)
		m.Roughness = orElse(m.Roughness, roughness)
	}
	m.Metalness = min(max(m.Metalness, 0), 1)
	m.Roughness = min(max(m.Roughness, minRoughness), 1)
}

// orElse returns v, or other if v is NaN.
func orElse(v, other float32) float32 {
	if v != v {
		return other
	}
	return v
}

// looksLikeGlass reports whether a resolved material is glass by its names. A name alone is not enough,
// since a window's frame and a bottle's cork share it.
func (m *Material) looksLikeGlass(shape string) bool {
	const conductor = 0.3
	switch {
	case m.Blend != BlendAlpha && !m.AlphaTest, m.Decal, m.Metalness >= conductor:
		return false
	case m.EmissiveSource == EmissiveEffect && m.File == "": // Skyrim's hazes and glows borrow textures of glass
		return false
	}
	file, _ := splitPath(m.Textures.BaseColor)
	return glassWords.in(phraseOf(file)) || glassWords.in(phraseOf(shape))
}
