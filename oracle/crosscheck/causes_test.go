package crosscheck_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/nif/block"
	"github.com/byrokit/byrokit/oracle/crosscheck"
)

// wantCause checks that a line with the engine's value in place of %s is explained, and one with another value is not.
func wantCause(t *testing.T, dir string, opts check.Options, line, engine, other string, want crosscheck.Cause) {
	t.Helper()
	for value, causes := range map[string][]crosscheck.Cause{engine: {want}, other: {}} {
		result := fixture.Must(crosscheck.Files(t.Context(), []string{dir}, factsFrom(fmt.Sprintf(line, value)),
			crosscheck.Options{Options: opts}))
		if len(result.Differences) != 1 || !slices.Equal(result.Differences[0].Causes, causes) {
			t.Errorf("with %s: got %q, want one difference with %v", value, summary(result), causes)
		}
	}
	if want.Explanation() == "" {
		t.Errorf("%s has no explanation", want)
	}
}

func TestLossyNames(t *testing.T) {
	inner := fixture.Files{"a/täst.txt": []byte("1"), "a/töst.txt": []byte("2"), "a/test.txt": []byte("3")}
	dir := fixture.Files{"a.bsa": inner.Archive(t, bsa.PackOptions{Game: game.Skyrim})}.Folder(t)
	wantCause(t, dir, check.Options{}, `{"file":"a.bsa","entry_count":%s}`, "2", "1", "lossy-names")
}

func TestLossyTextureNamesOfATree(t *testing.T) {
	dir := fixture.Files{"a.spt": spttest.New().Text(2000, "\xe4.dds")}.Folder(t)
	wantCause(t, dir, check.Options{}, `{"file":"a.spt","bark_textures":["%s.dds"]}`, "ï¿½", "a", "lossy-names")
	wantCause(t, dir, check.Options{}, `{"file":"a.spt","payloads":{"20":"%s2e646473"}}`, "07000000efbfbd",
		"0500000061", "lossy-names")
}

func TestSizeBit31(t *testing.T) {
	packed := fixture.Files{"a/b.txt": []byte("\x02abcde")}.Archive(t,
		bsa.PackOptions{Game: game.Skyrim, Uncompressed: true})
	archive := fixture.Must(bsa.NewArchive(bytes.NewReader(packed), int64(len(packed)), bsa.Options{}))
	packed[archive.Entry(0).RecordOffset()+11] |= 0x80
	wantCause(t, fixture.Files{"a.bsa": packed}.Folder(t), check.Options{},
		`{"file":"a.bsa","entries":{"a/b.txt":{"size":%s}}}`, "3", "4", "size-bit-31")

	packed[archive.Entry(0).Offset()] = 200 // as the length of a name, more than the entry holds
	refused := factsFrom(`{"file":"a.bsa","entries":{"a/b.txt":{"error":"too short"}}}`)
	dir := fixture.Files{"a.bsa": packed}.Folder(t)
	wantDifferences(t, fixture.Must(crosscheck.Files(t.Context(), []string{dir}, refused, crosscheck.Options{})),
		"a.bsa /entries/a/b.txt/error [size-bit-31]")
}

func TestMorrowindArchive(t *testing.T) {
	dir := fixture.Files{"a.bsa": []byte("\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00")}.Folder(t)
	wantCause(t, dir, check.Options{}, `{"file":"a.bsa","failures":{"bsa_list":"%s"}}`, "not a BSA file",
		"did not end within 2m0s", "morrowind-archive")
}

func TestNamelessArchive(t *testing.T) {
	packed := fixture.Files{"a/b.txt": []byte("b")}.Archive(t, bsa.PackOptions{Game: game.Fallout4})
	clear(packed[16:24])
	wantCause(t, fixture.Files{"a.ba2": packed}.Folder(t), check.Options{},
		`{"file":"a.ba2","meshes":{"failures":{"nif_stats":"%s"}}}`,
		"open BA2: failed to fill whole buffer", "killed", "nameless-archive")
}

func TestRecordChecksum(t *testing.T) {
	stat := func(id uint32) esmtest.Node { return esmtest.Record("STAT", id, esmtest.Text("EDID", "A")) }
	first := esmtest.Plugin{}.Bytes(esmtest.Top("STAT", stat(0x800).With(esmtest.Compressed)))
	plugin := esmtest.Plugin{}.Bytes(esmtest.Top("STAT", stat(0x800).With(esmtest.Compressed), stat(0x801),
		stat(0x802)))
	plugin[len(first)-1]++
	wantCause(t, fixture.Files{"a.esp": plugin}.Folder(t), check.Options{}, `{"file":"a.esp","record_count":%s}`, "1",
		"2", "record-checksum")
}

func TestTreeDictionary(t *testing.T) {
	dir := fixture.Files{"a.spt": spttest.New().Words(10000).Quads(10002, 1).Words(10001, 15000, 15001)}.Folder(t)
	const line = `{"file":"a.spt","stop_offset":%s}`
	wantCause(t, dir, check.Options{}, line, "33", "34", "spt-dictionary") // one byte of the quad's 32
	wantCause(t, dir, check.Options{}, line, "68", "64", "spt-dictionary") // at the first tag above 13999
}

func TestMeshCauses(t *testing.T) {
	morrowind := nif.Version{File: 0x04000002}
	keys := nif.New(nif.VersionOf(game.SkyrimSE))
	keys.Add(&block.NiFloatData{Data: block.KeyGroup[float32]{Keys: make([]block.Key[float32], 2)}})
	dir := fixture.Files{
		"effect.nif": fixture.MeshOf(morrowind, "NiNode", "NiTextureEffect", "NiNode", "NiNode"),
		"vis.nif":    fixture.MeshOf(morrowind, "NiNode", "NiVisData", "NiNode"),
		"body.nif":   fixture.MeshOf(nif.VersionOf(game.Fallout4), "NiNode", "bhkRigidBodyT"),
		"keys.nif":   fixture.Must(keys.Bytes()),
	}.Folder(t)
	wantCause(t, dir, check.Options{}, `{"file":"effect.nif","block_count":%s}`, "2", "3", "morrowind-blocks")
	wantCause(t, dir, check.Options{}, `{"file":"vis.nif","block_count":%s}`, "1", "2", "missing-block-type")
	wantCause(t, dir, check.Options{}, `{"file":"body.nif","meshes":{"unknown_blocks":%s}}`, "1", "2", "fo4-rigid-body")
	wantCause(t, dir, check.Options{}, `{"file":"keys.nif","meshes":{"unknown_blocks":%s}}`, "1", "2", "key-type-zero")
}

// orderOf opens plugins in the order of their names.
func orderOf(t *testing.T, g game.Game, plugins fixture.Files) (string, check.Options) {
	t.Helper()
	plugins["plugins.txt"] = []byte("*" + strings.Join(slices.Sorted(maps.Keys(plugins)), "\n*"))
	dir := plugins.Folder(t)
	install := fixture.Must(datadir.Open(datadir.Options{
		Data: dir, Game: g, PluginList: filepath.Join(dir, "plugins.txt"),
	}))
	t.Cleanup(func() { _ = install.Close() })
	return dir, check.Options{Install: install}
}

func idsHash(ids ...any) string { return fmt.Sprintf("%x", sha256.Sum256(esmtest.Pack(ids...))) }

func TestDeletedReference(t *testing.T) {
	dir, opts := orderOf(t, game.SkyrimSE, fixture.Files{
		"A.esm": esmtest.Plugin{}.Bytes(esmtest.Interiors(esmtest.Interior(0x800, "Hall", fixture.Reference(0x810),
			fixture.Reference(0x811), fixture.Reference(0x812)))),
		"B.esp": esmtest.Plugin{Masters: []string{"A.esm"}}.Bytes(esmtest.Interiors(
			esmtest.Interior(0x800, "Hall", fixture.Reference(0x810).With(esmtest.Deleted)),
			esmtest.Interior(0x01000800, "Loft", fixture.Reference(0x811)))),
	})
	wantCause(t, dir, opts, `{"file":"plugins.txt","format":"order","cells":{"00000800":{"references":%s}}}`, "3", "2",
		"deleted-reference")
}

func TestMasterIndex(t *testing.T) {
	dir, opts := orderOf(t, game.SkyrimSE, fixture.Files{
		"A.esm": esmtest.Plugin{}.Bytes(),
		"B.esp": esmtest.Plugin{Masters: []string{"A.esm"}}.Bytes(esmtest.Top("STAT",
			esmtest.Record("STAT", 0x05000800))),
	})
	wantCause(t, dir, opts, `{"file":"plugins.txt","format":"order","plugins":{"B.esp":{"form_ids_sha256":"%s"}}}`,
		idsHash(0x05000800), idsHash(0x02000800), "master-index")
}

func TestStarfieldScales(t *testing.T) {
	const master, small = 0x1, 0x100
	dir, opts := orderOf(t, game.Starfield, fixture.Files{
		"A.esm": esmtest.Plugin{Game: game.Starfield, Flags: master}.Bytes(),
		"B.esm": esmtest.Plugin{Game: game.Starfield,
			Flags: master | small}.Bytes(esmtest.Top("STAT", esmtest.Record("STAT", 0x800))),
	})
	wantCause(t, dir, opts, `{"file":"plugins.txt","format":"order","plugins":{"B.esm":{"form_ids_sha256":"%s"}}}`,
		idsHash(0x01000800), idsHash(0x02000800), "starfield-scales")
}

func TestTwoCausesInOneTotal(t *testing.T) {
	inner := fixture.Files{
		"meshes/body.nif": fixture.MeshOf(nif.VersionOf(game.Fallout4), "NiNode", "bhkRigidBody"),
		"meshes/vis.nif":  fixture.MeshOf(nif.VersionOf(game.Fallout4), "BSFadeNode", "NiVisData"),
		"meshes/idle.kf":  fixture.TwoNodes(),
	}
	dir := fixture.Files{
		"Fallout4 - Meshes.ba2": inner.Archive(t, bsa.PackOptions{Game: game.Fallout4}),
		"meshes/mod.nif":        fixture.TwoNodes(),
	}.Folder(t)
	baseline := fixture.Must(crosscheck.ReadBaseline(strings.NewReader(
		"# table\ttotal=2\nNiNode\t2\t0\nNiVisData\t0\t1\nbhkRigidBody\t0\t1\n")))
	name := filepath.Base(dir)
	wantDifferences(t, fixture.Must(crosscheck.CompareBaseline(t.Context(), dir, baseline, crosscheck.Options{})),
		name+" /meshes/unknown/NiVisData [missing-block-type]",
		name+" /meshes/unknown/bhkRigidBody [fo4-rigid-body]",
		name+" /meshes/unknown_blocks [fo4-rigid-body missing-block-type]")
}

func TestTheLevelOfAnNPC(t *testing.T) {
	const line = `{"file":"a.esm","forms":{"00000800":{"health_offset":0,"level":%s}}}`
	withConfig := func(g game.Game, config ...any) string {
		npc := esmtest.Record("NPC_", 0x800, esmtest.Sub("ACBS", config...))
		return fixture.Files{"a.esm": esmtest.Plugin{Game: g}.Bytes(esmtest.Top("NPC_", npc))}.Folder(t)
	}
	starfield := withConfig(game.Starfield, 0, int16(0), int16(30), make([]byte, 8))
	wantCause(t, starfield, check.Options{Game: game.Starfield}, line, "1", "2", "short-subrecords")

	// In Oblivion a level can be an offset from the player's.
	oblivion := withConfig(game.Oblivion, 0, make([]byte, 6), int16(-2), make([]byte, 4))
	theirs := factsFrom(fmt.Sprintf(line, "-2"))
	wantDifferences(t, fixture.Must(crosscheck.Files(t.Context(), []string{oblivion}, theirs, crosscheck.Options{})))
}
