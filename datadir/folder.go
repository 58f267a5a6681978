package datadir

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/diag"
)

// folder is a folder as Windows would show it: names match in any case, and folders whose names differ only by case
// are one. It can also merge the folders of several layers, as a mod manager does. It is listed once, on first use.
type folder struct {
	parts []*part // a file in an earlier one wins
	disk  *disk

	once    sync.Once
	entries []*entry // sorted by key
	err     error
}

// part is one of the folders on disk that make up a folder.
type part struct {
	path   string
	parent *part // nil at the top of a layer
	layer  *layer
}

// disk is what the folders below one root share.
type disk struct {
	page    codepage.CodePage
	entries atomic.Int64
}

// entry is one name in a folder, with all its spellings.
type entry struct {
	key   string
	in    *folder
	files []spelling // the winner first
	sub   *folder
}

// spelling is a file's name on disk, and the part that holds it.
type spelling struct {
	name string
	part *part
}

func (s spelling) path() string { return filepath.Join(s.part.path, s.name) }

func newFolder(path string, page codepage.CodePage) *folder {
	return mergeLayers([]*layer{{dir: path}}, page)
}

// mergeLayers returns the layers as one folder, in which the files of the first win.
func mergeLayers(layers []*layer, page codepage.CodePage) *folder {
	f := &folder{disk: &disk{page: page}}
	for _, l := range layers {
		f.parts = append(f.parts, &part{path: l.dir, layer: l})
	}
	return f
}

// below returns f with further folders laid over it, the first above all.
func (f *folder) below(dirs []string) *folder {
	if len(dirs) == 0 {
		return f
	}
	merged := &folder{disk: f.disk}
	for _, dir := range dirs {
		merged.parts = append(merged.parts, &part{path: dir, layer: &layer{dir: dir}})
	}
	merged.parts = append(merged.parts, f.parts...)
	return merged
}

// path returns where the folder's first part is on disk.
func (f *folder) path() string { return f.parts[0].path }

func (f *folder) list() ([]*entry, error) {
	f.once.Do(func() {
		byKey := map[string]*entry{}
		for _, in := range f.parts {
			found, err := os.ReadDir(in.path)
			if f.disk.entries.Add(int64(len(found))) > maxLooseEntries {
				tooMany := diag.Unsupportedf("more than %d loose files and folders", maxLooseEntries)
				found, err = nil, fmt.Errorf("%s: %w", in.path, tooMany)
			}
			f.err = cmp.Or(f.err, err)
			for _, d := range found {
				f.add(byKey, in, d)
			}
		}
		slices.SortFunc(f.entries, func(a, b *entry) int { return strings.Compare(a.key, b.key) })
	})
	return f.entries, f.err
}

// add enters a file or folder that a game could open.
func (f *folder) add(byKey map[string]*entry, in *part, d fs.DirEntry) {
	// No path in a game's file can name something with a backslash in its name.
	if strings.Contains(f.disk.text(d.Name()), `\`) || in.layer.hides(d.Name(), in.parent == nil) {
		return
	}
	kind := in.kindOf(d)
	if !kind.IsDir() && !kind.IsRegular() {
		return
	}
	key := f.disk.key(d.Name())
	e := byKey[key]
	if e == nil {
		e = &entry{key: key, in: f}
		byKey[key] = e
		f.entries = append(f.entries, e)
	}
	if kind.IsRegular() {
		e.files = append(e.files, spelling{d.Name(), in})
		return
	}
	if e.sub == nil {
		e.sub = &folder{disk: f.disk}
	}
	e.sub.parts = append(e.sub.parts, &part{path: filepath.Join(in.path, d.Name()), parent: in, layer: in.layer})
}

// kindOf follows links, because mod managers deploy with them. One that leads nowhere or back up stays a link.
func (p *part) kindOf(d fs.DirEntry) fs.FileMode {
	if d.IsDir() || d.Type().IsRegular() {
		return d.Type()
	}
	info, err := os.Stat(filepath.Join(p.path, d.Name()))
	if err != nil || info.IsDir() && p.isWithin(info) {
		return fs.ModeSymlink
	}
	return info.Mode()
}

// isWithin reports whether p is the given folder or lies below it, so that a link to it would be a loop.
func (p *part) isWithin(target fs.FileInfo) bool {
	for ; p != nil; p = p.parent {
		if info, err := os.Stat(p.path); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}

// child returns the file or folder with a name, or nil. So does a nil folder.
func (f *folder) child(name string) *entry {
	if f == nil {
		return nil
	}
	entries, _ := f.list()
	byKey := func(e *entry, key string) int { return strings.Compare(e.key, key) }
	if i, ok := slices.BinarySearchFunc(entries, f.disk.key(name), byKey); ok {
		return entries[i]
	}
	return nil
}

// descend returns the folder at a path with forward slashes, or nil. So does a nil folder.
func (f *folder) descend(path string) *folder {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." {
			continue
		}
		e := f.child(name)
		if e == nil {
			return nil
		}
		f = e.sub
	}
	return f
}

// find returns the file at a path with forward slashes, or nil. So does a nil folder.
func (f *folder) find(path string) *entry {
	cut := strings.LastIndexByte(path, '/') + 1
	if e := f.descend(path[:cut]).child(path[cut:]); e != nil && len(e.files) > 0 {
		return e
	}
	return nil
}

// choose returns the winning copy of the file at a path. Of several spellings in the winning layer it prefers the
// one asked for.
func (f *folder) choose(path string) (spelling, bool) {
	e := f.find(path)
	if e == nil {
		return spelling{}, false
	}
	asked := func(s spelling) bool { return s.name == path && s.part.layer == e.files[0].part.layer }
	return e.files[max(slices.IndexFunc(e.files, asked), 0)], true
}

// locate returns where on disk the file at a path is, or "".
func (f *folder) locate(path string) string {
	if file, ok := f.choose(path); ok {
		return file.path()
	}
	return ""
}

// files returns the names of the files that satisfy keep, in an order that ignores case.
func (f *folder) files(keep func(name string) bool) []string {
	entries, _ := f.list()
	var names []string
	for _, e := range entries {
		if len(e.files) > 0 && keep(e.name()) {
			names = append(names, e.name())
		}
	}
	return names
}

// folders returns the names of the folders in f, in an order that ignores case. A nil folder has none.
func (f *folder) folders() []string {
	if f == nil {
		return nil
	}
	entries, _ := f.list()
	var names []string
	for _, e := range entries {
		if e.sub != nil {
			names = append(names, f.disk.text(filepath.Base(e.sub.path())))
		}
	}
	return names
}

// The messages about two names that differ only by case.
const (
	filesClash   = "%s and %s differ only by case; the game sees just one of them"
	foldersClash = "%s and %s differ only by case; they are read as one folder"
)

// warnClashes reports the names in f that differ only by case within one layer.
func (f *folder) warnClashes(r *report) {
	entries, _ := f.list()
	for _, e := range entries {
		for i := 1; i < len(e.files); i++ {
			if a, b := e.files[i-1], e.files[i]; a.part.layer == b.part.layer {
				r.warnf(WarnCaseClash, filesClash, a.path(), b.path())
			}
		}
		for i := 1; e.sub != nil && i < len(e.sub.parts); i++ {
			if a, b := e.sub.parts[i-1], e.sub.parts[i]; a.layer == b.layer {
				r.warnf(WarnCaseClash, foldersClash, a.path, b.path)
			}
		}
	}
}

// name returns the first spelling as text.
func (e *entry) name() string {
	if len(e.files) == 0 {
		return e.in.disk.text(filepath.Base(e.sub.path()))
	}
	return e.in.disk.text(e.files[0].name)
}

// path returns where the winning file is on disk.
func (e *entry) path() string { return e.files[0].path() }
