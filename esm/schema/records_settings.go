package schema

// This file holds the small records that name or tune something for the whole game.

var _ = define("GLOB", "global variable", all, func() members {
	return members{
		headerFlags("6=constant").in(since(fo3)),
		editorID(),
		components(),
		sub("FNAM", u8("type").enum("0x62=boolean 0x66=float 0x6C=long 0x73=short")),
		sub("FLTV", f32("value")),
	}
})

var (
	_ = define("KYWD", "keyword", since(skyrim), keywordMembers)
	_ = define("AACT", "action", since(skyrim), keywordMembers)
)

func keywordMembers() members {
	return members{
		headerFlags("15=restricted").in(since(fo4)),
		editorID(),
		components(),
		editorColor(),
		inline(
			sub("DNAM", text("notes")),
			sub("TNAM", keywordKind()),
			sub("FNAM", u32("flags")).in(starfield),
			sub("DATA", link("attraction_rule", "AORU")),
			sub("ENAM", text("menu_symbol")).in(starfield),
			displayName(),
			sub("NNAM", text("old_name")).in(fo4),
		).in(since(fo4)),
	}
}

// editorColor is the color in which the editor shows a record.
func editorColor() *node { return sub("CNAM", colorWithAlpha("color")) }

func keywordKind() *node {
	return u32("kind").enum(`none component-tech-level attach-point component-property instantiation-filter
		mod-association sound animation-archetype function-call recipe-filter attraction dialogue-subtype quest-target
		animation-flavor animation-gender animation-face quest-group animation-injured dispel-effect crowd-target
		exclusive-encounter holster marker-override interaction-offset item-quality component-quantity quest faction
		traversal inventory-category form-link manufacturer personal-effect-icon environment-effect-icon primitive
		planet atmosphere toxicity gravity water-abundance water-quality magnetosphere flora-chance fauna-chance
		planet-trait temperature pressure flora-abundance fauna-abundance biome-marker scanner-info ship-module-class
		material-swap-key icon-name mission engine-sound engine-mod-sound cockpit-sound grav-drive-sound
		trait-restriction creature-skin-sound creature-size-sound creature-speed-sound photo-category
		no-global-illumination global-illumination hair-color facial-hair-color eye-color biome-style object-flavor
		brow-color hair-subtype facial-hair-subtype brow-subtype condition-sequence biome-creature ship-upgrade
		display-name appearance-variation icon-treatment form-pair item-description weapon-display`)
}

var _ = define("AVIF", "actor value", since(fo3), func() members {
	return members{
		editorID(),
		components(),
		displayName(),
		description(),
		sub("NLDT", text("notes")).in(starfield),
		icons().in(fallouts | skyrims),
		sub("ANAM", text("abbreviation")).in(fallouts | skyrims),
		skillTree().in(skyrims),
		inline(
			sub("ANAM", prose("abbreviation", Strings)),
			sub("NAM0", f32("default")),
			sub("AVFL", u32("flags").flags(`1=skill enumerated read-only caches-full caches-permanent
				10=default-0 default-1 default-100 15=has-list 19=below-1 min-1 max-10 max-100 times-100 percentage
				26=damage-adds god-mode-immune 31=built-in`)),
			sub("NAM1", u32("kind").enum(`derived attribute skill ai resistance condition charge integer variable
				resource animation-variable`)),
		).in(since(fo4)),
		sub("NAM2", f32("min")).in(starfield),
		sub("NAM3", f32("max")).in(starfield),
	}
})

func skillTree() *node {
	return inline(
		sub("CNAM", u32("category").enum("none combat magic stealth")),
		subOf("AVSK", "skill", floats("use_multiplier use_offset improve_multiplier improve_offset")),
		repeat("perk_tree", group("node",
			sub("PNAM", link("perk", "PERK")),
			sub("FNAM", u32("needs_parent").yesNo()),
			sub("XNAM", u32("column")),
			sub("YNAM", u32("row")),
			sub("HNAM", f32("x_offset")),
			sub("VNAM", f32("y_offset")),
			sub("SNAM", link("skill", "AVIF")),
			repeat("children", sub("CNAM", u32("index"))),
			sub("INAM", u32("index")),
		)),
	)
}

var _ = define("CLFM", "color", skyrims|fo4, func() members {
	const remaps = 1 << 1
	return members{
		headerFlags("2=not-playable"),
		editorID(),
		displayName(),
		sub("CNAM", colorWithAlpha("color")).in(skyrims),
		sub("CNAM", oneOf(f32("color_remap").when(has("flags", remaps)), colorWithAlpha("color")).late()).in(fo4),
		sub("FNAM", u32("flags").flags("playable remaps extended-table")),
		conditions().in(fo4),
	}
})

var _ = define("COLL", "collision layer", skyrims|fo4, func() members {
	return members{
		editorID(),
		description(),
		sub("BNAM", u32("index")),
		sub("FNAM", color("debug_color")),
		sub("GNAM", u32("flags").flags("trigger sensor navmesh-obstacle")),
		sub("MNAM", text("name")),
		sub("INTV", u32("layer_count").counts("collides_with")),
		sub("CNAM", list("collides_with", link("layer", "COLL")).keyedBy("")),
	}
})

// Default objects are the forms that the game's own code asks for.
var _ = define("DOBJ", "default objects", since(fo3), func() members {
	return members{
		editorID(),
		subOf("DATA", "objects",
			mayEnd(),
			eachOf(`stimpak super_stimpak rad_x rad_away morphine paralysis_perk player_faction stranger
				stranger_faction default_music battle_music death_music success_music level_up_music male_voice
				boy_voice female_voice girl_voice default_food common_ability withdrawal_effect`, linkTo("")),
			eachOf(`doctors_bag miss_fortune miss_fortune_faction meltdown_explosion forward_attack backward_attack
				left_attack right_attack crouch_attack counter_attack spotter_effect detected_item_effect
				cateye_effect`, linkTo("")).in(fnv),
		).in(fallouts),
		sub("DNAM", list("objects", tuple("entry", chars("use", 4), link("form", "")))).in(since(skyrim)),
	}
})

var _ = define("DFOB", "default object", since(fo4), func() members {
	return members{
		editorID(),
		starfieldObjectFlags(),
		sub("DATA", link("form", "")),
	}
})

var _ = define("AORU", "attraction rule", fo4, func() members {
	return members{
		editorID(),
		subOf("AOR2", "data", f32("radius"), floatRange("delay"), switches("needs_sight combat_target"), unused(2)),
	}
})

var _ = define("LAYR", "editor layer", since(fo4), func() members {
	return members{
		editorID(),
		components(),
		sub("PNAM", link("parent", "LAYR")),
		sub("XCLP", color("color")).in(starfield),
		sub("LODB", u32("distant_detail").enum("default merged none")).in(starfield),
	}
})

var _ = define("RFGP", "reference group", since(fo4), func() members {
	return members{
		editorID(),
		components(),
		sub("NNAM", text("name")),
		sub("RNAM", placedForm("reference")),
		sub("PNAM", link("pack_in", "PKIN")),
		inline(sub("LNAM", link("related_form", "")), sub("MNAM", unknown(12))).in(starfield),
	}
})

var _ = define("OVIS", "object visibility manager", fo4, func() members {
	return members{
		editorID(),
		repeat("objects", group("object",
			sub("INDX", link("base", "")),
			subOf("DATA", "bounds", vector("min"), vector("max")),
		)),
	}
})

var _ = define("MICN", "menu icon", fallouts, func() members { return members{editorID(), icons()} })

var _ = define("GPOF", "gameplay option", starfield, func() members {
	setting := func(name string) *node { return oneOf(u8(name).yesNo().when(is("type", 0)), f32(name)) }
	return members{
		editorID(),
		sub("NNAM", prose("name", Strings)),
		sub("DNAM", prose("description", Strings)),
		sub("TNAM", u8("type").enum("switch number")),
		sub("VNAM", setting("value")),
		sub("WNAM", setting("default")),
		subOf("GPOD", "range", floats("min max step")),
		repeat("choices", group("choice",
			sub("VOVS", prose("label", Strings)),
			sub("VORV", f32("value")),
			sub("RESN", prose("reward_name", Strings)),
			sub("VORN", f32("reward")),
		).startsAnywhere()),
		keywords(),
	}
})

var _ = define("GPOG", "gameplay option group", starfield, func() members {
	return members{
		editorID(),
		sub("NNAM", prose("name", Strings)),
		sub("BNAM", u8("holds_groups").yesNo()),
		sub("GOGL", list("members", link("member", "GPOF GPOG"))),
	}
})
