package schema

import "fmt"

// This file holds levelled lists, from which the game draws by the player's level.

var _ = define("LVLI", "levelled item", all, func() members {
	return members{
		levelledList(carriedItem("form"), "use-all special-loot", "use-all marker marker-2 as-stack _ biome-chance"),
		sub("DATA", unused(rest)).in(oblivion),
		sub("LVSG", link("epic_chance", "GLOB")).in(since(fo4)),
		sub("LIMC", color("marker_color")).in(starfield),
		sub("ONAM", prose("override_name", Strings)).in(since(fo4)),
		sub("LVLL", u8("legendary_rank")).in(starfield),
		model().in(starfield),
		forcedLocationTypes().in(starfield),
	}
})

var _ = define("LVLN", "levelled character", since(fo3), func() members {
	return members{
		levelledList(link("form", actorTemplateTypes), "calculate-all",
			"calculate-all disable-if-empty disable-if-empty-2 as-stack allow-shift-up"),
		sub("ONAM", prose("override_name", Strings)).in(starfield),
		model(),
	}
})

var _ = define("LVLC", "levelled creature", before(skyrim), func() members {
	return members{
		levelledList(link("form", "CREA LVLC NPC_ LVLN"), "", ""),
		legacyScript().in(oblivion),
		sub("TNAM", link("template", "CREA NPC_")).in(oblivion),
		model().in(fallouts),
	}
})

var _ = define("LVSP", "levelled spell", oblivion|skyrims|fo4, func() members {
	return members{levelledList(link("form", "SPEL LVSP SHOU"), "use-all", "")}
})

var _ = define("LVLB", "levelled base form", starfield, func() members {
	return members{
		levelledList(link("form", "GBFM LVLB"), "",
			"calculate-all disable-if-empty disable-if-empty-2 _ allow-shift-up 9=only-ships"),
		model(),
	}
})

// levelledList is what all lists share. Their flags differ from the third on.
func levelledList(form *node, moreFlags, starfieldFlags string) *node {
	const firstFlags = "all-levels each-item "
	return inline(
		headerFlags("15=use-all").in(starfield),
		objectOpening(),
		sub("LVLD", u8("chance_none").unit("percent")).in(before(starfield)),
		sub("LVLD", oneOf(
			u8("old_chance_none").unit("percent").when(sized(1)),
			f32("chance_none").unit("percent"),
		)).in(starfield),
		sub("LVLM", u8("max_count")).in(since(fo4)),
		sub("LVLF", u8("flags").flags(firstFlags+moreFlags)).in(before(starfield)),
		sub("LVLF", u16("flags").flags(firstFlags+starfieldFlags+" 8=all-before-repeating")).in(starfield),
		conditions().in(starfield),
		sub("LVLG", link("chance_none_global", "GLOB")).in(since(fo3)),
		sub("LLRB", link("required_biome", "BIOM")).in(starfield),
		sub("LLRV", link("required_resource", "IRES")).in(starfield),
		sub("LLCT", u8("entry_count").counts("entries")).in(since(skyrim)),
		repeat("entries", group("entry",
			subOf("LVLO", "data",
				i16("level"),
				unused(2),
				form,
				mayEnd(),
				i16("count"),
				unused(2).in(before(fo4)),
				inline(u8("chance_none").unit("percent"), unused(1)).in(since(fo4)),
			).meaning(explainLevelledEntry),
			itemOwnership(),
			conditions().in(starfield),
		)).keyedBy("data"),
		sub("LLKC", list("keyword_chances", tuple("filter",
			link("keyword", "KYWD"),
			u32("chance").unit("percent"),
			unused(4).in(starfield),
		)).keyedBy("keyword")).in(since(fo4)),
	)
}

func explainLevelledEntry(s scope) string {
	count := int64(1) // Oblivion's oldest entries have none
	if s.Get("count").Exists() {
		count = s.Get("count").Int()
	}
	return fmt.Sprintf("%d of %s from level %d", count, s.Get("form"), s.Get("level").Int())
}
