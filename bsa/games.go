package bsa

import (
	"slices"

	"github.com/byrokit/byrokit/game"
)

// pcTileMode marks pixels in plain row order.
const pcTileMode = 8

// gameArchives says which archives a game loads, and which are written for it.
type gameArchives struct {
	loads             []uint32
	general, textures Header
}

var (
	bsa104 = gameArchives{loads: []uint32{104}, general: Header{Format: BSA, Version: 104, Codec: Zlib}}
	ba2v1  = gameArchives{
		loads:    []uint32{1, 7, 8},
		general:  Header{Format: BA2General, Version: 1, Codec: Zlib},
		textures: Header{Format: BA2Texture, Version: 1, Codec: Zlib},
	}
)

var games = map[game.Game]gameArchives{
	game.Oblivion:  {loads: []uint32{103}, general: Header{Format: BSA, Version: 103, Codec: Zlib}},
	game.Fallout3:  bsa104,
	game.FalloutNV: bsa104,
	game.Skyrim:    bsa104,
	game.SkyrimSE:  {loads: []uint32{105}, general: Header{Format: BSA, Version: 105, Codec: LZ4Frame}},
	game.Fallout4:  ba2v1,
	game.Fallout76: ba2v1,
	game.Starfield: {
		loads:    []uint32{2, 3},
		general:  Header{Format: BA2General, Version: 2, Codec: Zlib},
		textures: Header{Format: BA2Texture, Version: 3, Codec: LZ4Block},
	},
}

// LoadedBy reports whether archives of this version belong to a game.
func (h Header) LoadedBy(g game.Game) bool { return slices.Contains(games[g].loads, h.Version) }
