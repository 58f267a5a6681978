package schema

import (
	"fmt"
	"strings"

	"github.com/byrokit/byrokit/field"
)

// This file holds the objects that stay where they are, and that the player can use.

var _ = define("ACTI", "activator", all, func() members {
	return members{
		sceneryFlags("17=dangerous 20=ignores-interaction 29=child-can-use"),
		fixtureOpening(),
		fixtureProperties(),
		sub("PNAM", color("marker_color")).in(since(skyrim)),
		sub("SNAM", soundForm("looping_sound")).in(before(starfield)),
		sub("VNAM", soundForm("activation_sound")).in(fallouts | skyrims | fo4),
		sub("INAM", soundForm("radio_template")).in(fnv),
		sub("RNAM", link("radio_station", "TACT")).in(fallouts),
		sub("WNAM", link("water", "WATR")).in(fallouts | skyrims | fo4),
		starfieldActivator(),
		sub("XATO", text("activate_text")).in(fnv),
		activation(),
		radioReceiver(),
		conditionsWithCount().in(since(fo4)),
		navmeshGeometry().in(since(fo4)),
	}
})

func fixtureOpening() *node {
	return inline(objectOpening(), displayName(), model(), legacyScript(), destruction())
}

func fixtureProperties() *node {
	return inline(keywords(), actorValues(), nativeTerminal(), forcedLocationTypes())
}

func nativeTerminal() *node { return sub("NTRM", link("terminal", "TERM TMLM")).in(since(fo4)) }

// activation is what activators hand down to furniture, flora and talking activators.
func activation() *node {
	return inline(
		sub("RNAM", prose("activate_text", Strings)).in(skyrims),
		sub("ATTX", prose("activate_text", Strings)).in(since(fo4)),
		sub("RNAM", prose("old_activate_text", Strings)).in(fo4),
		sub("FNAM", u16("flags").flags(`no-displacement ignored-by-sandbox water not-planar radio
			allows-displacement global-probe`)),
		sub("KNAM", link("interaction_keyword", "KYWD")),
		sub("JNAM", u16("activation_angle").unit("degrees")).in(starfield),
		marker("INAM", "inverts_facing").in(starfield),
	).in(since(skyrim))
}

// starfieldActivator is the sounds and water that Starfield's activators hand down as well.
func starfieldActivator() *node {
	return inline(
		sub("WMAT", text("water_material").asset(field.Material)),
		sub("ALSH", wwiseSound("looping_sound")),
		sub("ACSH", wwiseSound("activation_sound")),
		sub("WTFM", link("water", "WATR")),
	).in(starfield)
}

func radioReceiver() *node {
	return subOf("RADR", "radio",
		link("output_model", "SOPM").in(fo4),
		f32("frequency"),
		f32("volume"),
		u8("starts_on").yesNo(),
		mayEnd(),
		u8("no_static").yesNo(),
	).in(since(fo4))
}

var _ = define("TACT", "talking activator", since(fo3), func() members {
	return members{
		headerFlags(`9=on-local-map quest-item 13=no-voice-filter 16=random-animation-start radio-station
			28=not-on-pip-boy 30=continuous`).in(fallouts),
		headerFlags("9=hidden-from-local-map 16=random-animation-start radio-station").in(since(skyrim)),
		fixtureOpening(),
		fixtureProperties(),
		sub("PNAM", color("marker_color")).in(since(skyrim)),
		sub("SNAM", soundForm("looping_sound")).in(before(starfield)),
		starfieldActivator(),
		activation(),
		sub("VNAM", link("voice", "VTYP")),
		sub("INAM", soundForm("radio_template")).in(fnv),
	}
})

var _ = define("CONT", "container", all, func() members {
	return members{
		sceneryFlags(""),
		objectOpening(),
		displayName(),
		model(),
		legacyScript(),
		sub("XFLG", unknown(rest).named("extra_flags")).in(starfield),
		inventory(),
		destruction(),
		subOf("DATA", "data",
			u8("flags").flags("sounds-with-animation respawns shows-owner"),
			mayEnd().in(starfield),
			f32("weight"),
		),
		fixtureProperties().in(since(fo4)),
		inline(modSlots(), objectTemplate()).in(starfield),
		inline(sub("SNAM", soundForm("open_sound")), sub("QNAM", soundForm("close_sound"))).in(before(starfield)),
		inline(sub("WED0", wwiseSound("open_sound")), sub("WED1", wwiseSound("close_sound"))).in(starfield),
		sub("RNAM", soundForm("looping_sound")).in(fnv),
		sub("TNAM", soundForm("take_all_sound")).in(fo4),
		sub("ONAM", link("allowed_items", "FLST")).in(since(fo4)),
	}
})

var _ = define("DOOR", "door", all, func() members {
	return members{
		sceneryFlags(""),
		fixtureOpening(),
		fixtureProperties().in(since(fo4)),
		inline(
			sub("SNAM", soundForm("open_sound")),
			sub("ANAM", soundForm("close_sound")),
			sub("BNAM", soundForm("looping_sound")),
		).in(before(starfield)),
		inline(
			sub("DOSH", wwiseSound("open_sound")),
			sub("DCSH", wwiseSound("close_sound")),
			sub("DLSH", wwiseSound("looping_sound")),
		).in(starfield),
		sub("FNAM", u8("flags").flags(`oblivion-gate automatic hidden minimal-use sliding shut-in-combat-search
			no-destination-text`)),
		sub("ONAM", prose("open_text", Strings)).in(since(fo4)),
		sub("CNAM", prose("close_text", Strings)).in(since(fo4)),
		repeat("random_destinations", sub("TNAM", link("destination", "CELL WRLD"))).keyedBy(""),
		inline(
			loudnessIn("DEVT"),
			sub("ANAM", u32("facing_axis").enum("x y by-bounds")),
			navmeshGeometry(),
		).in(starfield),
	}
})

var _ = define("FLOR", "flora", oblivion|since(skyrim), func() members {
	return members{
		fixtureOpening(),
		fixtureProperties(),
		sub("PNAM", color("marker_color")).in(since(skyrim)),
		starfieldActivator(),
		activation(),
		harvest(),
		inline(
			modSlots(),
			objectTemplate(),
			sub("ANAM", link("harvest_action", "KYWD")),
			sub("BNAM", f32("damage_to_harvest")),
			sub("FMAH", f32("max_yield")),
			sub("FMIH", f32("min_yield")),
			sub("FMAG", link("max_yield_global", "GLOB")),
			sub("FMIG", link("min_yield_global", "GLOB")),
			sub("FLXP", link("explosion", "EXPL")),
			sub("FHLS", wwiseSound("harvesting_sound")),
		).in(starfield),
	}
})

// harvest is what a plant gives, with the chance in each season.
func harvest() *node {
	return inline(
		sub("PFIG", link("produce", "")),
		sub("SNAM", soundForm("harvest_sound")).in(skyrims|fo4),
		sub("PFHS", wwiseSound("harvest_sound")).in(starfield),
		subOf("PFPC", "chances", byteValues("spring summer autumn winter")),
	)
}

const furnitureSides = "front behind right left above"

var _ = define("FURN", "furniture", all, func() members {
	return members{
		headerFlags("10=quest-item 16=random-animation-start 29=child-can-use").in(before(skyrim)),
		headerFlags(furnitureHeaderFlags + " 25=obstacle").in(skyrims),
		headerFlags(furnitureHeaderFlags + " 2=has-container 25=power-armor").in(since(fo4)),
		fixtureOpening(),
		furnitureParts(),
	}
})

// Starfield's terminal is a piece of furniture that opens a menu.
var _ = define("TERM", "terminal", starfield, func() members {
	return members{
		objectOpeningWith(numberedFragments()),
		sub("DNAM", link("menu", "TMLM")),
		sub("NAM1", u8("theme")),
		displayName(),
		model(),
		destruction(),
		furnitureParts(),
	}
})

func furnitureParts() *node {
	return inline(
		fixtureProperties(),
		sub("PNAM", color("marker_color")).in(since(skyrim)),
		sub("WNAM", link("water", "WATR")).in(fo4),
		starfieldActivator(),
		activation(),
		radioReceiver().in(starfield),
		inline(conditionsWithCount(), inventory()).in(since(fo4)),
		activeMarkers(),
		sub("GNAM", u16("seated_activation_angle").unit("degrees")).in(starfield),
		subOf("WBDT", "workbench",
			u8("kind").enum(`none create-object weapons enchanting enchanting-experiment alchemy alchemy-experiment
				armor power-armor robots`),
			mayEnd(),
			i8("skill").enum(`-1=none 6=one-handed two-handed archery block smithing heavy-armor light-armor
				pickpocket lockpicking sneak alchemy speech alteration conjuration destruction illusion restoration
				enchanting`),
		).in(since(skyrim)),
		inline(
			sub("NAM1", link("associated_form", "SPEL ARMO WEAP PERK HAZD")).in(before(starfield)),
			sub("NAM1", link("associated_form", "")).in(starfield),
			sub("FTMP", link("template", "FURN")).in(starfield),
			repeat("markers", group("marker",
				sub("ENAM", i32("index")),
				subOf("NAM0", "disabled", unused(2), u16("sides").flags(furnitureSides)),
				sub("FNMK", link("keyword", "KYWD")),
			)),
			repeat("entry_points", subOf("FNPR", "entry_point",
				u16("poses").flags("sit lie lean"),
				u16("sides").flags(furnitureSides),
			)),
			sub("XMRK", meshPath("marker_model")),
		).in(since(skyrim)),
		interactionPoints().in(since(fo4)),
		inline(
			sub("NNAM", list("marker_models", tuple("marker", text("name"), meshPath("path")))),
			repeat("instance_data", sub("STRV", text("name"))),
		).in(starfield),
		inline(modSlots(), objectTemplate(), navmeshGeometry()).in(since(fo4)),
	)
}

const furnitureHeaderFlags = `7=perch 15=has-distant-lod random-animation-start 23=marker 28=must-exit-to-talk
	child-can-use`

// activeMarkers says which of the markers in a model can be used.
func activeMarkers() *node {
	markers := func(count int, others string) *node {
		var names strings.Builder
		for i := range count {
			fmt.Fprintf(&names, "marker-%d ", i)
		}
		return sub("MNAM", u32("active_markers").flags(names.String()+others))
	}
	return inline(
		markers(30, "seat bed").in(before(skyrim)),
		markers(24, "25=no-activation perch must-exit-to-talk 30=seat bed").in(skyrims),
		markers(22, `awake-sounds weapon-drawn animates-when-full no-activation perch must-exit-to-talk
			static-avoid-node 30=has-model bed`).in(since(fo4)),
	)
}
