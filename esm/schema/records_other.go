package schema

// A type without a layout is read for the subrecords that mean the same in every type. The conditions pass over the
// exceptions: the MODL of armor is a FormID, and a few names are not localised.
var _ = define(otherTypes, "", all, func() members {
	return members{
		editorID(),
		papyrus(),
		bounds(),
		components(),
		displayName().when(either(not(localized), sized(4))),
		model().when(not(sized(4))),
		keywords(),
	}
})
