package datadir

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
)

// FS shows archives and loose files as one file system, in which each path leads to the copy that the game would
// load. Paths match in any letter case. Folders are listed and archives opened when first needed, and later changes
// on disk are not seen. An FS is safe for use by many goroutines.
//
// The methods of [fs.FS] and its extensions take valid paths with forward slashes. The others also take names as
// the games spell them.
type FS struct {
	loose        *folder
	mounts       []*mount // highest priority first
	index        func() *mountIndex
	pool         *handlePool
	pluginPages  []codepage.CodePage // those that single plugins have
	looseRule    looseRule
	oldFilesLose bool
	approximate  bool
}

// FolderOptions holds the settings of [OpenFolder].
type FolderOptions struct {
	// Archives are added below the loose files, lowest priority first, each with its numbered siblings.
	Archives []string
	// Overlays are folders whose loose files win over all others, the first above all.
	Overlays []string
	// CodePage decodes names.
	CodePage codepage.CodePage
}

// OpenFolder returns the loose files below dir as a file system, without regard to any game or plugin.
// [FolderOf] gives the folder for a loose mesh.
func OpenFolder(dir string, opts FolderOptions) (*FS, error) {
	if err := isFolder(dir); err != nil {
		return nil, optionErrorf("no folder: %w", err)
	}
	loose := newFolder(dir, opts.CodePage)
	archives, err := withExtra(nil, opts.Archives, loose)
	if err != nil {
		return nil, err
	}
	return newFS(loose.below(opts.Overlays), archives, &handlePool{}), nil
}

func newFS(loose *folder, archives []Archive, pool *handlePool) *FS {
	f := &FS{loose: loose, pool: pool}
	f.index = sync.OnceValue(f.buildIndex)
	for _, archive := range slices.Backward(archives) {
		f.mounts = append(f.mounts, newMount(archive, pool, loose.disk.page))
	}
	return f
}

// Close closes the archives. No other call may be under way.
func (f *FS) Close() error { return f.pool.close() }

// Archives returns the archives that are loaded, lowest priority first.
func (f *FS) Archives() []Archive {
	archives := []Archive{}
	for _, m := range slices.Backward(f.mounts) {
		archives = append(archives, m.Archive)
	}
	return archives
}

// Errors returns an [*fs.PathError] for each archive that has been needed so far and cannot be read. Such an
// archive adds no files.
func (f *FS) Errors() []error {
	var failed []error
	for _, m := range slices.Backward(f.mounts) {
		if m.failed.Load() {
			_, err := m.open()
			failed = append(failed, err)
		}
	}
	return failed
}

// Approximate reports whether the game's choice among copies of a file is not well established. That is so for
// Oblivion, Fallout 3, New Vegas and Fallout 76.
func (f *FS) Approximate() bool { return f.approximate }

func validPath(op, name string) error {
	if !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	return nil
}

// Open implements [fs.FS].
func (f *FS) Open(name string) (fs.File, error) {
	if err := validPath("open", name); err != nil {
		return nil, err
	}
	switch e, file := f.winner(name); {
	case e != nil:
		return os.Open(e.path())
	case file != nil:
		return file.archive.Open(file.name)
	}
	if !f.isDir(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return &dirFile{fsys: f, name: name}, nil
}

// ReadFile implements [fs.ReadFileFS].
func (f *FS) ReadFile(name string) ([]byte, error) {
	if err := validPath("read", name); err != nil {
		return nil, err
	}
	switch e, file := f.winner(name); {
	case e != nil:
		if info, err := os.Stat(e.path()); err == nil && info.Size() > limit.WholeFile {
			tooLarge := diag.Unsupportedf("a file over %d MiB read whole", limit.WholeFile>>20)
			return nil, &fs.PathError{Op: "read", Path: name, Err: tooLarge}
		}
		return os.ReadFile(e.path())
	case file != nil:
		return file.archive.ReadFile(file.name)
	case f.isDir(name):
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsDir}
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}

// Stat implements [fs.StatFS].
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	if err := validPath("stat", name); err != nil {
		return nil, err
	}
	switch e, file := f.winner(name); {
	case e != nil:
		return os.Stat(e.path())
	case file != nil:
		return file.archive.Stat(file.name)
	case f.isDir(name):
		return dirInfo(path.Base(name)), nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

func (f *FS) isDir(name string) bool {
	if f.loose.descend(name) != nil {
		return true
	}
	for _, m := range f.candidates(name + "/") {
		archive, err := m.open()
		if err != nil {
			continue
		}
		if info, err := archive.Stat(name); err == nil && info.IsDir() {
			return true
		}
	}
	return false
}

// ReadDir implements [fs.ReadDirFS]. A name is spelt as in the source with the highest priority.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := validPath("readdir", name); err != nil {
		return nil, err
	}
	if !f.isDir(name) {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrNotExist}
	}
	byKey := map[string]dirEntry{}
	add := func(child string, isDir bool) {
		key := f.loose.disk.key(child)
		if before, ok := byKey[key]; !ok || before.isDir && !isDir {
			byKey[key] = dirEntry{fsys: f, path: path.Join(name, child), isDir: isDir}
		}
	}
	var failed error
	if dir := f.loose.descend(name); dir != nil {
		_, failed = dir.list()
		for _, e := range dir.entries {
			add(e.name(), len(e.files) == 0)
		}
	}
	for _, m := range f.candidates(name + "/") {
		if archive, err := m.open(); err == nil {
			children, _ := fs.ReadDir(archive, name) // most archives lack most folders
			for _, child := range children {
				add(child.Name(), child.IsDir())
			}
		}
	}
	entries := make([]fs.DirEntry, 0, len(byKey))
	for _, e := range byKey {
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, failed
}
