package schema

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/esm/internal/subrecord"
	"github.com/byrokit/byrokit/game"
)

// framedAs returns a subrecord that holds values one after another. An int takes four bytes.
func framedAs(signature string, values ...any) []byte {
	var data []byte
	for _, value := range values {
		switch v := value.(type) {
		case string:
			data = append(data, v...)
		case int:
			data = le.AppendUint32(data, uint32(v))
		default:
			data, _ = binary.Append(data, le, v)
		}
	}
	return append(subrecord.AppendFrame(nil, signature, len(data)), data...)
}

func zeros(size int) []byte { return make([]byte, size) }

// objectCase is a record of a shape that the corpus lacks.
type objectCase struct {
	name       string
	game       game.Game
	header     Header
	subrecords [][]byte
	want       map[string]int64
	links      []int64
}

var objectCases = []objectCase{
	{
		name: "an item's second word is a rank, a global or rubbish",
		game: game.SkyrimSE, header: Header{Type: "NPC_", Version: 44},
		subrecords: [][]byte{
			framedAs("CNTO", 0x801, 1), framedAs("COED", 0x802, 3, float32(1)),
			framedAs("CNTO", 0x803, 1), framedAs("COED", 0x804, 0x38, float32(1)),
			framedAs("CNTO", 0x805, 1), framedAs("COED", 0, 0x12345, float32(1)),
		},
		want:  map[string]int64{"items[0].extra.rank": 3, "items[1].extra.global": 0x38},
		links: []int64{0x801, 0x802, 0x803, 0x804, 0x38, 0x805},
	},
	{
		name: "an unconverted weapon keeps its short critical data",
		game: game.SkyrimSE, header: Header{Type: "WEAP", Version: 43},
		subrecords: [][]byte{framedAs("CRDT", 9, float32(1), 0x7F7F7F01, 0x801)},
		want:       map[string]int64{"old_critical.damage": 9},
		links:      []int64{0x801},
	},
	{
		name: "an old damage type holds numbers",
		game: game.Fallout4, header: Header{Type: "DMGT", Version: 77},
		subrecords: [][]byte{framedAs("DNAM", 0x801, 0x802)},
		want:       map[string]int64{"resistances[1].actor_value": 0x802},
	},
	{
		name: "a new damage type holds links",
		game: game.Fallout4, header: Header{Type: "DMGT", Version: 78},
		subrecords: [][]byte{framedAs("DNAM", 0x801, 0x802)},
		want:       map[string]int64{"resistances[0].spell": 0x802},
		links:      []int64{0x801, 0x802},
	},
	{
		name: "an old race lacks its builds and its beard",
		game: game.Fallout4, header: Header{Type: "RACE", Version: 95},
		subrecords: [][]byte{framedAs("DATA", zeros(118), 0x801, zeros(16), 0x802)},
		want:       map[string]int64{"data.sever.explosion": 0x801, "data.explode.impacts": 0x802},
		links:      []int64{0x801, 0x802},
	},
	{
		name: "a race's NAM2 is a marker or a link",
		game: game.Fallout4, header: Header{Type: "RACE", Version: 131},
		subrecords: [][]byte{
			framedAs("NAM2"), framedAs("NAM2"), framedAs("NAM2", 0x801),
			framedAs("NAM0"), framedAs("FNAM"), framedAs("INDX", 0), framedAs("HEAD", 0x802),
		},
		want:  map[string]int64{"collar_texture": 0x801, "head.female.parts[0].head_part": 0x802},
		links: []int64{0x801, 0x802},
	},
	{
		name: "the sexes of a race are told apart by section",
		game: game.FalloutNV, header: Header{Type: "RACE", Version: 15},
		subrecords: [][]byte{
			framedAs("NAM0"), framedAs("MNAM"), framedAs("INDX", 1), framedAs("FNAM"), framedAs("INDX", 2),
			framedAs("NAM1"), framedAs("MNAM"), framedAs("INDX", 3), framedAs("ICON", "a.dds\x00"),
			framedAs("MODL", "a.nif\x00"), framedAs("FNAM"), framedAs("INDX", 1),
			framedAs("MNAM"), framedAs("SNAM", uint16(7)), framedAs("FNAM"), framedAs("SNAM", uint16(8)),
		},
		want: map[string]int64{
			"head.female.parts[0].index": 2,
			"body.male.parts[0].index":   3,
			"face.male.face_race":        7,
			"face.female.face_race":      8,
		},
	},
	{
		name: "a card's two INTV differ by position",
		game: game.FalloutNV, header: Header{Type: "CCRD", Version: 15},
		subrecords: [][]byte{framedAs("INTV", 2), framedAs("INTV", 13)},
		want:       map[string]int64{"suit": 2, "rank": 13},
	},
	{
		name: "an old levelled entry has no count",
		game: game.Oblivion, header: Header{Type: "LVLC"},
		subrecords: [][]byte{framedAs("LVLO", 5, 0x801)},
		want:       map[string]int64{"entries[0].data.level": 5},
		links:      []int64{0x801},
	},
	{
		name: "a book that teaches nothing holds rubbish",
		game: game.Fallout4, header: Header{Type: "BOOK", Version: 131},
		subrecords: [][]byte{framedAs("DNAM", uint8(2), 0x801, 4, 5)},
		want:       map[string]int64{"reading.text_offset.y": 5},
	},
	{
		name: "light layers need no mesh",
		game: game.Starfield, header: Header{Type: "BOOK", Version: 555},
		subrecords: [][]byte{framedAs("FLLD", 2), framedAs("DATA", 30, float32(1))},
		want:       map[string]int64{"model.light_layers": 2, "data.value": 30},
	},
	{
		name: "a component gives signatures its own meaning",
		game: game.Starfield, header: Header{Type: "NPC_", Version: 555},
		subrecords: [][]byte{
			framedAs("BFCB", "BGSWorldSpaceOverlay_Component\x00"), framedAs("SNAM", 0x801), framedAs("BFCE"),
			framedAs("SNAM", 0x802, int8(1)),
		},
		want:  map[string]int64{"components[0].star_system": 0x801, "factions[0].rank": 1},
		links: []int64{0x802},
	},
	{
		name: "a type without a layout has no component without BFCB",
		game: game.Starfield, header: Header{Type: "ZZZZ", Version: 555},
		subrecords: [][]byte{
			framedAs("MNAM", 0x801), framedAs("BFCB", "BGSScannable\x00"), framedAs("BFCE"),
			framedAs("INAM", 0x802), framedAs("KSIZ", 1), framedAs("KWDA", 0x803),
		},
		want:  map[string]int64{"keyword_count": 1},
		links: []int64{0x803},
	},
	{
		name: "a magic effect keeps the link of an earlier archetype",
		game: game.SkyrimSE, header: Header{Type: "MGEF", Version: 44},
		subrecords: [][]byte{framedAs("DATA", 0, 0, 0x801, zeros(140))},
		want:       map[string]int64{"data.archetype": 0},
		links:      []int64{0x801},
	},
	{
		name: "a response keeps the references of a script that Skyrim no longer runs",
		game: game.Skyrim, header: Header{Type: "INFO", Version: 43},
		subrecords: [][]byte{framedAs("SCHR", zeros(20)), framedAs("QNAM", 0x801), framedAs("SCRO", 0x802)},
		links:      []int64{0x801},
	},
	{
		name: "the rotation of a projectile in New Vegas can end after its first angle",
		game: game.FalloutNV, header: Header{Type: "PROJ", Version: 15},
		subrecords: [][]byte{framedAs("DATA", zeros(64), 0x801, 0)},
		links:      []int64{0x801},
	},
	{
		name: "a modification in Starfield names its target in words, and a property by four letters",
		game: game.Starfield, header: Header{Type: "OMOD", Version: 555},
		subrecords: [][]byte{framedAs("DATA", 1, 1, zeros(2), 4, "Ship", zeros(2), 0x801, 1, 0x802, 0,
			0x803, zeros(3), 4, 2, "WKEY", 0x804, 7, 0)},
		want:  map[string]int64{"data.properties[0].second_value": 7},
		links: []int64{0x801, 0x802, 0x803, 0x804},
	},
	{
		name: "the filter of a legendary item names a modification by its position",
		game: game.Starfield, header: Header{Type: "LGDI", Version: 555},
		subrecords: [][]byte{framedAs("BNAM", 0, 0x801, 1, 0x802), framedAs("DNAM", 1, 9, 0x803)},
		want:       map[string]int64{"forbidden_keywords[0].mod_index": 9},
		links:      []int64{0x801, 0x802, 0x803},
	},
	{
		name: "Starfield's navmesh index has traversals before the island",
		game: game.Starfield, header: Header{Type: "NAVI", Version: 555},
		subrecords: [][]byte{framedAs("NVMI", 0x801, zeros(20), 0, 0, 0,
			1, 2, 0x802, 0x803, zeros(40), 0x804, 0x805, uint8(0), 99, 0, 0x806, uint8(0), 1, 2)},
		want:  map[string]int64{"navmeshes[0].traversals[0].type": 2},
		links: []int64{0x801, 0x802, 0x803, 0x804, 0x805, 0x806},
	},
	{
		name: "the DNAM of Starfield's terminal is its menu, except inside a component",
		game: game.Starfield, header: Header{Type: "TERM", Version: 555},
		subrecords: [][]byte{
			framedAs("BFCB", "BGSAnimationGraph_Component\x00"), framedAs("DNAM", "abc\x00"), framedAs("BFCE"),
			framedAs("DNAM", 0x801), framedAs("FTMP", 0x802), framedAs("SNAM", zeros(16), 0x803, 1, 2), framedAs("STOP"),
		},
		want:  map[string]int64{"menu": 0x801, "interaction_points[0].exits": 2},
		links: []int64{0x801, 0x802, 0x803},
	},
	{
		name: "an input of a package in Starfield can have conditions",
		game: game.Starfield, header: Header{Type: "PACK", Version: 555},
		subrecords: [][]byte{
			framedAs("ANAM", "TargetSelector\x00"), framedAs("PTDA", 7, 0x801, 0), framedAs("CITC", 1),
			framedAs("CTDA", 0, 0, 72, 0x802, 0, 0, 0, -1), framedAs("XNAM", uint8(1)),
		},
		want:  map[string]int64{"inputs[0].condition_count": 1},
		links: []int64{0x801, 0x802},
	},
	{
		name: "the hashes of a model are read by their size",
		game: game.SkyrimSE, header: Header{Type: "MISC", Version: 44},
		subrecords: [][]byte{framedAs("MODL", "a.nif\x00"), framedAs("MODT", 0x7654321, "dds\x00", 77)},
		want:       map[string]int64{"model.texture_hashes[0].folder": 77},
	},
}

func TestObjectsOfShapesThatTheCorpusLacks(t *testing.T) {
	for _, c := range objectCases {
		t.Run(c.name, c.check)
	}
}

func (c objectCase) check(t *testing.T) {
	context, data := &Context{Game: c.game}, slices.Concat(c.subrecords...)
	var record Record
	record.Decode(context, c.header, data)
	for _, problem := range record.Problems() {
		t.Errorf("problem: %v", problem)
	}
	for path, want := range c.want {
		value := record.Root().Get(path)
		if !value.Exists() || value.Int() != want {
			t.Errorf("%s is %q, want %d", path, value, want)
		}
	}
	var links []int64
	for link := range record.Root().Links() {
		if link.Int() != 0 {
			links = append(links, link.Int())
		}
	}
	if !slices.Equal(links, c.links) {
		t.Errorf("links are %X, want %X", links, c.links)
	}
	draft := record.Draft()
	rebuilt, err := Build(context, c.header, draft)
	if err != nil || draft.part(rawName) != nil || !slices.Equal(rebuilt, data) {
		t.Errorf("rebuilt as %q, %v; want %q", rebuilt, err, data)
	}
}
