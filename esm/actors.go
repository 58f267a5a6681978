package esm

import (
	"bytes"
	"fmt"
	"math/bits"
	"slices"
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

func (f *Face) decode(x *reading) {
	switch x.Type {
	case "FGGS":
		f.Symmetric = x.floats()
	case "FGGA":
		f.Asymmetric = x.floats()
	case "FGTS":
		f.Texture = x.floats()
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
	if texture = `facegendata\facetint\` + name + ".dds"; layoutOf(n.Plugin.order.game) >= layoutFallout4 {
		texture = `facecustomization\` + name + "_d.dds"
	}
	return `actors\character\facegendata\facegeom\` + name + ".nif", `actors\character\` + texture
}

func (n *NPC) decode(x *reading) {
	switch x.Type {
	case "ACBS":
		n.decodeBasics(x)
	case "TPLT":
		n.Template = x.id()
	case "TPTA":
		for i := range n.PartTemplates {
			n.PartTemplates[i] = x.idAt(4 * i)
		}
	case "INAM":
		n.DeathItem = x.id()
	case "CNTO":
		if x.has(8) {
			add(x, &n.Items, Item{x.id(), x.i32(4)})
		}
	case "KWDA":
		x.ids(&n.Keywords)
	default:
		if n.Type == "CREA" {
			n.decodeCreature(x)
		} else {
			n.decodePerson(x)
		}
	}
}

func (n *NPC) decodeBasics(x *reading) {
	at := [...]struct{ level, template int }{
		layoutOblivion: {10, 0}, layoutFallout3: {8, 22}, layoutSkyrim: {8, 18}, layoutFallout4: {6, 14}, layoutStarfield: {6, 14},
	}[x.layout]
	if !x.has(at.level + 2) {
		return
	}
	n.Female, n.ScalesWithPlayer = x.u8(0)&1 != 0 && n.Type != "CREA", x.u8(0)&0x80 != 0
	n.Preset = x.u8(0)&4 != 0 && n.Type != "CREA" && x.layout != layoutOblivion
	n.Level, n.MinLevel, n.MaxLevel = x.i16(at.level), int(x.u16(at.level+2)), int(x.u16(at.level+4))
	if at.template != 0 {
		n.TemplateFlags = TemplateFlags(x.u16(at.template))
	}
}

func (n *NPC) decodeCreature(x *reading) {
	switch x.Type {
	case "BNAM":
		n.decodeHeight(x)
	case "NIFZ":
		for name := range bytes.SplitSeq(x.Data, []byte{0}) {
			if len(name) > 0 && x.err == nil {
				add(x, &n.Parts, x.plainOf(name))
			}
		}
	}
}

// decodeHeight leaves the height at 1 where the editor wrote 0 for "unchanged".
func (n *NPC) decodeHeight(x *reading) {
	if x.f32(0) != 0 {
		n.Height = x.f32(0)
	}
}

func (n *NPC) decodePerson(x *reading) {
	switch early := x.layout < layoutSkyrim; {
	case x.Type == "RNAM":
		n.Race = x.id()
	case x.Type == "CNAM":
		n.Class = x.id()
	case x.Type == "WNAM":
		n.Skin = x.id()
	case x.Type == "DOFT":
		n.Outfit = x.id()
	case x.Type == "SOFT":
		n.SleepOutfit = x.id()
	case x.Type == "NAM6":
		n.decodeHeight(x)
	case x.Type == "NAM7" && x.layout <= layoutSkyrim:
		x.float(&n.Weight)
	case x.Type == "PNAM":
		x.ids(&n.HeadParts)
	case x.Type == "HNAM" && early:
		n.Hair = x.id()
	case x.Type == "ENAM" && early:
		n.Eyes = x.id()
	default:
		n.Face.decode(x)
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
	const oblivionTail = 4 // its model comes before any index
	x.slots(&r.Slots)
	switch late := x.layout >= layoutSkyrim; x.Type {
	case "DATA", "DAT2":
		r.decodeData(x)
	case "NAM0", "NAM1", "NAM3":
		x.section = x.Type
	case "MNAM", "FNAM":
		x.female, x.part = x.Type == "FNAM", oblivionTail
	case "INDX":
		x.part = x.i32(0)
	case "MODL", "ICON":
		r.decodePart(x)
	case "ANAM":
		if late && x.section == "" {
			*r.Skeleton.at(x.female) = x.plain()
		}
	case "WNAM":
		r.Skin = x.id()
	case "RNAM":
		r.ArmorRace = x.id()
	case "HEAD":
		x.ids(r.HeadParts.at(x.female))
	default:
		if r.Face.at(x.female).decode(x); x.layout == layoutOblivion {
			r.Face.Male = r.Face.For(x.female)
			r.Face.Female = r.Face.Male
		}
	}
}

func (r *Race) decodeData(x *reading) {
	heights, flags := 16, 32
	if x.layout >= layoutFallout4 {
		if heights = 0; x.record.Version < 109 {
			flags = 8
		}
	}
	if x.has(heights + 8) {
		r.Height = BySex[float32]{x.f32(heights), x.f32(heights + 4)}
		r.Playable, r.Child = x.u8(flags)&1 != 0, x.u8(flags)&4 != 0 && x.layout != layoutOblivion
		r.FaceGenHead = x.u8(flags)&2 != 0 && x.layout >= layoutSkyrim
	}
}

func (r *Race) decodePart(x *reading) {
	const mostParts = 64
	if x.layout >= layoutSkyrim || x.section == "" {
		return
	}
	if x.part < 0 || x.part >= mostParts {
		x.failf("a race has no part %d", x.part)
		return
	}
	parts := r.Body.at(x.female)
	if x.section == "NAM0" {
		parts = r.Head.at(x.female)
	}
	i := slices.IndexFunc(*parts, func(p RacePart) bool { return p.Index == x.part })
	if i < 0 {
		i, *parts = len(*parts), append(*parts, RacePart{Index: x.part})
	}
	if x.Type == "MODL" {
		(*parts)[i].Model = x.plain()
	} else {
		(*parts)[i].Texture = x.plain()
	}
	if x.layout == layoutOblivion && x.section == "NAM0" {
		r.Head.Female = slices.Clone(r.Head.Male) // one head serves both sexes
	}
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
	switch x.Type {
	case "DATA":
		flags := x.u8(0)
		h.Playable, h.Male, h.Female, h.Extra = flags&1 != 0, flags&2 != 0, flags&4 != 0, flags&8 != 0
	case "PNAM":
		h.Kind = HeadPartKind(x.u32(0))
	case "HNAM":
		x.ids(&h.ExtraParts)
	case "NAM0":
		x.part = x.i32(0)
	case "NAM1":
		if morphs := [...]*string{&h.RaceMorph, &h.ExpressionMorph, &h.CharGenMorph}; uint(x.part) < uint(len(morphs)) {
			*morphs[x.part] = x.plain()
		}
	case "TNAM":
		h.TextureSet = x.id()
	case "CNAM":
		h.Color = x.id()
	case "RNAM":
		h.Races = x.id()
	}
}
