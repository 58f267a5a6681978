package schema

// This file holds what is worn.

var _ = define("ARMO", "armor", before(skyrim), func() members {
	return members{
		headerFlags("10=quest-item 19=platform-textures"),
		objectOpening(),
		displayName(),
		legacyScript(),
		itemEnchantment(),
		bodySlots(),
		wornModels(),
		inline(
			sub("BMCT", text("ragdoll_template")),
			destruction(),
			sub("REPL", link("repair_list", "FLST")),
			sub("BIPL", link("addon_list", "FLST")),
			equipSlot(),
			handlingSounds(),
		).in(fallouts),
		subOf("DATA", "data",
			u16("rating").unit("hundredths").in(oblivion),
			i32("value"),
			i32("health"),
			f32("weight"),
		),
		subOf("DNAM", "protection",
			i16("damage_resistance").unit("hundredths"),
			u16("flags").flags("modulates-voice").in(fo3),
			inline(
				unused(2),
				mayEnd(),
				f32("damage_threshold"),
				u16("flags").flags("modulates-voice"),
				unused(2),
			).in(fnv),
		).in(fallouts),
		inline(
			sub("BNAM", u32("overrides_sounds").yesNo()),
			repeat("sounds", subOf("SNAM", "sound",
				soundForm("sound"),
				u8("chance").unit("percent"),
				unused(3),
				u32("event").enum("17=walk sneak run armor-sneak armor-run armor-walk"),
			)),
			sub("TNAM", link("sounds_from", "ARMO")),
		).in(fnv),
	}
})

var _ = define("ARMO", "armor", since(skyrim), func() members {
	return members{
		itemHeaderFlags("6=shield"),
		objectOpening(),
		displayName(),
		itemEnchantment(),
		groundModel("male_world_model", "MOD2", "MO2T", "MO2S", "MO2C", "MO2F", "MLM2"),
		icons(),
		groundModel("female_world_model", "MOD4", "MO4T", "MO4S", "MO4C", "MO4F", "MLM4"),
		iconsWith("female_", "ICO2", "MIC2"),
		spareLightLayers(),
		bodySlots(),
		destruction(),
		handlingSounds(),
		sub("BMCT", text("ragdoll_template")).in(skyrims),
		equipSlot(),
		blockEffects(),
		sub("RNAM", link("race", "RACE")),
		keywords(),
		description(),
		sub("INRD", link("naming_rules", "INNR")).in(since(fo4)),
		repeat("addons", group("addon",
			sub("INDX", u16("index")).in(since(fo4)),
			sub("MODL", link("addon", "ARMA")),
		).startsAnywhere()),
		subOf("DATA", "data", i32("value"), f32("weight"), mayEnd(), u32("health").in(since(fo4))),
		sub("DNAM", i32("rating").unit("hundredths")).in(skyrims),
		subOf("FNAM", "protection",
			u16("rating"),
			u16("base_addon_index"),
			mayEnd(),
			u8("stagger").enum(staggerSizes),
			unused(3),
		).in(since(fo4)),
		damageValues("DAMA", "resistances"),
		sub("TNAM", link("template", "ARMO")),
		modSlots(),
		objectTemplateOf(armorPropertyNames),
		subOf("AVSG", "voice_switch", opaque("category", 16), opaque("variant", 16)).in(starfield),
		subOf("AFSG", "foley_switch", opaque("category", 16), opaque("variant", 16)).in(starfield),
	}
})

var _ = define("CLOT", "clothing", oblivion, func() members {
	return members{
		itemHeaderFlags(""),
		editorID(),
		displayName(),
		legacyScript(),
		itemEnchantment(),
		bodySlots(),
		wornModels(),
		valueAndWeight(),
	}
})

var _ = define("ARMA", "armor addon", fallouts, func() members {
	return members{
		objectOpening(),
		displayName(),
		bodySlots(),
		wornModels(),
		equipSlot(),
		subOf("DATA", "data", i32("value"), i32("health"), f32("weight")),
		subOf("DNAM", "protection",
			i16("damage_resistance").unit("hundredths"),
			u16("flags").flags("modulates-voice"),
			mayEnd(),
			inline(f32("damage_threshold"), unused(4)).in(fnv),
		),
	}
})

var _ = define("ARMA", "armor addon", since(skyrim), func() members {
	weightSlider := func(name string) *node { return u8(name).flags("1=enabled") }
	return members{
		headerFlags("6=no-underarmor-scaling skin skin-hands has-sculpt-data no-model 30=high-res-first-person"),
		editorID(),
		components(),
		bodySlots(),
		sub("RNAM", link("race", "RACE")),
		subOf("DNAM", "data",
			f32("weapon_adjust").in(starfield),
			bySex("priority", u8),
			bySex("weight_slider", weightSlider),
			mayEnd(),
			unused(2).in(before(starfield)),
			u8("detection_sound"),
			inline(unused(1), f32("weapon_adjust")).in(before(starfield)),
			f32("health_bar_offset").in(starfield),
		),
		addonModel("male_model", "MOD2", "MO2T", "MO2S", "MO2C", "MO2F", "MLM1"),
		addonModel("female_model", "MOD3", "MO3T", "MO3S", "MO3C", "MO3F", "MLM2"),
		addonModel("male_first_person_model", "MOD4", "MO4T", "MO4S", "MO4C", "MO4F", "MLM3"),
		addonModel("female_first_person_model", "MOD5", "MO5T", "MO5S", "MO5C", "MO5F", "MLM4"),
		sub("MOD6", meshPath("male_skeleton")).in(starfield),
		sub("MOD7", meshPath("female_skeleton")).in(starfield),
		spareLightLayers(),
		sub("NAM0", link("male_skin", "TXST")),
		sub("NAM1", link("female_skin", "TXST")),
		sub("NAM2", link("male_skin_swaps", "FLST")),
		sub("NAM3", link("female_skin_swaps", "FLST")),
		inline(
			sub("NAM4", link("male_morph", "MRPH")),
			sub("NAM5", link("male_first_person_morph", "MRPH")),
			sub("NAM6", link("female_morph", "MRPH")),
			sub("NAM7", link("female_first_person_morph", "MRPH")),
		).in(starfield),
		repeat("more_races", sub("MODL", link("race", "RACE"))).keyedBy(""),
		sub("SNDD", link("footsteps", "FSTS")),
		sub("ONAM", link("art", "ARTO")),
		boneSets(floats("x y z")).in(fo4),
		inline(
			sub("PNAM", link("body_parts", "BPTD")),
			group("appearance",
				appearanceGroup(),
				sub("TNAM", text("group")),
				sub("SNAM", text("subgroup")),
				sub("VNAM", text("value")),
			),
			repeat("bone_sets", group("bone_set",
				sub("BSMP", u32("sex").enum("male female")),
				repeat("modifiers", sub("BNAM", link("modifier", "BMOD"))),
			)),
		).in(starfield),
	}
})

var _ = define("OTFT", "outfit", since(skyrim), func() members {
	return members{
		editorID(),
		components(),
		sub("INAM", list("items", link("item", "ARMO LVLI WEAP")).keyedBy("")),
	}
})

var _ = define("EQUP", "equip type", since(skyrim), func() members {
	return members{
		editorID(),
		sub("PNAM", list("parents", link("parent", "EQUP"))),
		sub("DATA", u32("flags").flags("use-all-parents parents-optional item-slot")),
		sub("ANAM", link("condition_value", "AVIF")).in(since(fo4)),
	}
})

const armorPropertyNames = `enchantments bash-impacts block-material keywords weight value rating addon-index body-part
	damage-types actor-values health color-remap material-swaps`

// bodySlots is the parts of the body that something covers.
func bodySlots() *node {
	armorType := u32("armor_type").enum("light heavy clothing")
	return inline(
		subOf("BMDT", "coverage",
			u16("slots").flags(`head hair upper-body lower-body hand foot right-ring left-ring amulet weapon back-weapon
				side-weapon quiver shield torch tail`),
			u8("flags").flags("hide-rings hide-amulet 6=non-playable heavy"),
			unused(1),
		).in(oblivion),
		subOf("BMDT", "coverage",
			u32("slots").flags(`head hair upper-body left-hand right-hand weapon pipboy backpack necklace headband hat
				glasses nose-ring earrings mask choker mouth body-addon-1 body-addon-2 body-addon-3`),
			mayEnd(),
			u8("flags").flags("2=has-backpack medium 5=power-armor non-playable heavy"),
			unused(3),
		).in(fallouts),
		subOf("BOD2", "coverage", u32("slots").flags(skyrimBodySlots), mayEnd(), armorType).in(skyrims),
		subOf("BODT", "old_coverage",
			u32("slots").flags(skyrimBodySlots),
			u8("flags").flags("modulates-voice 4=non-playable"),
			unused(3),
			mayEnd(),
			armorType,
		).in(skyrims),
		subOf("BOD2", "coverage", u32("slots").flags(fallout4BodySlots)).in(fo4),
		subOf("BO64", "coverage", u64("slots").flags(starfieldBodySlots)).in(starfield),
	)
}

// Meshes number the slots of Skyrim and Fallout 4 from 30, and so do the names of those that have no fixed use.
const (
	skyrimBodySlots = `head hair body hands forearms amulet ring feet calves shield tail long-hair circlet ears slot-44
		slot-45 slot-46 slot-47 slot-48 slot-49 decapitated-head decapitated slot-52 slot-53 slot-54 slot-55 slot-56
		slot-57 slot-58 slot-59 slot-60 effect`
	fallout4BodySlots = `hair-top long-hair head body left-hand right-hand under-torso under-left-arm under-right-arm
		under-left-leg under-right-leg torso left-arm right-arm left-leg right-leg headband eyes beard mouth neck ring
		scalp decapitated slot-54 slot-55 slot-56 slot-57 slot-58 shield pipboy effect`
	starfieldBodySlots = `hide-hair morph-hair hide-head body hat backpack gloves lower-body sleeves head upper-body-1
		upper-body-2 upper-body-3 misc-1 misc-2 misc-3 eyes beard neuroamp hide-ears addon-rig _ watch watch-1 watch-2
		watch-3 eyepatch morph-beard _ shield boost-effect _ suit-hide-hair suit-morph-hair suit-hide-head suit-body
		suit-helmet suit-backpack suit-gloves suit-lower-body suit-sleeves suit-head suit-upper-body-1 suit-upper-body-2
		suit-upper-body-3 suit-misc-1 suit-misc-2 suit-misc-3 suit-eyes suit-beard suit-neuroamp suit-hide-ears
		suit-addon-rig suit-backpack-misc suit-watch 59=suit-morph-beard 63=face-lights`
)

// wornModels is how armor looks on each sex and on the ground, in the games before Skyrim.
func wornModels() *node {
	return inline(
		model().named("male_model"),
		modelWith("male_world_model", "MOD2", "MO2B", "MO2T", "MO2S", "", ""),
		icons(),
		extendedModel(modelWith("female_model", "MOD3", "MO3B", "MO3T", "MO3S", "", ""), faceGenModelFlags("MOSD")),
		modelWith("female_world_model", "MOD4", "MO4B", "MO4T", "MO4S", "", ""),
		iconsWith("female_", "ICO2", "MIC2"),
	)
}

func addonModel(name, path, hashes, swaps, colorRemap, flags, layered string) *node {
	return extendedModel(modelWith(name, path, "", hashes, swaps, colorRemap, flags), layeredSwaps(layered))
}

// groundModel is armor as it lies on the ground. Fallout 4 writes MODC for the models of both sexes.
func groundModel(name, path, hashes, swaps, colorRemap, flags, layered string) *node {
	return extendedModel(addonModel(name, path, hashes, swaps, colorRemap, flags, layered),
		sub("MODC", f32("shared_color_remap")).in(fo4),
	)
}

// spareLightLayers is what Starfield writes for further models that the armor does not have.
func spareLightLayers() *node {
	return repeat("spare_light_layers", sub("FLLD", lightLayers())).in(starfield)
}

// blockEffects says how blows on a shield or a weapon look and sound.
func blockEffects() *node {
	return inline(sub("BIDS", link("bash_impacts", "IPDS")), sub("BAMT", link("block_material", "MATT")))
}
