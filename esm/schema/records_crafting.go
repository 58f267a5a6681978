package schema

// This file holds recipes, and the modifications and parts that they make.

var _ = define("COBJ", "constructible object", fallouts, func() members {
	return members{itemOpening(), handlingSounds(), valueAndWeight()}
})

var _ = define("COBJ", "recipe", since(skyrim), func() members {
	return members{
		headerFlags("26=has-variants").in(starfield),
		editorID(),
		components(),
		inventory().in(skyrims),
		inline(handlingSounds(), componentAmounts("FVPA", "ingredients")).in(fo4),
		description().in(since(fo4)),
		sub("BNAM", link("workbench", "KYWD")).in(starfield),
		conditions(),
		inline(
			componentAmounts("FVPA", "ingredients"),
			requiredPerks(),
		).in(starfield),
		sub("CNAM", link("result", "")),
		sub("BNAM", link("workbench", "KYWD")).in(before(starfield)),
		sub("NAM1", u16("result_count")).in(skyrims),
		inline(sub("NAM1", unused(rest)), sub("NAM2", unused(rest)), sub("NAM3", unused(rest))).in(fo4),
		inline(
			sub("NNAM", u16("result_count")),
			sub("SNAM", f32("menu_order")),
			sub("TNAM", u8("tier")),
			sub("CUSH", wwiseSound("crafting_sound")),
			handlingSounds(),
			componentAmounts("REPR", "repair_ingredients"),
			sub("LRNM", u8("learned").enum("on-pickup by-scrapping by-eating by-default from-plan")),
			sub("DATA", u32("value")),
		).in(starfield),
		sub("ANAM", link("menu_art", "ARTO")).in(since(fo4)),
		inline(
			sub("GNAM", link("learned_from", "")),
			sub("CVT0", link("return_curve", "CURV")),
			sub("LRNC", link("learn_chance", "GLOB")),
			sub("JNAM", link("max_built", "GLOB")),
		).in(starfield),
		sub("FNAM", list("categories", link("category", "KYWD")).keyedBy("")).in(since(fo4)),
		subOf("INTV", "data", u16("result_count"), mayEnd(), u16("priority")).in(fo4),
		sub("CIFK", link("filter_keyword", "KYWD")).in(starfield),
		sub("RECF", u64("flags").flags("no-filter-needed 2=no-workshop-lod")).in(starfield),
	}
})

func requiredPerks() *node {
	perk := tuple("perk", link("perk", "PERK"), u32("rank"), valueCurve())
	return sub("RQPK", list("required_perks", perk).keyedBy("perk"))
}

var _ = define("RSPJ", "research project", starfield, func() members {
	return members{
		editorID(),
		components(),
		displayName(),
		description(),
		sub("BNAM", link("workbench", "KYWD")),
		conditions(),
		componentAmounts("FVPA", "ingredients"),
		requiredPerks(),
		sub("CNAM", link("result", "")),
		sub("NNAM", u16("result_count")),
		sub("SNAM", f32("menu_order")),
		sub("TNAM", u8("tier")),
		sub("KNAM", link("category", "KYWD")),
		repeat("earlier_projects", sub("RNAM", link("project", "RSPJ"))).keyedBy(""),
	}
})

func componentAmounts(signature, name string) *node {
	return sub(signature, list(name, tuple("amount",
		link("item", ""),
		u32("count"),
		valueCurve(),
	).meaning(explainStack)).keyedBy("item"))
}

// scrapComponents is what an object is broken down into.
func scrapComponents() *node {
	return inline(
		componentAmounts("CVPA", "scrap"),
		sub("CDIX", list("scrap_display_order", u8("index"))),
	)
}

var _ = define("CMPO", "crafting component", fo4, func() members {
	return members{
		editorID(),
		bounds(),
		displayName(),
		sub("CUSD", soundForm("crafting_sound")),
		sub("DATA", u32("value")),
		sub("MNAM", link("scrap_item", "MISC")),
		sub("GNAM", link("scrap_multiplier", "GLOB")),
	}
})

var _ = define("RCPE", "recipe", fnv, func() members {
	stacks := func(name, signature string) *node {
		stack := group("stack", sub(signature, link("item", carriedTypes)), sub("RCQY", u32("count")))
		return repeat(name, stack.meaning(explainStack)).keyedBy("item")
	}
	return members{
		editorID(),
		displayName(),
		conditions(),
		subOf("DATA", "data",
			actorValueID("skill"),
			u32("level"),
			link("category", "RCCT"),
			link("subcategory", "RCCT"),
		),
		stacks("ingredients", "RCIL"),
		stacks("results", "RCOD"),
	}
})

var _ = define("RCCT", "recipe category", fnv, func() members {
	return members{editorID(), displayName(), sub("DATA", u8("flags").flags("subcategory"))}
})

var _ = define("IMOD", "weapon mod", fnv, func() members {
	return members{itemOpening(), description(), itemHandling(), valueAndWeight()}
})

var _ = define("OMOD", "object modification", since(fo4), func() members {
	propertyOf := func(recordType, names string) *node {
		return u16("property").enum(names).when(beginsWith("target", recordType))
	}
	return members{
		headerFlags("4=legendary 7=collection"),
		editorID(),
		components(),
		displayName(),
		description(),
		model(),
		sub("XFLG", unknown(rest).named("extra_flags")).in(starfield),
		subOf("DATA", "data",
			u32("include_count").counts("includes"),
			u32("property_count").counts("properties"),
			unknown(2),
			chars("target", 4).in(fo4),
			sizedText("target").in(starfield),
			u8("max_rank"),
			u8("tier_offset"),
			link("attach_point", "KYWD"),
			list("attach_slots", link("slot", "KYWD")).prefixed(4),
			list("legacy_items", unknown(8)).prefixed(4),
			modIncludes("min_level"),
			modProperties(inline(
				oneOf(
					propertyOf("WEAP", weaponPropertyNames),
					propertyOf("ARMO", armorPropertyNames),
					propertyOf("NPC_", actorPropertyNames),
					u16("property"),
				),
				unused(2),
			)).in(fo4),
			modProperties(modProperty("")).in(starfield),
		),
		sub("MNAM", list("target_keywords", link("keyword", "KYWD")).keyedBy("")),
		sub("FNAM", list("filter_keywords", link("keyword", "KYWD")).keyedBy("")),
		sub("LNAM", link("loose_mod", "")),
		sub("NAM1", u8("priority")),
		sub("FLTR", text("filter")),
		sub("NAM2", link("morph", "MRPH")).in(starfield),
		sub("NAM3", link("first_person_morph", "MRPH")).in(starfield),
	}
})

// A legendary item gets one modification for each star. A filter names one of a star's by its position.
var _ = define("LGDI", "legendary item", starfield, func() members {
	mod := tuple("mod", u32("star"), link("mod", "OMOD"))
	filter := tuple("filter", u32("star"), u32("mod_index"), link("keyword", "KYWD"))
	cost := tuple("cost", u32("star"), u32("count"), link("item", ""))
	return members{
		objectOpening(),
		model(),
		displayName(),
		marker("DATA", "data"),
		sub("ANAM", link("base_items", "LVLI")),
		sub("ENAM", link("template", "LGDI")),
		sub("MNAM", link("related_item", "LGDI")),
		sub("BNAM", list("mods", mod)),
		sub("CNAM", list("required_keywords", filter)),
		sub("DNAM", list("forbidden_keywords", filter)),
		sub("FNAM", list("first_costs", cost)),
		sub("KNAM", list("second_costs", cost)),
		sub("GNAM", list("more_mods", mod)),
		sub("HNAM", list("more_keywords", filter)),
		sub("JNAM", list("third_costs", cost)),
	}
})

// An object's name gets one word from each set: that of the first rule which it meets.
var _ = define("INNR", "naming rules", since(fo4), func() members {
	return members{
		editorID(),
		sub("UNAM", u32("target").enum("none 29=armor 42=furniture weapon 45=actor")).in(fo4),
		sub("UNAM", u32("target")).in(starfield),
		repeat("rule_sets", group("rule_set",
			sub("VNAM", u32("count").counts("rules")),
			repeat("rules", group("rule",
				sub("WNAM", prose("text", Strings)),
				keywords(),
				subOf("XNAM", "test",
					f32("value"),
					u8("property").enum(armorPropertyNames).in(fo4),
					u8("property").in(starfield),
					u8("comparison").enum("at-least greater at-most less equal"),
					mayEnd(),
					unused(2),
				),
				sub("YNAM", u16("index")),
			).startsAnywhere()),
		)),
	}
})

// A generic form is no more than its components. Starfield's ships and their modules are such forms.
var _ = define("GBFM", "generic form", starfield, func() members {
	return members{
		headerFlags("2=unique"),
		objectOpening(),
		sub("FLTR", text("filter")),
		sub("ANAM", link("template", "GBFT")),
		repeat("instance_data", sub("STRV", text("name"))),
		objectTemplate(),
		marker("STOP", "end"),
		navmeshGeometry(),
	}
})

var _ = define("STMP", "snap template", starfield, func() members {
	placement := inline(vector("position"), tuple("rotation", f32("x"), f32("y"), f32("z")))
	return members{
		editorID(),
		components(),
		menuTransforms(),
		sub("PNAM", link("parent", "STMP")),
		sub("HNAM", link("behavior", "STBH")),
		repeat("nodes", subOf("ENAM", "node",
			u32("id"),
			link("type", "STND"),
			placement,
			mayEnd(),
			u32("display_slot"),
			unknown(4),
		)).keyedBy("id"),
		repeat("overrides", group("override", sub("ONAM", u32("id")), subOf("TNAM", "placement", placement))),
		subOf("BNAM", "bounds", vector("min"), vector("max")),
		sub("GNAM", vector("origin")),
		sub("INAM", u32("next_id")),
		sub("STPT", u32("piece").enum("invalid first-foundation foundation floor stair wall roof")),
		repeat("traversal_groups", group("traversal_group",
			sub("CNAM", text("name")),
			repeat("traversals", group("traversal",
				sub("RNAM", link("form", "TRAV")),
				repeat("nodes", sub("SNAM", u32("id"))),
			)),
		)),
	}
})
