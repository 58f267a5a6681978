package bgsm

import (
	"bytes"
	"unicode"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/wire"
)

// WarnTrailingData is the code of the warning that bytes follow the last field.
const WarnTrailingData diag.Code = "bgsm-trailing-data"

// Field is one value that a file holds.
type Field struct {
	Name   string // the key in the JSON form, such as "sDiffuseTexture"
	Offset int64  // diag.NoOffset in the JSON form
	Value  any    // a bool, uint8, float32, string, Color or Blend
}

// ReadFile parses the named file.
func ReadFile(name string) (*Material, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return Parse(data)
}

// Parse reads a material of either kind and form. Damage gives a [*diag.CorruptError].
func Parse(data []byte) (*Material, error) { return parse(data, outputs{}) }

// Fields returns the values that a material file holds, in the order of the binary form.
func Fields(data []byte) ([]Field, error) {
	fields := []Field{}
	if _, err := parse(data, outputs{list: &fields}); err != nil {
		return nil, err
	}
	return fields, nil
}

// Tree returns the fields of a material. Both forms name a value after its JSON key, so that "sDiffuseTexture" is
// "diffuse_texture". In the JSON form each value is a text, and so is the syntax before it. The paths of the binary
// form are decoded by page. The tree borrows from data.
func Tree(data []byte, page codepage.CodePage) field.Seq {
	tree := wire.NewRecorder()
	_, err := parse(data, outputs{tree: tree, page: page})
	return tree.Fields(err)
}

// outputs holds what a parse fills besides the material. Each may be nil.
type outputs struct {
	list *[]Field
	tree *wire.Recorder
	page codepage.CodePage // of the tree's texts
}

func isBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte("BGSM")) || bytes.HasPrefix(data, []byte("BGEM"))
}

func parse(data []byte, out outputs) (*Material, error) {
	if isBinary(data) {
		return parseBinary(data, out)
	}
	return parseJSON(data, out)
}

// list adds a field to fields, unless that is nil.
func list[T any](fields *[]Field, name string, offset int64, value T) {
	if fields != nil {
		*fields = append(*fields, Field{name, offset, value})
	}
}

// fieldName turns a key into snake_case, without the letter that gives its type.
func fieldName(key string) string {
	letters := []rune(key)
	if len(letters) > 1 && unicode.IsLower(letters[0]) && unicode.IsUpper(letters[1]) {
		letters = letters[1:]
	}
	var name []rune
	for i, letter := range letters {
		if i > 0 && letters[i-1] != '_' && unicode.IsUpper(letter) {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if beforeLower || unicode.IsLower(letters[i-1]) {
				name = append(name, '_')
			}
		}
		name = append(name, unicode.ToLower(letter))
	}
	return string(name)
}

// assetOf returns the kind of file that a text of the layout names. Each is a path, unless it is empty.
func assetOf(key, path string) field.Asset {
	switch {
	case path == "":
		return ""
	case key == rootMaterialKey:
		return field.Material
	}
	return field.Texture
}
