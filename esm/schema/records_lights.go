package schema

var _ = define("LIGH", "light", all, func() members {
	return members{
		headerFlags("10=quest-item 16=random-animation-start 25=obstacle").in(before(skyrim)),
		headerFlags("16=random-animation-start portal-strict 25=obstacle").in(skyrims),
		headerFlags(`2=not-playable 9=hidden-from-local-map 15=adaptive random-animation-start 19=has-currents
			25=obstacle 28=portal-strict`).in(since(fo4)),
		objectOpening(),
		model(),
		legacyScript(),
		keywords().in(since(fo4)),
		destruction(),
		actorValues(),
		displayName(),
		icons(),
		lightData(),
		starfieldLightData(),
		sub("FNAM", f32("fade")),
		sub("NAM0", texturePath("gobo")).in(since(fo4)),
		sub("SNAM", soundForm("sound")).in(before(starfield)),
		sub("LLSH", wwiseSound("sound")).in(starfield),
		sub("LNAM", link("lens_flare", "LENS")).in(since(skyrim)),
		sub("WGDR", link("god_rays", "GDRY")).in(fo4),
		inline(
			subOf("FLBD", "barn_doors",
				floats("left bottom right top falloff_intensity"),
				switches("has_falloff enabled"),
				unused(2),
			),
			lightRoundness("FLRD"),
			subOf("FLGD", "gobo_animation",
				goboOrigin(),
				floats("rotation rotation_speed wave_rotation_speed wave_rotation_amount"),
				goboScaling(),
				goboScrolling(),
			),
			sub("LLLD", u32("light_layers").flags("default helmet ship-interior ship-exterior")),
			areaLight("FLAD"),
			sub("FVLD", f32("volumetric_intensity")),
		).in(starfield),
	}
})

func lightData() *node {
	const common = "dynamic can-be-carried negative flicker 5=off-by-default slow-flicker pulse slow-pulse spot "
	return subOf("DATA", "data",
		i32("duration").unit("seconds"),
		u32("radius"),
		color("color"),
		u32("flags").flags(common+"shadow-spot").in(before(skyrim)),
		u32("flags").flags(common+`shadow-spot shadow-hemisphere shadow-omni portal-strict plain-spot no-specular
			attenuation-only plain-box ignore-roughness no-rim-light ambient-only`).in(since(skyrim)),
		f32("falloff_exponent"),
		f32("fov").unit("degrees"),
		mayEnd().in(oblivion),
		inline(f32("near_clip"), tuple("flicker", lightFlicker())).in(since(skyrim)),
		inline(mayEnd(), floats("constant scalar exponent god_rays_near_clip")).in(fo4),
		u32("value"),
		f32("weight"),
	).in(before(starfield))
}

func starfieldLightData() *node {
	return subOf("DAT2", "data",
		i32("duration").unit("seconds"),
		f32("radius"),
		color("color"),
		u16("flags").flags(`1=can-be-carried 4=off-by-default no-specular no-attenuation direct-spot physical
			focused-beam 12=externally-controlled`),
		unused(2),
		f32("falloff_exponent"),
		f32("fov").unit("degrees"),
		f32("near_clip"),
		tuple("flicker", lightFlicker()),
		f32("shadow_offset"),
		f32("inner_fov").unit("degrees"),
		u32("temperature").unit("kelvins"),
		u32("power").unit("lumens"),
		u8("kind").enum("omni shadow-spot plain-spot"),
		u8("flicker_effect").enum("none flicker pulse"),
		u8("adaptive").yesNo(),
		unused(1),
		mayEnd(),
		f32("exposure_compensation"),
		floatRange("exposure"),
		f32("radius_falloff_exponent"),
	).in(starfield)
}

func lightFlicker() *node { return floats("period intensity movement") }

func areaLight(signature string) *node {
	return subOf(signature, "area_light",
		floats("width height radius"),
		u8("shape").enum("none rectangle sphere"),
		u8("diffuse").yesNo(),
		unused(2),
	)
}

func lightRoundness(signature string) *node {
	return subOf(signature, "roundness", floats("width height roundness falloff"), u8("enabled").yesNo(), unused(3))
}

// A gobo is a texture that a light shines through. A light and its reference order these parts differently.

func goboOrigin() *node { return inline(uvPair("offset"), uvPair("pivot")) }

func goboScaling() *node {
	return inline(uvPair("scale"), uvPair("wave_scale_speed"), uvPair("wave_scale_amount"))
}

func goboScrolling() *node {
	return inline(
		uvPair("scroll_speed"),
		uvPair("wave_scroll_speed"),
		uvPair("wave_scroll_amount"),
		f32("random_time_offset"),
		u8("animated").yesNo(),
		unused(3),
	)
}

func uvPair(name string) *node { return tuple(name, f32("u"), f32("v")) }

var _ = define("LGTM", "lighting template", since(fo3), func() members {
	return members{
		editorID(),
		subOf("DATA", "lighting",
			basicLighting(),
			inline(unused(24), unused(8)).in(skyrims|fo4),
			inline(farLighting(), unused(4)).in(since(skyrim)),
			heightFog(),
			unknown(4).in(starfield),
		),
		sub("DALC", directionalAmbient("directional_ambient")).in(since(skyrim)),
		sub("WGDR", link("god_rays", "GDRY")).in(fo4),
	}
})

func cellLighting() *node {
	return subOf("XCLL", "lighting",
		basicLighting(),
		directionalAmbient("directional_ambient").in(skyrims|fo4),
		farLighting(),
		inheritedLighting().in(since(skyrim)),
		heightFog(),
		u8("interior_kind").enum("interior ship space pack-in instanced").in(starfield),
		unused(3).in(starfield),
	)
}

// basicLighting begins the lighting of a cell or a template, which may end anywhere after the fog's distances.
func basicLighting() *node {
	return inline(
		color("ambient_color"),
		color("directional_color"),
		color("fog_color"),
		f32("fog_near"),
		f32("fog_far"),
		mayEnd(),
		i32("directional_azimuth").unit("degrees"),
		i32("directional_elevation").unit("degrees"),
		f32("directional_fade").in(before(starfield)),
		f32("gravity_scale").in(starfield),
		f32("fog_clip_distance"),
		f32("fog_power").in(since(fo3)),
	)
}

func farLighting() *node {
	return inline(color("far_fog_color"), floats("fog_max light_fade_start light_fade_end")).in(since(skyrim))
}

func heightFog() *node {
	return inline(
		floats("near_height_middle near_height_range"),
		color("high_fog_color"),
		color("high_far_fog_color"),
		floats("high_density_scale fog_scale far_fog_scale high_fog_scale high_far_fog_scale"),
		floats("far_height_middle far_height_range"),
	).in(since(fo4))
}

// inheritedLighting says what a cell takes from its lighting template.
func inheritedLighting() *node {
	return u32("inherited").flags(`ambient-color directional-color fog-color fog-near fog-far directional-rotation
		directional-fade fog-clip-distance fog-power fog-max light-fade`)
}

// directionalAmbient is the light that comes from each side.
func directionalAmbient(name string) *node {
	return tuple(name,
		color("x_plus"),
		color("x_minus"),
		color("y_plus"),
		color("y_minus"),
		color("z_plus"),
		color("z_minus"),
		mayEnd(),
		color("specular"),
		f32("fresnel_power"),
	)
}
