//go:build unix

package oracle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/oracle"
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

func askAndCompare(t *testing.T, scripts map[string]string, dir string, opts oracle.EngineOptions) (*oracle.EngineAnswers, *oracle.Comparison) {
	t.Helper()
	answers := must(oracle.AskEngine(t.Context(), standIns(t, scripts), dir, opts))
	return answers, must(oracle.Crosscheck(t.Context(), dir, answers.Facts, oracle.CrosscheckOptions{}))
}

const twoNodesTable = `printf '# nif_stats\ttotal=1\tclean=1\ttruncated=0\nNiNode\t2\t0\n'`

func TestAnHonestEngineAgrees(t *testing.T) {
	inner := files{"meshes/a.nif": twoNodes(), "trees/t.spt": spttest.New().Words(1002, 1003)}
	dir := files{
		"-a $(b); c.nif": twoNodes(),
		"a.bsa":          inner.archive(t, bsa.PackOptions{Game: game.Oblivion}),
		"a.esp":          esmtest.Plugin{}.Bytes(esmtest.Interiors(esmtest.Interior(0x800, "Hall", reference(0x801), reference(0x802).With(esmtest.Deleted)))),
	}.folder(t)
	answers, result := askAndCompare(t, map[string]string{
		"nif_stats":         `test -f "$1" && ` + twoNodesTable,
		"import_probe":      `printf 'Header parse OK: user_version_2 (BSVER) = 100\nparse OK: 2 blocks\n'`,
		"esm_dim8_coverage": `printf 'REC\tCELL\t1\nREC\tREFR\t2\nSUB\tCELL\tEDID\t1\t1\nSUB\tCELL\tDATA\t1\t1\nSUB\tREFR\tNAME\t2\t2\nSUB\tREFR\tDATA\t2\t2\nGROUPS\t5\nERRORS\t0\n'`,
		"dump_cell_refs":    `echo "Cell $2 (form 00000800): 1 references"`,
		"spt_walk":          `test "$2" = 'trees\t.spt' && printf 'entries = 2\ntail_offset = 28\n  off 20 tag 1002\n  off 24 tag 1003\n'`,
		"bsa_list":          `printf '%s\n' 'meshes\a.nif'`,
		"bsa_extract_one":   fmt.Sprintf(`cp '%s'/"$(printf %%s "$2" | tr '\\' /)" "$3"`, inner.folder(t)),
	}, dir, oracle.EngineOptions{})
	wantDifferences(t, result)
	for _, p := range answers.Programs {
		if p.Present == (p.Name == "ba2_extract_one") || p.Present == (p.Runs == 0) || p.Failed != 0 {
			t.Errorf("got %+v", p)
		}
	}
}

func TestAFaultyEngineNeverPasses(t *testing.T) {
	dir := files{"a.nif": twoNodes()}.folder(t)
	for script, want := range map[string]string{
		strings.Replace(twoNodesTable, "NiNode", "NiCamera", 1): "2",
		`echo "it broke" >&2; exit 101`:                         "exit status 101): it broke",
		twoNodesTable + `; exit 1`:                              "exit status 1",
		twoNodesTable + `; kill -SEGV $$`:                       "segmentation fault",
		`echo hello`:                                            "printed something else",
		`exit 0`:                                                "printed something else",
		`yes`:                                                   "printed more than",
	} {
		_, result := askAndCompare(t, map[string]string{"nif_stats": script}, dir, oracle.EngineOptions{})
		if result.OK() || len(result.Differences) != 1 || !strings.Contains(string(result.Differences[0].Theirs), want) {
			t.Errorf("%s: want %q, got %+v", script, want, result)
		}
	}
	_, result := askAndCompare(t, map[string]string{"nif_stats": twoNodesTable + "; sleep 3600"}, dir, oracle.EngineOptions{Timeout: 50 * time.Millisecond})
	if result.OK() || !strings.Contains(string(result.Differences[0].Theirs), "did not end within 50ms") {
		t.Errorf("a hang gave %+v", result)
	}
}

func TestWrongExtraction(t *testing.T) {
	dir := files{"a.bsa": files{"a/b.txt": []byte("right")}.archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.folder(t)
	_, result := askAndCompare(t, map[string]string{"bsa_extract_one": `printf wrong > "$3"`}, dir, oracle.EngineOptions{})
	wantDifferences(t, result, "a.bsa /entries/a/b.txt/sha256 []")
	for _, script := range []string{`echo "not found" >&2`, `mkfifo "$3"`} {
		_, result = askAndCompare(t, map[string]string{"bsa_extract_one": script}, dir, oracle.EngineOptions{})
		wantDifferences(t, result, "a.bsa /entries/a/b.txt/failures/bsa_extract_one []")
	}
}

func TestSampleIsBoundedAndRepeatable(t *testing.T) {
	meshes := files{"z.bsa": files{"meshes/a.nif": twoNodes()}.archive(t, bsa.PackOptions{Game: game.SkyrimSE})}
	for i := range 30 {
		meshes[fmt.Sprintf("%d.nif", i)] = twoNodes()
	}
	scripts := map[string]string{"nif_stats": twoNodesTable}
	first, result := askAndCompare(t, scripts, meshes.folder(t), oracle.EngineOptions{Sample: 4})
	second, _ := askAndCompare(t, scripts, meshes.folder(t), oracle.EngineOptions{Sample: 4, Options: oracle.Options{Workers: 1}})
	if result.Files != 4 || result.NotCompared != 27 || first.Facts[3].File() != "z.bsa" || !reflect.DeepEqual(first, second) {
		t.Errorf("got %+v, then %+v", first, second)
	}
}

func TestNoProgramIsAnError(t *testing.T) {
	if _, err := oracle.AskEngine(t.Context(), t.TempDir(), t.TempDir(), oracle.EngineOptions{}); err == nil || !strings.Contains(err.Error(), "nif_stats") {
		t.Errorf("got %v", err)
	}
}

func TestARepeatedNameDoesNotHideALostOne(t *testing.T) {
	inner := files{"m/a.nif": twoNodes(), "m/b.nif": twoNodes()}
	dir := files{"a.bsa": inner.archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.folder(t)
	for _, again := range []string{`m\a.nif`, `M/A.nif`} {
		_, result := askAndCompare(t, map[string]string{"bsa_list": `printf '%s\n' 'm\a.nif' '` + again + `'`}, dir, oracle.EngineOptions{})
		wantDifferences(t, result, "a.bsa /failures/bsa_list []")
	}
}

func TestCountsThatContradictEachOther(t *testing.T) {
	dir := files{"a.esp": esmtest.Plugin{}.Bytes(esmtest.Top("STAT", esmtest.Record("STAT", 0x800)))}.folder(t)
	script := `printf 'TOP\tSTAT\t2\nREC\tSTAT\t1\nGROUPS\t1\nERRORS\t0\n'`
	_, result := askAndCompare(t, map[string]string{"esm_dim8_coverage": script}, dir, oracle.EngineOptions{})
	wantDifferences(t, result, "a.esp /failures/esm_dim8_coverage []")
}

func TestAProgramThatIsNotExecutableIsNotAbsent(t *testing.T) {
	programs := standIns(t, map[string]string{"nif_stats": twoNodesTable, "import_probe": "exit 1"})
	if err := os.Chmod(filepath.Join(programs, "import_probe"), 0o644); err != nil {
		t.Fatal(err)
	}
	_, err := oracle.AskEngine(t.Context(), programs, files{"a.nif": twoNodes()}.folder(t), oracle.EngineOptions{})
	if err == nil || !strings.Contains(err.Error(), "import_probe is there but cannot be run") {
		t.Errorf("got %v", err)
	}
}

func TestAProgramThatAlwaysHangsIsGivenUp(t *testing.T) {
	meshes := files{}
	for i := range 30 {
		meshes[fmt.Sprintf("%d.nif", i)] = twoNodes()
	}
	opts := oracle.EngineOptions{Timeout: 50 * time.Millisecond, Options: oracle.Options{Workers: 1}}
	answers, result := askAndCompare(t, map[string]string{"nif_stats": "sleep 3600"}, meshes.folder(t), opts)
	if want := (oracle.ProgramRuns{Name: "nif_stats", Present: true, Runs: 2, Possible: 30, Failed: 2}); answers.Programs[0] != want || result.OK() {
		t.Errorf("got %+v", answers.Programs[0])
	}
}
