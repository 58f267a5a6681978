package block

import (
	"reflect"
	"testing"
)

func TestEveryHintNamesAField(t *testing.T) {
	names := map[string]bool{}
	var visit func(reflect.Type)
	visit = func(goType reflect.Type) {
		switch goType.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(goType.Elem())
		case reflect.Struct:
			for member := range goType.Fields() {
				if name := goType.Name() + "." + member.Name; !names[name] {
					names[name] = true
					visit(member.Type)
				}
			}
		}
	}
	for _, name := range Types() {
		visit(reflect.TypeOf(New(name)))
	}
	for name := range hints {
		if !names[name] {
			t.Errorf("no block has %s", name)
		}
	}
}
