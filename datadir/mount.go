package datadir

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/codepage"
)

// mount is an archive in the file system. It is opened when first needed.
type mount struct {
	Archive
	page   codepage.CodePage
	open   func() (*bsa.Archive, error)
	failed atomic.Bool
}

func newMount(archive Archive, pool *handlePool, page codepage.CodePage) *mount {
	m := &mount{Archive: archive, page: page}
	m.open = sync.OnceValues(func() (*bsa.Archive, error) {
		opened, err := openArchive(archive.Path, pool, page)
		if err != nil {
			m.failed.Store(true)
			return nil, fileError(archive.Path, err)
		}
		return opened, nil
	})
	return m
}

func openArchive(path string, pool *handlePool, page codepage.CodePage) (*bsa.Archive, error) {
	file, err := pool.add(path)
	if err != nil {
		return nil, err
	}
	return bsa.NewArchive(file, file.info.Size(), bsa.Options{CodePage: page})
}

// packed is a file in a mounted archive.
type packed struct {
	mount   *mount
	archive *bsa.Archive
	entry   bsa.Entry
	name    string // by which the archive finds it
}

// find returns the entry whose name is the same text as a path, or else the same bytes.
func (m *mount) find(name string) (packed, bool) {
	archive, err := m.open()
	if err != nil {
		return packed{}, false
	}
	entry, ok := archive.Lookup(name)
	if !ok && !isASCII(name) {
		name = m.page.Decode(name)
		entry, ok = archive.Lookup(name)
	}
	return packed{m, archive, entry, name}, ok && entry.CheckName() == nil
}

// fewMounts is how many archives are simply asked in turn. That opens no more of them than a question needs.
const fewMounts = 32

// mountIndex tells which of many archives may hold a path, so that a lookup does not cost more as mods are added.
type mountIndex struct {
	seed maphash.Seed
	// held has, for each entry and folder, a hash of its key above the number of its mount. It is sorted.
	held []uint64
	// unnamed has the mounts with entries that only their own hashes find.
	unnamed []int
}

const mountBits = 24

func (f *FS) buildIndex() *mountIndex {
	x := &mountIndex{seed: maphash.MakeSeed()}
	for number, m := range f.mounts {
		archive, err := m.open()
		if err != nil {
			continue
		}
		x.held = slices.Grow(x.held, archive.Len())
		folders := map[string]bool{}
		for entry := range archive.Entries() {
			if !entry.HasName() {
				x.unnamed = append(x.unnamed, number)
				break
			}
			key := f.loose.disk.key(strings.TrimLeft(entry.Path(), "/"))
			x.held = append(x.held, x.hash(key)|uint64(number))
			for dir := path.Dir(key); !folders[dir]; dir = path.Dir(dir) {
				folders[dir] = true
				x.held = append(x.held, x.hash(dir+"/")|uint64(number))
			}
		}
	}
	slices.Sort(x.held)
	return x
}

func (x *mountIndex) hash(key string) uint64 { return maphash.String(x.seed, key) << mountBits }

// candidates returns the mounts that may hold a path, highest priority first. A folder's path ends in a slash.
func (f *FS) candidates(name string) []*mount {
	if len(f.mounts) <= fewMounts {
		return f.mounts
	}
	x := f.index()
	hash := x.hash(f.loose.disk.key(name))
	numbers := slices.Clone(x.unnamed)
	first, _ := slices.BinarySearch(x.held, hash)
	for _, held := range x.held[first:] {
		if held>>mountBits != hash>>mountBits {
			break
		}
		numbers = append(numbers, int(held-hash))
	}
	slices.Sort(numbers)
	var mounts []*mount
	for _, number := range slices.Compact(numbers) {
		mounts = append(mounts, f.mounts[number])
	}
	return mounts
}
