package schema

import "fmt"

// This file holds what is put on the player's screen: messages, terminals, notes, loading screens and camera shots.

var _ = define("MESG", "message", since(fo3), func() members {
	oldButtons := inline()
	for i := range 10 {
		oldButtons.members = append(oldButtons.members, sub(fmt.Sprint("NAM", i), unused(rest)))
	}
	return members{
		editorID(),
		components(),
		description(),
		displayName(),
		sub("INAM", link("menu_icon", "MICN")),
		oldButtons.in(fallouts),
		sub("QNAM", link("quest", "QUST")).in(since(skyrim)),
		icons().in(starfield),
		sub("DNAM", u32("flags").flags("message-box auto-display")).in(before(fo4)),
		sub("DNAM", u32("flags").flags("message-box delay-display allow-back-out")).in(since(fo4)),
		sub("TNAM", u32("display_time").unit("seconds")),
		sub("SNAM", text("animation_file")).in(since(fo4)),
		sub("BNAM", i32("back_out_button")).in(starfield),
		sub("NNAM", prose("short_name", Strings)).in(since(fo4)),
		repeat("buttons", group("button",
			sub("ITXT", prose("text", Strings)),
			sub("IBIN", text("event")).in(starfield),
			conditions(),
			sub("DODT", link("reference", placedTypes)).in(starfield),
		).startsAnywhere()),
	}
})

var _ = define("TERM", "terminal", fallouts, func() members {
	return members{
		headerFlags("10=quest-item 16=random-animation-start"),
		editorID(),
		bounds(),
		displayName(),
		model(),
		legacyScript(),
		destruction(),
		description(),
		sub("SNAM", link("looping_sound", "SOUN")),
		sub("PNAM", link("password", "NOTE")),
		subOf("DNAM", "data",
			u8("difficulty").enum("very-easy easy average hard very-hard needs-key"),
			u8("flags").flags("levelled unlocked alternate-colors hide-welcome-with-image"),
			u8("server"),
			mayEnd(),
			unused(1),
		),
		repeat("menu", group("item",
			sub("ITXT", prose("text", Strings)),
			sub("RNAM", prose("result", Strings)),
			sub("ANAM", u8("flags").flags("add-note redraw")),
			sub("INAM", link("note", "NOTE")),
			sub("TNAM", link("submenu", "TERM")),
			embeddedScript("script"),
			conditions(),
		).startsAnywhere()),
	}
})

var _ = define("TERM", "terminal", fo4, func() members {
	return members{
		headerFlags("15=has-distant-lod random-animation-start"),
		editorID(),
		numberedFragments(),
		bounds(),
		sub("PTRN", link("preview_transform", "TRNS")),
		sub("NAM0", prose("heading", Strings)),
		sub("WNAM", prose("welcome", Strings)),
		displayName(),
		model(),
		destruction(),
		keywords(),
		actorValues(),
		sub("PNAM", color("marker_color")),
		sub("SNAM", link("looping_sound", "SNDR")),
		sub("FNAM", u16("flags")),
		inventory(),
		sub("MNAM", u32("active_markers")),
		sub("WBDT", unused(rest).named("workbench")),
		sub("XMRK", meshPath("marker_model")),
		interactionPoints(),
		sub("BSIZ", u32("body_count").counts("body")),
		repeat("body", group("item", sub("BTXT", prose("text", Strings)), conditions())),
		sub("ISIZ", u32("menu_count").counts("menu")),
		repeat("menu", group("item",
			sub("ITXT", prose("text", Strings)),
			sub("RNAM", prose("result", Strings)),
			sub("ANAM", u8("type").enum("4=submenu return-to-top redraw 8=show-text 16=show-image")),
			sub("ITID", u16("id")),
			sub("UNAM", prose("shown_text", Strings)),
			sub("VNAM", texturePath("image")),
			sub("TNAM", link("submenu", "TERM")),
			conditions(),
		).startsAnywhere()),
	}
})

// interactionPoints are the places where an actor stands or sits to use a terminal or a piece of furniture.
func interactionPoints() *node {
	return sub("SNAM", list("interaction_points", tuple("point",
		vector("offset"),
		f32("heading").unit("radians"),
		link("keyword", "KYWD"),
		inline(u8("entries").flags("front behind right left other"), unused(3)).when(fromVersion(125)),
		inline(mayEnd(), u8("exits").flags("front behind right left other"), unused(3)).in(starfield),
	)))
}

var _ = define("TMLM", "terminal menu", starfield, func() members {
	return members{
		editorID(),
		numberedFragments(),
		components(),
		displayName(),
		sub("TMVT", u32("kind").enum("folder document")),
		sub("DNAM", u8("flags").flags("can-be-desktop long-buttons")),
		sub("SNAM", u32("style").enum("windows kiosk")),
		sub("INAM", prose("heading", Strings)),
		sub("BSIZ", u32("body_count").counts("body")),
		repeat("body", group("item",
			sub("BTXT", prose("text", Strings)),
			conditions(),
			sub("TPLT", u8("is_template").yesNo()),
		)),
		sub("ISIZ", u32("menu_count").counts("menu")),
		repeat("menu", group("item",
			sub("ITXT", prose("text", Strings)),
			sub("ISTX", prose("short_text", Strings)),
			subOf("ISET", "data",
				u16("type").enum("show-text submenu return-to-top go-back redraw show-book"),
				unused(2),
				u8("flags").flags("template starts-open replaces-text new-window"),
				unused(3),
			),
			sub("ITID", u16("id")),
			doorLock(),
			sub("UNAM", prose("shown_text", Strings)),
			sub("TNAM", link("submenu", "TMLM")),
			sub("BNAM", link("book", "BOOK")),
			conditions(),
		)),
	}
})

var _ = define("NOTE", "note", fallouts|fo4, func() members {
	return members{
		objectOpening(),
		displayName(),
		model(),
		icons(),
		handlingSounds(),
		inline(
			sub("DATA", u8("type").enum("sound text image voice")),
			repeat("quests", sub("ONAM", link("quest", "QUST"))).keyedBy(""),
			sub("XNAM", texturePath("image")),
			sub("TNAM", oneOf(link("topic", "DIAL").when(is("type", 3)), prose("text", Strings))),
			sub("SNAM", oneOf(link("speaker", "NPC_ CREA").when(is("type", 3)), link("sound", "SOUN"))),
		).in(fallouts),
		inline(
			sub("DNAM", u8("type").enum("sound voice program terminal")),
			valueAndWeight(),
			sub("SNAM", pick(typeName, cases{
				"sound":    link("sound", "SNDR"),
				"voice":    link("scene", "SCEN"),
				"terminal": link("terminal", "TERM"),
				"":         unused(4),
			})),
			sub("PNAM", text("program")),
		).in(fo4),
	}
})

var _ = define("LSCR", "loading screen", before(fo76), func() members {
	return members{
		headerFlags("10=in-main-menu 15=no-rotation").in(since(fo3)),
		editorID(),
		icons(),
		sub("DESC", prose("description", Strings)),
		repeat("locations", subOf("LNAM", "location",
			link("place", "CELL WRLD"),
			inline(link("world", "WRLD"), i16("y"), i16("x")).in(oblivion|fnv),
			unused(8).in(fo3),
		)).in(before(skyrim)),
		sub("WMI1", link("type", "LSCT")).in(fnv),
		inline(
			conditions(),
			sub("NNAM", link("object", "STAT SCOL MSTT")),
			sub("TNAM", link("transform", "TRNS")).in(fo4),
			sub("SNAM", f32("scale")).in(skyrims),
			subOf("RNAM", "rotation", i16("x").unit("degrees"), i16("y").unit("degrees"), i16("z").unit("degrees")).
				in(skyrims),
			subOf("ONAM", "rotation_limits", i16("min").unit("degrees"), i16("max").unit("degrees")),
			sub("XNAM", vector("offset")).in(skyrims),
			subOf("ZNAM", "zoom", f32("min"), f32("max")).in(fo4),
			sub("MOD2", meshPath("camera_path")),
		).in(since(skyrim)),
	}
})

var _ = define("LSCT", "loading screen type", fnv, func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			u32("type").enum("none experience objective tip statistics"),
			u32("x"),
			u32("y"),
			u32("width"),
			u32("height"),
			f32("orientation").unit("radians"),
			u32("font"),
			floatColor("color"),
			u32("alignment").enum("1=left center 4=right"),
			unknown(20),
			u32("second_font"),
			floatColor("second_color"),
			unknown(4),
			u32("statistics"),
		),
	}
})

var _ = define("CPTH", "camera path", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		conditions(),
		sub("ANAM", treePosition("CPTH")),
		sub("DATA", u8("flags").flags("no-zoom zoom-by-shot-list dynamic-times 6=random needs-no-shots")),
		repeat("shots", sub("SNAM", link("shot", "CAMS"))),
	}
})

var _ = define("CAMS", "camera shot", fallouts|skyrims|fo4, func() members {
	const subjects = "attacker projectile target lead-actor"
	return members{
		editorID(),
		model(),
		conditions().in(fo4),
		subOf("DATA", "data",
			u32("action").enum("shoot fly hit zoom"),
			u32("location").enum(subjects),
			u32("target").enum(subjects),
			u32("flags").flags(`follow-location face-target ignore-bone first-person no-tracer start-at-zero
				keep-location-spring keep-target-spring`),
			tuple("time_multipliers", f32("player"), f32("target"), f32("world")),
			f32("max_time").unit("seconds"),
			f32("min_time").unit("seconds"),
			mayEnd(),
			f32("target_between_actors").unit("percent"),
			f32("near_target_distance").in(since(skyrim)),
			inline(f32("location_spring"), f32("target_spring"), vector("rotation_offset")).in(fo4),
		),
		sub("MNAM", link("image_space_modifier", "IMAD")),
	}
})
