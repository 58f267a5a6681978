package schema

var _ = define("QUST", "quest", before(skyrim), func() members {
	return members{
		editorID(),
		legacyScript(),
		displayName(),
		icons(),
		subOf("DATA", "data",
			u8("flags").flags("start-enabled _ repeat-topics repeat-stages default-delay"),
			u8("priority"),
			inline(mayEnd(), unused(2), f32("delay").unit("seconds")).in(fallouts),
		),
		conditions(),
		questStages(sub("INDX", i16("index"))).keyedBy("index"),
		questTargets(placedQuestTarget()).in(oblivion),
		repeat("objectives", group("objective",
			sub("QOBJ", i32("index")),
			sub("NNAM", prose("text", Strings)),
			questTargets(placedQuestTarget()),
		)).keyedBy("index").in(fallouts),
	}
})

var _ = define("QUST", "quest", since(skyrim), func() members {
	return members{
		headerFlags("14=partial").in(since(fo4)),
		editorID(),
		questFragments(),
		displayName(),
		components(),
		questData(),
		sub("QTYP", link("type", "KYWD")).in(starfield),
		sub("FTYP", link("faction", "KYWD")).in(starfield),
		sub("ENAM", storyEvent("event")),
		sub("LNAM", link("location", "LCTN")).in(since(fo4)),
		sub("XNAM", link("experience", "GLOB")).in(fo4),
		sub("QTLM", link("time_limit", "GLOB")).in(starfield),
		sub("QSRC", link("source", "QUST")).in(starfield),
		sub("QDUP", list("duplicate_responses", link("response", "INFO"))).in(starfield),
		repeat("text_globals", sub("QTGL", link("global", "GLOB"))).keyedBy(""),
		sub("FLTR", text("filter")),
		sub("NAM3", text("summary")).in(starfield),
		conditions().named("dialogue_conditions"),
		marker("NEXT", "next"),
		conditions().named("event_conditions"),
		questStages(subOf("INDX", "data",
			u16("index"),
			mayEnd(),
			u8("flags").flags("1=run-on-start run-on-stop keep-instance-data run-on-timer-end start-timer show-in-ui"),
			unused(1),
		)).keyedBy("data.index"),
		repeat("objectives", group("objective",
			sub("QOBJ", u16("index")),
			sub("FNAM", u32("flags").flags("or-with-previous no-stats-tracking")),
			sub("NNAM", prose("text", Strings)),
			questTargets(aliasQuestTarget()),
		)).keyedBy("index"),
		sub("ANAM", u32("next_alias_id")),
		repeat("aliases", oneOf(referenceAlias(), locationAlias(), collectionAlias().in(since(fo4)))),
		sub("NNAM", text("notes")).in(before(starfield)),
		questTargets(placedQuestTarget()).in(skyrims),
		sub("GNAM", link("group", "KYWD")).in(since(fo4)),
		sub("SNAM", text("animation_file")).in(since(fo4)),
		inline(
			sub("QMTY", link("mission_type", "KYWD")),
			sub("QMSU", prose("mission_summary", Strings)),
			repeat("mission_details", group("detail",
				sub("QMDT", prose("title", Strings)),
				sub("QMDP", prose("primary", Strings)),
				sub("QMDS", prose("secondary", Strings)),
			)),
			keywords(),
			sub("SCCM", text("script_comment")),
		).in(starfield),
	}
})

func questData() *node {
	const flags = `start-enabled completed idle-topics-as-hello repeat-stages starts-enabled shown-in-hud failed
		stage-wait run-once exclude-from-export warn-on-unfilled-alias active repeats-conditions keep-instance
		want-dormant has-dialogue `
	return subOf("DNAM", "data",
		u16("flags").flags(flags).in(before(starfield)),
		u32("flags").flags(flags+"18=ship-dialogue-only can-be-rejected audio-log-only keep-interrupt-packages "+
			"keep-old-location").in(starfield),
		u8("priority"),
		unused(1).in(before(starfield)),
		unused(3).in(starfield),
		unused(4).in(skyrims),
		f32("delay").unit("seconds").in(fo4),
		mayEnd(),
		u32("type").enum(`none main mages-guild thieves-guild dark-brotherhood companions miscellaneous daedric side
			civil-war dawnguard dragonborn`).in(skyrims),
		u8("type").enum(`none main brotherhood institute minutemen railroad miscellaneous side
			dlc-1 dlc-2 dlc-3 dlc-4 dlc-5 dlc-6 dlc-7`).in(fo4),
		u8("type").in(starfield),
		unused(3).in(since(fo4)),
	)
}

func questStages(index *node) *node {
	return repeat("stages", group("stage",
		index,
		repeat("log", group("entry",
			sub("QSDT", u8("flags").flags("completes-quest fails-quest")),
			conditions(),
			sub("NAM2", text("notes")).in(since(fo4)),
			sub("SCFC", text("script_comment")).in(starfield),
			sub("CNAM", prose("text", DLStrings)),
			embeddedScript("script"),
			sub("NAM0", link("next_quest", "QUST")).in(since(fo3)),
			leftoverScript("old_script"),
			questRewards().in(starfield),
		)),
	))
}

func questRewards() *node {
	return repeat("completions", group("completion",
		sub("QSRD", u32("reward_count").counts("rewards")),
		repeat("rewards", group("reward",
			sub("QRXP", link("experience", "GLOB")),
			sub("QRCR", link("credits", "GLOB")),
			repeat("items", subOf("QRRD", "item", link("item", ""), u32("count"))),
			conditions(),
		).startsAnywhere()),
		marker("QSRD", "rewards_end").when(sized(0)),
		sub("NAM1", link("affinity_event", "AFFE")),
	))
}

// leftoverScript is what an early Creation Kit kept of a script of the older kind. The games ignore it.
func leftoverScript(name string) *node {
	return group(name,
		sub("SCHR", unused(rest).named("header")),
		sub("SCDA", unused(rest).named("compiled")),
		sub("SCTX", unused(rest).named("source")),
		sub("QNAM", unused(rest).named("quest")),
		repeat("references", sub("SCRO", unused(rest).named("reference"))),
	).startsAnywhere().in(skyrims | fo4)
}

func questTargets(data *node) *node { return repeat("targets", group("target", data, conditions())) }

func placedQuestTarget() *node {
	return subOf("QSTA", "data", link("reference", placedTypes), u8("flags").flags("ignore-locks"), unused(3))
}

func aliasQuestTarget() *node {
	return subOf("QSTA", "data",
		i32("alias"),
		u8("flags").flags("ignore-locks hostile straight-line"),
		unused(3),
		mayEnd(),
		link("keyword", "KYWD").in(since(fo4)),
	)
}

// storyEvent is the four letters of an event that the story manager reacts to, such as KILL.
func storyEvent(name string) *node { return chars(name, 4) }

// An alias is a role in a quest, which is filled by a reference or a location when the quest starts.

func referenceAlias() *node {
	return group("reference",
		sub("ALST", u32("id")),
		aliasFill(),
		sub("ALCS", i32("collection_alias")).in(starfield),
		sub("ALCC", i32("closest_to_alias")).in(since(fo4)),
		conditions(),
		aliasGifts(),
		closer("ALED", "end"),
	)
}

func locationAlias() *node {
	return group("location",
		sub("ALLS", u32("id")),
		aliasFill(),
		conditions(),
		group("planet_content",
			marker("ALPS", "begin"),
			conditions(),
			sub("LNAM", link("type", "KYWD")),
		).in(starfield),
		sub("ALCC", i32("closest_to_alias")).in(since(fo4)),
		inline(
			sub("ALSY", i32("system_alias")),
			sub("ALPN", i32("planet_alias")),
			sub("ALKF", link("location_type", "KYWD")),
		).in(starfield),
		aliasGifts(),
		closer("ALED", "end"),
	)
}

// collectionAlias makes the reference alias with the same ID, which follows it, hold many references.
func collectionAlias() *node {
	return group("collection",
		sub("ALCS", u32("id")),
		sub("ALMI", u8("max_initial_count")),
		sub("ALAM", unknown(rest)).in(starfield),
		marker("ALED", "end").in(starfield),
	)
}

// aliasFill is an alias's name and flags, and the ways to fill it, of which it uses one.
func aliasFill() *node {
	const flags = `reserves optional quest-object allow-reuse allow-dead in-loaded-area essential allow-disabled
		stores-text allow-reserved protected forced-by-aliases allow-destroyed closest uses-stored-text
		initially-disabled allow-cleared clear-name-when-removed actors-only temporary linked no-pickpocket
		applies-to-unaliased companion optional-in-all-scenes from-crowd quest-cargo 31=consumable`
	return inline(
		sub("ALID", text("name")),
		sub("FNAM", oneOf(u16("short_flags").flags(flags).when(sized(2)).in(skyrims), u32("flags").flags(flags))),
		sub("ALFG", u32("more_flags")).in(starfield),
		sub("ALLR", u8("legendary_rank")).in(starfield),
		sub("ALFI", i32("force_into_alias")),
		sub("ALFL", link("location", "LCTN")),
		sub("ALFR", link("reference", placedTypes)),
		sub("ALUA", link("unique_actor", "NPC_")),
		sub("ALUB", link("unique_form", "GBFM")).in(starfield),
		sub("ALFA", i32("from_alias")),
		sub("KNAM", link("keyword", "KYWD")),
		sub("ALRT", link("reference_type", "LCRT")),
		sub("ALEQ", link("external_quest", "QUST")),
		sub("ALEA", i32("external_alias")),
		sub("ALCO", link("create", "")),
		sub("ALCM", i32("template_alias")).in(starfield),
		sub("ALCA", oneOf(
			i32("override_alias").when(present("template_alias")).in(starfield),
			tuple("create_at", i16("alias"), u16("place").enum("at 0x8000=in")),
		)),
		sub("ALCL", u32("create_level").enum("easy medium hard very-hard none")),
		sub("ALNA", i32("near_alias")),
		sub("ALNT", u32("near_type").enum("linked-from linked-to linked-interior linked-exterior same-module")),
		sub("ALNR", link("near_reference_type", "LCRT")).in(starfield),
		sub("ALFE", storyEvent("event")),
		sub("ALFD", u32("event_member").meaning(func(s scope) string { return eventMember(s.Int()) })),
	)
}

// aliasGifts is what an alias gives to whatever fills it.
func aliasGifts() *node {
	return inline(
		keywords(),
		inventory(),
		sub("SPOR", link("spectator_packages", "FLST")),
		sub("OCOR", link("dead_body_packages", "FLST")),
		sub("GWOR", link("guard_warn_packages", "FLST")),
		sub("ECOR", link("combat_packages", "FLST")),
		sub("ALLA", list("linked_aliases", tuple("link", link("keyword", "KYWD"), i32("alias")))).in(since(fo4)),
		sub("ALDN", link("display_name", "MESG")),
		sub("ALFV", link("forced_voice", "VTYP")).in(fo4),
		sub("ALDI", link("death_item", "LVLI")).in(since(fo4)),
		sub("ALFV", link("forced_voice", "VTYP")).in(starfield),
		repeat("spells", sub("ALSP", link("spell", "SPEL SHOU LVSP"))).keyedBy(""),
		repeat("factions", sub("ALFC", link("faction", "FACT"))).keyedBy(""),
		repeat("packages", sub("ALPC", link("package", "PACK"))),
		sub("SCCM", text("script_comment")).in(starfield),
		sub("VTCK", link("voice_types", "NPC_ FACT FLST VTYP TACT")),
		repeat("terminals", sub("ALTM", link("menu", "TMLM"))).keyedBy("").in(starfield),
	)
}

var _ = define("SMBN", "story manager branch", since(skyrim), func() members {
	return members{storyNode()}
})

var _ = define("SMEN", "story manager event", since(skyrim), func() members {
	return members{
		storyNode(),
		sub("ENAM", storyEvent("event")),
	}
})

var _ = define("SMQN", "story manager quest node", since(skyrim), func() members {
	return members{
		storyNode(),
		sub("MNAM", u32("quests_to_run")),
		sub("HNAM", f32("reset_time")).in(since(fo4)),
		sub("QNAM", u32("quest_count").counts("quests")),
		repeat("quests", group("quest",
			sub("NNAM", link("quest", "QUST")),
			sub("FNAM", u32("flags")),
			sub("RNAM", f32("reset_time")),
		)),
	}
})

func storyNode() *node {
	return inline(
		editorID(),
		sub("PNAM", link("parent", "SMBN SMEN SMQN")),
		sub("SNAM", link("previous", "SMBN SMEN SMQN")),
		conditionsWithCount(),
		sub("DNAM", u32("flags").flags("random warn-if-none-starts 16=do-all-before-repeating shares-event limited")),
		sub("XNAM", u32("max_concurrent_quests")),
	)
}
