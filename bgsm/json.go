package bgsm

import (
	"cmp"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

const (
	alphaTestRef    = "fAlphaTestRef"
	rootMaterialKey = "sRootMaterialPath"
)

// effectKeys are keys that only a BGEM has. The JSON form does not name its kind.
var effectKeys = []string{
	"sBaseTexture", "cBaseColor", "fBaseColorScale", "bEffectLightingEnabled", "bFalloffEnabled", "fSoftDepth",
}

var blendModes = map[string]Blend{
	"unknown":        {false, 6, 7},
	"none":           {},
	"standard":       {true, 6, 7},
	"additive":       {true, 6, 0},
	"multiplicative": {true, 4, 1},
}

// modeName returns the word that the JSON form has for the blend, if there is one.
func (b Blend) modeName() string {
	for name, mode := range blendModes {
		if mode == b {
			return name
		}
	}
	return ""
}

func parseJSON(data []byte, out outputs) (*Material, error) {
	members, syntaxErr := readMembers(data)
	s := &jsonSource{values: map[string]member{}, fields: out.list}
	for _, m := range members {
		s.values[m.key] = m
	}
	// One editor spells this flag as if it were a float.
	if v, ok := s.values["fRefractionFalloff"]; ok {
		s.values["bRefractionFalloff"] = v
	}
	m := defaultMaterial(slices.ContainsFunc(effectKeys, func(key string) bool { return s.values[key].raw != "" }))
	m.JSON = true
	m.read(s)
	if out.tree != nil {
		recordMembers(out.tree, data, members, s.paths, syntaxErr == nil)
	}
	if s.found == 0 {
		s.err = diag.Corruptf(0, "material JSON", "the object has no key of a material")
	}
	if err := cmp.Or(syntaxErr, s.err); err != nil {
		return nil, err
	}
	return m, nil
}

// jsonSource reads each value by its key.
type jsonSource struct {
	values map[string]member
	fields *[]Field
	paths  []string // the keys that the layout has read as paths
	found  int
	err    error
}

// readKey leaves v alone if the key is absent or null. A string reaches convert without its quotes.
func readKey[T any](s *jsonSource, name, want string, v *T, convert func(string) (T, bool)) {
	m := s.values[name]
	if m.raw == "" || m.raw == "null" {
		return
	}
	value, ok := convert(m.word)
	if (!ok || m.raw[0] == '{' || m.raw[0] == '[') && s.err == nil {
		s.err = diag.Corruptf(m.keyOffset, name, "%.40q is not %s", m.word, want)
	}
	*v = value
	s.found++
	list(s.fields, name, diag.NoOffset, value)
}

func (*jsonSource) stores(bool) bool { return true }

func (s *jsonSource) flag(name string, v *bool) {
	readKey(s, name, "true or false", v, func(word string) (bool, bool) {
		b, err := strconv.ParseBool(word)
		return b, err == nil
	})
}

func (s *jsonSource) byte(name string, v *uint8) {
	readKey(s, name, "a number from 0 to 255", v, func(word string) (uint8, bool) {
		f, err := strconv.ParseFloat(word, 64)
		if name == alphaTestRef && f < 1 {
			f *= 255 // Some converters write a share.
		}
		return uint8(math.Round(f)), err == nil && f >= 0 && f <= 255
	})
}

func (s *jsonSource) float(name string, v *float32) {
	readKey(s, name, "a number", v, func(word string) (float32, bool) {
		f, err := strconv.ParseFloat(word, 32)
		return float32(f), err == nil
	})
}

func (s *jsonSource) text(name string, v *string) {
	readKey(s, name, "text", v, func(word string) (string, bool) { return strings.TrimRight(word, "\x00"), true })
	s.paths = append(s.paths, name)
}

func (s *jsonSource) color(name string, v *Color) {
	readKey(s, name, "a colour such as #ff8000", v, func(word string) (Color, bool) {
		digits := strings.TrimPrefix(word, "#")
		if len(digits) == 3 {
			digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
		}
		b, err := hex.DecodeString(digits)
		if err != nil || len(b) != 3 {
			return Color{}, false
		}
		return Color{float32(b[0]) / 255, float32(b[1]) / 255, float32(b[2]) / 255}, true
	})
}

func (s *jsonSource) blend(name string, v *Blend) {
	readKey(s, name, "None, Standard, Additive, Multiplicative or Unknown", v, func(word string) (Blend, bool) {
		b, ok := blendModes[text.Fold(word)]
		return b, ok
	})
}

func (s *jsonSource) bits(_ string, _ int, v *uint8, names ...string) {
	for i, name := range names {
		set := *v>>i&1 != 0
		s.flag(name, &set)
		*v &^= 1 << i
		if set {
			*v |= 1 << i
		}
	}
}
