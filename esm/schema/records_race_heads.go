package schema

// This file holds what a race offers for making faces.

func defaultHeadParts() *node {
	return repeat("parts", group("part",
		sub("INDX", u32("index")),
		sub("HEAD", link("head_part", "HDPT")),
	).startsAnywhere())
}

func neckAdjustment() *node { return subOf("NNAM", "neck_fat", unknown(4), f32("x"), f32("y")) }

// raceHead is what the faces of one sex can be made of.
func raceHead(presets, hairColors, textures, defaultTexture string) *node {
	return inline(
		neckAdjustment().in(fo4),
		defaultHeadParts(),
		repeat("morph_sets", group("morph_set",
			sub("MPAI", u32("feature").enum("nose brows eyes lips")),
			sub("MPAV", list("available", u32("bits"))),
		)).in(skyrims),
		faceChoices(presets, hairColors, textures, defaultTexture),
		inline(skyrimTintMasks(), model()).in(skyrims),
		inline(fallout4TintGroups(), fallout4MorphGroups(), sub("WMAP", text("wrinkle_map"))).in(fo4),
	)
}

// faceChoices has other signatures for each sex.
func faceChoices(presets, hairColors, textures, defaultTexture string) *node {
	return inline(
		repeat("presets", sub(presets, link("preset", "NPC_"))),
		repeat("hair_colors", sub(hairColors, link("color", "CLFM"))),
		repeat("textures", sub(textures, link("texture_set", "TXST"))).keyedBy(""),
		sub(defaultTexture, link("default_texture", "TXST")),
	)
}

func skyrimTintMasks() *node {
	return repeat("tints", group("tint",
		sub("TINI", u16("index")),
		sub("TINT", texturePath("texture")),
		sub("TINP", u16("type").enum(`none lips cheeks eyeliner upper-eye-socket lower-eye-socket skin-tone paint
			laugh-lines lower-cheeks nose chin neck forehead dirt`)),
		sub("TIND", link("default_color", "CLFM")),
		repeat("presets", group("preset",
			sub("TINC", link("color", "CLFM")),
			sub("TINV", f32("strength")),
			sub("TIRS", u16("index")),
		)),
	))
}

func fallout4TintGroups() *node {
	const blendings = "default multiply overlay soft-light hard-light"
	option := group("option",
		subOf("TETI", "layer",
			u16("slot").enum(`forehead-mask eyes-mask nose-mask ears-mask cheeks-mask mouth-mask neck-mask lips cheeks
				eyeliner upper-eye-socket lower-eye-socket skin-tone paint laugh-lines lower-cheeks nose chin neck
				forehead dirt scars face-detail brows wrinkles beards`),
			u16("index"),
		),
		sub("TTGP", prose("name", Strings)),
		sub("TTEF", u16("flags").flags("on-or-off chargen-detail takes-skin-tone")),
		conditions(),
		repeat("textures", sub("TTET", texturePath("texture"))),
		sub("TTEB", u32("blending").enum(blendings)),
		sub("TTEC", list("presets", tuple("preset",
			link("color", "CLFM"),
			f32("alpha"),
			u16("index"),
			u32("blending").enum(blendings),
		))),
		sub("TTED", f32("default")),
	)
	return repeat("tint_groups", group("tint_group",
		sub("TTGP", prose("name", Strings)),
		repeat("options", option),
		sub("TTGE", u32("category")),
	).startsAnywhere())
}

func fallout4MorphGroups() *node {
	return inline(
		repeat("morph_groups", group("morph_group",
			sub("MPGN", text("name")),
			sub("MPPC", u32("preset_count").counts("presets")),
			repeat("presets", group("preset",
				sub("MPPI", u32("index")),
				sub("MPPN", prose("name", Strings)),
				sub("MPPM", text("morph")),
				sub("MPPT", link("texture_set", "TXST")),
				sub("MPPF", u8("playable").yesNo()),
			)),
			sub("MPPK", u16("mask")),
			sub("MPGS", list("sliders", u32("index"))),
		)),
		repeat("face_morphs", group("morph", sub("FMRI", u32("index")), sub("FMRN", prose("name", Strings)))),
	)
}

func fallout4RaceMorphs() *node {
	return inline(
		repeat("sliders", group("slider",
			sub("MSID", u32("index")),
			sub("MSM0", text("min_morph")),
			sub("MSM1", text("max_morph")),
		)),
		sub("MLSI", u32("last_slider")),
		sub("HNAM", texturePath("hair_palette")),
		sub("HLTX", texturePath("extended_hair_palette")),
	)
}

func starfieldChargen(presets, hairColors, textures, defaultTexture string) *node {
	return inline(
		marker("NAM0", "head_start"),
		neckAdjustment(),
		faceChoices(presets, hairColors, textures, defaultTexture),
		repeat("morph_groups", group("morph_group",
			sub("MPGN", text("name")),
			repeat("morphs", sub("MPGM", text("morph"))),
		)),
		repeat("face_morphs", group("morph",
			sub("FMRI", u32("index")),
			sub("FMRU", text("id")),
			sub("FMRN", prose("name", Strings)),
			sub("FMRS", text("group")),
			repeat("sliders", group("slider",
				sub("FMSR", u32("index")),
				sub("FMRU", text("id")),
				sub("FMRN", prose("name", Strings)),
			)),
		)),
		sub("FDDS", text("skin_tone_group")),
		repeat("face_dials", group("dial", sub("FDSI", u32("index")), sub("FDSL", prose("name", Strings)))),
		sub("BSTT", text("body_tones")),
		sub("HSTT", text("hand_tones")),
		sub("FCTP", text("face_texture_folder")),
		sub("FSTT", text("face_tones")),
	)
}
