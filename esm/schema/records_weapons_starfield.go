package schema

// This file holds the weapons of Starfield.

// starfieldWeapon has one subrecord for each page of the editor. Updates of the game have lengthened several.
func starfieldWeapon() *node {
	return inline(
		marker("BNAM", "embedded"),
		starfieldAiming(),
		subOf("WAM2", "ammunition",
			link("ammo", "AMMO"),
			u32("capacity"),
			link("npc_ammo", "LVLI"),
			link("projectile", "PROJ"),
			link("casing", "ARTO"),
			u8("projectiles"),
			mayEnd(),
			switches("npcs_use_ammo"),
			u8("impact_sounds"),
		),
		sub("WAMM", unknown(rest).named("old_ammunition")),
		subOf("WAUD", "sounds",
			wwiseSound("attack"),
			wwiseSound("primed"),
			wwiseSound("fail"),
			wwiseSound("idle"),
			wwiseSound("equip"),
			wwiseSound("unequip"),
			wwiseSound("fast_equip"),
			mayEnd(),
			loudness("level"),
			loudness("melee_level"),
		),
		subOf("WTUR", "turret",
			switches("enabled"),
			floatRange("heading"),
			floatRange("pitch"),
			mayEnd(),
			floats("heading_speed pitch_speed accuracy"),
		),
		subOf("WCHG", "charging",
			floats("full_power_time min_power critical_bonus"),
			switches("hold_to_power enabled"),
		),
		starfieldDamage(),
		damageValues("DAMA", "damage_types"),
		starfieldFiring(),
		subOf("WFLG", "flags",
			switches("non_playable player_only not_in_normal_combat secondary cannot_drop minor_crime non_hostile"),
			mayEnd(),
			switches("bound long_bursts fires_only_when_full sequential_muzzles random_muzzles"),
		),
		subOf("WGEN", "data",
			u32("type").enum(meleeWeaponTypes+" gun grenade mine mounted"),
			f32("weight"),
			i32("value"),
			floats("speed oxygen_cost"),
			mayEnd(),
			link("barrel", "WBAR"),
		),
		sub("WABB", prose("abbreviation", Strings)),
		subOf("WMEL", "melee",
			u8("speed").enum(meleeSpeeds),
			floats("bash_damage reach"),
			u32("stagger").enum(staggerSizes),
		),
		starfieldPower(),
		subOf("WRLO", "reloading", floats("time speed"), mayEnd(), switches("charging one_at_a_time")),
		sub("WRUM", unknown(rest).named("rumble")),
		starfieldWeaponLooks(),
	)
}

func starfieldAiming() *node {
	return subOf("WAIM", "aiming",
		f32("sighting_time").unit("seconds"),
		link("zoom", "ZOOM"),
		link("aim_model", "AMDL"),
		i8("accuracy_bonus"),
		switches("has_scope"),
		mayEnd(),
		link("aim_assist", "AAMD"),
		link("optical_sight", "AOPS"),
		link("melee_aim_assist", "MAAM"),
		switches("advanced_aim muzzles_follow_aim marks_targets"),
		u32("reticle").enum("none unarmed pistol shotgun rifle laser tool custom"),
		switches("inverse_spread reticle_ignores_movement"),
	)
}

func starfieldDamage() *node {
	byGravity := func(name string) *node { return tuple(name, f32("gravity"), floatRange("range_multiplier")) }
	return subOf("WDMG", "damage",
		floats("base min_range max_range out_of_range_multiplier critical_multiplier"),
		link("critical_effect", "SPEL"),
		switches("critical_on_death"),
		u8("on_hit").enum(hitBehaviors),
		link("resisted_by", "AVIF"),
		link("skill", "AVIF"),
		mayEnd(),
		byGravity("low_gravity"),
		byGravity("high_gravity"),
		f32("critical_chance_multiplier"),
	)
}

func starfieldFiring() *node {
	return subOf("WFIR", "firing",
		u8("mode").enum("single burst automatic"),
		u8("burst_count"),
		switches("repeatable"),
		floats("attack_time fire_time attack_delay bolt_time"),
		switches("bolt_action no_shells"),
		mayEnd(),
		floats("shots_per_second animation_time"),
		switches("own_fire_rate"),
		f32("trigger_threshold"),
		switches("own_trigger_threshold"),
		f32("second_trigger_threshold"),
		switches("staged_trigger dual_trigger"),
		f32("burst_delay").unit("seconds"),
	)
}

func starfieldPower() *node {
	return subOf("QNAM", "power",
		link("actor_value", "AVIF"),
		floats("recharge_time recharge_delay"),
		switches("consumes_ammo"),
		mayEnd(),
		link("bonus", "AVIF"),
		switches("enabled variable"),
		f32("transition_time").unit("seconds"),
		switches("only_when_focused"),
		link("intensity_curve", "CURV"),
		f32("damage_multiplier"),
		link("consumption_curve", "CURV"),
	)
}

func starfieldWeaponLooks() *node {
	control := func(name string) *node {
		return tuple(name, floatRange("value"), floatRange("input"), floats("acceleration deceleration"))
	}
	return inline(
		subOf("WVAR", "variable_range", control("aperture"), control("distance"), switches("enabled")),
		addonModel("first_person_model", "MOD4", "MO4T", "MO4S", "MO4C", "MO4F", "MLM4"),
		subOf("WVIS", "visuals",
			vector("first_person_offset"),
			link("impacts", "IPDS"),
			mayEnd(),
			f32("color_remap"),
			link("image_space_modifier", "IMAD"),
		),
		subOf("WTRM", "ship_weapon",
			f32("action_points"),
			mayEnd(),
			switches("own_camera_shake"),
			floats("shake_intensity shake_duration firing_arc"),
		),
	)
}
