// Package game names the games and says what each one's files can do.
package game

import (
	"fmt"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Game is one of Bethesda's games. The zero value is [Unknown].
type Game uint8

// The games, in order of release.
const (
	Unknown Game = iota
	Oblivion
	Fallout3
	FalloutNV
	Skyrim
	SkyrimSE
	Fallout4
	Fallout76
	Starfield
)

type info struct {
	name, title, master string
	aliases, variables  []string
	plugins             PluginRules
}

var table = [...]info{
	Unknown: {name: "unknown", title: "an unknown game"},
	Oblivion: {
		name: "oblivion", title: "Oblivion", master: "Oblivion.esm", aliases: []string{"tes4"},
		variables: []string{"BYROREDUX_OBLIVION_DATA", "BYROREDUX_OBL_DATA"},
	},
	Fallout3: {
		name: "fo3", title: "Fallout 3", master: "Fallout3.esm", aliases: []string{"fallout3"},
		variables: []string{"BYROREDUX_FO3_DATA"},
	},
	FalloutNV: {
		name: "fnv", title: "Fallout: New Vegas", master: "FalloutNV.esm", aliases: []string{"falloutnv", "newvegas"},
		variables: []string{"BYROREDUX_FNV_DATA"},
	},
	Skyrim: {
		name: "skyrim", title: "Skyrim", master: "Skyrim.esm", aliases: []string{"tes5", "skyrimle"},
		plugins: PluginRules{LocalizedFlag: 0x80},
	},
	SkyrimSE: {
		name: "sse", title: "Skyrim Special Edition", master: "Skyrim.esm", aliases: []string{"skyrimse"},
		variables: []string{"BYROREDUX_SKYRIMSE_DATA", "BYROREDUX_SKYRIM_DATA"},
		plugins:   PluginRules{LocalizedFlag: 0x80, LightFlag: 0x200, MasterByExtension: true, LowIDsSince: 1.71},
	},
	Fallout4: {
		name: "fo4", title: "Fallout 4", master: "Fallout4.esm", aliases: []string{"fallout4"},
		variables: []string{"BYROREDUX_FO4_DATA"},
		plugins: PluginRules{
			LocalizedFlag: 0x80, LightFlag: 0x200, MasterByExtension: true, LowIDsSince: 1, FirstLowID: 1,
		},
	},
	Fallout76: {
		name: "fo76", title: "Fallout 76", master: "SeventySix.esm", aliases: []string{"fallout76"},
		variables: []string{"BYROREDUX_FO76_DATA"},
		plugins:   PluginRules{LocalizedFlag: 0x80, MasterByExtension: true},
	},
	Starfield: {
		name: "starfield", title: "Starfield", master: "Starfield.esm", aliases: []string{"sf1"},
		variables: []string{"BYROREDUX_STARFIELD_DATA"},
		plugins: PluginRules{
			LocalizedFlag: 0x80, LightFlag: 0x100, UpdateFlag: 0x200, MediumFlag: 0x400, BlueprintFlag: 0x800,
			MasterByExtension: true, MastersByScale: true, LowIDsSince: 0.01, CellSize: 100,
		},
	},
}

// All returns every game but [Unknown].
func All() []Game {
	return []Game{Oblivion, Fallout3, FalloutNV, Skyrim, SkyrimSE, Fallout4, Fallout76, Starfield}
}

// Parse returns the game with the given short name, or a name that other tools use for it, in any letter case.
func Parse(name string) (Game, error) {
	plain := strings.ToLower(strings.TrimSpace(name))
	var names []string
	for _, g := range All() {
		if plain == g.String() || slices.Contains(g.info().aliases, plain) {
			return g, nil
		}
		names = append(names, g.String())
	}
	return Unknown, fmt.Errorf("unknown game %q%s (the games are %s)",
		name, text.Suggest(plain, slices.Values(names)), strings.Join(names, ", "))
}

func (g Game) info() *info {
	if int(g) >= len(table) {
		return &table[Unknown]
	}
	return &table[g]
}

// String returns the short name, such as "sse".
func (g Game) String() string { return g.info().name }

// MarshalText returns the short name.
func (g Game) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText reads what [Game.MarshalText] writes, and any name that [Parse] accepts.
func (g *Game) UnmarshalText(name []byte) (err error) {
	*g = Unknown
	if string(name) != Unknown.String() {
		*g, err = Parse(string(name))
	}
	return err
}

// Title returns the full name, such as "Skyrim Special Edition".
func (g Game) Title() string { return g.info().title }

// MainMaster returns the name of the plugin that holds the game itself.
func (g Game) MainMaster() string { return g.info().master }

// DataVariables returns the environment variables that can name the game's Data folder, the preferred one first.
func (g Game) DataVariables() []string { return slices.Clone(g.info().variables) }
