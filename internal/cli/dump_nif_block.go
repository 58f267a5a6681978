package cli

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/text"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
)

// maxJSONBlock bounds a block whose fields are given as JSON. A shape of 65,535 vertices has about 3 MiB.
const maxJSONBlock = 8 << 20

// blockEncoder writes the values of one block as a JSON object, by the names of the block's Go struct.
type blockEncoder struct{ page codepage.CodePage }

func (a *app) dumpBlockJSON(in *input, f *nif.File, index int, page codepage.CodePage) error {
	if f.Block(index) == nil {
		return noSuchBlock(index, len(f.Blocks))
	}
	if span := f.Spans[index]; span.Size > maxJSONBlock {
		return diag.Unsupportedf("block %d at offset %d has %d bytes; without --fields, the limit of --json is %d MiB",
			index, span.Offset, span.Size, maxJSONBlock>>20)
	}
	view, err := viewBlock(f, index, page)
	if err != nil {
		return err
	}
	fields, err := block.Fields(f.Blocks[index], f.Header.Version)
	if err != nil {
		return err
	}
	values := blockEncoder{page}.appendObject(nil, slices.Values(fields))
	return cmp.Or(a.printJSON(struct {
		assetHead
		Block  blockView       `json:"block"`
		Fields json.RawMessage `json:"fields"`
	}{headOf(in, f.Warnings...), view, values}), f.Damage())
}

func (p blockEncoder) appendObject(out []byte, fields iter.Seq[block.Field]) []byte {
	out = append(out, '{')
	for f := range fields {
		out = p.appendField(fmt.Appendf(separate(out), "%q:", snakeCase(f.Name)), f)
	}
	return append(out, '}')
}

// separate adds a comma unless an object or a list has just begun.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last != '{' && last != '[' {
		return append(out, ',')
	}
	return out
}

func (p blockEncoder) appendField(out []byte, f block.Field) []byte {
	switch f.Kind() {
	case block.FieldStruct:
		return p.appendObject(out, f.Parts())
	case block.FieldValue:
		return p.appendValue(out, reflect.ValueOf(f.Value()))
	}
	out = append(out, '[')
	next := 0
	for item := range f.Parts() {
		for ; strconv.Itoa(next) != item.Name; next++ {
			out = append(separate(out), "null"...) // an absent item keeps its place
		}
		out = p.appendField(separate(out), item)
		next++
	}
	return append(out, ']')
}

func (p blockEncoder) appendValue(out []byte, v reflect.Value) []byte {
	var value any
	switch {
	case v.Kind() == reflect.Array:
		out = append(out, '[')
		for i := range v.Len() {
			out = p.appendValue(separate(out), v.Index(i))
		}
		return append(out, ']')
	case v.Kind() == reflect.Slice:
		value = hex.EncodeToString(v.Bytes())
	case v.Kind() == reflect.String:
		value = p.page.Decode(v.String())
	case v.Type() == reflect.TypeFor[block.Half]():
		value = text.Float(block.Half(v.Uint()).Float32())
	case v.CanFloat():
		value = text.Float(v.Float())
	case v.CanUint():
		value = v.Uint()
	default:
		value = v.Interface()
	}
	encoded, _ := json.Marshal(value) // strings, integers, bools, links and text.Float always encode
	return append(out, encoded...)
}

// snakeCase turns "EnvironmentMapMinLOD" into "environment_map_min_lod", and "UVs" into "uvs".
func snakeCase(name string) string {
	var out strings.Builder
	lower := func(i int) bool { return i < len(name) && unicode.IsLower(rune(name[i])) }
	for i, r := range name {
		plural := i+1 < len(name) && name[i+1] == 's' && !lower(i+2)
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(rune(name[i-1])) || lower(i+1) && !plural) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}
