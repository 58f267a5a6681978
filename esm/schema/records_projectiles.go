package schema

// This file holds what weapons fire, how they aim, and the harm that follows.

var _ = define("AMMO", "ammunition", all, func() members {
	flags := u8("flags").flags("ignore-resistance non-playable")
	return members{
		itemHeaderFlags(""),
		itemOpening(),
		itemEnchantment().in(oblivion),
		destruction(),
		handlingSounds(),
		description().in(since(skyrim)),
		keywords(),
		subOf("DATA", "data",
			f32("speed"),
			flags,
			unused(3),
			i32("value"),
			inline(f32("weight"), u16("damage")).in(oblivion),
			u8("clip_rounds").in(fallouts),
		).in(before(skyrim)),
		subOf("DATA", "data",
			link("projectile", "PROJ"),
			u32("flags").flags("ignore-resistance non-playable not-a-bolt"),
			f32("damage"),
			i32("value"),
			mayEnd(),
			f32("weight"),
		).in(skyrims),
		subOf("DATA", "data", i32("value"), mayEnd(), f32("weight")).in(since(fo4)),
		subOf("DAT2", "firing",
			u32("projectiles"),
			link("projectile", "PROJ"),
			f32("weight"),
			mayEnd(),
			link("leftover", "AMMO MISC"),
			f32("leftover_chance").unit("percent"),
		).in(fnv),
		subOf("DNAM", "firing",
			link("projectile", "PROJ"),
			u8("flags").flags("ignore-resistance non-playable model-shows-count"),
			unused(3),
			f32("damage"),
			mayEnd(),
			u32("health"),
		).in(since(fo4)),
		sub("ONAM", prose("short_name", Strings)).in(fallouts | since(fo4)),
		sub("ONAM", text("short_name")).in(skyrims),
		sub("QNAM", prose("abbreviation", Strings)).in(fnv),
		repeat("effects", sub("RCIL", link("effect", "AMEF"))).in(fnv),
		modelWith("casing_model", "NAM1", "", "NAM2", "", "", "").in(since(fo4)),
	}
})

var _ = define("AMEF", "ammunition effect", fnv, func() members {
	return members{
		editorID(),
		displayName(),
		subOf("DATA", "data",
			u32("type").enum("damage damage-resistance damage-threshold spread weapon-condition fatigue"),
			u32("operation").enum("add multiply subtract"),
			f32("value"),
		),
	}
})

var _ = define("PROJ", "projectile", fallouts|skyrims|fo4, func() members {
	return members{
		objectOpening(),
		displayName(),
		model(),
		destruction(),
		projectileFlight("DATA").in(before(fo4)),
		sub("DATA", unused(rest)).in(fo4),
		projectileFlight("DNAM").in(fo4),
		modelWith("muzzle_flash_model", "NAM1", "", "NAM2", "", "", ""),
		loudnessIn("VNAM"),
	}
})

func projectileFlight(signature string) *node {
	const first = `hitscan explodes alternate-trigger muzzle-flash _ can-be-disabled can-be-picked-up supersonic
		pins-limbs passes-small-objects `
	return subOf(signature, "data",
		u16("flags").flags(first+"detonates rotates").in(fallouts),
		u16("flags").flags(first+"no-aim-correction rotates").in(skyrims),
		u16("flags").flags(first+"no-aim-correction penetrates continuous-update seeks-target").in(fo4),
		u16("type").enum("1=missile lobber 4=beam 8=flame 16=continuous-beam").in(fallouts),
		u16("type").enum("1=missile lobber 4=beam 8=flame 16=cone 32=barrier 64=arrow").in(since(skyrim)),
		floats("gravity speed range"),
		link("light", "LIGH"),
		link("muzzle_light", "LIGH"),
		f32("tracer_chance").in(before(fo4)),
		f32("trigger_distance"),
		f32("trigger_time").unit("seconds"),
		link("explosion", "EXPL"),
		soundForm("sound"),
		f32("muzzle_flash_time").unit("seconds"),
		f32("fade_time").unit("seconds"),
		f32("impact_force"),
		soundForm("countdown_sound"),
		soundForm("disable_sound"),
		link("default_weapon", "WEAP"),
		mayEnd(),
		inline(tuple("rotation", f32("x"), mayEnd(), f32("y"), f32("z")), f32("bounciness")).in(fnv),
		inline(
			floats("cone_spread collision_radius lifetime relaunch_interval"),
			link("decal", "TXST"),
			link("collision_layer", "COLL"),
		).in(since(skyrim)),
		inline(u8("tracer_frequency"), link("vats_projectile", "PROJ")).in(fo4),
	)
}

var _ = define("EXPL", "explosion", fallouts|skyrims|fo4, func() members {
	flags := u32("flags").flags(`1=world-orientation always-knocks-down knocks-down-by-formula ignores-line-of-sight
		pushes-source-only no-image-space-swap chain no-vibration placed-object-persists skips-underwater-tests`)
	return members{
		objectOpening(),
		displayName(),
		model(),
		itemEnchantment(),
		sub("MNAM", link("image_space_modifier", "IMAD")),
		subOf("DATA", "data",
			floats("force damage radius"),
			link("light", "LIGH"),
			soundForm("sound"),
			flags,
			f32("image_space_radius"),
			link("impacts", "IPDS"),
			mayEnd(),
			soundForm("second_sound"),
			floats("radiation radiation_time radiation_radius"),
			loudness("sound_level"),
		).in(fallouts),
		subOf("DATA", "data",
			link("light", "LIGH"),
			soundForm("sound"),
			soundForm("second_sound"),
			link("impacts", "IPDS"),
			link("placed_object", ""),
			link("projectile", "PROJ"),
			floats("force damage"),
			f32("inner_radius").when(fromVersion(97)).in(fo4),
			floats("radius image_space_radius"),
			mayEnd(),
			f32("vertical_offset"),
			flags,
			loudness("sound_level"),
			inline(
				f32("fade_delay").unit("seconds").when(fromVersion(70)),
				u32("stagger").enum(staggerSizes).when(fromVersion(91)),
				tuple("spawn", vector("direction"), f32("spread").unit("degrees"), u32("count")).when(fromVersion(112)),
			).in(fo4),
		).in(since(skyrim)),
		sub("INAM", link("placed_object", "")).in(fallouts),
	}
})

var _ = define("HAZD", "hazard", skyrims|fo4, func() members {
	data := func(signature string) *node {
		return subOf(signature, "data",
			u32("limit"),
			f32("radius"),
			f32("lifetime").unit("seconds"),
			f32("image_space_radius"),
			f32("target_interval").unit("seconds"),
			u32("flags").flags("player-only spell-duration align-to-impact spell-radius drop-to-ground tapers"),
			link("effect", "SPEL ENCH"),
			link("light", "LIGH"),
			link("impacts", "IPDS"),
			soundForm("sound"),
			mayEnd(),
			floats("full_effect_radius taper_weight taper_curve").in(fo4),
		)
	}
	return members{
		objectOpening(),
		displayName(),
		model(),
		sub("MNAM", link("image_space_modifier", "IMAD")),
		data("DATA").in(skyrims),
		data("DNAM").in(fo4),
	}
})

var _ = define("AMDL", "aim model", fo4, func() members {
	return members{
		editorID(),
		subOf("DNAM", "data",
			f32("min_cone").unit("degrees"),
			f32("max_cone").unit("degrees"),
			floats("cone_increase cone_decrease"),
			u32("cone_decrease_delay").unit("milliseconds"),
			floats("sneak_cone recoil_spring recoil_sights max_recoil min_recoil hip_recoil"),
			u32("runaway_shots"),
			mayEnd(),
			floats("recoil_arc recoil_arc_rotation sights_cone stability"),
		),
	}
})

var _ = define("ZOOM", "zoom", fo4, func() members {
	return members{
		editorID(),
		subOf("GNAM", "data",
			f32("fov_multiplier"),
			mayEnd(),
			u32("overlay").enum(`default fine duplex german dot mil-dot circle old-rangefinder modern-rangefinder svd
				hand-painted binoculars cross double-zero rangefinder-1 rangefinder-2 rectangle`),
			link("image_space_modifier", "IMAD"),
			vector("camera_offset"),
		),
	}
})

var _ = define("DMGT", "damage type", since(fo4), func() members {
	return members{
		editorID(),
		displayName().in(starfield),
		sub("DNAM", list("resistances", tuple("resistance",
			u32("actor_value").when(not(fromVersion(78))),
			inline(link("actor_value", "AVIF"), link("spell", "SPEL")).when(fromVersion(78)),
		))),
	}
})
