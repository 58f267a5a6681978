package esm

import "slices"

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

// modelFields returns the subrecords that can hold a record's model, the best last.
func modelFields(t Type, l layout) []Type {
	switch {
	case t == "RACE":
		return nil
	case t == "ARMA" && l >= layoutSkyrim:
		return []Type{"MOD3", "MOD2"}
	case t == "ARMO" && l >= layoutSkyrim:
		return []Type{"MOD4", "MOD2"}
	case t == "ARMO", t == "CLOT", t == "ARMA":
		return []Type{"MOD3", "MODL", "MOD4", "MOD2"}
	}
	return []Type{"MODL"}
}

func (s *Summary) take(x *reading) {
	switch x.Type {
	case "EDID":
		if s.EditorID == "" {
			s.EditorID = x.textOf(x.Data, x.plugin.editorIDPage())
		}
	case "FULL":
		if !x.named {
			s.Name, x.named = x.shown(), true
		}
	case "EFID", "ANAM":
		// Later names are those of a magic effect, or of a quest's alias.
		x.named = x.named || x.Type == "EFID" && x.layout == layoutOblivion || s.Type == "QUST"
	case "OBND":
		s.Bounds = x.bounds()
	case "MODL", "MOD2", "MOD3", "MOD4":
		rank := slices.Index(modelFields(s.Type, x.layout), x.Type) + 1
		x.atModel = rank > x.modelRank && x.u8(0) != 0
		if x.atModel {
			s.Model, x.modelRank = x.plain(), rank
			s.AlternateTextures, s.MaterialSwap, s.BoundRadius = nil, 0, 0
		}
	case "MODB", "MO2B", "MO3B", "MO4B":
		if x.layout <= layoutFallout3 && (x.atModel || s.Type == "TREE") {
			s.BoundRadius = x.f32(0)
		}
	case "MODS", "MO2S", "MO3S", "MO4S":
		if x.atModel {
			s.AlternateTextures, s.MaterialSwap = x.swaps()
		}
	}
}

// takeComponent takes a subrecord of one of Starfield's components, which use the record's own subrecord types.
func (x *reading) takeComponent() {
	switch {
	case x.Type == "FULL" && x.otherName == "":
		x.otherName = x.shown()
	case x.Type == "MODL" && x.otherModel == "":
		x.otherModel = x.plain()
	}
}

func (x *reading) bounds() *Bounds {
	switch {
	case x.layout == layoutStarfield && len(x.Data) >= 24:
		return &Bounds{x.vec3(0), x.vec3(12)}
	case !x.has(12):
		return nil
	}
	var b Bounds
	for i := range 3 {
		b.Min[i], b.Max[i] = float32(x.i16(2*i)), float32(x.i16(6+2*i))
	}
	return &b
}

// swaps reads a MODS subrecord, or one like it.
func (x *reading) swaps() (list []AlternateTexture, materialSwap FormID) {
	if x.layout >= layoutFallout4 {
		return nil, x.idAt(0)
	}
	for at, left := 4, x.u32(0); left > 0 && x.err == nil; left-- {
		size := int64(x.u32(at))
		if int64(at)+size+12 > int64(len(x.Data)) {
			x.failf("it is too short for %d alternate textures", x.u32(0))
			break
		}
		end := at + 4 + int(size)
		add(x, &list, AlternateTexture{x.plainOf(x.Data[at+4 : end]), x.i32(end + 4), x.idAt(end)})
		at = end + 8
	}
	return list, 0
}
