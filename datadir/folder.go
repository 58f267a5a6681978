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
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/codepage"
)

// folder is a folder on disk as Windows would show it: names match in any case, and folders whose names differ
// only by case are one. It is listed once, on first use.
type folder struct {
	paths  []string // on disk; a file in an earlier one wins
	parent *folder
	disk   *disk

	once    sync.Once
	entries []*entry // sorted by key
	err     error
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

// spelling is a file's name on disk, and which of its folder's paths holds it.
type spelling struct {
	name  string
	where int
}

func newFolder(path string, page codepage.CodePage) *folder {
	return &folder{paths: []string{path}, disk: &disk{page: page}}
}

// text returns a name as text. Lists and disks hold names in UTF-8 or, as the games write them, in the code page.
func (d *disk) text(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	if d.page == codepage.UTF8 { // which this name is not, and which no game writes in a list or a header
		return codepage.Windows1252.Decode(name)
	}
	return d.page.Decode(name)
}

// key returns what all spellings of a name have in common.
func (d *disk) key(name string) string { return strings.ToLower(norm.NFC.String(d.text(name))) }

func (f *folder) list() ([]*entry, error) {
	f.once.Do(func() {
		byKey := map[string]*entry{}
		for where, path := range f.paths {
			found, err := os.ReadDir(path)
			if f.disk.entries.Add(int64(len(found))) > maxLooseEntries {
				found, err = nil, fmt.Errorf("%s: more than %d loose files and folders", path, maxLooseEntries)
			}
			f.err = cmp.Or(f.err, err)
			for _, d := range found {
				f.add(byKey, where, d)
			}
		}
		slices.SortFunc(f.entries, func(a, b *entry) int { return strings.Compare(a.key, b.key) })
	})
	return f.entries, f.err
}

// add enters a file or folder. Links are followed, because mod managers deploy with them.
func (f *folder) add(byKey map[string]*entry, where int, d fs.DirEntry) {
	kind := d.Type()
	if !kind.IsDir() && !kind.IsRegular() {
		info, err := os.Stat(filepath.Join(f.paths[where], d.Name()))
		if err != nil || info.IsDir() && f.isWithin(info) {
			return
		}
		if kind = info.Mode(); !kind.IsDir() && !kind.IsRegular() {
			return
		}
	}
	if strings.Contains(d.Name(), `\`) {
		return // no path in a game's file can name it
	}
	key := f.disk.key(d.Name())
	e := byKey[key]
	if e == nil {
		e = &entry{key: key, in: f}
		byKey[key], f.entries = e, append(f.entries, e)
	}
	if kind.IsRegular() {
		e.files = append(e.files, spelling{d.Name(), where})
		return
	}
	if e.sub == nil {
		e.sub = &folder{parent: f, disk: f.disk}
	}
	e.sub.paths = append(e.sub.paths, filepath.Join(f.paths[where], d.Name()))
}

// isWithin reports whether f is the given folder or lies below it, so that a link to it would be a loop.
func (f *folder) isWithin(target fs.FileInfo) bool {
	for ; f != nil; f = f.parent {
		for _, path := range f.paths {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
				return true
			}
		}
	}
	return false
}

func (f *folder) child(name string) *entry {
	entries, _ := f.list()
	i, ok := slices.BinarySearchFunc(entries, f.disk.key(name), func(e *entry, key string) int { return strings.Compare(e.key, key) })
	if !ok {
		return nil
	}
	return entries[i]
}

// descend returns the folder at a path with forward slashes, or nil. So does a nil folder.
func (f *folder) descend(path string) *folder {
	for name := range strings.SplitSeq(path, "/") {
		if f == nil || name == "" || name == "." {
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
	if f = f.descend(path[:cut]); f != nil {
		if e := f.child(path[cut:]); e != nil && len(e.files) > 0 {
			return e
		}
	}
	return nil
}

// locate returns where on disk the file at a path is, or "". Of several spellings it prefers the one asked for.
func (f *folder) locate(path string) string {
	e := f.find(path)
	if e == nil {
		return ""
	}
	return e.path(max(slices.IndexFunc(e.files, func(s spelling) bool { return s.name == path }), 0))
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

// warnClashes reports the names in f that differ only by case.
func (f *folder) warnClashes(r *report) {
	entries, _ := f.list()
	for _, e := range entries {
		for i := 1; i < len(e.files); i++ {
			if f.disk.key(e.path(i-1)) == f.disk.key(e.path(i)) {
				r.warnf(WarnCaseClash, "%s and %s differ only by case; the game sees just one of them", e.path(i-1), e.path(i))
			}
		}
		for i := 1; e.sub != nil && i < len(e.sub.paths); i++ {
			if a, b := e.sub.paths[i-1], e.sub.paths[i]; f.disk.key(a) == f.disk.key(b) {
				r.warnf(WarnCaseClash, "%s and %s differ only by case; they are read as one folder", a, b)
			}
		}
	}
}

// name returns the first spelling as text.
func (e *entry) name() string {
	if len(e.files) == 0 {
		return e.in.disk.text(filepath.Base(e.sub.paths[0]))
	}
	return e.in.disk.text(e.files[0].name)
}

func (e *entry) path(i int) string {
	return filepath.Join(e.in.paths[e.files[i].where], e.files[i].name)
}
