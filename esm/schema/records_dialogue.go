package schema

const (
	oldTopicTypes   = "topic conversation combat persuasion detection service miscellaneous radio"
	topicCategories = "player command scene combat favor detection service miscellaneous"
)

var _ = define("DIAL", "dialogue topic", before(skyrim), func() members {
	return members{
		editorID(),
		repeat("quests", group("quest",
			sub("QSTI", link("quest", "QUST")),
			sharedResponses(link("response", "INFO")),
		)).keyedBy("quest"),
		repeat("removed_quests", sub("QSTR", link("quest", "QUST"))).keyedBy(""),
		sharedResponses(unused(4).named("response")), // left behind by a quest that is gone
		displayName(),
		sub("PNAM", f32("priority")).in(fallouts),
		sub("TDUM", prose("low_intelligence_name", Strings)).in(fnv),
		subOf("DATA", "data",
			u8("type").enum(oldTopicTypes),
			mayEnd(),
			u8("flags").flags("rumors top-level").in(fallouts),
		),
	}
})

func sharedResponses(response *node) *node {
	return repeat("shared_responses", group("shared", sub("INFC", response), sub("INFX", i32("index")))).in(fallouts)
}

var _ = define("DIAL", "dialogue topic", since(skyrim), func() members {
	return members{
		headerFlags("14=partial"),
		editorID(),
		components(),
		displayName(),
		sub("PNAM", f32("priority")),
		sub("BNAM", link("branch", "DLBR")),
		sub("QNAM", link("quest", "QUST")),
		sub("KNAM", link("keyword", "KYWD")).in(since(fo4)),
		sub("ANAM", link("affinity_event", "AFFE")).in(starfield),
		subOf("DATA", "data",
			u8("flags").flags("do-all-before-repeating"),
			u8("category").enum(topicCategories),
			u16("subtype_index"), // shifts between versions of a game, so SNAM is what counts
		),
		sub("SNAM", topicSubtype("subtype")),
		sub("TIFL", list("responses", link("response", "INFO"))).in(starfield),
		sub("TIFC", u32("response_count").derived()), // counts the records in the topic's group
	}
})

// topicSubtype is four letters that say when a topic is spoken, such as HELO.
func topicSubtype(name string) *node { return chars(name, 4) }

var _ = define("DLBR", "dialogue branch", since(skyrim), func() members {
	return members{
		editorID(),
		sub("QNAM", link("quest", "QUST")),
		sub("TNAM", u32("category").enum(topicCategories)),
		sub("DNAM", u32("flags").flags("top-level blocking exclusive")),
		sub("SNAM", link("first_topic", "DIAL")),
	}
})

var _ = define("DLVW", "dialogue view", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("QNAM", link("quest", "QUST")),
		repeat("branches", sub("BNAM", link("branch", "DLBR"))),
		repeat("topics", sub("TNAM", link("topic", "DIAL"))),
		sub("ENAM", u32("category").enum(topicCategories)),
		sub("DNAM", u8("show_all_text").yesNo()),
	}
})

var _ = define("INFO", "dialogue response", before(skyrim), func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			u8("type").enum(oldTopicTypes),
			u8("next_speaker").enum("target self either"),
			mayEnd(),
			u8("flags").flags("goodbye random say-once run-immediately refusal random-end rumor speech-challenge"),
			u8("more_flags").flags("once-a-day always-darken 4=low-intelligence high-intelligence").in(fallouts),
		),
		sub("QSTI", link("quest", "QUST")),
		sub("TPIC", link("topic", "DIAL")),
		sub("PNAM", link("previous", "INFO")),
		repeat("added_topics", sub("NAME", link("topic", "DIAL"))),
		spokenLines(),
		conditions(),
		repeat("choices", sub("TCLT", link("topic", "DIAL"))),
		repeat("linked_from", sub("TCLF", link("topic", "DIAL"))),
		repeat("follow_ups", sub("TCFU", link("response", "INFO"))).in(fnv),
		embeddedScript("script"),
		inline(
			marker("NEXT", "next"),
			embeddedScript("end_script"),
			sub("SNDD", link("sound", "SOUN")),
			sub("RNAM", prose("prompt", Strings)),
			sub("ANAM", link("speaker", "NPC_ CREA TACT")),
			sub("KNAM", link("skill_or_perk", "AVIF PERK")),
			sub("DNAM", u32("challenge").enum("none very-easy easy average hard very-hard")),
		).in(fallouts),
	}
})

var _ = define("INFO", "dialogue response", skyrims, func() members {
	const flags = `goodbye random say-once needs-activation refusal random-end invisible-continue walk-away
		walk-away-invisible force-subtitle move-while-greeting no-lip-file needs-post-processing audio-output-override
		spends-favor-points`
	return members{
		headerFlags("13=actor-changed"),
		editorID(),
		eventFragments(),
		subOf("DATA", "old_data",
			u16("category").enum(topicCategories),
			u16("flags").flags(flags),
			mayEnd(),
			f32("reset_time").unit("days"),
		),
		subOf("ENAM", "data", u16("flags").flags(flags), responseResetTime()),
		sub("TPIC", link("topic", "DIAL")),
		sub("PNAM", link("previous", "INFO")),
		sub("CNAM", u8("favor_level").enum("none small medium large")),
		repeat("choices", sub("TCLT", link("topic", "DIAL INFO"))),
		sub("DNAM", link("shared_response", "INFO")),
		spokenLines(),
		conditions(),
		repeat("old_scripts", group("script",
			sub("SCHR", unused(rest).named("header")),
			sub("SCDA", unused(rest).named("compiled")),
			sub("SCTX", unused(rest).named("source")),
			sub("QNAM", link("quest", "")),
			repeat("references", sub("SCRO", unused(rest).named("reference"))),
			marker("NEXT", "next"),
		).startsAnywhere()),
		sub("RNAM", prose("prompt", Strings)),
		sub("ANAM", link("speaker", "NPC_ TACT")),
		sub("TWAT", link("walk_away_topic", "DIAL")),
		sub("ONAM", link("audio_output", "SOPM")),
	}
})

var _ = define("INFO", "dialogue response", since(fo4), func() members {
	isGroup := func(s scope) bool { return s.header().Flags&(1<<6) != 0 }
	return members{
		headerFlags("6=response-group exclude-from-export 13=actor-changed"),
		editorID(),
		eventFragments(),
		components(),
		subOf("ENAM", "data",
			oneOf(
				u16("flags").flags(`1=random 3=children-need-activation 5=random-end 8=children-keep-own-reset
					children-random 11=may-repeat-early`).when(isGroup),
				u16("flags").flags(`start-scene-on-end random say-once needs-activation 5=random-end end-running-scene
					force-greet player-address force-subtitle move-while-greeting no-lip-file needs-post-processing
					audio-output-override has-capture`).in(fo4),
				u16("flags").flags(`start-scene-on-end random say-once needs-activation 5=random-end end-running-scene
					needs-review player-address 10=move-while-greeting no-lip-file never-grayed audio-output-override
					has-capture`).in(starfield),
			),
			responseResetTime(),
		),
		sub("TPIC", link("topic", "DIAL")),
		sub("PNAM", link("previous", "INFO")),
		sub("DNAM", link("shared_response", "INFO")),
		sub("GNAM", link("group", "INFO")),
		sub("IOVR", text("voice_file_name")),
		spokenLines(),
		conditions(),
		sub("RNAM", prose("prompt", Strings)),
		sub("ANAM", link("speaker", "NPC_ TACT")),
		sub("TSCE", link("start_scene", "SCEN")),
		sub("INTV", unknown(rest)),
		sub("WED0", wwiseSound("sound")).in(starfield),
		inline(
			sub("ALFA", i32("forced_alias")),
			sub("ONAM", link("audio_output", "SOPM")),
			sub("GREE", u32("greet_distance")),
		).in(fo4),
		sub("TIQS", stagesToSet()),
		sub("NAM0", text("start_phase")),
		sub("INCC", u32("challenge").enum(`none easy medium hard always-succeeds easy-repeatable medium-repeatable
			hard-repeatable`)).in(fo4),
		sub("MODQ", link("reset_global", "GLOB")),
		sub("INAM", subtitlePriority()),
		inline(
			sub("COCT", unknown(rest)),
			sub("NAM8", link("affinity_event", "AFFE")),
			sub("SCSP", link("speech_challenge", "SPCH")),
			sub("PERK", link("perk", "PERK")),
		).in(starfield),
	}
})

// responseResetTime is how long a response rests after it was said. Its greatest value is one day.
func responseResetTime() *node { return u16("reset_time").unit("1/65535 days") }

func stagesToSet() *node { return tuple("set_stage", i16("on_begin"), i16("on_end")) }

func subtitlePriority() *node { return u32("subtitle_priority").enum("low normal high force") }

func emotion() *node {
	const shared = "neutral anger disgust fear sad happy surprise "
	return oneOf(
		u32("emotion").enum(shared+"pained").in(before(skyrim)),
		u32("emotion").enum(shared+"puzzled").in(since(skyrim)),
	)
}

// spokenLines is what a response says, one subtitle at a time.
func spokenLines() *node {
	return repeat("lines", group("line",
		subOf("TRDT", "data",
			emotion(),
			i32("emotion_strength"),
			unused(4),
			u8("number"),
			unused(3),
			inline(
				mayEnd(),
				link("sound", "SOUN SNDR"),
				u8("flags").flags("use-emotion-animation"),
				unused(3),
			).in(since(fo3)),
		).in(before(fo4)),
		subOf("TRDA", "data",
			link("emotion", "KYWD"),
			u8("number"),
			link("sound", "SNDR"),
			unknown(1),
			mayEnd(),
			u16("interrupt_at").unit("percent"),
			i32("camera_target_alias"),
			i32("camera_location_alias"),
		).in(fo4),
		inline(
			subOf("TRDA", "data", link("emotion", "KYWD"), u32("voice_file_id"), f32("emotion_end")),
			repeat("voices", subOf("TROT", "voice", link("voice_type", "VTYP"), f32("emotion_end"))),
		).in(starfield),
		sub("NAM1", prose("text", ILStrings)),
		sub("NAM2", text("notes")),
		sub("NAM3", text("edits")).in(since(fo3)),
		sub("NAM4", text("lip_text")).in(since(fo4)),
		sub("SNAM", link("speaker_idle", "IDLE")).in(fallouts|skyrims|fo4),
		sub("LNAM", link("listener_idle", "IDLE")).in(fallouts|skyrims|fo4),
		sub("TNAM", u16("interrupt_at").unit("percent")).in(fo4),
		sub("NAM9", opaque("text_hash", rest)).in(since(fo4)),
		sub("SRAF", link("camera_path", "CPTH")).in(fo4),
		marker("WZMD", "stop_on_scene_end").in(fo4),
		inline(sceneAnimation(), headTracking(), sub("RVSH", wwiseSound("sound"))).in(starfield),
	))
}

var _ = define("VTYP", "voice type", since(fo3), func() members {
	return members{
		editorID(),
		sub("DNAM", u8("flags").flags("allow-default-dialogue female")),
		sub("ANAM", link("face_archetype", "KYWD")).in(starfield),
		sub("PNAM", u8("pronoun").enum("unspecified he she they")).in(starfield),
	}
})

var _ = define("SPCH", "speech challenge", starfield, func() members {
	return members{
		editorID(),
		sub("SPWI", i16("stage_if_won")),
		sub("SPLO", i16("stage_if_lost")),
		marker("SRAN", "scenes_in_order"),
		marker("SGEN", "scenes_need_keywords"),
		sub("SPQU", link("quest", "QUST")),
		keywords(),
		sub("SPMA", list("scenes", link("scene", "SCEN"))),
		sub("DIFF", u16("difficulty").enum("easy medium hard")),
	}
})
