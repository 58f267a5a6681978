package audit_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/ddstest"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle/audit"
)

type checklist func(context.Context, *datadir.Install, check.Options) (*audit.Audit, error)

func audited(t *testing.T, answer checklist, data fixture.Files, opts datadir.Options) *audit.Audit {
	t.Helper()
	opts.Data = data.Folder(t)
	install := fixture.Must(datadir.Open(opts))
	defer install.Close()
	report := fixture.Must(answer(t.Context(), install, check.Options{Workers: 1}))
	again := fixture.Must(answer(t.Context(), install, check.Options{Workers: 4}))
	if !reflect.DeepEqual(report, again) {
		t.Error("the audit depends on the workers")
	}
	return report
}

// wantRows takes, by ID, a verdict, a count and perhaps part of an example: "fail 1/2 cut.nif".
func wantRows(t *testing.T, report *audit.Audit, rows map[string]string) {
	t.Helper()
	for id, want := range rows {
		row, words := report.Row(id), append(strings.SplitN(want, " ", 3), "")
		if string(row.Verdict) != words[0] || fmt.Sprintf("%d/%d", row.Count, row.Total) != words[1] ||
			!strings.Contains(fmt.Sprint(row.Examples), words[2]) {
			t.Errorf("%s: got %s %d/%d %q, want %s", id, row.Verdict, row.Count, row.Total, row.Examples, want)
		}
	}
}

func markdown(report *audit.Audit) string {
	var out strings.Builder
	fixture.Must(0, report.WriteMarkdown(&out))
	return out.String()
}

func wantLines(t *testing.T, report *audit.Audit, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(markdown(report), part) {
			t.Errorf("the report lacks %q", part)
		}
	}
}

func TestNoDataIsNeverAPass(t *testing.T) {
	for _, answer := range []checklist{audit.Skyrim, audit.SpeedTree} {
		for _, d := range audited(t, answer, fixture.Files{"readme.txt": nil}, datadir.Options{}).Dimensions {
			for _, row := range d.Rows {
				if row.Verdict != audit.VerdictNotChecked || row.Reason == "" {
					t.Errorf("got %+v", row)
				}
			}
		}
	}
}

func TestAuditOfPlugins(t *testing.T) {
	town, top := fixture.Files(installtest.Town()), esmtest.Top
	master := esmtest.Plugin{Masters: []string{"Skyrim.esm"}}
	town["Wide.esl"] = master.Bytes(top("STAT", esmtest.Record("STAT", 0x01001234)))
	town["Bare.esp"] = master.Bytes(
		top("OTFT", installtest.Named("OTFT", 0x01000800, "Nothing", esmtest.Sub("INAM", 0xDEAD))),
		esmtest.Interiors(esmtest.Interior(0x01000801, "WhiterunBanneredMare"),
			esmtest.Interior(0x01000802, "SolitudeWinkingSkeever")))
	town["Local.esp"] = esmtest.Plugin{Flags: 0x80}.Bytes(top("WEAP",
		esmtest.Record("WEAP", 0x800, esmtest.Sub("FULL", 1)), esmtest.Record("WEAP", 0x801, esmtest.Sub("FULL", 2))))
	town["Patch2.bsa"], town["Skyrim - Meshes0.bsa"] = town["Patch.bsa"], town["Patch.bsa"]
	town["strings/Local_english.strings"] = esmtest.StringTable(false, map[uint32]string{1: "Sword"})
	report := audited(t, audit.Skyrim, town, datadir.Options{})
	wantRows(t, report, map[string]string{
		"game": "pass 1/1", "numbered-siblings": "warn 1/2 Patch2.bsa", "load-order": "pass 6/6",
		"plugins-read":       "pass 6/6",
		"references-resolve": "fail 4/5 00000ABC of Skyrim.esm", "deletions": "info 1/7 Patch.esp",
		"light-plugins": "fail 1/2 Wide.esl", "string-tables": "fail 0/1 Local.esp",
		"string-names": "fail 1/2 string 00000002",
		"outfit-items": "fail 1/2 Nothing", "outfit-lists": "info 1/1", "npcs-resolve": "pass 1/1",
		"npcs-equipped": "pass 1/1 Guard",
		"armour-addons": "pass 1/1", "skin-overlap": "info 0/1", "bannered-mare-npcs": "fail 0/6 Saadia",
		"winking-skeever": "fail 0/1",
	})
	if report.OK() {
		t.Error("the audit passes")
	}
}

func TestAuditWithoutAMaster(t *testing.T) {
	town := fixture.Files(installtest.Town())
	delete(town, "Extra.esl")
	wantRows(t, audited(t, audit.Skyrim, town, datadir.Options{}),
		map[string]string{"load-order": "fail 1/2 Extra.esl"})
	report := audited(t, audit.Skyrim, town, datadir.Options{AllowMissingMasters: true})
	wantRows(t, report, map[string]string{
		"load-order": "pass 2/2", "masters-present": "warn 2/3 Extra.esl", "references-resolve": "fail 3/4",
	})
	town["Patch.esp"] = town["Patch.esp"][:len(town["Patch.esp"])-3]
	wantRows(t, audited(t, audit.Skyrim, town, datadir.Options{}),
		map[string]string{"plugins-read": "fail 1/2 Patch.esp", "load-order": "fail 1/2"})
}

func TestAuditOfMeshesAndArchives(t *testing.T) {
	type shader = block.BSLightingShaderProperty
	type textures = block.BSShaderTextureSet
	plain := fixture.Shaded(func(niftest.Builder, *shader, *textures) {})
	packed := fixture.Files{
		"meshes/clutter/ingredients/sweetroll01.nif": plain,
	}.Archive(t, bsa.PackOptions{Game: game.SkyrimSE})
	damaged := bytes.Clone(packed)
	damaged[bytes.Index(damaged, []byte("\x04\x22\x4d\x18"))]++
	report := audited(t, audit.Skyrim, fixture.Files{
		"Sound.bsa": packed, "Damaged1.bsa": damaged, "Cut.bsa": packed[:20],
		"textures/a.dds":                 ddstest.BC1(image.NewNRGBA(image.Rect(0, 0, 4, 4))),
		"meshes/cut.nif":                 plain[:60],
		"meshes/actors/body.nif":         niftest.Sample(nif.VersionOf(game.SkyrimSE)).Encode(),
		"meshes/terrain/w/w.4.0.0.btr":   plain,
		"meshes/terrain/w/w.16.0.-4.bto": fixture.TwoNodes(),
		"meshes/trees/pine.nif": fixture.Shaded(func(b niftest.Builder, p *shader, set *textures) {
			p.Type, p.Surplus, set.Textures = block.ShaderEnvironmentMap, []byte{1, 2, 3, 4},
				[]string{`textures\gone.dds`}
			shape := b.Blocks[b.Quad(0, "Wild", `textures\a.dds`)].(*block.BSTriShape)
			shape.Vertices.Positions = []block.Vec3{{float32(math.NaN())}, {}, {}, {}}
			shape.Triangles = []block.Triangle{{0, 1, 9}}
		}),
		"meshes/magic/fire.nif": fixture.Shaded(func(b niftest.Builder, _ *shader, _ *textures) {
			shape := b.Blocks[b.Quad(0, "Flame", "")].(*block.BSTriShape)
			shape.Shader.Set(b.Add(&block.BSEffectShaderProperty{
				SourceTexture: `textures\a.dds`, BaseColor: block.Color4{1, 1, 1, 1}, BaseColorScale: 1,
			}))
		}),
	}, datadir.Options{})
	wantRows(t, report, map[string]string{
		"archives-open": "fail 2/3 Cut.bsa", "extraction": "fail 1/2 Damaged1.bsa", "lz4-frames": "fail 1/2",
		"sweetroll":         "fail 1/2",
		"numbered-siblings": "not-checked 0/0", "meshes-parse": "fail 6/8 cut.nif",
		"meshes-clean":     "fail 5/8 is recovered",
		"lighting-shaders": "fail 7/8 pine.nif", "effect-shaders": "pass 1/1", "environment-slots": "warn 0/1",
		"vertex-numbers": "warn 7/8 pine.nif", "triangle-indices": "warn 7/8", "skinned-geometry": "pass 1/1",
		"skin-weights":    "pass 1/1",
		"dismember-parts": "pass 1/1", "terrain-lod": "pass 1/1", "object-lod": "fail 0/1",
		"trace-effect": "pass 2/2 fire.nif", "trace-tree": "warn 0/1 textures/gone.dds",
		"trace-sweetroll": "pass 1/1",
	})
	wantLines(t, report, "| 1 environment map (scale) | 1 | 0 | 1 | 1 | 0 |", "| 20 dismemberment (none) | 0 |",
		"| (loose files) | 6 | 4 | 1 | 1 |",
		"| 4, .btr | 1 | 1 |", "### Trace of a creature", "with BSEffectShaderProperty")
}

func treeRecord(id uint32, name, model, icon string, fields ...esmtest.Field) esmtest.Node {
	return installtest.Named("TREE", id, name,
		append([]esmtest.Field{esmtest.Text("MODL", model)}, append(fields, esmtest.Text("ICON", icon))...)...)
}

func TestAuditOfTrees(t *testing.T) {
	oak := spttest.Oak(`C:\leaf.tga`)
	data := fixture.Files{
		"Oblivion.esm": esmtest.Plugin{Game: game.Oblivion, Flags: 1}.Bytes(esmtest.Top("TREE",
			treeRecord(0x800, "Boxwood", `\0.spt`, "Boxwood.dds", esmtest.Sub("BNAM", 100.0, 200.0),
				esmtest.Sub("MODB", 300.0)),
			treeRecord(0x801, "Round", `\0.SPT`, "gone.dds", esmtest.Sub("MODB", 300.0), esmtest.Sub("CNAM", 1.0)),
			treeRecord(0x802, "Lost", `\lost.spt`, ""))),
		"textures/trees/leaves/boxwood.dds": nil,
		"trees/unknown.spt":                 spttest.New().Words(1002, 9999),
		"trees/fronds.spt":                  spttest.New().Quads(10004, 1),
	}
	for i := range 18 {
		data[fmt.Sprintf("trees/%d.spt", i)] = oak
	}
	report := audited(t, audit.SpeedTree, data, datadir.Options{})
	wantRows(t, report, map[string]string{
		"trees-parse": "pass 20/20", "trees-clean": "pass 19/20 unknown tag 9999",
		"engine-boundary": "warn 18/20 fronds.spt",
		"engine-sizes":    "warn 19/20 tag 10004", "engine-tags": "warn 19/20 tag 9999",
		"tree-models": "fail 2/3 lost.spt", "tree-icons": "fail 1/2 gone.dds",
		"placeholder-size": "warn 2/3 Lost", "size-disputed": "info 1/3 Boxwood", "shared-models": "info 1/3 Round",
		"tree-parameters":  "warn 0/1",
		"leaf-path-usable": "info 0/20",
	})
	wantLines(t, report, "100 by 200 from BNAM", "300 by 600 from MODB",
		"| engine as specified: inside the payload of tag 10004 | 1 |", "| 9999, unknown | 1 |")
	// A tree that fails does not leave the denominator.
	data["trees/cut.spt"] = oak[:len(oak)/2]
	wantRows(t, audited(t, audit.SpeedTree, data, datadir.Options{}),
		map[string]string{"trees-parse": "fail 20/21 cut.spt", "trees-clean": "fail 19/21"})
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	name := "a|b `c` <script>&lt; [d](http://e) \\|\n# f\r\x1b *g* _h_ i_j www.k l@m"
	plugin := esmtest.Plugin{Game: game.Oblivion}.Bytes(esmtest.Top("TREE", treeRecord(0x800, name, "a.spt", "")))
	report := audited(t, audit.SpeedTree, fixture.Files{"Oblivion.esm": plugin}, datadir.Options{})
	wantLines(t, report, `| a\|b &#96;c&#96; &lt;script&gt;&amp;lt; \[d\](http\:\/\/e) \\\|\\n# f\\r\\x1b \*g\* `+
		`\_h\_ i_j www\.k l`+"`@`m 000800")
	if report := markdown(report); strings.ContainsAny(report, "<\r\x1b") || strings.Contains(report, "\n# f") {
		t.Errorf("markup in the report:\n%s", report)
	}
}

func ExampleSpeedTree() {
	install, err := datadir.Open(datadir.Options{Data: "../../testdata/Data"})
	if err != nil {
		panic(err)
	}
	defer install.Close()
	report, err := audit.SpeedTree(context.Background(), install, check.Options{})
	if err != nil {
		panic(err)
	}
	row := report.Row("tree-models")
	fmt.Println(row.Verdict, row.Count, "of", row.Total, row.Unit)
	// Output: pass 2 of 2 TREE records with a .spt model
}

func TestNamingTheGameIsNoPass(t *testing.T) {
	install := fixture.Must(datadir.Open(datadir.Options{Data: t.TempDir(), Game: game.SkyrimSE}))
	defer install.Close()
	if report := fixture.Must(audit.Skyrim(t.Context(), install, check.Options{})); report.Verdicts.Pass != 0 {
		t.Errorf("an empty folder gave %v", report.Verdicts)
	}
}
