package block

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/text"
)

// Field is a field of a block, of a struct within one, or an item of a list.
type Field struct {
	Name   string // as in the struct, or an item's index
	Offset int    // from the start of the block

	value reflect.Value
	// stored holds the parts that the file has of the value. It is nil if they lie in the file as they do in memory.
	stored field.Seq
	stride int // how far apart the items of a column of packed vertices lie, or 0
}

// FieldKind says what a [Field] holds.
type FieldKind uint8

// The kinds of field.
const (
	// FieldValue is a number, bool, string, link, vector, matrix, colour, triangle or []byte.
	FieldValue FieldKind = iota
	FieldStruct
	FieldList
)

// flagNamesField is the field that Fields adds to a shader.
const flagNamesField = "FlagNames"

// Fields returns the fields that b has in a version, in the file's order, those of the types that it extends included.
// A shader also has FlagNames, the list that [BSShaderProperty.FlagNames] returns. It fails if b cannot be written.
//
// The values are those of b. Which fields there are, and where, comes from the tree of the bytes that b is written as.
func Fields(b Block, v Version) ([]Field, error) {
	e := NewEncoder(v, nil)
	size, err := e.Encode(b)
	if err != nil {
		return nil, err
	}
	if raw, ok := b.(*Unknown); ok {
		return []Field{{Name: "Data", value: reflect.ValueOf(raw.Data)}}, nil
	}
	source := Source{Version: v}
	source.Data, source.Strings = e.Finish()
	stored, err := field.Collect(source.Tree(TypeOf(b), 0))
	if err != nil {
		return nil, err
	}
	fields := storedMembers(reflect.ValueOf(b).Elem(), stored)
	if surplus := b.object().Surplus; len(surplus) > 0 {
		fields = append(fields, Field{Name: "Surplus", Offset: size - len(surplus), value: reflect.ValueOf(surplus)})
	}
	return withFlagNames(fields, b, v), nil
}

// withFlagNames puts the names of a shader's flags before the first field that holds them.
func withFlagNames(fields []Field, b Block, v Version) []Field {
	shader := As[BSShaderProperty](b)
	at := slices.IndexFunc(fields, func(f Field) bool { return f.Name == "Flags1" || f.Name == "FlagHashes1" })
	if shader == nil || at < 0 {
		return fields
	}
	names := Field{Name: flagNamesField, Offset: fields[at].Offset, value: reflect.ValueOf(shader.FlagNames(v))}
	return slices.Insert(fields, at, names)
}

// Value returns the field's value, of the type that the struct declares, or that it points to.
func (f Field) Value() any { return f.value.Interface() }

// Kind says whether the field has parts.
func (f Field) Kind() FieldKind { return kindOf(f.value.Type()) }

func kindOf(t reflect.Type) FieldKind {
	switch t.Kind() {
	case reflect.Struct:
		if isRef(t) {
			return FieldValue
		}
		return FieldStruct
	case reflect.Slice:
		if t != reflect.TypeFor[[]byte]() {
			return FieldList
		}
	case reflect.Array:
		if !isPlain(t) || t.Elem().Kind() == reflect.Struct {
			return FieldList
		}
	case reflect.Pointer:
		return FieldStruct
	}
	return FieldValue
}

// Len returns the number of a list's items, and 0 for another kind of field.
func (f Field) Len() int {
	if f.Kind() != FieldList {
		return 0
	}
	return f.value.Len()
}

// Parts yields the fields of a struct or the items of a list, leaving out those that are absent.
func (f Field) Parts() iter.Seq[Field] {
	switch {
	case f.Kind() == FieldStruct:
		return slices.Values(f.members())
	case f.Kind() == FieldList && f.stored != nil:
		return f.storedItems
	}
	return func(yield func(Field) bool) {
		for i := range f.Len() {
			stride := cmp.Or(f.stride, int(f.value.Type().Elem().Size()))
			if !yield(Field{Name: strconv.Itoa(i), Offset: f.Offset + i*stride, value: f.value.Index(i)}) {
				return
			}
		}
	}
}

func (f Field) members() []Field {
	t := f.value.Type()
	if t == reflect.TypeFor[VertexData]() {
		return f.columns()
	}
	if f.stored != nil && t != reflect.TypeFor[Quat]() {
		stored, _ := field.Collect(f.stored) // only the root of a block's tree has an error
		return storedMembers(f.value, stored)
	}
	var members []Field
	for i, m := range membersOf(t) {
		members = append(members, Field{Name: m.goName, Offset: f.Offset + int(m.offset), value: f.value.Field(i)})
	}
	return members
}

// storedMembers returns those members of a struct that are among the parts of its tree, in the file's order.
func storedMembers(value reflect.Value, stored []field.Field) []Field {
	var members []Field
	for i, m := range membersOf(value.Type()) {
		if m.embedded {
			members = append(members, storedMembers(value.Field(i), stored)...)
			continue
		}
		at := slices.IndexFunc(stored, m.beginsWith)
		if at < 0 || !m.exported {
			continue
		}
		part, ok := storedField(m.goName, value.Field(i), stored[at])
		if ok && !part.isHollow() {
			members = append(members, part)
		}
	}
	slices.SortStableFunc(members, func(a, b Field) int { return cmp.Compare(a.Offset, b.Offset) })
	return members
}

// isHollow reports whether f is a struct or an array of which the file holds only flags that say "absent".
func (f Field) isHollow() bool {
	if f.stored == nil || f.Kind() == FieldValue || f.value.Kind() == reflect.Slice {
		return false
	}
	for range f.Parts() {
		return false
	}
	return true
}

// beginsWith reports whether f is the member, or the first of the parts that a tree has it in.
func (m member) beginsWith(f field.Field) bool {
	if m.goName == "NoWeights" {
		return f.Name == "has_weights"
	}
	suffix, ok := strings.CutPrefix(f.Name, m.name)
	return ok && (suffix == "" || suffix == "_0" || suffix == lengthName.suffix && m.goType.Kind() == reflect.String)
}

// storedField returns the field of a value that a tree has as stored. It reports false for a nil pointer.
func storedField(name string, value reflect.Value, stored field.Field) (Field, bool) {
	value = reflect.Indirect(value)
	return Field{Name: name, Offset: int(stored.Offset), value: value, stored: stored.Parts}, value.IsValid()
}

func (f Field) storedItems(yield func(Field) bool) {
	i := 0
	for stored, err := range f.stored {
		if err != nil || i == f.value.Len() {
			return
		}
		value := f.value.Index(i)
		if value.Kind() == reflect.Slice && !stored.IsLeaf() && !stored.Is(field.List) {
			stored, _ = field.Find(stored.Parts, field.Path{"items"}) // they follow their count
		}
		item, present := storedField(strconv.Itoa(i), value, stored)
		if present && !yield(item) {
			return
		}
		i++
	}
}

// vertexColumns gives the array of a [VertexData] that each part of a packed vertex goes to.
var vertexColumns = map[string]string{
	"position": "Positions", "bitangent_x": "BitangentX", "uv": "UVs", "normal": "Normals", "tangent": "Tangents",
	"color": "Colors", "weights": "Weights", "bone_indices": "BoneIndices", "eye_data": "EyeData",
}

// columns returns the arrays of a [VertexData], each at its place in the first vertex.
func (f Field) columns() []Field {
	var columns []Field
	vertices := field.Field{Name: "vertices", Traits: field.List, Parts: f.stored}
	vertex, _ := field.Find(field.Of([]field.Field{vertices}, nil), field.Path{"vertices", "[0]"})
	parts, _ := field.Collect(vertex.Children()) // without a vertex there are none
	hasExtra := false
	for _, part := range parts {
		name := vertexColumns[part.Name]
		if part.Is(field.Undecoded) && !hasExtra {
			name, hasExtra = "Extra", true
		}
		if name != "" {
			column := Field{Name: name, Offset: int(part.Offset), value: f.value.FieldByName(name)}
			column.stride = int(vertex.Size)
			columns = append(columns, column)
		}
	}
	return columns
}

// Select returns the values that a path such as "Alpha" or "transform.scale" names in b. Letter case and underscores do
// not count, a list gives each of its items unless an index such as "textures.1" follows it, and a field that b lacks
// in this version gives none. It fails if the type of b has no such field in any version.
func Select(b Block, v Version, path string) ([]Field, error) {
	names := strings.Split(path, ".")
	if err := checkPath(reflect.TypeOf(b), names); err != nil {
		return nil, err
	}
	fields, err := Fields(b, v)
	for i, name := range names {
		if i > 0 {
			fields = partsOf(fields, !isIndex(name))
		}
		fields = slices.DeleteFunc(fields, func(f Field) bool { return !sameName(f.Name, name) })
	}
	return flatten(fields), err
}

func isIndex(name string) bool {
	_, err := strconv.ParseUint(name, 10, 31)
	return err == nil
}

func sameName(a, b string) bool {
	return strings.EqualFold(a, strings.ReplaceAll(strings.ReplaceAll(b, "_", ""), " ", ""))
}

func partsOf(fields []Field, throughLists bool) (parts []Field) {
	if throughLists {
		fields = flatten(fields)
	}
	for _, f := range fields {
		parts = slices.AppendSeq(parts, f.Parts())
	}
	return parts
}

// flatten replaces each list by its items.
func flatten(fields []Field) (items []Field) {
	for _, f := range fields {
		if f.Kind() == FieldList {
			items = append(items, flatten(slices.Collect(f.Parts()))...)
		} else {
			items = append(items, f)
		}
	}
	return items
}

func checkPath(t reflect.Type, names []string) error {
	if t == nil {
		return errNilBlock
	}
	isShader := slices.Contains(lineage(t.Elem()), idOf(reflect.TypeFor[BSShaderProperty]()))
	if sameName(flagNamesField, names[0]) && isShader {
		t, names = reflect.TypeFor[[]ShaderFlag](), names[1:]
	}
	for _, name := range names {
		if kindOf(t) == FieldList && isIndex(name) {
			t = t.Elem()
			continue
		}
		for kindOf(t) == FieldList || t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if kindOf(t) != FieldStruct {
			return fmt.Errorf("no field %q: a %v has no fields", name, t)
		}
		members := slices.DeleteFunc(reflect.VisibleFields(t), func(m reflect.StructField) bool {
			return m.Anonymous || !m.IsExported()
		})
		at := slices.IndexFunc(members, func(m reflect.StructField) bool { return sameName(m.Name, name) })
		if at < 0 {
			var known []string
			for _, m := range members {
				known = append(known, m.Name)
			}
			return fmt.Errorf("%s has no field %q%s", t.Name(), name, text.Suggest(name, slices.Values(known)))
		}
		t = members[at].Type
	}
	return nil
}
