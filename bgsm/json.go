package bgsm

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
)

const alphaTestRef = "fAlphaTestRef"

// effectKeys are keys that only a BGEM has. The JSON form does not name its kind.
var effectKeys = []string{"sBaseTexture", "cBaseColor", "fBaseColorScale", "bEffectLightingEnabled", "bFalloffEnabled", "fSoftDepth"}

var blendModes = map[string]Blend{
	"unknown":        {false, 6, 7},
	"none":           {},
	"standard":       {true, 6, 7},
	"additive":       {true, 6, 0},
	"multiplicative": {true, 4, 1},
}

func parseJSON(data []byte, fields *[]Field) (*Material, error) {
	decoded, err := io.ReadAll(io.LimitReader(text.Saved(bytes.NewReader(data)), maxJSONSize))
	saved := string(decoded)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(saved), "{") {
		return nil, diag.Corruptf(0, "material magic", "found %q, not BGSM, BGEM or JSON", data[:min(len(data), 4)])
	}
	if len(data) > maxJSONSize {
		return nil, diag.Corruptf(maxJSONSize, "material JSON", "the text is over the limit of 1 MiB")
	}
	s := &jsonSource{saved: saved, fields: fields}
	if err := json.Unmarshal(decoded, &s.values); err != nil {
		corrupt := &diag.CorruptError{What: "material JSON", Err: err}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			corrupt.Offset = syntax.Offset
		}
		return nil, corrupt
	}
	// One editor spells this flag as if it were a float.
	if v, ok := s.values["fRefractionFalloff"]; ok {
		s.values["bRefractionFalloff"] = v
	}
	m := defaultMaterial(slices.ContainsFunc(effectKeys, func(key string) bool { return s.values[key] != nil }))
	m.JSON = true
	m.read(s)
	if s.err == nil && s.found == 0 {
		s.err = diag.Corruptf(0, "material JSON", "the object has no key of a material")
	}
	if s.err != nil {
		return nil, s.err
	}
	return m, nil
}

type jsonSource struct {
	saved  string
	values map[string]json.RawMessage
	fields *[]Field
	found  int
	err    error
}

// readKey leaves v alone if the key is absent or null. A string reaches convert without its quotes.
func readKey[T any](s *jsonSource, name, want string, v *T, convert func(string) (T, bool)) {
	raw := string(s.values[name])
	if raw == "" || raw == "null" {
		return
	}
	var word string
	if json.Unmarshal(s.values[name], &word) != nil {
		word = raw
	}
	value, ok := convert(word)
	if (!ok || raw[0] == '{' || raw[0] == '[') && s.err == nil {
		s.err = diag.Corruptf(int64(max(strings.Index(s.saved, name), 0)), name, "%.40q is not %s", word, want)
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

func (s *jsonSource) bits(_ int, v *uint8, names ...string) {
	for i, name := range names {
		set := *v>>i&1 != 0
		s.flag(name, &set)
		if *v &^= 1 << i; set {
			*v |= 1 << i
		}
	}
}
