package engine

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
	"github.com/byrokit/byrokit/nif/block"
)

// sample parses what the engine printed for a file of the reference corpus, with either line end.
func sample[T any](t *testing.T, name string, parse func([]byte) (T, error)) []T {
	t.Helper()
	printed, err := os.ReadFile(corpus.Path(t, "engine", "output", name))
	if err != nil {
		t.Fatal(err)
	}
	var answers []T
	for _, end := range []string{"\n", "\r\n"} {
		answer, err := parse([]byte(strings.ReplaceAll(string(printed), "\n", end)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		answers = append(answers, answer)
	}
	return answers
}

func TestRecordedStats(t *testing.T) {
	for _, s := range sample(t, "nif_stats.coin.tsv", ParseStats) {
		if s.Files != 18 || *s.Clean != 18 || len(s.Parsed) != 15 || s.Parsed["NiNode"] != 87 || len(s.Unknown) != 0 {
			t.Errorf("got %+v", s)
		}
	}
	for _, s := range sample(t, "nif_stats.fo4.tsv", ParseStats) {
		if s.Files-*s.Clean != 5 || !maps.Equal(s.Unknown, map[string]int{"bhkRigidBody": 5}) {
			t.Errorf("got %d of %d clean, and unknown %v", *s.Clean, s.Files, s.Unknown)
		}
	}
}

func TestRecordedProbe(t *testing.T) {
	for _, p := range sample(t, "import_probe.txt", ParseProbe) {
		if p != (Probe{BSVersion: 100, Blocks: 9}) {
			t.Errorf("got %+v", p)
		}
	}
}

func TestRecordedCoverage(t *testing.T) {
	for _, c := range sample(t, "esm_dim8_coverage.tsv", ParseCoverage) {
		if len(c.Records) != 9 || c.Records["REFR"] != 8315 || c.Subrecords["ACHR.XAPR"] != 48 || c.Groups != 64 ||
			c.Errors != 0 {
			t.Errorf("got %+v", c)
		}
	}
}

func TestRecordedCell(t *testing.T) {
	for _, c := range sample(t, "dump_cell_refs.txt", ParseCell) {
		if c != (Cell{FormID: 0x01000ED3, References: 227}) {
			t.Errorf("got %+v", c)
		}
	}
}

func TestRecordedWalk(t *testing.T) {
	for _, w := range sample(t, "spt_walk.txt", ParseWalk) {
		if w.Entries != 187 || w.Stop != 5876 || len(w.Last) != 20 || w.Last[5742] != 9000 || w.Last[5866] != 10002 {
			t.Errorf("got %+v", w)
		}
	}
}

func TestRecordedList(t *testing.T) {
	for _, names := range sample(t, "bsa_list.txt", ParseList) {
		if len(names) != 18 || !slices.Contains(names, `meshes\coin\mala\mala.nif`) {
			t.Errorf("got %q", names)
		}
	}
}

// A row that no block type of ours leads to would be an unexplained difference on every retail game.
func TestEveryRowOfTheBaselinesIsOneOfOurs(t *testing.T) {
	rows := map[string]bool{}
	for _, name := range block.Types() {
		rows[TypeName(name)] = true
	}
	for _, path := range corpus.Files(t, "engine/baselines", ".tsv") {
		printed, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stats, err := ParseStats(printed)
		if err != nil || stats.Files == 0 || stats.Clean != nil {
			t.Fatalf("%s: %+v, %v", path, stats, err)
		}
		for row := range stats.Parsed {
			if !rows[row] {
				t.Errorf("%s: no type is counted as %s", path, row)
			}
		}
	}
}

func errorOf[T any](parse func([]byte) (T, error)) func([]byte) error {
	return func(printed []byte) error {
		_, err := parse(printed)
		return err
	}
}

var parsers = map[Program]func([]byte) error{
	NIFStats: errorOf(ParseStats), ImportProbe: errorOf(ParseProbe), PluginCoverage: errorOf(ParseCoverage),
	CellReferences: errorOf(ParseCell), TreeWalk: errorOf(ParseWalk), BSAList: errorOf(ParseList),
}

func TestOtherOutputIsRefused(t *testing.T) {
	for p, parse := range parsers {
		if parse([]byte("hello\nworld\n")) == nil {
			t.Errorf("%s: other text is accepted", p)
		}
		if (parse(nil) == nil) != (p == BSAList) { // an archive can hold no mesh
			t.Errorf("%s: silence gives %v", p, parse(nil))
		}
	}
	for printed, p := range cutOutputs {
		if parsers[p]([]byte(printed)) == nil {
			t.Errorf("%s: %q is accepted", p, printed)
		}
	}
}

var cutOutputs = map[string]Program{
	"NiNode\t1\t0\n":                                               NIFStats,
	"# total=1\nNiNode\t-1\t0\n":                                   NIFStats,
	"FILE\tx\nREC\tSTAT\t1\nGROUPS\t1\n":                           PluginCoverage,
	"entries = 3\ntail_offset = 40\n":                              TreeWalk,
	"Cell A (form 00000800): many references":                      CellReferences,
	"Header parse OK: user_version_2 (BSVER) = 1\nparse FAIL: cut": ImportProbe,
}

func TestName(t *testing.T) {
	if got := Name("Data\\T\xe4st\xe2\x82.BIN \xc3\x84"); got != "data\\t\ufffdst\ufffd.bin ä" {
		t.Errorf("got %q", got)
	}
}

func FuzzOutput(f *testing.F) {
	for printed := range cutOutputs {
		f.Add([]byte(printed))
	}
	f.Fuzz(func(t *testing.T, printed []byte) {
		for p, parse := range parsers {
			if err := parse(printed); err != nil && len(err.Error()) > 8*maxQuote {
				t.Errorf("%s: an error of %d bytes", p, len(err.Error()))
			}
		}
	})
}
