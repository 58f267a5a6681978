package nif

import (
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif/block"
)

// Version decides which fields a file has.
type Version = block.Version

const (
	oldestVersion    block.FileVersion = 0x0303000D
	morrowindVersion block.FileVersion = 0x04000002
	oblivionVersion  block.FileVersion = 0x14000005
	newestVersion    block.FileVersion = 0x14020007 // Fallout 3 and every later game
)

// VersionOf returns the version in which a game's meshes are written, or the zero Version for [game.Unknown].
func VersionOf(g game.Game) Version {
	switch g {
	case game.Oblivion:
		return Version{File: oblivionVersion, User: 11, Stream: 11}
	case game.Fallout3, game.FalloutNV:
		return Version{File: newestVersion, User: 11, Stream: 34}
	case game.Skyrim:
		return Version{File: newestVersion, User: 12, Stream: 83}
	case game.SkyrimSE:
		return Version{File: newestVersion, User: 12, Stream: 100}
	case game.Fallout4:
		return Version{File: newestVersion, User: 12, Stream: 130}
	case game.Fallout76:
		return Version{File: newestVersion, User: 12, Stream: 155}
	case game.Starfield:
		return Version{File: newestVersion, User: 12, Stream: 172}
	}
	return Version{}
}

// Game returns the game that the version belongs to. New Vegas shares Fallout 3's, and Morrowind's gives
// [game.Unknown].
func (h *Header) Game() game.Game {
	switch v := h.Version; {
	case v.Stream >= 170:
		return game.Starfield
	case v.Stream >= 140:
		return game.Fallout76
	case v.Stream >= 130:
		return game.Fallout4
	case v.Stream >= 100:
		return game.SkyrimSE
	case v.Stream > 34:
		return game.Skyrim
	case v.Stream > 0 && v.File == newestVersion:
		return game.Fallout3
	case v.Stream > 0:
		return game.Oblivion
	}
	return game.Unknown
}

// layout says what a version's header holds.
type layout Version

func (l layout) isGamebryo() bool     { return l.File >= 0x0A010000 }
func (l layout) hasEndianness() bool  { return l.File >= 0x14000003 }
func (l layout) hasUserVersion() bool { return l.File >= 0x0A000108 }
func (l layout) hasTypeTable() bool   { return l.File >= 0x05000001 }
func (l layout) hasGroups() bool      { return l.File >= 0x05000006 }
func (l layout) hasStrings() bool     { return l.File >= 0x14010001 }
func (l layout) hasSizes() bool       { return l.File >= 0x14020005 }
func (l layout) hasBuildNumber() bool { return l.Stream > 130 }
func (l layout) hasThirdScript() bool { return l.Stream >= 103 && l.Stream <= 130 }

func (l layout) hasStreamHeader() bool {
	switch l.File {
	case 0x0A000102:
		return true
	case oblivionVersion, newestVersion:
		return l.User >= 3
	}
	return l.isGamebryo() && l.File < oblivionVersion && l.User >= 3 && l.User <= 11
}

// hasPaletteSlot reports whether a texture set's fourth slot is a palette and not a height map.
func (l layout) hasPaletteSlot() bool { return l.Stream >= 130 }
