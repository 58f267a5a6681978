package schema

import "slices"

var _ = define("SCEN", "scene", since(skyrim), func() members {
	const reactions = "normal pause end unset"
	return members{
		editorID(),
		sceneFragments(),
		sub("FNAM", u32("flags").flags(`begin-with-quest stop-quest-on-end show-all-text repeats interruptible
			player-dialogue no-exit-from-dialogue 9=pause-other-scenes 11=no-dialogue-camera no-follower-chatter`)).
			in(before(starfield)),
		sub("FNAM", u32("flags").flags(`begin-with-quest stop-quest-on-end top-level-topics-on-end interruptible
			player-dialogue no-exit-from-dialogue 8=speech-challenge 10=dialogue-camera no-follower-chatter greeting
			top-level force-primary-actor hailing ship-dialogue-only`)).in(starfield),
		repeat("phases", scenePhase()),
		repeat("actors", sceneActor()).keyedBy("alias"),
		repeat("actions", sceneAction()),
		leftoverScript("old_begin_script"),
		marker("NEXT", "next").in(before(starfield)),
		leftoverScript("old_end_script"),
		sub("PNAM", link("quest", "QUST")),
		sub("INAM", u32("last_action_index")),
		subOf("VNAM", "reactions",
			u32("death").enum(reactions),
			u32("combat").enum(reactions),
			u32("dialogue").enum(reactions),
			u32("observed_combat").enum(reactions),
			inline(mayEnd(), u32("reaction_radius").enum(reactions)).in(starfield),
		),
		inline(
			sub("CNAM", f32("camera_distance")),
			sub("ACTV", f32("dialogue_distance")),
			sub("CRIS", f32("field_of_view").unit("degrees")),
			keywords(),
		).in(since(fo4)),
		conditions(),
		inline(
			sub("SCQS", stagesToSet()),
			sub("NNAM", text("notes")),
			sub("TNAM", link("template", "SCEN")),
			sub("BOLV", unknown(rest)).in(starfield),
			sub("XNAM", u32("index")),
		).in(since(fo4)),
		inline(
			sub("SCPI", u16("priority")),
			sub("JNAM", subtitlePriority()),
			sub("SCPP", link("related_scene", "SCEN")),
			speechChallenge(),
			marker("DEVT", "show_one_track"),
		).in(starfield),
	}
})

func scenePhase() *node {
	return group("phase",
		marker("HNAM", "begin"),
		sub("NAM0", text("name")),
		conditions().named("start_conditions"),
		marker("NEXT", "start_conditions_end"),
		conditions().named("completion_conditions"),
		leftoverScript("old_start_script"),
		marker("NEXT", "completion_conditions_end"),
		leftoverScript("old_completion_script"),
		sub("WNAM", u32("editor_width")),
		sub("FNAM", u16("flags").flags("walk-away no-end-scripts-on-jump inherited random-effects all-effects-once")).
			in(since(fo4)),
		sub("SCQS", stagesToSet()).in(since(fo4)),
		marker("SPMV", "visibility").in(starfield),
		closer("HNAM", "end"),
	)
}

func sceneActor() *node {
	return group("actor",
		sub("ALID", i32("alias")),
		sub("LNAM", u32("flags").flags("no-activation optional only-scene-packages no-commands")).in(before(starfield)),
		sub("LNAM", u32("flags").flags(`no-activation optional removable only-scene-packages no-commands
			no-player-dialogue timeline-head-tracking timeline-cameras`)).in(starfield),
		sub("DNAM", u32("reactions").flags(`death-pauses death-ends combat-pauses combat-ends dialogue-pauses
			dialogue-ends observed-combat-pauses observed-combat-ends reaction-radius-pauses reaction-radius-ends`)),
	)
}

// sceneAction lies between two ANAMs. What its other signatures mean depends on its type.
func sceneAction() *node {
	const types = "dialogue package timer player-dialogue start-scene "
	return group("action",
		sub("ANAM", u16("type").enum(types+"npc-response radio")).in(before(starfield)),
		sub("ANAM", u16("type").enum(types+"radio move camera effect animation timeline")).in(starfield),
		sub("NAM0", text("name")),
		sub("SNOT", text("notes")).in(starfield),
		sub("ALID", i32("alias")),
		sub("LNAM", unknown(rest)).in(before(starfield)),
		sub("INAM", u32("index")),
		sub("FNAM", u32("flags").flags(`7=positive-uses-subtype negative-uses-subtype neutral-uses-subtype
			uses-subtype question-uses-subtype keep-target 14=run-at-end-of-phase face-target looping track-player
			19=ignore-for-completion 21=camera-speaker-target complete-face-target animation-only-movement
			27=npc-positive-uses-subtype npc-negative-uses-subtype npc-neutral-uses-subtype
			npc-question-uses-subtype`)),
		sub("SNAM", u32("start_phase")),
		sub("ENAM", u32("end_phase")),
		repeat("packages", sub("PNAM", link("package", "PACK"))).when(ofAction("package")),
		inline(
			sub("SNAM", f32("duration").unit("seconds")),
			sub("SCQS", i16("set_stage")).in(since(fo4)),
			sub("TNAM", f32("min_duration").unit("seconds")).in(since(fo4)),
			marker("HNAM", "wait_for_animation").in(starfield),
			sub("INTV", unknown(rest)).in(starfield),
		).when(ofAction("timer")),
		skyrimActionParts().in(skyrims),
		fallout4ActionParts().in(fo4),
		starfieldActionParts().in(starfield),
		leftoverScript("old_script"),
		closer("ANAM", "end"),
	)
}

// ofAction holds if the action's type has one of the names.
func ofAction(types ...string) condition {
	return func(s scope) bool { return slices.Contains(types, s.get("type").Meaning()) }
}

func loopingPause() *node {
	return inline(sub("DMAX", f32("max_pause").unit("seconds")), sub("DMIN", f32("min_pause").unit("seconds")))
}

func skyrimActionParts() *node {
	return inline(
		sub("DATA", link("topic", "DIAL")),
		sub("HTID", i32("look_at_alias")),
		loopingPause(),
		sub("DEMO", emotion()),
		sub("DEVA", u32("emotion_strength")),
	)
}

func fallout4ActionParts() *node {
	offersChoices := ofAction("player-dialogue", "npc-response")
	return inline(
		sub("STSC", link("start_form", "")),
		scenesToStart(),
		marker("HTID", "greet_at_end").when(ofAction("start-scene")),

		sub("PTOP", link("positive_topic", "DIAL")),
		sub("NTOP", link("negative_topic", "DIAL")),
		sub("NETO", link("neutral_topic", "DIAL")),
		sub("QTOP", link("question_topic", "DIAL")),
		sub("VENC", link("positive_subtype", "KYWD")).when(offersChoices),
		sub("PLVD", link("negative_subtype", "KYWD")),
		sub("JOUT", link("neutral_subtype", "KYWD")),
		sub("DALC", link("question_subtype", "KYWD")),
		sub("DTID", list("npc_looks_at", i32("alias"))),
		sub("ONAM", link("choice_audio_output", "SOPM")).when(offersChoices),
		sub("NPOT", link("npc_positive_topic", "DIAL")),
		sub("NNGT", link("npc_negative_topic", "DIAL")),
		sub("NNUT", link("npc_neutral_topic", "DIAL")),
		sub("NQUT", link("npc_question_topic", "DIAL")),
		sub("NPOS", link("npc_positive_subtype", "KYWD")),
		sub("NNGS", link("npc_negative_subtype", "KYWD")),
		sub("NNUS", link("npc_neutral_subtype", "KYWD")),
		sub("NQUS", link("npc_question_subtype", "KYWD")),
		sub("DTGT", i32("target_alias")),

		sub("DATA", link("topic", "DIAL")),
		sub("HTID", link("sound", "SNDR")).when(ofAction("radio")),
		loopingPause(),
		subOf("CRIS", "camera", f32("field_of_view").unit("degrees"), f32("rate_of_change")),
		sub("DEMO", emotion()),
		sub("DEVA", u32("emotion_strength")),
		sub("HTID", list("looks_at", i32("alias"))).when(not(ofAction("start-scene", "radio"))),
		sub("VENC", link("subtype", "KYWD")).when(not(offersChoices)),
		sub("ONAM", link("audio_output", "SOPM")).when(not(offersChoices)),
		sub("PNAM", link("animation_archetype", "KYWD")).when(not(ofAction("package"))),
	)
}

func scenesToStart() *node {
	return repeat("scenes", group("scene",
		oneOf(sub("LCEP", link("scene", "SCEN")), sub("STSC", link("other_scene", "SCEN")).in(starfield)),
		sub("INTT", u16("phase")),
		sub("ACTV", u16("other_phase")).in(starfield),
		sub("SSPN", text("phase_name")),
		conditionsWithCount(),
	))
}

func starfieldActionParts() *node {
	return inline(
		group("dialogue",
			sub("DATA", link("topic", "DIAL")),
			loopingPause(),
			headTracking(),
			sub("VENC", link("subtype", "KYWD")),
			sub("WED0", wwiseSound("voice")),
		).startsAnywhere().when(ofAction("dialogue")),
		playerDialogue().when(ofAction("player-dialogue")),
		inline(scenesToStart(), marker("HTID", "ends_scene")).when(ofAction("start-scene")),
		group("radio",
			sub("DATA", link("topic", "DIAL")),
			sub("WED0", wwiseSound("voice")),
			sub("WED1", wwiseSound("sound")),
			sub("VENC", link("subtype", "KYWD")),
		).startsAnywhere().when(ofAction("radio")),
		sceneMove().when(ofAction("move")),
		repeat("shots", sceneShot()).when(ofAction("camera")),
		sceneEffect().when(ofAction("effect")),
		repeat("animations", sceneAnimation()).when(ofAction("animation")),
		sceneTimeline().when(ofAction("timeline")),
	)
}

func playerDialogue() *node {
	return group("player_dialogue",
		sub("WED0", wwiseSound("voice")),
		headTracking(),
		sub("DTGT", i32("target_alias")),
		repeat("choices", group("choice",
			sub("ESCE", link("topic", "DIAL")),
			sub("PPST", link("subtype", "KYWD")),
			sub("PNST", link("npc_subtype", "KYWD")),
			sub("PASP", link("start_scene", "SCEN")),
			sub("PAPI", u32("phase")),
			sub("PAPN", text("phase_name")),
			sub("PAQO", unknown(rest)),
			sub("ESCS", link("npc_topic", "DIAL")),
		)),
		sub("ATTR", u32("reacts_to_action")),
		marker("ACBS", "npc_reacts"),
		sub("JAIL", unknown(rest)),
	).startsAnywhere()
}

func sceneMove() *node {
	return group("move",
		marker("DNAM", "no_character_controller"),
		marker("NVCI", "off_navmesh"),
		sub("ALLA", i32("target_alias")),
		sub("REPL", link("target", placedTypes)),
		sub("HNAM", f32("forward")),
		sub("VCLR", f32("sideways")),
		sub("VNML", f32("upward")),
		sub("FLMV", u32("flags").flags("front back right left to-alias to-reference up down")),
	).startsAnywhere()
}

func sceneShot() *node {
	return group("shot",
		sub("CNAM", link("shot", "CAMS")),
		sub("ALLA", link("location", placedTypes)),
		sub("REPL", link("target", placedTypes)),
		sub("HNAM", i32("target_alias")),
		sub("VCLR", i32("location_alias")),
		sub("LVCR", f32("delay").unit("seconds")),
		marker("BTXT", "uses_location"),
		marker("ATXT", "uses_target"),
		marker("VTXT", "uses_location_alias"),
		marker("AIDT", "ignores_collision"),
		marker("MPCD", "uses_target_alias"),
		marker("VNAM", "looks_at_first_person"),
		conditions(),
		closer("XNAM", "end"),
	)
}

func sceneEffect() *node {
	return group("effect",
		sub("REPL", link("image_space_modifier", "IMAD")),
		sub("HNAM", f32("fade_time").unit("seconds")),
		sub("VCLR", f32("strength")),
		sub("BTXT", f32("start_time").unit("seconds")),
		sub("FLMV", u32("flags").flags(`fade-out fade-in white black uses-fader uses-image-space hold-fade uses-sound
			uses-reference uses-alias switches-reference enable disable`)),
		sub("WED0", wwiseSound("sound")),
		conditions(),
		sub("BIPL", link("reference", placedTypes)),
		sub("LVLO", i32("alias")),
	).startsAnywhere()
}

func sceneTimeline() *node {
	return group("timeline",
		sub("TNAM", u32("event").enum(`track-head stop-tracking camera phase-time head-angles eye-angles
			disable-tracking enable-tracking`)),
		sub("SNAM", f32("start_time").unit("seconds")),
		sub("UNAM", oneOf(i32("angle_x").when(is("event", 4, 5)), i32("target_alias"))),
		sub("LNAM", oneOf(i32("angle_y").when(is("event", 4, 5)), i32("location_alias"))),
		sub("CNAM", oneOf(link("shot", "CAMS").when(is("event", 2)), unused(4))),
	)
}

func sceneAnimation() *node {
	return group("animation",
		sub("BNAM", link("idle", "IDLE")),
		sub("STRV", text("subgraph")),
		sub("VCLR", link("body_archetype", "KYWD")),
		sub("FLMV", link("face_archetype", "KYWD")),
		sub("FLAV", link("flavor", "KYWD")),
		marker("QUAL", "uses_dialogue_animation"),
		marker("DOFT", "uses_body_archetype"),
		marker("SOFT", "uses_face_archetype"),
		marker("DPLT", "ends_phase"),
		marker("SPOR", "only_movement"),
		marker("OCOR", "uses_flavor"),
		sub("LVCR", f32("delay").unit("seconds")),
		conditions(),
		sub("ATAC", link("action", "AACT")),
		marker("SHRT", "uses_action"),
		marker("PLRL", "holds_for_event"),
		sub("DTGT", i32("target_alias")),
		sub("ACEP", unknown(rest)),
		closer("XNAM", "end"),
	)
}

func headTracking() *node {
	return group("head_tracking",
		marker("HNAM", "begin"),
		sub("HTID", list("aliases", i32("alias"))),
		marker("FNAM", "force_rotation"),
		marker("PNAM", "rotation_must_complete"),
		closer("HNAM", "end"),
	)
}

func speechChallenge() *node {
	return group("speech_challenge",
		marker("SCSP", "begin"),
		sub("SPMA", list("must_follow", link("scene", "SCEN"))),
		sub("SPEX", list("excluded", link("scene", "SCEN"))),
		sub("SPRK", u16("risk").enum("easy medium hard always")),
		sub("SPRW", u32("reward")),
		marker("SPRP", "repeatable"),
		marker("SPDF", "default"),
		sub("SPPQ", unknown(rest)),
		sub("SPKW", list("all_keywords", link("keyword", "KYWD"))),
		sub("SPKY", list("any_keywords", link("keyword", "KYWD"))),
		sub("SPPK", list("perks", link("perk", "PERK"))),
	)
}

var _ = define("SCCO", "scene collection", fo4, func() members {
	position := func() *node { return subOf("XNAM", "position", i32("x"), i32("y")) }
	return members{
		editorID(),
		sub("QNAM", link("quest", "QUST")),
		repeat("scenes", group("scene", sub("SNAM", link("scene", "SCEN")), position())),
		sub("VNAM", unknown(rest)),
		repeat("positions", position()),
		sub("VNAM", unknown(rest)),
	}
})

// wwiseSound is how Starfield names a sound: by the IDs of two events of its sound engine, or by a record.
func wwiseSound(name string) *node {
	return tuple(name, opaque("start", 16), opaque("stop", 16), link("condition", "CNDF"), link("event", "WWED"))
}
