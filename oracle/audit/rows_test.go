package audit_test

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle/audit"
)

// isNeverChecked reports whether a row is one that no input answers. Such a row counts nothing, so it has no unit.
func isNeverChecked(row audit.Row) bool { return row.Unit == "" && row.Reason != "" }

// wantEveryRowBroken holds that each row is never checked, or that some report finds its statement false and does not
// let it pass.
func wantEveryRowBroken(t *testing.T, reports ...*audit.Audit) {
	t.Helper()
	broken := map[string]bool{}
	for _, report := range reports {
		for _, d := range report.Dimensions {
			for _, row := range d.Rows {
				isBroken := row.Count < row.Total && row.Verdict != audit.VerdictPass
				broken[row.ID] = broken[row.ID] || isBroken || isNeverChecked(row)
			}
		}
	}
	for id, isBroken := range broken {
		if !isBroken {
			t.Errorf("no input makes the statement of %s false", id)
		}
	}
}

func TestEverySkyrimRowCanFailOrIsNotChecked(t *testing.T) {
	oblivion := fixture.Files{"Oblivion.esm": esmtest.Plugin{Game: game.Oblivion, Flags: 1}.Bytes()}
	cut := fixture.Files(installtest.Town())
	cut["Patch.esp"] = cut["Patch.esp"][:len(cut["Patch.esp"])-3]
	orphaned := fixture.Files(installtest.Town())
	delete(orphaned, "Extra.esl")
	wantEveryRowBroken(t,
		audited(t, audit.Skyrim, faultyMeshes(), datadir.Options{}),
		audited(t, audit.Skyrim, faultyArchives(t), datadir.Options{}),
		audited(t, audit.Skyrim, faultyPlugins(), datadir.Options{}),
		audited(t, audit.Skyrim, oblivion, datadir.Options{}),
		audited(t, audit.Skyrim, cut, datadir.Options{}),
		audited(t, audit.Skyrim, orphaned, datadir.Options{AllowMissingMasters: true}),
	)
}

// withSurplus returns a mesh with one block of a type, which holds more bytes than its layout reads.
func withSurplus(g game.Game, typeName string) []byte {
	b, surplus := niftest.New(g), block.New(typeName)
	reflect.ValueOf(surplus).Elem().FieldByName("Surplus").SetBytes([]byte{1, 2, 3, 4})
	b.Add(surplus)
	return b.Encode()
}

// withQuad returns a mesh with one quad, whose texture is in no install.
func withQuad(g game.Game, edit func(b niftest.Builder, index int, quad *block.BSTriShape)) []byte {
	b := niftest.New(g)
	index := b.Quad(0, "Quad", `textures\gone.dds`)
	edit(b, index, b.Blocks[index].(*block.BSTriShape))
	return b.Encode()
}

func shaderOf(b niftest.Builder, quad *block.BSTriShape) *block.BSLightingShaderProperty {
	return b.Blocks[quad.Shader.Index()].(*block.BSLightingShaderProperty)
}

func withSkin(edit func(*block.BSDismemberSkinInstance, *block.NiSkinPartition)) []byte {
	return withQuad(game.SkyrimSE, func(b niftest.Builder, index int, quad *block.BSTriShape) {
		b.Skin(index, b.Node(0, "Hip", block.Vec3{}), b.Node(0, "Spine", block.Vec3{}))
		skin := b.Blocks[quad.Skin.Index()].(*block.BSDismemberSkinInstance)
		edit(skin, nif.Get(b.File, skin.Partition))
	})
}

func faultyMeshes() fixture.Files {
	type shader = block.BSLightingShaderProperty
	type textures = block.BSShaderTextureSet
	untextured := fixture.Shaded(func(niftest.Builder, *shader, *textures) {})
	files := fixture.Files{
		"meshes/clutter/ingredients/sweetroll01.nif": untextured,
		"meshes/actors/beast.nif":                    untextured,
		"meshes/trees/pine.nif":                      untextured,
		"meshes/facegendata/facegeom/a.nif":          fixture.TwoNodes(),
		"meshes/w.4.0.0.btr":                         untextured[:60],
		"meshes/w.4.0.0.bto":                         fixture.TwoNodes(),
		"meshes/head.tri":                            []byte("FRTRI003"),
		"meshes/shader76.nif":                        withSurplus(game.Fallout76, "BSLightingShaderProperty"),
		"meshes/odd.nif": fixture.Shaded(func(_ niftest.Builder, p *shader, _ *textures) {
			p.Type, p.SpecularStrength = 99, -1
		}),
		"meshes/shiny.nif": fixture.Shaded(func(b niftest.Builder, p *shader, set *textures) {
			p.Type, set.Textures = block.ShaderEnvironmentMap, []string{"a.dds", "", "glow.dds"}
			fixture.Must(0, p.Set(b.Header.Version, block.FlagGlowMap, true))
		}),
		"meshes/pbr.nif": withQuad(game.Fallout76, func(b niftest.Builder, _ int, quad *block.BSTriShape) {
			fixture.Must(0, shaderOf(b, quad).Set(b.Header.Version, block.FlagPBR, true))
		}),
		"meshes/wild.nif": withQuad(game.SkyrimSE, func(_ niftest.Builder, _ int, quad *block.BSTriShape) {
			quad.Vertices.Positions[0][0] = float32(math.NaN())
			quad.Triangles[0][0] = 9
		}),
		"meshes/turned.nif": withQuad(game.SkyrimSE, func(b niftest.Builder, _ int, quad *block.BSTriShape) {
			for i, uv := range quad.Vertices.UVs {
				quad.Vertices.UVs[i] = block.Vec2{uv[1], uv[0]}
			}
			quad.Alpha.Set(b.Add(new(block.NiAlphaProperty)))
		}),
		"meshes/padded.nif": withQuad(game.SkyrimSE, func(_ niftest.Builder, _ int, quad *block.BSTriShape) {
			quad.Desc++ // the stride, in words
			quad.Vertices.Extra = make([]byte, 4*quad.Vertices.Len())
		}),
		"meshes/effect.nif": withQuad(game.SkyrimSE, func(b niftest.Builder, _ int, quad *block.BSTriShape) {
			quad.Shader.Set(b.Add(&block.BSEffectShaderProperty{SourceTexture: `textures\gone.dds`}))
		}),
		"meshes/crowded.nif": withQuad(game.SkyrimSE, func(b niftest.Builder, _ int, _ *block.BSTriShape) {
			const mostShapesOfAModel = 1 << 14
			for range mostShapesOfAModel {
				b.Add(new(block.BSTriShape))
			}
		}),
		"meshes/light.nif": withSkin(func(skin *block.BSDismemberSkinInstance, partition *block.NiSkinPartition) {
			partition.Vertices.Weights[0], skin.Parts = [4]float32{0.5}, nil
		}),
		"meshes/hollow.nif": withSkin(func(_ *block.BSDismemberSkinInstance, partition *block.NiSkinPartition) {
			partition.Partitions = nil
		}),
	}
	for _, name := range []string{
		"BSLODTriShape", "BSMeshLODTriShape", "BSSubIndexTriShape", "BSDynamicTriShape", "BSLagBoneController",
		"BSProceduralLightningController", "BSTreeNode", "BSPackedCombinedGeomDataExtra", "BSFadeNode", "BSBlastNode",
		"BSPackedCombinedSharedGeomDataExtra", "BSMultiBoundNode", "BSBehaviorGraphExtraData", "BSBoneLODExtraData",
		"BSLightingShaderProperty", "BSEffectShaderProperty",
	} {
		files["meshes/"+name+".nif"] = withSurplus(game.SkyrimSE, name)
	}
	return files
}

func faultyArchives(t *testing.T) fixture.Files {
	t.Helper()
	sweetroll := fixture.Files{"meshes/clutter/ingredients/sweetroll01.nif": fixture.TwoNodes()}
	packed := sweetroll.Archive(t, bsa.PackOptions{Game: game.SkyrimSE})
	files := fixture.Files(installtest.Town())
	files["Cut.bsa"] = packed[:20]
	files["Frame.bsa"] = bytes.Replace(packed, []byte("\x04\x22\x4d\x18"), []byte("none"), 1)
	files["Renamed.bsa"] = bytes.Replace(packed, []byte("sweetroll01"), []byte("sweetroll02"), 1)
	files["Patch2.bsa"] = files["Patch.bsa"]
	return files
}

func faultyPlugins() fixture.Files {
	sub, top, named := esmtest.Sub, esmtest.Top, installtest.Named
	const nord, guardOutfit = 0x810, 0x850
	npc := func(id uint32, name string, fields ...esmtest.Field) esmtest.Node {
		return named("NPC_", id, name, append(fields, installtest.Basics(0, 1, 0), sub("RNAM", nord))...)
	}
	patch := esmtest.Plugin{Masters: []string{"Skyrim.esm"}}
	files := fixture.Files(installtest.Town())
	files["meshes/clutter/barrel.nif"] = files["Meshes/Clutter/Barrel.nif"][:60]
	delete(files, "Meshes/Clutter/Barrel.nif")
	delete(files, "Patch.bsa")
	files["Wide.esl"] = patch.Bytes(top("STAT", esmtest.Record("STAT", 0x01001234)))
	files["Local.esp"] = esmtest.Plugin{Flags: 0x80}.Bytes(top("WEAP", esmtest.Record("WEAP", 0x800, sub("FULL", 1))))
	overrun := esmtest.Field("DNAM\xff\x00")
	files["Faults.esp"] = patch.Bytes(
		top("STAT", esmtest.Record("STAT", 0x01000810, overrun).With(esmtest.Compressed)),
		top("ARMO", installtest.Armor(0x01000820, "Meshless", installtest.Body)),
		top("LVLI", named("LVLI", 0x01000830, "Unused")),
		top("HDPT", named("HDPT", 0x01000831, "Brow")),
		top("OTFT",
			named("OTFT", 0x01000840, "Lost", sub("INAM", 0xDEAD)),
			named("OTFT", 0x01000841, "Empty"),
			named("OTFT", 0x01000842, "Unseen", sub("INAM", 0x01000820))),
		top("NPC_",
			npc(0x01000850, "Robbed", sub("DOFT", 0x01000840)),
			named("NPC_", 0x01000854, "Raceless", installtest.Basics(0, 1, 0), sub("RNAM", 0xDEAD)),
			npc(0x01000851, "Bare", sub("DOFT", 0x01000841)),
			npc(0x01000852, "Ghost", sub("DOFT", 0x01000842)),
			npc(0x01000853, "Faceless", sub("DOFT", guardOutfit), sub("PNAM", 0x01000831))),
		esmtest.Interiors(
			esmtest.Interior(0x01000860, "WhiterunBanneredMare"),
			esmtest.Interior(0x01000861, "SolitudeWinkingSkeever")),
	)
	return files
}

func TestEverySpeedTreeRowCanFailOrIsNotChecked(t *testing.T) {
	sub, oak := esmtest.Sub, spttest.Oak(`C:\leaf.tga`)
	oblivion := esmtest.Plugin{Game: game.Oblivion, Flags: 1}
	trees := fixture.Files{
		"Oblivion.esm": oblivion.Bytes(esmtest.Top("TREE",
			treeRecord(0x800, "Lost", `trees\lost.spt`, ""),
			treeRecord(0x801, "Leafless", `\oak.spt`, `leaves\gone.dds`, sub("CNAM", 1.0)),
			treeRecord(0x802, "Meshless", "gone.nif", ""),
			treeRecord(0x803, "Cut", `\oak.spt`, "", esmtest.Field("CNAM\xff\x00")))),
		"Cut.bsa":           []byte("BSA\x00"),
		"trees/oak.spt":     oak,
		"trees/cut.spt":     oak[:len(oak)/2],
		"trees/text.spt":    []byte("This is no tree, whatever its name is."),
		"trees/unknown.spt": spttest.New().Words(1002, 9999),
		"trees/length.spt":  spttest.New().Words(1002, 4096),
		"trees/fronds.spt":  spttest.New().Quads(10004, 1),
		"trees/bare.spt":    spttest.New().Words(13005, 1002),
	}
	oblivion.Masters = []string{"Gone.esm"}
	wantEveryRowBroken(t,
		audited(t, audit.SpeedTree, trees, datadir.Options{}),
		audited(t, audit.SpeedTree, fixture.Files{"Oblivion.esm": oblivion.Bytes()}, datadir.Options{}),
	)
}
