package schema

import "slices"

// This file holds how objects look: their models, their icons, and how they break.

// model is the mesh of an object, with what replaces its textures.
func model() *node {
	return extendedModel(modelWith("model", "MODL", "MODB", "MODT", "MODS", "MODC", "MODF"),
		faceGenModelFlags("MODD"),
		layeredSwaps("MOLM"),
	)
}

// modelWith is a model under other signatures. One that the model lacks is "". The path may be absent: Starfield
// writes light layers even for an object that has no mesh.
func modelWith(name, path, radius, hashes, swaps, colorRemap, flags string) *node {
	unlessAbsent := func(signature string, value *node) *node {
		if signature == "" {
			return inline()
		}
		return sub(signature, value)
	}
	return group(name,
		sub(path, meshPath("path")),
		unlessAbsent(radius, f32("bound_radius")).in(before(skyrim)),
		unlessAbsent(hashes, modelHashes()),
		unlessAbsent(colorRemap, f32("color_remap")).in(since(fo4)),
		unlessAbsent(swaps, alternateTextures()).in(fallouts|skyrims),
		unlessAbsent(swaps, link("material_swap", "MSWP")).in(fo4|fo76),
		unlessAbsent(swaps, f32("swap_remap")).in(starfield),
		unlessAbsent(flags, oneOf(
			u32("wide_flags").when(sized(4)),
			u8("flags").flags("face-bones first-person"),
		)).in(since(fo4)),
		sub("FLLD", lightLayers()).in(starfield),
		sub("XFLG", u8("extra_flags").flags("face-bones model-only-swap")).when(sized(1)).in(starfield),
	).startsAnywhere()
}

// extendedModel is a model with further subrecords, which come before Starfield's light layers.
func extendedModel(base *node, more ...*node) *node {
	base.members = slices.Insert(base.members, len(base.members)-2, more...)
	return base
}

func faceGenModelFlags(signature string) *node {
	return sub(signature, u8("facegen_flags").flags("head torso right-hand left-hand")).in(fallouts | skyrims)
}

func layeredSwaps(signature string) *node {
	return sub(signature, list("material_swaps", link("swap", "LMSW")).prefixed(2).keyedBy("")).in(starfield)
}

func lightLayers() *node {
	return u32("light_layers").flags("default helmet ship-interior ship-exterior")
}

func alternateTextures() *node {
	return list("alternate_textures", tuple("alternate_texture",
		chars("shape", rest).prefixed(4),
		link("texture_set", "TXST"),
		i32("shape_index"),
	)).prefixed(4)
}

// modelHashes is the editor's cache of the files that a mesh uses. Plugins that were carried from one game or editor
// to another hold a form that their version belies, and the games do not mind, so the bytes decide the form.
func modelHashes() *node {
	return oneOf(
		list("texture_hashes", archiveHashes()).when(holdsWholeItems(24)).in(before(skyrim)),
		countedHashes().when(holdsCountedHashes).in(since(skyrim)),
		list("texture_hashes", resourceHash("texture")).when(holdsWholeItems(12)).in(since(skyrim)),
		unknown(rest).named("other_hashes"),
	)
}

func archiveHashes() *node { return tuple("texture", u64("file"), u64("console_file"), u64("folder")) }

func resourceHash(name string) *node {
	return tuple(name, u32("file"), chars("extension", 4), u32("folder"))
}

func countedHashes() *node {
	return tuple("hashes",
		u32("counters"),
		u32("texture_count").counts("textures").when(atLeast("counters", 1)),
		u32("addon_count").counts("addon_nodes").when(atLeast("counters", 2)),
		u32("srgb_count").when(atLeast("counters", 3)),
		u32("material_count").counts("materials").when(atLeast("counters", 4)),
		list("textures", resourceHash("texture")).countedBy("texture_count"),
		list("addon_nodes", u32("node")).countedBy("addon_count"),
		list("materials", resourceHash("material")).countedBy("material_count").when(atLeast("counters", 4)),
	)
}

// subrecordBytes returns the data of the subrecord that is being read.
func subrecordBytes(s scope) []byte {
	r := s.record
	r.usedBytes = true
	return r.data[r.start:r.end]
}

func holdsWholeItems(size int) condition {
	return func(s scope) bool { return len(subrecordBytes(s))%size == 0 }
}

// holdsCountedHashes holds if the counters at the beginning of the subrecord account for its size.
func holdsCountedHashes(s scope) bool {
	itemSizes := [...]int64{12, 4, 0, 12}
	data, counters := subrecordBytes(s), int64(s.upcoming())
	size := 4 + 4*counters
	if counters > int64(len(itemSizes)) || size > int64(len(data)) {
		return false
	}
	for i := range counters {
		size += itemSizes[i] * int64(le.Uint32(data[4+4*i:]))
	}
	return size == int64(len(data))
}

// icons is an object's pictures in menus.
func icons() *node { return iconsWith("", "ICON", "MICO") }

func iconsWith(prefix, large, small string) *node {
	return inline(
		sub(large, text(prefix+"icon")).in(oblivion), // below a folder of menus that depends on the record's type
		sub(large, texturePath(prefix+"icon")).in(since(fo3)),
		sub(small, texturePath(prefix+"small_icon")).in(since(fo3)),
	)
}

// destruction says how an object breaks as it loses health.
func destruction() *node {
	return group("destruction",
		subOf("DEST", "data",
			i32("health"),
			u8("stage_count").counts("stages"),
			u8("flags").flags("vats-targetable large-actor-destroys resist-all-except"),
			unused(2),
		),
		damageValues("DAMC", "resistances"),
		sub("DSDL", link("secondary_damage", "SDLT")).in(starfield),
		repeat("stages", destructionStage()),
	).in(since(fo3))
}

func destructionStage() *node {
	return group("stage",
		subOf("DSTD", "data",
			u8("health").unit("percent"),
			u8("index"),
			u8("model_stage"),
			u8("flags").flags(`cap-damage disable destroy ignore-external-damage becomes-dynamic cleared
				spawn-at-center`),
			i32("self_damage_per_second"),
			link("explosion", "EXPL"),
			link("debris", "DEBR"),
			i32("debris_count"),
			mayEnd(),
			f32("model_delay").unit("seconds").in(starfield),
		),
		sub("DSTA", text("sequence")).in(since(fo4)),
		modelWith("model", "DMDL", "", "DMDT", "DMDS", "DMDC", "").in(before(starfield)),
		group("model",
			sub("DMDL", meshPath("path")),
			sub("DMDT", modelHashes()),
			layeredSwaps("MOLM"),
			sub("FLLD", lightLayers()),
			sub("DMDC", f32("color_remap")),
			sub("DMDS", link("material_swap", "")),
		).startsAnywhere().in(starfield),
		marker("DSTF", "end"),
	)
}

// damageValues gives an amount for each type of damage.
func damageValues(signature, name string) *node {
	return sub(signature, list(name, tuple("damage",
		link("type", "DMGT"),
		u32("amount"),
		valueCurve(),
	)).keyedBy("type")).in(since(fo4))
}

// valueCurve follows a value that can depend on a level.
func valueCurve() *node {
	return inline(
		link("curve", "CURV").when(fromVersion(152)).in(fo76),
		link("curve", "CURV").in(starfield),
	)
}
