package schema

var _ = define("WATR", "water", before(starfield), func() members {
	return members{
		editorID(),
		displayName().in(since(fo3)),
		sub("TNAM", texturePath("texture")).in(oblivion),
		sub("NNAM", texturePath("noise_texture")).in(fallouts),
		repeat("old_noise_textures", sub("NNAM", text("texture"))).in(since(skyrim)),
		sub("ANAM", u8("opacity").unit("percent")),
		sub("FNAM", u8("flags").flags("harmful reflective")).in(before(skyrim)),
		sub("FNAM", u8("flags").flags("harmful 2=directional-sound flow-map blends-normals")).in(since(skyrim)),
		sub("MNAM", text("material_name")).in(before(skyrim)),
		sub("MNAM", unused(rest)).in(since(skyrim)),
		sub("TNAM", link("material_type", "MATT")).in(since(skyrim)),
		sub("SNAM", soundForm("sound")),
		sub("XNAM", link("spell", "SPEL")).in(since(fo3)),
		sub("YNAM", link("contact_spell", "SPEL")).in(fo4),
		sub("INAM", link("image_space", "IMGS")).in(since(skyrim)),
		oblivionWater().in(oblivion),
		sub("DATA", oneOf(
			u16("damage").when(sized(2)),
			tuple("old_looks", layeredWater(), u16("damage")),
		)).in(fallouts),
		sub("DATA", u16("damage")).in(skyrims),
		sub("DATA", unused(rest)).in(fo4),
		subOf("DNAM", "looks", layeredWater(), mayEnd(), waterLayers("amplitudes"), skyrimWater()).
			in(fallouts | skyrims),
		fallout4Water().in(fo4),
		subOf("GNAM", "related_waters", eachOf("day night underwater", linkTo("WATR"))).in(before(skyrim)),
		inline(
			sub("GNAM", unused(rest)),
			sub("NAM0", vector("linear_velocity")),
			sub("NAM1", vector("angular_velocity")),
			sub("NAM2", texturePath("first_noise_texture")),
			sub("NAM3", texturePath("second_noise_texture")),
			sub("NAM4", texturePath("third_noise_texture")),
			sub("NAM5", texturePath("flow_texture")).in(skyrims),
		).in(since(skyrim)),
	}
})

func waterSurface() *node {
	return floats("wind_speed wind_direction wave_amplitude wave_frequency sun_power reflectivity fresnel")
}

func waterColors() *node { return eachOf("shallow_color deep_color reflection_color", color) }

// waterLayers has a value for each of the three layers of noise.
func waterLayers(name string) *node { return array(name, 3, f32("layer")) }

// oblivionWater has 2, 42, 62, 86 or 102 bytes, and the damage is always last.
func oblivionWater() *node {
	ripples := func(name string) *node {
		return tuple(name, floats("force speed falloff"), floats("dampener starting_size").when(not(sized(86))))
	}
	return subOf("DATA", "looks",
		inline(waterSurface(), floats("scroll_x scroll_y fog_near")).when(not(sized(2))),
		inline(f32("fog_far"), waterColors(), u8("texture_blend"), unused(3)).when(not(sized(2, 42))),
		eachOf("rain displacement", ripples).when(not(sized(2, 42, 62))),
		mayEnd(),
		u16("damage"),
	)
}

// layeredWater is the 184 bytes that Skyrim took over from Fallout 3. It ignores the waves and the rain.
func layeredWater() *node {
	return inline(
		waterSurface(),
		unused(4),
		floats("fog_near fog_far"),
		waterColors(),
		unused(4),
		tuple("rain", floats("force speed falloff dampener")),
		tuple("displacement", floats("starting_size force speed falloff dampener")),
		f32("rain_starting_size"),
		f32("noise_scale").in(fallouts),
		f32("noise_falloff").in(skyrims),
		waterLayers("wind_directions"),
		waterLayers("wind_speeds"),
		floats("depth_falloff_start depth_falloff_end fog_amount normal_uv_scale"),
		floats("underwater_fog_amount underwater_fog_near underwater_fog_far"),
		floats("refraction specular_power reflection_multiplier specular_radius specular_brightness"),
		waterLayers("uv_scales"),
	)
}

func skyrimWater() *node {
	return inline(
		floats("reflection sun_sparkle sun_specular"),
		tuple("depth", floats("reflection refraction normals specular")),
		f32("sun_sparkle_power"),
		f32("flow_map_scale").in(sse),
	).in(skyrims)
}

func fallout4Water() *node {
	return subOf("DNAM", "looks",
		f32("fog_depth"),
		eachOf("shallow_color deep_color", color),
		floats("shallow_color_range deep_color_range shallow_alpha deep_alpha shallow_alpha_range deep_alpha_range"),
		color("underwater_color"),
		floats("underwater_fog_amount underwater_fog_near underwater_fog_far"),
		floats("normal_strength shallow_normal_falloff deep_normal_falloff reflectivity fresnel surface_falloff"),
		tuple("displacement", floats("force speed falloff dampener starting_size")),
		color("reflection_color"),
		floats("sun_power sun_specular sun_sparkle_power sun_sparkle"),
		floats("specular_radius specular_brightness specular_power"),
		eachOf("wind_directions wind_speeds amplitudes uv_scales noise_falloffs", waterLayers),
		mayEnd(),
		f32("silt"),
		eachOf("light_silt_color dark_silt_color", color),
		u8("screen_space_reflections").yesNo(),
	)
}

var _ = define("PWAT", "placeable water", fallouts|skyrims, func() members {
	return members{
		objectOpening(),
		model(),
		subOf("DNAM", "data",
			u32("flags").flags(`reflects reflects-actors reflects-land reflects-lod-land reflects-lod-buildings
				reflects-trees reflects-sky reflects-moving-objects reflects-corpses refracts refracts-actors
				refracts-land 16=refracts-moving-objects refracts-corpses silhouettes 28=depth own-uvs
				31=no-underwater-fog`),
			link("water", "WATR"),
		),
	}
})
