package schema

import "github.com/byrokit/byrokit/field"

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

var _ = define("STDT", "star", starfield, func() members {
	return members{
		headerFlags("28=starts-hidden always-named"),
		editorID(),
		components(),
		keywords(),
		sub("ANAM", text("name")),
		subOf("BNAM", "position", f32("x").unit("parsecs"), f32("y").unit("parsecs"), f32("z").unit("parsecs")),
		sub("ONAM", unknown(rest)),
		sub("DNAM", u32("star_id")),
		sub("ENAM", color("color")),
		sub("SNAM", link("companion", "STDT")),
		sub("PNAM", link("sun", "SUNP")),
		sub("HNAM", link("time_of_day", "TODD")),
		sub("WED0", wwiseSound("sound")),
	}
})

var _ = define("SFBK", "surface block", starfield, func() members {
	return members{
		editorID(),
		components(),
		sub("ANAM", text("terrain").asset(field.File)),
		subOf("DNAM", "size", u32("x"), u32("y")),
		sub("ENAM", floatRange("height")),
		sub("FNAM", list("connections", i16("connection"))),
		sub("GNAM", u8("rarity").enum("common uncommon rare")),
		sub("HNAM", i16("manual_height")),
		sub("INAM", u8("manual_height_is_absolute").yesNo()),
		sub("JNAM", u8("alignment").enum("default min max average median percent")),
		sub("KNAM", u8("sampling").enum("default legacy full borders corners")),
		sub("WHGT", f32("water_height")),
		sub("NAM0", text("source_file")),
		sub("NAM1", text("source_note")),
		subOf("NAM2", "first_cell", i32("x"), i32("y")),
		subOf("NAM3", "last_cell", i32("x"), i32("y")),
		sub("NAM4", floatRange("source_height")),
		sub("NAM5", link("source_block", "SFBK")),
	}
})

// A surface tree has grids of 256 by 256 patterns. They hold FormIDs that do not go through the plugin's list of
// masters, so they are numbers here and not links.
var _ = define("SFTR", "surface tree", starfield, func() members {
	return members{
		editorID(),
		components(),
		sub("CNAM", unknown(rest)),
		sub("DNAM", unknown(rest)),
		repeat("grids", sub("ENAM", list("patterns", u32("pattern")))),
		repeat("layers", group("layer",
			sub("FNAM", list("patterns", u32("pattern"))),
			sub("GNAM", unknown(rest)),
		)),
		sub("NAM1", text("filter")),
	}
})

var _ = define("PCBN", "planet content branch", starfield, func() members {
	return members{
		editorID(),
		components(),
		sub("NAM1", u32("holds").enum("root branches content")),
		sub("NAM2", u32("choice").enum("random in-order")),
		sub("NAM3", link("count_curve", "CURV")),
		sub("NAM4", link("spread_curve", "CURV")),
		sub("NAM5", u8("failure_ends_request").yesNo()),
		repeat("children", sub("PCCB", link("child", "PCBN PCCN"))),
		conditionsWithCount(),
		planetContentPlace(),
	}
})

var _ = define("PCCN", "planet content", starfield, func() members {
	return members{
		editorID(),
		components(),
		sub("PCCC", link("content", "WRLD LVLP PKIN")),
		marker("IOVR", "overrides_placement"),
		planetContentPlace(),
	}
})

// planetContentPlace ends a node of the tree that decides what is placed on planets.
func planetContentPlace() *node {
	return inline(keywords(), sub("PRTN", link("parent", "PCBN PCMT")), sub("PRVN", link("previous", "PCBN PCCN")))
}
