package schema

// This file holds what puts a place on the player's map: markers, locations, zones and regions.

// mapMarker makes a reference a place on the map.
func mapMarker() *node {
	const flags = "visible can-travel-to hidden-from-show-all use-location-name"
	return group("map_marker",
		marker("XMRK", "start"),
		sub("FNAM", u8("flags").flags(flags)).in(before(starfield)),
		sub("FNAM", u32("flags").flags(flags+` on-star-map discovered needs-scan allows-jump 9=no-discovery
			exact-height compass-range-only`)).in(starfield),
		displayName(),
		subOf("TNAM", "icon", mapMarkerKind(), unused(1)),
		sub("WMI1", link("reputation", "REPU")).in(fnv),
		inline(
			sub("VNAM", u16("category").enum(`none landmark structure life-signs hazard space-landmark ship station
				asteroids simple`)),
			sub("UNAM", prose("unexplored_name", Strings)),
			sub("VISI", u8("visible_from").enum("anywhere system planet")),
		).in(starfield),
	)
}

func mapMarkerKind() *node {
	return inline(
		u8("kind").enum(`none camp cave city elven-ruin fort-ruin mine landmark tavern settlement daedric-shrine
			oblivion-gate door`).in(oblivion),
		u8("kind").enum(`none city settlement camp landmark cave factory monument military office town-ruins
			urban-ruins sewer metro vault`).in(fallouts),
		u8("kind").enum(`none city town settlement cave camp fort nordic-ruin dwemer-ruin shipwreck grove landmark
			dragon-lair farm wood-mill mine imperial-camp stormcloak-camp doomstone wheat-mill smelter stable
			imperial-tower clearing pass altar rock lighthouse orc-stronghold giant-camp shack nordic-tower
			nordic-dwelling docks shrine riften-castle riften windhelm-castle windhelm whiterun-castle whiterun
			solitude-castle solitude markarth-castle markarth winterhold-castle winterhold morthal-castle morthal
			falkreath-castle falkreath dawnstar-castle dawnstar miraak-temple raven-rock beast-stone tel-mithryn
			to-skyrim to-solstheim castle-karstaag`).in(skyrims),
		u8("kind").enum(`cave city diamond-city camp factory monument metro military landmark office town-ruins
			urban-ruins sanctuary settlement sewer vault airfield bunker-hill camper car church country-club
			custom-house drive-in highway faneuil-hall farm filling-station forest goodneighbor graveyard hospital
			industrial-dome industrial-stacks institute irish-pride junkyard observatory pier pond quarry radioactive
			radio-tower salem school shipwreck submarine swan-pond synth-head town brotherhood brownstone bunker
			castle skyscraper libertalia low-rise minutemen police-station prydwen railroad-faction railroad
			satellite sentinel uss-constitution mechanist`).in(fo4),
		u8("kind").enum(`akila cydonia dazra neon new-atlantis ryujin scaled-citadel lodge mast rock cave mine
			outpost laboratory landmark mech-graveyard fractured-earth peak crystal-grotto crashed-ship farm
			industrial military nasa temple coral fossils animal-den frozen-water geysers hot-springs acid-fog
			radiation star-station star-yard settlement legendary-ship vigilance derelict space-graveyard
			icy-asteroids rocky-asteroids unity eye key point-of-interest debris ship surface-settlement
			distress-call obelisk bar food vendor armor-vendor weapon-vendor aid-vendor surgery realtor player-house
			transit well trackers-alliance 64=devotion-shrine obedience-shrine perseverance-shrine redemption-shrine
			strength-shrine shrine`).in(starfield),
	)
}

// A location's own plugin lists what lies in it. A later plugin lists what it adds and removes.
var _ = define("LCTN", "location", since(skyrim), func() members {
	persistent := tuple("entry", placedForm("reference"), locationCell())
	unique := tuple("entry", link("base", "NPC_"), placedForm("reference"), link("location", "LCTN"))
	uniqueForm := tuple("entry", link("base", "GBFM"), placedForm("reference"), link("location", "LCTN"))
	special := tuple("entry", link("type", "LCRT"), placedForm("reference"), locationCell())
	enabled := tuple("entry",
		placedForm("reference"),
		placedForm("parent"),
		u8("flags").flags(enableParentFlags),
		unused(3),
	)
	return members{
		headerFlags("11=marker-follows-reference 17=off-limits 19=cannot-wait public").in(since(fo4)),
		editorID(),
		components(),
		actorValues().named("first_actor_values").in(starfield), // the editor writes them twice
		locationLists("PR", "persistent_references", persistent, "reference"),
		sub("RCPR", list("removed_persistent_references", placedForm("reference")).keyedBy("")),
		locationLists("UR", "unique_forms", uniqueForm, "reference").in(starfield),
		sub("RCUR", list("removed_unique_forms", link("base", "GBFM")).keyedBy("")).in(starfield),
		locationLists("UN", "unique_actors", unique, "reference"),
		sub("RCUN", list("removed_unique_actors", link("base", "NPC_ ACHR")).keyedBy("")),
		sub("ACSR", list("added_special_references", special)),
		sub("LCSR", list("special_references", special)),
		sub("RCSR", list("removed_special_references", placedForm("reference")).keyedBy("")),
		locationCells("ACEC", "added_cells"),
		locationCells("LCEC", "cells"),
		locationCells("RCEC", "removed_cells"),
		locationLists("ID", "disabled_references", placedForm("reference"), ""),
		locationLists("EP", "enable_parents", enabled, "reference"),
		displayName(),
		keywords(),
		actorValues().in(starfield),
		subOf("DATA", "data",
			link("owner", "FACT NPC_"),
			zoneLevels("never-resets match-player-level no-combat-boundary workshop use-parent-level"),
		).in(starfield),
		sub("PNAM", link("parent", "LCTN")),
		sub("NAM1", link("music", "MUSC")),
		sub("FNAM", link("unreported_crime_faction", "FACT")),
		sub("MNAM", placedForm("marker")),
		sub("RNAM", f32("radius")),
		sub("ANAM", f32("actor_fade_multiplier")).in(since(fo4)),
		sub("TNAM", f32("conversation_timer")).in(starfield),
		sub("NAM0", placedForm("horse_marker")).in(skyrims | fo4),
		sub("NAM0", unused(4)).in(starfield),
		editorColor(),
		sub("XNAM", i32("star_id")).in(starfield),
		sub("YNAM", i32("planet_id")).in(starfield),
	}
})

// locationLists is the entries that a plugin adds to a location, and those that it began with.
func locationLists(ending, name string, entry *node, key string) *node {
	return inline(
		sub("AC"+ending, list("added_"+name, entry).keyedBy(key)),
		sub("LC"+ending, list(name, entry).keyedBy(key)),
	)
}

// locationCell is an interior cell, or a worldspace with a place in its grid.
func locationCell() *node {
	return inline(link("place", "WRLD CELL"), gridPlace("grid"), unknown(4).in(starfield))
}

func locationCells(signature, name string) *node {
	return repeat(name, subOf(signature, "area",
		link("worldspace", "WRLD CELL"),
		list("cells", gridPlace("cell")),
	)).keyedBy("worldspace")
}

// gridPlace is an exterior cell's place in one word, which has y in its lower half.
func gridPlace(name string) *node { return tuple(name, i16("y"), i16("x")) }

var _ = define("LCRT", "location reference type", since(skyrim), func() members {
	return members{
		editorID(),
		components(),
		editorColor(),
		sub("TNAM", keywordKind()).in(since(fo4)),
		sub("FNAM", u32("flags")).in(starfield),
	}
})

var _ = define("ECZN", "encounter zone", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			link("owner", "FACT NPC_"),
			link("location", "LCTN").in(since(skyrim)),
			mayEnd().in(since(skyrim)),
			zoneLevels("never-resets match-player-level no-combat-boundary workshop"),
		),
	}
})

func zoneLevels(flags string) *node {
	return inline(
		i8("owner_rank"),
		u8("min_level"),
		u8("flags").flags(flags),
		unused(1).in(fallouts),
		u8("max_level").in(since(skyrim)),
	)
}

var _ = define("REGN", "region", before(starfield), func() members {
	return members{
		headerFlags("6=border"),
		editorID(),
		icons(),
		sub("RCLR", color("map_color")),
		sub("WNAM", link("worldspace", "WRLD")),
		repeat("areas", group("area",
			sub("RPLI", u32("edge_falloff")),
			sub("RPLD", list("points", tuple("point", f32("x"), f32("y")))),
			sub("ANAM", unknown(rest)).in(fo4),
		)),
		repeat("entries", regionEntry()).keyedBy("data.kind"),
	}
})

func regionEntry() *node {
	return group("entry",
		subOf("RDAT", "data",
			u32("kind").enum("2=objects weather map land grass sound imposters"),
			u8("flags").flags("override"),
			u8("priority"),
			mayEnd(),
			unused(2),
		),
		sub("ICON", texturePath("canopy_shadow")),
		sub("RDOT", list("objects", regionObject())),
		sub("RDMP", prose("map_name", Strings)),
		sub("RDGS", list("grasses", tuple("grass", link("grass", "GRAS"), unused(4))).keyedBy("grass")),
		sub("RDMD", u32("music_kind").enum(oblivionMusicKinds)).in(before(skyrim)),
		sub("RDMO", link("music", "MUSC")).in(since(fo3)),
		sub("RDSI", link("incidental_music", "MSET")).in(fnv),
		repeat("battle_music", sub("RDSB", link("music", "MSET"))).in(fnv),
		regionSounds("RDSD", u32("chance")).in(before(skyrim)),
		regionSounds("RDSA", f32("chance")).in(since(skyrim)),
		weatherChances("RDWT"),
		sub("RDID", list("imposters", placedForm("reference")).keyedBy("")).in(fnv),
		sub("RLDM", f32("lod_distance_multiplier")).in(fo4),
		sub("ANAM", f32("occlusion_distance")).in(fo4),
	)
}

func regionSounds(signature string, chance *node) *node {
	return sub(signature, list("sounds", tuple("sound",
		soundForm("sound"),
		u32("weathers").flags(weatherKinds),
		chance,
	)).keyedBy("sound"))
}

// regionObject tells the editor how to scatter an object over a region.
func regionObject() *node {
	return tuple("object",
		link("object", "TREE FLOR STAT LTEX MSTT SCOL"),
		i16("parent_index"),
		unused(2),
		f32("density"),
		u8("clustering"),
		u8("min_slope").unit("degrees"),
		u8("max_slope").unit("degrees"),
		u8("flags").flags("follows-slope paints-vertices size-varies x-varies y-varies z-varies tree huge-rock"),
		u16("radius_from_parent"),
		u16("radius"),
		floatRange("height"),
		floats("sink sink_variance size_variance"),
		tuple("angle_variance", u16("x"), u16("y"), u16("z")),
		unused(2),
		colorWithAlpha("vertex_paint"),
	)
}
