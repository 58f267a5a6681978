package schema

import "fmt"

// This file holds actors, and what their records share with races and classes.

var _ = define("NPC_", "character", all, func() members {
	return members{
		headerFlags("10=quest-item").in(before(skyrim)),
		headerFlags("29=bleedout-override").in(since(skyrim)),
		objectOpening(),
		inline(displayName(), model()).in(before(skyrim)),
		actorConfig(characterFlags()),
		actorFactions(),
		sub("INAM", link("death_item", "LVLI")),
		sub("VTCK", link("voice", "VTYP")).in(since(fo3)),
		sub("TPLT", link("template", actorTemplateTypes)).in(since(fo3)),
		sub("LTPT", link("legendary_template", actorTemplateTypes)).in(since(fo4)),
		sub("LTPC", link("legendary_chance", "GLOB")).in(since(fo4)),
		templatesByAspect(),
		sub("RNAM", link("race", "RACE")),
		knownSpells(),
		unarmedEffect(),
		destruction(),
		legacyScript(),
		inline(
			sub("WNAM", link("skin", "ARMO")),
			sub("ANAM", link("far_skin", "ARMO")),
			sub("ATKR", link("attack_race", "RACE")),
			meleeAttacks(),
			packageOverrides(),
			characterPerks(),
		).in(since(skyrim)),
		actorValues(),
		forcedLocationTypes(),
		nativeTerminal(),
		inventory(),
		actorBehavior(),
		actorReactions(),
		keywords(),
		modSlots(),
		objectTemplateOf(actorPropertyNames),
		sub("CNAM", link("class", "CLAS")),
		displayName().in(since(skyrim)),
		sub("SHRT", prose("short_name", Strings)).in(since(skyrim)),
		sub("LNAM", prose("plural_name", Strings)).in(starfield),
		characterStats(),
		repeat("head_parts", sub("PNAM", link("head_part", "HDPT"))).keyedBy("").in(since(fo3)),
		characterHair(),
		sub("ZNAM", link("combat_style", "CSTY")),
		sub("GNAM", link("gift_filter", "FLST")).in(since(skyrim)),
		impactMaterial(),
		faceGenShape().in(before(skyrim)),
		sub("FNAM", u16("face_race")).in(oblivion),
		sub("NAM5", u16("face_race")).in(since(fo3)),
		sub("NAM6", f32("height")).in(since(fo3)),
		sub("NAM7", f32("weight")).in(since(fo3)),
		sub("NAM4", f32("max_height")).in(since(fo4)),
		sub("MWGT", bodyBuild("build")).in(since(fo4)),
		loudnessIn("NAM8").in(since(skyrim)),
		actorSounds().in(since(skyrim)),
		inline(
			sub("CSCR", link("sounds_from", "NPC_")),
			sub("PFRN", link("power_armor_stand", "FURN")).in(fo4),
			sub("QSTA", link("affinity_quest", "QUST")).in(starfield),
			sub("BNAM", link("affinity_dialogue", "DLBR")).in(starfield),
			sub("DOFT", link("outfit", "OTFT")),
			sub("SOFT", link("sleeping_outfit", "OTFT")).in(before(starfield)),
			sub("SOFT", link("space_outfit", "OTFT")).in(starfield),
			sub("DPLT", link("default_packages", "FLST")),
			sub("CRIF", link("crime_faction", "FACT")),
			sub("HEFA", link("formation_faction", "FACT")).in(starfield),
			sub("FTST", link("head_texture", "TXST")),
		).in(since(skyrim)),
		skyrimFace().in(skyrims),
		fallout4Face().in(fo4),
		starfieldFace().in(starfield),
		sub("ATTX", prose("activate_text", Strings)).in(since(fo4)),
		starfieldColors().in(starfield),
		raceOverrides().in(starfield),
	}
})

var _ = define("CREA", "creature", before(skyrim), func() members {
	return members{
		headerFlags("10=quest-item"),
		objectOpening(),
		displayName(),
		model(),
		inventory().in(oblivion),
		knownSpells(),
		unarmedEffect(),
		sub("NIFZ", list("body_models", text("file"))), // in the skeleton's folder
		sub("NIFT", list("body_hashes", list("textures", archiveHashes()).prefixed(1)).prefixed(4)),
		actorConfig(u32("flags").flags(`biped essential weapon-and-shield respawn swims flies walks player-level
			9=no-low-level-processing 11=no-blood-spray no-blood-decal 15=no-head no-right-arm no-left-arm
			no-combat-in-water no-shadow no-corpse-check`).in(oblivion),
			u32("flags").flags(`biped essential weapon-and-shield respawn swims flies walks player-level
			9=no-low-level-processing 11=no-blood-spray no-blood-decal 15=no-head no-right-arm no-left-arm
			no-combat-in-water no-shadow no-vats-melee allow-dialogue cannot-open-doors immobile tilt-front-back
			tilt-left-right no-knockdowns not-pushable allow-pickpocket ghost no-turn-to-track
			invulnerable`).in(fallouts)),
		actorFactions(),
		sub("INAM", link("death_item", "LVLI")),
		sub("VTCK", link("voice", "VTYP")).in(fallouts),
		sub("TPLT", link("template", "CREA LVLC")).in(fallouts),
		destruction(),
		legacyScript(),
		inventory().in(fallouts),
		actorBehavior(),
		subOf("DATA", "stats",
			u8("type").enum("creature daedra undead humanoid horse giant").in(oblivion),
			u8("type").enum(`animal mutated-animal mutated-insect abomination super-mutant feral-ghoul robot
				giant`).in(fallouts),
			byteValues("combat_skill magic_skill stealth_skill"),
			inline(u8("soul").enum(soulSizes), unused(1)).in(oblivion),
			u16("health"),
			unused(2),
			u16("damage"),
			actorAttributes("attributes"),
		),
		sub("RNAM", u8("reach")),
		sub("ZNAM", link("combat_style", "CSTY")),
		sub("PNAM", link("body_parts", "BPTD")).in(fallouts),
		sub("TNAM", f32("turning_speed")),
		sub("BNAM", f32("scale")),
		sub("WNAM", f32("foot_weight")),
		sub("NAM0", meshPath("blood_spray")).in(oblivion),
		sub("NAM1", texturePath("blood_decal")).in(oblivion),
		impactMaterial(),
		loudnessIn("NAM5").in(fallouts),
		sub("CSCR", link("sounds_from", "CREA")),
		actorSounds(),
		sub("CNAM", link("impacts", "IPDS")).in(fallouts),
		sub("LNAM", link("melee_weapons", "FLST")).in(fallouts),
	}
})

var _ = define("PLYR", "player reference", before(starfield), func() members {
	return members{editorID(), sub("PLYR", link("player", ""))}
})

const (
	actorTemplateTypes = "NPC_ LVLN BMMO"
	templateAspects    = `traits stats factions spells ai-data packages model base-data inventory script
		default-packages attacks keywords reaction-radius combat-style`
	actorPropertyNames = "keywords forced-inventory xp-offset enchantments color-remap material-swaps"

	oblivionSkillList = `armorer athletics blade block blunt hand-to-hand heavy-armor alchemy alteration conjuration
		destruction illusion mysticism restoration acrobatics light-armor marksman mercantile security sneak
		speechcraft`
	fallout3SkillList = `barter big-guns energy-weapons explosives lockpick medicine melee-weapons repair science
		small-guns sneak speech throwing unarmed`
	newVegasSkillList = `barter big-guns energy-weapons explosives lockpick medicine melee-weapons repair science guns
		sneak speech survival unarmed`
)

func characterFlags() *node {
	const early = "female essential face-preset respawn auto-calc-stats "
	return inline(
		u32("flags").flags(early+`7=player-level 9=no-low-level-processing 13=no-rumors summonable no-persuasion
			20=can-corpse-check`).in(oblivion),
		u32("flags").flags(early+`7=player-level use-template no-low-level-processing 11=no-blood-spray no-blood-decal
			20=no-vats-melee 22=all-races auto-calc-services 26=no-knockdowns not-pushable
			30=no-turn-to-track`).in(fallouts),
		u32("flags").flags(early+`unique ignored-by-stealth-meter player-level use-template calc-for-each-template
			11=protected 14=summonable 16=does-not-bleed 18=bleedout-override opposite-sex-animations simple-actor
			looped-script 23=no-activation diffuse-alpha-test starts-dead 28=looped-audio ghost ignore-friendly-hits
			invulnerable`).in(since(skyrim)),
	)
}

// actorConfig holds an actor's level and flags. A level that follows the player's is an offset in Oblivion, and
// later a multiplier in thousandths.
func actorConfig(flags ...*node) *node {
	return subOf("ACBS", "config",
		inline(flags...),
		u16("magicka").in(oblivion),
		inline(u16("fatigue"), u16("barter_gold")).in(before(skyrim)),
		inline(i16("magicka_offset"), i16("stamina_offset")).in(skyrims),
		i16("xp_offset").in(since(fo4)),
		i16("level"),
		mayEnd(),
		u16("min_level"),
		u16("max_level"),
		u16("speed").unit("percent").in(fallouts|skyrims),
		f32("karma").in(fallouts),
		i16("disposition").in(since(fo3)),
		u16("template_flags").flags(templateAspects).in(since(fo3)),
		i16("health_offset").in(skyrims),
		u16("bleedout_override").in(skyrims|fo4),
		unused(2).in(fo4),
	)
}

func actorFactions() *node {
	explain := func(s scope) string { return fmt.Sprintf("rank %d in %s", s.get("rank").Int(), s.get("faction")) }
	return repeat("factions", subOf("SNAM", "membership",
		link("faction", "FACT"),
		i8("rank"),
		mayEnd(),
		unused(3),
	).meaning(explain)).keyedBy("faction")
}

// templatesByAspect lets an actor take each aspect from another template.
func templatesByAspect() *node {
	template := linkTo(actorTemplateTypes)
	return subOf("TPTA", "templates",
		template("traits"),
		mayEnd(),
		template("stats"),
		template("factions"),
		template("spells"),
		template("ai_data"),
		template("packages"),
		template("model"),
		template("base_data"),
		template("inventory"),
		template("script"),
		template("default_packages"),
		template("attacks"),
		template("keywords"),
		template("reaction_radius").in(starfield),
		template("combat_style").in(starfield),
	).in(since(fo4))
}

func knownSpells() *node {
	return inline(
		sub("SPCT", u32("spell_count").counts("spells")).in(skyrims|fo4),
		repeat("spells", sub("SPLO", link("spell", "SPEL LVSP SHOU"))).keyedBy(""),
	)
}

func unarmedEffect() *node {
	return inline(
		sub("EITM", link("unarmed_effect", "ENCH SPEL")),
		sub("EAMT", u16("unarmed_animation").enum(attackAnimations)),
	).in(fallouts)
}

func meleeAttacks() *node {
	return repeat("attacks", group("attack",
		subOf("ATKD", "data",
			f32("damage_multiplier"),
			f32("chance"),
			link("spell", "SPEL SHOU"),
			u32("flags").flags("ignore-weapon bash power left rotating 31=override").in(skyrims),
			u32("flags").flags("ignore-weapon bash power charge rotating continuous 31=override").in(since(fo4)),
			f32("angle").unit("degrees"),
			f32("strike_angle").unit("degrees"),
			f32("stagger"),
			mayEnd(),
			link("type", "KYWD").in(skyrims),
			f32("knockdown"),
			f32("recovery_time").unit("seconds"),
			f32("cost_multiplier"),
			i32("stagger_offset").in(since(fo4)),
			f32("strike_direction").unit("degrees").in(starfield),
		),
		sub("ATKE", text("event")),
		inline(
			sub("ATKW", link("weapon_slot", "EQUP")),
			sub("ATKS", link("required_slot", "EQUP")),
			sub("ATKT", text("description")),
		).in(since(fo4)),
	)).keyedBy("event")
}

// packageOverrides is the lists of packages that an actor takes up when something happens near it.
func packageOverrides() *node {
	return inline(
		sub("SPOR", link("spectator_packages", "FLST")),
		sub("OCOR", link("corpse_packages", "FLST")),
		sub("GWOR", link("guard_warning_packages", "FLST")),
		sub("ECOR", link("combat_packages", "FLST")),
		sub("FCPL", link("command_packages", "FLST")).in(since(fo4)),
		sub("RCLR", link("elevator_packages", "FLST")).in(since(fo4)),
		sub("RPLD", link("sound_packages", "FLST")).in(starfield),
		sub("RPLI", link("sight_packages", "FLST")).in(starfield),
	)
}

func characterPerks() *node {
	return inline(
		sub("PRKZ", u32("perk_count").counts("perks")),
		repeat("perks", subOf("PRKR", "perk", link("perk", "PERK"), u8("rank"), mayEnd(), unused(3))).keyedBy("perk"),
	)
}

func actorBehavior() *node {
	return inline(
		subOf("AIDT", "ai",
			inline(u8("aggression"), u8("confidence")).in(oblivion),
			u8("aggression").enum("unaggressive aggressive very-aggressive frenzied").in(since(fo3)),
			u8("confidence").enum("cowardly cautious average brave foolhardy").in(since(fo3)),
			u8("energy"),
			u8("responsibility").in(before(skyrim)),
			u8("morality").enum("any-crime violence-against-enemies property-crime no-crime").in(since(skyrim)),
			inline(u8("mood").enum("neutral afraid annoyed cocky drugged pleasant angry sad"), unused(3)).in(fallouts),
			u8("mood").enum("neutral angry afraid happy sad surprised puzzled disgusted").in(since(skyrim)),
			mayEnd(),
			offeredServices().in(before(skyrim)),
			unused(2).in(oblivion),
			u8("assistance").enum("nobody allies friends-and-allies").in(since(fo3)),
			u8("guards_radius").yesNo().in(since(fo3)),
			i32("aggro_radius").in(fallouts),
			inline(unused(1), u32("warn_radius"), u32("warn_attack_radius"), u32("attack_radius")).in(skyrims|fo4),
			inline(u8("no_slow_approach").yesNo(), unused(3)).in(fo4),
		),
		repeat("packages", sub("PKID", link("package", "PACK"))),
		sub("KFFZ", list("special_animations", text("file"))).in(before(skyrim)),
	)
}

// offeredServices is what an actor trades in and teaches.
func offeredServices() *node {
	const common = " 10=miscellaneous spells magic-items potions training 16=recharge repair"
	return inline(
		u32("services").flags("weapons armor clothing books ingredients 7=lights apparatus"+common).in(oblivion),
		u32("services").flags("weapons armor alcohol books food chems stimpaks lights"+common).in(fallouts),
		skillIndex("trains"),
		u8("max_training_level"),
	)
}

// skillIndex is a skill by its place among the skills, not among all actor values.
func skillIndex(name string) *node {
	return inline(
		i8(name).enum("-1=none "+oblivionSkillList).in(oblivion),
		i8(name).enum("-1=none "+fallout3SkillList).in(fo3),
		i8(name).enum("-1=none "+newVegasSkillList).in(fnv),
		i8(name).enum("-1=none "+skyrimSkillsWith("")).in(skyrims),
	)
}

func valueForEachSkill(name string) *node {
	return tuple(name,
		byteValues(oblivionSkillList).in(oblivion),
		byteValues(fallout3SkillList).in(fo3),
		byteValues(newVegasSkillList).in(fnv),
		byteValues(skyrimSkillsWith("")).in(skyrims),
	)
}

func actorAttributes(name string) *node {
	return tuple(name,
		byteValues("strength intelligence willpower agility speed endurance personality luck").in(oblivion),
		byteValues("strength perception endurance charisma intelligence agility luck").in(fallouts),
	)
}

func characterStats() *node {
	return inline(
		subOf("DATA", "stats",
			valueForEachSkill("skills"),
			u16("health"),
			unused(2),
			actorAttributes("attributes"),
		).in(oblivion),
		subOf("DATA", "stats", i32("health"), actorAttributes("attributes"), mayEnd(), unused(rest)).in(fallouts),
		subOf("DNAM", "skills", valueForEachSkill("values"), mayEnd(), valueForEachSkill("offsets")).in(fallouts),
		marker("DATA", "stats_start").in(since(skyrim)),
		subOf("DNAM", "stats",
			valueForEachSkill("skills"),
			valueForEachSkill("skill_offsets"),
			u16("health"),
			u16("magicka"),
			u16("stamina"),
			unused(2),
			mayEnd(),
			f32("far_skin_distance"),
			u8("geared_up_weapons"),
			unused(3),
		).in(skyrims),
		subOf("DNAM", "stats",
			u16("health"),
			u16("action_points"),
			mayEnd(),
			u16("far_skin_distance"),
			u8("geared_up_weapons"),
			unused(1),
		).in(since(fo4)),
	)
}

func impactMaterial() *node {
	return sub("NAM4", u32("impact_material").enum(`stone dirt grass glass metal wood organic cloth water hollow-metal
		organic-bug organic-glow`)).in(fallouts)
}

func actorSounds() *node {
	const events = `left-foot right-foot left-back-foot right-back-foot idle aware attack hit death weapon movement
		conscious auxiliary-1 auxiliary-2 auxiliary-3 auxiliary-4 auxiliary-5 auxiliary-6 auxiliary-7 auxiliary-8
		auxiliary-9 jump random-loop`
	return inline(
		repeat("sounds", group("sound_set",
			sub("CSDT", u32("event").enum(events)),
			repeat("choices",
				group("choice", sub("CSDI", soundForm("sound")), sub("CSDC", u8("chance").unit("percent"))),
			),
		)).keyedBy("event").in(before(fo4)),
		inline(
			sub("CS2H", u32("sound_count").counts("sounds")),
			repeat("sounds", group("sound",
				sub("CS2K", link("keyword", "KYWD")),
				sub("CS2D", soundForm("sound")),
			).startsAnywhere()),
			marker("CS2E", "sounds_end"),
			sub("CS2F", u8("silent_when_unconscious").yesNo()),
		).in(fo4),
		inline(
			sub("CS3H", u32("sound_count").counts("sounds")),
			repeat("sounds", group("sound",
				sub("CS3K", link("keyword", "KYWD")),
				sub("CS3S", wwiseSound("sound")),
			).startsAnywhere()),
			sub("CS3F", u8("silent_when_unconscious").yesNo()),
			marker("CS3E", "sounds_end"),
		).in(starfield),
	)
}

// actorReactions says what a creature does when another comes near. A global, where a flag asks for it, stands in
// for the number of the same name.
func actorReactions() *node {
	global := linkTo("GLOB")
	return inline(
		sub("RDSA", list("reactions", tuple("reaction",
			u32("type").enum("warn warn-and-attack attack curious flee warn-and-alarm"),
			u32("target").enum(`player enemies neutrals everyone player-and-neutrals player-and-enemies
				enemies-and-neutrals`),
			link("packages", "FLST"),
			u32("flags").flags(`radius-global exit-radius-global max-times-global herd-global warnings-global
				center-override use-linked-reference use-reference counts-warnings warn-timer warn-timer-global
				all-behavior avoid-target cooldown-global fight-back never-back-down`),
			global("radius_global"),
			global("exit_radius_global"),
			global("max_times_global"),
			global("herd_size_global"),
			global("warnings_global"),
			floats("max_times radius exit_radius herd_size warnings"),
			link("linked_keyword", "KYWD"),
			link("reference", ""),
			global("warn_time_global"),
			floats("warn_time cooldown"),
			global("cooldown_global"),
		))),
		subOf("FLEE", "fleeing",
			global("distance_global"),
			global("safe_time_global"),
			global("diversion_chance_global"),
			floats("distance safe_time diversion_chance"),
		),
	).in(starfield)
}
