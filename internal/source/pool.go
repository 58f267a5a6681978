// Package source hands the content of files to their readers. The files of one job share a [Pool], which reuses
// memory from file to file and makes large files wait their turn, so that memory does not grow with the workers.
package source

import (
	"io"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/byrokit/byrokit/codepage"
	"github.com/byrokit/byrokit/game"
	"github.com/byrokit/byrokit/internal/parallel"
	"github.com/byrokit/byrokit/nif"
)

const (
	// MaxKeptBuffer is the most that a worker keeps between files. Larger files are read one at a time.
	MaxKeptBuffer = 16 << 20
	// maxKeptMesh is the largest mesh that is read and decoded into memory that its worker keeps.
	maxKeptMesh = 4 << 20
	// maxMeshMemory bounds what the meshes being read at one time may decode to.
	maxMeshMemory = 224 << 20
	// Package block lets a mesh take meshMemoryPerByte times its size, up to about maxOneMesh.
	maxOneMesh, meshMemoryPerByte = 160 << 20, 64
	// minCountedMesh is the size below which a mesh does not wait for room.
	minCountedMesh = 64 << 10
	// entryBatch is how many entries of an archive are read before their results are gathered.
	entryBatch = 2048
	// largeHeadSize is how much of the start of a large entry is kept while it is verified. It holds any header.
	largeHeadSize = 4096
)

// Options holds the settings of a [Pool].
type Options struct {
	Workers  int // 0 means one per processor
	CodePage codepage.CodePage
	Game     game.Game
	Progress func(done, total int64) // may be nil
}

// Pool is the workers and the memory that the files of one job share.
type Pool struct {
	opts    Options
	workers []worker
	large   sync.Mutex          // held while a file over MaxKeptBuffer is in memory
	meshes  *semaphore.Weighted // of maxMeshMemory
	done    atomic.Int64
	total   int64
}

// worker is what one goroutine keeps from file to file.
type worker struct {
	index  int
	buffer []byte
	meshes nif.Parser
}

// NewPool returns a pool for files that have total bytes together.
func NewPool(opts Options, total int64) *Pool {
	p := &Pool{opts: opts, total: total, meshes: semaphore.NewWeighted(maxMeshMemory)}
	p.workers = make([]worker, parallel.Workers(opts.Workers))
	for i := range p.workers {
		p.workers[i].index = i
	}
	return p
}

// AllWorkers stands for a worker's index where a file has the pool to itself.
const AllWorkers = -1

// File returns a loose file that one of the workers reads. The caller releases it.
func (p *Pool) File(worker int, r io.ReaderAt, size int64) *File {
	f := &File{Size: size, pool: p, r: r, workers: p.workers}
	if worker != AllWorkers {
		f.workers = p.workers[worker : worker+1]
	}
	return f
}

func (p *Pool) advance(bytes int64) {
	if p.opts.Progress != nil {
		p.opts.Progress(p.done.Add(bytes), p.total)
	}
}
