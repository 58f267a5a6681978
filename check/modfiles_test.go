package check_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/bgsmtest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/hkxtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/mattest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/pextest"
)

// shaped returns a Starfield mesh whose one shape names a geometry and a material.
func shaped(geometry, material string) []byte {
	b := niftest.New(game.Starfield)
	b.Geometry(0, niftest.StarfieldShape{Mesh: niftest.QuadMesh(false), Path: geometry, Material: material})
	return b.Encode()
}

// model returns the files of meshes/NAME.nif, which leads to one texture in the way that the game has.
func model(g game.Game, name, texture string) fixture.Files {
	if g != game.Starfield {
		return fixture.Files{"meshes/" + name + ".nif": textured(g, texture)}
	}
	return fixture.Files{
		"meshes/" + name + ".nif":      shaped(name, `materials\`+name+".mat"),
		"geometries/" + name + ".mesh": niftest.MeshFile(niftest.QuadMesh(false)),
		"materials/" + name + ".mat":   mattest.Layers([]string{texture}),
	}
}

func TestModFindsMissingAndUnusedFilesInEachGame(t *testing.T) {
	inEachGame(t, game.Oblivion, func(t *testing.T, g game.Game) {
		data := fixture.Files{
			"Base.esm": master(g,
				top("STAT", static(0x800, "Rock", "rock.nif"), static(0x801, "Fix", "fix.nif"))),
			"textures/game.dds": texture, "textures/replaced.dds": texture,
		}
		maps.Copy(data, model(g, "rock", `textures\forgotten.dds`))
		mod := fixture.Files{
			"Mod.esp": plugin(g, top("STAT", static(own, "Lamp", "LAMP.nif"), static(own+1, "Post", "post.nif"),
				static(own+2, "Bare", "bare.nif"))),
			"textures/replaced.dds": texture, "textures/forgotten.dds": texture, "textures/spare.dds": texture,
			"Lamp Mod/textures/deep.dds": texture, "readme.txt": []byte(`textures\spare.dds`),
		}
		maps.Copy(mod, model(g, "lamp", `textures\game.dds`))
		maps.Copy(mod, model(g, "bare", `textures\absent.dds`))
		maps.Copy(mod, model(g, "fix", `textures\game.dds`))
		wantFindings(t, judge(t, g, data, mod).Findings,
			"missing-file meshes/post.nif: warning: missing; wanted by STAT Post in Mod.esp",
			"missing-file textures/absent.dds: warning: missing; wanted by STAT Bare in Mod.esp > meshes/bare.nif",
			"unused-file spare.dds: warning: nothing uses it", "unused-file deep.dds: warning: it lies outside")
	})
}

func TestModFindsSoundsInAnyEncoding(t *testing.T) {
	inEachGame(t, game.Oblivion, func(t *testing.T, g game.Game) {
		if g == game.Starfield {
			t.Skip("its records name no sound files")
		}
		kind, field, encodings := "SNDR", "ANAM", []string{".xwm", ".fuz"}
		if g < game.Skyrim {
			kind, field, encodings = "SOUN", "FNAM", []string{".ogg", ".mp3"}
		}
		var sounds []esmtest.Node
		for i, name := range []string{`fx\a.wav`, `Data\Sound\fx\b.wav`, `fx\steps\`, `fx\absent.wav`} {
			sounds = append(sounds, named(kind, own+uint32(i), fmt.Sprint("Sound", i), text(field, name)))
		}
		mod := fixture.Files{
			"Mod.esp":                   plugin(g, top(kind, sounds...)),
			"sound/fx/a" + encodings[0]: nil, "sound/fx/b" + encodings[1]: nil,
			"sound/fx/steps/1.wav": nil, "sound/fx/spare.wav": nil,
		}
		wantFindings(t, judge(t, g, fixture.Files{"Base.esm": master(g)}, mod).Findings,
			"missing-file sound/fx/absent.wav", "unused-file spare.wav")
	})
}

// dialogue returns a topic of the quest own, with a response of one line for each ID.
func dialogue(g game.Game, ids ...uint32) esmtest.Node {
	var responses []esmtest.Node
	for _, id := range ids {
		line := sub("TRDT", 0, 50, 0, 1)
		switch g {
		case game.Fallout4:
			line = sub("TRDA", 0, uint8(1), 0, uint8(0), uint16(0), -1, -1)
		case game.Starfield:
			line = sub("TRDA", 0, id, 0.0)
		}
		responses = append(responses, esmtest.Record("INFO", id, line, text("NAM1", "Hello.")))
	}
	topic := named("DIAL", own+1, "Topic")
	if g == game.Skyrim || g == game.SkyrimSE {
		topic = named("DIAL", own+1, "Topic", sub("QNAM", own))
	}
	children := esmtest.Group(7, own+1, responses...)
	if g >= game.Fallout4 {
		return top("QUST", named("QUST", own, "Quest"), esmtest.Group(10, own, topic, children))
	}
	return top("DIAL", topic, children)
}

func TestModFindsVoicesInEachGame(t *testing.T) {
	names := map[game.Game]string{
		game.Oblivion: "imperial/m/quest_topic_00000802_1.mp3", game.Fallout3: "male/quest_topic_00000802_1.ogg",
		game.FalloutNV: "male/quest_topic_00000802_1.ogg", game.Skyrim: "male/quest_topic_00000802_1.fuz",
		game.SkyrimSE: "male/Quest__00000802_1.xwm", game.Fallout4: "male/00000802_1.fuz",
		game.Starfield: "male/00000802.wem",
	}
	inEachGame(t, game.Oblivion, func(t *testing.T, g game.Game) {
		groups := []esmtest.Node{dialogue(g, own+2, own+3)}
		if g < game.Fallout4 {
			groups = append(groups, top("QUST", named("QUST", own, "Quest")))
		}
		mod := fixture.Files{
			"Mod.esp":                         plugin(g, groups...),
			"sound/voice/mod.esp/" + names[g]: nil, "sound/voice/mod.esp/male/00000999_1.wav": nil,
		}
		wantFindings(t, judge(t, g, fixture.Files{"Base.esm": master(g)}, mod).Findings,
			"missing-file 000803", "unused-file 00000999_1.wav")
	})
}

func TestModNeedsASEQFileForDialogueThatStartsWithTheGame(t *testing.T) {
	for _, g := range []game.Game{game.Skyrim, game.SkyrimSE} {
		t.Run(g.String(), func(t *testing.T) { testSEQ(t, g) })
	}
}

func testSEQ(t *testing.T, g game.Game) {
	data := fixture.Files{"Base.esm": master(g)}
	quest := top("QUST", named("QUST", own, "Starter", sub("DNAM", 1, 0, 0)))
	mod := fixture.Files{"Mod.esp": plugin(g, quest)}
	report := judge(t, g, data, mod)
	want := []string{"seq-optional Starter"}
	if g == game.SkyrimSE {
		want = append(want, "esm-could-be-light Mod.esp")
	}
	wantFindings(t, slices.Concat(report.Findings, report.Notes), want...)

	mod["Mod.esp"] = plugin(g, quest, dialogue(g))
	wantFindings(t, judge(t, g, data, mod).Findings, "missing-file seq/Mod.seq")
	mod["SEQ/mod.seq"] = esmtest.Pack(own + 7)
	wantFindings(t, judge(t, g, data, mod).Findings, "seq-stale it lacks QUST Starter")
	mod["SEQ/mod.seq"] = esmtest.Pack(own+7, own)
	wantFindings(t, judge(t, g, data, mod).Findings)
}

func TestModNeedsFaceGenFiles(t *testing.T) {
	race := func(id uint32, flags int) esmtest.Node {
		return esmtest.Record("RACE", id, sub("DATA", make([]byte, 32), flags))
	}
	for g, tints := range map[game.Game]string{
		game.Skyrim:   "facegendata/facetint/Mod.esp/%08X.dds",
		game.SkyrimSE: "facegendata/facetint/Mod.esp/%08X.dds",
		game.Fallout4: "facecustomization/Mod.esp/%08X_d.dds",
	} {
		t.Run(g.String(), func(t *testing.T) {
			basics := installtest.Basics(0, 1, 0)
			if g == game.Fallout4 {
				basics = sub("ACBS", make([]byte, 20))
			}
			npc := func(id uint32, name string, race int) esmtest.Node {
				return named("NPC_", id, name, basics, sub("RNAM", race))
			}
			tint := "textures/actors/character/" + fmt.Sprintf(tints, 0x800)
			mod := fixture.Files{
				"Mod.esp": plugin(g,
					top("NPC_", npc(own, "Built", 0x800), npc(own+1, "Dark", 0x800), npc(own+2, "Wolf", 0x801))),
				"meshes/actors/character/facegendata/facegeom/mod.esp/00000800.nif": textured(g, tint), tint: texture,
			}
			data := fixture.Files{"Base.esm": master(g, top("RACE", race(0x800, 2), race(0x801, 0)))}
			wantFindings(t, judge(t, g, data, mod).Findings,
				"missing-file facegeom/Mod.esp/00000801.nif", "missing-file "+fmt.Sprintf(tints, 0x801))
		})
	}
}

func TestModSaysThatStarfieldsFacesAreNotSought(t *testing.T) {
	g := game.Starfield
	mod := fixture.Files{"Mod.esp": plugin(g, top("NPC_", named("NPC_", own, "Pilot")))}
	wantFindings(t, judge(t, g, fixture.Files{"Base.esm": master(g)}, mod).Notes,
		"not-judged the FaceGen files of 1 new actor", "esm-could-be-light Mod.esp")
}

func TestModFollowsMaterials(t *testing.T) {
	g := game.Fallout4
	data := fixture.Files{
		"Base.esm":          master(g),
		"textures/glow.dds": texture, "textures/normal.dds": texture, "textures/spec.dds": texture,
	}
	mod := fixture.Files{
		"Mod.esp": plugin(g,
			top("STAT", static(own, "Wall", "wall.nif"), static(own+1, "Door", "door.nif"))),
		"meshes/wall.nif":     installtest.Mesh(g, `Materials\Wall.BGSM`, `textures\stale.dds`),
		"meshes/door.nif":     installtest.Mesh(g, `Materials\Wall.BGSM`, `textures\kept.dds`),
		"textures/kept.dds":   texture,
		"materials/wall.bgsm": bgsmtest.Lighting(2, "wall_d.dds"),
	}
	wantFindings(t, judge(t, g, data, mod).Findings,
		"missing-file materials/template/wood.bgsm", "missing-file textures/wall_d.dds")
}

func TestStarfieldsGeometryAndMaterialsAreFollowed(t *testing.T) {
	g := game.Starfield
	files := model(g, "sign", `textures\absent.dds`)
	files["meshes/hollow.nif"] = shaped(`ab\cd`, `materials\compiled.mat`)
	alone := fixture.Must(check.Files(t.Context(), []string{files.Folder(t)}, check.Options{}))
	wantFindings(t, alone.Findings, "missing-file geometries/ab/cd.mesh")

	files["Mod.esp"] = plugin(g, top("STAT", static(own, "Sign", "sign.nif"), static(own+1, "Hollow", "hollow.nif")))
	want := []string{"missing-file geometries/ab/cd.mesh", "missing-file textures/absent.dds"}
	asMod := judge(t, g, fixture.Files{"Base.esm": master(g)}, files)
	wantFindings(t, asMod.Findings, want...)
	wantFindings(t, asMod.Notes, "not-judged database: materials/compiled.mat", "esm-could-be-light Mod.esp")

	files["Base.esm"] = master(g)
	install := fixture.OpenInstall(t, datadir.Options{Data: files.Folder(t), Game: g})
	installed := fixture.Must(check.Install(t.Context(), install, nil, check.Options{}))
	wantFindings(t, installed.Findings, want...)
	wantFindings(t, installed.Notes, "not-judged database: materials/compiled.mat", "not-judged only --mod")
}

func TestModKnowsFilesThatNoFieldNames(t *testing.T) {
	g := game.SkyrimSE
	book := named("BOOK", own, "Book", text("DESC", "See. <img src='img://Textures/Book/Map.dds' width='9'>"))
	mod := fixture.Files{
		"Mod.esp":               plugin(g, top("BOOK", book), top("STAT", static(own+1, "Body", "body_1.nif"))),
		"textures/book/map.dds": texture,
		"meshes/body_1.nif":     fixture.TwoNodes(), "meshes/body_0.nif": fixture.TwoNodes(),
		"skse/plugins/a.json": []byte(`{"model": "Meshes\\json.nif"}`), "meshes/json.nif": fixture.TwoNodes(),
		"b.ini": []byte("\xff\xfem\x00=\x00i\x00.\x00n\x00i\x00f\x00\r\x00\n\x00"), "meshes/i.nif": fixture.TwoNodes(),
		"textures/terrain/tamriel/tamriel.4.0.0.dds": texture,
	}
	report := judge(t, g, fixture.Files{"Base.esm": master(g)}, mod)
	wantFindings(t, report.Findings)
	wantFindings(t, report.Notes, "not-judged the use of 3 files", "esm-could-be-light Mod.esp")
}

func TestModLooksIntoItsArchives(t *testing.T) {
	g := game.SkyrimSE
	packed := installtest.Files{"meshes/lamp.nif": textured(g, `textures\absent.dds`), "textures/spare.dds": texture}
	mod := fixture.Files{
		"Mod.esp": plugin(g, top("STAT", static(own, "Lamp", "lamp.nif"))),
		"Mod.bsa": packed.Archive(g), "Stray.bsa": packed.Archive(g),
	}
	wantFindings(t, judge(t, g, fixture.Files{"Base.esm": master(g)}, mod).Findings,
		"missing-file textures/absent.dds", "unused-file Mod.bsa: textures/spare.dds", "unused-file Stray.bsa")
}

func TestModFindsLeftoversOfTheOtherSkyrim(t *testing.T) {
	editions := map[game.Game]game.Game{game.SkyrimSE: game.Skyrim, game.Skyrim: game.SkyrimSE}
	for g, other := range editions {
		data := fixture.Files{"Base.esm": master(g), "textures/a.dds": texture}
		mod := fixture.Files{
			"Mod.esp": plugin(game.Skyrim, top("STAT", static(own, "A", "fit.nif"), static(own+1, "B", "unfit.nif"))),
			"Mod.bsa": installtest.Files{"textures/a.dds": texture}.Archive(other),

			"meshes/fit.nif": textured(g, `textures\a.dds`), "meshes/unfit.nif": textured(other, `textures\a.dds`),
			"meshes/fit.hkx": hkxtest.File{Game: g}.Bytes(), "meshes/unfit.hkx": hkxtest.File{Game: other}.Bytes(),
		}
		want := []string{"nif-wrong-edition unfit.nif", "hkx-wrong-edition unfit.hkx", "bsa-wrong-game pack it again"}
		if g == game.SkyrimSE {
			want = append(want, "esm-old-form-version form version 43")
		}
		wantFindings(t, judge(t, g, data, mod).Findings, want...)
	}
}

func script(g game.Game, name, parent string, properties ...pextest.Property) []byte {
	return pextest.Script{Game: g, Name: name, Parent: parent, Properties: properties}.Bytes()
}

// property returns a property as a plugin stores it.
func property(name string, kind uint8, value ...any) []byte {
	return esmtest.Pack(uint16(len(name)), name, kind, uint8(1), esmtest.Pack(value...))
}

// scripted returns the subrecord that attaches one script.
func scripted(name string, properties ...[]byte) esmtest.Field {
	return sub("VMAD", uint16(5), uint16(2), uint16(1), uint16(len(name)), name, uint8(0),
		uint16(len(properties)), slices.Concat(properties...))
}

func TestModHoldsPropertiesAgainstScripts(t *testing.T) {
	const object, whole, float, wholes = 1, 3, 4, 13
	inEachGame(t, game.Skyrim, func(t *testing.T, g game.Game) {
		lever := scripted("Lever", property("COUNT", whole, 1), property("Door", object, 0, 0xA77),
			property("Steps", wholes, 1, 7), property("Gone", whole, 1), property("Delay", float, 1.0))
		data := fixture.Files{
			"Base.esm":         master(g),
			"scripts/base.pex": script(g, "Base", "", pextest.Property{Name: "Door", Type: "Form"}),
		}
		mod := fixture.Files{
			"Mod.esp": plugin(g,
				top("ACTI", named("ACTI", own, "A", lever), named("ACTI", own+1, "B", scripted("Absent")),
					named("ACTI", own+2, "C", scripted("Orphan", property("Open", whole, 1))),
					named("ACTI", own+3, "D", scripted("Loop", property("Open", whole, 1))))),
			"scripts/lever.pex": script(g, "Lever", "Base", pextest.Property{Name: "Count", Type: "Int"},
				pextest.Property{Name: "Steps", Type: "Int[]"}, pextest.Property{Name: "Delay", Type: "String"}),
			"scripts/orphan.pex": script(g, "Orphan", "Lost"), "scripts/loop.pex": script(g, "Loop", "Loop"),
			"scripts/spare.pex": script(g, "Spare", "Base"),
		}
		wantFindings(t, judge(t, g, data, mod).Findings,
			"pex-unknown-property the property Gone, which neither Lever nor its parents have",
			"pex-property-type Delay of Lever as float, but the script declares it as String",
			"missing-file scripts/Absent.pex", "missing-file scripts/Orphan.pex; it is the parent script",
			"not-judged the properties that it sets in Loop, Orphan", "unused-file spare.pex",
			`esm-dangling-link links in "Door" to 000A77:Base.esm`)
	})
}

func TestAScriptThatExtendsTheEnginesIsJudgedWithoutTheGame(t *testing.T) {
	const whole = 3
	g := game.SkyrimSE
	report := judge(t, g, nil, fixture.Files{
		"Mod.esp":           plugin(g, top("ACTI", named("ACTI", own, "A", scripted("Lever", property("Gone", whole, 1))))),
		"scripts/lever.pex": script(g, "Lever", "ObjectReference"),
	})
	wantFindings(t, report.Findings, "pex-unknown-property the property Gone")
}
