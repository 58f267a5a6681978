package census

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/sweep"
)

// countedRecord is a record with the plugin that holds it.
type countedRecord struct {
	esm.Record
	file    *sweep.File
	decoder *esm.Decoder
	decoded schema.Record
	err     error // why a named field cannot be read

	unknownGame error
}

func (r *countedRecord) pluginName() string { return path.Base(r.file.DataPath()) }

func (r *countedRecord) String() string {
	name := r.pluginName() + " " + r.FormID.String()
	if id, ok := r.Subrecord("EDID"); ok {
		name += " " + r.file.CodePage().Decode(id.Text())
	}
	return name
}

// key names the record that an ID in r leads to, so that IDs from different plugins compare.
func (r *countedRecord) key(id uint32) string {
	if id == 0 {
		return "none"
	}
	return sweep.Clipped(r.decoder.Key(esm.FormID(id)).String())
}

func recordCounter(query Query, within *scope) (counter, error) {
	written, field, hasField := strings.Cut(query.Subject, ".")
	kind, measure, name := esm.Type(strings.ToUpper(written)), cmp.Or(query.As, "length"), field
	readsBytes := query.As != "" || query.Lengths
	switch {
	case !hasField && readsBytes:
		return counter{}, fmt.Errorf("name a subrecord, as in %s.DATA", kind)
	case !hasField:
		measure, name = "type", "record.type"
	case isSignature(field):
		name += ":" + measure
	case readsBytes:
		return counter{}, fmt.Errorf("only a subrecord is read as bytes; its type has four characters, and %q has not",
			field)
	default:
		measure = field
	}
	parse := func(name string) (term[*countedRecord], error) { return recordTerm(kind, name) }
	subject, err := parse(name)
	if err != nil {
		return counter{}, err
	}
	p, err := newPlan(subject, query, parse)
	return counter{format.Plugin, "record", measure, func(ctx context.Context, into *sheet, f *sweep.File) error {
		return eachRecord(ctx, f, kind, within, func(r *countedRecord) { p.count(into, r, r.String) })
	}}, err
}

func isSignature(name string) bool { return len(name) == 4 && !strings.Contains(name, ".") }

// eachRecord visits the records of one type in a plugin, or with "*" all but its header.
func eachRecord(ctx context.Context, f *sweep.File, kind esm.Type, within *scope, visit func(*countedRecord)) error {
	plugin, err := f.Plugin()
	if err != nil {
		return err
	}
	decoder, unknownGame := esm.NewDecoder(&plugin.Header, f.DecodeOptions())
	r := &countedRecord{file: f, decoder: decoder.ByIndex(), unknownGame: unknownGame}
	if kind == "TES4" {
		r.Record, err = plugin.RecordAt(0)
		if err == nil {
			visit(r)
		}
		return cmp.Or(err, r.err)
	}
	loaded := within.plugins[filepath.Clean(f.Disk.Path)]
	w := plugin.Walk()
	for ctx.Err() == nil && r.err == nil && w.Next() {
		if h, ok := w.Header(); ok && (kind == "*" || h.Type == kind) && within.takesRecord(loaded, h) {
			r.Record, err = f.Record(w)
			if err != nil {
				return err
			}
			visit(r)
		}
	}
	return cmp.Or(w.Err(), r.err)
}

var recordTerms = map[string]func(*countedRecord) datum{
	"plugin":         func(r *countedRecord) datum { return textDatum(r.pluginName()) },
	"record.type":    func(r *countedRecord) datum { return textDatum(r.Type.String()) },
	"record.flags":   func(r *countedRecord) datum { return unsignedDatum(uint64(r.Flags)).named(r.Flags.String()) },
	"record.version": func(r *countedRecord) datum { return unsignedDatum(uint64(r.Version)) },
}

func recordTerm(record esm.Type, name string) (term[*countedRecord], error) {
	if values := fileTerm(name, func(r *countedRecord) *sweep.File { return r.file }); values != nil {
		return values, nil
	}
	if value := recordTerms[strings.ToLower(name)]; value != nil {
		return func(r *countedRecord) []datum { return []datum{value(r)} }, nil
	}
	field, as, _ := strings.Cut(name, ":")
	if !isSignature(field) {
		return namedTerm(record, name)
	}
	kind := esm.Type(strings.ToUpper(field))
	read, err := parseReading(cmp.Or(strings.ToLower(as), "length"))
	return func(r *countedRecord) (values []datum) {
		for s := range r.Subrecords() {
			if s.Type == kind {
				values = append(values, read(r, s.Data))
			}
		}
		return values
	}, err
}

// valueType is a way to read bytes. One of size 0 takes all that are left; the others are given theirs as a number.
type valueType struct {
	size int
	read func(r *countedRecord, data []byte, n uint64) datum
}

var valueTypes = func() map[string]valueType {
	types := map[string]valueType{
		"length": {0, func(_ *countedRecord, data []byte, _ uint64) datum { return signedDatum(int64(len(data))) }},
		"text": {0, func(r *countedRecord, data []byte, _ uint64) datum {
			head := esm.Subrecord{Data: data[:min(len(data), sweep.MaxShownText+1)]}
			return textDatum(r.file.CodePage().Decode(head.Text()))
		}},
		"hex": {0, func(_ *countedRecord, data []byte, _ uint64) datum {
			return textDatum(hex.EncodeToString(data[:min(len(data), sweep.MaxShownText)]))
		}},
		"f32": {4, func(_ *countedRecord, _ []byte, n uint64) datum {
			return floatDatum(math.Float32frombits(uint32(n)))
		}},
		"formid": {4, func(r *countedRecord, _ []byte, n uint64) datum {
			return unsignedDatum(n).named(r.key(uint32(n)))
		}},
	}
	for _, bits := range []int{8, 16, 32, 64} {
		types[fmt.Sprint("u", bits)] = valueType{bits / 8, func(_ *countedRecord, _ []byte, n uint64) datum {
			return unsignedDatum(n)
		}}
		types[fmt.Sprint("i", bits)] = valueType{bits / 8, func(_ *countedRecord, _ []byte, n uint64) datum {
			return signedDatum(int64(n) << (64 - bits) >> (64 - bits))
		}}
		types[fmt.Sprint("x", bits)] = valueType{bits / 8, func(_ *countedRecord, _ []byte, n uint64) datum {
			return unsignedDatum(n).named(fmt.Sprintf("0x%0*X", bits/4, n))
		}}
	}
	return types
}()

// tooShort is the value of a subrecord that ends before the bytes that are asked for.
const tooShort = "(too short)"

// parseReading reads "TYPE" or "TYPE@OFFSET".
func parseReading(written string) (func(*countedRecord, []byte) datum, error) {
	name, at, hasOffset := strings.Cut(written, "@")
	kind, ok := valueTypes[name]
	if !ok {
		return nil, fmt.Errorf("no type %q; there are %s", name,
			strings.Join(slices.Sorted(maps.Keys(valueTypes)), ", "))
	}
	offset, err := parseUnsigned(at)
	if hasOffset && (err != nil || offset > math.MaxInt32) {
		return nil, errors.New("the offset after @ is a number of bytes, as in f32@144 or u8@0x10")
	}
	return func(r *countedRecord, data []byte) datum {
		if offset+uint64(kind.size) > uint64(len(data)) {
			return textDatum(tooShort)
		}
		var n uint64
		for i, b := range data[offset:][:kind.size] {
			n |= uint64(b) << (8 * i)
		}
		return kind.read(r, data[offset:], n)
	}, nil
}
