package esm

import (
	"math/bits"
	"strconv"

	"github.com/byrokit/byrokit/game"
)

// BipedSlots is a set of the places on a body that can hold one worn thing each. The game gives the bits their meaning.
type BipedSlots uint64

// Numbers returns the slots as the game's editor numbers them: from 30 in Skyrim, Fallout 4 and Fallout 76, where a
// mesh's body parts have the same numbers, and from 0 in the others.
func (s BipedSlots) Numbers(g game.Game) []int {
	first := 0
	if l := layoutOf(g); l == layoutSkyrim || l == layoutFallout4 {
		first = 30
	}
	numbers := []int{}
	for ; s != 0; s &= s - 1 {
		numbers = append(numbers, first+bits.TrailingZeros64(uint64(s)))
	}
	return numbers
}

// Names returns a name for each slot, such as "body", or its number if it has none.
func (s BipedSlots) Names(g game.Game) []string {
	names, known := []string{}, slotNames[layoutOf(g)]
	for ; s != 0; s &= s - 1 {
		if bit := bits.TrailingZeros64(uint64(s)); bit < len(known) && known[bit] != "" {
			names = append(names, known[bit])
		} else {
			names = append(names, strconv.Itoa((s & -s).Numbers(g)[0]))
		}
	}
	return names
}

var slotNames = [...][]string{
	layoutOblivion: {
		"head", "hair", "upper-body", "lower-body", "hands", "feet", "right-ring", "left-ring", "amulet", "weapon",
		"back-weapon", "side-weapon", "quiver", "shield", "torch", "tail",
	},
	layoutFallout3: {
		"head", "hair", "upper-body", "left-hand", "right-hand", "weapon", "pip-boy", "backpack", "necklace", "headband",
		"hat", "glasses", "nose-ring", "earrings", "mask", "choker", "mouth", "body-addon-1", "body-addon-2", "body-addon-3",
	},
	layoutSkyrim: {
		"head", "hair", "body", "hands", "forearms", "amulet", "ring", "feet", "calves", "shield", "tail", "long-hair",
		"circlet", "ears", 20: "decapitated-head", "decapitation", 31: "effect",
	},
	layoutFallout4: {
		"hair-top", "hair-long", "head", "body", "left-hand", "right-hand", "under-torso", "under-left-arm",
		"under-right-arm", "under-left-leg", "under-right-leg", "torso", "left-arm", "right-arm", "left-leg", "right-leg",
		"headband", "eyes", "beard", "mouth", "neck", "ring", "scalp", "decapitation", 29: "shield", "pip-boy", "effect",
	},
	layoutStarfield: {
		"hide-hair", "morph-hair", "hide-head", "body", "hat", "backpack", "gloves", 16: "eyes", "beard", "neuroamp",
		29: "shield", 35: "spacesuit", "helmet", "spacesuit-backpack", "spacesuit-gloves",
	},
}

// slots reads the subrecord into s if it is one of those that give biped slots.
func (x *reading) slots(s *BipedSlots) {
	switch {
	case x.Type == "BMDT" && x.layout == layoutOblivion:
		*s = BipedSlots(x.u16(0))
	case x.Type == "BMDT", x.Type == "BODT", x.Type == "BOD2":
		*s = BipedSlots(x.u32(0))
	case x.Type == "BO64":
		*s = BipedSlots(x.u32(0)) | BipedSlots(x.u32(4))<<32
	}
}

// Worn is the mesh that a wearer shows.
type Worn struct {
	Model             string
	AlternateTextures []AlternateTexture
	MaterialSwap      FormID
}

// worn reads the subrecord into w if it belongs to a worn model.
func (x *reading) worn(w *BySex[Worn]) {
	male, maleSwaps := Type("MOD2"), Type("MO2S")
	if x.layout < layoutSkyrim {
		male, maleSwaps = "MODL", "MODS"
	}
	switch one := w.at(x.Type == "MOD3" || x.Type == "MO3S"); x.Type {
	case male, "MOD3":
		one.Model = x.plain()
	case maleSwaps, "MO3S":
		one.AlternateTextures, one.MaterialSwap = x.swaps()
	}
}

// Armor is an ARMO record, or one of Oblivion's CLOT.
type Armor struct {
	Summary
	Slots BipedSlots
	// Worn holds the meshes up to New Vegas. Where a woman has none, the game shows the man's.
	Worn BySex[Worn]
	// Addons lists the ARMA records that hold the meshes from Skyrim on.
	Addons []FormID
	// AddonList is the FLST of further ARMA records in Fallout 3 and New Vegas.
	AddonList                   FormID
	Race, Enchantment, Template FormID
	Value                       int
	Weight, Rating              float32
	Threshold                   float32 // the damage that it stops, in New Vegas
	Keywords                    []FormID
}

func (a *Armor) decode(x *reading) {
	x.slots(&a.Slots)
	if x.layout < layoutSkyrim {
		x.worn(&a.Worn)
	}
	switch l := x.layout; {
	case x.Type == "MODL" && l >= layoutSkyrim:
		x.ids(&a.Addons)
	case x.Type == "BIPL":
		a.AddonList = x.id()
	case x.Type == "RNAM":
		a.Race = x.id()
	case x.Type == "EITM", x.Type == "ENAM" && l == layoutOblivion:
		a.Enchantment = x.id()
	case x.Type == "TNAM" && l >= layoutSkyrim:
		a.Template = x.id()
	case x.Type == "KWDA":
		x.ids(&a.Keywords)
	default:
		a.decodeFigures(x)
	}
}

func (a *Armor) decodeFigures(x *reading) {
	switch l := x.layout; {
	case x.Type == "DATA" && l == layoutOblivion && a.Type == "ARMO":
		a.Rating, a.Value, a.Weight = float32(x.u16(0))/100, x.i32(2), x.f32(10)
	case x.Type == "DATA" && l == layoutFallout3:
		a.Value, a.Weight = x.i32(0), x.f32(8)
	case x.Type == "DATA":
		a.Value, a.Weight = x.i32(0), x.f32(4)
	case x.Type == "DNAM" && l == layoutFallout3:
		if a.Rating = float32(x.i16(0)) / 100; x.plugin.order.game == game.FalloutNV {
			a.Threshold = x.f32(4)
		}
	case x.Type == "DNAM" && l == layoutSkyrim:
		a.Rating = float32(x.i32(0)) / 100
	case x.Type == "FNAM" && l >= layoutFallout4:
		a.Rating = float32(x.u16(0))
	}
}

// ArmorAddon is an ARMA record: the look of a piece of armour on some races.
type ArmorAddon struct {
	Summary
	Slots      BipedSlots
	Race       FormID
	OtherRaces []FormID
	// Priority decides between addons that want the same slot: the higher shows.
	Priority BySex[int]
	// WeightSlider is set where the model comes as a pair, _0.nif and _1.nif, to be blended by the wearer's weight.
	WeightSlider BySex[bool]
	Worn         BySex[Worn]
	FirstPerson  BySex[string]
	SkinTexture  BySex[FormID]
}

func (a *ArmorAddon) decode(x *reading) {
	x.slots(&a.Slots)
	if x.worn(&a.Worn); x.layout < layoutSkyrim {
		return
	}
	switch x.Type {
	case "RNAM":
		a.Race = x.id()
	case "MODL":
		x.ids(&a.OtherRaces)
	case "DNAM":
		if x.layout == layoutStarfield {
			a.Priority = BySex[int]{int(x.u8(4)), int(x.u8(5))}
		} else {
			a.Priority, a.WeightSlider = BySex[int]{int(x.u8(0)), int(x.u8(1))}, BySex[bool]{x.u8(2)&2 != 0, x.u8(3)&2 != 0}
		}
	case "MOD4", "MOD5":
		*a.FirstPerson.at(x.Type == "MOD5") = x.plain()
	case "NAM0", "NAM1":
		*a.SkinTexture.at(x.Type == "NAM1") = x.id()
	}
}

// Outfit is an OTFT record.
type Outfit struct {
	Summary
	Items []FormID // armour and levelled lists
}

func (o *Outfit) decode(x *reading) {
	if x.Type == "INAM" {
		x.ids(&o.Items)
	}
}

// LevelledList is an LVLI, LVLN or LVLC record.
type LevelledList struct {
	Summary
	// AllLevels draws from every entry at or below the level, not only from those of the highest such level.
	AllLevels bool
	// EachItem draws anew for each of the count.
	EachItem bool
	// UseAll gives every entry.
	UseAll bool
	// ChanceNone is the chance of nothing, in percent, unless the global variable ChanceGlobal gives it.
	ChanceNone   float32
	ChanceGlobal FormID
	Entries      []LevelledEntry
}

// LevelledEntry is one choice of a [LevelledList].
type LevelledEntry struct {
	Level      int
	Item       FormID
	Count      int
	ChanceNone float32 // in percent, from Fallout 4 on
}

func (l *LevelledList) decode(x *reading) {
	switch x.Type {
	case "LVLD", "LVCV":
		switch chance := x.u8(0); {
		case len(x.Data) == 4:
			l.ChanceNone = x.f32(0)
		case x.layout == layoutOblivion: // early files keep the first flag in the top bit
			l.ChanceNone, l.AllLevels = float32(chance&0x7F), l.AllLevels || chance&0x80 != 0
		default:
			l.ChanceNone = float32(chance)
		}
	case "LVLF":
		flags := x.u8(0)
		l.AllLevels, l.EachItem = l.AllLevels || flags&1 != 0, flags&2 != 0
		l.UseAll = flags&4 != 0 && l.Type == "LVLI" && x.layout != layoutOblivion
	case "LVLG":
		l.ChanceGlobal = x.id()
	case "LVLO":
		l.addEntry(x)
	case "LVLV", "LVIV", "LVOV":
		if n := len(l.Entries); n > 0 {
			l.Entries[n-1].decodeFallout76(x)
		}
	}
}

func (l *LevelledList) addEntry(x *reading) {
	if len(x.Data) == 4 && x.plugin.order.game == game.Fallout76 {
		add(x, &l.Entries, LevelledEntry{Item: x.id(), Count: 1})
		return
	}
	if !x.has(8) {
		return
	}
	e := LevelledEntry{Level: x.i16(0), Item: x.idAt(4), Count: 1}
	if len(x.Data) >= 10 {
		e.Count = x.i16(8)
	}
	if x.layout >= layoutSkyrim {
		e.Level, e.Count = int(uint16(e.Level)), int(uint16(e.Count))
	}
	if x.layout >= layoutFallout4 {
		e.ChanceNone = float32(x.u8(10))
	}
	add(x, &l.Entries, e)
}

// decodeFallout76 takes the numbers that follow an entry, each a float in a subrecord of its own.
func (e *LevelledEntry) decodeFallout76(x *reading) {
	switch v := x.f32(0); {
	case !(v >= 0 && v < 1<<24):
	case x.Type == "LVLV":
		e.Level = int(v)
	case x.Type == "LVIV":
		e.Count = int(v)
	default:
		e.ChanceNone = v
	}
}
