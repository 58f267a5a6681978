package schema

// This file holds Starfield's components: parts that a record of any type can have. BFCB names a component's kind,
// which decides what signatures such as DATA and BNAM mean until BFCE.

func components() *node { return onlyIn(starfield, componentList) }

func componentList() *node {
	return repeat("components", group("component",
		sub("BFCB", text("kind")),
		objectComponents(),
		shipComponents(),
		vehicleComponent(),
		planetComponents(),
		terrainComponents(),
		crowdComponent(),
		perkActivities(),
		contentPlacementComponent(),
		closer("BFCE", "end"),
	))
}

// ofKind keeps members for one kind of component.
func ofKind(kind string, parts ...*node) *node {
	return inline(parts...).when(beginsWith("kind", kind))
}

func sizedText(name string) *node { return chars(name, rest).prefixed(4) }

func objectComponents() *node {
	return inline(
		ofKind("BGSAnimationGraph",
			sub("ANAM", text("graph")),
			sub("BNAM", text("rig")),
			sub("CNAM", text("animations")),
			sub("DNAM", text("responses")),
			sub("ENAM", text("extra_path")),
		),
		displayName(),
		model(),
		sub("MOD2", meshPath("city_map")),
		keywords(),
		modSlots(),
		inventory(),
		destruction(),
		actorValues().when(not(beginsWith("kind", "BGSCrowd"))),
		forcedLocationTypes(),
		sub("FCTF", link("voice", "VTYP")),
		sub("STCP", link("sound_tag", "")),
		sub("INAM", link("loot_on_destroy", "")),
		sub("SODA", link("spawn_on_destroy", "")),
		sub("MNAM", link("image_space_modifier", "IMAD")),
		sub("GNAM", unknown(rest).named("body_part_info")),
		paletteDefaults(),
		repeat("contact_shadows", subOf("FLCS", "shadow",
			floats("thickness fade_length fade_start max_distance proximity_limit"),
		)),
		sub("INTV", u32("filter_count").counts("filters")),
		repeat("filters", sub("FLTR", text("filter"))),
		sub("ITMC", u32("link_count").counts("links")),
		repeat("links", group("link", sub("FLKW", link("keyword", "KYWD")), sub("FLFM", link("form", "")))),
		sub("DCSD", list("display_slots", tuple("slot",
			link("filter", "FLST"),
			link("excluded_keyword", "KYWD"),
			u32("slot"),
			u32("number"),
		))),
		sub("DCED", list("exclusive_slots", list("slots", u32("slot")).prefixed(4))),
		sub("REFL", opaque("reflection", rest)),
		sub("PTCL", opaque("particles", rest)),
		sub("PCCC", opaque("houdini_data", rest)),
	)
}

// paletteDefaults says how the editor scatters an object.
func paletteDefaults() *node {
	varying := func(name string) *node { return tuple(name, f32("base"), f32("variance")) }
	return subOf("OPDS", "palette_defaults",
		u8("flags").flags("conform-to-slope _ rotate-to-slope slope-is-minimum as-marker outside-water-height"),
		unused(3),
		varying("sink"),
		f32("offset_variance"),
		u32("footprint").enum("extra-large large medium small _ none"),
		varying("scale"),
		varying("angle_x"),
		varying("angle_y"),
		varying("angle_z"),
		varying("slope"),
		f32("density"),
		f32("frequency"),
		f32("slope_limit").unit("radians"),
		f32("below_water"),
		mayEnd(),
		f32("above_water"),
	).in(starfield)
}

func shipComponents() *node {
	return inline(
		sub("BUO4", list("blueprint", tuple("part",
			link("base", ""),
			link("recipe", "COBJ"),
			vector("position"),
			angles("rotation"),
			u32("id"),
		))),
		sub("BODM", u32("paint_count").counts("paints")),
		repeat("paints", group("paint",
			sub("BODC", u32("count").counts("layers")),
			repeat("layers", group("layer",
				sub("BODS", text("name")),
				subOf("BODV", "data", array("colors", 3, floatColor("color")), unknown(4)),
			)),
		)),
		sub("BLUF", unknown(1)),
		sub("BOID", u32("next_part")),
		sub("ESSF", u32("essential").yesNo()),
		sub("EXDC", link("external_template", "")),
		sub("EXDZ", u32("source_count").counts("sources")),
		repeat("sources", group("source", sub("EXCN", text("component")), sub("EXCI", link("form", "")))),
		sub("EXAC", u32("external_name_count").counts("external_names")),
		repeat("external_names", sub("EXAS", text("name"))),
		sub("EXBS", text("external_base")),
		sub("HULL", prose("hull_code", Strings)),
		sub("SAIA", link("pilot", "NPC_ LVLN")),
		sub("SHWB", array("weapon_slots", 3, i32("slot"))),
	)
}

func vehicleComponent() *node {
	wheels := func(name string, part func(string) *node) *node {
		return tuple(name, part("front_left"), part("front_right"), part("rear_left"), part("rear_right"))
	}
	rules := func(name string, result *node) *node {
		return tuple(name,
			u32("count").counts("rules"),
			unused(4),
			list("rules", tuple("rule", chars("material", rest).prefixed(1), result)).countedBy("count"),
		)
	}
	return inline(
		sub("VCSB", list("suspension_modifiers", link("modifier", "BMOD"))),
		subOf("VCCD", "vehicle",
			wheels("suspension_nodes", sizedText),
			wheels("wheel_nodes", sizedText),
			unknown(rest).named("handling"),
		),
		sub("VCMT", link("mounted_weapon", "WEAP")),
		subOf("VCTT", "weapon_mount", vector("offset"), f32("pitch"), f32("yaw"), f32("roll"), f32("scale")),
		subOf("VWWD", "vehicle_sounds",
			wwiseSound("motor"),
			wheels("tires", wwiseSound),
			wwiseSound("lights_on"),
			wwiseSound("lights_off"),
			wwiseSound("ground_landing"),
			wwiseSound("water_landing"),
			wwiseSound("horn"),
		),
		subOf("VMRT", "vehicle_materials",
			opaque("id", 16),
			rules("sounds", opaque("sound", 16)),
			rules("effects", link("effect", "")),
			rules("frictions", f32("friction")),
		),
	)
}

func planetComponents() *node {
	placesOverlays := either(beginsWith("kind", "UniqueOverlayList"), beginsWith("kind", "OverlayDesignated"))
	shortText := func(name string) *node { return chars(name, rest).prefixed(2) }
	return inline(
		subOf("XMPM", "material_parameters",
			list("names", shortText("name")).prefixed(2),
			list("textures", tuple("texture", shortText("name"), resourceHash("hash"))).prefixed(2),
		),
		sub("MCQP", meshPath("ring_model")),
		sub("XMSP", text("ring_material")),
		sub("XLMS", text("ring_id")),
		sub("DATA", oneOf(
			starData().when(beginsWith("kind", "BGSStarData")),
			tuple("gravity",
				f64("well"),
				f32("mass"),
				f32("radius"),
				f32("surface_gravity"),
			).when(beginsWith("kind", "BGSOrbitedData")),
			orbitData().when(beginsWith("kind", "BGSOrbitalData")),
			list("overlays", tuple("overlay",
				link("worldspace", "WRLD"),
				i32("y"),
				i32("x"),
			)).prefixed(4).when(placesOverlays),
			tuple("placement",
				link("planet", "PNDT"),
				f64("longitude").unit("radians"),
				f64("latitude").unit("radians"),
			).when(beginsWith("kind", "UniquePatternPlacement")),
			blockOrigin().when(beginsWith("kind", "BGSBlockEditorMetaData")),
			unknown(rest).named("data"),
		)),
		ofKind("BGSWorldSpaceOverlay",
			sub("SNAM", i32("star_system")),
			sub("PNAM", i32("planet")),
			sub("BNAM", link("surface_block", "SFBK")),
		),
	)
}

func starData() *node {
	return tuple("star",
		sizedText("catalogue_id"),
		sizedText("spectral_class"),
		f32("magnitude"),
		f32("mass"),
		f32("inner_habitable_zone"),
		f32("outer_habitable_zone"),
		u32("hipparcos_number"),
		u32("radius"),
		u32("temperature").unit("kelvins"),
	)
}

func orbitData() *node {
	return tuple("orbit",
		f64("major_axis"),
		f64("minor_axis"),
		f64("aphelion"),
		f64("eccentricity"),
		f64("inclination"),
		f64("mean_orbit"),
		f32("axial_tilt"),
		f32("rotation_speed"),
		u8("moves").yesNo(),
		u8("geostationary").yesNo(),
	)
}

// blockOrigin says where the editor took a block of terrain from.
func blockOrigin() *node {
	return tuple("origin",
		sizedText("created"),
		u8("source_type").enum("1=block 6=planet"),
		sizedText("changed"),
		sizedText("source"),
		list("entries", unknown(4)).prefixed(4),
		i32("x"),
		i32("y"),
		i32("star_system"),
		i32("satellite"),
		mayEnd(),
		f64("longitude").unit("radians"),
		f64("latitude").unit("radians"),
	)
}

func terrainComponents() *node {
	return inline(
		sub("DAT2", oneOf(
			list("heights", tuple("height", floats("terrain water"))).when(beginsWith("kind", "BlockHeightAdjustment")),
			list("pattern_swaps", tuple("swap",
				link("pattern", "SFPT"),
				unknown(1),
			)).prefixed(4).when(beginsWith("kind", "SurfaceTreePatternSwap")),
			blockOrigin().named("block_origin").when(beginsWith("kind", "BGSBlockEditorMetaData")),
			unknown(rest).named("more_data"),
		)),
		subOf("STRD", "stored_traversals",
			storedTraversals(),
			list("objects", tuple("object", link("form", ""), vector("position"), storedTraversals())).prefixed(4),
		),
		sub("VLMS", list("volumes", tuple("volume",
			u32("shape"),
			array("transform", 16, f32("value")),
			vector("size"),
			f32("first_parameter").when(is("shape", 1, 3, 5)),
			f32("second_parameter").when(is("shape", 3, 5)),
			f32("third_parameter").when(is("shape", 5)),
		)).prefixed(4)),
	)
}

func storedTraversals() *node {
	return list("traversals", tuple("traversal",
		unknown(4),
		vector("from"),
		vector("to"),
		vector("direction"),
		u32("flags").flags("2=no-form"),
		link("form", "TRAV").when(not(has("flags", 4))),
		unknown(8),
	)).prefixed(4)
}

func crowdComponent() *node {
	return ofKind("BGSCrowd",
		sub("CDND", f32("density")),
		sub("CDNS", u32("population_count").counts("populations")),
		repeat("populations", group("population",
			sub("PRPS", list("actors", tuple("actor", link("actor", "NPC_ LVLN"), f32("share"), valueCurve()))),
			conditionsWithCount(),
			sub("STRV", text("name")),
			sub("FLTV", f32("scale")),
		).startsAnywhere()),
	)
}

// contentPlacementComponent says how often a point of interest appears on planets.
func contentPlacementComponent() *node {
	return ofKind("BGSPlanetContentManager",
		sub("ZNAM", unknown(4)),
		sub("YNAM", u8("all_before_repeating").yesNo()),
		sub("XNAM", u32("max_in_game")),
		sub("WNAM", u32("max_per_system")),
		sub("VNAM", u8("save_placement").yesNo()),
		sub("UNAM", link("days_until_reset", "GLOB")),
		sub("NAM1", f32("min_density_chance")),
		sub("NAM2", link("min_density_global", "GLOB")),
		sub("NAM3", u32("max_per_planet")),
		sub("NAM4", color("debug_color")),
		sub("NAM5", link("per_request_curve", "CURV")),
		sub("NAM6", link("group_limit_curve", "CURV")),
		sub("NAM7", link("group_distance_curve", "CURV")),
		sub("NAM8", u8("allow_invalid_biomes").yesNo()),
		sub("NAM9", u32("max_per_world")),
		conditionsWithCount(),
	)
}
