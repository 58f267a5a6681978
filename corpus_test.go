package byrokit_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/oracle/crosscheck"
	"github.com/byrokit/byrokit/oracle/facts"
)

func load[T any](t *testing.T, path string, read func(io.Reader) (T, error)) T {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	loaded, err := read(file)
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return loaded
}

// compareWith compares a folder with facts, and fails on anything that is unexplained or missing.
func compareWith(t *testing.T, dir string, theirs []facts.Facts, opts crosscheck.Options) *crosscheck.Comparison {
	t.Helper()
	result, err := crosscheck.Files(t.Context(), []string{dir}, theirs, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range result.Differences {
		if len(d.Causes) == 0 {
			t.Errorf("%s %s: ours %s, theirs %s", d.File, d.Field, d.Ours, d.Theirs)
		}
	}
	if !result.OK() || result.Files != len(theirs) {
		t.Errorf("compared %d of %d files; missing: %q", result.Files, len(theirs), result.Missing)
	}
	return result
}

func causesOf(result *crosscheck.Comparison) (causes []crosscheck.Cause) {
	for _, count := range result.Causes {
		causes = append(causes, count.Cause)
	}
	return causes
}

func checked(t *testing.T, path string) *check.Report {
	t.Helper()
	report, err := check.Files(t.Context(), []string{path}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestCorpusAgreesWithIndependentReaders(t *testing.T) {
	theirs := load(t, corpus.Path(t, "expected", "reference.jsonl"), facts.Read)
	result := compareWith(t, corpus.Path(t, "corpus"), theirs, crosscheck.Options{})
	if len(result.Differences) != 0 || result.NotCompared != 0 {
		t.Errorf("%d differences, and %d files without reference facts", len(result.Differences), result.NotCompared)
	}
}

func TestCorpusDiffersFromTheEngineExactlyAsListed(t *testing.T) {
	theirs := load(t, corpus.Path(t, "expected", "engine.jsonl"), facts.Read)
	listed := load(t, corpus.Path(t, "expected", "engine-differences.tsv"), crosscheck.ReadKnown)
	// The list is not given to the comparison: each cause has to be recognised from the file.
	result := compareWith(t, corpus.Path(t, "corpus"), theirs, crosscheck.Options{})
	for _, d := range result.Differences {
		if len(d.Causes) != 1 || !slices.Contains(listed,
			crosscheck.KnownDifference{File: d.File, Field: d.Field, Cause: d.Causes[0]}) {
			t.Errorf("not listed: %s %s %v", d.File, d.Field, d.Causes)
		}
	}
	if len(result.Differences) != len(listed) {
		t.Errorf("%d differences, %d listed", len(result.Differences), len(listed))
	}
}

func TestCorpusOrders(t *testing.T) {
	engineCauses := map[string][]crosscheck.Cause{
		"sse-deleted-and-moved": {"deleted-reference"},
		"starfield-scales":      {"starfield-scales"},
	}
	for _, expected := range corpus.Files(t, "orders", ".txt") {
		dir := filepath.Dir(expected)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			name, _, _ := strings.Cut(filepath.Base(dir), "-")
			g, err := game.Parse(name)
			if err != nil {
				t.Fatal(err)
			}
			install, err := datadir.Open(datadir.Options{Data: dir, Game: g, PluginList: expected})
			if err != nil {
				t.Fatal(err)
			}
			defer install.Close()
			opts := crosscheck.Options{Options: check.Options{Install: install}}
			right := compareWith(t, dir, load(t, filepath.Join(dir, "expected.jsonl"), facts.Read), opts)
			if len(right.Differences) != 0 {
				t.Errorf("differs from the right answer: %v", right.Differences)
			}
			engine := compareWith(t, dir, load(t, filepath.Join(dir, "engine.jsonl"), facts.Read), opts)
			if got, want := causesOf(engine), engineCauses[filepath.Base(dir)]; !slices.Equal(got, want) {
				t.Errorf("differs from the engine by %v, want %v", got, want)
			}
		})
	}
}

func TestCorpusCases(t *testing.T) {
	dir := corpus.Path(t, "cases")
	result := compareWith(t, dir, load(t, filepath.Join(dir, "expected.jsonl"), facts.Read), crosscheck.Options{})
	if len(result.Differences) != 0 {
		t.Errorf("differences: %v", result.Differences)
	}
	for name, want := range map[string]diag.Code{
		"linked-lz4.bsa": "", "starfield-lz4-blocks.ba2": "",
		"wrong-folder-total.bsa": "bsa-wrong-total", "size-bit-31.bsa": "bsa-size-bit-31",
		"hash-mismatch.bsa":  "bsa-hash-mismatch",
		"escaping-names.ba2": "bsa-unsafe-name", "bad-checksum.esm": "esm-record-checksum",
	} {
		report := checked(t, filepath.Join(dir, name))
		warned := slices.ContainsFunc(report.Findings, func(f check.Finding) bool { return f.Code == want })
		if report.Errors != 0 || want == "" && report.Warnings != 0 || want != "" && !warned {
			t.Errorf("%s: want the warning %q, got %v", name, want, report.Findings)
		}
	}
}

func TestCorpusChecksWithoutError(t *testing.T) {
	for _, dir := range []string{"corpus", "mods"} {
		if _, err := readEverything(t.Context(), corpus.Path(t, dir), game.Unknown); err != nil {
			t.Error(err)
		}
	}
}

func TestCorpusRejects(t *testing.T) {
	for _, path := range corpus.Files(t, "rejects", ".bsa", ".ba2") {
		if !slices.ContainsFunc(checked(t, path).Findings, func(f check.Finding) bool {
			return f.File == path && f.Message != "" && (f.Code == check.CodeCorrupt || f.Code == check.CodeUnsupported)
		}) {
			t.Errorf("%s is not refused with a cause", path)
		}
	}
}

// The engine's recorded tables hold its misreadings of a few meshes, which must all be recognised.
func TestCorpusAgainstRecordedEngineTables(t *testing.T) {
	for folder, want := range map[string][]crosscheck.Cause{
		"oblivion": nil, "fo3nv": {"header-block-size"}, "skyrimse": {"key-type-zero"}, "fo4": {"fo4-rigid-body"},
	} {
		baseline := load(t, corpus.Path(t, "engine", "output", "nif_stats."+folder+".tsv"), crosscheck.ReadBaseline)
		result, err := crosscheck.CompareBaseline(t.Context(), corpus.Path(t, "corpus", "nif", folder), baseline,
			crosscheck.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if !result.OK() || !slices.Equal(causesOf(result), want) {
			t.Errorf("%s: %d unexplained, causes %v, want %v", folder, result.Unexplained, causesOf(result), want)
		}
	}
}

func TestLiveEngineOnTheCorpus(t *testing.T) {
	programs := os.Getenv("BYROREDUX_BIN")
	if programs == "" {
		t.Skip("BYROREDUX_BIN is not set")
	}
	for _, dir := range []string{corpus.Path(t, "corpus"), corpus.Path(t, "cases")} {
		answers, err := crosscheck.AskEngine(t.Context(), programs, []string{dir}, crosscheck.EngineOptions{})
		if err != nil {
			t.Fatal(err)
		}
		t.Log(dir, causesOf(compareWith(t, dir, answers.Facts, crosscheck.Options{})))
	}
}

// readEverything fails if the folder is absent, holds no game data, or has a file that cannot be extracted or parsed.
func readEverything(ctx context.Context, dir string, g game.Game) (*check.Report, error) {
	report, err := check.Files(ctx, []string{dir}, check.Options{Game: g})
	if err != nil {
		return nil, err
	}
	var failures []error
	for _, finding := range report.Findings {
		if finding.Severity == check.SeverityError {
			failures = append(failures, errors.New(finding.String()))
		}
	}
	if report.Files == 0 {
		failures = append(failures, fmt.Errorf("%s holds no game data", dir))
	}
	return report, errors.Join(failures...)
}

// TestGameData reads every file of each game whose Data folder a variable names.
func TestGameData(t *testing.T) {
	for _, g := range game.All() {
		for _, variable := range g.DataVariables() {
			t.Run(variable, func(t *testing.T) {
				dir := os.Getenv(variable)
				if dir == "" {
					t.Skipf("%s is not set, so there is no %s to read", variable, g.Title())
				}
				report, err := readEverything(t.Context(), dir, g)
				if report != nil {
					t.Logf("%s: %+v", dir, report.Formats)
				}
				if err != nil {
					t.Errorf("%s=%s:\n%v", variable, dir, err)
				}
			})
		}
	}
}

func TestTheGateOnGamesCanFail(t *testing.T) {
	data := t.TempDir()
	for cause, dir := range map[string]string{"[not-found]": filepath.Join(data, "nowhere"), "no game data": data} {
		_, err := readEverything(t.Context(), dir, game.SkyrimSE)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
	err := os.CopyFS(data, fstest.MapFS{"meshes/cut.nif": {Data: []byte("Gamebryo File Format, Version 20.2.0.7\n")}})
	if err != nil {
		t.Fatal(err)
	}
	if report, err := readEverything(t.Context(), data, game.SkyrimSE); err == nil || report.Files != 1 {
		t.Errorf("a cut mesh gave %v, counted among %d files", err, report.Files)
	}
}

// The retail gates hold the games to the figures that the engine has published; see retail_test.go.

func TestRetailArchives(t *testing.T)     { runGates(t, archiveGates) }
func TestRetailMasters(t *testing.T)      { runGates(t, masterGates) }
func TestRetailTrees(t *testing.T)        { runGates(t, treeGates) }
func TestRetailCells(t *testing.T)        { runGates(t, cellGates) }
func TestRetailBanneredMare(t *testing.T) { runGates(t, banneredMareGates) }
func TestRetailSweetroll(t *testing.T)    { runGates(t, sweetrollGates) }
func TestRetailBaselines(t *testing.T)    { runGates(t, baselineGates, "BYROREDUX_REPO") }
func TestRetailLiveEngine(t *testing.T)   { runGates(t, liveGates(agreesWithEngine), "BYROREDUX_BIN") }
func TestRetailLiveReader(t *testing.T)   { runGates(t, liveGates(agreesWithReader)) }
