package schema

import "strings"

// This file holds the effects that are drawn over the screen or over an object.

// legacyHDR is the settings of the eye in Oblivion's weathers and Fallout 3's image spaces.
func legacyHDR() *node {
	return inline(
		floats("eye_adapt_speed blur_radius blur_passes emissive_multiplier"),
		floats("target_luminance max_luminance bright_scale bright_clamp"),
		floats("ramp_without_texture ramp_min ramp_max sunlight_dimmer grass_dimmer tree_dimmer"),
	)
}

var _ = define("IMGS", "image space", fallouts, func() members {
	const oldestSize = 132
	return members{
		editorID(),
		subOf("DNAM", "data",
			tuple("hdr", legacyHDR(), f32("skin_dimmer").when(not(sized(oldestSize)))),
			tuple("bloom", floats("blur_radius interior_alpha exterior_alpha")),
			tuple("hit", floats("blur_radius blur_damping damping")),
			tuple("night_eye", floatColor("tint"), f32("brightness")),
			tuple("cinematic", floats("saturation average_luminance contrast brightness")),
			tuple("tint", floatColor("color"), f32("amount")),
			mayEnd(),
			unused(4),
			unused(12),
			u8("flags").flags("saturation contrast tint brightness"),
			unused(3),
		),
	}
})

var _ = define("IMGS", "image space", skyrims|fo4, func() members {
	cinematic := func() *node { return tuple("cinematic", floats("saturation brightness contrast")) }
	tint := func() *node { return tuple("tint", f32("amount"), floatColor("color")) }
	bloom := inline(
		f32("eye_adapt_speed"),
		floats("bloom_radius bloom_threshold bloom_scale receive_bloom_threshold").in(skyrims),
		floats("tone_map bloom_threshold bloom_scale max_exposure").in(fo4),
	)
	return members{
		editorID(),
		subOf("ENAM", "old_data", tuple("hdr", bloom, floats("sunlight_scale sky_scale")), cinematic(), tint()),
		subOf("HNAM", "hdr",
			bloom,
			floats("white sunlight_scale sky_scale eye_adapt_strength").in(skyrims),
			floats("min_exposure sunlight_scale sky_scale middle_gray").in(fo4),
		),
		sub("CNAM", cinematic()),
		sub("TNAM", tint()),
		subOf("DNAM", "depth_of_field",
			floats("strength distance range"),
			mayEnd(),
			f32("mode"), // 2, plus 4 to leave the sky sharp, plus 8 for each step of the blur's radius
			floats("vignette_radius vignette_strength").in(fo4),
		),
		sub("TX00", texturePath("color_table")).in(fo4),
	}
})

// The channels of an image space, in the order of their signatures. Skyrim keeps nine that it has no use for.
const (
	falloutChannels = `eye_adapt_speed hdr_blur_radius skin_dimmer emissive target_luminance max_luminance
		bright_scale bright_clamp ramp_without_texture ramp_min ramp_max sunlight_dimmer grass_dimmer tree_dimmer
		bloom_radius interior_bloom exterior_bloom saturation contrast average_luminance brightness`
	skyrimChannels = `eye_adapt_speed bloom_radius bloom_threshold bloom_scale min_luminance max_luminance
		sunlight_scale sky_scale spare_8 spare_9 spare_10 spare_11 spare_12 spare_13 spare_14 spare_15 spare_16
		saturation brightness contrast spare_20`
)

var (
	_ = define("IMAD", "image space modifier", fallouts, func() members { return screenModifier(falloutChannels) })
	_ = define("IMAD", "image space modifier", skyrims|fo4, func() members { return screenModifier(skyrimChannels) })
)

// screenModifier has two curves for each channel: one multiplies it, and one adds to it. Their signatures begin with
// the channel's number, and with that number plus 64.
func screenModifier(channels string) members {
	var counts, curves members
	for i, channel := range strings.Fields(channels) {
		counts = append(counts, keyCount(channel+"_multiply"), keyCount(channel+"_add"))
		curves = append(curves,
			timedValues(string(rune(i))+"IAD", channel+"_multiply"),
			timedValues(string(rune(i+64))+"IAD", channel+"_add"),
		)
	}
	return members{
		editorID(),
		screenModifierData(inline(counts...)),
		timedValues("BNAM", "blur_radius"),
		timedValues("VNAM", "double_vision"),
		timedColors("TNAM", "tint"),
		timedColors("NAM3", "fade"),
		timedValues("RNAM", "radial_strength"),
		timedValues("SNAM", "radial_ramp_up"),
		timedValues("UNAM", "radial_start"),
		timedValues("NAM1", "radial_ramp_down"),
		timedValues("NAM2", "radial_down_start"),
		timedValues("WNAM", "focus_strength"),
		timedValues("XNAM", "focus_distance"),
		timedValues("YNAM", "focus_range"),
		timedValues("NAM5", "vignette_radius").in(fo4),
		timedValues("NAM6", "vignette_strength").in(fo4),
		timedValues("NAM4", "motion_blur"),
		inline(curves...),
		sub("RDSD", soundForm("intro_sound")).in(fnv),
		sub("RDSI", soundForm("outro_sound")).in(fnv),
	}
}

func screenModifierData(channelCounts *node) *node {
	return subOf("DNAM", "data",
		u32("animated").yesNo(),
		f32("duration").unit("seconds"),
		channelCounts,
		mayEnd(),
		eachOf("tint blur_radius double_vision radial_strength radial_ramp_up radial_start", keyCount),
		u32("radial_uses_target").yesNo(),
		tuple("radial_center", f32("x"), f32("y")),
		eachOf("focus_strength focus_distance focus_range", keyCount),
		u8("focus_uses_target").yesNo(),
		u8("focus_flags").flags("front back no-sky"),
		unused(2),
		eachOf("radial_ramp_down radial_down_start fade motion_blur", keyCount),
		eachOf("vignette_radius vignette_strength", keyCount).in(fo4),
	)
}

func keyCount(curve string) *node { return u32(curve + "_count").counts(curve) }

func timedValues(signature, name string) *node {
	return sub(signature, list(name, tuple("key", f32("time"), f32("value"))))
}

func timedColors(signature, name string) *node {
	return sub(signature, list(name, tuple("key", f32("time"), floatColor("color"), f32("alpha"))))
}

var _ = define("LENS", "lens flare", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("CNAM", f32("color_influence")),
		sub("DNAM", f32("fade_distance_scale")),
		sub("LFSP", u32("sprite_count").counts("sprites")),
		repeat("sprites", group("sprite",
			sub("DNAM", text("name")),
			sub("FNAM", texturePath("texture")),
			subOf("LFSD", "data",
				floatColor("tint"),
				floats("width height position angular_fade opacity"),
				u32("flags").flags("rotates shrinks-when-hidden"),
			),
		)),
	}
})

var _ = define("RFCT", "visual effect", skyrims|fo4, func() members {
	return members{
		editorID(),
		subOf("DATA", "data",
			link("art", "ARTO"),
			link("shader", "EFSH"),
			u32("flags").flags("faces-target follows-camera inherits-rotation"),
		),
	}
})

// An effect shader covers an object with a membrane, and has it give off particles.
var _ = define("EFSH", "effect shader", before(starfield), func() members {
	const noParticlesFrom = 106
	return members{
		editorID(),
		sub("ICON", texturePath("fill_texture")),
		sub("ICO2", texturePath("particle_texture")),
		sub("NAM7", texturePath("holes_texture")).in(since(fo3)),
		sub("NAM8", texturePath("membrane_palette")).in(since(skyrim)),
		sub("NAM9", texturePath("particle_palette")).in(since(skyrim)),
		sub("DATA", shaderWithParticles()).in(before(fo4)),
		inline(
			sub("DATA", unused(rest)),
			sub("DNAM", oneOf(shaderWithoutParticles().when(fromVersion(noParticlesFrom)), shaderWithParticles())),
			model(),
		).in(fo4),
	}
})

const effectShaderFlags = `no-membrane membrane-color-palette membrane-alpha-palette no-particles inverse-edge skin-only
	ignore-alpha project-uvs ignore-base-alpha lit no-weapons alpha-sorting prefers-severed-limbs
	15=animated-particles particle-color-palette particle-alpha-palette 24=blood-geometry`

func shaderWithParticles() *node {
	return tuple("data",
		u8("flags").flags(effectShaderFlags).in(before(skyrim)),
		unused(1).in(since(skyrim)),
		unused(3).in(before(fo4)),
		shaderMembrane(),
		mayEnd(),
		shaderParticles(),
		inline(
			f32("particle_speed_variance"),
			tuple("particle_rotation", floats("start start_variance speed speed_variance")),
			link("debris", "DEBR"),
			shaderHoles(),
			f32("hole_edge_width"),
			color("hole_edge_color"),
			f32("explosion_wind_speed"),
			tuple("texture_count", u32("u"), u32("v")),
			floats("debris_fade_in debris_fade_out debris_start_scale debris_end_scale"),
			floats("debris_scale_in debris_scale_out"),
		).in(since(fo3)),
		inline(
			shaderAmbience(),
			shaderFillKeys(),
			floats("color_scale birth_offset birth_offset_variance"),
			tuple("particle_frames", eachOf("start start_variance end loop loop_variance count count_variance", u32)),
			u32("flags").flags(effectShaderFlags),
			uvPair("fill_scale"),
		).in(since(skyrim)),
		unused(4).in(skyrims),
		unused(2).in(fo4),
	)
}

func shaderWithoutParticles() *node {
	return tuple("data",
		shaderMembrane(),
		shaderHoles(),
		shaderAmbience(),
		unknown(1),
		shaderFillKeys(),
		u32("flags").flags(effectShaderFlags),
		uvPair("fill_scale"),
	)
}

func shaderMembrane() *node {
	alpha := floats("fade_in full_time fade_out lasting_alpha pulse_amplitude pulse_frequency")
	return tuple("membrane",
		shaderBlending(),
		tuple("fill", color("color"), alpha, uvPair("speed")),
		tuple("edge", f32("falloff"), color("color"), alpha),
		floats("full_fill_alpha full_edge_alpha"),
		blendFactor("destination_blend"),
	)
}

func shaderParticles() *node {
	return tuple("particles",
		shaderBlending(),
		blendFactor("destination_blend"),
		tuple("birth", floats("ramp_up full_time ramp_down full_rate lasting_rate")),
		floats("lifetime lifetime_variance normal_speed normal_acceleration"),
		vector("velocity"),
		vector("acceleration"),
		array("scales", 2, f32("scale")),
		array("scale_times", 2, f32("time")),
		array("colors", 3, color("color")),
		array("alphas", 3, f32("alpha")),
		array("color_times", 3, f32("time")),
	)
}

// shaderBlending holds the numbers of Direct3D 9.
func shaderBlending() *node {
	return inline(
		blendFactor("source_blend"),
		u32("blend_operation").enum("1=add subtract reverse-subtract minimum maximum"),
		u32("depth_test").enum("1=never less equal less-or-equal greater not-equal greater-or-equal always"),
	)
}

func blendFactor(name string) *node {
	return u32(name).enum(`1=zero one source-color inverse-source-color source-alpha inverse-source-alpha
		destination-alpha inverse-destination-alpha destination-color inverse-destination-color saturated-alpha`)
}

func shaderHoles() *node { return tuple("holes", floats("start_time end_time start_value end_value")) }

func shaderAmbience() *node {
	return inline(soundForm("sound"), color("second_fill_color"), color("third_fill_color"))
}

func shaderFillKeys() *node {
	return inline(array("fill_color_scales", 3, f32("scale")), array("fill_color_times", 3, f32("time")))
}
