package datadir

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/byrokit/byrokit/internal/text"
)

// Companions returns the archives beside one that share its name up to " - ", as "Mod - Textures.bsa" does with
// "Mod.bsa", and last the archive itself. That is the order of [FolderOptions.Archives].
func Companions(archive string) []string {
	family := func(name string) string {
		prefix, _, _ := strings.Cut(stem(name), " - ")
		return text.Fold(prefix) + extension(name)
	}
	dir, own := filepath.Split(archive)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // a folder that cannot be listed shows no companion
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); name != own && !entry.IsDir() && family(name) == family(own) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return append(paths, archive)
}
