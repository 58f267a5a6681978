package schema

import "github.com/byrokit/byrokit/field"

const oblivionMusicKinds = "default public dungeon"

var _ = define("CELL", "cell", all, func() members {
	return members{
		headerFlags("10=persistent 17=off-limits 19=cannot-wait").in(before(skyrim)),
		headerFlags("2=unique 7=no-previs 10=persistent 14=partial 17=off-limits 19=cannot-wait").in(since(skyrim)),
		editorID(),
		components(),
		displayName(),
		cellFlags(),
		inline(
			sub("VISI", u16("previs_date")),
			sub("RVIS", link("previs_cell", "CELL")),
			sub("PCMB", u16("precombined_date")),
		).in(fo4),
		subOf("XCLC", "grid",
			i32("x"),
			i32("y"),
			mayEnd(),
			u8("hidden_land").flags(landQuadrants).in(since(fo3)),
			unused(3).in(since(fo3)),
		),
		cellLighting(),
		footstepMaterials(),
		sub("CNAM", u8("precombined_level_xy")).in(fo4),
		sub("ZNAM", u8("precombined_level_z")).in(fo4),
		sub("TVDT", opaque("occlusion", rest)).in(since(skyrim)),
		maxHeights(32).in(skyrims | fo4),
		maxHeights(50).in(starfield),
		sub("LTMP", link("lighting_template", "LGTM")).in(since(fo3)),
		sub("LNAM", inheritedLighting()).in(fallouts | skyrims),
		cellWater(),
		sub("XCLR", list("regions", link("region", "REGN")).keyedBy("")),
		sub("XLCN", link("location", "LCTN")).in(since(skyrim)),
		ownership(),
		sub("XILL", link("lock_list", "FLST NPC_")).in(since(skyrim)),
		cellSurroundings(),
		precombinedReferences(),
		starfieldCell(),
	}
})

// cellFlags keeps the second byte apart, since older records of Skyrim lack it.
func cellFlags() *node {
	const (
		first  = "interior has-water can-travel-from no-lod-water 5=public hand-changed shows-sky"
		second = "sky-lighting _ hidden-from-list sun-shadows distant-lod-only no-followers"
	)
	return subOf("DATA", "data",
		u8("flags").flags("interior has-water cannot-travel-from hides-land 5=public hand-changed shows-sky").
			in(oblivion),
		u8("flags").flags(first).in(fallouts|skyrims|fo4),
		inline(mayEnd(), u8("more_flags").flags(second)).in(skyrims|fo4),
		u32("flags").flags(first+" "+second+" 16=named-by-location planet-gravity 19=volume-criteria no-biome-swaps").
			in(starfield),
	)
}

func cellWater() *node {
	return inline(
		sub("XCLW", f32("water_height")),
		sub("XNAM", texturePath("water_noise")).in(fallouts|skyrims),
		waterCurrents(),
		sub("XCWT", link("water", "WATR")),
		sub("XCWM", text("water_kind")).in(starfield),
		sub("XWEM", texturePath("water_environment_map")).in(since(skyrim)),
	)
}

func cellSurroundings() *node {
	return inline(
		subOf("XILW", "exterior_lod", link("worldspace", "WRLD"), vector("offset")).in(since(fo4)),
		sub("XCCM", link("climate", "CLMT")).in(before(skyrim)),
		sub("XCCM", link("sky_region", "REGN")).in(since(skyrim)),
		sub("XCAS", link("acoustic_space", "ASPC")).in(since(fo3)),
		sub("XCET", unknown(rest)).in(fallouts),
		sub("XEZN", link("encounter_zone", "ECZN LCTN")).in(since(fo3)),
		sub("XCMT", u8("music_kind").enum(oblivionMusicKinds)).in(before(skyrim)),
		sub("XCMO", link("music", "MUSC")).in(since(fo3)),
		sub("XCIM", link("image_space", "IMGS")).in(since(fo3)),
		sub("XGDR", link("god_rays", "GDRY")).in(fo4),
	)
}

func maxHeights(width int) *node {
	return subOf("MHDT", "max_heights", f32("offset"), list("rows", array("row", width, u8("height"))))
}

// precombinedReferences is the references that the editor has merged into larger meshes.
func precombinedReferences() *node {
	return inline(
		sub("XPRI", list("previs_references", placedForm("reference")).keyedBy("")),
		subOf("XCRI", "precombined",
			u32("mesh_count").counts("meshes"),
			u32("reference_words").countsEach("references", 2),
			list("meshes", u32("mesh")).countedBy("mesh_count"),
			list("references", tuple("entry", placedForm("reference"), u32("mesh"))).keyedBy("reference"),
		),
	).in(fo4)
}

func starfieldCell() *node {
	return inline(
		sub("XILS", f32("interior_lod_scale")),
		repeat("labels", group("label", sub("XCLA", u32("number")), sub("XCLD", text("text"))).startsAnywhere()),
		sub("XBPS", list("snap_links", tuple("link",
			placedForm("parent"),
			placedForm("child"),
			u32("parent_node"),
			u32("child_node"),
		))),
		sub("XCGD", text("dirt_material").asset(field.Material)),
		sub("XCIB", u8("dirt_from_biome").yesNo()),
		sub("TODD", link("time_of_day", "TODD")),
		linkedReferences(),
		sub("XEMP", texturePath("environment_map")),
		placedTraversals(),
	).in(starfield)
}

const groundMaterials = "concrete broken-concrete metal hollow-metal sheet-metal wood sand dirt grass water"

// footstepMaterials has one name for each of groundMaterials.
func footstepMaterials() *node {
	return sub("IMPF", array("footstep_materials", 10, chars("material", 30))).in(fallouts)
}

var _ = define("WRLD", "worldspace", all, func() members {
	return members{
		headerFlags("19=cannot-wait").in(before(skyrim)),
		headerFlags("2=unique 14=partial 19=cannot-wait").in(since(skyrim)),
		editorID(),
		components(),
		worldCellTables(),
		displayName(),
		inline(
			sub("WCTR", cellCorner("fixed_center")),
			sub("LTMP", link("lighting_template", "LGTM")),
		).in(since(skyrim)),
		sub("XEZN", link("encounter_zone", "ECZN LCTN")).in(since(fo3)),
		sub("XLCN", link("location", "LCTN")).in(since(skyrim)),
		sub("BNAM", link("biome", "BIOM")).in(starfield),
		sub("WNAM", link("parent", "WRLD")),
		subOf("PNAM", "inherited",
			u8("flags").flags("land lod map water climate image-space sky-cell"),
			unused(1),
		).in(since(fo3)),
		sub("CNAM", link("climate", "CLMT")),
		sub("NAM2", link("water", "WATR")),
		sub("NAM7", text("water_material").asset(field.Material)).in(starfield),
		inline(
			sub("NAM3", link("lod_water", "WATR")),
			sub("NAM4", f32("lod_water_height")),
			subOf("DNAM", "default_heights", f32("land"), f32("water")),
		).in(since(fo3)),
		worldMap(),
		sub("INAM", link("image_space", "IMGS")).in(fallouts),
		sub("NAMA", f32("lod_distance_multiplier")).in(since(skyrim)),
		worldFlags(),
		subOf("NAM0", "min", f32("x"), f32("y")),
		subOf("NAM9", "max", f32("x"), f32("y")),
		sub("SNAM", u32("music_kind").enum(oblivionMusicKinds)).in(oblivion),
		sub("ZNAM", link("music", "MUSC")).in(since(fo3)),
		worldTextures(),
		repeat("impact_swaps", subOf("IMPS", "swap",
			u32("material").enum(groundMaterials),
			link("original", "IPCT"),
			link("replacement", "IPCT"),
		)).in(fallouts),
		footstepMaterials(),
		starfieldWorld(),
		group("default_levels",
			subOf("WLEV", "area", i8("x"), i8("y"), u8("width"), u8("height")),
			sub("WLEV", list("levels", u8("level"))),
		).in(since(fo4)),
		sub("OFST", list("cell_offsets", u32("offset")).derived()),
		sub("CLSZ", list("cell_sizes", u32("size")).derived()).in(since(fo4)),
	}
})

func cellCorner(name string) *node { return tuple(name, i16("x"), i16("y")) }

func worldCellTables() *node {
	return inline(
		repeat("large_references", subOf("RNAM", "cell",
			gridPlace("grid"),
			list("references", tuple("entry", placedForm("reference"), gridPlace("grid"))).prefixed(4),
		)),
		subOf("MHDT", "max_heights",
			cellCorner("min"),
			cellCorner("max"),
			list("heights", u8("height")), // one for each quadrant of each cell
		),
	).in(since(skyrim))
}

func worldMap() *node {
	return inline(
		sub("ICON", text("map_image")).in(oblivion), // named from textures/menus/map
		sub("ICON", texturePath("map_image")).in(since(fo3)),
		sub("MICO", texturePath("small_map_image")).in(fallouts),
		model().named("cloud_model").in(since(skyrim)),
		subOf("MNAM", "map",
			i32("width"),
			i32("height"),
			cellCorner("north_west"),
			cellCorner("south_east"),
			mayEnd(),
			inline(floatRange("camera_height"), f32("camera_pitch").unit("degrees")).in(since(skyrim)),
		),
		subOf("ONAM", "map_offset", floats("scale x y"), mayEnd(), f32("z").in(since(skyrim))).in(since(fo3)),
	)
}

func worldFlags() *node {
	const common = "small no-fast-travel "
	return inline(
		sub("DATA", u8("flags").flags(common+"oblivion-realm 4=no-lod-water")).in(oblivion),
		sub("DATA", u8("flags").flags(common+"4=no-lod-water no-lod-noise no-fall-damage adjusts-water")).in(fallouts),
		sub("DATA", u8("flags").flags(common+"3=no-lod-water no-land no-sky fixed-size no-grass")).in(since(skyrim)),
		sub("FNAM", u8("more_flags").flags("no-followers shows-space no-merging generated has-content")).in(starfield),
	)
}

func worldTextures() *node {
	return inline(
		sub("NNAM", texturePath("canopy_shadow")),
		sub("XNAM", texturePath("water_noise")).in(fallouts|skyrims),
		inline(
			sub("TNAM", texturePath("lod_diffuse")),
			sub("UNAM", texturePath("lod_normal")),
			sub("XWEM", texturePath("water_environment_map")),
		).in(since(skyrim)),
	).in(since(fo3))
}

func starfieldWorld() *node {
	return inline(
		sub("NAM5", text("region_editor_image")),
		subOf("NAM6", "region_editor_area", i16("west"), i16("south"), i16("east"), i16("north")),
		sub("WAMB", link("ambience", "AMBS")),
		sub("XEMP", texturePath("environment_map")),
		sub("GNAM", f32("gravity_scale")),
		repeat("land_textures", sub("LNAM", link("texture", "LTEX"))),
		sub("XCLW", list("water_cells", gridPlace("cell"))),
		sub("WHGT", list("water_heights", f32("height"))),
		sub("HNAM", unknown(rest)),
	).in(starfield)
}

const (
	landSide      = 33 // vertices
	landQuadrants = "south-west south-east north-west north-east"
)

// Rows run from south to north, and each from west to east. A normal or a color takes three numbers of its row.
var _ = define("LAND", "landscape", before(starfield), func() members {
	return members{
		sub("DATA", u32("flags").flags("has-heights has-colors has-layers _ automatic-normals detailed 10=ignored")),
		sub("VNML", landGrid("normals", 3, i8("component"))),
		subOf("VHGT", "heights", f32("offset"), landGrid("steps", 1, i8("step")), mayEnd(), unused(3)),
		sub("VCLR", landGrid("colors", 3, u8("component"))),
		repeat("layers", oneOf(
			landLayer("BTXT", "base_layer"),
			group("blended_layer",
				landLayer("ATXT", "data"),
				sub("VTXT", list("points", tuple("point", u16("position"), unused(2), f32("opacity")))),
			),
		)),
		sub("VTEX", list("old_textures", link("texture", "LTEX"))),
		repeat("collision", sub("MPCD", opaque("code", rest))).in(since(skyrim)),
	}
})

func landGrid(name string, perVertex int, value *node) *node {
	return array(name, landSide, array("row", landSide*perVertex, value))
}

func landLayer(signature, name string) *node {
	return subOf(signature, name, link("texture", "LTEX"), u8("quadrant").enum(landQuadrants), unused(1), i16("layer"))
}

var _ = define("LTEX", "land texture", all, func() members {
	return members{
		editorID(),
		sub("ICON", text("texture")).in(before(skyrim)), // named from textures/landscape
		sub("MICO", text("small_icon")).in(fallouts),
		sub("TNAM", link("texture_set", "TXST")).in(since(fo3)),
		sub("BNAM", text("material").asset(field.Material)).in(starfield),
		sub("MNAM", link("material_type", "MATT")).in(since(skyrim)),
		subOf("HNAM", "physics",
			u8("material").enum(`stone cloth dirt glass grass metal organic skin water wood heavy-stone heavy-metal
				heavy-wood chain snow elevator hollow-metal sheet-metal sand broken-concrete vehicle-body
				solid-vehicle-part hollow-vehicle-part barrel bottle can pistol rifle shopping-cart lunchbox rattle
				rubber-ball`).in(before(skyrim)),
			u8("friction"),
			u8("restitution"),
		),
		sub("SNAM", u8("specular_exponent")),
		repeat("grasses", sub("GNAM", link("grass", "GRAS"))).keyedBy(""),
		sub("INAM", u32("is_snow").yesNo()).in(sse),
		sub("QNAM", f32("dirtiness")).in(starfield),
	}
})
