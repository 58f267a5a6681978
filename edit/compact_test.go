package edit_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/edit"
	"github.com/byrokit/byrokit/esm"
	"github.com/byrokit/byrokit/esm/document"
	"github.com/byrokit/byrokit/esm/schema"
	"github.com/byrokit/byrokit/game"
	et "github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/installtest"
)

const own = 0x01000000 // the index of Mod.esp, in itself and in its dependents

// withBase adds an empty Base.esm to files that lack one.
func withBase(g game.Game, files fixture.Files) fixture.Files {
	if files["Base.esm"] == nil {
		files["Base.esm"] = et.Plugin{Game: g, Flags: 1}.Bytes()
	}
	return files
}

func tryCompact(t *testing.T, g game.Game, files fixture.Files) (*edit.Compaction, error) {
	t.Helper()
	return edit.Compact(t.Context(), openData(t, g, withBase(g, files)), "Mod.esp", "")
}

// compactMod returns the report on Mod.esp, and the files that it plans.
func compactMod(t *testing.T, g game.Game, files fixture.Files) (*edit.Compaction, fixture.Files) {
	t.Helper()
	report, err := tryCompact(t, g, files)
	if err != nil {
		t.Fatal(err)
	}
	return report, planned(report.Plan)
}

func formList(id uint32, name string, entries ...uint32) et.Node {
	var fields []et.Field
	for _, entry := range entries {
		fields = append(fields, et.Sub("LNAM", entry))
	}
	return named("FLST", id, name, fields...)
}

// manyKeywords returns a group of keywords with the IDs from first on.
func manyKeywords(first uint32, count int) et.Node {
	var records []et.Node
	for i := range uint32(count) {
		records = append(records, et.Record("KYWD", first+i))
	}
	return et.Top("KYWD", records...)
}

func TestCompactRewritesLinksAndLabelsButNoNumber(t *testing.T) {
	report, out := compactMod(t, game.SkyrimSE, fixture.Files{
		"Base.esm": et.Plugin{Flags: 1}.Bytes(et.Top("MISC", named("MISC", 0x5000, "Pot"))),
		"Mod.esp": onBase().Bytes(
			et.Top("MISC", named("MISC", own|0x800, "Fits"), named("MISC", 0x5000, "Pot"),
				named("MISC", own|0x5000, "Pan", et.Sub("DATA", own|0x5000, 1.0)).With(et.Compressed)),
			et.Interiors(et.Interior(own|0x5001, "Hall", et.Ref(own|0x5002, own|0x5000, origin, origin))),
			et.Top("FLST", formList(own|0xFFF, "All", own|0x800, own|0x5000, 0x5000, 0))),
	})
	mod := pluginIn(t, game.SkyrimSE, out, "Mod.esp")
	wantList(t, "records", keysIn(mod),
		"000800:Mod.esp", "005000:Base.esm", "000801:Mod.esp", "000802:Mod.esp", "000803:Mod.esp", "000FFF:Mod.esp")
	if got := fmt.Sprint(report.Renumbered[0]); len(report.Renumbered) != 3 || got != "{005000:Mod.esp 000801:Mod.esp MISC Pan}" {
		t.Errorf("renumbered: %v", report.Renumbered)
	}
	wantValues(t, mod, "Pan", "data.value", fmt.Sprint(own|0x5000))
	wantValues(t, mod, "000803:Mod.esp", "base", "000801:Mod.esp")
	list := fixture.Must(wantValues(t, mod, "All").Data())
	want := slices.Concat(et.Sub("LNAM", own|0x800), et.Sub("LNAM", own|0x801), et.Sub("LNAM", 0x5000), et.Sub("LNAM", 0))
	if !bytes.HasSuffix(list, want) {
		t.Errorf("the list is %q", list)
	}
	wantGroup(t, mod, "000803:Mod.esp", esm.GroupCellTemporary, own|0x802)
	wantGroup(t, mod, "000802:Mod.esp", esm.GroupInteriorSubBlock, 5) // 0x802 is 2050
	if mod.Header.Flags != 0x200 {
		t.Errorf("the header has the flags %v", mod.Header.Flags)
	}
	wantWarning(t, report.Warnings, edit.WarnSaves, "start a new game")
	wantWarning(t, report.Warnings, edit.WarnNewCells, "1 cell")
}

func TestTheLightRangeFollowsTheGameAndTheHeader(t *testing.T) {
	for _, c := range []struct {
		game    game.Game
		version float32
		room    int
		lowID   string
	}{
		{game.SkyrimSE, 1.7, 2048, "000800"},
		{game.SkyrimSE, 1.71, 4096, "000123"},
		{game.Fallout4, 0.95, 2048, "000800"},
		{game.Fallout4, 1, 4095, "000123"},
	} {
		t.Run(fmt.Sprint(c.game, c.version), func(t *testing.T) {
			header := et.Plugin{Game: c.game, Version: c.version, Masters: []string{"Base.esm"}}
			_, out := compactMod(t, c.game, fixture.Files{"Mod.esp": header.Bytes(manyKeywords(own|0x123, 1))})
			wantList(t, "a low ID", keysIn(pluginIn(t, c.game, out, "Mod.esp")), c.lowID+":Mod.esp")

			_, out = compactMod(t, c.game, fixture.Files{"Mod.esp": header.Bytes(manyKeywords(own|0x2000, c.room))})
			keys := slices.Compact(slices.Sorted(slices.Values(keysIn(pluginIn(t, c.game, out, "Mod.esp")))))
			if len(keys) != c.room || keys[len(keys)-1] != "000FFF:Mod.esp" {
				t.Errorf("a full plugin has %d IDs, up to %s", len(keys), keys[len(keys)-1])
			}

			_, err := tryCompact(t, c.game, fixture.Files{"Mod.esp": header.Bytes(manyKeywords(own|0x2000, c.room+3))})
			wantError(t, err, nil, ", 3 too many")
			if fault, _ := errors.AsType[*edit.RoomError](err); (fault.LaterVersion != 0) != (c.room == 2048) {
				t.Errorf("the later version is %v", fault.LaterVersion)
			}
		})
	}
}

func TestAnOlderDependentGetsNoLowID(t *testing.T) {
	files := fixture.Files{
		"Mod.esp":   et.Plugin{Version: 1.71, Masters: []string{"Base.esm"}}.Bytes(manyKeywords(own|0x2000, 3000)),
		"Patch.esp": onBase("Mod.esp").Bytes(manyKeywords(own|0x2000+2999, 1)),
	}
	_, out := compactMod(t, game.SkyrimSE, files)
	wantList(t, "the override", keysIn(pluginIn(t, game.SkyrimSE, out, "Patch.esp")), "000800:Mod.esp")

	files["Patch.esp"] = onBase("Mod.esp").Bytes(manyKeywords(own|0x2000, 2049))
	_, err := tryCompact(t, game.SkyrimSE, files)
	wantError(t, err, nil, "Patch.esp", "version 1.71")
}

func TestCompactRewritesTheDependentsThatUseANewID(t *testing.T) {
	user := func(entry uint32) []byte {
		return onBase("Mod.esp").Bytes(et.Top("FLST", formList(0x02005000, "Mine", entry)))
	}
	report, out := compactMod(t, game.SkyrimSE, fixture.Files{
		"plugins.txt":  []byte("*Base.esm\n*Mod.esp\n*Active.esp\n*Unmoved.esp\n*Other.esp\nInactive.esp\n"),
		"Mod.esp":      onBase().Bytes(et.Top("FLST", formList(own|0x800, "Fits"), formList(own|0x5000, "Moves"))),
		"Active.esp":   user(own | 0x5000),
		"Inactive.esp": user(own | 0x5000),
		"Unmoved.esp":  user(own | 0x800),
		"Other.esp":    onBase().Bytes(et.Top("FLST", formList(own|0x5000, "Its own", own|0x5000))),
	})
	wantList(t, "files", slices.Collect(maps.Keys(out)), "Mod.esp", "Active.esp", "Inactive.esp")
	for _, name := range report.Dependents {
		if !bytes.Equal(out[name], user(own|0x801)) {
			t.Errorf("%s is %q", name, out[name])
		}
	}
	wantWarning(t, report.Warnings, edit.WarnInactive, "Inactive.esp")
}

func TestStarfieldNumbersALightMasterApart(t *testing.T) {
	plugin := func(masters ...string) et.Plugin { return et.Plugin{Game: game.Starfield, Flags: 1, Masters: masters} }
	_, out := compactMod(t, game.Starfield, fixture.Files{
		"Starfield.esm": plugin().Bytes(),
		"Mod.esp":       plugin("Starfield.esm").Bytes(et.Top("FLST", formList(own|0x5000, "List"))),
		"Patch.esm":     plugin("Starfield.esm", "Mod.esp").Bytes(et.Top("FLST", formList(0x02000900, "Mine", own|0x5000))),
	})
	// The dependent's own index counts its full masters, of which it now has one fewer.
	want := plugin("Starfield.esm", "Mod.esp").Bytes(et.Top("FLST", formList(0x01000900, "Mine", 0xFE000800)))
	if !bytes.Equal(out["Patch.esm"], want) {
		t.Errorf("the dependent is\n%q, want\n%q", out["Patch.esm"], want)
	}
	if flags := pluginIn(t, game.Starfield, out, "Mod.esp").Header.Flags; flags != 0x101 {
		t.Errorf("the header has the flags %v", flags)
	}
}

func TestCompactWritesTheFilesThatGoByIDs(t *testing.T) {
	const (
		heads  = "meshes/actors/character/facegendata/facegeom/Mod.esp/"
		tints  = "textures/actors/character/facegendata/facetint/Mod.esp/"
		voices = "sound/voice/mod.esp/male/"
	)
	head := func(id string) []byte {
		return installtest.Mesh(game.SkyrimSE, "", `Data\Textures\Actors\Character\FaceGenData\FaceTint\MOD.esp\`+id+".dds")
	}
	quest := func(id uint32, flags uint16) et.Node {
		return named("QUST", id, fmt.Sprint("Quest", id), et.Sub("DNAM", flags, make([]byte, 10)))
	}
	report, out := compactMod(t, game.SkyrimSE, fixture.Files{
		"Mod.esp": onBase().Bytes(
			et.Top("NPC_", named("NPC_", own|0x900, "Stays"), named("NPC_", own|0x5000, "Cook")),
			et.Top("DIAL", named("DIAL", own|0x5001, "Hello"), et.Group(7, own|0x5001, et.Record("INFO", own|0x5002))),
			et.Top("QUST", quest(own|0x5003, 1), quest(own|0x5004, 0))),
		"Mod.bsa": installtest.Files{
			voices + "cook_hello_00005002_1.fuz": []byte("hello"), voices + "cook_hello_00005002_2.lip": []byte("lips"),
		}.Archive(game.SkyrimSE),
		"Seq/Mod.seq":            et.Pack(own | 0x4444),
		heads + "00005000.NIF":   head("00005000"),
		heads + "00000900.nif":   head("00000900"),
		tints + "00005000.dds":   []byte("tint"),
		"Scripts/CookScript.pex": []byte("...MOD.ESP..."),
	})
	want := fixture.Files{
		"mod.esp": out["Mod.esp"], "seq/mod.seq": et.Pack(own | 0x803),
		strings.ToLower(heads) + "00000800.nif": head("00000800"), strings.ToLower(tints) + "00000800.dds": []byte("tint"),
		voices + "cook_hello_00000802_1.fuz": []byte("hello"), voices + "cook_hello_00000802_2.lip": []byte("lips"),
	}
	for name, data := range out {
		if !bytes.Equal(data, want[strings.ToLower(name)]) {
			t.Errorf("%s is %q", name, data)
		}
	}
	if len(out) != len(want) || len(report.Renamed) != 4 {
		t.Errorf("wrote %q, renamed %v", slices.Collect(maps.Keys(out)), report.Renamed)
	}
	wantGroup(t, pluginIn(t, game.SkyrimSE, out, "Mod.esp"), "000802:Mod.esp", esm.GroupTopicChildren, own|0x801)
	wantWarning(t, report.Warnings, edit.WarnScripts, "CookScript.pex")
}

func TestCompactRefusesWhatItCannotKeep(t *testing.T) {
	odd := func(id uint32, inside int) et.Node {
		return et.Top("MISC", named("MISC", id, "Pan", et.Sub("ZZZZ", "x", inside)))
	}
	mod := onBase().Bytes(odd(own|0x5000, own|0x4000))
	compactMod(t, game.SkyrimSE, fixture.Files{"Mod.esp": mod}) // no record has that number

	_, err := tryCompact(t, game.SkyrimSE, fixture.Files{"Mod.esp": onBase().Bytes(odd(own|0x5000, own|0x5000))})
	wantError(t, err, document.ErrUndecoded, "MISC 005000:Mod.esp")

	patch := onBase("Mod.esp").Bytes(odd(0x02000800, own|0x5000))
	_, err = tryCompact(t, game.SkyrimSE, fixture.Files{"Mod.esp": mod, "Patch.esp": patch})
	wantError(t, err, document.ErrUndecoded, "MISC 000800:Patch.esp")

	for _, size := range []int{len(patch) - 1, 30} {
		_, err = tryCompact(t, game.SkyrimSE, fixture.Files{"Mod.esp": mod, "Patch.esp": patch[:size]})
		wantError(t, err, nil, "Patch.esp")
	}
	_, err = tryCompact(t, game.SkyrimSE, fixture.Files{"Mod.esp": mod, "Mod.bsa": []byte("BSA\x00damaged")})
	wantError(t, err, nil, "Mod.bsa")

	_, err = tryCompact(t, game.Skyrim, fixture.Files{"Mod.esp": et.Plugin{Game: game.Skyrim}.Bytes()})
	wantError(t, err, errors.ErrUnsupported, "no light plugins")
}

// randomInstall returns Base.esm, Mod.esp and Patch.esp. Their records have distinct editor IDs and link at random to
// one another, and some to an ID that no record has.
func randomInstall(random *rand.Rand, g game.Game) fixture.Files {
	files, names := fixture.Files{}, []string{"Base.esm", "Mod.esp", "Patch.esp"}
	var targets, overrides []uint32
	for index, name := range names {
		var ids []uint32
		for _, step := range random.Perm(64)[:40] { // many IDs share their last three digits
			ids = append(ids, uint32(index<<24|step/16<<12|0x800+step%16))
		}
		targets = append(targets, ids...)
		pick := func() uint32 { return targets[random.IntN(len(targets))] }
		label := func(id uint32) string { return fmt.Sprintf("R%08X", id) }
		var lists, cells []et.Node
		overrides = append(overrides, ids[:3]...)
		for _, id := range slices.Concat(overrides, ids[3:10]) {
			lists = append(lists, formList(id, label(id), pick(), pick(), 0, pick()).With(et.Compressed*random.Uint32N(2)))
		}
		for three := range slices.Chunk(ids[10:34], 3) { // the last six have no record
			place := func(id uint32) et.Node {
				return et.Ref(id, pick(), origin, origin, et.Text("EDID", label(id)), et.Sub("XESP", pick(), 0))
			}
			cells = append(cells, et.Interior(three[0], label(three[0]), place(three[1]).With(et.Persistent), place(three[2])))
		}
		files[name] = et.Plugin{Game: g, Masters: names[:index]}.Bytes(et.Interiors(cells...), et.Top("FLST", lists...))
	}
	return files
}

// linksByName says, for each version of each record, which editor IDs its links and its cell have in the load order.
func linksByName(t *testing.T, g game.Game, files fixture.Files) map[string][]string {
	order := fixture.Must(openData(t, g, files).Order(t.Context()))
	nameOf := func(id esm.FormID) string {
		form, found := order.Winner(id)
		if !found {
			return "nothing"
		}
		var decoded schema.Record
		form.Plugin.Decoder().Decode(fixture.Must(form.Read()), &decoded)
		return decoded.Root().Get("editor_id").Text()
	}
	links := map[string][]string{}
	for _, plugin := range order.Plugins() {
		parsed := pluginIn(t, g, files, plugin.Name)
		for record := range parsed.Records() {
			id := plugin.Resolve(record.FormID)
			form, _ := order.Winner(id)
			targets := []string{nameOf(form.Cell())}
			for link := range fixture.Must(record.Decode()).Root().Links() {
				targets = append(targets, nameOf(plugin.Resolve(esm.FormID(link.Int()))))
			}
			links[plugin.Name+" "+nameOf(id)] = targets
		}
	}
	return links
}

func TestCompactingKeepsTheTargetOfEveryLink(t *testing.T) {
	t.Parallel()
	for seed := range uint64(20) {
		g := []game.Game{game.SkyrimSE, game.Fallout4}[seed%2]
		files := randomInstall(rand.New(rand.NewPCG(seed, 18)), g)
		before := linksByName(t, g, files)
		report, out := compactMod(t, g, files)
		maps.Copy(files, out)
		after := linksByName(t, g, files)
		if len(report.Renumbered) == 0 || len(before) < 100 || len(after) != len(before) {
			t.Fatalf("seed %d: %d renumbered; %d records, then %d", seed, len(report.Renumbered), len(before), len(after))
		}
		for record, want := range before {
			if !slices.Equal(after[record], want) {
				t.Errorf("seed %d: %s leads to %v, not %v", seed, record, after[record], want)
			}
		}
		for _, moved := range report.Renumbered {
			if moved.Old.Object <= 0xFFF || moved.New.Object > 0xFFF {
				t.Errorf("seed %d: %s becomes %s", seed, moved.Old, moved.New)
			}
		}
		if _, again := compactMod(t, g, files); len(again) != 1 || !bytes.Equal(again["Mod.esp"], files["Mod.esp"]) {
			t.Errorf("seed %d: compacting again changes something", seed)
		}
	}
}

func TestCompactWarnsOfOldIDsInScriptNumbers(t *testing.T) {
	const moves, stays = own | 0x5000, own | 0x800
	scripted := func(name string, id uint32, value string) []byte {
		masters := "{file: Base.esm}"
		if name != "Mod.esp" {
			masters += ", {file: Mod.esp}"
		}
		text := fmt.Sprintf(`{byrokit_plugin: 1, game: fo4, name: %s, header: {fields: {masters: [%s]}}, records: [
			{type: KYWD, key: "005000:Mod.esp"}, {type: KYWD, key: "000800:Mod.esp"},
			{type: MISC, key: "000801:%[1]s", fields: {editor_id: Pan, papyrus: {version: 6, object_format: 2,
			 scripts: [{name: S, properties: [%[3]s]}]}}}]}`, name, masters, fmt.Sprintf(value, id))
		return fixture.Must(fixture.Must(document.ParseYAML(t.Context(), []byte(text))).Bytes())
	}
	isAboutNumbers := func(w diag.Warning) bool { return w.Code == edit.WarnScriptNumber }
	for _, value := range []string{
		"{name: Topic, type: int, value: %d}",
		"{name: Topic, type: int-array, value: 7 %d}",
		"{name: All, type: struct-array, value: [[{name: Topic, type: int, value: %d}]]}",
	} {
		report, _ := compactMod(t, game.Fallout4, fixture.Files{"Mod.esp": scripted("Mod.esp", stays, value)})
		if slices.ContainsFunc(report.Warnings, isAboutNumbers) {
			t.Errorf("%s: %v", value, report.Warnings)
		}
		report, _ = compactMod(t, game.Fallout4, fixture.Files{
			"Mod.esp": scripted("Mod.esp", moves, value), "Patch.esp": scripted("Patch.esp", moves, value),
		})
		for _, name := range []string{"Mod.esp", "Patch.esp"} {
			wantWarning(t, report.Warnings, edit.WarnScriptNumber,
				"Topic of MISC Pan 000801:"+name+", where 16797696 was 005000:Mod.esp and that is now 000802:Mod.esp")
		}
	}
}
