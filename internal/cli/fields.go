package cli

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/fieldtext"
	"github.com/byrokit/byrokit/internal/text"
)

// stopped returns why a long listing should end: an interrupt, or output that can no longer be written.
func (a *app) stopped(ctx context.Context) error {
	_, err := a.stdout.Write(nil)
	return cmp.Or(err, ctx.Err())
}

// fieldLister prints a tree of fields for people, one field to a line.
type fieldLister struct {
	*app
	ctx context.Context
	// brief leaves out the frames of subrecords, and puts a small struct of plain numbers on one line.
	brief bool
	// outline leaves out framing and padding, and what lies below an item of a list that has a summary and no key.
	outline bool
}

// list prints everything up to any damage, and returns the tree's error.
func (l fieldLister) list(fields field.Seq) error {
	l.linef("%10s %8s  %s", "offset", "size", "field")
	return l.listParts(field.Field{Parts: fields}, 0, false)
}

func (l fieldLister) listParts(parent field.Field, depth int, inflated bool) error {
	position := -1
	for f, err := range parent.Children() {
		err = cmp.Or(err, l.stopped(l.ctx))
		if err != nil {
			return err
		}
		position++
		if l.outline && f.Is(field.Framing|field.Unused) {
			continue
		}
		if l.brief {
			f = f.Content()
		}
		summarized := l.outline && parent.Is(field.List) && f.Meaning != "" && f.Key == ""
		if l.brief && f.Meaning == "" {
			f.Meaning = numbersIn(f)
			summarized = f.Meaning != ""
		}
		l.line(f, fieldName(parent, position, f), depth, inflated)
		if summarized || f.Parts == nil && f.Inner == nil {
			continue
		}
		err = l.listParts(f, depth+1, inflated || f.Inner != nil)
		if err != nil {
			return err
		}
	}
	return nil
}

// numbersIn returns the names and values of a struct of a few plain numbers, or "" for any other field.
func numbersIn(f field.Field) string {
	const most = 4
	if f.IsLeaf() || f.Is(field.List) {
		return ""
	}
	var numbers []string
	for part, err := range f.Parts {
		if err != nil || part.Len() != 1 || part.Meaning != "" || len(numbers) == most {
			return ""
		}
		numbers = append(numbers, part.Name+" "+part.Number(0).String())
	}
	return strings.Join(numbers, ", ")
}

// line prints one field. Inflated bytes have no place in the file, so their offsets begin with "+".
func (l fieldLister) line(f field.Field, name string, depth int, inflated bool) {
	offset := strconv.FormatInt(f.Offset, 10)
	if inflated {
		offset = "+" + offset
	}
	value := fieldtext.Summary(f)
	if f.IsLeaf() {
		value = string(f.Type) + " " + value
	}
	if value != "" {
		name += ": " + value
	}
	l.linef("%10s %8d  %s%s", offset, f.Size, indentFor(depth), strings.TrimRight(name, " "))
}

// fieldName puts the position of an item of a list before its name.
func fieldName(parent field.Field, position int, f field.Field) string {
	if !parent.Is(field.List) {
		return f.Name
	}
	return strings.TrimSpace(parent.Step(position, f) + " " + f.Name)
}

// indentFor stops growing at a depth that only hostile files and long chains of controllers reach.
func indentFor(depth int) string { return strings.Repeat("  ", min(depth, 40)) }

// fieldEncoder prints a tree of fields as JSON while it is being read. What it prints is whole even beside an error.
type fieldEncoder struct {
	*app
	ctx context.Context
}

// list prints the children of parent as a list, one field to a line.
func (e fieldEncoder) list(parent field.Field) error {
	e.write("[")
	defer e.write("]")
	position := 0
	for f, err := range parent.Children() {
		err = cmp.Or(err, e.stopped(e.ctx))
		if err != nil {
			return err
		}
		if position > 0 {
			e.write(",")
		}
		if f.Name == "" {
			f.Name = parent.Step(position, f)
		}
		position++
		e.write("\n{")
		err = e.keys(f)
		e.write("}")
		if err != nil {
			return err
		}
	}
	return nil
}

// keys prints what stands between the braces of a field.
func (e fieldEncoder) keys(f field.Field) error {
	e.write(`"name":`)
	e.text(f.Name)
	fmt.Fprintf(e.stdout, `,"offset":%d,"size":%d`, f.Offset, f.Size)
	if f.IsLeaf() {
		e.optional("type", string(f.Type))
		e.value(f)
	}
	e.optional("meaning", f.Meaning)
	e.optional("key", f.Key)
	switch {
	case f.Parts != nil:
		e.write(`,"parts":`)
	case f.Inner != nil:
		e.write(`,"inner":`)
	default:
		return nil
	}
	return e.list(f)
}

// value prints nothing for compressed data, or for a payload that has not been read.
func (e fieldEncoder) value(f field.Field) {
	const key = `,"value":`
	switch {
	case f.Type == field.Text:
		e.write(key)
		e.text(f.Text)
	case f.Type == field.Bytes && int64(len(f.Data)) == f.Size:
		e.write(key + `"`)
		_, _ = hex.NewEncoder(e.stdout).Write(f.Data) // a failed write shows when flushing
		e.write(`"`)
	case f.Type.Width() == 0:
	case f.Len() == 1 && !f.Is(field.List):
		e.write(key)
		e.write(jsonNumber(f.Number(0)))
	default:
		e.write(key + "[")
		for i := range f.Len() {
			if i > 0 {
				e.write(",")
			}
			e.write(jsonNumber(f.Number(i)))
		}
		e.write("]")
	}
}

// jsonNumber writes NaN, +Inf and -Inf as strings, like [text.Float].
func jsonNumber(n field.Number) string {
	switch {
	case n.Type == field.FormID:
		return strconv.FormatUint(n.Bits, 10)
	case math.IsNaN(n.Float()) || math.IsInf(n.Float(), 0):
		return `"` + n.String() + `"`
	}
	return n.String()
}

func (e fieldEncoder) optional(key, value string) {
	if value != "" {
		e.write(`,"` + key + `":`)
		e.text(value)
	}
}

func (e fieldEncoder) text(s string) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		e.write(`"` + s + `"`)
		return
	}
	encoded, _ := text.JSON(s, "") // a string always encodes
	e.write(strings.TrimSuffix(string(encoded), "\n"))
}

// end closes the run's object, with the error in it if there is one.
func (e fieldEncoder) end(err error) error {
	if err != nil {
		e.optional("error", err.Error())
	}
	e.write("}\n")
	return err
}

func (e fieldEncoder) write(s string) { _, _ = e.stdout.WriteString(s) } // a failed write shows when flushing
