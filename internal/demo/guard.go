package demo

import (
	"fmt"

	"github.com/byrokit/byrokit/internal/esmtest"
)

// Biped slots.
const (
	slotHair = 1 << 1
	slotBody = 1 << 2
	slotFeet = 1 << 7
)

// guardModels returns the parts of a figure that is 128 units tall and faces +Y.
func guardModels() map[string]model {
	skin, steel, leather, cloth := rgb{232, 180, 146}, rgb{190, 196, 206}, rgb{104, 70, 44}, rgb{52, 78, 150}
	body, cuirass, boots := plain(skin), plain(steel), plain(leather)
	body.lathe(vec{}, 8, 0, 58, 11, 60, 12, 100, 0, 106)
	cuirass.lathe(vec{}, 10, 12, 74, 15, 92, 13, 103, 0, 107).in(leather).lathe(vec{}, 10, 12.5, 69, 12.5, 75).in(cloth).lathe(vec{}, 10, 17, 46, 12, 70)
	for _, x := range []float64{-1, 1} {
		arm, leg := vec{18 * x, 0, 0}, vec{7 * x, 0, 0}
		body.lathe(arm, 6, 0, 56, 4, 60, 4, 100, 0, 103).lathe(leg, 6, 4, 0, 6, 60)
		cuirass.in(skin).lathe(arm, 6, 0, 56, 4, 60, 3, 66).in(cloth).lathe(arm, 6, 4, 66, 5, 92).in(steel).lathe(arm, 8, 7, 90, 7, 99, 0, 105)
		cuirass.in(iron).lathe(leg, 6, 4, 26, 6, 56)
		boots.lathe(leg, 6, 5, 6, 6, 30, 0, 30).box(leg.Add(vec{0, 3, 0}), vec{9, 17, 6})
	}
	head := plain(skin).lathe(vec{}, 8, 4, 102, 4, 108, 8, 112, 8, 121, 0, 126).box(vec{0, 8, 113}, vec{2, 3, 4})
	head.in(iron).box(vec{-3, 7, 117}, vec{2, 1, 1.5}).box(vec{3, 7, 117}, vec{2, 1, 1.5})
	return map[string]model{
		"demo/guard/skeleton.nif": {},
		"demo/guard/body.nif":     {body},
		"demo/guard/cuirass.nif":  {cuirass},
		"demo/guard/boots.nif":    {boots},
		"demo/guard/helmet.nif":   {plain(steel).lathe(vec{}, 10, 0, 119, 12, 119, 9, 121, 7, 128, 0, 134)},

		fmt.Sprintf("actors/character/facegendata/facegeom/base.esm/%08x.nif", idGuard): {head},
	}
}

// guardGroups returns the guard with his race and his outfit: a cuirass, and a levelled list that gives the rest.
func guardGroups() []esmtest.Node {
	var armours, addons []esmtest.Node
	for _, part := range []struct {
		id, slots      uint32
		name, fileName string
	}{
		{idSkin, slotBody, "Skin", "body"}, {idCuirass, slotBody, "Cuirass", "cuirass"},
		{idBoots, slotFeet, "Boots", "boots"}, {idHelmet, slotHair, "Helmet", "helmet"},
	} {
		addon, slots, race := part.id+1, sub("BOD2", part.slots, 0), sub("RNAM", idRace)
		armours = append(armours, record("ARMO", part.id, "Demo"+part.name, text("FULL", part.name), slots, race, sub("MODL", addon), sub("DATA", 10, 1.0)))
		addons = append(addons, record("ARMA", addon, "Demo"+part.name+"Addon", slots, race,
			sub("DNAM", [4]byte{5, 5}, 0, 0.0), text("MOD2", `demo\guard\`+part.fileName+".nif")))
	}
	const (
		useAll = 4
		level  = uint16(1)
	)
	skeleton := text("ANAM", `demo\guard\skeleton.nif`)
	return []esmtest.Node{
		esmtest.Top("RACE", record("RACE", idRace, "DemoRace", text("FULL", "Townsfolk"), sub("WNAM", idSkin), sub("BOD2", slotBody, 2),
			sub("DATA", [16]byte{}, [4]float32{1, 1, 1, 1}, 3, [128]byte{}), sub("MNAM"), skeleton, sub("FNAM"), skeleton)),
		esmtest.Top("ARMO", armours...),
		esmtest.Top("NPC_", record("NPC_", idGuard, "DemoGuard", sub("ACBS", 0, [2]int16{}, level, [7]uint16{2: 100}), sub("RNAM", idRace),
			text("FULL", "Hall Guard"), sub("NAM6", 1.0), sub("NAM7", 50.0), sub("DOFT", idOutfit))),
		esmtest.Top("LVLI", record("LVLI", idKit, "DemoGuardKit", sub("LVLD", byte(0)), sub("LVLF", byte(useAll)), sub("LLCT", byte(2)),
			sub("LVLO", 1, idBoots, 1), sub("LVLO", 1, idHelmet, 1))),
		esmtest.Top("ARMA", addons...),
		esmtest.Top("OTFT", record("OTFT", idOutfit, "DemoGuardOutfit", sub("INAM", idCuirass, idKit))),
	}
}
