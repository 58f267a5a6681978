package schema

// This file holds what a character is good at.

const specializations = "combat magic stealth"

var _ = define("CLAS", "class", before(starfield), func() members {
	return members{
		editorID(),
		displayName(),
		description(),
		icons(),
		actorValues(),
		subOf("DATA", "data",
			inline(
				array("attributes", 2, actorValueID("attribute")),
				u32("specialization").enum(specializations),
				array("skills", 7, actorValueID("skill")),
			).in(oblivion),
			array("skills", 4, actorValueID("skill")).in(fallouts),
			u32("flags").flags("playable guard"),
			mayEnd(),
			offeredServices(),
			unused(2),
		).in(before(skyrim)),
		sub("ATTR", actorAttributes("attributes")).in(fallouts),
		subOf("DATA", "data",
			unknown(4),
			inline(skillIndex("trains"), u8("max_training_level"), valueForEachSkill("skill_weights")).in(skyrims),
			f32("bleedout_health"),
			inline(
				u32("voice_points"),
				byteValues("health_weight magicka_weight stamina_weight"),
				unused(1),
			).in(skyrims),
		).in(since(skyrim)),
	}
})

var _ = define("BSGN", "birthsign", oblivion, func() members {
	return members{editorID(), displayName(), icons(), description(), knownSpells()}
})

var _ = define("SKIL", "skill", oblivion, func() members {
	return members{
		editorID(),
		sub("INDX", actorValueID("skill")),
		description(),
		icons(),
		subOf("DATA", "data",
			actorValueID("action"),
			actorValueID("attribute"),
			u32("specialization").enum(specializations),
			array("experience_per_use", 2, f32("amount")),
		),
		sub("ANAM", prose("apprentice_text", Strings)),
		sub("JNAM", prose("journeyman_text", Strings)),
		sub("ENAM", prose("expert_text", Strings)),
		sub("MNAM", prose("master_text", Strings)),
	}
})
