package schema

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
	texts "github.com/byrokit/byrokit/internal/text"
)

// This file turns the text of a draft's scalar into the bytes of a leaf.

// escapedControls are what a backslash and the first letter of a folder's name turn into between double quotes.
const escapedControls = "\a\b\t\n\v\f\r\x1b"

// appendLeaf appends a leaf without its prefix.
func (c *Context) appendLeaf(out []byte, n *node, text string) ([]byte, error) {
	switch n.kind {
	case kindText:
		if n.file != "" && strings.ContainsAny(text, escapedControls) {
			return nil, fmt.Errorf("the path %.60q has a control character; between double quotes a backslash "+
				"begins an escape, so leave the quotes out or write each backslash twice", text)
		}
		return c.appendText(out, n, text)
	case kindBytes:
		return appendBytes(out, n, text)
	case kindList:
		return c.appendRun(out, n, text)
	}
	bits, err := c.parseNumber(n, strings.TrimSpace(text))
	return appendBits(out, bits, n.size), err
}

func appendBits(out []byte, bits uint64, width int) []byte {
	var all [8]byte
	le.PutUint64(all[:], bits)
	return append(out, all[:width]...)
}

func (c *Context) appendText(out []byte, n *node, text string) ([]byte, error) {
	stored, err := c.pageOf(n).Encode(text)
	switch {
	case err != nil:
		return nil, err
	case n.size != rest && len(stored) > n.size:
		return nil, fmt.Errorf("%.40q has %d bytes, and there is room for %d", text, len(stored), n.size)
	case n.size != rest:
		stored += strings.Repeat("\x00", n.size-len(stored))
	case n.terminated && n.signature == "" && n.prefix == 0 && strings.Contains(stored, "\x00"):
		return nil, errors.New("this text cannot hold a NUL")
	case n.terminated:
		stored += "\x00"
	}
	return append(out, stored...), nil
}

func parseBytes(text string) ([]byte, error) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return nil, fmt.Errorf("%.40q is not bytes, which are pairs of hexadecimal digits", text)
	}
	return data, nil
}

func appendBytes(out []byte, n *node, text string) ([]byte, error) {
	data, err := parseBytes(text)
	if err == nil && n.size != rest && len(data) != n.size {
		err = fmt.Errorf("it has %d bytes, and needs %d", len(data), n.size)
	}
	return append(out, data...), err
}

func (c *Context) appendRun(out []byte, n *node, text string) ([]byte, error) {
	for word := range strings.FieldsSeq(text) {
		bits, err := c.parseNumber(n.item(), word)
		if err != nil {
			return nil, err
		}
		out = appendBits(out, bits, n.item().size)
	}
	return out, nil
}

func (c *Context) parseNumber(n *node, text string) (uint64, error) {
	switch {
	case n.stored == field.FormID:
		return c.parseLink(text)
	case n.stored.IsFloat():
		return parseFloat(n.stored, text)
	case n.names != nil && n.names.bits:
		return parseFlags(n, text)
	case n.names != nil:
		return parseEnum(n, text)
	}
	bits, err := parseInteger(n.stored, text)
	if err != nil && n.table != nil {
		err = fmt.Errorf("%w; the plugin is localised, so this is the number of a text in its string tables", err)
	}
	return bits, err
}

// yamlFloats gives YAML's own words for the floats that are not finite as package strconv spells them.
var yamlFloats = map[string]string{".inf": "+Inf", "+.inf": "+Inf", "-.inf": "-Inf", ".nan": "NaN"}

func parseFloat(stored field.Type, text string) (uint64, error) {
	width := 8 * stored.Width()
	value, err := strconv.ParseFloat(cmp.Or(yamlFloats[strings.ToLower(text)], text), width)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%.40q is not a %d-bit number such as 1.5 or -2e3", text, width)
	case stored == field.F64:
		return math.Float64bits(value), nil
	}
	return uint64(math.Float32bits(float32(value))), nil
}

func (c *Context) parseLink(text string) (uint64, error) {
	if strings.EqualFold(text, none) {
		return 0, nil
	}
	if len(text) == 8 {
		if id, err := strconv.ParseUint(text, 16, 32); err == nil {
			return id, nil
		}
	}
	if c.ID == nil {
		return 0, fmt.Errorf("%.40q is neither none nor a FormID of eight hexadecimal digits", text)
	}
	found, err := c.ID(text)
	return uint64(found), err
}

// parseInteger takes a leading zero for what it looks like, not for octal.
func parseInteger(stored field.Type, text string) (uint64, error) {
	width := 8 * stored.Width()
	isHex := len(text) > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X')
	var bits uint64
	var err error
	switch {
	case isHex:
		bits, err = strconv.ParseUint(text[2:], 16, width)
	case stored.IsSigned():
		var signed int64
		signed, err = strconv.ParseInt(text, 10, width)
		bits = uint64(signed)
	default:
		bits, err = strconv.ParseUint(strings.TrimPrefix(text, "+"), 10, width)
	}
	if err == nil {
		return bits, nil
	}
	least, most := int64(0), uint64(math.MaxUint64)>>(64-width)
	if stored.IsSigned() {
		least, most = -1<<(width-1), most>>1
	}
	return 0, fmt.Errorf("%.40q is not a whole number from %d to %d", text, least, most)
}

func parseEnum(n *node, text string) (uint64, error) {
	value, named := n.names.value(text)
	if named {
		return uint64(value), nil
	}
	bits, err := parseInteger(n.stored, text)
	if err != nil {
		return 0, n.names.refuse(text)
	}
	return bits, nil
}

func parseFlags(n *node, text string) (uint64, error) {
	var all uint64
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(", |", r) }) {
		bit, named := n.names.value(word)
		if named {
			all |= 1 << bit
			continue
		}
		bits, err := parseInteger(n.stored, word)
		if err != nil && !strings.EqualFold(word, none) {
			return 0, n.names.refuse(word)
		}
		all |= bits
	}
	return all, nil
}

// value returns the value or the position of the bit that has a name, in any letter case.
func (n *names) value(name string) (int64, bool) {
	value, found := n.parse().byName[strings.ToLower(name)]
	return value, found
}

func (n *names) refuse(word string) error {
	var known []string
	for _, value := range slices.Sorted(maps.Keys(n.parse().byValue)) {
		known = append(known, n.byValue[value])
	}
	return fmt.Errorf("%.40q is neither a number that fits nor a known name%s", word, offer(word, known))
}

// offer lists what would have been allowed in place of a word.
func offer(word string, allowed []string) string {
	const most = 60
	suggestion := texts.Suggest(word, slices.Values(allowed))
	listed := strings.Join(allowed[:min(len(allowed), most)], ", ")
	if len(allowed) > most {
		listed += fmt.Sprintf(" and %d more", len(allowed)-most)
	}
	return fmt.Sprintf(" (allowed: %s)%s", listed, suggestion)
}
