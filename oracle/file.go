package oracle

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/byrokit/byrokit/bsa"
	"github.com/byrokit/byrokit/diag"
	"github.com/byrokit/byrokit/nif"
)

// file is a loose file or an archive's entry while it is being read.
type file struct {
	disk   diskFile // the loose file, or the archive
	entry  string   // the path inside the archive, if any
	format Format
	err    error // why the file cannot be read; nothing below is set then
	size   int64
	r      io.ReaderAt
	data   []byte // the content, once loaded

	extracted bool      // whether an entry came out of its archive whole, whatever it holds
	codec     bsa.Codec // of a compressed entry, in a survey

	sweep *sweep
	// workers are those that this file may keep busy: its own, or all for a large archive or plugin.
	workers  []*worker
	holding  bool  // whether it holds the sweep's turn for large files
	reserved int64 // its share of the sweep's memory for meshes
	counted  int64 // the bytes already reported as progress
	// progressEnd is how far a batch of an archive's entries takes counted, or 0 for all the way.
	progressEnd int64
}

// worker is the state that one goroutine keeps from file to file.
type worker struct {
	buffer []byte
	tally  tally
	meshes nif.Parser
}

// worker returns the state of the goroutine that reads f.
func (f *file) worker() *worker { return f.workers[0] }

// name returns the entry's path, or the loose file's.
func (f *file) name() string {
	if f.entry != "" {
		return f.entry
	}
	return f.disk.path
}

// bytes returns the whole content. It is valid until the worker takes its next file.
func (f *file) bytes() ([]byte, error) {
	if f.data != nil {
		return f.data, nil
	}
	if large, ok := f.r.(*largeEntry); ok {
		err := f.load(large.entry)
		return f.data, err
	}
	data, err := f.room()
	if err != nil {
		return nil, err
	}
	if n, err := f.r.ReadAt(data, 0); n < len(data) {
		if errors.Is(err, io.EOF) {
			err = diag.Corruptf(int64(n), "file", "%w: it shrank while being read", io.ErrUnexpectedEOF)
		}
		return nil, err
	}
	f.data = data
	return data, nil
}

// room returns space for the whole content. Large files wait their turn, so that memory does not grow with the
// number of workers.
func (f *file) room() ([]byte, error) {
	switch w := f.worker(); {
	case f.size > maxWholeFile:
		return nil, diag.Unsupportedf("a file of %d bytes; the limit for this format is %d MiB", f.size, maxWholeFile>>20)
	case f.size <= maxKeptBuffer && f.size > maxKeptMesh && f.format == FormatMesh:
		f.reserveMesh()
	case f.size <= maxKeptBuffer:
		w.buffer = slices.Grow(w.buffer[:0], int(f.size))
		return w.buffer[:f.size], nil
	case !f.holding:
		f.sweep.large.Lock()
		f.holding = true
	}
	return make([]byte, f.size), nil
}

// reserveMesh waits until there is room for the most that f can decode to.
func (f *file) reserveMesh() {
	if f.reserved == 0 && f.size >= minCountedMesh {
		f.reserved = min(f.size*meshMemoryPerByte, maxOneMesh)
		_ = f.sweep.meshes.Acquire(context.Background(), f.reserved) // fails only when its context ends
	}
}

// release ends the reading of f.
func (f *file) release() {
	if f.reserved > 0 {
		f.sweep.meshes.Release(f.reserved)
	}
	if f.holding {
		f.sweep.large.Unlock()
	}
}
