package byrokit_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
	"github.com/byrokit/byrokit/internal/testkit/niftest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
)

// TestMain lets a copy of the test program stand in for the engine's bsa_list.
func TestMain(m *testing.M) {
	if strings.HasPrefix(filepath.Base(os.Args[0]), "bsa_list") {
		fmt.Println(`meshes\a.nif`)
		return
	}
	m.Run()
}

type files = installtest.Files

func written(t *testing.T, tree files) string {
	t.Helper()
	dir := t.TempDir()
	if err := tree.Write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func quadMesh() []byte {
	b := niftest.New(game.SkyrimSE)
	b.Quad(0, "Quad", `textures\a.dds`)
	return b.Encode()
}

// copies returns n files with one content.
func copies(n int, extension string, data []byte) files {
	tree := files{}
	for i := range n {
		tree[fmt.Sprintf("trees/%d%s", i, extension)] = data
	}
	return tree
}

// standInSkyrim has the Winking Skeever and the Bannered Mare with so many references fewer than published, and the
// six NPCs in an outfit.
func standInSkyrim(fewer int, outfit uint32, model string) files {
	named, top, sub := installtest.Named, esmtest.Top, esmtest.Sub
	cell := func(id uint32, name string, n int) esmtest.Node {
		var references []esmtest.Node
		for i := range uint32(n - fewer) {
			references = append(references, esmtest.Ref(id+1+i, 0x800, [3]float32{}, [3]float32{}))
		}
		return esmtest.Interior(id, name, references...)
	}
	var npcs []esmtest.Node
	for i, name := range []string{"Saadia", "Brenuin", "Mikael", "Sinmir", "AmaundMotierreEnd", "Hulda"} {
		npcs = append(npcs, named("NPC_", 0x900+uint32(i), name, installtest.Basics(0, 1, 0), sub("RNAM", 0x810),
			sub("DOFT", outfit)))
	}
	return files{
		"Skyrim.esm": esmtest.Plugin{Flags: 1}.Bytes(
			top("STAT", named("STAT", 0x800, "Roll", esmtest.Text("MODL", model))),
			top("RACE", named("RACE", 0x810, "Nord")),
			top("ARMO", installtest.Armor(0x820, "Dress", installtest.Body, 0x830)),
			top("ARMA", installtest.Addon(0x830, "DressAA", installtest.Body, 0x810)),
			top("OTFT", named("OTFT", 0x840, "Clothes", sub("INAM", 0x820))),
			top("NPC_", npcs...),
			esmtest.Interiors(cell(0x1000, "SolitudeWinkingSkeever", 981), cell(0x2000, banneredMare, mareReferences)),
		),
		"Skyrim - Meshes0.bsa": files{"meshes/clutter/ingredients/sweetroll01.nif": quadMesh()}.Archive(game.SkyrimSE),
	}
}

// wantOutcome runs a gate on a folder. The outcome is "pass", or "skip: " or "fail: " and part of the message.
func wantOutcome(t *testing.T, g gate, data files, env map[string]string, want string) {
	t.Helper()
	dir := written(t, data)
	err := g.run(t.Context(), func(variable string) string {
		if value, ok := env[variable]; ok || variable != g.game.DataVariables()[0] {
			return value
		}
		return dir
	})
	got := "pass"
	if _, ok := errors.AsType[skipped](err); ok {
		got = "skip"
	} else if err != nil {
		got = "fail"
	}
	if outcome, cause, _ := strings.Cut(want, ": "); got != outcome || !strings.Contains(fmt.Sprint(err), cause) {
		t.Errorf("%s %s: got %s (%v), want %s", g.file, g.what, got, err, want)
	}
}

func TestGatesSkipWhatIsAbsentAndFailOnWhatIsWrong(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "nowhere")
	published := slices.Concat(archiveGates, masterGates, treeGates, cellGates, banneredMareGates, sweetrollGates)
	for _, g := range slices.Concat(published, baselineGates, liveGates(agreesWithEngine)) {
		variable := g.game.DataVariables()[0]
		wantOutcome(t, g, nil, map[string]string{variable: ""}, "skip: "+variable)
		wantOutcome(t, g, nil, map[string]string{variable: nowhere}, "fail: not a folder")
		wantOutcome(t, g, nil, nil, "skip: has no "+g.file)
	}
	for _, g := range published {
		wantOutcome(t, g, files{"Skyrim - Meshes0.bsa": []byte("junk"), g.file: []byte("junk")}, nil, "fail")
	}
}

func TestArchiveAndMasterGatesOnStandIns(t *testing.T) {
	misc := archiveGates[2]
	wantOutcome(t, misc, files{"OBLIVION - MISC.BSA": copies(115, ".xml", []byte("x")).Archive(game.Oblivion)}, nil,
		"pass")
	wantOutcome(t, misc, files{misc.file: copies(114, ".xml", []byte("x")).Archive(game.Oblivion)}, nil,
		"fail: 114, want at least 115")
	meshes := files{"a.ba2": copies(2, ".nif", quadMesh()).Archive(game.Fallout4)}
	for want, test := range map[string]gateTest{
		"pass":                ofVersion(1, archiveHolds(map[string]int{".nif": 2})),
		"fail: .btr files: 0": ofVersion(1, archiveHolds(map[string]int{".btr": 1})),
		"skip: version 8":     ofVersion(8, archiveHolds(map[string]int{".btr": 1})),
	} {
		wantOutcome(t, gate{game.Fallout4, "a.ba2", "", test}, meshes, nil, want)
	}
	const records = 11 + 2 + 981 + mareReferences
	skyrim := standInSkyrim(0, 0x840, "a.nif")
	for want, test := range map[string]gateTest{
		"pass":               masterHolds(0, records),
		"pass: ":             masterHolds(5, records+100),
		"fail: edition of 0": masterHolds(0, records-5),
		"fail: at least":     masterGates[3].test,
	} {
		wantOutcome(t, gate{game.SkyrimSE, "Skyrim.esm", "", test}, skyrim, nil, want)
	}
}

func TestTreeGatesOnStandIns(t *testing.T) {
	oak := spttest.Oak("leaf.dds")
	wantOutcome(t, treeGates[0], files{treeGates[0].file: copies(113, ".spt", oak).Archive(game.Oblivion)}, nil, "pass")
	for want, tenth := range map[string][]byte{
		"pass":                        oak,
		"fail: 9 trees, want 10":      nil,
		"fail: trees/x.spt":           oak[:len(oak)/2],
		"fail: misses a tag boundary": spttest.New().Quads(10004, 1),
		"fail: without an unknown":    oak.Words(22999, 1),
	} {
		trees := copies(9, ".spt", oak)
		if tenth != nil {
			trees["trees/x.spt"] = tenth
		}
		wantOutcome(t, treeGates[3], files{treeGates[3].file: trees.Archive(game.FalloutNV)}, nil, want)
	}
}

func TestSkyrimGatesOnStandIns(t *testing.T) {
	const roll = `clutter\ingredients\sweetroll01.nif`
	sound, faulty := standInSkyrim(0, 0x840, roll), standInSkyrim(1, 0, "absent.nif")
	meshes := files{"meshes/clutter/ingredients/sweetroll01.nif": installtest.Mesh(game.SkyrimSE, "")}
	faulty["Skyrim - Meshes0.bsa"] = meshes.Archive(game.SkyrimSE)
	for fault, g := range map[string]gate{
		"980, want at least 981": cellGates[0], "695, want at least 696": cellGates[1],
		"Hulda wears nothing": banneredMareGates[0],
		"lack their model":    banneredMareGates[1], "no textured geometry": sweetrollGates[0],
	} {
		wantOutcome(t, g, sound, nil, "pass")
		wantOutcome(t, g, faulty, nil, "fail: "+fault)
	}
	wantOutcome(t, cellGates[2], sound, nil, "fail: BleakFallsBarrow01")
	wantOutcome(t, banneredMareGates[1], standInSkyrim(600, 0x840, roll), nil, "fail: entities in")
	wantOutcome(t, banneredMareGates[1], files{"Skyrim.esm": sound["Skyrim.esm"]}, nil, "skip: Meshes0")
	wantOutcome(t, gate{game.SkyrimSE, "Skyrim - Meshes0.bsa", "", meshExtracts(sweetroll, 5, 1)}, sound, nil,
		"fail: bytes, want 5")
}

func TestBaselineGateOnStandIns(t *testing.T) {
	data := files{"Skyrim - Meshes0.bsa": files{"meshes/a.nif": niftest.New(game.SkyrimSE).
		Encode()}.Archive(game.SkyrimSE)}
	checkout := func(table string, nodes int) string {
		return written(t, files{baselineFolder + "/" + table: fmt.Appendf(nil,
			"# nif_stats per-block histogram\ttotal=1\nNiNode\t%d\t0\n", nodes)})
	}
	for want, repo := range map[string]string{
		"pass":                       checkout("skyrim_se.tsv", 1),
		"fail: ours 1, theirs 2":     checkout("skyrim_se.tsv", 2),
		"skip: has no skyrim_se.tsv": checkout("oblivion.tsv", 1),
		"fail: not a checkout":       t.TempDir(),
		"skip: BYROREDUX_REPO":       "",
	} {
		wantOutcome(t, baselineGates[3], data, map[string]string{"BYROREDUX_REPO": repo}, want)
	}
}

func TestLiveGateOnStandIns(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(self)
	if err != nil {
		t.Fatal(err)
	}
	programs, name := t.TempDir(), map[bool]string{false: "bsa_list", true: "bsa_list.exe"}[runtime.GOOS == "windows"]
	if err := os.WriteFile(filepath.Join(programs, name), program, 0o755); err != nil {
		t.Fatal(err)
	}
	g := liveGates(agreesWithEngine)[0]
	holding := func(mesh string) files {
		return files{g.file: esmtest.Plugin{Game: g.game}.Bytes(), "a.bsa": files{mesh: quadMesh()}.Archive(g.game)}
	}
	wantOutcome(t, g, holding("meshes/a.nif"), map[string]string{"BYROREDUX_BIN": programs}, "pass")
	wantOutcome(t, g, holding("meshes/b.nif"), map[string]string{"BYROREDUX_BIN": programs}, "fail: unexplained")
	wantOutcome(t, g, holding("meshes/a.nif"), map[string]string{"BYROREDUX_BIN": t.TempDir()}, "fail")
	wantOutcome(t, g, holding("meshes/a.nif"), nil, "skip: BYROREDUX_BIN")
}

func TestReaderGateOnStandIns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	g := liveGates(agreesWithReader)[0]
	data := files{g.file: esmtest.Plugin{Game: g.game, Flags: 1}.Bytes()}
	for want, slot := range map[string]string{"pass": "00", `fail: ours "00", theirs "01"`: "01"} {
		program := filepath.Join(t.TempDir(), "reader")
		script := fmt.Appendf(nil, `#!/bin/sh
test "$2" != --game || echo '{"file":"order","plugins":{"%s":{"slot":"%s"}}}'
`, g.file, slot)
		if err := os.WriteFile(program, script, 0o755); err != nil {
			t.Fatal(err)
		}
		wantOutcome(t, g, data, map[string]string{"BYROREDUX_READER": program}, want)
	}
	wantOutcome(t, g, data, nil, "skip: BYROREDUX_READER")
}
