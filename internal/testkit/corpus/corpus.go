// Package corpus finds the reference corpus for tests. The corpus is other people's work and is not in this repository.
package corpus

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Path returns the path of a file or folder in the reference corpus, which is $BYROKIT_CORPUS or else "shared"
// beside the repository. It skips the test when the default is absent, and fails it when the variable points nowhere.
func Path(tb testing.TB, elem ...string) string {
	tb.Helper()
	root, set := os.Getenv("BYROKIT_CORPUS"), true
	if root == "" {
		root, set = filepath.Join("..", "shared"), false
	}
	if !filepath.IsAbs(root) {
		root = filepath.Join(Repository(tb), root)
	}
	if _, err := os.Stat(filepath.Join(root, "expected", "reference.jsonl")); err != nil {
		if set {
			tb.Fatalf("BYROKIT_CORPUS does not name the reference corpus: %v", err)
		}
		tb.Skip("no reference corpus: set BYROKIT_CORPUS")
	}
	return filepath.Join(root, filepath.Join(elem...))
}

// Files returns the files below a folder of the reference corpus that have one of the lower-case extensions.
// It fails the test if there is none.
func Files(tb testing.TB, dir string, extensions ...string) []string {
	tb.Helper()
	var files []string
	err := filepath.WalkDir(Path(tb, dir), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		tb.Fatalf("%d files with %v in %s: %v", len(files), extensions, dir, err)
	}
	return files
}

// startDir is the package folder, taken before any test changes the working directory.
var startDir, _ = os.Getwd()

// Repository returns the folder that holds go.mod.
func Repository(tb testing.TB) string {
	tb.Helper()
	for dir := startDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	tb.Fatalf("no go.mod above %s", startDir)
	return ""
}
