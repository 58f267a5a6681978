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

// fieldPrinter shows the fields of one block.
type fieldPrinter struct {
	*app
	file *nif.File
	page codepage.CodePage
	base int64 // the block's offset
}

func (a *app) dumpBlock(in *input, f *nif.File, index int, page codepage.CodePage) error {
	if f.Block(index) == nil {
		return usagef("there is no block %d: the file has %s, numbered from 0", index, text.Count(len(f.Blocks), "block"))
	}
	if span := f.Spans[index]; a.json && span.Size > maxJSONBlock {
		return diag.Unsupportedf("block %d at offset %d has %d bytes; the limit with --json is %d MiB", index, span.Offset, span.Size, maxJSONBlock>>20)
	}
	view, err := viewBlock(f, index, page)
	if err != nil {
		return err
	}
	fields, err := block.Fields(f.Blocks[index], f.Header.Version)
	if err != nil {
		return err
	}
	p := fieldPrinter{a, f, page, view.Offset}
	if !a.json {
		a.linef("block %s", view.line())
		a.linef("%10s  %s", "offset", "field")
		p.printFields(slices.Values(fields), 0)
		return f.Damage()
	}
	head := headOf(in)
	head.Warnings = orEmpty(f.Warnings)
	return cmp.Or(a.printJSON(struct {
		assetHead
		Block  blockView       `json:"block"`
		Fields json.RawMessage `json:"fields"`
	}{head, view, p.appendObject(nil, slices.Values(fields))}), f.Damage())
}

func (p fieldPrinter) printFields(fields iter.Seq[block.Field], depth int) {
	for f := range fields {
		offset, label := p.base+int64(f.Offset), indentFor(depth)+f.Name
		switch f.Kind() {
		case block.FieldList:
			if flags, ok := f.Value().([]block.ShaderFlag); ok {
				p.linef("%10d  %s: %v", offset, label, flags)
				continue
			}
			p.linef("%10d  %s (%d)", offset, label, f.Len())
		case block.FieldStruct:
			p.linef("%10d  %s", offset, label)
		default:
			p.printValue(offset, label, f.Value(), depth)
		}
		p.printFields(f.Parts(), depth+1)
	}
}

func (p fieldPrinter) printValue(offset int64, label string, value any, depth int) {
	const bytesPerLine = 32
	switch v := value.(type) {
	case []byte:
		p.linef("%10d  %s (%s)", offset, label, text.Count(len(v), "byte"))
		for at := 0; at < len(v); at += bytesPerLine {
			p.linef("%10d  %s% x", offset+int64(at), indentFor(depth+1), v[at:min(at+bytesPerLine, len(v))])
		}
	case string:
		p.linef(`%10d  %s: "%s"`, offset, label, p.page.Decode(v))
	case interface{ Index() int }:
		target := ""
		if b := p.file.Block(v.Index()); b != nil {
			if target = " " + block.TypeOf(b); block.Name(b) != "" {
				target += ` "` + clip(block.Name(b)) + `"`
			}
		}
		p.linef("%10d  %s: %v%s", offset, label, v, p.page.Decode(target))
	case fmt.Stringer:
		if r := reflect.ValueOf(v); r.CanUint() {
			p.linef("%10d  %s: %d (%v)", offset, label, r.Uint(), v)
			return
		}
		p.linef("%10d  %s: %v", offset, label, v)
	default:
		p.linef("%10d  %s: %v", offset, label, v)
	}
}

func (p fieldPrinter) appendObject(out []byte, fields iter.Seq[block.Field]) []byte {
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

func (p fieldPrinter) appendField(out []byte, f block.Field) []byte {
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

func (p fieldPrinter) appendValue(out []byte, v reflect.Value) []byte {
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
