// Package mat reads Starfield's loose material files (.mat), which are JSON, for the textures that they name.
//
// A material is a list of objects that link to one another by ID: the material has layers, and each layer has a set of
// textures. An object takes what it does not state from its parent. The game's own materials lie in a compiled
// database, which this package does not read; [Material.Inherits] lists what a file takes from there or from other
// files.
//
//	Read a material             ReadFile, Parse
//	Get the textures to draw    Material.Layers
//	Get every texture           Material.Textures
//	Ask what a byte is          Tree
package mat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// Limits on input. The largest material that we have seen has 25 KB.
const (
	maxSize    = 4 << 20
	maxValues  = 1 << 18
	maxDepth   = 64 // of JSON's objects and arrays
	maxParents = 32 // in one chain
	maxLayers  = 64
)

// Material is a parsed file. Its paths are as the file spells them, and usually begin with `Data\Textures\`.
type Material struct {
	Version int
	Name    string
	// Layers are those of the most detailed level, from the lowest. The first gives the material its main look.
	Layers []Layer
	// Textures holds every texture that the file names, once and in the file's order. That includes the masks that
	// blend layers, and the textures of other levels of detail.
	Textures []string
	// Inherits holds the IDs and paths that the layers depend on and that the file does not define. It leaves out the
	// game's empty templates. If it is not empty, the material may have more textures than Layers shows.
	Inherits []string
	// Imports holds the IDs and paths of the materials that the editor loads with this one.
	Imports    []string
	NumObjects int
}

// Layer holds the path of a layer's texture for each slot that has one.
type Layer map[Slot]string

// Slot says what a texture is for.
type Slot int

// The slots that drawing needs. Files have more.
const (
	Color Slot = iota
	Normal
	Opacity
	Roughness
	Metalness
	AmbientOcclusion
	Height
	Emissive
)

var slotNames = [...]string{
	"color", "normal", "opacity", "roughness", "metalness", "ambient_occlusion", "height", "emissive",
}

// String returns a name such as "ambient_occlusion", or "slot_9".
func (s Slot) String() string {
	if s < 0 || int(s) >= len(slotNames) {
		return "slot_" + strconv.Itoa(int(s))
	}
	return slotNames[s]
}

// ReadFile reads the named file.
func ReadFile(name string) (*Material, error) {
	data, err := limit.ReadFile(name)
	if err != nil {
		return nil, err
	}
	m, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

// Parse reads a material. Damage gives a [*diag.CorruptError], and a file past a limit is unsupported.
func Parse(data []byte) (*Material, error) {
	root, err := readJSON(data)
	if err != nil {
		return nil, err
	}
	return interpret(root)
}

func interpret(root *value) (*Material, error) {
	objects := root.member("Objects")
	if objects == nil || objects.kind != arrayKind {
		return nil, diag.Corruptf(0, "material", `it has no list of "Objects", so it is not a Starfield material`)
	}
	m := &Material{NumObjects: len(objects.parts)}
	m.Version, _ = strconv.Atoi(root.textOf("Version")) // a file without one has version 0
	for _, imported := range root.member("Import").items() {
		m.Imports = append(m.Imports, imported.text)
	}
	seen := map[string]bool{}
	for path := range root.textures {
		if !seen[path.text] {
			seen[path.text], m.Textures = true, append(m.Textures, path.text)
		}
	}
	if len(objects.parts) == 0 {
		return m, nil
	}
	g := newGraph(objects.parts)
	g.readLayers(m)
	return m, g.err
}

// graph follows the links between a file's objects. The first failure sticks.
type graph struct {
	top      *value // the material itself
	byID     map[string]*value
	inherits []string
	err      error
}

func newGraph(objects []*value) *graph {
	g := &graph{byID: map[string]*value{}}
	for _, object := range objects {
		id := object.textOf("ID")
		g.byID[strings.ToLower(id)] = object
		if id == "" && g.top == nil {
			g.top = object
		}
	}
	if g.top == nil {
		g.top = objects[0]
	}
	return g
}

func (g *graph) readLayers(m *Material) {
	m.Name = g.components(g.top, "BSComponentDB::CTName", "Name")[0]
	ids := g.components(g.top, "BSMaterial::LayerID", "ID")
	for index := range maxLayers {
		if ids[index] == "" {
			continue
		}
		material := g.components(g.object(ids[index]), "BSMaterial::MaterialID", "ID")[0]
		set := g.components(g.object(material), "BSMaterial::TextureSetID", "ID")[0]
		m.Layers = append(m.Layers, g.layer(g.object(set)))
		delete(ids, index)
	}
	// Some tools write no layers, and give the textures to the material itself.
	if own := g.layer(g.top); m.Layers == nil && len(own) > 0 {
		m.Layers = []Layer{own}
	}
	for index, id := range ids {
		if id != "" && index >= maxLayers && g.err == nil {
			g.err = diag.Unsupportedf("a material of more than %d layers", maxLayers)
		}
	}
	m.Inherits = g.inherits
}

// layer returns the textures of an object.
func (g *graph) layer(object *value) Layer {
	layer := Layer{}
	for slot, path := range g.components(object, textureSuffix, "FileName") {
		if path != "" {
			layer[Slot(slot)] = path
		}
	}
	return layer
}

// object returns the object with an ID, or nil. It notes an ID that lies outside the file.
func (g *graph) object(id string) *value {
	if id == "" {
		return nil
	}
	folded := strings.ToLower(id)
	found := g.byID[folded]
	isTemplate := strings.Contains(strings.ReplaceAll(folded, `\`, "/"), "layered/root/")
	if found == nil && !isTemplate && !slices.Contains(g.inherits, id) {
		g.inherits = append(g.inherits, id)
	}
	return found
}

// components returns, by their index, the text under a key of an object's components whose type has a suffix.
// An object's own component hides that of its parent.
func (g *graph) components(object *value, typeSuffix, key string) map[int]string {
	found := map[int]string{}
	for depth := 0; object != nil && g.err == nil; depth++ {
		if depth == maxParents {
			g.err = diag.Corruptf(object.lead, "material object", "its parents form a cycle, or a chain of over %d",
				depth)
		}
		for _, component := range object.member("Components").items() {
			index, _ := strconv.Atoi(component.textOf("Index")) // a component without one has index 0
			_, hidden := found[index]
			stated := component.member("Data").member(key)
			if !hidden && stated != nil && strings.HasSuffix(component.textOf("Type"), typeSuffix) {
				found[index] = stated.text
			}
		}
		object = g.object(object.textOf("Parent"))
	}
	return found
}

// textureSuffix ends the types of the components that name a texture.
const textureSuffix = "TextureFile"

// textures yields the paths of the textures at and below v, but none that is empty.
func (v *value) textures(yield func(*value) bool) { v.eachTexture(yield) }

func (v *value) eachTexture(yield func(*value) bool) bool {
	if strings.HasSuffix(v.textOf("Type"), textureSuffix) {
		path := v.member("Data").member("FileName")
		return path == nil || path.text == "" || yield(path)
	}
	for _, part := range v.parts {
		if !part.eachTexture(yield) {
			return false
		}
	}
	return true
}
