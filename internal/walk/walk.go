// Package walk lists the files below a folder. It follows links, because mod managers build Data folders from them,
// and enters no folder twice, so that links can make neither a loop nor a flood.
package walk

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// ErrEntered is the error of a folder that was walked already under another name.
var ErrEntered = errors.New("a link leads to a folder that is also reached by another name")

// Entry is a file, or something that could not be examined.
type Entry struct {
	Name string      // from the root, with "/"
	Info fs.FileInfo // of what a link leads to; nil if that is not known
	Err  error       // matches fs.ErrNotExist for a link that leads nowhere
}

// Files yields, in name order, everything in fsys that is no folder, and each folder that it does not enter whole.
// If skip is not nil, the files and folders whose names it accepts are left out without being examined.
func Files(fsys fs.FS, skip func(name string) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		w := walker{fsys: fsys, skip: skip, yield: yield, direct: folders{}, linked: folders{}}
		w.visit(".", false)
	}
}

type walker struct {
	fsys  fs.FS
	skip  func(string) bool
	yield func(Entry) bool
	// The folders entered so far, by whether the way to them passed a link.
	direct, linked folders
}

// visit reports whether the walk goes on.
func (w *walker) visit(name string, behindLink bool) bool {
	info, err := fs.Stat(w.fsys, name)
	if err != nil || !info.IsDir() {
		return w.yield(Entry{Name: name, Info: info, Err: err})
	}
	// Two ways to one folder cannot both be free of links.
	if w.linked.has(info) || behindLink && w.direct.has(info) {
		return w.yield(Entry{Name: name, Info: info, Err: ErrEntered})
	}
	if behindLink {
		w.linked.add(info)
	} else {
		w.direct.add(info)
	}
	children, err := fs.ReadDir(w.fsys, name)
	for _, child := range children {
		below := path.Join(name, child.Name())
		if w.skip != nil && w.skip(below) {
			continue
		}
		if !w.visit(below, behindLink || !child.IsDir()) {
			return false
		}
	}
	return err == nil || w.yield(Entry{Name: name, Info: info, Err: err})
}

// folders is a set of folders. They are kept by their time of change, since their identity can only be compared.
type folders map[int64][]fs.FileInfo

func (f folders) add(info fs.FileInfo) {
	changed := info.ModTime().UnixNano()
	f[changed] = append(f[changed], info)
}

func (f folders) has(info fs.FileInfo) bool {
	same := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	return slices.ContainsFunc(f[info.ModTime().UnixNano()], same)
}

// Disk is a folder as a file system. Unlike [os.DirFS], it reaches names that are not UTF-8, which old mods have.
type Disk string

// Path returns where a name lies on disk.
func (d Disk) Path(name string) string {
	if name == "." {
		return string(d)
	}
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// Open implements [fs.FS].
func (d Disk) Open(name string) (fs.File, error) { return os.Open(d.Path(name)) }

// Stat implements [fs.StatFS].
func (d Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(d.Path(name)) }
