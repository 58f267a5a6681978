package schema

// A reference is an object that stands in a cell. All kinds keep their extra data in the same subrecords, so they
// have one layout.

// The meaning of a header's bits 6 to 9, 16 and 30 depends on the type of the base. These are the commonest.
var _ = define("REFR", "placed object", all, func() members {
	return append(placedObject(""),
		headerFlags("7=fire-off 9=casts-shadows persistent initially-disabled 15=visible-when-distant").in(oblivion),
		headerFlags(`6=door-hidden-from-local-map fire-off inaccessible casts-shadows persistent initially-disabled
			15=visible-when-distant high-priority-lod 25=no-ai-acquire navmesh-filter navmesh-bounding-box
			reflected-by-water refracted-by-water navmesh-ground multibound`).in(fallouts),
		headerFlags(`2=minimal-use 4=ground-piece 6=door-hidden-from-local-map fire-off inaccessible
			hidden-from-local-map persistent initially-disabled 13=sky-marker 15=visible-when-distant full-lod
			no-light-on-land 25=no-ai-acquire navmesh-filter navmesh-bounding-box reflected-by-water no-havok-settle
			no-respawn multibound`).in(since(skyrim)),
	)
})

var (
	_ = define("ACHR", "placed character", all, placedActor("NPC_ LVLN"))
	_ = define("ACRE", "placed creature", before(skyrim), placedActor("CREA LVLC"))
	_ = define("PGRE", "placed grenade", since(fo3), placedProjectile)
	_ = define("PMIS", "placed missile", since(fo3), placedProjectile)
	_ = define("PBEA", "placed beam", since(fo3), placedProjectile)
	_ = define("PARW", "placed arrow", since(skyrim), placedProjectile)
	_ = define("PBAR", "placed barrier", since(skyrim), placedProjectile)
	_ = define("PCON", "placed cone", since(skyrim), placedProjectile)
	_ = define("PFLA", "placed flame", since(skyrim), placedProjectile)
	_ = define("PHZD", "placed hazard", since(skyrim), placedProjectile)
)

func placedActor(baseTypes string) func() members {
	return func() members {
		return append(placedObject(baseTypes), headerFlags(`9=starts-dead persistent initially-disabled
			13=starts-unconscious 15=visible-when-distant 25=no-ai-acquire 29=no-havok-settle`))
	}
}

func placedProjectile() members {
	return append(placedObject("PROJ HAZD"),
		headerFlags("7=fire-off 10=persistent initially-disabled 28=reflected-by-water no-havok-settle no-respawn"))
}

func placedObject(baseTypes string) members {
	return members{
		editorID(),
		papyrus(),
		starfieldObjectFlags(),
		components(),
		sub("RCLR", unused(rest)).in(fallouts),
		sub("NAME", link("base", baseTypes)),
		referenceVolumes(),
		referenceRooms(),
		referenceLight(),
		referenceWater(),
		referenceDoor(),
		referenceItem(),
		referenceActor(),
		referenceSounds(),
		referenceLooks(),
		referenceLocations(),
		referenceEditing(),
		ownership(),
		referenceConnections(),
		mapMarker(),
		subOf("XLOD", "distant_lod", f32("first"), f32("second"), f32("third")),
		sub("XSCL", f32("scale")),
		subOf("DATA", "placement", vector("position"), angles("rotation")),
		sub("MNAM", text("comment")).in(since(fo4)),
	}
}

// placedForm is a link to a reference of any kind.
func placedForm(name string) *node { return link(name, placedTypes) }

// ownership says whose a reference or a cell is.
func ownership() *node {
	return inline(
		subOf("XOWN", "ownership",
			link("owner", "FACT NPC_ CREA ACHR"),
			inline(mayEnd(), unused(4), u8("flags").flags("no-crime"), unused(3)).in(since(fo4)),
		),
		sub("XRNK", i32("owner_rank")),
		sub("XGLB", link("owner_global", "GLOB")).in(oblivion),
	)
}

func referenceVolumes() *node {
	return inline(
		sub("XMBO", vector("bound_half_size")),
		subOf("XPRM", "primitive",
			vector("half_size"),
			floatColor("color"),
			f32("alpha"),
			u32("shape").enum("none box sphere plane line ellipsoid"),
		),
		sub("XTRI", u32("collision_layer").enum(`unidentified static animated-static transparent clutter weapon
			projectile spell biped trees props water trigger terrain trap non-collidable cloud-trap ground portal
			small-debris large-debris acoustic-space actor-zone projectile-zone gas-trap shell-casing
			small-transparent invisible-wall small-animated-transparent`)),
		subOf("XCOL", "collision", u32("layer"), mayEnd(), link("material", "MATT")).in(starfield),
		subOf("XVL2", "volume",
			unknown(8),
			link("image_space", "IMGS"),
			link("fog", "FOGV"),
			unknown(4),
			array("first_settings", 4, f32("value")),
			unknown(4),
			array("second_settings", 3, f32("value")),
			unknown(4),
			array("third_settings", 6, f32("value")),
			unknown(1),
			mayEnd(),
			f32("last_setting"),
		).in(starfield),
		subOf("XVOI", "reflection_probe", vector("offset"), f32("intensity")).in(starfield),
	).in(since(fo3))
}

// referenceRooms is the rooms, portals and planes by which the game skips what cannot be seen.
func referenceRooms() *node {
	plane := func(signature, name string) *node {
		return subOf(signature, name,
			f32("half_width"),
			f32("half_height"),
			vector("position"),
			array("rotation", 4, f32("term")),
		)
	}
	return inline(
		sub("XPOD", list("portal_rooms", placedForm("room"))),
		plane("XPTL", "portal"),
		subOf("XORD", "joined_planes",
			placedForm("right"),
			placedForm("left"),
			placedForm("bottom"),
			placedForm("top"),
		),
		plane("XOCP", "occlusion_plane"),
		group("room",
			subOf("XRMR", "data",
				u16("room_count").counts("linked_rooms").in(fallouts),
				u8("room_count").counts("linked_rooms").in(since(skyrim)),
				u8("flags").flags("6=has-image-space has-lighting-template").in(since(skyrim)),
				unknown(2),
			),
			sub("LNAM", link("lighting_template", "LGTM")).in(since(skyrim)),
			sub("INAM", link("image_space", "IMGS")).in(since(skyrim)),
			repeat("linked_rooms", sub("XLRM", placedForm("room"))).keyedBy(""),
		),
		marker("XMBP", "is_multibound"),
		sub("XMBR", placedForm("multibound")),
	).in(since(fo3))
}

// referenceLight is how a placed light differs from its base.
func referenceLight() *node {
	return inline(
		sub("XRDS", f32("radius")),
		sub("XEMI", link("emittance", "LIGH REGN")),
		subOf("XLIG", "light",
			f32("fov_offset").unit("degrees"),
			f32("fade_offset"),
			f32("end_distance_cap"),
			f32("shadow_depth_bias").in(skyrims|fo4),
			f32("near_clip").in(starfield),
			mayEnd(),
			unknown(4).in(skyrims),
			floats("near_clip volumetric_intensity").in(fo4),
			inline(floats("inner_fov shadow_offset"), unused(4), unknown(1), unused(3)).in(starfield),
		).in(since(skyrim)),
		starfieldReferenceLight(),
	).in(since(fo3))
}

func starfieldReferenceLight() *node {
	return inline(
		areaLight("XALD"),
		lightRoundness("XLRD"),
		subOf("XLGD", "gobo_animation",
			floats("rotation rotation_speed wave_rotation_speed wave_rotation_amount"),
			goboScaling(),
			goboOrigin(),
			goboScrolling(),
		),
		subOf("XLFD", "flicker", lightFlicker(), u8("effect").enum("none flicker pulse"), unused(3)),
		subOf("XLBD", "barn_doors",
			floats("bottom right left top falloff_intensity"),
			switches("enabled has_falloff"),
			unused(2),
		),
		repeat("light_colors", subOf("XLCD", "light_color", colorWithAlpha("color"), unknown(5), unused(3))),
		sub("XLLD", u32("light_layer")),
		sub("XLVD", f32("volumetric_intensity")),
		sub("XRFE", f32("radius_falloff_exponent")),
		sub("XLSM", u32("static_shadow_map").yesNo()),
		subOf("XEED", "external_emittance", f32("scale"), u8("enabled").yesNo(), unused(3)),
	).in(starfield)
}

func referenceWater() *node {
	return inline(
		repeat("mirroring_waters", subOf("XPWR", "water",
			placedForm("reference"),
			mayEnd(),
			u32("flags").flags("reflects refracts"),
		)).keyedBy("reference"),
		repeat("lit_waters", sub("XLTW", placedForm("water"))).keyedBy(""),
		waterCurrents(),
		inline(
			sub("XCVL", vector("linear_velocity")),
			sub("XCVR", vector("angular_velocity")),
			repeat("current_zones", group("zone",
				sub("XCZR", placedForm("reference")),
				sub("XCZC", link("cell", "CELL")),
				sub("XCZA", unknown(rest).named("action")),
			).startsAnywhere()),
		).in(since(skyrim)),
		sub("BOLV", u16("water_reflection")).in(starfield),
	).in(since(fo3))
}

// waterCurrents is the flow of a cell's water or of placed water: its linear velocity, then its angular one.
func waterCurrents() *node {
	return inline(
		sub("XWCN", u32("current_count").counts("currents")),
		sub("XWCS", u32("old_current_count")).in(skyrims),
		sub("XWCU", list("currents", tuple("current", vector("velocity"), unused(4)))),
	).in(since(skyrim))
}

func referenceDoor() *node {
	return inline(
		subOf("XTEL", "teleport",
			placedForm("door"),
			vector("position"),
			angles("rotation"),
			mayEnd(),
			u32("flags").flags("no-alarm no-load-screen relative-position").in(since(fo3)),
			link("transition_cell", "CELL").in(since(fo4)),
		),
		sub("XTNM", link("teleport_name", "MESG")).in(since(skyrim)),
		sub("XRTM", placedForm("teleport_marker")).in(oblivion),
		doorLock(),
		subOf("XNDP", "navmesh_door", link("navmesh", "NAVM"), i16("triangle"), unused(2)).in(since(fo3)),
		sub("XACT", u32("action").flags("use-default activate open open-by-default")),
		marker("ONAM", "open_by_default"),
	)
}

func doorLock() *node {
	return subOf("XLOC", "lock",
		u8("level").in(before(skyrim)),
		u8("level").enum("1=novice 25=apprentice 50=adept 75=expert 100=master 255=needs-key").in(skyrims),
		u8("level").enum(`25=novice 50=advanced 75=expert 100=master 251=barred chained needs-terminal inaccessible
			needs-key`).in(since(fo4)),
		unused(3),
		link("key", "KEYM"),
		unused(4).named("gap").when(sized(16)).in(oblivion),
		u8("flags").flags("2=levelled"),
		mayEnd(),
		unused(3),
		unused(rest).in(since(fo3)),
	)
}

func referenceItem() *node {
	return inline(
		sub("XCNT", i32("count")),
		sub("XCHG", f32("charge")),
		sub("XSOL", u8("soul").enum(soulSizes)).in(oblivion),
		sub("XHLT", i32("health")).in(oblivion),
		sub("XHLP", f32("health")).in(fallouts|skyrims),
		sub("XHLT", u32("health").unit("percent")).in(since(fo4)),
		sub("XRAD", f32("radiation")).in(fallouts),
		sub("XAMT", link("ammo", "AMMO")).in(fallouts),
		sub("XAMC", i32("ammo_count")).in(fallouts|since(fo4)),
		sub("XLIB", link("levelled_base", "LVLI")).in(since(skyrim)),
		sub("XSPC", placedForm("spawn_container")).in(since(skyrim)),
		sub("XATO", text("activate_text")).in(fnv),
		marker("XATP", "is_activation_point").in(since(fo4)),
		sub("XPPS", list("actor_values", tuple("actor_value",
			link("actor_value", "AVIF"),
			f32("value"),
			valueCurve(),
		)).keyedBy("actor_value")).in(starfield),
	)
}

// referenceActor is what a placed actor has, and what an object offers to actors.
func referenceActor() *node {
	return inline(
		sub("XLCM", i32("level_modifier")).in(before(skyrim)),
		sub("XLCM", i32("level_modifier").enum("easy medium hard very-hard")).in(since(skyrim)),
		sub("XMRC", placedForm("merchant_container")).in(before(fo4)),
		sub("XHRS", placedForm("horse")).in(oblivion),
		sub("XHOR", placedForm("horse")).in(skyrims),
		sub("XRGD", list("ragdoll", tuple("bone", u8("bone"), unused(3), vector("position"), angles("rotation")))),
		sub("XRGB", angles("ragdoll_rotation")).in(since(fo3)),
		repeat("patrols", group("patrol",
			sub("XPRD", f32("idle_time").unit("seconds")),
			marker("XPPA", "has_action"),
			sub("INAM", link("idle", "IDLE")),
			embeddedScript("script"),
			leftoverScript("old_script"),
			packageTopics().in(since(skyrim)),
			sub("TNAM", link("topic", "DIAL")),
		)).in(since(fo3)),
		marker("XIBS", "ignored_by_sandbox").in(fallouts),
		inline(
			marker("XIS2", "ignored_by_sandbox"),
			marker("XIBS", "old_ignored_by_sandbox"),
			sub("XHTW", f32("head_tracking_weight")),
			sub("XFVC", f32("favor_cost")),
		).in(since(skyrim)),
		subOf("XSAD", "ship_arrival",
			placedForm("target"),
			u32("place").enum("as-placed above below behind in-front left right"),
			f32("distance").unit("metres"),
			f32("delay").unit("seconds"),
			u8("jump_effect").yesNo(),
		).in(starfield),
	)
}

func referenceSounds() *node {
	return inline(
		subOf("XRDO", "radio",
			f32("radius"),
			u32("range").enum("radius everywhere worldspace-and-interiors linked-interiors own-cell"),
			f32("static").unit("percent"),
			placedForm("position"),
		).in(fallouts),
		subOf("XRDO", "radio",
			floats("frequency min_weak_distance max_weak_distance"),
			u32("flags").flags("ignores-distance"),
		).in(fo4),
		group("audio_marker",
			marker("MMRK", "start"),
			sub("FULL", text("name")),
			sub("CNAM", link("controller", "ALOC")),
			sub("BNAM", u32("flags").flags("use-controller-values")),
			sub("MNAM", f32("second_layer_trigger")),
			sub("NNAM", f32("third_layer_trigger")),
		).in(fnv),
		sub("XASP", placedForm("acoustic_limit")).in(since(fo4)),
	)
}

func referenceLooks() *node {
	return inline(
		subOf("XSED", "tree", u8("seed"), mayEnd(), unused(3)).in(before(skyrim)),
		sub("XSRF", u32("rendering_flags").flags("1=imposter full-shader-in-lod")).in(fallouts),
		sub("XSRD", unknown(rest).named("rendering_data")).in(fallouts),
		repeat("decals", subOf("XDCR", "decal", placedForm("reference"), unknown(rest))).in(fallouts),
		subOf("XALP", "alpha", u8("cutoff"), u8("base")).in(since(skyrim)),
		sub("XMSP", link("material_swap", "MSWP LMSW")).in(since(fo4)),
		subOf("XBSD", "spline",
			f32("slack"),
			f32("thickness"),
			vector("half_size"),
			mayEnd(),
			u8("loose_end").yesNo(),
			unused(rest),
		).in(since(fo4)),
		subOf("XPDD", "projected_decal",
			floats("width_scale height_scale"),
			inline(mayEnd(), f32("depth_scale"), unknown(1), unused(3)).in(starfield),
		).in(since(fo4)),
		inline(
			sub("XPDO", list("decal_targets", placedForm("reference"))),
			sub("XCDD", vector("constrained_decal")),
			sub("XLMS", list("layered_swaps", link("swap", "LMSW"))),
			sub("XGDS", f32("dirtiness")),
			sub("TODD", link("time_of_day", "TODD")),
			sub("XNSE", opaque("reflection", rest)),
			sub("XFLG", u32("extra_flags")),
		).in(starfield),
	)
}

func referenceLocations() *node {
	return inline(
		group("old_cell", sub("XPCI", link("cell", "CELL")), displayName()).in(oblivion),
		sub("XEZN", link("encounter_zone", "ECZN")).in(since(fo3)&^starfield),
		sub("XEZN", link("location_override", "LCTN")).in(starfield),
		inline(
			sub("XLCN", link("persistent_location", "LCTN")),
			sub("XLRL", link("location", "LCTN LCRT")),
			sub("XLRT", list("location_ref_types", link("type", "LCRT")).keyedBy("")),
		).in(since(skyrim)),
	)
}

// referenceEditing is how the editor files a reference.
func referenceEditing() *node {
	return inline(
		subOf("XCLP", "link_colors", color("start"), color("end")).in(fallouts|skyrims),
		sub("XLYR", link("layer", "LAYR")).in(since(fo4)),
		sub("XRFG", link("reference_group", "RFGP")).in(since(fo4)),
		inline(
			sub("XPCK", link("pack_in_group", "RFGP")),
			sub("XPCS", link("source_pack_in", "PKIN")),
			sub("XBPO", u32("blueprint_part")),
			sub("XDTS", text("debug_text")),
			subOf("XDTF", "debug_font", colorWithAlpha("color"), u32("size")),
			group("grouped_pack_in",
				marker("XWPK", "start"),
				sub("GNAM", link("pack_in", "PKIN")),
				sub("HNAM", placedForm("reference")),
				sub("INAM", u16("flags")),
				sub("JNAM", link("second_pack_in", "PKIN")),
				sub("LNAM", unknown(rest)),
				sub("XGOM", unknown(rest)),
				marker("XWPK", "end"),
			),
		).in(starfield),
	)
}

// referenceConnections ties a reference to others.
func referenceConnections() *node {
	return inline(
		subOf("XESP", "enable_parent", placedForm("reference"), u8("flags").flags(enableParentFlags), unused(3)),
		sub("XTRG", placedForm("target")).in(before(skyrim)),
		sub("XLKR", placedForm("linked_reference")).in(fallouts),
		linkedReferences(),
		inline(
			sub("XAPD", u8("activation_flags").flags("only-by-parent")),
			repeat("activate_parents", subOf("XAPR", "parent",
				placedForm("reference"),
				f32("delay").unit("seconds"),
			)).keyedBy("reference"),
		).in(since(fo3)),
		sub("XATR", placedForm("attached_to")).in(since(skyrim)),
		inline(
			repeat("power_links", subOf("XPLK", "link", placedForm("reference"), mayEnd(), unknown(rest))),
			sub("XWPG", u32("power_line_count").counts("power_lines")),
			repeat("power_lines", subOf("XWPN", "line", placedForm("from"), placedForm("to"), placedForm("wire"))),
		).in(since(fo4)),
		sub("XSL1", list("snap_links", tuple("link",
			placedForm("reference"),
			list("nodes", tuple("pair", u32("own"), u32("other"))).prefixed(4),
		)).prefixed(4)).in(starfield),
		placedTraversals(),
		sub("XTRV", unknown(rest).named("old_traversal")).in(starfield),
	)
}

const enableParentFlags = "opposite pop-in"

// linkedReferences have no keyword in the oldest records.
func linkedReferences() *node {
	return inline(
		repeat("linked_references", subOf("XLKR", "link",
			link("keyword", "KYWD "+placedTypes).when(not(sized(4))),
			placedForm("reference"),
		)).in(since(skyrim)),
		marker("XLKT", "links_are_transient").in(since(fo4)),
	)
}

// placedTraversals is where actors can jump or climb. The subrecord has room for each entry at its longest, and zeros
// fill what shorter ones leave.
func placedTraversals() *node {
	onlyZerosLeft := func(s scope) bool { return isZero(subrecordBytes(s)[s.record.at-s.record.start:]) }
	padding := unused(rest).named("padding").when(onlyZerosLeft)
	return sub("XTV2", list("traversals", oneOf(padding, storedTraversals().item()))).in(starfield)
}

func starfieldObjectFlags() *node {
	return sub("XALG", u64("object_flags").flags(`no-permanent-decals 3=no-physics 5=no-audio-occlusion
		ignore-audio-hits 8=high-cost-path non-interactive movable no-loop-sound`)).in(starfield)
}
