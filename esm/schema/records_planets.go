package schema

var _ = define("PNDT", "planet", starfield, func() members {
	site := inline(f64("latitude").unit("radians"), f64("longitude").unit("radians"), link("worldspace", "WRLD"))
	return members{
		editorID(),
		components(),
		sub("CNAM", list("worldspaces", tuple("site", site))),
		sub("EOVR", list("changed_worldspaces", tuple("site", site, u8("change")))),
		repeat("biomes", planetBiome()),
		sub("FNAM", link("surface_tree", "SFTR")),
		sub("GNAM", f32("scan_multiplier")),
		planetBody(),
		sub("TEMP", f32("temperature").unit("degrees Celsius")),
		sub("DENS", f32("density")),
		sub("PHLA", f32("perihelion_angle").unit("degrees")),
		sub("RSCS", i32("resource_seed")),
	}
})

func planetBiome() *node {
	return subOf("PPBD", "biome",
		link("biome", "BIOM"),
		f32("chance"),
		unknown(4),
		link("resources", "RSGD"),
		list("fauna", link("creature", "NPC_")).prefixed(4),
		list("keywords", link("keyword", "KYWD")).prefixed(4),
		u32("flora_count").counts("flora"),
		u32("flora_entry_size"),
		list("flora", tuple("entry", link("plant", "FLOR"), link("resource", ""), u8("frequency"))).
			countedBy("flora_count"),
		mayEnd(),
		unknown(rest),
	)
}

func planetBody() *node {
	return group("body",
		marker("BDST", "start"),
		sub("ANAM", text("name")),
		sub("XEMP", texturePath("environment_map")),
		sub("CNAM", u8("kind").enum("undefined star planet moon orbital asteroid-belt station")),
		subOf("DNAM", "space_cell", sizedText("editor_id"), u8("unique").yesNo()),
		subOf("ENAM", "orbit",
			eachOf("major_axis minor_axis aphelion eccentricity inclination mean_orbit", f64),
			floats("axial_tilt rotation_speed"),
			f32("start_angle").unit("radians"),
			f32("perihelion_angle").unit("radians"),
			switches("moves geostationary"),
			unused(6),
		),
		subOf("FNAM", "gravity", f64("well"), f32("mass"), f32("radius"), f32("at_surface"), unused(4)),
		subOf("GNAM", "address", u32("star_id"), u32("parent_id"), u32("planet_id")),
		planetSurvey(),
		subOf("INAM", "atmosphere", link("form", "ATMO"), floats("density rayleigh_scattering mie_scattering")),
		subOf("KNAM", "noise",
			sizedText("file"),
			f64("biome_frequency"),
			f64("height_frequency"),
			u8("kind"),
			i32("height_seed"),
			f32("max_height").unit("metres"),
		),
		sub("NNAM", u32("known").flags("scanned visited system-entered")),
		closer("BDED", "end"),
	)
}

func planetSurvey() *node {
	return subOf("HNAM", "survey",
		unknown(4),
		eachOf("spectral_class catalogue_id life magnetosphere mass kind settled_star special", sizedText),
		f64("perihelion"),
		f64("star_distance"),
		floats("density heat water inner_habitable_zone outer_habitable_zone perihelion_angle"),
		unknown(4),
		f32("start_angle").unit("degrees"),
		f32("year").unit("days"),
		u32("asteroids"),
		u32("geostationary").yesNo(),
		u32("seed"),
		u32("has_rings").yesNo(),
	)
}
