package pex

import (
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/field"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/limit"
)

// dialect is what the scripts of one game hold.
type dialect struct {
	game    game.Game
	opcodes int
	structs bool // also constants, and groups of properties
	guards  bool
}

// dialects is keyed by the header's game ID. The minor version says nothing of the layout: Fallout 76 has 15, and
// the later Starfield has 12.
var dialects = map[uint16]dialect{
	1: {game: game.Skyrim, opcodes: 36},
	2: {game: game.Fallout4, opcodes: 47, structs: true},
	3: {game: game.Fallout76, opcodes: 48, structs: true},
	4: {game: game.Starfield, opcodes: 51, structs: true, guards: true},
}

const majorVersion = 3

func (d *decoder) file(f *File) {
	if d.Len() > limit.WholeFile {
		d.stop(errTooLarge)
	}
	d.Struct("header", func() { f.Header = d.header() })

	d.What = "string table"
	d.strings = list(d, "strings", d.count("string"), (*decoder).tableString)
	d.mark(field.Framing)

	d.What = "debug information"
	if d.boolean("has_debug") {
		d.Struct("debug", d.debug)
	}

	d.What = "user flags"
	f.UserFlags = list(d, "user_flags", d.count("user_flag"), (*decoder).userFlag)
	d.flagNames = namesByBit(f.UserFlags)

	d.What = "list of scripts"
	offset := d.Offset()
	f.Scripts = list(d, "objects", d.count("object"), (*decoder).script)
	if len(f.Scripts) != 1 {
		d.warn(WarnScriptCount, offset, "the file holds %d scripts, not one", len(f.Scripts))
	}
	if d.Len() > 0 {
		d.warn(WarnTrailingBytes, d.Offset(), "%d bytes follow the last script", d.Len())
	}
	d.Rest("trailing")
}

func (d *decoder) header() Header {
	h := Header{BigEndian: d.BigEndian}
	magic := d.Field("magic").Bytes(len(bigMagic))
	if string(magic) != bigMagic && string(magic) != littleMagic {
		d.corrupt(0, "found %q, not the magic of a compiled script", magic)
	}
	h.Major = d.Field("major_version").U8()
	h.Minor = d.Field("minor_version").U8()
	if h.Major != majorVersion {
		d.stop(diag.Unsupportedf("a script of version %d.%d", h.Major, h.Minor))
	}
	id := d.Field("game").U16()
	d.dialect = dialects[id]
	h.Game = d.dialect.game
	if h.Game == game.Unknown {
		d.stop(diag.Unsupportedf("a script for the game with the ID %d", id))
	}
	d.explain(h.Game.String)
	h.Compiled = d.time("compiled")
	h.Source = d.sizedText("source")
	h.User = d.sizedText("user")
	h.Computer = d.sizedText("computer")
	return h
}

func (d *decoder) tableString() string {
	s := d.sizedText("")
	d.mark(field.Framing)
	return s
}

func (d *decoder) userFlag() (flag UserFlag) {
	d.Struct("", func() {
		flag.Name = d.indexed("name")
		flag.Bit = d.Field("bit").U8()
	})
	d.key(flag.Name)
	return flag
}

func namesByBit(flags []UserFlag) []string {
	names := make([]string, 32)
	for _, flag := range flags {
		if int(flag.Bit) < len(names) {
			names[flag.Bit] = flag.Name
		}
	}
	return names
}

// debug reads where things stand in the source. Each of its items gives its key, which nothing keeps.
func (d *decoder) debug() {
	d.time("modified")
	list(d, "functions", d.count("function"), (*decoder).functionLines)
	if d.dialect.structs {
		list(d, "groups", d.count("group"), (*decoder).propertyGroup)
		list(d, "structs", d.count("struct"), (*decoder).memberOrder)
	}
}

// functionRoles tells apart the two functions of a property, which both go by its name.
var functionRoles = map[uint8]string{1: "get", 2: "set"}

// functionLines reads the source line of each instruction of a function.
func (d *decoder) functionLines() (key string) {
	d.Struct("", func() {
		d.indexed("object")
		state := d.indexed("state")
		name := d.indexed("function")
		role := functionRoles[d.Field("role").U8()]
		d.explain(func() string { return role })
		lines := d.count("line")
		d.Field("lines").Run(lines, field.U16)
		key = qualified(qualified(state, name), role)
	})
	d.key(key)
	return key
}

// qualified joins two names with a dot, unless one is empty.
func qualified(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func (d *decoder) propertyGroup() (name string) {
	d.Struct("", func() {
		d.indexed("object")
		name = d.indexed("name")
		d.indexed("doc")
		d.userFlags()
		list(d, "properties", d.count("property"), (*decoder).nameItem)
	})
	d.key(orDefault(name))
	return name
}

// memberOrder reads the order of a struct's members in the source.
func (d *decoder) memberOrder() (name string) {
	d.Struct("", func() {
		d.indexed("object")
		name = d.indexed("name")
		list(d, "members", d.count("member"), (*decoder).nameItem)
	})
	d.key(name)
	return name
}
