package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// wantOnly checks that path has some content and is alone in its folder.
func wantOnly(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if siblings, _ := os.ReadDir(filepath.Dir(path)); err != nil || string(got) != want || len(siblings) != 1 {
		t.Errorf("content %q, want %q; folder %v: %v", got, want, siblings, err)
	}
}

func TestWriteReplacesOnlyWithForceAndSuccess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := WriteBytes(t.Context(), path, false, []byte("old")); err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	failure := errors.New("failure")
	for want, write := range map[error]func(*os.File) error{
		failure:       func(f *os.File) error { _, _ = f.WriteString("half"); return failure },
		fs.ErrClosed:  func(f *os.File) error { _ = f.Close(); _, err := f.WriteString("x"); return err },
		fs.ErrInvalid: func(*os.File) error { return fs.ErrInvalid },
	} {
		if err := Write(ctx, path, true, write); !errors.Is(err, want) || strings.Contains(err.Error(), tempPrefix) {
			t.Errorf("got %v, want %v", err, want)
		}
		wantOnly(t, path, "old")
	}
	if err := Write(ctx, path, true, func(*os.File) error { interrupt(); return nil }); !errors.Is(err,
		context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
	if err := WriteBytes(t.Context(), path, false, nil); !errors.Is(err, fs.ErrExist) ||
		!strings.Contains(err.Error(), path) {
		t.Errorf("without force: %v", err)
	}
	wantOnly(t, path, "old")
	if err := WriteBytes(t.Context(), path, true, []byte("new")); err != nil {
		t.Error(err)
	}
	wantOnly(t, path, "new")
}

func TestWriteKeepsAFileThatAppearsMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := Write(t.Context(), path, false, func(f *os.File) error {
		if !IsTemporary(filepath.Base(f.Name())) {
			t.Errorf("writing to %s", f.Name())
		}
		return os.WriteFile(path, []byte("theirs"), 0o666)
	})
	if !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	wantOnly(t, path, "theirs")
}

func TestWriteRefusesAFolder(t *testing.T) {
	err := WriteBytes(t.Context(), t.TempDir(), true, nil)
	if err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Error(err)
	}
}
