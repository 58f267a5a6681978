package schema

// Each of these moves to a file of its own.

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
