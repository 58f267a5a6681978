package demo

import (
	"slices"

	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// The FormIDs of Base.esm. Each piece of armour is followed by its addon, and each land texture by its texture set.
const (
	idFloor = 0x800 + iota
	idWall
	idWindow
	idPillar
	idHearth
	idTable
	idBench
	idShelf
	idCrate
	idBarrel
	idRug
	idBanner
	idDish
	idBoulder
	idMarker
	idBrazier
	idCandle
	idFirelight
	idOak
	idMaple

	idGrass, idDirt, idRock                = 0x820, 0x822, 0x824
	idGuard, idRace, idOutfit, idKit       = 0x830, 0x831, 0x832, 0x833
	idHead                                 = 0x834
	idSkin, idCuirass, idBoots, idHelmet   = 0x840, 0x842, 0x844, 0x846
	idHall, idGuardRef, idMoved, idDeleted = 0x900, 0x901, 0x902, 0x903
	idHallRefs                             = 0x910
	idWorld                                = 0xA00

	// idOwn is the first FormID of a plugin with one master.
	idOwn = 0x01000800
)

const (
	masterFlag = 0x1
	lightFlag  = 0x200
	markerFlag = 0x800000
)

var (
	sub  = esmtest.Sub
	text = esmtest.Text
)

func record(kind string, id uint32, editorID string, fields ...esmtest.Field) esmtest.Node {
	return esmtest.Record(kind, id, append([]esmtest.Field{text("EDID", editorID)}, fields...)...)
}

func modelField(name string) esmtest.Field { return text("MODL", `demo\`+name+".nif") }

func static(id uint32, name string) esmtest.Node {
	return record("STAT", id, "Demo"+name, modelField(name))
}

func light(id uint32, name string, radius int, color [4]byte, fields ...esmtest.Field) esmtest.Node {
	data := sub("DATA", -1, radius, color, 0, 1.0, 90.0, [4]float32{}, 0, 0.0)
	return record("LIGH", id, "Demo"+name, append(fields, data, sub("FNAM", 1.0))...)
}

func header(flags uint32, about string, masters ...string) esmtest.Plugin {
	return esmtest.Plugin{Flags: flags, Masters: masters,
		Fields: []esmtest.Field{text("CNAM", "byrokit"), text("SNAM", about)}}
}

func basePlugin() []byte {
	var statics []esmtest.Node
	names := []string{
		"Floor", "Wall", "Window", "Pillar", "Hearth", "Table", "Bench", "Shelf", "Crate", "Barrel", "Rug", "Banner",
		"Dish", "Boulder",
	}
	for i, name := range names {
		statics = append(statics, static(idFloor+uint32(i), name))
	}
	statics = append(statics, static(idMarker, "Marker").With(markerFlag))
	flame := [4]byte{255, 170, 90}
	lights := esmtest.Top("LIGH",
		light(idBrazier, "Brazier", 300, flame, modelField("brazier")),
		light(idCandle, "Candle", 140, flame, modelField("candle")),
		light(idFirelight, "Firelight", 380, [4]byte{255, 140, 60}))
	return header(masterFlag, "A hall, its guard and the hills outside.").Bytes(slices.Concat(
		landscapeGroups(), []esmtest.Node{lights, esmtest.Top("STAT", statics...)}, guardGroups(),
		[]esmtest.Node{esmtest.Interiors(hall("Hall", hallReferences()...)), esmtest.Top("WRLD", world())})...)
}

// modPlugin renames the hall, overrides the crate, moves one reference, deletes one and adds one.
func modPlugin() []byte {
	return header(0, "Tidies the hall.", "Base.esm").Bytes(
		esmtest.Top("STAT", record("STAT", idCrate, "DemoCrate", sub("OBND", [6]int16{-32, -32, 0, 32, 32, 64}),
			modelField("Crate"))),
		esmtest.Interiors(hall("Great Hall",
			place(idBarrel, 396, 334, 0, 0).ref(idMoved),
			esmtest.Record("REFR", idDeleted, sub("NAME", idCrate)).With(esmtest.Deleted),
			place(idCandle, 70, 10, 58, 0).ref(idOwn))))
}

// lightPlugin adds an urn and places it twice.
func lightPlugin() []byte {
	return header(masterFlag|lightFlag, "Adds urns.", "Base.esm").Bytes(
		esmtest.Top("STAT", static(idOwn, "Urn")),
		esmtest.Interiors(hall("Hall", place(idOwn, -150, -335, 0, 0).ref(idOwn+1),
			place(idOwn, 150, -335, 0, 0).ref(idOwn+2))))
}
