package oracle

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// diskFile is a file found below the paths that the caller gave.
type diskFile struct {
	path string // on disk
	name string // below the folder given, with "/"; the base name of a file given by itself
	size int64
	err  error // why it could not be examined
}

// listFiles returns the files at and below paths, in name order within each. Links are followed, since mod managers
// build Data folders from them, but no folder is entered twice.
func listFiles(paths []string) []diskFile {
	var files []diskFile
	for _, root := range paths {
		w := walker{entered: map[string]bool{}}
		w.visit(root, "")
		files = append(files, w.files...)
	}
	return files
}

type walker struct {
	files   []diskFile
	entered map[string]bool
}

var errNotRegular = errors.New("not a regular file")

// visit adds what lies at onDisk. The name is empty for a path that the caller gave.
func (w *walker) visit(onDisk, name string) {
	found := diskFile{path: onDisk, name: name}
	if name == "" {
		found.name = filepath.Base(onDisk)
	}
	info, err := os.Stat(onDisk)
	switch {
	case err != nil && name != "" && promised(name) == FormatOther && errors.Is(err, fs.ErrNotExist):
		return // a broken link to something that we would not read
	case err != nil:
		found.err = err
	case info.IsDir():
		if found.err = w.enter(onDisk, name); found.err == nil {
			return
		}
	case info.Mode().IsRegular():
		found.size = info.Size()
	case name != "":
		return // sockets, pipes and devices hold no game data, and reading one can block
	default:
		found.err = errNotRegular
	}
	w.files = append(w.files, found)
}

func (w *walker) enter(dir, name string) error {
	resolved, err := filepath.EvalSymlinks(dir)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || w.entered[resolved] {
		return err
	}
	w.entered[resolved] = true
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		w.visit(filepath.Join(dir, entry.Name()), path.Join(name, entry.Name()))
	}
	return err
}

// cause strips the path from an error of the operating system, since findings name their file themselves.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
