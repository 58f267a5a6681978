package oracle

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/internal/parallel"
)

// CodeUnlisted is the warning that says how many findings in an archive's entries are left out of a report.
const CodeUnlisted diag.Code = "unlisted-findings"

// archive opens f's directory.
func (f *file) archive() (*bsa.Archive, error) {
	archive, err := bsa.NewArchive(f.r, f.size, bsa.Options{CodePage: f.sweep.opts.CodePage})
	if err != nil {
		return nil, err
	}
	return archive, archive.CheckExpansion()
}

// checkArchive verifies the directory, then unpacks and checks each entry.
func checkArchive(ctx context.Context, f *file) []Finding {
	archive, err := f.archive()
	if err != nil {
		return f.conclude(nil, err)
	}
	found := f.conclude(archive.Verify(bsa.VerifyOptions{Game: f.sweep.opts.Game}), nil)
	counts := map[Severity]int{}
	entries := slices.AppendSeq(make([]bsa.Entry, 0, archive.Len()), archive.Entries())
	for batch := range slices.Chunk(entries, entryBatch) {
		f.progressEnd = f.size * int64(batch[len(batch)-1].Index()+1) / int64(len(entries))
		for _, finding := range slices.Concat(eachEntry(ctx, f, batch, func(entry *file) []Finding { return checkFile(ctx, entry) })...) {
			if counts[finding.Severity]++; counts[finding.Severity] <= maxArchiveFindings {
				found = append(found, finding)
			}
		}
	}
	for _, severity := range []Severity{SeverityWarning, SeverityError} {
		if more := counts[severity] - maxArchiveFindings; more > 0 {
			found = append(found, f.warning(diag.Warnf(CodeUnlisted, diag.NoOffset, "%d more %ss in this archive are counted but not listed", more, severity)))
		}
	}
	return found
}

// eachEntry unpacks entries of the archive f on f's workers, and returns what visit makes of each.
// If ctx ends, some results stay zero.
func eachEntry[T any](ctx context.Context, f *file, entries []bsa.Entry, visit func(*file) T) []T {
	return forEntries(ctx, f, entries, func(worker int, entry bsa.Entry) T {
		inner := f.unpacked(worker, entry)
		defer inner.release()
		return visit(inner)
	})
}

// unpacked returns an entry of the archive f, read by one of f's workers. The caller releases it.
func (f *file) unpacked(worker int, entry bsa.Entry) *file {
	inner := &file{disk: f.disk, entry: entry.Path(), sweep: f.sweep, workers: f.workers[worker : worker+1]}
	inner.format = promised(inner.entry)
	inner.err = inner.unpack(entry)
	return inner
}

// forEntries calls do for each entry on f's workers, and reports progress.
func forEntries[T any](ctx context.Context, f *file, entries []bsa.Entry, do func(worker int, entry bsa.Entry) T) []T {
	results := make([]T, len(entries))
	share := (cmp.Or(f.progressEnd, f.size) - f.counted) / int64(max(len(entries), 1))
	var done atomic.Int64
	// The sweep sees the end of ctx itself, and discards the file's result.
	_ = parallel.For(ctx, len(f.workers), len(entries), func(worker, job int) {
		results[job] = do(worker, entries[job])
		f.sweep.advance(share)
		done.Add(share)
	})
	f.counted += done.Load()
	return results
}

// unpack decodes and verifies an entry, and tells its format.
func (f *file) unpack(entry bsa.Entry) (err error) {
	if f.size, err = entry.Size(); err != nil {
		return err
	}
	if f.size > maxKeptBuffer {
		large := &largeEntry{file: f, entry: entry, head: prefix{kept: make([]byte, 0, largeHeadSize)}}
		_, err = entry.WriteTo(&large.head)
		f.r = large
	} else {
		err = f.load(entry)
		f.r = bytes.NewReader(f.data)
	}
	if f.extracted = err == nil; f.extracted {
		f.format, err = Sniff(f.entry, f.r, f.size)
	}
	return err
}

func (f *file) load(entry bsa.Entry) error {
	room, err := f.room()
	if err == nil {
		f.data, err = entry.ReadAll(room)
	}
	return err
}

// largeHeadSize covers the header of a texture, which is all that a check needs of one.
const largeHeadSize = 4096

// largeEntry is an entry that was verified as a stream. It is loaded only if more than its start is asked for.
type largeEntry struct {
	file  *file
	entry bsa.Entry
	head  prefix
}

func (l *largeEntry) ReadAt(p []byte, offset int64) (int, error) {
	if offset+int64(len(p)) <= int64(len(l.head.kept)) {
		return bytes.NewReader(l.head.kept).ReadAt(p, offset)
	}
	data, err := l.file.bytes()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(p, offset)
}

// prefix keeps as much of what is written as it has capacity for.
type prefix struct{ kept []byte }

func (p *prefix) Write(data []byte) (int, error) {
	p.kept = append(p.kept, data[:min(len(data), cap(p.kept)-len(p.kept))]...)
	return len(data), nil
}
