package cli

import (
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/internal/text"
)

// decodedFields returns the fields of a decoded record for JSON, under snake_case keys and without those of its Form.
func decodedFields(record esm.Decoded) map[string]any {
	fields := map[string]any{}
	addFields(fields, reflect.ValueOf(record).Elem())
	return fields
}

var wordStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })

func addFields(fields map[string]any, v reflect.Value) {
	for field, value := range v.Fields() {
		switch {
		case !field.IsExported(), field.Type == reflect.TypeFor[esm.Form]():
		case field.Anonymous:
			addFields(fields, value)
		default:
			fields[strings.ToLower(wordStart().ReplaceAllString(field.Name, "${1}_$2"))] = plainValue(value)
		}
	}
}

func plainValue(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Float32:
		return text.Float(v.Float())
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return plainValue(v.Elem())
	case reflect.Struct:
		fields := map[string]any{}
		addFields(fields, v)
		return fields
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plainValue(v.Index(i))
		}
		return list
	}
	return v.Interface()
}
