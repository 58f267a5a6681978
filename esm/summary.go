package esm

import (
	"cmp"
	"slices"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/esm/schema"
)

// Bounds is a box around an object, in its own space with Z up.
type Bounds struct{ Min, Max [3]float32 }

// AlternateTexture gives one shape of a model another texture set.
type AlternateTexture struct {
	Shape      string
	Index      int // of the shape in the model
	TextureSet FormID
}

// Summary holds the fields that any record can have.
type Summary struct {
	Form
	EditorID string
	// Name is what the game calls the record, in the order's language.
	Name string
	// Model is the mesh that stands for the record in a cell. For armour that is the one on the ground; for an actor,
	// in the games that give it one, the skeleton.
	Model string
	// AlternateTextures, up to Skyrim, and MaterialSwap, from Fallout 4 on, change the look of Model.
	AlternateTextures []AlternateTexture
	MaterialSwap      FormID
	Bounds            *Bounds
	// BoundRadius is what Oblivion has in place of Bounds.
	BoundRadius float32
}

// Common returns s.
func (s *Summary) Common() *Summary { return s }

func (s *Summary) decode(*reading) {}

// summaryEnd returns the end of the last subrecord that can bear on a [Summary]. Those come early, and most placed
// objects have none, so a search need not decode the rest.
func summaryEnd(data []byte) (last int) {
	for at := 0; at < len(data); {
		start, end := subrecord.Bounds(data, at)
		if end < 0 {
			break
		}
		switch string(data[start-subrecordHeader:][:4]) {
		case "EDID", "FULL", "OBND", "MODL", "MOD2", "MOD3", "MOD4",
			"MODB", "MO2B", "MO3B", "MO4B", "MODS", "MO2S", "MO3S", "MO4S":
			last = end
		}
		at = end
	}
	return last
}

// modelNames lists the groups that can hold the mesh which stands for a record, the best last.
var modelNames = []string{"female_model", "male_model", "female_world_model", "male_world_model", "model"}

// summaryParts holds the values from which a [Summary] takes its name and model.
type summaryParts struct {
	name, model, components schema.Value
	modelRank               int
	pastName                bool // later names are those of magic effects
}

func (p *summaryParts) takeName(name schema.Value) {
	if !p.name.Exists() && !p.pastName {
		p.name = name
	}
}

// takeGroup looks into a group of subrecords, such as a model or a map marker.
func (p *summaryParts) takeGroup(group schema.Value) {
	rank := slices.Index(modelNames, group.Name()) + 1
	if rank == 0 && group.Get("path").Signature() == "MODL" {
		rank = len(modelNames) // such as the clouds of a worldspace's map
	}
	switch {
	case group.Name() == "components":
		p.components = group
	case group.Name() == "effects":
		p.pastName = true
	case rank > p.modelRank && hasText(group.Get("path")):
		p.model, p.modelRank = group, rank
	case rank == 0 && group.Get("name").Signature() == "FULL":
		p.takeName(group.Get("name"))
	}
}

func hasText(v schema.Value) bool { return len(v.Bytes()) > 0 && v.Bytes()[0] != 0 }

func (s *Summary) read(x *reading) {
	var found summaryParts
	for part := range x.decoded.Root().Parts() {
		switch part.Signature() {
		case "EDID":
			s.EditorID = cmp.Or(s.EditorID, x.textOf(part, x.plugin.editorIDPage()))
		case "FULL":
			found.takeName(part)
		case "OBND":
			s.Bounds = x.bounds(part)
		case "":
			found.takeGroup(part)
		}
	}
	s.Name = x.shown(found.name)
	if found.model.Exists() {
		mesh := x.worn(found.model)
		s.Model, s.AlternateTextures, s.MaterialSwap = mesh.Model, mesh.AlternateTextures, mesh.MaterialSwap
		s.BoundRadius = found.model.Get("bound_radius").Float()
	}
	if found.components.Exists() {
		s.Name = cmp.Or(s.Name, x.shown(firstBelow(found.components, "FULL")))
		s.Model = cmp.Or(s.Model, x.plain(firstBelow(found.components, "MODL")))
	}
}

// firstBelow returns the first subrecord of a type in a group or in the groups below it.
func firstBelow(group schema.Value, signature string) schema.Value {
	for part := range group.Parts() {
		if part.Signature() == "" {
			part = firstBelow(part, signature)
		}
		if part.Signature() == signature {
			return part
		}
	}
	return schema.Value{}
}

func (x *reading) bounds(box schema.Value) *Bounds {
	// A box that its record's layout does not have is no fault of the record.
	if box.Name() != "bounds" || !x.has(box, "max.z") {
		return nil
	}
	return &Bounds{vectorOf(box.Get("min")), vectorOf(box.Get("max"))}
}

// worn reads the group of a model.
func (x *reading) worn(model schema.Value) Worn {
	w := Worn{Model: x.plain(model.Get("path")), MaterialSwap: x.id(model.Get("material_swap"))}
	textures := model.Get("alternate_textures")
	x.checkWhole(textures)
	for item := range textures.Parts() {
		if !x.room(textures, 1) {
			break
		}
		w.AlternateTextures = append(w.AlternateTextures, AlternateTexture{
			Shape:      x.plain(item.Get("shape")),
			Index:      integer(item.Get("shape_index")),
			TextureSet: x.id(item.Get("texture_set")),
		})
	}
	return w
}
