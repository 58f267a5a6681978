package schema

// This file holds the simpler things that the player can carry, and New Vegas's games of chance.

// itemOpening is how the record of such a thing begins.
func itemOpening() *node {
	return inline(objectOpening(), displayName(), model(), icons(), legacyScript())
}

// itemHandling follows the opening.
func itemHandling() *node { return inline(destruction(), handlingSounds(), keywords()) }

var _ = define("BOOK", "book", all, func() members {
	return members{
		itemHeaderFlags(""),
		itemOpening(),
		itemEnchantment().in(oblivion),
		sub("DESC", prose("text", DLStrings)),
		itemHandling(),
		sub("FIMD", link("featured_message", "MESG")).in(since(fo4)),
		subOf("DATA", "data",
			inline(u8("flags").flags("scroll cannot-be-taken"), skillIndex("teaches")).in(before(skyrim)),
			inline(
				u8("flags").flags("teaches-skill cannot-be-taken teaches-spell read"),
				u8("type").enum("book 255=note"),
				unused(2),
				oneOf(link("teaches", "SPEL").when(has("flags", 4)), actorValueID("teaches")),
			).in(skyrims),
			i32("value"),
			f32("weight"),
		),
		subOf("DNAM", "reading",
			u8("flags").flags("teaches-actor-value cannot-be-taken teaches-spell read teaches-perk"),
			oneOf(
				link("teaches", "AVIF").when(has("flags", 1)),
				link("teaches", "SPEL").when(has("flags", 4)),
				link("teaches", "PERK").when(has("flags", 16)),
				unused(4),
			),
			mayEnd(),
			tuple("text_offset", i32("x"), i32("y")),
			u32("slate").enum("none text image audio").in(starfield),
		).in(since(fo4)),
		sub("INAM", link("inventory_art", "STAT")).in(skyrims),
		sub("CNAM", prose("description", DLStrings)).in(since(skyrim)),
		sub("ENAM", prose("left_heading", Strings)).in(starfield),
		sub("FNAM", prose("right_heading", Strings)).in(starfield),
		sub("INAM", link("inventory_art", "STAT")).in(since(fo4)),
		sub("GNAM", link("scene", "SCEN")).in(starfield),
	}
})

var (
	_ = define("MISC", "miscellaneous item", all, looseItemMembers)
	_ = define("KEYM", "key", all, looseItemMembers)
)

func looseItemMembers() members {
	return members{
		itemHeaderFlags("11=value-from-components 13=pack-in-only"),
		itemOpening(),
		destruction(),
		sub("CUSH", wwiseSound("crafting_sound")).in(starfield),
		handlingSounds(),
		keywords(),
		sub("FIMD", link("featured_message", "MESG")).in(since(fo4)),
		scrapComponents().in(starfield),
		valueAndWeight(),
		sub("RNAM", soundForm("loop_sound")).in(fnv),
		scrapComponents().in(fo4),
		sub("FLAG", u32("flags").flags("quest-item-in-recipes shared-key")).in(starfield),
		sub("NNAM", prose("short_name", Strings)).in(starfield),
	}
}

const soulSizes = "none petty lesser common greater grand"

var _ = define("SLGM", "soul gem", oblivion|skyrims, func() members {
	return members{
		itemHeaderFlags("17=holds-npc-soul"),
		itemOpening(),
		itemHandling(),
		valueAndWeight(),
		sub("SOUL", u8("soul").enum(soulSizes)),
		sub("SLCP", u8("capacity").enum(soulSizes)),
		sub("NAM0", link("linked_gem", "SLGM")).in(skyrims),
	}
})

var _ = define("APPA", "alchemical apparatus", oblivion|skyrims, func() members {
	return members{
		itemHeaderFlags(""),
		itemOpening(),
		itemHandling(),
		subOf("DATA", "data",
			u8("type").enum("mortar-and-pestle alembic calcinator retort"),
			i32("value"),
			f32("weight"),
			f32("quality"),
		).in(oblivion),
		inline(
			sub("QUAL", i32("quality").enum("novice apprentice journeyman expert master")),
			description(),
			valueAndWeight(),
		).in(skyrims),
	}
})

var _ = define("CCRD", "caravan card", fnv, func() members {
	return members{
		itemOpening(),
		handlingSounds(),
		sub("TX00", texturePath("face")),
		sub("TX01", texturePath("back")),
		sub("INTV", u32("suit").enum("1=hearts spades diamonds clubs joker")),
		sub("INTV", u32("rank").enum("1=ace two three four five six seven eight nine ten 12=jack queen king joker")),
		sub("DATA", u32("value")),
	}
})

var _ = define("CDCK", "caravan deck", fnv, func() members {
	return members{
		editorID(),
		displayName(),
		repeat("cards", sub("CARD", link("card", "CCRD"))).keyedBy(""),
		sub("DATA", u32("stated_count")), // the editor does not keep it right
	}
})

var _ = define("CHIP", "casino chip", fnv, func() members { return members{itemOpening(), itemHandling()} })

var _ = define("CMNY", "caravan money", fnv, func() members {
	return members{itemOpening(), handlingSounds(), sub("DATA", u32("value"))}
})

var _ = define("CSNO", "casino", fnv, func() members {
	return members{
		editorID(),
		displayName(),
		subOf("DATA", "data",
			floats("shuffle_point blackjack_payout"),
			array("reel_stops", 7, u32("stops")),
			u32("decks"),
			u32("max_winnings"),
			link("currency", "CHIP"),
			mayEnd(),
			link("winnings_quest", "QUST"),
			u32("flags").flags("dealer-stays-on-soft-17"),
		),
		repeat("models", sub("MODL", meshPath("path"))), // six chips, the roulette chip and the slot machine
		sub("MOD2", meshPath("slot_machine")),
		sub("MOD3", meshPath("blackjack_table")),
		sub("MODT", modelHashes()),
		sub("MOD4", meshPath("roulette_table")),
		repeat("reel_textures", sub("ICON", texturePath("path"))),
		repeat("deck_textures", sub("ICO2", texturePath("path"))),
	}
})
