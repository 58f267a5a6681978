package schema

var _ = define("GMST", "game setting", all, func() members {
	return members{
		editorID(),
		starfieldObjectFlags(),
		sub("DATA", oneOf(
			prose("value", Strings).when(beginsWith("editor_id", "s")),
			f32("value").when(beginsWith("editor_id", "f")),
			u32("value").yesNo().when(beginsWith("editor_id", "b")).in(since(skyrim)),
			u32("value").when(beginsWith("editor_id", "u")).in(since(fo4)),
			i32("value"),
		)),
	}
})

var _ = define("FLST", "form list", since(fo3), func() members {
	return members{
		editorID(),
		components(),
		displayName().in(since(fo4)),
		repeat("forms", sub("LNAM", link("form", ""))),
		repeat("conditional_forms", group("entry", sub("INAM", u32("index")), conditionsWithCount())).in(starfield),
		sub("ANAM", link("adds_to", "FLST")).in(starfield),
	}
})
