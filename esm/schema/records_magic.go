package schema

var _ = define("MGEF", "magic effect", before(skyrim), func() members {
	return members{
		editorID(),
		subOf("OBME", "extender",
			extenderVersions(),
			extenderParameterKind("parameter_kind"),
			extenderParameterKind("extra_parameter_kind"),
			unused(2),
			effectCode("handler"),
			u32("flag_overrides"),
			u32("extra_parameter"),
			unused(28),
		).in(oblivion),
		sub("EDDX", text("extended_editor_id")).in(oblivion),
		displayName(),
		description(),
		icons(),
		model(),
		oldMagicEffectData(),
		sub("ESCE", list("counter_effects", effectCode("effect"))).in(oblivion),
		counterEffects().in(fallouts),
	}
})

func oldMagicEffectData() *node {
	const flags = "hostile recover detrimental percent self touch target no-duration no-magnitude no-area persistent "
	const usesWeapon, usesArmor, usesCreature, usesActorValue = 1 << 16, 1 << 17, 1 << 18, 1 << 24
	return subOf("DATA", "data",
		u32("flags").flags(flags+`spellmaking enchanting no-ingredient 16=uses-weapon uses-armor uses-creature
			uses-skill uses-attribute 24=uses-actor-value spray bolt no-hit-effect`).in(oblivion),
		u32("flags").flags(flags+`12=gory name-only 19=uses-skill uses-attribute 24=painless spray bolt no-hit-effect
			no-death-dispel`).in(fallouts),
		f32("base_cost"),
		oneOf(
			link("associated", "WEAP ARMO CREA LVLC NPC_").when(has("flags", usesWeapon|usesArmor|usesCreature)),
			actorValueID("associated").when(has("flags", usesActorValue)),
			link("associated", ""),
		).in(oblivion),
		associatedItem(map[string]string{"script": "SCPT", "bound-item": "WEAP ARMO", "summon": "CREA NPC_"}).
			in(fallouts),
		magicSchool().in(oblivion),
		unused(4).in(fallouts),
		actorValueID("resistance"),
		u16("counter_effect_count").counts("counter_effects"),
		unused(2),
		link("light", "LIGH"),
		f32("projectile_speed"),
		link("hit_shader", "EFSH"),
		mayEnd(),
		link("enchant_shader", "EFSH"),
		link("casting_sound", "SOUN"),
		link("bolt_sound", "SOUN"),
		link("hit_sound", "SOUN"),
		link("area_sound", "SOUN"),
		f32("enchantment_factor"),
		f32("barter_factor"),
		u32("archetype").enum(`value-modifier script dispel cure-disease 11=invisibility chameleon light 16=lock open
			bound-item summon 24=paralysis 30=cure-paralysis cure-addiction cure-poison concussion value-and-parts
			limb-condition turbo`).in(fallouts),
		actorValueID("actor_value").in(fallouts),
	)
}

// associatedItem is a link whose types follow the archetype, which comes later in the struct. An archetype that
// needs no item can still hold the link of an earlier one.
func associatedItem(types map[string]string) *node {
	alternatives := cases{"": link("associated", "")}
	for archetype, targets := range types {
		alternatives[archetype] = link("associated", targets)
	}
	return pick(func(s scope) string { return s.get("archetype").Meaning() }, alternatives).late()
}

func counterEffects() *node {
	return repeat("counter_effects", sub("ESCE", link("effect", "MGEF"))).keyedBy("")
}

var _ = define("MGEF", "magic effect", since(skyrim), func() members {
	const moments = "draw charge ready release cast-loop hit"
	return members{
		editorID(),
		papyrus(),
		components(),
		displayName(),
		menuObject(),
		keywords(),
		magicEffectData().in(before(starfield)),
		starfieldMagicEffectData().in(starfield),
		counterEffects(),
		sub("SNDD", list("sounds", tuple("sound", u32("moment").enum(moments), link("sound", "SNDR")))).
			in(before(starfield)),
		repeat("sounds", subOf("ESSH", "sound", u8("moment").enum(moments), wwiseSound("sound"))).in(starfield),
		sub("DNAM", prose("description", Strings)),
		conditions(),
	}
})

func menuObject() *node { return sub("MDOB", link("menu_object", "")) }

func magicEffectFlags() *node {
	return u32("flags").flags(`hostile recover detrimental snap-to-navmesh no-hit-event dynamic-restart
		animate-reaction _ dispel-by-keywords no-duration no-magnitude no-area persistent _ gory hidden _ no-recast _
		difficulty-scales-magnitude difficulty-scales-duration power-scales-magnitude power-scales-duration
		26=painless no-hit-effect no-death-dispel`)
}

func magicArchetype() *node {
	const (
		shared = `value-modifier script dispel cure-disease absorb dual-value-modifier calm demoralize frenzy disarm
			command-summoned invisibility light darkness night-eye lock open bound-item summon detect-life telekinesis
			paralysis reanimate soul-trap turn-undead guide 27=cure-paralysis cure-addiction cure-poison concussion
			32=accumulate-magnitude stagger peak-value-modifier cloak 37=slow-time rally enhance-weapon spawn-hazard
			etherealize banish spawn-scripted disguise `
		later = "31=stimpak 45=damage immunity permanent-reanimate jetpack chameleon "
	)
	return oneOf(
		u32("archetype").enum(shared+"26=werewolf-feed 31=value-and-parts 36=werewolf 45=grab-actor vampire-lord").
			in(skyrims),
		u32("archetype").enum(shared+later).in(fo4),
		u32("archetype").enum(shared+later+"capacity-modifier reset-flora drop-resources antigravity "+
			"26=summon-duplicate 36=command").in(starfield),
	)
}

var associatedTypes = map[string]string{
	"light":               "LIGH",
	"bound-item":          "WEAP ARMO",
	"summon":              "NPC_",
	"guide":               "HAZD",
	"spawn-hazard":        "HAZD",
	"peak-value-modifier": "KYWD",
	"cloak":               "SPEL",
	"summon-duplicate":    "SPEL",
	"werewolf":            "RACE",
	"vampire-lord":        "RACE",
	"enhance-weapon":      "ENCH",
	"damage":              "DMGT",
	"immunity":            "DMGT",
}

// magicNumber has four bytes, and in Starfield one.
func magicNumber(name, names string) *node {
	return inline(u32(name).enum(names).in(before(starfield)), u8(name).enum(names).in(starfield))
}

func castingType() *node {
	return magicNumber("casting", "constant fire-and-forget concentration scroll")
}

func magicDelivery() *node {
	return magicNumber("delivery", "self touch aimed target-actor target-location")
}

func magicEffectData() *node {
	return subOf("DATA", "data",
		magicEffectFlags(),
		f32("base_cost"),
		associatedItem(associatedTypes),
		actorValueID("skill").in(skyrims),
		unused(4).in(fo4),
		actorValueID("resistance"),
		u16("counter_effect_count").counts("counter_effects"),
		unused(2),
		link("light", "LIGH"),
		f32("taper_weight"),
		link("hit_shader", "EFSH"),
		link("enchant_shader", "EFSH"),
		u32("min_skill"),
		u32("area"),
		f32("casting_time").unit("seconds"),
		f32("taper_curve"),
		f32("taper_duration").unit("seconds"),
		f32("second_actor_value_weight"),
		magicArchetype(),
		actorValueID("actor_value"),
		link("projectile", "PROJ"),
		link("explosion", "EXPL"),
		castingType(),
		magicDelivery(),
		actorValueID("second_actor_value"),
		mayEnd(),
		link("casting_art", "ARTO"),
		link("hit_art", "ARTO"),
		link("impacts", "IPDS"),
		f32("skill_use"),
		link("dual_cast", "DUAL"),
		f32("dual_cast_scale"),
		link("enchant_art", "ARTO"),
		link("hit_visuals", "RFCT"),
		link("enchant_visuals", "RFCT"),
		link("equip_ability", "SPEL"),
		link("image_space_modifier", "IMAD"),
		link("perk", "PERK"),
		loudness("sound_level"),
		f32("ai_score"),
		f32("ai_delay").unit("seconds"),
	)
}

func starfieldMagicEffectData() *node {
	valueFor := func(name string, archetypes ...int64) *node {
		return oneOf(link(name, "AVIF").when(is("archetype", archetypes...)), unused(4).named(name)).late()
	}
	return subOf("DATA", "data",
		associatedItem(associatedTypes),
		actorValueID("skill"),
		link("casting_art", "ARTO"),
		link("movement_type", "MOVT"),
		link("hit_shader", "EFSH"),
		link("enchant_shader", "EFSH"),
		link("enchant_art", "ARTO"),
		link("equip_ability", "SPEL"),
		link("explosion", "EXPL"),
		link("hit_art", "ARTO"),
		link("image_space_modifier", "IMAD"),
		link("impacts", "IPDS"),
		link("light", "LIGH"),
		link("perk", "PERK"),
		valueFor("actor_value", 0, 4, 5, 32, 34, 48, 50),
		link("projectile", "PROJ"),
		actorValueID("resistance"),
		valueFor("second_actor_value", 5),
		f32("ai_delay").unit("seconds"),
		f32("ai_score"),
		magicArchetype(),
		f32("area"),
		f32("casting_time").unit("seconds"),
		f32("base_cost"),
		loudness("sound_level"),
		castingType(),
		magicDelivery(),
		f32("dual_cast_scale"),
		magicEffectFlags(),
		u32("min_skill"),
		unknown(2),
		f32("second_actor_value_weight"),
		f32("skill_use"),
		f32("taper_curve"),
		f32("taper_duration").unit("seconds"),
		f32("taper_weight"),
	)
}

// extenderHeader marks a record that needs the Oblivion Magic Extender.
func extenderHeader() *node {
	return subOf("OBME", "extender", extenderVersions(), unused(28)).in(oblivion)
}

const spellTypes = "spell disease power lesser-power ability poison 10=addiction voice"

var _ = define("SPEL", "spell", all, func() members {
	return members{
		editorID().in(before(skyrim)),
		objectOpening().in(since(skyrim)),
		extenderHeader(),
		displayName(),
		keywords(),
		inline(menuObject(), equipSlot(), handlingSounds().in(starfield), description(), spellData()).in(since(skyrim)),
		subOf("SPIT", "data",
			u32("type").enum(spellTypes),
			u32("cost"),
			u32("level").enum("novice apprentice journeyman expert master"),
			u8("flags").flags(`manual-cost immune-to-silence starting-spell also-immune-to-silence ignores-line-of-sight
				script-always-applies no-absorb-or-reflect touch-explodes`),
			unused(3),
		).in(before(skyrim)),
		effects(),
	}
})

func spellData() *node {
	return subOf("SPIT", "data",
		u32("cost"),
		u32("flags").flags(`manual-cost 17=starting-spell instant ignores-line-of-sight ignores-resistance
			no-absorb-or-reflect _ no-dual-cast-change`),
		magicNumber("type", spellTypes),
		f32("charge_time").unit("seconds"),
		castingType(),
		magicDelivery(),
		f32("cast_duration").unit("seconds"),
		f32("range"),
		link("perk", "PERK"),
	)
}

var _ = define("SCRL", "scroll", skyrims, func() members {
	return members{
		editorID(),
		bounds(),
		displayName(),
		keywords(),
		menuObject(),
		equipSlot(),
		description(),
		model(),
		destruction(),
		handlingSounds(),
		valueAndWeight().named("item"),
		spellData(),
		effects(),
	}
})

var _ = define("ENCH", "enchantment", all, func() members {
	return members{
		editorID().in(before(skyrim)),
		objectOpening().in(since(skyrim)),
		extenderHeader(),
		displayName(),
		subOf("ENIT", "data",
			u32("type").enum("scroll staff weapon apparel"),
			u32("charge"),
			u32("cost"),
			u8("flags").flags("manual-cost _ hidden"),
			unused(3),
		).in(before(skyrim)),
		subOf("ENIT", "data",
			i32("cost"),
			u32("flags").flags("manual-cost _ extend-on-recast"),
			castingType(),
			i32("charge"),
			magicDelivery(),
			magicNumber("type", "6=enchantment 12=staff"),
			f32("charge_time").unit("seconds"),
			link("base", "ENCH"),
			mayEnd(),
			link("worn_restrictions", "FLST"),
		).in(since(skyrim)),
		effects(),
	}
})

var _ = define("ALCH", "potion or food", all, func() members {
	return members{
		headerFlags("10=quest-item").in(before(skyrim)),
		headerFlags("29=medicine").in(since(skyrim)),
		objectOpening(),
		extenderHeader(),
		displayName(),
		keywords(),
		description().in(skyrims),
		model(),
		icons().in(fo4 | before(skyrim)),
		legacyScript(),
		destruction(),
		icons().in(skyrims),
		handlingSounds(),
		equipSlot(),
		sub("CUSD", link("crafting_sound", "SNDR")).in(fo4),
		sub("CUSH", wwiseSound("crafting_sound")).in(starfield),
		description().in(since(fo4)),
		scrapComponents().in(starfield),
		sub("DATA", f32("weight")),
		subOf("ENIT", "data",
			i32("value"),
			inline(u8("flags").flags("manual-value food medicine"), unused(3)).in(before(skyrim)),
			u32("flags").flags("manual-value food 16=medicine poison").in(since(skyrim)),
			inline(
				link("addiction", "SPEL"),
				f32("addiction_chance"),
				link("use_sound", "SOUN SNDR").in(before(starfield)),
				wwiseSound("use_sound").in(starfield),
			).in(since(fo3)),
		),
		sub("DNAM", prose("addiction_name", Strings)).in(since(fo4)),
		effects(),
	}
})

var _ = define("INGR", "ingredient", before(fo76), func() members {
	return members{
		headerFlags("10=quest-item").in(before(skyrim)),
		editorID(),
		extenderHeader(),
		papyrus(),
		bounds(),
		displayName(),
		keywords(),
		model(),
		icons(),
		legacyScript(),
		destruction(),
		equipSlot(),
		handlingSounds(),
		sub("DATA", f32("weight")).in(before(skyrim)),
		valueAndWeight().named("item").in(since(skyrim)),
		subOf("ENIT", "data",
			i32("value"),
			inline(u8("flags").flags("manual-value food"), unused(3)).in(before(skyrim)),
			u32("flags").flags("manual-value food 8=references-persist").in(since(skyrim)),
		),
		effects(),
	}
})

var _ = define("SGST", "sigil stone", oblivion, func() members {
	return members{
		editorID(),
		extenderHeader(),
		displayName(),
		model(),
		icons(),
		legacyScript(),
		effects(),
		subOf("DATA", "data", u8("uses"), u32("value"), f32("weight")),
	}
})

var _ = define("SHOU", "shout", skyrims, func() members {
	return members{
		headerFlags("7=spells-are-powers"),
		editorID(),
		displayName(),
		menuObject(),
		equipSlot(),
		description(),
		repeat("words", subOf("SNAM", "word",
			link("word", "WOOP"),
			link("spell", "SPEL"),
			f32("recovery_time").unit("seconds"),
		)),
	}
})

var _ = define("WOOP", "word of power", skyrims, func() members {
	return members{
		editorID(),
		displayName(),
		sub("TNAM", prose("translation", Strings)),
	}
})

var _ = define("DUAL", "dual cast data", skyrims|fo4, func() members {
	return members{
		editorID(),
		bounds(),
		subOf("DATA", "data",
			link("projectile", "PROJ"),
			link("explosion", "EXPL"),
			link("shader", "EFSH"),
			link("hit_art", "ARTO"),
			link("impacts", "IPDS"),
			u32("inherit_scale").flags("hit-art projectile explosion"),
		),
	}
})

var (
	_ = define("RADS", "radiation stage", fallouts, hardshipStage)
	_ = define("DEHY", "dehydration stage", fnv, hardshipStage)
	_ = define("HUNG", "hunger stage", fnv, hardshipStage)
	_ = define("SLPD", "sleep deprivation stage", fnv, hardshipStage)
)

func hardshipStage() members {
	return members{
		editorID(),
		subOf("DATA", "data", u32("threshold"), link("spell", "SPEL")),
	}
}
