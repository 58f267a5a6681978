package mat

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/field"
)

// Tree returns the fields of a material, which borrow from data.
//
// They follow the JSON, with its keys in snake_case. Every number, word or string is a text. Before it stands a field
// of framing, such as "file_name_key", which holds the brackets, commas, spaces and keys that lead up to it.
func Tree(data []byte) field.Seq {
	read := sync.OnceValue(func() field.Seq { return readTree(data) })
	return func(yield func(field.Field, error) bool) { read()(yield) }
}

func readTree(data []byte) field.Seq {
	root, err := readJSON(data)
	t := tree{data: data, isTexture: map[*value]bool{}}
	for path := range root.textures {
		t.isTexture[path] = true
	}
	if err != nil {
		return field.Join(t.members(root), field.Of(nil, err))
	}
	_, err = interpret(root)
	closing := t.syntax("closing_brace", root.end, int64(len(data)))
	return field.Join(t.members(root), field.Of([]field.Field{closing}, err))
}

type tree struct {
	data      []byte
	isTexture map[*value]bool
}

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notInName = regexp.MustCompile(`[^a-z0-9_]+`)
)

func snakeCase(key string) string {
	return notInName.ReplaceAllString(strings.ToLower(wordStart.ReplaceAllString(key, "${1}_$2")), "_")
}

// members returns the fields of an object's members. A name that is taken or empty gets a number, as in "id#2".
func (t tree) members(object *value) field.Seq {
	return func(yield func(field.Field, error) bool) {
		uses := map[string]int{"": 1, "closing_brace": 1}
		unique := func(name string) string {
			uses[name]++
			if uses[name] > 1 {
				return name + "#" + strconv.Itoa(uses[name])
			}
			return name
		}
		for _, v := range object.parts {
			name := snakeCase(v.key)
			if v.kind == scalarKind && !yield(t.syntax(unique(name+"_key"), v.lead, v.start), nil) {
				return
			}
			if !yield(t.field(unique(name), v), nil) {
				return
			}
		}
	}
}

func (t tree) items(array *value) field.Seq {
	return func(yield func(field.Field, error) bool) {
		for _, v := range array.parts {
			item := t.field("", v)
			if v.kind == scalarKind {
				parts := []field.Field{t.syntax("separator", v.lead, v.start), t.field("value", v)}
				item = field.Field{Offset: v.lead, Size: v.end - v.lead, Parts: field.Of(parts, nil)}
			}
			if !yield(item, nil) {
				return
			}
		}
	}
}

// field returns the field of a value. That of a scalar leaves out the syntax before it.
func (t tree) field(name string, v *value) field.Field {
	f := field.Field{Name: name, Offset: v.lead, Size: v.end - v.lead}
	switch v.kind {
	case objectKind:
		f.Parts, f.Meaning = t.members(v), v.textOf("Type")
	case arrayKind:
		f.Parts, f.Traits = t.items(v), field.List
	case scalarKind:
		f = t.text(name, v.start, v.end)
		f.Text = v.text
	}
	if t.isTexture[v] {
		f.Asset = field.Texture
	}
	return f
}

func (t tree) text(name string, start, end int64) field.Field {
	return field.Field{Name: name, Offset: start, Size: end - start, Type: field.Text, Data: t.data[start:end:end]}
}

func (t tree) syntax(name string, start, end int64) field.Field {
	f := t.text(name, start, end)
	f.Text, f.Traits = strings.ToValidUTF8(string(f.Data), "\uFFFD"), field.Framing
	return f
}
