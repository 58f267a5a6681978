package esm

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/byrokit/byrokit/esm/schema"
)

// TemplateFlags is a set of the parts of an actor that can come from a template.
type TemplateFlags uint16

// The parts of an actor. Sex, race, skin and looks are traits; the level is among the stats; the name is base data;
// and outfits go with the inventory.
const (
	UseTraits TemplateFlags = 1 << iota
	UseStats
	UseFactions
	UseSpells
	UseAIData
	UseAIPackages
	UseModel
	UseBaseData
	UseInventory
	UseScript
	UsePackageList
	UseAttackData
	UseKeywords
)

// Item is something carried.
type Item struct {
	ID    FormID
	Count int
}

// NPC is an NPC_ or CREA record, as it stands: the parts that it takes from a template are not filled in.
type NPC struct {
	Summary
	Female bool
	// Preset is set for a face that the player can choose, which never appears as an actor.
	Preset bool
	// Level is the actor's level, unless ScalesWithPlayer is set. Then it is added to the player's in Oblivion, and
	// elsewhere multiplies it in thousandths; MinLevel and MaxLevel bound the result where they are not 0.
	Level, MinLevel, MaxLevel int
	ScalesWithPlayer          bool

	// Template is an actor or a levelled list that gives the parts in TemplateFlags. See [NPC.TemplateFor].
	Template      FormID
	TemplateFlags TemplateFlags
	// PartTemplates, from Fallout 4 on, can give each part a template of its own. The index is the flag's bit.
	PartTemplates [16]FormID

	Race, Class, Skin   FormID
	Outfit, SleepOutfit FormID
	DeathItem           FormID
	Items               []Item
	Keywords            []FormID

	Height float32 // a scale; 1 if not given
	Weight float32 // in Skyrim, from 0 to 100
	// HeadParts lists HDPT records. Up to New Vegas, Hair and Eyes are records of their own types.
	HeadParts  []FormID
	Hair, Eyes FormID
	Face       Face
	// Parts lists a creature's meshes, which lie beside its skeleton.
	Parts []string
}

// Face holds the FaceGen coefficients of the games up to New Vegas.
type Face struct{ Symmetric, Asymmetric, Texture []float32 }

func (x *reading) face(v schema.Value) Face {
	return Face{
		Symmetric:  x.appendFloats(nil, v.Get("symmetric_shape")),
		Asymmetric: x.appendFloats(nil, v.Get("asymmetric_shape")),
		Texture:    x.appendFloats(nil, v.Get("symmetric_texture")),
	}
}

// TemplateFor returns the actor or levelled list that gives one part of this actor, or 0 if the part is its own.
func (n *NPC) TemplateFor(part TemplateFlags) FormID {
	if n.TemplateFlags&part == 0 {
		return 0
	}
	if own := n.PartTemplates[bits.TrailingZeros16(uint16(part))]; own != 0 {
		return own
	}
	return n.Template
}

// PrebuiltFace returns where the games from Skyrim on look for the head that the editor built for this record, below
// meshes\ and textures\. An actor that takes its traits from a template has the template's head.
func (n *NPC) PrebuiltFace() (mesh, texture string) {
	key := n.Key()
	name := fmt.Sprintf(`%s\%08X`, key.Plugin, key.Object)
	texture = `facegendata\facetint\` + name + ".dds"
	if generationOf(n.Plugin.order.game) >= generationFallout4 {
		texture = `facecustomization\` + name + "_d.dds"
	}
	return `actors\character\facegendata\facegeom\` + name + ".nif", `actors\character\` + texture
}

func (n *NPC) decode(x *reading) {
	n.readConfig(x, x.get("config"))
	n.Template, n.DeathItem, n.Keywords = x.idAt("template"), x.idAt("death_item"), x.ids(x.get("keywords"))
	templates := n.PartTemplates[:0]
	for link := range x.get("templates").Links() {
		if len(templates) < cap(templates) {
			templates = append(templates, x.id(link))
		}
	}
	for item := range x.get("items").Parts() {
		if data := item.Get("data"); x.has(data, "count") && x.room(data, 1) {
			n.Items = append(n.Items, Item{x.id(data.Get("item")), integer(data.Get("count"))})
		}
	}
	if n.Type == "CREA" {
		n.readCreature(x)
	} else {
		n.readPerson(x)
	}
	n.Height = cmp.Or(n.Height, 1) // the editor writes 0 for "unchanged"
}

func (n *NPC) readConfig(x *reading, config schema.Value) {
	if !x.has(config, "level") {
		return
	}
	flags, person := config.Get("flags"), n.Type != "CREA"
	n.Female, n.ScalesWithPlayer = person && anySet(flags, 0x1), anySet(flags, 0x80)
	n.Preset = person && anySet(flags, 0x4) && x.generation != generationOblivion
	n.Level = int(int16(config.Get("level").Int()))
	n.MinLevel, n.MaxLevel = integer(config.Get("min_level")), integer(config.Get("max_level"))
	n.TemplateFlags = TemplateFlags(config.Get("template_flags").Int())
}

func (n *NPC) readCreature(x *reading) {
	n.Height = x.get("scale").Float()
	models := x.get("body_models")
	for model := range models.Parts() {
		if hasText(model) && x.room(models, 1) {
			n.Parts = append(n.Parts, x.plain(model))
		}
	}
}

func (n *NPC) readPerson(x *reading) {
	n.Race, n.Class, n.Skin = x.idAt("race"), x.idAt("class"), x.idAt("skin")
	n.Outfit, n.SleepOutfit = x.idAt("outfit"), x.idAt("sleeping_outfit")
	n.Height = x.get("height").Float()
	if x.generation <= generationSkyrim {
		n.Weight = x.floatOr(x.get("weight"), 0)
	}
	n.HeadParts, n.Hair, n.Face = x.ids(x.get("head_parts")), x.idAt("hair"), x.face(x.decoded.Root())
	if eyes := x.ids(x.get("eyes")); len(eyes) > 0 {
		n.Eyes = eyes[0]
	}
}

// Race is a RACE record.
type Race struct {
	Summary
	Playable, Child bool
	Height          BySex[float32] // a scale
	// FaceGenHead is set, from Skyrim on, if the race's actors have a prebuilt head; see [NPC.PrebuiltFace].
	FaceGenHead bool
	// Skeleton is given from Skyrim on. Before that it is each actor's Model.
	Skeleton BySex[string]
	// Skin is the ARMO that shows where nothing else is worn.
	Skin  FormID
	Slots BipedSlots
	// ArmorRace is the race whose armour addons fit this one too.
	ArmorRace FormID
	// HeadParts lists the default HDPT records, from Skyrim on.
	HeadParts BySex[[]FormID]
	// Head and Body hold the meshes and textures of the games up to New Vegas.
	Head, Body BySex[[]RacePart]
	Face       BySex[Face]
}

// RacePart is one part of a race's head or body.
//
// In Oblivion the head's parts are, from 0: head, male ears, female ears, mouth, lower teeth, upper teeth, tongue, left
// eye and right eye; and the body's: upper body, legs, hands, feet and tail. In Fallout 3 and New Vegas the head has
// one part for ears, and the body has upper body, left hand, right hand and a texture morph.
type RacePart struct {
	Index          int
	Model, Texture string
}

func (r *Race) decode(x *reading) {
	r.Slots, r.Skin, r.ArmorRace = x.slots(), x.idAt("skin"), x.idAt("armor_race")
	r.readData(x, x.get("data"))
	head := x.get("head")
	switch x.generation {
	case generationOblivion: // one head serves both sexes
		r.Head.Male, r.Face.Male = x.raceParts(head), x.face(x.decoded.Root())
		r.Head.Female, r.Face.Female = slices.Clone(r.Head.Male), r.Face.Male
		r.Body = bySex(x.get("body"), x.raceParts)
	case generationFallout3:
		r.Head, r.Body = bySex(head, x.raceParts), bySex(x.get("body"), x.raceParts)
		r.Face = bySex(x.get("face"), x.face)
	default:
		r.Skeleton = bySex(x.get("skeleton"), func(v schema.Value) string { return x.plain(v.Get("path")) })
		r.HeadParts = bySex(head, func(v schema.Value) []FormID { return x.ids(v.Get("parts")) })
	}
}

func (r *Race) readData(x *reading, data schema.Value) {
	r.Height = BySex[float32]{1, 1}
	if !x.has(data, "height.female") {
		return
	}
	r.Height = bySex(data.Get("height"), schema.Value.Float)
	flags := data.Get("flags")
	r.Playable = anySet(flags, 0x1)
	r.FaceGenHead = anySet(flags, 0x2) && x.generation >= generationSkyrim
	r.Child = anySet(flags, 0x4) && x.generation != generationOblivion
}

// raceParts reads the parts of one head or body that have a mesh or a texture.
func (x *reading) raceParts(v schema.Value) []RacePart {
	const (
		mostParts    = 64
		oblivionTail = 4 // its mesh comes before the list
	)
	var parts []RacePart
	add := func(index int, model, texture schema.Value) {
		if !model.Exists() && !texture.Exists() {
			return
		}
		at := slices.IndexFunc(parts, func(p RacePart) bool { return p.Index == index })
		if at < 0 {
			at, parts = len(parts), append(parts, RacePart{Index: index})
		}
		parts[at].Model = cmp.Or(x.plain(model), parts[at].Model)
		parts[at].Texture = cmp.Or(x.plain(texture), parts[at].Texture)
	}
	add(oblivionTail, v.Get("model.path"), schema.Value{})
	for part := range v.Get("parts").Parts() {
		index := integer(part.Get("index"))
		if index < 0 || index >= mostParts {
			x.failf(part.Get("index"), "a race has no part %d", index)
			break
		}
		add(index, part.Get("model.path"), part.Get("texture"))
	}
	return parts
}

// HeadPartKind says where on a head a part goes.
type HeadPartKind uint32

// The kinds of head part that the games from Skyrim on share. Later games have more.
const (
	HeadMisc HeadPartKind = iota
	HeadFace
	HeadEyes
	HeadHair
	HeadFacialHair
	HeadScar
	HeadEyebrows
)

// HeadPart is an HDPT record.
type HeadPart struct {
	Summary
	Kind                          HeadPartKind
	Playable, Male, Female, Extra bool
	ExtraParts                    []FormID
	// RaceMorph, ExpressionMorph and CharGenMorph are .tri files.
	RaceMorph, ExpressionMorph, CharGenMorph string
	TextureSet, Color                        FormID
	Races                                    FormID // an FLST
}

func (h *HeadPart) decode(x *reading) {
	flags := x.get("flags")
	h.Playable, h.Extra = anySet(flags, 0x1), anySet(flags, 0x8)
	h.Male, h.Female = anySet(flags, 0x2), anySet(flags, 0x4)
	h.Kind, h.ExtraParts = HeadPartKind(x.get("type").Int()), x.ids(x.get("extra_parts"))
	h.TextureSet, h.Color, h.Races = x.idAt("texture_set"), x.idAt("color"), x.idAt("races")
	paths := [...]*string{&h.RaceMorph, &h.ExpressionMorph, &h.CharGenMorph}
	for morph := range x.get("morphs").Parts() {
		if kind := uint64(morph.Get("type").Int()); kind < uint64(len(paths)) {
			*paths[kind] = x.plain(morph.Get("path"))
		}
	}
}
