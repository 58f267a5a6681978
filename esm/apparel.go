package esm

import (
	"cmp"
	"math/bits"
	"strconv"

	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
)

// BipedSlots is a set of the places on a body that can hold one worn thing each. The game gives the bits their meaning.
type BipedSlots uint64

// Numbers returns the slots as the game's editor numbers them: from 30 in Skyrim, Fallout 4 and Fallout 76, where a
// mesh's body parts have the same numbers, and from 0 in the others.
func (s BipedSlots) Numbers(g game.Game) []int {
	first := 0
	if l := generationOf(g); l == generationSkyrim || l == generationFallout4 {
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
	names, known := []string{}, slotNames[generationOf(g)]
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
	generationOblivion: {
		"head", "hair", "upper-body", "lower-body", "hands", "feet", "right-ring", "left-ring", "amulet", "weapon",
		"back-weapon", "side-weapon", "quiver", "shield", "torch", "tail",
	},
	generationFallout3: {
		"head", "hair", "upper-body", "left-hand", "right-hand", "weapon", "pip-boy", "backpack", "necklace",
		"headband", "hat", "glasses", "nose-ring", "earrings", "mask", "choker", "mouth", "body-addon-1",
		"body-addon-2", "body-addon-3",
	},
	generationSkyrim: {
		"head", "hair", "body", "hands", "forearms", "amulet", "ring", "feet", "calves", "shield", "tail", "long-hair",
		"circlet", "ears", 20: "decapitated-head", "decapitation", 31: "effect",
	},
	generationFallout4: {
		"hair-top", "hair-long", "head", "body", "left-hand", "right-hand", "under-torso", "under-left-arm",
		"under-right-arm", "under-left-leg", "under-right-leg", "torso", "left-arm", "right-arm", "left-leg",
		"right-leg", "headband", "eyes", "beard", "mouth", "neck", "ring", "scalp", "decapitation",
		29: "shield", "pip-boy", "effect",
	},
	generationStarfield: {
		"hide-hair", "morph-hair", "hide-head", "body", "hat", "backpack", "gloves", 16: "eyes", "beard", "neuroamp",
		29: "shield", 35: "spacesuit", "helmet", "spacesuit-backpack", "spacesuit-gloves",
	},
}

func (x *reading) slots() BipedSlots {
	return BipedSlots(cmp.Or(x.get("coverage"), x.get("old_coverage")).Get("slots").Int())
}

// Worn is the mesh that a wearer shows.
type Worn struct {
	Model             string
	AlternateTextures []AlternateTexture
	MaterialSwap      FormID
}

// wornBySex reads the models that a man and a woman show.
func (x *reading) wornBySex() BySex[Worn] {
	return BySex[Worn]{x.worn(x.get("male_model")), x.worn(x.get("female_model"))}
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
	a.Slots, a.Worn = x.slots(), x.wornBySex()
	a.Addons, a.AddonList, a.Keywords = x.ids(x.get("addons")), x.idAt("addon_list"), x.ids(x.get("keywords"))
	a.Race, a.Enchantment, a.Template = x.idAt("race"), x.idAt("enchantment"), x.idAt("template")
	a.Value, a.Weight = integer(x.get("data.value")), x.get("data.weight").Float()
	a.Threshold = x.get("protection.damage_threshold").Float()
	hundredths := cmp.Or(x.get("data.rating"), x.get("protection.damage_resistance"), x.get("rating"))
	a.Rating = cmp.Or(hundredths.Float()/100, x.get("protection.rating").Float())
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
	a.Slots, a.Worn = x.slots(), x.wornBySex()
	a.Race, a.OtherRaces = x.idAt("race"), x.ids(x.get("more_races"))
	a.Priority = bySex(x.get("data.priority"), integer)
	if x.generation != generationStarfield {
		a.WeightSlider = bySex(x.get("data.weight_slider"), func(v schema.Value) bool { return anySet(v, 0x2) })
	}
	a.FirstPerson.Male = x.plain(x.get("male_first_person_model.path"))
	a.FirstPerson.Female = x.plain(x.get("female_first_person_model.path"))
	a.SkinTexture = BySex[FormID]{x.idAt("male_skin"), x.idAt("female_skin")}
}

// Outfit is an OTFT record.
type Outfit struct {
	Summary
	Items []FormID // armour and levelled lists
}

func (o *Outfit) decode(x *reading) { o.Items = x.ids(x.get("items")) }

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
	flags, chance := x.get("flags"), cmp.Or(x.get("chance_none"), x.get("old_chance_none"))
	l.AllLevels, l.EachItem = anySet(flags, 0x1), anySet(flags, 0x2)
	l.UseAll = anySet(flags, 0x4) && l.Type == "LVLI" && x.generation != generationOblivion
	l.ChanceNone, l.ChanceGlobal = chance.Float(), x.idAt("chance_none_global")
	if x.generation == generationOblivion { // early files keep the first flag in the top bit
		l.ChanceNone, l.AllLevels = float32(chance.Int()&0x7F), l.AllLevels || anySet(chance, 0x80)
	}
	if x.plugin.order.game == game.Fallout76 && l.readFallout76(x) {
		return
	}
	for entry := range x.get("entries").Parts() {
		l.addEntry(x, entry.Get("data"))
	}
}

func (l *LevelledList) addEntry(x *reading, entry schema.Value) {
	if !x.has(entry, "form") || !x.room(entry, 1) {
		return
	}
	l.Entries = append(l.Entries, LevelledEntry{
		Level:      integer(entry.Get("level")),
		Item:       x.id(entry.Get("form")),
		Count:      int(x.floatOr(entry.Get("count"), 1)),
		ChanceNone: entry.Get("chance_none").Float(),
	})
}
