package source

import (
	"bytes"
	"context"
	"slices"
	"sync/atomic"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/internal/parallel"
)

// Archive opens the content as an archive, of which all entries are meant to be read.
func (f *File) Archive() (*bsa.Archive, error) {
	archive, err := bsa.NewArchive(f.r, f.Size, bsa.Options{CodePage: f.CodePage()})
	if err != nil {
		return nil, err
	}
	return archive, archive.CheckExpansion()
}

// EachEntry calls produce for entries of the archive f on f's workers, and hands the results to consume in the order
// of the entries. It holds the results of one batch at a time, and ends at the first error of consume or of ctx.
func EachEntry[T any](
	ctx context.Context, f *File, entries []bsa.Entry,
	produce func(worker int, entry bsa.Entry) T, consume func(bsa.Entry, T) error,
) error {
	share := (f.Size - f.counted) / int64(max(len(entries), 1))
	var done atomic.Int64
	defer func() { f.counted += done.Load() }()
	for batch := range slices.Chunk(entries, entryBatch) {
		results := make([]T, len(batch))
		err := parallel.For(ctx, len(f.workers), len(batch), func(worker, job int) {
			results[job] = produce(worker, batch[job])
			f.pool.advance(share)
			done.Add(share)
		})
		for i := 0; err == nil && i < len(batch); i++ {
			err = consume(batch[i], results[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Unpack decodes and verifies an entry of the archive f on one of f's workers. The caller releases the result, which
// is not nil even beside an error. Memory is taken for a large entry only once it has proved to have its stated size.
func (f *File) Unpack(worker int, entry bsa.Entry, isMesh bool) (*File, error) {
	inner := &File{IsMesh: isMesh, isEntry: true, pool: f.pool, workers: f.workers[worker : worker+1]}
	return inner, inner.unpack(entry)
}

func (f *File) unpack(entry bsa.Entry) (err error) {
	f.Size, err = entry.Size()
	if err != nil {
		return err
	}
	if f.Size <= MaxKeptBuffer {
		err = f.load(entry)
		f.r = bytes.NewReader(f.data)
		return err
	}
	large := &largeEntry{file: f, entry: entry, head: make(prefix, 0, largeHeadSize)}
	f.r = large
	_, err = entry.WriteTo(&large.head)
	return err
}

func (f *File) load(entry bsa.Entry) error {
	room, err := f.room()
	if err == nil {
		f.data, err = entry.ReadAll(room)
	}
	return err
}

// largeEntry is an entry that was verified as a stream. It is loaded only if more than its start is asked for.
type largeEntry struct {
	file  *File
	entry bsa.Entry
	head  prefix
}

func (l *largeEntry) ReadAt(p []byte, offset int64) (int, error) {
	if offset+int64(len(p)) <= int64(len(l.head)) {
		return bytes.NewReader(l.head).ReadAt(p, offset)
	}
	data, err := l.file.Bytes()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(p, offset)
}

// prefix keeps as much of what is written as it has capacity for.
type prefix []byte

func (p *prefix) Write(data []byte) (int, error) {
	free := cap(*p) - len(*p)
	*p = append(*p, data[:min(len(data), free)]...)
	return len(data), nil
}
