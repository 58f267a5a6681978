package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/internal/text"
)

// ErrMismatch is matched by the error for two things that cannot be compared, such as a mesh and a plugin.
var ErrMismatch = errors.New("only two files of one format, or two folders or archives, can be compared")

// Paths yields what differs between two files, or between two folders or archives, which may be one of each. Their
// files are matched by path in any letter case, and those that byrokit does not read are compared as bytes.
//
// A file that cannot be read gives an error, and the other files are still compared.
func Paths(ctx context.Context, before, after string, opts Options) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		j := job{ctx: ctx, opts: opts, yield: yield}
		j.paths(before, after)
	}
}

// Files is [Paths] for two open files.
func Files(ctx context.Context, before, after *format.File, opts Options) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		j := job{ctx: ctx, opts: opts, yield: yield}
		j.files("", before, after)
	}
}

// job is one comparison of files under way.
type job struct {
	ctx     context.Context
	opts    Options
	yield   func(Change, error) bool
	stopped bool
}

// give hands on a change or an error, and reports whether to go on.
func (j *job) give(c Change, err error) bool {
	j.stopped = j.stopped || !j.yield(c, err)
	return j.goesOn()
}

func (j *job) goesOn() bool {
	if !j.stopped && j.ctx.Err() != nil {
		j.stopped = true
		j.yield(Change{}, context.Cause(j.ctx))
	}
	return !j.stopped
}

func (j *job) paths(before, after string) {
	var files [2]*format.File // nil for a folder
	var contents [2]members
	for s, path := range []string{oldSide: before, newSide: after} {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			contents[s] = j.folder(path)
			continue
		}
		files[s], err = format.Open(path, j.opts.Format)
		if err != nil {
			j.give(Change{}, err)
			return
		}
		defer files[s].Close()
	}
	if files[oldSide] != nil && files[newSide] != nil {
		j.files("", files[oldSide], files[newSide])
		return
	}
	for s, f := range files {
		var err error
		switch {
		case f == nil:
		case f.Format == format.Archive:
			contents[s], err = entries(f)
		default:
			err = fmt.Errorf("%s is a single file and the other is a folder; %w", f, ErrMismatch)
		}
		if err != nil {
			j.give(Change{}, err)
			return
		}
	}
	j.members("", contents[oldSide], contents[newSide])
}

// files compares two files that have a name within folders or archives, or have none.
func (j *job) files(name string, a, b *format.File) {
	switch {
	case a.Format != b.Format && name == "":
		j.give(Change{}, fmt.Errorf("%s is %s and %s is %s; %w", a, a.Format.Title(), b, b.Format.Title(), ErrMismatch))
	case a.Format != b.Format:
		j.give(Change{Kind: Changed, File: name, Old: a.Format.Title(), New: b.Format.Title()}, nil)
	case a.Format == format.Archive && a.Entry == "" && b.Entry == "": // no game opens an archive inside an archive
		olds, oldErr := entries(a)
		news, newErr := entries(b)
		if err := cmp.Or(oldErr, newErr); err != nil {
			j.give(Change{File: name}, err)
			return
		}
		j.members(name, olds, news)
	case a.Format == format.Archive || !a.Format.Readable():
		j.opaque(name, a, b)
	default:
		a, b = format.AsVersions(a, b)
		j.trees(name, a, b)
	}
}

func (j *job) trees(name string, a, b *format.File) {
	for c, err := range changes(a.Fields(), b.Fields(), j.opts, newShortcut(j.ctx, a, b)) {
		if !j.goesOn() {
			return
		}
		c.File = name
		if damage, ok := errors.AsType[damageError](err); ok {
			err = fmt.Errorf("%s: %w", [...]*format.File{oldSide: a, newSide: b}[damage.side], err)
		}
		if !j.give(c, err) {
			return
		}
	}
}

func (j *job) opaque(name string, a, b *format.File) {
	at, err := firstDifference(io.NewSectionReader(a, 0, a.Size()), io.NewSectionReader(b, 0, b.Size()))
	if err != nil || at != none {
		c := Change{Kind: Changed, File: name, Old: text.Count(a.Size(), "byte"), New: text.Count(b.Size(), "byte")}
		c.Note = fmt.Sprintf("compared as bytes, which differ from offset %d", at)
		j.give(c, err)
	}
}

// firstDifference returns the offset at which two streams part, or none.
func firstDifference(a, b io.Reader) (int64, error) {
	var x, y [32 << 10]byte
	for done := int64(0); ; done += int64(len(x)) {
		m, oldErr := readSome(a, x[:])
		n, newErr := readSome(b, y[:])
		if err := cmp.Or(oldErr, newErr); err != nil {
			return 0, err
		}
		if !bytes.Equal(x[:m], y[:n]) {
			at := 0
			for at < min(m, n) && x[at] == y[at] {
				at++
			}
			return done + int64(at), nil
		}
		if m < len(x) {
			return none, nil
		}
	}
}

// readSome fills p as far as r goes. Unlike [io.ReadFull], it does not take the error of damage for the end.
func readSome(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Read(p[n:])
		n += more
	}
	if err == io.EOF {
		return n, nil
	}
	return n, err
}
