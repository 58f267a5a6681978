// Package describe says what is in a file, by the keys that docs/facts.md lists. Any other reader can say the same, so
// that the two can be compared.
package describe

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
)

// Text spells bytes from a file as facts do: each byte is one code point.
func Text(raw string) string {
	var out strings.Builder
	out.Grow(len(raw))
	for i := range len(raw) {
		out.WriteRune(rune(raw[i]))
	}
	return out.String()
}

// factFloat is a measured number. It is always written with a fraction or an exponent, because two integers are
// compared exactly. With the omitzero option, a value that is not finite is left out.
type factFloat float32

// IsZero reports whether the value is to be left out.
func (f factFloat) IsZero() bool { return math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) }

// MarshalJSON implements json.Marshaler.
func (f factFloat) MarshalJSON() ([]byte, error) {
	number := strconv.AppendFloat(nil, float64(f), 'g', -1, 32)
	if !bytes.ContainsAny(number, ".e") {
		number = append(number, ".0"...)
	}
	return number, nil
}

// Hash returns a SHA-256 in hex.
func Hash(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:])
}
