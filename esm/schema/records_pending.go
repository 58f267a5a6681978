package schema

// Each of these moves to a file of its own.

// conditions is the run of CTDA subrecords, named "conditions", with their text parameters.
func conditions() *node { return repeat("conditions", sub("CTDA", unknown(rest))) }

// papyrus is the VMAD of a record without fragments.
func papyrus() *node { return sub("VMAD", unknown(rest).named("papyrus")).in(since(skyrim)) }

// embeddedScript is SCHR with its compiled form, source, variables and references.
func embeddedScript(name string) *node {
	return group(name, sub("SCHR", unknown(rest))).in(before(skyrim))
}

// effects is the run of magic effects of a spell, enchantment, potion or ingredient.
func effects() *node { return repeat("effects", sub("EFID", unknown(rest))) }

// model is MODL with its hashes and replacement textures.
func model() *node { return modelWith("model", "MODL", "MODB", "MODT", "MODS", "MODC", "MODF") }

// modelWith is a model under other signatures. One that the model lacks is "".
func modelWith(name, path, _, _, _, _, _ string) *node {
	return group(name, sub(path, meshPath("path")))
}

// icons is ICON and MICO.
func icons() *node { return sub("ICON", texturePath("icon")) }

// destruction is DEST with its stages.
func destruction() *node { return group("destruction", sub("DEST", unknown(rest))).in(since(fo3)) }

// inventory is COCT and the run of CNTO with COED, named "items".
func inventory() *node { return repeat("items", sub("CNTO", unknown(rest))) }

// objectTemplate is OBTE up to STOP.
func objectTemplate() *node {
	return group("object_template", sub("OBTE", unknown(rest))).in(since(fo4))
}

// actorValues is PRPS.
func actorValues() *node { return sub("PRPS", unknown(rest).named("actor_values")).in(since(fo4)) }

// components is Starfield's run of BFCB up to BFCE.
func components() *node {
	return repeat("components", group("component", sub("BFCB", text("kind")), closer("BFCE", "end"))).in(starfield)
}
