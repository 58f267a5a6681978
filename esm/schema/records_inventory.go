package schema

import "fmt"

// This file holds what objects carry: items, actor values and modifications.

// carriedTypes is what can lie in an inventory. From Fallout 4 on, the editor allows any object.
const carriedTypes = `ALCH AMMO APPA ARMA ARMO BOOK CCRD CHIP CLOT CMNY COBJ IMOD INGR KEYM LIGH LVLI MISC MSTT NOTE
	SCRL SGST SLGM STAT WEAP`

func carriedItem(name string) *node {
	return inline(link(name, carriedTypes).in(before(fo4)), link(name, "").in(since(fo4)))
}

// inventory is the items of an actor, a container or a recipe.
func inventory() *node {
	stack := subOf("CNTO", "data", carriedItem("item"), i32("count")).meaning(explainStack)
	return inline(
		sub("COCT", u32("item_count").counts("items")).in(since(skyrim)),
		repeat("items", group("item", stack, itemOwnership())).keyedBy("data.item"),
	)
}

func explainStack(s scope) string {
	return fmt.Sprintf("%d of %s", s.get("count").Int(), s.get("item"))
}

// itemOwnership follows an item. Its second word is a global if the owner is an NPC, and a rank if it is a faction.
// The owner may lie in another plugin, but no rank is as large as the FormID of a global.
func itemOwnership() *node {
	const firstGlobal = 0x35
	isRank := func(s scope) bool {
		word := int32(s.upcoming())
		return word > -firstGlobal && word < firstGlobal
	}
	return subOf("COED", "extra",
		link("owner", "NPC_ FACT"),
		oneOf(
			unused(4).when(is("owner", 0)),
			i32("rank").when(isRank),
			link("global", "GLOB"),
		),
		f32("condition"),
	).in(since(fo3))
}

// actorValues gives an object values such as health or weight.
func actorValues() *node {
	return sub("PRPS", list("actor_values", tuple("actor_value",
		link("actor_value", "AVIF"),
		f32("value"),
		valueCurve(),
	)).keyedBy("actor_value")).in(since(fo4))
}

// modSlots is the points at which modifications attach to an object.
func modSlots() *node { return sub("APPR", list("attach_slots", link("slot", "KYWD"))).in(since(fo4)) }

// objectTemplate is the combinations of modifications with which an object can appear. Starfield writes the
// closing STOP even where there is no template.
func objectTemplate() *node { return objectTemplateOf("") }

// objectTemplateOf is an object template whose properties have names.
func objectTemplateOf(properties string) *node {
	return inline(
		group("object_template",
			sub("OBTE", u32("count").counts("combinations")),
			repeat("combinations", group("combination",
				marker("OBTF", "editor_only"),
				displayName(),
				modCombination(properties),
			).startsAnywhere()),
		),
		marker("STOP", "template_end"),
	).in(since(fo4))
}

func modCombination(properties string) *node {
	return subOf("OBTS", "data",
		u32("include_count").counts("includes"),
		u32("property_count").counts("properties"),
		inline(u8("min_level"), unused(1), u8("max_level"), unused(1)).in(before(starfield)),
		inline(u16("min_level"), u16("max_level")).in(starfield),
		i16("parent_combination"),
		u8("default").yesNo(),
		list("keywords", link("keyword", "KYWD")).prefixed(1),
		u8("min_level_for_ranks"),
		u8("levels_per_tier"),
		modIncludes("attach_point"),
		modProperties(modProperty(properties)),
	)
}

func modIncludes(second string) *node {
	return list("includes", tuple("include",
		link("mod", "OMOD"),
		u8(second),
		u8("optional").yesNo(),
		u8("not_all").yesNo(),
	)).countedBy("include_count")
}

// modProperty names what a modification changes. Starfield gives four letters for it.
func modProperty(names string) *node {
	return inline(
		inline(u16("property").enum(names), unused(2)).in(before(starfield)),
		chars("property", 4).in(starfield),
	)
}

func modProperties(property *node) *node {
	const integer, float, truth, formAndInteger, choice, formAndFloat = 0, 1, 2, 4, 5, 6
	return list("properties", tuple("property",
		u8("value_type").enum("integer float bool text form-and-integer enum form-and-float"),
		unused(3),
		oneOf(
			u8("operation").enum("set and or").when(is("value_type", truth)),
			u8("operation").enum("set remove add").when(is("value_type", formAndInteger)),
			u8("operation").enum("set multiply-add add"),
		),
		unused(3),
		property,
		oneOf(
			link("value", "").when(is("value_type", formAndInteger, formAndFloat)),
			f32("value").when(is("value_type", float)),
			u32("value").yesNo().when(is("value_type", truth)),
			i32("value").when(is("value_type", integer, choice)),
			u32("value"),
		),
		oneOf(
			f32("second_value").when(is("value_type", float, formAndFloat)),
			i32("second_value"),
		),
		f32("step"),
	)).countedBy("property_count")
}
