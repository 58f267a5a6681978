package bsa_test

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/game"
)

func TestExtractReturnsWhatWasPacked(t *testing.T) {
	for _, workers := range []int{1, 3} {
		dir := filepath.Join(t.TempDir(), "not", "there")
		var done, total int64
		result, err := open(t, pack(t, sampleFiles(), bsa.PackOptions{Game: game.SkyrimSE})).Extract(t.Context(), dir,
			bsa.ExtractOptions{Workers: workers, Progress: func(d, all int64) { done, total = d, all }})
		if err != nil || result.Files != len(sampleFiles()) || result.Bytes != 11511 || done != total || total == 0 {
			t.Errorf("%+v, progress %d of %d: %v", result, done, total, err)
		}
		wantTree(t, dir, sampleFiles())
	}
}

func TestExtractRefusesUnsafeNames(t *testing.T) {
	parent := t.TempDir()
	result, err := open(t, ba2Of(append([]string{"safe"}, unsafeNames...)...)).Extract(t.Context(),
		filepath.Join(parent, "in"), bsa.ExtractOptions{})
	if !errors.Is(err, bsa.ErrUnsafeName) || len(result.Failures) != len(unsafeNames) {
		t.Errorf("%d failures: %v", len(result.Failures), err)
	}
	wantTree(t, parent, files{"in/safe": []byte("safe")})
}

func TestExtractUsesExistingSpellings(t *testing.T) {
	old := []byte("old")
	dir := onDisk(t, files{"Meshes/Armor/Helmet.NIF": old})
	a := open(t, ba2Of("meshes/armor/helmet.nif", "MESHES/new/a", "meshes/NEW/b"))
	want := files{
		"Meshes/Armor/Helmet.NIF": old, "Meshes/new/a": []byte("MESHES/new/a"), "Meshes/new/b": []byte("meshes/NEW/b"),
	}
	if result, err := a.Extract(t.Context(), dir, bsa.ExtractOptions{}); !errors.Is(err, fs.ErrExist) ||
		result.Files != 2 {
		t.Errorf("%+v: %v", result, err)
	}
	wantTree(t, dir, want)
	must(a.Extract(t.Context(), dir, bsa.ExtractOptions{Force: true}))
	want["Meshes/Armor/Helmet.NIF"] = []byte("meshes/armor/helmet.nif")
	wantTree(t, dir, want)
}

func TestExtractReportsCollidingNames(t *testing.T) {
	dir := t.TempDir()
	result, err := open(t, ba2Of("A", "a", "b", "b/c")).Extract(t.Context(), dir, bsa.ExtractOptions{})
	if err == nil || result.Failures[0].Entry.Path() != "b" ||
		!slices.Equal(codes(result.Warnings), []diag.Code{bsa.WarnNameCollision}) {
		t.Errorf("%+v: %v", result, err)
	}
	wantTree(t, dir, files{"a": []byte("a"), "b/c": []byte("b/c")})
}

func TestExtractDoesNotFollowLinksOut(t *testing.T) {
	kept := files{"kept": []byte("kept")}
	outside, dir := onDisk(t, kept), onDisk(t, files{"real/x": nil})
	symlink(t, outside, filepath.Join(dir, "Folder"))
	symlink(t, filepath.Join(outside, "kept"), filepath.Join(dir, "file"))
	symlink(t, filepath.Join(outside, "absent"), filepath.Join(dir, "dangling"))
	symlink(t, "real", filepath.Join(dir, "inside"))
	a := open(t, ba2Of("folder/kept", "folder/deep/new", "file", "dangling", "inside/y"))
	for i, failures := range []int{4, 2} {
		if result, _ := a.Extract(t.Context(), dir,
			bsa.ExtractOptions{Force: i == 1}); len(result.Failures) != failures {
			t.Errorf("force %v: %v", i == 1, result.Failures)
		}
		wantTree(t, outside, kept)
	}
	wantTree(t, dir, files{
		"file": []byte("file"), "dangling": []byte("dangling"), "real/x": nil, "real/y": []byte("inside/y"),
	})
}

func TestExtractLeavesNoHalfWrittenFile(t *testing.T) {
	old, big := files{"misc/one.txt": []byte("old")}, make([]byte, 6<<20)
	stream := deflated(big)
	damaged := rawFile{path: onePath, stored: fields(uint32(len(big)), stream[:len(stream)-9])}
	dir := onDisk(t, old)
	if _, err := open(t, rawBSA(104, named|bsa.FlagCompressed, damaged)).Extract(t.Context(), dir,
		bsa.ExtractOptions{Force: true}); !isCorrupt(err) {
		t.Errorf("damaged: %v", err)
	}
	wantTree(t, dir, old)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	opts := bsa.ExtractOptions{Force: true, Workers: 1, Progress: func(int64, int64) { interrupt() }}
	if result, err := open(t, ba2Of("a", onePath)).Extract(ctx, dir, opts); !errors.Is(err, context.Canceled) ||
		len(result.Failures) > 0 {
		t.Errorf("interrupted: %v, %v", result.Failures, err)
	}
	old["a"] = []byte("a")
	wantTree(t, dir, old)
}

func TestFilter(t *testing.T) {
	const path = "Meshes/Armor [Old]/Iron/Épée.NIF"
	for pattern, want := range map[string]bool{
		"*.nif": true, "ÉPÉE.nif": true, "iron": true, "meshes/": true, `MESHES\**\*.nif`: true, "./meshes": true,
		"*":        true,
		"meshes/*": true, "*.{dds,nif}": true, path: true, "meshes/armor [old]": true, "**/iron/*": true,
		"*armor*": true,
		"*.dds":   false, "mesh": false, "iron/*.nif": false, "meshes/*.nif": false, "/iron": false,
	} {
		if got := must(bsa.NewFilter([]string{pattern}, nil)).Match(path); got != want {
			t.Errorf("including %s: %v", pattern, got)
		}
		if got := must(bsa.NewFilter(nil, []string{pattern})).Match(path); got == want {
			t.Errorf("excluding %s: %v", pattern, got)
		}
	}
	if _, err := bsa.NewFilter([]string{"[a"}, nil); err == nil {
		t.Error("an open bracket was accepted")
	}
	entries, unmatched := open(t,
		ba2Of("a.nif", "b.nif", "c.dds")).Select(must(bsa.NewFilter([]string{"*.nif", "*.WAV", "a.*"}, []string{"a*"})))
	if len(entries) != 1 || entries[0].Path() != "b.nif" || !slices.Equal(unmatched, []string{"*.WAV"}) {
		t.Errorf("%v, unmatched %q", entries, unmatched)
	}
}

func TestExtractNamesWhatIsInTheWay(t *testing.T) {
	dir := onDisk(t, files{"file": {1}, "taken.txt": {1}})
	symlink(t, t.TempDir(), filepath.Join(dir, "link"))
	result, _ := open(t, ba2Of("file/a/b", "link/a", "taken.txt")).Extract(t.Context(), dir, bsa.ExtractOptions{})
	if len(result.Failures) != 3 {
		t.Fatal(result.Failures)
	}
	for i, want := range []string{"file is a file", "link is a link", "taken.txt"} {
		if strings.Count(result.Failures[i].Error(), want) != 1 {
			t.Errorf("want %q once: %v", want, result.Failures[i])
		}
	}
}

func TestAnOffsetOf64BitsIsReportedAtItsRecord(t *testing.T) {
	e := open(t, patched(ba2Of("a"), 24+16, uint64(1<<63))).Entry(0)
	if corrupt, ok := errors.AsType[*diag.CorruptError](e.Verify()); !ok || corrupt.Offset != e.RecordOffset() {
		t.Error(corrupt)
	}
}
