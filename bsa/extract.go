package bsa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/limit"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/safefile"
	"github.com/byrokit/byrokit/internal/text"
)

const (
	// maxExtractors bounds memory on machines with many processors.
	maxExtractors = 16
	// batchSize is how many files of one folder a worker takes at a time, opening the folder once for them.
	batchSize = 64
)

// ExtractOptions adjust [Archive.Extract].
type ExtractOptions struct {
	// Filter, if set, chooses the entries.
	Filter *Filter
	// Force replaces existing files. Without it each is left alone and is a failure.
	Force bool
	// Workers is how many files are written at once; 0 means one per processor.
	Workers int
	// Progress, if set, is told how many of the stored bytes are done. Calls do not overlap.
	Progress func(done, total int64)
}

// ExtractResult says what [Archive.Extract] did.
type ExtractResult struct {
	Files     int           // written
	Bytes     int64         // written
	Failures  []*EntryError // the first 10,000 in stored order
	Failed    int           // all of them
	Unmatched []string      // the filter's patterns that match no entry
	Warnings  []diag.Warning
}

// EntryError is a failure to read or extract one entry.
type EntryError struct {
	Entry Entry
	Err   error
}

// Error implements error.
func (e *EntryError) Error() string {
	if _, named := errors.AsType[*diag.CorruptError](e.Err); named || errors.Is(e.Err, safefile.ErrExists) {
		return e.Err.Error()
	}
	return fmt.Sprintf("%q: %v", e.Entry.Path(), e.Err)
}

// Unwrap returns the cause.
func (e *EntryError) Unwrap() error { return e.Err }

// Extract writes entries below dir, which it creates if need be.
//
// Nothing is written outside dir: unsafe names are refused, and so are links that lead out of it. A file appears
// under its name only when it is whole. Folders and files that are already there are recognised in any letter case,
// so "meshes" goes into an existing "Meshes".
//
// An entry that fails is listed in the result, and the others are still written. The error is nil only if
// there was no failure; it is the first one, unless ctx ended, dir could not be opened, or the chosen entries fail
// [Archive.CheckExpansion].
func (a *Archive) Extract(ctx context.Context, dir string, opts ExtractOptions) (ExtractResult, error) {
	x := &extractor{Archive: a, opts: opts}
	entries, err := unlessCancelled(ctx, x.choose)
	if err != nil {
		return ExtractResult{}, err
	}
	err = x.run(ctx, dir, entries)
	x.keepFirstFailures()
	for _, e := range entries {
		x.found.Add(e.Warnings()...)
	}
	x.result.Warnings = listOf(&x.found)
	if err == nil && len(x.result.Failures) > 0 {
		err = x.result.Failures[0]
	}
	return x.result, err
}

// choose returns the entries to write.
func (x *extractor) choose() ([]Entry, error) {
	entries, unmatched := x.Select(x.opts.Filter)
	if err := x.checkExpansion(slices.Values(entries)); err != nil {
		return nil, err
	}
	entries = x.usable(entries)
	x.result.Unmatched = unmatched
	for _, e := range entries {
		x.total += e.StoredSize()
	}
	return entries, nil
}

type extractor struct {
	*Archive
	opts ExtractOptions
	root *os.Root
	// cancellable is the archive, but its reads fail once the extraction is cancelled.
	cancellable *Archive
	// trail holds the folders from the root to the one that was last planned.
	trail []*diskFolder

	mu          sync.Mutex
	result      ExtractResult
	found       limit.Warnings
	done, total int64
}

// diskFolder is a folder of the output.
type diskFolder struct {
	key   string            // the last element of its path, folded
	path  string            // from the root, as spelt on disk
	names map[string]string // what was in it before, by folded name
	err   error
}

// batch is some files of one folder.
type batch struct {
	folder  *diskFolder
	entries []Entry
}

// usable returns the entries that can be written, and reports the others.
func (x *extractor) usable(entries []Entry) []Entry {
	index := x.index()
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		key := index.key(e.i)
		if err := checkPath(key); err != nil {
			x.fail(e, err)
		} else if last := index.find(key); last != e.i {
			addHidden(&x.found, e, Entry{x.Archive, last})
		} else if len(index.below(x.sorted(), key)) > 0 {
			x.fail(e, errors.New("the archive also has a folder of this name"))
		} else {
			return false
		}
		return true
	})
	return entries
}

func (x *extractor) fail(e Entry, err error) {
	x.result.Failures = append(x.result.Failures, &EntryError{e, err})
	x.result.Failed++
	if len(x.result.Failures) == 2*maxFailures {
		x.keepFirstFailures()
	}
}

func (x *extractor) keepFirstFailures() {
	list := x.result.Failures
	slices.SortFunc(list, func(p, q *EntryError) int { return cmp.Compare(p.Entry.i, q.Entry.i) })
	x.result.Failures = list[:min(len(list), maxFailures)]
}

func (x *extractor) run(ctx context.Context, dir string, entries []Entry) (err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	x.root, err = os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer x.root.Close()
	x.cancellable = new(*x.Archive)
	x.cancellable.source = contextSource{ctx, x.source}
	x.trail = []*diskFolder{x.survey(&diskFolder{path: "."})}
	workers := min(parallel.Workers(x.opts.Workers), maxExtractors)
	size := min(len(entries)/(8*workers)+1, batchSize)
	var batches []batch
	for _, e := range entries {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		folder := x.enter(path.Dir(e.Path()))
		if n := len(batches); n == 0 || batches[n-1].folder != folder || len(batches[n-1].entries) == size {
			batches = append(batches, batch{folder: folder})
		}
		last := &batches[len(batches)-1]
		last.entries = append(last.entries, e)
	}
	// Creating files locks their folder, so workers start far apart, each on a stretch of its own.
	stretch := (len(batches) + workers - 1) / workers
	return parallel.For(ctx, workers, stretch*workers, func(_, job int) {
		if i := job%workers*stretch + job/workers; i < len(batches) {
			x.writeBatch(ctx, batches[i])
		}
	})
}

// enter returns a folder of the output, which it makes unless it is there in some letter case.
func (x *extractor) enter(name string) *diskFolder {
	depth := 1
	for element := range strings.SplitSeq(name, "/") {
		if element == "." {
			break
		}
		if key := text.Fold(element); depth == len(x.trail) || x.trail[depth].key != key {
			x.trail = append(x.trail[:depth], x.makeFolder(x.trail[depth-1], element))
		}
		depth++
	}
	return x.trail[depth-1]
}

func (x *extractor) makeFolder(parent *diskFolder, element string) *diskFolder {
	name, exists := parent.spelling(element)
	f := &diskFolder{key: text.Fold(element), path: filepath.Join(parent.path, name), err: parent.err}
	if f.err == nil && !exists {
		f.err = x.root.Mkdir(f.path, 0o777)
	}
	if exists || errors.Is(f.err, fs.ErrExist) {
		return x.survey(f)
	}
	return f
}

// survey notes what is in a folder that was there already.
func (x *extractor) survey(f *diskFolder) *diskFolder {
	children, err := fs.ReadDir(x.root.FS(), filepath.ToSlash(f.path))
	f.names, f.err = make(map[string]string, len(children)), x.obstacle(f.path, err)
	for _, child := range children {
		// Of several spellings the last is kept, which is the lower-case one if that is among them.
		f.names[text.Fold(child.Name())] = child.Name()
	}
	return f
}

// obstacle says what stands in the place of a folder, if that is why opening it gave err.
func (x *extractor) obstacle(name string, err error) error {
	if err == nil {
		return nil
	}
	switch info, statErr := x.root.Lstat(name); {
	case statErr != nil || info.IsDir():
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a link, and only a relative one to a folder inside the output is followed",
			filepath.Join(x.root.Name(), name))
	}
	return fmt.Errorf("%s is a file, where a folder is needed", filepath.Join(x.root.Name(), name))
}

// spelling returns the name under which something is in the folder already, or else name itself.
func (f *diskFolder) spelling(name string) (_ string, exists bool) {
	if onDisk, ok := f.names[text.Fold(name)]; ok {
		return onDisk, true
	}
	return name, false
}

func (x *extractor) writeBatch(ctx context.Context, b batch) {
	var dir *os.Root
	folderErr := b.folder.err
	if folderErr == nil {
		dir, folderErr = x.root.OpenRoot(b.folder.path)
	}
	if folderErr == nil {
		defer dir.Close()
	}
	for _, e := range b.entries {
		size, err := int64(0), folderErr
		if err == nil {
			size, err = x.writeEntry(ctx, dir, b.folder, e)
		}
		if err != nil && ctx.Err() != nil {
			return
		}
		x.finished(e, size, err)
	}
}

func (x *extractor) writeEntry(ctx context.Context, dir *os.Root, folder *diskFolder, e Entry) (size int64, err error) {
	name, exists := folder.spelling(path.Base(e.Path()))
	if exists && !x.opts.Force {
		return 0, fmt.Errorf("%s: %w", filepath.Join(x.root.Name(), folder.path, name), safefile.ErrExists)
	}
	content, err := Entry{x.cancellable, e.i}.open()
	if err != nil {
		return 0, err
	}
	defer content.Close()
	err = safefile.WriteIn(ctx, dir, name, x.opts.Force, func(f *os.File) (err error) {
		size, err = content.WriteTo(f)
		return err
	})
	return size, err
}

func (x *extractor) finished(e Entry, size int64, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err != nil {
		x.fail(e, err)
	} else {
		x.result.Files++
		x.result.Bytes += size
	}
	x.done += e.StoredSize()
	if x.opts.Progress != nil {
		x.opts.Progress(x.done, x.total)
	}
}
