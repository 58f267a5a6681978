package schema

import (
	"fmt"
	"strings"
)

var _ = define("CLMT", "climate", before(starfield), func() members {
	period := func(name string) *node {
		return tuple(name, u8("start").unit("sixths of an hour"), u8("end").unit("sixths of an hour"))
	}
	return members{
		editorID(),
		weatherChances("WLST"),
		sub("FNAM", texturePath("sun")),
		sub("GNAM", texturePath("sun_glare")),
		model(),
		subOf("TNAM", "timing",
			period("sunrise"),
			period("sunset"),
			u8("volatility"),
			u8("moons").meaning(explainMoons),
		),
	}
})

// explainMoons reads a byte with the days of a phase in its low six bits, and a bit for each moon above them.
func explainMoons(s scope) string {
	moons := [...]string{"no moon", "Secunda", "Masser", "Masser and Secunda"}
	return fmt.Sprintf("%s, phases of %d days", moons[s.Int()>>6&3], s.Int()&63)
}

func weatherChances(signature string) *node {
	return sub(signature, list("weathers", tuple("entry",
		link("weather", "WTHR"),
		i32("chance"),
		link("global", "GLOB").in(since(fo3)),
	)).keyedBy("weather"))
}

const weatherKinds = "pleasant cloudy rainy snowy"

var _ = define("WTHR", "weather", before(starfield), func() members {
	return members{
		editorID(),
		weatherModifiers(),
		cloudTextures(),
		model().named("precipitation_model").in(before(skyrim)),
		sub("LNAM", u32("cloud_layers")).in(since(fo3)),
		sub("MNAM", link("precipitation", "SPGD")).in(since(skyrim)),
		sub("NNAM", link("visual_effect", "RFCT")).in(since(skyrim)),
		cloudLooks(),
		weatherColors(),
		sub("NAM4", list("cloud_factors", f32("layer"))).in(fo4),
		weatherFog(),
		subOf("HNAM", "hdr", legacyHDR()).in(oblivion),
		sub("INAM", unused(rest)).in(fallouts),
		weatherData(),
		sub("NAM1", u32("disabled_cloud_layers")).in(since(skyrim)),
		repeat("sounds", subOf("SNAM", "sound",
			soundForm("sound"),
			u32("kind").enum("default precipitation wind thunder"),
		)),
		weatherLighting(),
		model().named("aurora").in(since(skyrim)),
		sub("GNAM", link("sun_flare", "LENS")).in(since(sse)),
		inline(
			subOf("UNAM", "magic",
				link("lightning_spell", "SPEL"),
				f32("lightning_threshold"),
				link("active_spell", "SPEL"),
				mayEnd(),
				f32("active_threshold"),
				unused(rest),
			),
			sub("VNAM", f32("volatility")),
			sub("WNAM", f32("visibility")),
		).in(fo4),
	}
})

// eachOf is one member for each of some names.
func eachOf(names string, value func(name string) *node) *node {
	var parts members
	for name := range strings.FieldsSeq(names) {
		parts = append(parts, value(name))
	}
	return inline(parts...)
}

// throughTheDay has a value for each time of day.
func throughTheDay(name string, value func(name string) *node) *node {
	const fallout3Colors, fallout3Clouds = 160, 64 // sizes of the older forms, which New Vegas also reads
	return tuple(name,
		eachOf("sunrise day sunset night", value),
		eachOf("noon midnight", value).when(not(sized(fallout3Colors, fallout3Clouds))).in(fnv),
		eachOf("early_sunrise late_sunrise early_sunset late_sunset", value).when(fromVersion(111)).in(fo4),
	)
}

func colorsOfTheDay(name string) *node { return throughTheDay(name, color) }

func weatherModifiers() *node {
	return inline(
		sub("\x00IAD", link("sunrise_modifier", "IMAD")),
		sub("\x01IAD", link("day_modifier", "IMAD")),
		sub("\x02IAD", link("sunset_modifier", "IMAD")),
		sub("\x03IAD", link("night_modifier", "IMAD")),
		sub("\x04IAD", link("noon_modifier", "IMAD")).in(fnv),
		sub("\x05IAD", link("midnight_modifier", "IMAD")).in(fnv),
	).in(fallouts)
}

// cloudTextures has, from Skyrim on, a signature for each layer, whose first byte counts up from the digit 0.
func cloudTextures() *node {
	const layerCount = 32
	var layers members
	for i := range layerCount {
		layers = append(layers, sub(fmt.Sprintf("%c0TX", '0'+i), texturePath(fmt.Sprint("layer_", i))))
	}
	four := members{
		sub("DNAM", texturePath("layer_0")),
		sub("CNAM", texturePath("layer_1")),
		sub("ANAM", texturePath("layer_2")),
		sub("BNAM", texturePath("layer_3")),
	}
	return inline(
		group("clouds", sub("CNAM", texturePath("lower")), sub("DNAM", texturePath("upper"))).inAnyOrder().in(oblivion),
		group("clouds", four...).inAnyOrder().in(fallouts),
		group("clouds", layers...).inAnyOrder().in(since(skyrim)),
		group("old_clouds", four...).inAnyOrder().in(since(skyrim)),
	)
}

func cloudLooks() *node {
	return inline(
		sub("ONAM", list("cloud_speeds", u8("layer"))),
		sub("RNAM", list("cloud_speeds_y", u8("layer"))).in(since(skyrim)),
		sub("QNAM", list("cloud_speeds_x", u8("layer"))).in(since(skyrim)),
		sub("PNAM", list("cloud_colors", colorsOfTheDay("layer"))),
		sub("JNAM", list("cloud_alphas", throughTheDay("layer", f32))).in(since(skyrim)),
	).in(since(fo3))
}

func weatherColors() *node {
	return subOf("NAM0", "colors",
		eachOf("upper_sky fog lower_clouds ambient sunlight sun stars lower_sky horizon", colorsOfTheDay),
		mayEnd(),
		colorsOfTheDay("upper_clouds").in(before(skyrim)),
		inline(
			eachOf("effect_lighting cloud_lod_diffuse cloud_lod_ambient far_fog", colorsOfTheDay),
			eachOf("sky_statics water sun_glare moon_glare", colorsOfTheDay),
		).in(since(skyrim)),
		eachOf("high_fog high_far_fog", colorsOfTheDay).in(fo4),
	)
}

func weatherFog() *node {
	return subOf("FNAM", "fog",
		floats("day_near day_far night_near night_far"),
		mayEnd(),
		floats("day_power night_power").in(since(fo3)),
		floats("day_max night_max").in(since(skyrim)),
		inline(
			floats("day_near_height_middle day_near_height_range night_near_height_middle night_near_height_range"),
			floats("day_high_density_scale night_high_density_scale"),
			floats("day_far_height_middle day_far_height_range night_far_height_middle night_far_height_range"),
		).in(fo4),
	)
}

func weatherData() *node {
	return subOf("DATA", "data",
		u8("wind_speed"),
		byteValues("lower_cloud_speed upper_cloud_speed").in(oblivion),
		unused(2).in(since(fo3)),
		byteValues("transition_rate sun_glare sun_damage"),
		byteValues("precipitation_start precipitation_end thunder_start thunder_end thunder_frequency"),
		u8("flags").flags(weatherKinds+" aurora-always aurora-follows-sun rain-occlusion rain-on-screen"),
		tuple("lightning_color", byteValues("red green blue")),
		mayEnd(),
		byteValues("effect_start effect_end wind_direction wind_direction_range").in(since(skyrim)),
		u8("wind_turbulence").in(fo4),
	)
}

func weatherLighting() *node {
	links := func(signature, name, types string) *node {
		return subOf(signature, name,
			eachOf("sunrise day sunset night", linkTo(types)),
			mayEnd(),
			eachOf("early_sunrise late_sunrise early_sunset late_sunset", linkTo(types)).in(fo4),
		)
	}
	return inline(
		repeat("sky_statics", sub("TNAM", link("static", "STAT"))).keyedBy(""),
		links("IMSP", "image_spaces", "IMGS"),
		links("HNAM", "volumetric_lighting", "VOLI").in(sse),
		links("WGDR", "god_rays", "GDRY").in(fo4),
		repeat("directional_ambient", sub("DALC", directionalAmbient("time_of_day"))),
		sub("NAM2", unused(rest)),
		sub("NAM3", unused(rest)),
	).in(since(skyrim))
}

var _ = define("SPGD", "precipitation", skyrims|fo4, func() members {
	// Fallout 4 gives each value eight bytes.
	slot := func(value *node) *node { return inline(value, unused(4).in(fo4)) }
	return members{
		editorID(),
		subOf("DATA", "data",
			slot(f32("fall_speed")),
			slot(f32("rotation_speed")),
			slot(f32("width")),
			slot(f32("height")),
			slot(f32("min_center_offset")),
			mayEnd().in(fo4),
			slot(f32("max_center_offset")),
			slot(f32("rotation_range")),
			slot(u32("texture_columns")),
			slot(u32("texture_rows")),
			slot(u32("kind").enum("rain snow")),
			mayEnd(),
			slot(u32("box_size")),
			slot(f32("density")),
		),
		sub("ICON", texturePath("texture")).in(skyrims),
		sub("MNAM", texturePath("texture")).in(fo4),
	}
})

var _ = define("VOLI", "volumetric lighting", skyrims, func() members {
	return members{
		editorID(),
		sub("CNAM", f32("intensity")),
		sub("DNAM", f32("color_share")),
		sub("ENAM", f32("red")),
		sub("FNAM", f32("green")),
		sub("GNAM", f32("blue")),
		sub("HNAM", f32("density_share")),
		sub("INAM", f32("density_size")),
		sub("JNAM", f32("wind_speed")),
		sub("KNAM", f32("fall_speed")),
		sub("LNAM", f32("phase_share")),
		sub("MNAM", f32("scattering")),
		sub("NNAM", f32("sampling_range")),
	}
})

var _ = define("GDRY", "god rays", fo4, func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			floatColor("back_color"),
			floatColor("forward_color"),
			f32("intensity"),
			mayEnd(),
			floats("air_scale back_scale forward_scale back_phase"),
			floatColor("air_color"),
			f32("forward_phase"),
		),
	}
})

// Skyrim's master has an empty group of this type.
var _ = define("CLDC", "cloud", skyrims, func() members { return members{editorID()} })
