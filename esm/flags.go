package esm

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// Flags are the flags in a record's header. Most bits mean different things for different types of record.
type Flags uint32

// The flags that mean the same in every game, for the types that have them.
const (
	FlagMaster             Flags = 0x1 // of the plugin header
	FlagDeleted            Flags = 0x20
	FlagPersistent         Flags = 0x400 // of references and cells
	FlagInitiallyDisabled  Flags = 0x800 // of references
	FlagIgnored            Flags = 0x1000
	FlagPartial            Flags = 0x4000 // of cells, worlds, topics and quests that are there only for their children
	FlagVisibleWhenDistant Flags = 0x8000
	FlagCompressed         Flags = 0x40000
)

// String returns the flags in hexadecimal.
func (f Flags) String() string { return fmt.Sprintf("0x%08X", uint32(f)) }

// Names returns a name for each flag that is set in a record of type t, lowest first, such as "deleted" or
// "visible-when-distant". A bit that has no known meaning there is given in hexadecimal.
func (f Flags) Names(g game.Game, t Type) []string {
	names := []string{}
	for bit := Flags(1); bit != 0 && bit <= f; bit <<= 1 {
		if f&bit == 0 {
			continue
		}
		name := flagName(g, t, bit)
		if name == "" {
			name = strings.ReplaceAll(schema.FlagName(g, string(t), bits.TrailingZeros32(uint32(bit))), "_", "-")
		}
		if name == "" {
			name = fmt.Sprintf("0x%X", uint32(bit))
		}
		names = append(names, name)
	}
	return names
}

// flagName returns the names that several types share, and those that differ from the layouts' own.
func flagName(g game.Game, t Type, bit Flags) string {
	switch {
	case bit == FlagDeleted:
		return "deleted"
	case bit == FlagIgnored:
		return "ignored"
	case bit == FlagCompressed:
		return "compressed"
	case t == "TES4":
		return headerFlagName(g.Plugins(), bit)
	case bit == FlagPartial && canBePartial(g, t):
		return "partial"
	case t.IsReference():
		return referenceFlagName(t, bit)
	case bit == FlagPersistent && t != "CELL" && generationOf(g) <= generationFallout3:
		return "quest-item"
	}
	return typeFlagNames[t][bit]
}

func canBePartial(g game.Game, t Type) bool {
	return generationOf(g) >= generationSkyrim && (t == "CELL" || t == "WRLD" || t == "DIAL" || t == "QUST")
}

func headerFlagName(rules game.PluginRules, bit Flags) string {
	switch uint32(bit) {
	case uint32(FlagMaster):
		return "master"
	case rules.LocalizedFlag:
		return "localized"
	case rules.LightFlag:
		return "light"
	case rules.MediumFlag:
		return "medium"
	case rules.UpdateFlag:
		return "update"
	case rules.BlueprintFlag:
		return "blueprint"
	}
	return ""
}

func referenceFlagName(t Type, bit Flags) string {
	switch {
	case bit == FlagPersistent:
		return "persistent"
	case bit == FlagInitiallyDisabled:
		return "initially-disabled"
	case bit == FlagVisibleWhenDistant:
		return "visible-when-distant"
	case bit == 0x200 && t == "ACHR":
		return "starts-dead"
	case bit == 0x2000000:
		return "no-ai-acquire"
	}
	return ""
}

var (
	sceneryFlagNames = map[Flags]string{
		0x40: "has-tree-lod", 0x200: "hidden-from-local-map", FlagVisibleWhenDistant: "visible-when-distant",
		0x10000: "random-animation-start", 0x800000: "marker", 0x2000000: "obstacle",
		0x4000000: "navmesh-filter", 0x8000000: "navmesh-bounding-box", 0x40000000: "navmesh-ground",
	}
	itemFlagNames = map[Flags]string{0x4: "non-playable"}
	typeFlagNames = map[Type]map[Flags]string{
		"CELL": {FlagPersistent: "persistent", 0x20000: "off-limits", 0x80000: "cannot-wait"},
		"WRLD": {0x80000: "cannot-wait"},
		"LIGH": {0x10000: "random-animation-start", 0x20000: "portal-strict", 0x2000000: "obstacle"},
		"ARMO": {0x4: "non-playable", 0x40: "shield"},
		"GLOB": {0x40: "constant"},
		"STAT": sceneryFlagNames, "MSTT": sceneryFlagNames, "SCOL": sceneryFlagNames, "TREE": sceneryFlagNames,
		"ACTI": sceneryFlagNames, "DOOR": sceneryFlagNames, "CONT": sceneryFlagNames, "FURN": sceneryFlagNames,
		"WEAP": itemFlagNames, "AMMO": itemFlagNames, "MISC": itemFlagNames, "KEYM": itemFlagNames,
		"HDPT": itemFlagNames,
	}
)

// generation is a set of games whose records are much alike.
type generation uint8

const (
	generationOblivion generation = iota
	generationFallout3
	generationSkyrim
	generationFallout4
	generationStarfield
)

func generationOf(g game.Game) generation {
	switch g {
	case game.Oblivion:
		return generationOblivion
	case game.Fallout3, game.FalloutNV:
		return generationFallout3
	case game.Fallout4, game.Fallout76:
		return generationFallout4
	case game.Starfield:
		return generationStarfield
	}
	return generationSkyrim
}
