package block

import (
	"reflect"

	"github.com/byrokit/byrokit/field"
)

// EachPath calls visit for each string of a block that names another file. They are those that have a
// [field.Field.Asset] in the block's tree. visit may change the path, which is in the file's own bytes.
func EachPath(b Block, visit func(kind field.Asset, path *string)) {
	eachString(reflect.ValueOf(b), hint{}, func(h hint, text *string) {
		if kind := h.assetOf(b, *text); kind != "" {
			visit(kind, text)
		}
	})
}

// eachString visits the strings in the exported fields at and below v, each with the hint of its field.
func eachString(v reflect.Value, h hint, visit func(hint, *string)) {
	switch v.Kind() {
	case reflect.String:
		if text, plain := v.Addr().Interface().(*string); plain {
			visit(h, text)
		}
	case reflect.Pointer:
		eachString(v.Elem(), h, visit)
	case reflect.Struct:
		for i, m := range membersOf(v.Type()) {
			if m.exported || m.embedded {
				eachString(v.Field(i), m.hint, visit)
			}
		}
	case reflect.Slice, reflect.Array:
		if !holdsStrings(v.Type()) {
			return
		}
		for i := range v.Len() {
			eachString(v.Index(i), h, visit)
		}
	}
}

// holdsStrings spares a walk over lists of numbers. It takes any pointer for a string, since types can recur.
func holdsStrings(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Pointer:
		return true
	case reflect.Slice, reflect.Array:
		return holdsStrings(t.Elem())
	case reflect.Struct:
		for _, m := range membersOf(t) {
			if m.goType.Kind() == reflect.Slice && m.goType.Elem() == t {
				continue
			}
			if holdsStrings(m.goType) {
				return true
			}
		}
	}
	return false
}
