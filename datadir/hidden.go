package datadir

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
)

// HiddenFile is a file that several mods supply, so that one copy hides the others.
type HiddenFile struct {
	Path   string `json:"path"`
	Winner Source `json:"winner"`
	// Hidden holds the copies of the other mods, highest priority first.
	Hidden []Source `json:"hidden"`
}

// Supplier returns the name of the mod that supplies a copy, or else that of its archive or "(the Data folder)".
func (s Source) Supplier() string {
	if s.Archive {
		return cmp.Or(s.Mod, filepath.Base(s.File))
	}
	return cmp.Or(s.Mod, "(the Data folder)")
}

// HiddenFiles returns the files that one mod hides from another, sorted by path. It walks every mod. An archive in
// the Data folder that is not the game's own counts as a mod. Replacing one of the game's own files hides nothing.
func (in *Install) HiddenFiles(ctx context.Context) ([]HiddenFile, error) {
	first := map[string]string{}  // suppliers by key
	shared := map[string]string{} // paths by key
	for supplier, path := range in.suppliedFiles() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		key := in.planner.key(path)
		first[key] = cmp.Or(first[key], supplier)
		if first[key] != supplier {
			shared[key] = path
		}
	}
	files := []HiddenFile{}
	for _, key := range slices.Sorted(maps.Keys(shared)) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		sources := in.fsys.Sources(shared[key])
		if len(sources) < 2 {
			continue
		}
		winner := sources[0]
		hidden := slices.DeleteFunc(sources[1:], func(s Source) bool {
			ofGame := s.Mod == "" && (!s.Archive || in.Official(s.Supplier()))
			return ofGame || s.Supplier() == winner.Supplier()
		})
		if len(hidden) > 0 {
			files = append(files, HiddenFile{Path: shared[key], Winner: winner, Hidden: hidden})
		}
	}
	return files, nil
}

// suppliedFiles yields the supplier and the path of each file that does not come with the game.
func (in *Install) suppliedFiles() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, mod := range in.mods {
			for file := range in.ModFiles(mod.Name) {
				if !yield(mod.Name, file.Path) {
					return
				}
			}
		}
		for _, m := range in.fsys.mounts {
			ofMod := m.Mod == "" && !in.Official(m.Name)
			if ofMod && !m.yieldEntries(func(file ModFile) bool { return yield(m.Name, file.Path) }) {
				return
			}
		}
	}
}
