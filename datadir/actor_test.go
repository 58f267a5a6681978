package datadir_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

var (
	sub, str                           = esmtest.Sub, esmtest.Text
	named, entry, basics, armor, addon = installtest.Named, installtest.Entry, installtest.Basics, installtest.Armor,
		installtest.Addon
)

const (
	body, hands, forearms, feet = installtest.Body, installtest.Hands, installtest.Forearms, installtest.Feet
	actorID                     = 0x800
	useAll                      = uint8(4)
)

func dress(t *testing.T, g game.Game, level int, records ...esmtest.Node) *datadir.Actor {
	t.Helper()
	order := orderOf(t, g, files{"A.esm": esmtest.Plugin{Game: g}.Bytes(esmtest.Top("NPC_", records...))})
	return must(datadir.Dress(order, actorID, datadir.DressOptions{Level: level}))(t)
}

func carrier(item uint32, count int) esmtest.Node {
	return named("NPC_", actorID, "Carrier", basics(0, 7, 0), sub("CNTO", item, count))
}

func models(parts []datadir.Part) string {
	var names []string
	for _, part := range parts {
		names = append(names, part.Model+strings.Join(append([]string{""}, part.Hidden...), " -"))
	}
	return strings.Join(names, ", ")
}

func equal(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s:\n got %v\nwant %s", what, got, want)
	}
}

func TestLevelledLists(t *testing.T) {
	for _, c := range []struct {
		flags, chance uint8
		level         int
		want          string
	}{
		{0, 0, 0, "[6 C of 2]"}, {0, 0, 4, "[2 A of 1]"}, {0, 0, 50, "[2 D of 1]"},
		{1, 0, 5, "[6 C of 3]"}, {2, 0, 5, "[6 C of 2]"},
		{useAll, 0, 5, "[2 B of 1 2 D of 1 6 C of 1 2 A of 1]"},
		{0, 25, 4, "[2 A of 1 or none]"}, {0, 100, 4, "[]"}, {0, 0, 1, "[]"},
	} {
		actor := dress(t, game.SkyrimSE, c.level, carrier(0x900, 2),
			named("LVLI", 0x900, "List", sub("LVLD", c.chance), sub("LVLF", c.flags), entry(5, 0xB00, 1),
				entry(20, 0xD00, 1), entry(5, 0xC00, 3), entry(2, 0xA00, 1)),
			named("MISC", 0xA00, "A"), named("MISC", 0xB00, "B"), named("MISC", 0xC00, "C"), named("MISC", 0xD00, "D"))
		var got []string
		for _, item := range actor.Items {
			got = append(got, fmt.Sprintf("%d %s of %d%s", item.Count, item.EditorID, item.OneOf,
				map[bool]string{true: " or none"}[item.MayBeNone]))
		}
		equal(t, fmt.Sprint(c), got, c.want)
	}
}

func TestCyclesDiamondsAndChains(t *testing.T) {
	lists := func(n, width int, last uint32) []esmtest.Node {
		records := []esmtest.Node{carrier(0x1000, 1), named("MISC", 0x900, "Gold")}
		for i := range uint32(n) {
			next, fields := 0x1001+i, []esmtest.Field{sub("LVLF", useAll)}
			if int(i) == n-1 {
				next, fields = last, append(fields, entry(1, 0x900, 1))
			}
			for range width {
				fields = append(fields, entry(1, next, 1))
			}
			records = append(records, esmtest.Record("LVLI", 0x1000+i, fields...))
		}
		return records
	}
	cycle := dress(t, game.SkyrimSE, 1, lists(3, 1, 0x1000)...)
	wantCodes(t, cycle.Warnings, datadir.WarnCycle)
	equal(t, "a cycle", []int{len(cycle.Items), cycle.Items[0].Count}, "[1 1]")

	diamond := dress(t, game.SkyrimSE, 1, lists(60, 8, 0x900)...)
	wantCodes(t, diamond.Warnings)
	equal(t, "a diamond", []int{len(diamond.Items), diamond.Items[0].Count}, fmt.Sprint([]int{1, math.MaxInt32}))

	wantCodes(t, dress(t, game.SkyrimSE, 1, lists(20_000, 2, 0x900)...).Warnings, datadir.WarnTooComplex)
}

func TestTemplates(t *testing.T) {
	const female = 1
	actor := dress(t, game.SkyrimSE, 0,
		named("NPC_", actorID, "Bandit", basics(0, 1, uint16(esm.UseStats|esm.UseInventory|esm.UseTraits)),
			sub("TPLT", 0x801), sub("CNTO", 0xA00, 9)),
		named("NPC_", 0x801, "Middle", basics(female, 12, uint16(esm.UseInventory)), sub("TPLT", 0x900)),
		named("LVLN", 0x900, "Bandits", entry(1, 0x802, 1), entry(10, 0x802, 1), entry(10, 0x803, 1)),
		named("NPC_", 0x802, "Weak", basics(0, 1, 0)),
		named("NPC_", 0x803, "Strong", basics(0, 1, uint16(esm.UseInventory)), sub("TPLT", actorID),
			sub("CNTO", 0xB00, 2)))
	last := actor.Templates[len(actor.Templates)-1]
	equal(t, "actor", []any{actor.Level, actor.Female, last.Part, last.From, last.Via, last.OneOf},
		"[12 true inventory Strong [Bandits] 2]")
	equal(t, "items", []any{len(actor.Items), actor.Items[0].Key, actor.Items[0].Count, actor.Items[0].Missing},
		"[1 000B00:A.esm 2 true]")
	equal(t, "face", actor.FaceMesh, `actors\character\facegendata\facegeom\A.esm\00000801.nif`)
	wantCodes(t, actor.Warnings, datadir.WarnCycle)
}

func TestLevelThatScalesWithThePlayerIsNoLevel(t *testing.T) {
	scaling := sub("ACBS", 0x80, 0, uint16(1500), uint16(6), uint16(30), uint16(0), uint16(0), uint16(0), 0)
	equal(t, "level", dress(t, game.SkyrimSE, 0, named("NPC_", actorID, "Follower", scaling)).Level, "6")
}

func TestSlotsAndSkin(t *testing.T) {
	const nord, vampire, cat = 0x810, 0x811, 0x812
	priority := func(n uint8) esmtest.Field { return sub("DNAM", n, n, uint16(0), 0, 0) }
	actor := dress(t, game.SkyrimSE, 0,
		named("NPC_", actorID, "Lady", basics(1, 1, 0), sub("RNAM", vampire), sub("DOFT", 0x850), sub("CNTO", 0x823, 1),
			sub("CNTO", 0x824, 1)),
		named("RACE", vampire, "Vampire", sub("WNAM", 0x820), sub("RNAM", nord), sub("MNAM"), str("ANAM", "m.nif"),
			sub("FNAM"), str("ANAM", "f.nif")),
		named("OTFT", 0x850, "Outfit", sub("INAM", 0x821, 0x822)),
		armor(0x820, "Skin", body|hands|feet, 0x830, 0x831, 0x832),
		armor(0x821, "Shirt", body), armor(0x822, "Mail", body, 0x833, 0x834), armor(0x823, "Robe", body|feet),
		armor(0x824, "Gloves", hands, 0x835, 0x836),
		addon(0x830, "Torso", body|1<<5, nord), addon(0x831, "Hands", hands, nord),
		addon(0x832, "Legs", feet|forearms, cat, sub("MODL", nord)),
		addon(0x833, "CatMail", body, cat), addon(0x834, "Mail", body|forearms, nord, priority(5)),
		addon(0x835, "Gloves", hands, nord), addon(0x836, "Claws", hands|forearms, vampire, priority(10)))
	var got []string
	for _, item := range actor.Items {
		got = append(got, fmt.Sprintf("%s:%s%s", item.EditorID, item.DisplacedBy, models(item.Parts)))
	}
	equal(t, "items", got, "[Shirt:Mail Mail:MailF.nif -forearms Robe:Mail Gloves:ClawsF.nif]")
	equal(t, "skin", models(actor.Body), "LegsF.nif -forearms")
	equal(t, "skeleton", actor.Skeleton, "f.nif")
	wantCodes(t, actor.Warnings)
}

func TestOblivionWearsItsStrongestArmour(t *testing.T) {
	const upperBody, hair = 1 << 2, 1 << 1
	actor := dress(t, game.Oblivion, 0,
		named("NPC_", actorID, "Knight", str("MODL", "skeleton.nif"), sub("ACBS", 1, 0, uint16(0), uint16(3), 0),
			sub("RNAM", 0x810), sub("HNAM", 0x811),
			sub("CNTO", 0x820, 1), sub("CNTO", 0x821, 1), sub("CNTO", 0x822, -1)),
		named("RACE", 0x810, "Race", sub("NAM0"), sub("INDX", 0), str("MODL", "head.nif"), sub("INDX", 1),
			str("MODL", "hisears.nif"), sub("INDX", 2), str("MODL", "herears.nif")),
		named("HAIR", 0x811, "Hair", str("MODL", "hair.nif"), str("ICON", "hair.dds")),
		named("ARMO", 0x820, "Cuirass", sub("BMDT", upperBody|1<<3), str("MODL", "cuirass.nif"),
			sub("DATA", uint16(500), 0, 0, 0.0)),
		named("CLOT", 0x821, "Shirt", sub("BMDT", upperBody), str("MODL", "shirt.nif")),
		named("CLOT", 0x822, "HoodForSale", sub("BMDT", hair), str("MODL", "hood.nif")))
	equal(t, "items", []any{models(actor.Items[0].Parts), actor.Items[1].DisplacedBy, actor.Items[2].Worn},
		"[cuirass.nif Cuirass false]")
	equal(t, "body", models(actor.Body), `characters\_male\femalehand.nif, characters\_male\femalefoot.nif`)
	equal(t, "head", []string{models(actor.Head), actor.Head[2].Texture, actor.Skeleton},
		"[head.nif, herears.nif, hair.nif hair.dds skeleton.nif]")
}

func TestFalloutAddonsAndCreatures(t *testing.T) {
	const upperBody, leftHand = 1 << 2, 1 << 3
	actor := dress(t, game.FalloutNV, 1, named("NPC_", actorID, "Ranger", sub("RNAM", 0x810), sub("CNTO", 0x820, 1)),
		named("RACE", 0x810, "Race", sub("NAM1"), sub("MNAM"), sub("INDX", 2), str("MODL", "right.nif")),
		named("ARMO", 0x820, "Coat", sub("BMDT", upperBody, 0), str("MODL", "coat.nif"), sub("BIPL", 0x830)),
		named("FLST", 0x830, "Extras", sub("LNAM", 0x840)),
		named("ARMA", 0x840, "Glove", sub("BMDT", leftHand, 0), str("MODL", "glove.nif")))
	equal(t, "meshes", []string{models(actor.Items[0].Parts), models(actor.Body)}, "[coat.nif, glove.nif right.nif]")

	rat := dress(t, game.FalloutNV, 1,
		named("CREA", actorID, "Rat", str("MODL", `rat\skeleton.nif`), sub("NIFZ", "body.nif\x00eyes.nif\x00\x00")))
	equal(t, "creature", models(rat.Body), `rat\body.nif, rat\eyes.nif`)
}

func TestDressAListOfActors(t *testing.T) {
	order := orderOf(t, game.SkyrimSE, files{"A.esp": esmtest.Plugin{}.Bytes(
		esmtest.Top("NPC_", named("NPC_", 0x800, "Ann"), named("NPC_", 0x801, "Bob")),
		esmtest.Top("LVLN", named("LVLN", 0x900, "Bandits", entry(5, 0x800, 1), entry(5, 0x801, 1))))})
	actor := must(datadir.Dress(order, 0x900, datadir.DressOptions{Level: 5}))(t)
	equal(t, "pick", []any{actor.EditorID, actor.Drawn.OneOf, actor.Drawn.Via}, "[Bob 2 [Bandits]]")
	_, err := datadir.Dress(order, 0x900, datadir.DressOptions{})
	equal(t, "below its levels", err, "no such record: the levelled list Bandits gives no actor at level 1")
}
