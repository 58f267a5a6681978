package walk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestEachFolderIsEnteredOnce(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{"b/x.nif": {}, "c/y.nif": {}, "skipped/z.nif": {}})
	if err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"a": "b", "c/up": "..", "d": "c", "e": "nowhere"} {
		err := os.Symlink(target, filepath.Join(dir, link))
		if err != nil {
			t.Skip(err)
		}
	}
	var got []string
	for entry := range Files(Disk(dir), func(name string) bool { return name == "skipped" }) {
		switch {
		case errors.Is(entry.Err, ErrEntered):
			entry.Name += " again"
		case errors.Is(entry.Err, fs.ErrNotExist):
			entry.Name += " broken"
		}
		got = append(got, entry.Name)
	}
	want := []string{"a/x.nif", "b again", "c/up again", "c/y.nif", "d again", "e broken"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
