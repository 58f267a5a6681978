package crosscheck_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/nif"
	"github.com/byrokit/byrokit/oracle/crosscheck"
)

func TestDumpCommandsNameWhatDumpTakes(t *testing.T) {
	inner := fixture.Files{"m/š.nif": fixture.TwoNodes()}
	t.Chdir(fixture.Files{
		"-a.nif": fixture.TwoNodes(), "b.bsa": inner.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
	}.Folder(t))
	theirs := factsFrom(`{"file":"-a.nif","shapes":{"1":{"vertices":1}}}`,
		`{"file":"b.bsa","entries":{"m/\u009a.nif":{"size":1}}}`)
	var got []string
	for _, d := range fixture.Must(crosscheck.Files(t.Context(), []string{"."}, theirs, crosscheck.Options{})).Differences {
		got = append(got, d.Dump)
	}
	if want := []string{"byrokit dump --block 1 -- -a.nif", "byrokit dump b.bsa 'm/š.nif'"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKnownAsAMacSavesIt(t *testing.T) {
	known := fixture.Must(crosscheck.ReadKnown(strings.NewReader(
		"file\tfield\tcause\re\u0301.nif\t/block_count\tmine\r")))
	theirs := factsFrom(`{"file":"é.nif","block_count":1}`)
	result := fixture.Must(crosscheck.Files(t.Context(), []string{fixture.Files{"é.nif": fixture.TwoNodes()}.Folder(t)}, theirs,
		crosscheck.Options{Known: known}))
	wantDifferences(t, result, "é.nif /block_count [mine]")
}

func TestAnEmptyBaselineOfAnEmptyFolderDoesNotPass(t *testing.T) {
	baseline := fixture.Must(crosscheck.ReadBaseline(strings.NewReader("# table\ttotal=0\n")))
	result := fixture.Must(crosscheck.CompareBaseline(t.Context(), t.TempDir(), baseline, crosscheck.Options{}))
	if result.OK() {
		t.Errorf("got %+v", result)
	}
}

func TestABaselineMayShareARowAmongControllers(t *testing.T) {
	dir := fixture.Files{
		"a.nif": fixture.MeshOf(nif.VersionOf(game.Fallout3), "NiTransformController", "NiVisController",
			"BSFrustumFOVController"),
	}.Folder(t)
	for rows, want := range map[string]bool{
		"NiSingleInterpController\t3\t0": true,
		"NiSingleInterpController\t1\t0\nNiTransformController\t1\t0\nNiVisController\t1\t0": true,
		"NiSingleInterpController\t2\t0\nNiVisController\t1\t0":                              false,
		"NiSingleInterpController\t1\t0":                                                     false,
	} {
		baseline := fixture.Must(crosscheck.ReadBaseline(strings.NewReader("# table\ttotal=1\n" + rows)))
		result := fixture.Must(crosscheck.CompareBaseline(t.Context(), dir, baseline, crosscheck.Options{}))
		if result.OK() != want {
			t.Errorf("%q: got %q", rows, summary(result))
		}
	}
}
