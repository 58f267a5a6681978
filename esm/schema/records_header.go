package schema

var _ = define("TES4", "plugin header", all, func() members {
	return members{
		subOf("HEDR", "summary", f32("version"), u32("record_count").derived(), u32("next_object").derived()),
		sub("OFST", opaque("offsets", rest)),
		sub("DELE", opaque("deletions", rest)),
		sub("CNAM", text("author")),
		sub("SNAM", text("description")),
		repeat("masters", group("master",
			sub("MAST", text("file")),
			sub("DATA", u64("file_size")),
		)),
		sub("ONAM", list("overridden_forms", link("form", ""))).in(since(fo3)),
		sub("SCRN", opaque("screenshot", rest)).in(since(fo3)),
		repeat("transient_types", subOf("TNAM", "transient_type",
			u32("form_type"),
			list("forms", link("form", "")),
		)).in(since(fo4)),
		sub("BNAM", text("branch")).in(starfield),
		sub("INTV", u32("internal_version")).in(since(skyrim)),
		sub("INCC", u32("interior_cell_count").derived()).in(since(skyrim)),
		sub("CHGL", opaque("change_list", rest)).in(starfield),
	}
})
