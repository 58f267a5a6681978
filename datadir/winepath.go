package datadir

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/byrokit/byrokit/internal/casepath"
)

// hostFolder returns where on this machine the folder is that a Windows program in the folder home has written
// down, or "". The program may have run under Wine, or on another machine.
func hostFolder(written, home string) string {
	path := strings.ReplaceAll(written, `\`, "/")
	var candidates []string
	switch hasDrive := len(path) >= 2 && path[1] == ':'; {
	case filepath.IsAbs(path):
		candidates = append([]string{path}, movedWith(path, home)...)
	case hasDrive:
		candidates = slices.Concat(onWineDrive(path[:1], path[2:], home), movedWith(path[2:], home))
	default:
		candidates = []string{filepath.Join(home, path)}
	}
	for _, candidate := range candidates {
		if found := casepath.Find(candidate); isFolder(found) == nil {
			return found
		}
	}
	return ""
}

// onWineDrive returns where a path on a drive may be. A Wine prefix links each drive's letter to a folder; C is
// the prefix's own drive_c unless it says otherwise, and Z the root.
func onWineDrive(letter, path, home string) []string {
	letter = strings.ToLower(letter)
	var candidates []string
	for _, driveC := range wineDrives(absolute(home)) {
		prefix := filepath.Dir(driveC.path())
		candidates = append(candidates,
			realPath(filepath.Join(prefix, "dosdevices", letter+":"))+"/"+path,
			filepath.Join(prefix, "drive_"+letter, path))
	}
	if letter == "z" {
		candidates = append(candidates, filepath.Join("/", path))
	}
	for i, candidate := range candidates {
		candidates[i] = filepath.Clean(candidate)
	}
	return candidates
}

// wineDrives returns the C drives of the Wine prefix around dir and of the one in WINEPREFIX.
func wineDrives(dir string) []*folder {
	drives := []*folder{enclosing(dir, "drive_c"), variableFolder("WINEPREFIX").descend("drive_c")}
	return slices.DeleteFunc(drives, func(drive *folder) bool { return drive == nil })
}

// movedWith returns where a path may be if it has moved together with home: below a folder above home that has the
// name of one of the path's own, or directly in home.
func movedWith(path, home string) []string {
	names := strings.Split(strings.Trim(path, "/"), "/")
	var candidates []string
	for dir := absolute(home); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for i, name := range names {
			if strings.EqualFold(name, filepath.Base(dir)) {
				candidates = append(candidates, filepath.Join(dir, strings.Join(names[i+1:], "/")))
			}
		}
	}
	return append(candidates, filepath.Join(home, names[len(names)-1]))
}
