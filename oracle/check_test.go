package oracle_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/testkit/esmtest"
	"github.com/byrokit/byrokit/internal/testkit/spttest"
	"github.com/byrokit/byrokit/oracle"
)

func TestCheckReportsBadFilesAndGoesOn(t *testing.T) {
	mesh := twoNodes()
	inner := files{"meshes/good.nif": mesh, "meshes/cut.nif": mesh[:len(mesh)-20], "sound/a.wav": []byte("RIFF"), "misc/inner.bsa": []byte("BSA\x00")}
	dir := files{
		"a.bsa":            inner.archive(t, bsa.PackOptions{Game: game.SkyrimSE}),
		"b.ESP.ghost":      esmtest.Plugin{}.Bytes(),
		"empty.nif":        nil,
		"renamed.dat":      spttest.Oak("leaf.dds"),
		"text.esm":         []byte("version https://git-lfs"),
		"TES4Edit log.txt": []byte("TES4Edit 4.0 starting session, and more words"),
	}.folder(t)
	report := must(oracle.Check(t.Context(), []string{dir}, oracle.Options{Workers: 1}))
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
	if parallel := must(oracle.Check(t.Context(), []string{dir}, oracle.Options{Workers: 7})); !reflect.DeepEqual(parallel, report) {
		t.Errorf("seven workers report %+v, one reports %+v", parallel, report)
	}
}

func TestCheckReadsLargeEntries(t *testing.T) {
	padding := make([]byte, 17<<20)
	inner := files{"meshes/large.nif": append(twoNodes(), padding...), "video/large.bik": padding}
	dir := files{"a.bsa": inner.archive(t, bsa.PackOptions{Game: game.SkyrimSE})}.folder(t)
	report := must(oracle.Check(t.Context(), []string{dir}, oracle.Options{}))
	if report.Errors != 0 || report.Blocks.Clean != 2 || report.PassedOver[0].Bytes != int64(len(padding)) {
		t.Errorf("got %+v", report)
	}
}

func TestCheckFollowsLinksButNotInCircles(t *testing.T) {
	dir, elsewhere := files{"meshes/a.nif": twoNodes()}.folder(t), files{"b.nif": twoNodes()}.folder(t)
	for link, target := range map[string]string{"meshes/up": dir, "mod": elsewhere, "gone.nif": "nowhere", "gone.txt": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	report := must(oracle.Check(t.Context(), []string{dir}, oracle.Options{}))
	if report.Files != 3 || len(report.Findings) != 1 || report.Findings[0].Code != oracle.CodeNotFound {
		t.Errorf("got %+v", report)
	}
}

func TestCheckEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := oracle.Check(ctx, []string{files{"a.nif": twoNodes()}.folder(t)}, oracle.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSniff(t *testing.T) {
	for _, c := range []struct {
		name, content string
		want          oracle.Format
	}{
		{"font.ttf", "\x00\x01\x00\x00\x00\x11\x01\x00\x00\x04\x00\x10DSIG", oracle.FormatOther},
		{"notes.txt", "DDS files go here", oracle.FormatOther},
		{"a_english.STRINGS", "\x00\x01\x00\x00", oracle.FormatStrings},
		{"body.tri", "PIRT\x01\x00", oracle.FormatBodySlide},
		{"walk.hkx", "<?xml", oracle.FormatHavok},
		{"wall.bgsm", "\xef\xbb\xbf\r\n{", oracle.FormatMaterial},
		{"old.esp", "TES3\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00HEDR", oracle.FormatMorrowindPlugin},
		{"mesh.bsa", string(twoNodes()), oracle.FormatMesh},
	} {
		if got, err := oracle.Sniff(c.name, bytes.NewReader([]byte(c.content)), int64(len(c.content))); got != c.want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}
