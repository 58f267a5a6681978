package datadir

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
)

// handlePool lets any number of plugins and archives be read through few file descriptors. It closes the file that
// has been idle longest, and opens it again when it is next read. The zero value is ready to use.
type handlePool struct {
	mutex  sync.Mutex
	open   []*handle
	clock  uint64
	closed bool
}

// handle is an [io.ReaderAt] for one file of a pool.
type handle struct {
	pool *handlePool
	path string
	info fs.FileInfo

	file     *os.File // nil while it is closed
	readers  int
	lastUsed uint64
}

var maxOpenFiles = sync.OnceValue(func() int { return min(max(allowedOpenFiles()/4, leastOpenFiles), mostOpenFiles) })

var errChanged = errors.New("the file has changed since the install was opened")

// add returns a reader for the file at path.
func (p *handlePool) add(path string) (*handle, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	return &handle{pool: p, path: absolute(path), info: info}, nil
}

// ReadAt implements [io.ReaderAt].
func (h *handle) ReadAt(b []byte, offset int64) (int, error) {
	file, err := h.acquire()
	if err != nil {
		return 0, err
	}
	defer h.release()
	return file.ReadAt(b, offset)
}

func (h *handle) acquire() (*os.File, error) {
	p := h.pool
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return nil, fs.ErrClosed
	}
	if h.file == nil {
		p.makeRoom()
		if err := h.reopen(); err != nil {
			return nil, err
		}
		p.open = append(p.open, h)
	}
	p.clock++
	h.lastUsed = p.clock
	h.readers++
	return h.file, nil
}

func (h *handle) release() {
	h.pool.mutex.Lock()
	defer h.pool.mutex.Unlock()
	h.readers--
}

// reopen refuses a file that has been replaced, since the offsets that were read from it no longer hold.
func (h *handle) reopen() error {
	file, err := os.Open(h.path)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && (info.Size() != h.info.Size() || !info.ModTime().Equal(h.info.ModTime())) {
		err = errChanged
	}
	if err != nil {
		_ = file.Close() // it was not even read
		return err
	}
	h.file = file
	return nil
}

// makeRoom closes one idle file if the pool is full. A file that is being read stays open.
func (p *handlePool) makeRoom() {
	if len(p.open) < maxOpenFiles() {
		return
	}
	oldest := -1
	for i, h := range p.open {
		if h.readers == 0 && (oldest < 0 || h.lastUsed < p.open[oldest].lastUsed) {
			oldest = i
		}
	}
	if oldest >= 0 {
		_ = p.open[oldest].file.Close() // it was only read
		p.open[oldest].file = nil
		p.open = slices.Delete(p.open, oldest, oldest+1)
	}
}

func (p *handlePool) close() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var err error
	for _, h := range p.open {
		err = cmp.Or(err, h.file.Close())
	}
	p.open, p.closed = nil, true
	return err
}
