package schema

import "github.com/byrokit/byrokit/field"

// This file holds the scenery: objects that the player cannot use, and what they are made of.

// sceneryFlags names the header's bits of an object that stands in the world.
func sceneryFlags(own string) *node {
	const navmesh = " 25=obstacle navmesh-filter navmesh-bounding-box 30=navmesh-ground "
	return inline(
		headerFlags("10=quest-item 17=dangerous").in(oblivion),
		headerFlags(`6=has-tree-lod 9=on-local-map quest-item 15=visible-when-distant
			random-animation-start`+navmesh+own).in(fallouts),
		headerFlags(`6=has-tree-lod 8=must-update-animations hidden-from-local-map 15=has-distant-lod
			random-animation-start 19=has-currents 23=marker`+navmesh+own).in(skyrims),
		headerFlags(`4=non-occluder 8=must-update-animations hidden-from-local-map head-track-marker platform
			13=pack-in-only 15=has-distant-lod random-animation-start 19=has-currents
			23=marker`+navmesh+own).in(since(fo4)),
	)
}

var _ = define("STAT", "static object", all, func() members {
	return members{
		sceneryFlags("7=add-on-lod 17=detailed-lod-texture 28=on-world-map"),
		objectOpening(),
		forcedLocationTypes(),
		model(),
		actorValues(),
		displayName().in(since(fo4)),
		sub("BRUS", i8("brush_sound").enum("-1=none a b c d e f g h i j")).in(fnv),
		sub("RNAM", soundForm("looping_sound")).in(fnv),
		subOf("DNAM", "directional_material",
			f32("max_angle").unit("degrees"),
			link("material", "MATO").in(skyrims|fo4),
			f32("material_scale").in(starfield),
			mayEnd(),
			inline(u8("flags").flags("snow"), unused(3)).in(sse),
			floats("leaf_amplitude leaf_frequency").in(since(fo4)),
		).in(since(skyrim)),
		sub("STLS", wwiseSound("looping_sound")).in(starfield),
		navmeshGeometry().in(since(fo4)),
		sub("MNAM", list("distant_models", chars("path", 260).asset(field.Mesh))).in(skyrims | fo4),
		sub("ENAM", unknown(rest)).in(skyrims),
	}
})

// forcedLocationTypes is the roles that each reference to an object has in its location.
func forcedLocationTypes() *node {
	return inline(
		sub("FTYP", link("location_ref_type", "LCRT")).in(fo4),
		sub("FTYP", list("location_ref_types", link("type", "LCRT"))).in(starfield),
	)
}

var _ = define("MSTT", "movable static object", since(fo3), func() members {
	return members{
		sceneryFlags(""),
		objectOpening(),
		displayName(),
		model(),
		destruction(),
		keywords().in(since(fo4)),
		actorValues(),
		sub("DATA", u8("flags").flags("on-local-map")).in(before(starfield)),
		sub("DATA", u8("flags").flags("on-local-map overrides-mass scales-mass")).in(starfield),
		sub("SNAM", soundForm("looping_sound")).in(before(starfield)),
		sub("MSLS", wwiseSound("looping_sound")).in(starfield),
		sub("MSMO", f32("mass")).in(starfield),
	}
})

var _ = define("SCOL", "static collection", fallouts|skyrims|fo4, func() members {
	return members{
		sceneryFlags(""),
		objectOpening(),
		model(),
		displayName().in(fo4),
		sub("FLTR", text("filter")).in(fo4),
		repeat("parts", group("part",
			sub("ONAM", link("base", "")),
			sub("DATA", list("placements", tuple("placement", vector("position"), angles("rotation"), f32("scale")))),
		)),
	}
})

// A pack-in is the contents of a cell, placed as one object.
var _ = define("PKIN", "pack-in", since(fo4), func() members {
	return members{
		headerFlags("9=prefab").in(fo4),
		headerFlags("9=instanced light-probes instanced-static 13=pack-in-only 25=obstacle").in(starfield),
		objectOpening(),
		sub("FLTR", text("filter")),
		sub("CNAM", link("cell", "CELL")),
		sub("VNAM", u32("version")),
		inline(
			sub("FNAM", u32("flags").flags(`1=workshop-group fixed grouped one-motion own-primitives
				overrides-dirtiness`)),
			keywords(),
			forcedLocationTypes(),
			actorValues(),
			nativeTerminal(),
			subOf("MOLM", "materials", list("layered_swaps", link("swap", "LMSW")).prefixed(2), unused(rest)),
			displayName(),
		).in(starfield),
	}
})

var _ = define("TREE", "tree", before(skyrim), func() members {
	return members{
		editorID(),
		bounds(),
		group("model",
			sub("MODL", text("path").asset(field.Tree)),
			sub("MODB", f32("bound_radius")),
			sub("MODT", modelHashes()),
			sub("MODS", alternateTextures()).in(fallouts),
			faceGenModelFlags("MODD"),
		),
		sub("ICON", text("leaf_texture")), // named from textures/trees/leaves
		sub("MICO", text("small_icon")).in(fallouts),
		destruction(),
		sub("SNAM", list("seeds", u32("seed"))),
		subOf("CNAM", "data",
			f32("leaf_curvature"),
			f32("min_leaf_angle").unit("degrees"),
			f32("max_leaf_angle").unit("degrees"),
			floats("branch_dimming leaf_dimming"),
			i32("shadow_radius"),
			floats("rock_speed rustle_speed"),
		),
		subOf("BNAM", "billboard", f32("width"), f32("height")),
	}
})

var _ = define("TREE", "tree", skyrims|fo4, func() members {
	return members{
		sceneryFlags(""),
		objectOpening(),
		model(),
		sub("ICON", text("leaf_texture")), // of a SpeedTree model that was carried over from an earlier game
		harvest(),
		displayName(),
		subOf("CNAM", "data",
			floats("trunk_flexibility branch_flexibility trunk_amplitude"),
			tuple("branch_amplitude", floats("front back side")),
			tuple("branch_frequency", floats("front back side")),
			floats("leaf_flexibility leaf_amplitude leaf_frequency"),
		),
	}
})

var _ = define("GRAS", "grass", before(starfield), func() members {
	return members{
		objectOpening(),
		model(),
		subOf("DATA", "data",
			u8("density").unit("percent"),
			u8("min_slope").unit("degrees"),
			u8("max_slope").unit("degrees"),
			unused(1),
			u16("water_distance"),
			unused(2),
			u32("water_rule").enum(`at-least-above at-most-above at-least-below at-most-below at-least-either
				at-most-either either-at-most-above either-at-most-below`),
			floats("position_range height_range color_range wave_period"),
			u8("flags").flags("vertex-lighting uniform-scaling follows-slope"),
			unused(3),
		),
	}
})

var _ = define("ADDN", "add-on node", since(fo3), func() members {
	return members{
		objectOpening(),
		model(),
		sub("DATA", i32("index")),
		sub("SNAM", soundForm("sound")).in(before(starfield)),
		sub("LNAM", link("light", "LIGH")).in(since(fo4)),
		sub("PSDF", opaque("reflection", rest)).in(starfield),
		subOf("DNAM", "particles", u16("limit"), u16("flags").flags("master-system always-loaded")),
	}
})

var _ = define("ANIO", "animated object", before(starfield), func() members {
	return members{
		editorID(),
		model(),
		sub("DATA", link("idle", "IDLE")).in(before(skyrim)),
		sub("BNAM", text("unload_event")).in(since(skyrim)),
	}
})

var _ = define("ARTO", "art object", skyrims|fo4, func() members {
	return members{
		objectOpening(),
		keywords().in(fo4),
		model(),
		sub("DNAM", u32("kind").enum("casting hit enchantment")),
	}
})

var _ = define("BNDS", "bendable spline", fo4, func() members {
	return members{
		objectOpening(),
		subOf("DNAM", "data",
			f32("tiles"),
			u16("slices"),
			u16("tiles_follow_length").yesNo(),
			floatColor("color"),
			f32("alpha"),
			f32("wind_sensitivity"),
			mayEnd(),
			f32("wind_flexibility"),
		),
		sub("TNAM", link("texture_set", "TXST")),
	}
})

var _ = define("DEBR", "debris", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		repeat("pieces", group("piece",
			subOf("DATA", "data", u8("share").unit("percent"), meshPath("path"), u8("flags").flags("has-collision")),
			sub("MODT", modelHashes()),
		)),
	}
})

var _ = define("SBSP", "subspace", oblivion, func() members {
	return members{editorID(), sub("DNAM", vector("size"))}
})

// A transform says how an object is turned in a menu.
var _ = define("TRNS", "transform", since(fo4), func() members {
	return members{
		headerFlags("16=around-origin translates"),
		editorID(),
		subOf("DATA", "data", vector("position"), angles("rotation"), f32("scale"), mayEnd(), floatRange("zoom")),
		sub("BNAM", u8("basis").enum("bounds origin")).in(starfield),
		sub("ENAM", u32("color_modes").flags("normal monochrome alpha-fill")).in(starfield),
	}
})

var _ = define("TXST", "texture set", since(fo3), func() members {
	return members{
		objectOpening(),
		sub("TX00", texturePath("diffuse")),
		sub("TX01", texturePath("normal")),
		sub("TX02", texturePath("environment_mask")).in(fallouts | skyrims),
		sub("TX03", texturePath("glow")),
		sub("TX04", texturePath("height")),
		sub("TX05", texturePath("environment")),
		sub("TX02", texturePath("wrinkles")).in(since(fo4)),
		sub("TX06", texturePath("inner_layer")).in(since(skyrim)),
		sub("TX07", texturePath("specular")).in(since(skyrim)),
		inline(
			sub("TX08", texturePath("metalness")),
			sub("TX09", texturePath("roughness")),
			sub("TX17", texturePath("occlusion")),
			sub("TX19", texturePath("opacity")),
		).in(starfield),
		decalData().in(before(starfield)),
		subOf("DODT", "decal", floatRange("width"), floatRange("height"), floats("depth alpha")).in(starfield),
		sub("DNAM", u16("flags").flags("no-specular facegen model-space-normals box-decal")),
		sub("MNAM", text("material").asset(field.Material)).in(since(fo4)),
	}
})

var _ = define("MSWP", "material swap", fo4, func() members {
	return members{
		headerFlags("16=custom"),
		editorID(),
		sub("FNAM", text("folder")),
		repeat("swaps", group("swap",
			sub("BNAM", text("original").asset(field.Material)),
			sub("SNAM", text("replacement").asset(field.Material)),
			sub("FNAM", text("folder")),
			sub("CNAM", f32("color_remap")),
		)),
	}
})

// A material object is a layer, such as snow, that is cast on objects from one direction.
var _ = define("MATO", "material object", skyrims|fo4, func() members {
	return members{
		editorID(),
		model(),
		repeat("properties", sub("DNAM", opaque("property", rest))),
		subOf("DATA", "data",
			floats("falloff_scale falloff_bias noise_uv_scale material_uv_scale"),
			vector("direction"),
			mayEnd(),
			f32("normal_dampener"),
			floatColor("single_pass_color"),
			u32("single_pass").yesNo(),
			inline(u8("is_snow").yesNo(), unused(3)).in(sse),
		),
	}
})

var _ = define("MATT", "material type", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("PNAM", link("parent", "MATT")),
		sub("MNAM", text("name")),
		sub("CNAM", floatColor("debug_color")),
		sub("BNAM", f32("buoyancy")),
		sub("FNAM", u32("flags").flags("stairs arrows-stick can-tunnel")),
		sub("HNAM", link("impacts", "IPDS")),
		sub("ANAM", meshPath("breaking_effect")).in(fo4),
		sub("MODT", modelHashes()).in(fo4),
	}
})
