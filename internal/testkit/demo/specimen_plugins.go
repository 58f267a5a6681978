package demo

import (
	"math"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// smallFlag is what makes a plugin light in Starfield.
const smallFlag = 0x100

// only returns the top group of one record, which has an editor ID.
func only(kind string, id uint32, name string, fields ...esmtest.Field) esmtest.Node {
	return esmtest.Top(kind, esmtest.Record(kind, id, append([]esmtest.Field{esmtest.Text("EDID", name)}, fields...)...))
}

func stone(id uint32, name string) esmtest.Node {
	return only("STAT", id, name, esmtest.Text("MODL", name+".nif"))
}

func levelled(item uint32) esmtest.Field { return esmtest.Sub("LVLO", 1, item, 1) }

// specimenOrder has no plugin in the place that its index among another's masters gives.
const specimenOrder = `*First.esm
*Second.esm
*Early.esl
*Late.esl
*Links.esp
*deleted-reference.esp
*master-index.esp
*unmapped-links.esp
*light-by-flag.esl
`

// orderSpecimens returns a load order of Skyrim SE and one of Starfield.
func orderSpecimens() fileSet {
	var origin [3]float32
	first, light := []string{"First.esm"}, uint32(masterFlag|lightFlag)
	hall := func(references ...esmtest.Node) esmtest.Node {
		return esmtest.Interiors(esmtest.Interior(0x900, "Hall", references...))
	}
	kept, doomed := esmtest.Ref(0x901, 0x800, origin, origin), esmtest.Ref(0x902, 0x800, origin, origin)
	second := esmtest.Plugin{Masters: []string{"Second.esm"}}
	return fileSet{
		"plugins.txt": []byte(specimenOrder),
		"First.esm":   esmtest.Plugin{Flags: masterFlag}.Bytes(stone(0x800, "Flint"), hall(kept, doomed)),
		"Second.esm":  esmtest.Plugin{Flags: masterFlag}.Bytes(stone(0xABCDEF, "Slate"), only("MISC", 0x801, "Coin")),
		"Early.esl":   esmtest.Plugin{Flags: light, Masters: first}.Bytes(stone(0x01000FED, "Chalk")),
		"Late.esl":    esmtest.Plugin{Flags: light}.Bytes(stone(0xA53, "Marl"), only("MISC", 0x800, "Gem")),
		"Links.esp":   linksPlugin(),

		"deleted-reference.esp": esmtest.Plugin{Masters: first}.Bytes(hall(doomed.With(esmtest.Deleted))),
		"master-index.esp":      esmtest.Plugin{Masters: first}.Bytes(stone(0x09000800, "Stray")),
		"unmapped-links.esp":    second.Bytes(only("FLST", 0x01000800, "Stones", esmtest.Sub("LNAM", 0xABCDEF))),
		"light-by-flag.esl":     esmtest.Plugin{}.Bytes(stone(0x800, "Pumice")),

		"starfield/plugins.txt":   []byte("*Starfield.esm\n*starfield-scales.esm\n"),
		"starfield/Starfield.esm": esmtest.Plugin{Game: game.Starfield, Flags: masterFlag}.Bytes(),
		"starfield/starfield-scales.esm": esmtest.Plugin{Game: game.Starfield, Flags: masterFlag | smallFlag}.Bytes(
			stone(0x800, "Basalt")),
		"trees/Trees.esp": treesPlugin(),
	}
}

// linksPlugin names full and light masters, and itself, from several kinds of record. Some of its links are null.
func linksPlugin() []byte {
	const slate, coin, marl, gem, flint, chalk = 0xABCDEF, 0x801, 0x01000A53, 0x01000800, 0x02000800, 0x03000FED
	const own = 0x04000800
	sub := esmtest.Sub
	return esmtest.Plugin{Masters: []string{"Second.esm", "Late.esl", "First.esm", "Early.esl"}}.Bytes(
		only("STAT", marl, "MarlAgain", esmtest.Text("MODL", "again.nif")),
		only("CONT", own, "Chest", sub("CNTO", coin, 2), sub("CNTO", gem, 3)),
		only("LVLI", own+1, "Loot", levelled(gem), levelled(coin)),
		only("OTFT", own+2, "Finery", sub("INAM", own+1)),
		only("NPC_", own+3, "Miner", sub("ACBS", 0, 0, int16(12), make([]byte, 10), int16(-35), int16(0)),
			sub("SNAM", own+4, 0), sub("INAM", own+1), sub("TPLT", own+5), sub("RNAM", own+6), sub("CNTO", gem, 1),
			sub("PKID", own+7), sub("CNAM", own+8), sub("DOFT", own+2)),
		esmtest.Interiors(esmtest.Interior(own+16, "Quarry",
			esmtest.Ref(own+17, slate, [3]float32{101.5, -202, 303}, [3]float32{0.5, 0, 0}, sub("XSCL", 1.75)),
			esmtest.Ref(own+18, marl, [3]float32{-44, 55.25, 66}, [3]float32{0, -0.75, 0}, sub("XESP", own+17, 0)),
			esmtest.Ref(own+19, flint, [3]float32{7, 800, -90}, [3]float32{0, 0, 2.25}, sub("XLKR", 0, own+18)),
			esmtest.Ref(own+20, chalk, [3]float32{1, 2, 3}, [3]float32{}, sub("XSCL", 0.5), sub("XOWN", own+3)),
			esmtest.Ref(own+22, slate, [3]float32{-9, 8, -7}, [3]float32{}, sub("XTEL", own+17, make([]byte, 28)),
				sub("XLOC", 25, coin, 0, 0, 0), sub("XLRT", own+9)),
			esmtest.Actor(own+21, own+3, [3]float32{12, -34, 56}, [3]float32{0, 0, 1}))),
	)
}

func treeRecord(id uint32, fields ...esmtest.Field) esmtest.Node {
	return esmtest.Record("TREE", id, append([]esmtest.Field{esmtest.Text("MODL", `\elm.spt`)}, fields...)...)
}

// treesPlugin has a tree for each source of a billboard's size, and for both of its limits.
func treesPlugin() []byte {
	sub := esmtest.Sub
	bounds, size, radius := sub("OBND", [6]int16{-110, -70, -20, 190, 150, 700}), sub("BNAM", 310.0, 450.0), sub("MODB", 170.0)
	return esmtest.Plugin{Game: game.FalloutNV}.Bytes(esmtest.Top("TREE",
		treeRecord(0x800, bounds, radius, esmtest.Text("ICON", "Autumn.dds"), size),
		treeRecord(0x801, radius, size), treeRecord(0x802, radius), treeRecord(0x803),
		treeRecord(0x804, sub("BNAM", -3.0, 20000.0)),
	))
}

func pluginFaults() fileSet {
	var origin [3]float32
	se, vegas, sub := esmtest.Plugin{}, esmtest.Plugin{Game: game.FalloutNV}, esmtest.Sub
	room := func(reference esmtest.Node) esmtest.Node {
		return esmtest.Interiors(esmtest.Interior(0x900, "Room", reference))
	}
	items := esmtest.Top("MISC", esmtest.Record("MISC", 0x801), esmtest.Record("MISC", 0x802))
	const eachItem, distant = uint8(0x02), 0x8000
	tower := esmtest.Record("STAT", 0x800, esmtest.Text("MODL", "tower.nif"))
	checksum := se.Bytes(esmtest.Top("STAT", tower.With(esmtest.Compressed)))
	checksum[len(checksum)-1]++
	return fileSet{
		"faults/record-checksum.esp": checksum,
		"faults/outfit-items.esp":    se.Bytes(only("OTFT", 0x800, "Pair", sub("INAM", 0x801, 0x802))),
		"faults/distant-flag.esp":    se.Bytes(esmtest.Top("STAT", tower.With(distant))),
		"faults/container-data.esp":  vegas.Bytes(only("CONT", 0x800, "Locker", sub("DATA", uint8(2), 12.5))),
		"faults/rotation-order.esp":  se.Bytes(room(esmtest.Ref(0x901, 0x34, origin, [3]float32{0.5, 0, 1}))),
		"faults/levelled-flags.esp": se.Bytes(items,
			only("LVLI", 0x800, "Either", sub("LVLF", eachItem), levelled(0x801), levelled(0x802))),
		"faults/room-links.esp": se.Bytes(room(
			esmtest.Ref(0x901, 0x1F, origin, origin, sub("XRMR", 1), sub("XLRM", 0x902)))),
		"faults/short-subrecords.esp": vegas.Bytes(room(esmtest.Ref(0x901, 0x34, origin, origin, sub("XLKR", 0x902)))),
		"faults/tree-wind.esp": vegas.Bytes(esmtest.Top("TREE",
			treeRecord(0x800, sub("CNAM", 2.5, 0.5, 85.0, 0.5, 0.75, 64, 1.0, 1.0)))),
		"faults/billboard-nan.esp": vegas.Bytes(esmtest.Top("TREE",
			treeRecord(0x800, sub("BNAM", float32(math.NaN()), 300.0)))),
	}
}
