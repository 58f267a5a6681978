package datadir

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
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
	oldFilesLose bool
	approximate  bool
	closed       bool
}

// mount is an archive in the file system.
type mount struct {
	Archive
	open   func() (*bsa.Archive, error)
	opened *bsa.Archive
	failed atomic.Bool
}

// FolderOptions holds the settings of [OpenFolder].
type FolderOptions struct {
	// Archives are added below the loose files, lowest priority first, each with its numbered siblings.
	Archives []string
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
	return newFS(loose, archives), nil
}

func newFS(loose *folder, archives []Archive) *FS {
	f := &FS{loose: loose}
	for _, archive := range slices.Backward(archives) {
		m := &mount{Archive: archive}
		m.open = sync.OnceValues(func() (_ *bsa.Archive, err error) {
			if m.opened, err = bsa.Open(archive.Path, bsa.Options{CodePage: loose.disk.page}); err != nil {
				m.failed.Store(true)
				return nil, fileError(archive.Path, err)
			}
			return m.opened, nil
		})
		f.mounts = append(f.mounts, m)
	}
	return f
}

// Close closes the archives. No other call may be under way.
func (f *FS) Close() error {
	var err error
	for _, m := range f.mounts {
		if m.opened != nil && !f.closed {
			err = cmp.Or(err, m.opened.Close())
		}
	}
	f.closed = true
	return err
}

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

// CaseClashes walks all loose files and returns a warning for each set of names that differ only by case.
func (f *FS) CaseClashes() []diag.Warning {
	var rep report
	for queue := []*folder{f.loose}; len(queue) > 0; queue = queue[1:] {
		queue[0].warnClashes(&rep)
		for _, e := range queue[0].entries {
			if e.sub != nil {
				queue = append(queue, e.sub)
			}
		}
	}
	return rep.list()
}

// Source is one copy of a file.
type Source struct {
	File    string `json:"file"` // on disk: the loose file, or the archive
	Archive bool   `json:"archive"`
	Size    int64  `json:"size"` // unpacked
	Reason  string `json:"reason"`
}

// Sources returns every copy of a file, the winner first.
func (f *FS) Sources(name string) []Source {
	name = f.clean(name)
	var loose, packed []Source
	e := f.loose.find(name)
	for i := 0; e != nil && i < len(e.files); i++ {
		source := Source{File: e.path(i), Reason: "loose file; these outrank archives"}
		if i > 0 && f.loose.disk.key(source.File) == f.loose.disk.key(e.path(i-1)) {
			source.Reason = "loose file whose path differs only by case"
		}
		if info, err := os.Stat(source.File); err == nil {
			source.Size = info.Size()
		}
		loose = append(loose, source)
	}
	for _, m := range f.mounts {
		if m.has(name) {
			source := Source{File: m.Path, Archive: true, Reason: m.Reason}
			if info, err := fs.Stat(m.opened, name); err == nil {
				source.Size = info.Size()
			}
			packed = append(packed, source)
		}
	}
	if _, m := f.winner(name); m != nil && loose != nil {
		loose[0].Reason = "loose file, but older than the archive"
		return append(packed, loose...)
	}
	return append(loose, packed...)
}

// Has reports whether there is a file of that name.
func (f *FS) Has(name string) bool {
	e, m := f.winner(f.clean(name))
	return e != nil || m != nil
}

// winner returns the loose file or the archive that a path leads to, or neither.
func (f *FS) winner(name string) (*entry, *mount) {
	e := f.loose.find(name)
	if e != nil && !f.oldFilesLose {
		return e, nil
	}
	for _, m := range f.mounts {
		if m.has(name) {
			if e != nil && !modified(e.path(0)).Before(modified(m.Path)) {
				break
			}
			return nil, m
		}
	}
	return e, nil
}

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
	switch e, m := f.winner(name); {
	case e != nil:
		return os.Open(e.path(0))
	case m != nil:
		return m.opened.Open(name)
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
	switch e, m := f.winner(name); {
	case e != nil:
		if info, err := os.Stat(e.path(0)); err == nil && info.Size() > maxWholeFile {
			return nil, &fs.PathError{Op: "read", Path: name, Err: diag.Unsupportedf("a file over %d MiB read whole", maxWholeFile>>20)}
		}
		return os.ReadFile(e.path(0))
	case m != nil:
		return fs.ReadFile(m.opened, name)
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
	switch e, m := f.winner(name); {
	case e != nil:
		return os.Stat(e.path(0))
	case m != nil:
		return fs.Stat(m.opened, name)
	case f.isDir(name):
		return dirInfo(path.Base(name)), nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

func (f *FS) isDir(name string) bool {
	return f.loose.descend(name) != nil || slices.ContainsFunc(f.mounts, func(m *mount) bool {
		archive, err := m.open()
		if err != nil {
			return false
		}
		info, err := fs.Stat(archive, name)
		return err == nil && info.IsDir()
	})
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
	for _, m := range f.mounts {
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

var errIsDir = errors.New("is a folder")

// dirFile is an open folder.
type dirFile struct {
	fsys   *FS
	name   string
	rest   []fs.DirEntry
	listed bool
}

func (d *dirFile) Stat() (fs.FileInfo, error) { return dirInfo(path.Base(d.name)), nil }
func (d *dirFile) Close() error               { return nil }
func (d *dirFile) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: d.name, Err: errIsDir}
}

func (d *dirFile) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !d.listed {
		if d.rest, err = d.fsys.ReadDir(d.name); err != nil {
			return nil, err
		}
		d.listed = true
	}
	if n > 0 && len(d.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.rest) {
		n = len(d.rest)
	}
	entries, d.rest = d.rest[:n:n], d.rest[n:]
	return entries, nil
}

func (m *mount) has(name string) bool {
	archive, err := m.open()
	if err != nil {
		return false
	}
	e, ok := archive.Lookup(name)
	return ok && e.CheckName() == nil
}
