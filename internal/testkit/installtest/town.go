package installtest

import (
	"image"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// Slots of Skyrim.
const (
	Body     = 1 << 2
	Hands    = 1 << 3
	Forearms = 1 << 4
	Feet     = 1 << 7
)

// Named returns a record with an editor ID.
func Named(kind string, id uint32, editorID string, fields ...esmtest.Field) esmtest.Node {
	return esmtest.Record(kind, id, append([]esmtest.Field{esmtest.Text("EDID", editorID)}, fields...)...)
}

// Basics returns the ACBS of an actor of Skyrim.
func Basics(flags, level int, templateFlags uint16) esmtest.Field {
	return esmtest.Sub("ACBS", flags, 0, uint16(level), 0, 0, templateFlags, 0)
}

// Entry returns an entry of a levelled list.
func Entry(level int, item uint32, count int) esmtest.Field {
	return esmtest.Sub("LVLO", level, item, count)
}

// Addon returns an ARMA whose meshes are called after it: NameM.nif and NameF.nif.
func Addon(id uint32, name string, slots int, race uint32, more ...esmtest.Field) esmtest.Node {
	return Named("ARMA", id, name, append([]esmtest.Field{
		esmtest.Sub("BOD2", slots, 0), esmtest.Sub("RNAM", race), esmtest.Text("MOD2", name+"M.nif"),
		esmtest.Text("MOD3", name+"F.nif"),
	}, more...)...)
}

// Armor returns an ARMO of Skyrim.
func Armor(id uint32, name string, slots int, addons ...uint32) esmtest.Node {
	fields := []esmtest.Field{esmtest.Sub("BOD2", slots, 0)}
	for _, addon := range addons {
		fields = append(fields, esmtest.Sub("MODL", addon))
	}
	return Named("ARMO", id, name, fields...)
}

// Town returns a Data folder of Skyrim Special Edition.
//
// Skyrim.esm has the cell Inn with four references, the worldspace Vale, and the actor Guard. Extra.esl adds a lamp.
// Patch.esp renames the cell, deletes one reference and places the lamp. Both Patch.bsa and a loose file hold the
// barrel's mesh; its normal map and the lamp's mesh are missing.
func Town() Files {
	sub, text, top, origin := esmtest.Sub, esmtest.Text, esmtest.Top, [3]float32{}
	inn := func(name string, children ...esmtest.Node) esmtest.Node {
		return esmtest.Interiors(esmtest.Cell(0x900,
			[]esmtest.Field{text("EDID", "Inn"), text("FULL", name), sub("DATA", uint16(1))}, children...))
	}
	master := esmtest.Plugin{Flags: 1}.Bytes(
		top("STAT", Named("STAT", 0x800, "Barrel", text("MODL", `Clutter\Barrel.nif`))),
		top("RACE", Named("RACE", 0x810, "Nord", sub("WNAM", 0x820), sub("MNAM"), text("ANAM", "skeleton.nif"))),
		top("ARMO", Armor(0x820, "Skin", Body|Hands, 0x830, 0x831), Armor(0x821, "Iron", Body, 0x832),
			Armor(0x822, "Steel", Body, 0x833)),
		top("ARMA", Addon(0x830, "Torso", Body|Forearms, 0x810), Addon(0x831, "Hands", Hands, 0x810),
			Addon(0x832, "IronAA", Body, 0x810), Addon(0x833, "SteelAA", Body, 0x810)),
		top("LVLI", Named("LVLI", 0x840, "Cuirasses", sub("LVLF", uint8(1)), Entry(1, 0x821, 1), Entry(10, 0x822, 1))),
		top("OTFT", Named("OTFT", 0x850, "GuardOutfit", sub("INAM", 0x840))),
		top("NPC_", Named("NPC_", 0x860, "Guard", text("FULL", "Town Guard"), Basics(0, 5, 0), sub("RNAM", 0x810),
			sub("DOFT", 0x850))),
		inn("The Inn",
			esmtest.Ref(0x901, 0x800, [3]float32{1, 2, 3}, origin), esmtest.Ref(0x902, 0x800, origin, origin),
			esmtest.Ref(0x903, 0x3B, origin, origin), esmtest.Ref(0x904, 0xABC, origin, origin)),
		top("WRLD", esmtest.World(0xA00, []esmtest.Field{text("EDID", "Vale")},
			esmtest.Cell(0xA01, nil, esmtest.Ref(0xA10, 0x800, [3]float32{5000, -10, 0}, origin).With(esmtest.Persistent)),
			esmtest.Exterior(0xA02, 1, -1, esmtest.Ref(0xA11, 0x800, [3]float32{4200, -20, 0}, origin)))),
	)
	barrel := Mesh(game.SkyrimSE, "", `Data\Textures\clutter\barrel.dds`, `textures\clutter\barrel_n.dds`, " ")
	packed := Files{"meshes/clutter/barrel.nif": barrel,
		"textures/clutter/barrel.dds": ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 4, 4)))}
	for _, name := range []string{"Torso", "Hands", "IronAA", "SteelAA"} {
		packed["meshes/"+name+"M.nif"], packed["meshes/"+name+"F.nif"] = Mesh(game.SkyrimSE, ""), Mesh(game.SkyrimSE, "")
	}
	return Files{
		"Skyrim.esm": master,
		"Extra.esl": esmtest.Plugin{Masters: []string{"Skyrim.esm"}}.Bytes(top("STAT",
			Named("STAT", 0x01000800, "Lamp", text("MODL", "lamp.nif")))),
		"Patch.esp": esmtest.Plugin{Masters: []string{"Skyrim.esm", "Extra.esl"}}.Bytes(
			inn("The New Inn", esmtest.Record("REFR", 0x902).With(esmtest.Deleted),
				esmtest.Ref(0x02000800, 0x01000800, origin, origin))),
		"Patch.bsa":                 packed.Archive(game.SkyrimSE),
		"Meshes/Clutter/Barrel.nif": barrel,
		"Meshes/skeleton.nif":       Mesh(game.SkyrimSE, ""),
	}
}
