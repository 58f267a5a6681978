package schema

import "github.com/byrokit/byrokit/field"

// This file holds both kinds of script: those that a record contains, and from Skyrim on the Papyrus scripts that
// it names.

var _ = define("SCPT", "script", before(skyrim), func() members {
	return members{
		editorID(),
		scriptParts(),
	}
})

// Skyrim keeps the type, with nothing in it.
var _ = define("SCPT", "script", skyrims, func() members { return members{editorID()} })

// embeddedScript is SCHR with its compiled form, source, variables and references.
func embeddedScript(name string) *node { return group(name, scriptParts()).in(before(skyrim)) }

func scriptParts() *node {
	header := func() *node {
		return inline(
			unused(4),
			u32("reference_count").counts("references"),
			u32("compiled_size").counts("compiled"),
			u32("last_variable"),
			u16("type").enum("object quest 0x100=effect"),
			u16("flags").flags("enabled"),
		)
	}
	return inline(
		oneOf(
			subOf("SCHR", "header", header()),
			subOf("SCHD", "old_header", header(), unknown(rest)).in(oblivion),
		),
		sub("SCDA", opaque("compiled", rest)),
		sub("SCTX", chars("source", rest)),
		repeat("variables", group("variable",
			subOf("SLSD", "data",
				u32("index"),
				unused(12),
				u8("type").enum("float-or-reference integer string array reference"),
				unused(rest),
			),
			sub("SCVR", text("name")),
		)).keyedBy("data.index"),
		repeat("references", oneOf(
			sub("SCRO", link("form", "")),
			sub("SCRV", u32("variable")),
		)),
	)
}

// papyrus is the VMAD of a record without fragments.
func papyrus() *node { return papyrusWith() }

// papyrusWith is a VMAD whose scripts may be followed by more. A fragment is a function that the editor wrote into
// a script of its own, to be run at some moment in the record's life.
func papyrusWith(more ...*node) *node {
	return subOf("VMAD", "papyrus", papyrusScripts(), mayEnd(), inline(more...)).in(since(skyrim))
}

func papyrusScripts() *node {
	return inline(
		i16("version"),
		i16("object_format"),
		list("scripts", tuple("script", papyrusScriptName("name"), papyrusScriptBody())).prefixed(2).keyedBy("name"),
	)
}

func papyrusText(name string) *node { return chars(name, rest).prefixed(2) }

func papyrusScriptName(name string) *node { return papyrusText(name).asset(field.Script) }

func papyrusScriptBody() *node {
	return inline(
		u8("status").enum("local inherited removed inherited-and-removed").when(atLeast("version", 4)),
		list("properties", papyrusProperty()).prefixed(2).keyedBy("name"),
	)
}

// papyrusProperty is a property of a script, or a member of a struct.
func papyrusProperty() *node {
	arrayOf := func(item *node) *node { return list("value", item).prefixed(4) }
	structure := func(name string) *node { return list(name, again("property")).prefixed(4).keyedBy("name") }
	return tuple("property",
		papyrusText("name"),
		u8("type").enum(`none object string int float bool var struct
			11=object-array string-array int-array float-array bool-array var-array struct-array`),
		u8("status").enum("1=edited 3=removed").when(atLeast("version", 4)),
		pick(func(s scope) string { return s.get("type").Meaning() }, cases{
			"none":         opaque("value", 0),
			"object":       papyrusObject("value"),
			"string":       papyrusText("value"),
			"int":          i32("value"),
			"float":        f32("value"),
			"bool":         u8("value").yesNo(),
			"var":          opaque("value", 0),
			"struct":       structure("value"),
			"object-array": arrayOf(papyrusObject("item")),
			"string-array": arrayOf(papyrusText("item")),
			"int-array":    arrayOf(i32("item")),
			"float-array":  arrayOf(f32("item")),
			"bool-array":   arrayOf(u8("item").yesNo()),
			"var-array":    u32("value"), // only its length is stored
			"struct-array": arrayOf(structure("item")),
			"":             unknown(rest).named("value"),
		}),
	)
}

// papyrusObject is a form, or an alias of a quest.
func papyrusObject(name string) *node {
	explain := func(s scope) string {
		form, alias := s.Get("form").String(), s.Get("alias")
		if alias.Int() < 0 {
			return form
		}
		return "alias " + alias.String() + " of " + form
	}
	return oneOf(
		tuple(name, link("form", ""), i16("alias"), unused(2)).meaning(explain).when(is("object_format", 1)),
		tuple(name, unused(2), i16("alias"), link("form", "")).meaning(explain),
	)
}

// fragmentScript is the script that holds a record's fragments. Skyrim stores only its name.
func fragmentScript() *node {
	return tuple("script", papyrusScriptName("name"), papyrusScriptBody().in(since(fo4)))
}

func fragmentFunction() *node {
	return inline(unknown(1), papyrusScriptName("script_name"), papyrusText("function"))
}

// eventFragments is the VMAD of a response, package or scene, with a fragment for each event that its flags name.
func eventFragments(more ...*node) *node {
	return papyrusWith(tuple("fragments",
		i8("format"),
		u8("events").announces("on_begin on_end on_change"),
		fragmentScript(),
		tuple("on_begin", fragmentFunction()).when(has("events", 1)),
		tuple("on_end", fragmentFunction()).when(has("events", 2)),
		tuple("on_change", fragmentFunction()).when(has("events", 4)),
		inline(more...),
	))
}

func sceneFragments() *node {
	return eventFragments(list("phases", tuple("fragment",
		u8("event").flags("on-start on-completion"),
		u16("phase"),
		unused(2),
		fragmentFunction(),
	)).prefixed(2))
}

// numberedFragments is the VMAD of a perk or terminal, whose entries name fragments by number.
func numberedFragments() *node {
	return papyrusWith(tuple("fragments",
		i8("format"),
		fragmentScript(),
		list("entries", tuple("fragment", u16("index"), unused(2), fragmentFunction())).prefixed(2).keyedBy("index"),
	))
}

func questFragments() *node {
	isNamed := func(s scope) bool { return s.get("name").Text() != "" }
	return papyrusWith(
		tuple("fragments",
			i8("format"),
			u16("count").counts("stages"),
			tuple("script", papyrusScriptName("name"), papyrusScriptBody().when(isNamed).in(since(fo4))),
			list("stages", tuple("fragment", u16("stage"), unused(2), i32("log_entry"), fragmentFunction())).
				countedBy("count"),
		),
		// The object comes before the alias's own version and format, so it has those of the quest.
		list("aliases", tuple("alias", papyrusObject("object"), papyrusScripts())).prefixed(2).keyedBy("object.alias"),
	)
}
