package schema

// This file holds how characters look: their faces, and the parts of their heads.

var _ = define("HDPT", "head part", since(fo3), func() members {
	const commonTypes = "misc face eyes hair facial-hair scar eyebrows "
	return members{
		headerFlags("2=non-playable"),
		editorID(),
		components(),
		displayName(),
		model(),
		sub("DATA", u8("flags").flags("playable male female extra-part solid-tint body-texture hidden-with-ears")),
		sub("PNAM", u32("type").enum(commonTypes+"meat-cap teeth head-rear")).in(skyrims | fo4),
		sub("PNAM", u32("type").enum(commonTypes+`jewelry meat-cap teeth head-rear extra-hair left-eye eyelashes
			creature-head creature-torso creature-arms creature-legs creature-tail creature-wings`)).in(starfield),
		repeat("extra_parts", sub("HNAM", link("part", "HDPT"))).keyedBy(""),
		repeat("morphs", group("morph",
			sub("NAM0", u32("type").enum("race expression chargen")),
			sub("NAM1", meshPath("path")),
		)).in(skyrims | fo4),
		sub("NAM2", text("color_mapping")).in(starfield),
		sub("NAM3", text("mask")).in(starfield),
		sub("TNAM", link("texture_set", "TXST")).in(since(skyrim)),
		sub("CNAM", link("color", "CLFM")).in(since(skyrim)),
		sub("RNAM", link("races", "FLST")).in(since(skyrim)),
		sub("MNAM", link("morph", "MRPH")).in(starfield),
		conditions().in(since(fo4)),
	}
})

var _ = define("HAIR", "hair", before(fo4), func() members {
	return members{
		editorID(),
		displayName(),
		model(),
		sub("ICON", texturePath("texture")),
		sub("DATA", u8("flags").flags("playable not-male not-female fixed-color")),
	}
})

var _ = define("EYES", "eyes", before(starfield), func() members {
	return members{
		headerFlags("2=non-playable"),
		editorID(),
		displayName(),
		sub("ICON", texturePath("texture")),
		sub("DATA", u8("flags").flags("playable not-male not-female")),
	}
})

func characterHair() *node {
	return inline(
		inline(
			sub("HNAM", link("hair", "HAIR")),
			sub("LNAM", f32("hair_length")),
			sub("ENAM", list("eyes", link("eyes", "EYES"))).in(oblivion),
			sub("ENAM", link("eyes", "EYES")).in(fallouts),
			sub("HCLR", color("hair_color")),
		).in(before(skyrim)),
		sub("HCLF", link("hair_color", "CLFM")).in(since(skyrim)),
		sub("BCLF", link("facial_hair_color", "CLFM")).in(fo4),
		sub("HCLR", unknown(4)).in(starfield),
		sub("BCLR", unknown(4)).in(starfield),
	)
}

// faceGenShape is the weights of FaceGen's modes, which add up to a face.
func faceGenShape() *node {
	return inline(
		sub("FGGS", list("symmetric_shape", f32("weight"))),
		sub("FGGA", list("asymmetric_shape", f32("weight"))),
		sub("FGTS", list("symmetric_texture", f32("weight"))),
	)
}

func bodyBuild(name string) *node { return tuple(name, floats("thin muscular fat")) }

func bodyRegions() *node { return subOf("MRSV", "body_regions", floats("head chest arms belly legs")) }

func skyrimFace() *node {
	return inline(
		sub("QNAM", floatColor("skin_tint")),
		subOf("NAM9", "face_morphs",
			floats(`nose_length nose_height jaw_height jaw_width jaw_depth cheek_height cheek_depth eye_height
				eye_spacing brow_height brow_spacing brow_depth lip_height lip_depth chin_width chin_height
				chin_depth`),
			mayEnd(),
			floats("eye_depth vampire"),
		),
		subOf("NAMA", "face_presets", i32("nose"), i32("brows"), i32("eyes"), i32("mouth")),
		repeat("tints", group("tint",
			sub("TINI", u16("index")),
			sub("TINC", colorWithAlpha("color")),
			sub("TINV", i32("strength").unit("percent")),
			sub("TIAS", i16("preset")),
		)).keyedBy("index"),
	)
}

func fallout4Face() *node {
	return inline(
		subOf("QNAM", "skin_tint", floats("red green blue"), mayEnd(), f32("alpha")),
		sub("MSDK", list("morph_keys", u32("key"))),
		sub("MSDV", list("morph_values", f32("value"))),
		repeat("tints", group("tint",
			subOf("TETI", "layer", u16("type").enum("1=value-and-color value"), u16("index")),
			subOf("TEND", "data", u8("strength").unit("percent"), mayEnd(), color("color"), i16("preset")),
		)).keyedBy("layer.index"),
		bodyRegions(),
		repeat("face_morphs", group("morph",
			sub("FMRI", u32("index")),
			subOf("FMRS", "transform", vector("position"), vector("rotation"), f32("scale"), mayEnd(), unused(rest)),
		)).keyedBy("index"),
		sub("FMIN", f32("morph_intensity")),
	)
}

// appearanceGroup is the kind of an entry of Starfield's tables of colors and textures.
func appearanceGroup() *node { return sub("MNAM", u32("kind").enum("none simple complex modulation")) }

func starfieldFace() *node {
	return inline(
		sub("EDCT", u8("tint_count").counts("tints")),
		repeat("tints", group("tint",
			appearanceGroup(),
			sub("TNAM", text("group")),
			sub("QNAM", text("name")),
			sub("VNAM", text("texture")),
			sub("NNAM", colorWithAlpha("color")),
			sub("INTV", u32("intensity")),
		)),
		bodyRegions(),
		repeat("face_dials", group("dial", sub("FMSI", u32("index")), sub("FMRS", f32("position")))).keyedBy("index"),
		repeat("face_morphs", group("morph",
			sub("FMRI", u32("index")),
			repeat("regions", group("region", sub("FMRG", text("name")), sub("FMRS", f32("strength")))),
		)).keyedBy("index"),
		repeat("blends", group("blend", sub("BMPN", text("name")), sub("BMPV", f32("strength")))).keyedBy("name"),
	)
}

func starfieldColors() *node {
	return inline(
		sub("STON", u8("skin_tone")),
		sub("EYEC", unknown(4)),
		sub("HCOL", text("hair_color_name")),
		sub("FHCL", text("facial_hair_color_name")),
		sub("BCOL", text("eyebrow_color_name")),
		sub("ECOL", text("eye_color_name")),
		sub("JCOL", text("jewelry_color_name")),
		sub("TETC", text("teeth_color_name")),
		sub("PRON", u8("pronoun").enum("unspecified he she they")),
	)
}
