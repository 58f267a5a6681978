package oracle

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/byrokit/byrokit/internal/parallel"
)

// sweep is one parallel pass over files.
type sweep struct {
	opts    Options
	workers []*worker
	large   sync.Mutex          // held while a file over maxKeptBuffer is in memory
	meshes  *semaphore.Weighted // of maxMeshMemory
	done    atomic.Int64
	total   int64
}

func newSweep(opts Options) *sweep {
	s := &sweep{opts: opts, meshes: semaphore.NewWeighted(maxMeshMemory), workers: make([]*worker, parallel.Workers(opts.Workers))}
	for i := range s.workers {
		s.workers[i] = &worker{}
	}
	return s
}

func (s *sweep) advance(bytes int64) {
	if s.opts.Progress != nil {
		s.opts.Progress(s.done.Add(bytes), s.total)
	}
}

// eachFile opens the files in parallel, calls visit on each, and hands the results to consume in the files' order.
// A large archive or plugin is visited alone, with all the workers at its disposal.
func eachFile[T any](ctx context.Context, s *sweep, files []diskFile, visit func(*file) T, consume func(T) error) error {
	for _, f := range files {
		s.total += f.size
	}
	for len(files) > 0 {
		run := files
		if at := slices.IndexFunc(files, isShared); at >= 0 {
			run = files[:max(at, 1)]
		}
		files = files[len(run):]
		err := parallel.Ordered(ctx, len(s.workers), len(run), func(worker, job int) T {
			if len(run) == 1 {
				return visitFile(s, run[job], s.workers, visit)
			}
			return visitFile(s, run[job], s.workers[worker:worker+1], visit)
		}, func(_ int, result T) error {
			if ctx.Err() != nil {
				return context.Cause(ctx) // the result may be cut short
			}
			return consume(result)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func isShared(f diskFile) bool {
	if f.size < minSharedFile {
		return false
	}
	format := promised(f.name)
	return format == FormatArchive || format == FormatPlugin
}

func visitFile[T any](s *sweep, disk diskFile, workers []*worker, visit func(*file) T) T {
	f := &file{disk: disk, format: promised(disk.name), err: disk.err, size: disk.size, sweep: s, workers: workers}
	defer func() {
		f.release()
		s.advance(f.size - f.counted)
	}()
	if f.err != nil {
		return visit(f)
	}
	opened, err := os.Open(disk.path)
	if f.err = err; err != nil {
		return visit(f)
	}
	defer opened.Close()
	f.r = opened
	f.format, f.err = Sniff(disk.name, opened, disk.size)
	return visit(f)
}
