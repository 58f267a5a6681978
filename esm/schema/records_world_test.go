package schema

import (
	"fmt"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/game"
)

var worldCases = []objectCase{
	{
		name: "TNAM is a topic in a patrol and an icon in a map marker",
		game: game.Fallout3, header: Header{Type: "REFR"},
		subrecords: [][]byte{
			framedAs("NAME", 0x10),
			framedAs("XMRK"), framedAs("FNAM", uint8(1)), framedAs("FULL", "Vault\x00"), framedAs("TNAM", uint16(14)),
			framedAs("XPRD", float32(2)), framedAs("XPPA"), framedAs("INAM", 0x801), framedAs("TNAM", 0x802),
		},
		want:  map[string]int64{"map_marker.icon.kind": 14},
		links: []int64{0x10, 0x801, 0x802},
	},
	{
		name: "a long lock of Oblivion has a gap before its flags",
		game: game.Oblivion, header: Header{Type: "REFR"},
		subrecords: [][]byte{framedAs("XLOC", 50, 0x801, 0xDEAD, 4)},
		want:       map[string]int64{"lock.level": 50, "lock.flags": 4},
		links:      []int64{0x801},
	},
	{
		name: "a linked reference may lack its keyword",
		game: game.Skyrim, header: Header{Type: "PHZD"},
		subrecords: [][]byte{framedAs("XLKR", 0x801), framedAs("XLKR", 0x802, 0x803)},
		want:       map[string]int64{"linked_references[0].reference": 0x801, "linked_references[1].reference": 0x803},
		links:      []int64{0x801, 0x802, 0x803},
	},
	{
		name: "a cell of Fallout 3 may lack the fog's power",
		game: game.Fallout3, header: Header{Type: "CELL"},
		subrecords: [][]byte{framedAs("XCLL", zeros(20), 90, zeros(12))},
		want:       map[string]int64{"lighting.directional_azimuth": 90},
	},
	{
		name: "zeros follow traversals that have no form",
		game: game.Starfield, header: Header{Type: "CELL", Version: 555},
		subrecords: [][]byte{framedAs("XTV2", zeros(40), 4, zeros(8), zeros(40), 0, 0x801, zeros(8), zeros(4))},
		links:      []int64{0x801},
	},
	{
		name: "water of Fallout 3 in the old form ends with its damage",
		game: game.Fallout3, header: Header{Type: "WATR"},
		subrecords: [][]byte{framedAs("DATA", zeros(184), uint16(7))},
		want:       map[string]int64{"old_looks.damage": 7},
	},
	{
		name: "water of New Vegas in the new form has its damage apart",
		game: game.FalloutNV, header: Header{Type: "WATR"},
		subrecords: [][]byte{framedAs("DATA", uint16(7)), framedAs("DNAM", zeros(40), 9, zeros(152))},
		want:       map[string]int64{"damage": 7, "looks.shallow_color.red": 9},
	},
	{
		name: "New Vegas reads weather with four times of day",
		game: game.FalloutNV, header: Header{Type: "WTHR"},
		subrecords: [][]byte{framedAs("\x05IAD", 0x801), framedAs("NAM0", zeros(16), 9, zeros(140))},
		want:       map[string]int64{"colors.fog.sunrise.red": 9},
		links:      []int64{0x801},
	},
	{
		name: "weather of New Vegas has six times of day",
		game: game.FalloutNV, header: Header{Type: "WTHR"},
		subrecords: [][]byte{framedAs("PNAM", zeros(96)), framedAs("NAM0", zeros(24), 9, zeros(212))},
		want:       map[string]int64{"colors.fog.sunrise.red": 9},
	},
	{
		name: "weather of Fallout 4 has eight times of day",
		game: game.Fallout4, header: Header{Type: "WTHR", Version: 131},
		subrecords: [][]byte{framedAs("NAM0", zeros(32), 9, zeros(572))},
		want:       map[string]int64{"colors.fog.sunrise.red": 9},
	},
	{
		name: "an old effect shader of Fallout 4 has unaligned links",
		game: game.Fallout4, header: Header{Type: "EFSH", Version: 105},
		subrecords: [][]byte{framedAs("DATA"), framedAs("DNAM", zeros(241), 0x801, zeros(60), 0x802, zeros(86))},
		links:      []int64{0x801, 0x802},
	},
	{
		name: "the oldest image space has no dimmer for skin",
		game: game.Fallout3, header: Header{Type: "IMGS"},
		subrecords: [][]byte{framedAs("DNAM", zeros(132))},
	},
	{
		name: "a navmesh in a worldspace has a place in the grid and no cell",
		game: game.Fallout4, header: Header{Type: "STAT", Version: 131},
		subrecords: [][]byte{framedAs("NVNM", 15, 0, 0x3C, int16(-2), int16(5), zeros(7*4), 0)},
		want:       map[string]int64{"navmesh.parent.grid.x": 5, "navmesh.parent.grid.y": -2},
		links:      []int64{0x3C},
	},
	{
		name: "a later flag makes a color an index",
		game: game.Fallout4, header: Header{Type: "CLFM", Version: 131},
		subrecords: [][]byte{framedAs("CNAM", float32(0)), framedAs("FNAM", 2)},
		want:       map[string]int64{"color_remap": 0},
	},
}

// checkFields also requires that the record is rebuilt from its fields, and not from a copy of its bytes.
func (c objectCase) checkFields(t *testing.T) {
	c.check(t)
	var record Record
	record.Decode(&Context{Game: c.game}, c.header, slices.Concat(c.subrecords...))
	if record.Draft().part(rawName) != nil {
		t.Error("the draft holds the record's bytes in place of its fields")
	}
}

func TestWorldRecordsOfShapesThatTheCorpusLacks(t *testing.T) {
	for _, c := range worldCases {
		t.Run(c.name, c.checkFields)
	}
}

func TestWaterOfOblivionEndsWithItsDamage(t *testing.T) {
	for _, size := range []int{2, 42, 62, 86, 102} {
		objectCase{
			game: game.Oblivion, header: Header{Type: "WATR"},
			subrecords: [][]byte{framedAs("DATA", zeros(size-2), uint16(size))},
			want:       map[string]int64{"looks.damage": int64(size)},
		}.checkFields(t)
	}
}

// Each size is one that xEdit, Wrye Bash or Mutagen gives for a subrecord of which the corpus has no sample.
func TestKnownSizesOfWorldRecordsAreRead(t *testing.T) {
	for _, c := range []struct {
		game                  game.Game
		recordType, signature string
		sizes                 []int
	}{
		{game.Oblivion, "EFSH", "DATA", []int{96, 224}},
		{game.Oblivion, "GRAS", "DATA", []int{32}},
		{game.Oblivion, "TREE", "CNAM", []int{32}},
		{game.Fallout3, "EFSH", "DATA", []int{224, 244, 248, 284, 300, 308}},
		{game.Fallout3, "IMAD", "DNAM", []int{188, 236, 240, 244}},
		{game.Fallout3, "IMGS", "DNAM", []int{148, 152}},
		{game.Fallout3, "LGTM", "DATA", []int{40}},
		{game.Fallout3, "REFR", "XLOC", []int{12, 20}},
		{game.Fallout3, "WATR", "DNAM", []int{184, 196}},
		{game.Fallout3, "WTHR", "DATA", []int{15}},
		{game.FalloutNV, "DOBJ", "DATA", []int{136}},
		{game.Skyrim, "CELL", "XCLL", []int{24, 64, 92}},
		{game.Skyrim, "EFSH", "DATA", []int{308, 312, 344, 396, 400}},
		{game.Skyrim, "LGTM", "DATA", []int{64, 72, 92}},
		{game.Skyrim, "WRLD", "MNAM", []int{16, 24, 28}},
		{game.SkyrimSE, "MATO", "DATA", []int{28, 32, 48, 52}},
		{game.SkyrimSE, "WATR", "DNAM", []int{228, 232}},
		{game.Fallout4, "BNDS", "DNAM", []int{28, 32}},
		{game.Fallout4, "GDRY", "DATA", []int{60}},
		{game.Fallout4, "IMGS", "DNAM", []int{16, 24}},
		{game.Fallout4, "LGTM", "DATA", []int{92, 128, 136}},
		{game.Fallout4, "LIGH", "DATA", []int{48, 60, 64}},
		{game.Fallout4, "SPGD", "DATA", []int{96}},
		{game.Fallout4, "WATR", "DNAM", []int{188, 201}},
		{game.Fallout4, "WTHR", "FNAM", []int{32, 56, 72}},
		{game.Starfield, "LGTM", "DATA", []int{108}},
		{game.Starfield, "LIGH", "DAT2", []int{76}},
		{game.Starfield, "LIGH", "FLGD", []int{88}},
	} {
		for _, size := range c.sizes {
			shape := objectCase{
				game: c.game, header: Header{Type: c.recordType, Version: 131},
				subrecords: [][]byte{framedAs(c.signature, zeros(size))},
			}
			t.Run(fmt.Sprint(c.game, " ", c.recordType, " ", c.signature, " ", size), shape.checkFields)
		}
	}
}
