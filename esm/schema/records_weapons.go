package schema

import (
	"strconv"
	"strings"
)

// This file holds weapons. Each generation of the games keeps their numbers in its own way.

var _ = define("WEAP", "weapon", all, func() members {
	return members{
		itemHeaderFlags("30=high-res-first-person"),
		objectOpening(),
		displayName(),
		model(),
		icons(),
		legacyScript(),
		itemEnchantment(),
		oblivionWeapon().in(oblivion),
		falloutWeapon().in(fallouts),
		inline(
			destruction(),
			equipSlot(),
			blockEffects(),
			handlingSounds(),
			keywords(),
			description(),
		).in(since(skyrim)),
		skyrimWeapon().in(skyrims),
		inline(
			sub("INRD", link("naming_rules", "INNR")),
			modSlots(),
			objectTemplateOf(weaponPropertyNames),
			sub("NNAM", link("embedded_mod", "OMOD")),
		).in(since(fo4)),
		fallout4Weapon().in(fo4),
		starfieldWeapon().in(starfield),
	}
})

const (
	meleeWeaponTypes = "unarmed sword dagger axe mace two-handed-sword two-handed-axe bow staff"
	hitBehaviors     = "normal dismember-only explode-only neither"
	rumblePatterns   = "constant square triangle sawtooth"
	meleeSpeeds      = "very-slow slow medium fast very-fast"
	attackAnimations = `26=left 32=right 38=attack-3 44=attack-4 50=attack-5 56=attack-6 62=attack-7 68=attack-8 74=loop
		80=spin 86=spin-2 255=default `
	reloadAnimations = "a b c d e f g h i j k l m n o p q r s w x y z 255=none"

	weaponPropertyNames = `speed reach min-range max-range attack-delay _ out-of-range-damage secondary-damage
		critical-charge hit-behavior rank _ capacity _ _ type player-only npcs-use-ammo charging-reload minor-crime
		fixed-range critical-on-death alternate-rumble non-hostile ignore-resistance automatic cannot-drop non-playable
		damage value weight keywords aim-model min-cone max-cone cone-increase cone-decrease cone-decrease-delay
		sneak-cone recoil-spring recoil-sights max-recoil min-recoil hip-recoil runaway-shots recoil-arc
		recoil-arc-rotation sights-cone has-scope zoom-fov fire-time projectiles attack-sound attack-sound-2d
		attack-loop-sound fail-sound idle-sound equip-sound unequip-sound sound-level impacts ammo critical-effect
		bash-impacts block-material enchantments stability zoom zoom-overlay zoom-image-space zoom-offset-x
		zoom-offset-y zoom-offset-z equip-type sound-level-multiplier npc-ammo reload-speed damage-types accuracy-bonus
		action-points projectile bolt-action stagger sighting-time full-power-time hold-to-power repeatable-single-fire
		min-power color-remap material-swaps critical-multiplier fast-equip-sound no-shells charging-attack
		actor-values`
)

func oblivionWeapon() *node {
	return subOf("DATA", "data",
		u32("type").enum("blade two-handed-blade blunt two-handed-blunt staff bow"),
		f32("speed"),
		f32("reach"),
		u32("flags").flags("ignore-resistance"),
		i32("value"),
		i32("health"),
		f32("weight"),
		u16("damage"),
	)
}

func weaponScope() *node {
	return inline(
		modelWith("scope_model", "MOD3", "", "MO3T", "MO3S", "", ""),
		sub("EFSD", link("scope_effect", "EFSH")),
	)
}

func weaponSounds() *node {
	return inline(
		sub("SNAM", soundForm("attack_sound")),
		sub("SNAM", soundForm("distant_attack_sound")).in(fallouts),
		sub("XNAM", soundForm("attack_sound_2d")),
		sub("NAM7", soundForm("attack_loop_sound")),
		sub("TNAM", soundForm("fail_sound")),
		sub("NAM6", soundForm("block_sound")).in(fallouts),
		sub("UNAM", soundForm("idle_sound")),
		sub("NAM9", soundForm("equip_sound")),
		sub("NAM8", soundForm("unequip_sound")),
	)
}

// forEachModSet is seven subrecords, one for each set of a New Vegas weapon's three mods. The signature's last
// character is the set as a mask.
func forEachModSet(signature, name string, value func(name string) *node) *node {
	var parts members
	for i, set := range strings.Fields("1 2 1_2 3 1_3 2_3 1_2_3") {
		parts = append(parts, sub(signature+strconv.Itoa(i+1), value(name+"_with_"+set)))
	}
	return inline(parts...).in(fnv)
}

func falloutWeapon() *node {
	return inline(
		sub("NAM0", link("ammo", "AMMO FLST")),
		destruction(),
		sub("REPL", link("repair_list", "FLST")),
		equipSlot(),
		sub("BIPL", link("addon_list", "FLST")),
		handlingSounds(),
		modelWith("casing_model", "MOD2", "", "MO2T", "MO2S", "", ""),
		weaponScope(),
		modelWith("world_model", "MOD4", "", "MO4T", "MO4S", "", ""),
		forEachModSet("MWD", "model", meshPath),
		sub("VANM", prose("vats_attack_name", Strings)).in(fnv),
		sub("NNAM", text("embedded_node")),
		sub("INAM", link("impacts", "IPDS")),
		sub("WNAM", link("first_person_object", "STAT")),
		forEachModSet("WNM", "first_person_object", linkTo("STAT")),
		inline(
			sub("WMI1", link("mod_1", "IMOD")),
			sub("WMI2", link("mod_2", "IMOD")),
			sub("WMI3", link("mod_3", "IMOD")),
		).in(fnv),
		weaponSounds(),
		inline(
			sub("WMS1", soundForm("modded_attack_sound")),
			sub("WMS1", soundForm("modded_distant_attack_sound")),
			sub("WMS2", soundForm("modded_attack_sound_2d")),
		).in(fnv),
		subOf("DATA", "data", i32("value"), i32("health"), f32("weight"), i16("damage"), u8("capacity")),
		falloutHandling(),
		sub("CRDT", criticalHit("critical", 3)),
		subOf("VATS", "vats_attack",
			link("effect", "SPEL"),
			floats("required_skill damage_multiplier action_points"),
			mayEnd(),
			u8("silent").yesNo(),
			u8("needs_mod").yesNo(),
			unused(2),
		).in(fnv),
		loudnessIn("VNAM"),
	)
}

// criticalHit has padding before its spell, which lies where the game keeps a pointer.
func criticalHit(name string, padding int) *node {
	hit := tuple(name,
		u16("damage"),
		unused(2),
		f32("chance_multiplier"),
		u8("on_death").yesNo(),
		unused(padding),
		link("effect", "SPEL"),
	)
	if padding > 3 {
		hit.members = append(hit.members, unused(4))
	}
	return hit
}

const firstWeaponFlags = `ignore-resistance automatic has-scope cannot-drop hide-backpack embedded
	no-first-person-sights non-playable`

func weaponRumble() *node { return floats("left_rumble right_rumble rumble_duration") }

func falloutHandling() *node {
	const moreFlags = `player-only npcs-use-ammo never-jams own-action-points minor-crime fixed-range
		not-in-normal-combat own-wear no-third-person-sights short-burst alternate-rumble long-burst night-vision
		scope-from-mod`
	return subOf("DNAM", "handling",
		u32("type").enum(`unarmed melee two-handed-melee pistol energy-pistol rifle automatic-rifle energy-rifle handle
			launcher grenade mine dropped-mine thrown`),
		f32("speed"),
		f32("reach"),
		u8("flags").flags(firstWeaponFlags),
		u8("grip").enum("171=grip-1 grip-2 grip-3 255=default").in(fo3),
		u8("grip").enum("230=grip-1 grip-2 grip-3 grip-4 grip-5 grip-6 255=default").in(fnv),
		u8("ammo_use"),
		u8("reload_animation").enum(reloadAnimations),
		floats("min_spread spread drift sight_fov"),
		unused(4),
		link("projectile", "PROJ"),
		u8("vats_chance").unit("percent"),
		u8("attack_animation").enum(attackAnimations+`97=place-mine 103=place-mine-2 109=throw 115=throw-2 121=throw-3
			127=throw-4 133=throw-5`).in(fo3),
		u8("attack_animation").enum(attackAnimations+`102=place-mine 108=place-mine-2 114=throw 120=throw-2 126=throw-3
			132=throw-4 138=throw-5 144=attack-9 150=throw-6 156=throw-7 162=throw-8`).in(fnv),
		u8("projectiles"),
		u8("embedded_in").enum("head torso left-arm right-arm left-leg right-leg brain"),
		floats("min_range max_range"),
		u32("on_hit").enum(hitBehaviors),
		u32("more_flags").flags(moreFlags),
		floats("attack_speed fire_rate action_points"),
		weaponRumble(),
		floats("wear_multiplier shots_per_second reload_time jam_time aim_arc"),
		actorValueID("skill"),
		mayEnd(),
		u32("rumble_pattern").enum(rumblePatterns),
		floats("rumble_wavelength limb_damage_multiplier"),
		actorValueID("resisted_by"),
		floats("sight_usage min_fire_delay max_fire_delay"),
		newVegasHandling().in(fnv),
	)
}

func newVegasHandling() *node {
	return inline(
		unknownFloat(),
		array("mod_effects", 3, u32("effect").enum(`none damage capacity spread weight regenerate-by-shots
			regenerate-by-time equip-time fire-rate projectile-speed condition silence split-beam vats-bonus zoom
			16=suppressor`)),
		array("mod_values", 3, f32("value")),
		u32("power_attack").enum("97=custom-1 custom-2 custom-3 custom-4 custom-5 255=default"),
		u32("required_strength"),
		unknown(1),
		u8("modded_reload_animation").enum(reloadAnimations),
		unused(2),
		floats("ammo_regeneration kill_impulse"),
		array("second_mod_values", 3, f32("value")),
		f32("impulse_distance"),
		u32("required_skill"),
	)
}

func skyrimWeapon() *node {
	return inline(
		weaponScope(),
		sub("NNAM", text("embedded_node")),
		sub("INAM", link("impacts", "IPDS")),
		sub("WNAM", link("first_person_object", "STAT")),
		weaponSounds(),
		subOf("DATA", "data", i32("value"), f32("weight"), u16("damage")),
		skyrimHandling(),
		// Special Edition loads plugins that were never converted, so the size decides.
		sub("CRDT", oneOf(
			criticalHit("old_critical", 3).when(sized(16)).in(sse),
			criticalHit("critical", 7).in(sse),
			criticalHit("wide_critical", 7).when(sized(24)).in(skyrim),
			criticalHit("critical", 3).in(skyrim),
		)),
		loudnessIn("VNAM"),
		sub("CNAM", link("template", "WEAP")),
	)
}

func skyrimHandling() *node {
	return subOf("DNAM", "handling",
		u8("type").enum(meleeWeaponTypes+" crossbow"),
		unused(3),
		f32("speed"),
		f32("reach"),
		u16("flags").flags(firstWeaponFlags),
		unused(2),
		f32("sight_fov"),
		unused(4),
		u8("vats_chance").unit("percent"),
		u8("attack_animation").enum(attackAnimations),
		u8("projectiles"),
		u8("embedded_in"),
		floats("min_range max_range"),
		u32("on_hit").enum(hitBehaviors),
		u32("more_flags").flags(`player-only npcs-use-ammo never-jams _ minor-crime fixed-range not-in-normal-combat _
			no-third-person-sights short-burst alternate-rumble long-burst non-hostile bound`),
		floats("attack_speed fire_rate"),
		weaponRumble(),
		floats("wear_multiplier shots_per_second"),
		unknown(4),
		actorValueID("skill"),
		mayEnd(),
		unknown(8),
		actorValueID("resisted_by"),
		unknown(4),
		f32("stagger"),
	)
}

func fallout4Weapon() *node {
	return inline(
		modelWith("first_person_model", "MOD4", "", "MO4T", "MO4S", "MO4C", "MO4F"),
		fallout4WeaponData(),
		subOf("FNAM", "firing",
			f32("fire_time").unit("seconds"),
			weaponRumble(),
			floats("reload_time bolt_time sighting_time"),
			u8("projectiles"),
			link("projectile", "PROJ"),
			mayEnd(),
			u32("rumble_pattern").enum(rumblePatterns),
			u32("rumble_period").unit("milliseconds"),
		),
		subOf("CRDT", "critical", floats("damage_multiplier charge_bonus"), link("effect", "SPEL")),
		sub("INAM", link("impacts", "IPDS")),
		sub("LNAM", link("npc_ammo", "LVLI")),
		sub("WAMD", link("aim_model", "AMDL")),
		sub("WZMD", link("zoom", "ZOOM")),
		sub("CNAM", link("template", "WEAP")),
		damageValues("DAMA", "damage_types"),
		sub("FLTR", text("filter")),
		sub("MASE", u32("melee_speed").enum(meleeSpeeds)),
	)
}

func fallout4WeaponData() *node {
	return subOf("DNAM", "data",
		link("ammo", "AMMO"),
		floats("speed reload_speed reach min_range max_range attack_delay"),
		unknownFloat(),
		f32("out_of_range_multiplier"),
		u32("on_hit").enum(hitBehaviors),
		link("skill", "AVIF"),
		link("resisted_by", "AVIF"),
		u32("flags").flags(`player-only npcs-use-ammo never-jams charging-reload minor-crime fixed-range
			not-in-normal-combat _ critical-on-death charging-attack _ hold-to-power non-hostile bound ignore-resistance
			automatic repeatable-single-fire cannot-drop hide-backpack embedded non-playable has-scope bolt-action
			secondary no-shells`),
		u16("capacity"),
		u8("type").enum(meleeWeaponTypes+" gun grenade mine"),
		f32("secondary_damage"),
		f32("weight"),
		i32("value"),
		u16("damage"),
		loudness("sound_level"),
		soundForm("attack_sound"),
		soundForm("attack_sound_2d"),
		soundForm("attack_loop_sound"),
		soundForm("fail_sound"),
		soundForm("idle_sound"),
		soundForm("equip_sound"),
		soundForm("unequip_sound"),
		mayEnd(),
		soundForm("fast_equip_sound"),
		u8("accuracy_bonus"),
		f32("attack_time").unit("seconds"),
		unknown(2),
		floats("action_points full_power_time min_power"),
		u32("stagger").enum(staggerSizes),
		unknown(4),
	)
}
