package schema

// effects is the run of magic effects of a spell, enchantment, potion or ingredient.
func effects() *node {
	return inline(
		repeat("effects", group("effect",
			sub("EFID", link("base", "MGEF")),
			subOf("EFIT", "data",
				u32("magnitude").in(fallouts),
				f32("magnitude").in(since(skyrim)),
				u32("area").in(before(starfield)),
				f32("area").in(starfield),
				u32("duration").unit("seconds"),
				inline(effectRange(), actorValueID("actor_value")).in(fallouts),
			),
			conditions(),
			inline(
				sub("MNAM", link("magnitude_global", "GLOB")),
				sub("ANAM", link("area_global", "GLOB")),
				sub("ZNAM", link("duration_global", "GLOB")),
				sub("EFIF", u32("flags").flags("value-is-ratio always-on-item-card")),
				sub("MUID", u32("id")),
			).in(starfield),
		)).in(since(fo3)),
		oblivionEffects().in(oblivion),
	)
}

func effectRange() *node { return u32("range").enum("self touch target") }

// effectCode is the four letters by which Oblivion names a magic effect, such as FIDG. It is no link.
func effectCode(name string) *node { return chars(name, 4) }

func magicSchool() *node {
	return u32("school").enum("alteration conjuration destruction illusion mysticism restoration")
}

// oblivionEffects includes the subrecords of the Oblivion Magic Extender: EFME, EFII, EFIX and EFXX.
func oblivionEffects() *node {
	return inline(
		repeat("effects", oneOf(
			group("effect", oblivionEffectParts(actorValueID("actor_value"))),
			group("extended_effect",
				subOf("EFME", "extender",
					extenderVersions(),
					extenderParameterKind("parameter_kind"),
					extenderParameterKind("extra_parameter_kind"),
					unused(10),
				),
				oblivionEffectParts(extenderParameter("parameter", "extender.parameter_kind")),
				sub("EFII", texturePath("icon")),
				subOf("EFIX", "overrides",
					u32("mask"),
					u32("flags"),
					f32("base_cost"),
					extenderParameter("parameter", "extender.extra_parameter_kind"),
					unknown(rest),
				),
			),
		)),
		marker("EFXX", "effects_end"),
	)
}

func oblivionEffectParts(parameter *node) *node {
	return inline(
		sub("EFID", effectCode("base")),
		subOf("EFIT", "data",
			effectCode("base"),
			u32("magnitude"),
			u32("area"),
			u32("duration").unit("seconds"),
			effectRange(),
			parameter,
		),
		group("script_effect",
			subOf("SCIT", "data",
				link("script", "SCPT"),
				mayEnd(),
				magicSchool(),
				effectCode("visual_effect"),
				u8("flags").flags("hostile"),
				unused(3),
			),
			displayName(),
		),
	)
}

func extenderVersions() *node {
	return inline(u8("record_version"), tuple("version", u8("beta"), u8("minor"), u8("major")))
}

func extenderParameterKind(name string) *node { return u8(name).enum("number form effect actor-value") }

func extenderParameter(name, kindPath string) *node {
	return oneOf(link(name, "").when(is(kindPath, 1)), effectCode(name).when(is(kindPath, 2)), u32(name))
}
