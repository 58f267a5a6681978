package bsa

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

var (
	errIsFolder  = errors.New("is a folder")
	errNotFolder = errors.New("not a folder")
)

// node is a file or a folder of the archive's file system.
type node struct {
	// entry is the file; for a folder it is the first one below it, whose path gives the folder's spelling.
	entry    Entry
	depth    int     // of a folder: how many elements its path has
	children []int32 // of a folder: the entries below it, in key order
	isFolder bool
}

// resolve finds a name. Where a file and a folder have the same path, the folder wins.
func (a *Archive) resolve(op, name string) (node, error) {
	if !fs.ValidPath(name) {
		return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	if name == "." {
		return node{entry: Entry{a: a}, children: a.sorted(), isFolder: true}, nil
	}
	if key, ok := a.keyOf(name); ok && !strings.Contains(name, `\`) && unsafeCause(key) == "" {
		if children := a.index().below(a.sorted(), key); len(children) > 0 {
			return node{Entry{a, int(children[0])}, strings.Count(key, "/") + 1, children, true}, nil
		}
		if i := a.find(key); i >= 0 {
			return node{entry: Entry{a, i}}, nil
		}
	}
	return node{}, &fs.PathError{Op: op, Path: name, Err: fs.ErrNotExist}
}

// Open opens a file or a folder by a path that is valid for [fs.FS], with A to Z in either case.
// Files are as from [Entry.Open], and the Sys method of their information returns the [Entry].
// Entries with unsafe names are left out. For paths with backslashes there is [Archive.Lookup].
func (a *Archive) Open(name string) (fs.File, error) {
	n, err := a.resolve("open", name)
	if err != nil {
		return nil, err
	}
	if n.isFolder {
		return &folderFile{node: n}, nil
	}
	f, err := n.entry.open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return f, nil
}

// ReadFile returns the content of a file, as [Entry.ReadAll] does.
func (a *Archive) ReadFile(name string) ([]byte, error) {
	n, err := a.resolve("open", name)
	if err != nil {
		return nil, err
	}
	if n.isFolder {
		return nil, &fs.PathError{Op: "read", Path: name, Err: errIsFolder}
	}
	data, err := n.entry.ReadAll(nil)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return data, nil
}

// Stat describes a file or a folder. Archives keep no times or permissions.
func (a *Archive) Stat(name string) (fs.FileInfo, error) {
	n, err := a.resolve("stat", name)
	if err != nil {
		return nil, err
	}
	info, err := n.Info()
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return info, nil
}

// ReadDir lists a folder, sorted by name.
func (a *Archive) ReadDir(name string) ([]fs.DirEntry, error) {
	n, err := a.resolve("open", name)
	if err != nil {
		return nil, err
	}
	if !n.isFolder {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: errNotFolder}
	}
	return n.list(), nil
}

func (n node) list() []fs.DirEntry {
	a, list := n.entry.a, []fs.DirEntry{}
	x := a.index()
	for rest := n.children; len(rest) > 0; {
		child := node{entry: Entry{a, int(rest[0])}}
		key := x.key(child.entry.i)
		if folder := firstElements(key, n.depth+1); folder != key {
			child.depth, child.children, child.isFolder = n.depth+1, x.below(rest, folder), true
		}
		if child.isFolder || len(x.below(rest, key)) == 0 {
			list = append(list, listed{child, child.name()})
		}
		rest = rest[max(len(child.children), 1):]
	}
	slices.SortFunc(list, func(p, q fs.DirEntry) int { return strings.Compare(p.Name(), q.Name()) })
	return list
}

// firstElements returns the first n elements of a path, or all of it if it has no more.
func firstElements(path string, n int) string {
	for i := range len(path) {
		if path[i] == '/' {
			n--
			if n == 0 {
				return path[:i]
			}
		}
	}
	return path
}

func (n node) name() string {
	if n.isFolder && n.depth == 0 {
		return "."
	}
	return path.Base(firstElements(n.entry.Path(), n.depth))
}

func (n node) Info() (fs.FileInfo, error) {
	if n.isFolder {
		return fileInfo{name: n.name()}, nil
	}
	size, err := n.entry.Size()
	if err != nil {
		return nil, err
	}
	return fileInfo{n.name(), size, n.entry}, nil
}

// listed implements fs.DirEntry.
type listed struct {
	node
	base string
}

func (l listed) Name() string   { return l.base }
func (l listed) IsDir() bool    { return l.isFolder }
func (l listed) String() string { return fs.FormatDirEntry(l) }

func (l listed) Type() fs.FileMode {
	if l.isFolder {
		return fs.ModeDir
	}
	return 0
}

// fileInfo describes a folder if it has no entry.
type fileInfo struct {
	name  string
	size  int64
	entry Entry
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.size }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.entry.a == nil }
func (i fileInfo) String() string     { return fs.FormatFileInfo(i) }

func (i fileInfo) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

func (i fileInfo) Sys() any {
	if i.IsDir() {
		return nil
	}
	return i.entry
}

type folderFile struct {
	node
	unread []fs.DirEntry // nil until the first ReadDir
}

func (f *folderFile) Stat() (fs.FileInfo, error) { return f.Info() }
func (f *folderFile) Close() error               { return nil }

func (f *folderFile) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.name(), Err: errIsFolder}
}

func (f *folderFile) ReadDir(n int) ([]fs.DirEntry, error) {
	if f.unread == nil {
		f.unread = f.list()
	}
	if n > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(f.unread) {
		n = len(f.unread)
	}
	batch := f.unread[:n:n]
	f.unread = f.unread[n:]
	return batch, nil
}
