package pex

import (
	"math"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// Kind says what a [Value] holds.
type Kind uint8

// The kinds of value, numbered as in the file.
const (
	None Kind = iota
	Identifier
	String
	Int
	Float
	Bool
)

var kindNames = [...]string{"none", "identifier", "string", "int", "float", "bool"}

// String returns the name of the kind, such as "identifier".
func (k Kind) String() string {
	if int(k) >= len(kindNames) {
		return "kind " + strconv.Itoa(int(k))
	}
	return kindNames[k]
}

// Value is a constant, or the name of a variable, a function or a type. Kind says which other field is set.
type Value struct {
	Kind  Kind
	Bool  bool
	Int   int32
	Float float32
	Text  string // of an Identifier or a String
}

// literal escapes a string as Papyrus source does.
var literal = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// String returns the value as Papyrus source spells it, so that 1, 1.0 and "1" differ.
func (v Value) String() string {
	switch v.Kind {
	case Identifier:
		return v.Text
	case String:
		return `"` + literal.Replace(v.Text) + `"`
	case Int:
		return strconv.Itoa(int(v.Int))
	case Float:
		digits := field.Number{Type: field.F32, Bits: uint64(math.Float32bits(v.Float))}.String()
		if strings.Trim(digits, "-0123456789") == "" {
			digits += ".0"
		}
		return digits
	case Bool:
		return strconv.FormatBool(v.Bool)
	default:
		return "none"
	}
}
