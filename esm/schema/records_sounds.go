package schema

import (
	"strings"

	"github.com/byrokit/byrokit/field"
)

func soundPath(name string) *node { return text(name).asset(field.Sound) }

func musicPath(name string) *node { return text(name).asset(field.Music) }

var _ = define("SOUN", "sound", before(skyrim), func() members {
	return members{
		editorID(),
		bounds(),
		sub("FNAM", soundPath("path")), // or a folder, from which the game picks a file
		sub("RNAM", u8("chance").unit("percent")).in(fnv),
		subOf("SNDD", "old_data", soundPlayback()).in(oblivion),
		subOf("SNDX", "data", soundPlayback()).in(oblivion),
		inline(
			subOf("SNDD", "data",
				soundPlayback(),
				array("attenuation_curve", 5, i16("point")),
				i16("reverb_attenuation"),
				i32("priority"),
				i32("loop_begin"),
				i32("loop_end"),
			),
			subOf("SNDX", "old_data", soundPlayback()),
			sub("ANAM", array("attenuation_curve", 5, i16("point"))),
			sub("GNAM", i16("reverb_attenuation")),
			sub("HNAM", i32("priority")),
		).in(fallouts),
	}
})

func soundPlayback() *node {
	const flags = "random-pitch play-at-random ignore-environment random-location loop menu flat low-frequency "
	return inline(
		u8("min_distance").unit("5 units"),
		u8("max_distance").unit("100 units"),
		i8("pitch").unit("percent"),
		unused(1),
		inline(u16("flags").flags(flags), unused(2)).in(oblivion),
		u32("flags").flags(flags+"dialogue fast-envelope slow-envelope flat-radius mute-underwater random-start").
			in(fallouts),
		mayEnd(),
		soundAttenuation("attenuation"),
		u8("stop_time").unit("1/256 days"),
		u8("start_time").unit("1/256 days"),
	)
}

func soundAttenuation(name string) *node { return i16(name).unit("0.01 dB") }

var _ = define("SOUN", "sound marker", skyrims|fo4, func() members {
	return members{
		editorID(),
		bounds(),
		sub("FNAM", text("old_path")).in(skyrims),
		sub("SNDD", unused(rest).named("old_data")).in(skyrims),
		sub("SDSC", link("sound", "SNDR")),
		subOf("REPT", "repeat",
			f32("min_time").unit("seconds"),
			f32("max_time").unit("seconds"),
			mayEnd(),
			u8("stacks").yesNo(),
		).in(fo4),
	}
})

var _ = define("SNDR", "sound descriptor", skyrims|fo4, func() members {
	const automaticWeapon = 0xED157AE3
	return members{
		editorID(),
		sub("NNAM", text("notes")).in(fo4),
		sub("CNAM", u32("type").enum("0x1EEF540A=standard 0x54651A43=compound 0xED157AE3=automatic-weapon")),
		sub("GNAM", link("category", "SNCT")),
		sub("SNAM", link("alternate_for", "SNDR")),
		repeat("files", sub("ANAM", soundPath("path"))),
		sub("ONAM", link("output", "SOPM")),
		sub("FNAM", unknown(rest)).in(skyrims),
		conditions(),
		subOf("LNAM", "playback",
			unknown(1),
			u8("looping").enum("none 0x08=loop 0x10=fast-envelope 0x20=slow-envelope"),
			u8("sidechain"),
			u8("rumble"),
		),
		sub("BNAM", oneOf(
			link("base", "SNDR").when(is("type", automaticWeapon)).in(fo4),
			tuple("data",
				i8("pitch").unit("percent"),
				i8("pitch_variance").unit("percent"),
				u8("priority"),
				u8("volume_variance").unit("dB"),
				soundAttenuation("attenuation"),
			),
		)),
		inline(
			repeat("parts", sub("DNAM", link("sound", "SNDR"))),
			sub("ITMC", u32("fire_rate_count").counts("fire_rates")),
			repeat("fire_rates", group("rate",
				marker("ITMS", "begin"),
				sub("INTV", u32("rounds_per_minute")),
				sub("FNAM", soundPath("path")),
				closer("ITME", "end"),
			)).keyedBy("rounds_per_minute"),
		).in(fo4),
	}
})

var _ = define("SNCT", "sound category", skyrims|fo4, func() members {
	return members{
		editorID(),
		displayName(),
		sub("FNAM", u32("flags").flags(`mute-underwater in-menu ignore-time-scale pause-in-menus fade-in-menus
			no-player-output pause-in-start-menu`)),
		sub("PNAM", link("parent", "SNCT")),
		sub("ONAM", link("slider", "SNCT")).in(fo4),
		sub("VNAM", u16("volume").unit("1/65535")),
		sub("UNAM", u16("default_slider").unit("1/65535")),
		sub("MNAM", f32("min_pitch")).in(fo4),
		sub("CNAM", f32("sidechain_multiplier")).in(fo4),
	}
})

var _ = define("SOPM", "sound output model", skyrims|fo4, func() members {
	speakers := byteValues("left right center low_frequency rear_left rear_right side_left side_right")
	return members{
		editorID(),
		subOf("NAM1", "data",
			u8("flags").flags(`attenuates rumbles doppler distance-delay player on-controller ducks-others
				never-ducked`),
			unused(2),
			u8("reverb").unit("percent"),
		),
		sub("FNAM", unused(rest).named("old_flags")).in(skyrims),
		sub("MNAM", u32("type").enum("positional by-speaker")),
		sub("CNAM", unknown(rest)).in(skyrims),
		sub("SNAM", unknown(rest)).in(skyrims),
		sub("VNAM", soundAttenuation("attenuation")).in(fo4),
		sub("ONAM", array("channels", 3, tuple("channel", speakers))),
		subOf("ANAM", "falloff",
			unused(4),
			floatRange("distance"),
			array("curve", 5, u8("point")),
			unused(3),
		),
		subOf("ATTN", "fades",
			floatRange("in_distance"),
			floatRange("out_distance"),
			array("in_curve", 4, u8("point")),
			array("out_curve", 4, u8("point")),
		).in(fo4),
		sub("ENAM", link("effect_chain", "AECH")).in(fo4),
	}
})

func reverbClass() *node { return u32("reverb_class").enum("default a b c d e") }

var _ = define("REVB", "reverb", skyrims|fo4, func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			u16("decay_time").unit("milliseconds"),
			u16("high_frequency").unit("Hz"),
			i8("room_filter"),
			i8("room_high_filter"),
			i8("reflections"),
			i8("amplitude"),
			u8("high_decay_ratio").unit("percent"),
			u8("reflection_delay"),
			u8("reverb_delay").unit("milliseconds"),
			u8("diffusion").unit("percent"),
			u8("density").unit("percent"),
			unused(1),
		),
		sub("ANAM", reverbClass()).in(fo4),
	}
})

var _ = define("ASPC", "acoustic space", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		bounds(),
		sub("SNAM", soundForm("sound")),
		inline(
			sub("SNAM", soundForm("afternoon_sound")),
			sub("SNAM", soundForm("dusk_sound")),
			sub("SNAM", soundForm("night_sound")),
			sub("SNAM", soundForm("crowd_sound")),
			sub("WNAM", u32("crowd_size")),
		).in(fnv),
		sub("RDAT", link("region", "REGN")),
		sub("ANAM", u32("environment").enum(`none default generic padded-cell room bathroom living-room stone-room
			auditorium concert-hall cave arena hangar carpeted-hallway hallway stone-corridor alley forest city
			mountains quarry plain parking-lot sewer-pipe underwater small-room medium-room large-room medium-hall
			large-hall plate`)).in(fallouts),
		sub("BNAM", link("reverb", "REVB")).in(since(skyrim)),
		sub("INAM", u32("interior").yesNo()).in(fnv),
		sub("XTRI", u8("interior").yesNo()).in(fo4),
		sub("WNAM", soundAttenuation("weather_attenuation")).in(fo4),
	}
})

var _ = define("AECH", "audio effect chain", fo4, func() members {
	return members{
		editorID(),
		repeat("effects", group("effect",
			sub("KNAM", u32("type").enum("0x864804BE=overdrive 0xEF575F7F=filter 0x18837B4F=delay")),
			subOf("DNAM", "data",
				u32("enabled").yesNo(),
				pick(typeName, cases{
					"overdrive": tuple("overdrive", floats("input_gain output_gain upper_threshold lower_threshold")),
					"filter": tuple("filter",
						f32("frequency").unit("Hz"),
						f32("q"),
						u32("mode").enum("high-pass low-pass band-pass notch"),
					),
					"delay": tuple("delay", f32("feedback"), f32("wet_mix"), u32("time").unit("milliseconds")),
					"":      unknown(rest),
				}),
			),
		)),
	}
})

var _ = define("KSSM", "sound keyword mapping", fo4, func() members {
	return members{
		editorID(),
		sub("DNAM", link("sound", "SNDR")),
		sub("ENAM", link("exterior_tail", "SNDR")),
		sub("VNAM", link("vats_sound", "SNDR")),
		sub("TNAM", f32("vats_threshold")),
		repeat("keywords", sub("KNAM", link("keyword", "KYWD"))).keyedBy(""),
		repeat("tails", subOf("RNAM", "tail", reverbClass(), link("sound", "SNDR"))).keyedBy("reverb_class"),
	}
})

var _ = define("SCSN", "audio category snapshot", fo4, func() members {
	return members{
		editorID(),
		sub("PNAM", u16("priority")),
		repeat("volumes", subOf("CNAM", "volume", link("category", "SNCT"), f32("multiplier"))).keyedBy("category"),
	}
})

var _ = define("STAG", "animation sound tags", fo4, func() members {
	return members{
		editorID(),
		repeat("sounds", subOf("TNAM", "sound", link("sound", "SNDR"), text("action"))),
	}
})

var _ = define("MUSC", "music type", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("FNAM", musicPath("path")).in(fallouts),
		sub("ANAM", f32("volume").unit("dB")).in(fnv), // a positive one means that the music loops
		inline(
			sub("FNAM", u32("flags").flags("play-one abrupt cycle keep-order _ ducks-current never-queued")),
			subOf("PNAM", "data", u16("priority"), u16("ducking").unit("0.01 dB")),
			sub("WNAM", f32("fade_time").unit("seconds")),
			sub("TNAM", list("tracks", link("track", "MUST"))),
		).in(since(skyrim)),
	}
})

var _ = define("MUST", "music track", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("CNAM", u32("type").enum("0x23F678C3=palette 0x6ED7E048=single 0xA1A9C4D5=silence")),
		sub("FLTV", f32("duration").unit("seconds")),
		sub("DNAM", f32("fade_time").unit("seconds")),
		sub("ANAM", musicPath("path")),
		sub("BNAM", musicPath("finale_path")),
		subOf("LNAM", "loop", f32("begin").unit("seconds"), f32("end").unit("seconds"), u32("times")),
		sub("FNAM", list("cues", f32("cue").unit("seconds"))),
		conditionsWithCount(),
		sub("SNAM", list("tracks", link("track", "MUST"))),
	}
})

// A location set has six layers: outer, middle and inner, by day and by night. A dungeon set uses the first three
// for battle, exploring and suspense, and a battle set only the first.
var _ = define("MSET", "media set", fnv, func() members {
	layers := func(signatures, suffix string, value func(name string) *node) *node {
		names := strings.Fields("day_outer day_middle day_inner night_outer night_middle night_inner")
		each := inline()
		for i, signature := range strings.Fields(signatures) {
			each.members = append(each.members, sub(signature, value(names[i]+suffix)))
		}
		return each
	}
	return members{
		editorID(),
		displayName(),
		sub("NAM1", i32("type").enum("-1=none battle location dungeon incidental")),
		layers("NAM2 NAM3 NAM4 NAM5 NAM6 NAM7", "_path", musicPath),
		layers("NAM8 NAM9 NAM0 ANAM BNAM CNAM", "_volume", f32),
		layers("JNAM KNAM LNAM MNAM NNAM ONAM", "_boundary", f32),
		sub("PNAM", u8("layers").flags("day-outer day-middle day-inner night-outer night-middle night-inner")),
		// An incidental set uses these four for its least and greatest pauses, and the sounds for day and night.
		sub("DNAM", f32("wait_time").unit("seconds")),
		sub("ENAM", f32("fade_time").unit("seconds")),
		sub("FNAM", f32("recovery_time").unit("seconds")),
		sub("GNAM", f32("max_night_pause").unit("seconds")),
		sub("HNAM", link("intro", "SOUN")),
		sub("INAM", link("outro", "SOUN")),
		sub("DATA", unknown(rest)),
	}
})

var _ = define("ALOC", "media location controller", fnv, func() members {
	sets := func(signature, name string) *node {
		return repeat(name, sub(signature, link("set", "MSET"))).keyedBy("")
	}
	return members{
		editorID(),
		displayName(),
		sub("NAM1", u32("settings")),
		sub("NAM2", unknown(rest)),
		sub("NAM3", unknown(rest)),
		sub("NAM4", f32("location_delay").unit("seconds")),
		sub("NAM5", u32("day_start").unit("1/256 days")),
		sub("NAM6", u32("night_start").unit("1/256 days")),
		sub("NAM7", f32("retrigger_delay").unit("seconds")),
		sets("HNAM", "neutral_sets"),
		sets("ZNAM", "ally_sets"),
		sets("XNAM", "friend_sets"),
		sets("YNAM", "enemy_sets"),
		sets("LNAM", "location_sets"),
		sets("GNAM", "battle_sets"),
		sub("RNAM", link("faction", "FACT")),
		sub("FNAM", unknown(rest)),
	}
})
