// Package casepath finds files on a case-sensitive disk by paths that were written on Windows.
package casepath

import (
	"os"
	"path/filepath"
	"strings"
)

// Find returns the spelling on disk of path, which may differ in letter case and use either slash.
// An exact match wins. If nothing matches, it returns path as given, so that opening it reports the error.
func Find(path string) string {
	if _, err := os.Lstat(path); err == nil || path == "" {
		return path
	}
	if found, ok := find(filepath.Clean(strings.ReplaceAll(path, `\`, "/"))); ok {
		return found
	}
	return path
}

func find(path string) (string, bool) {
	if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
		return path, err == nil
	}
	dir, ok := find(filepath.Dir(path))
	if !ok {
		return "", false
	}
	name := filepath.Base(path)
	if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
		return filepath.Join(dir, name), true
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds no match
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			return filepath.Join(dir, entry.Name()), true
		}
	}
	return "", false
}

// Same reports whether two paths lead to one file or folder that exists, however they are spelt or linked.
func Same(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
