package demo

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/byrokit/byrokit/internal/testkit/corpus"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the files are made on amd64; other processors fuse multiplications and additions, and round differently")
	}
	files, err := Files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, "Data", files)
	wantCommitted(t, "Mods", Mods())
	wantCommitted(t, "Samples", Samples())
	specimens, err := Specimens(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	wantCommitted(t, "Specimens", specimens)
}

func wantCommitted(t *testing.T, folder string, files map[string][]byte) {
	data := os.DirFS(filepath.Join(corpus.Repository(t), "testdata", folder))
	err := fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		committed, err := fs.ReadFile(data, name)
		if made, ok := files[name]; !ok || !bytes.Equal(committed, made) {
			t.Errorf("%s is not what the generator makes: run go generate ./internal/testkit/demo", name)
		}
		delete(files, name)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for name := range files {
		t.Errorf("%s is not committed: run go generate ./internal/testkit/demo", name)
	}
}
