package schema

// This file holds how actors fight, and how their bodies take it.

var _ = define("CSTY", "combat style", before(skyrim), func() members {
	return members{
		editorID(),
		meleeDecisions(),
		subOf("CSAD", "advanced", floats(`dodge_fatigue_multiplier dodge_fatigue_base
			encumbrance_base encumbrance_multiplier
			dodge_under_attack dodge_otherwise
			dodge_back_under_attack dodge_back_otherwise
			dodge_forward_attacking dodge_forward_otherwise
			block_skill_multiplier block_skill_base block_under_attack block_otherwise
			attack_skill_multiplier attack_skill_base attack_under_attack attack_otherwise attack_during_block
			power_fatigue_base power_fatigue_multiplier`)),
		subOf("CSSD", "ranged",
			floats("cover_search_radius cover_chance"),
			floatRange("wait_time"),
			floatRange("wait_to_fire_time"),
			floatRange("fire_time"),
			f32("min_range_multiplier"),
			unused(4),
			u32("weapons").enum("any melee-only ranged-only"),
			mayEnd(),
			floats("max_range_multiplier targeting_fov combat_radius"),
			floatRange("fire_delay_multiplier"),
		).in(fallouts),
	}
})

// meleeDecisions has its chances in percent, and its times in seconds.
func meleeDecisions() *node {
	return subOf("CSTD", "melee",
		byteValues("dodge_chance left_right_chance"),
		unused(2),
		floatRange("dodge_sideways_time"),
		floatRange("dodge_forward_time"),
		floatRange("dodge_back_time"),
		floatRange("idle_time"),
		byteValues("block_chance attack_chance"),
		unused(2),
		floats("staggered_bonus unconscious_bonus unarmed_bonus"),
		u8("power_attack_chance"),
		unused(3),
		floats("staggered_power_bonus unconscious_power_bonus"),
		tuple("power_attacks", byteValues("standing forward back left right")),
		unused(3),
		floatRange("hold_time"),
		inline(
			u8("flags").flags(`advanced attack-by-chance ignores-allies yields rejects-yields never-flees prefers-ranged
				melee-alert`),
			u8("acrobatic_dodge_chance"),
			unused(2),
			mayEnd(),
			floats(`optimal_range_multiplier max_range_multiplier melee_switch_distance ranged_switch_distance
				buff_standoff ranged_standoff group_standoff`),
			u8("rush_chance"),
			unused(3),
			f32("rush_distance_multiplier"),
			u32("more_flags").flags("does-not-acquire"),
		).in(oblivion),
		inline(
			u16("flags").flags(`attack-by-chance melee-alert flees-to-survive _ ignores-threats ignores-own-damage
				ignores-group-damage ignores-spectator-damage no-stealth-boy`),
			unused(2),
			mayEnd(),
			byteValues("acrobatic_dodge_chance rush_chance"),
			unused(2),
			f32("rush_distance_multiplier"),
		).in(fallouts),
	)
}

// Each of these subrecords has grown at its end, within one game too.
var _ = define("CSTY", "combat style", since(skyrim), func() members {
	return members{
		headerFlags("19=dual-wields"),
		editorID(),
		components(),
		subOf("CSGD", "general",
			mayEnd(),
			floats("offense defense group_offense melee magic ranged shout unarmed staff avoid_threat"),
			floats("dodge_threat evade_threat").in(since(fo4)),
			floats("heal_ally_distance jump_cost taunt_delay").in(starfield),
		),
		sub("CSMD", unknown(rest).named("old_settings")),
		subOf("CSME", "melee",
			mayEnd(),
			floats(`attack_staggered power_attack_staggered power_attack_blocking bash bash_recoiled bash_attack
				bash_power_attack special_attack`),
			floats("block_when_staggered attack_when_staggered").in(since(fo4)),
		),
		subOf("CSRA", "ranged",
			f32("accuracy"),
			mayEnd(),
			floats("throw advanced_throw flush_target throw_at_group throw_close").in(starfield),
		).in(since(fo4)),
		subOf("CSCR", "close_range",
			mayEnd(),
			floats("circle fall_back flank_distance stalk_time"),
			inline(
				floats("charge_distance throw_chance sprint_chance sideswipe_chance disengage_chance"),
				u32("max_throw_targets"),
				f32("flank_variance"),
			).in(since(fo4)),
			floats("retreat_chance retreat_distance").in(starfield),
		),
		subOf("CSLR", "long_range",
			f32("strafe"),
			mayEnd(),
			floats("adjust_range crouch wait range").in(since(fo4)),
			floats("suppress retreat_chance hide_time retreat_distance").in(starfield),
		),
		subOf("CSCV", "cover", f32("search_distance"), mayEnd(), f32("suppression").in(starfield)).in(since(fo4)),
		subOf("CSFL", "flight",
			mayEnd(),
			floats(`hover_chance dive_chance ground_attack_chance hover_time ground_attack_time perch_attack_chance
				perch_attack_time flying_attack_chance`),
		),
		starfieldCombat().in(starfield),
		sub("DATA", u32("flags").flags(`duels flanks dual-wields charges retargets-nearby walks-while-strafing
			group-cohesion holds-cover`)),
		combatTemplates().in(starfield),
	}
})

func starfieldCombat() *node {
	power := func(name string) *node {
		guns := func(name string) *node { return tuple(name, floats("electromagnetic hull shield")) }
		return tuple(name, floats("engines shields guns"), guns("against_shields"), guns("against_hull"))
	}
	timings := func(name string) *node {
		return tuple(name, floats("engage evade acquire pursue disengage surround"), unknown(4), f32("break_stalemate"))
	}
	return inline(
		subOf("CSTN", "tunnel", floats("cost chance max_distance speed min_time max_time time_limit cooldown")),
		subOf("CSSG", "space",
			floats("pilot_skill accuracy target_shield adjustment"),
			tuple("engage", floats("direct pass lead_turn slide_turn barrel_roll")),
			tuple("evade", floats("break scissors cut boost")),
			tuple("acquire", floats("slice_back strafe_turn direct turn")),
			floats("disengage missile_seeking boost_interval"),
			switches("strafes rolls_during_boost"),
			unused(2),
			power("power"),
		),
		subOf("CSSM", "space_maneuvers", timings("max_time"), timings("repeat_delay")),
		subOf("CSSR", "space_repair", floats("damage_threshold far_distance power"), power("near"), power("far")),
		subOf("CSSA", "space_approach", f32("min_distance"), power("power")),
		sub("CSSD", array("space_detection", 3, f32("rating"))),
	)
}

// combatTemplates lets a style take each section from another.
func combatTemplates() *node {
	const sections = `general threats equipment melee ranged close_range long_range cover flight
		tunnel space space_power space_repair space_approach space_detection other space_maneuvers`
	return inline(
		sub("FNAM", unknown(rest)),
		sub("TNAM", link("template", "CSTY")),
		subOf("UNAM", "templates", mayEnd(), eachOf(sections, linkTo("CSTY"))),
	)
}

var _ = define("BPTD", "body parts", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		model(),
		repeat("parts", group("part",
			sub("BPTN", prose("name", Strings)),
			sub("PNAM", text("pose_matching")).in(skyrims),
			sub("BPNN", text("node")),
			sub("BPNT", text("vats_target")),
			sub("BPNI", text("ik_start")).in(before(fo4)),
			bodyPartData().in(before(fo4)),
			fallout4BodyPartData().in(fo4),
			sub("NAM1", meshPath("replacement_model")),
			sub("NAM4", text("gore_bone")),
			sub("NAM5", modelHashes()),
			inline(
				sub("ENAM", text("hit_reaction_start")),
				sub("FNAM", text("hit_reaction_end")),
				sub("BNAM", link("blood_art", "ARTO")),
				sub("INAM", link("impact_material", "MATT")),
				sub("JNAM", link("cripple_material", "MATT")),
				sub("CNAM", link("meat_cap_texture", "TXST")),
				sub("NAM2", link("collar_texture", "TXST")),
				sub("DNAM", text("twist_prefix")),
			).in(fo4),
		).startsAnywhere()),
		sub("RAGA", link("ragdoll", "RGDL")).in(fallouts | skyrims),
	}
})

func bodyPartData() *node {
	return subOf("BPND", "data",
		f32("damage_multiplier"),
		u8("flags").flags("severable ik biped-ik explodable head-ik head-tracking absolute-hit-chance"),
		i8("type").enum(`-1=none torso head head-2 left-arm left-arm-2 right-arm right-arm-2 left-leg left-leg-2
			left-leg-3 right-leg right-leg-2 right-leg-3 brain weapon`).in(fallouts),
		i8("type").enum("torso head eye look-at fly-grab saddle").in(skyrims),
		u8("health").unit("percent"),
		i8("actor_value").enum(falloutValueNames).in(fallouts),
		i8("actor_value").enum(skyrimValueNames).in(skyrims),
		u8("hit_chance").unit("percent"),
		u8("explode_chance").unit("percent"),
		u16("explode_debris_count"),
		link("explode_debris", "DEBR"),
		link("explode_explosion", "EXPL"),
		f32("max_tracking_angle").unit("degrees"),
		f32("explode_debris_scale"),
		i32("sever_debris_count"),
		link("sever_debris", "DEBR"),
		link("sever_explosion", "EXPL"),
		f32("sever_debris_scale"),
		vector("gore_position"),
		angles("gore_rotation"),
		mayEnd(),
		link("sever_impacts", "IPDS"),
		link("explode_impacts", "IPDS"),
		byteValues("sever_decals explode_decals"),
		unused(2),
		f32("replacement_scale"),
	)
}

func fallout4BodyPartData() *node {
	return subOf("BPND", "data",
		f32("damage_multiplier"),
		link("explode_debris", "DEBR"),
		link("explode_explosion", "EXPL"),
		f32("explode_debris_scale"),
		link("sever_debris", "DEBR"),
		link("sever_explosion", "EXPL"),
		floats("sever_debris_scale min_cut max_cut cut_radius"),
		f32("gore_rotation_x").unit("radians"),
		f32("gore_rotation_y").unit("radians"),
		f32("cut_tessellation"),
		link("sever_impacts", "IPDS"),
		link("explode_impacts", "IPDS"),
		f32("replacement_scale"),
		u8("flags").flags(`severable hit-reaction default-hit-reaction explodable meat-cap cripples
			absolute-explode-chance shows-crippled`),
		u8("type").enum(`torso head eye look-at fly-grab head-2 left-arm left-arm-2 right-arm right-arm-2 left-leg
			left-leg-2 left-leg-3 right-leg right-leg-2 right-leg-3 brain weapon root center-of-mass pelvis camera
			offset-root left-foot right-foot face-target`),
		u8("health").unit("percent"),
		link("actor_value", "AVIF"),
		byteValues(`hit_chance explode_chance dismember_chance sever_debris_count explode_debris_count sever_decals
			explode_decals`),
		mayEnd(),
		u8("segment"),
		link("cripple_art", "ARTO"),
		link("cripple_debris", "DEBR"),
		link("cripple_explosion", "EXPL"),
		link("cripple_impacts", "IPDS"),
		f32("cripple_debris_scale"),
		byteValues("cripple_debris_count cripple_decals"),
	)
}

var _ = define("RGDL", "ragdoll", fallouts|skyrims, func() members {
	return members{
		editorID(),
		sub("NVER", u32("version")),
		subOf("DATA", "data",
			u32("bone_count").counts("dynamic_bones"),
			unused(4),
			switches("feedback foot_ik look_ik grab_ik pose_matching"),
			unused(1),
		),
		sub("XNAM", link("actor", "CREA NPC_")),
		sub("TNAM", link("body_parts", "BPTD")),
		subOf("RAFD", "feedback",
			floats("blend hierarchy_gain position_gain velocity_gain acceleration_gain snap_gain velocity_damping"),
			tuple("max_snap", floats("velocity angular_velocity distance angular_distance")),
			floats("max_velocity max_angular_velocity"),
			mayEnd(),
			i32("projectile_force").unit("thousandths"),
			i32("melee_force").unit("thousandths"),
		),
		sub("RAFB", list("dynamic_bones", u16("bone"))),
		subOf("RAPS", "pose_matching",
			array("bones", 3, u16("bone")),
			u8("flags").flags("off-when-moving"),
			unused(1),
			floats("motor_strength delay allowed_error"),
			mayEnd(),
			f32("disabling_distance"),
		),
		sub("ANAM", text("death_pose")),
	}
})
