package oracle_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/oracle"
)

func TestDumpCommandsNameWhatDumpTakes(t *testing.T) {
	inner := files{"m/š.nif": twoNodes()}
	t.Chdir(files{"-a.nif": twoNodes(), "b.bsa": inner.archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.folder(t))
	theirs := factsFrom(`{"file":"-a.nif","shapes":{"1":{"vertices":1}}}`, `{"file":"b.bsa","entries":{"m/\u009a.nif":{"size":1}}}`)
	var got []string
	for _, d := range must(oracle.Crosscheck(t.Context(), ".", theirs, oracle.CrosscheckOptions{})).Differences {
		got = append(got, d.Dump)
	}
	if want := []string{"byrokit dump --block 1 -- -a.nif", "byrokit dump b.bsa 'm/š.nif'"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKnownAsAMacSavesIt(t *testing.T) {
	known := must(oracle.ReadKnown(strings.NewReader("file\tfield\tcause\re\u0301.nif\t/block_count\tmine\r")))
	theirs := factsFrom(`{"file":"é.nif","block_count":1}`)
	result := must(oracle.Crosscheck(t.Context(), files{"é.nif": twoNodes()}.folder(t), theirs, oracle.CrosscheckOptions{Known: known}))
	wantDifferences(t, result, "é.nif /block_count [mine]")
}

func TestAnEmptyBaselineOfAnEmptyFolderDoesNotPass(t *testing.T) {
	baseline := must(oracle.ReadBaseline(strings.NewReader("# table\ttotal=0\n")))
	if result := must(oracle.CompareBaseline(t.Context(), t.TempDir(), baseline, oracle.CrosscheckOptions{})); result.OK() {
		t.Errorf("got %+v", result)
	}
}

func TestABaselineMayShareARowAmongControllers(t *testing.T) {
	dir := files{"a.nif": meshOf(nif.VersionOf(game.Fallout3), "NiTransformController", "NiVisController", "BSFrustumFOVController")}.folder(t)
	for rows, want := range map[string]bool{
		"NiSingleInterpController\t3\t0": true,
		"NiSingleInterpController\t1\t0\nNiTransformController\t1\t0\nNiVisController\t1\t0": true,
		"NiSingleInterpController\t2\t0\nNiVisController\t1\t0":                              false,
		"NiSingleInterpController\t1\t0":                                                     false,
	} {
		baseline := must(oracle.ReadBaseline(strings.NewReader("# table\ttotal=1\n" + rows)))
		if result := must(oracle.CompareBaseline(t.Context(), dir, baseline, oracle.CrosscheckOptions{})); result.OK() != want {
			t.Errorf("%q: got %q", rows, summary(result))
		}
	}
}
