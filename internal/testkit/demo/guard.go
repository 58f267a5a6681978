package demo

import (
	"fmt"

	"github.com/byrokit/byrokit/internal/testkit/esmtest"
)

// Biped slots.
const (
	slotHair  = 1 << 1
	slotBody  = 1 << 2
	slotHands = 1 << 3
	slotFeet  = 1 << 7
)

// The body parts of those slots, as meshes number them.
const partHead, partHair, partBody, partHands, partFeet = 130, 131, 32, 33, 37

var skinTone = rgb{232, 180, 146}

// guardModels returns the parts of a figure that is 128 units tall and faces +Y.
func guardModels() map[string]model {
	steel, leather, cloth := rgb{190, 196, 206}, rgb{104, 70, 44}, rgb{52, 78, 150}
	body, cuirass, boots := plain(skinTone).part(partBody), plain(steel).part(partBody), plain(leather).part(partFeet)
	limbs := func(add func(side string, arm, leg vec)) {
		add("L ", vec{-18, 0, 0}, vec{-7, 0, 0})
		add("R ", vec{18, 0, 0}, vec{7, 0, 0})
	}
	body.on("Spine", "Pelvis").lathe(vec{}, 8, 0, 58, 11, 60, 11, 70, 12, 100, 0, 106)
	cuirass.on("Spine", "Pelvis").lathe(vec{}, 10, 12, 74, 15, 92, 13, 103, 0, 107).in(leather).
		lathe(vec{}, 10, 12.5, 69, 12.5, 75)
	cuirass.in(cloth).lathe(vec{}, 10, 17, 46, 12, 70)
	limbs(func(side string, arm, leg vec) {
		body.on(side+"Arm", side+"Forearm").lathe(arm, 6, 3, 66, 4, 78, 4, 100, 0, 103).on(side+"Thigh", side+"Calf").
			lathe(leg, 6, 5, 30, 6, 60)
		cuirass.on(side+"Arm", side+"Forearm").in(cloth).lathe(arm, 6, 4, 66, 4.5, 78, 5, 92).in(steel).
			lathe(arm, 8, 7, 90, 7, 99, 0, 105)
		cuirass.on(side+"Thigh", side+"Calf").in(iron).lathe(leg, 6, 4, 26, 6, 56)
		boots.on(side+"Thigh", side+"Calf").lathe(leg, 6, 5, 6, 6, 30, 0, 30).box(leg.Add(vec{0, 3, 0}), vec{9, 17, 6})
	})
	body.part(partHands)
	limbs(func(side string, arm, _ vec) { body.on(side+"Arm", side+"Forearm").lathe(arm, 6, 0, 56, 4, 60, 3, 66) })
	body.part(partFeet)
	limbs(func(side string, _, leg vec) { body.on(side+"Thigh", side+"Calf").lathe(leg, 6, 4, 0, 5, 30) })

	hair := plain(rgb{120, 60, 30}).part(partHair).on("Head", "Spine").lathe(vec{}, 8, 9, 120, 10, 126, 0, 130)
	hair.name = "DemoHair"
	return map[string]model{
		"demo/guard/body.nif":    {body},
		"demo/guard/cuirass.nif": {cuirass},
		"demo/guard/boots.nif":   {boots},
		"demo/guard/helmet.nif": {plain(steel).part(partHair).on("Head", "Spine").
			lathe(vec{}, 10, 0, 119, 12, 119, 9, 121, 7, 128, 0, 134)},
		"demo/guard/head.nif": {guardHead()},

		fmt.Sprintf("actors/character/facegendata/facegeom/base.esm/%08x.nif", idGuard): {guardHead(), hair},
	}
}

// guardHead returns a shape that is named after its HDPT record, as those of a prebuilt head are.
func guardHead() *shape {
	head := plain(skinTone).part(partHead).on("Head", "Spine").
		lathe(vec{}, 8, 4, 102, 4, 108, 8, 112, 8, 121, 0, 126).box(vec{0, 8, 113}, vec{2, 3, 4})
	head.name = "DemoHead"
	return head.in(iron).box(vec{-3, 7, 117}, vec{2, 1, 1.5}).box(vec{3, 7, 117}, vec{2, 1, 1.5})
}

// addGuardFiles adds the guard's files that are not made of shapes.
func addGuardFiles(files map[string][]byte) (err error) {
	const folder = "meshes/demo/guard/"
	files[folder+"head.tri"] = morphFile(guardHead(), "Aah", 113)
	builders := map[string]func() ([]byte, error){
		"skeleton.nif": skeletonFile, "idle.kf": idleFile, "wave.kf": waveFile,
	}
	for name, build := range builders {
		files[folder+name], err = build()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// guardGroups returns the guard with his race and his outfit: a cuirass, and a levelled list that gives the rest.
func guardGroups() []esmtest.Node {
	var armours, addons []esmtest.Node
	for _, part := range []struct {
		id, slots      uint32
		name, fileName string
	}{
		{idSkin, slotBody | slotHands | slotFeet, "Skin", "body"}, {idCuirass, slotBody, "Cuirass", "cuirass"},
		{idBoots, slotFeet, "Boots", "boots"}, {idHelmet, slotHair, "Helmet", "helmet"},
	} {
		addon, slots, race := part.id+1, sub("BOD2", part.slots, 0), sub("RNAM", idRace)
		armours = append(armours, record("ARMO", part.id, "Demo"+part.name, text("FULL", part.name), slots, race,
			sub("MODL", addon), sub("DATA", 10, 1.0)))
		addons = append(addons, record("ARMA", addon, "Demo"+part.name+"Addon", slots, race,
			sub("DNAM", [4]byte{5, 5}, 0, 0.0), text("MOD2", `demo\guard\`+part.fileName+".nif")))
	}
	const (
		face, expressions = 1, 1
		useAll            = 4
		level             = uint16(1)
	)
	skeleton := text("ANAM", `demo\guard\skeleton.nif`)
	return []esmtest.Node{
		esmtest.Top("HDPT", record("HDPT", idHead, "DemoHead", text("MODL", `demo\guard\head.nif`),
			sub("DATA", byte(0)), sub("PNAM", face),
			sub("NAM0", expressions), text("NAM1", `demo\guard\head.tri`))),
		esmtest.Top("RACE", record("RACE", idRace, "DemoRace", text("FULL", "Townsfolk"), sub("WNAM", idSkin),
			sub("BOD2", slotBody, 2),
			sub("DATA", [16]byte{}, [4]float32{1, 1, 1, 1}, 3, [128]byte{}), sub("MNAM"), skeleton, sub("FNAM"), skeleton)),
		esmtest.Top("ARMO", armours...),
		esmtest.Top("NPC_", record("NPC_", idGuard, "DemoGuard", sub("ACBS", 0, [2]int16{}, level, [7]uint16{2: 100}),
			sub("RNAM", idRace),
			text("FULL", "Hall Guard"), sub("PNAM", idHead), sub("NAM6", 1.0), sub("NAM7", 50.0), sub("DOFT", idOutfit))),
		esmtest.Top("LVLI", record("LVLI", idKit, "DemoGuardKit", sub("LVLD", byte(0)), sub("LVLF", byte(useAll)),
			sub("LLCT", byte(2)),
			sub("LVLO", 1, idBoots, 1), sub("LVLO", 1, idHelmet, 1))),
		esmtest.Top("ARMA", addons...),
		esmtest.Top("OTFT", record("OTFT", idOutfit, "DemoGuardOutfit", sub("INAM", idCuirass, idKit))),
	}
}
