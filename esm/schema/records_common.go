package schema

import "github.com/byrokit/byrokit/field"

// This file holds the small pieces that records of many types share.

func editorID() *node { return sub("EDID", text("editor_id")) }

func displayName() *node { return sub("FULL", prose("name", Strings)) }

func description() *node { return sub("DESC", prose("description", DLStrings)) }

func meshPath(name string) *node { return text(name).asset(field.Mesh) }

func texturePath(name string) *node { return text(name).asset(field.Texture) }

func vector(name string) *node { return tuple(name, f32("x"), f32("y"), f32("z")) }

func angles(name string) *node {
	return tuple(name, f32("x").unit("radians"), f32("y").unit("radians"), f32("z").unit("radians"))
}

// color is three bytes and one of padding.
func color(name string) *node { return tuple(name, u8("red"), u8("green"), u8("blue"), unused(1)) }

func colorWithAlpha(name string) *node {
	return tuple(name, u8("red"), u8("green"), u8("blue"), u8("alpha"))
}

func floatColor(name string) *node { return tuple(name, f32("red"), f32("green"), f32("blue")) }

// bounds is the box around an object.
func bounds() *node {
	corner := func(name string) *node { return tuple(name, i16("x"), i16("y"), i16("z")) }
	return inline(
		subOf("OBND", "bounds", corner("min"), corner("max")).in(since(fo3)&^starfield),
		subOf("OBND", "bounds", vector("min"), vector("max")).in(starfield),
	)
}

func keywords() *node {
	return inline(
		sub("KSIZ", u32("keyword_count").counts("keywords")),
		sub("KWDA", list("keywords", link("keyword", "KYWD")).keyedBy("")),
	).in(since(skyrim))
}

// legacyScript is the script of an object in the games before Papyrus.
func legacyScript() *node { return sub("SCRI", link("script", "SCPT")).in(before(skyrim)) }
