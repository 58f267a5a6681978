package schema

import "strings"

var _ = define("IPCT", "impact", fallouts|skyrims|fo4, func() members {
	return members{
		editorID(),
		model(),
		subOf("DATA", "data",
			f32("duration").unit("seconds"),
			u32("orientation").enum("surface-normal projectile reflection"),
			f32("angle_threshold"),
			f32("placement_radius"),
			mayEnd(),
			loudness("sound_level"),
			u8("flags").flags("no-decal"),
			unused(3).in(fallouts),
			inline(u8("result").enum("default destroy bounce impale stick"), unused(2)).in(since(skyrim)),
		),
		decalData(),
		sub("DNAM", link("textures", "TXST")),
		sub("ENAM", link("second_textures", "TXST")).in(since(skyrim)),
		sub("SNAM", soundForm("sound")),
		sub("NAM1", soundForm("second_sound")),
		sub("NAM3", link("footstep_explosion", "EXPL")).in(fo4),
		sub("NAM2", link("hazard", "HAZD")).in(since(skyrim)),
		sub("FNAM", f32("footstep_particle_distance")).in(fo4),
	}
})

var _ = define("IPDS", "impact set", fallouts|skyrims|fo4, func() members {
	onEach := func(materials string) *node {
		each := inline()
		for material := range strings.FieldsSeq(materials) {
			each.members = append(each.members, link(material, "IPCT"))
		}
		return each
	}
	return members{
		editorID(),
		subOf("DATA", "impacts",
			onEach("stone dirt grass glass metal wood organic cloth water"),
			mayEnd(),
			onEach("hollow_metal organic_bug organic_glow"),
		).in(fallouts),
		repeat("impacts", subOf("PNAM", "impact", link("material", "MATT"), link("impact", "IPCT"))).
			keyedBy("material").in(since(skyrim)),
	}
})

var _ = define("FSTP", "footstep", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("DATA", link("impacts", "IPDS")),
		sub("ANAM", text("tag")),
	}
})

// DATA holds as many footsteps for each gait as XCNT says, but in the opposite order.
var _ = define("FSTS", "footstep set", skyrims|fo4, func() members {
	count := func(gait string) *node { return u32(gait).counts("footsteps." + gait) }
	steps := func(gait string) *node { return list(gait, link("footstep", "FSTP")).countedBy("counts." + gait) }
	return members{
		editorID(),
		subOf("XCNT", "counts", eachOf("walking running sprinting sneaking swimming", count)),
		subOf("DATA", "footsteps", eachOf("swimming sneaking sprinting running walking", steps)),
	}
})

func decalData() *node {
	return subOf("DODT", "decal",
		floatRange("width"),
		floatRange("height"),
		f32("depth"),
		f32("shininess"),
		f32("parallax_scale"),
		u8("parallax_passes"),
		u8("flags").flags("parallax alpha-blending alpha-testing no-subtextures multiply"),
		unused(2).in(before(fo4)),
		u16("alpha_threshold").in(since(fo4)),
		color("color"),
	)
}
