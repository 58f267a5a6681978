package schema

// A package tells an actor what to do, where and when.

var _ = define("PACK", "AI package", before(skyrim), func() members {
	return members{
		editorID(),
		oblivionPackageData().in(oblivion),
		falloutPackageData().in(fallouts),
		sub("PLDT", packageLocation("location")),
		sub("PLD2", packageLocation("second_location")).in(fallouts),
		packageSchedule(),
		sub("PTDT", packageTarget("target")),
		conditions(),
		inline(
			idleAnimations(),
			sub("CNAM", link("combat_style", "CSTY")),
			marker("PKED", "eat"),
			sub("PKE2", u32("escort_distance")),
			sub("PKFD", f32("follow_trigger_radius")),
			subOf("PKPT", "patrol", u8("repeatable").yesNo(), mayEnd(), unused(1)),
			subOf("PKW3", "weapon_use",
				u32("flags").flags("always-hit 8=no-damage 16=crouch-to-reload 24=hold-fire-when-blocked"),
				u8("fire_rate").enum("automatic volley"),
				u8("fire_count").enum("bursts repeat"),
				u16("bursts"),
				tuple("shots_per_volley", u16("min"), u16("max")),
				tuple("pause", f32("min").unit("seconds"), f32("max").unit("seconds")),
				mayEnd(),
				unused(4),
			),
			sub("PTD2", packageTarget("second_target")),
			marker("PUID", "use_item"),
			marker("PKAM", "ambush"),
			subOf("PKDD", "dialogue",
				f32("field_of_view").unit("degrees"),
				link("topic", "DIAL"),
				u32("flags").flags("no-head-tracking 8=target-moves-freely"),
				mayEnd(),
				unused(4),
				u32("type").enum("conversation say-to"),
				unknown(4),
			),
			packageEvents(),
		).in(fallouts),
	}
})

const (
	oldPackageFlags = `offers-services must-reach-location must-complete lock-at-start lock-at-end lock-at-location
		unlock-at-start unlock-at-end unlock-at-location continue-if-player-near once-a-day 12=skip-fallout-behavior
		always-run 17=always-sneak allow-swimming allow-falls `
	oldPackageTypes = "find follow escort eat sleep wander travel accompany use-item-at ambush flee "
)

func oblivionPackageData() *node {
	const flags = oldPackageFlags + "no-armor no-weapons defensive-combat use-horse no-idles"
	packageType := func() *node { return u8("type").enum(oldPackageTypes + "cast-magic") }
	return sub("PKDT", oneOf(
		tuple("old_data", u16("flags").flags(flags), packageType(), unused(1)).when(sized(4)),
		tuple("data", u32("flags").flags(flags), packageType(), unused(3)),
	))
}

func falloutPackageData() *node {
	const roaming = "no-eating no-sleeping no-conversation no-idle-markers no-furniture no-wandering"
	return subOf("PKDT", "data",
		u32("flags").flags(oldPackageFlags+`no-head-tracking no-weapons defensive-combat weapon-drawn no-idles
			pretend-in-combat continue-in-combat no-combat-alert no-warning`),
		u8("type").enum(oldPackageTypes+"12=sandbox patrol guard dialogue use-weapon"),
		mayEnd(),
		unused(1),
		u16("interruptions").flags(packageInterruptions+"avoid-radiation"),
		oneOf(
			u16("type_flags").flags(roaming).when(is("type", 5, 12)),
			u16("type_flags").flags("hide sit-down stay-near-target 8=allow-buying allow-killing allow-stealing"),
		),
		unused(2),
	)
}

const packageInterruptions = `hellos random-conversations observe-combat greet-corpses react-to-player
	friendly-fire-comments aggro-radius idle-chatter `

var _ = define("PACK", "AI package", since(skyrim), func() members {
	return members{
		editorID(),
		eventFragments(),
		subOf("PKDT", "data",
			packageFlags("flags"),
			u8("type").enum("18=package template"),
			u8("overrides").enum("none spectator dead-body guard-warn combat travel-order activate-order workstation"),
			packageSpeed(),
			unused(1),
			packageInterruptFlags("interruptions"),
			unused(2),
		),
		packageSchedule(),
		conditions(),
		idleAnimations(),
		sub("CNAM", link("combat_style", "CSTY")),
		sub("QNAM", link("quest", "QUST")),
		sub("FLAV", link("flavor", "KYWD")).in(starfield),
		subOf("PKCU", "template", u32("input_count").counts("inputs"), link("package", "PACK"), u32("revision")),
		repeat("inputs", packageInput()),
		packageInputNames("input_ids"),
		sub("XNAM", u8("next_input_id")),
		repeat("procedures", packageProcedure()),
		packageInputNames("input_names"),
		packageEvents(),
	}
})

func packageFlags(name string) *node {
	return u32(name).flags(`offers-services 2=must-complete keep-speed-at-goal player-follower 6=unlock-at-start
		unlock-at-end block-idles continue-if-player-near once-a-day 12=skip-load-into-furniture preferred-speed
		17=always-sneak allow-swimming 20=ignore-combat no-weapons 23=weapon-drawn 27=no-combat-alert 29=sleep-outfit`)
}

func packageInterruptFlags(name string) *node {
	return u16(name).flags(packageInterruptions + "9=world-interactions off-for-important-scene")
}

func packageSpeed() *node { return u8("speed").enum("walk jog run fast-walk") }

// packageInput is one value that a package hands to the procedures of its template.
func packageInput() *node {
	return group("input",
		sub("ANAM", text("type")),
		sub("CNAM", pick(func(s scope) string { return s.get("type").Text() }, cases{
			"Bool":       u8("value").yesNo(),
			"Int":        i32("value"),
			"Float":      f32("value"),
			"ObjectList": f32("value"),
			"":           unknown(rest).named("value"),
		})),
		sub("BNAM", unknown(rest)),
		packageTopics(),
		sub("PLDT", packageLocation("location")),
		sub("PTDA", packageTarget("target")),
		inline(conditionsWithCount(), sub("STSC", link("scene", "SCEN"))).in(starfield),
		sub("TPIC", link("old_topic", "DIAL")).in(skyrims),
		sub("TPIC", unknown(rest)).in(fo4),
	)
}

func packageInputNames(name string) *node {
	return repeat(name, group("input",
		sub("UNAM", i8("id")),
		sub("BNAM", text("name")),
		sub("PNAM", u32("flags").flags("public")),
	))
}

// packageProcedure is one node of a tree, whose children follow it.
func packageProcedure() *node {
	return group("procedure",
		sub("ANAM", text("kind")),
		sub("NNAM", text("notes")).in(starfield),
		conditionsWithCount(),
		subOf("PRCB", "branch", u32("children"), u32("flags").flags("repeat-when-complete")),
		sub("PNAM", text("type")),
		sub("FNAM", u32("flags").flags("success-completes-package")),
		repeat("input_ids", sub("PKC2", u8("id"))),
		repeat("overrides", subOf("PFO2", "override",
			packageFlags("set_flags"),
			packageFlags("clear_flags"),
			packageInterruptFlags("set_interruptions"),
			packageInterruptFlags("clear_interruptions"),
			packageSpeed(),
			unused(3),
		)),
		repeat("old_overrides", sub("PFOR", unknown(rest))),
	)
}

func packageTopics() *node {
	return repeat("topics", subOf("PDTO", "topic",
		u32("type").enum("topic subtype"),
		oneOf(link("topic", "DIAL").when(is("type", 0)), topicSubtype("subtype")),
	))
}

func packageEvents() *node {
	event := func(signature, name string) *node {
		return group(name,
			marker(signature, "begin"),
			sub("INAM", link("idle", "IDLE")),
			embeddedScript("script"),
			sub("TNAM", link("topic", "DIAL")).in(fallouts),
			leftoverScript("old_script"),
			sub("TNAM", unused(rest).named("old_topic")).in(skyrims),
			packageTopics().in(since(skyrim)),
		)
	}
	return inline(event("POBA", "on_begin"), event("POEA", "on_end"), event("POCA", "on_change"))
}

func packageSchedule() *node {
	return subOf("PSDT", "schedule",
		i8("month").enum("-1=any"),
		i8("day").enum(`-1=any sunday monday tuesday wednesday thursday friday saturday weekdays weekends
			monday-wednesday-friday tuesday-thursday`),
		u8("date"),
		i8("hour").enum("-1=any"),
		i32("duration").unit("hours").in(before(skyrim)),
		inline(i8("minute").enum("-1=any"), unused(3), i32("duration").unit("minutes")).in(since(skyrim)),
	)
}

func typeName(s scope) string { return s.get("type").Meaning() }

// packageLocation is where a package takes place, or where a faction sells.
func packageLocation(name string) *node {
	return tuple(name,
		i32("type").enum(`near-reference in-cell near-start near-editor-location object object-type
			near-linked-reference package-location reference-alias location-alias interrupt-data input near-self
			editor-cell collection-alias 16=keyword`),
		pick(typeName, cases{
			"near-reference":        link("reference", placedTypes+" DOOR"),
			"in-cell":               link("cell", "CELL"),
			"object":                link("object", ""),
			"object-type":           packageObjectType(),
			"near-linked-reference": link("keyword", "KYWD").in(since(skyrim)),
			"keyword":               link("keyword", "KYWD").in(starfield),
			"reference-alias":       i32("alias"),
			"location-alias":        i32("alias"),
			"collection-alias":      i32("alias"),
			"interrupt-data":        u32("index"),
			"input":                 u32("index"),
			"":                      unused(4),
		}),
		i32("radius").in(before(starfield)),
		f32("radius").in(starfield),
		inline(mayEnd(), u32("collection_index")).in(since(fo4)),
	)
}

func packageTarget(name string) *node {
	return tuple(name,
		i32("type").enum("reference object object-type linked-reference alias interrupt-data self keyword collection"),
		pick(typeName, cases{
			"reference":        link("reference", placedTypes),
			"object":           link("object", ""),
			"object-type":      packageObjectType(),
			"linked-reference": link("keyword", "").in(since(skyrim)),
			"keyword":          link("keyword", "KYWD").in(since(fo4)),
			"collection":       i32("alias").in(starfield),
			"alias":            i32("alias"),
			"interrupt-data":   u32("index"),
			"":                 unused(4),
		}),
		i32("count_or_distance"),
		inline(mayEnd(), unknown(4)).in(fallouts),
	)
}

func packageObjectType() *node {
	return oneOf(
		u32("object_type").enum(`none activators armor books clothing containers doors ingredients lights miscellaneous
			flora furniture weapons ammo npcs creatures keys potions food combat-wearable wearable ranged-weapons
			melee-weapons no-weapons spells target-spells touch-spells self-spells actors`).in(fallouts),
		u32("object_type").enum(`none activators armor books containers doors ingredients lights miscellaneous flora
			furniture weapons ammo keys potions food clothing wearable no-weapons melee-weapons ranged-weapons spells
			target-spells touch-spells self-spells actors beds chairs shouts head-track-markers`).in(fo4),
		u32("object_type"),
	)
}

func idleAnimations() *node {
	return inline(
		sub("IDLF", u8("idle_flags").flags("in-sequence _ do-once _ ignored-by-sandbox")),
		subOf("IDLC", "idle_count", u8("count").counts("idles"), mayEnd(), unused(3)),
		sub("IDLT", f32("idle_timer").unit("seconds")),
		sub("IDLA", list("idles", link("idle", "IDLE"))),
		sub("IDLB", unused(rest).named("old_idle_data")),
	)
}

var _ = define("IDLM", "idle marker", fallouts|skyrims|fo4, func() members {
	return members{
		headerFlags("29=child-can-use"),
		editorID(),
		bounds(),
		keywords().in(fo4),
		idleAnimations(),
		sub("QNAM", link("flavor", "KYWD")).in(fo4),
		model(),
	}
})

var _ = define("IDLE", "idle animation", before(fo76), func() members {
	const sections = `idle movement left-arm left-hand weapon weapon-up weapon-down special-idle
		20=whole-body upper-body`
	looping := func() *node { return tuple("looping", u8("min"), u8("max")) }
	return members{
		editorID(),
		model().in(before(skyrim)),
		conditions(),
		sub("ANAM", u8("section")).in(oblivion),
		sub("DATA", treePosition("IDLE")).in(oblivion),
		sub("DNAM", meshPath("behavior_graph")).in(since(skyrim)),
		sub("ENAM", text("animation_event")).in(since(skyrim)),
		sub("ANAM", treePosition("IDLE AACT")).in(since(fo3)),
		subOf("DATA", "data",
			u8("section").enum(sections),
			looping(),
			unused(1),
			i16("replay_delay").unit("seconds"),
			mayEnd(),
			u8("flags").flags("no-attacking"),
			unused(1),
		).in(fallouts),
		subOf("DATA", "data",
			looping(),
			u8("flags").flags("parent sequence no-attacking blocking"),
			u8("section"),
			u16("replay_delay").unit("seconds"),
		).in(since(skyrim)),
		sub("GNAM", text("animation_file")).in(fo4),
	}
})

// treePosition is the place of an idle or a camera path in the tree of its kind.
func treePosition(types string) *node {
	return tuple("position", link("parent", types), link("previous", types))
}
