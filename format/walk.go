package format

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/byrokit/byrokit/internal/walk"
)

// Found is a file that [Walk] found.
type Found struct {
	Path string // on disk
	Name string // below the folder that was walked, with "/"; the base name of a file that was given by itself
	Size int64
	Err  error // why it could not be examined
}

// Walk returns the files at and below paths, in name order within each. Links are followed, since mod managers build
// Data folders from them, but below one path no folder is entered twice.
func Walk(paths ...string) []Found {
	var files []Found
	for _, root := range paths {
		for entry := range walk.Files(walk.Disk(root), nil) {
			found := Found{Path: walk.Disk(root).Path(entry.Name), Name: entry.Name, Err: entry.Err}
			if entry.Name == "." {
				found.Name = filepath.Base(root)
			} else if holdsNoGameData(entry) {
				continue
			}
			if found.Err == nil && !entry.Info.Mode().IsRegular() {
				found.Err = errNotRegular
			}
			if found.Err == nil {
				found.Size = entry.Info.Size()
			}
			files = append(files, found)
		}
	}
	return files
}

// holdsNoGameData reports whether something in a folder can be left out without a word: a folder that was walked
// already, a broken link to what we would not read, or a socket, pipe or device, reading which can block.
func holdsNoGameData(entry walk.Entry) bool {
	switch {
	case errors.Is(entry.Err, walk.ErrEntered):
		return true
	case errors.Is(entry.Err, fs.ErrNotExist):
		return ByName(entry.Name) == Other
	}
	return entry.Err == nil && !entry.Info.Mode().IsRegular()
}
