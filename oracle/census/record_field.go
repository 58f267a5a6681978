package census

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/sweep"
	"github.com/byrokit/byrokit/internal/text"
)

// namedTerm reads the path of a field as dump names it, such as data.weight. It may begin with "field.", which tells
// a name of four letters from a subrecord. A list stands for each of its items.
func namedTerm(record esm.Type, name string) (term[*countedRecord], error) {
	path := strings.Split(strings.TrimPrefix(strings.ToLower(name), "field."), ".")
	for i, step := range path {
		known := schema.FieldNames(string(record), path[:i]...)
		if !slices.Contains(known, step) {
			return nil, fmt.Errorf("%q is no field of %s, no subrecord (four characters, as in DATA or DATA:u32@4), "+
				"and none of %s%s", name, record, strings.Join(slices.Sorted(maps.Keys(recordTerms)), ", "),
				text.Suggest(step, slices.Values(known)))
		}
	}
	return func(r *countedRecord) []datum {
		r.err = r.unknownGame
		r.decoder.Decode(r.Record, &r.decoded)
		return appendFields(nil, r.decoded.Root(), path)
	}, nil
}

// appendFields adds the values at a path below v.
func appendFields(data []datum, v schema.Value, path []string) []datum {
	switch {
	case !v.Exists():
		return data
	case v.IsList():
		for item := range v.Parts() {
			data = appendFields(data, item, path)
		}
		return data
	case len(path) > 0:
		return appendFields(data, v.Get(path[0]), path[1:])
	}
	return append(data, fieldDatum(v))
}

// fieldDatum returns a value as dump spells it. One that has parts and no summary only counts as being there.
func fieldDatum(v schema.Value) datum {
	f, spelled := v.Field().Content(), sweep.Clipped(v.String())
	switch {
	case !f.IsLeaf() && spelled == "", f.Type == field.Bytes && len(f.Data) == 0:
		return textDatum("(present)")
	case !f.IsLeaf(), f.Type == field.Text, f.Type == field.Bytes, f.Is(field.Indirect) && !v.IsLink():
		return textDatum(spelled)
	case f.Type.IsFloat():
		return floatDatum(v.Float())
	case spelled == "":
		spelled = strconv.FormatInt(v.Int(), 10)
	}
	return signedDatum(v.Int()).named(spelled)
}
