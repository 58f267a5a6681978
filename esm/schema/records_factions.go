package schema

var _ = define("FACT", "faction", all, func() members {
	const flags = `hidden special-combat 6=track-crime ignore-murder ignore-assault ignore-stealing ignore-trespass
		ignore-crimes-against-members default-crime-gold ignore-pickpocket vendor can-own `
	return members{
		editorID(),
		components(),
		displayName(),
		repeat("relations", subOf("XNAM", "relation",
			link("faction", "FACT RACE"),
			i32("modifier"),
			inline(mayEnd(), u32("reaction").enum("neutral enemy ally friend")).in(since(fo3)),
		)).keyedBy("faction"),
		sub("DNAM", link("type", "KYWD")).in(starfield),
		subOf("DATA", "data",
			inline(
				u8("flags").flags("hidden evil special-combat"),
				inline(mayEnd(), u8("more_flags").flags("track-crime allow-selling"), unused(2)).in(fallouts),
			).in(before(skyrim)),
			u32("flags").flags(flags+"ignore-werewolf").in(skyrims|fo4),
			u32("flags").flags(flags+"ignore-piracy ignore-smuggling report-own-members").in(starfield),
		),
		sub("CNAM", f32("crime_gold_multiplier")).in(before(skyrim)),
		factionLaw().in(since(skyrim)),
		repeat("ranks", group("rank",
			sub("RNAM", i32("number")),
			sub("MNAM", prose("male_title", Strings)),
			sub("FNAM", prose("female_title", Strings)),
			sub("INAM", texturePath("insignia")),
		).startsAnywhere()).keyedBy("number"),
		sub("WMI1", link("reputation", "REPU")).in(fnv),
		factionTrade().in(since(skyrim)),
		inline(
			sub("VTCK", link("voice_types", "FLST VTYP")),
			marker("CRHR", "forms_herds"),
			subOf("HERD", "herd",
				f32("search_radius"),
				u16("min_members"),
				u16("max_members"),
				f32("min_chatter_time").unit("seconds"),
				f32("max_chatter_time").unit("seconds"),
			),
			marker("CRGP", "forms_groups"),
			sub("GRPH", f32("formation_radius")),
		).in(starfield),
	}
})

func factionLaw() *node {
	return inline(
		sub("JAIL", link("jail_marker", "REFR")),
		sub("WAIT", link("follower_wait_marker", "REFR")),
		sub("STOL", link("stolen_goods_container", "REFR")),
		sub("PLCN", link("inventory_container", "REFR")),
		sub("CRGR", link("shared_crime_factions", "FLST")),
		sub("JOUT", link("jail_outfit", "OTFT")),
		subOf("CRVA", "crime",
			u8("arrest").yesNo(),
			u8("attack_on_sight").yesNo(),
			u16("murder"),
			u16("assault"),
			u16("trespass"),
			u16("pickpocket"),
			unused(2),
			mayEnd(),
			f32("steal_multiplier"),
			u16("escape"),
			u16("werewolf").in(before(starfield)),
			inline(u16("piracy"), f32("smuggle_multiplier")).in(starfield),
		),
		sub("PRIS", list("prisons", tuple("prison",
			link("door_marker", "REFR"),
			link("landing_marker", "REFR"),
			link("cargo_container", "REFR"),
			link("inventory_container", "REFR"),
			link("follower_wait_marker", "REFR"),
		))).in(starfield),
	)
}

func factionTrade() *node {
	return inline(
		sub("VEND", link("goods", "FLST")),
		sub("VENC", link("merchant_container", "REFR")),
		subOf("VENV", "vendor",
			u16("start_hour"),
			u16("end_hour"),
			inline(u16("radius"), unused(2)).in(before(starfield)),
			f32("radius").in(starfield),
			u8("buys_stolen").yesNo(),
			u8("goods_are_excluded").yesNo(),
			unused(2).in(skyrims),
			inline(u8("buys_unstolen").yesNo(), unused(1)).in(since(fo4)),
		),
		sub("PLVD", packageLocation("vendor_location")),
		conditionsWithCount(),
	)
}

var _ = define("REPU", "reputation", fnv, func() members {
	return members{
		editorID(),
		displayName(),
		icons(),
		sub("DATA", f32("value")),
	}
})

var _ = define("RELA", "relationship", since(skyrim), func() members {
	return members{
		headerFlags("6=secret"),
		editorID(),
		subOf("DATA", "data",
			link("parent", "NPC_"),
			link("child", "NPC_"),
			u8("rank").enum("lover ally confidant friend acquaintance rival foe enemy archnemesis"),
			unused(2),
			u8("flags").flags("7=secret"),
			link("association", "ASTP"),
		),
	}
})

var _ = define("ASTP", "association type", since(skyrim), func() members {
	return members{
		editorID(),
		sub("MPRT", text("male_parent_title")),
		sub("FPRT", text("female_parent_title")),
		sub("MCHT", text("male_child_title")),
		sub("FCHT", text("female_child_title")),
		sub("DATA", u32("flags").flags("family")),
	}
})

var _ = define("AFFE", "affinity event", starfield, func() members {
	return members{
		editorID(),
		sub("FNAM", u32("flags").flags("repeatable template fill-companion-dialogue")),
		sub("NLDT", text("notes")),
		repeat("reactions", group("reaction",
			sub("NNAM", link("actor", "NPC_")),
			sub("RNAM", link("value", "GLOB")),
		)).keyedBy("actor"),
		sub("ANAM", link("actor_value", "AVIF")),
		sub("ENAM", link("size", "GLOB")),
		sub("DNAM", link("distance", "GLOB")),
		sub("CNAM", link("cooldown", "GLOB")),
		sub("BNAM", link("faction", "FACT")),
		sub("PNAM", link("adds_to", "AFFE")),
	}
})
