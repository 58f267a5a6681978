package esm_test

import (
	"fmt"
	"testing"

	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// In the plugin of a recordCase, the raw ID link is the runtime ID linked.
const (
	link              = 0x900
	linked esm.FormID = 0x01000900
)

type recordCase struct {
	game   game.Game
	kind   string
	want   esm.Decoded
	fields []et.Field
}

func record(g game.Game, kind string, want esm.Decoded, fields ...et.Field) recordCase {
	return recordCase{g, kind, want, fields}
}

func (c recordCase) plugin() []byte {
	return et.Plugin{Game: c.game}.Bytes(et.Top(c.kind, et.Record(c.kind, 0x800, c.fields...)))
}

func (c recordCase) decode(t *testing.T) (esm.Decoded, error) {
	o := load(t, c.game, esm.Options{}, esm.Source{Name: "First.esm"}, source(t, "A.esm", c.plugin()))
	return esm.Get[esm.Decoded](o, 0x01000800)
}

var (
	sub   = et.Sub
	str   = et.Text
	links = []esm.FormID{linked}
)

func gap(n int) []byte { return make([]byte, n) }

type (
	u8  = uint8
	u16 = uint16
)

var summaryCases = []recordCase{
	record(game.SkyrimSE, "MISC", &esm.Summary{
		EditorID: "A", Name: "B", Model: "c.nif",
		Bounds:            &esm.Bounds{Min: [3]float32{-1, -2, -3}, Max: [3]float32{1, 2, 3}},
		AlternateTextures: []esm.AlternateTexture{{Shape: "Lid", Index: 2, TextureSet: linked}},
	}, str("EDID", "A"), sub("OBND", []int16{-1, -2, -3, 1, 2, 3}), str("FULL", "B"), str("MODL", "c.nif"),
		sub("MODS", 1, 3, "Lid", link, 2)),
	record(game.Fallout4, "FURN", &esm.Summary{Model: "c.nif", MaterialSwap: linked},
		str("MODL", "c.nif"), sub("MODS", link), sub("OBTE", 1), str("FULL", "Default"), sub("STOP")),
	record(game.Starfield, "GBFM", &esm.Summary{Name: "Ship", Bounds: &esm.Bounds{Max: [3]float32{0.5, 0, 0}}},
		sub("OBND", origin, 0.5, 0.0, 0.0), str("BFCB", "TESFullName_Component"), str("FULL", "Ship"), sub("BFCE")),
	record(game.Oblivion, "ENCH", &esm.Summary{}, sub("EFID", "SEFF"), str("FULL", "Script effect")),
}

var placeCases = []recordCase{
	record(game.SkyrimSE, "CELL", &esm.Cell{
		Interior: true, HasWater: true, LightingTemplate: linked, Inherited: esm.LightingAmbient | esm.LightingFog,
		Regions: links, Owner: linked,
		Lighting: &esm.Lighting{Ambient: esm.Color{1, 2, 3}, FogNear: 4, FogFar: 5, RotationXY: 6, RotationZ: 7,
			DirectionalFade: 8},
	}, sub("DATA", u16(3)), sub("XCLL", []u8{1, 2, 3, 0}, 0, 0, 4.0, 5.0, 6, 7, 8.0, gap(56), 5), sub("LTMP", link),
		sub("XCLW", 0x7F7FFFFF), sub("XCLR", link), sub("XOWN", link)),
	record(game.Starfield, "CELL", &esm.Cell{Grid: &esm.Grid{X: -1, Y: 2}, WaterHeight: new(float32(9))},
		sub("DATA", 0), str("BFCB", "Other"), sub("DATA", 1), sub("BFCE"), sub("XCLC", -1, 2), sub("XCLW", 9.0)),
	record(game.FalloutNV, "WRLD", &esm.World{Parent: linked, UsesParentLand: true, LandHeight: 1, WaterHeight: 2,
		Min: [2]float32{3, 4}},
		sub("WNAM", link), sub("PNAM", u16(1)), sub("DNAM", 1.0, 2.0), sub("NAM0", 3.0, 4.0)),
	record(game.Oblivion, "ACRE", &esm.Reference{
		Base: linked, Scale: 2, Count: 1, EnableParent: linked, EnableOpposite: true, Door: linked,
		Placement: esm.Placement{Position: [3]float32{1, 2, 3}, Rotation: [3]float32{4, 5, 6}},
		Arrival:   esm.Placement{Position: [3]float32{7}},
	}, sub("NAME", link), sub("XESP", link, 1), sub("XTEL", link, 7.0, gap(20)), sub("XSCL", 2.0),
		sub("DATA", []float32{1, 2, 3, 4, 5, 6})),
	record(game.SkyrimSE, "LAND", &esm.Land{Layers: []esm.LandLayer{
		{Texture: linked, Quadrant: esm.NorthWest, Index: -1},
		{Quadrant: esm.SouthEast, Index: 3, Opacity: &[17][17]float32{1: {2: 0.5}}},
	}, Colors: &[33][33]esm.Color{1: {0: {1, 2, 3}}}, Normals: &[33][33][3]int8{0: {1: {-127, 0, 5}}}},
		sub("VNML", gap(3), []int8{-127, 0, 5}, gap(3261)), sub("VCLR", gap(99), []u8{1, 2, 3}, gap(3165)),
		sub("BTXT", link, u16(2), u16(0)), sub("ATXT", 0, u16(1), u16(3)), sub("VTXT", 19, 0.5)),
	record(game.Oblivion, "LTEX", &esm.LandTexture{Texture: "a.dds", Grasses: links}, str("ICON", "a.dds"),
		sub("GNAM", link)),
	record(game.SkyrimSE, "LTEX", &esm.LandTexture{TextureSet: linked}, sub("TNAM", link)),
	record(game.Starfield, "TXST", &esm.TextureSet{Textures: [20]string{0: "a", 19: "b"}, Material: "m",
		ModelSpaceNormals: true},
		str("TX00", "a"), str("TX19", "b"), str("TX20", "c"), sub("DNAM", u16(4)), str("MNAM", "m")),
}

var objectCases = []recordCase{
	record(game.SkyrimSE, "STAT", &esm.Static{MaxAngle: 90, Material: linked, DistantModels: [4]string{1: "far"}},
		sub("DNAM", 90.0, link), sub("MNAM", gap(260), "far\x00junk", gap(252))),
	record(game.Oblivion, "LIGH", &esm.Light{Seconds: -1, Radius: 128, Color: esm.Color{1, 2, 3}, Fade: 1,
		Negative: true, Falloff: 1, FOV: 90},
		sub("DATA", -1, 128, []u8{1, 2, 3, 0}, 4, 1.0, 90.0)),
	record(game.SkyrimSE, "LIGH", &esm.Light{Fade: 2, OffByDefault: true, Spot: true, Value: 3, Weight: 4},
		sub("DATA", gap(12), 0x420, gap(24), 3, 4.0), sub("FNAM", 2.0)),
	record(game.Starfield, "LIGH", &esm.Light{Radius: 2.5, Fade: 1, Spot: true}, sub("DAT2", 0, 2.5, gap(48), u8(2))),
	record(game.Oblivion, "WEAP", &esm.Weapon{Animation: 5, Speed: 1, Reach: 2, Value: 3, Weight: 4, Damage: 6,
		Enchantment: linked},
		sub("ENAM", link), sub("DATA", 5, 1.0, 2.0, 0, 3, 99, 4.0, u16(6))),
	record(game.Fallout3, "WEAP", &esm.Weapon{Animation: 5, Speed: 1, Reach: 2, Value: 3, Weight: 4, Damage: 6,
		Ammo: linked},
		sub("NAM0", link), sub("DATA", 3, 99, 4.0, u16(6), u8(9)), sub("DNAM", 5, 1.0, 2.0)),
	record(game.SkyrimSE, "WEAP", &esm.Weapon{Value: 3, Weight: 4, Damage: 6, Template: linked, Keywords: links},
		sub("KWDA", link), sub("DATA", 3, 4.0, u16(6)), sub("CNAM", link)),
	record(game.Fallout4, "WEAP", &esm.Weapon{Animation: 9, Speed: 1, Reach: 2, Value: 3, Weight: 4, Damage: 6,
		Ammo: linked},
		sub("DNAM", link, 1.0, 0, 2.0, gap(38), u8(9), 0, 4.0, 3, u16(6))),
	record(game.Fallout76, "WEAP", &esm.Weapon{Reach: 2, Damage: 6}, sub("DNAM", gap(16), 2.0, gap(59), u16(6))),
	record(game.Starfield, "WEAP", &esm.Weapon{Animation: 9, Speed: 1, Value: 3, Weight: 4, Damage: 6.5, Ammo: linked},
		sub("WAM2", link, 30), sub("WDMG", 6.5), sub("WGEN", 9, 4.0, 3, 1.0)),
	record(game.SkyrimSE, "ADDN", &esm.AddonNode{Index: 88, Sound: linked, ParticleCap: 5}, sub("DATA", 88),
		sub("SNAM", link), sub("DNAM", 5)),
	record(game.Oblivion, "TREE", &esm.Tree{
		Summary: esm.Summary{Model: `\Oak.spt`, BoundRadius: 9}, Icon: "a.dds", Seeds: []uint32{link},
		Billboard:  &[2]float32{1, 2},
		Parameters: []float32{0, 0, 0, 0, 0, 128, 1, 0},
	}, str("MODL", `\Oak.spt`), sub("MODB", 9.0), str("ICON", "a.dds"), sub("SNAM", link),
		sub("CNAM", gap(20), 128, 1.0, 0), sub("BNAM", 1.0, 2.0)),
	record(game.SkyrimSE, "TREE", &esm.Tree{Harvest: linked}, sub("PFIG", link), sub("SNAM", link)),
	record(game.Fallout3, "FLST", &esm.FormList{Items: links}, sub("LNAM", link)),
}

var worn = esm.BySex[esm.Worn]{Male: esm.Worn{Model: "m"}, Female: esm.Worn{Model: "f"}}

var actorCases = []recordCase{
	record(game.Oblivion, "CLOT", &esm.Armor{Summary: esm.Summary{Model: "ground"}, Slots: 12, Worn: worn, Value: 2,
		Weight: 3},
		sub("BMDT", u16(12), u16(0x40)), str("MODL", "m"), str("MOD2", "ground"), str("MOD3", "f"),
		sub("DATA", 2, 3.0)),
	record(game.Oblivion, "ARMO", &esm.Armor{Rating: 1.5, Value: 2, Weight: 3}, sub("DATA", u16(150), 2, 99, 3.0)),
	record(game.FalloutNV, "ARMO", &esm.Armor{Slots: 0x10000, AddonList: linked, Value: 2, Weight: 3},
		sub("BMDT", 0x10000, 0), sub("BIPL", link), sub("DATA", 2, 99, 3.0)),
	record(game.SkyrimSE, "ARMO", &esm.Armor{Slots: 4, Race: linked, Addons: links, Rating: 30},
		sub("BODT", 4, 0, 0), sub("RNAM", link), sub("MODL", link), sub("DNAM", 3000)),
	record(game.Starfield, "ARMO", &esm.Armor{Slots: 1 << 35, Rating: 7}, sub("BO64", uint64(1<<35)),
		sub("FNAM", 7, 0)),
	record(game.SkyrimSE, "ARMA", &esm.ArmorAddon{
		Summary: esm.Summary{Model: "m"}, Slots: 8, Worn: worn, OtherRaces: links,
		Priority:     esm.BySex[int]{Male: 5, Female: 6},
		WeightSlider: esm.BySex[bool]{Female: true}, SkinTexture: esm.BySex[esm.FormID]{Female: linked},
	}, sub("BOD2", 8, 0), sub("DNAM", []u8{5, 6, 0, 2}), str("MOD2", "m"), str("MOD3", "f"), sub("NAM1", link),
		sub("MODL", link)),
	record(game.SkyrimSE, "OTFT", &esm.Outfit{Items: links}, sub("INAM", 0, link)),
	record(game.Oblivion, "LVLC", &esm.LevelledList{AllLevels: true, ChanceNone: 5,
		Entries: []esm.LevelledEntry{{Level: 3, Item: linked, Count: 1}}},
		sub("LVLD", u8(0x85)), sub("LVLO", 3, link)),
	record(game.Starfield, "LVLI", &esm.LevelledList{UseAll: true, ChanceNone: 2.5,
		Entries: []esm.LevelledEntry{{Level: 3, Item: linked, Count: 4, ChanceNone: 9}}},
		sub("LVLD", 2.5), sub("LVLF", u16(4)), sub("LVLO", 3, link, u16(4), u16(9))),
	record(game.Fallout76, "LVLI", &esm.LevelledList{EachItem: true,
		Entries: []esm.LevelledEntry{{Level: 3, Item: linked, Count: 4}}},
		sub("LVLF", u16(2)), sub("LVLO", link), sub("LVIV", 4.0), sub("LVLV", 3.0)),
	record(game.Oblivion, "CREA", &esm.NPC{Level: -2, MinLevel: 3, MaxLevel: 4, ScalesWithPlayer: true, Height: 2,
		Parts: []string{"a", "b"}},
		sub("NIFZ", "a\x00b\x00\x00"), sub("ACBS", 0x81, gap(6), []int16{-2, 3, 4}), sub("RNAM", u8(32)),
		sub("BNAM", 2.0), sub("WNAM", 3.0)),
	record(game.FalloutNV, "NPC_", &esm.NPC{Level: 7, Height: 1, TemplateFlags: esm.UseInventory, Hair: linked,
		Face: esm.Face{Texture: []float32{1}}},
		sub("ACBS", gap(8), u16(7), gap(12), u16(0x100)), sub("HNAM", link), sub("FGTS", 1.0), sub("NAM6", 0.0)),
	record(game.SkyrimSE, "NPC_", &esm.NPC{
		Female: true, Level: 7, Height: 1, Weight: 50, Template: linked, TemplateFlags: esm.UseTraits, Race: linked,
		Skin:   linked,
		Outfit: linked, HeadParts: links, Items: []esm.Item{{ID: linked, Count: 2}},
	}, sub("ACBS", 1, 0, u16(7), gap(8), u16(1), 0), sub("TPLT", link), sub("RNAM", link), sub("WNAM", link),
		sub("CNTO", link, 2),
		sub("PNAM", link), sub("NAM7", 50.0), sub("DOFT", link)),
	record(game.Fallout4, "NPC_", &esm.NPC{Level: 7, Height: 1, TemplateFlags: esm.UseStats,
		PartTemplates: [16]esm.FormID{1: linked}},
		sub("ACBS", gap(6), u16(7), gap(6), u16(2), 0), sub("TPTA", 0, link)),
	record(game.SkyrimSE, "RACE", &esm.Race{
		Playable: true, Height: esm.BySex[float32]{Male: 2, Female: 3},
		Skeleton: esm.BySex[string]{Male: "m", Female: "f"},
		Skin:     linked, ArmorRace: linked, HeadParts: esm.BySex[[]esm.FormID]{Female: links},
	}, sub("WNAM", link), sub("DATA", gap(16), 2.0, 3.0, gap(8), 1), sub("MNAM"), str("ANAM", "m"), sub("FNAM"),
		str("ANAM", "f"),
		sub("NAM3"), sub("MNAM"), str("MODL", "graph.hkx"), sub("NAM0"), sub("FNAM"), sub("INDX", 0), sub("HEAD", link),
		sub("RNAM", link)),
	record(game.Oblivion, "RACE", &esm.Race{
		Height: esm.BySex[float32]{Male: 1, Female: 1},
		Head: esm.BySex[[]esm.RacePart]{Male: []esm.RacePart{{Model: "head"}},
			Female: []esm.RacePart{{Model: "head"}}},
		Body: esm.BySex[[]esm.RacePart]{Female: []esm.RacePart{{Index: 4, Model: "tail", Texture: "fur"}}},
	}, sub("NAM0"), sub("INDX", 0), str("MODL", "head"), sub("NAM1"), sub("MNAM"), sub("FNAM"), str("MODL", "tail"),
		sub("INDX", 4), str("ICON", "fur")),
	record(game.SkyrimSE, "HDPT", &esm.HeadPart{Kind: esm.HeadHair, Female: true, ExtraParts: links,
		CharGenMorph: "c.tri", Races: linked},
		sub("DATA", u8(4)), sub("PNAM", 3), sub("HNAM", link), sub("NAM0", 2), str("NAM1", "c.tri"), sub("RNAM", link)),
}

var recordCases = [][]recordCase{summaryCases, placeCases, objectCases, actorCases}

func TestDecode(t *testing.T) {
	for _, cases := range recordCases {
		for _, c := range cases {
			got, err := c.decode(t)
			if err != nil {
				t.Errorf("%s %s: %v", c.game, c.kind, err)
				continue
			}
			got.Common().Form = esm.Form{}
			equal(t, fmt.Sprint(c.game, " ", c.kind), got, c.want)
		}
	}
}

func TestHeightsAreInGameUnits(t *testing.T) {
	steps := func(x, y int) int { return -300 + 100*x - y*y }
	got, err := record(game.SkyrimSE, "LAND", nil, et.Heights(steps)).decode(t)
	if err != nil {
		t.Fatal(err)
	}
	for y, row := range got.(*esm.Land).Heights {
		for x, height := range row {
			equal(t, fmt.Sprint(x, y), height, float32(8*steps(x, y)))
		}
	}
}

func TestDamagedFields(t *testing.T) {
	for want, c := range map[string]recordCase{
		"A.esm: record REFR 00000800 at offset 90: subrecord DATA: it has 8 bytes": record(game.SkyrimSE, "REFR", nil,
			sub("DATA", 1, 2)),
		"claims a length of 4294967295": record(game.SkyrimSE, "STAT", nil,
			str("MODL", "a"), sub("MODS", -1, 0, 0, 0)),
		"no vertex 289": record(game.SkyrimSE, "LAND", nil,
			sub("ATXT", 0, 0), sub("VTXT", 289, 0)),
		"no quadrant 4": record(game.SkyrimSE, "LAND", nil,
			sub("BTXT", 0, 4)),
		"lists more than": record(game.SkyrimSE, "OTFT", nil,
			sub("INAM", gap(2<<20))),
	} {
		_, err := c.decode(t)
		failsWith(t, err, want)
	}
}

func TestTreePaths(t *testing.T) {
	tree := esm.Tree{Summary: esm.Summary{Model: `\Oak.SPT`}, Icon: "leaf.dds"}
	equal(t, "model", tree.ModelPaths(), []string{"Oak.SPT", "meshes/Oak.SPT", "trees/Oak.SPT"})
	equal(t, "icon", tree.IconPaths(), []string{"leaf.dds", "textures/leaf.dds", "textures/trees/leaves/leaf.dds",
		"textures/trees/billboards/leaf.dds"})
	tree.Model = `Plants\oak.nif`
	equal(t, "mesh", tree.ModelPaths(), []string{"meshes/Plants/oak.nif"})
}

func TestTemplateFor(t *testing.T) {
	n := esm.NPC{Template: 1, TemplateFlags: esm.UseTraits | esm.UseInventory,
		PartTemplates: [16]esm.FormID{1: 3, 8: 2}}
	got := []esm.FormID{n.TemplateFor(esm.UseTraits), n.TemplateFor(esm.UseInventory), n.TemplateFor(esm.UseStats)}
	equal(t, "templates", got, []esm.FormID{1, 2, 0})
}

func TestBipedSlots(t *testing.T) {
	slots := esm.BipedSlots(1<<2 | 1<<22)
	equal(t, "skyrim", fmt.Sprint(slots.Numbers(game.Skyrim), slots.Names(game.Skyrim)), "[32 52] [body 52]")
	equal(t, "oblivion", fmt.Sprint(slots.Numbers(game.Oblivion), slots.Names(game.Oblivion)), "[2 22] [upper-body 22]")
}

func TestDamageThreshold(t *testing.T) {
	for g, want := range map[game.Game]float32{game.FalloutNV: 15, game.Fallout3: 0} {
		data := et.Plugin{Game: g}.Bytes(et.Top("ARMO", et.Record("ARMO", 0x800, et.Sub("DNAM", 300, 15.0, 0))))
		armor := get[*esm.Armor](t, load(t, g, esm.Options{}, source(t, "A.esp", data)), 0x800)
		equal(t, g.String(), []float32{armor.Rating, armor.Threshold}, []float32{3, want})
	}
}
