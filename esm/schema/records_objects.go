package schema

import (
	"strings"

	"github.com/byrokit/byrokit/field"
)

// This file holds the pieces that items, actors and other placeable objects share.

// objectOpening is how the record of a placeable object begins.
func objectOpening() *node { return objectOpeningWith(papyrus()) }

// objectOpeningWith is an opening with another kind of VMAD.
func objectOpeningWith(scripts *node) *node {
	return inline(
		editorID(),
		scripts,
		bounds(),
		sub("PTRN", link("preview_transform", "TRNS")).in(fo4),
		sub("STCP", link("animation_sounds", "STAG")).in(fo4),
		inline(
			sub("ODTY", f32("dirtiness")),
			sub("ODRT", unknownFloat()),
			paletteDefaults(),
			menuTransforms(),
			sub("SNTP", link("snap_template", "STMP")),
			sub("SNBH", link("snap_behavior", "STBH")),
			sub("DEFL", link("default_layer", "LAYR")),
			starfieldObjectFlags(),
			components(),
		).in(starfield),
	)
}

// menuTransforms says how an object is turned in each menu.
func menuTransforms() *node {
	return subOf("PTT2", "transforms",
		link("inventory_icon", "TRNS"),
		mayEnd(),
		link("workshop_icon", "TRNS"),
		link("ship_builder_icon", "TRNS"),
		link("preview", "TRNS"),
		link("inventory", "TRNS"),
		link("workbench", "TRNS"),
		link("data_menu", "TRNS"),
		link("research_menu", "TRNS"),
	).in(starfield)
}

// soundForm is a link to a sound in the games before Starfield.
func soundForm(name string) *node { return link(name, "SOUN SNDR") }

// handlingSounds is what is heard when an item is picked up or put down.
func handlingSounds() *node {
	return inline(
		sub("YNAM", soundForm("pickup_sound")).in(since(fo3)&^starfield),
		sub("ZNAM", soundForm("drop_sound")).in(since(fo3)&^starfield),
		sub("PUSH", wwiseSound("pickup_sound")).in(starfield),
		sub("PDSH", wwiseSound("drop_sound")).in(starfield),
	)
}

func itemEnchantment() *node {
	return inline(
		sub("ENAM", link("enchantment", "ENCH")).in(oblivion),
		sub("ANAM", u16("enchantment_points")).in(oblivion),
		sub("EITM", link("enchantment", "ENCH SPEL")).in(since(fo3)),
		sub("EAMT", u16("enchantment_points")).in(since(fo3)),
	)
}

// equipSlot says how an item is held or worn.
func equipSlot() *node {
	return inline(
		sub("ETYP", i32("equip_type").enum(`-1=none big-guns energy-weapons small-guns melee-weapons unarmed thrown
			mine body-wear head-wear hand-wear chems stimpak food alcohol`)).in(fallouts),
		sub("ETYP", link("equip_type", "EQUP")).in(since(skyrim)),
	)
}

func valueAndWeight() *node { return subOf("DATA", "data", i32("value"), f32("weight")) }

// itemHeaderFlags names the header's bits of something that the player can carry.
func itemHeaderFlags(more string) *node {
	return inline(
		headerFlags("10=quest-item").in(before(skyrim)),
		headerFlags("2=non-playable "+more).in(since(skyrim)),
	)
}

// loudness says from how far away actors hear something.
func loudness(name string) *node {
	return inline(
		u32(name).enum("loud normal silent very-loud quiet").in(before(starfield)),
		u32(name).enum("none silent quiet normal loud very-loud").in(starfield),
	)
}

// loudnessIn is a subrecord that holds a loudness.
func loudnessIn(signature string) *node { return sub(signature, oneOf(loudness("sound_level"))) }

const staggerSizes = "none small medium large extra-large"

// floats is a run of members that are all floats.
func floats(names string) *node { return eachOf(names, f32) }

// byteValues is a run of members that are all bytes, such as one for each skill.
func byteValues(names string) *node { return eachOf(strings.ReplaceAll(names, "-", "_"), u8) }

// switches is a run of members that are all truth values of one byte.
func switches(names string) *node {
	return eachOf(names, func(name string) *node { return u8(name).yesNo() })
}

// unknownFloat is a float whose meaning nobody has found.
func unknownFloat() *node {
	n := f32("unknown")
	n.traits = field.Undecoded
	return n
}

func floatRange(name string) *node { return tuple(name, f32("min"), f32("max")) }

// bySex is a struct with one value for each sex.
func bySex(name string, value func(name string) *node) *node {
	return tuple(name, value("male"), value("female"))
}

// linkTo makes links that may name the same types.
func linkTo(types string) func(name string) *node {
	return func(name string) *node { return link(name, types) }
}
