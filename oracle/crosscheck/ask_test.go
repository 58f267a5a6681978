//go:build unix

package crosscheck_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/oracle/crosscheck"
)

// standIns writes shell scripts under the names of the engine's programs.
func standIns(t *testing.T, scripts map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func askAndCompare(
	t *testing.T, scripts map[string]string, dir string, opts crosscheck.EngineOptions,
) (*crosscheck.EngineAnswers, *crosscheck.Comparison) {
	t.Helper()
	answers := fixture.Must(crosscheck.AskEngine(t.Context(), standIns(t, scripts), []string{dir}, opts))
	return answers, fixture.Must(crosscheck.Files(t.Context(), []string{dir}, answers.Facts, crosscheck.Options{}))
}

const twoNodesTable = `printf '# nif_stats\ttotal=1\tclean=1\ttruncated=0\nNiNode\t2\t0\n'`

// noDrift answers the second question that nif_stats is asked about a file.
const noDrift = `test "$2" = --drift-histogram && printf '─ Drift histogram ─\nNo drift detected\n' && exit; `

func TestAnHonestEngineAgrees(t *testing.T) {
	inner := fixture.Files{"meshes/a.nif": fixture.TwoNodes(), "trees/t.spt": spttest.New().Words(1002, 1003)}
	dir := fixture.Files{
		"-a $(b); c.nif": fixture.TwoNodes(),
		"a.bsa":          inner.Archive(t, bsa.PackOptions{Game: game.Oblivion}),
		"a.esp": esmtest.Plugin{}.Bytes(esmtest.Interiors(esmtest.Interior(0x800, "Hall",
			fixture.Reference(0x801), fixture.Reference(0x802).With(esmtest.Deleted)))),
	}.Folder(t)
	answers, result := askAndCompare(t, map[string]string{
		"nif_stats":    noDrift + `test -f "$1" && ` + twoNodesTable,
		"import_probe": `printf 'Header parse OK: user_version_2 (BSVER) = 100\nparse OK: 2 blocks\n'`,
		"esm_dim8_coverage": `printf 'REC\tCELL\t1\nREC\tREFR\t2\nSUB\tCELL\tEDID\t1\t1\nSUB\tCELL\tDATA\t1\t1\n` +
			`SUB\tREFR\tNAME\t2\t2\nSUB\tREFR\tDATA\t2\t2\nGROUPS\t5\nERRORS\t0\n'`,
		"dump_cell_refs": `echo "Cell $2 (form 00000800): 1 references"`,
		"spt_walk": `test "$2" = 'trees\t.spt' && printf 'entries = 2\ntail_offset = 28\n  off 20 tag ` +
			`1002 Bare\n  off 24 tag 1003 Bare\n'`,
		"bsa_list":        `printf '%s\n' 'meshes\a.nif'`,
		"bsa_extract_one": fmt.Sprintf(`cp '%s'/"$(printf %%s "$2" | tr '\\' /)" "$3"`, inner.Folder(t)),
	}, dir, crosscheck.EngineOptions{})
	wantDifferences(t, result)
	for _, p := range answers.Programs {
		if p.Present == (p.Runs == 0) || p.Failed != 0 {
			t.Errorf("got %+v", p)
		}
	}
}

func TestAFaultyEngineNeverPasses(t *testing.T) {
	dir := fixture.Files{"a.nif": fixture.TwoNodes()}.Folder(t)
	for script, want := range map[string]string{
		strings.Replace(twoNodesTable, "NiNode", "NiCamera", 1): "2",
		`echo "it broke" >&2; exit 101`:                         "exit status 101): it broke",
		twoNodesTable + `; exit 1`:                              "exit status 1",
		twoNodesTable + `; kill -SEGV $$`:                       "segmentation fault",
		`echo hello`:                                            "printed something else",
		`exit 0`:                                                "printed something else",
		`yes`:                                                   "printed more than",
	} {
		scripts := map[string]string{"nif_stats": noDrift + script}
		_, result := askAndCompare(t, scripts, dir, crosscheck.EngineOptions{})
		if result.OK() || len(result.Differences) != 1 ||
			!strings.Contains(string(result.Differences[0].Theirs), want) {
			t.Errorf("%s: want %q, got %+v", script, want, result)
		}
	}
	_, result := askAndCompare(t, map[string]string{"nif_stats": twoNodesTable + "; sleep 3600"}, dir,
		crosscheck.EngineOptions{Timeout: 50 * time.Millisecond})
	if result.OK() || !strings.Contains(string(result.Differences[0].Theirs), "did not end within 50ms") {
		t.Errorf("a hang gave %+v", result)
	}
}

func TestWrongExtraction(t *testing.T) {
	dir := fixture.Files{
		"a.bsa": fixture.Files{"a/b.txt": []byte("right")}.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
	}.Folder(t)
	_, result := askAndCompare(t, map[string]string{"bsa_extract_one": `printf wrong > "$3"`}, dir,
		crosscheck.EngineOptions{})
	wantDifferences(t, result, "a.bsa /entries/a/b.txt/sha256 []")
	for _, script := range []string{`echo "not found" >&2`, `mkfifo "$3"`} {
		_, result = askAndCompare(t, map[string]string{"bsa_extract_one": script}, dir, crosscheck.EngineOptions{})
		wantDifferences(t, result, "a.bsa /entries/a/b.txt/failures/bsa_extract_one []")
	}
}

func TestSampleIsBoundedAndRepeatable(t *testing.T) {
	meshes := fixture.Files{
		"z.bsa": fixture.Files{"meshes/a.nif": fixture.TwoNodes()}.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
	}
	for i := range 30 {
		meshes[fmt.Sprintf("%d.nif", i)] = fixture.TwoNodes()
	}
	scripts := map[string]string{"nif_stats": noDrift + twoNodesTable}
	first, result := askAndCompare(t, scripts, meshes.Folder(t), crosscheck.EngineOptions{Sample: 4})
	second, _ := askAndCompare(t, scripts, meshes.Folder(t),
		crosscheck.EngineOptions{Sample: 4, Options: check.Options{Workers: 1}})
	if result.Files != 3 || result.NotCompared != 28 || first.Facts[2].File() != "z.bsa" ||
		!reflect.DeepEqual(first, second) {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestNoProgramIsAnError(t *testing.T) {
	_, err := crosscheck.AskEngine(t.Context(), t.TempDir(), []string{t.TempDir()}, crosscheck.EngineOptions{})
	if err == nil || !strings.Contains(err.Error(), "nif_stats") {
		t.Errorf("got %v", err)
	}
}

func TestARepeatedNameDoesNotHideALostOne(t *testing.T) {
	inner := fixture.Files{"m/a.nif": fixture.TwoNodes(), "m/b.nif": fixture.TwoNodes()}
	dir := fixture.Files{"a.bsa": inner.Archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.Folder(t)
	for _, again := range []string{`m\a.nif`, `M/A.nif`} {
		_, result := askAndCompare(t, map[string]string{"bsa_list": `printf '%s\n' 'm\a.nif' '` + again + `'`}, dir,
			crosscheck.EngineOptions{})
		wantDifferences(t, result, "a.bsa /failures/bsa_list []")
	}
}

func TestCountsThatContradictEachOther(t *testing.T) {
	dir := fixture.Files{"a.esp": esmtest.Plugin{}.Bytes(esmtest.Top("STAT", esmtest.Record("STAT", 0x800)))}.Folder(t)
	script := `printf 'TOP\tSTAT\t2\nREC\tSTAT\t1\nGROUPS\t1\nERRORS\t0\n'`
	_, result := askAndCompare(t, map[string]string{"esm_dim8_coverage": script}, dir, crosscheck.EngineOptions{})
	wantDifferences(t, result, "a.esp /failures/esm_dim8_coverage []")
}

func TestAProgramThatIsNotExecutableIsNotAbsent(t *testing.T) {
	programs := standIns(t, map[string]string{"nif_stats": twoNodesTable, "import_probe": "exit 1"})
	if err := os.Chmod(filepath.Join(programs, "import_probe"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := crosscheck.AskEngine(t.Context(), programs, []string{fixture.Files{"a.nif": fixture.TwoNodes()}.Folder(t)},
		crosscheck.EngineOptions{})
	if err == nil || !strings.Contains(err.Error(), "import_probe is there but cannot be run") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramThatAlwaysHangsIsGivenUp(t *testing.T) {
	meshes := fixture.Files{}
	for i := range 30 {
		meshes[fmt.Sprintf("%d.nif", i)] = fixture.TwoNodes()
	}
	opts := crosscheck.EngineOptions{Timeout: 50 * time.Millisecond, Options: check.Options{Workers: 1}}
	answers, result := askAndCompare(t, map[string]string{"nif_stats": "sleep 3600"}, meshes.Folder(t), opts)
	want := (crosscheck.ProgramRuns{Name: "nif_stats", Present: true, Runs: 2, Possible: 60, Failed: 2})
	if answers.Programs[0] != want || result.OK() {
		t.Errorf("got %+v", answers.Programs[0])
	}
}
