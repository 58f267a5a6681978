// Package mattest builds Starfield materials for tests.
package mattest

import (
	"fmt"
	"strings"
)

// Layers returns a material with one layer for each list of paths, which fill its slots from the first.
func Layers(layers ...[]string) []byte {
	top := []string{Component("BSComponentDB::CTName", 0, "Name", "Test")}
	var below []string
	for i, paths := range layers {
		id := func(kind int) string { return fmt.Sprintf("res:%08X:%08X:00000000", i, kind) }
		var textures []string
		for slot, path := range paths {
			textures = append(textures, Component("BSMaterial::MRTextureFile", slot, "FileName", path))
		}
		top = append(top, Component("BSMaterial::LayerID", i, "ID", id(1)))
		below = append(below,
			Object(id(1), template("layers"), Component("BSMaterial::MaterialID", 0, "ID", id(2))),
			Object(id(2), template("materials"), Component("BSMaterial::TextureSetID", 0, "ID", id(3))),
			Object(id(3), template("texturesets"), textures...))
	}
	return File(append([]string{Object("", template("layeredmaterials"), top...)}, below...)...)
}

func template(name string) string { return `materials\layered\root\` + name + ".mat" }

// File returns a material of the given objects.
func File(objects ...string) []byte {
	return fmt.Appendf(nil, "{\"Objects\": [\n%s\n], \"Version\": 1}\n", strings.Join(objects, ",\n"))
}

// Object returns the JSON of an object.
func Object(id, parent string, components ...string) string {
	return fmt.Sprintf(`{"ID": %q, "Parent": %q, "Components": [%s]}`, id, parent, strings.Join(components, ", "))
}

// Component returns the JSON of a component that holds one string.
func Component(typeName string, index int, key, text string) string {
	return fmt.Sprintf(`{"Data": {%q: %q}, "Index": %d, "Type": %q}`, key, text, index, typeName)
}
