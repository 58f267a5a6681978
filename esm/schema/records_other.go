package schema

// A type without a layout is read for the subrecords that mean the same in every type. The conditions pass over the
// exceptions: the MODL of armor is a FormID, and a few names are not localised.
var _ = define(otherTypes, "", all, func() members {
	return members{
		editorID(),
		papyrusWith(unknown(rest).named("fragments")),
		bounds(),
		components(),
		displayName().when(either(not(localized), sized(4))),
		group("model",
			sub("MODL", meshPath("path")).when(not(sized(4))),
			sub("MODT", modelHashes()),
			sub("MODS", link("material_swap", "MSWP")).in(fo4|fo76),
			layeredSwaps("MOLM"),
		).when(not(sized(4))),
		keywords(),
	}
})
