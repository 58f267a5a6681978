package compare

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/byrokit/byrokit/format"
)

// member is a file in a folder or an archive.
type member struct {
	name string
	read func() (io.ReadCloser, error)
	open func() (*format.File, error)
}

// members holds files by the spelling that all forms of their path share. Names can differ by letter case alone.
type members map[string][]member

func (m members) add(file member) {
	key := strings.ToLower(norm.NFC.String(file.name))
	m[key] = append(m[key], file)
}

func (j *job) folder(dir string) members {
	files := members{}
	for _, found := range format.Walk(dir) {
		if found.Err != nil {
			j.give(Change{File: found.Name}, found.Err)
			continue
		}
		name := found.Name
		if !utf8.ValidString(name) {
			name = j.opts.Format.CodePage.Decode(name)
		}
		files.add(member{
			name: name,
			read: func() (io.ReadCloser, error) { return os.Open(found.Path) },
			open: func() (*format.File, error) { return format.Open(found.Path, j.opts.Format) },
		})
	}
	return files
}

func entries(f *format.File) (members, error) {
	archive, err := f.Archive()
	if err == nil {
		err = archive.CheckExpansion()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	files := members{}
	for entry := range archive.Entries() {
		files.add(member{
			name: entry.Path(),
			read: func() (io.ReadCloser, error) { return entry.Open() },
			open: func() (*format.File, error) {
				opened, err := f.Unpack(entry)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", f, err)
				}
				return opened, nil
			},
		})
	}
	return files, nil
}

// members compares two sets of files in the order of their names. Within is the archive that they are in, if that
// lies in a folder.
func (j *job) members(within string, olds, news members) {
	if within != "" {
		within += ": "
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(olds)), maps.Keys(news))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		a, b := olds[key], news[key]
		for i := 0; i < max(len(a), len(b)) && j.goesOn(); i++ {
			switch {
			case i >= len(a):
				j.give(Change{Kind: Added, File: within + b[i].name}, nil)
			case i >= len(b):
				j.give(Change{Kind: Removed, File: within + a[i].name}, nil)
			case !sameBytes(a[i], b[i]):
				j.member(within+b[i].name, a[i], b[i])
			}
		}
	}
}

// sameBytes is false for a file that cannot be read, since opening it then says why.
func sameBytes(a, b member) bool {
	var streams [2]io.Reader
	for s, m := range []member{a, b} {
		stream, err := m.read()
		if err != nil {
			return false
		}
		defer stream.Close()
		streams[s] = stream
	}
	at, err := firstDifference(streams[oldSide], streams[newSide])
	return err == nil && at == none
}

func (j *job) member(name string, a, b member) {
	var files [2]*format.File
	for s, m := range []member{a, b} {
		f, err := m.open()
		if err != nil {
			j.give(Change{File: name}, err)
			return
		}
		defer f.Close()
		files[s] = f
	}
	j.files(name, files[oldSide], files[newSide])
}
