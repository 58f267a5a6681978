// Package sweep reads many files, and the entries of the archives among them, in parallel and in bounded memory.
// Results come in the order of the files, so they do not depend on the number of workers.
package sweep

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/datadir"
	"github.com/byrokit/byrokit/format"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/internal/source"
)

// Options holds the settings of a sweep. It has the fields of the public check.Options, which converts to it.
type Options struct {
	Workers   int
	CodePage  codepage.CodePage
	Game      game.Game
	Install   *datadir.Install
	Encodings *datadir.Encodings
	Progress  func(done, total int64)
}

// minSharedFile is the size from which all workers share one archive or plugin.
const minSharedFile = 2 << 20

// Files opens files in parallel, calls visit on each, and hands the results to consume in the files' order. A large
// archive or plugin is visited alone, with all the workers at its disposal.
func Files[T any](
	ctx context.Context, files []format.Found, opts Options, visit func(*File) T, consume func(T) error,
) error {
	var total int64
	for _, f := range files {
		total += f.Size
	}
	pool := source.NewPool(source.Options{
		Workers: opts.Workers, CodePage: opts.CodePage, Game: opts.Game, Progress: opts.Progress,
	}, total)
	for len(files) > 0 {
		run := nextRun(files)
		files = files[len(run):]
		err := parallel.Ordered(ctx, opts.Workers, len(run), func(worker, job int) T {
			if len(run) == 1 {
				worker = source.AllWorkers
			}
			return visitLoose(pool, worker, run[job], visit)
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

// nextRun returns the first file alone if all workers are to share it, or else the files before the next such one.
func nextRun(files []format.Found) []format.Found {
	shared := slices.IndexFunc(files, func(f format.Found) bool {
		if f.Size < minSharedFile {
			return false
		}
		named := format.ByName(f.Name)
		return named == format.Archive || named == format.Plugin
	})
	if shared < 0 {
		return files
	}
	return files[:max(shared, 1)]
}

func visitLoose[T any](pool *source.Pool, worker int, disk format.Found, visit func(*File) T) T {
	f := &File{Disk: disk, Format: format.ByName(disk.Name), Err: disk.Err}
	var opened *os.File
	if f.Err == nil {
		opened, f.Err = os.Open(disk.Path)
	}
	if f.Err == nil {
		defer opened.Close()
	}
	f.File = pool.File(worker, opened, disk.Size)
	defer f.Release()
	if f.Err == nil {
		f.sniff()
	}
	return visit(f)
}

// Outermost leaves out the paths that repeat, or lie below, another of them.
func Outermost(paths []string) []string {
	absolute, first := make([]string, len(paths)), map[string]int{}
	for i, path := range slices.Backward(paths) {
		absolute[i], _ = filepath.Abs(path) // it fails only without a working folder, and then so does reading
		first[absolute[i]] = i
	}
	var kept []string
	for i, path := range absolute {
		keep := first[path] == i
		for ; keep && path != filepath.Dir(path); path = filepath.Dir(path) {
			_, inside := first[filepath.Dir(path)]
			keep = !inside
		}
		if keep {
			kept = append(kept, paths[i])
		}
	}
	return kept
}
