package check_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/check"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/fixture"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
)

func TestCheckReportsBadFilesAndGoesOn(t *testing.T) {
	mesh := fixture.TwoNodes()
	inner := fixture.Files{
		"meshes/good.nif": mesh, "meshes/cut.nif": mesh[:len(mesh)-20], "sound/a.wav": []byte("RIFF"),
		"misc/inner.bsa": []byte("BSA\x00"),
	}
	dir := fixture.Files{
		"a.bsa":            inner.Archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
		"b.ESP.ghost":      esmtest.Plugin{}.Bytes(),
		"empty.nif":        nil,
		"renamed.dat":      spttest.Oak("leaf.dds"),
		"text.esm":         []byte("version https://git-lfs"),
		"TES4Edit log.txt": []byte("TES4Edit 4.0 starting session, and more words"),
	}.Folder(t)
	report := fixture.Must(check.Files(t.Context(), []string{dir}, check.Options{Workers: 1}))
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s|%s|%s", filepath.Base(f.File), f.Entry, f.Code))
	}
	for _, row := range report.Formats {
		got = append(got, fmt.Sprintf("%s: %d files, %d errors", row.Format, row.Files, row.Errors))
	}
	for _, passed := range report.PassedOver {
		got = append(got, fmt.Sprint(passed.Files, " ", passed.Kind))
	}
	want := []string{
		"a.bsa|meshes/cut.nif|corrupt", "empty.nif||corrupt", "text.esm||corrupt",
		"bsa: 1 files, 0 errors", "esm: 2 files, 1 errors", "nif: 3 files, 2 errors", "spt: 1 files, 0 errors",
		"1 .txt", "1 .wav", "1 bsa",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	parallel := fixture.Must(check.Files(t.Context(), []string{dir}, check.Options{Workers: 7}))
	if !reflect.DeepEqual(parallel, report) {
		t.Errorf("seven workers report %+v, one reports %+v", parallel, report)
	}
}

func TestCheckReadsLargeEntries(t *testing.T) {
	padding := make([]byte, 17<<20)
	inner := fixture.Files{"meshes/large.nif": append(fixture.TwoNodes(), padding...), "video/large.bik": padding}
	dir := fixture.Files{"a.bsa": inner.Archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.Folder(t)
	report := fixture.Must(check.Files(t.Context(), []string{dir}, check.Options{}))
	if report.Errors != 0 || report.Blocks.Clean != 2 || report.PassedOver[0].Bytes != int64(len(padding)) {
		t.Errorf("got %+v", report)
	}
}

func TestCheckFollowsLinksButNotInCircles(t *testing.T) {
	dir, elsewhere := fixture.Files{"meshes/a.nif": fixture.TwoNodes()}.Folder(t),
		fixture.Files{"b.nif": fixture.TwoNodes()}.Folder(t)
	for link, target := range map[string]string{
		"meshes/up": dir, "mod": elsewhere, "gone.nif": "nowhere", "gone.txt": "nowhere",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	report := fixture.Must(check.Files(t.Context(), []string{dir}, check.Options{}))
	if report.Files != 3 || len(report.Findings) != 1 || report.Findings[0].Code != check.CodeNotFound {
		t.Errorf("got %+v", report)
	}
}

func TestCheckEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := check.Files(ctx, []string{fixture.Files{"a.nif": fixture.TwoNodes()}.Folder(t)}, check.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func ExampleFiles() {
	report, err := check.Files(context.Background(),
		[]string{"../testdata/Data/Mod.esp", "../testdata/Data/trees/oak.spt"}, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range report.Findings {
		fmt.Println(finding)
	}
	fmt.Println(report.Files, "files,", report.Errors, "errors")
	// Output: 2 files, 0 errors
}
