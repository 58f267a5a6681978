package schema

import "strings"

// This file holds races. MNAM and FNAM mark the male and the female half of several sections, so only their position
// says which section is meant.

var _ = define("RACE", "race", before(skyrim), func() members {
	return members{
		editorID(),
		displayName(),
		description(),
		knownSpells().in(oblivion),
		repeat("relations", subOf("XNAM", "relation",
			link("faction", "FACT RACE"),
			i32("modifier"),
			mayEnd(),
			u32("reaction").enum("neutral enemy ally friend").in(fallouts),
		)).keyedBy("faction"),
		subOf("DATA", "data", skillBonuses(), bySex("height", f32), bySex("weight", f32), raceFlags()),
		inline(
			sub("ONAM", link("older", "RACE")),
			sub("YNAM", link("younger", "RACE")),
			marker("NAM2", "details_start"),
			sub("VTCK", bySex("voices", linkTo("VTYP"))),
		).in(fallouts),
		sub("VNAM", bySex("voices", linkTo("RACE"))).in(oblivion),
		sub("DNAM", bySex("default_hair", linkTo("HAIR"))),
		sub("CNAM", u8("default_hair_color")).in(oblivion),
		sub("CNAM", bySex("default_hair_color", u8)).in(fallouts),
		faceGenClamps(),
		sub("ATTR", bySex("attributes", actorAttributes)).in(oblivion),
		sub("ATTR", unused(rest)).in(fallouts),
		group("head",
			marker("NAM0", "start"),
			raceParts("head male-ears female-ears "+innerHeadParts).in(oblivion),
			sexHalves(raceParts("head ears "+innerHeadParts)).in(fallouts),
		),
		group("body",
			marker("NAM1", "start"),
			sexHalves(model(), raceParts("upper-body lower-body hand foot tail")).in(oblivion),
			sexHalves(raceParts("upper-body left-hand right-hand upper-body-texture")).in(fallouts),
		),
		sub("HNAM", list("hair", link("hair", "HAIR")).keyedBy("")),
		sub("ENAM", list("eyes", link("eyes", "EYES")).keyedBy("")),
		inline(faceGenShape(), sub("SNAM", u16("face_race"))).in(oblivion),
		group("face", sexHalves(faceGenShape(), sub("SNAM", u16("face_race")))).startsAnywhere().in(fallouts),
	}
})

var _ = define("RACE", "race", since(skyrim), func() members {
	return members{
		headerFlags("19=critter"),
		editorID(),
		components(),
		sub("STCP", link("animation_sounds", "STAG")).in(fo4),
		displayName(),
		description(),
		knownSpells(),
		sub("WNAM", link("skin", "ARMO")),
		bodySlots(),
		keywords(),
		actorValues(),
		modSlots(),
		sub("GNAM", link("body_parts", "BPTD")).in(starfield),
		skyrimRaceData().in(skyrims),
		laterRaceData("DATA").in(fo4),
		laterRaceData("DAT2").in(starfield),
		group("skeleton", sexHalves(raceSkeleton())).startsAnywhere(),
		marker("NAM2", "details_start").when(sized(0)),
		repeat("movement_names", sub("MTNM", chars("name", rest))),
		sub("VTCK", bySex("voices", linkTo("VTYP"))),
		sub("DNAM", bySex("decapitation_armor", linkTo("ARMO"))).in(skyrims),
		sub("HCLF", bySex("default_hair_color", linkTo("CLFM"))),
		sub("TINL", u16("last_tint")),
		faceGenClamps(),
		sub("ATKR", link("attack_race", "RACE")),
		meleeAttacks(),
		group("body", marker("NAM1", "start"), sexHalves(raceParts("texture"))),
		sub("HNAM", list("hair", link("hair", "HDPT HAIR")).keyedBy("")).in(skyrims),
		sub("ENAM", list("eyes", link("eyes", "EYES HDPT")).keyedBy("")).in(skyrims),
		sub("ENAM", link("aim_assist_pose", "AAPD")).in(starfield),
		sub("GNAM", link("body_parts", "BPTD")).in(before(starfield)),
		marker("NAM2", "body_end").when(sized(0)),
		group("behavior", marker("NAM3", "start"), sexHalves(model()).in(before(starfield))),
		raceGore(),
		repeat("slot_names", sub("NAME", text("name"))),
		sub("RBPC", list("slot_conditions", oneOf(
			link("actor_value", "AVIF").when(fromVersion(78)),
			u32("actor_value"),
		))).in(since(fo4)),
		repeat("movements", group("movement", sub("MTYP", link("type", "MOVT")), movementSpeeds())).keyedBy("type"),
		raceEquipment(),
		repeat("phoneme_targets", sub("PHTN", text("name"))),
		repeat("phonemes", sub("PHWT", list("weights", f32("weight")))),
		defaultMovements(),
		group("head",
			marker("NAM0", "start"),
			group("male", marker("MNAM", "start"), raceHead("RPRM", "AHCM", "FTSM", "DFTM")),
			marker("NAM0", "middle"),
			group("female", marker("FNAM", "start"), raceHead("RPRF", "AHCF", "FTSF", "DFTF")),
		).in(before(starfield)),
		group("chargen",
			group("male", marker("MNAM", "start"), starfieldChargen("RPRM", "AHCM", "FTSM", "DFTM")),
			group("female", marker("FNAM", "start"), starfieldChargen("RPRF", "AHCF", "FTSF", "DFTF")),
		).startsAnywhere().in(starfield),
		sub("NAM8", link("morph_race", "RACE")),
		sub("RNAM", link("armor_race", "RACE")),
		raceAnimations().in(since(fo4)),
		fallout4RaceMorphs().in(fo4),
		sub("QSTI", link("dialogue_quest", "QUST")).in(since(fo4)),
		boneSets(vector("thin"), vector("muscular"), vector("fat")).in(fo4),
		starfieldRaceParts().in(starfield),
	}
})

const innerHeadParts = "mouth lower-teeth upper-teeth tongue left-eye right-eye"

// sexHalves is the same subrecords once for each sex.
func sexHalves(parts ...*node) *node {
	return inline(
		group("male", marker("MNAM", "start"), inline(parts...)),
		group("female", marker("FNAM", "start"), inline(parts...)),
	)
}

func raceParts(names string) *node {
	return repeat("parts", group("part",
		sub("INDX", u32("index").enum(names)),
		model(),
		sub("ICON", texturePath("texture")).in(before(skyrim)),
		sub("MICO", texturePath("small_icon")).in(fallouts),
	)).keyedBy("index")
}

func skillBonuses() *node {
	bonus := tuple("bonus",
		i8("skill").enum(oblivionValueNames).in(oblivion),
		i8("skill").enum(falloutValueNames).in(fallouts),
		i8("skill").enum(skyrimValueNames).in(skyrims),
		i8("amount"),
	)
	return inline(array("skill_bonuses", 7, bonus), unused(2))
}

func faceGenClamps() *node {
	return inline(sub("PNAM", f32("main_clamp")), sub("UNAM", f32("face_clamp")))
}

const (
	firstRaceFlags = `playable facegen-head child tilt-front-back tilt-left-right no-shadow swims flies walks immobile
		not-pushable no-combat-in-water no-turn-to-track no-blood-spray no-blood-decal head-track-animations
		spells-from-magic-node world-foot-ik ragdoll-collision heals-in-combat cannot-open-doors allow-dialogue
		no-knockdowns allow-pickpocket proxy-controller no-weapon-blood overlay-head-parts override-head-parts
		picks-up-items multiple-membranes dual-wields avoids-roads`
	secondRaceFlags = `advanced-avoidance non-hostile floats _ _ head-axis-y head-axis-z melee-when-down
		chatter-in-combat ungendered moves-when-down large-pathing subsegmented-damage defer-kill-in-flight _
		crash-lands no-weapon-culling optimal-speeds facial-rig uses-crippled-limbs quadruped low-priority-pushable
		no-playable-items _ _ tunnels hops teleports`
	raceSizes = "small medium large extra-large"
)

func raceFlags() *node {
	return inline(
		u32("flags").flags("playable 2=child").in(before(skyrim)),
		u32("flags").flags(firstRaceFlags).in(skyrims|fo4),
		starfieldRaceFlags("flags").in(starfield),
	)
}

func starfieldRaceFlags(name string) *node {
	return u64(name).flags(strings.Replace(firstRaceFlags, "no-shadow", "jumps", 1) + " " + secondRaceFlags)
}

func raceTurning() *node {
	return floats("aim_tolerance flight_radius angular_acceleration angular_tolerance")
}

func skyrimRaceData() *node {
	return subOf("DATA", "data",
		skillBonuses(),
		bySex("height", f32),
		bySex("weight", f32),
		raceFlags(),
		floats("health magicka stamina carry_weight mass acceleration deceleration"),
		u32("size").enum(raceSizes),
		i32("head_slot"),
		i32("hair_slot"),
		f32("injured_health"),
		i32("shield_slot"),
		floats("health_regen magicka_regen stamina_regen unarmed_damage unarmed_reach"),
		i32("body_slot"),
		mayEnd(),
		raceTurning(),
		u32("more_flags").flags("advanced-avoidance non-hostile 4=mounted-combat"),
		vector("mount_offset"),
		vector("dismount_offset"),
		vector("camera_offset"),
	)
}

func laterRaceData(signature string) *node {
	return subOf(signature, "data",
		bySex("height", f32),
		bySex("build", bodyBuild).when(fromVersion(109)),
		raceFlags(),
		floats("acceleration deceleration"),
		i32("size").enum(raceSizes),
		i32("head_slot"),
		i32("hair_slot"),
		f32("injured_health"),
		i32("shield_slot"),
		i32("beard_slot").when(fromVersion(124)),
		i32("body_slot"),
		raceTurning(),
		u32("more_flags").flags(secondRaceFlags).in(fo4),
		mayEnd(),
		inline(unknownFloat(), unknownFloat(), unknown(20)).in(fo4),
		unknown(28).in(starfield),
		unknownFloat(),
		unknown(4),
		i32("pipboy_slot"),
		i16("experience"),
		inline(
			goreAmounts("sever_amounts"),
			goreAmounts("explode_amounts"),
			goreForms("sever"),
			goreForms("explode"),
		).in(fo4),
		inline(goreAmounts("cripple_amounts"), goreForms("cripple")).when(fromVersion(96)),
		link("segment_explosion", "EXPL").when(fromVersion(118)).in(fo4),
		f32("pitch_limit").when(fromVersion(98)),
		f32("roll_limit").when(fromVersion(101)),
		inline(
			bleedoutRules(),
			i32("max_size").enum(raceSizes),
			u32("intelligence").enum("none moderate normal high"),
			shockRules(),
		).in(starfield),
	)
}

func goreAmounts(name string) *node {
	return tuple(name, f32("debris_scale"), u8("debris"), u8("decals"))
}

func goreForms(name string) *node {
	return tuple(name, link("explosion", "EXPL"), link("debris", "DEBR"), link("impacts", "IPDS"))
}

func bleedoutRules() *node {
	return tuple("bleedout", floats("health chance recover_chance"), floatRange("time"), f32("health_drain"))
}

// shockRules says how an actor takes an electromagnetic shock.
func shockRules() *node {
	return tuple("shock",
		u8("enabled").yesNo(),
		f32("recover_chance"),
		floatRange("time"),
		floats("recover_chance_on_damage health_drain health_after immunity_time"),
	)
}

// raceOverrides lets one character differ from its race. Only the sections that the first word names are there.
func raceOverrides() *node {
	section := func(bit int) condition { return has("sections", 1<<bit) }
	return subOf("ONA2", "race_overrides",
		u32("sections").flags("size movement flight unarmed flags bleedout general shock"),
		i8("size").enum(raceSizes).when(section(0)),
		floats("acceleration deceleration angular_acceleration angular_tolerance").when(section(1)),
		f32("flight_radius").when(section(2)),
		inline(f32("injured_health"), link("unarmed_weapon", "WEAP")).when(section(3)),
		inline(starfieldRaceFlags("flags"), starfieldRaceFlags("overridden_flags")).when(section(4)),
		bleedoutRules().when(section(5)),
		inline(
			link("impact_material", "MATT"),
			wwiseSound("open_sound"),
			wwiseSound("close_sound"),
			goreForms("cripple"),
			goreAmounts("cripple_amounts"),
			u32("overridden").flags(`size acceleration deceleration angular-acceleration angular-tolerance flight-radius
				unarmed-weapon injured-health bleedout-health bleedout-chance bleedout-recovery bleedout-min-time
				bleedout-max-time bleedout-drain impact-material 18=open-sound close-sound 22=cripple shock
				shock-recovery shock-min-time shock-max-time shock-recovery-on-damage shock-drain shock-health
				shock-immunity`),
		).when(section(6)),
		shockRules().when(section(7)),
	)
}

func raceSkeleton() *node {
	return inline(
		sub("ANAM", meshPath("path")),
		sub("MODT", modelHashes()),
		inline(
			layeredSwaps("MOLM"),
			sub("FLLD", lightLayers()),
			sub("NAM5", text("rig")),
			sub("NAM6", text("graph")),
			sub("DNAM", text("animations")),
		).in(starfield),
	)
}

func raceGore() *node {
	return inline(
		sub("NAM4", link("impact_material", "MATT")),
		inline(
			sub("NAM5", link("impacts", "IPDS")),
			sub("NAM7", link("blood_art", "ARTO")),
			sub("CNAM", link("meat_cap_texture", "TXST")).in(fo4),
			sub("NAM2", link("collar_texture", "TXST")).when(not(sized(0))).in(fo4),
			sub("ONAM", soundForm("open_sound")),
			sub("LNAM", soundForm("close_sound")),
		).in(before(starfield)),
		sub("WED0", wwiseSound("open_sound")).in(starfield),
		sub("WED1", wwiseSound("close_sound")).in(starfield),
	)
}

func raceEquipment() *node {
	return inline(
		sub("VNAM", u32("can_equip").flags(meleeWeaponTypes+" spell shield torch crossbow")).in(skyrims),
		sub("VNAM", u32("can_equip").flags(meleeWeaponTypes+" gun grenade mine spell shield torch")).in(since(fo4)),
		repeat("equip_slots", group("slot",
			sub("QNAM", link("type", "EQUP")),
			sub("ZNAM", text("node")).in(since(fo4)),
		)),
		sub("UNES", link("unarmed_slot", "EQUP")).in(skyrims),
		sub("UNWP", link("unarmed_weapon", "WEAP")).in(since(fo4)),
	)
}

func defaultMovements() *node {
	return inline(
		sub("WKMV", link("walking", "MOVT")),
		sub("RNMV", link("running", "MOVT")),
		sub("SWMV", link("swimming", "MOVT")),
		sub("FLMV", link("flying", "MOVT")),
		sub("SNMV", link("sneaking", "MOVT")),
		sub("SPMV", link("sprinting", "MOVT")),
	)
}

func raceAnimations() *node {
	return inline(
		sub("SRAC", link("subgraph_template", "RACE")),
		sub("SADD", link("subgraphs_added_to", "RACE")).in(fo4),
		repeat("subgraphs", group("subgraph",
			sub("SADD", link("race", "RACE")).in(starfield),
			repeat("actor_keywords", sub("SAKD", link("keyword", "KYWD"))),
			sub("SGNM", text("graph")),
			repeat("animation_folders", sub("SAPT", text("folder"))),
			repeat("target_keywords", sub("STKD", link("keyword", "KYWD"))),
			subOf("SRAF", "use",
				u16("role").enum("movement weapon furniture idle pipboy"),
				u16("view").enum("third-person first-person"),
			),
		).startsAnywhere()),
		sub("PTOP", f32("min_chatter_time").unit("seconds")),
		sub("NTOP", f32("max_chatter_time").unit("seconds")),
	)
}

// boneSet gives a value to each of some bones, for one sex.
func boneSet(name, signature string, value ...*node) *node {
	return group(name,
		sub(signature, u32("sex").enum("male female")),
		repeat("bones", group("bone", sub("BSMB", text("name")), subOf("BSMS", "data", value...))).keyedBy("name"),
	)
}

func boneSets(scale ...*node) *node {
	return repeat("bone_sets", group("bone_set",
		boneSet("scales", "BSMP", scale...),
		boneSet("ranges", "BMMP", floats("min_y min_z max_y max_z")),
	).startsAnywhere())
}

func starfieldRaceParts() *node {
	return inline(
		group("head", sexHalves(
			defaultHeadParts(),
			repeat("bone_modifiers", sub("BNAM", link("modifier", "BMOD"))),
		)).startsAnywhere(),
		repeat("mannequin_skins", group("skin",
			sub("MSSS", u32("sex").enum("male female")),
			repeat("swaps", group("swap",
				sub("MSSI", u32("part").enum("body hands")),
				sub("MSSA", link("material_swap", "LMSW")),
			)),
		)),
		sub("SNAM", prose("plural_name", Strings)),
	)
}
